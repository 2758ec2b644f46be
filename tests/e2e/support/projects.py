"""Charmcraft projects whose status says which of their imports they found."""

import platform
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from .client import Client

HOST_BASE = "{ID}@{VERSION_ID}".format(**platform.freedesktop_os_release())
TOOLS = Path(sys.executable).parent
CHARM = """\
import importlib, importlib.util, subprocess
names = [name for name in ("apple", "birch", "cedar", "daisy") if importlib.util.find_spec(name)]
found = [f"{name}={importlib.import_module(name).VERSION}" for name in names]
subprocess.run(["status-set", "active", " ".join(found) or "nothing"], check=True)
"""


def write_files(directory: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(text.encode())


def make_project(client: Client, files: Mapping[str, str], **settings: Any) -> Path:
    """The project `demo`, for this host's base. The client's user can read it."""
    parent = Path(tempfile.mkdtemp(dir=client.root))
    parent.chmod(0o755)
    project = {"name": "demo", "type": "charm", "summary": "s", "description": "d"}
    if not {"bases", "platforms"} & settings.keys():
        project["base"] = HOST_BASE
    text = yaml.safe_dump(project | settings, sort_keys=False)
    write_files(parent / "demo", {"charmcraft.yaml": text, "src/charm.py": CHARM, **files})
    return parent / "demo"


def path_with_uv(client: Client) -> str:
    directory = Path(tempfile.mkdtemp(dir=client.root))
    directory.chmod(0o755)
    shutil.copy(TOOLS / "uv", directory)
    return f"{directory}:{client.env['PATH']}"


def packages_in(archive: Path) -> list[str]:
    with zipfile.ZipFile(archive) as charm:
        names = [Path(name) for name in charm.namelist()]
    return sorted(name.stem for name in names if name.suffix == ".dist-info")
