"""Decides which instances an Auto Scaling group gains and loses. A call only sets the goal, and step works towards it."""

import uuid
from dataclasses import dataclass, field

from moto.autoscaling.models import FakeAutoScalingGroup, autoscaling_backends

import lifecycle
from lifecycle import EC2, GROUP, POOL


@dataclass
class Refresh:
    """An instance refresh, which replaces one instance at a time."""

    outdated: set
    launches_first: bool
    status: str = "InProgress"
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


# The newest comes first.
FakeAutoScalingGroup.refreshes = ()


def step(home):
    """Moves every group on, and returns the events since the last step."""
    for group in home(autoscaling_backends).autoscaling_groups.values():
        for member in [member for member in group.instance_states if member.move]:
            lifecycle.advance(member)
        replace_dead(group)
        refresh(group)
        size_group(group)
        size_pool(group)
    events, lifecycle.outbox[:] = list(lifecycle.outbox), []
    return events


def clear(home):
    home(autoscaling_backends).autoscaling_groups.clear()
    home(autoscaling_backends).lifecycle_hooks.clear()
    home(autoscaling_backends).ec2_backend.launch_templates.clear()
    home(autoscaling_backends).ec2_backend.launch_template_name_to_ids.clear()
    home(autoscaling_backends).ec2_backend.launch_template_insert_order.clear()
    lifecycle.outbox.clear()


def place_of(member):
    """Returns where a member is or is going, and nothing for one on standby."""
    if member.move:
        return member.move.destination
    if member.lifecycle_state.startswith("Warmed:"):
        return POOL
    return GROUP if member.lifecycle_state == "InService" else None


def members(group, place):
    """The oldest comes first."""
    return [member for member in group.instance_states if place_of(member) == place]


def at_rest(group, place):
    return [member for member in members(group, place) if not member.move]


def running_refresh(group):
    return next((refresh for refresh in group.refreshes if refresh.status == "InProgress"), None)


def is_outdated(member):
    running = running_refresh(member.auto_scaling_group)
    return running is not None and member.instance_id in running.outdated


def replace_dead(group):
    for member in at_rest(group, GROUP):
        if member.instance.state in ("stopped", "terminated") or member.health_status != "Healthy":
            lifecycle.begin(member, GROUP, EC2)


def refresh(group):
    running = running_refresh(group)
    if not running or any(member.move for member in group.instance_states):
        return
    if len(members(group, GROUP)) != group.desired_capacity:
        return
    outdated = [member for member in members(group, GROUP) + members(group, POOL) if is_outdated(member)]
    if not outdated:
        running.status = "Successful"
    elif running.launches_first and place_of(outdated[0]) == GROUP:
        # The group is then one too large, and size_group takes an outdated instance away.
        lifecycle.launch(group, GROUP)
    else:
        lifecycle.begin(outdated[0], place_of(outdated[0]), EC2)


def size_group(group):
    surplus = len(members(group, GROUP)) - group.desired_capacity
    for _ in range(-surplus):
        scale_out(group)
    if surplus > 0 and members(group, GROUP) == at_rest(group, GROUP):
        unprotected = [member for member in members(group, GROUP) if not member.protected_from_scale_in]
        for member in sorted(unprotected, key=is_outdated, reverse=True)[:surplus]:
            lifecycle.begin(member, GROUP, POOL if is_reused(member) else EC2)


def scale_out(group):
    if warm := [member for member in at_rest(group, POOL) if not is_outdated(member)]:
        lifecycle.leave_pool(warm[0])
    else:
        lifecycle.launch(group, GROUP)


def is_reused(member):
    group = member.auto_scaling_group
    policy = group.warm_pool and group.warm_pool.instance_reuse_policy or {}
    return policy.get("ReuseOnScaleIn") and not is_outdated(member) and len(members(group, POOL)) < pool_size(group)


def pool_size(group):
    pool = group.warm_pool
    if not pool:
        return 0
    prepared = group.max_size if pool.max_group_prepared_capacity in (None, -1) else pool.max_group_prepared_capacity
    return max(pool.min_size, prepared - group.desired_capacity)


def size_pool(group):
    # An instance that the group has yet to give up may fill the pool.
    if len(members(group, GROUP)) > group.desired_capacity:
        return
    surplus = len(members(group, POOL)) - pool_size(group)
    for _ in range(-surplus):
        lifecycle.launch(group, POOL)
    for member in at_rest(group, POOL)[: max(surplus, 0)]:
        lifecycle.begin(member, POOL, EC2)
