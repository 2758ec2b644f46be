"""geas dev, and the patches that make its refreshes small."""

import io
import json
import os
import random
import shutil
import subprocess
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from fakes.package_index import PackageIndex
from support import Controller, build_charm, eventually, raw, vendor
from support.cluster import Cluster
from support.dev import Dev
from support.projects import make_project
from support.releases import released

SHOW = 'juju-log "saw $(cat src/text)"'
BALLAST = {"venv/big": random.Random(0).randbytes(200_000), "venv/kept.py": "kept"}
UNIT_DIR = "/var/lib/juju/agents/unit-{}/charm"
AGENTS_FILES = {"revision", ".juju-charm"}


@pytest.fixture
def project(make_charm):
    return make_charm(hooks={"upgrade-charm": SHOW}, files={"src/text": "first", **BALLAST})


def tree(root):
    """Each path with its target, or with its content and whether it may be run."""

    def describe(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.is_dir() or (path.read_bytes(), bool(path.stat().st_mode & 0o100))

    return {str(path.relative_to(root)): describe(path) for path in root.rglob("*")}


def unit_dir(model, unit="tiny/0"):
    return model.machine_path(model.unit(unit)["machine"], UNIT_DIR.format(unit.replace("/", "-")))


def installed(model, unit="tiny/0"):
    model.wait()
    return {k: v for k, v in tree(unit_dir(model, unit)).items() if k not in AGENTS_FILES}


def started(model, project, *args):
    dev = Dev(model, project, *args)
    dev.expect('ran "start" hook')
    return dev


def save(dev, project, text):
    (project / "src/text").write_text(text)
    dev.expect(f"INFO saw {text}\n")


def blob_sizes(controller):
    return sorted(path.stat().st_size for path in (controller.directory / "blobs").iterdir())


def test_a_save_mends_a_failed_install_and_ctrl_c_leaves_the_application(model, make_charm):
    model.run("model-config", "automatically-retry-hooks=false")
    broken = "#!/usr/bin/env python3\ndef inner():\n    raise KeyError('\\033[2J')\ninner()\n"
    project = make_charm(options={"word": {"type": "string"}}, files={"hooks/install": broken})
    install = project / "hooks/install"

    with Dev(model, project, "web", "--config", "word=hello") as dev:
        dev.expect('web/0 running "install" hook')
        dev.expect(r"Traceback .*\n.*line 4, in <module>\n(.*\n)+.*in inner\n(.*\n)+.*KeyError")
        dev.expect('hook "install" failed: exit status 1')

        install.write_text(broken + "# no better\n")
        dev.expect('running "install" hook')
        dev.expect('hook "install" failed again')

        install.write_text(
            '#!/bin/sh\njuju-log "$(printf "one\\033[2J\\ntwo")"\n'
            'status-set active "$(config-get word)"\n'
        )
        dev.expect('running "install" hook')
        dev.expect(r"web/0   INFO one\S+\[2J\n    two\n")
        dev.expect("web/0 status is active: hello")
        dev.expect('ran "install" hook')
        assert dev.interrupt() == 0
    assert "\033" not in dev.text and "machine 0 status is started" in dev.text
    model.wait()
    assert model.unit("web/0")["workload-status"]["message"] == "hello"


def test_every_way_of_saving_reaches_the_unit_and_leaves_the_venv_alone(model, project):
    text, src = project / "src/text", project / "src"
    with started(model, project) as dev:
        big = (unit_dir(model) / "venv/big").stat().st_ctime_ns
        (unit_dir(model) / "src/own").write_text("the charm's")

        # vim, with its swap file, its test of the directory and its backup.
        (src / ".text.swp").write_text("typing")
        (src / "4913").touch()
        (src / "4913").unlink()
        text.rename(src / "text~")
        save(dev, project, "vim")

        (src / "draft").write_text("renamed")
        (src / "draft").rename(text)
        dev.expect("saw renamed")
        for litter in (".text.swp", "text~"):
            assert not (unit_dir(model) / "src" / litter).exists()
            (src / litter).unlink()

        (project / "lib/deep").mkdir(parents=True)
        (project / "lib/deep/new").write_text("new")
        (project / "lib/café\nbis").write_text("odd")
        (project / "link").symlink_to("src/text")
        (project / "venv/kept.py").unlink()
        save(dev, project, "grown")
        # Only a watch on the new directory can see this.
        (project / "lib/deep/new").chmod(0o755)
        eventually(lambda: os.access(unit_dir(model) / "lib/deep/new", os.X_OK))
        assert installed(model) == tree(project) | {"src/own": (b"the charm's", False)}

        shutil.rmtree(project / "lib")
        (project / "lib").write_text("a file now")
        save(dev, project, "shrunk")
        assert installed(model) == tree(project) | {"src/own": (b"the charm's", False)}
        assert (unit_dir(model) / "venv/big").stat().st_ctime_ns == big


def test_ignored_files_are_not_sent_and_a_refusal_is_not_the_end(model, project):
    (project / ".jujuignore").write_text("*.log\n")
    metadata = project / "metadata.yaml"
    good = metadata.read_text()
    with started(model, project) as dev:
        (project / "src/run.log").write_text("noise")
        metadata.write_text("name: [")
        dev.expect(r"ERROR cannot refresh tiny: .*metadata.yaml:\d")
        metadata.write_text(good.replace("name: tiny", "name: other"))
        dev.expect('it runs the charm "tiny", and .* holds "other"')
        metadata.write_text(
            good + "subordinate: true\nrequires: {a: {interface: b, scope: container}}"
        )
        dev.expect("cannot refresh tiny: .*subordina")
        metadata.write_text(good)
        dev.expect("refreshed to local:tiny-1\n")
        assert "src/run.log" not in installed(model)

        (project / ".jujuignore").write_text("")
        dev.expect("refreshed to local:tiny-2\n")
        assert "src/run.log" in installed(model)

        model.run("remove-application", "tiny", "--no-prompt")
        assert dev.end() == 1
    assert dev.text.endswith('ERROR application "tiny" has been removed\n')


def test_it_attaches_and_each_revision_is_a_whole_charm(model, project, make_charm):
    model.deploy(project)
    model.wait()
    refusal = model.fails("dev", make_charm("other"), "tiny").stderr
    assert 'application "tiny" runs the charm "tiny", not "other"' in refusal
    assert "is not a directory" in model.fails("dev", project / "metadata.yaml").stderr

    with Dev(model, project, "-n", 2) as dev:
        dev.expect("deployed already, so these do not apply: -n")
        dev.expect("saw first")
        save(dev, project, "second")
        second = tree(project)
        (project / "venv/kept.py").write_text("lost")
        (project / "venv/added.py").write_text("added")
        save(dev, project, "third")

    model.run("add-unit", "tiny")
    assert installed(model, "tiny/1") == tree(project)
    history = model.json("history", "tiny")["revisions"]
    (revision,) = (row["revision"] for row in history if row["charm"] == "local:tiny-2")
    model.run("rollback", "tiny", revision)
    assert installed(model) == installed(model, "tiny/1") == second


def test_a_hook_that_fails_just_after_the_mending_save_is_retried(model, make_charm):
    model.run("model-config", "automatically-retry-hooks=false")
    gate = f"gate-{model.uuid}"
    project = make_charm()
    with started(model, project) as dev:
        # The unit owes config-changed to the broken charm when the mended one comes.
        hooks = {
            "upgrade-charm": f"until [ -e /run/share/{gate} ]; do sleep 0.02; done",
            "config-changed": "exit 1",
        }
        staged = build_charm(project.parent, "staged", hooks=hooks)
        (staged / "hooks").rename(project / "hooks")
        dev.expect('running "upgrade-charm" hook')
        (project / "hooks/config-changed").write_text("#!/bin/sh\njuju-log mended\n")
        dev.expect("refreshed to local:tiny-2")
        (model.client.share / gate).touch()
        dev.expect('hook "config-changed" failed')
        dev.expect("INFO mended")


def test_a_bad_patch_is_refused_with_its_cause(model, project):
    controller = model.controller
    for marker, cause in [
        (None, "names no original"),
        ("nonsense", "names no original"),
        ("0" * 64 + "\0../outside\0", "leads outside the charm"),
        ("0" * 64 + "\0", "no whole charm"),
    ]:
        body = io.BytesIO()
        with zipfile.ZipFile(body, "w") as archive:
            archive.write(project / "metadata.yaml", "metadata.yaml")
            if marker:
                archive.writestr(".geas-patch", marker)
        headers = raw.basic_auth("user-admin", controller.password)
        route = f"/model/{model.uuid}/charm-patches"
        reply = raw.fetch(controller, "POST", route, headers, body.getvalue())
        assert reply.status in (400, 404) and cause in str(reply.json)


def test_a_lost_directory_ends_it(model, project):
    with started(model, project) as dev:
        project.rename(project.with_name("elsewhere"))
        assert dev.end() == 1
    assert f"cannot watch {project}" in dev.text


@pytest.mark.slow
def test_it_outlasts_a_stopped_controller_and_is_silent_meanwhile(private_model, project):
    model = private_model
    with started(model, project) as dev:
        model.wait()
        status = Path(f"/proc/{dev.process.pid}/status")
        before = [line for line in status.read_text().splitlines() if "ctxt" in line]
        model.exec("tiny/0", "sleep 1.5")
        assert [line for line in status.read_text().splitlines() if "ctxt" in line] == before

        model.client.run("stop-controller", "local")
        dev.expect("WARNING .*is not running")
        (project / "src/text").write_text("offline")
        dev.expect("cannot refresh tiny yet")
        model.client.run("start-controller", "local")
        dev.expect("saw offline")
        save(dev, project, "online")
    assert dev.text.count('ran "install" hook') == 1


@pytest.mark.slow
def test_an_original_outlives_its_history_and_no_longer(private_model, project):
    model, controller = private_model, private_model.controller
    model.run("model-config", "max-unused-file-age=1s")
    with started(model, project) as dev:
        for number in range(30):
            save(dev, project, f"save{number}")
        eventually(lambda: len(blob_sizes(controller)) == 21, "twenty patches and the original")
        assert blob_sizes(controller)[-2] < 5_000

        model.run("create-backup", "--filename", "b.tgz")
        with tarfile.open(model.client.home / "b.tgz") as backup:
            assert len([name for name in backup.getnames() if "blobs/" in name]) == 21
        kept = tree(project)
        save(dev, project, "later")
        model.run("restore-backup", "b.tgz")
        model.run("add-unit", "tiny")
        (unit,) = set(model.units()) - {"tiny/0"}
        assert installed(model) == installed(model, unit) == kept
        save(dev, project, "restored")

    other = controller.add_model()
    bundle = model.client.home / "bundle.yaml"
    bundle.write_text(model.run("export-bundle").stdout)
    other.run("deploy", bundle)
    assert installed(other) == tree(project)
    other.destroy()

    model.run("remove-application", "tiny", "--no-prompt")
    eventually(lambda: not blob_sizes(controller), "every file to go")


@pytest.mark.slow
def test_a_checkout_of_many_files_becomes_a_new_original(private_model, project):
    model = private_model

    def git(*args):
        identity = ["-c", "user.name=a", "-c", "user.email=a@localhost"]
        subprocess.run(["git", "-C", project, *identity, *args], check=True, capture_output=True)

    git("init", "-b", "small")
    git("add", ".")
    git("commit", "-m", "Small")
    git("checkout", "-b", "large")
    build_charm(project.parent, files={f"lib/{n % 20}/{n}": str(n) for n in range(400)})
    (project / "src/text").write_text("large")
    git("add", ".")
    git("commit", "-m", "Large")
    git("checkout", "small")
    with started(model, project) as dev:
        git("checkout", "large")
        dev.expect("saw large")
        save(dev, project, "edited")
        expected = {k: v for k, v in tree(project).items() if not k.startswith(".git")}
        found = installed(model)
        assert found.pop("version")[0].endswith(b"-dirty") and found == expected
    assert [size > 200_000 for size in blob_sizes(model.controller)[-3:]] == [False, True, True]


@pytest.mark.slow
def test_ops_shows_its_traceback_and_runs_no_stale_bytecode(model, tmp_path):
    charm = (
        "import logging, ops, helper\n"
        "class Charm(ops.CharmBase):\n"
        "    def __init__(self, framework):\n"
        "        super().__init__(framework)\n"
        "        framework.observe(self.on.config_changed, self.changed)\n"
        "    def changed(self, event):\n"
        "        logging.info('share is %d', 60 // helper.PARTS)\n"
        "ops.main(Charm)\n"
    )
    project = build_charm(
        tmp_path,
        dispatch="PYTHONPATH=venv exec python3 src/charm.py",
        files={"src/charm.py": charm, "src/helper.py": "PARTS = 0\n"},
    )
    vendor("ops", project / "venv")
    with Dev(model, project) as dev:
        dev.expect(r"ERROR Uncaught exception.*\n    Traceback(.*\n)+    ZeroDivisionError")
        for parts in range(1, 6):
            (project / "src/helper.py").write_text(f"PARTS = {parts}\n")
            dev.expect(f"share is {60 // parts}\n")


@pytest.mark.slow
def test_only_a_change_of_requirements_rebuilds_them(private_model):
    model = private_model
    project = make_project(model.client, {"requirements.txt": "apple==1.0"}, parts={"charm": {}})
    with closing(PackageIndex()) as index:
        index.add("apple")
        index.add("apple", "2.0")
        index.add("birch")
        model.client.env |= {"PIP_INDEX_URL": index.url, "PIP_RETRIES": "0"}
        with Dev(model, project) as dev:
            dev.expect("status is active: apple=1.0\n")
            (project / "README.md").write_text("no build")
            dev.expect('ran "upgrade-charm" hook')
            assert dev.text.count("Building") == 1

            (project / "requirements.txt").write_text("apple==3.0")
            dev.expect("cannot refresh demo: cannot build the dependencies")
            (project / "requirements.txt").write_text("apple==2.0\nbirch")
            dev.expect("status is active: apple=2.0 birch=1.0\n")
            (project / "requirements.txt").write_text("apple==1.0")
            dev.expect("status is active: apple=1.0\n")
    assert dev.text.count("Building") == 3


@pytest.mark.slow
def test_an_old_agent_gets_whole_charms_and_never_a_patch(client, project):
    new = client.binary
    client.binary = released()["3.6.100"]
    model = Controller(client).model()
    client.binary = new
    assert "lacks dev" in model.fails("dev", project).stderr
    model.run("upgrade-controller", "--agent-binary", new)

    # A patch that another model took reaches this one through a bundle.
    modern = model.controller.add_model()
    with started(modern, project, "patched") as dev:
        save(dev, project, "patched")
    bundle = client.home / "bundle.yaml"
    bundle.write_text(modern.run("export-bundle").stdout)
    model.run("deploy", bundle)
    eventually(lambda: "cannot unpack a patch" in json.dumps(model.status()))
    assert "upgrade-model" in model.run("why").stdout

    with Dev(model, project) as dev:
        dev.expect('ran "start" hook')
        save(dev, project, "whole")
        assert blob_sizes(model.controller)[1] > 200_000
        model.run("upgrade-model")
        save(dev, project, "small")
        assert blob_sizes(model.controller)[1] < 5_000
    assert installed(model) == tree(project)
    assert installed(model, "patched/0")["src/text"][0] == b"patched"


@pytest.mark.slow
def test_it_goes_on_through_a_failover(private_model, project):
    model = private_model
    cluster = Cluster(model.controller)
    active, *_ = cluster.await_whole()
    with started(model, project) as dev:
        save(dev, project, "before")
        with active.frozen():
            (project / "src/text").write_text("after")
            dev.expect("saw after", timeout=90)
            model.run("add-unit", "tiny")
            assert installed(model, "tiny/1") == tree(project)
