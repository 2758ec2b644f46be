"""debug-hooks and debug-code, through real tmux."""

import shlex

import pytest

from support import Controller, eventually, kill, vendor
from support.advice import advice, follow
from support.client import BINARY
from support.debugging import Session, hold_and_release
from support.id_range import lab_image
from support.lab import BASE
from support.releases import released
from support.ssh import make_key

ACTIONS = {"actions.yaml": "greet: {description: greets}\n"}
OPTIONS = {"text": {"type": "string", "default": ""}}
NOTE = 'echo "$JUJU_DISPATCH_PATH ${JUJU_DEBUG:+held}" >>/tmp/ran'
OPS = """#!/usr/bin/env python3
import sys
sys.path.insert(0, "venv")
import ops

class Charm(ops.CharmBase):
    def __init__(self, framework):
        super().__init__(framework)
        framework.observe(self.on.config_changed, self.configure)

    def configure(self, event):
        word = self.config["text"]
        self.framework.breakpoint("named")
        breakpoint()
        self.unit.status = ops.ActiveStatus(word)

ops.main(Charm)
"""


def deploy(model, make_charm, dispatch=NOTE):
    model.run("model-config", "automatically-retry-hooks=false")
    model.deploy(make_charm(dispatch=dispatch, options=OPTIONS, files=ACTIONS))
    model.wait()
    model.exec(0, ": >/tmp/ran")


def ran(model):
    return model.exec(0, "cat /tmp/ran").splitlines()


@pytest.mark.each_user
def test_a_hook_is_run_by_hand(client, make_charm):
    model = Controller(client).model()
    hold_and_release(model, client.reachable(make_charm(dispatch=":", options=OPTIONS)))


def test_a_held_hook_shows_and_its_shell_decides(model, make_charm):
    deploy(model, make_charm)
    with Session(model, "debug-hook", "tiny/leader", "config-changed", "greet") as session:
        model.run("config", "tiny", "text=one")
        session.expect("tiny/0:hooks/config-changed % ")
        held = "running config-changed hook, held by a debug session"
        eventually(lambda: held in model.run("status").stdout, "status to say so")
        assert held in model.run("why").stdout
        waited = model.fails("wait", "--timeout", "100ms").stderr
        assert held in waited and "waiting for tiny/0, which is held" in waited
        session.type("echo $(tmux display -p '#S:#W'):$PWD:${JUJU_DEBUG_AT-unset}")
        session.expect("tiny/0:config-changed:/var/lib/juju/agents/unit-tiny-0/charm:unset")

        session.leave("state-set kept=no; exit 3")
        assert "exited with status 3 under debug-hooks" in model.fails("wait").stderr
        model.run("resolved", "tiny/0")
        session.expect("hooks/config-changed % ")
        session.leave("./dispatch; exit")
        model.wait()
        assert ran(model) == ["hooks/config-changed held"]
        assert model.exec("tiny/0", "state-get kept").strip() == ""

        with model.start("run", "tiny/0", "greet") as run:
            session.expect("tiny/0:actions/greet % ")
            session.leave("action-set said=hello; exit")
            assert "said: hello" in run.communicate(timeout=30)[0]

        # Other hooks run as usual.
        model.run("refresh", "tiny", "--path", make_charm(dispatch=f"{NOTE};", options=OPTIONS))
        session.expect("hooks/config-changed % ")
        session.type("exit")
        model.wait()
        assert ran(model)[1:] == ["hooks/upgrade-charm "]


@pytest.mark.parametrize(
    "ending", ["detach", "kill", pytest.param("kill_tmux", marks=pytest.mark.slow)]
)
def test_a_session_that_ends_lets_its_hook_run(model, make_charm, ending):
    deploy(model, make_charm)
    with Session(model, "debug-hooks", "tiny/0") as session:
        model.run("config", "tiny", "text=one")
        session.expect("hooks/config-changed % ")
        getattr(session, ending)()
        model.wait()
        session.process.wait(30)
    assert ran(model) == ["hooks/config-changed "]
    eventually(lambda: not model.exec(0, "pgrep -r R,S -a 'tmux|^exe' || :"), "tmux to end")


def test_a_second_command_takes_the_session_over(model, make_charm):
    deploy(model, make_charm)
    with Session(model, "debug-hooks", "tiny/0", "update-status") as first:
        model.run("model-config", "update-status-hook-interval=1s")
        first.expect("hooks/update-status % ")
        first.type("mine=yes")
        eventually(lambda: advice(model) == ["geas debug-hooks tiny/0"], "the advice")
        model.run("model-config", "update-status-hook-interval=1h")

        def finish(*args):
            with Session(model, *args, greeting="mine=yes") as second:
                assert first.finish() and first.process.returncode == 0
                second.type("echo $mine >/tmp/ran; exit")
                model.wait()

        follow(model, "TAKE_DEBUG_SESSION", run=finish)
    assert ran(model) == ["yes"]


def test_a_session_outlasts_its_agent_but_not_its_unit(model, make_charm):
    deploy(model, make_charm)
    with Session(model, "debug-hooks", "tiny/0", "config-changed") as session:
        model.run("config", "tiny", "text=one")
        session.expect("hooks/config-changed % ")
        kill(model.agent_pid(0))
        session.expect("config-changed of tiny/0 is held here")
        session.type("echo $(tmux list-windows | wc -l) windows")
        session.expect("2 windows")

        model.run("remove-unit", "tiny/0", "--force", "--no-wait", "--keep-machine", "--no-prompt")
        session.finish()
    model.wait()


@pytest.mark.slow
def test_the_terminal_is_put_back_when_the_machine_goes(model, make_charm):
    deploy(model, make_charm)
    with Session(model, "debug-hooks", "tiny/0") as session:
        assert not session.echoes
        kill(model.supervisor_pid(0))
        session.finish()
        assert session.echoes


def test_debug_code_stops_at_the_breakpoints_of_ops(model, make_charm):
    charm = make_charm(options=OPTIONS, files={"dispatch": OPS})
    vendor("ops", charm / "venv")
    model.deploy(charm)
    model.wait()

    with Session(model, "debug-code", "tiny/0") as session:
        model.run("config", "tiny", "text=one")
        session.expect("(Pdb) ")  # before the observer
        session.type("continue")
        for word in ("two", "three"):
            session.expect("(Pdb) ")
            session.type(f"word += '-{word}'")
            session.expect("(Pdb) ")
            session.type("continue")
        model.wait(20)
    assert model.unit("tiny/0")["workload-status"]["message"] == "one-two-three"

    with Session(model, "debug-code", "--at", "hook,it's $(x)", "tiny/0") as session:
        model.run("config", "tiny", "text=four")
        session.expect("(Pdb) ")
        session.type("import os; print(os.environ['JUJU_DEBUG_AT'].upper(), event.handle.kind)")
        session.expect("HOOK,IT'S $(X) config_changed")
        session.type("del self.framework")
        session.expect("(Pdb) ")
        session.type("continue")
        assert "AttributeError" in model.fails("wait").stderr


@pytest.mark.slow
def test_other_ways_out_of_a_held_hook(model, make_charm):
    model.run("model-config", "automatically-retry-hooks=false")
    hooks = {"config-changed": '[ -z "$JUJU_DEBUG" ] || { echo sleeping; sleep 600; }'}
    model.deploy(make_charm(hooks=hooks, options=OPTIONS, files=ACTIONS))
    model.wait()

    with Session(model, "debug-code", "tiny/0") as session:
        assert "not implemented" in str(model.fails("run", "tiny/0", "greet"))
        model.run("config", "tiny", "text=one")
        session.expect("sleeping")
        session.leave("\x03")
        assert "killed by SIGINT under debug-code" in model.fails("wait").stderr

    with Session(model, "debug-hooks", "tiny/0") as session:
        model.run("resolved", "tiny/0")
        session.expect("./hooks/config-changed runs it")
        session.type("tmux kill-window")
        session.expect("is held here")
        eventually(lambda: advice(model) == ["geas debug-hooks tiny/0"], "the hook to be held")
        model.run("resolved", "tiny/0", "--kill-hook", "--no-retry")
        model.wait()

        with model.start("run", "tiny/0", "greet") as run:
            session.expect("the charm does not handle it")
            session.detach()
            assert "terminated" in "".join(run.communicate(timeout=30))


@pytest.mark.slow
def test_a_session_without_tmux_holds_nothing(model, make_charm):
    """As Juju's command leaves it, while it waits for tmux to be installed."""
    deploy(model, make_charm)
    name = "/tmp/juju-unit-tiny-0-debug-hooks"
    script = f"echo {{}} >{name}; flock {name}-exit sh -c 'echo held; cat'"
    with model.start("ssh", "root@0", script) as ssh:
        assert ssh.stdout.readline() == "held\n"
        model.run("config", "tiny", "text=one")
        model.wait()
    assert ran(model) == ["hooks/config-changed "]
    eventually(lambda: "not debugging config-changed: tmux" in model.debug_log(), "the warning")


def test_what_is_refused(model, make_charm):
    deploy(model, make_charm)
    for args, complaint in {
        (): "no unit name specified",
        ("0",): '"0" is not a valid unit name',
        ("tiny/7",): 'unit "tiny/7" not found',
        ("tiny/0", "greet", "db-relation-joined"): 'unit "tiny/0" contains neither hook nor action'
        ' "db-relation-joined", valid actions are [greet] and valid hooks are [collect-metrics ',
        ("tiny/0", "juju-info-relation-joined"): "debug-hooks needs a terminal",
        ("tiny/0", "anything", "*"): "debug-hooks needs a terminal",
    }.items():
        assert complaint in model.fails("debug-hooks", *args).stderr

    model.exec(0, "rm /usr/bin/tmux /usr/bin/apt-get")
    with Session(model, "debug-hooks", "tiny/0", greeting="has no tmux") as session:
        assert "install tmux here" in session.finish() and session.process.returncode == 1


@pytest.mark.slow
def test_only_root_can_make_a_session(model, make_charm):
    deploy(model, make_charm)
    name = "/tmp/juju-unit-tiny-0-debug-hooks"
    with model.start(
        "ssh", 0, f"echo {{}} >{name}; flock {name}-exit sh -c 'echo held; cat'"
    ) as ssh:
        assert ssh.stdout.readline() == "held\n"
        model.run("config", "tiny", "text=one")
        model.wait()
        assert "not debugging" not in model.debug_log()
        with Session(model, "debug-hooks", "tiny/0") as session:
            model.run("config", "tiny", "text=two")
            session.expect("hooks/config-changed % ")


@pytest.mark.slow
def test_an_old_controller_and_an_old_agent_are_refused(client, make_charm):
    client.binary = released()["3.6.100"]
    model = Controller(client).model()
    deploy(model, make_charm)
    client.binary = BINARY
    assert "upgrade-controller" in model.fails("debug-hooks", "tiny/0").stderr
    model.run("upgrade-controller", "--agent-binary", BINARY)
    refusal = model.fails("debug-code", "tiny/0").stderr
    assert 'agent of unit "tiny/0" (3.6.100) is too old' in refusal

    model.run("upgrade-model")
    with Session(model, "debug-hooks", "tiny/0") as session:
        model.run("config", "tiny", "text=one")
        session.expect("hooks/config-changed % ")


@pytest.mark.slow
def test_on_lxd_where_tmux_must_be_installed(lab_client, make_charm):
    controller = Controller(lab_client, "far", "--bootstrap-base", BASE, cloud="lxd")
    try:
        charm = make_charm(dispatch=":", options=OPTIONS)
        hold_and_release(controller.add_model(), charm, "--base", BASE)
    finally:
        lab_client.run("kill-controller", "far", "--no-prompt", check=False, timeout=300)


@pytest.mark.slow
def test_on_an_existing_host(lab_client, make_charm):
    lab, name = lab_client.lab, "debugged"
    (lab_client.home / ".ssh").mkdir()
    public = shlex.quote(make_key(lab_client.home / ".ssh/id_ed25519"))
    lab.launch(name)
    try:
        lab.shell(name, f"mkdir -p /root/.ssh; echo {public} >/root/.ssh/authorized_keys")
        eventually(lambda: lab.shell(name, "ss -Hltn sport = 22"), "sshd", 60)
        model = lab_client.local_controller().model()
        model.run("add-machine", f"ssh:root@{lab.address(name)}")
        hold_and_release(model, make_charm(dispatch=":", options=OPTIONS), "--to", 0)
    finally:
        lab.lxc("delete", "--force", name)


@pytest.mark.slow
def test_on_system(lab_client, make_charm):
    """In the lab, for its way to a mirror with tmux."""
    lab_client.run("add-image", BASE, lab_image())
    model = lab_client.local_controller().add_model(
        "debugged", "system", "--config", "image-metadata-defaults-disabled=true"
    )
    model.run("add-machine", "--base", BASE)
    model.wait()
    # Only the lab's own resolver knows that mirror.
    model.exec(
        0, f"rm /etc/resolv.conf; echo nameserver {lab_client.lab.gateway} >/etc/resolv.conf"
    )
    hold_and_release(model, make_charm(dispatch=":", options=OPTIONS), "--to", 0)
