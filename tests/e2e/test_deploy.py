"""deploy, integrate, the commands that show their results, and resolved."""

import pytest
import yaml

from support import REPO, pack_charm
from support.topology import related

PROBE = REPO / "tests/charms/probe"


def test_deploy_from_a_directory_an_archive_and_an_earlier_upload(model, make_charm, tmp_path):
    charm = make_charm(
        "tiny", hooks={"start": "status-set active $(cat note)"}, files={"note": "x"}
    )
    first = model.deploy(charm)
    assert first.stdout == ""
    assert 'Located local charm "tiny", revision 0' in first.stderr
    assert 'Deploying "tiny" from local charm "tiny", revision 0 on ' in first.stderr

    (charm / "note").write_text("y")
    packed = model.deploy(pack_charm(charm, tmp_path / "tiny.charm"), "packed", "--to", "0")
    assert 'Deploying "packed" from local charm "tiny", revision 1' in packed.stderr

    model.run("deploy", model.status()["applications"]["tiny"]["charm"], "again", "--to", "0")
    model.wait()
    messages = {name: unit["workload-status"]["message"] for name, unit in model.units().items()}
    assert messages == {"tiny/0": "x", "packed/0": "y", "again/0": "x"}


def test_a_charmcraft_project_deploys_without_packing(model, tmp_path):
    project = {
        "name": "plain",
        "type": "charm",
        "summary": "s",
        "description": "d",
        "base": "ubuntu@24.04",
        "platforms": {"amd64": None},
        "config": {"options": {"word": {"type": "string", "default": "hello"}}},
    }
    (tmp_path / "src").mkdir()
    (tmp_path / "charmcraft.yaml").write_text(yaml.safe_dump(project))
    (tmp_path / "src/charm.py").write_text(
        "import os\nos.system('status-set active $(config-get word)')\n"
    )
    model.deploy(tmp_path)
    model.wait()
    assert model.unit("plain/0")["workload-status"]["message"] == "hello"


def test_what_is_not_built_is_refused_by_name(model):
    for args, name in [
        (("deploy", PROBE, "--device", "x"), "--device"),
        (("add-machine", "--disks", "1G"), "--disks"),
    ]:
        message = model.fails(*args).stderr
        assert name in message and "not implemented" in message


def test_show_unit_gives_the_relation_data_that_a_unit_sees(model):
    model.probe.script("db", "out-relation-joined", "relation-set who=$JUJU_UNIT_NAME")
    model.probe.script(
        "db", "out-relation-created", "! $(is-leader --format json) || relation-set --app k=v"
    )
    model.probe.script("web", "start", "open-port 8080")
    model.deploy("probe", "web")
    model.deploy("probe", "db", "-n", 2, "--to", "0,0")
    model.run("relate", "web:in", "db")
    model.wait()
    assert related(model, "web") == {"db"}

    def relation(*flags):
        shown = model.json("show-unit", "web/0", "--endpoint", "in", *flags)
        (info,) = shown["web/0"]["relation-info"]
        return info

    unit = model.json("show-unit", "web/0")["web/0"]
    assert (unit["machine"], unit["leader"], unit["opened-ports"]) == ("0", True, ["8080/tcp"])
    info = relation()
    assert (info["related-endpoint"], info["application-data"]) == ("out", {"k": "v"})
    assert [u["data"]["who"] for u in info["related-units"].values()] == ["db/0", "db/1"]
    assert list(relation("--related-unit", "db/1")["related-units"]) == ["db/1"]
    assert "related-units" not in relation("--app")
    assert "web/5" in model.fails("show-unit", "web/0", "web/5").stderr


@pytest.mark.parametrize(
    ("args", "runs"), [(["probe/0"], 2), (["--all"], 2), (["probe/0", "--no-retry"], 1)]
)
def test_resolved_repeats_or_skips_the_failed_hook(model, args, runs):
    model.run("model-config", "automatically-retry-hooks=false")
    model.probe.fail("probe", "install")
    model.deploy("probe")
    model.fails("wait")
    model.probe.release("probe", "install")

    model.fails("resolved", "--no-retry", "probe/0", "probe/9")
    model.run("resolved", *args)
    model.wait()
    assert model.probe.hooks("probe/0").count("install") == runs
    assert model.unit("probe/0")["workload-status"]["current"] == "active"
