package awssim

import "time"

type bucket struct {
	tokens float64
	at     time.Time
}

func (a *AWS) withinRate(call *Call) bool {
	switch {
	case call.Service == EC2:
		return take(a.bucket(call, "", 100, 20))
	case call.Service == Tagging:
		return take(a.bucket(call, "", 15, 15))
	case call.Service == Route53:
		return take(a.bucket(call, "", 50, 10))
	case call.Service == WAF && call.Write:
		return take(a.bucket(call, "write", 1, 0.5))
	case call.Service == WAF:
		return take(a.bucket(call, "", 1, 1))
	case !call.IsELB():
		return true
	case call.Targets != nil:
		return take(a.bucket(call, "", 40, 10), a.bucket(call, "register", 20, 4))
	case call.Write:
		return take(a.bucket(call, "", 40, 10), a.bucket(call, "write", 20, 3))
	}
	return take(a.bucket(call, "", 40, 10))
}

// bucket returns one of the service's buckets, refilled up to now.
func (a *AWS) bucket(call *Call, name string, burst, perSecond float64) *bucket {
	key, now := string(call.Service)+name, a.Clock.Now()
	b := a.buckets[key]
	if b == nil {
		b = &bucket{burst, now}
		a.buckets[key] = b
	}
	b.tokens, b.at = min(burst, b.tokens+now.Sub(b.at).Seconds()*perSecond), now
	return b
}

func take(buckets ...*bucket) bool {
	for _, b := range buckets {
		if b.tokens < 1 {
			return false
		}
	}
	for _, b := range buckets {
		b.tokens--
	}
	return true
}
