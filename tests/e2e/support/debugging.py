"""A user at the terminal of debug-hooks or debug-code."""

import fcntl
import os
import pty
import re
import select
import termios
import time
from pathlib import Path

from .client import Argument, Commands
from .controller import Model

ESCAPES = re.compile(r"\x1b(\[[0-9;?>]*[A-Za-z]|[(][A-Z0-9]|[=>]|\][^\a]*\a)")
GREETING = "Each opens a window"
PREFIX = "\x01"


class Session:
    """Starts the command, and returns once tmux shows it. Leaving the block kills it."""

    def __init__(self, commands: Commands, *args: Argument, greeting: str = GREETING) -> None:
        self._keyboard, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (50, 200))
        self._unread = b""
        self.process = commands.start(
            *args,
            env={"TERM": "unheard-of"},
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(terminal)
        self.expect(greeting, 180)

    @property
    def echoes(self) -> bool:
        return bool(termios.tcgetattr(self._keyboard)[3] & termios.ECHO)

    def _text(self) -> str:
        return ESCAPES.sub("", self._unread.decode(errors="replace"))

    def _read(self, deadline: float) -> bool:
        if not select.select([self._keyboard], [], [], max(0, deadline - time.monotonic()))[0]:
            raise AssertionError(f"the screen showed nothing more after:\n{self._text()}")
        try:
            self._unread += os.read(self._keyboard, 65536)
        except OSError:  # how a terminal ends
            return False
        return True

    def expect(self, text: str, timeout: float = 30) -> None:
        """Reads until the text is drawn, and passes over it."""
        deadline = time.monotonic() + timeout
        # tmux may move the cursor over a space, rather than draw it.
        pattern = re.compile(" *".join(map(re.escape, text.split())))
        while not (found := pattern.search(self._text())):
            assert self._read(deadline), f"the command ended without {text!r}:\n{self._text()}"
        self._unread = self._text()[found.end() :].encode()

    def finish(self, timeout: float = 30) -> str:
        """Reads until the command ends, and gives what had not been passed over."""
        deadline = time.monotonic() + timeout
        while self._read(deadline):
            pass
        self.process.wait(timeout)
        return self._text()

    def type(self, line: str) -> None:
        os.write(self._keyboard, f"{line}\r".encode())

    def leave(self, line: str) -> None:
        """Types a line that closes a hook's window, and waits for the first window to show."""
        self.type(line)
        self.expect(GREETING)

    def detach(self) -> None:
        os.write(self._keyboard, f"{PREFIX}d".encode())

    def kill_tmux(self) -> None:
        self.type("tmux kill-server")

    def kill(self) -> None:
        self.process.kill()

    def hang_up(self) -> None:
        """Closes the terminal."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self._keyboard)

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        with self.process:
            self.process.kill()
        os.close(self._keyboard)


def hold_and_release(model: Model, charm: Path, *placement: Argument) -> None:
    """What must work on every cloud, with a charm `tiny` that has an option `text`."""
    model.deploy(charm, *placement)
    model.wait(300)
    with Session(model, "debug-hooks", "tiny/0") as session:
        model.run("config", "tiny", "text=one")
        session.expect("tiny/0:hooks/config-changed % ")
        session.type('./dispatch && status-set active "$(config-get text) as $(id -u)"; exit')
        model.wait()
        assert model.unit("tiny/0")["workload-status"]["message"] == "one as 0"

        model.run("config", "tiny", "text=two")
        model.wait_for(lambda status: "held by a debug session" in str(status), "the next hook")
        session.hang_up()
        model.wait()
