package histories

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// This file follows the calls, to learn what each function could have known when it wrote.

type invocation struct {
	payload       []byte
	force, dryRun bool
	// byOperator is set for a person's own replay, which skips the grace.
	byOperator bool
	passes     []*pass
	// lastRead holds the state in which EC2 last showed each instance.
	lastRead map[string]string
}

// A pass is an invocation's time under one resource's lease. Reads made before it excuse nothing.
type pass struct {
	*invocation
	r     *resource
	since time.Time
	// tags is the version that it last read, if any.
	tags    int
	tagRead *tagRead
	// listeners is the moment that its read of them describes.
	listeners time.Time
	// fleet and health hold the moments that its reads of instances, and of each pool's targets, describe.
	fleet  []time.Time
	health map[string][]time.Time
	// sawRunning holds the instances that one of those reads showed running.
	sawRunning map[string]bool
	// shared is set if the invocation was working on another resource too.
	shared bool
	// disturbed is set if one of the invocation's calls went wrong meanwhile.
	disturbed bool
	sent      map[poolTarget]bool
	// unfilled holds the pools in which its last registration failed.
	unfilled map[string]bool
	// additionsRead holds the moment that each of its reads of listeners, rules and certificates describes, by operation.
	additionsRead map[string]time.Time
}

type poolTarget struct {
	pool string
	awssim.TargetID
}

func (i *invocation) passOn(arn string) *pass {
	if at := slices.IndexFunc(i.passes, func(p *pass) bool { return p.r.arn == arn }); at >= 0 {
		return i.passes[at]
	}
	return nil
}

func (w *world) watch() {
	w.stack.OnBegin, w.stack.OnInvocation = w.began, w.ended
	w.aws.OnCall, w.aws.BeforeWrite, w.aws.OnInstancesRead = w.called, w.writing, w.instancesRead
	w.traffic.OnChange = w.shareChanged
	w.stack.OnEvent = func(e awssim.Event, queue *awssim.Queue) {
		if queue == w.aws.InstancesQueue || queue == w.aws.UrgentQueue {
			w.instanceChanged = e.Time
		}
	}
	w.aws.UrgentQueue.OnSend = func(m awssim.Message) {
		for _, warned := range w.warnings {
			if strings.Contains(m.Body, awssim.SpotWarning) && strings.Contains(m.Body, warned.instance) && strings.Contains(m.Body, warned.at.Format(time.RFC3339)) {
				w.unread[m.ID] = warned
			}
		}
	}
}

func (w *world) began(i stack.Invocation) {
	has := func(text string) bool { return bytes.Contains(i.Payload, []byte(text)) }
	w.invocations[i.ID] = &invocation{
		payload: i.Payload, lastRead: map[string]string{},
		force: has(`"force":true`), dryRun: has(`"dryRun":true`), byOperator: !has(`"Records"`) && !has(`"keepGrace":true`),
	}
}

func (w *world) writing(c *awssim.Call) {
	w.judgePause(c)
	w.judge(c)
	if c.IsELB() {
		w.beginWrite(c)
	}
}

func (w *world) ended(i stack.Invocation) {
	if i.Err != nil && len(w.invocations[i.ID].passes) > 0 {
		w.saw(killedUnderLease)
	}
	delete(w.invocations, i.ID)
	for id, warned := range w.unread {
		if i.Err == nil && bytes.Contains(i.Payload, []byte(id)) && !bytes.Contains(i.Output, []byte(id)) {
			delete(w.unread, id)
			if warned.handled.IsZero() && i.Start.After(w.emptied) {
				warned.handled = w.now()
			}
		}
	}
	if w.timeline != nil {
		w.note("    %s#%d ends: %.600s", i.Function, i.ID, cmp.Or(string(i.Output), fmt.Sprint(i.Err)))
	}
}

func (w *world) instancesRead(c *awssim.Call, instances []awssim.Instance) {
	i := w.invocations[c.Invocation]
	for _, in := range instances {
		i.lastRead[in.ID] = in.State
		for _, p := range i.passes {
			p.sawRunning[in.ID] = p.sawRunning[in.ID] || in.State == awssim.Running
		}
		if in.State == awssim.Pending {
			w.saw(pendingRead)
		}
		if w.noteState(in); leavesAtOnce(in) {
			w.noteExcluded(in.ID)
		}
	}
}

func (w *world) called(c *awssim.Call) {
	w.aws.Calls = w.aws.Calls[:0]
	if w.timeline != nil {
		w.note("    %s#%d %s", c.Function, c.Invocation, describe(c))
	}
	w.countFault(c)
	i := w.invocations[c.Invocation]
	for _, p := range i.passes {
		p.disturbed = p.disturbed || c.Fault != "" || !w.routine(c)
		if strings.HasPrefix(c.Operation, "Register") {
			p.unfilled[c.Resource] = !c.Applied && c.ErrorCode != "InvalidTarget"
		}
	}
	if !c.Applied {
		return
	}
	if p := i.passOn(w.write.subject); p != nil && c.Is("elb-writes") {
		w.judgeTraffic(p, c)
		w.judgeAdditions(p, c)
	}
	switch c.Operation {
	case "PutItem":
		w.claimed(i, c)
	case "CreateTargetGroup":
		if r, _ := w.subject(c); r != nil {
			w.checkDuplicates(r)
		}
	case "DeleteItem":
		w.released(i, c)
	case "RegisterTargets", "RegisterInstancesWithLoadBalancer", "DeregisterTargets", "DeregisterInstancesFromLoadBalancer":
		w.targetsChanged(i, c)
	}
	if c.ErrorCode == "" && !c.Write {
		for _, p := range i.passes {
			w.needsSweep = w.needsSweep || w.misleads(p, c)
			if p.read(c, w.now()); p.force {
				w.noteForce(p, false)
			}
			w.noteHandedOn(p)
			w.countSlipRead(p, c)
		}
	}
}

// misleads reports whether a read lags behind something whose event may be acknowledged already:
// a change to an instance, or an earlier pass. Nothing tells the pass so, and no event will come.
func (w *world) misleads(p *pass, c *awssim.Call) bool {
	if c.Service != awssim.EC2 {
		return c.IsELB() && c.AsOf.Before(p.r.released)
	}
	// A change between two pages shifts the list, which can hide an instance that did not change.
	shifted := w.Account.PageSize > 0 && len(p.fleet) > 0 && p.fleet[len(p.fleet)-1].Before(w.instanceChanged)
	return shifted || c.AsOf.Before(w.instanceChanged)
}

// routine reports whether a call's outcome is one that a pass takes in its stride.
// That a load balancer has no groups is not, while a listener of it forwards to one: the read lags, and has failed.
func (w *world) routine(c *awssim.Call) bool {
	forwards := func(balancer string) bool {
		return slices.ContainsFunc(w.aws.Listeners(balancer), func(l awssim.Listener) bool { return l.Group != "" })
	}
	return c.ErrorCode == "" || c.ErrorCode == "InvalidTarget" || c.ErrorCode == "ResourceInUse" ||
		c.ErrorCode == "ValidationError" && c.Operation == "RegisterTargets" ||
		c.ErrorCode == "TargetGroupNotFound" && c.Operation == "DescribeTargetGroups" && !slices.ContainsFunc(c.Subjects, forwards)
}

func describe(c *awssim.Call) string {
	words := []string{c.Operation, strings.Join(c.Subjects, " "), c.Detail, string(c.Fault), c.ErrorCode}
	if c.Is("elb-writes") {
		words[1] = c.Resource
	}
	if c.Operation == "PutItem" && c.Applied && !c.Granted {
		words = append(words, "busy")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (p *pass) read(c *awssim.Call, now time.Time) {
	switch c.Operation {
	case "DescribeInstances":
		p.fleet = append(p.fleet, c.AsOf)
	case "DescribeTargetHealth", "DescribeInstanceHealth":
		p.health[c.Subjects[0]] = append(p.health[c.Subjects[0]], c.AsOf)
	case "DescribeListeners":
		p.listeners, p.additionsRead[c.Operation] = c.AsOf, c.AsOf
	case "DescribeRules", "DescribeListenerCertificates":
		p.additionsRead[c.Operation] = cmp.Or(p.additionsRead[c.Operation], c.AsOf)
	case "DescribeTags":
		// Only reconcile acts on tags, and on its first read. A later one asks whether a resource still exists after a denial.
		if c.Function == settings.Reconcile && p.tags == noVersion && slices.Contains(c.Subjects, p.r.arn) && !c.TagsWithheld {
			p.tags = p.r.versionAt(c.AsOf)
			p.noteTagRead(now)
			p.r.mayHaveStored(p.afterReading()...)
		}
	}
}

func (w *world) claimed(i *invocation, c *awssim.Call) {
	r := w.resource(c.Subjects[0])
	if !c.Granted {
		w.saw(leaseBusy)
	}
	if !c.Granted || r == nil || i.passOn(r.arn) != nil {
		return
	}
	i.passes = append(i.passes, &pass{
		invocation: i, r: r, since: w.now(), tags: noVersion,
		health: map[string][]time.Time{}, sawRunning: map[string]bool{}, sent: map[poolTarget]bool{},
		unfilled: map[string]bool{}, additionsRead: map[string]time.Time{},
	})
	for _, p := range i.passes {
		p.shared = p.shared || len(i.passes) > 1
	}
}

func (w *world) released(i *invocation, c *awssim.Call) {
	p := i.passOn(c.Subjects[0])
	if p == nil {
		return
	}
	i.passes = slices.DeleteFunc(i.passes, func(other *pass) bool { return other == p })
	p.r.released = w.now()
	if p.disturbed || w.pause.mayHaveStopped(p.since) || !w.leasesHold(p) {
		return
	}
	// It has handled the tags that it read: nobody may act on older ones again.
	entries := p.afterReading()
	p.r.stored = nil
	p.r.mayHaveStored(entries...)
	w.noteAdopted(p)
	if p.tagRead != nil {
		p.tagRead.handled, p.tagRead.inForce = true, slices.Equal(p.r.stored, []entry{{p.tags, true}})
		w.noteForce(p, true)
		p.tagRead.matched = slices.ContainsFunc(w.aws.Instances(), func(in awssim.Instance) bool { return p.sawRunning[in.ID] && p.tagRead.selects(in) })
		w.noteBaselines(p)
		w.noteHeld(p)
	}
}

// noteAdopted follows a full pass over a user's pool: a wanted target is elbsync's from then on, whoever registered it.
func (w *world) noteAdopted(p *pass) {
	if p.r.kind.hasListeners() || p.tags == noVersion || len(p.fleet) == 0 || p.r.latest().gone {
		return
	}
	if v, in := p.r.versions[p.tags], w.pools(p.r)[0]; v.valid() && v.Enabled == on {
		for t := range w.evidence(p, in, v.declaration).surelyWanted {
			// During the grace, earlier tags stay in force.
			inDoubt := slices.ContainsFunc(p.inForce(), func(d declaration) bool { return !w.evidence(p, in, d).surelyWanted[t] })
			p.r.added[t] = p.r.added[t] || !inDoubt && stateOf(w.aws.Targets(in.arn), t) != ""
		}
	}
}

// noteHandedOn follows a pass that may be switching a user's IP group back on: a live address that has
// passed to an instance which the selector does not match is no longer elbsync's.
func (w *world) noteHandedOn(p *pass) {
	if p.r.kind != ipGroup || p.tags == noVersion || p.r.surelyOn() || len(p.health) == 0 {
		return
	}
	in := w.pools(p.r)[0]
	for _, at := range p.health[in.arn] {
		for _, t := range w.aws.TargetsAt(in.arn, at) {
			if (t.State == awssim.Healthy || t.State == awssim.Initial) && w.mayHavePassed(p, in, t.TargetID) {
				delete(p.r.added, t.TargetID)
			}
		}
	}
}

// mayHavePassed reports whether one of the pass's reads shows the address with neither its instance nor a selected one.
func (w *world) mayHavePassed(p *pass, in pool, t awssim.TargetID) bool {
	for _, d := range p.inForce() {
		for _, at := range p.fleet {
			if !slices.ContainsFunc(w.aws.InstancesAt(at), func(i awssim.Instance) bool {
				return in.idOf(i) == t.ID && (d.selects(i) || i.ID == w.sentFor[poolTarget{in.arn, t}])
			}) {
				return true
			}
		}
	}
	return false
}

// leasesHold is false while a pass may overlap one whose lease went with an emptied table.
func (w *world) leasesHold(p *pass) bool {
	return p.since.After(w.emptied.Add(settings.Reconcile.Size().Timeout))
}

func (w *world) targetsChanged(i *invocation, c *awssim.Call) {
	r, in := w.locate(c.Resource)
	if r == nil || i.passOn(r.arn) == nil {
		return // a violation already
	}
	p := i.passOn(r.arn)
	for _, t := range c.Targets {
		if strings.HasPrefix(c.Operation, "Deregister") {
			delete(r.added, t)
			delete(w.held, poolTarget{in.arn, t})
			continue
		}
		p.sent[poolTarget{c.Resource, t}] = true
		if w.leasesHold(p) {
			r.added[t] = true
		}
		for _, at := range p.fleet {
			for _, instance := range w.aws.InstancesAt(at) {
				if in.idOf(instance) == t.ID && instance.State == awssim.Running {
					w.sentFor[poolTarget{in.arn, t}] = instance.ID
				}
			}
		}
	}
}
