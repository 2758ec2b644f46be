"""A charm meets the same checks however it reaches an application; bases and versions."""

import subprocess

import yaml

from support import build_charm


def manifest(*versions, architecture="amd64"):
    bases = [{"name": "ubuntu", "channel": v, "architectures": [architecture]} for v in versions]
    return {"manifest.yaml": yaml.safe_dump({"bases": bases})}


def write_bundle(directory, **bundle):
    path = directory / "bundle.yaml"
    path.write_text(yaml.safe_dump(bundle))
    return path


def base_of(shown):
    return "{name}@{channel}".format(**shown["base"])


def test_every_way_of_changing_a_charm_is_checked(model, tmp_path):
    model.deploy(build_charm(tmp_path / "first", "web", provides={"site": "http"}))
    user = build_charm(tmp_path, "user", requires={"site": "http"})
    for name in ("one", "two"):
        model.deploy(user, name, "--to", 0)
        model.run("integrate", "web", name)

    limited = {"site": {"interface": "http", "limit": 1}}
    for cause, charm in {
        "limit of 1 for web:site": build_charm(tmp_path / "a", "web", provides=limited),
        "made for s390x": build_charm(
            tmp_path / "b",
            "web",
            provides={"site": "http"},
            files=manifest("22.04", architecture="s390x"),
        ),
        "min version (9.0.0)": build_charm(
            tmp_path / "c", "web", provides={"site": "http"}, **{"min-juju-version": "9.0.0"}
        ),
    }.items():
        bundle = write_bundle(tmp_path, applications={"web": {"charm": str(charm)}})
        for command in (
            ("refresh", "web", "--path", charm, "--dry-run"),
            ("refresh", "web", "--switch", charm, "--force-base"),
            ("refresh", "web", "--path", charm, "--rolling"),
            ("deploy", bundle),
            ("apply", bundle, "--no-prompt"),
        ):
            assert cause in model.fails(*command).stderr
    assert "made for s390x" in model.fails("deploy", tmp_path / "b/web", "new").stderr

    model.run("refresh", "web", "--path", tmp_path / "a/web", "--force")
    model.run("refresh", "web", "--path", tmp_path / "first/web")
    assert "limit of 1" in model.fails("rollback", "web").stderr


def test_a_constraint_that_can_never_be_met_is_refused(model, make_charm, tmp_path):
    charm = make_charm()
    model.deploy(charm, "first")
    for constraint in ("arch=s390x", "virt-type=virtual-machine"):
        wanted = {"charm": str(charm), "num_units": 1, "constraints": constraint}
        for command in (
            ("deploy", charm, "--constraints", constraint, "--dry-run"),
            ("add-machine", "--constraints", constraint),
            ("deploy", write_bundle(tmp_path, applications={"other": wanted})),
        ):
            assert constraint in model.fails(*command).stderr
    assert "arch=s390x" in model.fails("set-constraints", "first", "arch=s390x").stderr
    assert "arch=s390x" in model.fails("set-model-constraints", "arch=s390x").stderr


def test_the_base_follows_the_machine_and_can_be_changed(model, make_charm):
    model.run("add-machine", "--base", "ubuntu@24.04")
    model.deploy(make_charm(files=manifest("22.04", "24.04")), "web", "--to", 0)
    model.deploy("probe-sub", "side")
    model.run("integrate", "web", "side")
    assert base_of(model.status()["applications"]["web"]) == "ubuntu@24.04"

    change = ("set-application-base", "web", "ubuntu@22.04")
    assert "base: ubuntu@22.04" in model.run(*change, "--dry-run").stdout
    assert base_of(model.status()["applications"]["web"]) == "ubuntu@24.04"
    model.run(*change)
    model.run("add-unit", "web")
    status = model.status()
    assert [base_of(status["applications"][name]) for name in ("web", "side")] == [
        "ubuntu@22.04"
    ] * 2
    assert [base_of(m) for m in status["machines"].values()] == ["ubuntu@24.04", "ubuntu@22.04"]


def test_a_bundles_base_follows_its_machine(model, make_charm, tmp_path):
    model.run("add-machine", "--base", "ubuntu@24.04")
    wanted = {
        "charm": str(make_charm(files=manifest("22.04", "24.04"))),
        "num_units": 1,
        "to": ["7"],
    }
    bundle = write_bundle(tmp_path, applications={"web": wanted}, machines={"7": {}})
    model.run("deploy", bundle, "--map-machines", "7=0")
    assert base_of(model.status()["applications"]["web"]) == "ubuntu@24.04"


def test_a_bundle_gets_the_local_clouds_true_base(model, make_charm, tmp_path):
    wanted = {"charm": str(make_charm(files=manifest("24.04"))), "num_units": 1, "to": ["0"]}
    bundle = write_bundle(
        tmp_path, series="noble", applications={"web": wanted}, machines={"0": {"series": "noble"}}
    )
    said = model.run("deploy", bundle).stderr
    model.run("add-machine")
    status = model.status()
    real = base_of(status["machines"]["1"])
    assert base_of(status["machines"]["0"]) == base_of(status["applications"]["web"]) == real
    assert said.count(f"asks for ubuntu@24.04, but local machines run {real}") == 1
    assert "default-base: ubuntu@24.04/stable\n" in model.run("export-bundle").stdout
    assert model.json("diff-bundle", bundle) == {"machines": {"1": {"missing": "bundle"}}}


def test_a_directory_under_git_has_its_version(model, tmp_path):
    def git(*args):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.test"]
        subprocess.run(["git", *identity, *args], cwd=tmp_path, check=True, capture_output=True)

    charm = build_charm(tmp_path, "web", files={"version": "stale"})
    bundle = write_bundle(tmp_path, applications={"web": {"charm": "./web", "num_units": 1}})
    git("init")
    git("add", ".")
    git("commit", "-m", "First")
    git("tag", "-a", "v1", "-m", "v1")
    model.run("deploy", bundle)
    assert model.status()["applications"]["web"]["charm-version"] == "v1"

    git("commit", "--allow-empty", "-m", "Nothing to do with the charm")
    assert "No changes" in model.run("deploy", bundle).stderr
    (charm / "version").write_text("edited")
    model.run("refresh", "web", "--path", charm)
    assert model.status()["applications"]["web"]["charm-version"].endswith("-dirty")
