// Package store is the table: the catalog of selectors, the ledger of targets, leases, status, exclusions and the pause.
package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/aws/smithy-go"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
)

// Format is the version of every item's layout. A change to any stored type must read
// the older ones; testdata holds an item of each kind as each version wrote it.
const Format = 1

// The partitions. The ledger has one for each tagged resource, and each add-on has one.
const (
	actionPartition         = "lifecycle-action"
	addOnPrefix             = "add-on#"
	catalogPartition        = "catalog"
	deregistrationPartition = "deregistration"
	// The first release stored no other exclusion than Spot warnings.
	exclusionPartition = "spot"
	leasePartition     = "lease"
	ledgerPrefix       = "ledger#"
	metaPartition      = "meta"
	readinessPartition = "readiness"
	statusPartition    = "status"
)

// parallel is how many batches of one read or write are in flight.
const parallel = 8

// Store gives the table's items their types, and its requests deadlines and retries.
type Store struct {
	table   Table
	name    string
	service call.Service
	catalog atomic.Pointer[cachedCatalog]
	pause   atomic.Pointer[pauseRead]
	addOns  []api.AddOnKind
}

// New returns a Store on the table with this name. Its records have a part for each of these add-ons.
func New(table Table, name string, service call.Service, addOns ...api.AddOnKind) *Store {
	return &Store{table: table, name: "table " + name, service: service, addOns: addOns}
}

func encode[T any](key Key, value T) Item {
	data := lo.Must(json.Marshal(value)) // The stored types are plain data, which always encodes.
	return Item{Key: key, Format: Format, Data: string(data)}
}

// ErrUnreadable is the error for an item that is damaged, or that a later release wrote.
var ErrUnreadable = errors.New("read table item")

func decode[T any](item Item) (value T, err error) {
	if item.Format > Format {
		return value, fmt.Errorf("%w %s %s: it has format %d, and this release reads %d; "+
			"deploy the release that wrote it, or a later one", ErrUnreadable, item.Partition, item.Sort, item.Format, Format)
	}
	if err := json.Unmarshal([]byte(item.Data), &value); err != nil {
		return lo.Empty[T](), fmt.Errorf("%w %s %s: %w; delete the item, and the next sweep restores it",
			ErrUnreadable, item.Partition, item.Sort, err)
	}
	return value, nil
}

func (s *Store) query(ctx context.Context, partition, after string) ([]Item, error) {
	var items []Item
	for {
		var page Page
		err := s.service.Do(ctx, "Query", s.name, func(ctx context.Context) (err error) {
			page, err = s.table.Query(ctx, partition, after)
			return err
		})
		if err != nil {
			return nil, err
		}
		items = append(items, page.Items...)
		if !page.More {
			return items, nil
		}
		if len(page.Items) == 0 { // only a filter can cause this, and a part must not pass for the whole
			return nil, fmt.Errorf("query %s in %s: a page was empty and not the last; try again", partition, s.name)
		}
		after = items[len(items)-1].Sort
	}
}

func (b Batch) size() int { return len(b.Puts) + len(b.Deletes) }

// errUnprocessed stands for a batch that DynamoDB only partly took, which is how it throttles one.
var errUnprocessed = &smithy.GenericAPIError{Code: "ProvisionedThroughputExceededException", Message: "part of the batch was not processed"}

func (s *Store) get(ctx context.Context, keys ...Key) ([]Item, error) {
	chunks := slices.Collect(slices.Chunk(keys, MaxGet))
	items, errs := make([][]Item, len(chunks)), make([]error, len(chunks))
	s.service.Clock.Each(len(chunks), parallel, func(i int) {
		errs[i] = s.service.Do(ctx, "BatchGetItem", s.name, func(ctx context.Context) error {
			found, unprocessed, err := s.table.Get(ctx, chunks[i])
			if err != nil {
				return err
			}
			items[i], chunks[i] = append(items[i], found...), unprocessed
			return lo.Ternary[error](len(unprocessed) > 0, errUnprocessed, nil)
		})
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(items...), nil
}

func (s *Store) write(ctx context.Context, batch Batch) error {
	var chunks []Batch
	for puts := range slices.Chunk(batch.Puts, MaxWrite) {
		chunks = append(chunks, Batch{Puts: puts})
	}
	for deletes := range slices.Chunk(batch.Deletes, MaxWrite) {
		chunks = append(chunks, Batch{Deletes: deletes})
	}
	errs := make([]error, len(chunks))
	s.service.Clock.Each(len(chunks), parallel, func(i int) { errs[i] = s.writeChunk(ctx, chunks[i]) })
	return cmp.Or(errs...)
}

// writeChunk keeps trying for as long as DynamoDB takes some of the chunk, as it does
// when a large fleet fills one partition's rate.
func (s *Store) writeChunk(ctx context.Context, rest Batch) error {
	for {
		before := rest.size()
		err := s.service.Do(ctx, "BatchWriteItem", s.name, func(ctx context.Context) error {
			unprocessed, err := s.table.Write(ctx, rest)
			if err != nil {
				return err
			}
			rest = unprocessed
			return lo.Ternary[error](rest.size() > 0, errUnprocessed, nil)
		})
		if !errors.Is(err, errUnprocessed) || rest.size() == before {
			return err
		}
	}
}

func (s *Store) put(ctx context.Context, item Item) error {
	return s.write(ctx, Batch{Puts: []Item{item}})
}

func (s *Store) token() string { return fmt.Sprintf("%016x", s.service.Clock.Random()) }
