//go:build e2e

package e2e_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/shield"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These test the corrections to moto's Route 53, WAF and Shield, on resources that elbsync does not look after.

func TestMotoChangesRecordsAllOrNothing(t *testing.T) {
	w := newWorld(t)
	blue, green := aliasRecord("api.example.com.", "blue.example.net."), aliasRecord("api.example.com.", "green.example.net.")
	note := plainRecord("note.example.com.", dnstypes.RRTypeTxt, `"note"`)
	submitted, err := w.changeRecords(creating(aliasRecord("API.example.com", "Blue.example.net")))
	require.NoError(t, err)
	assert.Equal(t, dnstypes.ChangeStatusPending, submitted.ChangeInfo.Status)

	for words, refused := range map[string]dnstypes.Change{
		"already exists":        creating(green),
		"do not match":          deleting(green),
		"not found":             deleting(aliasRecord("www.example.com.", "blue.example.net.")),
		"conflicting RRSet":     creating(plainRecord("api.example.com.", dnstypes.RRTypeCname, "example.net")),
		"not permitted in zone": creating(aliasRecord("notexample.com.", "blue.example.net.")),
	} {
		_, err := w.changeRecords(creating(note), refused)
		assert.ErrorAs(t, err, new(*dnstypes.InvalidChangeBatch), words)
		assert.ErrorContains(t, err, words)
		assert.Equal(t, []recordSet{blue}, w.records(), words)
	}

	w.ok(w.changeRecords(deleting(blue), creating(green), creating(note)))
	w.ok(w.changeRecords(deleting(note), creating(note)))
	assert.Equal(t, []recordSet{green, note}, w.records())
	eventually(w, "the first change", dnstypes.ChangeStatusInsync, func() dnstypes.ChangeStatus {
		output, err := w.Route53.GetChange(w.ctx, &route53.GetChangeInput{Id: submitted.ChangeInfo.Id})
		require.NoError(t, err)
		return output.ChangeInfo.Status
	})
}

func TestMotoListsRecordsInRoute53sOrder(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"b", "_elbsync.a", "a", "a-b", "*"} {
		w.ok(w.changeRecords(creating(plainRecord(name+".example.com", dnstypes.RRTypeA, "192.0.2.1"))))
	}
	from := func(name string) []string {
		output, err := w.Route53.ListResourceRecordSets(w.ctx, &route53.ListResourceRecordSetsInput{HostedZoneId: &w.HostedZone, StartRecordName: &name})
		require.NoError(t, err)
		return lo.Map(output.ResourceRecordSets, func(set recordSet, _ int) string { return *set.Name })
	}
	all := []string{`\052.example.com.`, "a-b.example.com.", "a.example.com.", "_elbsync.a.example.com.", "b.example.com."}
	assert.Equal(t, all, from("*.example.com"))
	assert.Equal(t, all, from(all[0]))
	assert.Equal(t, all[2:], from("a.example.com"))
	assert.Equal(t, all[4:], from("aa.example.com"))
}

func TestMotoHasOneWebACLAndOneProtectionForEachALB(t *testing.T) {
	w := newWorld(t)
	b, network := w.createBalancer("alb", alb, "internal", nil), w.createNLB("nlb", nil)
	associate := func(b balancer, acl string) error {
		return errorOf(w.WAF.AssociateWebACL(w.ctx, &wafv2.AssociateWebACLInput{ResourceArn: &b.arn, WebACLArn: &acl}))
	}
	first, second := w.createWebACL("first"), w.createWebACL("second")
	require.NoError(t, associate(b, first))
	require.NoError(t, associate(b, second))
	assert.ErrorContains(t, associate(b, first+"0"), "WAFNonexistentItemException")
	assert.ErrorContains(t, associate(network, first), "WAFInvalidParameterException")
	assert.Equal(t, second, w.webACL(b))
	w.ok(w.WAF.DisassociateWebACL(w.ctx, &wafv2.DisassociateWebACLInput{ResourceArn: &b.arn}))
	assert.Empty(t, w.webACL(b))

	protect := func(b balancer) error {
		return errorOf(w.Shield.CreateProtection(w.ctx, &shield.CreateProtectionInput{Name: &b.name, ResourceArn: &b.arn}))
	}
	require.NoError(t, protect(b))
	assert.ErrorContains(t, protect(b), "ResourceAlreadyExistsException")
	assert.ErrorContains(t, protect(network), "InvalidResourceException")
	found, err := w.Shield.DescribeProtection(w.ctx, &shield.DescribeProtectionInput{ResourceArn: &b.arn})
	require.NoError(t, err)
	w.ok(w.Shield.DeleteProtection(w.ctx, &shield.DeleteProtectionInput{ProtectionId: found.Protection.Id}))
	assert.ErrorContains(t, errorOf(w.Shield.DescribeProtection(w.ctx, &shield.DescribeProtectionInput{ResourceArn: &b.arn})), "ResourceNotFoundException")
}
