"""A browser in a network namespace of its own, where only chosen controllers can be reached."""

import abc
import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from typing import Any, Self

from .waiting import eventually

TIMEOUT = 90
SPARE_SOCKETS = 16

# Runs in the namespace. It hands out sockets made there, and keeps its input as 3 and 4 too.
LAUNCHER = f"""
import os, socket, subprocess, sys
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
spares = [socket.socket() for _ in range({SPARE_SOCKETS})]
socket.send_fds(socket.socket(fileno=os.dup(0)), [b"."], [spare.fileno() for spare in spares])
for fd in (3, 4):
    os.dup2(0, fd)
os.execvp(sys.argv[1], sys.argv[1:])
"""


def _texts(selector: str) -> str:
    matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
    return f"{matches}.filter((e) => e.checkVisibility()).map((e) => e.textContent)"


class Bridge:
    """Carries the browser's connections to one address out of its namespace."""

    def __init__(self, listener: socket.socket, address: str) -> None:
        host, port = address.rsplit(":", 1)
        self.target = address
        self._listener = listener
        self._silenced: set[socket.socket] = set()
        self._carried: list[socket.socket] = []
        listener.bind((host, int(port)))
        listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self._carried.append(near)
                threading.Thread(target=self._carry, args=[near], daemon=True).start()

    def _carry(self, near: socket.socket) -> None:
        host, port = self.target.rsplit(":", 1)
        with contextlib.suppress(OSError), near, socket.create_connection((host, int(port))) as far:
            while True:
                for source in select.select([near, far], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    if near not in self._silenced:
                        (far if source is near else near).sendall(data)

    def count(self) -> int:
        return len(self._carried)

    def silence(self, after: int = 0) -> None:
        """The connections so far, but for the first `after`, stay open and carry nothing."""
        self._silenced.update(self._carried[after:])

    def cut(self) -> None:
        """Breaks every connection. New ones are carried."""
        for near in self._carried:
            with contextlib.suppress(OSError):
                near.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


class Browser(abc.ABC):
    """It checks certificates as it does for any user."""

    def __init__(self) -> None:
        # Not pytest's own: browsers make sockets here, whose paths must be short.
        self._home = tempfile.TemporaryDirectory(prefix="geas-", ignore_cleanup_errors=True)
        home = self._home.name
        self._bridges: dict[str, Bridge] = {}
        self._pipe, theirs = socket.socketpair()
        self._pipe.settimeout(TIMEOUT)
        isolated = ["unshare", "--map-root-user", "--net", sys.executable, "-c", LAUNCHER]
        with theirs:
            self._process = subprocess.Popen(
                [*isolated, *self._command(home)],
                stdin=theirs.fileno(),
                env={"HOME": home, "TMPDIR": home, "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
                start_new_session=True,
            )
        descriptors = socket.recv_fds(self._pipe, 1, SPARE_SOCKETS)[1]
        self._spares = [socket.socket(fileno=descriptor) for descriptor in descriptors]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        for bridge in self._bridges.values():
            bridge.close()
        for held in (*self._spares, self._pipe):
            held.close()
        self._home.cleanup()

    @abc.abstractmethod
    def _command(self, home: str) -> list[str]: ...

    @abc.abstractmethod
    def _navigate(self, url: str) -> bool:
        """False if the browser shows its warning of the certificate instead."""

    @abc.abstractmethod
    def warned_fingerprint(self) -> str:
        """The SHA-256 of the certificate, as the warning has it."""

    @abc.abstractmethod
    def _go_past_warning(self) -> None: ...

    @abc.abstractmethod
    def evaluate(self, script: str) -> Any:
        """The value of an expression, or of its promise."""

    @abc.abstractmethod
    def enter(self, selector: str, text: str = "") -> None:
        """By keyboard: goes to an element, types over what it holds, and presses Enter."""

    def bridge(self, address: str) -> Bridge:
        if address not in self._bridges:
            self._bridges[address] = Bridge(self._spares.pop(), address)
        return self._bridges[address]

    def visit(self, url: str) -> bool:
        """False if the browser warns of the certificate, and does not load the page."""
        self.bridge(url.split("/")[2])
        return self._navigate(url)

    def open(self, url: str, fingerprint: str = "") -> None:
        """Goes past any warning. With a fingerprint, there must be one, and it must show that."""
        loaded = self.visit(url)
        if fingerprint:
            assert not loaded and self.warned_fingerprint() == fingerprint
        if not loaded:
            self._go_past_warning()
        self.wait_until("location.protocol === 'https:' && document.readyState === 'complete'")
        self.wait_for("#login")

    def log_in(self, user: str, password: str) -> None:
        self.evaluate(f"document.querySelector('#user').value = {json.dumps(user)}")
        self.enter("#password", password)

    def wait_until(self, script: str) -> None:
        """The page looks for itself, which costs far less than asking it each time."""
        looking = f"""new Promise((done) => {{
          const look = (left) => {{
            if ({script}) done(true);
            else if (left === 0) done(false);
            else setTimeout(look, 50, left - 1);
          }};
          look(40);
        }})"""
        try:
            eventually(lambda: self.evaluate(looking), script, TIMEOUT)
        except AssertionError as timeout:
            timeout.add_note(f"The page says:\n{self.evaluate('document.body.innerText')}")
            raise

    def texts(self, selector: str) -> list[str]:
        """Of the visible elements that match."""
        return list(self.evaluate(_texts(selector)))

    def wait_for(self, selector: str, text: str = "") -> None:
        """Returns once a visible element matches the selector and holds the text."""
        self.wait_until(f"{_texts(selector)}.some((text) => text.includes({json.dumps(text)}))")
