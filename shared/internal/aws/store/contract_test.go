package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/memtable"
)

func TestMemory(t *testing.T) { testTable(t, &memtable.Table{}) }

// testTable is the contract that every Table keeps. Each part has partitions of its own.
func testTable(t *testing.T, table store.Table) {
	get := func(t *testing.T, keys ...store.Key) []store.Item {
		t.Helper()
		items, unprocessed, err := table.Get(t.Context(), keys)
		require.NoError(t, err)
		require.Empty(t, unprocessed)
		return items
	}
	write := func(t *testing.T, batch store.Batch) {
		t.Helper()
		unprocessed, err := table.Write(t.Context(), batch)
		require.NoError(t, err)
		require.Equal(t, store.Batch{}, unprocessed)
	}

	t.Run("items read back as written, whatever their text", func(t *testing.T) {
		item := store.Item{Key: store.Key{"text", `a" OR #x = :y é`}, Format: 1, Data: `{"k":"<\u0000>"}`, Expires: 4102444800}
		write(t, store.Batch{Puts: []store.Item{item}})
		assert.Equal(t, []store.Item{item}, get(t, item.Key, store.Key{"text", "absent"}))

		write(t, store.Batch{Deletes: []store.Key{item.Key, {"text", "absent"}}})
		assert.Empty(t, get(t, item.Key))
	})

	t.Run("a query pages in order", func(t *testing.T) {
		var want []string
		for i := range 12 {
			want = append(want, fmt.Sprintf("%02d", i))
			write(t, store.Batch{Puts: []store.Item{{Key: store.Key{"paged", fmt.Sprintf("%02d", 11-i)}, Data: strings.Repeat("x", 200_000)}}})
		}
		var got []string
		pages := 0
		for after, more := "", true; more; pages++ {
			page, err := table.Query(t.Context(), "paged", after)
			require.NoError(t, err)
			for _, item := range page.Items {
				got, after = append(got, item.Sort), item.Sort
			}
			more = page.More
		}
		assert.Equal(t, want, got)
		assert.Greater(t, pages, 1)
	})

	t.Run("the index follows writes", func(t *testing.T) {
		a, b := store.Key{"index-a", "i-1"}, store.Key{"index-b", "i-1"}
		write(t, store.Batch{Puts: []store.Item{{Key: a, Instance: "i-1"}, {Key: b, Instance: "i-1"}, {Key: store.Key{"index-a", "i-2"}, Instance: "i-2"}}})
		keys, err := table.ByInstance(t.Context(), "i-1")
		require.NoError(t, err)
		assert.ElementsMatch(t, []store.Key{a, b}, keys)

		write(t, store.Batch{Puts: []store.Item{{Key: b}}, Deletes: []store.Key{a}})
		keys, err = table.ByInstance(t.Context(), "i-1")
		require.NoError(t, err)
		assert.Empty(t, keys)
	})

	t.Run("a transaction is all or nothing", func(t *testing.T) {
		old, added := store.Item{Key: store.Key{"tx", "old"}}, store.Item{Key: store.Key{"tx", "new"}}
		write(t, store.Batch{Puts: []store.Item{old}})
		huge := store.Item{Key: store.Key{"tx", "huge"}, Data: strings.Repeat("x", 500_000)}
		require.Error(t, table.Transact(t.Context(), store.Batch{Puts: []store.Item{added, huge}, Deletes: []store.Key{old.Key}}))
		assert.Equal(t, []store.Item{old}, get(t, old.Key, added.Key))

		require.NoError(t, table.Transact(t.Context(), store.Batch{Puts: []store.Item{added}, Deletes: []store.Key{old.Key}}))
		assert.Equal(t, []store.Item{added}, get(t, old.Key, added.Key))
	})

	t.Run("a lease has one holder until it expires or is released", func(t *testing.T) {
		key, now := store.Key{"leases", "arn"}, time.Unix(4102444800, 0)
		claim := func(holder string, at time.Time) bool {
			claimed, err := table.Claim(t.Context(), store.Item{Key: key, Holder: holder, Expires: at.Unix() + 60}, at)
			require.NoError(t, err)
			return claimed
		}
		assert.True(t, claim("a", now))
		assert.True(t, claim("a", now), "a claim whose reply was lost")
		assert.False(t, claim("b", now.Add(60900*time.Millisecond)), "within the deadline's second")
		assert.True(t, claim("b", now.Add(61*time.Second)))

		require.NoError(t, table.Release(t.Context(), key, "a"))
		assert.Len(t, get(t, key), 1, "a former holder frees nothing")
		require.NoError(t, table.Release(t.Context(), key, "b"))
		require.NoError(t, table.Release(t.Context(), key, "b"))
		assert.Empty(t, get(t, key))
	})

	t.Run("a key twice in one read is refused", func(t *testing.T) {
		_, _, err := table.Get(t.Context(), []store.Key{{"twice", "a"}, {"twice", "a"}})
		assert.ErrorContains(t, err, "duplicates")
	})
}
