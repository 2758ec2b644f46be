"""A cluster of controllers on the local cloud, whose members a test can fell."""

import contextlib
import json
import random
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import processes
from .client import Argument, Client, Commands, Result
from .controller import Controller
from .waiting import eventually

PATIENCE = 90
# A command that meets an election says one of these.
INTERRUPTED = ("lost the controller", "cannot connect to", "on a majority")


def own_controller(client: Client, name: str = "local") -> Controller:
    """At addresses that no other test will take while a member is down."""
    address = f"127.0.{random.SystemRandom().randrange(1, 255)}.10"
    return Controller(client, name, "--config", f"api-address={address}")


def insist(commands: Commands, *args: Argument) -> Result:
    """Repeats a command that is safe to repeat, for as long as an election cuts it off."""

    def attempt() -> Result | None:
        result = commands.run(*args, check=False)
        if result.returncode != 0 and any(words in result.stderr for words in INTERRUPTED):
            return None
        assert result.returncode == 0, result
        return result

    return eventually(attempt, f"geas {args} to get through", PATIENCE)


def members_of(controller: Controller) -> dict[str, Any]:
    """By machine, as show-controller has them; nothing while there is no active one."""
    shown = controller.json("show-controller", controller.name)[controller.name]
    return dict(shown.get("controller-machines", {}))


def await_states(controller: Controller, *states: str) -> dict[str, Any]:
    """Waits until the members are in just those states, in any order."""

    members: dict[str, Any] = {}

    def match() -> bool:
        members.clear()
        members.update(members_of(controller))
        return sorted(m.get("error", m["state"]) for m in members.values()) == sorted(states)

    try:
        eventually(match, f"members that are {states}", PATIENCE)
    except AssertionError as timeout:
        timeout.add_note(f"They are {members}")
        raise
    return members


class Member:
    def __init__(self, machine: str, directory: Path, address: str) -> None:
        self.machine, self.directory, self.address = machine, directory, address
        self.host = address.rpartition(":")[0]

    @property
    def pid(self) -> int:
        return int((self.directory / "controller.pid").read_text())

    def crash(self) -> None:
        """So that it stays down, until start-controller."""
        processes.kill(int((self.directory / "supervisor.id").read_text().split()[0]))
        processes.kill(self.pid)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        pid = self.pid
        processes.send_signal(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            processes.send_signal(pid, signal.SIGCONT)

    def files(self, kind: str) -> set[str]:
        return {path.name for path in (self.directory / kind).iterdir()}


class Cluster:
    def __init__(self, controller: Controller, size: int = 3) -> None:
        self.controller = controller
        self.size = size
        controller.run("enable-ha", "-n", size)

    def _member(self, machine: str, address: str) -> Member:
        root = self.controller.directory
        for directory in (root, *root.glob("members/*")):
            if address in json.loads((directory / "controller.conf").read_text())["api-addresses"]:
                return Member(machine, directory, address)
        raise AssertionError(f"no directory is that of {address}")

    def await_whole(self, down: int = 0) -> list[Member]:
        """The members that answer, with the active one first."""
        states = ["active", *["standby"] * (self.size - 1 - down), *["down"] * down]
        members = await_states(self.controller, *states)
        ordered = sorted(members.items(), key=lambda item: item[1]["state"])
        return [self._member(name, m["address"]) for name, m in ordered if m["state"] != "down"]
