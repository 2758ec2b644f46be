"""wait and why."""

import re

from support import eventually, kill
from support.terminal import Screen


def test_settled_model(model):
    result = model.run("wait")
    assert (result.stdout, result.stderr) == ("", "")
    assert model.run("why").stdout == "Nothing is pending: the model has settled.\n"
    assert model.json("why") == {"chains": []}


def test_wait_returns_only_once_every_hook_has_run(model):
    model.deploy("probe", "-n", "2")
    model.run("wait")
    for serial in range(3):
        model.probe.forget()
        model.run("config", "probe", f"text={serial}")
        model.run("wait")
        assert sorted(r.unit for r in model.probe.records(hook="config-changed")) == [
            "probe/0",
            "probe/1",
        ]
        assert {unit["juju-status"]["current"] for unit in model.units().values()} == {"idle"}


def test_timeout_lists_what_is_pending(model):
    model.probe.block("probe", "install")
    model.deploy("probe")
    model.wait_for(
        lambda s: (
            "install" in s["applications"]["probe"]["units"]["probe/0"]["juju-status"]["message"]
        )
    )
    result = model.fails("wait", "--timeout", "50ms")
    assert result.returncode == 1
    assert re.search(
        r"ERROR timed out after 50ms; still pending:\n.*unit probe/0 .*install", result.stderr, re.S
    )
    assert "timed out" in model.fails("wait", "--timeout", "0").stderr


def test_hook_error_fails_the_wait_until_it_is_resolved(model):
    model.run("model-config", "automatically-retry-hooks=false")
    model.probe.fail("probe", "install")
    model.deploy("probe")
    stderr = model.fails("wait").stderr
    assert "probe was told to fail install" in stderr and "geas resolved probe/0" in stderr

    model.probe.release("probe", "install")
    model.run("resolved", "probe/0")
    model.run("wait")
    assert "start" in model.probe.hooks("probe/0")


def test_why_follows_a_removal_to_its_root_cause(model):
    model.deploy("probe", "db")
    model.deploy("probe", "bystander")
    model.wait()
    model.probe.fail("db", "stop")
    model.run("remove-application", "db", "--no-prompt")
    model.fails("wait")

    (chain,) = model.json("why", "db")["chains"]
    assert [(link["kind"], link["name"]) for link in chain] == [
        ("application", "db"),
        ("unit", "db/0"),
    ]
    assert chain[1]["remedy"] == "geas resolved db/0"
    assert all(link["since"] for link in chain)

    text = model.run("why").stdout
    assert re.search(
        r"^application db is dying.* \(for .*\)\n  because unit db/0 .*stop", text, re.M
    )
    assert "probe was told to fail stop" in text
    assert "next try: " in text and "to unblock it: geas resolved db/0" in text
    assert model.run("why", "bystander").stdout == "Nothing is pending for bystander.\n"
    assert 'did you mean "bystander"?' in model.fails("why", "bystandre").stderr


def test_wait_and_watch_outlast_a_controller_crash(private_model):
    model = private_model
    model.probe.block("probe", "install")
    model.deploy("probe")
    model.probe.wait_for("probe/0", "install")
    with (
        Screen(model, "wait", "--debug", terminal=False) as wait,
        Screen(model, "status", "--watch", terminal=False) as watch,
    ):
        wait.expect("Admin.Login")
        watch.expect("probe/0")
        kill(model.controller.pid)
        model.probe.release("probe", "install")
        wait.finish()
        assert wait.process.returncode == 0, wait.text
        assert model.unit("probe/0")["workload-status"]["current"] == "active"
        watch.expect("active")


def test_machine_whose_agent_has_gone_is_explained(model):
    model.deploy("probe")
    model.wait()
    kill(model.supervisor_pid(0))
    model.run("config", "probe", "text=unheard")
    chain = eventually(lambda: [c for c in model.json("why", "probe/0")["chains"] if len(c) > 1])[0]
    assert [link["name"] for link in chain] == ["probe/0", "0"]
    assert "agent" in chain[1]["reason"] and chain[1]["remedy"]
    assert "because machine 0 " in model.fails("wait", "--timeout", "10ms").stderr


def test_watch_ends_with_its_model(model):
    with Screen(model, "status", "--watch", terminal=False) as watch:
        watch.expect(model.name)
        model.destroy()
        assert re.search(r"ERROR .*(unknown model|model.* (not found|removed))", watch.finish())
