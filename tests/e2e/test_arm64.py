"""The real arm64 binary, on lab containers that run it under qemu-user. See `make test-arm64`."""

import contextlib
import socket

import pytest

from support import REPO, Controller
from support.client import BINARY
from support.clouds import MaasCloud, instance_of
from support.lab import BASE
from support.lab_nodes import LabNodes
from support.releases import NEXT_BINARY, version_of, versions
from test_manual import Host

pytestmark = [pytest.mark.arm64, pytest.mark.slow]

ARM64 = REPO / "build/arm64/geas"
NEXT_ARM64 = REPO / "build/arm64/tests/next/geas"
QEMU = REPO / "build/qemu/usr/bin/qemu-aarch64-static"

# Since Linux 6.7 each user namespace has its own table of interpreters, which ends with it.
EMULATE = r"""
! grep -q '^ *0  *0 ' /proc/self/uid_map || { echo "this is the host's namespace" >&2; exit 1; }
mkdir /run/binfmt
mount -t binfmt_misc none /run/binfmt
printf %s ':arm64:M:18:\xb7\x00::/usr/bin/qemu-aarch64:PF' >/run/binfmt/register
mv /usr/bin/uname /usr/bin/uname.real
printf '%s\n' '#!/bin/sh' 'uname.real "$@" | sed s/x86_64/aarch64/' >/usr/bin/uname
chmod +x /usr/bin/uname
"""
# The hook tools come out of the agent's binary, so their ELF header gives its architecture.
READ_CODE = 'od -An -tx1 -j18 -N1 "$(command -v status-set)" | tr -d " "'
REPORT = f'status-set active "$({READ_CODE})"'
MACHINE_CODES = {"3e": "amd64", "b7": "arm64"}


def make_arm64(lab, container):
    lab.lxc("file", "push", "--mode=755", str(QEMU), f"{container}/usr/bin/qemu-aarch64")
    lab.shell(container, EMULATE)


class MixedNodes(LabNodes):
    def prepare(self, node):
        if node.architecture.startswith("arm64"):
            make_arm64(self.lab, self.container(node))


def runs(model):
    units = model.units().items()
    return {name: MACHINE_CODES[unit["workload-status"]["message"]] for name, unit in units}


@pytest.fixture
def cloud(lab, lab_client):
    with lab.network():
        listener = socket.create_server((lab.gateway, 0))
    with contextlib.closing(MaasCloud(lab_client, listener, MixedNodes(lab))) as cloud:
        for _ in range(2):
            cloud.maas.add_node(architecture="arm64/generic")
        cloud.write_client_files()
        yield cloud


def test_an_arm64_controller_serves_both_architectures(cloud, make_charm):
    client, new = cloud.client, f"{version_of(NEXT_BINARY)}.1"
    place = ["--bootstrap-base", BASE, "--bootstrap-constraints", "arch=arm64"]
    controller = Controller(client, "dev", *place, "--agent-binary", ARM64, cloud="metal")
    assert "arch=arm64" in controller.model("controller").status()["machines"]["0"]["hardware"]
    model = controller.add_model("work")
    charm = make_charm(hooks={"start": REPORT})
    model.deploy(charm, "usual")
    model.deploy(charm, "other", "--constraints", "arch=amd64")
    model.wait(180)
    assert runs(model) == {"usual/0": "arm64", "other/0": "amd64"}
    assert cloud.maas.nodes[instance_of(model, "0")].architecture == "arm64/generic"
    refusal = client.fails("enable-ha", "--constraints", "arch=amd64").stderr
    assert "the controller's architecture, arm64" in refusal
    assert "io_setup" in client.fails("enable-ha").stderr

    client.run("create-backup", "--filename", "saved.tar.gz")
    client.run("add-model", "later", "--no-switch")
    assert "--agent-binary" in client.fails("restore-backup", "saved.tar.gz").stderr
    client.run("restore-backup", "saved.tar.gz", "--agent-binary", ARM64, timeout=180)
    assert {m["short-name"] for m in client.json("models")["models"]} == {"controller", "work"}
    model.wait(180)

    assert "for amd64" in model.fails("upgrade-juju", "--agent-binary", NEXT_ARM64).stderr
    both = ["--agent-binary", NEXT_BINARY, "--agent-binary", NEXT_ARM64]
    model.run("upgrade-juju", *both, timeout=300)
    model.wait(180)
    assert set(versions(model).values()) == {new}
    for unit, expected in runs(model).items():
        assert MACHINE_CODES[model.exec(unit, READ_CODE).strip()] == expected

    controller.run("destroy-controller", "dev", "--destroy-all-models", "-y", timeout=180)
    cloud.assert_holds()


def test_an_arm64_host_joins_and_is_bootstrapped(lab, lab_client, make_charm):
    lab.launch("arm", "-c", "security.nesting=true")
    try:
        make_arm64(lab, "arm")
        target = f"root@{Host(lab_client, 'arm', 'root').address}"
        assert "--agent-binary" in lab_client.fails("bootstrap", f"manual/{target}").stderr
        lab_client.run("bootstrap", f"manual/{target}", "home", "--agent-binary", ARM64)
        stored = {f"{version_of(BINARY)}-{name}" for name in MACHINE_CODES.values()}
        assert set(lab_client.json("agent-binaries")) == stored
        lab_client.run("destroy-controller", "home", "--destroy-all-models", "--no-prompt")

        model = lab_client.local_controller().model()
        assert "sync-agent-binary" in model.fails("add-machine", f"ssh:{target}").stderr
        model.run("sync-agent-binary", "--file", ARM64)
        assert "created machine 0" in model.run("add-machine", f"ssh:{target}").stderr
        model.deploy(make_charm("app", hooks={"start": REPORT}), "--to", "0")
        model.wait(120)
        assert runs(model) == {"app/0": "arm64"}
    finally:
        lab.lxc("delete", "--force", "arm")
