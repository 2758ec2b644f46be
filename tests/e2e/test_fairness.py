"""What keeps one user's large requests from holding up the others."""

import json
import os
import signal

import pytest
import yaml

from support import RpcError, build_charm
from support.raw import frame

ADDITIONS_MAX = 1000
TOO_MANY = f"adds at most {ADDITIONS_MAX} applications, relations, units, machines"
HOST = {"instance-id": "manual:h", "nonce": "n", "addresses": [{"value": "127.0.0.1"}]}


def hosts(numbers):
    """Manual machines whose agents never come."""
    return {"params": [HOST | {"instance-id": f"manual:{n}"} for n in numbers]}


def test_a_command_that_adds_too_much_is_refused_whole(model, tmp_path):
    link, disks = {"interface": "link"}, {"type": "filesystem", "multiple": {"range": "0-"}}
    charm = build_charm(
        tmp_path, dispatch="", provides={"out": link}, requires={"in": link}, storage={"d": disks}
    )

    def bundle(count, related=0, **each):
        names = [f"a{n}" for n in range(count)]
        pairs = [
            [f"{a}:out", f"{b}:in"] for a in names[:related] for b in names[:related] if a != b
        ]
        applications = {name: {"charm": str(charm), **each} for name in names}
        path = tmp_path / f"bundle-{count}.yaml"
        path.write_text(yaml.safe_dump({"applications": applications, "relations": pairs}))
        return path

    for command in [
        ("deploy", charm, "-n", ADDITIONS_MAX // 2),
        ("deploy", charm, "-n", 2**40),
        ("deploy", charm, "-n", 3, "--storage", "d=600"),
        ("add-machine", "lxd", "-n", ADDITIONS_MAX // 2 + 1),
        ("deploy", bundle(ADDITIONS_MAX + 1)),
        ("deploy", bundle(40, related=40)),
        ("deploy", bundle(2, num_units=ADDITIONS_MAX // 4)),
    ]:
        assert TOO_MANY in model.fails(*command, "--dry-run").stderr, command
    assert TOO_MANY in model.fails("deploy", bundle(3, num_units=ADDITIONS_MAX)).stderr
    status = model.status()
    assert (status["applications"], status["machines"]) == ({}, {})

    # What the model has already does not count.
    model.run("deploy", bundle(25, related=25))
    model.run("deploy", bundle(35, related=35))
    assert len(model.status()["applications"]) == 35


def test_a_bulk_call_may_read_more_items_than_it_may_change(model):
    with model.rpc() as rpc:
        with pytest.raises(RpcError, match="at most 1000 items"):
            rpc.call("MachineManager.AddMachines", hosts(range(1001)))
        with pytest.raises(RpcError, match="at most 1000 items"):
            rpc.call("Action.Run", {"commands": "true", "machines": ["0"] * 1001})
        rpc.call("MachineManager.AddMachines", hosts(range(2)))
        tags = [f"machine-{n % 3}" for n in range(1500)]
        results = rpc.call("Annotations.Get", {"entities": [{"tag": t} for t in tags]})["results"]
        assert [r["entity"] for r in results] == tags

        secret = {"content": {"data": {"key": "YQ=="}}}
        made = rpc.call("Secrets.CreateSecrets", {"args": [secret] * 300})["results"]
        listed = rpc.call("Secrets.ListSecrets")["results"]
        assert [each["uri"] for each in listed] == [each["result"] for each in made]


def test_a_long_queue_keeps_its_order_and_lets_another_connection_by(private_model):
    calls, each = 40, 20
    pid = private_model.controller.pid
    with private_model.rpc() as busy, private_model.rpc() as other:
        requests = [
            {"request-id": 100 + n, "type": "MachineManager", "request": "AddMachines"}
            | {"params": hosts(range(n * each, (n + 1) * each))}
            for n in range(calls)
        ]
        # Stopped, so that it finds both waiting.
        os.kill(pid, signal.SIGSTOP)
        try:
            busy.socket.sock.sendall(b"".join(frame(json.dumps(r).encode()) for r in requests))
            status = other.send("Client.FullStatus")
        finally:
            os.kill(pid, signal.SIGCONT)
        assert len(other.reply(status)["machines"]) < calls * each
        added = [m["machine"] for n in range(calls) for m in busy.reply(100 + n)["machines"]]
        assert added == [str(n) for n in range(calls * each)]

        watcher = other.call("Client.WatchAll")["watcher-id"]
        deltas = other.call("AllWatcher.Next", id=watcher)["deltas"]
        assert [entity["id"] for kind, _, entity in deltas if kind == "machine"] == added

        # More than one turn reconciles, and the wait must outlast that.
        tags = [f"machine-{name}" for name in added]
        busy.call("MachineManager.DestroyMachineWithParams", {"machine-tags": tags})
        assert busy.call("Geas.Wait")["outcome"] == "settled"
        assert busy.call("Client.FullStatus")["machines"] == {}


@pytest.mark.slow
def test_a_hook_may_change_secrets_only_so_often(model):
    model.deploy("probe")
    model.wait()
    script = """for n in $(seq 3000); do secret-add --label l$n key=$n >/dev/null; done
    secret-add key=more 2>&1; secret-get --label l3000 key"""
    refusal, read = model.exec("probe/0", script).splitlines()
    assert "more than 3000 times" in refusal
    assert read == "3000"
    assert len(model.json("secrets")) == 3000
