"""status in each format, and the commands that show machines and logs."""

import json
import re

import jubilant
import pytest
import yaml

from support import eventually
from support.terminal import Screen

MESSAGE = "café \x1b[2J\nsecond line"


@pytest.fixture(scope="module")
def sample(shared_controller):
    """A settled model, which tests only read."""
    model = shared_controller.add_model()
    model.probe.script("web/0", "start", "open-port 8080; open-port 8443; open-port 53/udp")
    model.probe.script("web", "install", "application-version-set 1.2; juju-log -l WARNING careful")
    model.probe.script("db", "start", f"status-set blocked '{MESSAGE}'")
    model.deploy("probe", "web")
    model.deploy("probe", "db", "--to", "lxd:0")
    model.deploy("probe-sub", "sub")
    model.run("integrate", "web:in", "db:out")
    model.run("integrate", "sub", "web:juju-info")
    model.wait()
    yield model
    model.destroy()


def tables(text):
    """{first heading: rows}, with cells split at runs of spaces."""
    sections = [block.splitlines() for block in text.strip().split("\n\n")]
    split = [[re.split(r"(?<=\S) {2,}", line.rstrip()) for line in lines] for lines in sections]
    return {rows[0][0]: rows[1:] for rows in split}


def without_clock(status):
    return {key: value for key, value in status.items() if key != "controller"}


def test_json_is_what_jubilant_reads(sample):
    status = jubilant.Status._from_dict(sample.status())
    assert (status.model.name, status.model.controller) == (sample.name, "local")

    web = status.apps["web"]
    assert (web.charm_name, web.charm_origin, web.version) == ("probe", "local", "1.2")
    assert web.is_active and status.apps["db"].is_blocked
    assert [(r.related_app, r.interface, r.scope) for r in web.relations["in"]] == [
        ("db", "probe", "global")
    ]
    assert [r.related_app for r in web.relations["peers"]] == ["web"]

    unit = web.units["web/0"]
    assert (unit.leader, unit.machine, unit.juju_status.current) == (True, "0", "idle")
    assert sorted(unit.open_ports) == ["53/udp", "8080/tcp", "8443/tcp"]
    assert unit.public_address == status.machines["0"].dns_name != ""
    assert list(unit.subordinates) == ["sub/0"]
    assert (status.apps["sub"].units, status.apps["sub"].subordinate_to) == ({}, ["web"])
    assert status.apps["db"].units["db/0"].workload_status.message == MESSAGE
    assert status.machines["0"].containers["0/lxd/0"].juju_status.current == "started"


def test_yaml_says_what_json_says(sample):
    as_yaml = yaml.safe_load(sample.run("status", "--format", "yaml").stdout)
    assert without_clock(as_yaml) == without_clock(sample.status())


def test_tables(sample):
    address = sample.unit("web/0")["public-address"]
    text = sample.run("status", "--relations").stdout
    found = tables(text)
    assert list(found) == ["Model", "App", "Unit", "Machine", "Integration provider"]
    assert found["App"][2] == ["web", "1.2", "active", "1", "probe", "0", "no"]
    db, web, sub = found["Unit"]
    assert web[:5] == ["web/0*", "active", "idle", "0", address]
    assert sorted(web[5].split()) == ["53/udp", "8080,8443/tcp"]
    assert sub == ["  sub/0*", "active", "idle", address]
    assert db[-1] == r"café \x1b[2J\nsecond line"
    assert [row[:2] for row in found["Machine"]] == [["0", "started"], ["0/lxd/0", "started"]]
    assert ["db:out", "web:in", "probe", "regular"] in found["Integration provider"]
    assert sorted(row[3] for row in found["Integration provider"])[-2:] == [
        "regular",
        "subordinate",
    ]
    assert "\x1b" not in text
    assert "Integration provider" not in sample.run("status").stdout


def test_brief_formats(sample):
    lines = sample.run("status", "--format", "oneline").stdout.splitlines()
    assert [line.partition(":")[0] for line in lines] == ["- db/0", "- web/0", "  - sub/0"]
    assert lines[0].endswith("(agent:idle, workload:blocked)")
    summary = " ".join(sample.run("status", "--format", "summary").stdout.split())
    assert "# Machines: (1) started: 1 # Units: (3) active: 2 blocked: 1" in summary


def test_color_on_a_terminal(sample):
    with Screen(sample, "status") as screen:
        text = screen.finish()
    assert "\x1b[32mactive\x1b[0m" in text and "\x1b[31mblocked\x1b[0m" in text
    assert "\x1b[2J" not in text


def test_times(sample):
    def since(*args):
        status = sample.json("status", *args, env={"TZ": "XXX-5:30"})
        return status["machines"]["0"]["juju-status"]["since"]

    assert re.fullmatch(r"\d\d \w{3} \d{4} \d\d:\d\d:\d\d\+05:30", since())
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\dZ", since("--utc"))


@pytest.mark.parametrize(
    ("pattern", "units"),
    [
        ("db", ["db/0"]),
        ("w*/*", ["web/0"]),
        ("blocked", ["db/0"]),
        ("0/lxd/0", ["db/0"]),
        # Field case 20.
        ("808", []),
        ("8080/udp", []),
        ("8080/tcp", ["web/0"]),
        ("127.0.0.0/8", ["db/0", "web/0"]),
        ("10.0.0.0/8", []),
    ],
)
def test_filters(sample, pattern, units):
    applications = sample.status(pattern)["applications"].values()
    assert [name for app in applications for name in app.get("units", {})] == units


def test_empty_status_says_so(sample, model):
    assert 'did you mean "web"?' in sample.run("status", "wbe").stderr
    assert f'Model "admin/{model.name}" is empty.' in model.run("status").stderr
    assert (model.status()["machines"], model.status()["applications"]) == ({}, {})


def test_machines(sample):
    assert sample.json("machines") == {
        "model": sample.name,
        "machines": sample.status()["machines"],
    }
    assert [row[0] for row in tables(sample.run("machines").stdout)["Machine"]] == ["0", "0/lxd/0"]
    assert list(yaml.safe_load(sample.run("show-machine", "0/lxd/0").stdout)["machines"]) == [
        "0/lxd/0"
    ]
    assert "machine 7 not found" in sample.fails("show-machine", "0", "7").stderr


def test_status_log(sample):
    workload = sample.json("show-status-log", "db/0", "--type", "workload")
    assert [entry["status"] for entry in workload[-2:]] == ["active", "blocked"]
    assert sample.json("show-status-log", "db/0", "--type", "workload", "-n", "1") == workload[-1:]
    assert sample.json("show-status-log", "db/0", "--type", "workload", "--days", "1") == workload
    assert sample.json("show-status-log", "db/0", "--from-date", "2200-01-01") == []
    assert sample.json("show-status-log", "db", "--type", "application")[0]["status"] == "unset"
    assert sample.json("show-status-log", "--type", "model")[0]["status"] == "available"
    rows = tables(sample.run("show-status-log", "db/0").stdout)["Time"]
    assert {row[1] for row in rows} == {"workload", "juju-unit"}
    assert sample.json("show-status-log", "0")[-1]["status"] == "started"
    assert "not found" in sample.fails("show-status-log", "db/9").stderr


def test_debug_log(sample):
    everything = sample.debug_log().splitlines()
    assert len(everything) > 10
    assert sample.run("debug-log").stdout.splitlines() == everything[-10:]
    assert sample.run("debug-log", "--limit", "0").stdout.splitlines() == everything
    assert sample.run("debug-log", "--limit", "3").stdout.splitlines() == everything[-3:]
    assert sample.debug_log("--limit", "3").splitlines() == everything[:3]

    warning = sample.debug_log("--level", "warning", "--include", "web")
    assert re.fullmatch(
        r"unit-web-0: \d\d:\d\d:\d\d WARNING unit\.web/0\.juju-log careful\n", warning
    )
    assert "unit-web-0:" not in sample.debug_log("--exclude", "web/0")
    record = json.loads(sample.debug_log("-l", "WARNING", "-i", "web/0", "--format", "json"))
    assert (record["entity"], record["message"]) == ("unit-web-0", "careful")


def test_watch_and_log_follow_changes(model):
    model.deploy("probe")
    model.wait()
    with (
        Screen(model, "status", "--watch") as terminal,
        Screen(model, "status", "--watch", "10ms", "--format", "json", terminal=False) as pipe,
        Screen(model, "debug-log") as log,
    ):
        terminal.expect("probe/0")
        pipe.expect("\n")
        log.expect("unit-probe-0")
        model.exec("probe/0", "status-set waiting 'for news'; juju-log 'stop press'")
        assert terminal.expect("for news").count("\x1b[2J") >= 2
        first, *later = pipe.expect("for news").split("\n")[:-1]
        assert "for news" not in first and all(map(json.loads, [first, *later]))
        log.expect("stop press")


def test_unit_names_the_holder_of_the_machine_lock(model):
    """Field case 22."""
    model.probe.block("slow", "install")
    model.deploy("probe", "slow")
    model.probe.wait_for("slow/0", "install")
    model.deploy("probe", "next", "--to", "0")
    eventually(lambda: "slow/0" in model.unit("next/0")["juju-status"].get("waiting-for", ""))
    waiting, running = tables(model.run("status").stdout)["Unit"]
    assert "slow/0" in waiting[-1] and running[-1].startswith("(install)")


def test_machine_that_cannot_be_made_gives_the_reason_and_the_next_try(private_model):
    """Field case 21."""
    model = private_model
    obstacle = model.controller.directory / "machines"
    obstacle.write_text("not a directory")
    model.run("add-machine")

    def retrying(status):
        return status["machines"]["0"]["machine-status"]["next-try"]

    status = model.wait_for(retrying)["machines"]["0"]["machine-status"]
    assert str(obstacle) in status["last-error"]
    (row,) = tables(model.run("machines").stdout)["Machine"]
    assert "machines" in row[-1] and "next try: " in row[-1]
    assert str(obstacle) in model.run("why", "0").stdout

    obstacle.unlink()
    model.wait()
    assert "next-try" not in model.status()["machines"]["0"]["machine-status"]
