package tagfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/command/tagfile"
	"github.com/elbsync/elbsync/shared/api"
)

const (
	elb     = "arn:aws:elasticloadbalancing:us-east-1:111122223333:"
	jsonMap = `{"elbsync:enabled": true, "elbsync:match:v": 1.10, "elbsync:listener:80": "health-path=\/a", "elbsync:listener:81": ""}`
	list    = `[{"Key":"elbsync:enabled","Value":"true"}, {"key":"elbsync:match:v","value":"1.10"},
		{"Key":"elbsync:listener:80","Value":"health-path=/a"}, {"Key":"elbsync:listener:81"}]`
	yamlMap = "elbsync:listener:80: health-path=/a\nelbsync:enabled: true\nelbsync:match:v: 1.10\nelbsync:listener:81:\n"
	lines   = "elbsync:enabled     = true\nelbsync:match:v=1.10\nelbsync:listener:80 = health-path=/a\nelbsync:listener:81 =\n"
)

var tags = map[string]string{
	"elbsync:enabled": "true", "elbsync:match:v": "1.10", "elbsync:listener:80": "health-path=/a", "elbsync:listener:81": "",
}

var forms = map[string]string{
	"JSON map":       jsonMap,
	"Key/Value list": list,
	"Tags":           `{"Tags":` + list + `}`,
	"tfvars":         `{"elbsync_enabled": true, "zones": ["a"], "vpc": null, "common_tags": {"a": "\ud83d\ude80"}, "lb":` + jsonMap + `}`,
	"terraform output": `{"dns": {"sensitive": false, "type": "string", "value": "a"},
		"tags": {"sensitive": false, "type": ["object", {"elbsync:enabled": "bool"}], "value":` + jsonMap + `}}`,
	"YAML map":      yamlMap,
	"YAML document": "# tags = these\n---\n" + yamlMap + "---\n",
	"nested YAML":   "name: web\ntags:\n  " + strings.ReplaceAll(yamlMap, "\n", "\n  "),
	"YAML list": "- Key: elbsync:enabled\n  Value: true\n- {Key: 'elbsync:match:v', Value: 1.10}\n" +
		"- Key: elbsync:listener:80\n  Value: >-\n    health-path=/a\n- Key: elbsync:listener:81\n  Value:\n",
	"lines":            lines,
	"lines with CRLF":  strings.ReplaceAll(lines, "\n", "\r\n"),
	"lines with CR":    strings.ReplaceAll(lines, "\n", "\r"),
	"lines with notes": "# note: these\n\n// too\n" + strings.ReplaceAll(lines, "\n", " # why\n"),
	"quoted lines": `  "elbsync:enabled" = "true"
		"elbsync:match:v" = '1.10'
		"elbsync:listener:80" = "health-path=/a"
		"elbsync:listener:81" = ""`,
}

func read(t *testing.T, text string) []tagfile.Set {
	t.Helper()
	sets, err := tagfile.Read([]byte(text))
	require.NoError(t, err, text)
	return sets
}

func TestEveryFormGivesTheSameTags(t *testing.T) {
	for name, text := range forms {
		assert.Equal(t, []tagfile.Set{{Tags: tags}}, read(t, text), name)
	}
}

func TestYAMLValuesKeepTheirSpelling(t *testing.T) {
	for _, value := range []string{"true", "True", "no", "080", "0x1F", "1.10", "1e3", "1_000", "2026-01-02", "null"} {
		assert.Equal(t, value, read(t, "elbsync:match:a: "+value)[0].Tags["elbsync:match:a"])
	}
}

func TestListingsNameTheirResources(t *testing.T) {
	var entries []string
	var want []tagfile.Set
	for resource, kind := range map[string]api.Kind{
		"loadbalancer/app/a/1": api.KindApplication, "loadbalancer/net/b/1": api.KindNetwork, "loadbalancer/gwy/c/1": api.KindGateway,
		"loadbalancer/app": api.KindClassic, "targetgroup/e/1": api.KindTargetGroup,
	} {
		entries = append(entries, `{"ResourceARN":"`+elb+resource+`","Tags":`+list+`}`)
		want = append(want, tagfile.Set{Resource: elb + resource, Kind: kind, Tags: tags})
	}
	all := strings.Join(entries, ",")
	const instance = `{"ResourceARN":"arn:aws:ec2:us-east-1:111122223333:instance/i-1","Tags":[{"Key":"elbsync:drain","Value":"true"}]}`
	assert.Equal(t, want, read(t, `{"PaginationToken":"","ResourceTagMappingList":[`+instance+","+all+`]}`))
	assert.Equal(t, want, read(t, `{"TagDescriptions":[`+strings.ReplaceAll(all, "ResourceARN", "ResourceArn")+`]}`))
	assert.Equal(t, want, read(t, "["+all+"]"))
	assert.Equal(t, []tagfile.Set{{Resource: "old", Kind: api.KindClassic, Tags: tags}},
		read(t, "TagDescriptions:\n- LoadBalancerName: old\n  Tags: "+list))

	_, err := tagfile.Read([]byte("[" + instance + "]"))
	assert.ErrorContains(t, err, "no load balancer or target group")
}

func TestEverySetInAFileIsRead(t *testing.T) {
	assert.Equal(t, []tagfile.Set{
		{Resource: "lbs.dev", Tags: map[string]string{"elbsync:enabled": "observe", "team": "a"}},
		{Resource: "lbs.prod", Tags: map[string]string{"elbsync:enabled": "true", "team": "a"}},
		{Resource: "typo", Tags: map[string]string{"elbsnyc:enabled": "a"}},
	}, read(t, "lbs:\n  dev: &dev {'elbsync:enabled': observe, team: &t a}\n  prod: {<<: *dev, 'elbsync:enabled': true}\ntypo:\n  elbsnyc:enabled: *t"))
	assert.Equal(t, []tagfile.Set{{Resource: "[0]", Tags: tags}, {Resource: "[1]", Tags: tags}}, read(t, yamlMap+"---\n"+yamlMap))
}

func TestOtherPeoplesTagsAreStillTags(t *testing.T) {
	for _, text := range []string{`{"a":"b"}`, `[{"Key":"a","Value":"b"}]`, `{"zones":[],"lb_tags":{"a":"b"}}`, "a: b", "a = b"} {
		sets := read(t, text)
		assert.Equal(t, []tagfile.Set{{Tags: map[string]string{"a": "b"}}}, sets, text)
		assert.False(t, sets[0].HasElbsyncTag())
	}
}

func TestNoTagsIsAnError(t *testing.T) {
	for _, text := range []string{
		"{}", "[]", "null", "# nothing\n", "---\n", "some words", `{"Tags":[]}`, `{"tags":{}}`, `{"TagDescriptions":[]}`,
		`{"ResourceTagMappingList":[],"PaginationToken":""}`, `{"TagDescriptions":[{"LoadBalancerName":"old","Tags":[]}]}`,
	} {
		_, err := tagfile.Read([]byte(text))
		assert.ErrorContains(t, err, "holds no tags", text)
	}
}

func TestWhatCannotBeReadNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"region = \"a\"\ntags = {\n  a = \"b\"\n}":        "line 2: this is HCL",
		"# lb\nresource \"aws_lb\" \"web\" {\n}":          "line 2: this is HCL",
		"tags = merge(local.tags, {":                      "line 1: this is HCL",
		"[tags]\na = b":                                   "line 1: [tags] starts a section",
		"a = b\nelbsync:enabled: true":                    `line 2: "elbsync:enabled: true" is not KEY = VALUE`,
		"elbsync:listener:80 = a=b\n  health-port=x":      "as if it continued line 1",
		"a = b\n\na = c":                                  `line 3: the tag "a" is given twice`,
		"a: b\na: c":                                      `line 2: the tag "a" is given twice`,
		"a: b\n\tc: d":                                    "is not YAML (line 2",
		"tags:\n\ta: b":                                   "indent line 2 with spaces",
		"a: b\nc:\u00a0d\ne: f":                           "non-breaking space on line 2",
		"```\na = b\n```":                                 "Markdown fence on line 1",
		"elbsync:match:a: !Ref Role":                      "computed by !Ref",
		"elbsync:listener:80:\n  target-port: 1":          `line 2: the value of "elbsync:listener:80" is not text`,
		"a: &a {b: {<<: *a}}":                             `the value of "a" is not text`,
		"{\"a\": \"b\",\n\"elbsync:listener:80\": null}":  `line 2: the value of "elbsync:listener:80" is not text`,
		`[{"Key":"elbsync:listener:80","Vaule":"a"}]`:     "one Key and one Value",
		"- Key: a\n  Value: b\n  Key: elbsync:enabled":    "one Key and one Value",
		jsonMap + "\n" + `{"elbsync:listener:0": "oops"}`: "line 2 is not JSON",
		`{"elbsync:group:web":"target-port=3000",}`:       "line 1 is not JSON",
	} {
		_, err := tagfile.Read([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzReadGivesTagsOrAnError(f *testing.F) {
	for _, text := range forms {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if sets, err := tagfile.Read(data); err == nil {
			assert.NotEmpty(t, sets)
		}
	})
}

func BenchmarkRead60000Tags(b *testing.B) {
	for name, format := range map[string]string{"YAML": "elbsync:listener:%d: target-port=80\n", "lines": "elbsync:listener:%d = target-port=80\n"} {
		var data []byte
		for port := range 60000 {
			data = fmt.Appendf(data, format, port+1)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := tagfile.Read(data)
				require.NoError(b, err)
			}
		})
	}
}
