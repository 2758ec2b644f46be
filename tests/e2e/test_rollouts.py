"""refresh, rolling changes with undo, history, and the transfer of leadership."""

import os
import shutil
import signal

import pytest
import yaml

from support import REPO, Traffic, endpoint, fetch


@pytest.fixture
def edition(tmp_path):
    """Copies a charm, with other files and metadata."""

    def copy(source, files=None, **metadata):
        path = tmp_path / str(len(list(tmp_path.iterdir())))
        shutil.copytree(REPO / source, path)
        old = yaml.safe_load((path / "metadata.yaml").read_text())
        (path / "metadata.yaml").write_text(yaml.safe_dump(old | metadata))
        for name, text in (files or {}).items():
            (path / name).write_text(text)
        return path

    return copy


PROBE = "tests/charms/probe"
BREAK_IF_MARKED = "[ ! -e broken ]"


def order_of(model, hook):
    return [record.unit for record in model.probe.records(hook=hook)]


def leader_of(model):
    (leader,) = (name for name, unit in model.units().items() if unit.get("leader"))
    return leader


def test_refresh_keeps_what_hooks_wrote_and_fits_the_model_to_the_charm(model, edition):
    model.deploy(edition(PROBE, {"old": ""}), "--config", "ratio=2", "--config", "text=kept")
    model.deploy("probe", "other")
    model.run("integrate", "probe:out", "other:in")
    model.wait()
    model.exec("probe/0", "touch written")
    model.probe.forget()

    refused = model.fails("refresh", "probe", "--path", edition(PROBE, provides={"new": "probe"}))
    assert 'would break relation "other:in probe:out"' in refused.stderr
    assert "--switch" in model.fails("refresh", "probe", "--path", edition(PROBE, name="x")).stderr

    config = "options: {text: {type: string}}"
    newer = edition(PROBE, {"new": "", "config.yaml": config}, peers={"ring": "ring"})
    model.run("refresh", "probe", "--path", newer)
    model.wait()
    assert model.probe.hooks("probe/0") == [
        "upgrade-charm",
        "config-changed",
        "ring-relation-created",
    ]
    files = model.exec("probe/0", "ls").split()
    assert {"written", "new"} <= set(files) and "old" not in files
    assert list(model.json("config", "probe")["settings"]) == ["text"]
    assert model.run("config", "probe", "text").stdout == "kept\n"
    assert sorted(model.status()["applications"]["probe"]["relations"]) == ["out", "ring"]


def test_only_force_units_reaches_a_unit_that_a_broken_charm_left_in_error(model, edition):
    """Field case 12."""
    model.run("model-config", "automatically-retry-hooks=false")
    model.probe.script("probe", "upgrade-charm", BREAK_IF_MARKED)
    model.deploy("probe")
    model.wait()
    model.run("refresh", "probe", "--path", edition(PROBE, {"broken": ""}))
    assert "upgrade-charm" in model.fails("wait").stderr

    good = edition(PROBE, {"good": ""})
    assert "probe/0" in model.run("refresh", "probe", "--path", good).stderr
    assert "broken" in model.exec("probe/0", "ls")
    assert "probe/0" not in model.run("refresh", "probe", "--path", good, "--force-units").stderr
    model.wait()
    assert "good" in model.exec("probe/0", "ls")


def test_units_change_in_batches_with_the_leader_last(model):
    model.deploy("probe", "-n", 4)
    model.wait()
    model.run("transfer-leadership", "probe/1")
    model.wait()
    assert leader_of(model) == "probe/1"

    model.probe.forget()
    model.probe.block("probe/2", "config-changed")
    model.run("config", "probe", "text=new", "--canary", "--rolling=2", "--background")
    model.probe.wait_for("probe/2", "config-changed")
    model.probe.wait_for("probe/3", "config-changed")
    assert "probe/2 has not settled" in model.run("why", "probe").stdout
    assert "under way" in model.fails("config", "probe", "text=other").stderr

    model.run("rollout", "pause", "probe")
    model.probe.release("probe/2", "config-changed")
    assert "geas rollout resume probe" in model.fails("wait").stderr
    assert model.json("rollout", "status", "probe")["changed"] == 3
    model.run("rollout", "resume", "probe")
    model.wait()
    changed = order_of(model, "config-changed")
    assert (changed[0], changed[3:]) == ("probe/0", ["probe/1"])
    assert model.json("rollout", "status", "probe")["state"] == "completed"


def test_a_failed_rollout_takes_back_the_charm_its_options_and_its_peers(model, edition):
    model.probe.script("probe", "config-changed", BREAK_IF_MARKED)
    model.deploy("probe", "-n", 3, "--config", "ratio=2")
    model.wait()
    model.probe.forget()

    broken = edition(PROBE, {"broken": "", "config.yaml": "options: {}"}, peers={"ring": "ring"})
    failure = model.fails("refresh", "probe", "--path", broken, "--rolling").stderr
    assert "undone" in failure and "config-changed hook failed" in failure
    model.wait()

    (victim,) = set(order_of(model, "upgrade-charm"))
    assert model.probe.hooks(victim).count("upgrade-charm") == 2
    assert model.exec(victim, "config-get ratio; ls broken 2>/dev/null; :") == "2\n"
    assert list(model.status()["applications"]["probe"]["relations"]) == ["peers"]
    revisions = model.json("history", "probe")["revisions"]
    assert [(r["current"], r["undone"], r["units"]) for r in revisions] == [
        (True, False, 3),
        (False, True, 0),
    ]


def test_a_batch_that_is_not_active_in_time_is_undone_even_across_a_restart(private_model):
    model = private_model
    script = '[ "$(config-get text)" = bad ] && status-set blocked no || status-set active'
    model.probe.script("probe", "config-changed", script)
    model.deploy("probe", "-n", 2)
    model.wait()
    model.run("config", "probe", "text=bad", "--rolling", "--batch-timeout=2s", "--background")
    model.wait_for(
        lambda s: s["applications"]["probe"]["application-status"]["current"] == "blocked"
    )
    os.kill(model.controller.pid, signal.SIGKILL)
    model.wait()
    assert model.json("rollout", "status", "probe")["state"] == "undone"
    assert {unit["workload-status"]["current"] for unit in model.units().values()} == {"active"}


def test_history_and_rollback(model):
    model.deploy("probe")
    model.run("config", "probe", "text=two")
    model.run("config", "probe", "text=three")
    model.run("rollback", "probe")
    assert model.run("config", "probe", "text").stdout == "two\n"
    model.run("rollback", "probe", 1)
    assert model.run("config", "probe", "text").stdout == "hello\n"
    assert "change 9" in model.fails("rollback", "probe", 9).stderr
    last = model.run("history", "probe").stdout.splitlines()[-1].split()
    assert (last[0], last[-3:]) == ("5", ["current", "reset", "text"]) and "admin" in last


def test_the_demo_fails_no_request_through_a_good_refresh_and_a_broken_one(model, edition):
    model.deploy("web", "-n", 3)
    model.deploy("proxy")
    model.run("integrate", "proxy", "web")
    model.wait()
    proxy = endpoint(model.unit("proxy/0"))
    dispatch = (REPO / "charms/web/dispatch").read_text()
    broken = edition("charms/web", {"dispatch": "#!/bin/sh\necho BROKEN >&2\nexit 1\n"})

    with Traffic(proxy):
        model.run(
            "refresh",
            "web",
            "--rolling",
            "--path",
            edition("charms/web", {"dispatch": dispatch + "\n"}),
        )
        model.fails("refresh", "web", "--rolling", "--path", broken)
        model.wait()
    reached = {line.split(":")[0] for line in model.debug_log().splitlines() if "BROKEN" in line}
    assert len(reached) == 1
    assert len({fetch(proxy) for _ in range(3)}) == 3
