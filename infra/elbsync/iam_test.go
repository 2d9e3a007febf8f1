package elbsync

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// This file evaluates the part of IAM's language that the stack uses, and fails on any other.

type policy []policyStatement

type policyStatement struct {
	Sid, Effect      string
	Principal        map[string]string
	Action, Resource oneOrMore
	Condition        map[string]map[string]oneOrMore
}

func (s *policyStatement) UnmarshalJSON(data []byte) error {
	type plain policyStatement
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*plain)(s))
}

type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]string)(o))
}

type policyHolder struct{ PolicyDocument struct{ Statement policy } }

// policyOf returns all that a role may do.
func policyOf(t *testing.T, tpl *template, name settings.Function) policy {
	t.Helper()
	for id, r := range tpl.Resources {
		require.NotEqual(t, "AWS::IAM::Policy", r.Type, id)
		require.False(t, r.Type == "AWS::IAM::ManagedPolicy" && strings.Contains(string(r.Properties), `"Roles"`), "%s attaches itself", id)
	}
	role := properties[struct {
		Policies          []policyHolder
		ManagedPolicyArns []string
	}](t, tpl, title(name)+"Role")
	require.Len(t, role.Policies, 1)
	all := role.Policies[0].PolicyDocument.Statement
	for _, arn := range role.ManagedPolicyArns {
		require.Equal(t, "elbsync-"+string(name)+"addons", arn)
		all = append(all, properties[policyHolder](t, tpl, title(name)+"AddOns").PolicyDocument.Statement...)
	}
	return all
}

func queuePolicy(t *testing.T, tpl *template, id string) policy {
	t.Helper()
	return properties[policyHolder](t, tpl, id+"Policy").PolicyDocument.Statement
}

// request is one action on one resource, with its condition keys.
type request struct {
	action, resource string
	context          map[string][]string
}

func (p policy) allows(t *testing.T, r request) bool {
	t.Helper()
	return len(p.granting(t, r)) > 0
}

// granting returns the statements that allow a request, or none if another denies it.
func (p policy) granting(t *testing.T, r request) (granting policy) {
	t.Helper()
	for _, s := range p {
		if !s.applies(t, r) {
			continue
		}
		if s.Effect != "Allow" {
			return nil
		}
		granting = append(granting, s)
	}
	return granting
}

func (s policyStatement) applies(t *testing.T, r request) bool {
	t.Helper()
	if !overlap(s.Action, []string{r.action}, like) || !overlap(s.Resource, []string{r.resource}, like) {
		return false
	}
	for operator, keys := range s.Condition {
		for key, wanted := range keys {
			if !holds(t, operator, wanted, r.context[key]) {
				return false
			}
		}
	}
	return true
}

func holds(t *testing.T, operator string, wanted, given []string) bool {
	t.Helper()
	switch operator {
	case "StringEquals", "ArnEquals", "Bool":
		return overlap(wanted, given, func(a, b string) bool { return a == b })
	case "StringEqualsIgnoreCase":
		return overlap(wanted, given, strings.EqualFold)
	case "ArnLike":
		return overlap(wanted, given, like)
	case "ForAllValues:StringEquals":
		return !slices.ContainsFunc(given, func(value string) bool { return !slices.Contains(wanted, value) })
	case "Null":
		return (wanted[0] == "true") == (len(given) == 0)
	default:
		require.Failf(t, "unknown condition operator", "teach the test %s", operator)
		return false
	}
}

func overlap(wanted, given []string, match func(wanted, given string) bool) bool {
	return slices.ContainsFunc(wanted, func(w string) bool {
		return slices.ContainsFunc(given, func(g string) bool { return match(w, g) })
	})
}

func like(pattern, value string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == value
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(value)
}

// elbRequest is an ELB call on a resource with some tags, which may itself set others.
func elbRequest(operation, resource string, has, sets map[string]string) request {
	context := map[string][]string{}
	for key, value := range has {
		context["aws:ResourceTag/"+key] = []string{value}
	}
	for key, value := range sets {
		context["aws:RequestTag/"+key] = []string{value}
		context["aws:TagKeys"] = append(context["aws:TagKeys"], key)
	}
	return request{elbService + ":" + operation, resource, context}
}

// tagOnCreate is the second check that IAM makes of a create call that carries tags.
func tagOnCreate(operation, resource string, sets map[string]string) request {
	r := elbRequest("AddTags", resource, nil, sets)
	r.context[elbService+":CreateAction"] = []string{operation}
	return r
}
