package cloud

import (
	"fmt"
	"sync"

	"golang.org/x/time/rate"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Cloud is AWS in plain data.
type Cloud struct {
	clients Clients
	home    model.Home

	ec2, elb, registration, deregistration, tagging, sqs, states, events call.Service
	autoScaling, heartbeats, route53, wafReads, wafWrites, shield        call.Service
	// zones holds each hosted zone that has been read, by id. A zone's name never changes.
	zones sync.Map
	// registrations is the limit on calls that register targets. RegistrationsWithin and TimeToSaveUp read it.
	registrations *rate.Limiter
}

// New returns a Cloud that calls the clients, within the share of their rates that one container may use.
// It asks permit before each write to ELB or an add-on, and before it completes a lifecycle hook.
func New(clients Clients, home model.Home, c clock.Clock, share Share, permit call.Permit) *Cloud {
	calls, registrations := share.elb.limiter(), share.registrations.limiter()
	// A target that has to leave is failing requests, or soon will be, so it waits only behind other such targets.
	deregistration := Service(call.ELB, home, c, share.registrations.limiter())
	deregistration.Overtakes = []*rate.Limiter{calls, registrations}
	autoScaling := Service("autoscaling", home, c, autoScalingRate.limiter())
	autoScaling.Deadline = autoScalingDeadline
	cloud := &Cloud{
		clients:        clients,
		home:           home,
		registrations:  registrations,
		ec2:            Service("ec2", home, c, share.ec2.limiter()),
		elb:            Service(call.ELB, home, c, calls),
		registration:   Service(call.ELB, home, c, calls, registrations),
		deregistration: deregistration,
		tagging:        call.Service{Prefix: "tag", Endpoint: endpoint("tagging", home), Clock: c},
		sqs:            Service("sqs", home, c),
		states:         Service("states", home, c),
		events:         Service("events", home, c),
		autoScaling:    autoScaling,
		heartbeats:     autoScaling,
		route53:        call.Service{Prefix: call.Route53, Endpoint: "route53.amazonaws.com", Clock: c, Limits: []*rate.Limiter{route53Rate.limiter()}},
		wafReads:       Service(call.WAF, home, c, wafReadRate.limiter()),
		wafWrites:      Service(call.WAF, home, c, wafWriteRate.limiter()),
		shield:         Service(call.Shield, model.Home{Region: ShieldRegion}, c),
	}
	for _, service := range []*call.Service{
		&cloud.elb, &cloud.registration, &cloud.deregistration, &cloud.autoScaling, &cloud.route53, &cloud.wafWrites, &cloud.shield,
	} {
		service.Permit = permit
	}
	return cloud
}

// Service describes an API whose endpoint is named like its IAM prefix.
func Service(prefix string, home model.Home, c clock.Clock, limits ...*rate.Limiter) call.Service {
	return call.Service{Prefix: prefix, Endpoint: endpoint(prefix, home), Clock: c, Limits: limits}
}

func endpoint(name string, home model.Home) string {
	return fmt.Sprintf("%s.%s.amazonaws.com", name, home.Region)
}

// pages reads a listing to its end. A page can be empty and still have a successor.
func pages(read func(token *string) (next *string, err error)) error {
	var token *string
	for {
		next, err := read(token)
		if err != nil || next == nil || *next == "" {
			return err
		}
		token = next
	}
}

// unlessGone drops the error with which ELB answers for a resource that is missing.
func unlessGone(err error) error {
	if call.Is(err, call.NotFound) {
		return nil
	}
	return err
}

// unlessCode drops an error that has this code.
func unlessCode(err error, code string) error {
	if call.As(err).Code == code {
		return nil
	}
	return err
}
