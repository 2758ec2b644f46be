"""Clusters whose members are real machines, each with its own network namespace and systemd."""

import shlex

import pytest

from support import Controller, eventually
from support.cluster import await_states, insist
from support.lab import BASE
from support.ssh import make_key

WHOLE = ("active", "standby", "standby")
ONE_DOWN = ("active", "standby", "down")


def test_a_cluster_on_lxd_outlives_and_replaces_its_first_machine(lab_client):
    lab = lab_client.lab
    controller = Controller(lab_client, "far", "--bootstrap-base", BASE, cloud="lxd")
    uuid = controller.client_file("controllers.yaml")["uuid"]
    try:
        controller.run("enable-ha", timeout=400)
        first = await_states(controller, *WHOLE)["0"]["instance-id"]
        lab.lxc("stop", "--force", first)
        assert await_states(controller, *ONE_DOWN)["0"]["state"] == "down"

        # The new active member reaches LXD, and its agents are of a machine that it made.
        own = controller.model("controller")
        insist(own, "remove-machine", "0", "--force", "--no-prompt")
        controller.run("enable-ha", timeout=400)
        assert set(await_states(controller, *WHOLE)) == {"1", "2", "3"}
        insist(own, "wait")
        assert own.run("ssh", "3", "systemctl is-active jujud-machine-0").stdout == "active\n"
        controller.run("destroy-controller", "far", "--no-prompt", timeout=300)
    finally:
        lab_client.run("kill-controller", "far", "--no-prompt", check=False, timeout=300)
    assert uuid not in lab.lxc("query", "/1.0/instances?recursion=1")


@pytest.mark.slow
def test_a_cluster_on_existing_hosts_is_restored_and_leaves_nothing(lab_client, tmp_path):
    lab, names = lab_client.lab, ["host-a", "host-b", "host-c"]
    (lab_client.home / ".ssh").mkdir()
    public = shlex.quote(make_key(lab_client.home / ".ssh/id_ed25519"))
    try:
        for name in names:
            lab.lxc("launch", lab.image, name)
        first, *others = [lab.address(name) for name in names]
        for name in names:
            lab.shell(name, f"mkdir -p /root/.ssh; echo {public} >/root/.ssh/authorized_keys")
            eventually(lambda name=name: lab.shell(name, "ss -Hltn sport = 22"), "sshd", 60)

        controller = Controller(lab_client, "held", cloud=f"manual/root@{first}")
        own = controller.model("controller")
        assert "the manual cloud makes no machines" in controller.fails("enable-ha").stderr
        for address in others:
            own.run("add-machine", f"ssh:root@{address}")
        said = controller.run("enable-ha", "--to", "1,2", timeout=300).stdout
        assert said == "maintaining machines: 0\nconverting machines: 1, 2\n"
        await_states(controller, *WHOLE)

        archive = tmp_path / "backup.tar.gz"
        insist(controller, "create-backup", "--filename", archive)
        controller.run("restore-backup", archive, timeout=300)
        assert list(await_states(controller, "active")) == ["0"]
        insist(own, "wait")
        controller.run("enable-ha", "--to", "1,2", timeout=300)
        await_states(controller, *WHOLE)

        controller.run("destroy-controller", "held", "--no-prompt", timeout=300)
        for name in names:
            assert lab.shell(name, "ls -d /var/lib/juju 2>/dev/null || :") == ""
            eventually(lambda name=name: not lab.shell(name, "pgrep 'jujud|geas' || :"), "exits")
    finally:
        lab.lxc("delete", "--force", *(set(names) & lab.names()))
