package awssim

import (
	"context"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
)

const (
	idleTimeout  = "tcp.idle_timeout.seconds"
	serverHeader = "routing.http.response.server.enabled"
)

var (
	responseHeaders = strings.Fields(`access_control_allow_credentials access_control_allow_headers access_control_allow_methods
		access_control_allow_origin access_control_expose_headers access_control_max_age content_security_policy
		strict_transport_security x_content_type_options x_frame_options`)
	// requestHeader matches the attributes that are absent until they are set.
	requestHeader = regexp.MustCompile(`^routing\.http\.request\.x_amzn_(mtls_clientcert(_issuer|_leaf|_serial_number|_subject|_validity)?|tls_cipher_suite|tls_version)\.header_name$`)
)

// AllAttributes returns the attributes as a read shows them, with AWS's defaults.
func (l Listener) AllAttributes() map[string]string {
	switch {
	case kindFor[l.Protocol] == api.KindApplication:
		defaults := map[string]string{serverHeader: "true"}
		for _, header := range responseHeaders {
			defaults["routing.http.response."+header+".header_value"] = ""
		}
		return merged(defaults, l.Attributes, nil)
	case oneOf("TCP", "TCP_UDP", "GENEVE")(l.Protocol):
		return merged(map[string]string{idleTimeout: "350"}, l.Attributes, nil)
	}
	return nil // The idle timeouts of TLS and UDP are fixed.
}

// SetListenerAttributes changes some of a listener's attributes.
func (a *AWS) SetListenerAttributes(listener string, attributes map[string]string) error {
	_, err := a.outside().setListenerAttributes(listener, attributes)
	return err
}

func (l Listener) checkAttribute(key, value string) error {
	_, shown := l.AllAttributes()[key]
	switch known := shown || kindFor[l.Protocol] == api.KindApplication && requestHeader.MatchString(key); {
	case !known && key == idleTimeout:
		return misconfigured("A listener with the %s protocol does not support the attribute '%s'", l.Protocol, key)
	case !known:
		return invalid("Listener attribute key '%s' is not recognized", key)
	case key == idleTimeout && !between(60, 6000)(value), key == serverHeader && !boolean(value), len(value) > 1024:
		return invalid("'%s' is not a valid value for the listener attribute '%s'", value, key)
	}
	return nil
}

func (v view) setListenerAttributes(arn string, attributes map[string]string) (Listener, error) {
	l, err := v.listener(arn)
	if err != nil {
		return l, err
	}
	if len(attributes) == 0 {
		return l, invalid("At least one attribute must be specified")
	}
	for _, t := range tagList(attributes) {
		if err := l.checkAttribute(t.Key, t.Value); err != nil {
			return l, err
		}
	}
	l.Attributes = merged(l.Attributes, attributes, nil)
	v.putListener(l)
	v.trail("ModifyListenerAttributes", l.Balancer, fields{ListenerARN: arn, Attributes: tagList(attributes)}, nil)
	return l, nil
}

func (l Listener) sdkAttributes() []types.ListenerAttribute {
	return convert(tagList(l.AllAttributes()), func(t tag) types.ListenerAttribute { return types.ListenerAttribute{Key: &t.Key, Value: &t.Value} })
}

func (c elbClient) DescribeListenerAttributes(ctx context.Context, in *elb.DescribeListenerAttributesInput, _ ...func(*elb.Options)) (*elb.DescribeListenerAttributesOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeListenerAttributes"), func(v view) (*elb.DescribeListenerAttributesOutput, error) {
		l, err := v.listener(aws.ToString(in.ListenerArn))
		return &elb.DescribeListenerAttributesOutput{Attributes: l.sdkAttributes()}, err
	})
}

func (c elbClient) ModifyListenerAttributes(ctx context.Context, in *elb.ModifyListenerAttributesInput, _ ...func(*elb.Options)) (*elb.ModifyListenerAttributesOutput, error) {
	arn, values := aws.ToString(in.ListenerArn), map[string]string{}
	words := convert(in.Attributes, func(a types.ListenerAttribute) string {
		values[aws.ToString(a.Key)] = aws.ToString(a.Value)
		return aws.ToString(a.Key) + "=" + aws.ToString(a.Value)
	})
	return do(ctx, c.client, write(ELB, "ModifyListenerAttributes", arn, strings.Join(words, " ")), func(v view) (*elb.ModifyListenerAttributesOutput, error) {
		l, err := v.setListenerAttributes(arn, values)
		return &elb.ModifyListenerAttributesOutput{Attributes: l.sdkAttributes()}, err
	})
}
