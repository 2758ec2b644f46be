"""Measures one controller under thousands of agents, and prints Markdown tables."""

import argparse
from collections.abc import Callable, Iterator

from ..measure import describe_machine
from . import parts
from .figures import Effort
from .table import table

PARTS = ["sizes", "models", "peers"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench.scale",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to run")
    add("--sizes", nargs="+", type=int, default=[100, 1_000, 10_000], help="machines, by twenties")
    add("--models", type=int, default=500, help="each has three machines")
    add("--peers", type=int, default=1_000, help="units of the one application")
    add("--soak-minutes", type=float, default=60, help="at the last size; 0 for none")
    add("--rounds", type=int, default=5, help="of removing and deploying, and of full status")
    add("--idle-seconds", type=float, default=30, help="for which a settled fleet is watched")
    arguments = parser.parse_args()
    if any(size < 20 or size % 20 for size in arguments.sizes):
        parser.error("each of --sizes must be a multiple of 20")
    if min(arguments.models, arguments.peers, arguments.rounds, arguments.idle_seconds) <= 0:
        parser.error("--models, --peers, --rounds and --idle-seconds must be positive")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    effort = Effort(arguments.rounds, arguments.idle_seconds)
    runs: dict[str, Callable[[], Iterator[parts.Columns]]] = {
        "sizes": lambda: parts.sizes(sorted(arguments.sizes), effort, arguments.soak_minutes),
        "models": lambda: parts.models(arguments.models, effort),
        "peers": lambda: parts.peers(arguments.peers, effort),
    }
    for part in arguments.parts:
        for columns in runs[part]():
            print(f"\n{table(columns)}\n\n{describe_machine()}.", flush=True)


main()
