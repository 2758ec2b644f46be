"""How hooks run: their order and environment, what they commit, and what outlives them."""

import hashlib
import os
import re
import signal

import pytest

from support import eventually, is_running

SETUP = ["install", "peers-relation-created", "leader-elected", "config-changed", "start"]
CHARM_DIR = "/var/lib/juju/agents/unit-probe-0/charm"


def wait_for_error(model, unit):
    """The unit's workload status, once a hook has failed."""
    model.fails("wait", "--timeout", "60s")
    status = model.unit(unit)["workload-status"]
    assert status["current"] == "error"
    return status


def relate(model):
    model.deploy("probe", "a")
    model.deploy("probe", "b")
    model.run("integrate", "a:out", "b:in")
    model.wait()


def test_a_unit_from_install_to_remove(model):
    model.deploy("probe")
    model.wait()
    assert model.probe.hooks("probe/0") == SETUP

    model.probe.forget()
    for _ in range(2):
        model.run("config", "probe", "text=new")
        model.wait()
    model.run("remove-unit", "probe/0", "--no-prompt")
    model.wait()
    assert model.probe.hooks("probe/0") == ["config-changed", "stop", "remove"]


def test_environment_and_layout(model):
    model.run("model-config", "juju-http-proxy=http://proxy.invalid")
    model.probe.script("probe", "install", "id -u; cat")
    model.deploy("probe")
    model.wait()

    env = model.probe.wait_for("probe/0", "install").env
    assert env.pop("PATH").startswith("/var/lib/juju/tools/unit-probe-0:")
    for name in ("JUJU_CONTEXT_ID", "JUJU_AGENT_SOCKET_ADDRESS", "JUJU_VERSION"):
        assert env.pop(name)
    env.pop("JUJU_CHARM_NO_PROXY")
    assert env == {
        "APT_LISTCHANGES_FRONTEND": "none",
        "CHARM_DIR": CHARM_DIR,
        "CLOUD_API_VERSION": "",
        "DEBIAN_FRONTEND": "noninteractive",
        "JUJU_AGENT_SOCKET_NETWORK": "unix",
        "JUJU_API_ADDRESSES": model.controller.address,
        "JUJU_AVAILABILITY_ZONE": "",
        "JUJU_CHARM_DIR": CHARM_DIR,
        "JUJU_CHARM_FTP_PROXY": "",
        "JUJU_CHARM_HTTPS_PROXY": "",
        "JUJU_CHARM_HTTP_PROXY": "http://proxy.invalid",
        "JUJU_DISPATCH_PATH": "hooks/install",
        "JUJU_HOOK_NAME": "install",
        "JUJU_MACHINE_ID": "0",
        "JUJU_METER_INFO": "not set",
        "JUJU_METER_STATUS": "AMBER",
        "JUJU_MODEL_NAME": model.name,
        "JUJU_MODEL_UUID": model.uuid,
        "JUJU_PRINCIPAL_UNIT": "",
        "JUJU_SLA": "unsupported",
        "JUJU_UNIT_NAME": "probe/0",
        "LANG": "C.UTF-8",
        "PWD": CHARM_DIR,
        "TERM": "tmux-256color",
    }
    assert model.probe.output("probe/0", "install") == "0\n"


def test_a_relation_from_created_to_broken(model):
    model.deploy("probe", "a")
    model.deploy("probe", "b")
    model.wait()
    model.probe.forget()
    for event in ("joined", "departed", "broken"):
        model.probe.script("a", f"out-relation-{event}", "relation-list; relation-ids")
    model.run("integrate", "a:out", "b:in")
    model.wait()
    model.run("remove-relation", "a:out", "b:in")
    model.wait()

    records = model.probe.records("a/0")
    assert [
        (r.name, r.env["JUJU_REMOTE_UNIT"], r.env.get("JUJU_DEPARTING_UNIT")) for r in records
    ] == [
        ("out-relation-created", "", None),
        ("out-relation-joined", "b/0", None),
        ("out-relation-changed", "b/0", None),
        ("out-relation-departed", "b/0", "b/0"),
        ("out-relation-broken", "", None),
    ]
    relation = records[0].env["JUJU_RELATION_ID"]
    assert re.fullmatch(r"out:\d+", relation)
    assert {(r.env["JUJU_RELATION"], r.env["JUJU_REMOTE_APP"]) for r in records} == {("out", "b")}
    assert model.probe.output("a/0", "out-relation-joined") == f"b/0\n{relation}\n"
    assert model.probe.output("a/0", "out-relation-departed") == f"{relation}\n"
    assert model.probe.output("a/0", "out-relation-broken") == ""


def test_writes_are_committed_only_on_success(model):
    model.run("model-config", "automatically-retry-hooks=false")
    relate(model)
    model.probe.forget()
    model.probe.script("b", "in-relation-changed", "relation-get k")
    model.probe.script(
        "a",
        "config-changed",
        "relation-set -r $(relation-ids out) k=v; open-port 80; leader-set l=1",
    )
    model.probe.fail("a", "config-changed")
    model.run("config", "a", "text=new")

    assert wait_for_error(model, "a/0")["message"] == 'hook failed: "config-changed"'
    assert model.exec("a/0", "opened-ports; leader-get l") == "1\n"
    assert model.exec("b/0", "relation-get -r $(relation-ids in) k a/0") == ""

    model.probe.release("a", "config-changed")
    model.run("resolved", "a/0")
    model.wait()
    assert model.unit("a/0")["open-ports"] == ["80/tcp"]
    assert model.probe.output("b/0", "in-relation-changed") == "v\n"

    model.run("config", "a", "text=the same writes again")
    model.wait()
    assert model.probe.hooks("b/0") == ["in-relation-changed"]


def test_a_failed_hook_is_retried_or_skipped(model):
    model.probe.script("probe", "install", "[ -e tried ] || { touch tried; exit 1; }")
    model.probe.fail("probe", "start")
    model.deploy("probe")
    model.probe.wait_for("probe/0", "start")
    assert model.probe.hooks("probe/0")[:6] == ["install", *SETUP]

    assert wait_for_error(model, "probe/0")["message"] == 'hook failed: "start"'
    model.run("resolved", "--no-retry", "probe/0")
    model.wait()
    assert model.unit("probe/0")["workload-status"]["current"] == "active"


def test_the_waiting_unit_names_who_holds_the_machine_lock(model):
    model.probe.block("holder", "install")
    model.deploy("probe", "holder")
    model.probe.wait_for("holder/0", "install")
    model.deploy("probe", "waiter", "--to", "0")

    eventually(
        lambda: "holder/0" in str(model.unit("waiter/0")["juju-status"]), "the holder's name"
    )
    assert model.probe.hooks("waiter/0") == []
    model.probe.release("holder", "install")
    model.wait()
    assert model.probe.hooks("waiter/0") == SETUP
    assert len(list(model.machine_path(0, "/var/lib/juju/charms").iterdir())) == 1


def test_a_follower_cannot_write_the_peers_application_data(model):
    model.probe.script("probe", "peers-relation-created", "relation-set --app k=v")
    model.deploy("probe")
    model.wait()
    model.run("add-unit", "probe")

    assert wait_for_error(model, "probe/1")["message"] == 'hook failed: "peers-relation-created"'
    assert "cannot write relation settings" in model.probe.output(
        "probe/1", "peers-relation-created"
    )
    assert model.unit("probe/0")["workload-status"]["current"] == "active"


def test_peers_and_a_change_of_leader(model):
    model.deploy("probe")
    model.wait()
    model.run("add-unit", "probe")
    model.wait()
    assert model.probe.hooks("probe/1")[2] == "leader-settings-changed"
    assert model.probe.hooks("probe/0")[-2:] == ["peers-relation-joined", "peers-relation-changed"]

    model.probe.forget()
    model.exec("probe/0", "leader-set k=v; relation-set -r $(relation-ids peers) --app k=v")
    model.wait()
    assert model.probe.hooks("probe/0") == ["peers-relation-changed"]
    assert model.probe.hooks("probe/1") == ["leader-settings-changed", "peers-relation-changed"]

    model.probe.forget()
    model.run("remove-unit", "probe/0", "--no-prompt")
    model.wait()
    assert model.probe.hooks("probe/0")[-2:] == ["stop", "remove"]
    assert "peers-relation-broken" not in model.probe.hooks("probe/0")
    assert "leader-elected" in model.probe.hooks("probe/1")
    assert model.exec("probe/1", "is-leader; leader-get k") == "True\nv\n"


def test_large_values_arrive_whole(model, tmp_path):
    value = "0123456789 é\\n" * 80_000
    (tmp_path / "value").write_text(value)
    relate(model)
    model.probe.script(
        "a",
        "config-changed",
        "config-get --format json | relation-set -r $(relation-ids out) --file -",
    )
    model.probe.script("b", "in-relation-changed", "relation-get text | sha256sum")
    model.run("config", "a", f"text=@{tmp_path}/value")
    model.wait()
    digest = hashlib.sha256(f"{value}\n".encode()).hexdigest()
    assert model.probe.output("b/0", "in-relation-changed").split()[0] == digest


def test_output_reaches_the_logs(model, make_charm):
    model.run("model-config", "logging-config=unit=DEBUG")
    hooks = {"install": r"echo said; printf 'odd \377\000 bytes\nunfinished' >/dev/stderr"}
    model.deploy(make_charm(hooks=hooks))
    model.wait()
    log = model.machine_path(0, "/var/log/juju/unit-tiny-0.log").read_text(errors="replace")
    assert "DEBUG unit.tiny/0.install said\n" in log
    assert "WARNING unit.tiny/0.install unfinished\n" in log
    eventually(lambda: "WARNING unit.tiny/0.install odd ?? bytes" in model.debug_log())


def test_log_files_and_command_output_are_bounded(model, make_charm):
    model.run("model-config", "logging-config=unit=DEBUG")
    model.deploy(make_charm(hooks={"install": r"head -c 22M /dev/zero | tr '\0' x"}))
    model.wait()
    files = sorted(model.machine_path(0, "/var/log/juju").glob("unit-tiny-0.log*"))
    assert [path.name for path in files] == ["unit-tiny-0.log", "unit-tiny-0.log.1"]
    assert sum(path.stat().st_size for path in files) < 13 << 20

    results = model.json("exec", "--machine", "0", "yes 1234567 | head -c 6M")["0"]["results"]
    assert len(results["stdout"]) == 5 << 20
    assert "stdout was cut at 5 MiB" in results["stderr"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("#!/bin/sh\r\ntrue\r\n", "it has Windows (CRLF) line ends"),
        ("#!/usr/bin/env sh\r\ntrue\r\n", "it has Windows (CRLF) line ends"),
        ("#!/bin/absent\n", "its interpreter /bin/absent is missing"),
        ("true\n", "it neither begins with #!"),
    ],
)
def test_a_hook_that_cannot_run_says_why(model, make_charm, script, cause):
    model.deploy(make_charm(files={"hooks/install": script}))
    assert wait_for_error(model, "tiny/0")["message"] == 'hook failed: "install"'
    eventually(lambda: cause in model.debug_log(), cause)


def test_a_daemon_outlives_its_hook_and_the_agent(model, make_charm):
    """It keeps the hook's stdout, and answers each word that it is sent there."""
    model.run("model-config", "logging-config=unit=DEBUG")
    daemon = "mkfifo /run/words; exec 3<>/run/words; while read w <&3; do echo heard $w; done &"
    model.deploy(make_charm(hooks={"start": daemon}))
    model.wait()
    log = model.machine_path(0, "/var/log/juju/unit-tiny-0.log")

    def say(word):
        # Without a reader, this fails instead of waiting.
        words = os.open(model.machine_path(0, "/run/words"), os.O_WRONLY | os.O_NONBLOCK)
        os.write(words, f"{word}\n".encode())
        os.close(words)

    say("before")
    eventually(lambda: "heard before" in log.read_text())

    supervisor, agent = model.supervisor_pid(0), model.agent_pid(0)
    os.kill(supervisor, signal.SIGSTOP)
    try:
        os.kill(agent, signal.SIGKILL)
        eventually(lambda: not is_running(agent), "the agent to die")
        say("meanwhile")
    finally:
        os.kill(supervisor, signal.SIGCONT)
    eventually(lambda: "heard meanwhile" in log.read_text())


@pytest.mark.parametrize("blow", ["kill -KILL $PPID", "kill -TERM $PPID", "kill -KILL $$"])
def test_a_hook_never_runs_beside_its_rerun(model, make_charm, blow):
    """The hook's parent is the agent. The lock is free only once all of the first run is dead."""
    # timeout(1) also leaves the hook's process group.
    first_run = f'timeout 600 sh -c "touch /run/began; {blow}; sleep 600"'
    install = f"exec 9>/run/held; flock -w 20 9; [ -e /run/began ] || {first_run}"
    model.deploy(make_charm(hooks={"install": install, "start": "status-set active"}))
    model.wait()
    assert model.unit("tiny/0")["workload-status"]["current"] == "active"


def test_a_removed_unit_leaves_no_files(model, make_charm):
    model.run("add-machine")
    model.deploy(make_charm("stays"), "--to", "0")
    model.deploy(make_charm("goes"), "--to", "0")
    model.wait()
    model.run("remove-application", "goes", "--no-prompt")
    model.wait()
    assert model.exec(0, "cd /var/lib/juju; ls -d */unit-*; ls charms | wc -l").split() == [
        "agents/unit-stays-0",
        "tools/unit-stays-0",
        "1",
    ]
