"""What a charm's author waits for: a jubilant test of two related ops charms, beside its hooks."""

import os
import time
from pathlib import Path
from unittest import mock

import jubilant

from support import Client, Controller, build_charm
from support.charms import pack_charm, vendor

from .measure import Figures, Measure

DISPATCH = "PYTHONPATH=venv python3 charm.py"
TIMED_DISPATCH = f"""\
began=$(date +%s.%N)
{DISPATCH}
echo "$began $(date +%s.%N)" >>/run/share/hook-times"""

CHARM = """\
import ops


class Charm(ops.CharmBase):
    def __init__(self, framework):
        super().__init__(framework)
        framework.observe(self.on.start, self.start)
        framework.observe(self.on.link_relation_joined, self.greet)

    def start(self, event):
        self.unit.status = ops.ActiveStatus()

    def greet(self, event):
        event.relation.data[self.unit]["greeting"] = "hello"


ops.main(Charm)
"""


def packed_charm(parent: Path, name: str, side: str, dispatch: str = TIMED_DISPATCH) -> Path:
    endpoints = {side: {"link": {"interface": "link"}}}
    charm = build_charm(
        parent,
        name,
        hooks=None,
        dispatch=dispatch,
        options=None,
        files={"charm.py": CHARM},
        **endpoints,
    )
    vendor("ops", charm / "venv")
    return pack_charm(charm, parent / f"{name}.charm")


def time_in_hooks(record: Path) -> float:
    """The time during which at least one was running."""
    total = covered_until = 0.0
    for began, ended in sorted(
        tuple(map(float, line.split())) for line in record.read_text().splitlines()
    ):
        total += max(0.0, ended - max(began, covered_until))
        covered_until = max(covered_until, ended)
    return total


def run_round() -> Figures:
    with Client() as client:
        Controller(client)
        one = packed_charm(client.root, "one", "provides")
        other = packed_charm(client.root, "other", "requires")
        record = client.share / "hook-times"
        record.touch()
        record.chmod(0o666)
        (client.root / "juju").symlink_to(client.binary)

        with mock.patch.dict(os.environ, client.env | {"PATH": str(client.root)}):
            began = time.perf_counter()
            with jubilant.temp_model() as juju:
                juju.deploy(one)
                juju.deploy(other)
                juju.integrate("one", "other")
                juju.cli("wait")
                whole = time.perf_counter() - began
                return {Measure.CHARM_SUITE: whole, Measure.ITS_HOOKS: time_in_hooks(record)}
