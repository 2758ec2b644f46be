"""Containers on MAAS nodes, on networks that have no DHCP. The nodes are lab containers."""

import contextlib

import pytest

from support.clouds import instance_of
from support.lab import BASE
from support.lab_nodes import LabNodes, maas_in_lab

BRIDGE = "maas-db"


class TwoNetworks(LabNodes):
    """Sets up the second network as MAAS would. The lab's kernel may lack bonds and VLANs."""

    def prepare(self, node):
        name = self.container(node)
        held = node.interfaces[-1]
        self.lab.lxc("network", "attach", BRIDGE, name, "eth1", "eth1")
        script = ["ip link set eth1 up"]
        if held.type == "bridge":
            script += [
                f"ip link add {held.name} up type bridge",
                f"ip link set eth1 master {held.name}",
            ]
        script.append(f"ip address add {held.address}/24 dev {held.name}")
        self.lab.shell(name, " && ".join(script))


@pytest.fixture
def cloud(lab, lab_client):
    lab.lxc("network", "create", BRIDGE, "ipv4.address=none", "ipv6.address=none")
    try:
        with contextlib.closing(maas_in_lab(lab_client, lab, TwoNetworks(lab))) as cloud:
            yield cloud
    finally:
        lab.lxc("network", "delete", BRIDGE)


@pytest.mark.slow
def test_a_container_is_reached_at_its_reserved_address_in_the_bound_space(lab, cloud, make_charm):
    maas = cloud.maas
    maas.boot_subnet.space = "oam"
    db = maas.add_subnet("198.51.100.0/24", "db")
    host, other = maas.add_node("host"), maas.add_node("other")
    other.add_interface("eth1", db)
    host.add_interface("eth1", None)
    host.add_interface("br-db", db, "bridge", "eth1")

    controller = cloud.client.local_controller()
    cloud.add_to(controller, cloud.name, maas.url, cloud.key)
    model = cloud.model(controller)
    joined = "relation-get ingress-address >/var/tmp/peer"
    charm = make_charm(hooks={"ring-relation-joined": joined}, peers={"ring": {"interface": "r"}})
    with lab.image_server() as url:
        model.run("model-config", f"container-image-metadata-url={url}", f"default-base={BASE}")
        model.run("add-machine", "host")
        model.deploy(charm, "-n", 2, "--to", "lxd:0,other", "--bind", "oam ring=db")
        model.wait(400)

    (device,) = maas.devices.values()
    reserved = {subnet.space: interface.address for interface, subnet in device.links}
    container = model.status()["machines"]["0"]["containers"]["0/lxd/0"]
    assert (device.parent, container["dns-name"]) == (instance_of(model), reserved["oam"])
    assert sorted(container["ip-addresses"]) == sorted(reserved.values())
    assert model.exec("tiny/1", "cat /var/tmp/peer") == f"{reserved['db']}\n"
    for unit in ("tiny/0", "tiny/1"):
        model.exec(unit, 'ping -c1 -W20 -I eth1 "$(cat /var/tmp/peer)"')
    assert f"default via {lab.gateway} dev eth0" in model.exec("tiny/0", "ip route")

    model.run("remove-unit", "tiny/0", "--no-prompt")
    model.wait(120)
    assert not maas.devices
