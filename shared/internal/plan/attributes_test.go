package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func planAttributes(want model.Group, have map[string]string, record model.AttributeRecord, now time.Time) (map[string]string, model.AttributeRecord) {
	return Attributes(want.Attributes, have, want.Shape, record, now)
}

func TestWhichAttributesAreSet(t *testing.T) {
	const enabled, cookie = "stickiness.enabled", "stickiness.app_cookie.cookie_name"
	type values = map[string]string
	for _, c := range []struct {
		name             string
		want, have, sets values
	}{
		{"a new group gets all of them", values{enabled: "true"}, nil, values{enabled: "true"}},
		{"ELB may spell a value its own way", values{enabled: "TRUE"}, values{enabled: "true"}, values{}},
		{"a name that is already set is left", values{cookie: "ID"}, values{cookie: "ID"}, values{}},
		{"letter case counts in a cookie's name", values{cookie: "ID"}, values{cookie: "id"}, values{cookie: "ID"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := model.Group{Attributes: c.want}
			changes, record := planAttributes(want, c.have, model.AttributeRecord{}, now)
			assert.Equal(t, c.sets, changes)
			assert.Empty(t, AfterAttributes(want.Attributes, c.have, changes, record).Restored, "a declared value is no original")
		})
	}
}

func TestALostOriginalIsTakenToBeAWSsDefault(t *testing.T) {
	const clientIP, termination = "preserve_client_ip.enabled", "deregistration_delay.connection_termination.enabled"
	for _, c := range []struct{ name, key, protocol, targetType, want string }{
		{"instance targets see the client's address", clientIP, "TCP", model.TargetInstance, "true"},
		{"IP targets over TCP do not", clientIP, "TCP", model.TargetIP, "false"},
		{"IP targets over UDP do", clientIP, "TCP_UDP", model.TargetIP, "true"},
		{"UDP connections end on deregistration", termination, "UDP", model.TargetInstance, "true"},
		{"TCP connections do not", termination, "TCP", model.TargetInstance, "false"},
		{"without a known default the value stays", "some.new.attribute", "TCP", model.TargetInstance, "declared"},
	} {
		t.Run(c.name, func(t *testing.T) {
			values := map[string]string{c.key: "declared"}
			want := model.Group{Shape: model.Shape{Protocol: c.protocol, TargetType: c.targetType}, Attributes: values}
			_, record := planAttributes(want, values, model.AttributeRecord{}, now)
			assert.Equal(t, map[string]string{c.key: c.want}, record.Originals)
		})
	}
}

func TestARemovedAttributeGetsItsValueBack(t *testing.T) {
	const key = "deregistration_delay.timeout_seconds"
	one := func(value string) map[string]string { return map[string]string{key: value} }
	with, without := declare(t, "attribute."+key+"=30").Groups[0], declare(t, "").Groups[0]

	changes, record := planAttributes(with, map[string]string{key: "120", "other": "x"}, model.AttributeRecord{}, now)
	assert.Equal(t, one("30"), changes)
	assert.Equal(t, one("120"), record.Originals)

	changes, record = planAttributes(without, one("120"), record, now.Add(time.Second))
	assert.Empty(t, changes)
	assert.Equal(t, one("120"), record.Originals, "a read this soon may be from before the change")

	changes, record = planAttributes(without, one("30"), record, now.Add(time.Hour))
	assert.Equal(t, one("120"), changes)

	changes, record = planAttributes(without, one("120"), record, now.Add(2*time.Hour))
	assert.Empty(t, changes)
	assert.Empty(t, record.Originals, "it is forgotten only once it is back")

	changes, record = planAttributes(without, one("30"), model.AttributeRecord{Originals: one("120")}, now)
	written := AfterAttributes(without.Attributes, one("30"), changes, record)
	changes, record = planAttributes(without, one("30"), written, now.Add(time.Second))
	assert.Empty(t, changes, "it is written back once")
	changes, record = planAttributes(with, one("30"), record, now.Add(time.Second))
	assert.Equal(t, one("30"), changes, "the read may be from before it was written back")
	assert.Equal(t, model.AttributeRecord{Originals: one("120"), ChangedAt: now.Add(time.Second), Written: map[string]string{}}, record,
		"declared again while reads lag, it keeps its earlier value")
	_, record = planAttributes(with, one("45"), written, now.Add(time.Hour))
	assert.Equal(t, one("45"), record.Originals, "declared again later, it has the user's")

	_, record = planAttributes(with, one("30"), model.AttributeRecord{}, now)
	assert.Equal(t, one("300"), record.Originals, "with the table emptied, AWS's default stands in")
}

func TestAnAttributeThatWasNotReadIsNeitherTrustedNorRestored(t *testing.T) {
	const cookie = "stickiness.app_cookie.cookie_name"
	empty := map[string]string{cookie: ""}
	changes, _ := planAttributes(model.Group{Attributes: empty}, nil, model.AttributeRecord{}, now)
	assert.Equal(t, empty, changes)

	changes, _ = planAttributes(model.Group{}, nil, model.AttributeRecord{Originals: map[string]string{cookie: "id"}}, now)
	assert.Empty(t, changes)
}

func TestAnOriginalOutlivesItsTagForAsLongAsReadsMayLag(t *testing.T) {
	originals := map[string]string{"stickiness.enabled": "false"}
	for age, want := range map[time.Duration]map[string]string{119 * time.Second: originals, 2 * time.Minute: {}} {
		_, record := planAttributes(model.Group{}, originals, model.AttributeRecord{
			Originals: originals, ChangedAt: ago(age),
		}, now)
		assert.Equal(t, want, record.Originals, age)
	}
}

func TestAnAttributeThatELBNeverShowsIsWrittenOnceForEachValue(t *testing.T) {
	want, shown := model.Group{Attributes: map[string]string{"new.feature": "on"}}, map[string]string{}
	changes, record := planAttributes(want, shown, model.AttributeRecord{}, now)
	assert.Equal(t, want.Attributes, changes)
	written := AfterAttributes(want.Attributes, shown, changes, record)

	changes, _ = planAttributes(want, shown, written, now.Add(time.Hour))
	assert.Empty(t, changes)

	changes, _ = planAttributes(want, map[string]string{"new.feature": "off"}, written, now.Add(time.Hour))
	assert.Equal(t, want.Attributes, changes, "once ELB shows it, it is repaired like any other")

	want.Attributes = map[string]string{"new.feature": "off"}
	changes, _ = planAttributes(want, shown, written, now.Add(time.Hour))
	assert.Equal(t, want.Attributes, changes)
}
