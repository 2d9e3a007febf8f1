package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/stackconfig"
	"github.com/elbsync/elbsync/shared/settings"
)

// setting is a context key without its prefix, and its value as it is typed after -c. An unset key's value is empty.
type setting struct{ key, value string }

type template struct {
	Resources map[string]struct {
		Type       string
		Properties json.RawMessage
	}
}

// properties holds what a setting decides in a function, a log group, a role, a security group or an alarm.
type properties struct {
	Environment         struct{ Variables map[string]expression }
	Architectures       []expression
	VpcConfig           struct{ SubnetIds, SecurityGroupIds []expression } //nolint:revive // These are CloudFormation's names.
	RetentionInDays     json.Number
	KmsKeyId, VpcId     expression //nolint:revive // So are these.
	PermissionsBoundary expression
	AlarmActions        []expression
}

// ownPolicies starts the ARN of a boundary that was given by its name.
const ownPolicies = "arn:${AWS::Partition}:iam::${AWS::AccountId}:policy/"

// settingsIn reads the settings back from what they made of a template. That works for a stack of any release.
func settingsIn(body []byte) ([]setting, error) {
	var parsed template
	if err := json.Unmarshal(body, &parsed); err != nil {
		return nil, fmt.Errorf("read the template: %w", err)
	}
	// Every resource of a type has the same settings, so any one serves.
	one := func(kind string) (found properties, err error) {
		for id, resource := range parsed.Resources {
			if resource.Type == kind {
				if err := json.Unmarshal(resource.Properties, &found); err != nil {
					return properties{}, fmt.Errorf("read %s in the template: %w", id, err)
				}
				break
			}
		}
		return found, nil
	}
	function, functionErr := one("AWS::Lambda::Function")
	logs, logsErr := one("AWS::Logs::LogGroup")
	role, roleErr := one("AWS::IAM::Role")
	group, groupErr := one("AWS::EC2::SecurityGroup")
	alarm, alarmErr := one("AWS::CloudWatch::Alarm")
	if err := errors.Join(functionErr, logsErr, roleErr, groupErr, alarmErr); err != nil {
		return nil, err
	}
	variable, found := function.Environment.Variables[settings.Variable]
	if !found {
		return nil, errors.New("the template has no function of elbsync's")
	}
	told, err := settings.Parse(string(variable))
	if err != nil {
		return nil, err
	}
	// The stack makes groups only if none are given, and only those groups name the VPC.
	givenGroups := lo.Ternary(group.VpcId == "", function.VpcConfig.SecurityGroupIds, nil)
	addOns := lo.Compact([]string{lo.Ternary(told.AddOns.WAF, "waf", ""), lo.Ternary(told.AddOns.Shield, "shield", "")})
	return []setting{
		{"mode", string(told.Mode)},
		{"architecture", list(function.Architectures)},
		{"sweep-interval", stackconfig.DurationText(told.SweepInterval.Duration)},
		{"dns-mode", string(told.DNS.Mode)},
		{"dns-resolver", told.DNS.Resolver},
		{"dns-poll-interval", stackconfig.DurationText(told.DNS.PollInterval.Duration)},
		{"dns-settle", stackconfig.DurationText(told.DNS.Settle.Duration)},
		{"dns-timeout", stackconfig.DurationText(told.DNS.Timeout.Duration)},
		{"auto-scaling", lo.Ternary(told.AutoScaling, "on", "off")},
		{"hosted-zones", list(told.AddOns.Zones())},
		{"add-ons", list(addOns)},
		{"copy-tags", list(told.CopiedTagKeys())},
		{"vpc-id", string(group.VpcId)},
		{"subnet-ids", list(function.VpcConfig.SubnetIds)},
		{"security-group-ids", list(givenGroups)},
		{"alarm-topic", list(alarm.AlarmActions)},
		{"log-retention", logs.RetentionInDays.String()},
		{"kms-key", string(logs.KmsKeyId)},
		{"permissions-boundary", strings.TrimPrefix(string(role.PermissionsBoundary), ownPolicies)},
	}, nil
}

// list sorts, because no setting gives its order a meaning.
func list[Item ~string](items []Item) string {
	return strings.Join(slices.Sorted(slices.Values(lo.Map(items, func(item Item, _ int) string { return string(item) }))), ",")
}
