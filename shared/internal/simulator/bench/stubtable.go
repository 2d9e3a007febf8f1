package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// The values of DynamoDB's JSON.
type (
	text   struct{ S string }
	number struct {
		N int64 `json:",string"`
	}
)

type wireItem struct {
	Partition text   `json:"pk"`
	Sort      text   `json:"sk"`
	Format    number `json:"format,omitzero"`
	Data      text   `json:"data,omitzero"`
	Instance  text   `json:"instance,omitzero"`
	Holder    text   `json:"holder,omitzero"`
	Expires   number `json:"expires,omitzero"`
}

func (w wireItem) item() store.Item {
	return store.Item{
		Key:    store.Key{Partition: w.Partition.S, Sort: w.Sort.S},
		Format: int(w.Format.N), Data: w.Data.S, Instance: w.Instance.S, Holder: w.Holder.S, Expires: w.Expires.N,
	}
}

func toWire(items ...store.Item) []wireItem {
	wire := make([]wireItem, len(items))
	for n, i := range items {
		wire[n] = wireItem{text{i.Partition}, text{i.Sort}, number{int64(i.Format)}, text{i.Data}, text{i.Instance}, text{i.Holder}, number{i.Expires}}
	}
	return wire
}

// tableRequest has the fields of every call that store.Dynamo makes.
type tableRequest struct {
	Item, Key    wireItem
	IndexName    string
	RequestItems map[string]json.RawMessage
	Values       map[string]text `json:"ExpressionAttributeValues"`
}

type tableReply struct {
	Items            []wireItem            `json:",omitempty"`
	LastEvaluatedKey wireItem              `json:",omitzero"`
	Responses        map[string][]wireItem `json:",omitempty"`
}

func serveTable(ctx context.Context, table store.Table, operation string, body io.Reader) ([]byte, error) {
	var in tableRequest
	if err := json.NewDecoder(body).Decode(&in); err != nil {
		return nil, err
	}
	var out tableReply
	var err error
	switch operation {
	case "BatchGetItem":
		out, err = in.get(ctx, table)
	case "Query":
		out, err = in.query(ctx, table)
	case "BatchWriteItem":
		err = in.write(ctx, table)
	case "DeleteItem":
		err = table.Release(ctx, in.Key.item().Key, in.Values[":holder"].S)
	case "PutItem":
		var claimed bool
		if claimed, err = table.Claim(ctx, in.Item.item(), time.Now()); err == nil && !claimed {
			err = errors.New("a lease is held, although only one function runs")
		}
	default:
		err = unknownCall(operation)
	}
	return encode(out), err
}

func (in tableRequest) get(ctx context.Context, table store.Table) (tableReply, error) {
	var wanted struct{ Keys []wireItem }
	if err := json.Unmarshal(in.RequestItems[awssim.TableName], &wanted); err != nil {
		return tableReply{}, err
	}
	var keys []store.Key
	for _, key := range wanted.Keys {
		keys = append(keys, key.item().Key)
	}
	items, _, err := table.Get(ctx, keys)
	return tableReply{Responses: map[string][]wireItem{awssim.TableName: toWire(items...)}}, err
}

func (in tableRequest) query(ctx context.Context, table store.Table) (out tableReply, err error) {
	if in.IndexName != "" {
		keys, err := table.ByInstance(ctx, in.Values[":instance"].S)
		for _, key := range keys {
			out.Items = append(out.Items, toWire(store.Item{Key: key})...)
		}
		return out, err
	}
	page, err := table.Query(ctx, in.Values[":partition"].S, in.Values[":after"].S)
	if out.Items = toWire(page.Items...); page.More {
		out.LastEvaluatedKey = out.Items[len(out.Items)-1]
	}
	return out, err
}

func (in tableRequest) write(ctx context.Context, table store.Table) error {
	var requests []struct {
		PutRequest    *struct{ Item wireItem }
		DeleteRequest struct{ Key wireItem }
	}
	if err := json.Unmarshal(in.RequestItems[awssim.TableName], &requests); err != nil {
		return err
	}
	var batch store.Batch
	for _, request := range requests {
		if request.PutRequest != nil {
			batch.Puts = append(batch.Puts, request.PutRequest.Item.item())
		} else {
			batch.Deletes = append(batch.Deletes, request.DeleteRequest.Key.item().Key)
		}
	}
	_, err := table.Write(ctx, batch)
	return err
}
