package app

import (
	"context"
	"maps"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/sweep"
)

// resolved is a mention with its ARN, and the tagged resource that it stands for.
type resolved struct {
	mention
	owner string
}

// resolve turns names into ARNs and our groups into their load balancers, and drops
// events about other people's resources before they cost a call.
func (r *run) resolve(ctx context.Context, mentions []mention) []resolved {
	if len(mentions) == 0 {
		return nil
	}
	catalog, catalogErr := r.store.Catalog(ctx)
	var all []resolved
	for _, m := range mentions {
		if catalogErr != nil {
			r.newPass("", m.request).Abort(m.ARN+m.Name, catalogErr)
			continue
		}
		all = append(all, r.formerOwners(catalog, m)...)
		arns, err := r.lookUp(ctx, catalog, m)
		for _, arn := range arns {
			found := resolved{mention: m}
			found.ARN = arn
			if found.owner, err = r.ownerOf(ctx, catalog, found.ResourceEvent); err != nil {
				break
			}
			if found.owner != "" {
				all = append(all, found)
			}
		}
		if err != nil {
			r.newPass("", m.request).Abort(m.ARN+m.Name, err)
		} else if len(arns) == 0 {
			what := "load balancer"
			if m.Group {
				what = "target group"
			}
			r.newPass("", m.request).Skip(m.Name, api.NotFound, "no "+what+" has this name in "+r.home.Region)
		}
	}
	return all
}

// formerOwners returns the load balancers that a queued event's group may have belonged to. A pass
// can drop the group from the catalog and then fail or wait: its message must still lead back there.
func (r *run) formerOwners(catalog *store.Catalog, m mention) (owners []resolved) {
	if r.replaying || !m.Group || m.Verb == model.Asked || m.Verb == model.Tagged || catalog.Owner(m.ARN) != "" {
		return nil
	}
	for _, policy := range catalog.Policies {
		if policy.OwnsGroups() && plan.NamedAfter(model.ParseARN(m.ARN).Name, policy.Name) {
			owners = append(owners, resolved{m, policy.ARN})
		}
	}
	return owners
}

// lookUp returns the ARNs that a mention means. A name also means a deleted namesake
// that is still in the catalog, so that it can be cleaned up by name.
func (r *run) lookUp(ctx context.Context, catalog *store.Catalog, m mention) (arns []string, err error) {
	if m.ARN != "" {
		return []string{m.ARN}, nil
	}
	for _, policy := range catalog.Policies {
		if policy.Name == m.Name && m.Group == (policy.Kind == api.KindTargetGroup) {
			arns = append(arns, policy.ARN)
		}
	}
	var live string
	if m.Group {
		group, _, lookupErr := r.cloud.GroupNamed(ctx, m.Name)
		live, err = group.ARN, lookupErr
	} else {
		balancer, _, lookupErr := r.cloud.BalancerNamed(ctx, m.Name)
		live, err = balancer.ARN, lookupErr
	}
	if err != nil && !call.Malformed(err) {
		return nil, err
	}
	if live != "" && !slices.Contains(arns, live) {
		arns = append(arns, live)
	}
	return arns, nil
}

// ownerOf returns the tagged resource whose pass covers this one, or "" if none is needed.
func (r *run) ownerOf(ctx context.Context, catalog *store.Catalog, resource model.ResourceEvent) (string, error) {
	owner := catalog.Owner(resource.ARN)
	if _, known := catalog.Find(resource.ARN); known {
		owner = resource.ARN
	}
	switch {
	case !r.replaying && !worthALook(resource, owner != ""):
		return "", nil
	case owner != "":
		return owner, nil
	case !resource.Group:
		return resource.ARN, nil
	}
	resourceTags, err := r.cloud.Tags(ctx, resource.ARN)
	if owner = sweep.OwnerOf(r.home, resource.ARN, resourceTags); owner != "" {
		return owner, nil
	}
	if call.Is(err, call.NotFound) || call.Malformed(err) { // its own pass says so
		err = nil
	}
	return resource.ARN, err
}

// worthALook tells whether a queued event can matter.
func worthALook(resource model.ResourceEvent, known bool) bool {
	switch resource.Verb {
	case model.Asked:
		return true
	case model.Tagged:
		return declares(resource.Tags)
	case model.Created: // a load balancer is made rarely, and its record may not show its tags
		return !resource.Group || declares(resource.Tags)
	case model.Deleted: // with the table emptied, a load balancer may have groups of ours all the same
		return known || !resource.Group
	default:
		return known
	}
}

// declares tells whether a change touches our tags, other than our own setting of the owner tag.
func declares(change *model.TagChange) bool {
	if change == nil {
		return false
	}
	return slices.ContainsFunc(change.Removed, tags.IsOurs) ||
		slices.ContainsFunc(slices.Collect(maps.Keys(change.Set)), func(key string) bool { return key != api.TagOwner && tags.IsOurs(key) })
}
