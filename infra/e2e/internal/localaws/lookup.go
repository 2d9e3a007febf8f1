package localaws

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxLookupResults is the longest page of LookupEvents.
const maxLookupResults = 50

// eventHistory is CloudTrail's event history, which moto lacks. It holds the successful writes to EC2,
// ELB and Auto Scaling, oldest first.
type eventHistory struct {
	mu     sync.Mutex
	events []pastEvent
}

// pastEvent is an item of the answer to LookupEvents.
type pastEvent struct {
	ID        string `json:"EventId"`
	Name      string `json:"EventName"`
	Source    string `json:"EventSource"`
	Time      int64  `json:"EventTime"`
	ReadOnly  string
	AccessKey string `json:"AccessKeyId"`
	Username  string
	Resources []pastResource
	Record    string `json:"CloudTrailEvent"`
}

type pastResource struct {
	Type string `json:"ResourceType,omitempty"`
	Name string `json:"ResourceName"`
}

// resourceParameters says which parameters of a call name resources. CloudTrail gives no type to what a call only tags.
var resourceParameters = []struct{ pattern, resourceType string }{
	{`^InstanceIds?\.|^Targets\.member\.\d+\.Id$`, "AWS::EC2::Instance"},
	{`^TargetGroupArn$`, "AWS::ElasticLoadBalancingV2::TargetGroup"},
	{`^LoadBalancerArn$`, "AWS::ElasticLoadBalancingV2::LoadBalancer"},
	{`^ListenerArn$`, "AWS::ElasticLoadBalancingV2::Listener"},
	{`^AutoScalingGroupName$`, "AWS::AutoScaling::AutoScalingGroup"},
	{`^ResourceId\.|^ResourceArns\.`, ""},
}

func (h *eventHistory) add(call Call, recorded record, response []byte) error {
	text, err := json.Marshal(recorded)
	if err != nil {
		return err
	}
	event := pastEvent{
		ID: recorded.EventID, Name: recorded.EventName, Source: recorded.EventSource, Time: recorded.EventTime.Unix(), ReadOnly: "false",
		AccessKey: call.accessKey, Username: path.Base(recorded.UserIdentity.ARN), Resources: []pastResource{}, Record: string(text),
	}
	for _, parameter := range resourceParameters {
		for _, name := range call.values(parameter.pattern) {
			event.Resources = append(event.Resources, pastResource{parameter.resourceType, name})
		}
	}
	if call.Operation == "RunInstances" {
		var launched instancesReply
		if err := xml.Unmarshal(response, &launched); err != nil {
			return err
		}
		for _, instance := range launched.Instances {
			event.Resources = append(event.Resources, pastResource{"AWS::EC2::Instance", instance.ID})
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = append(h.events, event)
	return nil
}

func (h *eventHistory) clear() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = nil
}

// attributes returns the values that each key of a lookup can match.
func (e pastEvent) attributes() map[string][]string {
	values := map[string][]string{
		"EventId": {e.ID}, "EventName": {e.Name}, "EventSource": {e.Source}, "ReadOnly": {e.ReadOnly},
		"AccessKeyId": {e.AccessKey}, "Username": {e.Username}, "ResourceName": nil, "ResourceType": nil,
	}
	for _, resource := range e.Resources {
		values["ResourceName"] = append(values["ResourceName"], resource.Name)
		values["ResourceType"] = append(values["ResourceType"], resource.Type)
	}
	return values
}

type lookupRequest struct {
	LookupAttributes   []struct{ AttributeKey, AttributeValue string }
	StartTime, EndTime float64
	MaxResults         int
	// NextToken is the number of events that are still to be searched.
	NextToken string
}

func (r lookupRequest) matches(e pastEvent) bool {
	if at := float64(e.Time); at < r.StartTime || r.EndTime > 0 && at > r.EndTime {
		return false
	}
	// As in AWS, only the first attribute counts.
	return len(r.LookupAttributes) == 0 || slices.Contains(e.attributes()[r.LookupAttributes[0].AttributeKey], r.LookupAttributes[0].AttributeValue)
}

// lookup is LookupEvents, which gives the newest events first.
func (h *eventHistory) lookup(body []byte) reply {
	request := lookupRequest{MaxResults: maxLookupResults}
	if err := json.Unmarshal(body, &request); err != nil {
		return jsonError(http.StatusBadRequest, "SerializationException", err.Error())
	}
	if request.MaxResults < 1 || request.MaxResults > maxLookupResults {
		return jsonError(http.StatusBadRequest, "InvalidMaxResultsException", "MaxResults must be from 1 to 50.")
	}
	for _, attribute := range request.LookupAttributes {
		if _, known := (pastEvent{}).attributes()[attribute.AttributeKey]; !known || strings.TrimSpace(attribute.AttributeValue) == "" {
			return jsonError(http.StatusBadRequest, "InvalidLookupAttributesException", "A lookup attribute needs a known key and a value.")
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	events := h.events
	if request.NextToken != "" {
		left, err := strconv.Atoi(request.NextToken)
		if err != nil || left < 0 || left > len(events) {
			return jsonError(http.StatusBadRequest, "InvalidNextTokenException", "The token is not one that LookupEvents gave.")
		}
		events = events[:left]
	}
	page := struct {
		Events    []pastEvent
		NextToken string `json:",omitempty"`
	}{Events: []pastEvent{}}
	for i, event := range slices.Backward(events) {
		if !request.matches(event) {
			continue
		}
		if len(page.Events) == request.MaxResults {
			page.NextToken = strconv.Itoa(i + 1)
			break
		}
		page.Events = append(page.Events, event)
	}
	return jsonReply(http.StatusOK, page)
}
