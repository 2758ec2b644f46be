"""The measurements. Each leaves the fleet as it found it, and gives seconds, bytes or counts."""

import itertools
import os
import signal
import socket
import ssl
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from support import eventually
from support.metrics import scrape

from ..measure import seconds
from .fleet import PATIENCE, Fleet, Site, Stack

Figures = dict[str, float]

SMALL_RUNS = 20  # for each round
COMMITS = "geas_commit_duration_seconds_count"
ELECTIONS = "geas_leader_elections_total"
_serials = itertools.count()


@dataclass
class Effort:
    rounds: int  # of removing and deploying, and of full status
    idle_seconds: float  # a multiple of the keepalive interval is fairest


def churn(site: Site, stacks: Sequence[Stack], rounds: int) -> Figures:
    """CPU for each unit, from the command until the model has settled."""
    units = sum(stack.shape.units for stack in stacks)
    removals, deploys = [], []
    for _ in range(rounds):
        removals.append(site.fleet.cpu_of(lambda: site.apply(site.remove, stacks)))
        deploys.append(site.fleet.cpu_of(lambda: site.apply(site.deploy, stacks)))
    return {
        "deploy": statistics.median(deploys) / units,
        "remove": statistics.median(removals) / units,
    }


def configure(site: Site, application: str) -> None:
    item = {"application": application, "config": {"text": f"change {next(_serials)}"}}
    site.bulk("Application.SetConfigs", "Args", [item])
    site.settle()


def time_and_cpu(fleet: Fleet, action: Callable[[], object]) -> tuple[float, float]:
    cpu_before = fleet.cpu_seconds()
    return seconds(action), fleet.cpu_seconds() - cpu_before


def small_things(site: Site, rounds: int) -> Figures:
    application = site.stacks[0].name("db")

    def status() -> None:
        shown = site.rpc.call("Client.FullStatus", {"patterns": [application]})
        if len(shown["applications"][application]["units"]) != 3:
            raise RuntimeError(f"status does not show the units of {application}")

    found = {}
    for key, action in ("change", lambda: configure(site, application)), ("one status", status):
        runs = [time_and_cpu(site.fleet, action) for _ in range(rounds * SMALL_RUNS)]
        found[key], found[f"{key} cpu"] = map(statistics.median, zip(*runs, strict=True))
    return found


def full_status_once(site: Site) -> Figures:
    """Another client pings without pause meanwhile."""
    output = site.fleet.controller.client.home / "status.json"
    units = sum(stack.shape.units for stack in site.stacks)
    arguments = ["status", "--model", site.name, "--format", "json"]
    waits = [(0.0, 0.0)]

    began, cpu_before = time.perf_counter(), site.fleet.cpu_seconds()
    with output.open("w") as file:
        command = site.fleet.controller.start(*arguments, stdout=file, stderr=None, stdin=None)
    while command.poll() is None:
        waits.append(time_and_cpu(site.fleet, lambda: site.rpc.call("Pinger.Ping")))
        time.sleep(0.005)
    took, cpu = time.perf_counter() - began, site.fleet.cpu_seconds() - cpu_before

    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, command.args)
    if output.read_text().count('"workload-status"') != units:
        raise RuntimeError(f"status does not show {units} units")
    wait, wait_cpu = map(max, zip(*waits, strict=True))
    return {
        "status": took,
        "status cpu": cpu / units,
        "status wait": wait,
        "status wait cpu": wait_cpu,
    }


def full_status(site: Site, rounds: int) -> Figures:
    runs = [full_status_once(site) for _ in range(rounds)]
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def idle(fleet: Fleet, duration: float) -> Figures:
    commits = scrape(fleet.controller)[COMMITS]
    share = fleet.cpu_of(lambda: time.sleep(duration)) / duration
    return {"idle cpu": share, "idle commits": scrape(fleet.controller)[COMMITS] - commits}


def bare_handshakes(fleet: Fleet, count: int) -> None:
    context = ssl.create_default_context(cadata=fleet.controller.ca_cert)
    host, port = fleet.controller.address.rsplit(":", 1)
    for _ in range(count):
        plain = socket.create_connection((host, int(port)))
        context.wrap_socket(plain, server_hostname="juju-apiserver").close()


def restart(fleet: Fleet, sites: Sequence[Site]) -> Figures:
    """All of the new process's CPU, against as many connections that only shake hands."""
    before, old = fleet.counts(), fleet.controller.pid
    agents = before["machines"]
    began = time.perf_counter()
    os.kill(old, signal.SIGKILL)

    def all_back() -> bool:
        counts = fleet.counts()
        return counts["connected"] == agents and counts["logins"] >= before["logins"] + agents

    eventually(all_back, "the agents to come back", PATIENCE)
    sites[-1].connect()
    sites[-1].settle()
    took, cpu = time.perf_counter() - began, fleet.cpu_seconds()
    for site in sites[:-1]:
        site.connect()
        site.settle()

    sample = min(agents, 2_000)
    return {
        "restart": took,
        "restart cpu": cpu / agents,
        "restart memory": fleet.memory(),
        "handshake cpu": fleet.cpu_of(lambda: bare_handshakes(fleet, sample)) / sample,
        "restart hooks": fleet.counts()["hooks"] - before["hooks"],
        "restart elections": scrape(fleet.controller)[ELECTIONS],
    }
