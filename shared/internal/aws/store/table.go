package store

import (
	"context"
	"time"
)

// Key names an item.
type Key struct {
	Partition string `dynamodbav:"pk"`
	Sort      string `dynamodbav:"sk"`
}

// Item is the one shape that the table holds.
type Item struct {
	Key
	// Format is the version of Data's layout.
	Format int `dynamodbav:"format"`
	// Data is JSON.
	Data string `dynamodbav:"data,omitempty"`
	// Instance puts the item in the index by instance.
	Instance string `dynamodbav:"instance,omitempty"`
	// Holder is set on a lease.
	Holder string `dynamodbav:"holder,omitempty"`
	// Expires is a Unix time, after which a lease is free and DynamoDB may drop the item.
	Expires int64 `dynamodbav:"expires,omitempty"`
}

// Batch is a set of writes to distinct keys.
type Batch struct {
	Puts    []Item
	Deletes []Key
}

// Page is one page of a query.
type Page struct {
	Items []Item
	// More is true when another page may follow the last item.
	More bool
}

// DynamoDB's limits on one request.
const (
	MaxGet   = 100
	MaxWrite = 25
)

// Table is the table, one request a method. Reads are consistent, except for ByInstance.
// Dynamo and the simulator's table implement it, under one contract test.
type Table interface {
	// Get is BatchGetItem. It returns the items that exist, in any order, and the keys not processed.
	Get(ctx context.Context, keys []Key) (items []Item, unprocessed []Key, err error)
	// Query is Query: a partition's items in order, from the first whose sort key follows after.
	Query(ctx context.Context, partition, after string) (Page, error)
	// ByInstance is Query on the index, which can lag behind the table.
	ByInstance(ctx context.Context, instance string) ([]Key, error)
	// Write is BatchWriteItem. It returns the writes not processed.
	Write(ctx context.Context, batch Batch) (unprocessed Batch, err error)
	// Transact is TransactWriteItems: all of the batch, or none of it.
	Transact(ctx context.Context, batch Batch) error
	// Claim is a PutItem that succeeds if the key is free, expired before now, or has the same holder.
	Claim(ctx context.Context, item Item, now time.Time) (claimed bool, err error)
	// Release is a DeleteItem that does nothing unless the item has this holder.
	Release(ctx context.Context, key Key, holder string) error
}
