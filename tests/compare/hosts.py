"""Containers of the lab, as existing hosts for the manual cloud."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from support import eventually
from support.lab import Lab

PREPARE = Path(__file__).with_name("host.sh")
MEMORY_MIB = 4096


@dataclass
class Host:
    name: str
    address: str
    trace: Path  # its /srv/trace


class Hosts:
    """Closing deletes them all."""

    def __init__(self, lab: Lab, image: str, public_key: str) -> None:
        self.lab = lab
        self._image = image
        self._public_key = public_key
        self._names: list[str] = []

    def launch(self, mongo: Path | None = None) -> Host:
        """`mongo` is a directory with bin/mongod, for the host of a Juju controller."""
        name = f"host{secrets.token_hex(3)}"
        self._names.append(name)
        self.lab.lxc("launch", self._image, name, "-c", f"limits.memory={MEMORY_MIB}MiB")
        if mongo:
            disk = ["disk", f"source={mongo}", "path=/opt/mongo", "readonly=true"]
            self.lab.lxc("config", "device", "add", name, "mongo", *disk)
        prepare = ["sh", "-s", self._public_key.strip()]
        self.lab.lxc("exec", name, "--", *prepare, stdin=PREPARE.read_text())
        address = self.lab.address(name)
        eventually(lambda: self.lab.shell(name, "ss -Hltn sport = 22"), f"sshd on {name}", 120)
        root = Path(self.lab.env["LXD_DIR"], "storage-pools/default/containers", name, "rootfs")
        return Host(name, address, root / "srv/trace")

    def close(self) -> None:
        for name in self.lab.names().intersection(self._names):
            self.lab.lxc("delete", "--force", name)
