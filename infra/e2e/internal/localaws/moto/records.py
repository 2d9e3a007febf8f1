"""Makes moto's Route 53 change and list records as AWS's does."""

import time
import uuid

from moto.core.utils import iso_8601_datetime_with_milliseconds
from moto.route53.exceptions import Route53ClientError
from moto.route53.models import FakeZone, HostedZoneIdentifier, RecordSet, Route53Backend
from moto.route53.responses import XMLNS, Route53
from moto.route53.utils import validate_domain_name

from patching import around

PENDING_SECONDS = 3
ESCAPED_STAR = r"\052"


class InvalidChangeBatch(Route53ClientError):
    code = 400

    def __init__(self, message):
        super().__init__("InvalidChangeBatch", f"[{message}]")


class NoSuchChange(Route53ClientError):
    code = 404

    def __init__(self, change_id):
        super().__init__("NoSuchChange", f"Could not find resource with ID: {change_id}")


@around(HostedZoneIdentifier)
def generate(original, identifier, **kwargs):
    return "Z" + original(identifier, **kwargs)[1:]


# A batch is tried on a copy of the zone, so that it applies whole or not at all.


def canonical(name):
    return name.lower().rstrip(".").replace("*", ESCAPED_STAR) + "."


def read_record_set(sent):
    validate_domain_name(sent["Name"], code="InvalidChangeBatch")
    fields = sent | {"Name": canonical(sent["Name"])}
    if records := sent.get("ResourceRecords"):
        listed = records["ResourceRecord"]
        fields["ResourceRecords"] = [record["Value"] for record in (listed if isinstance(listed, list) else [listed])]
    if alias := sent.get("AliasTarget"):
        fields["AliasTarget"] = alias | {"DNSName": canonical(alias["DNSName"])}
    return RecordSet(fields)


def identity(record):
    return canonical(record.name), record.type_, record.set_identifier


def contents(record):
    return vars(record) | {"records": sorted(map(str, record.records))}


@around(Route53Backend)
def change_resource_record_sets(_original, backend, zone_id, changes):
    zone = backend.get_hosted_zone(zone_id)
    records = {identity(record): record for record in zone.rrsets}
    for change in changes:
        record = read_record_set(change["ResourceRecordSet"])
        if not f".{record.name}".endswith(f".{canonical(zone.name)}"):
            raise InvalidChangeBatch(f"RRSet with DNS name {record.name} is not permitted in zone {zone.name}")
        if change["Action"] == "DELETE":
            delete(records, record)
        else:
            put(records, record, overwrites=change["Action"] == "UPSERT")
    zone.rrsets = list(records.values())


def described(record):
    return f"resource record set [name='{record.name}', type='{record.type_}']"


def delete(records, record):
    existing = records.pop(identity(record), None)
    if existing is None:
        raise InvalidChangeBatch(f"Tried to delete {described(record)} but it was not found")
    if contents(existing) != contents(record):
        raise InvalidChangeBatch(f"Tried to delete {described(record)} but the values provided do not match the current values")


def put(records, record, overwrites):
    if identity(record) in records and not overwrites:
        raise InvalidChangeBatch(f"Tried to create {described(record)} but it already exists")
    for name, kind, set_identifier in records:
        if name == record.name and conflicts(record, kind, set_identifier):
            raise InvalidChangeBatch(
                f"RRSet of type {record.type_} with DNS name {name} is not permitted "
                "because a conflicting RRSet with the same DNS name already exists in the zone"
            )
    records[identity(record)] = record


def conflicts(record, kind, set_identifier):
    """A CNAME shares its name with no other type, and a plain record with no routed one of its type."""
    if kind != record.type_:
        return "CNAME" in (kind, record.type_)
    return bool(set_identifier) != bool(record.set_identifier)


def clear(backend):
    for zone in backend.zones.values():
        zone.rrsets = [record for record in zone.rrsets if record.type_ in ("NS", "SOA")]


# Listing.


def position(name, kind):
    """Route 53 sorts by the labels in reverse with a final dot, so "a-b" comes before "a"."""
    labels = canonical(name).replace(ESCAPED_STAR, "*").split(".")[:-1]
    return ".".join(reversed(labels)) + ".", kind or ""


@around(FakeZone)
def get_record_sets(_original, zone, start_type, start_name):
    ordered = sorted(zone.rrsets, key=lambda record: position(record.name, record.type_))
    if not start_name:
        return ordered
    return [record for record in ordered if position(record.name, record.type_) >= position(start_name, start_type)]


# A change is pending for a while.

submitted = {}


def change_info(element, change_id):
    at, timestamp = submitted[change_id]
    status = "PENDING" if time.monotonic() < at + PENDING_SECONDS else "INSYNC"
    return (
        f'<{element} xmlns="{XMLNS}"><ChangeInfo><Id>/change/{change_id}</Id>'
        f"<Status>{status}</Status><SubmittedAt>{timestamp}</SubmittedAt></ChangeInfo></{element}>"
    )


@around(Route53, "change_resource_record_sets")
def submit_change(original, response):
    original(response)
    change_id = "C" + uuid.uuid4().hex[:20].upper()
    submitted[change_id] = time.monotonic(), iso_8601_datetime_with_milliseconds()
    return change_info("ChangeResourceRecordSetsResponse", change_id)


@around(Route53)
def get_change(_original, response):
    change_id = response.parsed_url.path.rstrip("/").rsplit("/", 1)[1]
    if change_id not in submitted:
        raise NoSuchChange(change_id)
    return change_info("GetChangeResponse", change_id)
