package localaws

import (
	"encoding/json"
	"encoding/xml"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// node is an element of a reply, or a parameter of a request. Both spell a list's items "member".
type node struct {
	XMLName  xml.Name
	Text     string  `xml:",chardata"`
	Children []*node `xml:",any"`
}

// parameters turns names such as Tags.member.1.Key into a tree.
func parameters(call Call) *node {
	root := &node{}
	for _, name := range slices.Sorted(maps.Keys(call.Form)) {
		if name == "Action" || name == "Version" {
			continue
		}
		at := root
		for step := range strings.SplitSeq(strings.ReplaceAll(recordedName(call, name), ".member.", ".member"), ".") {
			at = at.child(step)
		}
		at.Text = call.Form.Get(name)
	}
	return root
}

// ec2Lists says where CloudTrail puts the items of EC2's lists, which is not where a request has them.
var ec2Lists = map[*regexp.Regexp]string{
	regexp.MustCompile(`^InstanceId\.(\d+)$`): "instancesSet.items.member.$1.instanceId",
	regexp.MustCompile(`^ResourceId\.(\d+)$`): "resourcesSet.items.member.$1.resourceId",
	regexp.MustCompile(`^Tag\.(\d+)\.(\w+)$`): "tagSet.items.member.$1.$2",
}

func recordedName(call Call, name string) string {
	for pattern, recorded := range ec2Lists {
		if call.Service == ServiceEC2 && pattern.MatchString(name) {
			return pattern.ReplaceAllString(name, recorded)
		}
	}
	return name
}

// child returns the child of a name, which it adds if there is none.
func (n *node) child(name string) *node {
	for _, child := range n.Children {
		if child.XMLName.Local == name {
			return child
		}
	}
	child := &node{XMLName: xml.Name{Local: name}}
	n.Children = append(n.Children, child)
	return child
}

// find returns the text of the first element of a name.
func (n *node) find(name string) string {
	if n.XMLName.Local == name {
		return n.Text
	}
	for _, child := range n.Children {
		if text := child.find(name); text != "" {
			return text
		}
	}
	return ""
}

// value is the node as CloudTrail writes it, with each name's first letter in lower case.
func (n *node) value() any {
	if len(n.Children) == 0 {
		switch {
		case strings.TrimSpace(n.Text) == "":
			return nil
		// A redirect's port can be a placeholder, and the default rule's priority is a word.
		case slices.Contains([]string{"Port", "Priority", "Weight"}, n.XMLName.Local) && strings.Trim(n.Text, "0123456789") == "":
			return json.Number(n.Text)
		}
		return n.Text
	}
	if strings.HasPrefix(n.Children[0].XMLName.Local, "member") {
		var list []any
		for _, child := range n.Children {
			list = append(list, child.value())
		}
		return list
	}
	object := map[string]any{}
	for _, child := range n.Children {
		name := child.XMLName.Local
		object[strings.ToLower(name[:1])+name[1:]] = child.value()
	}
	return object
}
