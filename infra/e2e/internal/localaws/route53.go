package localaws

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
)

// Domain is the name of the account's public hosted zone. It is reserved for documentation.
const Domain = "example.com"

// createHostedZone comes before the deployment, because the stack's context names the zone.
func (a *Account) createHostedZone(ctx context.Context) error {
	output, err := a.direct.Route53.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{Name: aws.String(Domain), CallerReference: aws.String("local")})
	if err != nil {
		return fmt.Errorf("create the hosted zone: %w", err)
	}
	a.HostedZone = path.Base(*output.HostedZone.Id)
	return nil
}

// route53Operation names the calls that the functions make. Route 53's requests do not name themselves.
func route53Operation(r *http.Request) string {
	switch target := path.Clean(r.URL.Path); {
	case path.Base(target) == "rrset" && r.Method == http.MethodPost:
		return "ChangeResourceRecordSets"
	case path.Base(target) == "rrset":
		return "ListResourceRecordSets"
	case strings.HasSuffix(path.Dir(target), "/change"):
		return "GetChange"
	case strings.HasSuffix(path.Dir(target), "/hostedzone") && r.Method == http.MethodGet:
		return "GetHostedZone"
	default:
		return r.Method + " " + target
	}
}
