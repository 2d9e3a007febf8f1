package store_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
)

func loopbackClient(endpoint string) *dynamodb.Client {
	return dynamodb.New(dynamodb.Options{
		Region: "us-east-1", BaseEndpoint: &endpoint, Retryer: aws.NopRetryer{},
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}, nil
		}),
	})
}

// replying returns a table whose every request gets this reply.
func replying(t *testing.T, reply string) store.Dynamo {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }))
	t.Cleanup(server.Close)
	return store.Dynamo{Client: loopbackClient(server.URL), Name: "state"}
}

// moto never leaves part of a batch unprocessed, so the contract test cannot show these.
func TestDynamoReturnsWhatWasNotProcessed(t *testing.T) {
	const a, b = `"pk":{"S":"p"},"sk":{"S":"a"}`, `"pk":{"S":"p"},"sk":{"S":"b"}`
	itemA, keyB := store.Item{Key: store.Key{"p", "a"}, Format: 1, Data: "[]"}, store.Key{"p", "b"}
	const wireA = `{` + a + `,"format":{"N":"1"},"data":{"S":"[]"}}`

	items, keys, err := replying(t, `{"Responses":{"state":[`+wireA+`]},"UnprocessedKeys":{"state":{"Keys":[{`+b+`}]}}}`).
		Get(t.Context(), []store.Key{itemA.Key, keyB})
	require.NoError(t, err)
	assert.Equal(t, []store.Item{itemA}, items)
	assert.Equal(t, []store.Key{keyB}, keys)

	batch := store.Batch{Puts: []store.Item{itemA}, Deletes: []store.Key{keyB}}
	rest, err := replying(t, `{"UnprocessedItems":{"state":[{"PutRequest":{"Item":`+wireA+`}},{"DeleteRequest":{"Key":{`+b+`}}}]}}`).
		Write(t.Context(), batch)
	require.NoError(t, err)
	assert.Equal(t, batch, rest)
}

func TestDynamoKeepsAnItemWithWrongTypesFromFailingItsPage(t *testing.T) {
	table := replying(t, `{"Items": [
		{"pk": {"S": "catalog"}, "sk": {"S": "bad"}, "format": {"N": "1"}, "data": {"M": {}}},
		{"pk": {"S": "catalog"}, "sk": {"S": "good"}, "format": {"N": "1"}, "data": {"S": "{\"arn\": \"good\"}"}}]}`)
	catalog, err := open(table).Catalog(t.Context())
	require.NoError(t, err)
	require.Len(t, catalog.Entries, 1)
	assert.Equal(t, "good", catalog.Entries[0].ARN)
	assert.ErrorContains(t, catalog.Unreadable["bad"], "delete the item")
}
