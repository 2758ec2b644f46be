"""Commands whose output is read while they run, on a terminal or a pipe."""

import os
import pty
import select
import time
from collections.abc import Mapping

from .client import Argument, Commands


class Screen:
    """Collects both streams of one command. Leaving the block ends the command."""

    def __init__(
        self,
        commands: Commands,
        *args: Argument,
        terminal: bool = True,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._reader, writer = pty.openpty() if terminal else os.pipe()
        self._bytes = b""
        self.process = commands.start(*args, env=env, stdout=writer, stderr=writer)
        os.close(writer)

    @property
    def text(self) -> str:
        return self._bytes.decode(errors="replace").replace("\r\n", "\n")

    def expect(self, text: str, timeout: float = 30) -> str:
        """Reads until the text has appeared, and returns all that has."""
        deadline = time.monotonic() + timeout
        while text not in self.text:
            if not self._read(deadline):
                raise AssertionError(f"the command ended without {text!r}:\n{self.text}")
        return self.text

    def finish(self, timeout: float = 30) -> str:
        """Reads until the command ends."""
        deadline = time.monotonic() + timeout
        while self._read(deadline):
            pass
        self.process.wait(timeout)
        return self.text

    def _read(self, deadline: float) -> bool:
        if not select.select([self._reader], [], [], max(0, deadline - time.monotonic()))[0]:
            raise AssertionError(f"the command said nothing more after:\n{self.text}")
        try:
            more = os.read(self._reader, 65536)
        except OSError:  # how a terminal ends
            return False
        self._bytes += more
        return bool(more)

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *exception: object) -> None:
        with self.process:
            self.process.kill()
        os.close(self._reader)
