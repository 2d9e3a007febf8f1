package localaws

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	sfntypes "github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/elbsync/elbsync/shared/settings"
)

// Reset brings the account back to just after the deployment: no instance, Auto Scaling group, load
// balancer, target group, record, message, table item, log line, fault or warm function.
func (a *Account) Reset(ctx context.Context) error {
	a.HoldMessages()
	defer a.ReleaseMessages()
	a.Heal()
	a.retireContainers()
	if _, err := a.moto.control(ctx, "clear"); err != nil {
		return err
	}
	// With their load balancers gone, readiness runs end at their next step.
	for {
		running, err := a.direct.States.ListExecutions(ctx, &sfn.ListExecutionsInput{
			StateMachineArn: &a.Stack.StateMachine, StatusFilter: sfntypes.ExecutionStatusRunning,
		})
		if err != nil {
			return err
		}
		if len(running.Executions) == 0 {
			break
		}
		sleep(ctx, pollInterval)
	}
	a.retireContainers()
	for _, f := range a.allFunctions() {
		f.restore()
	}
	a.ForgetCalls()
	a.logs.take()
	a.history.clear()
	a.invokeLimits.Clear()
	a.scaling.mu.Lock()
	clear(a.scaling.silenced)
	a.scaling.mu.Unlock()
	return errors.Join(a.Route(ctx), a.Purge(ctx), a.EmptyTable(ctx))
}

// EmptyTable deletes every item of the stack's table.
func (a *Account) EmptyTable(ctx context.Context) error {
	pages := dynamodb.NewScanPaginator(a.direct.DynamoDB, &dynamodb.ScanInput{
		TableName:            &a.Stack.Table,
		ProjectionExpression: aws.String(settings.TablePartitionKey + ", " + settings.TableSortKey),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, key := range page.Items {
			if _, err := a.direct.DynamoDB.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: &a.Stack.Table, Key: key}); err != nil {
				return err
			}
		}
	}
	return nil
}
