"""An HTTP server in front of a cloud, real or not. It records requests and injects faults."""

import contextlib
import re
import socket
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseServer


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]  # names are in lower case
    body: bytes

    def __str__(self) -> str:
        return f"{self.method} {self.target}"


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


Backend = Callable[[Request], Reply]
# Stands between a request and the backend. None drops the connection.
Fault = Callable[[Request, Backend], Reply | None]


@dataclass
class Injection:
    pattern: str
    fault: Fault
    times: float
    hits: int = 0


def lose_reply(request: Request, backend: Backend) -> None:
    backend(request)


def refuse(status: int) -> Fault:
    """The cloud is busy, and does nothing. Tests do not wait out a real Retry-After."""
    return lambda request, backend: Reply(status, b"Try again later", {"Retry-After": "0"})


def before(action: Callable[[], object]) -> Fault:
    def fault(request: Request, backend: Backend) -> Reply:
        action()
        return backend(request)

    return fault


def after(action: Callable[[], object]) -> Fault:
    """Acts once the cloud has made its reply, and before that is sent."""

    def fault(request: Request, backend: Backend) -> Reply:
        reply = backend(request)
        action()
        return reply

    return fault


class Gateway:
    """Serves on a listening socket, which it takes over."""

    def __init__(self, listener: socket.socket, backend: Backend) -> None:
        self.requests: list[Request] = []
        self._backend = backend
        self._injections: list[Injection] = []
        self._crashes: list[str] = []
        self._lock = threading.Lock()
        self._server = _Server(listener, self)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def inject(self, pattern: str, fault: Fault, times: float = 1) -> Injection:
        """Applies to the next requests whose "METHOD target" the pattern is found in."""
        injection = Injection(pattern, fault, times)
        with self._lock:
            self._injections.append(injection)
        return injection

    def heal(self) -> None:
        with self._lock:
            self._injections.clear()

    def seen(self, pattern: str) -> list[Request]:
        return [request for request in self.requests if re.search(pattern, str(request))]

    def _take_fault(self, request: Request) -> Fault | None:
        with self._lock:
            self.requests.append(request)
            for injection in self._injections:
                if injection.hits < injection.times and re.search(injection.pattern, str(request)):
                    injection.hits += 1
                    return injection.fault
        return None

    def answer(self, request: Request) -> Reply | None:
        try:
            fault = self._take_fault(request)
            return fault(request, self._backend) if fault else self._backend(request)
        except Exception:
            self._crashes.append(traceback.format_exc())
            return None

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
        assert not self._crashes, "\n".join(self._crashes)


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, gateway: Gateway) -> None:
        BaseServer.__init__(self, listener.getsockname(), _Handler)
        self.socket = listener
        self.gateway = gateway


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def _serve(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        reply = self.server.gateway.answer(Request(self.command, self.path, headers, body))
        if not reply:
            return
        # The client may be one that a test has just killed.
        with contextlib.suppress(ConnectionError):
            self.send_response_only(reply.status)
            for name, value in {**reply.headers, "Content-Length": str(len(reply.body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, format: str, *args: object) -> None:
        pass
