package elbsync

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
	"github.com/elbsync/elbsync/shared/sim"
)

var played map[string]sim.Result

// scenarios returns what happened in each scenario, by file name.
func scenarios(t *testing.T) map[string]sim.Result {
	t.Helper()
	if played == nil {
		results := map[string]sim.Result{}
		for _, path := range glob(t, "../../events/scenarios/*.yaml") {
			result, err := sim.Run(readFile(t, path), sim.Options{Name: path})
			require.NoError(t, err)
			results[filepath.Base(path)] = result
		}
		played = results
	}
	return played
}

// requestsOf returns the checks that IAM makes of a call.
func requestsOf(call sim.Call) []request {
	service, operation, _ := strings.Cut(call.Action, ":")
	switch service {
	case elbService:
		requests := []request{elbRequest(operation, call.Resource, call.ResourceTags, call.RequestTags)}
		if len(call.RequestTags) > 0 {
			created := strings.NewReplacer(":loadbalancer/", ":listener/", ":listener/", ":listener-rule/").Replace(call.Resource)
			requests = append(requests, tagOnCreate(operation, created, call.RequestTags))
		}
		return requests
	case "route53":
		// The simulator refuses UPSERT, and the scenarios show which types of record are made.
		const key = "route53:ChangeResourceRecordSets"
		return []request{{call.Action, call.Resource, map[string][]string{key + "RecordTypes": {"A", "AAAA", "TXT"}, key + "Actions": {"CREATE", "DELETE"}}}}
	case "shield":
		return []request{{call.Action, call.Resource, map[string][]string{"aws:TagKeys": slices.Collect(maps.Keys(call.RequestTags))}}}
	case "events":
		// TestSimulatedEventsFollowTheRules holds the source of what was published.
		return []request{{call.Action, call.Resource, map[string][]string{"events:source": {api.EventSource}}}}
	default:
		// The simulator and the resolver name this one resource differently.
		return []request{{action: call.Action, resource: strings.Replace(call.Resource, "dead-letters", "deadletters", 1)}}
	}
}

func isELBWrite(call sim.Call) bool {
	return strings.HasPrefix(call.Action, elbService+":") && !strings.Contains(call.Action, ":Describe")
}

// hitsNothing is true of a write to a resource that has gone, which has no tags to evaluate.
func hitsNothing(call sim.Call) bool {
	return call.Resource != "*" && len(call.ResourceTags) == 0 && strings.HasSuffix(call.ErrorCode, "NotFound")
}

func TestExactPermissions(t *testing.T) {
	grant := func(name settings.Function, s policyStatement, action string) string {
		return fmt.Sprintf("%s: %s in %s", name, action, s.Sid)
	}
	roles := map[settings.Function]policy{}
	unused, denied, unguarded := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, name := range functionNames {
		roles[name] = policyOf(t, synthesized(t, "add-ons"), name)
		for _, s := range roles[name] {
			for _, action := range s.Action {
				if s.Effect == "Allow" && !strings.HasPrefix(s.Sid, implicit) {
					unused[grant(name, s, action)] = true
				}
			}
		}
	}
	for file, result := range scenarios(t) {
		for _, call := range result.Calls {
			if hitsNothing(call) {
				continue
			}
			role := roles[call.Function]
			for _, r := range requestsOf(call) {
				granting := role.granting(t, r)
				granting = slices.DeleteFunc(granting, func(s policyStatement) bool { return strings.HasPrefix(s.Sid, implicit) })
				for _, s := range granting {
					delete(unused, grant(call.Function, s, r.action))
				}
				if len(granting) == 0 {
					denied[fmt.Sprintf("%s: %s calls %s on %s with %v", file, call.Function, r.action, r.resource, r.context)] = true
				}
			}
			if isELBWrite(call) && role.allows(t, request{action: call.Action, resource: call.Resource}) {
				unguarded[fmt.Sprintf("%s: %s", call.Function, call.Action)] = true
			}
		}
	}
	none := func(name string, found map[string]bool) {
		t.Run(name, func(t *testing.T) {
			assert.Zero(t, len(found), strings.Join(slices.Sorted(maps.Keys(found)), "\n"))
		})
	}
	none("no call is denied", denied)
	none("no write is allowed without our tags", unguarded)
	none("no grant is unused", unused)
}

func TestSimulatedEventsFollowTheRules(t *testing.T) {
	route := router(t)
	for file, result := range scenarios(t) {
		if file == "scaling-off.yaml" { // Its stack lacks two of these rules.
			continue
		}
		for _, event := range result.Events {
			assert.Equal(t, event.Queue, strings.Join(route(event.JSON), " and "), "%s: %s", file, event.JSON)
			source := decode[struct{ Source string }](t, event.JSON).Source
			assert.True(t, source == api.EventSource || strings.HasPrefix(source, "aws."), "%s: IAM refuses the source %s", file, source)
		}
	}
}
