"""Lost controllers on real clouds, replaced as docs/backup.md says."""

import contextlib
import shlex

import pytest

from support import Controller, eventually
from support.clouds import audit, instance_of
from support.cluster import await_states
from support.lab import BASE
from support.lab_nodes import maas_in_lab
from support.recipes import follow
from support.ssh import make_key

OWN_MACHINE = "On a machine that you make yourself"


@pytest.fixture
def hosts(lab, lab_client):
    """Makes a container with the user ops, and a host key of its own."""
    (lab_client.home / ".ssh").mkdir()
    public = shlex.quote(make_key(lab_client.home / ".ssh/id_ed25519"))
    names = set()

    def make(name, address=""):
        names.add(name)
        address = lab.launch(name, address=address)
        eventually(lambda: lab.shell(name, "ss -Hltn sport = 22"), "sshd", 60)
        lab.shell(
            name,
            "useradd -m ops; echo 'ops ALL=NOPASSWD:ALL' >/etc/sudoers.d/ops; mkdir ~ops/.ssh;"
            f" echo {public} >~ops/.ssh/authorized_keys;"
            " rm /etc/ssh/ssh_host_*; ssh-keygen -A; systemctl restart ssh",
        )
        return address

    yield make
    for name in names & lab.names():
        lab.lxc("delete", "--force", name)


@pytest.fixture
def on_lxd(lab, lab_client):
    controller = Controller(lab_client, "prod", "--bootstrap-base", BASE, cloud="lxd")
    yield controller
    lab_client.run("kill-controller", "prod", "--no-prompt", "--timeout", "0", check=False)


def own_instance(controller):
    return instance_of(controller.model("controller"))


def host_of(controller):
    return controller.address.rpartition(":")[0]


def assert_bare(lab, name):
    assert lab.shell(name, "ls -d /var/lib/juju 2>/dev/null || :") == ""
    eventually(lambda: not lab.shell(name, "pgrep 'jujud|geas' || :"), "the controller's exit")


@pytest.mark.slow
def test_on_lxd(lab, on_lxd, make_charm):
    client, model = on_lxd.client, on_lxd.add_model("work")
    model.deploy(make_charm("app"))
    model.wait(180)
    own, worker = own_instance(on_lxd), instance_of(model)
    client.run("create-backup", "--filename", "b.tgz")
    on_lxd.add_model("later")
    preview = follow(client, "On LXD", "b.tgz", "--dry-run").stdout
    assert "on its machine" in preview and "- forget model later" in preview
    follow(client, "On LXD", "b.tgz")

    lab.lxc("delete", "--force", own)
    assert "on a new instance" in follow(client, "On LXD", "b.tgz", "--dry-run").stdout
    assert own not in lab.names()
    follow(client, "On LXD", "b.tgz")
    assert model.exec("app/0", "hostname") == f"{worker}\n"
    assert client.run("ssh", "-m", "controller", "0", "hostname").stdout == f"{own}\n"
    assert audit(on_lxd)["ours"] == {own, worker}

    # Only a controller that has LXD's socket can destroy the worker.
    client.run("destroy-controller", "prod", "--destroy-all-models", "--no-prompt", timeout=300)
    assert not {own, worker} & lab.names()


@pytest.mark.slow
def test_a_cluster_on_lxd_that_has_lost_every_member(lab, on_lxd):
    client = on_lxd.client
    client.run("enable-ha", timeout=400)
    client.run("create-backup", "--filename", "b.tgz")
    own = on_lxd.model("controller")
    members = {machine["instance-id"] for machine in own.status()["machines"].values()}
    lab.lxc("delete", "--force", *members)

    follow(client, "On LXD", "b.tgz")
    assert list(await_states(on_lxd, "active")) == ["0"]
    own.run("remove-machine", "1", "2", "--force", "--no-prompt")
    own.wait(180)
    client.run("destroy-controller", "prod", "--no-prompt", timeout=300)
    assert not members & lab.names()


@pytest.mark.slow
def test_on_lxd_in_a_container_of_ones_own(lab, on_lxd, hosts):
    client, address = on_lxd.client, host_of(on_lxd)
    client.run("create-backup", "--filename", "b.tgz")
    lab.lxc("delete", "--force", own_instance(on_lxd))
    hosts("mine", address)
    before = lab.names()
    refusal = client.fails("restore-backup", "b.tgz").stderr
    assert f"instance mine has the address {address}" in refusal and "--to ssh:" in refusal
    assert lab.names() == before

    refusal = client.fails("restore-backup", "b.tgz", "--to", f"ssh:ops@{address}").stderr
    lab.lxc(*shlex.split(refusal.splitlines()[-1].replace("CONTAINER", "mine"))[1:])
    follow(client, OWN_MACHINE, "b.tgz", address=address)
    assert own_instance(on_lxd) == f"manual:{address}"

    # Without the mark, nothing proves that what is on the host is ours.
    lab.shell("mine", "mv /var/lib/juju/manual/mark /srv")
    said = client.fails("destroy-controller", "prod", "--no-prompt").stderr
    assert "still answers" in said and "destroyed" not in said
    lab.shell("mine", "mv /srv/mark /var/lib/juju/manual")
    client.run("destroy-controller", "prod", "--no-prompt")
    assert_bare(lab, "mine")


@pytest.mark.slow
def test_on_manual(lab, lab_client, hosts):
    address = hosts("first")
    controller = Controller(
        lab_client, "prod", "--add-model", "work", cloud=f"manual/ops@{address}"
    )
    lab_client.run("create-backup", "--filename", "b.tgz")
    lab.lxc("delete", "--force", "first")
    hosts("second", address)

    assert f"--to ssh:USER@{address}" in lab_client.fails("restore-backup", "b.tgz").stderr
    follow(lab_client, OWN_MACHINE, "b.tgz", "--dry-run", address=address)
    assert_bare(lab, "second")
    follow(lab_client, OWN_MACHINE, "b.tgz", address=address)
    assert controller.model("controller").status()["machines"]["0"]["hostname"] == "second"
    assert lab_client.run("ssh", "-m", "controller", "0", "hostname").stdout == "second\n"
    lab_client.run("destroy-controller", "prod", "--destroy-all-models", "--no-prompt")
    assert_bare(lab, "second")


@pytest.mark.slow
def test_on_maas(lab, lab_client):
    with contextlib.closing(maas_in_lab(lab_client, lab)) as cloud:
        cloud.write_client_files()
        controller = Controller(lab_client, "prod", "--bootstrap-base", BASE, cloud="metal")
        lost, address = cloud.maas.nodes[own_instance(controller)], host_of(controller)
        lab_client.run("create-backup", "--filename", "b.tgz")
        cloud.maas.hardware.power_off(lost)
        assert "still carries" in lab_client.fails("restore-backup", "b.tgz").stderr

        cloud.maas.finish_release(lost)
        assert "name it with --to" in lab_client.fails("restore-backup", "b.tgz").stderr
        while not (spare := [n for n in cloud.maas.nodes.values() if n.hostname == "node7"]):
            cloud.maas.add_node()
        spare[0].static_address = address
        follow(lab_client, "On MAAS", "b.tgz")
        assert audit(controller)["ours"] == {spare[0].system_id}
        lab_client.run("destroy-controller", "prod", "--no-prompt")
        cloud.assert_holds()
