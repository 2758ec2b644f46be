"""HTTP requests to the example charms' workloads."""

import threading
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any

TIMEOUT = 30
PAUSE = 0.01


def endpoint(unit: Any) -> str:
    """HOST:PORT, from the status of a unit that has opened one port."""
    (port,) = unit["open-ports"]
    return f"{unit['public-address']}:{port.removesuffix('/tcp')}"


def fetch(address: str) -> str:
    """The page at HOST:PORT. Any status but 200 raises HTTPException."""
    with closing(HTTPConnection(address, timeout=TIMEOUT)) as connection:
        connection.request("GET", "/")
        response = connection.getresponse()
        if response.status != 200:
            raise HTTPException(f"{response.status} {response.reason}")
        return response.read().decode().strip()


class Traffic:
    """Requests a page over and over during a `with` block, which fails if any request did."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._answered = 0
        self._failures: list[Exception] = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._request_until_done)

    def _request_until_done(self) -> None:
        while True:
            try:
                fetch(self._address)
                self._answered += 1
            except (OSError, HTTPException) as error:
                self._failures.append(error)
            if self._done.wait(PAUSE):
                return

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, kind: object, *details: object) -> None:
        self._done.set()
        self._thread.join()
        if self._failures and kind is None:
            raise AssertionError(
                f"{len(self._failures)} requests failed and {self._answered} were answered; "
                f"the first failure was {self._failures[0]!r}"
            )
