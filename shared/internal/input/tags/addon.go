package tags

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// addOnReader reads the tag of one add-on, which only some kinds of resource take.
type addOnReader struct {
	kind  api.AddOnKind
	on    []api.Kind
	where string
	read  func(value string) ([]string, error)
}

var addOnReaders = map[string]addOnReader{
	wordDNSName: {api.AddOnDNS, []api.Kind{api.KindApplication, api.KindNetwork, api.KindClassic}, "a load balancer", readDNSNames},
	wordWebACL:  {api.AddOnWAF, []api.Kind{api.KindApplication}, "an Application Load Balancer", readWebACL},
	wordShield:  {api.AddOnShield, []api.Kind{api.KindApplication, api.KindClassic}, "an Application or a Classic Load Balancer", readShield},
}

// readAddOn keeps a fault apart from the others, because no add-on may hold up the rest of a declaration.
func (p *parser) readAddOn(word, key, value string) {
	reader := addOnReaders[word]
	addOn := p.AddOns[reader.kind]
	values, err := reader.read(value)
	if !slices.Contains(reader.on, p.kind) {
		err = fmt.Errorf("belongs on %s; remove it here", reader.where)
	}
	if err == nil {
		err = declare(p, word, key, &addOn.Values, values)
	}
	if err != nil {
		addOn.Error = key + ": " + err.Error()
	}
	if addOn.Error != "" {
		addOn.Values = nil
	}
	p.AddOns = lo.Assign(p.AddOns, map[api.AddOnKind]model.AddOn{reader.kind: addOn})
}

// DNSNames returns the names that a load balancer's tags declare. Every kind that can have a name writes it the same way.
func DNSNames(tags map[string]string) []string {
	return Parse(api.KindApplication, tags).AddOns[api.AddOnDNS].Values
}

// maxName leaves room for the label of the record that claims the name.
const maxName = 244

var dnsName = regexp.MustCompile(`^(\*\.)?([a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9])?\.)*[a-z]([a-z0-9-]{0,61}[a-z0-9])?$`)

// readDNSNames takes a dot at the start for a wildcard, as a rule's host does, since a tag cannot hold a star.
func readDNSNames(value string) ([]string, error) {
	const accepted = "accepted: names such as www.example.com, or .example.com for a wildcard, with spaces between"
	words := strings.Fields(value)
	if len(words) == 0 {
		return nil, errors.New("is empty; " + accepted)
	}
	names, err := lo.MapErr(words, func(word string, _ int) (string, error) {
		name := strings.TrimSuffix(strings.ToLower(word), ".")
		if strings.HasPrefix(name, ".") {
			name = "*" + name
		}
		if !dnsName.MatchString(name) || len(name) > maxName {
			return "", fmt.Errorf("%q is not a DNS name; %s", word, accepted)
		}
		return name, nil
	})
	return sortedSet(names), err
}

var webACLARN = regexp.MustCompile(`^arn:aws[a-z-]*:wafv2:[a-z0-9-]+:\d{12}:regional/webacl/[\w-]+/[\w-]+$`)

func readWebACL(value string) ([]string, error) {
	if value = strings.TrimSpace(value); !webACLARN.MatchString(value) {
		return nil, fmt.Errorf("%q is not the ARN of a regional web ACL; accepted: arn:aws:wafv2:REGION:ACCOUNT:regional/webacl/NAME/ID", value)
	}
	return []string{value}, nil
}

func readShield(value string) ([]string, error) {
	word, err := oneOf("true", "false")(value)
	return lo.Ternary(word == "true", []string{word}, nil), err
}
