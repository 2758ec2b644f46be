"""How long a change takes to cross between models: of two Geas controllers, and of a Juju."""

import argparse
import contextlib
import statistics
import sys
import time

from compare.across import End, add_juju_arguments, check_arguments, geas_stage, juju_stage, relate
from support import eventually
from support.lab import Lab

from .measure import describe_machine

BAR = 5
# So that a round does not pay for the hooks and writes of the one before.
PAUSE_SECONDS = 1


def crossing_ms(sender: End, receiver: End, round_: int) -> float:
    """From the end of a `relation-set` to the start of the hook that sees it."""
    arrival = receiver.stage.hosts[0].trace / f"arrived-{round_}"
    script = "k=$(relation-get round 2>/dev/null); f=/srv/trace/arrived-$k"
    receiver.stage.on_hook(
        receiver.name, "link-relation-changed", f"{script}; [ -e $f ] || echo $1 >$f"
    )
    time.sleep(PAUSE_SECONDS)
    sent = sender.shell(f"relation-set -r $r round={round_}; echo $EPOCHREALTIME")
    arrived = eventually(lambda: arrival.exists() and arrival.read_text(), "the change", 60)
    return (float(arrived) - float(sent)) * 1e3


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.across", description=__doc__)
    add_juju_arguments(parser)
    parser.add_argument("--rounds", type=int, default=15, help="default: %(default)s")
    options = parser.parse_args()
    check_arguments(parser, options)

    with Lab() as lab, contextlib.ExitStack() as cleanup:
        first = juju_stage(lab, cleanup, options, options.standing)
        second = juju_stage(lab, cleanup, options, first.data)
        pairs = {
            "Juju": relate(first, second, one_controller=True),
            "Geas": relate(geas_stage(lab, cleanup), geas_stage(lab, cleanup)),
        }
        times: dict[str, dict[str, list[float]]] = {
            way: {name: [] for name in pairs} for way in ("To the consumer", "To the offerer")
        }
        for round_ in range(options.rounds):
            for name, (db, web) in pairs.items():
                times["To the consumer"][name].append(crossing_ms(db, web, round_))
                times["To the offerer"][name].append(crossing_ms(web, db, round_))

    print(f"Medians of {options.rounds} alternating rounds; {describe_machine()}\n")
    print("| A change | Juju, ms | Geas, ms | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    for way, by_name in times.items():
        juju, geas = (statistics.median(by_name[name]) for name in pairs)
        ratios.append(juju / geas)
        print(f"| {way} | {juju:.1f} | {geas:.1f} | {ratios[-1]:.1f} |")
    if min(ratios) < BAR:
        sys.exit(f"Geas is not {BAR} times as fast")


main()
