"""What to upgrade between: past releases, the binary under test, and tests/next."""

import functools
import subprocess
from pathlib import Path

from .client import BINARY, REPO
from .controller import Model

NEXT_BINARY = BINARY.parent / "tests/next/geas"


def released() -> dict[str, Path]:
    """The binary of each past release, by version."""
    lines = (REPO / "tests/releases.txt").read_text().splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return {version: REPO / "build/releases" / commit / "geas" for version, commit in rows}


@functools.cache
def version_of(binary: Path) -> str:
    if not binary.exists():
        raise FileNotFoundError(f"{binary} is missing; make e2e builds it")
    return subprocess.check_output([binary, "version"], text=True).partition("-")[0]


def versions(model: Model) -> dict[str, str]:
    """What status shows for each machine and unit, subordinates included."""
    entities = model.status()["machines"] | model.units()
    return {name: entity["juju-status"].get("version", "") for name, entity in entities.items()}


def upgrade_lines(model: Model) -> list[str]:
    """What the model's log says about upgrades, as "machine-0: upgrading from A to B"."""
    words = [line.split(maxsplit=4) for line in model.debug_log().splitlines()]
    return [f"{line[0]} {line[-1]}" for line in words if "upgrad" in line[-1]]
