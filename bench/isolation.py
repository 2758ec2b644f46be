"""Namespaces for the benchmark: no network but loopback, and nothing left running afterwards."""

import json
import os
import subprocess
import sys

MARK = "GEAS_BENCH_ISOLATED"
UNSHARE = ["unshare", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"]
# The shell stays as PID 1 to reap orphans. An empty /run hides the host's daemons' sockets.
INIT = 'ip link set lo up && mount -t tmpfs tmpfs /run && "$@"; exit $?'


def enter() -> None:
    """Starts this program again inside new namespaces, unless that has happened. Needs root."""
    if MARK not in os.environ:
        argv = [*UNSHARE, "sh", "-c", INIT, "sh", sys.executable, *sys.orig_argv[1:]]
        os.execvpe(argv[0], argv, {**os.environ, MARK: "1"})


def require_loopback_only() -> None:
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    names = [link["ifname"] for link in links if link]
    if names != ["lo"]:
        raise RuntimeError(f"Nomad may run only with loopback alone, but {names} are up")
