package elbsync

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/settings"
)

// pattern is an object in an EventBridge pattern. Its values are patterns, or lists of alternatives.
type pattern = map[string]any

func anyOf(alternatives ...any) []any { return alternatives }

func event(source, detailType string) pattern {
	return pattern{"source": anyOf(source), "detail-type": anyOf(detailType)}
}

func eventWith(source, detailType string, detail pattern) pattern {
	p := event(source, detailType)
	p["detail"] = detail
	return p
}

func (s *stack) addRules() {
	absent := pattern{"exists": false}
	ownRoles := anyOf(s.functions[settings.Register].Role().RoleArn(), s.functions[settings.Reconcile].Role().RoleArn())

	s.route("InstanceState", "An instance started, stopped or was terminated", s.instances,
		eventWith("aws.ec2", eventnames.StateChange, pattern{
			"state": anyOf("running", "stopping", "stopped", "shutting-down", "terminated"),
		}))
	s.route("SpotWarning", "A Spot instance is about to be interrupted", s.urgent,
		event("aws.ec2", eventnames.SpotWarning))
	s.route("InstanceTags", "An instance's tags changed", s.instances,
		eventWith("aws.tag", eventnames.TagChange, pattern{
			"service": anyOf("ec2"), "resource-type": anyOf("instance"),
		}))
	// ELB's resource types in these events are not documented, so the function goes by the ARN.
	s.route("BalancerTags", "A load balancer's or target group's tags changed", s.balancers,
		eventWith("aws.tag", eventnames.TagChange, pattern{"service": anyOf(elbService)}))
	s.route("BalancerCalls", "Someone else changed a load balancer, listener or target group", s.balancers,
		eventWith("aws."+elbService, eventnames.APICall, pattern{
			"eventSource": anyOf(eventnames.ELBSource),
			"eventName":   eventnames.WatchedCalls,
			"errorCode":   anyOf(absent),
			// anything-but does not match a missing field, and an IAM user's call has no sessionIssuer.
			"userIdentity": pattern{"sessionContext": pattern{"sessionIssuer": pattern{
				"arn": anyOf(pattern{"anything-but": ownRoles}, absent),
			}}},
		}))
	if s.config.settings.AutoScaling {
		s.route("AutoScaling", "An instance is entering or leaving service in an Auto Scaling group", s.urgent,
			pattern{"source": anyOf("aws.autoscaling"), "detail-type": eventnames.AutoScalingEvents})
		s.route("Standby", "An instance was put on standby, or taken off it", s.urgent,
			eventWith("aws.autoscaling", eventnames.APICall, pattern{
				"eventSource": anyOf(eventnames.AutoScalingSource),
				"eventName":   anyOf(eventnames.EnterStandby, eventnames.ExitStandby),
				"errorCode":   anyOf(absent),
			}))
	}
	s.scheduleSweep()
}

// route sends matching events to a queue, and those that it cannot deliver to the dead-letter queue.
func (s *stack) route(id, description string, queue awssqs.Queue, match pattern) {
	rule := awsevents.NewCfnRule(s.scope, &id, &awsevents.CfnRuleProps{
		Description:  &description,
		State:        new("ENABLED"),
		EventPattern: match,
		Targets: []*awsevents.CfnRule_TargetProperty{{
			Id:               new("Queue"),
			Arn:              queue.QueueArn(),
			DeadLetterConfig: &awsevents.CfnRule_DeadLetterConfigProperty{Arn: s.deadLetters.QueueArn()},
		}},
	})
	for _, to := range []awssqs.Queue{queue, s.deadLetters} {
		send := awsiam.PolicyStatement_FromJson(allow(id, []string{"sqs:SendMessage"}, *to.QueueArn()).
			when(condition{"ArnEquals", "aws:SourceArn", []string{*rule.AttrArn()}}).json())
		send.AddPrincipals(eventBridge())
		to.AddToResourcePolicy(send)
	}
}

// scheduleSweep has no dead-letter queue: the next sweep replaces a lost one, and an alarm reports silence.
func (s *stack) scheduleSweep() {
	sweep := s.functions[settings.Sweep]
	rule := awsevents.NewCfnRule(s.scope, new("SweepSchedule"), &awsevents.CfnRuleProps{
		Description:        new("Starts a sweep"),
		State:              new("ENABLED"),
		ScheduleExpression: awsevents.Schedule_Rate(seconds(s.config.settings.SweepInterval.Duration)).ExpressionString(),
		Targets:            []*awsevents.CfnRule_TargetProperty{{Id: new("Sweep"), Arn: sweep.FunctionArn(), Input: new("{}")}},
	})
	sweep.AddPermission(new("Schedule"), &awslambda.Permission{Principal: eventBridge(), SourceArn: rule.AttrArn()})
}

func eventBridge() awsiam.IPrincipal {
	return awsiam.NewServicePrincipal(new("events.amazonaws.com"), nil)
}
