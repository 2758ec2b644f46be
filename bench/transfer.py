"""The memory that a very large charm and resource cost on their way to a unit."""

import random
import subprocess
import time
import zipfile
from pathlib import Path

from support import Model, build_charm, pack_charm
from support.processes import status_field

from .measure import TRANSFER_MB, Figures, Measure

SAMPLE_SECONDS = 0.01


def kilobytes(pid: int, key: str) -> int:
    """0 for a process that has ended."""
    return int((status_field(pid, key) or ["0"])[0])


def follow(command: "subprocess.Popen[str]") -> int:
    """The command's peak, in bytes. Its rusage would count the Python that it was forked from."""
    peak = 0
    while command.poll() is None:
        peak = max(peak, kilobytes(command.pid, "VmHWM"))
        time.sleep(SAMPLE_SECONDS)
    _, said = command.communicate()
    if command.returncode != 0 or said.count("Uploading ") != 2:
        raise RuntimeError(f"the deploy failed, or showed no progress:\n{said}")
    return peak * 1024


def large_transfer(model: Model) -> Figures:
    """Needs an idle machine 0."""
    root = model.client.root
    resource = root / "large.bin"
    with resource.open("wb") as file:
        for _ in range(TRANSFER_MB):
            file.write(random.randbytes(10**6))
    install = 'cmp ballast "$(resource-get large)"'
    declared = {"large": {"filename": resource.name}}
    source = build_charm(root, "large", hooks={"install": install}, resources=declared)
    archive = pack_charm(source, root / "large.charm")
    with zipfile.ZipFile(archive, "a") as packed:
        packed.write(resource, "ballast")

    daemons = {
        Measure.TRANSFER_CONTROLLER: model.controller.pid,
        Measure.TRANSFER_AGENT: model.agent_pid(0),
    }
    before = {pid: kilobytes(pid, "VmRSS") for pid in daemons.values()}
    for pid in before:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # forgets the peak so far

    client = follow(model.start("deploy", archive, "--to", 0, "--resource", f"large={resource}"))
    model.wait(600)
    figures: Figures = {Measure.TRANSFER_CLIENT: client}
    for measure, pid in daemons.items():
        figures[measure] = (kilobytes(pid, "VmHWM") - before[pid]) * 1024
    return figures
