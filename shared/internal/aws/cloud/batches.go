package cloud

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
)

// maxEntries is the size of a batch in both SQS and EventBridge.
const maxEntries = 10

// inBatches sends entries 0 to n-1. A batch can succeed in part, so each retry sends
// only the entries that failed. Those that still fail share the first one's error.
func inBatches(
	ctx context.Context, service call.Service, operation, resource string, n int,
	send func(ctx context.Context, batch []int) (failed map[int]error, err error),
) []error {
	errs := make([]error, n)
	for batch := range slices.Chunk(lo.Range(n), maxEntries) {
		err := service.Do(ctx, operation, resource, func(ctx context.Context) error {
			failed, err := send(ctx, batch)
			if err != nil {
				return err
			}
			batch = slices.DeleteFunc(batch, func(i int) bool { return failed[i] == nil })
			if len(batch) > 0 {
				return failed[batch[0]]
			}
			return nil
		})
		for _, i := range batch {
			errs[i] = err
		}
	}
	return errs
}
