"""The files that the agent adds to a charm's directory, which charm libraries read."""

import os
import signal

from support import eventually

CHARM = "/var/lib/juju/agents/unit-tiny-0/charm"
REPORT = 'status-set active "$JUJU_HOOK_NAME $(cat revision) $(cat .juju-charm)"'


def names(model):
    directory = model.machine_path(0, CHARM)
    return (directory / "revision").read_text(), (directory / ".juju-charm").read_text()


def written(model):
    return model.machine_path(0, f"{CHARM}/.juju-charm").stat().st_mtime_ns


def restart_agent(model):
    agent = model.agent_pid(0)
    os.kill(agent, signal.SIGKILL)
    eventually(lambda: model.agent_pid(0) != agent)
    model.exec("tiny/0", "true")


def url_of(model):
    return model.status()["applications"]["tiny"]["charm"]


def test_the_url_is_written_at_install_and_refresh_alone(model, make_charm):
    charm = make_charm(
        hooks={"install": REPORT, "upgrade-charm": REPORT},
        options={"text": {"type": "string"}},
        files={"revision": "7\n"},
    )
    model.deploy(charm)
    model.wait()
    first, installed = url_of(model), written(model)
    assert names(model) == ("7", f"{first}\n")
    assert model.unit("tiny/0")["workload-status"]["message"] == f"install 7 {first}"

    model.run("config", "tiny", "text=other")
    model.wait()
    restart_agent(model)
    assert written(model) == installed

    # The archive still says 7.
    model.run("refresh", "tiny", "--path", charm)
    model.wait()
    second = url_of(model)
    assert model.unit("tiny/0")["workload-status"]["message"] == f"upgrade-charm 8 {second}"
    assert written(model) > installed


def test_a_charm_that_an_older_agent_unpacked_is_named_when_the_agent_starts(model, make_charm):
    model.deploy(make_charm(dispatch=":"))
    model.wait()
    right = names(model)

    model.exec("tiny/0", "rm revision .juju-charm ../agent.socket")
    restart_agent(model)
    assert names(model) == right
    assert model.exec("tiny/0", "is-leader") == "True\n"

    # As when it was refreshed while its machine was rolled back.
    model.exec("tiny/0", "echo 5 >revision; echo local:tiny-5 >.juju-charm")
    restart_agent(model)
    assert names(model) == right


def test_tools_work_for_a_name_too_long_for_a_sockets_path(model, make_charm):
    name = "long" * 20
    model.deploy(make_charm(hooks={"install": "status-set active reached"}), name)
    model.wait()
    assert model.unit(f"{name}/0")["workload-status"]["message"] == "reached"
