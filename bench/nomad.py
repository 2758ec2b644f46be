"""One round of Nomad's figures, from a new server and client.

Nomad's defaults call an update service and cloud metadata addresses. The settings here turn those
off, and it is started only where there is no network to reach them by.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from . import isolation
from .measure import (
    IDLE_SECONDS,
    MANY,
    START_TIMEOUT,
    STATUS_RUNS,
    Figures,
    FinishLine,
    Measure,
    anonymous_bytes,
    median_seconds,
)

HOST = "127.0.0.1"
HTTP_PORT = 4646
POLL_SECONDS = 0.01
CGROUPS = Path("/sys/fs/cgroup")
ENV = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "CHECKPOINT_DISABLE": "1",
    "NOMAD_CLI_SHOW_HINTS": "0",
}

COMMON = f"""
bind_addr = "{HOST}"
advertise {{
  http = "{HOST}"
  rpc  = "{HOST}"
  serf = "{HOST}"
}}
disable_update_check = true
log_level = "WARN"
consul {{
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}}
vault {{ enabled = false }}
"""
SERVER = """
server {
  enabled          = true
  bootstrap_expect = 1
}
"""
CLIENT = f"""
ports {{ http = {HTTP_PORT + 1000} }}
client {{
  enabled           = true
  servers           = ["{HOST}:{HTTP_PORT + 1}"]
  network_interface = "lo"
  cpu_total_compute = 10000
  options = {{
    "driver.allowlist"     = "raw_exec"
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
  }}
}}
plugin "raw_exec" {{
  config {{ enabled = true }}
}}
"""
JOB = """
job "{name}" {{
  group "tasks" {{
    count = {count}
    ephemeral_disk {{ size = 10 }}
    task "task" {{
      driver = "raw_exec"
      config {{
        command = "/bin/sh"
        args    = ["-c", "echo >{finish}; exec sleep 3600"]
      }}
      resources {{
        cpu    = 10
        memory = 32
      }}
      logs {{
        max_files     = 1
        max_file_size = 1
      }}
    }}
  }}
}}
"""


def version(binary: str) -> str:
    isolation.require_loopback_only()
    return command(binary, "version").splitlines()[0]


def run_round(binary: str) -> Figures:
    isolation.require_loopback_only()
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="nomad-")))
        root.chmod(0o755)
        finish = stack.enter_context(closing(FinishLine(root / "started")))
        stack.callback(unmount_under, root)
        stack.callback(remove_new_cgroups, cgroups())

        def run_job(name: str, count: int) -> float:
            job = root / f"{name}.hcl"
            job.write_text(JOB.format(name=name, count=count, finish=finish.path))
            stack.callback(stop_job, binary, name)
            return finish.race(lambda: command(binary, "job", "run", "-detach", str(job)), count)

        began = time.perf_counter()
        server = stack.enter_context(agent(binary, root / "server", SERVER))
        wait_for("/v1/status/leader", bool)
        figures = {Measure.BOOTSTRAP: time.perf_counter() - began}

        client = stack.enter_context(agent(binary, root / "client", CLIENT))
        wait_for("/v1/nodes", lambda nodes: any(map(can_run_tasks, nodes)))
        # A client's start-up outlasts its registration, and is not part of a job's cost.
        time.sleep(IDLE_SECONDS)

        figures[Measure.DEPLOY_ONE] = run_job("one", 1)
        figures[Measure.STATUS] = median_seconds(lambda: command(binary, "status"), STATUS_RUNS)
        time.sleep(IDLE_SECONDS)
        figures[Measure.AGENT_MEMORY] = anonymous_bytes([client])
        figures[Measure.CONTROLLER_MEMORY] = anonymous_bytes([server])
        figures[Measure.DEPLOY_MANY] = run_job("many", MANY)
        return figures


def command(binary: str, *args: str) -> str:
    return subprocess.check_output([binary, *args], env=ENV, text=True)


@contextmanager
def agent(binary: str, directory: Path, settings: str) -> Iterator[int]:
    directory.mkdir()
    config = directory / "agent.hcl"
    config.write_text(f'data_dir = "{directory}/data"\n{COMMON}{settings}')
    log = directory / "log"
    with log.open("w") as output:
        argv = [binary, "agent", f"-config={config}"]
        process = subprocess.Popen(argv, env=ENV, stdout=output, stderr=output)
    try:
        yield process.pid
    except Exception as error:
        error.add_note(f"--- Nomad's {directory.name}\n{log.read_text()[-2000:]}")
        raise
    finally:
        process.kill()
        process.wait()


def can_run_tasks(node: Any) -> bool:
    driver = (node["Drivers"] or {}).get("raw_exec", {})
    return bool(node["Status"] == "ready" and driver.get("Healthy"))


def stop_job(binary: str, name: str) -> None:
    """Tasks outlive their client, and would disturb the next round."""
    command(binary, "job", "stop", "-detach", name)
    wait_for(
        f"/v1/job/{name}/allocations",
        lambda tasks: all(task["ClientStatus"] not in ("pending", "running") for task in tasks),
    )


def unmount_under(root: Path) -> None:
    targets = subprocess.check_output(["findmnt", "--list", "-no", "TARGET"], text=True)
    for target in reversed(targets.splitlines()):
        if Path(target).is_relative_to(root):
            subprocess.run(["umount", "--lazy", target], check=True)


def cgroups() -> set[Path]:
    return {*CGROUPS.glob("nomad.slice"), *CGROUPS.glob("*/nomad")}


def remove_new_cgroups(before: set[Path]) -> None:
    for top in cgroups() - before:
        for directory, _, _ in os.walk(top, topdown=False):
            with suppress(OSError):  # still in use
                os.rmdir(directory)


def wait_for(path: str, check: Callable[[Any], bool]) -> None:
    deadline = time.monotonic() + START_TIMEOUT
    while (answer := get(path)) is None or not check(answer):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Nomad's {path} still gives {answer}")
        time.sleep(POLL_SECONDS)


def get(path: str) -> Any:
    """None while the server cannot answer."""
    with closing(HTTPConnection(HOST, HTTP_PORT, timeout=START_TIMEOUT)) as connection:
        try:
            connection.request("GET", path)
        except ConnectionRefusedError:
            return None
        response = connection.getresponse()
        return json.load(response) if response.status == 200 else None
