package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/samber/lo"
)

// expression is a template's string, in which ${Name} stands for whatever CloudFormation would fill in.
type expression string

// UnmarshalJSON refuses a function that the CDK app does not use, since its value could be anything.
func (e *expression) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(e)) == nil {
		return nil
	}
	var call struct {
		Ref    string
		GetAtt []string          `json:"Fn::GetAtt"`
		Join   []json.RawMessage `json:"Fn::Join"`
	}
	if err := json.Unmarshal(data, &call); err != nil {
		return err
	}
	switch {
	case call.Ref != "":
		*e = expression("${" + call.Ref + "}")
	case call.GetAtt != nil:
		*e = expression("${" + strings.Join(call.GetAtt, ".") + "}")
	case len(call.Join) == 2:
		var separator string
		var parts []expression
		if err := json.Unmarshal(call.Join[0], &separator); err != nil {
			return err
		}
		if err := json.Unmarshal(call.Join[1], &parts); err != nil {
			return err
		}
		*e = expression(strings.Join(lo.Map(parts, func(part expression, _ int) string { return string(part) }), separator))
	default:
		return fmt.Errorf("the value of %s is not known before a deployment", data)
	}
	return nil
}
