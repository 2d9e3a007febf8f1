package commands

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
)

// This file stands in for CloudWatch Logs and for CloudTrail's event history.

// logHandler puts the virtual time on the lines that slog has given the machine's.
func (e *embedded) logHandler() slog.Handler {
	began := time.Now()
	return slog.NewJSONHandler(&e.logs, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey && !a.Value.Time().Before(began) && !a.Value.Time().After(time.Now()) {
			return slog.Time(a.Key, e.Clock.Now())
		}
		return a
	}})
}

// logLines takes one line with each write, as slog gives them.
type logLines []string

func (l *logLines) Write(line []byte) (int, error) {
	*l = append(*l, string(line))
	return len(line), nil
}

func (e *embedded) serveLogs(w http.ResponseWriter, r *http.Request) {
	var in struct {
		StartTime     int64
		FilterPattern string
	}
	assert.NoError(e.t, json.NewDecoder(r.Body).Decode(&in))
	var events []string
	for _, line := range e.logs {
		var head struct {
			Time time.Time
			Msg  string
		}
		assert.NoError(e.t, json.Unmarshal([]byte(line), &head))
		if head.Time.UnixMilli() >= in.StartTime && strings.Contains(in.FilterPattern, fmt.Sprintf("($.msg = %q)", head.Msg)) {
			events = append(events, fmt.Sprintf(`{"message":%q}`, line))
		}
	}
	say(w, `{"events":[%s]}`, strings.Join(events, ","))
}

func (e *embedded) serveTrail(w http.ResponseWriter, r *http.Request) {
	var in struct {
		LookupAttributes []struct{ AttributeValue string }
	}
	assert.NoError(e.t, json.NewDecoder(r.Body).Decode(&in))
	say(w, `{"Events":[%s]}`, strings.Join(e.trail[in.LookupAttributes[0].AttributeValue], ","))
}

// record adds a call to EC2 that the user is making now to CloudTrail, which lists the newest first.
func (e *embedded) record(user, action, id, parameters string) {
	detail := fmt.Sprintf(`{"userIdentity":{"arn":"arn:aws:iam::123456789012:user/%s"},"requestParameters":{%s}}`, user, parameters)
	event := fmt.Sprintf(`{"EventName":%q,"EventTime":%d,"CloudTrailEvent":%q}`, action, e.Clock.Now().Unix(), detail)
	e.trail[id] = append([]string{event}, e.trail[id]...)
}
