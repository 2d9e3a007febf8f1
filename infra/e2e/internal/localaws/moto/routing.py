"""Makes moto's actions, rules, certificates and listener attributes behave as ELB's."""

from moto.elbv2.exceptions import (
    ActionTargetGroupNotFoundError,
    ELBClientError,
    PriorityInUseError,
    ValidationError,
)
from moto.elbv2.models import ELBv2Backend, FakeAction, FakeListener, elbv2_backends

from patching import around
from strict import require_issued

# Actions are checked, and stored in the form in which ELB reads them back.

KEPT_BY_A_REDIRECT = {"Protocol": "#{protocol}", "Port": "#{port}", "Host": "#{host}", "Path": "/#{path}", "Query": "#{query}"}


@around(FakeAction, "__init__")
def new_action(_original, action, data):
    data = dict(data)
    if data.get("Type") == "forward":
        data.update(read_forward(data))
    if "RedirectConfig" in data:
        data["RedirectConfig"] = KEPT_BY_A_REDIRECT | data["RedirectConfig"]
    action.__dict__.update(data, data=data, type=data.get("Type"))


def read_forward(data):
    config = data.get("ForwardConfig", {})
    named = data.get("TargetGroupArn")
    shares = config.get("TargetGroups") or ([{"TargetGroupArn": named}] if named else [])
    shares = [{"Weight": 1} | share for share in shares]
    stickiness = config.get("TargetGroupStickinessConfig") or {"Enabled": False}
    check_shares(shares, named)
    groups = [group_of(share["TargetGroupArn"]) for share in shares]
    on_alb = groups[0].protocol in ("HTTP", "HTTPS")
    check_stickiness(stickiness, groups, on_alb)
    read = {"ForwardConfig": {"TargetGroups": shares, "TargetGroupStickinessConfig": stickiness}}
    if len(shares) == 1:
        read["TargetGroupArn"] = groups[0].arn
        if not on_alb:
            del shares[0]["Weight"]
    return read


def check_shares(shares, named):
    arns = [share["TargetGroupArn"] for share in shares]
    if not 1 <= len(arns) <= 5 or len(set(arns)) < len(arns):
        raise ValidationError("A forward action must have between 1 and 5 distinct target groups")
    if named and arns != [named]:
        raise ValidationError("You cannot specify both TargetGroupArn and a ForwardConfig with other target groups")
    if not all(0 <= share["Weight"] <= 999 for share in shares):
        raise ValidationError("A target group's weight must be between 0 and 999")
    if not any(share["Weight"] for share in shares):
        raise ValidationError("At least one target group must have a weight above 0")


def check_stickiness(stickiness, groups, on_alb):
    enabled, duration = stickiness.get("Enabled"), stickiness.get("DurationSeconds")
    if duration is not None and not 1 <= duration <= 604800 or duration is None and enabled and on_alb:
        raise ValidationError("Target group stickiness duration must be between 1 and 604800 seconds")
    if len(groups) > 1 and not enabled and any(g.attributes.get("stickiness.enabled") == "true" for g in groups):
        raise ValidationError("You must enable group stickiness if a target group has stickiness enabled")


def group_of(arn):
    for backend in (backend for account in elbv2_backends.values() for backend in account.values()):
        if arn in backend.target_groups:
            return backend.target_groups[arn]
    raise ActionTargetGroupNotFoundError(arn)


# Rules.

CONFIGS = {
    "host-header": "HostHeaderConfig",
    "path-pattern": "PathPatternConfig",
    "http-header": "HttpHeaderConfig",
    "http-request-method": "HttpRequestMethodConfig",
    "query-string": "QueryStringConfig",
    "source-ip": "SourceIpConfig",
}


def config_of(condition):
    return condition.get(CONFIGS[condition["Field"]]) or {"Values": condition.get("Values", [])}


def rules_by_priority(listener):
    rules = sorted(listener._non_default_rules.values(), key=lambda rule: rule.priority)
    return {rule.arn: rule for rule in [*rules, listener._default_rule[0]]}


FakeListener.rules = property(rules_by_priority)


@around(ELBv2Backend)
def _validate_conditions(original, backend, conditions):
    """It also gives a host or a path both the forms in which it is read back."""
    original(backend, conditions)
    if sum(len(config_of(condition).get("Values", [])) for condition in conditions) > 5:
        raise ValidationError("A rule can only have '5' condition values and regex values")
    for condition in conditions:
        if condition["Field"] in ("host-header", "path-pattern"):
            config = config_of(condition)
            condition.update({CONFIGS[condition["Field"]]: config, "Values": config["Values"]})


def changeable(backend, arn):
    rule = backend.describe_rules(None, [arn])[0]
    if rule.is_default:
        raise ELBClientError("OperationNotPermitted", f"Default rule '{arn}' cannot be changed")
    return rule


@around(ELBv2Backend)
def modify_rule(original, backend, rule_arn, **changes):
    changeable(backend, rule_arn)
    return original(backend, rule_arn, **changes)


@around(ELBv2Backend)
def delete_rule(original, backend, arn):
    changeable(backend, arn)
    original(backend, arn)


@around(ELBv2Backend)
def set_rule_priorities(_original, backend, rule_priorities):
    """Only the final order must be free of clashes, so one call can swap."""
    wanted = {entry["RuleArn"]: entry["Priority"] for entry in rule_priorities}
    moved = [changeable(backend, arn) for arn in wanted]
    for rule in moved:
        final = [wanted.get(other.arn, other.priority) for other in backend.describe_rules(rule.listener_arn, None)]
        if len(set(final)) < len(final):
            raise PriorityInUseError()
    for rule in moved:
        rule.priority = wanted[rule.arn]
    return moved


# Listeners. moto's own list of certificates holds only the default here, since DescribeListeners shows it whole.

IDLE_TIMEOUT = "tcp.idle_timeout.seconds"


def listener_of(backend, arn):
    return backend.describe_listeners(None, [arn])[0]


def is_on_alb(listener):
    return ":listener/app/" in listener.arn


@around(FakeListener, "__init__")
def new_listener(original, listener, *args, **kwargs):
    original(listener, *args, **kwargs)
    listener.extra_certificates = []
    if is_on_alb(listener):
        listener.attributes = {"routing.http.response.server.enabled": "true"}


@around(ELBv2Backend)
def modify_listener(original, backend, arn, port, protocol, ssl_policy, certificates, actions):
    """moto refuses TLS and UDP, and changes the port before it looks at the certificate."""
    listener = listener_of(backend, arn)
    protocol = protocol or listener.protocol
    certificate = only_certificate(certificates) if certificates else listener.certificate
    encrypts = protocol in ("TLS", "HTTPS")
    if certificates:
        require_issued(backend, certificate)
    if encrypts and not certificate:
        raise ValidationError(f"A certificate must be specified for {protocol} listeners")
    original(backend, arn, port, None, ssl_policy, [], actions)
    listener.protocol = protocol
    if encrypts:
        listener.certificate, listener.certificates = certificate, [certificate]
    else:
        listener.ssl_policy, listener.certificate, listener.certificates, listener.extra_certificates = None, None, [], []
    return listener


def only_certificate(certificates):
    if len(certificates) != 1:
        raise ELBClientError("TooManyCertificates", "Only one certificate can be specified in a call")
    return certificates[0]["CertificateArn"]


@around(ELBv2Backend)
def add_listener_certificates(_original, backend, arn, certificates):
    listener, certificate = listener_of(backend, arn), only_certificate(certificates)
    if not listener.certificate:
        raise ValidationError(f"A certificate cannot be specified for {listener.protocol} listeners")
    require_issued(backend, certificate)
    if certificate not in listener.extra_certificates:
        listener.extra_certificates.append(certificate)
    return [certificate]


@around(ELBv2Backend)
def remove_listener_certificates(_original, backend, arn, certificates):
    listener, certificate = listener_of(backend, arn), only_certificate(certificates)
    if certificate in listener.extra_certificates:
        listener.extra_certificates.remove(certificate)
    elif certificate == listener.certificate:
        raise ELBClientError("OperationNotPermitted", "Default certificate cannot be removed")


@around(ELBv2Backend)
def describe_listener_certificates(original, backend, arn):
    return original(backend, arn) + listener_of(backend, arn).extra_certificates


@around(ELBv2Backend)
def modify_listener_attributes(original, backend, listener_arn, attrs):
    on_alb = is_on_alb(listener_of(backend, listener_arn))
    for key, value in ((attribute["Key"], attribute["Value"]) for attribute in attrs):
        if on_alb and key == IDLE_TIMEOUT:
            raise ELBClientError("InvalidConfigurationRequest", f"Listener attribute key '{key}' is not supported")
        if not (key.startswith("routing.http.") if on_alb else key == IDLE_TIMEOUT):
            raise ValidationError(f"Listener attribute key '{key}' is not recognized")
        if key == IDLE_TIMEOUT and not (value.isdecimal() and 60 <= int(value) <= 6000):
            raise ValidationError(f"'{key}' must be between 60 and 6000")
    return original(backend, listener_arn, attrs)
