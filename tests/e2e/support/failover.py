"""Rounds of faults against three controllers, under a client that writes without pause.

Each round adds a machine and moves an application's leadership just before its fault, so that the
fault meets a create and a handover. Afterwards the round checks what the cluster has promised.
"""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import websocket

from .client import Client
from .cluster import PATIENCE, Cluster, Member, insist, own_controller
from .controller import Model
from .namespace import Network, inside
from .processes import kill
from .rpc import Rpc, RpcError
from .waiting import eventually

# For a connection or a reply, before the writer tries the next member.
WRITER_PATIENCE = 0.5
UNITS = 3
CLAIM = """
if [ "$(is-leader)" = True ]; then
    began=$(date +%s.%N)
    sleep 0.2
    echo "$began $(date +%s.%N) $JUJU_UNIT_NAME" >>/run/share/claims
fi
"""


class Writer:
    """Sets one annotation after another, each with a key of its own."""

    def __init__(self, model: Model, network: Network, addresses: list[str]) -> None:
        self.acknowledged: list[tuple[float, str]] = []  # when, and which key
        self._tag = f"model-{model.uuid}"
        self._path = f"/model/{model.uuid}/api"
        self._ca_cert, self._password = model.controller.ca_cert, model.controller.password
        self._network = network
        self._addresses = addresses
        self._keys = (f"k{number}" for number in itertools.count())
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._write_until_done)

    def _connect(self, address: str, timeout: float) -> Rpc:
        with inside(self._network.path):
            rpc = Rpc(address, self._ca_cert, self._path, timeout)
        rpc.login("user-admin", self._password)
        return rpc

    def _set(self, rpc: Rpc, annotations: dict[str, str]) -> None:
        item = {"entity": self._tag, "annotations": annotations}
        failures = rpc.call("Annotations.Set", {"annotations": [item]})["results"]
        assert not failures, failures

    def _write_to(self, rpc: Rpc) -> None:
        try:
            while not self._done.is_set():
                key = next(self._keys)
                self._set(rpc, {key: "written"})
                self.acknowledged.append((time.monotonic(), key))
        finally:
            rpc.socket.close(timeout=0)  # a frozen member would not answer

    def _write_until_done(self) -> None:
        for address in itertools.cycle(self._addresses):
            with contextlib.suppress(OSError, RpcError, websocket.WebSocketException):
                self._write_to(self._connect(address, WRITER_PATIENCE))
            if self._done.wait(0.01):
                return

    def await_write_after(self, moment: float) -> None:
        def written() -> bool:
            return bool(self.acknowledged) and self.acknowledged[-1][0] > moment

        eventually(written, "a write", PATIENCE)

    def longest_gap(self, since: float) -> float:
        times = [since, *(when for when, _ in list(self.acknowledged) if when > since)]
        return max(later - earlier for earlier, later in itertools.pairwise(times))

    def check(self, address: str) -> int:
        """Fails if an acknowledged write is lost. Then deletes them, and gives their number."""
        keys = {key for _, key in list(self.acknowledged)}
        with self._connect(address, PATIENCE) as rpc:
            (found,) = rpc.call("Annotations.Get", {"entities": [{"tag": self._tag}]})["results"]
            lost = keys - set(found["annotations"])
            assert not lost, f"acknowledged writes were lost: {sorted(lost)}"
            del self.acknowledged[: len(keys)]
            self._set(rpc, dict.fromkeys(keys, ""))
        return len(keys)

    def __enter__(self) -> "Writer":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()


@dataclass
class Outcome:
    fault: str
    of_active: bool
    outage: float  # seconds: the longest time without an acknowledged write
    writes: int


class Arena:
    def __init__(self, model: Model, network: Network, cluster: Cluster, writer: Writer) -> None:
        self.model, self.network, self.cluster, self.writer = model, network, cluster, writer
        self._successors = itertools.cycle(range(UNITS))

    @contextlib.contextmanager
    def killed(self, victim: Member, others: list[Member]) -> Iterator[None]:
        """Its supervisor starts it again at once."""
        kill(victim.pid)
        yield

    @contextlib.contextmanager
    def crashed(self, victim: Member, others: list[Member]) -> Iterator[None]:
        victim.crash()
        yield
        insist(self.model, "start-controller")

    @contextlib.contextmanager
    def frozen(self, victim: Member, others: list[Member]) -> Iterator[None]:
        with victim.frozen():
            yield

    @contextlib.contextmanager
    def partitioned(self, victim: Member, others: list[Member]) -> Iterator[None]:
        """Clients and agents can still reach it, which is what fencing is for."""
        self.network.separate(victim.host, [other.host for other in others])
        yield
        self.network.heal()

    def _check_instances(self) -> None:
        def one_each() -> bool:
            return len(self.model.client.sandboxes()) == len(self.model.status()["machines"])

        eventually(one_each, "one instance for each machine")
        for name in self.model.status()["machines"]:
            if int(name) >= UNITS:
                insist(self.model, "remove-machine", name, "--no-prompt")

    def _check_leaders(self) -> None:
        lines = (self.model.client.share / "claims").read_text().splitlines()
        claims = sorted((float(a), float(b), unit) for a, b, unit in map(str.split, lines))
        for earlier, later in itertools.pairwise(claims):
            assert earlier[1] <= later[0], f"two leaders at once: {earlier} and {later}"
        assert [unit.get("leader") for unit in self.model.units().values()].count(True) == 1

    def play(self, fault: str, of_active: bool) -> Outcome:
        others = self.cluster.await_whole()
        victim = others.pop(0 if of_active else 1)
        strike: Callable[..., contextlib.AbstractContextManager[None]] = getattr(self, fault)
        self.writer.await_write_after(time.monotonic())
        insist(self.model, "transfer-leadership", f"probe/{next(self._successors)}")
        insist(self.model, "add-machine")

        began = time.monotonic()
        with strike(victim, others):
            # A fault lasts until the others have noticed it, and serve without the victim.
            if fault != "killed":
                self.cluster.await_whole(down=1)
            self.writer.await_write_after(time.monotonic())
        active = self.cluster.await_whole()[0]
        self.writer.await_write_after(time.monotonic())
        outage = self.writer.longest_gap(began)

        writes = self.writer.check(active.address)
        insist(self.model, "wait")
        self._check_leaders()
        self._check_instances()
        return Outcome(fault, of_active, outage, writes)


FAULTS = ["killed", "crashed", "frozen", "partitioned"]


@contextlib.contextmanager
def arena(client: Client) -> Iterator[Arena]:
    """Three controllers in a network namespace of their own, each at an address of its own."""
    with Network() as network:
        client.launcher = network.enter
        model = own_controller(client).model()
        model.run("model-config", "update-status-hook-interval=500ms")
        model.probe.script("probe", "update-status", CLAIM)
        model.deploy("probe", "-n", UNITS)
        eventually((client.share / "claims").exists, "a leader")
        cluster = Cluster(model.controller)
        addresses = [member.address for member in cluster.await_whole()]
        try:
            with Writer(model, network, addresses) as writer:
                yield Arena(model, network, cluster, writer)
        finally:
            client.run("stop-controller")
            client.launcher = []
