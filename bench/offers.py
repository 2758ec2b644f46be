"""Measures a change that crosses models on one controller, and how the cost of an offer grows."""

import argparse
import contextlib
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from support import Client, Controller, Model, build_charm

from .measure import FinishLine, describe_machine
from .report import number
from .scale.fleet import Fleet, Site, placed, running_fleet
from .scale.shapes import Shape

CROSSING_BAR = 1.5
GROWTH_BAR = 12
FEW, MANY = 100, 1_000
SERVER = Shape(3, {"store": ("cluster", range(3))})
CONSUMER = Shape(1, {"client": ("client", range(1))})
PASS_ON = 'for r in $(relation-ids out); do relation-set -r "$r" n="$(config-get n)"; done'
HAS_HEARD = (
    '[ -z "$JUJU_REMOTE_UNIT" ] || [ -z "$(relation-get n)" ] || printf . >/run/share/finish'
)


def verdict(ratio: float, bar: float) -> str:
    return f"{ratio:.2f} | {bar}: {'met' if ratio <= bar else '**missed**'}"


def write_relay(client: Client) -> Path:
    """Its config goes into its relation, and whoever hears of it crosses the line."""
    return build_charm(
        client.home,
        "relay",
        hooks={"config-changed": PASS_ON, "in-relation-changed": HAS_HEARD},
        options={"n": {"type": "string", "default": "", "description": "What is passed on"}},
        provides={"out": {"interface": "relay"}},
        requires={"in": {"interface": "relay"}},
    )


def time_change(model: Model, writer: str, reader: Model, finish: FinishLine) -> float:
    """Over an open connection, so that starting a command does not hide the difference."""
    change = {"application": writer, "config": {"n": str(time.time_ns())}}
    with model.rpc() as rpc:
        took = finish.race(lambda: rpc.call("Application.SetConfigs", {"Args": [change]}), 1)
    model.wait()
    reader.wait()
    return took


def crossing(changes: int) -> Iterator[str]:
    with Client() as client, contextlib.closing(FinishLine(client.share / "finish")) as finish:
        controller = Controller(client)
        near, far = controller.model(), controller.add_model("far")
        charm = write_relay(client)
        for model, name in (near, "inner"), (near, "reader"), (near, "outer"), (far, "reader"):
            model.deploy(charm, name)
        near.run("integrate", "inner:out", "reader:in")
        near.run("offer", "outer:out")
        far.run("integrate", "reader:in", "default.outer")
        near.wait()
        far.wait()
        rounds = [
            (time_change(near, "inner", near, finish), time_change(near, "outer", far, finish))
            for _ in range(changes)
        ]
    inside, across = map(statistics.median, zip(*rounds, strict=True))
    yield "| From a change to the counterpart's hook | Inside a model | Across two | Ratio | Bar |"
    yield "|---|--:|--:|--:|--:|"
    times = f"{number(inside * 1e3)} ms | {number(across * 1e3)} ms"
    yield f"| Median of {changes} | {times} | {verdict(across / inside, CROSSING_BAR)} |"


class Market:
    """One offer, and its consumers: each a unit on a machine, in a model of its own."""

    def __init__(self, fleet: Fleet, size: int) -> None:
        self.provider = Site(fleet, "provider")
        self.provider.grow(SERVER, 1)
        self.server = self.provider.stacks[0].name("store")
        fleet.controller.run("offer", f"provider.{self.server}:store", "store")
        with fleet.controller.rpc() as rpc:
            asked = {"offer-urls": {"offer-urls": ["admin/provider.store"]}}
            (details,) = rpc.call("ApplicationOffers.GetConsumeDetails", asked)["results"]
        self.offer = details["offer"] | {"macaroon": details["macaroon"]}
        self.consumers = [Site(fleet, f"consumer{n}") for n in range(size)]
        for site in self.consumers:
            site.grow(CONSUMER, 1)

    def settle(self) -> None:
        for site in *self.consumers, self.provider:
            site.settle()

    def relate(self) -> None:
        for site in self.consumers:
            site.bulk("Application.Consume", "args", [self.offer])
            ends = [site.stacks[0].name("client"), "store"]
            site.rpc.call("Application.AddRelation", {"endpoints": ends})

    def add_unit(self) -> None:
        added = {"application": self.server, "num-units": 1}
        self.provider.rpc.call(
            "Application.AddUnits", added | placed(self.provider.stacks[0].machines[:1])[0]
        )

    def change_status(self) -> None:
        change = {"application": self.server, "config": {"text": "changed"}}
        self.provider.bulk("Application.SetConfigs", "Args", [change])

    def remove(self) -> None:
        for site in self.consumers:
            saas = {"application-tag": "application-store"}
            site.bulk("Application.DestroyConsumedApplications", "applications", [saas])


STEPS: dict[str, Callable[[Market], None]] = {
    "Each consumes and relates": Market.relate,
    "The offered application gains a unit": Market.add_unit,
    "Its status changes": Market.change_status,
    "Each removes its saas": Market.remove,
}


def costs(size: int) -> list[tuple[float, float]]:
    """The controller's CPU and the time of each step, until every model has settled."""
    with running_fleet() as fleet:
        market = Market(fleet, size)
        found = []
        for step in STEPS.values():
            cpu, began = fleet.cpu_seconds(), time.perf_counter()
            step(market)
            market.settle()
            found.append((fleet.cpu_seconds() - cpu, time.perf_counter() - began))
    return found


def growth(rounds: int) -> Iterator[str]:
    runs = [(costs(FEW), costs(MANY)) for _ in range(rounds)]
    yield f"| Consumers of one offer | Measure | {FEW:,} | {MANY:,} | Ratio | Bar |"
    yield "|---|---|--:|--:|--:|--:|"
    for step, title in enumerate(STEPS):
        for part, measure in enumerate(["Controller's CPU", "Time"]):
            few, many = (
                statistics.median(run[size][step][part] for run in runs) for size in (0, 1)
            )
            figures = f"{number(few * 1e3)} ms | {number(many * 1e3)} ms"
            yield f"| {title} | {measure} | {figures} | {verdict(many / few, GROWTH_BAR)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.offers", description=__doc__)
    parser.add_argument("--changes", type=int, default=101, help="of each kind, in turn")
    parser.add_argument("--rounds", type=int, default=3, help="of each number of consumers")
    arguments = parser.parse_args()
    for table in crossing(arguments.changes), growth(arguments.rounds):
        print(*table, "", sep="\n", flush=True)
    print(f"{describe_machine()}.")


if __name__ == "__main__":
    main()
