"""What keeps a large or old controller small and responsive."""

import json

from support import eventually
from support.raw import frame

SEVERAL_SLICES = 1000  # and several fragments of a reply


def add_idle_hosts(rpc, count):
    """Manual machines whose agents never come."""
    hosts = [
        {"instance-id": f"manual:{n}", "nonce": "n", "addresses": [{"value": "127.0.0.1"}]}
        for n in range(count)
    ]
    added = rpc.call("MachineManager.AddMachines", {"params": hosts})["machines"]
    return [each["machine"] for each in added]


def without_time(status):
    return status | {"controller-timestamp": None}


def test_a_large_status_is_built_in_slices_between_other_calls(model):
    model.deploy("probe", "-n", "2", "--to", "lxd")
    model.deploy("probe-sub")
    model.run("integrate", "probe:out", "probe-sub:in")
    model.wait()
    with model.rpc() as rpc:
        whole = rpc.call("Client.FullStatus")
        hosts = add_idle_hosts(rpc, SEVERAL_SLICES)

        # In one write, so that the removal is served between the first slice and the second.
        sliced = {"request-id": 1001, "type": "Client", "request": "FullStatus"}
        removal = {
            "request-id": 1002,
            "type": "MachineManager",
            "request": "DestroyMachineWithParams",
            "params": {"machine-tags": [f"machine-{hosts[-1]}"]},
        }
        rpc.socket.sock.sendall(b"".join(frame(json.dumps(f).encode()) for f in (sliced, removal)))
        status = rpc.reply(1001)
        assert [name for name in status["machines"] if name in hosts] == hosts[:-1]

        for name in hosts[:-1]:
            assert status["machines"].pop(name)["agent-status"]["status"] == "pending"
        assert without_time(status) == without_time(whole)

        assert len(model.status()["machines"]) == len(whole["machines"]) + len(hosts) - 1

        searched = rpc.call("Client.FullStatus", {"patterns": ["pending", "probe/*"]})
        assert searched["applications"] == whole["applications"]
        assert set(searched["machines"]) == {*whole["machines"], *hosts[:-1]}


def test_status_history_keeps_the_newest_entries(model):
    model.deploy("probe")
    model.wait()
    model.exec("probe/0", 'for n in $(seq 110); do status-set active "$n"; done')
    history = model.json("show-status-log", "probe/0", "--type", "workload", "-n", "500")
    assert [entry["message"] for entry in history] == [str(n) for n in range(11, 111)]


def test_old_operations_go_unless_they_are_still_running(model):
    def number(reply):
        return int(reply["operation"].removeprefix("operation-"))

    with model.rpc() as rpc:
        (host,) = add_idle_hosts(rpc, 1)
        pending = number(rpc.call("Action.Run", {"commands": "true", "machines": [host]}))
        refused = {"actions": [{"receiver": "unit-absent-0", "name": "any"}]}
        calls = [rpc.send("Action.EnqueueOperation", refused) for _ in range(1005)]
        ended = [number(rpc.reply(call)) for call in calls]

        asked = [pending, *ended[:7]]
        tags = [{"tag": f"operation-{n}"} for n in asked]
        found = rpc.call("Action.Operations", {"entities": tags})["results"]
    kept = [n for n, result in zip(asked, found, strict=True) if not result.get("error")]
    assert kept == [pending, *ended[5:7]]


def test_a_models_log_on_the_controller_is_bounded(model):
    model.run("add-machine")
    model.wait()
    log = model.controller.directory / "logs" / f"{model.uuid}.log"
    older = log.with_suffix(".log.1")
    older.write_text(json.dumps({"msg": "the oldest"}) + "\n")
    with log.open("a") as file:
        file.write((json.dumps({"msg": "x" * 1012}) + "\n") * 32 * 1024)
    assert log.stat().st_size > 32 << 20

    model.deploy("probe", "--to", "0")
    model.wait()
    eventually(lambda: older.stat().st_size > 32 << 20, "the full log to replace the older one")
    assert "the oldest" not in older.read_text()
    eventually(lambda: log.exists() and "hook" in log.read_text(), "a new log")
    assert log.stat().st_size < 1 << 20
