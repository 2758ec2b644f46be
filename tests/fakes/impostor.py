"""A controller that says what it is told to at login, and accepts and records every call."""

import base64
import hashlib
import json
import ssl
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml
from websocket import ABNF, frame_buffer

WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: "Impostor"

    def do_GET(self) -> None:
        if "Sec-WebSocket-Key" not in self.headers:
            self.send_error(404)
            return
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode())
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest.digest()).decode())
        self.end_headers()
        self.close_connection = True
        frames = frame_buffer(self.read, skip_utf8_validation=True)
        try:
            while (frame := frames.recv_frame()).opcode == ABNF.OPCODE_TEXT:
                reply = json.dumps(self.server.answer(json.loads(frame.data))).encode()
                self.wfile.write(ABNF(1, 0, 0, 0, ABNF.OPCODE_TEXT, 0, reply).format())
        except (EOFError, OSError):
            return

    def do_POST(self) -> None:
        self.server.calls.append({"type": self.command, "request": self.path})
        self.send_error(500)

    do_PUT = do_POST

    def read(self, size: int) -> bytes:
        if data := self.rfile.read(size):
            return data
        raise EOFError

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Impostor(ThreadingHTTPServer):
    """Registers itself in a $JUJU_DATA as the current controller, `other`, with a model `live`."""

    def __init__(self, data: Path, version: str, facades: list[str]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls: list[dict[str, Any]] = []
        # For calls that are not to be answered with an empty response.
        self.replies: dict[str, dict[str, Any]] = {}
        self.address = f"127.0.0.1:{self.server_port}"
        self._login = {
            "server-version": version,
            "facades": [{"name": name, "versions": [1]} for name in facades],
        }
        self._register(data, version, self._serve_tls(data))
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def _serve_tls(self, directory: Path) -> str:
        key, certificate = directory / "other.key", directory / "other.crt"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a"
        name = ["-addext", "subjectAltName=DNS:juju-apiserver"]
        files = ["-keyout", str(key), "-out", str(certificate)]
        subprocess.run([*request.split(), *name, *files], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        return certificate.read_text()

    def _register(self, data: Path, version: str, certificate: str) -> None:
        entries = {
            "controllers": {
                "uuid": str(uuid.uuid4()),
                "api-endpoints": [self.address],
                "ca-cert": certificate,
                "cloud": "localhost",
                "type": "lxd",
                "agent-version": version,
            },
            "accounts": {"user": "admin", "password": "secret"},
            "models": {
                "models": {"admin/live": {"uuid": str(uuid.uuid4()), "type": "iaas"}},
                "current-model": "admin/live",
            },
        }
        for name, entry in entries.items():
            document: dict[str, Any] = {"controllers": {"other": entry}}
            if name == "controllers":
                document["current-controller"] = "other"
            (data / f"{name}.yaml").write_text(yaml.safe_dump(document))

    def answer(self, call: dict[str, Any]) -> dict[str, Any]:
        method = f"{call['type']}.{call['request']}"
        if method == "Admin.Login":
            return {"request-id": call["request-id"], "response": self._login}
        self.calls.append(call)
        return {"request-id": call["request-id"], **self.replies.get(method, {"response": {}})}

    def methods(self) -> set[str]:
        return {f"{call['type']}.{call['request']}" for call in self.calls}

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()
