"""One round of Geas's figures, from a new controller."""

import time
from contextlib import closing

from support import REPO, Client, Controller, Model, Traffic, build_charm, endpoint, processes
from support.releases import NEXT_BINARY

from .measure import (
    IDLE_SECONDS,
    MANY,
    STATUS_RUNS,
    Figures,
    FinishLine,
    Measure,
    anonymous_bytes,
    median_seconds,
    seconds,
)
from .transfer import large_transfer

HOOK_TOOL_RUNS = 500


def run_round(rootless: bool) -> Figures:
    with Client(rootless) as client, closing(FinishLine(client.share / "started")) as finish:
        charm = build_charm(
            client.root,
            hooks={"start": "echo >/run/share/started"},
            options={"text": {"type": "string", "default": "hello"}},
        )
        began = time.perf_counter()
        controller = Controller(client)
        figures = {Measure.BOOTSTRAP: time.perf_counter() - began}

        model = controller.model()
        figures[Measure.DEPLOY_ONE] = finish.race(lambda: model.run("deploy", charm), 1)
        model.wait()
        figures[Measure.STATUS] = median_seconds(lambda: model.run("status"), STATUS_RUNS)
        figures |= idle_memory(model)
        figures |= hook_tool(model)
        figures[Measure.DEPLOY_MANY] = finish.race(
            lambda: model.run("deploy", charm, "many", "-n", MANY), MANY
        )
        model.wait()
        figures |= large_transfer(model)
        figures[Measure.UPGRADE_MANY] = upgrade(model)
        return figures


def upgrade(model: Model) -> float:
    """Fails if the demo's proxy drops a request meanwhile."""
    model.run("remove-application", "tiny", "--no-prompt")
    first, second, third, *_ = (unit["machine"] for unit in model.units("many").values())
    model.deploy("web", "-n", 2, "--to", f"{first},{second}")
    model.deploy("proxy", "--to", third)
    model.run("integrate", "proxy", "web")
    model.wait()
    with Traffic(endpoint(model.unit("proxy/0"))):
        model.run("upgrade-controller", "--agent-binary", model.client.reachable(NEXT_BINARY))
        model.wait()
        return seconds(lambda: model.run("upgrade-model"))


def idle_memory(model: Model) -> Figures:
    time.sleep(IDLE_SECONDS)
    agent = [model.supervisor_pid(0), model.agent_pid(0)]
    controller = [model.controller.pid]
    parent = int(processes.status_field(model.controller.pid, "PPid")[0])
    if processes.runs_geas(parent):
        controller.append(parent)
    return {
        Measure.AGENT_MEMORY: anonymous_bytes(agent),
        Measure.CONTROLLER_MEMORY: anonymous_bytes(controller),
    }


def hook_tool(model: Model) -> Figures:
    for name in ("stopwatch", "empty"):
        copy = model.client.share / name
        copy.write_bytes((REPO / "build/bench" / name).read_bytes())
        copy.chmod(0o755)
    script = f"/run/share/stopwatch {HOOK_TOOL_RUNS} /run/share/empty $(command -v config-get) text"
    empty, tool = model.exec("tiny/0", script).split()
    return {Measure.EMPTY_PROGRAM: int(empty) / 1e9, Measure.HOOK_TOOL: int(tool) / 1e9}
