"""Makes moto's ELB and Tagging API as strict as AWS's."""

import itertools
import time
from datetime import timedelta

from moto.acm.models import acm_backends
from moto.ec2.models import ec2_backends
from moto.elb.models import ELBBackend, elb_backends
from moto.elbv2.exceptions import DuplicateListenerError, ELBClientError
from moto.elbv2.models import (
    ELBv2Backend,
    FakeAction,
    FakeHealthStatus,
    FakeLoadBalancer,
    FakeTargetGroup,
    elbv2_backends,
)
from moto.resourcegroupstaggingapi.models import ResourceGroupsTaggingAPIBackend

from patching import around

PROVISIONING_SECONDS = 1
DRAINING_SECONDS = 2


def clear(home):
    home(elb_backends).load_balancers.clear()
    home(elbv2_backends).load_balancers.clear()
    home(elbv2_backends).target_groups.clear()


def require_running(ec2, ids, code):
    instances = {id: ec2.get_instance_by_id(id) for id in ids}
    unknown = [id for id, instance in instances.items() if instance is None]
    if unknown and code == "InvalidInstance":
        raise ELBClientError(code, f'Invalid id: "{unknown[0]}"')
    if unknown:
        raise ELBClientError("ValidationError", f"The following targets are not valid instances: {quoted(unknown)}")
    idle = [id for id, instance in instances.items() if instance.state != "running"]
    if idle:
        raise ELBClientError(
            code, f"The following targets are not in a running state and cannot be registered: {quoted(idle)}"
        )


def quoted(ids):
    return ", ".join(f"'{id}'" for id in ids)


# Load balancers and listeners.


@around(ELBv2Backend)
def create_load_balancer(original, backend, **kwargs):
    balancer = original(backend, **kwargs)
    balancer.active_at = time.monotonic() + PROVISIONING_SECONDS
    del backend.load_balancers[balancer.arn]
    kind = {"application": "app", "network": "net", "gateway": "gwy"}[balancer.type]
    balancer.arn = balancer.arn.replace(":loadbalancer/app/", f":loadbalancer/{kind}/")
    zone = f"elb.{backend.region_name}" if kind == "net" else f"{backend.region_name}.elb"
    balancer.dns_name = f"{balancer.name}-{balancer.arn[-16:]}.{zone}.amazonaws.com"
    backend.load_balancers[balancer.arn] = balancer
    backend.tagging_service.tag_resource(balancer.arn, kwargs["tags"])
    return balancer


@around(FakeLoadBalancer)
def activate(original, balancer):
    if time.monotonic() >= balancer.active_at:
        original(balancer)


@around(ELBv2Backend)
def describe_load_balancers(original, backend, arns, names):
    """One missing name fails the whole call."""
    for arn in arns or []:
        original(backend, [arn], None)
    for name in names or []:
        original(backend, None, [name])
    return original(backend, arns, names)


@around(ELBv2Backend)
def create_listener(original, backend, **kwargs):
    if kwargs["protocol"] not in ("TLS", "HTTPS"):
        kwargs["ssl_policy"] = None
    if kwargs["certificate"]:
        require_issued(backend, kwargs["certificate"])
    wanted = (kwargs["protocol"], kwargs["certificate"], [FakeAction(a).data for a in kwargs["actions"]])
    for listener in backend.describe_listeners(kwargs["load_balancer_arn"], []):
        if int(listener.port) == int(kwargs["port"]):
            if wanted != (listener.protocol, listener.certificate, [a.data for a in listener.default_actions]):
                raise DuplicateListenerError()
            return listener
    return original(backend, **kwargs)


def require_issued(backend, arn):
    acm = acm_backends[backend.account_id][backend.region_name]
    if not backend._certificate_exists(arn):
        raise ELBClientError("CertificateNotFound", f"Certificate '{arn}' not found")
    if ":acm:" in arn and acm.get_certificate(arn).status != "ISSUED":
        raise ELBClientError(
            "UnsupportedCertificate",
            f"The certificate '{arn}' must have a fully-qualified domain name, a supported signature, "
            "and a supported key size.",
        )


def request_certificate(home, domain):
    """moto issues a certificate a minute after its creation, so this one is dated in the future."""
    arn = home(acm_backends).request_certificate(domain, None, [], [])
    home(acm_backends).get_certificate(arn).created_at += timedelta(weeks=1)
    return arn


def issue_certificate(home, arn):
    home(acm_backends).get_certificate(arn).status = "ISSUED"


@around(ELBv2Backend)
def add_tags(_original, backend, resource_arns, tags):
    """moto stops at 10 tags."""
    for arn in resource_arns:
        backend._get_resource_by_arn(arn)
        backend.tagging_service.tag_resource(arn, tags)


@around(ELBv2Backend)
def describe_tags(original, backend, resource_arns):
    for arn in resource_arns:
        backend._get_resource_by_arn(arn)
    return original(backend, resource_arns)


# Target groups.


def balancers_of(group):
    backend = elbv2_backends[group.account_id][group.region_name]
    return [
        balancer.arn
        for balancer in backend.load_balancers.values()
        if any(
            group.arn in backend._get_target_group_arns_from(action.data)
            for listener in balancer.listeners.values()
            for rule in listener.rules.values()
            for action in rule.actions
        )
    ]


# moto only ever adds to this list.
FakeTargetGroup.load_balancer_arns = property(balancers_of, lambda _group, _arns: None)


@around(ELBv2Backend)
def create_target_group(original, backend, name, **kwargs):
    settings = {key: value for key, value in kwargs.items() if key != "tags"}
    for group in backend.target_groups.values():
        if group.name == name and group.settings == settings:
            return group
    group = original(backend, name, **kwargs)
    group.settings = settings
    if group.protocol in ("TCP", "TLS", "UDP", "TCP_UDP"):
        group.attributes["preserve_client_ip.enabled"] = str(group.target_type == "instance" or "UDP" in group.protocol).lower()
        group.attributes["proxy_protocol_v2.enabled"] = "false"
    return group


@around(ELBv2Backend)
def modify_target_group(original, backend, *args, **kwargs):
    """moto keeps the matcher only for HTTP targets, not for an HTTP check of TCP ones."""
    group = original(backend, *args, **kwargs)
    if http_codes := args[8]:
        group.matcher = {"HttpCode": http_codes}
    return group


# Targets are keyed by id and port. Their health is what HAProxy's checks say.

registrations = itertools.count(1)
passes_checks = {}


def set_health(results):
    """Takes a REGISTRATION=true or REGISTRATION=false for every target that has been checked."""
    passes_checks.clear()
    for result in results:
        registration, passes = result.split("=")
        passes_checks[registration] = passes == "true"


def key_of(group, target):
    return target["Id"], int(target.get("Port") or group.port)


@around(FakeTargetGroup)
def register(_original, group, targets):
    if group.target_type == "instance":
        require_running(group.ec2_backend, [target["Id"] for target in targets], "InvalidTarget")
    for target in targets:
        key = key_of(group, target)
        if key not in group.targets or "drained_at" in group.targets[key]:
            group.targets[key] = {"Id": key[0], "Port": key[1], "registration": f"t{next(registrations)}"}


@around(FakeTargetGroup)
def deregister(_original, group, targets):
    delay = min(DRAINING_SECONDS, int(group.attributes["deregistration_delay.timeout_seconds"]))
    for target in targets:
        if not group.load_balancer_arns:
            group.targets.pop(key_of(group, target), None)
        elif entry := group.targets.get(key_of(group, target)):
            entry.setdefault("drained_at", time.monotonic() + delay)


@around(FakeTargetGroup)
def deregister_terminated_instances(_original, _group, _ids):
    """AWS drops them only after an unspecified delay, so here it is left to the caller."""


@around(ELBv2Backend)
def describe_target_health(original, backend, arn, targets):
    if group := backend.target_groups.get(arn):
        now = time.monotonic()
        group.targets = {key: t for key, t in group.targets.items() if t.get("drained_at", now) >= now}
    return original(backend, arn, targets)


@around(FakeTargetGroup)
def health_for(_original, group, target, ec2):
    key = key_of(group, target)
    return FakeHealthStatus(*key, group.health_check_port, *health(group, group.targets.get(key), ec2))


def health(group, entry, ec2):
    if entry is None:
        return "unused", "Target.NotRegistered", "Target is not registered to the target group"
    if "drained_at" in entry:
        return "draining", "Target.DeregistrationInProgress", "Target deregistration is in progress"
    if not group.load_balancer_arns:
        return "unused", "Target.NotInUse", "Target group is not configured to receive traffic from the load balancer"
    instance = ec2.get_instance_by_id(entry["Id"])
    if instance and instance.state != "running":
        return "unused", "Target.InvalidState", f"Target is in the {instance.state} state"
    if entry["registration"] not in passes_checks:
        return "initial", "Elb.RegistrationInProgress", "Target registration is in progress"
    if not passes_checks[entry["registration"]]:
        return "unhealthy", "Target.FailedHealthChecks", "Health checks failed"
    return ("healthy",)


# Classic load balancers.


@around(ELBBackend)
def register_instances(original, backend, name, ids, **kwargs):
    members = backend.describe_load_balancers([name])[0].instance_ids
    require_running(ec2_backends[backend.account_id][backend.region_name], ids, "InvalidInstance")
    return original(backend, name, [id for id in ids if id not in members], **kwargs)


@around(ELBBackend)
def deregister_instances(original, backend, name, ids, **kwargs):
    backend.describe_load_balancers([name])
    return original(backend, name, ids, **kwargs)


@around(ResourceGroupsTaggingAPIBackend)
def _get_resources_generator(original, backend, tag_filters=None, resource_type_filters=None):
    """moto files Classic load balancers under a type that AWS does not have."""
    types = list(resource_type_filters or [])
    if {"elasticloadbalancing", "elasticloadbalancing:loadbalancer"} & set(types):
        types.append("elb")
    return original(backend, tag_filters, types)
