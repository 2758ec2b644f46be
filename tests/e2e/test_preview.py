"""--dry-run: the real rules, rolled back."""

import json

from support import REPO

PROBE = REPO / "tests/charms/probe"


def plan(model, *command):
    changes = model.json(command[0], "--dry-run", *command[1:])["changes"]
    return [f"{change['action']} {change['kind']} {change['name']}" for change in changes]


def everything(model):
    return model.run("watch", "--once").stdout


def test_a_preview_changes_nothing_and_names_what_the_act_then_does(model):
    before = everything(model)
    assert plan(model, "deploy", PROBE, "--to", "lxd") == [
        "create application probe",
        "create relation probe:peers",
        "create machine 0",
        "create machine 0/lxd/0",
        "create unit probe/0",
    ]
    assert everything(model) == before

    model.deploy("probe", "--to", "lxd")
    model.deploy("probe", "other")
    model.wait()
    assert model.unit("probe/0")["machine"] == "0/lxd/0"
    assert model.status()["applications"]["probe"]["charm"] == "local:probe-0"

    before = everything(model)
    previews = {
        ("add-unit", "probe"): ["create machine 2", "create unit probe/1"],
        ("add-machine",): ["create machine 2"],
        ("integrate", "probe:out", "other"): ["create relation other:in probe:out"],
        ("config", "probe", "text=new"): ["change application probe", "change unit probe/0"],
        ("refresh", "other", "--path", PROBE): ["change application other", "change unit other/0"],
        ("trust", "probe"): ["change application probe", "change unit probe/0"],
        ("exec", "--unit=probe/0", "true"): ["create task 2"],
        ("expose", "probe"): ["change application probe"],
        ("set-constraints", "probe", "mem=1G"): ["change application probe"],
        ("model-config", "test-mode=true"): [f"change model {model.name}"],
        ("remove-unit", "other/0"): ["destroy unit other/0", "destroy machine 1"],
    }
    for command, expected in previews.items():
        assert plan(model, *command) == expected
    assert everything(model) == before

    text = model.run("config", "probe", "text=new", "--dry-run").stdout
    assert '~ change application probe\n    text: default -> "new"\n' in text
    removal = json.loads(
        model.run("remove-machine", 1, "--force", "--dry-run", "--format=json").stdout
    )
    assert removal["changes"][0]["details"] == [
        f"with instance {model.status()['machines']['1']['instance-id']}"
    ]


def test_a_preview_names_things_as_users_know_them(model):
    model.probe.script("probe", "config-changed", "status-set active")
    model.deploy("probe", "-n", 2)
    model.run("config", "probe", "text=first", "--rolling")
    model.run("add-secret", "token", "key=value")

    rolling = ("config", "probe", "text=second", "--canary", "--rolling=3")
    assert [line for line in plan(model, *rolling) if "rollout" in line] == ["create rollout probe"]
    assert "one unit, then 3 at a time" in model.run(*rolling, "--dry-run").stdout
    assert plan(model, "remove-secret", "token") == ["destroy secret token"]
    defaults = model.controller.run("model-defaults", "test-mode=true", "--dry-run").stdout
    assert "model_default local\n    test-mode: default -> true" in defaults


def test_exit_code_tells_whether_anything_would_change(model):
    model.deploy("probe-sub")

    def status(*command):
        return model.run(*command, "--dry-run", "--exit-code", check=False).returncode

    assert status("config", "probe-sub", "text=new") == 3
    assert status("remove-application", "probe-sub") == 3
    assert status("config", "probe-sub", "--reset", "text") == 0
    assert status("config", "probe-sub", "nonsense=1") == 1
    assert (
        "needs --dry-run"
        in model.fails("remove-application", "probe-sub", "--exit-code", "-y").stderr
    )
    assert "probe-sub" in model.status()["applications"]
