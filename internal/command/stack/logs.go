package stack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// pageTimeout is longer than callTimeout, because CloudWatch Logs searches while the call waits.
const pageTimeout = time.Minute

var historyKinds = []string{api.LogChange, api.LogCall, api.LogPause, api.LogResume}

// Log is what the functions' logs hold of the history.
type Log struct {
	// Entries is in the order of time.
	Entries []api.HistoryEntry
	// Damaged counts the lines of the history that could not be decoded.
	Damaged int
	// KeptSince is the time from which every log group has its lines. It is zero if that is not known.
	KeptSince time.Time
}

// ReadLog returns the history from a time until now. It fails unless it has read every log group to its end.
func (s *Stack) ReadLog(ctx context.Context, from, now time.Time) (Log, error) {
	groups, err := s.logGroups(ctx)
	if err != nil {
		return Log{}, err
	}
	var log Log
	client := cloudwatchlogs.NewFromConfig(s.config)
	for _, group := range groups {
		if err := log.read(ctx, client, group, from); err != nil {
			return Log{}, fmt.Errorf("cannot read the log group %s: %w", group, err)
		}
		log.KeptSince = lo.Latest(log.KeptSince, keptSince(ctx, client, group, now))
	}
	slices.SortStableFunc(log.Entries, func(a, b api.HistoryEntry) int { return a.Time.Compare(b.Time) })
	return log, nil
}

// logGroups asks Lambda about an older stack, which has no output for them.
func (s *Stack) logGroups(ctx context.Context) (groups []string, err error) {
	if !s.Older() {
		return strings.Split(s.outputs[settings.OutputLogGroups], ","), nil
	}
	for _, f := range []Function{Register, Reconcile} {
		name, err := s.output(string(f))
		if err != nil {
			return nil, err
		}
		out, err := call(ctx, "lambda:GetFunctionConfiguration", s.lambda.GetFunctionConfiguration,
			&lambda.GetFunctionConfigurationInput{FunctionName: &name})
		if err != nil {
			return nil, fmt.Errorf("the stack is older than this command, so it has no output %s, and %w", settings.OutputLogGroups, err)
		}
		group := "/aws/lambda/" + name
		if out.LoggingConfig != nil && out.LoggingConfig.LogGroup != nil {
			group = *out.LoggingConfig.LogGroup
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func (l *Log) read(ctx context.Context, client *cloudwatchlogs.Client, group string, from time.Time) error {
	terms := lo.Map(historyKinds, func(kind string, _ int) string { return fmt.Sprintf("($.msg = %q)", kind) })
	in := &cloudwatchlogs.FilterLogEventsInput{
		LogGroupName: &group, StartTime: new(max(0, from.UnixMilli())), FilterPattern: new("{ " + strings.Join(terms, " || ") + " }"),
	}
	for {
		page, err := callWithin(ctx, pageTimeout, "logs:FilterLogEvents", client.FilterLogEvents, in)
		if err != nil {
			return err
		}
		for _, event := range page.Events {
			l.add([]byte(aws.ToString(event.Message)))
		}
		// An empty page is not the end. Only a missing token is.
		switch aws.ToString(page.NextToken) {
		case "":
			return nil
		case aws.ToString(in.NextToken):
			return errors.New("CloudWatch Logs gave the same page twice: try again")
		}
		in.NextToken = page.NextToken
	}
}

func (l *Log) add(line []byte) {
	var head struct {
		Kind string `json:"msg"`
	}
	if json.Unmarshal(line, &head) != nil || !slices.Contains(historyKinds, head.Kind) {
		return
	}
	var entry api.HistoryEntry
	if json.Unmarshal(line, &entry) != nil || entry.Time.IsZero() {
		l.Damaged++
		return
	}
	l.Entries = append(l.Entries, entry)
}

// keptSince returns zero on a failure, because the history does without this permission.
func keptSince(ctx context.Context, client *cloudwatchlogs.Client, name string, now time.Time) time.Time {
	out, err := call(ctx, "logs:DescribeLogGroups", client.DescribeLogGroups, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name})
	if err != nil {
		return time.Time{}
	}
	group, found := lo.Find(out.LogGroups, func(g types.LogGroup) bool { return aws.ToString(g.LogGroupName) == name })
	if !found {
		return time.Time{}
	}
	created := time.UnixMilli(aws.ToInt64(group.CreationTime))
	if group.RetentionInDays == nil {
		return created
	}
	return lo.Latest(created, now.Add(-time.Duration(*group.RetentionInDays)*24*time.Hour))
}
