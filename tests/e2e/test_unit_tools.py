"""state-*, goal-state, credential-get, payloads, juju-exec and juju-reboot."""

import json
import re
import time

import pytest

from support import kill


@pytest.fixture(scope="module")
def model(shared_controller):
    """one/0 on machine 0, related to two/0 and two/1 on machine 1."""
    model = shared_controller.add_model()
    model.deploy("probe", "one")
    model.deploy("probe", "two")
    model.run("add-unit", "two", "--to", 1)
    model.run("integrate", "one:out", "two:in")
    model.wait()
    yield model
    model.destroy()
    model.client.check_sanitizers()


def attempt(model, flag, target, script):
    """The exit status and both streams."""
    result = model.run("exec", "--format", "json", flag, target, script, check=False)
    results = json.loads(result.stdout)[str(target)]["results"]
    return results["return-code"], results.get("stdout", "") + results.get("stderr", "")


def test_state_is_committed_with_the_hook_and_outlives_the_agent(model):
    def run(script):
        return attempt(model, "-u", "one/0", script)

    get = "state-get --format json"
    assert run(f"{get}; {get} a; state-get --strict a") == (1, '{}\n""\nERROR "a" not found\n')
    assert run("state-set lost=1; state-get lost; kill -9 $$") == (137, "1\n")
    assert run("echo '{a: x, b: y}' | state-set --file - a=é empty=; state-delete b") == (0, "")

    kill(model.agent_pid(0))
    assert json.loads(run(get)[1]) == {"a": "é", "empty": ""}
    assert model.exec("two/0", get) == "{}\n"
    assert "over 64 KiB" in run("state-set big=$(printf %070000d 0)")[1]
    assert run("state-delete a; state-delete empty") == (0, "")
    assert run(get) == (0, "{}\n")


def test_goal_state_lists_units_that_have_not_started_or_are_leaving(model):
    def goals():
        goal = json.loads(model.exec("one/0", "goal-state --format json"))
        assert re.fullmatch(r"[-\d]{10} [:\d]{8}Z", goal["units"].pop("one/0")["since"])
        assert goal["units"] == {} and list(goal["relations"]) == ["out"]
        return {name: entry["status"] for name, entry in goal["relations"]["out"].items()}

    settled = {"two": "joined", "two/0": "active", "two/1": "active"}
    model.probe.block("two/2", "install")
    model.run("add-unit", "two", "--to", 1)
    model.probe.wait_for("two/2", "install")
    assert goals() == settled | {"two/2": "maintenance"}
    model.run("remove-unit", "--no-prompt", "two/2")
    assert goals() == settled | {"two/2": "dying"}
    model.probe.reset()
    model.wait()
    assert goals() == settled


def test_credential_get_needs_trust(model):
    assert "permission denied" in attempt(model, "-u", "one/0", "credential-get")[1]
    model.probe.forget()
    model.run("trust", "one", "--scope", "cluster")
    model.wait()
    assert model.probe.hooks("one/0") == ["config-changed"]
    assert json.loads(model.exec("one/0", "credential-get --format json"))["type"] == "local"
    model.run("trust", "one", "--remove")
    assert attempt(model, "-u", "one/0", "credential-get")[0] == 1


def test_payloads_are_listed(model, make_charm):
    model.deploy(make_charm("boxes", payloads={"box": {"type": "docker"}}), "--to", 1)
    model.exec(
        "boxes/0", "payload-register docker box 1a blue && payload-status-set box 1a stopped"
    )
    expected = {"unit": "boxes/0", "machine": "1", "id": "1a", "type": "docker", "tags": ["blue"]}
    assert model.json("payloads", "BLUE") == [
        expected | {"payload-class": "box", "status": "stopped"}
    ]
    assert model.json("payloads", "red") == []
    assert "incorrect type" in attempt(model, "-u", "boxes/0", "payload-register kvm box 1")[1]
    model.exec("boxes/0", "payload-unregister box 1a")
    assert model.json("payloads") == []


def test_juju_exec_gives_a_cron_job_a_context(model):
    def cron(machine, line):
        return attempt(model, "--machine", machine, f"env -i /usr/bin/juju-exec {line}")

    assert cron(1, "two/1 'state-set by=$JUJU_UNIT_NAME; echo oh >&2'") == (0, "oh\n")
    assert cron(1, "-u unit-two-1 state-get by") == (0, "two/1\n")
    assert cron(0, "'config-get text; exit 7'") == (7, "hello\n")
    assert cron(0, "--no-context 'echo [$JUJU_UNIT_NAME]'") == (0, "[]\n")
    relation = model.exec("two/0", "relation-ids in").strip()
    script = "'echo $JUJU_RELATION_ID $JUJU_REMOTE_UNIT'"
    assert cron(1, f"-r {relation} two/0 {script}") == (0, f"{relation} one/0\n")

    for line, cause in [
        ("true", "missing unit-name"),
        ("one/0 true", "not found on this machine"),
        ("two/0", "missing commands"),
        ("-r 99 two/0 true", "unknown relation id: 99"),
    ]:
        assert cause in cron(1, line)[1]
    assert "within a hook" in attempt(model, "-u", "one/0", "juju-exec one/0 true")[1]

    # A job that is given up on must not keep the machine lock.
    abandon = "juju-exec 'touch /run/in; sleep 600' & until [ -e /run/in ]; do :; done; kill $!"
    model.exec(0, abandon)
    assert cron(0, "true") == (0, "")


def test_juju_reboot(model):
    model.exec(1, "touch /run/mark; setsid sh -c 'exec sleep 601' >/dev/null 2>&1 &")
    model.wait()
    model.probe.forget()
    model.probe.script("two/0", "config-changed", "juju-reboot; state-set before=reboot")
    asked = time.clock_gettime(time.CLOCK_BOOTTIME)
    model.run("config", "two", "text=later")
    model.wait()
    uptime = float(model.exec(1, "cat /proc/uptime").split()[0])
    assert uptime < time.clock_gettime(time.CLOCK_BOOTTIME) - asked + 1
    assert model.probe.hooks("two/0") == ["config-changed", "start"]
    assert model.probe.hooks("two/1").count("start") == 1
    assert model.exec("two/0", "state-get before") == "reboot\n"
    assert model.exec(1, "ls /run; grep -l 60[1] /proc/[0-9]*/cmdline; :") == "juju\nlock\nshare\n"
    assert "rebooting" in model.run("show-status-log", "two/0").stdout

    model.probe.forget()
    script = "[ -e /once ] || { touch /once; state-set lost=1; juju-reboot --now; touch /after; }"
    model.probe.script("one/0", "config-changed", script)
    model.run("config", "one", "text=now")
    model.wait()
    assert sorted(model.probe.hooks("one/0")) == ["config-changed", "config-changed", "start"]
    assert model.exec("one/0", "state-get lost; ls /once /after; :") == "/once\n"
    model.probe.reset()
