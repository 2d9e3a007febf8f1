package plan

import (
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/settings"
)

// This file builds the states of resources that the tests start from.

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time { return now.Add(-d) }

const arnPrefix = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"

var (
	balancer = model.Resource{
		ARN:  arnPrefix + "loadbalancer/net/control-plane--internal/50dc6c495c0c9188",
		Name: "control-plane--internal", Kind: api.KindNetwork, VPC: "vpc", Zones: []string{"zone-a"},
	}
	usersGroup = holdingTargets(arnPrefix+"targetgroup/pool/2b", "pool", api.KindTargetGroup, model.TargetIP, 8080)
	classic    = holdingTargets(arnPrefix+"loadbalancer/old", "old", api.KindClassic, model.TargetInstance, 0)

	web = map[string]string{"role": "web"}
	db  = map[string]string{"role": "db"}

	webSelector, dbSelector = model.NewSelector(web, nil), model.NewSelector(db, nil)
)

func holdingTargets(arn, name string, kind api.Kind, targetType string, port int32) model.Resource {
	shape := model.Shape{Protocol: "TCP", TargetType: targetType, AddressType: model.IPv4}
	return model.Resource{
		ARN: arn, Name: name, Kind: kind, VPC: "vpc", Group: model.TargetGroup{
			ARN: arn, Name: name, Port: port, Shape: shape,
		},
	}
}

// tagged reads the tags that enable the resource for role=web, followed by more keys and values.
func tagged(resource model.Resource, more ...string) model.Declaration {
	resourceTags := map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"}
	if resource.Kind == api.KindNetwork {
		resourceTags[model.ListenerTag(443)] = ""
	}
	for pair := range slices.Chunk(more, 2) {
		resourceTags[pair[0]] = pair[1]
	}
	return Declare(resource, resourceTags)
}

// declare returns a valid declaration of the load balancer, with these settings for port 443.
func declare(t *testing.T, listener string, more ...string) model.Declaration {
	t.Helper()
	d := tagged(balancer, append(more, model.ListenerTag(443), listener)...)
	require.Empty(t, d.Errors)
	return d
}

func nameOf(d model.Declaration) string { return model.GroupName(balancer, d.Groups[0]) }

// firstSeen returns a resource of which nothing is stored, and for which nothing has been made.
func firstSeen(resource model.Resource, d model.Declaration) ResourceState {
	return ResourceState{Settings: settings.Default(), ReadAt: now, Now: now, Resource: resource, Found: true, Declaration: d}
}

// converged returns a ready load balancer with all that is declared, and a healthy target in each group.
// Its catalog entry is not stored.
func converged(d model.Declaration) ResourceState {
	s := firstSeen(balancer, d)
	s.Record.Status = model.Status{ARN: balancer.ARN, Groups: map[string]model.GroupRecord{}}
	s.Record.Readiness.Ready, s.Groups = true, map[string]model.TargetGroup{}
	for _, want := range d.Groups {
		name := model.GroupName(balancer, want)
		s.Groups[name] = model.TargetGroup{
			ARN: "group-" + string(want.ID), Name: name, Port: 443, Shape: want.Shape, Health: want.Health, Ours: true,
			Targets: map[model.Target]model.Health{{ID: "a", Port: 8443}: {State: model.Healthy}},
		}
	}
	for _, want := range d.Listeners {
		s.Listeners = append(s.Listeners, model.LiveListener{
			ARN: "listener", Port: want.Port, Protocol: want.Protocol,
			Route: forwardTo("group-" + string(want.Default.Forward[0].ID)),
		})
	}
	return s
}

func forwardTo(groups ...string) model.Route {
	return model.Route{Forward: model.Shares(lo.Map(groups, func(group string, _ int) model.Share { return model.Share{Group: group, Weight: 1} })...)}
}

func redirectTo(port int32) model.Route { return model.Route{Redirect: model.Redirect{Port: port}} }

// remembered returns a resource that was last stored in this mode, with one group for role=db, and now has these tags.
func remembered(resource model.Resource, last api.Mode, d model.Declaration) ResourceState {
	s := firstSeen(resource, d)
	members := model.Members{Selector: dbSelector, MinHealthy: 1}
	s.Record.Entry = model.CatalogEntry{
		ARN: resource.ARN, Kind: resource.Kind, Mode: last, Zones: []string{"earlier"}, Members: members,
		Digest: "earlier",
		Groups: []model.CatalogGroup{
			{ARN: "stored", Name: "stored", TargetType: resource.Group.Shape.TargetType, Members: members},
		},
	}
	return s
}

func (s ResourceState) editGroup(name string, change func(*model.TargetGroup)) {
	group := s.Groups[name]
	change(&group)
	s.Groups[name] = group
}

const withCertificate = "certificate=arn:aws:acm:us-east-1:123456789012:certificate/site"

// site returns a converged ALB with HTTP on port 80 and HTTPS on 443, whose tags have been steady for an hour.
// The edits replace the value of a listener's tag, and "gone" removes the tag.
func site(t *testing.T, edits map[int32]string) ResourceState {
	t.Helper()
	alb := balancer
	alb.Kind = api.KindApplication
	declared := func(listeners map[int32]string) model.Declaration {
		var more []string
		for port, value := range lo.OmitByValues(listeners, []string{"gone"}) {
			more = append(more, model.ListenerTag(port), value)
		}
		d := tagged(alb, more...)
		require.Empty(t, d.Errors)
		return d
	}
	before := map[int32]string{80: "", 443: withCertificate}
	s := converged(declared(before))
	s.Listeners[1].TLS = s.Declaration.Listeners[1].TLS
	s.Resource, s.Declaration = alb, declared(lo.Assign(before, edits))
	s.Record.Status.Steady = model.Steady{Mode: api.ModeSync, ModeSince: ago(time.Hour), Digest: s.Declaration.Digest, Since: ago(time.Hour)}
	s.Record.Status = Remember(s)
	return s
}

func setting(key, value string) *model.TagChange {
	return &model.TagChange{Set: map[string]string{key: value}}
}

func removing(key string) *model.TagChange { return &model.TagChange{Removed: []string{key}} }

func problemAt(step Key, reason api.Reason, subject string) model.Problem {
	problem := NewProblem("lb", reason, subject, "about %s", subject)
	problem.Step = step
	return problem
}
