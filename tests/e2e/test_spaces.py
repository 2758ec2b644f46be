"""Spaces, from a cloud's listing to its machines. tests/unit/test_model_spaces.c has the rules."""

import contextlib

import pytest

from support.clouds import MaasCloud, instance_of


@pytest.fixture
def cloud(client):
    with contextlib.closing(MaasCloud(client)) as cloud:
        yield cloud


def test_a_binding_straight_after_add_model_chooses_the_node(cloud):
    subnet = cloud.maas.add_subnet("10.20.0.0/24", "Fast Storage", vid=20)
    cloud.maas.add_node()
    wired = cloud.maas.add_node(cpu_count=8)
    wired.add_interface("eth1", subnet)
    model = cloud.model(cloud.controller())

    model.deploy("probe", "--bind", "out=fast-storage")
    assert instance_of(model) == wired.system_id

    cloud.maas.add_subnet("10.30.0.0/24", "dmz", vid=30)
    assert "dmz" not in model.json("spaces", "--short")["spaces"]
    model.run("reload-spaces")
    assert model.json("show-space", "dmz")["space"]["subnets"][0]["vlan-tag"] == 30


def test_a_restart_does_not_list_subnets_again(cloud):
    cloud.maas.add_subnet("10.20.0.0/24", "storage", vid=20)
    controller = cloud.controller()
    model = cloud.model(controller)
    known = model.json("subnets")

    cloud.maas.add_subnet("10.30.0.0/24", "dmz", vid=30)
    controller.run("stop-controller")
    controller.run("start-controller")
    model.wait()
    assert model.json("subnets") == known
