package handler

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/elbsync/elbsync/shared/internal/app"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/settings"
)

// Start serves the Lambda Runtime API with the handler that build returns. It does not return.
func Start(build func(context.Context) (Handler, error)) {
	handler, err := build(context.Background())
	if err != nil {
		newLog().Error("cannot start", "cause", err.Error())
		os.Exit(1)
	}
	lambda.Start(handler)
}

func newLog() *slog.Logger { return slog.New(slog.NewJSONHandler(os.Stdout, nil)) }

func wire(
	ctx context.Context, clients func(aws.Config) cloud.Clients, serve func(*app.App, context.Context, []byte) ([]byte, error),
) (Handler, error) {
	s, err := settings.Parse(os.Getenv(settings.Variable))
	if err != nil {
		return nil, err
	}
	c, err := config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion(s.Region),
		config.WithRetryer(func() aws.Retryer { return aws.NopRetryer{} }), // package call retries
		config.WithLogger(logging.Nop{}),                                   // the SDK's lines are not JSON
		config.WithAPIOptions([]func(*middleware.Stack) error{reportEndpoint, refuseEmptyReplies}),
	)
	if err != nil {
		return nil, fmt.Errorf("load the AWS configuration: %w; check the function's environment", err)
	}
	a := app.New(app.Deps{
		Settings: s, Clock: clock.Real{}, Log: newLog(), Clients: clients(c), DNS: readiness.Wire{},
		Table: store.Dynamo{Client: dynamodb.NewFromConfig(c), Name: s.Table},
	})
	return func(ctx context.Context, payload []byte) ([]byte, error) { return serve(a, ctx, payload) }, nil
}

// reportEndpoint lets an error name the host that the request really went to.
func reportEndpoint(stack *middleware.Stack) error {
	return stack.Finalize.Add(middleware.FinalizeMiddlewareFunc("ReportEndpoint", func(
		ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
	) (middleware.FinalizeOutput, middleware.Metadata, error) {
		if request, ok := in.Request.(*smithyhttp.Request); ok {
			call.ReportEndpoint(ctx, request.URL.Host)
		}
		return next.HandleFinalize(ctx, in)
	}), middleware.After)
}

// refuseEmptyReplies fails a success with no body, as a faulty proxy might send. The SDK
// would read it as an empty list, and so as everything being gone.
func refuseEmptyReplies(stack *middleware.Stack) error {
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("RefuseEmptyReplies", func(
		ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
	) (middleware.DeserializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleDeserialize(ctx, in)
		if reply, ok := out.RawResponse.(*smithyhttp.Response); ok && err == nil && reply.StatusCode < http.StatusMultipleChoices {
			body := bufio.NewReader(reply.Body)
			reply.Body = struct {
				io.Reader
				io.Closer
			}{body, reply.Body}
			if _, err = body.Peek(1); errors.Is(err, io.EOF) {
				err = errors.New("the reply has no body")
			}
		}
		return out, metadata, err
	}), middleware.After)
}
