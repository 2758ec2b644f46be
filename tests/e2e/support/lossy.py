"""A stand-in for a member that goes away just after each commit."""

import contextlib
import json
import select
import socket
import ssl
import struct
import threading
from typing import Any

from .controller import Controller
from .rpc import trusting

PIECE = 65536


def _read(source: ssl.SSLSocket, count: int) -> bytes:
    data = b""
    while len(data) < count:
        piece = source.recv(count - len(data))
        if not piece:
            raise ConnectionError
        data += piece
    return data


def _read_head(source: ssl.SSLSocket) -> bytes:
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        head += _read(source, 1)
    return head


def _read_frame(source: ssl.SSLSocket) -> tuple[bytes, dict[str, Any]]:
    """A WebSocket frame as it came, and the object in it if it is a whole message."""
    head = _read(source, 2)
    size = head[1] & 127
    if size > 125:
        head += _read(source, 2 if size == 126 else 8)
        (size,) = struct.unpack("!H" if size == 126 else "!Q", head[2:])
    mask = _read(source, 4) if head[1] & 128 else b""
    payload = _read(source, size)
    text = bytes(b ^ mask[i % 4] for i, b in enumerate(payload)) if mask else payload
    return head + mask + payload, json.loads(text) if head[0] == 0x81 else {}


class LossyFront:
    """Hangs up in place of the first answer to every call and upload, until its block ends."""

    def __init__(self, controller: Controller) -> None:
        self.calls: list[str] = []  # each that the controller was sent, but for logins
        self._uploads: set[bytes] = set()
        self._controller = controller
        self._address = controller.address
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        directory = controller.directory
        self._context.load_cert_chain(directory / "server.crt", directory / "server.key")
        self._client_context = trusting(controller.ca_cert)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._own = f"127.0.0.1:{self._listener.getsockname()[1]}"

    def _redirect(self, old: str, new: str) -> None:
        path = self._controller.client.data / "controllers.yaml"
        path.write_text(path.read_text().replace(old, new))

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, plain: socket.socket) -> None:
        host, _, port = self._address.rpartition(":")
        with (
            contextlib.suppress(OSError),
            self._context.wrap_socket(plain, server_side=True) as client,
            self._client_context.wrap_socket(
                socket.create_connection((host, int(port))), server_hostname="juju-apiserver"
            ) as server,
        ):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            head = _read_head(client)
            server.sendall(head)
            if b"/api " in head:
                client.sendall(_read_head(server))
                self._carry_calls(client, server)
            else:
                self._carry_transfer(client, server, head.partition(b"\r\n")[0])

    @staticmethod
    def _next_speaker(*ends: ssl.SSLSocket) -> ssl.SSLSocket:
        return ([end for end in ends if end.pending()] or select.select(ends, [], [])[0])[0]

    def _carry_calls(self, client: ssl.SSLSocket, server: ssl.SSLSocket) -> None:
        doomed = None
        while True:
            source = self._next_speaker(client, server)
            raw, frame = _read_frame(source)
            if source is client and frame.get("request", "Login") != "Login":
                self.calls.append(frame["request"])
                doomed = None if "resent-since" in frame else frame["request-id"]
            if source is server and doomed and frame.get("request-id") == doomed:
                return
            (server if source is client else client).sendall(raw)

    def _carry_transfer(self, client: ssl.SSLSocket, server: ssl.SSLSocket, line: bytes) -> None:
        while piece := (source := self._next_speaker(client, server)).recv(PIECE):
            if source is server and line not in self._uploads:
                self._uploads.add(line)
                client.sendall(piece[:-1])
                return
            (server if source is client else client).sendall(piece)

    def __enter__(self) -> "LossyFront":
        threading.Thread(target=self._accept, daemon=True).start()
        self._redirect(self._address, self._own)
        return self

    def __exit__(self, *exception: object) -> None:
        self._redirect(self._own, self._address)
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
