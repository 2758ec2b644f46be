"""Bundles: deploy, apply, export-bundle and diff-bundle."""

import shutil

import pytest
import yaml

from support import REPO

SITE = """\
variables:
  common: &common {charm: ./probe, options: {text: "", ratio: 64}}
applications:
  db:
    <<: *common
    num_units: 2
    to: ["0", "1"]
    expose: true
  web:
    charm: ./probe
    num_units: 3
    to: ["1", "lxd:db/0", new]
    constraints: mem=1G
    options: {text: "include-file://motd.txt"}
    annotations: {gui-x: 10}
  logs: {charm: ./probe-sub}
machines:
  "0": {constraints: cores=2}
  "1":
relations:
  - [web:in, db]
  - [logs:host, web]
"""
PLACES = {"db/0": "0", "db/1": "1", "web/0": "1", "web/1": "0/lxd/0", "web/2": "2"}


@pytest.fixture
def write(tmp_path):
    for charm in ("probe", "probe-sub"):
        shutil.copytree(REPO / "tests/charms" / charm, tmp_path / charm)
    (tmp_path / "motd.txt").write_text("Grüße")

    def write_file(text, name="bundle.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write_file


def places(model):
    return {name: unit["machine"] for name, unit in model.units().items() if "machine" in unit}


def changes(model, *command):
    found = model.json(*command, "--dry-run")["changes"]
    return sorted(f"{change['action']} {change['kind']} {change['name']}" for change in found)


def test_a_bundle_deploys_once_and_then_adds_only_what_is_missing(model, write):
    bundle = write("\ufeff---\r\n" + SITE.replace("\n", "\r\n"))
    planned = model.run("deploy", bundle, "--dry-run").stdout
    assert model.status()["applications"] == {}
    assert model.run("deploy", bundle).stdout.split("\n")[1:] == planned.split("\n")[1:]
    model.wait()

    assert places(model) == PLACES
    assert len(model.units("logs")) == 3
    status = model.status()
    assert status["applications"]["db"]["exposed"]
    assert status["machines"]["0"]["constraints"] == "cores=2"
    assert model.exec("db/0", "config-get --format json") == '{"ratio":64,"text":""}\n'
    assert model.run("config", "web", "text").stdout == "Grüße\n"
    assert "No changes" in model.run("deploy", bundle).stderr

    model.run("remove-unit", "db/0", "web/1", "--no-prompt")
    model.run("deploy", bundle)
    assert {n: m for n, m in places(model).items() if n in ("db/2", "web/3")} == {
        "db/2": "3",
        "web/3": "3/lxd/0",
    }
    assert changes(model, "deploy", bundle) == []


def test_an_export_changes_nothing_here_and_gives_the_same_model_elsewhere(private_model, write):
    """Field case 16."""
    model = private_model
    model.run("deploy", write(SITE))
    model.run("expose", "web", "--endpoints", "out", "--to-cidrs", "10.0.0.0/8")
    exported = model.run("export-bundle").stdout
    path = write(exported, "export.yaml")
    assert changes(model, "apply", path, "--prune") == []
    assert model.run("diff-bundle", path, "--annotations").stdout == "{}\n"

    other = model.controller.add_model()
    other.run("deploy", path)
    assert other.run("export-bundle").stdout == exported
    assert places(other) == PLACES


def test_a_bad_bundle_is_refused_whole(model, write):
    """Field case 17, and faults that only the controller can see."""
    cases = {
        SITE.replace("num_units: 3", "num_units: [3"): "bundle.yaml:1",
        SITE.replace("ratio: 64", "ratio: lots"): "bundle.yaml:2",
        SITE.replace("[web:in, db]", "[web, db]"): "ambiguous relation",
        SITE.replace("lxd:db/0", "kvm:db/0"): "kvm",
        SITE.replace("expose: true", "trust: true"): "--trust",
        SITE.replace("./probe-sub", "./absent"): "absent",
    }
    before = model.run("watch", "--once").stdout
    for text, cause in cases.items():
        assert cause in model.fails("deploy", write(text)).stderr
    assert model.run("watch", "--once").stdout == before

    tabbed = model.fails("deploy", write("applications:\n\tweb: {}", "SITE.YAML")).stderr
    assert tabbed.count("SITE.YAML:2: found a tab") == 1

    warned = model.run("deploy", write(SITE.replace("expose:", "exposed:")), "--dry-run").stderr
    assert 'bundle.yaml:8: ignoring unknown key "exposed"' in warned


def test_overlays_and_mapped_machines(model, write):
    model.run("add-machine", "-n", 3)
    overlay = write("applications: {web: , logs: , db: {options: {text: over}}}", "overlay.yaml")
    model.run("deploy", write(SITE), "--overlay", overlay, "--map-machines", "existing,1=2")
    assert places(model) == {"db/0": "0", "db/1": "2"}
    assert model.run("config", "db", "text").stdout == "over\n"


def test_apply_asks_and_prune_removes_drift(model, write, tmp_path):
    bundle = write(SITE)
    assert "create application db" in model.fails("apply", bundle, stdin="n\n").stdout
    assert model.status()["applications"] == {}
    model.run("apply", bundle, stdin="y\n")

    model.run("add-unit", "db")
    model.run("add-machine")
    model.deploy("probe", "extra", "--to", 0)
    model.run("integrate", "web:out", "db")
    model.run("config", "web", "ratio=1")
    assert changes(model, "apply", bundle) == []
    diff = yaml.safe_load(model.run("diff-bundle", bundle).stdout)
    assert diff["applications"] == {
        "db": {"num_units": {"bundle": 2, "model": 3}},
        "extra": {"missing": "bundle"},
        "web": {"options": {"ratio": {"bundle": None, "model": 1}}},
    }
    assert diff["relations"] == {"model-additions": [["db:in", "web:out"]]}

    drift = ("apply", bundle, "--prune", "--dry-run", "--exit-code")
    assert model.run(*drift, check=False).returncode == 3
    model.run("apply", bundle, "--prune", "--no-prompt")
    model.run(*drift)
    model.wait()
    assert places(model) == PLACES
    assert sorted(model.status()["machines"]) == ["0", "1", "2"]

    (tmp_path / "probe-sub/new").write_text("")
    assert "change application logs" in changes(model, "apply", bundle)
