// Package memtable is the simulator's DynamoDB table.
package memtable

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/aws/smithy-go"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
)

// DynamoDB's limits on size, in bytes.
const (
	maxItemSize = 400 << 10
	maxPageSize = 1 << 20
)

// Size is about what DynamoDB counts for the item, in bytes.
func Size(i store.Item) int {
	const namesAndNumbers = 48
	return len(i.Partition) + len(i.Sort) + len(i.Data) + len(i.Instance) + len(i.Holder) + namesAndNumbers
}

// Table is a store.Table in memory. Its zero value is empty and ready.
type Table struct {
	mu         sync.Mutex
	partitions map[string]map[string]store.Item
}

// Items returns every item, in key order.
func (m *Table) Items() []store.Item {
	m.mu.Lock()
	defer m.mu.Unlock()
	var items []store.Item
	for _, partition := range slices.Sorted(maps.Keys(m.partitions)) {
		items = append(items, m.sorted(partition, "")...)
	}
	return items
}

// Clear empties the table.
func (m *Table) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.partitions = nil
}

// Get implements store.Table.
func (m *Table) Get(_ context.Context, keys []store.Key) ([]store.Item, []store.Key, error) {
	if err := checkKeys(keys, store.MaxGet); err != nil {
		return nil, nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var items []store.Item
	for _, key := range keys {
		if item, ok := m.partitions[key.Partition][key.Sort]; ok {
			items = append(items, item)
		}
	}
	return items, nil, nil
}

// Query implements store.Table.
func (m *Table) Query(_ context.Context, partition, after string) (store.Page, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	items, size := m.sorted(partition, after), 0
	for i, item := range items {
		if size += Size(item); size >= maxPageSize {
			return store.Page{Items: items[:i+1], More: true}, nil
		}
	}
	return store.Page{Items: items}, nil
}

// ByInstance implements store.Table.
func (m *Table) ByInstance(_ context.Context, instance string) ([]store.Key, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var keys []store.Key
	for _, partition := range m.partitions {
		for _, item := range partition {
			if item.Instance == instance {
				keys = append(keys, item.Key)
			}
		}
	}
	slices.SortFunc(keys, func(a, b store.Key) int {
		return cmp.Or(cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Sort, b.Sort))
	})
	return keys, nil
}

// Write implements store.Table.
func (m *Table) Write(ctx context.Context, batch store.Batch) (store.Batch, error) {
	return store.Batch{}, m.Transact(ctx, batch)
}

// Transact implements store.Table.
func (m *Table) Transact(_ context.Context, batch store.Batch) error {
	keys := slices.Clone(batch.Deletes)
	for _, item := range batch.Puts {
		if Size(item) > maxItemSize {
			return invalid("Item size has exceeded the maximum allowed size")
		}
		keys = append(keys, item.Key)
	}
	if err := checkKeys(keys, store.MaxWrite); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, item := range batch.Puts {
		m.put(item)
	}
	for _, key := range batch.Deletes {
		delete(m.partitions[key.Partition], key.Sort)
	}
	return nil
}

// Claim implements store.Table.
func (m *Table) Claim(_ context.Context, item store.Item, now time.Time) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if old, ok := m.partitions[item.Partition][item.Sort]; ok && old.Holder != item.Holder && old.Expires >= now.Unix() {
		return false, nil
	}
	m.put(item)
	return true, nil
}

// Release implements store.Table.
func (m *Table) Release(_ context.Context, key store.Key, holder string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.partitions[key.Partition][key.Sort].Holder == holder {
		delete(m.partitions[key.Partition], key.Sort)
	}
	return nil
}

func (m *Table) put(item store.Item) {
	if m.partitions == nil {
		m.partitions = map[string]map[string]store.Item{}
	}
	if m.partitions[item.Partition] == nil {
		m.partitions[item.Partition] = map[string]store.Item{}
	}
	m.partitions[item.Partition][item.Sort] = item
}

func (m *Table) sorted(partition, after string) []store.Item {
	var items []store.Item
	for _, sort := range slices.Sorted(maps.Keys(m.partitions[partition])) {
		if sort > after {
			items = append(items, m.partitions[partition][sort])
		}
	}
	return items
}

func checkKeys(keys []store.Key, most int) error {
	if len(keys) == 0 || len(keys) > most {
		return invalid(fmt.Sprintf("a request takes 1 to %d keys, not %d", most, len(keys)))
	}
	for i, key := range keys {
		if key.Partition == "" || key.Sort == "" {
			return invalid("The AttributeValue for a key attribute cannot contain an empty string value")
		}
		if slices.Contains(keys[:i], key) {
			return invalid("Provided list of item keys contains duplicates")
		}
	}
	return nil
}

func invalid(message string) error {
	return &smithy.GenericAPIError{Code: "ValidationException", Message: message, Fault: smithy.FaultClient}
}
