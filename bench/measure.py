"""What is measured, and the instruments that both products are measured with."""

import os
import platform
import select
import statistics
import time
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path

from support.processes import status_field

MANY = 50
MACHINES = 10
WATCHERS = 100
STATUS_RUNS = 20
IDLE_SECONDS = 3
START_TIMEOUT = 120
TRANSFER_MB = 500
VENV_MB = 50


class Measure(Enum):
    BOOTSTRAP = auto()
    DEPLOY_ONE = auto()
    DEPLOY_MANY = auto()
    UPGRADE_MANY = auto()
    STATUS = auto()
    AGENT_MEMORY = auto()
    CONTROLLER_MEMORY = auto()
    HOOK_TOOL = auto()
    EMPTY_PROGRAM = auto()
    TRANSFER_CLIENT = auto()
    TRANSFER_CONTROLLER = auto()
    TRANSFER_AGENT = auto()
    WATCHERS = auto()
    MEMORY_BEFORE_CYCLES = auto()
    MEMORY_AFTER_CYCLES = auto()
    CHARM_SUITE = auto()
    ITS_HOOKS = auto()
    SAVE_TO_HOOK = auto()
    STATUS_BESIDE_SAVES = auto()
    LXD_MACHINE = auto()
    LXD_BARE = auto()
    LXD_MACHINES = auto()
    LXD_STORY = auto()
    SYSTEM_MACHINE = auto()
    SYSTEM_MACHINES = auto()
    SYSTEM_STORY = auto()
    SYSTEM_MEMORY = auto()
    SYSTEM_MEMORY_ALONE = auto()


# In seconds or bytes.
Figures = dict[Measure, float]


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def median_seconds(action: Callable[[], object], runs: int) -> float:
    return statistics.median(seconds(action) for _ in range(runs))


def anonymous_bytes(pids: Iterable[int]) -> int:
    return sum(int(status_field(pid, "RssAnon")[0]) * 1024 for pid in pids)


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = models[0] if models else platform.machine()
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    kernel = platform.release().partition("-")[0]
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {processor}; {system}, Linux {kernel}; load {os.getloadavg()[0]:.1f}"


class FinishLine:
    """A FIFO to which each workload writes a byte as it starts, so that nothing is polled."""

    def __init__(self, path: Path) -> None:
        self.path = path
        os.mkfifo(path)
        path.chmod(0o666)
        self._fd = os.open(path, os.O_RDWR)

    def race(self, start: Callable[[], object], runners: int) -> float:
        """The seconds from calling start until the last runner has crossed."""
        began = time.perf_counter()
        start()
        while runners:
            if not select.select([self._fd], [], [], START_TIMEOUT)[0]:
                raise TimeoutError(f"{runners} workloads did not start in {START_TIMEOUT} s")
            runners -= len(os.read(self._fd, runners))
        return time.perf_counter() - began

    def close(self) -> None:
        os.close(self._fd)
