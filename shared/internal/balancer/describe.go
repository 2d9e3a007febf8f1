package balancer

import (
	"cmp"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Summary describes a resource as it was last stored.
func Summary(record store.Record) api.Resource {
	policy := record.Policy
	resource := api.Resource{
		ARN: record.ARN(), Name: model.ParseARN(record.ARN()).Name, Kind: policy.Kind, Mode: policy.Mode,
		Selector: policy.Selector, MinHealthy: policy.MinHealthy, CheckedAt: record.Status.CheckedAt,
	}
	resource.Readiness, resource.ReadinessReason = record.Readiness()
	for _, problem := range record.Status.Problems {
		resource.Problems = append(resource.Problems, problem.Finding)
	}
	return resource
}

// describe completes Result.Resource with what the pass has read.
func (p *pass) describe() {
	seen := p.result.Resource
	if !p.result.Found && !seen.Gone {
		return
	}
	resource := Summary(p.record)
	resource.ARN, resource.Name = p.job.ARN, model.ParseARN(p.job.ARN).Name
	resource.Kind, resource.Mode = cmp.Or(p.subject.Kind, resource.Kind), cmp.Or(resource.Mode, api.ModeOff)
	resource.State, resource.DNSName = p.subject.State, p.subject.DNSName
	resource.Gone, resource.Listeners, resource.Groups = seen.Gone, seen.Listeners, seen.Groups

	for _, skipped := range p.tally.Skipped {
		if skipped.Reason == api.Drained && !slices.Contains(resource.Drained, skipped.Resource) {
			resource.Drained = append(resource.Drained, skipped.Resource)
		}
	}

	// A dry run finds the problems that reading shows. Those that only a write shows are kept from the last pass.
	resource.Problems = nil
	found := p.tally.Unique()
	for _, problem := range found {
		resource.Problems = append(resource.Problems, problem.Finding)
	}
	for _, old := range p.record.Status.Problems {
		byWrite := old.Reason == api.Refused || old.Reason == api.Quota || old.Reason == api.AccessDenied || old.Reason == api.Waiting ||
			old.Reason == api.Conflict && len(p.tally.Changes) > 0
		if byWrite && !slices.ContainsFunc(found, old.Same) {
			resource.Problems = append(resource.Problems, old.Finding)
		}
	}
	p.result.Resource = resource
}
