"""Describes moto's listeners, groups and instances in the shape of the Go type dataplane.State."""

from moto.ec2.models import ec2_backends
from moto.elbv2.models import elbv2_backends

from routing import config_of

# An instance refuses connections on the ports that this tag lists.
CLOSED_PORTS_TAG = "local:closed-ports"


def state(home):
    elb = home(elbv2_backends)
    running = [instance for instance in home(ec2_backends).all_instances() if instance.state == "running"]
    return {
        "listeners": [
            describe_listener(elb, balancer, listener)
            for balancer in elb.load_balancers.values()
            for listener in balancer.listeners.values()
        ],
        "groups": [describe_group(group, running) for group in elb.target_groups.values() if group.load_balancer_arns],
        "instances": [{"id": instance.id, "closedPorts": closed_ports(instance)} for instance in running],
    }


def describe_listener(elb, balancer, listener):
    return {
        "host": balancer.name,
        "port": int(listener.port or 0),
        "protocol": listener.protocol or "GENEVE",
        "rules": [
            {"conditions": [describe_condition(c) for c in rule.conditions], "action": describe_action(elb, listener, rule)}
            for rule in listener.rules.values()
            if not rule.is_default
        ],
        "default": describe_action(elb, listener, listener._default_rule[0]),
    }


def describe_condition(condition):
    config = config_of(condition)
    values = [value for value in config.get("Values", []) if isinstance(value, str)]
    return {"field": condition["Field"], "header": config.get("HttpHeaderName"), "values": values}


def describe_action(elb, listener, rule):
    for action in rule.actions:
        if action.type == "forward":
            shares = action.data["ForwardConfig"]["TargetGroups"]
            return {
                "forward": [
                    {"group": elb.target_groups[share["TargetGroupArn"]].name, "weight": share.get("Weight", 1)}
                    for share in shares
                ]
            }
        if action.type == "redirect":
            return {"redirect": describe_redirect(listener, action.data["RedirectConfig"])}
        if action.type == "fixed-response":
            return {"respond": describe_response(action.data["FixedResponseConfig"])}
    return {}


def describe_redirect(listener, config):
    return {
        "protocol": config["Protocol"].replace("#{protocol}", listener.protocol),
        "port": int(config["Port"].replace("#{port}", str(listener.port))),
        "host": config["Host"],
        "path": config["Path"],
        "query": config["Query"],
        "status": int(config["StatusCode"].removeprefix("HTTP_")),
    }


def describe_response(config):
    return {
        "status": int(config["StatusCode"]),
        "contentType": config.get("ContentType", "text/plain"),
        "body": config.get("MessageBody"),
    }


def describe_group(group, running):
    owners = {
        nic.private_ip_address: instance.id
        for instance in running
        if instance.vpc_id == group.vpc_id
        for nic in instance.nics.values()
    }
    health_port = str(group.health_check_port)
    targets = [
        {
            "id": target["registration"],
            "host": owners.get(target["Id"], target["Id"]),
            "port": target["Port"],
            "healthPort": int(health_port) if health_port.isdigit() else target["Port"],
        }
        for target in group.targets.values()
        if "drained_at" not in target
    ]
    return {"name": group.name, "protocol": group.protocol, "targets": targets}


def closed_ports(instance):
    tags = {tag["key"]: tag["value"] for tag in instance.get_tags()}
    words = (tags.get(CLOSED_PORTS_TAG) or "").split()
    return [int(word) for word in words if word.isdecimal() and int(word) <= 65535]
