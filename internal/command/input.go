package command

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

var (
	instancePattern = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
	// brokenIDPattern also takes an id that lost or gained a digit, which is hardly meant as a Name tag.
	brokenIDPattern = regexp.MustCompile(`^i-[0-9a-f]*$`)
	namePattern     = regexp.MustCompile(`^[A-Za-z0-9-]{1,32}$`)
)

// instanceID reads an instance's id or ARN.
func instanceID(arg string) (string, bool) {
	id := strings.ToLower(strings.TrimSpace(arg))
	if parsed, err := arn.Parse(id); err == nil && parsed.Service == "ec2" {
		id = strings.TrimPrefix(parsed.Resource, "instance/")
	}
	return id, instancePattern.MatchString(id)
}

// instanceTerm reads an instance's id or ARN, a private IP address, or the value of a Name tag.
func instanceTerm(arg string) (string, bool) {
	id, isID := instanceID(arg)
	if isID {
		return id, true
	}
	term := strings.TrimSpace(arg)
	if ip, err := netip.ParseAddr(term); err == nil {
		return ip.String(), true
	}
	return term, term != "" && !strings.HasPrefix(term, "arn:") && !brokenIDPattern.MatchString(id)
}

// resourceName reads the name or ARN of a load balancer or a target group.
func resourceName(arg string) (string, bool) {
	name := strings.TrimSpace(arg)
	if parsed, err := arn.Parse(name); err == nil {
		return name, parsed.Service == "elasticloadbalancing"
	}
	return name, namePattern.MatchString(name)
}

func instanceIDs(args []string) ([]string, error) {
	return readAll(args, instanceID, "an instance: give an id, such as i-0123456789abcdef0")
}

func instanceTerms(args []string) ([]string, error) {
	return readAll(args, instanceTerm, "an instance: give an id, such as i-0123456789abcdef0, a private IP address or a Name tag")
}

func resourceNames(args []string) ([]string, error) {
	return readAll(args, resourceName, "a load balancer or a target group: give its name or its ARN")
}

func readAll(args []string, read func(string) (string, bool), wanted string) ([]string, error) {
	var values []string
	for _, arg := range args {
		value, ok := read(arg)
		if !ok {
			return nil, exitUsage.errorf("%q is not %s", arg, wanted)
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, nil
}
