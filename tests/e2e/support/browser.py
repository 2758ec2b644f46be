"""Headless Chromium, in a network namespace where only one controller can be reached."""

import base64
import contextlib
import itertools
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from .waiting import eventually

TIMEOUT = 90

# Runs in the namespace. It hands out a listener, and gives Chromium its pipes as 3 and 4.
LAUNCHER = """
import os, socket, subprocess, sys
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
listener = socket.create_server((sys.argv[1], int(sys.argv[2])))
socket.send_fds(socket.socket(fileno=os.dup(0)), [b"."], [listener.fileno()])
listener.close()
for fd in (3, 4):
    os.dup2(0, fd)
os.execvp("chromium", ["chromium", *sys.argv[3:]])
"""

FLAGS = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--ignore-certificate-errors",
    "--remote-debugging-pipe",
]


def _pump(near: socket.socket, address: tuple[str, int]) -> None:
    with contextlib.suppress(OSError), near, socket.create_connection(address) as far:
        while True:
            for source in select.select([near, far], [], [])[0]:
                if not (data := source.recv(65536)):
                    return
                (far if source is near else near).sendall(data)


class Browser:
    def __init__(self, address: str) -> None:
        # Not pytest's own: Chromium makes sockets here, whose paths must be short.
        self._home = tempfile.TemporaryDirectory(prefix="geas-", ignore_cleanup_errors=True)
        home = self._home.name
        host, port = address.rsplit(":", 1)
        self.problems: list[str] = []  # uncaught exceptions, and breaches of the page's policy
        self._ids = itertools.count(1)
        self._input = b""
        self._session: dict[str, str] = {}
        self._pipe, theirs = socket.socketpair()
        self._pipe.settimeout(TIMEOUT)
        isolated = ["unshare", "--map-root-user", "--net", sys.executable, "-c", LAUNCHER]
        with theirs:
            self._process = subprocess.Popen(
                [*isolated, host, port, *FLAGS, f"--user-data-dir={home}"],
                stdin=theirs.fileno(),
                env={"HOME": home, "TMPDIR": home, "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
                start_new_session=True,
            )
        self._listener = socket.socket(fileno=socket.recv_fds(self._pipe, 1, 1)[1][0])
        threading.Thread(target=self._relay, args=[(host, int(port))], daemon=True).start()

    def _relay(self, address: tuple[str, int]) -> None:
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=_pump, args=[near, address], daemon=True).start()

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *exception: object) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._pipe.close()
        self._home.cleanup()

    def _receive(self) -> Any:
        while b"\0" not in self._input:
            data = self._pipe.recv(1 << 20)
            assert data, "Chromium has exited"
            self._input += data
        text, self._input = self._input.split(b"\0", 1)
        message = json.loads(text)
        source = message.get("params", {}).get("entry", {}).get("source")
        if message.get("method") == "Runtime.exceptionThrown" or source in ("security", "worker"):
            self.problems.append(text.decode())
        return message

    def call(self, method: str, **params: Any) -> Any:
        """A method of the DevTools protocol."""
        request = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._pipe.sendall(json.dumps(request).encode() + b"\0")
        while (reply := self._receive()).get("id") != request["id"]:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, url: str) -> None:
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1440, 800)
        self.call("Page.navigate", url=url)
        loaded = "location.protocol === 'https:' && document.readyState === 'complete'"
        eventually(lambda: self.evaluate(loaded), "the page", TIMEOUT)

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait_for(self, selector: str, text: str = "") -> None:
        """Returns once a visible element matches the selector and holds the text."""
        script = (
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".some(e => e.checkVisibility() && e.textContent.includes({json.dumps(text)}))"
        )
        eventually(lambda: self.evaluate(script), f"{text!r} in {selector}", TIMEOUT)

    def enter(self, selector: str, text: str = "") -> None:
        """By keyboard: goes to an element, types over what it holds, and presses Enter."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.focus(); {element}.select?.()")
        if text:
            self.call("Input.insertText", text=text)
        self.press("Enter", windowsVirtualKeyCode=13, text="\r")

    def press(self, key: str, **details: Any) -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **details)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
