"""Runs the binary as one user would, in a temporary directory of its own."""

import json
import os
import pwd
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from . import processes

REPO = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("GEAS", REPO / "build/geas")).resolve()
ORDINARY_USER = "nobody"
# In place of the public hub, which no test may reach.
NO_CHARMHUB = "/no-charmhub"
COMMAND_TIMEOUT = 90
LOG_TAIL_LINES = 40
# No finding. A cancelled create kills its launcher, which may be in its leak check just then.
KILLED_IN_LEAK_CHECK = re.compile(r"^==\d+==Unable to get registers from thread \d+\.\n", re.M)
LOG_PATTERNS = ("*.log", "log*/*", "machines/*/machine.log")

Argument = str | int | Path


@dataclass
class Result:
    argv: list[str]
    returncode: int
    stdout: str
    stderr: str

    def __str__(self) -> str:
        return (
            f"{shlex.join(self.argv)} exited with {self.returncode}\n"
            f"--- stdout\n{self.stdout}--- stderr\n{self.stderr}"
        )


class CommandFailed(AssertionError):
    pass


class Commands:
    """The ways to run a command, for anything that can start one."""

    def start(self, *args: Argument, **options: Any) -> "subprocess.Popen[str]":
        raise NotImplementedError

    def run(
        self,
        *args: Argument,
        check: bool = True,
        stdin: str = "",
        env: Mapping[str, str] | None = None,
        timeout: float = COMMAND_TIMEOUT,
    ) -> Result:
        """Runs geas ARGS, which must succeed unless check is false."""
        with self.start(*args, env=env) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                process.kill()
                stdout, stderr = process.communicate()
                raise CommandFailed(f"geas {args} hung for {timeout}s\n{stdout}{stderr}") from None
            finally:
                process.kill()
        result = Result(["geas", *map(str, args)], process.returncode, stdout, stderr)
        # No test expects a crash, whatever it makes of the exit code.
        if result.returncode < 0 or (check and result.returncode != 0):
            raise CommandFailed(str(result))
        return result

    def fails(self, *args: Argument, **options: Any) -> Result:
        """Runs a command that must be refused."""
        result = self.run(*args, check=False, **options)
        if result.returncode == 0:
            raise CommandFailed(f"expected a failure, but {result}")
        return result

    def json(self, command: str, *args: Argument, **options: Any) -> Any:
        """Runs a command with --format json, and parses its output."""
        return json.loads(self.run(command, "--format", "json", *args, **options).stdout)


class Client(Commands):
    """A user with an empty home and $JUJU_DATA. Closing it ends all that the user started."""

    # KEY=VALUE, for each model that a Controller of this user makes.
    defaults: tuple[str, ...] = ()

    def __init__(self, rootless: bool = False) -> None:
        self.user = pwd.getpwnam(ORDINARY_USER) if rootless and os.geteuid() == 0 else None
        self.root = Path(tempfile.mkdtemp(prefix="geas-")).resolve()
        self.root.chmod(0o755)
        self.home = self._directory("home", 0o700)
        self.data = self._directory("data", 0o700)
        # Machines see this as /run/share, under user IDs of their own.
        self.share = self._directory("share", 0o777)
        self._reports = self._directory("share/sanitizer", 0o777)
        self._started: list[subprocess.Popen[str]] = []
        self.binary = self.reachable(BINARY)
        self.launcher: list[str] = []
        self.launcher_sets_user = False
        self.env = {
            "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "JUJU_DATA": str(self.data),
            "GEAS_LOCAL_SHARE": str(self.share),
            "CHARMHUB_URL": NO_CHARMHUB,
            "ASAN_OPTIONS": f"log_path={self._reports}/report",
            "UBSAN_OPTIONS": f"log_path={self._reports}/report",
        }

    def _directory(self, name: str, mode: int) -> Path:
        path = self.root / name
        path.mkdir()
        path.chmod(mode)
        if self.user:
            os.chown(path, self.user.pw_uid, self.user.pw_gid)
        return path

    def reachable(self, path: Path) -> Path:
        """The file or directory itself, or a copy if this user may be unable to read it."""
        if not self.user:
            return path
        copy = Path(tempfile.mkdtemp(dir=self.root), path.name)
        if path.is_dir():
            shutil.copytree(path, copy, symlinks=True)
        else:
            shutil.copy(path, copy)
        subprocess.run(["chmod", "-R", "a+rX", copy.parent], check=True)
        return copy

    def start(
        self, *args: Argument, env: Mapping[str, str] | None = None, **options: Any
    ) -> "subprocess.Popen[str]":
        """Starts geas ARGS with pipes for its streams. Options go to Popen."""
        defaults: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "cwd": self.home,
            "encoding": "utf-8",
            "errors": "backslashreplace",
        }
        if self.user and not self.launcher_sets_user:
            defaults |= {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []}
        argv = [str(arg) for arg in (*self.launcher, self.binary, *args)]
        process = subprocess.Popen(argv, env={**self.env, **(env or {})}, **(defaults | options))
        self._started = [p for p in self._started if p.poll() is None] + [process]
        return process

    def sandboxes(self) -> list[int]:
        """The supervisor of every running local machine."""
        return processes.sandboxes(self.root)

    def controller_logs(self) -> str:
        """The end of each log file of the local controllers, for a failure's report."""
        tails = []
        homes = [*self.data.glob("local/*"), *self.data.glob("local/*/members/*")]
        for path in sorted(p for home in homes for logs in LOG_PATTERNS for p in home.glob(logs)):
            if path.is_file():
                lines = path.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]
                tails.append("\n".join([f"--- {path}", *lines]))
        return "\n".join(tails)

    def check_sanitizers(self) -> None:
        """Fails if any process has written a sanitizer report since the last check."""
        reports = []
        for path in sorted(self._reports.iterdir()):
            reports.append(KILLED_IN_LEAK_CHECK.sub("", path.read_text(errors="replace")))
            path.unlink()
        if any(reports):
            raise AssertionError("sanitizer reports:\n" + "\n".join(reports))

    def close(self) -> None:
        try:
            self._stop_gently()
        finally:
            processes.kill_all_under(self.root)
            try:
                self.check_sanitizers()
            finally:
                # An overlay's work directory has mode 0.
                subprocess.run(["chmod", "-R", "u+rwX", self.root], check=False)
                shutil.rmtree(self.root)

    def _stop_gently(self) -> None:
        """Only a process that exits by itself reports its leaks."""
        for process in self._started:
            process.kill()
            process.wait()
        for pid_file in self.data.glob("local/*/controller.pid"):
            self.run("stop-controller", pid_file.parent.name, check=False, timeout=30)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
