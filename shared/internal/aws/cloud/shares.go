package cloud

import (
	"time"

	"golang.org/x/time/rate"
)

// Share is how much of AWS's rates one container may use, so that other tools are left some. A whole account
// has 10 ELB calls a second, 4 of them registrations or deregistrations, and 20 describes of EC2.
type Share struct {
	elb, registrations, ec2 bucket
}

type bucket struct {
	perSecond rate.Limit
	burst     int
}

func (b bucket) limiter() *rate.Limiter { return rate.NewLimiter(b.perSecond, b.burst) }

var (
	// UsualShare lets the two containers of the instances queue use at most half of the registrations and describes.
	UsualShare = Share{elb: bucket{5, 30}, registrations: bucket{1, 15}, ec2: bucket{4, 25}}
	// UrgentShare is for the urgent queue. A container has it besides its usual share, which other work may have used up.
	UrgentShare = Share{elb: bucket{5, 30}, registrations: bucket{2, 15}, ec2: bucket{4, 25}}
	// AddOnShare is for the add-ons' queues, whose passes only read ELB. It is small, so that they cannot get membership throttled.
	AddOnShare = Share{elb: bucket{1, 10}}
)

// The rates of the other services are the same in every share. An account has 10 calls of Route 53 a second,
// one read of a web ACL's association a second, and one change of it every two. Auto Scaling documents no rate.
var (
	autoScalingRate = bucket{10, 40}
	route53Rate     = bucket{2, 10}
	wafReadRate     = bucket{0.5, 1}
	wafWriteRate    = bucket{0.25, 1}
)

// RegistrationsWithin is how many calls that register targets can be made within d.
func (c *Cloud) RegistrationsWithin(d time.Duration) int {
	return int(c.registrations.TokensAt(c.registration.Clock.Now()) + d.Seconds()*float64(c.registrations.Limit()))
}

// TimeToSaveUp is how long the share takes to gather so many calls that register targets, or as many as it can hold.
func (c *Cloud) TimeToSaveUp(calls int) time.Duration {
	return time.Duration(float64(min(calls, c.registrations.Burst())) / float64(c.registrations.Limit()) * float64(time.Second))
}
