package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// none is the word for a record, a web ACL or a protection that does not exist.
const none = "none"

func (r *reader) readZone(key, value *node) {
	zone, listed := model.HostedZone{ID: "Z" + strings.ToUpper(strings.ReplaceAll(r.text(key), "-", ""))}, true
	r.object(value, "hosted zone key", fields{"name": into(&zone.Name, r.text), "private": into(&zone.Private, r.boolean), "listed": into(&listed, r.boolean)})
	if zone.Name == "" || !validName.MatchString(key.text) {
		r.fail(key, "a hosted zone needs a key of letters, digits and hyphens, and a name, as in public: {name: example.com}")
	}
	if r.hostedZones = lo.Assign(r.hostedZones, map[string]model.HostedZone{key.text: zone}); listed {
		r.settings.AddOns.HostedZones = strings.Join(append(r.settings.AddOns.Zones(), zone.ID), ",")
	}
}

// record is one record of one zone. It is written as NAME for the type A, or as NAME TYPE.
type record struct{ zone, name, kind string }

// records visits a mapping of zones to mappings of records.
func (r *reader) records(n *node, visit func(rec record, key, value *node)) {
	r.pairs(n, func(key, n *node) {
		zone := r.hostedZones[oneOf(r, "hosted zone", slices.Sorted(maps.Keys(r.hostedZones))...)(key)]
		r.pairs(n, func(key, value *node) {
			name, kind, _ := strings.Cut(r.text(key), " ")
			visit(record{zone.ID, name, cmp.Or(strings.ToUpper(kind), model.TypeA)}, key, value)
		})
	})
}

func (r *reader) addOnVerbs() map[string]func(*node) action {
	balancers := func(n *node) []ref { return r.refs(n, balancerKind) }
	return map[string]func(*node) action{
		"put-records": func(n *node) action {
			var puts []func(*run)
			r.records(n, func(rec record, _, value *node) {
				text := lo.Ternary(r.text(value) == none, "", value.text)
				puts = append(puts, func(x *run) { x.aws.Zone(rec.zone).Put(rec.name, rec.kind, text) })
			})
			return infallible(func(x *run) { lo.ForEach(puts, func(put func(*run), _ int) { put(x) }) })
		},
		"set-web-acl": keyed(r, balancers, r.text, func(x *run, f ref, webACL string) error {
			return x.with(f, func(arn string) error { x.aws.WebACLOf[arn] = lo.Ternary(webACL == none, "", webACL); return nil })
		}),
		"protect": each(balancers, func(x *run, f ref) error {
			return x.with(f, func(arn string) error {
				x.aws.ProtectionOf[arn] = model.Protection{ID: f.name, Name: "other"}
				return nil
			})
		}),
	}
}

// recordAnswer returns the load balancer that a record points at, or else its value.
func (x *run) recordAnswer(rec record) string {
	answer := x.aws.Zone(rec.zone).Answer(rec.name, rec.kind)
	if b, found := lo.Find(x.aws.Balancers(), func(b awssim.Balancer) bool { return strings.EqualFold(b.DNSName, answer) }); found && answer != "" {
		return b.Name
	}
	return cmp.Or(answer, none)
}

func (r *reader) recordChecks(n *node) (checks []check) {
	r.records(n, func(rec record, key, value *node) {
		checks = append(checks, wordCheck(key, "the record "+key.text, r.text(value), func(x *run) string { return x.recordAnswer(rec) }))
	})
	return checks
}

// gapChecks counts how often a record that existed has gone.
func (r *reader) gapChecks(n *node) (checks []check) {
	r.records(n, func(rec record, key, value *node) {
		wanted := r.count(value)
		r.watchedRecords = append(r.watchedRecords, rec)
		claim := fmt.Sprintf("times that the record %s went: %s", key.text, wanted)
		checks = append(checks, check{key.line, claim, func(x *run) string { return wanted.differs(x.recordGaps[rec]) }})
	})
	return checks
}

func (x *run) createZones() {
	x.recordGaps = map[record]int{}
	existed := map[record]bool{}
	for _, zone := range x.hostedZones {
		x.aws.CreateZone(zone).OnChange = func(*awssim.Call) {
			for _, rec := range lo.Uniq(x.watchedRecords) {
				exists := x.recordAnswer(rec) != none
				x.recordGaps[rec], existed[rec] = x.recordGaps[rec]+lo.Ternary(existed[rec] && !exists, 1, 0), exists
			}
		}
	}
}

func (r *reader) webACLCheck(key, value *node) check {
	b := r.find(key, r.text(key), balancerKind)
	return wordCheck(key, "the web ACL of "+key.text, r.text(value), func(x *run) string { return cmp.Or(x.aws.WebACLOf[x.ids[b.name]], none) })
}

func (r *reader) protectionCheck(key, value *node) check {
	b, wanted := r.find(key, r.text(key), balancerKind), oneOf(r, "protection", model.ProtectionName, "other", none)(value)
	return wordCheck(key, "the protection of "+key.text, wanted, func(x *run) string { return cmp.Or(x.aws.ProtectionOf[x.ids[b.name]].Name, none) })
}

func wordCheck(key *node, what, wanted string, found func(*run) string) check {
	return check{key.line, what + " is " + wanted, func(x *run) string { return lo.Ternary(found(x) == wanted, "", "found "+found(x)) }}
}
