package awssim

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/memtable"
	"github.com/elbsync/elbsync/shared/settings"
)

const tableARN = "arn:aws:dynamodb:" + home + ":table/" + TableName

// tableClient puts the gate in front of memtable.Table, and counts capacity units.
type tableClient struct{ client }

// indexChange is an item's entering or leaving the index, kept so that a stale read can undo it.
type indexChange struct {
	at       time.Time
	key      store.Key
	instance string
	added    bool
}

func tableRead(operation, resource, detail string) *Call {
	return &Call{Service: Table, Operation: operation, Resource: resource, Detail: detail}
}

func units(size, unit int) float64 { return float64(max(1, (size+unit-1)/unit)) }

func (c tableClient) Get(ctx context.Context, keys []store.Key) (items []store.Item, unprocessed []store.Key, err error) {
	items, err = do(ctx, c.client, tableRead("BatchGetItem", tableARN, ""), func(v view) ([]store.Item, error) {
		items, _, err := v.Table.Get(ctx, keys)
		if err != nil {
			return nil, err
		}
		for i, key := range keys {
			if v.refused(i) {
				unprocessed = append(unprocessed, key)
			}
		}
		items = slices.DeleteFunc(items, func(item store.Item) bool { return slices.Contains(unprocessed, item.Key) })
		v.call.ReadUnits = float64(len(keys) - len(unprocessed) - len(items))
		for _, item := range items {
			v.call.ReadUnits += units(memtable.Size(item), 4096)
		}
		slices.Reverse(items) // DynamoDB keeps no order
		return items, nil
	})
	if err != nil {
		return nil, nil, err
	}
	return items, unprocessed, nil
}

func (c tableClient) Query(ctx context.Context, partition, after string) (store.Page, error) {
	return do(ctx, c.client, tableRead("Query", tableARN, partition), func(v view) (store.Page, error) {
		result, err := v.Table.Query(ctx, partition, after)
		if v.PageSize > 0 && len(result.Items) >= v.PageSize {
			result = store.Page{Items: result.Items[:v.PageSize], More: true}
		}
		size := 0
		for _, item := range result.Items {
			size += memtable.Size(item)
		}
		v.call.ReadUnits = units(size, 4096)
		return result, err
	})
}

func (c tableClient) ByInstance(ctx context.Context, instance string) ([]store.Key, error) {
	return do(ctx, c.client, tableRead("Query", tableARN+"/index/"+settings.TableInstanceIndex, instance), func(v view) ([]store.Key, error) {
		keys, err := v.Table.ByInstance(ctx, instance)
		for _, change := range slices.Backward(v.indexLog) {
			if !change.at.After(v.at) {
				break
			}
			if change.instance == instance {
				if keys = slices.DeleteFunc(keys, func(key store.Key) bool { return key == change.key }); !change.added {
					keys = append(keys, change.key)
				}
			}
		}
		size := 0
		for _, key := range keys {
			size += memtable.Size(store.Item{Key: key})
		}
		v.call.ReadUnits = units(size, 4096) / 2
		return keys, err
	})
}

// applyBatch writes a batch whole, at cost times the plain number of units.
func (v view) applyBatch(ctx context.Context, batch store.Batch, cost float64) error {
	after := append(convert(batch.Deletes, func(key store.Key) store.Item { return store.Item{Key: key} }), batch.Puts...)
	before, _, err := v.Table.Get(ctx, convert(after, func(item store.Item) store.Key { return item.Key }))
	if err := cmp.Or(v.Table.Transact(ctx, batch), err); err != nil {
		return err
	}
	for _, item := range after {
		var old store.Item
		if i := slices.IndexFunc(before, func(old store.Item) bool { return old.Key == item.Key }); i >= 0 {
			old = before[i]
		}
		v.call.WriteUnits += cost * units(max(memtable.Size(item), memtable.Size(old)), 1024)
		for _, change := range []indexChange{{v.at, item.Key, old.Instance, false}, {v.at, item.Key, item.Instance, true}} {
			if old.Instance != item.Instance && change.instance != "" {
				v.indexLog = append(v.indexLog, change)
				v.call.WriteUnits++
			}
		}
	}
	return nil
}

func split[T any](v view, items []T, offset int) (done, left []T) {
	for i, item := range items {
		if v.refused(offset + i) {
			left = append(left, item)
		} else {
			done = append(done, item)
		}
	}
	return done, left
}

func (c tableClient) Write(ctx context.Context, batch store.Batch) (store.Batch, error) {
	return do(ctx, c.client, write(Table, "BatchWriteItem", tableARN, ""), func(v view) (left store.Batch, err error) {
		var done store.Batch
		done.Puts, left.Puts = split(v, batch.Puts, 0)
		done.Deletes, left.Deletes = split(v, batch.Deletes, len(batch.Puts))
		if v.refused(0) && len(batch.Puts)+len(batch.Deletes) == 1 {
			return left, nil
		}
		return left, v.applyBatch(ctx, done, 1)
	})
}

func (c tableClient) Transact(ctx context.Context, batch store.Batch) error {
	// IAM knows a transaction only by its parts.
	call := write(Table, "TransactWriteItems", tableARN, "")
	switch call.Action = "dynamodb:PutItem"; {
	case len(batch.Puts) == 0:
		call.Action = "dynamodb:DeleteItem"
	case len(batch.Deletes) > 0:
		call.SecondAction = "dynamodb:DeleteItem"
	}
	_, err := do(ctx, c.client, call, func(v view) (struct{}, error) { return struct{}{}, v.applyBatch(ctx, batch, 2) })
	return err
}

func (c tableClient) Claim(ctx context.Context, item store.Item, now time.Time) (bool, error) {
	return do(ctx, c.client, write(Table, "PutItem", tableARN, item.Partition).about(item.Sort), func(v view) (bool, error) {
		v.call.WriteUnits = units(memtable.Size(item), 1024)
		granted, err := v.Table.Claim(ctx, item, now)
		v.call.Granted = granted
		return granted, err
	})
}

func (c tableClient) Release(ctx context.Context, key store.Key, holder string) error {
	_, err := do(ctx, c.client, write(Table, "DeleteItem", tableARN, key.Partition).about(key.Sort), func(v view) (struct{}, error) {
		v.call.WriteUnits = 1
		return struct{}{}, v.Table.Release(ctx, key, holder)
	})
	return err
}
