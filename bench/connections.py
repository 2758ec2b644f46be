"""Many connections to one controller: watchers that wait, and clients that come and go."""

import selectors
import statistics
import time
from contextlib import ExitStack

from support import Client, Controller, Model, Rpc

from .measure import WATCHERS, Figures, Measure, anonymous_bytes

CHANGES = 200
WARMING_CYCLES = 200


def run_once(cycles: int) -> Figures:
    with Client() as client:
        model = Controller(client).model()
        before = memory_after(model, WARMING_CYCLES)
        after = memory_after(model, cycles)
        return {
            Measure.MEMORY_BEFORE_CYCLES: before,
            Measure.MEMORY_AFTER_CYCLES: after,
            Measure.WATCHERS: watcher_delay(model),
        }


def memory_after(model: Model, cycles: int) -> int:
    """Each client logs in, starts a watcher, and leaves with a call still waiting."""
    controller = model.controller
    address, ca_cert, password = controller.address, controller.ca_cert, controller.password
    for _ in range(cycles):
        with Rpc(address, ca_cert, f"/model/{model.uuid}/api") as rpc:
            rpc.login("user-admin", password)
            rpc.send("AllWatcher.Next", id=start_watching(rpc))
    return anonymous_bytes([controller.pid])


def start_watching(rpc: Rpc) -> str:
    watcher = str(rpc.call("Client.WatchAll")["watcher-id"])
    rpc.call("AllWatcher.Next", id=watcher)
    return watcher


def watcher_delay(model: Model) -> float:
    """The 99th percentile of the time from sending a change until the last watcher has it."""
    with ExitStack() as stack:
        writer = stack.enter_context(model.rpc())
        connections = [stack.enter_context(model.rpc()) for _ in range(WATCHERS)]
        watchers = {rpc: start_watching(rpc) for rpc in connections}
        delays = [time_change(model, writer, watchers, f"change {n}") for n in range(CHANGES)]
    return statistics.quantiles(delays, n=100)[-1]


def time_change(model: Model, writer: Rpc, watchers: dict[Rpc, str], text: str) -> float:
    calls = {rpc: rpc.send("AllWatcher.Next", id=watcher) for rpc, watcher in watchers.items()}
    writer.call("Pinger.Ping")
    change = {"entity": f"model-{model.uuid}", "annotations": {"note": text}}

    with selectors.DefaultSelector() as waiting:
        for rpc in watchers:
            waiting.register(rpc.socket, selectors.EVENT_READ)
        began = time.perf_counter()
        sent = writer.send("Annotations.Set", {"annotations": [change]})
        while waiting.get_map():
            ready = waiting.select(timeout=30)
            if not ready:
                raise TimeoutError("a watcher was not told of a change")
            for key, _ in ready:
                waiting.unregister(key.fd)
        delay = time.perf_counter() - began

    writer.reply(sent)
    for rpc, call in calls.items():
        if text not in str(rpc.reply(call)):
            raise RuntimeError("a watcher was woken by something else")
    return delay
