"""Upgrades that meet a bad binary, a bad network or kill -9. tests/next/faults.c has the bugs.

GEAS_FAULT_SEEDS=1-50 tries more moments to kill at.
"""

import os
import random
import signal
import time

import pytest

from support import eventually, kill, processes
from support.client import BINARY
from support.relay import Relay
from support.releases import NEXT_BINARY, upgrade_lines, version_of, versions

FIRST_SEED, _, LAST_SEED = os.environ.get("GEAS_FAULT_SEEDS", "1").partition("-")
SEEDS = range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1)
JUJUD = "/var/lib/juju/tools/machine-0/jujud"
AFTER_A_KILL = {"leader-settings-changed"}
PART_OF_A_BINARY = 2**20


@pytest.fixture
def old():
    return version_of(BINARY)


@pytest.fixture
def new():
    return f"{version_of(NEXT_BINARY)}.1"


def on_trial(supervisor):
    """The child, once it is the new binary."""

    def find():
        for pid in processes.children(supervisor):
            if "".join(processes.command_line(pid)[:1]).endswith(".next"):
                return pid
        return None

    return eventually(find, "a trial")


def parent_of(pid):
    return int(processes.status_field(pid, "PPid")[0])


def test_bad_agent_is_rolled_back_and_stops_the_rollout(private_model, old, new):
    model, share = private_model, private_model.client.share
    model.deploy("probe", "-n", 2)
    model.wait()
    model.run("upgrade-controller", "--agent-binary", NEXT_BINARY)
    model.wait()
    model.probe.forget()

    for bug, timeout, reason in [
        ("crash-at-start", "40s", "the new agent was killed by SIGABRT (3 times)"),
        ("crash-on-push", "40s", "the new agent was killed by SIGABRT (3 times)"),
        ("hang-at-start", "500ms", "the new agent did not connect within 500ms"),
    ]:
        model.run("model-config", f"agent-upgrade-timeout={timeout}")
        (share / bug).touch()
        assert f"machine 0 rolled it back: {reason}" in model.fails("upgrade-model").stderr
        (share / bug).unlink()
        assert set(versions(model).values()) == {old}
        assert reason in model.run("status").stdout
        assert "machine 1 is held back" in model.fails("wait").stderr

    assert model.probe.records() == []

    # The binary would work now, but neither a restart nor a new machine tries it.
    kill(model.agent_pid(0))
    model.run("add-machine")
    assert model.exec("probe/0", "echo $JUJU_VERSION") == f"{old}\n"
    model.wait_for(lambda status: status["machines"]["2"]["juju-status"]["version"] == old)
    model.run("upgrade-model", "--abort")
    model.wait()
    assert model.status()["model"]["version"] == old

    model.run("model-config", "--reset", "agent-upgrade-timeout")
    model.run("upgrade-model")
    assert set(versions(model).values()) == {new}

    # One that starts to crash just after its trial goes back too.
    exe = f"/proc/{model.supervisor_pid(0)}/exe"
    eventually(lambda: model.machine_path(0, JUJUD).samefile(exe), "a new supervisor")
    (share / "crash-on-push").touch()
    kill(model.agent_pid(0))
    eventually(lambda: "machine 0 has rolled back" in model.run("why", 0).stdout)
    assert model.exec("probe/0", "echo $JUJU_VERSION") == f"{old}\n"
    assert {hook.name for hook in model.probe.records()} <= AFTER_A_KILL


def test_bad_controller_returns_to_the_old_binary_and_database(private_model, old, new):
    model, controller = private_model, private_model.controller
    own = controller.model("controller")
    model.deploy("probe")
    model.wait()
    upgrade = ["upgrade-juju", "--agent-binary", NEXT_BINARY]

    # The next release has migrated by the time it fails, and this one refuses such a database.
    for bug, timeout, reason in [
        ("crash-at-start", "40s", "the new controller was killed by SIGABRT (3 times)"),
        ("hang-at-start", "500ms", "the new controller was not healthy within 500ms"),
    ]:
        own.run("model-config", f"agent-upgrade-timeout={timeout}")
        (controller.directory / bug).touch()
        assert f"the controller stays at {old}: {reason}" in model.fails(*upgrade).stderr
        (controller.directory / bug).unlink()
        assert f"the upgrade to {new} failed: {reason}" in own.run("status").stdout
        model.wait()
        assert set(versions(model).values()) == {old}

    # Everything is killed during the trial: the command, the controller, and then its supervisor.
    own.run("model-config", "--reset", "agent-upgrade-timeout")
    supervisor = parent_of(controller.pid)
    (controller.directory / "hang-at-start").touch()
    command = model.start(*upgrade)
    kill(on_trial(supervisor))
    command.kill()
    second = on_trial(supervisor)
    kill(supervisor)
    kill(second)
    (controller.directory / "hang-at-start").unlink()
    model.run("start-controller", controller.name)
    model.wait()
    assert set(versions(model).values()) == {new}

    assert f"everything runs {new}" in model.run(*upgrade).stderr
    assert [binary["version"] for binary in model.json("agent-binaries").values()] == [old, new]


def test_agent_upgrade_survives_a_fault_at_each_step(private_model, old, new):
    model, share = private_model, private_model.client.share
    model.deploy("probe")
    model.wait()
    model.run("upgrade-controller", "--agent-binary", NEXT_BINARY)
    supervisor = model.supervisor_pid(0)

    with Relay(model, 0) as relay:
        model.run("model-config", "agent-upgrade-timeout=4s")
        model.probe.block("probe/0", "config-changed")
        model.run("config", "probe", "text=slow")
        model.probe.wait_for("probe/0", "config-changed", count=2)

        # While it downloads.
        relay.limit = PART_OF_A_BINARY
        model.fails("upgrade-model", "--timeout", "1ms")
        for fault in (
            relay.cut,
            lambda: kill(model.agent_pid(0)),
            lambda: kill(model.controller.pid),
        ):
            relay.await_drop()
            fault()
        relay.limit = float("inf")
        relay.cut()

        # While it waits for its hook.
        staged = model.machine_path(0, f"{JUJUD}.staged")

        def is_staged():
            try:
                return staged.stat().st_size == NEXT_BINARY.stat().st_size
            except FileNotFoundError:
                return False

        eventually(is_staged, "the download")
        kill(model.agent_pid(0))
        assert versions(model)["0"] == old

        # On trial, where the controller is then out of reach for longer than the timeout.
        (share / "hang-at-start").touch()
        model.probe.release("probe/0", "config-changed")
        candidate = on_trial(supervisor)
        relay.refusing = True
        kill(candidate)
        kill(model.controller.pid)
        eventually(lambda: relay.refused > 4, "the supervisor to try the controller")
        # A stopped supervisor cannot rule against an agent that a busy host has slowed.
        processes.send_signal(supervisor, signal.SIGSTOP)
        relay.refusing = False
        (share / "hang-at-start").unlink()

        model.wait()
        processes.send_signal(supervisor, signal.SIGCONT)
        assert set(versions(model).values()) == {new}
        assert model.exec("probe/0", "config-get text") == "slow\n"
        assert upgrade_lines(model)[-1] == f"machine-0: upgraded from {old} to {new}"


@pytest.mark.parametrize("seed", SEEDS)
def test_upgrade_finishes_through_kills_at_any_moment(private_model, new, seed):
    model, chance = private_model, random.Random(seed)
    model.deploy("probe", "-n", 2)
    model.wait()
    model.probe.forget()
    supervisors = [parent_of(model.controller.pid), *map(model.supervisor_pid, (0, 1))]

    command = model.start("upgrade-juju", "--agent-binary", NEXT_BINARY)
    for _ in range(12):
        time.sleep(chance.uniform(0, 0.15))
        for pid in processes.agents(chance.choice(supervisors)):
            processes.send_signal(pid, signal.SIGKILL)
    command.kill()

    model.run("upgrade-juju", "--agent-binary", NEXT_BINARY, check=False)
    model.wait()
    assert {version.rpartition(".")[0] for version in versions(model).values()} == {new[:-2]}
    assert len(set(versions(model).values())) == 1
    assert {hook.name for hook in model.probe.records()} <= AFTER_A_KILL
