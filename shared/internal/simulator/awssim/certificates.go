package awssim

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"
)

// checkCertificate returns ELB's refusal to put a certificate on a listener, if any.
func (a *AWS) checkCertificate(arn string) error {
	switch {
	case arn == "" || slices.Contains(a.Certificates, arn):
		return nil
	case slices.Contains(a.UnissuedCertificates, arn): // The SDK has no type for this code.
		return refusal("UnsupportedCertificate",
			"The certificate '%s' must have a fully-qualified domain name, a supported signature, and a supported key size.", arn)
	}
	return &types.CertificateNotFoundException{Message: message("Certificate '%s' not found", arn)}
}

func (a *AWS) hasTLSPolicy(name string) bool {
	if len(a.TLSPolicies) == 0 {
		return strings.HasPrefix(name, "ELBSecurityPolicy-")
	}
	return name == defaultTLSPolicy || slices.Contains(a.TLSPolicies, name)
}

// AddCertificate adds one of Config.Certificates to the list of a TLS or HTTPS listener. Adding it twice succeeds.
func (a *AWS) AddCertificate(listener, certificate string) error {
	return a.outside().addCertificate(listener, certificate)
}

func (v view) addCertificate(listener, certificate string) error {
	l, err := v.listener(listener)
	switch err := cmp.Or(err, v.checkCertificate(certificate)); {
	case err != nil:
		return err
	case !secure(l.Protocol):
		return invalid("A certificate cannot be specified for %s listeners", l.Protocol)
	case slices.Contains(l.ExtraCertificates, certificate):
	case lo.SumBy(v.Listeners(l.Balancer), func(l Listener) int { return len(l.ExtraCertificates) }) >= v.Quotas.Certificates:
		return &types.TooManyCertificatesException{Message: new("The maximum number of certificates for this load balancer has been reached")}
	default:
		l.ExtraCertificates = append(slices.Clone(l.ExtraCertificates), certificate)
		v.putListener(l)
	}
	v.trail("AddListenerCertificates", l.Balancer, fields{ListenerARN: listener, Certificates: []fields{{CertificateARN: certificate}}}, nil)
	return nil
}

// RemoveCertificate is the reverse of AddCertificate. The default certificate cannot be removed.
func (a *AWS) RemoveCertificate(listener, certificate string) error {
	return a.outside().removeCertificate(listener, certificate)
}

func (v view) removeCertificate(listener, certificate string) error {
	l, err := v.listener(listener)
	if err != nil {
		return err
	}
	if i := slices.Index(l.ExtraCertificates, certificate); i >= 0 {
		l.ExtraCertificates = slices.Delete(slices.Clone(l.ExtraCertificates), i, i+1)
		v.putListener(l)
	} else if certificate == l.Certificate {
		return &types.OperationNotPermittedException{Message: new("Default certificate cannot be removed")}
	}
	v.trail("RemoveListenerCertificates", l.Balancer, fields{ListenerARN: listener, Certificates: []fields{{CertificateARN: certificate}}}, nil)
	return nil
}

// sdkCertificates lists the default certificate twice if it is also in the list.
func (l Listener) sdkCertificates() (all []types.Certificate) {
	if l.Certificate != "" {
		all = append(all, types.Certificate{CertificateArn: &l.Certificate, IsDefault: new(true)})
	}
	for _, arn := range l.ExtraCertificates {
		all = append(all, types.Certificate{CertificateArn: &arn, IsDefault: new(false)})
	}
	return all
}

func (c elbClient) DescribeListenerCertificates(ctx context.Context, in *elb.DescribeListenerCertificatesInput, _ ...func(*elb.Options)) (*elb.DescribeListenerCertificatesOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeListenerCertificates"), func(v view) (*elb.DescribeListenerCertificatesOutput, error) {
		l, err := v.listener(aws.ToString(in.ListenerArn))
		all, next, badPage := elbPage(v, l.sdkCertificates(), in.Marker, in.PageSize)
		return &elb.DescribeListenerCertificatesOutput{Certificates: all, NextMarker: next}, cmp.Or(err, badPage)
	})
}

// changeCertificate is a call that adds or removes one.
func changeCertificate[T any](ctx context.Context, c client, operation string, listener *string, given []types.Certificate, change func(view, string, string) error) (*T, error) {
	arns := convert(given, func(c types.Certificate) string { return aws.ToString(c.CertificateArn) })
	call := write(ELB, operation, aws.ToString(listener), strings.Join(arns, " "))
	return do(ctx, c, call, func(v view) (*T, error) {
		switch {
		case len(arns) > 1:
			return nil, &types.TooManyCertificatesException{Message: new("Only one certificate can be specified in a request")}
		case len(arns) == 0 || arns[0] == "" || aws.ToBool(given[0].IsDefault):
			return nil, invalid("A certificate ARN must be specified, without IsDefault")
		}
		return new(T), change(v, call.Resource, arns[0])
	})
}

func (c elbClient) AddListenerCertificates(ctx context.Context, in *elb.AddListenerCertificatesInput, _ ...func(*elb.Options)) (*elb.AddListenerCertificatesOutput, error) {
	return changeCertificate[elb.AddListenerCertificatesOutput](ctx, c.client, "AddListenerCertificates", in.ListenerArn, in.Certificates, view.addCertificate)
}

func (c elbClient) RemoveListenerCertificates(ctx context.Context, in *elb.RemoveListenerCertificatesInput, _ ...func(*elb.Options)) (*elb.RemoveListenerCertificatesOutput, error) {
	return changeCertificate[elb.RemoveListenerCertificatesOutput](ctx, c.client, "RemoveListenerCertificates", in.ListenerArn, in.Certificates, view.removeCertificate)
}
