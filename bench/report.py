"""The figures as a Markdown table."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from .measure import MACHINES, MANY, TRANSFER_MB, VENV_MB, WATCHERS, Figures, Measure

ROOT = "Geas, root"
ROOTLESS = "Geas, rootless"
NOMAD = "Nomad"
SCALE = {"ms": 1e3, "MB": 1e-6}
ABSENT = "–"

# Each column's rounds, by its title.
Results = dict[str, list[Figures]]


@dataclass
class Row:
    measure: Measure
    title: str
    unit: str
    bar: float | None  # the most that the ratio may be
    against: Measure | None = None  # another of Geas's figures, in place of Nomad's
    rival: Measure | None = None  # another of Nomad's
    ceiling: float | None = None  # the most that the figure itself may be, in its unit


ROWS = [
    Row(Measure.BOOTSTRAP, "Bootstrap to ready", "ms", 1 / 5),
    Row(Measure.DEPLOY_ONE, "Deploy to started, 1 unit", "ms", 1),
    Row(Measure.DEPLOY_MANY, f"Deploy to started, {MANY} units", "ms", 1 / 4),
    Row(Measure.UPGRADE_MANY, f"Upgrade {MANY} machines", "ms", 1, rival=Measure.DEPLOY_MANY),
    Row(Measure.STATUS, "`status`", "ms", 1 / 5),
    Row(Measure.AGENT_MEMORY, "Idle memory, agent", "MB", 1 / 10),
    Row(Measure.CONTROLLER_MEMORY, "Idle memory, controller", "MB", 1 / 4),
    Row(Measure.HOOK_TOOL, "`config-get`", "ms", 2, against=Measure.EMPTY_PROGRAM),
    Row(Measure.EMPTY_PROGRAM, "An empty static program", "ms", None),
    Row(Measure.TRANSFER_CLIENT, f"{TRANSFER_MB} MB files, client", "MB", None, ceiling=50),
    Row(Measure.TRANSFER_CONTROLLER, f"{TRANSFER_MB} MB files, controller", "MB", None, ceiling=50),
    Row(Measure.TRANSFER_AGENT, f"{TRANSFER_MB} MB files, agent", "MB", None, ceiling=50),
    Row(Measure.WATCHERS, f"A change to {WATCHERS} watchers", "ms", 1 / 4, rival=Measure.STATUS),
    Row(
        Measure.MEMORY_AFTER_CYCLES,
        "Memory after clients came and went",
        "MB",
        1.1,
        against=Measure.MEMORY_BEFORE_CYCLES,
    ),
    Row(Measure.MEMORY_BEFORE_CYCLES, "Memory before them", "MB", None),
    Row(
        Measure.CHARM_SUITE, "A jubilant test of two charms", "ms", 1.25, against=Measure.ITS_HOOKS
    ),
    Row(Measure.ITS_HOOKS, "Its hooks alone", "ms", None),
    Row(
        Measure.SAVE_TO_HOOK,
        f"A save to `upgrade-charm`, with a {VENV_MB} MB venv",
        "ms",
        20,
        against=Measure.STATUS_BESIDE_SAVES,
    ),
    Row(Measure.STATUS_BESIDE_SAVES, "`status` of that model", "ms", None),
    Row(Measure.LXD_MACHINE, "`add-machine` on LXD", "ms", 1.3, against=Measure.LXD_BARE),
    Row(Measure.LXD_BARE, "A bare `lxc launch`", "ms", None),
    Row(
        Measure.SYSTEM_MACHINE,
        "`add-machine` on `system`",
        "ms",
        1 / 3,
        against=Measure.LXD_MACHINE,
    ),
    Row(
        Measure.SYSTEM_MACHINES,
        f"{MACHINES} machines on `system`",
        "ms",
        1 / 5,
        against=Measure.LXD_MACHINES,
    ),
    Row(Measure.LXD_MACHINES, f"{MACHINES} machines on LXD", "ms", None),
    Row(
        Measure.SYSTEM_STORY,
        "Bootstrap, two charms and destroy, on `system`",
        "ms",
        1 / 4,
        against=Measure.LXD_STORY,
    ),
    Row(Measure.LXD_STORY, "The same on LXD", "ms", None),
    Row(Measure.SYSTEM_MEMORY, f"Idle memory, a machine of {MACHINES}", "MB", None, ceiling=12),
    Row(Measure.SYSTEM_MEMORY_ALONE, "Idle memory, an only machine", "MB", None),
]


def samples(results: Results, column: str, measure: Measure) -> list[float]:
    return [figures[measure] for figures in results.get(column, []) if measure in figures]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def figure(values: Sequence[float], unit: str) -> str:
    if not values:
        return ABSENT
    scaled = [value * SCALE[unit] for value in values]
    spread = f" ({number(min(scaled))}–{number(max(scaled))})" if len(scaled) > 1 else ""
    return f"{number(statistics.median(scaled))} {unit}{spread}"


def verdict(results: Results, row: Row) -> list[str]:
    ours = samples(results, ROOT, row.measure)
    theirs = samples(
        results, ROOT if row.against else NOMAD, row.against or row.rival or row.measure
    )
    if row.ceiling and ours:
        met = max(ours) * SCALE[row.unit] <= row.ceiling
        return [ABSENT, f"{row.ceiling:g} {row.unit}: {'met' if met else '**missed**'}"]
    if row.bar is None or not ours or not theirs:
        return [ABSENT, ABSENT]
    ratio = statistics.median(ours) / statistics.median(theirs)
    return [number(ratio), f"{row.bar:.3g}: {'met' if ratio <= row.bar else '**missed**'}"]


def table(results: Results) -> str:
    header = ["Measure", *results, "Ratio", "Bar"]
    lines = [header, ["---"] + ["--:"] * (len(header) - 1)]
    for row in ROWS:
        cells = [figure(samples(results, column, row.measure), row.unit) for column in results]
        if set(cells) != {ABSENT}:
            lines.append([row.title, *cells, *verdict(results, row)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
