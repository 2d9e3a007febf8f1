"""Takes one instance of an Auto Scaling group through its states and hooks."""

import time
import uuid
from dataclasses import dataclass, field

from moto.autoscaling.exceptions import ValidationError
from moto.autoscaling.models import InstanceState
from moto.core.utils import iso_8601_datetime_with_milliseconds

BOOT_SECONDS = 2
EC2, GROUP, POOL = "EC2", "AutoScalingGroup", "WarmPool"
LAUNCHING, TERMINATING = "autoscaling:EC2_INSTANCE_LAUNCHING", "autoscaling:EC2_INSTANCE_TERMINATING"

# The events that the harness has yet to send, in the shape of the Go type scalingEvent.
outbox = []


@dataclass
class Move:
    """An instance on its way from one place to another."""

    origin: str
    destination: str
    # The lifecycle actions that hold it, by the name of their hook.
    actions: dict = field(default_factory=dict)
    abandoned: bool = False

    @property
    def launches(self):
        return self.origin == EC2 or self.destination == GROUP

    @property
    def state(self):
        if self.destination == EC2:
            return "Warmed:Terminating" if self.origin == POOL else "Terminating"
        return "Warmed:Pending" if self.destination == POOL else "Pending"


class Action:
    """One hook's hold on one instance."""

    def __init__(self, hook):
        self.hook, self.token = hook, str(uuid.uuid4())
        self.heartbeat()

    def heartbeat(self):
        self.deadline = time.monotonic() + self.hook.heartbeat_timeout


# A member that is at rest has no move.
InstanceState.move = None
InstanceState.boots_at = 0


def launch(group, destination):
    group.replace_autoscaling_group_instances(1, group.get_propagated_tags())
    member = group.instance_states[-1]
    await_boot(member, [tag["key"] for tag in member.instance.get_tags()])
    begin(member, EC2, destination)


def await_boot(member, new_tags=()):
    member.boots_at = time.monotonic() + BOOT_SECONDS
    outbox.append({"instance": member.instance_id, "states": ["pending"], "newTags": new_tags})


def leave_pool(member):
    if member.instance.state == "stopped":
        member.instance.start()
        await_boot(member)
    begin(member, POOL, GROUP)


def begin(member, origin, destination):
    group = member.auto_scaling_group
    move = member.move = Move(origin, destination)
    transition = LAUNCHING if move.launches else TERMINATING
    for hook in group.autoscaling_backend.describe_lifecycle_hooks(group.name):
        if hook.lifecycle_transition == transition:
            action = move.actions[hook.name] = Action(hook)
            detail = {"LifecycleActionToken": action.token, "LifecycleHookName": hook.name, "LifecycleTransition": transition}
            announce(member, f"EC2 Instance-{'launch' if move.launches else 'terminate'} Lifecycle Action", detail)
    member.lifecycle_state = move.state + (":Wait" if move.actions else "")


def announce(member, detail_type, detail, more_resources=()):
    group, move = member.auto_scaling_group, member.move
    common = {
        "AutoScalingGroupName": group.name,
        "EC2InstanceId": member.instance_id,
        "Origin": move.origin,
        "Destination": move.destination,
    }
    outbox.append({"detailType": detail_type, "resources": [group.arn, *more_resources], "detail": common | detail})


def find_action(group, hook_name, instance_id, token):
    for member in group.instance_states:
        action = member.move and member.move.actions.get(hook_name)
        if action and (instance_id or token) and instance_id in (None, member.instance_id) and token in (None, action.token):
            return member, action
    named = f"token {token}" if token else f"instance ID {instance_id}"
    raise ValidationError(f"No active Lifecycle Action found with {named}")


def complete(member, hook_name, result):
    """ABANDON cuts the other hooks short."""
    move = member.move
    move.actions.pop(hook_name, None)
    if result == "ABANDON":
        move.actions.clear()
        move.abandoned = True
    if not move.actions:
        member.lifecycle_state = move.state + ":Proceed"


def advance(member):
    move, instance, now = member.move, member.instance, time.monotonic()
    if instance.state == "pending" and now >= member.boots_at:
        instance._state.name, instance._state.code = "running", 16
        outbox.append({"instance": instance.id, "states": ["running"]})
    for name, action in list(move.actions.items()):
        if now >= action.deadline and name in move.actions:
            complete(member, name, action.hook.default_result)
    if move.actions or instance.state == "pending":
        return
    if move.abandoned and move.launches:
        begin(member, move.destination, EC2)
    else:
        arrive(member)


def arrive(member):
    group, move = member.auto_scaling_group, member.move
    if move.destination == GROUP:
        member.lifecycle_state = "InService"
    elif move.destination == POOL and group.warm_pool:
        rest_in_pool(member, group.warm_pool.pool_state)
    else:
        move.destination = EC2
        terminate(member)
    announce_success(member)
    member.move = None


def rest_in_pool(member, pool_state):
    member.lifecycle_state = f"Warmed:{pool_state}"
    if pool_state != "Running":
        member.instance.stop()
        outbox.append({"instance": member.instance_id, "states": ["stopping", "stopped"]})


def terminate(member):
    group = member.auto_scaling_group
    group.instance_states.remove(member)
    if member.instance.state != "terminated":
        group.ec2_backend.terminate_instances([member.instance_id])
        outbox.append({"instance": member.instance_id, "states": ["shutting-down", "terminated"]})


def announce_success(member):
    group, now = member.auto_scaling_group, iso_8601_datetime_with_milliseconds()
    # AWS says InProgress even though the activity has succeeded.
    detail = {"StatusCode": "InProgress", "ActivityId": str(uuid.uuid4()), "EndTime": now, "Cause": "The group changed."}
    arn = f"arn:aws:ec2:{group.region}:{group.account_id}:instance/{member.instance_id}"
    announce(member, f"EC2 Instance {'Launch' if member.move.launches else 'Terminate'} Successful", detail, [arn])
