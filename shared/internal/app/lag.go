package app

import (
	"fmt"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/internal/balancer"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// An event can be ahead of what AWS lets us read. While it is this recent, a read that
// disagrees with it is tried again; after that, the event is taken to be out of date.
const (
	// birthLag is for something that is not there, or not running, yet. AWS warns of minutes.
	birthLag  = 5 * time.Minute
	changeLag = 30 * time.Second
	// editLag is shorter: no read can confirm an edit, so every one costs the extra passes.
	editLag = 6 * time.Second
)

// instanceLag says how a read is behind the instance's event, or returns "".
func instanceLag(announced model.InstanceEvent, at time.Time, fleet plan.Fleet) string {
	age := fleet.Now.Sub(at)
	read, found := fleet.Instances[announced.ID]
	switch {
	case announced.State == plan.Running && age < birthLag && !found:
		return "it was announced running, and EC2 does not show it yet"
	case announced.State == plan.Running && (age < birthLag && read.State == plan.Pending || age < changeLag && read.State == "stopped"):
		return "it was announced running, and EC2 still says " + read.State
	case age >= changeLag:
	case announced.State != "" && announced.State != plan.Running && announced.State != plan.Pending:
		if (read.State == plan.Pending || read.State == plan.Running) && !read.StartedAt.After(at) {
			return fmt.Sprintf("it was announced %s, and EC2 still says %s", announced.State, read.State)
		}
	case announced.Tags != nil && !shows(read.Tags, announced.Tags):
		return "EC2 does not show its new tags yet"
	}
	return ""
}

// resourceLag says how a pass's reads are behind the resource's event, or returns "".
func resourceLag(announced model.ResourceEvent, age time.Duration, read balancer.Result) string {
	switch {
	case !read.Read:
	case announced.Verb == model.Created && age < birthLag && !read.Found:
		return "it was announced, and ELB does not show it yet"
	case age >= changeLag:
	case announced.Verb == model.Deleted && read.Found:
		return "its deletion was announced, and ELB still shows it"
	case announced.Tags != nil && !shows(read.Tags, announced.Tags):
		return "ELB does not show its new tags yet"
	}
	return ""
}

func shows(tags map[string]string, change *model.TagChange) bool {
	for key, value := range change.Set {
		if read, ok := tags[key]; !ok || read != value {
			return false
		}
	}
	return !slices.ContainsFunc(change.Removed, func(key string) bool { _, still := tags[key]; return still })
}
