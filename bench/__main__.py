"""Measures Geas, beside Nomad if there is one, and prints a Markdown table."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable

from . import charm_suite, connections, dev, geas, isolation, machines, nomad, report
from .measure import Figures, describe_machine


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--cycles", type=int, default=2_000, help="default: %(default)s")
    parser.add_argument("--nomad", metavar="BINARY", help="default: nomad, if it is in PATH")
    parser.add_argument(
        "--only-system", action="store_true", help="measure only the system cloud, beside LXD"
    )
    arguments = parser.parse_args()
    if arguments.only_system and os.geteuid() != 0:
        parser.error("--only-system needs root, for LXD")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    found = shutil.which(arguments.nomad or "nomad")
    if arguments.nomad and not found:
        parser.error(f"cannot run {arguments.nomad}")
    arguments.nomad = found
    return arguments


def choose_contenders(
    arguments: argparse.Namespace, notes: list[str]
) -> dict[str, Callable[[], Figures]]:
    if arguments.only_system:
        return {report.ROOT: dev.run_round}
    is_root = os.geteuid() == 0
    contenders: dict[str, Callable[[], Figures]] = {}
    if is_root:
        contenders[report.ROOT] = lambda: (
            geas.run_round(rootless=False) | charm_suite.run_round() | dev.run_round()
        )
    contenders[report.ROOTLESS] = lambda: geas.run_round(rootless=True)
    if not is_root:
        notes.append("The figures of root, `system`, LXD and Nomad need root")
    elif not arguments.nomad:
        notes.append("Nomad was not found")
    else:
        contenders[report.NOMAD] = lambda: nomad.run_round(arguments.nomad)
        notes.append(nomad.version(arguments.nomad))
    return contenders


def main() -> None:
    arguments = parse_arguments()
    is_root = os.geteuid() == 0
    # The lab has namespaces of its own, and needs the host's network to build its image.
    in_lab = machines.run_once(arguments.rounds) if is_root else []
    if is_root:
        isolation.enter()
    notes = [describe_machine()]
    contenders = choose_contenders(arguments, notes)

    # Taking turns spreads any drift in the machine's speed over all of them.
    results: report.Results = {name: [] for name in contenders}
    for number in range(1, arguments.rounds + 1):
        for name, run_round in contenders.items():
            print(f"Round {number} of {arguments.rounds}: {name}", file=sys.stderr)
            results[name].append(run_round())
    results.get(report.ROOT, []).extend(in_lab)
    if not arguments.only_system:
        print(f"Watchers, and {arguments.cycles} connections", file=sys.stderr)
        results[report.ROOT if is_root else report.ROOTLESS].append(
            connections.run_once(arguments.cycles)
        )

    notes.append(f"Medians and ranges; rounds: {arguments.rounds}")
    print(f"\n{report.table(results)}\n\n{'. '.join(notes)}.")


main()
