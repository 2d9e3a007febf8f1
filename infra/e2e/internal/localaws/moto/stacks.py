"""Makes moto's CloudFormation carry out what the AWS CLI and Terraform ask of it."""

import json
import re

from moto.cloudformation import responses
from moto.cloudformation.exceptions import ValidationError
from moto.cloudformation.models import ChangeSet, CloudFormationBackend, Stack
from moto.cloudformation.parsing import ResourceMap
from moto.core.exceptions import ServiceException
from moto.iam.models import ManagedPolicy, Role, iam_backends

from patching import around


@around(responses)
def get_stack_from_s3_url(original, template_url, *args, **kwargs):
    """moto takes the start of an IP address for the name of a bucket."""
    return original(template_url.replace("//127.0.0.1:", "//localhost:"), *args, **kwargs)


@around(responses)
def get_template_summary_response_from_template(original, body):
    """A template need not state its format's version."""
    return original(json.dumps({"AWSTemplateFormatVersion": "2010-09-09", **Stack.parse_template(body)}, default=str))


@around(ChangeSet)
def apply(original, change_set):
    """A stack takes on the outputs and the parameters of a change set, and not only its resources."""
    original(change_set)
    stack = change_set.stack
    stack.template_dict, stack.parameters = change_set.template_dict, change_set.parameters
    stack.output_map = stack._create_output_map()


@around(CloudFormationBackend)
def delete_change_set(original, backend, change_set_name):
    """Deleting a change set that does not exist succeeds."""
    if any(change_set_name in (arn, made.change_set_name) for arn, made in backend.change_sets.items()):
        original(backend, change_set_name)


class ChangeSetNotFound(ServiceException):
    code = "ChangeSetNotFound"


@around(CloudFormationBackend)
def describe_change_set(original, backend, change_set_name):
    """The CDK waits for this error after it deletes a change set."""
    try:
        return original(backend, change_set_name)
    except ValidationError:
        raise ChangeSetNotFound(f"ChangeSet [{change_set_name}] does not exist") from None


@around(ResourceMap)
def build_resource_diff(original, resources, template, parameters=None):
    """A parameter changes a resource through a condition too. moto follows only a Ref."""
    diff = original(resources, template, parameters)
    changed = [name for name, value in (parameters or {}).items() if resources.input_parameters.get(name) != value]
    conditions = [
        name
        for name, condition in template.get("Conditions", {}).items()
        if any(json.dumps({"Ref": parameter}) in json.dumps(condition) for parameter in changed)
    ]
    for name, resource in template["Resources"].items():
        chosen_by = re.findall(r'"Fn::If": \["(\w+)"', json.dumps(resource))
        if name not in diff["Add"] + diff["Modify"] and set(chosen_by) & set(conditions):
            diff["Modify"].append(name)
    return diff


def without_no_value(document):
    """A list keeps no place for AWS::NoValue."""
    return {**document, "Statement": [statement for statement in document["Statement"] if statement is not None]}


def keep_policies(role, resource):
    role.policies = {}
    for policy in resource["Properties"].get("Policies", []):
        role.put_policy(policy["PolicyName"], json.dumps(without_no_value(policy["PolicyDocument"])))
    return role


@around(Role)
def create_from_cloudformation_json(original, name, resource, *args, **kwargs):
    """A role's policies are kept as JSON, which is how IAM returns them."""
    return keep_policies(original(name, resource, *args, **kwargs), resource)


@around(Role)
def update_from_cloudformation_json(original, **kwargs):
    """An update replaces a role's policies."""
    return keep_policies(original(**kwargs), kwargs["cloudformation_json"])


@around(ManagedPolicy)
def create_from_cloudformation_json(original, name, resource, *args, **kwargs):
    """A managed policy may have statements that a condition leaves out."""
    properties = {**resource["Properties"], "PolicyDocument": without_no_value(resource["Properties"]["PolicyDocument"])}
    return original(name, {**resource, "Properties": properties}, *args, **kwargs)


@around(ManagedPolicy)
def update_from_cloudformation_json(_, original_resource, cloudformation_json, account_id, **kwargs):
    """An update gives a managed policy a new default version."""
    document = without_no_value(cloudformation_json["Properties"]["PolicyDocument"])
    iam_backends[account_id]["aws"].create_policy_version(original_resource.arn, json.dumps(document), "true")
    return original_resource
