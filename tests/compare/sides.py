"""The two programs, each with a controller on the manual cloud."""

import contextlib
import json
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from support import build_charm, eventually
from support.charms import pack_charm
from support.lab import Lab, LabClient
from support.ssh import make_key

from .hosts import Hosts

CONTROLLER = "site"
# Nothing listens there, on a host or on the client.
NOWHERE = "http://127.0.0.1:9"
MODEL_CONFIG = {
    "automatically-retry-hooks": "false",
    "update-status-hook-interval": "60m",
    "enable-os-refresh-update": "false",
    "enable-os-upgrade": "false",
    "agent-metadata-url": "file:///nowhere",
    "image-metadata-url": "file:///nowhere",
    "container-image-metadata-url": NOWHERE,
    "charmhub-url": NOWHERE,
}
PATIENCE = 600
QUIET_SECONDS = 4


def config_flags(flag: str, config: dict[str, str]) -> list[str]:
    return [f"--{flag}={key}={value}" for key, value in config.items()]


class Geas:
    """A user of one program, with the hosts that the user owns."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.client = LabClient(lab)
        self.client.env |= {"TZ": "UTC", "CHARMHUB_URL": NOWHERE}
        self.key = self.client.home / ".ssh/id_ed25519"
        self.key.parent.mkdir()
        self.hosts = Hosts(lab, self.image(), make_key(self.key))

    def image(self) -> str:
        return self.lab.image

    def bootstrap(self) -> None:
        self._bootstrap(self.hosts.launch().address)

    def _bootstrap(self, address: str, *args: str | Path) -> None:
        config = config_flags("model-default", MODEL_CONFIG)
        cloud = f"manual/root@{address}"
        self.client.run("bootstrap", cloud, CONTROLLER, *config, *args, timeout=PATIENCE)

    def client_file(self, name: str) -> Any:
        return yaml.safe_load((self.client.data / name).read_text())["controllers"][CONTROLLER]

    def settle(self, model: str, traces: Callable[[], object]) -> None:
        """A failed hook counts as settled, and `wait` reports one by failing at once."""
        done = self.client.run("wait", "-m", model, "--timeout", "80s", check=False)
        assert "timed out" not in done.stderr, str(done)

        def others_are_done() -> bool:
            pending = self.client.run("why", "-m", model).stdout
            return "is busy" not in pending and "still acting" not in pending

        eventually(others_are_done, "the units that have not failed", 80)

    def close(self) -> None:
        with self.client:
            self.hosts.close()


class Juju(Geas):
    def __init__(self, lab: Lab, program: Path, mongo: Path) -> None:
        super().__init__(lab)
        self.mongo = mongo
        self.client.binary = program
        # It runs these from the path, and would ask about each new host.
        wrappers = self.client.root / "bin"
        wrappers.mkdir()
        options = "-F none -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -q"
        for name in ("ssh", "scp"):
            wrapper = wrappers / name
            wrapper.write_text(f'#!/bin/sh\nexec /usr/bin/{name} {options} -i {self.key} "$@"\n')
            wrapper.chmod(0o755)
        self.client.env["PATH"] = f"{wrappers}:{self.client.env['PATH']}"

    def image(self) -> str:
        """Its agents are fetched with curl."""
        alias = "with-curl"
        if alias not in self.lab.lxc("image", "alias", "list"):
            self.lab.launch(alias)
            self.lab.shell(alias, "apt-get -qq update; apt-get -qq install curl; apt-get clean")
            self.lab.shell(alias, "rm /etc/ssh/ssh_host_*; : >/etc/machine-id")
            self.lab.lxc("publish", alias, "--force", "--compression=none", "--alias", alias)
            self.lab.lxc("delete", "--force", alias)
        return alias

    def bootstrap(self) -> None:
        names = {
            "is-juju": "boolean",
            "controller-url": "string",
            "identity-provider-url": "string",
        }
        bases = [{"name": "ubuntu", "channel": "22.04", "architectures": ["amd64"]}]
        charm = build_charm(
            self.client.root,
            "juju-controller",
            dispatch="",
            options={name: {"type": kind, "description": name} for name, kind in names.items()},
            files={"manifest.yaml": yaml.safe_dump({"bases": bases})},
        )
        # Without these directories it turns to its public streams.
        for name in ("tools", "images"):
            (self.client.share / name).mkdir()
        self._bootstrap(
            self.hosts.launch(self.mongo).address,
            f"--config=metering-url={NOWHERE}",
            f"--controller-charm-path={pack_charm(charm, charm.with_suffix('.charm'))}",
            "--metadata-source",
            self.client.share,
        )

    def borrow(self, data: Path) -> None:
        """Uses a controller that stands in this lab already."""
        shutil.copytree(data, self.client.data, dirs_exist_ok=True)

    def settle(self, model: str, traces: Callable[[], object]) -> None:
        """Juju cannot say that it has settled, so it is watched until nothing has moved a while."""
        last, since = None, 0.0

        def is_quiet() -> bool:
            nonlocal last, since
            time.sleep(1)
            status = json.loads(self.client.run("status", "-m", model, "--format=json").stdout)
            del status["controller"]
            if (status, traces()) != last or is_busy(status):
                last, since = (status, traces()), time.monotonic()
            return time.monotonic() - since >= QUIET_SECONDS

        eventually(is_quiet, "Juju to settle", PATIENCE)


def agents(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        if "juju-status" in value:
            yield value
        for child in value.values():
            yield from agents(child)


def is_busy(status: Any) -> bool:
    """A machine that the manual cloud cannot provide stays pending, and its units with it."""
    machines = status.get("machines", {})
    real = {name for name, m in machines.items() if m.get("instance-id", "").startswith("manual:")}
    for agent in agents(status):
        current = agent["juju-status"].get("current")
        if current == "executing" or (current == "allocating" and agent.get("machine") in real):
            return True
    return any(machines[name]["juju-status"].get("current") == "pending" for name in real)


@contextlib.contextmanager
def running(side: Geas) -> Iterator[Geas]:
    with contextlib.closing(side), side.lab.network():
        yield side
