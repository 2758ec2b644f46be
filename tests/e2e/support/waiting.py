"""Waiting on conditions."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

FIRST_PAUSE = 0.005
LONGEST_PAUSE = 0.2


def eventually(check: Callable[[], T | None], what: str = "", timeout: float = 30) -> T:
    """Calls check until it returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    pause = FIRST_PAUSE
    while not (value := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout}s for {what or check}; last saw {value!r}")
        time.sleep(pause)
        pause = min(pause * 1.5, LONGEST_PAUSE)
    return value
