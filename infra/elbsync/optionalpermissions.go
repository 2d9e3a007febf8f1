package elbsync

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// This file has the permissions that a context key switches on.

// autoScaling lets a function read instances' states, and keep and complete hooks. IAM has no key for a hook's name or result.
func (s *stack) autoScaling(name settings.Function) []statement {
	if !s.config.settings.AutoScaling || name == settings.DNSCheck {
		return nil
	}
	read := allow("ReadAutoScaling", []string{"autoscaling:DescribeAutoScalingInstances", "autoscaling:DescribeLifecycleHooks"}, "*")
	if name == settings.Sweep {
		return []statement{read}
	}
	groups := s.arn("autoscaling", "autoScalingGroup:*")
	return append([]statement{
		read, allow("KeepHooks", []string{"autoscaling:RecordLifecycleActionHeartbeat"}, groups),
		allow("FollowHooks", []string{"sqs:SendMessage"}, *s.urgent.QueueArn()),
	}, writes(allow("CompleteHooks", []string{"autoscaling:CompleteLifecycleAction"}, groups))...)
}

// keyForFunction lets the services that store a function's data use the key as that function, and never its code.
// The environment needs nothing here, because Lambda gives the role a grant when the function is deployed.
func (s *stack) keyForFunction(name settings.Function) []statement {
	if s.key == nil {
		return nil
	}
	services := []string{"dynamodb", "sqs", "logs"}
	if name == settings.Reconcile {
		services = append(services, "states")
	}
	// These names end in amazonaws.com in every partition.
	via := lo.Map(services, func(service string, _ int) string { return service + "." + *s.Region() + ".amazonaws.com" })
	return []statement{allow(implicit+"Key", []string{"kms:Decrypt", "kms:Encrypt", "kms:GenerateDataKey", "kms:DescribeKey"}, s.config.kmsKey).
		when(condition{"StringEquals", "kms:ViaService", via})}
}

// keyForStateMachine cannot name the state machine, which is made after its role.
func (s *stack) keyForStateMachine() []statement {
	if s.key == nil {
		return nil
	}
	return []statement{allow(implicit+"Key", []string{"kms:Decrypt", "kms:GenerateDataKey"}, s.config.kmsKey).
		when(condition{"ArnLike", "kms:EncryptionContext:aws:states:stateMachineArn", []string{s.arn("states", "stateMachine:*")}})}
}

func (s *stack) addOnPermissions(name settings.Function) (statements []statement) {
	byKind := map[api.AddOnKind]func() (reads, changes []statement){api.AddOnDNS: s.route53, api.AddOnWAF: s.waf, api.AddOnShield: s.shield}
	for _, kind := range s.config.settings.AddOns.Enabled() {
		reads, changes := byKind[kind]()
		send := allow("Send"+title(kind), []string{"sqs:SendMessage"}, *s.addOns[kind].QueueArn())
		switch {
		case name == settings.Reconcile:
			statements = slices.Concat(statements, []statement{send}, reads, writes(changes...))
		case name == settings.Sweep && kind == api.AddOnDNS:
			// The sweep also asks reconcile to search the zones for names that were left behind.
			statements = slices.Concat(statements, []statement{send}, reads)
		case name == settings.Sweep:
			statements = append(statements, reads...)
		case name == settings.DNSCheck && kind == api.AddOnDNS:
			statements = append(statements, send, allow("FollowChanges", []string{"route53:GetChange"}, s.route53ARN("change/*")))
		}
	}
	return statements
}

func (s *stack) route53ARN(resource string) string {
	return "arn:" + *s.Partition() + ":route53:::" + resource
}

// route53 leaves out UPSERT, and every type of record that elbsync does not make. No key tells whose a record is.
func (s *stack) route53() (reads, changes []statement) {
	const key = "route53:ChangeResourceRecordSets"
	zones := lo.Map(s.config.settings.AddOns.Zones(), func(id string, _ int) string { return s.route53ARN("hostedzone/" + id) })
	return []statement{allow("ReadZones", []string{"route53:GetHostedZone", "route53:ListResourceRecordSets"}, zones...)},
		[]statement{allow("ChangeRecords", []string{key}, zones...).when(
			condition{"ForAllValues:StringEquals", key + "RecordTypes", []string{"A", "AAAA", "TXT"}},
			condition{"ForAllValues:StringEquals", key + "Actions", []string{"CREATE", "DELETE"}},
		)}
}

// waf follows WAF's guide. WAF calls ELB with the caller's permissions, by an older action that takes no condition or by newer ones.
func (s *stack) waf() (reads, changes []statement) {
	webACLs, balancers := s.arn("wafv2", "regional/webacl/*"), s.arn(elbService, "loadbalancer/app/*")
	return []statement{
			allow("ReadWebACLs", []string{"wafv2:GetWebACLForResource"}, webACLs),
			allow(implicit+"GetWebACL", []string{"wafv2:GetWebACL"}, webACLs),
			allow(implicit+"WebACLOfBalancer", elb("GetLoadBalancerWebACL"), balancers),
		}, []statement{
			allow("AttachWebACLs", []string{"wafv2:AssociateWebACL"}, webACLs),
			allow("DetachWebACLs", []string{"wafv2:DisassociateWebACL"}, "*"),
			allow(implicit+"Associations", elb("CreateWebACLAssociation", "DeleteWebACLAssociation"), balancers).when(isEnabled),
			allow(implicit+"SetWebACL", elb("SetWebAcl"), "*"),
		}
}

func (s *stack) shield() (reads, changes []statement) {
	protections := "arn:" + *s.Partition() + ":shield::" + *s.Account() + ":protection/*"
	changes = []statement{
		allow("Protect", []string{"shield:CreateProtection"}, "*").when(s.setsNoOther()),
		allow("Unprotect", []string{"shield:DeleteProtection"}, protections),
	}
	if s.config.settings.CopyTags != "" {
		// Tags given at creation may be checked as TagResource, and Shield has no key that limits this to creation.
		changes = append(changes, allow(implicit+"TagProtections", []string{"shield:TagResource"}, protections).when(s.setsNoOther()))
	}
	return []statement{allow("ReadProtections", []string{"shield:DescribeProtection"}, "*")}, changes
}
