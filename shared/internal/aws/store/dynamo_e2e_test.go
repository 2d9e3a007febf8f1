//go:build e2e

package store_test

import (
	"crypto/rand"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestDynamo(t *testing.T) {
	endpoint := os.Getenv("ELBSYNC_TEST_ENDPOINT")
	require.Regexp(t, `^http://(localhost|127\.0\.0\.1):`, endpoint, "ELBSYNC_TEST_ENDPOINT must be moto's; TestTableContract in infra/e2e sets it")
	client := loopbackClient(endpoint)

	attribute := func(name string) types.AttributeDefinition {
		return types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS}
	}
	key := func(name string, role types.KeyType) types.KeySchemaElement {
		return types.KeySchemaElement{AttributeName: &name, KeyType: role}
	}
	name := "contract-" + rand.Text()
	_, err := client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: &name, BillingMode: types.BillingModePayPerRequest,
		AttributeDefinitions: []types.AttributeDefinition{
			attribute(settings.TablePartitionKey), attribute(settings.TableSortKey), attribute(settings.TableInstanceKey),
		},
		KeySchema: []types.KeySchemaElement{key(settings.TablePartitionKey, types.KeyTypeHash), key(settings.TableSortKey, types.KeyTypeRange)},
		GlobalSecondaryIndexes: []types.GlobalSecondaryIndex{{
			IndexName:  aws.String(settings.TableInstanceIndex),
			KeySchema:  []types.KeySchemaElement{key(settings.TableInstanceKey, types.KeyTypeHash)},
			Projection: &types.Projection{ProjectionType: types.ProjectionTypeKeysOnly},
		}},
	})
	require.NoError(t, err)
	testTable(t, store.Dynamo{Client: client, Name: name})
}
