package model

import (
	"slices"
	"strings"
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
	return strings.Join([]string{"arn", h.Partition, service, h.Region, h.Account, resource}, ":")
}

// ARNType is the type of resource that an ARN names.
type ARNType int

// The types.
const (
	UnknownARN ARNType = iota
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
	Type ARNType
	// Name is the resource's name. For a listener it is the name of its load balancer.
	Name string
	// Balancer is the ARN of a listener's load balancer.
	Balancer string
}

// ParseARN reads s. Anything that is not an ARN of ELB has the type UnknownARN.
func ParseARN(s string) ARN {
	fields := strings.SplitN(s, ":", 6)
	if len(fields) < 6 || fields[0] != "arn" || fields[2] != service {
		return ARN{}
	}
	home, path := Home{Partition: fields[1], Region: fields[3], Account: fields[4]}, strings.Split(fields[5], "/")
	switch {
	case slices.Contains(path, ""):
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
