"""MAAS, against the stand-in, with lab containers for its nodes."""

import contextlib

import pytest

from fakes.maas import Status
from support import Controller
from support.clouds import audit, instance_of
from support.lab import BASE
from support.lab_nodes import LabNodes, maas_in_lab


@pytest.fixture
def cloud(lab, lab_client):
    with contextlib.closing(maas_in_lab(lab_client, lab)) as cloud:
        cloud.write_client_files()
        yield cloud


def bootstrap(cloud, *args):
    return Controller(cloud.client, "dev", "--bootstrap-base", BASE, *args, cloud="metal")


def test_a_controller_and_its_machines_on_maas(lab, cloud, make_charm):
    """Field case 6."""
    controller = bootstrap(cloud, "--to", "node3")
    model = controller.add_model("work")
    strangers = cloud.add_strangers(model)
    model.deploy(make_charm("hello", hooks={"start": "status-set active $JUJU_AVAILABILITY_ZONE"}))
    model.wait(180)
    assert model.unit("hello/0")["workload-status"]["message"] == "default"
    node = cloud.maas.nodes[instance_of(model)]
    machine = model.status()["machines"]["0"]
    assert (machine["dns-name"], machine["machine-status"]["current"]) == (node.address, "running")
    assert audit(controller) == {"ours": {"n00003", node.system_id}, "others": strangers}

    assert "machine 0 (instance n00003)" in model.run("destroy-environment", "-y").stdout
    cloud.assert_holds("n00003")
    assert "(instance n00003)" in controller.run("destroy-controller", "dev", "-y").stdout
    cloud.assert_holds()
    assert not list(cloud.client.data.glob("bootstrap/*"))


def test_a_dead_controller_on_maas_is_killed_by_its_marks(lab, cloud):
    controller = bootstrap(cloud)
    model = controller.add_model("work")
    cloud.add_strangers(model)
    cloud.maas.hardware = None
    model.run("add-machine")
    ours = instance_of(model)
    half_made = cloud.maas.hand_over(cloud.maas.add_node(), "operator", Status.ALLOCATED, "geas:?")
    cloud.protect(half_made.system_id)

    lab.shell(LabNodes.container(cloud.maas.nodes["n00001"]), "systemctl stop jujud-machine-0")
    result = controller.run("kill-controller", "dev", "-y")
    assert f"will remove instance {ours}" in result.stdout
    assert f"will keep instance {half_made.system_id}" in result.stdout
    cloud.assert_holds()
