"""kill -9 of the controller or an agent, at seeded moments during a fixed run of commands.

GEAS_FAULT_SEEDS=1-50 tries more seeds. A seed fixes the victims and delays, though not what the
victim was doing at the time.
"""

import os
import random
import signal
import time

import pytest

from support import REPO, Traffic, endpoint, eventually, fetch, kill, processes

FIRST_SEED, _, LAST_SEED = os.environ.get("GEAS_FAULT_SEEDS", "1-2").partition("-")
SEEDS = range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1)
LONGEST_DELAY = 0.15
PROBE = REPO / "tests/charms/probe"


def has_application(name):
    return lambda model: name in model.status()["applications"]


def has_unit(name):
    return lambda model: name in model.units()


def is_related(model):
    return "in" in model.status()["applications"]["b"]["relations"]


def safe_to_repeat(model):
    return False


# Each command, and how a user who got no reply would tell that it need not be typed again.
COMMANDS = [
    (["deploy", PROBE, "a", "-n", 2], has_application("a")),
    (["deploy", PROBE, "b"], has_application("b")),
    (["integrate", "a:out", "b:in"], is_related),
    (["config", "a", "text=one"], safe_to_repeat),
    (["add-unit", "b"], has_unit("b/1")),
    (["add-unit", "web"], has_unit("web/1")),
    (["deploy", PROBE, "c"], has_application("c")),
    (["remove-unit", "a/0", "--no-prompt"], safe_to_repeat),
    (["config", "b", "text=two"], safe_to_repeat),
    (["remove-application", "c", "--no-prompt"], safe_to_repeat),
    (["model-config", "automatically-retry-hooks=false"], safe_to_repeat),
]
MACHINE_OF = {"web/0": "0", "proxy/0": "1", "a/1": "3", "b/0": "4", "b/1": "5", "web/1": "6"}


def kill_controller(model, chance):
    kill(model.controller.pid)
    model.run("start-controller", model.controller.name)


def kill_an_agent(model, chance):
    """The newest machines are the busiest, so they are the likeliest victims."""
    age = chance.random() ** 2
    agents = [pid for box in model.client.sandboxes() for pid in processes.agents(box)]
    if agents:
        kill(sorted(agents, reverse=True)[int(age * len(agents))])


def run_with_fault(model, command, chance):
    """Whether the command was acknowledged."""
    fault = chance.choice([kill_controller, kill_an_agent])
    after_reply = chance.random() < 0.4
    delay = LONGEST_DELAY * chance.random() ** 3
    with model.start(*command) as process:
        if after_reply:
            process.wait()
        time.sleep(delay)
        fault(model, chance)
        _, errors = process.communicate()
    print(command, fault.__name__, f"{after_reply=} {delay=:.3f}", process.returncode, errors)
    may_fail = fault is kill_controller and not after_reply
    assert process.returncode in ((0, 1) if may_fail else (0,)), errors
    return process.returncode == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_and_the_model_converges(private_model, seed):
    model, probe = private_model, private_model.probe
    probe.script("all", "config-changed", "config-get text")
    probe.script("a", "out-relation-joined", 'relation-set sender="$JUJU_UNIT_NAME"')
    model.deploy("web")
    model.deploy("proxy")
    model.run("integrate", "proxy", "web")
    model.wait()
    proxy = endpoint(model.unit("proxy/0"))

    chance = random.Random(seed)
    with Traffic(proxy):
        for command, took_effect in COMMANDS:
            if not run_with_fault(model, command, chance) and not took_effect(model):
                model.run(*command)
        model.wait()

    units = model.units()
    assert {name: unit["machine"] for name, unit in units.items()} == MACHINE_OF
    assert {unit["workload-status"]["current"] for unit in units.values()} == {"active"}
    assert sorted(model.status()["machines"]) == sorted(MACHINE_OF.values())
    assert len(model.client.sandboxes()) == len(MACHINE_OF)
    assert model.run("model-config", "automatically-retry-hooks").stdout.lower() == "false\n"
    assert {fetch(proxy), fetch(proxy)} == {"Hello from web/0", "Hello from web/1"}
    assert probe.output("a/1", "config-changed") == "one\n"
    for unit in ("b/0", "b/1"):
        assert probe.output(unit, "config-changed") == "two\n"
        seen = "id=$(relation-ids in); relation-list -r $id; relation-get -r $id sender a/1"
        assert model.exec(unit, seen).split() == ["a/1", "a/1"]


def test_hook_cut_off_by_a_kill_runs_again_without_an_error(model):
    model.probe.block("probe", "install")
    model.deploy("probe")
    model.probe.wait_for("probe/0", "install")
    kill(model.agent_pid(0))
    model.probe.wait_for("probe/0", "install", count=2)
    model.probe.release("probe", "install")
    model.wait()
    assert model.unit("probe/0")["workload-status"]["current"] == "active"
    assert model.probe.hooks("probe/0").count("install") == 2


def test_hook_that_ends_while_the_controller_is_down_commits_once(private_model):
    model, probe = private_model, private_model.probe
    model.deploy("probe", "-n", 2)
    model.wait()
    probe.forget()
    probe.script("probe/0", "config-changed", "relation-set -r $(relation-ids peers) a=b; echo set")
    probe.block("probe/0", "config-changed")
    model.run("config", "probe", "text=changed")
    eventually(lambda: probe.output("probe/0", "config-changed") == "set\n")

    kill(model.controller.pid)
    probe.release("probe/0", "config-changed")
    model.run("start-controller", "local")
    model.wait()
    assert probe.hooks("probe/0") == ["config-changed"]
    assert probe.hooks("probe/1") == ["config-changed", "peers-relation-changed"]
    assert model.exec("probe/1", "relation-get -r $(relation-ids peers) a probe/0") == "b\n"


CUT_OFF_HOOK = """
[ ! -e {go} ] || exit 0
mkfifo /run/input
(state-set --file /run/input || echo acted) &
exec 3>/run/input
echo begun
until [ -e {go} ]; do sleep 0.02; done
echo "a: b" >&3
exec 3>&-
JUJU_CONTEXT_ID=probe/0-start-0 is-leader 2>/dev/null || echo stale
timeout 600 sh -c 'config-get text || echo acted' &
config-get text || echo acted
wait
"""


def test_hook_that_loses_its_agent_never_sees_a_tool_fail(model):
    """One tool is in mid-call, two begin later, and one has the context of a hook long gone."""
    probe = model.probe
    probe.script("probe", "install", CUT_OFF_HOOK.format(go=f"/run/share/probe/{model.uuid}/go"))
    model.deploy("probe")
    eventually(lambda: probe.output("probe/0", "install") == "begun\n")
    supervisor, agent = model.supervisor_pid(0), model.agent_pid(0)
    processes.send_signal(supervisor, signal.SIGSTOP)
    try:
        eventually(lambda: processes.status_field(supervisor, "State")[0] == "T")
        kill(agent)
        (probe.directory / "go").touch()
        eventually(lambda: probe.output("probe/0", "install").count("\n") >= 5)
        # The hook's next run has an output of its own, and this one's stays readable.
        path = probe.directory / "probe-0.install.out"
        output = path.rename(path.with_suffix(".first"))
    finally:
        processes.send_signal(supervisor, signal.SIGCONT)
    model.wait()
    lines = sorted(line.rpartition("; ")[2] for line in output.read_text().splitlines())
    assert lines == ["begun", "stale", *["waiting for the next agent to end this hook"] * 3]
    assert probe.hooks("probe/0").count("install") == 2
    assert model.unit("probe/0")["workload-status"]["current"] == "active"
