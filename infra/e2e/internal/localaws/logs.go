package localaws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/elbsync/elbsync/shared/settings"
)

// logStream names the output of one container.
type logStream struct {
	function *function
	name     string
}

// logBuffer holds the functions' output until somebody calls CloudWatch Logs. moto serves one call at
// a time, so to store each line as it comes would slow the functions down.
type logBuffer struct {
	// flushing is held until the lines that were taken are in moto, so that no reader overtakes them.
	flushing sync.Mutex

	mu    sync.Mutex
	lines map[logStream][]logtypes.InputLogEvent
}

func (b *logBuffer) add(stream logStream, line string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lines == nil {
		b.lines = map[logStream][]logtypes.InputLogEvent{}
	}
	// Lambda keeps the end of the line in the event.
	b.lines[stream] = append(b.lines[stream], logtypes.InputLogEvent{Timestamp: new(time.Now().UnixMilli()), Message: new(line + "\n")})
}

func (b *logBuffer) take() map[logStream][]logtypes.InputLogEvent {
	b.mu.Lock()
	defer b.mu.Unlock()
	lines := b.lines
	b.lines = nil
	return lines
}

// LogGroup returns the name of the log group that a function was deployed with.
func (a *Account) LogGroup(ctx context.Context, kind settings.Function) (string, error) {
	deployed, err := a.direct.Lambda.GetFunctionConfiguration(ctx, &lambda.GetFunctionConfigurationInput{FunctionName: &a.function(kind).name})
	if err != nil {
		return "", fmt.Errorf("find the log group of %s: %w", kind, err)
	}
	return *deployed.LoggingConfig.LogGroup, nil
}

// flushLogs returns once every line so far is in its function's log group.
func (a *Account) flushLogs(ctx context.Context) error {
	a.logs.flushing.Lock()
	defer a.logs.flushing.Unlock()
	var errs []error
	for stream, lines := range a.logs.take() {
		errs = append(errs, a.putLines(ctx, stream, lines))
	}
	return errors.Join(errs...)
}

func (a *Account) putLines(ctx context.Context, stream logStream, lines []logtypes.InputLogEvent) error {
	group, err := a.LogGroup(ctx, stream.function.kind)
	if err != nil {
		return err
	}
	_, err = a.direct.Logs.CreateLogStream(ctx, &cloudwatchlogs.CreateLogStreamInput{LogGroupName: &group, LogStreamName: &stream.name})
	if err != nil && !errors.As(err, new(*logtypes.ResourceAlreadyExistsException)) {
		return fmt.Errorf("create a stream in %s: %w", group, err)
	}
	for batch := range slices.Chunk(lines, 1000) {
		input := &cloudwatchlogs.PutLogEventsInput{LogGroupName: &group, LogStreamName: &stream.name, LogEvents: batch}
		if _, err := a.direct.Logs.PutLogEvents(ctx, input); err != nil {
			return fmt.Errorf("write to %s: %w", group, err)
		}
	}
	return nil
}
