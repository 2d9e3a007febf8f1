// Package model reads and builds the ARNs of Elastic Load Balancing.
package model

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

const service = "elasticloadbalancing"

// Home is the account and region that a stack serves.
type Home struct {
	Partition string
	Region    string
	Account   string
}

// Classic returns the ARN of a Classic load balancer, which its own API never gives.
func (h Home) Classic(name string) string { return h.arn("loadbalancer/" + name) }

func (h Home) arn(resource string) string {
	return arn.ARN{Partition: h.Partition, Service: service, Region: h.Region, AccountID: h.Account, Resource: resource}.String()
}

// Type is the type of resource that an ARN names.
type Type int

// The types.
const (
	UnknownARN Type = iota
	// BalancerARN is an Application, Network or Gateway Load Balancer.
	BalancerARN
	ClassicARN
	GroupARN
	// ListenerARN is a listener or one of its rules.
	ListenerARN
)

// ARN is a parsed ARN.
type ARN struct {
	Home
	Type Type
	// Name is a listener's load balancer's.
	Name string
	// Balancer is the ARN of a listener's load balancer.
	Balancer string
}

// ParseARN reads s. Anything that is not an ARN of ELB has the type UnknownARN.
func ParseARN(s string) ARN {
	parsed, err := arn.Parse(s)
	if err != nil || parsed.Service != service {
		return ARN{}
	}
	home := Home{Partition: parsed.Partition, Region: parsed.Region, Account: parsed.AccountID}
	path := strings.Split(parsed.Resource, "/")
	for _, part := range path {
		if part == "" {
			return ARN{}
		}
	}
	switch {
	case path[0] == "loadbalancer" && len(path) == 2:
		return ARN{Home: home, Type: ClassicARN, Name: path[1]}
	case path[0] == "loadbalancer" && len(path) == 4:
		return ARN{Home: home, Type: BalancerARN, Name: path[2]}
	case path[0] == "targetgroup" && len(path) == 3:
		return ARN{Home: home, Type: GroupARN, Name: path[1]}
	case path[0] == "listener" && len(path) == 5, path[0] == "listener-rule" && len(path) == 6:
		balancer := home.arn("loadbalancer/" + strings.Join(path[1:4], "/"))
		return ARN{Home: home, Type: ListenerARN, Name: path[2], Balancer: balancer}
	}
	return ARN{}
}
