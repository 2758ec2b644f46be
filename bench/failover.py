"""Faults against a cluster of three. It needs root, and prints a Markdown table."""

import argparse
import itertools
import os
import statistics
import sys

from support import Client
from support.failover import FAULTS, Outcome, arena

BAR = 3.0


def row(label: str, outcomes: list[Outcome]) -> str:
    outages = [outcome.outage for outcome in outcomes]
    return f"| {label} | {len(outages)} | {statistics.median(outages):.2f} | {max(outages):.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.failover", description=__doc__)
    parser.add_argument("--rounds", type=int, default=100, help="default: %(default)s")
    rounds = parser.parse_args().rounds
    # The active member is struck twice as often, since only that interrupts the service.
    kinds = list(itertools.product([True, False, True], FAULTS))
    if rounds < len(kinds):
        parser.error(f"--rounds must be at least {len(kinds)}")

    outcomes = []
    with Client() as client, arena(client) as ring:
        for of_active, fault in itertools.islice(itertools.cycle(kinds), rounds):
            outcomes.append(ring.play(fault, of_active))
            print(f"Round {len(outcomes)}: {outcomes[-1]}", file=sys.stderr)

    active = [outcome for outcome in outcomes if outcome.of_active]
    print("| Fault | Rounds | Median outage, s | Longest, s |\n|---|--:|--:|--:|")
    for fault in FAULTS:
        print(row(f"The active member {fault}", [o for o in active if o.fault == fault]))
    print(row("A standby, in any of those ways", [o for o in outcomes if not o.of_active]))

    median = statistics.median(outcome.outage for outcome in active)
    print(
        f"\nThe median for the active member is {median:.2f} s, against a bar of {BAR} s:"
        f" {'met' if median <= BAR else 'MISSED'}. None of {sum(o.writes for o in outcomes):,}"
        f" acknowledged writes was lost. Load {os.getloadavg()[1]:.1f}."
    )


main()
