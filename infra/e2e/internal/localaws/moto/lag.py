"""Makes DescribeInstances show tags as they were a while ago, as EC2's eventually consistent reads can."""

import time

from moto.ec2.models.tags import TagBackend
from moto.ec2.responses import EC2Response

from patching import around

seconds = 0
# Each write made during the lag, as its time, its resource and the tags that the resource had before it.
writes = []


def set_lag(values):
    global seconds
    seconds = float(values[0])
    writes.clear()


def remember(original, backend, resource_ids, tags):
    if seconds:
        writes.extend((time.monotonic(), id, dict(backend.tags[id])) for id in resource_ids)
    return original(backend, resource_ids, tags)


around(TagBackend, "create_tags")(remember)
around(TagBackend, "delete_tags")(remember)


@around(EC2Response)
def call_action(original, response):
    if not seconds or response._get_action() != "DescribeInstances":
        return original(response)
    tags = response.ec2_backend.tags
    # The earliest write that is not visible yet decides what a resource shows.
    stale = {id: before for at, id, before in reversed(writes) if at > time.monotonic() - seconds}
    current = {id: tags[id] for id in stale}
    tags.update(stale)
    try:
        return original(response)
    finally:
        tags.update(current)
