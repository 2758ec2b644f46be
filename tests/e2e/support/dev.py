"""A running `geas dev`, and what it has printed."""

import re
import signal
import subprocess
import threading
from pathlib import Path

from .client import Argument
from .controller import Model
from .waiting import eventually


class Dev:
    def __init__(self, model: Model, directory: Path, *args: Argument) -> None:
        self.process = model.start("dev", directory, *args, stderr=subprocess.STDOUT)
        self.text = ""
        self._seen = 0
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        for line in self.process.stdout or []:
            self.text += line

    def expect(self, pattern: str, timeout: float = 30) -> re.Match[str]:
        """Waits for a match after the last one."""
        compiled = re.compile(pattern)

        def search() -> re.Match[str] | None:
            running = self._reader.is_alive()
            match = compiled.search(self.text, self._seen)
            assert match or running, f"dev ended without {pattern}"
            return match

        try:
            match = eventually(search, pattern, timeout)
        except AssertionError as failure:
            raise AssertionError(f"{failure}; it printed:\n{self.text}") from None
        self._seen = match.end()
        return match

    def end(self) -> int:
        """Waits for it to exit, and gives its status."""
        status = self.process.wait(30)
        self._reader.join()
        return status

    def interrupt(self) -> int:
        self.process.send_signal(signal.SIGINT)
        return self.end()

    def __enter__(self) -> "Dev":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.end()
        self.process.__exit__(None, None, None)
