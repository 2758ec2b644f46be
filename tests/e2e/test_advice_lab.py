"""The advice that needs real machines: LXD, containers, systemd and sshd."""

import shlex

import pytest

from support import Controller, eventually
from support.advice import follow
from support.clouds import instance_of
from support.cluster import await_states
from support.lab import BASE
from support.ssh import make_key

pytestmark = pytest.mark.slow


def test_a_stopped_lxd_machine_and_its_container_are_started(lab_client):
    lab = lab_client.lab
    controller = Controller(lab_client, "far", "--bootstrap-base", BASE, cloud="lxd")
    try:
        with lab.image_server() as images:
            model = controller.add_model("", "--config", f"container-image-metadata-url={images}")
            model.run("add-machine")
            model.run("add-machine", "lxd:0")
            model.wait(400)
        host = instance_of(model)
        container = model.status()["machines"]["0"]["containers"]["0/lxd/0"]["instance-id"]
        for machine in ("0", "0/lxd/0"):
            model.exec(machine, "echo kept >/srv/data")

        lab.shell(host, f"lxc stop --force {container}")
        eventually(lambda: "is stopped" in model.run("why").stdout, "the host's word", 120)
        follow(model, "START_MACHINE")

        lab.lxc("stop", "--force", host)
        eventually(lambda: "is stopped" in model.run("why").stdout, "LXD's word", 120)
        follow(model, "START_MACHINE")

        lab.shell(host, "systemctl stop jujud-machine-0")
        follow(model, "RESTART_SERVICE")

        lab.lxc("stop", "--force", instance_of(controller.model("controller")))
        assert "is switched on" in controller.run("start-controller", timeout=300).stderr
        model.wait(120)
        for machine in ("0", "0/lxd/0"):
            assert model.exec(machine, "cat /srv/data") == "kept\n"
    finally:
        lab_client.run("kill-controller", "far", "--no-prompt", check=False, timeout=300)


def test_a_members_controller_is_restarted_and_its_machine_started(lab_client):
    lab = lab_client.lab
    controller = Controller(lab_client, "far", "--bootstrap-base", BASE, cloud="lxd")
    try:
        controller.run("enable-ha", timeout=400)
        members = await_states(controller, "active", "standby", "standby")
        standby = next(m for n, m in members.items() if n != "0" and m["state"] == "standby")
        own = controller.model("controller")

        lab.shell(standby["instance-id"], "systemctl stop jujud-machine-0")
        follow(own, "RESTART_MEMBER")
        lab.lxc("stop", "--force", standby["instance-id"])
        follow(own, "START_MACHINE")
        await_states(controller, "active", "standby", "standby")
    finally:
        lab_client.run("kill-controller", "far", "--no-prompt", check=False, timeout=300)


def test_an_existing_hosts_agent_is_restarted_and_a_lost_host_given_up(lab_client):
    lab, name = lab_client.lab, "advised"
    (lab_client.home / ".ssh").mkdir()
    public = shlex.quote(make_key(lab_client.home / ".ssh/id_ed25519"))
    lab.launch(name)
    try:
        lab.shell(name, f"mkdir -p /root/.ssh; echo {public} >/root/.ssh/authorized_keys")
        eventually(lambda: lab.shell(name, "ss -Hltn sport = 22"), "sshd", 60)
        model = lab_client.local_controller().model()
        model.run("add-machine", f"ssh:root@{lab.address(name)}")
        model.wait()

        lab.shell(name, "systemctl stop jujud-machine-0")
        assert "switch its host on" in model.fails("start-machine", 0).stderr
        follow(model, "RESTART_SERVICE")

        lab.lxc("stop", "--force", name)
        with model.start("ssh", 0, "true") as ssh:
            assert "waiting for" in ssh.stderr.readline()
            ssh.terminate()
        model.run("remove-machine", 0, "--no-prompt")
        assert "remove-machine 0 --force" in model.run("why").stdout
        model.run("remove-machine", 0, "--force", "--no-wait", "--no-prompt")
        model.wait()
    finally:
        lab.lxc("delete", "--force", name)
