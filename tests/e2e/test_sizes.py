"""Values that are each within their limits may add up to anything."""

import base64
import hashlib

import pytest

from support import Rpc, RpcError
from support.client import BINARY
from support.cluster import Cluster, own_controller
from support.releases import released

KIB, MIB = 1024, 1024 * 1024
FRAME = 64 * MIB
CONFIG = 4 * MIB - KIB
OUTPUT = 5 * MIB
TEXT_OPTION = {"text": {"type": "string", "default": "", "description": "Any text"}}


def text_of(size, seed=0):
    return f"{seed}-".ljust(size, "x")


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def configure(rpc, application, text):
    args = [{"application": application, "config": {"text": text}}]
    (result,) = rpc.call("Application.SetConfigs", {"Args": args})["results"]
    assert "error" not in result


def configured_digest(model, unit):
    return model.exec(unit, "config-get text | tr -d '\\n' | sha256sum").split()[0]


def crowd(model, charm, count=FRAME // CONFIG + 1):
    """More config than a message holds, on machine 0."""
    model.run("add-machine")
    with model.rpc() as rpc:
        for n in range(count):
            model.deploy(charm, f"a{n}", "--to", 0)
            configure(rpc, f"a{n}", text_of(CONFIG, n))
    model.wait()


@pytest.fixture
def charm(make_charm):
    return make_charm(hooks={"install": ""}, options=TEXT_OPTION, peers={"ring": "ring"})


def test_a_machine_and_a_watcher_get_more_than_a_message_holds(private_model, charm):
    model = private_model
    crowd(model, charm)
    model.controller.client.run("stop-controller")
    model.controller.client.run("start-controller")
    model.wait()
    assert configured_digest(model, "a16/0") == digest(text_of(CONFIG, 16))

    with model.rpc() as rpc:
        deltas = rpc.call("AllWatcher.Next", id=rpc.call("Client.WatchAll")["watcher-id"])["deltas"]
    configs = {one["name"]: one["config"] for kind, _, one in deltas if kind == "application"}
    assert all(configs[f"a{n}"]["text"] == text_of(CONFIG, n) for n in range(17))


def test_a_reply_says_so_if_a_part_goes_while_it_is_sent(model, charm):
    model.deploy(charm, "a")
    with model.rpc() as rpc, model.rpc() as slow:
        for n in range(16):
            configure(rpc, "a", text_of(MIB, n))
        history = slow.send("Geas.History", {"application": "a"})
        model.run("remove-application", "a", "--no-prompt")
        model.wait()
        with pytest.raises(RpcError, match="removed while it was being sent; ask again"):
            slow.reply(history)
        slow.call("Pinger.Ping")


def test_what_is_too_large_is_refused_with_its_limit(model, charm, make_charm, tmp_path):
    model.deploy(charm, "a")
    model.wait()
    path = tmp_path / "text"
    path.write_text(text_of(4 * MIB))
    wordy = {"text": {"type": "string", "description": text_of(MIB)}}
    for command, limit in [
        (("config", "a", f"text=@{path}"), "config is limited to 4 MiB"),
        (("model-config", f"apt-mirror=@{path}"), "config is limited to 512 KiB"),
        (("model-config", f"no-proxy={text_of(70 * KIB)}"), "no-proxy is limited to 64 KiB"),
        (("set-constraints", "a", f"tags={text_of(70 * KIB)}"), "64 KiB as the constraints"),
        (("deploy", make_charm("wordy", options=wordy)), "limited to 1 MiB in all"),
    ]:
        assert limit in model.fails(*command).stderr

    # Escapes count: each of these characters takes six bytes.
    escaped = "$(head -c 100000 /dev/zero | tr '\\0' '\\1')"
    for script, limit in [
        (f"for n in $(seq 8); do leader-set k$n={escaped}; done", "limited to 4 MiB"),
        (f"for n in $(seq 15); do relation-set -r 0 k$n={escaped}; done", "8 MiB"),
        ("seq -f 'k%g: v' 20001 | relation-set -r 0 --file -", "limited to 20000 keys"),
    ]:
        refused = model.fails("exec", "--unit", "a/0", f"set -e; {script}")
        assert limit in refused.stdout + refused.stderr

    with model.rpc() as rpc:
        notes = [{"entity": "application-a", "annotations": {"k": text_of(MIB)}}]
        (result,) = rpc.call("Annotations.Set", {"annotations": notes})["results"]
        assert "limited to 1 MiB" in result["error"]["message"]
        with pytest.raises(RpcError, match="2048 KiB as the parameters of one task"):
            rpc.call("Action.Run", {"units": ["a/0"], "commands": text_of(2 * MIB)})
        args = [{"application": "a", "config": {"text": text_of(CONFIG, n)}} for n in range(6)]
        with pytest.raises(RpcError, match="stores at most 20 MiB.*fewer at a time"):
            rpc.call("Application.SetConfigs", {"Args": args})
    assert model.run("config", "a", "text").stdout.strip() == ""


@pytest.mark.slow
def test_status_has_the_longest_message_of_every_unit(model, make_charm):
    message = "x" * 64 * KIB
    charm = make_charm(hooks={"start": f"status-set active {message}"})
    model.run("add-machine")
    model.deploy(charm, "-n", 40, "--to", ",".join(["0"] * 40))
    model.wait()
    assert [unit["workload-status"]["message"] for unit in model.units().values()] == [message] * 40


@pytest.mark.slow
def test_calls_sent_together_are_answered_as_fast_as_they_are_read(model, charm):
    model.deploy(charm, "a")
    with model.rpc() as rpc:
        configure(rpc, "a", text_of(CONFIG))
        calls = [rpc.send("Application.Get", {"application": "a"}) for _ in range(40)]
        model.wait()
        for call in calls:
            assert rpc.reply(call)["config"]["text"]["value"] == text_of(CONFIG)


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_commands_print_more_than_a_message_holds(client, charm, tmp_path):
    """On a cluster, which stores it all in dqlite, and then loses the member that took it."""
    controller = own_controller(client)
    cluster = Cluster(controller)
    model = controller.add_model()
    crowd(model, charm)
    cluster.await_whole()[0].crash()
    cluster.await_whole(down=1)
    model.wait(120)
    assert configured_digest(model, "a16/0") == digest(text_of(CONFIG, 16))

    assert len(model.run("export-bundle").stdout) > FRAME
    bundle = tmp_path / "bundle.yaml"
    bundle.write_text(f"applications: {{a0: {{charm: {charm}}}}}")
    assert "a16:" in model.run("diff-bundle", bundle).stdout

    # As text, control characters would make one task's results too large to report.
    flood = f"head -c {OUTPUT} /dev/zero | tr '\\0' '\\1'"
    units = ",".join(f"a{n}/0" for n in range(5))
    tasks = model.json("exec", "--unit", units, f"{flood}; {flood} >&2", timeout=300)
    assert len(tasks) == 5
    for task in tasks.values():
        assert base64.b64decode(task["results"]["stdout"]) == b"\1" * OUTPUT


@pytest.mark.slow
def test_a_standby_relays_a_reply_of_any_size(client):
    controller = own_controller(client)
    standby = Cluster(controller).await_whole()[1]
    model = controller.add_model()
    model.run("add-machine")
    model.wait()
    model.exec(0, f"head -c {OUTPUT} /dev/zero | tr '\\0' x")

    with Rpc(standby.address, controller.ca_cert, f"/model/{model.uuid}/api") as rpc:
        rpc.login("user-admin", controller.password)
        results = rpc.call("Action.Actions", {"entities": [{"tag": "action-2"}] * 14})["results"]
    assert [len(result["output"]["stdout"]) for result in results] == [OUTPUT] * 14


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_relation_data_of_many_units_reaches_each_whole(model, charm):
    model.deploy(charm, "a", "-n", 10)
    model.wait()
    write = "(printf 'text: '; head -c 7000000 /dev/zero | tr '\\0' x) | relation-set -r 0 --file -"
    model.run("exec", "--application", "a", write, timeout=200)
    model.run("add-unit", "a")
    model.wait(200)

    count = "for u in $(relation-list -r 0); do relation-get -r 0 text $u; done | wc -c"
    assert int(model.exec("a/10", count)) == 10 * 7_000_001
    (ring,) = model.json("show-unit", "a/10")["a/10"]["relation-info"]
    assert [len(unit["data"]["text"]) for unit in ring["related-units"].values()] == [
        7_000_000
    ] * 10


@pytest.mark.slow
def test_what_a_release_stored_beyond_a_limit_is_delivered_and_can_shrink(client, charm):
    client.binary = released()["3.6.100"]
    model = own_controller(client).add_model()
    model.deploy(charm, "a")
    with model.rpc() as rpc:
        configure(rpc, "a", text_of(14 * MIB))
        rpc.call("ModelConfig.ModelSet", {"config": {"note": text_of(2 * MIB)}})
    model.wait()
    write = "(printf 'k%s: '; head -c 6000000 /dev/zero | tr '\\0' x) | relation-set -r 0 --file -"
    for n in range(2):
        model.exec("a/0", write % n)

    client.binary = BINARY
    for upgrade in (("upgrade-controller", "--agent-binary", BINARY), ("upgrade-model",)):
        model.run(*upgrade)
        model.wait()
        assert configured_digest(model, "a/0") == digest(text_of(14 * MIB))

    with model.rpc() as rpc:
        configure(rpc, "a", text_of(10 * MIB))
        rpc.call("ModelConfig.ModelSet", {"config": {"note": text_of(MIB)}})
    model.run("rollback", "a")
    model.wait()
    assert configured_digest(model, "a/0") == digest(text_of(14 * MIB))
    assert "limited to 8 MiB" in str(
        model.fails("exec", "--unit", "a/0", "relation-set -r 0 more=1")
    )
    model.exec("a/0", "relation-set -r 0 k0=less")
