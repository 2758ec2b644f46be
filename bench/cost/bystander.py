"""Another user, who asks for the status of a small model without pause."""

import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from support import Model

from ..transfer import kilobytes
from .workload import PATIENCE

USER, PASSWORD = "bystander", "just looking"
PAUSE_SECONDS = 0.002


@dataclass
class Harm:
    wait: float = 0  # seconds
    busy: float = 0  # the most CPU that the controller's loop spent during one wait
    memory: int = 0  # how far the controller's peak rose, in bytes


def loop_cpu(pid: int) -> float:
    """Of the main thread alone."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def keep_asking(model: Model, pipe: Connection) -> None:
    pid, harm = model.controller.pid, Harm()
    with model.rpc(login=False) as rpc:
        rpc.login(f"user-{USER}", PASSWORD)
        rpc.socket.settimeout(PATIENCE)
        pipe.send("ready")
        while not pipe.poll(PAUSE_SECONDS):
            began, busy = time.perf_counter(), loop_cpu(pid)
            rpc.call("Client.FullStatus")
            harm.wait = max(harm.wait, time.perf_counter() - began)
            harm.busy = max(harm.busy, loop_cpu(pid) - busy)
    pipe.send(harm)


def admit(model: Model) -> None:
    with model.controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": USER, "password": PASSWORD}]})
    model.controller.run("grant", USER, "read", model.name)


@contextmanager
def watching(model: Model) -> Iterator[Harm]:
    """The result is filled in at the end. A process of its own keeps our work out of its waits."""
    pid, harm = model.controller.pid, Harm()
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=keep_asking, args=(model, theirs), daemon=True)
    process.start()
    theirs.close()
    ours.recv()
    before = kilobytes(pid, "VmRSS")
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # forgets the peak so far
    try:
        yield harm
    finally:
        ours.send("stop")
        seen = ours.recv()
        process.join()
    harm.wait, harm.busy = seen.wait, seen.busy
    harm.memory = max(kilobytes(pid, "VmHWM") - before, 0) * 1024
