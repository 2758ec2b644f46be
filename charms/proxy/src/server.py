"""Usage: server.py ADDRESS PORT BACKENDS. Proxies to each HOST PORT line of BACKENDS in turn."""

import itertools
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse
from pathlib import Path

import daemon

ADDRESS, PORT, BACKENDS = sys.argv[1:]
HOP_BY_HOP = {"connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"}

turns = itertools.count()


def backends_in_turn() -> list[str]:
    """Every backend, starting with the one whose turn it is."""
    backends = Path(BACKENDS).read_text().splitlines()
    first = next(turns) % max(len(backends), 1)
    return backends[first:] + backends[:first]


class Proxy(daemon.Handler):
    def do_GET(self) -> None:
        # A unit may stop before this one's hooks have heard, so a failure moves on to the next.
        for backend in backends_in_turn():
            try:
                response, body = self.ask(backend)
            except (OSError, HTTPException, ValueError) as error:
                self.log_error("%s: %s", backend, error)
            else:
                self.relay(response, body)
                return
        self.send_error(503, "No backend answered")

    do_HEAD = do_GET

    def ask(self, backend: str) -> tuple[HTTPResponse, bytes]:
        host, port = backend.split()
        headers = {k: v for k, v in self.headers.items() if k.lower() not in HOP_BY_HOP}
        with closing(HTTPConnection(host, int(port), timeout=self.timeout)) as connection:
            connection.request(self.command, self.path, headers=headers)
            response = connection.getresponse()
            return response, response.read()

    def relay(self, response: HTTPResponse, body: bytes) -> None:
        self.send_response_only(response.status, response.reason)
        for name, value in response.getheaders():
            if name.lower() not in HOP_BY_HOP:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


daemon.serve(ADDRESS, int(PORT), Proxy)
