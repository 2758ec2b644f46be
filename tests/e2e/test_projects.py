"""A charmcraft project's Python dependencies, and `geas pack`. pip, uv and poetry are real."""

import os
import re
import signal
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from fakes.package_index import PackageIndex
from support import processes
from support.id_range import grant_id_range, lab_image, why_no_id_range
from support.lab import BASE
from support.projects import (
    TOOLS,
    make_project,
    packages_in,
    path_with_uv,
    write_files,
)
from support.waiting import eventually

ARCH = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
PYPROJECT = """\
[project]
name = "demo"
version = "1"
requires-python = ">=3.10"
dependencies = ["apple==1.0", "daisy; sys_platform == 'win32'"]
[project.optional-dependencies]
more = ["cedar"]
[dependency-groups]
libs = ["birch"]
dev = ["daisy"]
"""
UV_PART = {
    "plugin": "uv",
    "source": ".",
    "build-snaps": ["astral-uv"],
    "uv-groups": ["libs"],
    "uv-extras": ["more"],
}
# A package that is built from source, by code of its own.
BACKEND = """\
import zipfile
from pathlib import Path
def build_wheel(directory, config_settings=None, metadata_directory=None):
    open("left-by-the-build", "w").close()
    exec(open("extra.py").read())
    name = "cedar-1-py3-none-any.whl"
    with zipfile.ZipFile(f"{directory}/{name}", "w") as wheel:
        wheel.write("cedar.py")
        info = "cedar-1.dist-info"
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: cedar\\nVersion: 1\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
SOURCE_PACKAGE = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\n'
    'backend-path = ["."]\n',
    "backend.py": BACKEND,
    "extra.py": "",
    "cedar.py": "VERSION = 'first'\n",
}


@pytest.fixture
def index():
    index = PackageIndex()
    for name in ("apple", "birch", "cedar", "daisy"):
        index.add(name)
    yield index
    index.close()


@pytest.fixture
def user(client, index):
    client.env |= {"PIP_INDEX_URL": index.url, "PIP_RETRIES": "0"}
    return client


def pack(user, project, *args, **options):
    said = user.run("pack", project, *args, **options).stdout
    return user.home / said.removeprefix("Packed ").strip()


def cache_of(user):
    return sorted(path.name for path in user.data.glob("dependencies/*"))


def snapshot(directory):
    return {path: path.lstat().st_ctime_ns for path in (directory, *directory.rglob("*"))}


def message(model, application="demo"):
    model.wait()
    return model.unit(f"{application}/0")["workload-status"]["message"]


def uv_lock(project, index):
    env = {"UV_DEFAULT_INDEX": index.url, "UV_NO_CACHE": "1", "PATH": "/usr/bin"}
    subprocess.run([TOOLS / "uv", "lock", "-q"], cwd=project, env=env, check=True)


def test_requirements_are_built_once_and_follow_a_refresh(user, index, private_model):
    model = private_model
    index.add("apple", "2.0", requires=["birch"])
    library = '"""PYDEPS = ["daisy"]"""\nPYDEPS = [\n  "cedar",  # not "daisy"\n  "Apple<1",\n]\n'
    files = {
        "requirements.txt": "\ufeff# pinned\r\napple\r\n-r more/pins.txt",
        "more/pins.txt": "apple==1.0\ndaisy; python_version < '3'\n",
        "lib/charms/other/v0/thing.py": library,
    }
    project = make_project(user, files, base="ubuntu@24.04", parts={"charm": {}})
    (project / ".venv/bin").mkdir(parents=True)
    (project / ".venv/bin/python").symlink_to("/usr/bin/python3")
    before = snapshot(project)

    preview = model.deploy(project, "--dry-run")
    assert "would be built with pip, on this host" in preview.stderr
    assert not index.requests and not cache_of(user)

    assert "Building the dependencies" in model.deploy(project).stderr
    assert message(model) == "apple=1.0 cedar=1.0"
    assert snapshot(project) == before

    index.requests.clear()
    assert "Building" not in model.deploy(project, "again").stderr
    assert message(model, "again") == "apple=1.0 cedar=1.0"
    assert not index.requests

    write_files(project, {"more/pins.txt": "apple==2.0\n"})
    model.run("refresh", "demo", "--path", project)
    assert message(model) == "apple=2.0 birch=1.0 cedar=1.0"


def test_a_uv_project_runs_from_a_bundle_and_from_its_file(user, index, private_model):
    model = private_model
    user.env["PATH"] = path_with_uv(user)
    parts = {"charm": UV_PART, "icon": {"plugin": "dump", "source": ".", "stage": ["icon.svg"]}}
    project = make_project(user, {"pyproject.toml": PYPROJECT, "icon.svg": ""}, parts=parts)
    uv_lock(project, index)
    bundle = project.parent / "bundle.yaml"
    bundle.write_text("applications:\n  demo: {charm: ./demo, num_units: 1}\n")

    model.run("deploy", bundle)
    assert message(model) == "apple=1.0 birch=1.0 cedar=1.0"

    index.requests.clear()
    assert "No changes" in str(model.run("deploy", bundle))
    write_files(project, {"pyproject.toml": PYPROJECT + "[tool.ruff]\nline-length = 99\n"})
    archive = pack(user, project)
    assert not index.requests
    compiled = r"venv/lib/python3\.\d+/site-packages/__pycache__/apple\..*pyc"
    assert any(re.fullmatch(compiled, name) for name in zipfile.ZipFile(archive).namelist())
    model.deploy(archive, "packed")
    assert message(model, "packed") == "apple=1.0 birch=1.0 cedar=1.0"


@pytest.mark.parametrize(
    ("settings", "args", "name", "bases"),
    [
        ({"base": "ubuntu@24.04", "platforms": {"s390x": None, ARCH: None}}, [], ARCH, ["24.04"]),
        (
            {"platforms": {f"ubuntu@22.04:{ARCH}": None, f"ubuntu@24.04:{ARCH}": None}},
            ["--base", "ubuntu@24.04"],
            f"ubuntu@24.04-{ARCH}",
            ["24.04"],
        ),
        (
            {"bases": [{"run-on": [{"name": "ubuntu", "channel": c} for c in ("20.04", "22.04")]}]},
            [],
            f"ubuntu-20.04-{ARCH}_ubuntu-22.04-{ARCH}",
            ["20.04", "22.04"],
        ),
    ],
)
def test_pack_names_its_file_and_repeats_itself(user, settings, args, name, bases):
    project = make_project(user, {"requirements.txt": "# none yet\n"}, **settings)
    first = pack(user, project, *args, "-o", project).read_bytes()
    archive = pack(user, project, *args, "-o", "new/directory")

    assert archive == user.home / f"new/directory/demo_{name}.charm"
    assert archive.read_bytes() == first
    manifest = yaml.safe_load(zipfile.ZipFile(archive).read("manifest.yaml"))
    assert [base["channel"] for base in manifest["bases"]] == bases
    assert not cache_of(user)


def test_other_parts_are_refused_by_name(user):
    parts = {
        "charm": {"override-build": "make", "build-snaps": ["astral-uv/edge", "go"]},
        "exporter": {"plugin": "rust", "source": "."},
        "files": {"plugin": "dump", "source": "https://files.invalid/x.tar", "organize": {}},
    }
    project = make_project(user, {}, parts=parts)
    said = user.fails("pack", project).stderr
    assert re.findall(r"charmcraft.yaml:\d+: part (.*) is not supported", said) == [
        '"charm": "override-build"',
        '"charm": build-snaps "go"',
        '"exporter": plugin "rust"',
        '"files": source "https://files.invalid/x.tar"',
        '"files": "organize"',
    ]
    assert not list(user.home.iterdir())
    assert user.run("pack", project, "--parts", "python").stderr.count("is skipped") == 5
    assert "all, python or none" in user.fails("pack", project, "--parts", "some").stderr

    unlocked = make_project(user, {}, parts={"charm": UV_PART})
    assert "no uv.lock; write one with `uv lock`" in user.fails("pack", unlocked).stderr


def test_what_needs_no_build_gets_none(user, index, private_model):
    wanted = {"requirements.txt": "apple\n"}
    own_venv = make_project(user, wanted | {"venv/apple.py": "VERSION = 'own'\n"})
    with_hooks = {
        "metadata.yaml": "name: demo\nsummary: s\ndescription: d\n",
        "hooks/install": "#!/bin/sh\nstatus-set active hooks\n",
    }
    built = make_project(user, wanted | with_hooks, parts={"charm": {"plugin": "reactive"}})

    private_model.deploy(own_venv, "own")
    private_model.deploy(built, "built", "--to", "0")
    private_model.deploy(make_project(user, wanted), "bare", "--parts", "none", "--to", "0")
    assert [message(private_model, name) for name in ("own", "built", "bare")] == [
        "apple=own",
        "hooks",
        "nothing",
    ]
    assert not index.requests


@pytest.mark.slow
def test_requirements_that_the_machine_has_need_no_index(user, index, private_model):
    index.close()
    project = make_project(user, {"requirements.txt": "pip>=20\n"})
    assert "it will use those that this host has" in private_model.deploy(project).stderr
    assert message(private_model) == "nothing"
    assert "could not be fetched" in user.fails("pack", project).stderr
    assert not cache_of(user)


@pytest.mark.slow
def test_a_failed_build_shows_why_and_leaves_nothing(user):
    project = make_project(user, {"requirements.txt": f"apple==1.0 --hash=sha256:{'0' * 64}\n"})
    assert "DO NOT MATCH THE HASHES" in user.fails("pack", project).stderr
    assert not cache_of(user) and not list(user.home.iterdir())


@pytest.mark.slow
@pytest.mark.each_user
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_nothing(user, index, ending):
    index.open.clear()
    command = user.start("pack", make_project(user, {"requirements.txt": "apple\n"}))
    eventually(lambda: index.requests)
    (role,) = processes.children(command.pid)
    (sandbox,) = processes.children(role)
    command.send_signal(ending)
    command.communicate()
    eventually(lambda: not cache_of(user))
    assert not processes.is_running(sandbox)


@pytest.mark.slow
@pytest.mark.each_user
def test_two_at_once_build_once_and_a_new_build_is_the_same(user, index):
    del user.env["PIP_INDEX_URL"]
    config = f"[global]\nindex-url = http://127.0.0.1:1/\n[install]\nindex_url:\n  {index.url}\n"
    write_files(user.home, {".config/pip/pip.conf": config})
    projects = [make_project(user, {"requirements.txt": "apple\n"}) for _ in range(2)]
    index.open.clear()
    commands = [user.start("pack", p, "-o", f"{n}.charm") for n, p in enumerate(projects)]
    assert all("Building" in command.stderr.readline() for command in commands)
    index.open.set()
    assert [command.wait() for command in commands] == [0, 0]
    assert index.requests.count("/simple/apple/") == 1
    assert len(cache_of(user)) == 1

    afresh = pack(user, projects[0], env={"JUJU_DATA": str(user.home / "other")})
    assert index.requests.count("/simple/apple/") == 2
    assert len({path.read_bytes() for path in (afresh, *user.home.glob("?.charm"))}) == 1


@pytest.mark.slow
@pytest.mark.each_user
def test_a_local_package_is_built_from_a_copy_and_again_when_it_changes(user):
    parts = {"charm": {"plugin": "python", "python-requirements": ["needs.txt"]}}
    project = make_project(user, {"needs.txt": "../cedar\n"}, parts=parts)
    wheels = user.root / "wheels"
    wheels.mkdir()
    wheels.chmod(0o777)
    user.env |= {"PIP_FIND_LINKS": str(wheels), "UNRELATED": "x"}
    checks = f"""
import os
assert not os.access({str(wheels)!r}, os.W_OK) and os.path.isdir({str(wheels)!r})
assert not os.path.exists({str(project)!r}) and "UNRELATED" not in os.environ
open("/etc/{user.root.name}", "w").close()
"""
    write_files(project.parent / "cedar", SOURCE_PACKAGE | {"extra.py": checks})
    before = snapshot(project.parent)

    def built():
        archive = zipfile.ZipFile(pack(user, project))
        return [archive.read(name) for name in archive.namelist() if name.endswith("/cedar.py")]

    assert built() == [b"VERSION = 'first'\n"]
    assert snapshot(project.parent) == before and not os.path.exists(f"/etc/{user.root.name}")
    write_files(project.parent, {"cedar/cedar.py": "VERSION = 'second'\n"})
    assert built() == [b"VERSION = 'second'\n"]


@pytest.mark.slow
def test_a_lock_of_pypi_is_fetched_from_the_users_mirror(user, index):
    user.env["PATH"] = path_with_uv(user)
    project = make_project(user, {"pyproject.toml": PYPROJECT}, parts={"charm": UV_PART})
    uv_lock(project, index)
    # The first package is apple. The others stay with an index of their own.
    lock = (project / "uv.lock").read_text().replace(index.url, "https://pypi.org/simple", 1)
    write_files(project, {"uv.lock": lock.replace("\n", "\r\n")})
    del index.wheels["apple-1.0-py3-none-any.whl"]
    with closing(PackageIndex()) as mirror:
        mirror.add("apple")
        # PyPI itself must stay out of reach, whatever happens.
        user.env |= {"PIP_INDEX_URL": mirror.url, "https_proxy": "http://127.0.0.1:1"}
        assert packages_in(pack(user, project)) == ["apple-1.0", "birch-1.0", "cedar-1.0"]


@pytest.mark.slow
def test_a_git_source_follows_the_users_git_settings(user, index):
    repository = user.root / "cedar.git"
    write_files(repository, SOURCE_PACKAGE)
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm first"
    subprocess.run(commit, shell=True, cwd=repository, check=True)
    user.env |= {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.file://{repository}.insteadOf",
        "GIT_CONFIG_VALUE_0": "http://127.0.0.1:1/cedar",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": "~/wheels",
    }
    (user.home / "wheels").mkdir()
    for name, content in index.wheels.items():
        (user.home / "wheels" / name).write_bytes(content)
    files = {"requirements.txt": "apple\ncedar @ git+http://127.0.0.1:1/cedar\n"}
    assert packages_in(pack(user, make_project(user, files))) == ["apple-1.0", "cedar-1"]
    assert not index.requests


@pytest.mark.slow
def test_dev_builds_again_when_the_requirements_are_saved(user, private_model):
    model = private_model
    project = make_project(user, {"requirements.txt": "apple\n"})

    def says(text):
        def check(status):
            units = status["applications"].get("demo", {}).get("units", {})
            return any(unit["workload-status"].get("message") == text for unit in units.values())

        model.wait_for(check, text)

    command = model.start("dev", project, stdout=subprocess.DEVNULL)
    says("apple=1.0")
    write_files(project, {"lib/daisy.py": "VERSION = 'own'\n"})
    says("apple=1.0 daisy=own")
    write_files(project, {"requirements.txt": "birch\n"})
    says("birch=1.0 daisy=own")
    command.terminate()
    assert command.communicate()[1].count("Building") == 2


@pytest.mark.slow
def test_a_poetry_project(user, index):
    for tool in ("poetry", "poetry-plugin-export"):
        index.add_installed(tool)
    pyproject = f"""
        [tool.poetry]
        package-mode = false
        [tool.poetry.dependencies]
        python = "^3.10"
        apple = "1.0"
        cedar = {{ path = "vendor/cedar", develop = true }}
        [tool.poetry.group.charm-libs.dependencies]
        birch = "*"
        [tool.poetry.group.unit.dependencies]
        daisy = "*"
        [[tool.poetry.source]]
        name = "ours"
        url = "{index.url}"
    """
    part = {"plugin": "poetry", "source": ".", "poetry-with": ["charm-libs"]}
    project = make_project(user, {"pyproject.toml": pyproject}, parts={"charm": part})
    described = SOURCE_PACKAGE["pyproject.toml"] + '[project]\nname = "cedar"\nversion = "1"\n'
    write_files(project / "vendor/cedar", SOURCE_PACKAGE | {"pyproject.toml": described})
    env = {"HOME": str(user.home), "PATH": "/usr/bin", "POETRY_VIRTUALENVS_CREATE": "false"}
    subprocess.run([TOOLS / "poetry", "lock", "-q"], cwd=project, env=env, check=True)
    assert packages_in(pack(user, project)) == ["apple-1.0", "birch-1.0", "cedar-1"]


@pytest.mark.slow
def test_old_builds_are_removed(user):
    cache = user.data / "dependencies"
    old = [f"{number:032x}" for number in range(25)]
    for number, name in enumerate([*old, f"{'f' * 32}.work", "notes"]):
        (cache / name / "venv").mkdir(parents=True)
        os.utime(cache / name, (number, number))
    pack(user, make_project(user, {"requirements.txt": "apple\n"}))
    assert cache_of(user)[:19] == old[6:]
    assert len(cache_of(user)) == 21 and "notes" in cache_of(user)


@pytest.mark.slow
@pytest.mark.each_user
@pytest.mark.skipif(bool(why_no_id_range()), reason=why_no_id_range())
def test_a_build_runs_on_the_image_of_its_base_which_has_no_pip(user, index):
    grant_id_range(user)
    user.run("add-image", "ubuntu@24.04", user.reachable(Path(lab_image())))
    index.add_installed("pip")
    project = make_project(user, {"requirements.txt": "apple\n./cedar\n"}, base="ubuntu@24.04")
    checks = "import os\nassert not os.path.exists('/usr/bin/gcc')\nos.mkdir('/usr/lib/new')\n"
    checks += "os.chown('/usr/lib/new', 1234, 1234)\n"
    write_files(project / "cedar", SOURCE_PACKAGE | {"extra.py": checks})

    assert packages_in(pack(user, project)) == ["apple-1.0", "cedar-1"]
    assert "/simple/pip/" in index.requests
    assert len(cache_of(user)) == 1
    assert not list(user.data.glob("images/**/usr/lib/new"))
    user.run("remove-image", "ubuntu@24.04")


@pytest.mark.usefixtures("needs_system")
def test_a_build_is_for_the_base_that_the_application_will_have(user, private_controller):
    settings = ("--config", "image-metadata-defaults-disabled=true")
    model = private_controller.add_model("real", "system", *settings)
    platforms = {f"ubuntu@{release}:{ARCH}": None for release in ("20.04", "22.04", "24.04")}
    project = make_project(user, {"requirements.txt": "apple\n"}, platforms=platforms)
    bundle = project.parent / "bundle.yaml"

    def base(*args):
        return re.findall(r"with pip, on ubuntu@(.*);", model.run(*args, "--dry-run").stderr)

    model.run("add-machine", "--base", "ubuntu@20.04")
    assert base("deploy", project) == ["22.04"]
    assert base("deploy", project, "--base", "ubuntu@24.04") == ["24.04"]
    assert base("deploy", project, "--to", "0") == ["20.04"]
    assert "geas add-image ubuntu@22.04 FILE" in model.fails("deploy", project).stderr

    model.run("model-config", "default-base=ubuntu@24.04")
    assert base("deploy", project) == ["24.04"]
    model.deploy(project, "--base", "ubuntu@22.04", "--parts", "none")
    assert base("refresh", "demo", "--path", project) == ["22.04"]
    bundle.write_text(
        "applications:\n"
        "  demo: {charm: ./demo}\n"
        "  placed: {charm: ./demo, num_units: 1, to: ['7']}\n"
        "  plain: {charm: ./demo}\n"
        "machines: {'7': {base: ubuntu@20.04}}\n"
    )
    assert sorted(base("deploy", bundle)) == ["20.04", "22.04", "24.04"]


@pytest.mark.slow
@pytest.mark.each_user
def test_a_uv_project_runs_on_system_with_tools_from_the_index(system_client):
    with system_client.on_host():
        index = PackageIndex()
    with closing(index):
        for name in ("apple", "birch", "cedar", "daisy"):
            index.add(name)
        for tool in ("pip", "uv"):
            index.add_installed(tool)
        system_client.env["PIP_INDEX_URL"] = index.url
        files = {"pyproject.toml": PYPROJECT}
        project = make_project(system_client, files, base=BASE, parts={"charm": UV_PART})
        with system_client.on_host():
            uv_lock(project, index)
        model = system_client.bootstrap().model()
        deploy = (system_client.binary, "deploy", system_client.reachable(project))
        assert f"with uv, on {BASE}" in model.run("shell", *deploy).stderr
    assert message(model) == "apple=1.0 birch=1.0 cedar=1.0"
