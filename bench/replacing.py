"""Replaces a member of three and loses another at once, round after round. Slices add up."""

import argparse
import os
import statistics
import sys

from support import Client
from support.replacing import Plan, workshop


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.replacing", description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=200, help="default: %(default)s")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    numbers = range(options.first, options.first + options.rounds)

    outages = []
    with Client() as client:
        try:
            with workshop(client) as shop:
                for number in numbers:
                    plan = Plan.of(number)
                    print(f"Round {number}: {plan}", end=" ", file=sys.stderr, flush=True)
                    outages.append(shop.play(plan))
                    print(f"{outages[-1]:.2f} s", file=sys.stderr)
                changes = shop.typist.check()
        except AssertionError:
            print(f"\n{client.controller_logs()}", file=sys.stderr)
            raise

    print(
        f"Rounds {numbers[0]} to {numbers[-1]}: service came back each time, after a median of"
        f" {statistics.median(outages):.2f} s and at most {max(outages):.2f} s. No command failed,"
        f" and none of {changes:,} changes or {shop.lines:,} log lines was lost or doubled."
        f" Load {os.getloadavg()[1]:.1f}."
    )


main()
