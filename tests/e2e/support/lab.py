"""A private, real LXD: tests/lab/lxd-lab. Only its own network reaches its containers."""

import contextlib
import functools
import json
import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .client import BINARY, REPO, Client, CommandFailed
from .controller import Controller
from .namespace import inside
from .waiting import eventually

SCRIPT = REPO / "tests/lab/lxd-lab"
# The lab's image is of the host's release.
HOST = platform.freedesktop_os_release()
RELEASE = HOST.get("VERSION_ID", "")
BASE = f"debian@{RELEASE}"
IS_INCUS = os.environ.get("LXD_LAB_SERVER") == "incus"


def why_no_lab() -> str:
    if os.geteuid() != 0:
        return "the lab needs root"
    if HOST["ID"] != "debian":
        return "the lab needs a Debian host"
    if b"libc.so" in subprocess.run(["ldd", BINARY], capture_output=True, check=False).stdout:
        return "this binary is not static, so it cannot be copied to a container"
    return ""


class Lab:
    """Each has a directory and a network of its own. $GEAS_LAB_DIR borrows one that is up."""

    def __init__(self, fresh: bool = False) -> None:
        """A fresh one has an image, but no pool or bridge, and is never borrowed."""
        self._borrowed = None if fresh else os.environ.get("GEAS_LAB_DIR")
        directory = self._borrowed or tempfile.mkdtemp(prefix="geas-lab-", dir="/var/tmp")
        self.env = {**os.environ, "LXD_LAB_DIR": directory, "LXD_LAB_FRESH": "1" if fresh else ""}
        self._check(str(SCRIPT), "up")
        for line in self._check(str(SCRIPT), "env").splitlines():
            name, _, value = shlex.split(line)[1].partition("=")
            self.env[name] = value
        self.image = self.env["LXD_LAB_IMAGE"]
        self._name_image_after_base()
        self.gateway = self.env["LXD_LAB_GATEWAY"]
        self.socket = self.env["LXD_LAB_SOCKET"]
        # Put this before a command to run it on the lab's network.
        self.enter = self.env["LXD_LAB_ENTER"].split()

    def _name_image_after_base(self) -> None:
        """So that no machine of the base makes LXD dial an image server."""
        arch = self._check("dpkg", "--print-architecture").strip()
        alias = f"juju/{BASE}/{arch}"
        if alias not in self.lxc("image", "alias", "list"):
            target = self.query(f"/1.0/images/aliases/{self.image}")["target"]
            self.lxc("image", "alias", "create", alias, target)

    @functools.cached_property
    def cloud_image(self) -> str:
        """The alias of the image with cloud-init. Its first use on a host builds it."""
        return self._check(str(SCRIPT), "cloud-image").strip()

    def _check(self, *argv: str, stdin: str = "") -> str:
        done = subprocess.run(
            argv, env=self.env, input=stdin, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise CommandFailed(f"{shlex.join(argv)} failed\n{done.stdout}{done.stderr}")
        return done.stdout

    def lxc(self, *args: str, stdin: str = "") -> str:
        return self._check("lxc", *args, stdin=stdin)

    def query(self, path: str) -> Any:
        return json.loads(self.lxc("query", path))

    def names(self, kind: str = "instances") -> set[str]:
        return {url.rpartition("/")[2] for url in self.query(f"/1.0/{kind}")}

    def volumes(self, prefix: str) -> dict[str, dict[str, str]]:
        """The config of each volume in Geas's default pool whose name begins so."""
        listed = self.query("/1.0/storage-pools/juju/volumes/custom?recursion=1")
        return {v["name"]: v["config"] for v in listed if v["name"].startswith(prefix)}

    def shell(self, container: str, script: str) -> str:
        return self.lxc("exec", container, "--", "sh", "-ec", script)

    def address(self, container: str) -> str:
        """Waits for it."""

        def find() -> str | None:
            network = self.query(f"/1.0/instances/{container}/state")["network"] or {}
            addresses = network.get("eth0", {}).get("addresses", [])
            return next((str(a["address"]) for a in addresses if a["family"] == "inet"), None)

        return eventually(find, f"the address of {container}", 90)

    def launch(self, name: str, *args: str, address: str = "") -> str:
        """Starts a container that Geas did not make, and returns its address."""
        self.lxc("init", self.image, name, *args)
        if address:
            self.lxc("config", "device", "override", name, "eth0", f"ipv4.address={address}")
        self.lxc("start", name)
        return self.address(name)

    def network(self) -> contextlib.AbstractContextManager[None]:
        """Sockets that this thread makes meanwhile are on the lab's network, for good."""
        return inside(self.enter[1].split("=")[1])

    @contextlib.contextmanager
    def image_server(self, alias: str = f"debian/{RELEASE}") -> Iterator[str]:
        """Gives a container-image-metadata-url, from which a machine's own LXD gets the image."""
        script = Path(__file__).with_name("images.py")
        with tempfile.TemporaryDirectory(prefix="geas-images-") as directory:
            self.lxc("image", "export", self.image, directory)
            argv = [sys.executable, "-I", str(script), directory, self.gateway, alias]
            with subprocess.Popen(
                [*self.enter, *argv], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            ) as server:
                try:
                    assert server.stdout
                    yield server.stdout.readline().strip()
                finally:
                    server.kill()

    def __enter__(self) -> "Lab":
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._borrowed:
            self._check(str(SCRIPT), "down")


class LabClient(Client):
    """Runs its commands, and so its local controllers, on the lab's network."""

    # apt would cost each machine more than all the rest.
    defaults = ("enable-os-refresh-update=false", "enable-os-upgrade=false")

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.launcher = lab.enter
        self.env["INCUS_DIR" if IS_INCUS else "LXD_DIR"] = lab.env["LXD_DIR"]

    def local_controller(self, name: str = "local", *args: str) -> Controller:
        """A local controller that the lab's containers can reach."""
        return Controller(self, name, "--config", f"api-address={self.lab.gateway}", *args)
