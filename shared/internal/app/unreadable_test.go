package app_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/settings"
)

var spoilers = map[string]func(*store.Item){
	"a later format": func(item *store.Item) { item.Format++ },
	"broken data":    func(item *store.Item) { item.Data = "{" },
}

// spoil damages the chosen items, and returns a function that puts them back.
func (w *world) spoil(spoil func(*store.Item), chosen func(store.Item) bool) (mend func()) {
	var sound, spoiled []store.Item
	for _, item := range w.AWS.Table.Items() {
		if chosen(item) {
			sound = append(sound, item)
			spoil(&item)
			spoiled = append(spoiled, item)
		}
	}
	require.NotEmpty(w.t, spoiled)
	put := func(items []store.Item) {
		require.NoError(w.t, w.AWS.Table.Transact(w.t.Context(), store.Batch{Puts: items}))
		w.Redeploy() // A warm function would keep the catalog that it has.
	}
	put(spoiled)
	return func() { put(sound) }
}

func TestAnUnreadableItemStopsOnlyItsOwnResource(t *testing.T) {
	for how, spoil := range spoilers {
		for _, partition := range []string{"catalog", "status", "readiness", "ledger#"} {
			t.Run(partition+" with "+how, func(t *testing.T) {
				w := newWorld(t)
				bad, good := w.balancer("bad", nil), w.balancer("good", nil)
				stays, stops := w.instance("web"), w.instance("web")
				w.settle()
				mend := w.spoil(spoil, func(item store.Item) bool {
					return strings.HasPrefix(item.Partition, partition) && strings.Contains(item.Partition+item.Sort, bad)
				})

				joins := w.instance("web")
				require.NoError(t, w.AWS.Stop(stops))
				require.NoError(t, w.AWS.Tag(good, map[string]string{api.TagListener + "443": ""}))
				w.Run(20 * time.Second)
				assert.ElementsMatch(t, []string{stays, joins}, w.serving(good))
				assert.Len(t, w.AWS.Listeners(good), 2)
				assert.Contains(t, w.serving(bad), stays)

				w.AWS.Quiet = true
				unannounced := w.instance("web")
				_, err := w.Report(settings.Sweep, []byte("{}"))
				require.NoError(t, err)
				w.Run(time.Minute)
				assert.Contains(t, w.serving(good), unannounced)

				_, err = w.Ask(api.Request{LoadBalancers: []string{"bad"}})
				require.ErrorContains(t, err, "read table item "+partition)

				mend()
				w.settle()
				assert.NotContains(t, w.serving(bad), stops, "the event waited for the item to be mended")
				assert.Zero(t, w.AWS.DeadLetters.Len())
			})
		}
	}
}

func TestAnUnreadableRecordIsAStandingProblem(t *testing.T) {
	for _, partition := range []string{"catalog", "status", "readiness"} {
		t.Run(partition, func(t *testing.T) {
			w := newWorld(t)
			bad := w.balancer("bad", nil)
			w.balancer("good", nil)
			w.settle()
			w.spoil(spoilers["broken data"], func(item store.Item) bool { return item.Key == store.Key{Partition: partition, Sort: bad} })

			listed := w.ask(api.Request{Status: true})
			assert.Len(t, listed.Resources, 2)
			require.Equal(t, []api.Reason{api.UnreadableItem}, reasons(listed.Problems))
			assert.Equal(t, bad, listed.Problems[0].Resource)
			assert.Contains(t, listed.Problems[0].Message, "delete the item")
			for _, request := range []string{`{"dryRun":true}`, `{}`} {
				swept, err := w.Report(settings.Sweep, []byte(request))
				require.NoError(t, err)
				assert.Equal(t, listed.Problems, swept.Problems)
			}
			assert.Contains(t, w.log.String(), `"StandingProblems":[1]`)

			remove := store.Batch{Deletes: []store.Key{{Partition: partition, Sort: bad}}}
			require.NoError(t, w.AWS.Table.Transact(t.Context(), remove))
			w.Redeploy()
			w.Sweeping = true
			w.Run(7 * time.Minute)
			assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
			id := w.instance("web")
			w.Run(5 * time.Second)
			assert.Equal(t, []string{id}, w.serving(bad), "the cure that the message gives works")
			assert.Zero(t, w.AWS.DeadLetters.Len())
		})
	}
}

func TestUnreadableSharedItemsStopNothing(t *testing.T) {
	for how, spoil := range spoilers {
		t.Run(how, func(t *testing.T) {
			w := newWorld(t)
			w.Sweeping = true
			arn := w.balancer("api", nil)
			warned := w.instance("web")
			w.Run(6 * time.Minute)
			require.NoError(t, w.AWS.WarnSpot(warned))
			w.Run(5 * time.Second)
			lease := store.Item{Key: store.Key{Partition: "lease", Sort: "another"}, Format: store.Format, Holder: "x"}
			lease.Expires = w.Clock.Now().Add(time.Hour).Unix()
			require.NoError(t, w.AWS.Table.Transact(t.Context(), store.Batch{Puts: []store.Item{lease}}))
			w.spoil(spoil, func(item store.Item) bool {
				return item.Partition == "meta" || item.Partition == "spot" || item.Partition == "lease"
			})

			joins := w.instance("web")
			w.Run(5 * time.Second)
			assert.Equal(t, []string{joins}, w.serving(arn))
			w.Run(5 * time.Minute)
			assert.Equal(t, []string{joins}, w.serving(arn), "the warning still keeps its instance out")
			assert.WithinDuration(t, w.Clock.Now(), w.ask(api.Request{Status: true}).Sweep.LastRun, 5*time.Minute)
		})
	}
}

func TestAnUnreadableEntryMakesReportsPartial(t *testing.T) {
	w := newWorld(t)
	w.balancer("bad", nil)
	id := w.instance("web")
	w.settle()
	w.spoil(spoilers["broken data"], func(item store.Item) bool { return item.Partition == "catalog" })

	assert.True(t, w.ask(api.Request{Status: true}).Partial)
	assert.True(t, w.ask(api.Request{Explain: true, Instances: []string{id}}).Partial)
	report, err := w.Report(settings.Sweep, []byte(`{"dryRun":true}`))
	require.NoError(t, err)
	assert.True(t, report.Partial)
}
