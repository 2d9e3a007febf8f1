package awssim

import (
	"context"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
	"github.com/elbsync/elbsync/shared/settings"
)

var ctx = context.Background()

// fixture is an active NLB that forwards port 80 to a group, and a running instance.
type fixture struct {
	*AWS
	sdk                          cloud.Clients
	nlb, tg, forwarder, instance string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func setUp() fixture {
	config := DefaultConfig()
	config.ProvisioningTime = 0
	f := fixture{AWS: New(virtual.NewClock(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), 1), config)}
	f.sdk = f.Clients(settings.Reconcile)
	f.nlb = must(f.CreateBalancer(Balancer{Name: "nlb"})).ARN
	f.tg = f.newGroup("tg", Shape{Protocol: "TCP"})
	f.forwarder = must(f.CreateListener(Listener{Balancer: f.nlb, Port: 80, Route: Route{Group: f.tg}})).ARN
	f.instance = must(f.Launch(Instance{State: Running})).ID
	return f
}

func (f fixture) newGroup(name string, shape Shape) string {
	shape.Port = 80
	return must(f.CreateGroup(Group{Name: name, Shape: shape, Tags: map[string]string{"team": "a"}})).ARN
}

func (f fixture) pass(d time.Duration) { _ = f.Clock.Sleep(ctx, d) }

func (f fixture) add(group string, ids ...string) error {
	targets := convert(ids, func(id string) types.TargetDescription { return types.TargetDescription{Id: &id} })
	return errOf(f.sdk.ELB.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: &group, Targets: targets}))
}

func (f fixture) states(group string) []string {
	out := must(f.sdk.ELB.DescribeTargetHealth(ctx, &elb.DescribeTargetHealthInput{TargetGroupArn: &group}))
	return convert(out.TargetHealthDescriptions, func(d types.TargetHealthDescription) string { return string(d.TargetHealth.State) })
}

// site is an ALB whose HTTPS listener on port 443 forwards to a group.
type site struct{ alb, group, listener string }

func (f fixture) newSite() site {
	f.Certificates = []string{"default", "extra"}
	s := site{alb: must(f.CreateBalancer(Balancer{Name: "alb", Kind: api.KindApplication})).ARN, group: f.newGroup("web", Shape{Protocol: "HTTP"})}
	s.listener = must(f.CreateListener(Listener{Balancer: s.alb, Port: 443, Route: Route{Protocol: "HTTPS", Certificate: "default", Group: s.group}})).ARN
	return s
}
