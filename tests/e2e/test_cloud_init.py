"""Debian's real cloud-init runs our user data, on LXD and behind the MAAS stand-in."""

import contextlib
import json

import pytest

from fakes.snapd import INSTALL_SNAP
from support import Controller, eventually
from support.clouds import instance_of
from support.lab import BASE
from support.lab_nodes import CloudInitNodes, maas_in_lab

pytestmark = pytest.mark.slow

# As people write it. The last file cannot be written, which is an error early in cloud-init's run.
USER_DATA = """
ssh_pwauth: no
write_files:
  - {path: /etc/octal, permissions: 0640, content: "on\\n"}
  - {path: /etc/quoted, permissions: '0604', content: "0755"}
  - {path: /etc/binary, encoding: b64, content: /wBh}
  - path: /var/lib/cloud/scripts/per-instance/hold
    permissions: '0755'
    content: |
      #!/bin/sh
      apt-config dump Acquire::ftp::Proxy >/run/proxy-in-cloud-init
      until [ -e /run/go ]; do sleep 0.1; done
      echo cloud-init >>/run/order
  - {path: /etc/passwd/impossible}
preruncmd: ['echo preruncmd >>/run/order']
postruncmd: ['echo postruncmd >>/run/order']
"""
FTP_PROXY = "apt-ftp-proxy=http://ftp.invalid"


def await_step(model, step, machine="0"):
    def says(status):
        return status["machines"][machine]["machine-status"]["message"] == step

    model.wait_for(says, step, 180)
    assert f"is being prepared: {step}" in model.run("why", machine, check=False).stdout


def assert_user_data_ran(lab, model, container):
    eventually(lambda: "postruncmd" in lab.shell(container, "cat /run/order"), "postruncmd")
    script = """
    cat /run/order /etc/octal /etc/quoted; echo; od -An -tx1 /etc/binary
    stat -c %a /etc/octal /etc/quoted; sshd -T | grep ^passwordauth
    """
    assert lab.shell(container, script).split() == [
        *("cloud-init", "preruncmd", "postruncmd", "on", "0755", "ff", "00", "61"),
        *("640", "604", "passwordauthentication", "no"),
    ]
    assert "ftp.invalid" in lab.shell(container, "cat /run/proxy-in-cloud-init")
    assert "cloud-init had errors" in model.debug_log("--level", "WARNING")


@pytest.fixture
def model(lab_client):
    controller = lab_client.local_controller()
    controller.run("add-cloud", "localhost", "--controller", controller.name)
    model = controller.add_model("real", "lxd")
    yield model
    model.run("destroy-model", model.name, "--no-prompt")


def test_on_lxd_the_setup_waits_for_all_of_cloud_init_and_for_snapd(lab, model):
    keys = USER_DATA.replace(
        "preruncmd: [", f"preruncmd: [{json.dumps(INSTALL_SNAP + 'touch /var/lib/snapd/seeding')}, "
    )
    model.run(
        "model-config", f"lxd-image={lab.cloud_image}", f"cloudinit-userdata={keys}", FTP_PROXY
    )
    model.run("add-machine")
    await_step(model, "waiting for cloud-init")
    container = f"juju-{model.uuid[-6:]}-0"
    eventually(lambda: lab.shell(container, "ls /run | grep proxy-in || :"), "the last stage", 90)
    lab.shell(container, "touch /run/go")
    await_step(model, "waiting for snapd")
    lab.shell(container, "rm /var/lib/snapd/seeding")
    model.wait(120)
    assert_user_data_ran(lab, model, container)
    lab.shell(container, "snap install anything")


def test_a_cloud_init_that_will_never_run_is_not_waited_for(lab, model):
    lab.lxc("init", lab.cloud_image, "idle")
    try:
        # Its generator then says that it is enabled, and `cloud-init status --wait` never ends.
        empty = "[Unit]\nDescription=Nothing\n"
        for unit in ("cloud-init-local", "cloud-init", "cloud-config", "cloud-final"):
            path = f"idle/etc/systemd/system/{unit}.service"
            lab.lxc("file", "push", "-", path, stdin=empty)
        lab.lxc("publish", "idle", "--alias", "idle", "--compression", "none")
        model.run("model-config", "lxd-image=idle", "cloudinit-userdata=timezone: UTC")
        model.run("add-machine")
        model.wait(120)
        waiting = "timeout 5 cloud-init status --wait >/dev/null; echo $?"
        assert model.exec(0, waiting) == "124\n"
        assert "were not applied: timezone" in model.debug_log()
    finally:
        lab.lxc("delete", "idle")
        lab.lxc("image", "delete", "idle")


@pytest.fixture
def cloud(lab, lab_client):
    with (
        contextlib.closing(CloudInitNodes(lab)) as nodes,
        contextlib.closing(maas_in_lab(lab_client, lab, nodes)) as cloud,
    ):
        cloud.write_client_files()
        yield cloud


def test_a_controller_and_its_machines_on_maas(lab, cloud, make_charm):
    controller = Controller(cloud.client, "dev", "--bootstrap-base", BASE, cloud="metal")
    model = controller.add_model("work")
    # With the cloud's own defaults for apt, and the real archive.
    for command in ("model-defaults", "model-config"):
        model.run(command, "--reset", "enable-os-refresh-update,enable-os-upgrade")
    keys = f"cloudinit-userdata={USER_DATA}packages: [absent, sl]"
    model.run("model-config", keys, FTP_PROXY)
    model.deploy(make_charm("hello", hooks={"install": "apt-get -y install hello"}))

    model.wait_for(lambda status: status["machines"]["0"]["dns-name"], "the node's address", 120)
    container = CloudInitNodes.container(cloud.maas.nodes[instance_of(model)])
    lab.shell(container, "touch /run/go")
    await_step(model, "installing packages")
    model.wait(300)
    assert_user_data_ran(lab, model, container)
    warnings = model.debug_log("--level", "WARNING")
    assert "cannot install absent" in warnings and warnings.count(" failed with ") == 1
    assert "upgrading its packages" in model.exec(0, "cat /var/log/juju/machine-setup.log")
    assert model.exec(0, "ls /usr/games/sl; hello") == "/usr/games/sl\nHello, world!\n"
    assert model.status()["machines"]["0"]["machine-status"]["current"] == "running"
    assert model.run("ssh", "0", "id -un").stdout == "ubuntu\n"

    # Nobody else would hear that the script has failed.
    spoil = "cloudinit-userdata=preruncmd: ['touch /var/lib/juju/tools']"
    model.run("model-config", spoil, *cloud.client.defaults)
    model.run("add-machine")
    failure = model.fails("wait", "--timeout", "120s", timeout=150).stderr
    assert "could not be prepared" in failure and "cloud-init-output.log" in failure

    # cloud-init's own check of what we gave it.
    failed = CloudInitNodes.container(cloud.maas.nodes[instance_of(model, "1")])
    assert "Valid cloud-config" in lab.shell(failed, "cloud-init schema --system")
    controller.run("destroy-controller", "dev", "-y", "--destroy-all-models", timeout=180)
    cloud.assert_holds()
