"""The least that speaks Juju's RPC, for what the command line cannot say."""

import functools
import itertools
import json
import os
import ssl
from typing import Any

import websocket

TIMEOUT = 30
HOST_NETWORK = os.readlink("/proc/self/ns/net")


class RpcError(Exception):
    def __init__(self, frame: dict[str, Any]) -> None:
        self.message: str = frame["error"]
        self.code: str = frame.get("error-code", "")
        super().__init__(f"{self.message} ({self.code})")


def check_stays_here(address: str) -> None:
    """A lab's addresses mean somebody else's machines on the host's own network."""
    on_host_network = os.readlink("/proc/thread-self/ns/net") == HOST_NETWORK
    if on_host_network and not address.startswith(("127.", "[::1]", "localhost:")):
        raise AssertionError(f"{address} may be dialled only inside lab.network()")


@functools.cache
def trusting(ca_cert: str) -> ssl.SSLContext:
    return ssl.create_default_context(cadata=ca_cert)


class Rpc:
    def __init__(
        self, address: str, ca_cert: str, path: str = "/api", timeout: float = TIMEOUT
    ) -> None:
        check_stays_here(address)
        self.socket = websocket.create_connection(
            f"wss://{address}{path}",
            timeout=timeout,
            http_no_proxy=["*"],
            sslopt={"context": trusting(ca_cert), "server_hostname": "juju-apiserver"},
            # It checks a byte at a time in Python, and decoding the text checks again.
            skip_utf8_validation=True,
        )
        self.unasked: list[dict[str, Any]] = []  # pushes and notices, oldest first
        self._ids = itertools.count(1)
        self._replies: dict[int, dict[str, Any]] = {}
        self._versions = {"Admin": 3}

    def login(self, tag: str, password: str, **params: Any) -> Any:
        reply = self.call("Admin.Login", {"auth-tag": tag, "credentials": password, **params})
        self._versions |= {f["name"]: max(f["versions"]) for f in reply.get("facades", [])}
        return reply

    def call(self, method: str, params: Any = None, **frame: Any) -> Any:
        """Calls "Facade.Method", by default at its newest version. Raises RpcError."""
        return self.reply(self.send(method, params, **frame))

    def send(self, method: str, params: Any = None, **frame: Any) -> int:
        """Starts a call, and returns the ID to give to reply."""
        facade, request = method.split(".")
        request_id = next(self._ids)
        defaults = {
            "request-id": request_id,
            "type": facade,
            "version": self._versions.get(facade, 1),
            "request": request,
            "params": params or {},
        }
        self.socket.send(json.dumps(defaults | frame))
        return request_id

    def reply(self, request_id: int) -> Any:
        while request_id not in self._replies:
            self.receive()
        frame = self._replies.pop(request_id)
        if "error" in frame:
            raise RpcError(frame)
        return frame["response"]

    def has_reply(self, request_id: int) -> bool:
        """Among the frames that have been read."""
        return request_id in self._replies

    def receive(self) -> None:
        """Reads one frame."""
        text = self.socket.recv()
        if not text:
            raise ConnectionError("the controller closed the connection")
        frame = json.loads(text)
        if "request-id" in frame:
            self._replies[frame["request-id"]] = frame
        else:
            self.unasked.append(frame)

    def close(self) -> None:
        self.socket.close()

    def __enter__(self) -> "Rpc":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
