"""A machine on LXD, beside a bare container: the same lab, the same image, taking turns."""

import json
import os
import sys
import time

from support import Controller, Model
from support.lab import BASE, Lab, LabClient

from .measure import Figures, Measure, seconds

POLL_SECONDS = 0.02
SAVED = "GEAS_BENCH_LXD"


def launch_bare(lab: Lab) -> None:
    lab.lxc("launch", lab.image, "bare")
    while not lab.lxc("list", "bare", "--columns", "4", "--format", "csv").strip():
        time.sleep(POLL_SECONDS)


def add_machine(model: Model) -> None:
    model.run("add-machine")
    model.wait()


def run_rounds(rounds: int) -> list[Figures]:
    results = []
    with Lab() as lab, LabClient(lab) as client:
        controller = Controller(
            client, "bench", "--bootstrap-base", BASE, "--add-model", "default", cloud="lxd"
        )
        model = controller.model()
        try:
            for number in range(rounds):
                print(f"Round {number + 1} of {rounds}: LXD", file=sys.stderr)
                figures = {Measure.LXD_BARE: seconds(lambda: launch_bare(lab))}
                lab.lxc("delete", "--force", "bare")
                figures[Measure.LXD_MACHINE] = seconds(lambda: add_machine(model))
                model.run("remove-machine", number, "--no-prompt")
                model.wait()
                results.append(figures)
        finally:
            client.run("kill-controller", "bench", "--no-prompt", "--timeout", "0")
    return results


def run_once(rounds: int) -> list[Figures]:
    """The figures pass through the environment when the benchmark starts itself again."""
    if SAVED not in os.environ:
        named = [{key.name: value for key, value in each.items()} for each in run_rounds(rounds)]
        os.environ[SAVED] = json.dumps(named)
    saved = json.loads(os.environ[SAVED])
    return [{Measure[name]: value for name, value in each.items()} for each in saved]
