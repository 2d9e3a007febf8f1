"""Adds the calls of Auto Scaling that moto lacks, and makes its own calls leave the work to scaling.step."""

from moto.autoscaling.exceptions import AutoscalingClientError, ValidationError
from moto.autoscaling.models import AutoScalingBackend, FakeAutoScalingGroup, TerminateInstanceActivity
from moto.autoscaling.responses import AutoScalingResponse
from moto.core.responses import ActionResult

import lifecycle
import scaling
from lifecycle import EC2, GROUP
from patching import around

MOST_INSTANCE_IDS = 50


def call(function):
    """Adds a call, or replaces one. The function takes the group that the call names, and its parameters."""

    def respond(response):
        params = response._get_params()
        return ActionResult(function(group_named(response.autoscaling_backend, params["AutoScalingGroupName"]), params))

    setattr(AutoScalingResponse, function.__name__, respond)
    return function


def group_named(backend, name):
    if name not in backend.autoscaling_groups:
        raise ValidationError(f"AutoScalingGroup name not found - AutoScalingGroup {name} not found")
    return backend.autoscaling_groups[name]


# Capacity.


@around(FakeAutoScalingGroup)
def set_desired_capacity(_original, group, capacity):
    group.desired_capacity = group.min_size if capacity is None else capacity


@around(FakeAutoScalingGroup)
def update(original, group, **kwargs):
    """moto fits new limits to the number of instances, which here includes the warm pool."""
    wanted = group.desired_capacity if kwargs["desired_capacity"] is None else kwargs["desired_capacity"]
    original(group, **kwargs)
    group.desired_capacity = max(group.min_size, min(wanted, group.max_size))


@around(AutoScalingBackend)
def terminate_instance(_original, backend, instance_id, should_decrement):
    found = backend.describe_auto_scaling_instances([instance_id])
    if not found or found[0].move:
        raise ValidationError(f"Instance Id not found - No managed instance found for instance ID: {instance_id}")
    member, group = found[0], found[0].auto_scaling_group
    before, origin = group.desired_capacity, scaling.place_of(member)
    if should_decrement and origin == GROUP:
        group.desired_capacity -= 1
    lifecycle.begin(member, origin or GROUP, EC2)
    return TerminateInstanceActivity(member.instance, before)


@call
def delete_auto_scaling_group(group, params):
    """A forced deletion runs no hook."""
    if group.instance_states and not params.get("ForceDelete"):
        raise AutoscalingClientError(
            "ResourceInUse", "You cannot delete an AutoScalingGroup while there are instances still in the group."
        )
    for member in list(group.instance_states):
        lifecycle.terminate(member)
    backend = group.autoscaling_backend
    for hook in backend.describe_lifecycle_hooks(group.name):
        backend.delete_lifecycle_hook(group.name, hook.name)
    del backend.autoscaling_groups[group.name]


@around(AutoScalingResponse)
def describe_auto_scaling_instances(original, response):
    if len(response._get_param("InstanceIds", [])) > MOST_INSTANCE_IDS:
        raise ValidationError(f"The number of instance ids that may be passed in is limited to {MOST_INSTANCE_IDS}")
    return original(response)


# Hooks.


@around(AutoScalingResponse)
def create_auto_scaling_group(original, response):
    result, params = original(response), response._get_params()
    for hook in params.get("LifecycleHookSpecificationList", []):
        put_lifecycle_hook(group_named(response.autoscaling_backend, params["AutoScalingGroupName"]), hook)
    return result


@call
def put_lifecycle_hook(group, params):
    timeout = params.get("HeartbeatTimeout", 3600)
    if not 30 <= timeout <= 7200:
        raise ValidationError("HeartbeatTimeout must be between 30 and 7200 seconds")
    group.autoscaling_backend.create_lifecycle_hook(
        params["LifecycleHookName"], group.name, params.get("LifecycleTransition"), timeout, params.get("DefaultResult")
    )


def action_named(group, params):
    return lifecycle.find_action(group, params["LifecycleHookName"], params.get("InstanceId"), params.get("LifecycleActionToken"))


@call
def complete_lifecycle_action(group, params):
    member, action = action_named(group, params)
    lifecycle.complete(member, action.hook.name, params["LifecycleActionResult"])


@call
def record_lifecycle_action_heartbeat(group, params):
    _member, action = action_named(group, params)
    action.heartbeat()


def age_actions(backend, seconds):
    """Brings the timeout of every lifecycle action closer, since AWS accepts none under 30 s."""
    for member in backend.describe_auto_scaling_instances([]):
        for action in member.move.actions.values() if member.move else ():
            action.deadline -= seconds


# The warm pool's instances are listed apart from the group's.


def is_warm(member):
    return member.lifecycle_state.startswith("Warmed:")


FakeAutoScalingGroup.instances = property(lambda group: [m for m in group.instance_states if not is_warm(m)])


@call
def describe_warm_pool(group, _params):
    return {"WarmPoolConfiguration": group.warm_pool, "Instances": list(filter(is_warm, group.instance_states))}


# Instance refreshes.


@call
def start_instance_refresh(group, params):
    if scaling.running_refresh(group):
        raise AutoscalingClientError("InstanceRefreshInProgress", "An Instance Refresh is already in progress.")
    refresh = scaling.Refresh(
        outdated={member.instance_id for member in group.instance_states},
        launches_first=params.get("Preferences", {}).get("MinHealthyPercentage") == 100,
    )
    group.refreshes = (refresh, *group.refreshes)
    return {"InstanceRefreshId": refresh.id}


@call
def describe_instance_refreshes(group, params):
    ids = params.get("InstanceRefreshIds")
    return {
        "InstanceRefreshes": [
            {"InstanceRefreshId": refresh.id, "AutoScalingGroupName": group.name, "Status": refresh.status}
            for refresh in group.refreshes
            if not ids or refresh.id in ids
        ]
    }
