"""Runs moto on a free loopback port, corrected where it differs from AWS.

It prints the port, and exits when its standard input closes, so it cannot outlive the harness.
"""

import copy
import json
import logging
import os
import sys
import threading
import time

import moto.stepfunctions.models
from moto.autoscaling.models import autoscaling_backends
from moto.awslambda.models import LambdaBackend, lambda_backends
from moto.core import DEFAULT_ACCOUNT_ID
from moto.core.config import default_user_config
from moto.events.models import Rule
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.route53.models import route53_backends
from moto.sqs.models import Queue, sqs_backends
from moto.stepfunctions.parser.models import stepfunctions_parser_backends
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

import instances
import lag
import logs
import protection  # noqa: F401 (importing it corrects moto)
import records
import routing  # noqa: F401 (importing it corrects moto)
import scaling
import scaling_calls
import stacks  # noqa: F401 (importing it corrects moto)
import strict
import traffic
from patching import around

# moto's state is not safe across threads: a conditional write can race, and a queue can lose a message.
one_at_a_time = threading.Lock()


def home(backends):
    return backends[DEFAULT_ACCOUNT_ID][os.environ["AWS_REGION"]]


@around(Queue)
def wait_for_messages(_original, _queue, _timeout):
    """A long poll lets other calls through."""
    one_at_a_time.release()
    time.sleep(0.05)
    one_at_a_time.acquire()


@around(LambdaBackend)
def create_event_source_mapping(original, backend, spec):
    """The harness polls the queues. moto would invoke inside SendMessage, in Docker."""
    mapping = original(backend, spec)
    for queue in home(sqs_backends).queues.values():
        queue.lambda_event_source_mappings.clear()
    return mapping


@around(Rule)
def send_to_targets(original, rule, event):
    """A scheduled rule matches no event. moto's default transformation is slow, and drops the account."""
    if not rule.scheduled_expression:
        original(rule, event, transform_input=any("InputTransformer" in target for target in rule.targets))


# CloudFormation creates state machines in the back end that runs them.
default_user_config["stepfunctions"] = {"execute_state_machine": True}
moto.stepfunctions.models.stepfunctions_backends = stepfunctions_parser_backends
# Each execution deep-copies its machine, and with it the threads of earlier ones.
moto.stepfunctions.models.StateMachine.__deepcopy__ = lambda machine, _memo: copy.copy(machine)


def messages(names):
    return [message for name in names for message in home(sqs_backends).queues[name]._messages]


def hurry(names):
    for message in messages(names):
        message.delayed_until = 0


def purge(_names):
    for queue in home(sqs_backends).queues.values():
        home(sqs_backends).purge_queue(queue.name)


def clear(_names):
    instances.clear(home)
    strict.clear(home)
    scaling.clear(home)
    records.clear(route53_backends[DEFAULT_ACCOUNT_ID]["aws"])
    logs.clear(home)
    lag.set_lag([0])


# What the harness needs and no AWS API offers. Each takes a list of names.
CONTROLS = {
    "/local/code": lambda names: home(lambda_backends).get_function(names[0]).code_bytes,
    "/local/backlog": lambda names: str(len(messages(names))),
    "/local/hurry": hurry,
    "/local/purge": purge,
    "/local/boot": lambda ids: json.dumps(instances.boot(home, ids)),
    "/local/age": lambda ids: instances.age(home, ids),
    "/local/clear": clear,
    "/local/lag": lag.set_lag,
    "/local/scale": lambda _names: json.dumps(scaling.step(home)),
    "/local/age-actions": lambda seconds: scaling_calls.age_actions(home(autoscaling_backends), float(seconds[0])),
    "/local/traffic": lambda _names: json.dumps(traffic.state(home)),
    "/local/health": strict.set_health,
    "/local/request-certificate": lambda domains: strict.request_certificate(home, domains[0]),
    "/local/issue-certificate": lambda arns: strict.issue_certificate(home, arns[0]),
}

aws = DomainDispatcherApplication(create_backend_app)


def application(environ, start_response):
    control = CONTROLS.get(environ["PATH_INFO"])
    with one_at_a_time:
        if control is None:
            return aws(environ, start_response)
        return Response(control(Request(environ).args.getlist("name")))(environ, start_response)


# Neither a line for each request, nor one for each type of resource that moto skips.
for logger in ("werkzeug", "moto"):
    logging.getLogger(logger).setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, application, threaded=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
sys.stdin.read()
os._exit(0)
