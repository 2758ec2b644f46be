"""Stands in for the machine's snapd, which charm-refresh asks for the workload's revision."""

import http.server
import json
import socketserver
import threading
from pathlib import Path

INSTALLED = Path("installed-snap")
SOCKET = Path("/run/snapd.socket")


class Snaps(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        snaps = [{"revision": INSTALLED.read_text()}] if INSTALLED.exists() else []
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(json.dumps({"type": "sync", "result": snaps}).encode())


def serve() -> None:
    """Until the hook ends. The local cloud gives each machine its own /run."""
    SOCKET.unlink(missing_ok=True)
    server = socketserver.UnixStreamServer(str(SOCKET), Snaps)
    threading.Thread(target=server.serve_forever, daemon=True).start()
