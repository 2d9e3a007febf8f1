"""Makes moto's WAF and Shield as strict as AWS's about load balancers."""

from moto.elbv2.models import elbv2_backends
from moto.shield.exceptions import InvalidResourceException
from moto.shield.models import ShieldBackend
from moto.wafv2.exceptions import WAFNonexistentItemException, WAFv2ClientError
from moto.wafv2.models import WAFV2Backend

from patching import around


def require_alb(backend, arn):
    if ":loadbalancer/app/" not in arn:
        raise WAFv2ClientError("WAFInvalidParameterException", f"The ARN isn't valid, field: RESOURCE_ARN, parameter: {arn}")
    if arn not in elbv2_backends[backend.account_id][backend.region_name].load_balancers:
        raise WAFNonexistentItemException


@around(WAFV2Backend)
def associate_web_acl(original, backend, web_acl_arn, resource_arn):
    """A second web ACL replaces the first, but one that does not exist changes nothing."""
    require_alb(backend, resource_arn)
    if web_acl_arn in backend.wacls:
        backend.disassociate_web_acl(resource_arn)
    original(backend, web_acl_arn, resource_arn)


@around(ShieldBackend)
def validate_resource_arn(original, backend, arn):
    if ":loadbalancer/net/" in arn or ":loadbalancer/gwy/" in arn:
        raise InvalidResourceException("Unrecognized resource 'loadbalancer' of service 'elasticloadbalancing'.")
    original(backend, arn)
