"""Makes moto's EC2 instances behave as AWS's do."""

from datetime import timedelta

from moto.core.utils import utcnow
from moto.ec2.models import ec2_backends
from moto.ec2.models.instances import Instance
from moto.ec2.utils import filter_dict_attribute_mapping

from patching import around

# Instances are pending until the harness boots them, and lose their network when terminated.


def set_pending(instance):
    instance._state.name, instance._state.code = "pending", 0
    instance.launch_time = utcnow()


@around(Instance, "__init__")
def new_instance(original, instance, *args, **kwargs):
    original(instance, *args, **kwargs)
    set_pending(instance)


@around(Instance)
def start(original, instance):
    previous = original(instance)
    if previous.name != "running":
        set_pending(instance)
    return previous


def forget_when_terminated(name):
    original = getattr(Instance, name).fget
    setattr(Instance, name, property(lambda i: None if i.state == "terminated" else original(i)))


for field in ("private_ip_address", "private_dns_name", "network_interfaces", "vpc_id", "subnet_id"):
    forget_when_terminated(field)


def interfaces_of(instance):
    return [] if instance.state == "terminated" else instance.nics.values()


# moto cannot find an instance by the addresses of its interfaces.
Instance.all_ipv4 = property(lambda i: [a["PrivateIpAddress"] for nic in interfaces_of(i) for a in nic.private_ip_addresses])
Instance.all_ipv6 = property(lambda i: [address for nic in interfaces_of(i) for address in nic.ipv6_addresses])
filter_dict_attribute_mapping["network-interface.addresses.private-ip-address"] = "all_ipv4"
filter_dict_attribute_mapping["network-interface.ipv6-addresses.ipv6-address"] = "all_ipv6"


def boot(home, ids):
    pending = [i for i in home(ec2_backends).get_multi_instances_by_id(ids) if i.state == "pending"]
    for instance in pending:
        instance._state.name, instance._state.code = "running", 16
    return [instance.id for instance in pending]


def age(home, ids):
    for instance in home(ec2_backends).get_multi_instances_by_id(ids):
        instance.launch_time -= timedelta(weeks=1)


def clear(home):
    home(ec2_backends).reservations.clear()
