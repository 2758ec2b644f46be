"""create-backup and restore-backup. test_backup_lab.py replaces controllers on real clouds."""

import hashlib
import json
import os
import shutil
import signal
import sqlite3
import tarfile
from contextlib import closing

import pytest

from support import RpcError, eventually, is_running
from support.cluster import own_controller
from support.recipes import follow


def altered(archive, directory, change):
    """A copy of the archive, after change has had its files."""
    with tarfile.open(archive) as tar:
        tar.extractall(directory)
    change(directory / "geas-backup")
    with tarfile.open(directory / "altered.tar.gz", "w:gz", compresslevel=0) as tar:
        tar.add(directory / "geas-backup", "geas-backup")
    return directory / "altered.tar.gz"


def from_the_future(files):
    with closing(sqlite3.connect(files / "state.db")) as database, database:
        database.execute("INSERT INTO migration VALUES ('999-future.sql')")


def test_agents_that_are_ahead_resynchronise(private_model, make_charm):
    model, controller = private_model, private_model.controller
    archive = model.client.home / "saved.tar.gz"
    model.deploy("probe", "-n", "2")
    model.run("add-secret", "token", "key=value")
    model.wait()
    peers = "relation-set -r $(relation-ids peers)"
    model.exec("probe/0", f"{peers} era=before")
    model.run("create-backup", "--filename", archive, "a note & more")
    assert archive.stat().st_mode & 0o777 == 0o600
    with tarfile.open(archive) as tar:
        assert json.load(tar.extractfile("geas-backup/metadata.json"))["notes"] == "a note & more"
        assert not [name for name in tar.getnames() if "machines" in name or "log" in name]

    model.exec("probe/0", f"{peers} era=after")
    model.run("add-unit", "probe")
    model.deploy(make_charm("late", requires={"in": "probe"}), "--to", "0")
    model.run("integrate", "late", "probe:out")
    model.wait()
    machines = model.status()["machines"]
    sandboxes = [model.supervisor_pid(name) for name in machines]

    model.probe.forget()
    (controller.directory / "bin/geas.next").write_text("an upgrade that was cut short")
    model.run("restore-backup", archive)
    assert [path.name for path in (controller.directory / "bin").iterdir()] == ["geas"]
    model.wait()
    assert set(model.units()) == {"probe/0", "probe/1"}
    assert {unit["juju-status"]["current"] for unit in model.units().values()} == {"idle"}
    hooks = set(model.probe.hooks("probe/1"))
    assert {"out-relation-broken", "peers-relation-changed"} <= hooks
    assert not {"install", "start", "stop"} & {record.name for record in model.probe.records()}
    assert model.exec("probe/1", "relation-get -r $(relation-ids peers) era probe/0") == "before\n"
    assert "value" in model.run("show-secret", "token", "--reveal").stdout

    # A new unit needs the charm's file, and takes no name that has been used.
    model.run("add-unit", "probe")
    model.wait()
    assert model.unit("probe/1003")["machine"] == "1003"
    assert [model.supervisor_pid(name) for name in machines] == sandboxes

    refusal = controller.fails("destroy-controller", "local", "--destroy-all-models", "--no-prompt")
    assert machines["2"]["instance-id"] in refusal.stderr
    assert [is_running(pid) for pid in sandboxes] == [False, False, True]


def test_a_destroyed_model_that_comes_back_reuses_no_number(private_model):
    model = private_model
    model.run("create-backup", "--filename", "b.tgz")
    model.run("restore-backup", "b.tgz")
    model.run("add-machine")
    assert list(model.status()["machines"]) == ["1000"]

    model.controller.run("destroy-model", model.name, "--no-prompt")
    model.client.run("restore-backup", "b.tgz")
    model.run("add-machine")
    assert list(model.status()["machines"]) == ["2001"]


def test_bad_archives_change_nothing_and_a_good_one_survives_total_loss(private_model, tmp_path):
    model, client = private_model, private_model.client
    model.run("model-config", "extra-info=kept")
    model.run("create-backup")
    (archive,) = client.home.glob("juju-backup-*.tar.gz")
    pid = model.controller.pid

    whole = archive.read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-4])
    (tmp_path / "flipped").write_bytes(whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:])
    for bad, complaint in [
        (tmp_path / "absent", "No such file"),
        (tmp_path / "cut", "unexpected end of file"),
        (tmp_path / "flipped", "incorrect data check"),
        (altered(archive, tmp_path / "a", from_the_future), "a newer release wrote it"),
        (altered(archive, tmp_path / "b", lambda d: (d / "ca.key").unlink()), "lacks ca.key"),
        (altered(archive, tmp_path / "c", lambda d: (d / "x").symlink_to("y")), "no file of a"),
    ]:
        assert complaint in client.fails("restore-backup", bad).stderr
    assert model.controller.pid == pid
    assert [path.name for path in (client.data / "local").iterdir()] == ["local"]

    client.run("stop-controller")
    shutil.rmtree(client.data)
    preview = client.run("restore-backup", archive, "--dry-run").stdout
    assert "state is unknown" in preview and f"+ create model {model.name}" in preview
    assert not [path for path in client.data.rglob("*") if path.is_file() and path.stat().st_size]
    follow(client, "On `local`", archive)
    assert model.run("model-config", "extra-info").stdout == "kept\n"


def test_a_backup_waits_on_the_controller_until_it_is_downloaded(model, tmp_path):
    controller = model.controller
    made = [controller.run("create-backup", "--no-download", "kept") for _ in range(2)]
    first, second = (result.stderr.split()[-1] for result in made)
    assert first != second

    controller.run("download-backup", second, "--filename", tmp_path / "b.tgz")
    assert hashlib.sha256((tmp_path / "b.tgz").read_bytes()).hexdigest() in made[1].stdout
    with tarfile.open(tmp_path / "b.tgz") as tar:
        assert json.load(tar.extractfile("geas-backup/metadata.json"))["notes"] == "kept"
        assert not [name for name in tar.getnames() if "juju-backup" in name]

    for gone in (second, controller.directory / "secrets.key", "../secrets.key"):
        refusal = controller.fails("download-backup", gone, "--filename", tmp_path / "none")
        assert "not valid" in refusal.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["b.tgz"]
    controller.run("download-backup", first, "--filename", tmp_path / "a.tgz")
    assert "cannot mix" in controller.fails("create-backup", "--no-download", "--filename=x").stderr
    with model.rpc() as rpc, pytest.raises(RpcError, match="from the controller model"):
        rpc.call("Backups.Create")


def test_a_preview_lists_what_a_restore_would_change(private_model):
    model, client = private_model, private_model.client
    model.deploy("probe", "--config", "text=then")
    model.run("add-secret", "token", "key=hunter2")
    model.run("add-user", "ann")
    model.wait()
    model.run("create-backup", "--filename", "b.tgz")

    def changes():
        found = client.json("restore-backup", "b.tgz", "--dry-run")["changes"]
        return {(c["action"], c["kind"], c["name"]): c.get("details") for c in found}

    assert list(changes()) == [("change", "controller", "local")]
    model.run("config", "probe", "text=now")
    model.run("add-machine")
    model.run("update-secret", "token", "key=hunter3")
    model.run("remove-user", "ann", "--yes")
    model.wait()
    pid, found, name = model.controller.pid, changes(), model.name
    instance = model.status()["machines"]["1"]["instance-id"]
    assert found["change", "application", f"{name}:probe"] == ['text: "now" -> "then"']
    assert found["change", "secret", f"{name}:token"] == ["revision: 2 -> 1"]
    assert found["forget", "machine", f"{name}:1"] == [f"instance {instance} is left running"]
    assert ("create", "user", "ann") in found
    assert (model.controller.pid, model.run("config", "probe", "text").stdout) == (pid, "now\n")

    model.run("remove-application", "probe", "--no-prompt")
    model.wait()
    found = changes()
    assert "does not come back" in found["create", "machine", f"{name}:0"][0]

    client.run("stop-controller")
    assert changes() == found
    client.run("restore-backup", "b.tgz")
    assert list(changes()) == [("change", "controller", "local")]


def test_a_preview_lists_offers_and_the_access_that_comes_back(private_model):
    model, name = private_model, private_model.name
    consumer = model.controller.add_model("shop")
    for side, application in ((model, "db"), (consumer, "web")):
        side.deploy("probe", application)
    model.run("offer", "db:out")
    model.run("add-user", "ann")
    model.run("grant", "ann", "consume", f"{name}.db")
    consumer.run("integrate", "web", f"{name}.db")
    model.run("create-backup", "--filename", "b.tgz")

    model.run("offer", "db:in,out")
    model.run("revoke", "ann", "consume", f"{name}.db")
    model.run("suspend-relation", "1")
    consumer.run("consume", f"{name}.db", "again")
    changes = model.client.json("restore-backup", "b.tgz", "--dry-run")["changes"]
    found = {(c["action"], c["kind"]): c.get("details") for c in changes}
    assert found["change", "offer"] == ["endpoints: in,out -> out"]
    assert found["change", "offer_access"] == ["access: read -> consume"]
    assert {("forget", "saas"), ("forget", "suspension")} <= found.keys()


def test_whoever_restores_can_log_in(private_controller):
    client = private_controller.client
    client.run("create-backup", "--filename", "b.tgz")
    assert "password" not in client.run("restore-backup", "b.tgz").stderr

    client.run("change-user-password", "--no-prompt", stdin="later\n")
    assert "admin keeps the password" in client.run("restore-backup", "b.tgz").stderr
    client.run("logout")
    client.run("login", "-u", "admin", "--no-prompt", stdin="later\n")

    client.run("add-user", "ann")
    client.run("change-user-password", "ann", "--no-prompt", stdin="anns own\n")
    client.run("logout")
    client.run("login", "-u", "ann", "--no-prompt", stdin="anns own\n")
    assert "admin gets a new password" in client.run("restore-backup", "b.tgz").stderr
    assert [user["user-name"] for user in client.json("users")] == ["admin"]

    client.run("logout", "--force")
    client.run("restore-backup", "b.tgz")
    assert client.json("whoami")["user"] == "admin"


def test_an_interrupted_restore_leaves_no_keys(private_controller):
    client = private_controller.client
    client.run("create-backup", "--filename", "b.tgz")
    stages = client.data / "local"
    start = (client.home / "b.tgz").read_bytes()[:-100]
    fifo = client.home / "slow"
    os.mkfifo(fifo)

    for number in (signal.SIGTERM, signal.SIGKILL):
        with client.start("restore-backup", fifo) as restore, fifo.open("wb") as pipe:
            pipe.write(start)
            pipe.flush()
            eventually(lambda: list(stages.glob(".restore-*/bin/*")), "an unpacked file")
            restore.send_signal(number)
            restore.wait()
        eventually(lambda: not list(stages.glob(".restore-*")), "the removal")

    (stages / ".restore-outage").mkdir()
    (stages / ".restore-outage/ca.key").write_text("left by a loss of power")
    client.run("kill-controller", "local", "--no-prompt")
    assert not list(client.data.rglob("*.key"))


def test_a_backup_needs_every_file_that_is_in_use(private_model, make_charm):
    model, blobs = private_model, private_model.controller.directory / "blobs"
    charm = make_charm("app", resources={"data": {"type": "file", "filename": "d.txt"}})
    (model.client.home / "d.txt").write_text("content")
    model.deploy(charm, "--resource", "data=d.txt")
    model.wait()
    resource = blobs / hashlib.sha256(b"content").hexdigest()
    (packed,) = set(blobs.iterdir()) - {resource}

    resource.write_text("rotten")
    said = model.fails("create-backup", "--filename", "b.tgz").stderr
    assert f"blobs/{resource.name}, which is the resource data of app" in said and "damaged" in said
    model.run("attach-resource", "app", "data=d.txt")

    packed.unlink()
    said = model.fails("create-backup", "--no-download").stderr
    assert f"blobs/{packed.name}, which is the charm local:" in said and "missing" in said
    assert not (model.client.home / "b.tgz").exists()
    model.run("refresh", "app", "--path", charm)
    model.run("create-backup", "--filename", "b.tgz")


ESSENTIALS = ["controller.conf", "ca.crt", "ca.key", "server.crt", "server.key", "secrets.key"]


def cut_short(path):
    """As a new file, since a running program cannot be written to."""
    whole = path.read_bytes()
    path.unlink()
    path.write_bytes(whole[:20])
    return whole


def test_no_backup_is_made_or_restored_that_could_not_start(private_controller, tmp_path):
    controller, archive = private_controller, tmp_path / "good.tar.gz"
    controller.run("create-backup", "--filename", archive)
    for name in [*ESSENTIALS, "bin/geas"]:
        path = controller.directory / name
        mode = path.stat().st_mode
        whole = cut_short(path)
        assert f"its {name} is damaged" in controller.fails("create-backup").stderr
        path.unlink()
        assert f"it lacks {name}" in controller.fails("create-backup").stderr
        path.write_bytes(whole)
        path.chmod(mode)

    bad = altered(archive, tmp_path / "bad", lambda files: cut_short(files / "secrets.key"))
    pid = controller.pid
    assert "its secrets.key is damaged" in controller.client.fails("restore-backup", bad).stderr
    assert controller.pid == pid


def test_a_restore_mends_damaged_files_and_keeps_the_keys_that_it_replaces(private_model):
    model, directory = private_model, private_model.controller.directory
    model.run("add-secret", "token", "key=hunter2")
    model.run("create-backup", "--filename", "b.tgz")
    for names in (["ca.crt", "local.json"], [*ESSENTIALS, "local.json"]):
        model.client.run("stop-controller")
        for name in names:
            cut_short(directory / name)
        cut = (directory / "secrets.key").read_bytes()
        model.client.run("restore-backup", "b.tgz")
        assert "hunter2" in model.run("show-secret", "token", "--reveal").stdout
    assert [path.read_bytes() for path in directory.glob("replaced/*/secrets.key")] == [cut]


def test_a_command_fails_if_a_restore_takes_away_what_it_follows(client):
    # A frozen command cannot learn a new port, so no other test may take this one.
    model = own_controller(client).model()
    model.deploy("probe")
    model.run("config", "probe", "text=first", "--rolling")
    model.run("create-backup", "--filename", "b.tgz")

    def interrupted(hook, *command):
        model.probe.forget()
        model.probe.block("probe/0", hook)
        with model.start(*command) as process:
            model.probe.wait_for("probe/0", hook)
            # Otherwise it may give up while the controller is down.
            process.send_signal(signal.SIGSTOP)
            try:
                model.client.run("restore-backup", "b.tgz")
                model.probe.release("probe/0", hook)
            finally:
                process.send_signal(signal.SIGCONT)
            _, said = process.communicate()
        assert process.returncode == 1, said
        model.wait()
        return said

    said = interrupted("config-changed", "config", "probe", "text=second", "--rolling")
    assert "the outcome of this rollout is unknown" in said
    said = interrupted("stop", "destroy-model", model.name, "--no-prompt")
    assert "but not seen to end" in said
    assert model.run("config", "probe", "text").stdout == "first\n"
