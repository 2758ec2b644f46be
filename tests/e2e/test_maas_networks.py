"""Spaces, addresses and containers' devices on MAAS, against the stand-in alone."""

import contextlib

import pytest

from fakes.gateway import after, lose_reply
from fakes.maas import Status
from support import eventually
from support.clouds import MaasCloud, as_agent, instance_of

pytestmark = pytest.mark.static


@pytest.fixture
def cloud(client):
    with contextlib.closing(MaasCloud(client)) as cloud:
        yield cloud


@pytest.fixture
def subnets(cloud):
    """In the ranges for documentation, since a model leaves out loopback. Nothing dials them."""
    maas = cloud.maas
    maas.boot_subnet.cidr, maas.boot_subnet.space = "192.0.2.0/24", "OAM"
    maas.add_subnet("198.18.0.0/24")
    return {
        "db": maas.add_subnet("198.51.100.0/24", "db", vid=78, mtu=9000),
        "public": maas.add_subnet("203.0.113.0/24", "Public_API", vid=79, has_gateway=True),
    }


@pytest.fixture
def model(cloud, subnets):
    return cloud.model(cloud.controller())


def add_bonded(maas, subnets, **facts):
    """As OpenStack's guide has it: VLANs on a bond, and bridges on those."""
    node = maas.add_node(**facts)
    node.add_interface("eth1", None)
    node.add_interface("bond0", maas.boot_subnet, "bond", "eth0", "eth1")
    node.add_interface("bond0.78", subnets["db"], "vlan", "bond0")
    node.add_interface("br0", maas.boot_subnet, "bridge", "bond0")
    node.add_interface("bond0.79", subnets["public"], "vlan", "bond0")
    node.add_interface("br-public", subnets["public"], "bridge", "bond0.79")
    assert not node.to_json()["boot_interface"]["links"]
    return node


def spaces(model):
    return {space["name"]: sorted(space["subnets"]) for space in model.json("spaces")["spaces"]}


def test_spaces_are_maass_under_jujus_names(cloud, model, subnets):
    listed = {
        "alpha": ["198.18.0.0/24"],
        "db": ["198.51.100.0/24"],
        "oam": ["192.0.2.0/24"],
        "publicapi": ["203.0.113.0/24"],
    }
    assert spaces(model) == listed
    assert model.json("subnets")["subnets"]["198.51.100.0/24"]["provider-id"] == "9"
    for change in (
        ("add-space", "new"),
        ("rename-space", "db", "new"),
        ("remove-space", "db"),
        ("move-to-space", "db", "198.18.0.0/24"),
    ):
        model.fails(*change)
    assert spaces(model) == listed

    subnets["db"].space = "database"
    cloud.maas.add_subnet("2001:db8:3::/64", "public-a_p_i")
    cloud.maas.add_subnet("2001:db8:2::/64", "PublicAPI")
    model.run("reload-spaces")
    added = {"public-api": ["2001:db8:3::/64"], "publicapi-2": ["2001:db8:2::/64"]}
    assert spaces(model) == listed | added


def test_bindings_and_constraints_select_nodes(cloud, model, subnets, make_charm):
    both = add_bonded(cloud.maas, subnets)
    only_db = cloud.maas.add_node(cpu_count=4)
    only_db.add_interface("eth1", subnets["db"])
    model.run("reload-spaces")
    subnets["db"].space = "renamed"

    model.run("add-machine", "--constraints", "spaces=db,^publicapi")
    assert instance_of(model, "0") == only_db.system_id
    model.deploy(make_charm(provides={"web": "http"}), "--bind", "oam web=publicapi")
    assert instance_of(model, "1") == both.system_id

    assert "nowhere" in model.fails("add-machine", "--constraints", "spaces=nowhere").stderr
    model.run("add-machine", "--constraints", "spaces=publicapi")
    model.wait_for(lambda s: "No available machine" in str(s["machines"]["2"]["machine-status"]))
    assert 'a node in space "publicapi"' in model.run("why", "2", check=False).stdout


def test_a_bonded_node_is_known_by_its_address_on_the_boot_network(cloud, model, subnets):
    """MAAS gives that address only later, here, while the others are static."""
    node = add_bonded(cloud.maas, subnets, hostname="bonded")
    cloud.gateway.inject("op=deploy", after(lambda: setattr(node, "address", "")))
    model.run("add-machine", "bonded")
    instance_of(model)
    assert "dns-name" not in model.status()["machines"]["0"]

    node.address, node.status = "192.0.2.9", Status.DEPLOYED
    machine = model.wait_for(lambda s: "dns-name" in s["machines"]["0"])["machines"]["0"]
    assert machine["dns-name"] == "192.0.2.9"
    assert sorted(machine["ip-addresses"]) == ["192.0.2.9", "198.51.100.200", "203.0.113.200"]


def test_a_containers_device_has_an_address_in_each_of_its_spaces(cloud, model, subnets):
    """The test plays the host's agent. A reply is lost at each step of making the device."""
    maas = cloud.maas
    node = add_bonded(maas, subnets, hostname="bonded")
    subnets["db"].dns_servers = ("198.51.100.53",)
    maas.static_routes.append((subnets["db"], maas.subnets[1], "198.51.100.7", 5))
    for step in ("create_physical", "2/.op=link_subnet"):
        cloud.gateway.inject(step, lose_reply)
    model.run("add-machine", "bonded")
    instance_of(model)
    model.run("add-machine", "lxd:0", "--constraints", "spaces=db,publicapi")

    def nics():
        model.run("retry-provisioning", "0/lxd/0", check=False)
        while agent.unasked:
            for key, document in agent.unasked.pop(0)["push"]["set"].items():
                if key.startswith("container/") and document.get("job") == "create":
                    return {nic.pop("space"): nic for nic in document["nics"]}
        agent.call("Pinger.Ping")

    interfaces = {
        held.name: {
            "ip-addresses": [held.address],
            "mac-address": held.mac,
            "networks": {held.address: subnet.cidr},
        }
        for held, subnet in node.links
    }
    hello = {"version": model.status()["model"]["version"], "capabilities": ["networks"]}
    with as_agent(model, node) as agent:
        agent.call("Agent.Hello", hello | {"interfaces": interfaces})
        given = eventually(nics, "the container's NICs")

    (device,) = maas.devices.values()
    assert [step for step, name in maas.changes if name == device.system_id] == [
        "create",
        "link",
        "link",
    ]
    for space, nic in given.items():
        reserved = device.interface(nic.pop("name"))
        assert (reserved.mac, reserved.address) == (nic.pop("mac"), nic["address"]), space
    assert given == {
        "db": {
            "parent": "bond0.78",
            "cidr": "198.51.100.0/24",
            "address": "198.51.100.201",
            "mtu": 9000,
            "dns": ["198.51.100.53"],
            "search": ["maas"],
            "routes": [{"to": "198.18.0.0/24", "via": "198.51.100.7", "metric": 5}],
        },
        "publicapi": {
            "parent": "br-public",
            "cidr": "203.0.113.0/24",
            "address": "203.0.113.201",
            "gateway": "203.0.113.1",
            "mtu": 1500,
            "search": ["maas"],
        },
    }
