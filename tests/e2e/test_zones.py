"""Availability zones: how machines are spread over them, and what hooks are told."""

import contextlib
import sqlite3
import threading

import pytest

from fakes.gateway import before
from support import eventually
from support.clouds import MaasCloud, await_removal, instance_of

pytestmark = pytest.mark.static


@pytest.fixture
def cloud(client):
    """As at most sites, the zone `default` has no node to give."""
    with contextlib.closing(MaasCloud(client)) as cloud:
        cloud.maas.nodes.clear()
        yield cloud


def fill(cloud, **nodes):
    for zone, count in nodes.items():
        for _ in range(count):
            cloud.maas.add_node(zone=zone)


def zones(cloud, model):
    """Of each machine that is to stay, once it has been made."""
    machines = model.status()["machines"]
    alive = [name for name, m in machines.items() if "life" not in m["juju-status"]]
    return {name: cloud.maas.nodes[instance_of(model, name)].zone for name in alive}


def test_units_and_machines_are_spread(cloud, make_charm):
    fill(cloud, a=5, b=5, c=5)
    model = cloud.model(cloud.controller())
    charm = make_charm()
    model.deploy(charm, "web", "-n", 3)
    model.run("add-machine", "-n", 3)
    model.deploy(charm, "db", "-n", 4, "--constraints", "zones=c,b,gone mem=1G")
    found = list(zones(cloud, model).values())
    assert sorted(found[:3]) == sorted(found[3:6]) == ["a", "b", "c"]
    assert sorted(found[6:]) == ["b", "b", "c", "c"]

    model.run("add-machine", "--constraints", "zones=gone,lost")
    failed = model.wait_for(lambda s: "gone" in str(s["machines"]["10"]["machine-status"]))
    assert "No such zone" in failed["machines"]["10"]["machine-status"]["message"]


def test_a_machine_waits_to_learn_where_a_placed_fellow_is(cloud, make_charm):
    fill(cloud, a=2, b=1)
    cloud.maas.add_node("named", zone="b")
    model = cloud.model(cloud.controller())
    answer = threading.Event()
    cloud.gateway.inject("op=allocate", before(answer.wait))
    try:
        model.deploy(make_charm(), "web", "-n", 2, "--to", "named")
        assert "waiting to learn the zone of machine 0" in model.run("why", "1").stdout
    finally:
        answer.set()
    assert zones(cloud, model) == {"0": "b", "1": "a"}


def test_the_zones_do_not_depend_on_timing(cloud, make_charm):
    """Settled after each command; then with the first creates held until the last is done."""
    charm = make_charm()
    commands = [
        ("deploy", charm, "web", "-n", 3),
        ("remove-machine", "1", "--force", "--no-wait", "--no-prompt"),
        ("add-unit", "web", "--to", "zone=c"),
        ("add-unit", "web", "-n", 4),
    ]
    controller = cloud.controller()
    fill(cloud, a=1, b=4, c=4)
    slow = cloud.model(controller, "slow")
    for command in commands:
        slow.run(*command)
        if command[0] == "remove-machine":
            await_removal(slow, "1")
        expected = zones(cloud, slow)
    assert sorted(expected.values()) == list("abbbccc")
    slow.destroy()
    eventually(lambda: not cloud.snapshot(), "the nodes to be released")

    fast = cloud.model(controller, "fast")
    go_on = threading.Event()

    # A create's first call, so that the later ones look at MAAS before the earlier take a node.
    held = cloud.gateway.inject("GET .*/version/", before(go_on.wait), 3)
    try:
        for command in commands:
            fast.run(*command)
            eventually(lambda: held.hits == 3, "the first creates")
        instance_of(fast, "7")
    finally:
        go_on.set()
    assert zones(cloud, fast) == expected


def test_a_container_is_in_its_hosts_zone(private_model, make_charm):
    model, controller = private_model, private_model.controller
    model.run("add-machine", "-n", 2)
    model.wait()
    # The local cloud has no zones, so one is put where MAAS's would be.
    controller.run("stop-controller")
    with contextlib.closing(sqlite3.connect(controller.directory / "state.db")) as db, db:
        db.execute("UPDATE machine SET hardware = 'availability-zone=east' WHERE name = '1'")
    controller.run("start-controller")

    charm = make_charm(hooks={"install": 'status-set active "in $JUJU_AVAILABILITY_ZONE."'})
    model.deploy(charm, "-n", 4, "--to", "0,lxd:0,1,lxd:1")
    model.wait()
    assert {u["machine"]: u["workload-status"]["message"] for u in model.units().values()} == {
        "0": "in .",
        "0/lxd/0": "in .",
        "1": "in east.",
        "1/lxd/0": "in east.",
    }
    container = model.status()["machines"]["1"]["containers"]["1/lxd/0"]
    assert "availability-zone=east" in container["hardware"]
