"""Our charms with the real ops inside, and jubilant driving the binary through a link, juju."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import jubilant

from .charms import vendor
from .client import REPO, Client
from .controller import Model


def with_ops(source: str, parent: Path) -> Path:
    """A copy of one of the repository's charms, such as "charms/redis", that is ready to deploy."""
    charm = Path(shutil.copytree(REPO / source, parent / Path(source).name))
    vendor("ops", charm / "venv")
    return charm


@contextlib.contextmanager
def linked_as_juju(client: Client) -> Iterator[None]:
    """Meanwhile, `juju` in this process's PATH is that client."""
    link = client.root / "bin/juju"
    if not link.exists():
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(client.binary)
    with mock.patch.dict(os.environ, client.env, PATH=f"{link.parent}:{client.env['PATH']}"):
        yield


@contextlib.contextmanager
def driven(model: Model) -> Iterator[jubilant.Juju]:
    with linked_as_juju(model.client):
        yield jubilant.Juju(model=f"{model.controller.name}:{model.name}")


def settled(juju: jubilant.Juju, timeout: int = 60) -> jubilant.Status:
    """Without the sleeps of jubilant's own wait."""
    juju.cli("wait", "--timeout", f"{timeout}s")
    return juju.status()


def message_of(status: jubilant.Status, unit: str) -> str:
    return status.get_units(unit.partition("/")[0])[unit].workload_status.message
