"""Measures how CPU grows with size, and how long large requests keep others waiting."""

import argparse
import re
from collections.abc import Callable, Sequence

from ..measure import describe_machine
from . import growth, stalls

PARTS: dict[str, Sequence[Callable[..., object]]] = {
    "growth": [case for case, _ in growth.CASES],
    "stalls": stalls.CASES,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench.cost",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="what to run")
    add("--only", type=re.compile, default="", help="the cases whose function matches this")
    add("--units", type=int, default=5_000, help="of the large application, by thousands")
    add("--rounds", type=int, default=3, help="of each case of growth, which gives their median")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.units < 1000 or arguments.units % 1000:
        parser.error("--units must be a multiple of 1000")
    names = [case.__name__ for part in arguments.parts for case in PARTS[part]]
    if not any(map(arguments.only.search, names)):
        parser.error(f"--only matches none of {', '.join(names)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    runs = {
        "growth": lambda: growth.table(arguments.only, arguments.rounds),
        "stalls": lambda: stalls.table(arguments.only, arguments.units),
    }
    for part in arguments.parts:
        for cells in runs[part]():
            print(f"| {' | '.join(cells)} |", flush=True)
        print(f"\n{describe_machine()}.\n", flush=True)


main()
