"""Plays scenarios on Geas, and prints how it differs from Juju or from Juju's recorded answers."""

import argparse
import os
import re
import shutil
import sys
from pathlib import Path

from support import REPO
from support.lab import Lab

from .judge import Departures, differences, load, recording_path, report, save
from .play import SCENARIOS, play
from .sides import Geas, Juju

LAST_RUNS = REPO / "build/compare"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    add = parser.add_argument
    add("scenarios", nargs="*", default=SCENARIOS, help=f"of {', '.join(SCENARIOS)}")
    add("--juju", type=Path, help="Juju's command, with jujud and jujuc beside it")
    add("--mongod", type=Path, default=shutil.which("mongod"), help="MongoDB 4.4 or 5.0, for Juju")
    add("--standing", type=Path, help="the $JUJU_DATA of a Juju that runs in $GEAS_LAB_DIR")
    add("--record", action="store_true", help="keep Juju's answers, for the tests")
    add("--again", action="store_true", help="judge Geas's last run, without playing it")
    add("--depart", nargs=2, metavar=("ID", "PATTERN"), help="keep Geas's answers for those keys")
    options = parser.parse_args()
    if unknown := set(options.scenarios) - set(SCENARIOS):
        parser.error(f"no such scenario: {', '.join(sorted(unknown))}")
    if options.record and not options.juju:
        parser.error("--record needs --juju")
    if options.juju and not options.mongod:
        parser.error("Juju needs MongoDB: put mongod on the path, or give --mongod")
    if os.geteuid() != 0:
        parser.error("the lab needs root")
    return options


def compare(name: str, lab: Lab, options: argparse.Namespace) -> int:
    if options.juju:
        side = Juju(lab, options.juju.resolve(), options.mongod.resolve().parents[1])
        juju = play(name, side, options.standing)
        if options.record:
            save(recording_path(name), juju)
    else:
        juju = load(recording_path(name))

    last_run = LAST_RUNS / f"{name}.yaml"
    if not options.again:
        save(last_run, play(name, Geas(lab)))
    geas = load(last_run)

    departures = Departures.of(name)
    if options.depart:
        departure, pattern = options.depart
        for key in filter(re.compile(pattern).search, differences(juju, geas, departures)):
            departures.answers.pop(key, None)
            if parts := differences(juju, geas, departures).get(key):
                answer = {part: geas[key].get(part, "") for part in parts}
                departures.answers[key] = {"departure": departure, **answer}
        departures.store(name)

    found = differences(juju, geas, departures)
    print(f"{report(found)}{name}: {len(found)} of {len(juju)} observations differ", flush=True)
    return len(found)


def main() -> int:
    options = parse_arguments()
    with Lab() as lab:
        differing = sum(compare(name, lab, options) for name in options.scenarios)
    return 1 if differing else 0


sys.exit(main())
