"""The three runs. Each yields tables: columns of figures, by their titles."""

import statistics
import sys
import time
from collections.abc import Iterator, Sequence

from ..measure import seconds
from . import figures, shapes
from .figures import Effort, Figures
from .fleet import Site, running_fleet

Columns = dict[str, Figures]

WAVE = 5  # stacks that are deployed, or removed, together
SOAK_PERIOD = 30  # seconds from one round of the soak to the next
ROUNDS_PER_FULL_STATUS = 10


def progress(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


def grow_to(site: Site, machines: int) -> None:
    while (missing := machines // shapes.LARGE.machines - len(site.stacks)) > 0:
        site.grow(shapes.LARGE, min(missing, WAVE))
        if len(site.stacks) % 50 == 0:
            progress(f"{len(site.stacks) * shapes.LARGE.machines} machines")


def measure(site: Site, sites: Sequence[Site], effort: Effort) -> Figures:
    fleet = site.fleet
    found = figures.churn(site, site.stacks[-WAVE:], effort.rounds)
    found |= figures.small_things(site, effort.rounds)
    found |= figures.full_status(site, effort.rounds)
    found |= figures.idle(fleet, effort.idle_seconds)
    found["memory"] = fleet.memory()
    progress(str(found))
    found |= figures.restart(fleet, sites)
    progress(str(found))
    return found


def soak(site: Site, minutes: float) -> Figures:
    """Each round replaces the oldest stack, machines and all."""
    samples: list[int] = []
    began = time.monotonic()
    while not samples or time.monotonic() < began + minutes * 60:
        if len(samples) % ROUNDS_PER_FULL_STATUS == 0:
            figures.full_status_once(site)
        oldest = site.stacks[0]
        site.apply(site.remove, [oldest])
        site.remove_machines(oldest)
        site.grow(shapes.LARGE, 1)
        samples.append(site.fleet.memory())
        progress(f"round {len(samples)}: {samples[-1] / 1e6:.1f} MB")
        next_round = min(len(samples) * SOAK_PERIOD, minutes * 60)
        time.sleep(max(began + next_round - time.monotonic(), 0))

    quarter = max(len(samples) // 4, 1)
    return {
        "rounds": len(samples),
        "first memory": statistics.median(samples[:quarter]),
        "last memory": statistics.median(samples[-quarter:]),
        "most memory": max(samples),
    }


def sizes(machine_counts: Sequence[int], effort: Effort, soak_minutes: float) -> Iterator[Columns]:
    """One model grows through each size, and is soaked at the last."""
    columns = {}
    with running_fleet() as fleet:
        site = Site(fleet, "large")
        for machines in machine_counts:
            grow_to(site, machines)
            columns[f"{machines:,} machines"] = measure(site, [site], effort)
        yield columns
        if soak_minutes:
            yield {f"{soak_minutes:g} minutes": soak(site, soak_minutes)}


def models(count: int, effort: Effort) -> Iterator[Columns]:
    """Each model has a small stack. The figures are taken on the newest."""
    columns = {}
    with running_fleet() as fleet:
        sites: list[Site] = []
        for size in (max(count // 50, 1), count):
            while len(sites) < size:
                sites.append(Site(fleet, f"model-{len(sites)}"))
                sites[-1].grow(shapes.SMALL, 1)
            columns[f"{size:,} models"] = measure(sites[-1], sites, effort)
    yield columns


def peers(count: int, effort: Effort) -> Iterator[Columns]:
    """Every unit runs two hooks for every other, so this is measured once."""
    with running_fleet() as fleet:
        site = Site(fleet, "peers")
        stack = site.add_machines(shapes.peers(count))
        site.settle()
        found = {"deploy": fleet.cpu_of(lambda: site.apply(site.deploy, [stack])) / count}
        found["hooks"] = fleet.counts()["hooks"]
        found["change"] = seconds(lambda: figures.configure(site, stack.name("db")))
        found |= figures.full_status(site, effort.rounds)
        found |= figures.idle(fleet, effort.idle_seconds)
        found["memory"] = fleet.memory()
        found |= figures.restart(fleet, [site])
        progress(str(found))
        found["remove"] = fleet.cpu_of(lambda: site.apply(site.remove, [stack])) / count
    yield {f"{count:,} peers": found}
