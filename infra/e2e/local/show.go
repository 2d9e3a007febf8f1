package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

func show(line localaws.Line) {
	if text := readable(line.Text); text != "" {
		fmt.Printf("%s  %-9s  %s\n", line.At.Format(time.TimeOnly), line.From, text)
	}
}

// arnPrefix is the same in every ARN here.
var arnPrefix = regexp.MustCompile(`arn:aws:[a-z0-9]+:(` + localaws.Region + `)?:` + localaws.AccountID + `:`)

// readable turns a function's line of JSON into its values, in order, and drops its metrics.
// Other text stays as it is.
func readable(line string) string {
	line = arnPrefix.ReplaceAllString(line, "")
	decoder := json.NewDecoder(strings.NewReader(line))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return line
	}
	var words []string
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return line
		}
		text := string(value)
		_ = json.Unmarshal(value, &text) // What is not a string stays JSON.
		if text == "" {
			continue
		}
		switch key {
		case "time", "level", "requestId", "messageId", "waitSeconds", "owner", "instances":
		case "msg":
			if text == "metrics" {
				return ""
			}
			if text != "change" {
				words = append(words, text+":")
			}
		case "action", "resource", "detail", "reason", "message":
			words = append(words, text)
		case "cause":
			words = append(words, "("+text+")")
		case "actor":
			words = append(words, "by "+text)
		default:
			words = append(words, fmt.Sprintf("%s=%s", key, text))
		}
	}
	return strings.Join(words, " ")
}
