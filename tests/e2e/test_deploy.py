"""deploy, integrate, the commands that show their results, and resolved."""

import pytest
import yaml

from support import REPO, pack_charm
from support.topology import placements, related, topology

PROBE = REPO / "tests/charms/probe"
PROBE_SUB = REPO / "tests/charms/probe-sub"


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


def test_deploy_flags_reach_the_application(model):
    model.deploy(
        "probe", "web", "-n", 2, "--trust", "--constraints", "mem=1G", "--constraints", "cores=1"
    )
    assert placements(model) == {"web/0": "0", "web/1": "1"}
    assert model.run("config", "web", "trust").stdout == "true\n"

    shown = yaml.safe_load(model.run("show-application", "web").stdout)["web"]
    assert shown["charm"] == "probe"
    assert shown["constraints"] == {"arch": "amd64", "cores": 1, "mem": 1024}
    assert (shown["principal"], shown["exposed"], shown["life"]) == (True, False, "alive")
    assert "@" in shown["base"]


def test_where_the_base_comes_from(model, make_charm):
    manifest = {"bases": [{"name": "ubuntu", "channel": "22.04", "architectures": ["amd64"]}]}
    charm = make_charm(files={"manifest.yaml": yaml.safe_dump(manifest)})
    model.run("model-config", "default-base=ubuntu@20.04")

    for name, flags, base in [
        ("given", ["--base", "ubuntu@24.04"], "ubuntu@24.04"),
        ("legacy", ["--series", "jammy"], "ubuntu@22.04"),
        ("configured", [], "ubuntu@20.04"),
    ]:
        said = model.deploy(charm, name, *flags).stderr
        assert model.json("show-application", name)[name]["base"] == base
        assert (f"made for ubuntu@22.04, and will run on {base}" in said) == (name != "legacy")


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


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"containers": {"app": {"resource": "image"}}}, "Kubernetes"),
        ({"assumes": ["juju >= 9"]}, "9"),
    ],
    ids=["kubernetes", "assumes"],
)
def test_a_charm_that_cannot_run_here_is_refused(model, make_charm, metadata, cause):
    manifest = {"bases": [{"name": "ubuntu", "channel": "22.04"}]}
    resources = {"image": {"type": "oci-image"}} if "containers" in metadata else {}
    files = {"manifest.yaml": yaml.safe_dump(manifest)}
    charm = make_charm(files=files, resources=resources, **metadata)
    assert cause in model.fails("deploy", charm).stderr.replace(str(charm), "")


def test_dry_run_deploys_nothing(model):
    assert "create application probe" in model.deploy("probe", "--dry-run").stdout
    assert model.status()["applications"] == {}


def test_what_is_not_built_is_refused_by_name(model):
    for args, name in [
        (("deploy", PROBE, "--device", "x"), "--device"),
        (("add-machine", "--disks", "1G"), "--disks"),
        (("integrate", "web", "other.db"), "cross-model"),
    ]:
        message = model.fails(*args).stderr
        assert name in message and "not implemented" in message


def test_a_refused_command_changes_nothing(model, make_charm):
    model.deploy("probe", "a")
    model.deploy("probe", "b", "--to", "0")
    model.deploy("probe-sub")
    model.run("integrate", "a:out", "b:in")
    fresh = make_charm("fresh", options={"port": {"type": "int"}})
    broken = make_charm("broken", files={"metadata.yaml": "name: broken\nsummary: [\n"})
    before = topology(model)
    model.probe.forget()

    for args, cause in [
        (("deploy", "./missing"), 'no charm was found at "./missing"'),
        (("deploy", broken), "metadata.yaml:"),
        (("deploy", fresh, "a"), "already exists"),
        (("deploy", fresh, "Fresh"), 'invalid application name "Fresh"'),
        (("deploy", fresh, "-n", "0"), "positive"),
        (("deploy", fresh, "--config", "port=many"), 'option "port" expected int'),
        (("deploy", fresh, "--config", "prot=1"), 'did you mean "port"'),
        (("deploy", fresh, "--constraints", "mem=lots"), "mem"),
        (("deploy", fresh, "--base", "ubuntu"), "base"),
        (("deploy", fresh, "-n", "3", "--to", "lxd:0,lxd,9"), "9"),
        (("deploy", PROBE_SUB, "sub", "-n", "2"), "subordinate"),
        (("deploy", PROBE_SUB, "sub", "--constraints", "mem=1G"), "subordinate"),
        (("add-unit", "a", "-n", "3", "--to", "lxd,0,9"), "9"),
        (("add-unit", "probe-sub"), "subordinate"),
        (("add-unit", "c"), "not found"),
        (("add-machine", "lxd:9"), "9"),
        (("add-machine", "0"), "machine-id cannot be specified"),
        (("integrate", "a:out", "b:in"), "already exists"),
        (("integrate", "a", "b"), "ambiguous"),
        (("integrate", "a:out", "b:out"), "no relations found"),
        (("integrate", "a:nope", "b"), "nope"),
        (("config", "a", "text=new", "ratio=high"), 'option "ratio" expected float'),
        (("set-constraints", "a", "colour=red"), "colour"),
        (("remove-unit", "a/0", "a/7", "--no-prompt"), "a/7"),
        (("remove-application", "a", "c", "--no-prompt"), '"c"'),
        (("remove-machine", "0", "--no-prompt"), "a/0"),
        (("remove-unit", "a/0", "--no-wait", "--no-prompt"), "--force"),
        (("remove-relation", "a:in", "b:out"), "not found"),
        (("resolved", "a/0"), "not in an error state"),
    ]:
        assert cause in model.fails(*args).stderr, args

    assert topology(model) == before
    assert model.probe.records() == []
    # No number was used up either.
    model.run("add-unit", "a")
    assert placements(model)["a/1"] == "1"
    assert "revision 0" in model.deploy(fresh, "--to", "0").stderr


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
