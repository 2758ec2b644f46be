"""Against the stand-in for LXD: virtual machines, and the public image servers."""

import contextlib

import pytest

from fakes.lxd import Lxd
from support import Controller
from support.clouds import add_cloud, instance_of

UBUNTU = "https://cloud-images.ubuntu.com"
VIRTUAL = ("--constraints", "virt-type=virtual-machine")

pytestmark = pytest.mark.static


@contextlib.contextmanager
def model_on(controller, server="lxd"):
    with contextlib.closing(Lxd(controller.client.root / "lxd.socket", server)) as lxd:
        add_cloud(controller, "fake", {"type": server, "endpoint": lxd.endpoint})
        yield lxd, controller.add_model("work", "fake", "--config", "default-base=ubuntu@24.04")


def pulled(lxd):
    return [(s["server"], s["alias"].rpartition("/")[0], s["image_type"]) for s in lxd.pulls]


def test_each_stream_has_its_own_image_and_no_vm_reaches_loopback(client):
    with model_on(Controller(client)) as (lxd, model):
        for machine, stream in enumerate(("released", "daily", "released")):
            assert not model.run("model-config", f"image-stream={stream}").stderr
            model.run("add-machine")
            instance_of(model, str(machine))
        assert pulled(lxd) == [
            (f"{UBUNTU}/releases", "24.04", "container"),
            (f"{UBUNTU}/daily", "24.04", "container"),
        ]

        model.run("add-machine", *VIRTUAL)
        model.wait_for(lambda status: "api-address=IP" in str(status["machines"]["3"]))
        assert len(lxd.all("instances")) == 3


def test_incus_has_its_own_image_server(client):
    with model_on(Controller(client), "incus") as (lxd, model):
        model.run("add-machine")
        instance_of(model)
        server = "https://images.linuxcontainers.org"
        assert pulled(lxd) == [(server, "ubuntu/24.04/cloud", "container")]


def test_a_virtual_machine(lab_client):
    """The lab only lends the controller an address that is not loopback."""
    with model_on(lab_client.local_controller()) as (lxd, model):
        model.run("add-machine")
        instance_of(model)
        model.run("add-machine", *VIRTUAL)
        status = model.wait_for(lambda status: status["machines"]["1"].get("dns-name"))
        assert status["machines"]["1"]["dns-name"] == "192.0.2.7"
        assert "virt-type=virtual-machine" in status["machines"]["1"]["hardware"]
        assert [kind for _, _, kind in pulled(lxd)] == ["container", "virtual-machine"]
        assert len(lxd.gateway.seen("POST /1.0/instances$")) == 2

        alias = lxd.all("images/aliases")[0]["name"]
        model.run("model-config", f"lxd-image={alias}")
        model.run("add-machine", *VIRTUAL)
        refusal = "is for a container, and the machine is to be a virtual-machine"
        model.wait_for(lambda status: refusal in str(status["machines"]["2"]))


def test_a_controller_in_a_virtual_machine_needs_https(client):
    with contextlib.closing(Lxd(client.root / "lxd.socket")) as lxd:
        bootstrap = ("bootstrap", "lxd", "--bootstrap-constraints", VIRTUAL[1])
        env = {"LXD_SOCKET": str(client.root / "lxd.socket")}
        assert "with an https endpoint" in client.fails(*bootstrap, env=env).stderr
        assert not lxd.pulls
