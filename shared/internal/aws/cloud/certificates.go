package cloud

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
)

// Certificates reads the certificates that a secure listener chooses from by SNI.
func (c *Cloud) Certificates(ctx context.Context, listenerARN string) (arns []string, err error) {
	err = pages(func(marker *string) (*string, error) {
		out, err := call.SDK(ctx, c.elb, "DescribeListenerCertificates", listenerARN, c.clients.ELB.DescribeListenerCertificates,
			&elb.DescribeListenerCertificatesInput{ListenerArn: &listenerARN, PageSize: aws.Int32(elbPage), Marker: marker})
		if err != nil {
			return nil, err
		}
		for _, certificate := range out.Certificates {
			if !aws.ToBool(certificate.IsDefault) {
				arns = append(arns, aws.ToString(certificate.CertificateArn))
			}
		}
		return out.NextMarker, nil
	})
	return arns, err
}

// AddCertificate adds one certificate to a listener. ELB takes no more in a call.
func (c *Cloud) AddCertificate(ctx context.Context, listenerARN, arn string) error {
	_, err := call.SDK(ctx, c.elb, "AddListenerCertificates", listenerARN, c.clients.ELB.AddListenerCertificates,
		&elb.AddListenerCertificatesInput{ListenerArn: &listenerARN, Certificates: certificates(arn)})
	return c.written(ctx, listenerARN, err)
}

// RemoveCertificate removes one certificate from a listener, unless it is gone already.
func (c *Cloud) RemoveCertificate(ctx context.Context, listenerARN, arn string) error {
	_, err := call.SDK(ctx, c.elb, "RemoveListenerCertificates", listenerARN, c.clients.ELB.RemoveListenerCertificates,
		&elb.RemoveListenerCertificatesInput{ListenerArn: &listenerARN, Certificates: certificates(arn)})
	return c.written(ctx, listenerARN, unlessCode(err, "CertificateNotFound"))
}

func certificates(arn string) []types.Certificate {
	if arn == "" {
		return nil
	}
	return []types.Certificate{{CertificateArn: &arn}}
}
