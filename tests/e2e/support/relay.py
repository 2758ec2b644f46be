"""A stand-in for a bad network, between one machine and its controller."""

import contextlib
import json
import signal
import socket
import threading

from . import processes
from .controller import Model
from .waiting import eventually

PIECE = 65536


class Relay:
    """Carries a local machine's connections, until the `with` block ends."""

    def __init__(self, model: Model, machine: int) -> None:
        # Drops what the controller sends on any connection beyond this many bytes.
        self.limit: float = float("inf")
        self.dropped = threading.Event()
        self.refusing = False
        self.refused = 0
        host, _, port = model.controller.address.rpartition(":")
        self._controller = (host, int(port))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets: list[socket.socket] = []
        threading.Thread(target=self._accept, daemon=True).start()

        path = model.machine_path(machine, f"/var/lib/juju/agents/machine-{machine}/agent.conf")
        conf = json.loads(path.read_text())
        conf["api-addresses"] = [f"127.0.0.1:{self._listener.getsockname()[1]}"]
        path.write_text(json.dumps(conf))
        processes.send_signal(model.supervisor_pid(machine), signal.SIGHUP)
        eventually(lambda: self._sockets, "the agent to dial the relay")
        model.wait()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                agent, _ = self._listener.accept()
                if self.refusing:
                    self.refused += 1
                    agent.close()
                    continue
                controller = socket.create_connection(self._controller)
                self._sockets += [agent, controller]
                for ends in ((agent, controller, False), (controller, agent, True)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source: socket.socket, sink: socket.socket, limited: bool) -> None:
        carried = 0
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while piece := source.recv(PIECE):
                carried += len(piece)
                if limited and carried > self.limit:
                    self.dropped.set()
                else:
                    sink.sendall(piece)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def await_drop(self) -> None:
        eventually(self.dropped.is_set, "the relay to drop something")
        self.dropped.clear()

    def cut(self) -> None:
        """Breaks every connection. New ones are carried."""
        for end in list(self._sockets):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> "Relay":
        return self

    def __exit__(self, *exception: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for end in [self._listener, *self._sockets]:
            end.close()
