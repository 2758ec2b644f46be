"""Lab containers behind the MAAS stand-in's nodes, with cloud-init or a quick likeness of it."""

import base64
import shlex
import socket

import yaml

from fakes.maas import Node
from fakes.maas.metadata import Metadata

from .client import Client
from .clouds import MaasCloud
from .lab import Lab
from .waiting import eventually

HOST_KEY = "/etc/ssh/ssh_host_ed25519_key"


def first_boot_script(user_data: bytes) -> str:
    assert user_data.startswith(b"#cloud-config\n")
    config = yaml.safe_load(user_data)
    lines = []

    def write(path: str, mode: str, content: bytes) -> None:
        encoded = base64.b64encode(content).decode()
        lines.append(f"echo {encoded} | base64 -d | install -D -m {mode} /dev/stdin {path}")

    for file in config.pop("write_files"):
        assert file["encoding"] == "b64"
        write(shlex.quote(file["path"]), file["permissions"], base64.b64decode(file["content"]))
    if keys := config.pop("ssh_keys", None):
        write(HOST_KEY, "600", keys["ed25519_private"].encode())
        write(f"{HOST_KEY}.pub", "644", keys["ed25519_public"].encode())
        lines.append("systemctl restart ssh")
    lines += [f"{shlex.join(command)} </dev/null" for command in config.pop("runcmd")]
    assert not config, f"the stand-in cannot apply {sorted(config)}"
    return "\n".join(lines)


class LabNodes:
    """Nodes get their addresses by DHCP, so MAAS learns them only once they boot."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.network = lab.gateway.rpartition(".")[0]

    @staticmethod
    def container(node: Node) -> str:
        return f"maas-{node.hostname}"

    def prepare(self, node: Node) -> None:
        """For a subclass: what the node has before its first boot script runs."""

    def boot(self, node: Node) -> None:
        name = self.container(node)
        node.address = self.lab.launch(
            name, "-c", "security.nesting=true", address=node.static_address
        )
        self.lab.shell(name, "until systemctl is-active -q ssh; do sleep 0.1; done")
        self.prepare(node)
        self.lab.lxc("exec", name, "--", "sh", "-e", stdin=first_boot_script(node.user_data))

    def power_off(self, node: Node) -> None:
        if self.container(node) in self.lab.names():
            self.lab.lxc("delete", "--force", self.container(node))


class CloudInitNodes(LabNodes):
    """Debian's cloud-init boots each, and asks the stand-in's metadata service and no other."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.image = lab.cloud_image
        with lab.network():
            self.metadata = Metadata(socket.create_server((lab.gateway, 0)))

    def boot(self, node: Node) -> None:
        name = self.container(node)
        self.lab.lxc("init", self.image, name, "-c", "security.nesting=true")
        settings = f"{name}/etc/cloud/cloud.cfg.d/99-maas.cfg"
        self.lab.lxc("file", "push", "-", settings, stdin=self.metadata.enlist(node))
        self.lab.lxc("start", name)
        node.address = self.lab.address(name)
        # MAAS calls a node deployed from then on, though its user data has yet to run.
        eventually(lambda: node.system_id in self.metadata.served, "cloud-init's request", 120)

    def close(self) -> None:
        self.metadata.close()


def maas_in_lab(client: Client, lab: Lab, nodes: LabNodes | None = None) -> MaasCloud:
    with lab.network():
        listener = socket.create_server((lab.gateway, 0))
    return MaasCloud(client, listener, nodes or LabNodes(lab))
