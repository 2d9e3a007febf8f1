package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/aws/aws-lambda-go/events"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/miekg/dns"

	"github.com/elbsync/elbsync/shared/internal/app"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// plainWorld is threeGroups with the baseline in place of register.
func plainWorld() *world {
	w := threeGroups(0)
	groups := w.groupsOf(w.balancers...)
	w.Replace(settings.Register, func(d app.Deps) stack.Handler { return plainRegister{d, groups}.handle })
	return w
}

// plainRegister makes one call for each event and group. To be fair to it, it knows its groups,
// reads nothing, and retries so soon that it uses every call that ELB allows.
type plainRegister struct {
	app.Deps
	groups []string
}

type stateChange struct {
	Instance string `json:"instance-id"`
	State    string `json:"state"`
}

func (p plainRegister) handle(ctx context.Context, payload []byte) ([]byte, error) {
	var batch events.SQSEvent
	if err := json.Unmarshal(payload, &batch); err != nil {
		return nil, err
	}
	for _, message := range batch.Records {
		var event struct{ Detail stateChange }
		if err := json.Unmarshal([]byte(message.Body), &event); err != nil {
			return nil, err
		}
		for _, group := range p.groups {
			for p.send(ctx, group, event.Detail) != nil {
				if err := p.Clock.Sleep(ctx, clock.Backoff(p.Clock, 1, time.Second, time.Second)); err != nil {
					return nil, err
				}
			}
		}
	}
	return nil, nil
}

func (p plainRegister) send(ctx context.Context, group string, change stateChange) (err error) {
	targets := []types.TargetDescription{{Id: &change.Instance}}
	if change.State == awssim.Running {
		_, err = p.Clients.ELB.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: &group, Targets: targets})
	} else {
		_, err = p.Clients.ELB.DeregisterTargets(ctx, &elb.DeregisterTargetsInput{TargetGroupArn: &group, Targets: targets})
	}
	return err
}

// fixedSleep announces a load balancer two minutes after it is active.
func fixedSleep(w *world, _ awssim.Balancer) { w.Run(2 * time.Minute) }

// pollResolver asks the caching resolver as often as elbsync asks the zone's servers.
func pollResolver(w *world, b awssim.Balancer) {
	resolver, query := w.AWS.Network(settings.DNSCheck), new(dns.Msg).SetQuestion(dns.Fqdn(b.DNSName), dns.TypeA)
	for len(must(resolver.Exchange(context.Background(), query, "")).Answer) == 0 {
		w.Run(w.Settings.DNS.PollInterval.Duration)
	}
}
