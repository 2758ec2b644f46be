"""The scale benchmark, at a size that measures nothing, so that it cannot rot."""

import subprocess
import sys

from support import REPO
from support.client import BINARY


def test_the_scale_benchmark_runs():
    sizes = ["--sizes", "20", "--models", "2", "--peers", "5"]
    effort = ["--rounds", "1", "--idle-seconds", "0.01", "--soak-minutes", "0.0001"]
    output = subprocess.run(
        [sys.executable, "-m", "bench.scale", *sizes, *effort],
        cwd=REPO,
        env={"PYTHONPATH": "tests/e2e", "GEAS": str(BINARY)},
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines()]
    for title in ("Settled: commits", "Hooks that the restart fired", "Leaders that it moved"):
        assert [n for row in rows if row[:1] == [title] for n in row[1:]] == ["0"] * 4, title
    # Each runs five hooks of its own, and two for each of the others.
    assert int(next(row[1] for row in rows if row[:1] == ["Hooks to deploy it"])) >= 5 * (5 + 8)
    assert any(row[:1] == ["Stacks replaced"] for row in rows)
