package command

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

func findingWith(findings []api.Finding, reasons ...api.Reason) (api.Finding, bool) {
	if i := slices.IndexFunc(findings, func(f api.Finding) bool { return slices.Contains(reasons, f.Reason) }); i >= 0 {
		return findings[i], true
	}
	return api.Finding{}, false
}

func notFound(report api.Report, resource string) bool {
	return slices.ContainsFunc(report.Skipped, func(f api.Finding) bool { return f.Resource == resource && f.Reason == api.NotFound })
}

// notReached returns the ARNs of the resources that the sweep has left out.
func notReached(report api.Report) (arns []string) {
	for _, skip := range report.Skipped {
		if skip.Reason == api.NotReached {
			arns = append(arns, skip.Resource)
		}
	}
	return arns
}

func messagesOf(findings []api.Finding) string {
	return some(lo.Map(findings, func(f api.Finding, _ int) string { return f.Message }), "; ")
}
