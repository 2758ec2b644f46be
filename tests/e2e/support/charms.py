"""Throwaway charms, and the test's side of tests/charms/probe."""

import importlib.metadata
import shutil
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from packaging.requirements import Requirement

from .waiting import eventually


def build_charm(
    parent: Path,
    name: str = "tiny",
    *,
    hooks: Mapping[str, str] | None = None,
    dispatch: str | None = None,
    options: Mapping[str, Any] | None = None,
    files: Mapping[str, str | bytes] | None = None,
    **metadata: Any,
) -> Path:
    """Writes the charm parent/name. Scripts run under sh -e; files replace what is generated."""
    scripts = {f"hooks/{hook}": script for hook, script in (hooks or {}).items()}
    if dispatch is not None:
        scripts["dispatch"] = dispatch

    metadata = {"name": name, "summary": name, "description": name, **metadata}
    contents: dict[str, str | bytes] = {"metadata.yaml": yaml.safe_dump(metadata)}
    if options is not None:
        contents["config.yaml"] = yaml.safe_dump({"options": dict(options)})
    contents |= {path: f"#!/bin/sh -e\n{script}\n" for path, script in scripts.items()}
    contents |= files or {}

    for relative, content in contents.items():
        path = parent / name / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content.encode() if isinstance(content, str) else content
        path.write_bytes(data)
        path.chmod(0o755 if data.startswith(b"#!") else 0o644)
    return parent / name


def vendor(name: str, directory: Path, *, alone: bool = False) -> None:
    """Copies an installed package and those it needs, as charmcraft would."""
    package = importlib.metadata.distribution(name)
    for file in package.files or []:
        if ".." not in file.parts and file.suffix != ".pyc":
            (directory / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(str(file.locate()), directory / file)
    for requirement in map(Requirement, [] if alone else package.requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            vendor(requirement.name, directory)


def pack_charm(directory: Path, archive: Path) -> Path:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for path in sorted(directory.rglob("*")):
            packed.write(path, path.relative_to(directory))
    return archive


@dataclass
class Hook:
    """One run of a hook, recorded as it began."""

    unit: str
    name: str
    env: dict[str, str]


class Probe:
    """Reads and steers the probe units of one model, before or after they are deployed.

    A target is a unit ("probe/0"), an application ("probe") or "all".
    """

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        for path in (directory.parent, directory, directory / "orders"):
            path.mkdir(exist_ok=True)
            path.chmod(0o777)

    def records(self, unit: str = "", hook: str = "") -> list[Hook]:
        """The hooks that have begun, in order."""
        found = []
        for block in self._read("hooks").split("\n\n")[:-1]:
            env = dict(line.partition("=")[::2] for line in block.splitlines())
            found.append(Hook(env["JUJU_UNIT_NAME"], Path(env["JUJU_DISPATCH_PATH"]).name, env))
        return [r for r in found if unit in ("", r.unit) and hook in ("", r.name)]

    def hooks(self, unit: str) -> list[str]:
        return [record.name for record in self.records(unit)]

    def wait_for(self, unit: str, hook: str, count: int = 1) -> Hook:
        """Waits until a hook has begun count times, and returns that run."""
        runs = eventually(lambda: self.records(unit, hook)[count - 1 :], f"{hook} on {unit}")
        return runs[0]

    def forget(self) -> None:
        """Drops the records so far."""
        (self.directory / "hooks").unlink(missing_ok=True)

    def script(self, target: str, hook: str, snippet: str) -> None:
        """Makes the hook run a snippet under sh -e. output() gives what it printed."""
        self._order(target, hook, "sh", snippet)

    def output(self, unit: str, hook: str) -> str:
        """What the snippet printed, on either stream, in the hook's latest run."""
        return self._read(f"{unit.replace('/', '-')}.{hook}.out")

    def block(self, target: str, hook: str) -> None:
        """Makes the hook wait, after any snippet, until released."""
        self._order(target, hook, "block")

    def fail(self, target: str, hook: str) -> None:
        """Makes the hook exit with 1, after any snippet, until released."""
        self._order(target, hook, "fail")

    def release(self, target: str, hook: str) -> None:
        """Undoes block and fail."""
        for kind in ("fail", "block"):
            self._order_path(target, hook, kind).unlink(missing_ok=True)

    def reset(self) -> None:
        """Undoes every order."""
        for path in (self.directory / "orders").iterdir():
            path.unlink()

    def _order_path(self, target: str, hook: str, kind: str) -> Path:
        return self.directory / "orders" / f"{target.replace('/', '-')}.{hook}.{kind}"

    def _order(self, target: str, hook: str, kind: str, text: str = "") -> None:
        draft = self.directory / "draft"
        draft.write_text(text + "\n")
        draft.chmod(0o644)
        draft.replace(self._order_path(target, hook, kind))

    def _read(self, name: str) -> str:
        path = self.directory / name
        return path.read_text() if path.exists() else ""
