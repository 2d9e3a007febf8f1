package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/settings"
)

// DynamoDB is the part of DynamoDB that elbsync uses.
type DynamoDB interface {
	BatchGetItem(context.Context, *dynamodb.BatchGetItemInput, ...func(*dynamodb.Options)) (*dynamodb.BatchGetItemOutput, error)
	BatchWriteItem(context.Context, *dynamodb.BatchWriteItemInput, ...func(*dynamodb.Options)) (*dynamodb.BatchWriteItemOutput, error)
	DeleteItem(context.Context, *dynamodb.DeleteItemInput, ...func(*dynamodb.Options)) (*dynamodb.DeleteItemOutput, error)
	PutItem(context.Context, *dynamodb.PutItemInput, ...func(*dynamodb.Options)) (*dynamodb.PutItemOutput, error)
	Query(context.Context, *dynamodb.QueryInput, ...func(*dynamodb.Options)) (*dynamodb.QueryOutput, error)
	TransactWriteItems(context.Context, *dynamodb.TransactWriteItemsInput, ...func(*dynamodb.Options)) (*dynamodb.TransactWriteItemsOutput, error)
}

// Dynamo is a Table in DynamoDB. Its expressions are constants, so nothing that a user
// wrote is ever parsed as one.
type Dynamo struct {
	Client DynamoDB
	Name   string
}

type attributes = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func (k Key) attributes() attributes {
	return attributes{settings.TablePartitionKey: text(k.Partition), settings.TableSortKey: text(k.Sort)}
}

func (i Item) attributes() attributes {
	return lo.Must(attributevalue.MarshalMap(i)) // Strings and numbers always marshal.
}

// toItems keeps only the key of an item whose attributes have other types. That makes the
// item unreadable, without failing the others that were read with it.
func toItems(found []attributes) (items []Item) {
	for _, one := range found {
		var item Item
		if attributevalue.UnmarshalMap(one, &item) != nil {
			item = Item{Key: toKeys(one)[0]}
		}
		items = append(items, item)
	}
	return items
}

func toKeys(found ...attributes) (keys []Key) {
	if len(found) > 0 {
		lo.Must0(attributevalue.UnmarshalListOfMaps(found, &keys)) // DynamoDB holds every key to be a string.
	}
	return keys
}

// Get implements Table.
func (d Dynamo) Get(ctx context.Context, keys []Key) ([]Item, []Key, error) {
	request := types.KeysAndAttributes{ConsistentRead: aws.Bool(true)}
	request.Keys = lo.Map(keys, func(key Key, _ int) attributes { return key.attributes() })
	out, err := d.Client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{d.Name: request}})
	if err != nil {
		return nil, nil, err
	}
	return toItems(out.Responses[d.Name]), toKeys(out.UnprocessedKeys[d.Name].Keys...), nil
}

// Query implements Table.
func (d Dynamo) Query(ctx context.Context, partition, after string) (Page, error) {
	in := &dynamodb.QueryInput{
		TableName: &d.Name, ConsistentRead: aws.Bool(true),
		KeyConditionExpression: aws.String("pk = :partition"), ExpressionAttributeValues: attributes{":partition": text(partition)},
	}
	if after != "" {
		in.KeyConditionExpression, in.ExpressionAttributeValues[":after"] = aws.String("pk = :partition AND sk > :after"), text(after)
	}
	out, err := d.Client.Query(ctx, in)
	if err != nil {
		return Page{}, err
	}
	return Page{Items: toItems(out.Items), More: len(out.LastEvaluatedKey) > 0}, nil
}

// ByInstance implements Table. One page holds more resources than an account can have.
func (d Dynamo) ByInstance(ctx context.Context, instance string) ([]Key, error) {
	out, err := d.Client.Query(ctx, &dynamodb.QueryInput{
		TableName: &d.Name, IndexName: aws.String(settings.TableInstanceIndex),
		KeyConditionExpression:    aws.String("#instance = :instance"),
		ExpressionAttributeNames:  map[string]string{"#instance": settings.TableInstanceKey},
		ExpressionAttributeValues: attributes{":instance": text(instance)},
	})
	if err != nil {
		return nil, err
	}
	return toKeys(out.Items...), nil
}

// Write implements Table.
func (d Dynamo) Write(ctx context.Context, batch Batch) (Batch, error) {
	var requests []types.WriteRequest
	for _, item := range batch.Puts {
		requests = append(requests, types.WriteRequest{PutRequest: &types.PutRequest{Item: item.attributes()}})
	}
	for _, key := range batch.Deletes {
		requests = append(requests, types.WriteRequest{DeleteRequest: &types.DeleteRequest{Key: key.attributes()}})
	}
	out, err := d.Client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{d.Name: requests}})
	if err != nil {
		return Batch{}, err
	}
	var puts, deletes []attributes
	for _, request := range out.UnprocessedItems[d.Name] {
		if request.PutRequest != nil {
			puts = append(puts, request.PutRequest.Item)
		} else if request.DeleteRequest != nil {
			deletes = append(deletes, request.DeleteRequest.Key)
		}
	}
	return Batch{Puts: toItems(puts), Deletes: toKeys(deletes...)}, nil
}

// Transact implements Table.
func (d Dynamo) Transact(ctx context.Context, batch Batch) error {
	in := &dynamodb.TransactWriteItemsInput{}
	for _, item := range batch.Puts {
		in.TransactItems = append(in.TransactItems, types.TransactWriteItem{Put: &types.Put{TableName: &d.Name, Item: item.attributes()}})
	}
	for _, key := range batch.Deletes {
		in.TransactItems = append(in.TransactItems, types.TransactWriteItem{Delete: &types.Delete{TableName: &d.Name, Key: key.attributes()}})
	}
	_, err := d.Client.TransactWriteItems(ctx, in)
	return err
}

// Claim implements Table.
func (d Dynamo) Claim(ctx context.Context, item Item, now time.Time) (bool, error) {
	_, err := d.Client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: &d.Name, Item: item.attributes(),
		ConditionExpression:      aws.String("attribute_not_exists(pk) OR #holder = :holder OR #expires < :now"),
		ExpressionAttributeNames: map[string]string{"#holder": "holder", "#expires": settings.TableTTL},
		ExpressionAttributeValues: attributes{
			":holder": text(item.Holder), ":now": &types.AttributeValueMemberN{Value: strconv.FormatInt(now.Unix(), 10)},
		},
	})
	return err == nil, unlessConditionFailed(err)
}

// Release implements Table.
func (d Dynamo) Release(ctx context.Context, key Key, holder string) error {
	_, err := d.Client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: &d.Name, Key: key.attributes(),
		ConditionExpression:       aws.String("#holder = :holder"),
		ExpressionAttributeNames:  map[string]string{"#holder": "holder"},
		ExpressionAttributeValues: attributes{":holder": text(holder)},
	})
	return unlessConditionFailed(err)
}

func unlessConditionFailed(err error) error {
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed {
		return nil
	}
	return err
}
