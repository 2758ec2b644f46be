"""Spaces on real LXD, with two bridges: the lab's own in alpha, and another in `storage`."""

from ipaddress import ip_address, ip_network

import pytest

from support import eventually
from support.clouds import instance_of
from support.lab import BASE
from support.lab_networks import bridge

STORAGE = "10.77.1.0/24"
PAYLOAD = 4 << 20
ENDPOINTS = {"data": {"interface": "data"}, "admin": {"interface": "admin"}}

# It listens only where it is bound, and says who called.
SERVER = """
import socket, sys
with socket.create_server((sys.argv[1], 8000)) as server:
    while True:
        link, (caller, _) = server.accept()
        with link:
            link.makefile("rb").read()
            link.sendall(caller.encode())
"""
CLIENT = f"""
import socket, sys
with socket.create_connection((sys.argv[1], 8000), 2) as link:
    link.sendall(bytes({PAYLOAD}))
    link.shutdown(socket.SHUT_WR)
    print(link.recv(100).decode())
"""
START = """
for endpoint in data admin; do
    systemd-run python3 "$PWD/server.py" "$(network-get $endpoint --bind-address)"
done
"""


@pytest.fixture
def model(lab, lab_client):
    with bridge(lab, "storagebr0", STORAGE.rpartition(".")[0]):
        controller = lab_client.local_controller()
        controller.run("add-cloud", "lxd", "--controller", "local")
        model = controller.add_model("work", "lxd", "--config", f"default-base={BASE}")
        model.run("add-space", "storage", STORAGE)
        yield model
        model.run("destroy-model", "work", "--no-prompt", "--force", timeout=180)


def in_storage(address):
    return ip_address(address.strip()) in ip_network(STORAGE)


def received(lab, instance):
    """Bytes by interface, as LXD counts them."""
    network = lab.query(f"/1.0/instances/{instance}/state")["network"]
    return {name: nic["counters"]["bytes_received"] for name, nic in network.items()}


def test_traffic_takes_the_bound_network(lab, model, make_charm):
    _, space = model.json("spaces")["spaces"]
    assert space["subnets"][STORAGE]["provider-id"] == f"subnet-storagebr0-{STORAGE}"

    server = make_charm(
        "server", hooks={"start": START}, files={"server.py": SERVER}, provides=ENDPOINTS
    )
    client = make_charm("client", files={"client.py": CLIENT}, requires=ENDPOINTS)
    for charm in (server, client):
        model.deploy(charm, "--bind", "data=storage")
    for endpoint in ENDPOINTS:
        model.run("integrate", f"client:{endpoint}", "server")
    model.wait(120)
    assert " ERROR " not in model.debug_log()
    instance = instance_of(model, "0")
    assert not in_storage(model.unit("server/0")["public-address"])

    def send(endpoint):
        address = f"relation-get -r $(relation-ids {endpoint}) ingress-address server/0"
        return model.exec("client/0", f"python3 client.py $({address}) || echo unreachable").strip()

    def carriers(endpoint):
        start = received(lab, instance)
        caller = eventually(lambda: send(endpoint).replace("unreachable", ""), "the server")
        end = received(lab, instance)
        return in_storage(caller), [nic for nic in end if end[nic] - start[nic] >= PAYLOAD]

    assert carriers("data") == (True, ["eth1"])
    assert carriers("admin") == (False, ["eth0"])

    lab.shell(instance, "ip link set eth1 down")
    assert not in_storage(send("admin"))
    assert "dev eth0" in lab.shell(instance, "ip route get 192.0.2.1")


def test_an_excluded_space_is_not_joined_by_a_profile(lab, model):
    lab.lxc("profile", "device", "add", "default", "extra", "nic", "network=storagebr0")
    try:
        model.run("add-machine", "--constraints", "spaces=^storage")
        refusal = "put extra on that space's bridge storagebr0"
        model.wait_for(
            lambda status: refusal in status["machines"]["0"]["machine-status"].get("message", "")
        )
    finally:
        lab.lxc("profile", "device", "remove", "default", "extra")


@pytest.mark.slow
def test_a_container_has_a_nic_in_each_of_its_spaces(lab, model, make_charm):
    def addresses(machine):
        shown = model.status()["machines"]["0"]["containers"][machine]["network-interfaces"]
        return {name: (nic["space"], nic["ip-addresses"][0]) for name, nic in shown.items()}

    def host_reaches_all():
        nics = [*addresses("0/lxd/1").values(), *addresses("0/lxd/2").values()]
        script = "".join(f"ping -c1 -W2 {address} 2>&1 || :\n" for _, address in nics)
        return lab.shell(host, script).count(" 1 received") == 3

    model.run("add-machine", "--constraints", "spaces=storage")
    model.run("add-machine", "lxd:0")
    refusal = (
        'no obvious space for container "0/lxd/0", host machine has spaces: "alpha", "storage"'
    )
    eventually(lambda: refusal in model.run("why", "0/lxd/0", check=False).stdout, refusal, 120)
    model.run("remove-machine", "0/lxd/0", "--no-prompt")

    # Only apt and the image server are reached, and directly.
    proxy, direct = "http://proxy.invalid:3128", lab.gateway
    model.run("model-config", f"juju-https-proxy={proxy}", f"juju-no-proxy={direct}")
    with lab.image_server() as url:
        model.run("model-config", f"container-image-metadata-url={url}")
        model.deploy(make_charm(provides=ENDPOINTS), "--bind", "data=storage", "--to", "lxd:0")
        model.run("add-machine", "lxd:0", "--constraints", "spaces=storage")
        model.wait(400)

    host = instance_of(model, "0")
    assert [space for space, _ in addresses("0/lxd/1").values()] == ["alpha", "storage"]
    assert [space for space, _ in addresses("0/lxd/2").values()] == ["storage"]
    assert in_storage(model.exec("tiny/0", "network-get data --bind-address"))
    assert host_reaches_all()
    get = "for key in https ignore_hosts; do lxc config get core.proxy_$key; done"
    assert lab.shell(host, get).split() == [proxy, direct]
    model.run("model-config", "--reset", "juju-https-proxy")
    eventually(lambda: not lab.shell(host, get).strip(), "LXD to lose the proxy")

    lab.shell(host, "sync")
    lab.lxc("restart", "--force", host)
    eventually(host_reaches_all, "the host's routes", 180)
    model.wait(180)
    model.run("remove-machine", "0/lxd/1", "0/lxd/2", "--no-prompt", "--force")
    model.wait(120)
    assert "geas-lxd" not in lab.shell(host, "ip link")
