//go:build e2e

package e2e_test

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

// This file is what an operator does to Route 53 and WAF, and sees there.

type recordSet = dnstypes.ResourceRecordSet

func aliasRecord(name, target string) recordSet {
	return recordSet{Name: &name, Type: dnstypes.RRTypeA, AliasTarget: &dnstypes.AliasTarget{DNSName: &target, HostedZoneId: new("Z26RNL4JYFTOTI")}}
}

func plainRecord(name string, kind dnstypes.RRType, value string) recordSet {
	return recordSet{Name: &name, Type: kind, TTL: new(int64(60)), ResourceRecords: []dnstypes.ResourceRecord{{Value: &value}}}
}

func creating(set recordSet) dnstypes.Change {
	return dnstypes.Change{Action: dnstypes.ChangeActionCreate, ResourceRecordSet: &set}
}

func deleting(set recordSet) dnstypes.Change {
	return dnstypes.Change{Action: dnstypes.ChangeActionDelete, ResourceRecordSet: &set}
}

func (w *world) changeRecords(changes ...dnstypes.Change) (*route53.ChangeResourceRecordSetsOutput, error) {
	return w.Route53.ChangeResourceRecordSets(w.ctx, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &w.HostedZone, ChangeBatch: &dnstypes.ChangeBatch{Changes: changes},
	})
}

// records returns the zone's record sets, without the two that every zone has.
func (w *world) records() (sets []recordSet) {
	w.t.Helper()
	output, err := w.Route53.ListResourceRecordSets(w.ctx, &route53.ListResourceRecordSetsInput{HostedZoneId: &w.HostedZone})
	require.NoError(w.t, err)
	for _, set := range output.ResourceRecordSets {
		if set.Type != dnstypes.RRTypeNs && set.Type != dnstypes.RRTypeSoa {
			sets = append(sets, set)
		}
	}
	return sets
}

// createWebACL puts the VPC's id in the name, because web ACLs outlive a test.
func (w *world) createWebACL(name string) string {
	w.t.Helper()
	output, err := w.WAF.CreateWebACL(w.ctx, &wafv2.CreateWebACLInput{
		Name: new(name + "-" + w.vpc), Scope: waftypes.ScopeRegional, DefaultAction: &waftypes.DefaultAction{Allow: &waftypes.AllowAction{}},
		VisibilityConfig: &waftypes.VisibilityConfig{MetricName: &name},
	})
	require.NoError(w.t, err)
	return *output.Summary.ARN
}

// webACL returns the ARN of the load balancer's web ACL, or nothing.
func (w *world) webACL(b balancer) string {
	w.t.Helper()
	output, err := w.WAF.GetWebACLForResource(w.ctx, &wafv2.GetWebACLForResourceInput{ResourceArn: &b.arn})
	require.NoError(w.t, err)
	if output.WebACL == nil {
		return ""
	}
	return *output.WebACL.ARN
}

const apiName = "api." + localaws.Domain

// aliasTarget returns the name that the alias of apiName leads to, or nothing.
func (w *world) aliasTarget() string {
	w.t.Helper()
	for _, set := range w.records() {
		if *set.Name == apiName+"." && set.AliasTarget != nil {
			return strings.TrimSuffix(*set.AliasTarget.DNSName, ".")
		}
	}
	return ""
}
