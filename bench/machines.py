"""Machines on `system`, on LXD, and a bare container: one lab, one image, taking turns."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from support import Client, Controller, Model, processes
from support.lab import BASE, Lab, LabClient
from support.system import SYSTEM_SETTINGS, system_image

from .charm_suite import DISPATCH, packed_charm
from .measure import IDLE_SECONDS, MACHINES, Figures, Measure, anonymous_bytes, seconds

POLL_SECONDS = 0.02
SETTLE_SECONDS = 600
SAVED = "GEAS_BENCH_MACHINES"


def bootstrap(client: Client, cloud: str, name: str = "bench") -> Controller:
    """The same settings on both clouds. Only LXD's controller has a machine, and so a base."""
    defaults = [f"--model-default={setting}" for setting in SYSTEM_SETTINGS]
    base = [f"--bootstrap-base={BASE}"] if cloud == "lxd" else []
    return Controller(client, name, "--add-model=default", *defaults, *base, cloud=cloud)


@contextmanager
def model_on(client: Client, cloud: str) -> Iterator[Model]:
    controller = bootstrap(client, cloud, cloud)
    try:
        yield controller.model()
    finally:
        client.run("kill-controller", cloud, "--no-prompt", "--timeout", "0")


def launch_bare(lab: Lab) -> None:
    lab.lxc("launch", lab.image, "bare")
    while not lab.lxc("list", "bare", "--columns", "4", "--format", "csv").strip():
        time.sleep(POLL_SECONDS)


def timed(action: Callable[[], object]) -> float:
    """What one contender left unwritten must not slow the next."""
    os.sync()
    return seconds(action)


def add_machines(model: Model, count: int) -> float:
    def add() -> None:
        model.run("add-machine", "-n", count)
        model.wait(SETTLE_SECONDS)

    taken = timed(add)
    agents = [machine["juju-status"]["current"] for machine in model.status()["machines"].values()]
    if agents != ["started"] * count:
        raise RuntimeError(f"the model has settled, but its agents are {agents}")
    return taken


def remove_machines(model: Model) -> None:
    model.run("remove-machine", *model.status()["machines"], "--no-prompt")
    model.wait(SETTLE_SECONDS)


def with_descendants(pid: int) -> set[int]:
    return {pid}.union(*map(with_descendants, processes.children(pid)))


def idle_memory(model: Model) -> float:
    """Of the mean machine. slirp4netns is a child of the keeper that started it."""
    model.run("exec", "--all", "--", "systemctl is-system-running --wait")
    time.sleep(IDLE_SECONDS)
    records = model.controller.directory.glob("machines/*/supervisor.id")
    keepers = [int(record.read_text().split()[0]) for record in records]
    pids = set().union(*map(with_descendants, keepers))
    names = {processes.read_proc(pid, "comm").strip() for pid in pids}
    if missing := {"systemd", "sshd", "slirp4netns"} - names:
        raise RuntimeError(f"{missing} are not among the machines' processes")
    return anonymous_bytes(pids) / len(keepers)


def story(client: Client, cloud: str, charms: list[Path]) -> float:
    def play() -> None:
        model = bootstrap(client, cloud, "story").model()
        for charm in charms:
            model.run("deploy", charm)
        model.run("integrate", *(charm.stem for charm in charms))
        model.wait(SETTLE_SECONDS)
        client.run("destroy-controller", "story", "--destroy-all-models", "--no-prompt")

    return timed(play)


def run_round(lab: Lab, lxd: Model, system: Model, charms: list[Path]) -> Figures:
    figures = {Measure.LXD_BARE: timed(lambda: launch_bare(lab))}
    lab.lxc("delete", "--force", "bare")
    for count, on_lxd, on_system, memory in (
        (1, Measure.LXD_MACHINE, Measure.SYSTEM_MACHINE, Measure.SYSTEM_MEMORY_ALONE),
        (MACHINES, Measure.LXD_MACHINES, Measure.SYSTEM_MACHINES, Measure.SYSTEM_MEMORY),
    ):
        figures[on_lxd] = add_machines(lxd, count)
        remove_machines(lxd)
        figures[on_system] = add_machines(system, count)
        figures[memory] = idle_memory(system)
        remove_machines(system)
    figures[Measure.LXD_STORY] = story(lxd.client, "lxd", charms)
    figures[Measure.SYSTEM_STORY] = story(system.client, "system", charms)
    return figures


def run_rounds(rounds: int) -> list[Figures]:
    results = []
    with Lab() as lab, LabClient(lab) as client:
        client.run("add-image", BASE, system_image())
        charms = [
            packed_charm(client.root, "one", "provides", DISPATCH),
            packed_charm(client.root, "other", "requires", DISPATCH),
        ]
        with model_on(client, "lxd") as lxd, model_on(client, "system") as system:
            for number in range(1, rounds + 1):
                print(f"Round {number} of {rounds}: LXD and system", file=sys.stderr)
                results.append(run_round(lab, lxd, system, charms))
    return results


def run_once(rounds: int) -> list[Figures]:
    """The figures pass through the environment when the benchmark starts itself again."""
    if SAVED not in os.environ:
        named = [{key.name: value for key, value in each.items()} for each in run_rounds(rounds)]
        os.environ[SAVED] = json.dumps(named)
    saved = json.loads(os.environ[SAVED])
    return [{Measure[name]: value for name, value in each.items()} for each in saved]
