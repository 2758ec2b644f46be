"""Storage: its hooks, its commands, and what becomes of the data."""

import contextlib
import json
import math
import re
import shutil
import sqlite3

import jubilant
import pytest
import yaml

from fakes.gateway import refuse
from support import REPO, eventually
from support.clouds import LxdCloud, audit, crash
from support.lab import BASE
from support.libraries import message_of, settled, with_ops

DATA = {"type": "filesystem", "location": "/srv/my data", "minimum-size": "10M"}
LOGS = {"type": "filesystem", "multiple": {"range": "0-2"}}


def probe_with(directory, **stores):
    charm = shutil.copytree(REPO / "tests/charms/probe", directory / "probe", dirs_exist_ok=True)
    metadata = yaml.safe_load((charm / "metadata.yaml").read_text())
    (charm / "metadata.yaml").write_text(yaml.safe_dump({**metadata, "storage": stores}))
    return charm


def holders(model):
    """The unit that has each storage, or None."""
    storage = model.json("storage").get("storage", {})
    return {
        n: next(iter(s.get("attachments", {}).get("units", [])), None) for n, s in storage.items()
    }


def storage_hooks(model, unit):
    records = model.probe.records(unit)
    return [(r.name, r.env["JUJU_STORAGE_ID"]) for r in records if "-storage-" in r.name]


def data_directories(model, machine=0):
    return len(list(model.machine_path(machine, "/var/lib/juju/volumes").iterdir()))


def test_a_units_storage_from_install_to_removal(model, tmp_path):
    model.probe.script("probe", "install", "echo kept >'/srv/my data/file'; storage-list")
    model.probe.script("probe", "data-storage-attached", "storage-get --format json")
    model.probe.script("probe", "remove", "cat '/srv/my data/file'; storage-list")
    model.deploy(probe_with(tmp_path, data=DATA, logs=LOGS), "--storage", "logs=tmpfs,1M")
    model.wait()
    assert model.probe.hooks("probe/0")[:3] == [
        "data-storage-attached",
        "logs-storage-attached",
        "install",
    ]
    assert model.probe.output("probe/0", "install") == "data/0\nlogs/1\n"
    assert yaml.safe_load(model.probe.output("probe/0", "data-storage-attached")) == {
        "kind": "filesystem",
        "location": "/srv/my data",
    }
    fill = "head -c 2M /dev/zero 2>&1 >$(storage-get -s logs/1 location)/big || true"
    assert "No space left" in model.exec("probe/0", fill)

    shown = jubilant.Status._from_dict(model.status()).storage
    assert (shown.storage["data/0"].status.current, shown.storage["data/0"].persistent) == (
        "attached",
        False,
    )
    logs = shown.filesystems["0/1"]
    assert (logs.storage, logs.pool, logs.size) == ("logs/1", "tmpfs", 1)
    assert logs.attachments.machines["0"].mount_point == "/var/lib/juju/storage/logs/1"
    assert model.json("show-storage", "data/0") == {
        "data/0": model.status()["storage"]["storage"]["data/0"]
    }
    assert "/srv/my data" in model.run("status", "--storage").stdout
    assert "Storage" not in model.run("status").stdout
    exported = yaml.safe_load(model.run("export-bundle").stdout)["applications"]["probe"]
    assert exported["storage"] == {"data": "rootfs,1,10M", "logs": "tmpfs,1,1M"}

    for arguments, message in [
        (["detach-storage", "data/0"], "cannot detach, storage is singular"),
        (["remove-storage", "logs/1"], "storage is attached"),
        (["remove-storage", "logs/1", "--force", "--no-destroy"], "does not support releasing"),
        (["remove-storage", "data/1"], 'instance "data/1" not found'),
        (["add-storage", "probe/0", "logs=2"], "exceeding the maximum of 2"),
        (["add-storage", "probe/0", "logs=lxd"], 'pool "lxd" not found'),
        (["add-storage", "probe/0", "logs=1G,2G"], "size is already set"),
        (["add-storage", "probe/0", "other"], 'charm storage "other" not found'),
        (["add-unit", "probe", "--to", "0"], "has storage data/0 at /srv/my data already"),
        (
            ["deploy", tmp_path / "probe", "small", "--storage", "data=1M"],
            "minimum storage size is 10 MB",
        ),
        (
            ["refresh", "probe", "--path", probe_with(tmp_path / "less", data=DATA)],
            "which is in use",
        ),
    ]:
        assert message in model.fails(*arguments).stderr
    assert "logs/2 to probe/0" in model.run("add-storage", "probe/0", "logs", "--dry-run").stdout
    assert holders(model) == {"data/0": "probe/0", "logs/1": "probe/0"}

    # Without a pause between them, each command decides as if the last had finished.
    model.probe.forget()
    model.probe.block("probe", "logs-storage-detaching")
    model.run("detach-storage", "logs/1")
    model.probe.wait_for("probe/0", "logs-storage-detaching")
    assert "storage logs/1 is waiting for probe/0 to let go" in model.run("why", check=False).stdout
    model.run("add-storage", "probe/0", "logs=rootfs,2")
    model.run("remove-storage", "logs/1")
    model.run("detach-storage", "logs/2")
    model.run("attach-storage", "probe/0", "logs/2")
    model.probe.release("probe", "logs-storage-detaching")
    model.wait()
    assert sorted(storage_hooks(model, "probe/0")) == [
        ("logs-storage-attached", "logs/2"),
        ("logs-storage-attached", "logs/3"),
        ("logs-storage-detaching", "logs/1"),
    ]
    assert data_directories(model) == 3
    assert "already removed" in model.run("remove-storage", "logs/1").stdout

    # The data outlives its unit, but not its machine.
    plan = model.run("remove-unit", "probe/0", "--dry-run").stdout
    assert "remove storage data/0: it cannot leave machine 0" in plan and "keep storage" not in plan
    model.probe.forget()
    plan = model.run("remove-unit", "probe/0", "--keep-machine", "--no-prompt").stdout
    assert "will detach storage data/0" in plan
    assert (
        "cannot leave machine 0"
        in model.fails("add-unit", "probe", "--attach-storage", "data/0").stderr
    )
    model.probe.script("probe", "install", "cat '/srv/my data/file'")
    model.run("add-unit", "probe", "--to", "0", "--attach-storage", "data/0")
    model.wait()
    teardown = ["data-storage-detaching", *2 * ["logs-storage-detaching"], "stop", "remove"]
    assert model.probe.hooks("probe/0") == teardown
    assert model.probe.output("probe/0", "remove") == "kept\n"
    assert model.probe.output("probe/1", "install") == "kept\n"
    assert holders(model) == {
        "data/0": "probe/1",
        "logs/2": None,
        "logs/3": None,
        "logs/4": "probe/1",
    }

    model.run("remove-unit", "probe/1", "--keep-machine", "--destroy-storage", "--no-prompt")
    model.wait()
    assert data_directories(model) == 2
    assert list(model.machine_path(0, "/srv/my data").iterdir()) == []
    model.run("remove-machine", "0", "--no-prompt")
    model.wait()
    assert holders(model) == {}


def test_storage_that_cannot_be_attached_says_why(model, tmp_path):
    model.run("add-machine")
    model.wait()
    model.exec(0, "mkdir '/srv/my data'; echo mine >'/srv/my data/file'")
    disks = {"type": "block", "multiple": {"range": "0+"}}
    model.deploy(probe_with(tmp_path, data=DATA, disks=disks))
    status = model.wait_for(
        lambda s: s["storage"]["storage"]["data/0"]["status"]["current"] == "error"
    )
    assert "is not empty" in status["storage"]["storage"]["data/0"]["status"]["message"]
    assert (
        "because storage data/0 could not be attached"
        in model.run("why", "probe/0", check=False).stdout
    )
    assert model.probe.hooks("probe/0") == []

    # Nothing of the user's goes with the storage, and the unit no longer waits for it.
    model.run("remove-storage", "data/0", "--force")
    model.wait()
    assert model.exec(0, "cat '/srv/my data/file'") == "mine\n"
    assert model.probe.hooks("probe/0")[0] == "install"

    model.run("add-storage", "probe/0", "disks")
    error = model.fails("wait").stderr
    assert "cannot have loop devices" in error and "geas remove-storage --force disks/1" in error
    assert model.json("storage", "--volume")["volumes"]["0/1"]["status"]["current"] == "error"
    model.run("remove-storage", "disks/1", "--force")
    model.wait()


def test_pools(model, tmp_path):
    model.run("create-storage-pool", "memory", "tmpfs")
    model.run("model-config", "storage-default-filesystem-source=memory")
    assert list(model.json("storage-pools", "--provider", "tmpfs")) == ["memory", "tmpfs"]
    bundle = {"applications": {"probe": {"charm": "./probe", "storage": {"data": "20M"}}}}
    (tmp_path / "bundle.yaml").write_text(yaml.safe_dump(bundle))
    probe_with(tmp_path, data=DATA)
    model.deploy(tmp_path / "bundle.yaml")
    assert "data: memory,1,20M" in model.run("export-bundle").stdout
    for arguments, message in [
        (["remove-storage-pool", "memory"], "in use; application probe has it"),
        (["remove-storage-pool", "rootfs"], "not found"),
        (["create-storage-pool", "memory", "loop"], "cannot overwrite"),
        (["create-storage-pool", "cloudy", "ebs"], 'provider "ebs" not found'),
        (["update-storage-pool", "rootfs", "size=1"], "a built-in one cannot be changed"),
    ]:
        assert message in model.fails(*arguments).stderr
    model.run("remove-application", "probe", "--no-prompt")
    model.run("remove-storage-pool", "memory")
    assert "memory" not in model.run("storage-pools").stdout


@pytest.mark.each_user
def test_storage_is_back_before_the_first_hook_after_a_reboot(private_model, tmp_path):
    model, controller = private_model, private_model.controller
    model.probe.script("probe", "install", "echo kept >'/srv/my data/file'")
    model.probe.script("probe", "start", "cat '/srv/my data/file'")
    model.deploy(probe_with(tmp_path, data=DATA))
    manuals = {"type": "filesystem", "location": "/srv/manuals", "read-only": True}
    newer = model.client.reachable(probe_with(tmp_path, data=DATA, manuals=manuals))
    model.run("refresh", "probe", "--path", newer, "--storage", "manuals=tmpfs")
    model.wait()
    model.probe.forget()
    controller.run("stop-controller")
    controller.run("start-controller")
    model.wait()
    assert model.probe.hooks("probe/0")[0] == "start" and storage_hooks(model, "probe/0") == []
    assert model.probe.output("probe/0", "start") == "kept\n"
    assert "Read-only" in model.exec("probe/0", "touch /srv/manuals/file 2>&1 || true")


def test_a_refresh_adds_storage_only_if_the_charm_needs_more(model, tmp_path):
    def needing(count):
        return probe_with(tmp_path, logs={**LOGS, "multiple": {"range": f"{count}-3"}})

    model.deploy(needing(1))
    model.run("remove-storage", "logs/0", "--force")
    model.run("refresh", "probe", "--path", needing(1))
    model.wait()
    assert holders(model) == {}
    model.run("refresh", "probe", "--path", needing(2))
    model.wait()
    assert holders(model) == {"logs/1": "probe/0", "logs/2": "probe/0"}


def test_storage_with_ops(juju, tmp_path):
    juju.cli("create-storage-pool", "memory", "tmpfs")
    juju.deploy(
        with_ops("tests/charms/ops-ledger", tmp_path), "book", storage={"data": "memory,1M"}
    )
    settled(juju)
    juju.cli("remove-unit", "book/0", "--keep-machine", "--no-prompt")
    juju.add_unit("book", to="0", attach_storage="data/0")
    assert message_of(settled(juju), "book/1").split("; ") == [
        "scratch-space/2",
        "book/0 took data/0",
        "book/0 left data/0",
        "book/1 took data/0",
    ]
    juju.remove_application("book", destroy_storage=True)
    assert settled(juju).storage.storage == {}


@pytest.mark.slow
def test_updating_a_cloud_ends_a_volumes_back_off(lab, lab_client, make_charm):
    with contextlib.closing(LxdCloud(lab_client, lab)) as cloud:
        controller = cloud.controller()
        model = cloud.model(controller)
        cloud.gateway.inject("POST .*/volumes/custom", refuse(403), math.inf)
        model.deploy(make_charm(storage={"data": DATA}), "--base", BASE, "--storage", "data=lxd")
        eventually(lambda: "could not be attached" in model.run("why").stdout, "a failure", 120)

        # As after many failures.
        controller.run("stop-controller")
        with contextlib.closing(sqlite3.connect(controller.directory / "state.db")) as db, db:
            db.execute("UPDATE storage SET retry_at = retry_at + 3600000")
        cloud.gateway.heal()
        controller.run("start-controller")
        assert "could not be attached" in model.run("why").stdout

        clouds = json.dumps({"clouds": {cloud.name: cloud.definition | {"description": "new"}}})
        controller.run("update-cloud", cloud.name, "-f", "-", "-c", controller.name, stdin=clouds)
        model.wait()
        controller.run("destroy-model", "work", "--destroy-storage", "--no-prompt")


def test_lxd_volumes_move_and_go_only_with_our_mark(lab, lab_client, make_charm):
    controller = lab_client.local_controller()
    controller.run("add-cloud", "localhost", "--controller", controller.name)
    model = controller.add_model("volumes", "lxd")
    charm = make_charm(
        hooks={
            "data-storage-attached": 'echo "$JUJU_UNIT_NAME" >>"$JUJU_STORAGE_LOCATION/held"',
            "logs-storage-detaching": "while [ -e /run/hold ]; do sleep 1; done",
        },
        storage={"data": DATA, "logs": {"type": "filesystem", "multiple": {"range": "0+"}}},
    )
    prefix = f"juju-{model.uuid[-6:]}-filesystem-"

    def volumes():
        return {name.removeprefix(prefix): config for name, config in lab.volumes(prefix).items()}

    model.deploy(charm, "--base", BASE, "--storage", "data=lxd")
    model.run("add-storage", "tiny/0", "logs=lxd,3")
    model.wait(200)
    assert sorted(volumes()) == ["0", "1", "2", "3"]
    assert model.uuid in volumes()["0"].values()

    model.run("remove-unit", "tiny/0", "--no-prompt")
    model.run("add-unit", "tiny", "--attach-storage", "data/0")
    model.run("add-storage", "tiny/1", "logs=rootfs")
    model.wait(200)
    assert list(model.status()["machines"]) == ["1"]
    assert model.exec("tiny/1", "cat '/srv/my data/held'") == "tiny/0\ntiny/1\n"

    # At boot, a directory is mounted by systemd, and needs no controller.
    instance = model.status()["machines"]["1"]["instance-id"]
    model.exec("tiny/1", "echo kept >/var/lib/juju/storage/logs/4/file")
    controller.run("stop-controller")
    lab.lxc("restart", "--force", instance)
    read = "cat /var/lib/juju/storage/logs/4/file 2>/dev/null || true"
    eventually(lambda: lab.shell(instance, read) == "kept\n", "the mount", 60)
    controller.run("start-controller")

    # One is destroyed, one released, and one has been replaced by a stranger's.
    lab.lxc("storage", "volume", "delete", "juju", f"{prefix}3")
    lab.lxc("storage", "volume", "create", "juju", f"{prefix}3")
    report = audit(controller)
    assert report["ours"] == {instance, *(f"juju:{prefix}{number}" for number in "012")}
    assert report["missing"] == {f"juju:{prefix}3"} <= report["others"]
    assert re.search(
        rf"ours +localhost +juju:{prefix}0 +volumes +data/0", model.run("audit").stdout
    )
    model.run("remove-storage", "logs/1", "logs/3")
    assert f"juju:{prefix}2" in model.run("remove-storage", "logs/2", "--no-destroy").stdout
    model.wait(200)
    assert sorted(volumes()) == ["0", "2", "3"]
    assert model.uuid not in volumes()["2"].values()
    assert "--release-storage" in controller.fails("destroy-model", "volumes", "-y").stderr

    # The controller dies with one volume attached, and with a release that a hook still holds up.
    model.run("add-storage", "tiny/1", "logs=lxd")
    model.wait(200)
    model.exec("tiny/1", "touch /run/hold")
    model.run("detach-storage", "logs/5")
    model.run("remove-storage", "logs/5", "--no-destroy")
    crash(controller)
    assert model.uuid in volumes()["5"].values()
    plan = controller.run("kill-controller", controller.name, "--no-prompt", timeout=200).stdout
    assert f"will remove volume juju:{prefix}0 on localhost (storage data/0 of" in plan
    assert f"will keep volume juju:{prefix}5" in plan
    assert sorted(volumes()) == ["2", "3", "5"]
    assert model.uuid not in volumes()["5"].values()
    assert instance not in lab.names()
