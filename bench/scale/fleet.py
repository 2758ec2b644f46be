"""A real controller, the load generator, and models that are driven through the API."""

import itertools
import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import REPO, Client, Controller, build_charm, eventually, pack_charm, raw

from ..measure import anonymous_bytes
from .shapes import CHARMS, SUBORDINATE, Shape

GENERATOR = REPO / "build/bench/swarm"
PATIENCE = 3600
UNITS_AT_ONCE = 900
ITEMS_AT_ONCE = 1_000
AGENT_CONF = re.compile(r'\{"format":.*\}')
OPTIONS = {"text": {"type": "string", "default": "ready", "description": "Shown as the status"}}


class Fleet:
    """The controller and all its agents."""

    def __init__(self, client: Client, generator: "subprocess.Popen[str]") -> None:
        self.controller = Controller(client)
        self.login = raw.basic_auth("user-admin", self.controller.password)
        self.addresses = (f"127.1.{n // 250}.{n % 250 + 1}" for n in itertools.count())
        self.archives = {name: pack(client.home, name) for name in CHARMS}
        self._generator = generator

    def tell_generator(self, line: str) -> None:
        assert self._generator.stdin
        print(line, file=self._generator.stdin, flush=True)

    def counts(self) -> dict[str, int]:
        """The generator's: machines, connected, hooks, logins and warnings."""
        assert self._generator.stdout
        self.tell_generator("")
        return dict(json.loads(self._generator.stdout.readline()))

    def cpu_seconds(self) -> float:
        """Of all the controller's threads, in the kernel too."""
        clock_of_process = (~self.controller.pid << 3) | 2  # as clock_getcpuclockid(3) gives it
        return time.clock_gettime(clock_of_process)

    def cpu_of(self, action: Callable[[], object]) -> float:
        before = self.cpu_seconds()
        action()
        return self.cpu_seconds() - before

    def memory(self) -> int:
        return anonymous_bytes([self.controller.pid])


def pack(directory: Path, name: str) -> bytes:
    charm = build_charm(directory, name, dispatch="", options=OPTIONS, **CHARMS[name])
    return pack_charm(charm, directory / f"{name}.charm").read_bytes()


@contextmanager
def running_fleet() -> Iterator[Fleet]:
    pipes = subprocess.PIPE
    with (
        Client() as client,
        subprocess.Popen([GENERATOR], stdin=pipes, stdout=pipes, text=True) as generator,
    ):
        fleet = Fleet(client, generator)
        yield fleet
        if warnings := fleet.counts()["warnings"]:
            raise RuntimeError(f"the agents logged {warnings} warnings")


def placed(machines: Sequence[str]) -> list[dict[str, Any]]:
    """A unit on each, as the params of as many commands as that takes."""
    batches = [machines[n : n + UNITS_AT_ONCE] for n in range(0, len(machines), UNITS_AT_ONCE)]
    return [
        {"num-units": len(batch), "placement": [{"scope": "#", "directive": m} for m in batch]}
        for batch in batches
    ]


@dataclass
class Stack:
    shape: Shape
    prefix: str
    machines: list[str]

    def name(self, application: str) -> str:
        return f"{self.prefix}-{application}"


class Site:
    """One model of a fleet."""

    def __init__(self, fleet: Fleet, name: str) -> None:
        self.fleet = fleet
        self.name = name
        with fleet.controller.rpc() as rpc:
            made = rpc.call("ModelManager.CreateModel", {"name": name, "owner-tag": "user-admin"})
        self.uuid = made["uuid"]
        self.stacks: list[Stack] = []
        self._serials = itertools.count()
        self._charms = {charm: self._upload(charm) for charm in CHARMS}
        self.connect()

    def connect(self) -> None:
        self.rpc = self.fleet.controller.rpc(f"/model/{self.uuid}/api")
        self.rpc.socket.settimeout(PATIENCE)

    def _upload(self, charm: str) -> str:
        headers = self.fleet.login | {"Content-Type": "application/zip"}
        target = f"/model/{self.uuid}/charms"
        reply = raw.fetch(
            self.fleet.controller, "POST", target, headers, self.fleet.archives[charm]
        )
        return str(reply.json["charm-url"])

    def bulk(self, method: str, key: str, items: Sequence[Any], **params: Any) -> list[Any]:
        results = []
        for start in range(0, len(items), ITEMS_AT_ONCE):
            asked = {key: items[start : start + ITEMS_AT_ONCE], **params}
            (some,) = self.rpc.call(method, asked).values()
            results += some
        for result in results:
            if result.get("error"):
                raise RuntimeError(f"{method}: {result['error']}")
        return results

    def settle(self) -> None:
        answer = self.rpc.call("Geas.Wait")
        if answer["outcome"] != "settled":
            raise RuntimeError(f"{self.name} did not settle: {answer}")

    def add_machines(self, shape: Shape) -> Stack:
        """Registers hosts as `add-machine ssh:` does, and hands their agents to the generator."""
        hosts = [
            {"instance-id": f"manual:{address}", "nonce": "n", "addresses": [{"value": address}]}
            for address in itertools.islice(self.fleet.addresses, shape.machines)
        ]
        names = [r["machine"] for r in self.bulk("MachineManager.AddMachines", "params", hosts)]
        calls = [
            self.rpc.send("MachineManager.ProvisioningScript", {"machine-id": name, "nonce": "n"})
            for name in names
        ]
        for call in calls:
            (conf,) = AGENT_CONF.findall(self.rpc.reply(call)["script"])
            self.fleet.tell_generator(conf)
        self.stacks.append(Stack(shape, f"s{next(self._serials)}", names))
        return self.stacks[-1]

    def remove_machines(self, stack: Stack) -> None:
        tags = [f"machine-{name}" for name in stack.machines]
        left = self.fleet.counts()["machines"] - len(tags)
        self.bulk("MachineManager.DestroyMachineWithParams", "machine-tags", tags)
        eventually(lambda: self.fleet.counts()["machines"] == left, "agents to leave", PATIENCE)
        self.stacks.remove(stack)

    def application(self, name: str, charm: str) -> dict[str, Any]:
        return {"application": name, "charm-url": self._charms[charm]}

    def deploy(self, stack: Stack) -> None:
        shape = stack.shape
        applications, later = [], []
        for name, (charm, places) in shape.applications.items():
            first, *rest = placed([stack.machines[n] for n in places])
            applications.append(self.application(stack.name(name), charm) | first)
            later += [(stack.name(name), units) for units in rest]
        if shape.monitored:
            applications.append(self.application(stack.name(SUBORDINATE), SUBORDINATE))
        self.bulk("Application.Deploy", "applications", applications)
        for name, units in later:
            self.rpc.call("Application.AddUnits", {"application": name} | units)

        pairs = [*shape.relations, *((SUBORDINATE, name) for name in shape.monitored)]
        calls = [
            self.rpc.send("Application.AddRelation", {"endpoints": list(map(stack.name, pair))})
            for pair in pairs
        ]
        for call in calls:
            self.rpc.reply(call)

    def remove(self, stack: Stack) -> None:
        """Its machines stay."""
        names = [*stack.shape.applications, *([SUBORDINATE] if stack.shape.monitored else [])]
        items = [
            {"application-tag": f"application-{stack.name(name)}", "keep-machine": True}
            for name in names
        ]
        self.bulk("Application.DestroyApplication", "applications", items)

    def apply(self, change: Callable[[Stack], object], stacks: Sequence[Stack]) -> None:
        for stack in stacks:
            change(stack)
        self.settle()

    def grow(self, shape: Shape, count: int) -> None:
        self.apply(self.deploy, [self.add_machines(shape) for _ in range(count)])
