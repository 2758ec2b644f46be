"""The figures as Markdown tables."""

from dataclasses import dataclass

from ..report import ABSENT, number
from .figures import Figures
from .parts import Columns

SCALE = {"µs": 1e6, "ms": 1e3, "s": 1, "MB": 1e-6, "%": 100}


@dataclass
class Row:
    key: str
    title: str
    unit: str = ""  # a count has none


ROWS = [
    Row("memory", "Memory", "MB"),
    Row("deploy", "CPU for each unit deployed", "ms"),
    Row("remove", "CPU for each unit removed", "ms"),
    Row("hooks", "Hooks to deploy it"),
    Row("change", "A change of config, until settled", "ms"),
    Row("change cpu", "Its CPU", "ms"),
    Row("one status", "Status of one application", "ms"),
    Row("one status cpu", "Its CPU", "ms"),
    Row("status", "Full status", "ms"),
    Row("status cpu", "Its CPU for each unit", "µs"),
    Row("status wait", "Longest wait of another call meanwhile", "ms"),
    Row("status wait cpu", "Most CPU spent during such a wait", "ms"),
    Row("idle cpu", "Settled: share of a core", "%"),
    Row("idle commits", "Settled: commits"),
    Row("restart", "Restart, until settled", "s"),
    Row("restart cpu", "Its CPU for each agent", "µs"),
    Row("handshake cpu", "CPU of a bare TLS handshake", "µs"),
    Row("restart memory", "Memory after the restart", "MB"),
    Row("restart hooks", "Hooks that the restart fired"),
    Row("restart elections", "Leaders that it moved"),
    Row("rounds", "Stacks replaced"),
    Row("first memory", "Memory, median of the first quarter", "MB"),
    Row("last memory", "Memory, median of the last quarter", "MB"),
    Row("most memory", "Memory, highest", "MB"),
]


def cell(figures: Figures, row: Row) -> str:
    if row.key not in figures:
        return ABSENT
    value = figures[row.key]
    return f"{number(value * SCALE[row.unit])} {row.unit}" if row.unit else f"{value:,.0f}"


def table(columns: Columns) -> str:
    lines = [["Measure", *columns], ["---"] + ["--:"] * len(columns)]
    for row in ROWS:
        if any(row.key in figures for figures in columns.values()):
            lines.append([row.title, *(cell(figures, row) for figures in columns.values())])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
