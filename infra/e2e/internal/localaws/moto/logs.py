"""Makes moto's CloudWatch Logs search as AWS's does."""

import json

import moto.logs.models
from moto.awslambda.models import LambdaFunction
from moto.logs.exceptions import InvalidParameterException, ResourceNotFoundException
from moto.logs.models import logs_backends
from moto.logs.responses import LogsResponse

import filter_patterns
import insights
from patching import around

# AWS ends a page of events wherever it likes. Short pages catch a client that reads only the first.
PAGE_SIZE = 50


@around(LambdaFunction)
def create_from_cloudformation_json(original, name, resource, *args, **kwargs):
    function = original(name, resource, *args, **kwargs)
    function.logs_group_name = resource["Properties"].get("LoggingConfig", {}).get("LogGroup", function.logs_group_name)
    return function


@around(LambdaFunction)
def get_configuration(original, function, *args, **kwargs):
    return original(function, *args, **kwargs) | {"LoggingConfig": {"LogFormat": "Text", "LogGroup": function.logs_group_name}}


def find_group(backend, name_or_arn):
    for group in backend.groups.values():
        if name_or_arn in (group.name, group.arn):
            return group
    raise ResourceNotFoundException


@around(LogsResponse)
def filter_log_events(_original, response):
    """Events come in the order of time, whichever stream holds them."""
    request = json.loads(response.body)
    if ("logGroupName" in request) == ("logGroupIdentifier" in request):
        raise InvalidParameterException("Give either logGroupName or logGroupIdentifier.")
    group = find_group(response.logs_backend, request.get("logGroupName") or request["logGroupIdentifier"])
    matches = filter_patterns.parse(request.get("filterPattern", ""))
    found = [
        ((event.timestamp, event.event_id), event.to_filter_dict() | {"logStreamName": name})
        for name, stream in group.streams.items()
        if name in request.get("logStreamNames", [name]) and name.startswith(request.get("logStreamNamePrefix", ""))
        for event in stream.events
        if request.get("startTime", 0) <= event.timestamp <= request.get("endTime", event.timestamp) and matches(event.message)
    ]
    # A token holds the direction and the place of the last event given, so new events do not move it.
    forwards, last = json.loads(request["nextToken"]) if "nextToken" in request else (request.get("startFromHead", True), None)
    found.sort(key=lambda pair: pair[0], reverse=not forwards)
    if last:
        found = [(place, event) for place, event in found if (place > tuple(last) if forwards else place < tuple(last))]
    page = found[: min(request.get("limit", PAGE_SIZE), PAGE_SIZE)]
    answer = {"events": [event for _, event in page], "searchedLogStreams": []}
    if len(page) < len(found):
        answer["nextToken"] = json.dumps([forwards, page[-1][0]])
    return json.dumps(answer)


@around(LogsResponse)
def start_query(_original, response):
    request, backend = json.loads(response.body), response.logs_backend
    named = request.get("logGroupNames") or request.get("logGroupIdentifiers") or [request.get("logGroupName")]
    names = [find_group(backend, name).name for name in named]
    query = request["queryString"]
    query_id = backend.start_query(names, request["startTime"], request["endTime"], query)
    del backend.queries[query_id].results[request.get("limit", 10000) :]
    return json.dumps({"queryId": query_id})


moto.logs.models.execute_query = insights.execute


def clear(home):
    for group in home(logs_backends).groups.values():
        group.streams.clear()
