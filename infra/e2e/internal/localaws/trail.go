package localaws

import (
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	trailtypes "github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
)

// createTrail gives the account the trail that the proxy's events imply, and the bucket that a trail has to name.
func (a *Account) createTrail(ctx context.Context) error {
	name, bucket := aws.String("local"), aws.String("local-trail")
	createBucket, err := http.NewRequestWithContext(ctx, http.MethodPut, a.moto.url+"/"+*bucket, nil)
	if err != nil {
		return err
	}
	selectors := []trailtypes.EventSelector{{IncludeManagementEvents: aws.Bool(true), ReadWriteType: trailtypes.ReadWriteTypeAll}}
	trails := a.direct.CloudTrail
	return errors.Join(
		failure(roundTrip(createBucket)),
		failure(trails.CreateTrail(ctx, &cloudtrail.CreateTrailInput{Name: name, S3BucketName: bucket})),
		failure(trails.PutEventSelectors(ctx, &cloudtrail.PutEventSelectorsInput{TrailName: name, EventSelectors: selectors})),
		failure(trails.StartLogging(ctx, &cloudtrail.StartLoggingInput{Name: name})),
	)
}

// record is CloudTrail's account of a call.
type record struct {
	EventVersion string    `json:"eventVersion"`
	UserIdentity identity  `json:"userIdentity"`
	EventID      string    `json:"eventID"`
	EventTime    time.Time `json:"eventTime"`
	EventSource  string    `json:"eventSource"`
	EventName    string    `json:"eventName"`
	EventType    string    `json:"eventType"`
	APIVersion   string    `json:"apiVersion"`
	Region       string    `json:"awsRegion"`
	Account      string    `json:"recipientAccountId"`
	Request      any       `json:"requestParameters"`
	Response     any       `json:"responseElements"`
}

// recordOf leaves EC2's responses out.
func (a *Account) recordOf(call Call, response []byte) (record, error) {
	var document node
	if err := xml.Unmarshal(response, &document); err != nil {
		return record{}, fmt.Errorf("read moto's answer: %w", err)
	}
	return record{
		EventVersion: "1.08", UserIdentity: a.identityOf(call), EventID: rand.Text(), EventTime: call.At.UTC().Truncate(time.Second),
		EventSource: call.Service + ".amazonaws.com", EventName: call.Operation, EventType: "AwsApiCall",
		APIVersion: call.Form.Get("Version"), Region: Region, Account: AccountID,
		Request: parameters(call).value(), Response: document.child(call.Operation + "Result").value(),
	}, nil
}
