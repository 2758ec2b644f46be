"""From a save to the start of upgrade-charm, under `geas dev`, in a project with a large venv."""

import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from support import Client, Model, build_charm
from support.dev import Dev
from support.lab import BASE
from support.system import system_image

from .machines import bootstrap
from .measure import STATUS_RUNS, VENV_MB, Figures, Measure, median_seconds

SAVES = 15
FILES = 4_000
FILES_IN_A_PACKAGE = 10
# A machine shares the host's clock. The hook also proves that it has the saved file.
HOOK = 'began=$(date +%s%N); juju-log "began $began with $(cat src/charm.py)"'


def write_venv(directory: Path) -> None:
    """Hexadecimal text, which compresses no better than Python does."""
    generator = random.Random(0)
    for number in range(FILES):
        package = number // FILES_IN_A_PACKAGE
        path = directory / f"package{package // 10}/part{package}/module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(generator.randbytes(VENV_MB * 10**6 // FILES // 2).hex())


def write_project(parent: Path) -> Path:
    """Under git, as most are, since each refresh asks git for the charm's version."""
    project = build_charm(
        parent,
        "edited",
        hooks={"upgrade-charm": HOOK},
        files={"src/charm.py": "first", ".gitignore": "venv/\n"},
    )
    write_venv(project / "venv")
    git = ["git", "-C", str(project), "-c", "user.name=bench", "-c", "user.email=bench@localhost"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        subprocess.run([*git, *command], check=True)
    return project


def time_save(dev: Dev, path: Path, text: str) -> float:
    saved = time.time_ns()
    path.write_text(text)
    return (int(dev.expect(rf"began (\d+) with {text}\n")[1]) - saved) / 1e9


def save_to_hook(model: Model) -> Figures:
    """The model may be on any cloud of this host. It is left without the application."""
    with tempfile.TemporaryDirectory(dir=model.client.root) as parent:
        project = write_project(Path(parent))
        with Dev(model, project) as dev:
            dev.expect('ran "start" hook', timeout=300)
            times = []
            for number in range(SAVES):
                model.wait()
                times.append(time_save(dev, project / "src/charm.py", f"save{number}"))
            model.wait()
    status = median_seconds(lambda: model.run("status"), STATUS_RUNS)
    model.run("remove-application", "edited", "--no-prompt")
    model.wait()
    return {Measure.SAVE_TO_HOOK: statistics.median(times), Measure.STATUS_BESIDE_SAVES: status}


def run_round() -> Figures:
    """Not through a SystemClient, whose namespaces would slow `status` and flatter the ratio."""
    with Client() as client:
        client.run("add-image", BASE, system_image())
        return save_to_hook(bootstrap(client, "system").model())
