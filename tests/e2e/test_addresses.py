"""Real machines' addresses, on the system cloud: from the kernel to a related unit's hooks."""

import json
import subprocess

import pytest

from support import eventually
from support.charms import vendor

BACK, FRONT = "10.1.0.0/24", "10.2.0.0/24"

# Each hook leaves a line, with the address that the other side has given.
DISPATCH = """
hook=${JUJU_DISPATCH_PATH#hooks/}
case $hook in db-relation-changed) given=$(relation-get ingress-address);; esac
echo $hook $given >>/root/hooks
"""
# Tells each client where it came from.
SERVE = """
cat >/root/server.py <<'END'
import socket, sys
server = socket.create_server((sys.argv[1], 5432))
open("/run/listening", "w").close()
while True:
    peer, (source, _) = server.accept()
    with peer:
        peer.sendall(source.encode())
END
systemd-run --quiet python3 /root/server.py "$(network-get db --bind-address)"
until [ -e /run/listening ]; do sleep 0.02; done
"""
ASK = """python3 -c '
import socket, sys
try:
    print(socket.create_connection((sys.argv[1], 5432), 20).recv(99).decode(), end="")
except OSError as error:
    print(error.strerror, end="")' """
GIVEN = "$(relation-get -r $(relation-ids db) ingress-address db/0)"
# None of this is anything to report.
NOISE = """
ip link add one type veth peer name two; ip link set one up; ip link set two up
ip address add 169.254.9.9/24 dev one scope link
ip route add 192.0.2.0/24 dev eth0
ip address change 10.8.0.2/24 dev eth0 valid_lft 9000 preferred_lft 9000
"""
LIBRARIES = """PYTHONPATH=venv python3 -c '
import json, ops, pathlib
from charmhelpers.core import hookenv

model = ops.Model(ops.CharmMeta.from_charm_root("."), ops.model._ModelBackend())
found = {}
for name, key in [("db", model.get_relation("db")), ("admin", "admin")]:
    network = model.get_binding(key).network
    found[name] = [
        *(network.bind_address, network.ingress_address, *network.egress_subnets),
        *(network.interfaces[0].name, network.interfaces[0].subnet),
        hookenv.network_get_primary_address(name),
        hookenv.network_get(name)["bind-addresses"][0]["addresses"][0]["address"],
    ]
found["private"] = hookenv.unit_private_ip()
found["public"] = hookenv.unit_public_ip()
print(json.dumps(found, default=str))'
"""


def add_model(client):
    controller = client.bootstrap()
    return controller.add_model("net", "--config", "system-subnet=10.8.0.0/24")


@pytest.fixture
def charms(make_charm):
    db = {"db": {"interface": "sql"}}
    extra = {"extra-bindings": {"admin": None}}
    return (
        make_charm("db", dispatch=DISPATCH, provides=db, **extra),
        make_charm("web", dispatch=DISPATCH, requires=db),
    )


def new_hooks(model, *machines):
    """Those that have run on each since this was last asked."""
    model.wait()
    return [model.exec(m, "cat /root/hooks; : >/root/hooks").splitlines() for m in machines]


def test_an_address_that_comes_or_goes_reaches_the_related_unit(system_client, charms):
    model = add_model(system_client)
    for charm in charms:
        model.deploy(charm)
        model.wait()
    model.run("integrate", "db", "web")
    assert "db-relation-changed 10.8.0.2" in new_hooks(model, 0, 1)[1]

    model.exec(0, NOISE)
    assert new_hooks(model, 0, 1) == [[], []]
    assert list(model.status()["machines"]["0"]["network-interfaces"]) == ["eth0"]

    # A second address is news for the charm alone.
    model.exec(0, "ip address add 10.8.0.77/24 dev eth0")
    assert new_hooks(model, 0, 1) == [["config-changed"], []]
    machine = model.status()["machines"]["0"]
    assert machine["ip-addresses"] == ["10.8.0.2", "10.8.0.77"]
    assert machine["network-interfaces"]["eth0"]["ip-addresses"] == machine["ip-addresses"]
    network = json.loads(model.exec("db/0", "network-get db --format json"))
    assert network["ingress-addresses"] == machine["ip-addresses"]

    # As when a lease changes.
    model.exec(0, "sysctl -q net.ipv4.conf.eth0.promote_secondaries=1")
    model.exec(0, "ip address del 10.8.0.2/24 dev eth0")
    assert new_hooks(model, 0, 1) == [["config-changed"], ["db-relation-changed 10.8.0.77"]]
    assert model.unit("db/0")["public-address"] == "10.8.0.77"
    assert model.run("ssh", "db/0", "echo $SSH_CONNECTION").stdout.split()[2] == "10.8.0.77"


@pytest.mark.each_user
def test_traffic_takes_the_bound_network(system_client, charms):
    model = add_model(system_client)
    db, web = charms
    model.run("add-space", "back", BACK)
    model.run("add-space", "front")
    model.deploy(db, "--bind", "db=back admin=front")
    model.wait()
    model.deploy(web, "--bind", "back")
    model.run("add-machine")
    model.run("integrate", "db", "web")
    model.wait()

    def spaces(machine):
        devices = model.status()["machines"][machine]["network-interfaces"]
        return {name: device["space"] for name, device in devices.items()}

    assert spaces("0") == {"eth0": "alpha", "eth1": "back", "eth2": "front"}
    assert spaces("2") == {"eth0": "alpha"}
    assert list(model.status(BACK)["machines"]) == ["0", "1"]

    def assert_only_the_space_reaches_it():
        model.exec("db/0", SERVE)
        assert model.exec("web/0", ASK + GIVEN) == "10.1.0.3"
        assert model.exec(2, ASK + "10.1.0.2") == "No route to host"
        assert model.run("shell", "sh", "-c", ASK + "10.1.0.2").stdout.startswith("169.254.76.")

    assert_only_the_space_reaches_it()
    new_hooks(model, 0, 1)
    model.controller.run("stop-controller")
    model.controller.run("start-controller")
    assert not any(
        "-relation-" in hook or "config" in hook for hook in sum(new_hooks(model, 0, 1), [])
    )
    assert_only_the_space_reaches_it()


@pytest.mark.slow
def test_bindings_reach_the_charm_libraries_and_the_other_side(system_client, charms):
    model = add_model(system_client)
    db, web = charms
    for library in ("ops", "charmhelpers"):
        vendor(library, db / "venv")
    model.run("add-space", "back", BACK)
    model.run("add-space", "front", FRONT)
    model.deploy(db, "--bind", "front db=back")
    model.deploy(web)
    model.run("integrate", "db", "web")
    new_hooks(model, 0, 1)

    def seen(address, device, subnet):
        return [address, address, f"{address}/32", device, subnet, address, address]

    assert json.loads(model.exec("db/0", LIBRARIES)) == {
        "db": seen("10.1.0.2", "eth1", BACK),
        "admin": seen("10.2.0.2", "eth2", FRONT),
        "private": "10.2.0.2",
        "public": model.unit("db/0")["public-address"],
    }

    model.run("bind", "db", "db=front")
    assert new_hooks(model, 0, 1) == [["config-changed"], ["db-relation-changed 10.2.0.2"]]
    model.run("rename-space", "front", "fore")
    assert new_hooks(model, 0, 1) == [[], []]
    model.run("move-to-space", "fore", BACK)
    assert new_hooks(model, 0, 1) == [["config-changed"], ["db-relation-changed 10.1.0.2"]]

    model.exec(0, "ip link set eth1 down")
    assert new_hooks(model, 0, 1) == [["config-changed"], ["db-relation-changed 10.2.0.2"]]
    model.exec(0, "ip link set eth2 down")
    assert new_hooks(model, 0, 1) == [["config-changed"], ["db-relation-changed"]]
    assert "no network config" in model.fails("exec", "-u", "db/0", "network-get db").stdout


@pytest.mark.slow
@pytest.mark.each_user
def test_a_container_joins_a_space_whose_bridge_goes_with_its_last_machine(system_client, charms):
    model = add_model(system_client)
    assert "give a private IPv4 subnet" in model.fails("add-space", "x", "192.0.2.0/24").stderr
    model.run("add-space", "back", BACK)
    model.run("add-machine")
    model.deploy(charms[0], "--bind", "back", "--to", "lxd")
    model.wait()
    address = model.exec("db/0", "network-get db --bind-address").strip()
    model.exec("db/0", SERVE)
    assert model.exec(1, ASK + address).startswith("10.1.0.")

    keeper = next(pid for name, pid in system_client.keepers() if name.split("-")[2] == "0")

    def hub():
        enter = ["nsenter", f"--net=/proc/{keeper}/fd/64"]
        return subprocess.check_output([*enter, "ip", "route", "show", "table", "all"], text=True)

    model.run("remove-application", "db", "--no-prompt")
    model.wait()
    assert BACK in hub()
    model.run("remove-machine", 1, "--no-prompt")
    model.wait()
    assert BACK not in hub()


@pytest.mark.slow
def test_a_relation_across_models_gives_its_via(system_client, charms):
    offering = add_model(system_client)
    consuming = offering.controller.model()
    db, web = charms
    offering.deploy(db)
    offering.run("offer", "db:db")
    consuming.deploy(web)
    consuming.run("integrate", "web", "admin/net.db", "--via", "192.0.2.0/24")
    consuming.wait()

    own = consuming.unit("web/0")["public-address"]
    asked = "network-get db --egress-subnets --format json"
    assert json.loads(consuming.exec("web/0", asked)) == [f"{own}/32"]
    assert json.loads(consuming.exec("web/0", f"{asked} -r $(relation-ids db)")) == ["192.0.2.0/24"]
    given = "id=$(relation-ids db); relation-get -r $id egress-subnets $(relation-list -r $id)"
    assert offering.exec("db/0", given) == "192.0.2.0/24\n"

    offering.exec(0, "sysctl -q net.ipv4.conf.eth0.promote_secondaries=1")
    offering.exec(0, "ip address add 10.8.0.77/24 dev eth0; ip address del 10.8.0.2/24 dev eth0")
    eventually(lambda: consuming.exec("web/0", f"echo {GIVEN}") == "10.8.0.77\n")
