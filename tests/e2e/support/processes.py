"""Finds the processes that a test started, through /proc, and ends them by PID."""

import contextlib
import os
import signal
from pathlib import Path

from .waiting import eventually


def read_proc(pid: int | str, name: str) -> str:
    """The text of /proc/PID/NAME, or nothing if the process has gone or is not ours to read."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def status_field(pid: int | str, key: str) -> list[str]:
    for line in read_proc(pid, "status").splitlines():
        name, _, value = line.partition(":")
        if name == key:
            return value.split()
    return []


def all_pids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def is_running(pid: int) -> bool:
    return status_field(pid, "State")[:1] not in ([], ["Z"], ["X"])


def children(parent: int) -> list[int]:
    return [pid for pid in all_pids() if status_field(pid, "PPid") == [str(parent)]]


def command_line(pid: int) -> list[str]:
    return read_proc(pid, "cmdline").split("\0")[:-1]


def runs_geas(pid: int) -> bool:
    try:
        program = Path(os.readlink(f"/proc/{pid}/exe")).name
    except OSError:
        return False
    return program.startswith(("geas", "juju"))


def agents(supervisor: int) -> list[int]:
    """A sandbox's agent, or nothing while it is being restarted."""
    return [pid for pid in children(supervisor) if runs_geas(pid)]


def sandboxes(root: Path) -> list[int]:
    """PID 1 of each sandbox that has mounted something from under root."""
    our_depth = len(status_field("self", "NSpid"))

    def is_sandbox(pid: int) -> bool:
        ids = status_field(pid, "NSpid")
        is_init = len(ids) > our_depth and ids[-1] == "1"
        # A lab keeps a copy of whatever other tests had mounted when it started.
        is_lab = is_init and "lab/lxd-lab" in read_proc(pid, "cmdline")
        return is_init and not is_lab and f"{root}/" in read_proc(pid, "mountinfo")

    return [pid for pid in all_pids() if is_sandbox(pid)]


def daemons(root: Path) -> list[int]:
    """Each geas whose arguments or environment point under root."""
    return [
        pid
        for pid in all_pids()
        if runs_geas(pid) and f"{root}/" in read_proc(pid, "cmdline") + read_proc(pid, "environ")
    ]


def send_signal(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def kill(pid: int) -> None:
    """kill -9, returning once the process has gone."""
    send_signal(pid, signal.SIGKILL)
    eventually(lambda: not is_running(pid), f"process {pid} to end")


def kill_all_under(root: Path) -> None:
    """Ends root's daemons and sandboxes, and whatever they start meanwhile."""

    def none_left() -> bool:
        pids = daemons(root) + sandboxes(root)
        for pid in pids:
            send_signal(pid, signal.SIGKILL)
        return not pids

    eventually(none_left, f"the processes under {root} to end")
