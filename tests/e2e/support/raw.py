"""HTTP and WebSocket clients that send exactly what they are told to, well formed or not."""

import base64
import http.client
import json
import socket
import ssl
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .controller import Controller

TIMEOUT = 30
CONTINUATION, TEXT, CLOSE, PING, PONG = 0, 1, 8, 9, 10
FINAL = 0x80
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def basic_auth(tag: str, password: str) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"{tag}:{password}".encode()).decode()}


def dial(controller: Controller) -> socket.socket:
    """A plain connection, whose small buffer makes a reader that stops felt at once."""
    host, port = controller.address.rsplit(":", 1)
    plain = socket.socket()
    plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 * 1024)
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    plain.settimeout(TIMEOUT)
    plain.connect((host, int(port)))
    return plain


def dial_tls(controller: Controller, newest: ssl.TLSVersion | None = None) -> ssl.SSLSocket:
    """Verifies as strictly as Python 3.13 does."""
    context = ssl.create_default_context(cadata=controller.ca_cert)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    if newest:
        context.maximum_version = newest
    return context.wrap_socket(dial(controller), server_hostname="juju-apiserver")


def request_head(method: str, target: str, headers: Mapping[str, str]) -> bytes:
    lines = [f"{method} {target} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


def read_reply(connection: ssl.SSLSocket) -> Reply:
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return Reply(response.status, response.headers, response.read())


def fetch(
    controller: Controller,
    method: str,
    target: str,
    headers: Mapping[str, str] | None = None,
    body: bytes | Iterable[bytes] | None = None,
) -> Reply:
    """Sends the whole request before it reads. A body in pieces is sent chunked."""
    client = http.client.HTTPConnection(controller.address)
    with dial_tls(controller) as client.sock:
        client.request(method, target, body, headers or {})
        return read_reply(client.sock)


def frame(payload: bytes, first_byte: int = FINAL | TEXT, claimed: int | None = None) -> bytes:
    """A client's frame, masked with zeros."""
    length = len(payload) if claimed is None else claimed
    return struct.pack("!BBQI", first_byte, 0xFF, length, 0) + payload


class RawSocket:
    """A WebSocket that answers no pings, and reads only when asked."""

    def __init__(
        self, controller: Controller, target: str, headers: Mapping[str, str] | None = None
    ) -> None:
        self.connection = dial_tls(controller)
        self._file = self.connection.makefile("rb")
        self.send(request_head("GET", target, {**UPGRADE, **(headers or {})}))
        status = self._file.readline()
        assert status.startswith(b"HTTP/1.1 101 "), status
        http.client.parse_headers(self._file)

    def send(self, data: bytes) -> None:
        self.connection.sendall(data)

    def read_frame(self) -> tuple[int, bytes]:
        first_byte, length = self._file.read(2)
        if length >= 126:
            length = int.from_bytes(self._file.read(2 if length == 126 else 8), "big")
        return first_byte & 0x0F, self._file.read(length)

    def read_json(self) -> Any:
        opcode, payload = self.read_frame()
        assert opcode == TEXT, payload
        return json.loads(payload)

    def read_to_close(self) -> tuple[list[Any], int, str]:
        """The messages that are left, and the status and reason that the server closed with."""
        messages = []
        while (found := self.read_frame())[0] != CLOSE:
            messages.append(json.loads(found[1]))
        return messages, int.from_bytes(found[1][:2], "big"), found[1][2:].decode()

    def __enter__(self) -> "RawSocket":
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()
        self.connection.close()
