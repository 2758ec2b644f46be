"""A call whose connection breaks is sent again, and takes effect once."""

import json
import re
import signal
import tarfile

import pytest

from support import Controller, Rpc, RpcError, eventually, processes
from support.database import last_write, read_tables
from support.lossy import LossyFront
from support.releases import released


def test_commands_that_lose_every_answer_say_and_do_the_same(
    private_controller, make_charm, tmp_path
):
    controller = private_controller
    blob = tmp_path / "blob"
    blob.write_text("content")
    charm = make_charm(hooks={"install": "true"})
    with (charm / "metadata.yaml").open("a") as metadata:
        metadata.write("\nresources: {blob: {type: file, filename: blob}}\n")
    script = [
        ("deploy", charm, "--resource", f"blob={blob}"),
        ("deploy", charm),
        ("add-unit", "tiny", "--to", 0),
        ("add-secret", "token", "value=s3cret"),
        ("update-secret", "token", "value=other"),
        ("wait",),
        ("exec", "--unit", "tiny/0", "--", "echo once >>runs; cat runs"),
        ("remove-unit", "tiny/1", "--no-prompt"),
        ("remove-secret", "token"),
        ("wait",),
        ("status", "--format", "oneline"),
    ]

    def play(name):
        model = controller.add_model(name)
        results = [model.run(*args, check=False) for args in script]
        results.append(controller.run("destroy-model", name, "--no-prompt"))
        varying = rf"secret:\w+|juju-[-\w]+|{name}"
        return [(r.returncode, re.sub(varying, "", r.stdout)) for r in results]

    expected = play("plain")
    assert [code for code, _ in expected].count(0) == len(script)
    with LossyFront(controller) as front:
        assert play("lossy") == expected
        invitation = controller.run("add-user", "bob").stdout
        controller.run("change-user-password", "--no-prompt", stdin="new password\n")
        controller.run("create-backup", "--filename", tmp_path / "backup.tar.gz")
        controller.run("create-backup", "--no-download")
    assert len(list(controller.directory.glob("backups/*"))) == 1
    assert front.calls.count("Deploy") == 2 and "register" in invitation
    assert controller.password == "new password"
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        assert archive.getnames()

    receipts = json.dumps(read_tables(controller.directory)["receipt"])
    assert "tiny" not in receipts and "secret-key" not in receipts


def test_a_change_is_never_sent_again_to_a_release_without_receipts(client):
    ours, client.binary = client.binary, released()["3.6.100"]
    model = Controller(client).model()
    client.binary = ours
    with LossyFront(model.controller) as front:
        assert "lost the controller" in model.fails("add-secret", "token", "value=b").stderr
    assert len(front.calls) == 1


def connect(model, user="admin", password=None, session="s" * 32):
    rpc = Rpc(model.controller.address, model.controller.ca_cert, f"/model/{model.uuid}/api")
    login = rpc.login(f"user-{user}", password or model.controller.password, session=session)
    return rpc, {"resent-since": login["next-receipt"]}


def annotation(model, value):
    item = {"entity": f"model-{model.uuid}", "annotations": {"key": value}}
    return "Annotations.Set", {"annotations": [item]}


def test_receipts_are_private_bounded_and_written_only_for_changes(private_model):
    model, directory = private_model, private_model.controller.directory
    model.run("add-user", "bob")
    model.run("change-user-password", "bob", "--no-prompt", stdin="bob's own\n")
    model.run("grant", "bob", "read", "default")
    secret = ("Secrets.CreateSecrets", {"args": [{"content": {"data": {"key": "YQ=="}}}]})

    first, resent = connect(model)
    answer = first.call(*secret, serial=1)
    first.call(*annotation(model, "same"), serial=2)
    second, _ = connect(model)
    written = last_write(directory)
    assert second.call(*secret, serial=1, **resent) == answer
    second.call(*annotation(model, "same"), serial=3)
    assert last_write(directory) == written
    # What was held up on its way must not arrive after the command has gone on.
    with pytest.raises(ConnectionError):
        first.call(*annotation(model, "late"), serial=3)

    stranger, _ = connect(model, "bob", "bob's own")
    with pytest.raises(RpcError, match="permission denied"):
        stranger.call(*secret, serial=1, **resent)

    for batch in range(5):
        serials = range(1000 * (batch + 1), 1000 * (batch + 1) + 900)
        for sent in [second.send(*annotation(model, str(n)), serial=n) for n in serials]:
            second.reply(sent)
    assert len(read_tables(directory)["receipt"]) == 4096
    with pytest.raises(RpcError, match="too much has changed since to tell"):
        second.call(*secret, serial=1, **resent)
    assert len(model.json("secrets")) == 1


def test_long_commands_outlast_a_restart_but_not_a_stop(private_model, make_charm):
    model, controller = private_model, private_model.controller
    model.deploy(make_charm())
    model.wait()
    model.run("add-machine")
    share = model.client.share
    gated = "echo ran >>/run/share/runs; until [ -e /run/share/gate ]; do sleep 0.05; done; echo ok"
    with (
        model.start("exec", "--unit", "tiny/0", "--", gated) as command,
        model.start("watch") as watch,
    ):
        eventually((share / "runs").exists, "the task to begin")
        events = (json.loads(line) for line in watch.stdout)
        next(event for event in events if event["entity"].get("id") == "1")

        # A removal that the watcher's connection never carries.
        processes.send_signal(watch.pid, signal.SIGSTOP)
        processes.kill(controller.pid)
        model.run("remove-machine", "1", "--force", "--no-prompt")
        eventually(lambda: "1" not in model.status()["machines"], "the machine to go")
        processes.send_signal(watch.pid, signal.SIGCONT)
        removal = next(event for event in events if event["event"] == "remove")
        assert (removal["kind"], removal["entity"]["id"]) == ("machine", "1")

        (share / "gate").touch()
        assert command.communicate(timeout=30)[0].strip() == "ok" and command.returncode == 0
        assert (share / "runs").read_text() == "ran\n"

        controller.run("stop-controller")
        assert "is not running" in watch.communicate(timeout=30)[1] and watch.returncode == 1
