"""A user who can run the system cloud, on a host of their own: a network with no way out.

It needs what the lab does: root, Debian, and a static binary.
"""

import contextlib
import functools
import os
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import processes
from .client import Argument, Client
from .controller import Controller
from .id_range import grant_id_range, lab_image
from .lab import BASE
from .namespace import Network, inside
from .waiting import eventually

# No test may dial a default image server.
SYSTEM_SETTINGS = ("image-metadata-defaults-disabled=true", f"default-base={BASE}")
# Distributions let everyone open these. A host that runs tests may not.
DEVICES = {"/dev/net/tun": (10, 200), "/dev/fuse": (10, 229)}
KEEPERS = {"internal-system", "internal-system-reboot"}


@functools.cache
def system_image() -> Path:
    return Path(lab_image())


def own_cgroups() -> dict[str, Path]:
    """This process's, by controller. Version 2's is "", and systemd's old one "name=systemd"."""
    found = {}
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        wanted = ("-t", "cgroup", "-O", controllers) if controllers else ("-t", "cgroup2")
        mounts = subprocess.run(
            ["findmnt", "-nfo", "TARGET", *wanted], capture_output=True, text=True, check=False
        )
        for controller in controllers.split(",") if mounts.stdout else ():
            found[controller] = Path(mounts.stdout.strip() + path)
    return found


class SystemClient(Client):
    """Its commands run in its own network and cgroups, which it may use as if delegated."""

    model_settings = tuple(f"--config={setting}" for setting in SYSTEM_SETTINGS)

    def __init__(
        self, rootless: bool = False, delegated: tuple[str, ...] = ("", "cpu", "memory")
    ) -> None:
        super().__init__(rootless)
        self.network = Network()
        # What must happen as root before each command, in a mount namespace of its own.
        self.steps: list[str] = []
        # As after a real login. The kernel lets only root set it again.
        self.steps.append("echo 0 >/proc/self/loginuid")
        own = own_cgroups()
        self.cgroups = {own[name] / self.root.name for name in delegated if name in own}
        for cgroup in self.cgroups:
            self._delegate(cgroup)
        for path, numbers in DEVICES.items():
            self._lend_device(path, os.makedev(*numbers))
        self.put_file("/etc/resolv.conf", "nameserver 127.0.0.1\n")
        grant_id_range(self)
        self._keep_images_in_memory()

    def _keep_images_in_memory(self) -> None:
        """On a disk, syncing an image and deleting it takes longer than most tests."""
        self._store = self._directory("data/images", 0o700)
        owner = self._store.stat()
        options = f"mode=700,uid={owner.st_uid},gid={owner.st_gid}"
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "images", self._store], check=True)

    def _delegate(self, cgroup: Path) -> None:
        cgroup.mkdir()
        if self.user:
            for path in (cgroup, *cgroup.glob("cgroup.*"), *cgroup.glob("tasks")):
                os.chown(path, self.user.pw_uid, self.user.pw_gid)
        self.steps.append(f"echo $$ >{cgroup}/cgroup.procs")

    def _lend_device(self, path: str, device: int) -> None:
        if self.user and Path(path).exists():
            node = self.root / Path(path).name
            os.mknod(node, 0o20666, device)
            node.chmod(0o666)
            self.steps.append(f"mount --bind {node} {path}")

    def put_file(self, path: str, text: str) -> None:
        """From now on the client's commands see this in the place of a file of the host."""
        copy = self.root / Path(path).name
        copy.write_text(text)
        copy.chmod(0o644)
        self.steps.append(f"mount --bind {copy} {path}")

    def start(self, *args: Argument, **options: Any) -> "subprocess.Popen[str]":
        as_user = self.launcher
        script = " && ".join([*self.steps, 'exec "$@"'])
        self.launcher = [*self.network.enter, "unshare", "-m", "sh", "-c", script, "sh", *as_user]
        try:
            return super().start(*args, **options)
        finally:
            self.launcher = as_user

    def add_image(self, base: str = BASE) -> None:
        self.run("add-image", base, self.reachable(system_image()))

    def bootstrap(self, name: str = "local", *args: Argument, cloud: str = "system") -> Controller:
        defaults = (f"--model-default={setting}" for setting in SYSTEM_SETTINGS)
        return Controller(self, name, *defaults, *args, cloud=cloud)

    @contextlib.contextmanager
    def on_host(self) -> Iterator[None]:
        """Sockets that are made meanwhile are in the client's network."""
        with inside(self.network.path):
            yield

    def connect(self, address: str, port: int) -> socket.socket:
        with self.on_host():
            return socket.create_connection((address, port), timeout=30)

    def listen(self, address: str, port: int) -> socket.socket:
        with self.on_host():
            return socket.create_server((address, port))

    def on_network(self, *command: str) -> str:
        """The output of a command that root runs in the client's network."""
        return subprocess.check_output([*self.network.enter, *command], text=True)

    def shares_network(self, pid: int) -> bool:
        with contextlib.suppress(OSError):
            return os.path.samefile(f"/proc/{pid}/ns/net", self.network.path)
        return False

    def _host_processes(self) -> list[tuple[int, list[str]]]:
        pids = filter(self.shares_network, processes.all_pids())
        return [(pid, argv) for pid in pids if (argv := processes.command_line(pid))]

    def keepers(self) -> list[tuple[str, int]]:
        """Each instance's name, with the process that runs it."""
        return [(argv[3], pid) for pid, argv in self._host_processes() if KEEPERS & set(argv[1:2])]

    def ways_out(self) -> list[int]:
        return [pid for pid, argv in self._host_processes() if argv[0] == "slirp4netns"]

    def machine_cgroups(self) -> list[Path]:
        return [child for cgroup in self.cgroups for child in cgroup.iterdir() if child.is_dir()]

    def _stop_gently(self) -> None:
        try:
            super()._stop_gently()
        finally:
            subprocess.run(["umount", "--lazy", self._store], check=True)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self.network.__exit__()
            for cgroup in self.cgroups:
                eventually(functools.partial(remove_cgroup, cgroup), f"{cgroup} to empty")


def remove_cgroup(top: Path) -> bool:
    try:
        for directory, _, _ in os.walk(top, topdown=False):
            os.rmdir(directory)
    except OSError:
        return False
    return True
