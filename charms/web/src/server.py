"""Usage: server.py ADDRESS PORT PAGE. Answers every GET with the file PAGE."""

import sys
from pathlib import Path

import daemon

ADDRESS, PORT, PAGE = sys.argv[1:]


class Page(daemon.Handler):
    def do_GET(self) -> None:
        body = Path(PAGE).read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_GET


daemon.serve(ADDRESS, int(PORT), Page)
