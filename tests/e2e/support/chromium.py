"""Headless Chromium, driven by the DevTools protocol."""

import base64
import hashlib
import itertools
import json
import re
import ssl
from pathlib import Path
from typing import Any

from .browser import TIMEOUT, Browser
from .waiting import eventually

# Without them, the tests take far less processor time.
UNUSED_FEATURES = [
    "AutofillServerCommunication",
    "BackForwardCache",
    "InitialWebUI",
    "MediaRouter",
    "OptimizationHints",
    "PreloadTopChromeWebUI",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    "Translate",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
]
FLAGS = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--disable-site-isolation-trials",
    "--force-prefers-reduced-motion",
    "--kiosk",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
    "--remote-debugging-pipe",
]
# What a call meets when the page is replaced under it.
NAVIGATED = ("navigated or closed", "context was destroyed", "Cannot find default execution")


class Chromium(Browser):
    def __init__(self) -> None:
        super().__init__()
        self.problems: list[str] = []  # uncaught exceptions, and breaches of the page's policy
        self._ids = itertools.count(1)
        self._input = b""
        self._session: dict[str, str] = {}

    def _command(self, home: str) -> list[str]:
        return ["chromium", *FLAGS, f"--user-data-dir={home}", "about:blank"]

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
        if any(words in reply.get("error", {}).get("message", "") for words in NAVIGATED):
            return self.call(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def _attach(self) -> None:
        def tabs() -> list[Any]:
            return [t for t in self.call("Target.getTargets")["targetInfos"] if t["type"] == "page"]

        target = eventually(tabs, "Chromium's first tab", TIMEOUT)[0]["targetId"]
        self._session = self.call("Target.attachToTarget", flatten=True, targetId=target)
        for domain in ("Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def leave(self) -> None:
        self.call("Page.navigate", url="about:blank")

    def _navigate(self, url: str) -> bool:
        if not self._session:
            self._attach()
        self.resize(1440, 800)
        error = self.call("Page.navigate", url=url).get("errorText")
        assert error in (None, "net::ERR_CERT_AUTHORITY_INVALID"), error
        if error:
            self.wait_until("document.readyState === 'complete' && !!window.loadTimeDataRaw")
        return not error

    def warned_fingerprint(self) -> str:
        self.evaluate("document.querySelector('#error-code').click()")
        shown = self.evaluate("document.body.innerText")
        chain = re.findall("-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", shown, re.S)
        return hashlib.sha256(ssl.PEM_cert_to_DER_cert(chain[0])).hexdigest()

    def _go_past_warning(self) -> None:
        self.evaluate("document.querySelector('#details-button').click()")
        self.evaluate("setTimeout(() => document.querySelector('#proceed-link').click())")

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def prefer(self, scheme: str) -> None:
        """Sets the system's theme: light or dark."""
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def enter(self, selector: str, text: str = "") -> None:
        element = f"document.querySelector({json.dumps(selector)})"
        self.wait_until(f"{element}?.checkVisibility() && ({element}.focus(), true)")
        if text:
            self.evaluate(f"{element}.select()")
            self.call("Input.insertText", text=text)
        self.press("Enter", windowsVirtualKeyCode=13, text="\r")

    def press(self, key: str, **details: Any) -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **details)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
