"""What is deployed: stacks of related applications, with three units on each machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

SUBORDINATE = "monitor"


def endpoints(*names: str) -> dict[str, Any]:
    return {name: {"interface": name} for name in names}


CHARMS: dict[str, dict[str, Any]] = {
    "client": {"provides": endpoints("http"), "requires": endpoints("store")},
    "cluster": {"provides": endpoints("store"), "peers": endpoints("peers")},
    "proxy": {"requires": endpoints("http")},
    SUBORDINATE: {
        "subordinate": True,
        "requires": {"host": {"interface": "juju-info", "scope": "container"}},
    },
}


@dataclass(frozen=True)
class Shape:
    """Each application has a charm, and the machines of its units, counted within the stack."""

    machines: int
    applications: Mapping[str, tuple[str, range]]
    relations: tuple[tuple[str, str], ...] = ()
    monitored: tuple[str, ...] = ()

    @property
    def units(self) -> int:
        principals = sum(len(places) for _, places in self.applications.values())
        return principals + sum(len(self.applications[name][1]) for name in self.monitored)


LARGE = Shape(
    machines=20,
    applications={
        "web": ("client", range(0, 12)),
        "db": ("cluster", range(12, 15)),
        "cache": ("cluster", range(15, 18)),
        "proxy": ("proxy", range(18, 20)),
        "queue": ("cluster", range(0, 3)),
        "search": ("cluster", range(3, 6)),
        "worker": ("client", range(6, 20)),
    },
    relations=(
        ("proxy", "web"),
        ("web", "db"),
        ("web", "cache"),
        ("web", "search"),
        ("worker", "db"),
        ("worker", "queue"),
    ),
    monitored=("web", "db", "cache", "proxy"),
)

SMALL = Shape(
    machines=3,
    applications={"web": ("client", range(3)), "db": ("cluster", range(3))},
    relations=(("web", "db"),),
    monitored=("web",),
)


def peers(count: int) -> Shape:
    return Shape(machines=count, applications={"db": ("cluster", range(count))})
