package reconcile

import (
	"context"
	"errors"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// uncatalogued returns the enabled resources that the catalog lacks, as after the table was emptied.
// Any of them may have an instance that is about to be drained or let go.
func (r *run) uncatalogued(ctx context.Context, catalog *model.Catalog) (arns []string, err error) {
	tagged, err := r.Cloud.Discover(ctx)
	for _, resource := range tagged {
		_, known := catalog.Find(resource.ARN)
		isResource := model.ParseARN(resource.ARN).Type != model.UnknownARN && plan.OwnerByTag(r.Home, resource.ARN, resource.Tags) == ""
		if known || !isResource || !tags.Enabled(resource.Tags) {
			continue
		}
		// The Tagging API goes on listing what has been deleted.
		switch live, readErr := r.Cloud.Tags(ctx, resource.ARN); {
		case readErr == nil && tags.Enabled(live):
			arns = append(arns, resource.ARN)
		case !call.Is(readErr, call.NotFound):
			err = errors.Join(err, readErr)
		}
	}
	return arns, err
}
