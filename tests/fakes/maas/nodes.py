"""What MAAS knows of a machine and of a device."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol

from .network import Interface, Wired

API = "/MAAS/api/2.0/"


class Status(IntEnum):
    NEW = 0
    READY = 4
    RESERVED = 5
    DEPLOYED = 6
    BROKEN = 8
    DEPLOYING = 9
    ALLOCATED = 10
    FAILED_DEPLOYMENT = 11
    RELEASING = 12
    RELEASING_FAILED = 13
    DISK_ERASING = 14
    FAILED_DISK_ERASING = 15
    RESCUE_MODE = 16

    @property
    def releasable(self) -> bool:
        return self.name not in {"NEW", "READY", "RELEASING", "DISK_ERASING", "RESCUE_MODE"}


@dataclass
class Node(Wired):
    system_id: str
    hostname: str
    mac: str
    cpu_count: int = 2
    memory: int = 4096
    disk: int = 100  # GB
    architecture: str = "amd64/generic"
    zone: str = "default"
    pool: str = "default"
    tags: tuple[str, ...] = ()

    status: Status = Status.READY
    status_message: str = ""
    owner: str | None = None
    agent_name: str = ""
    owner_data: dict[str, str] = field(default_factory=dict)
    locked: bool = False
    powered: bool = False
    static_address: str = ""  # that an operator has linked to its boot interface
    distro_series: str = ""
    user_data: bytes = b""

    @property
    def _on_boot_network(self) -> Interface:
        return next(i for i, subnet in self.links if subnet == self.interfaces[0].vlan_of)

    @property
    def address(self) -> str:
        """On the network that it boots from."""
        return self._on_boot_network.address

    @address.setter
    def address(self, value: str) -> None:
        self._on_boot_network.address = value

    def to_json(self) -> dict[str, Any]:
        """The agent name is never shown."""
        gateway = next((subnet.gateway for _, subnet in self.links if subnet.gateway), None)
        return {
            **self.network_json(),
            "system_id": self.system_id,
            "hostname": self.hostname,
            "fqdn": f"{self.hostname}.maas",
            "status": self.status.value,
            "status_name": self.status.name.replace("_", " ").capitalize(),
            "status_message": self.status_message or None,
            "owner": self.owner,
            "owner_data": self.owner_data,
            "workload_annotations": self.owner_data,
            "locked": self.locked,
            "architecture": self.architecture,
            "cpu_count": self.cpu_count,
            "memory": self.memory,
            "boot_interface": self.interfaces[0].to_json(self.interfaces),
            "default_gateways": {"ipv4": {"gateway_ip": gateway}, "ipv6": {"gateway_ip": None}},
            "zone": {"name": self.zone},
            "pool": {"name": self.pool},
            "tag_names": list(self.tags),
            "distro_series": self.distro_series,
            "power_state": "on" if self.powered else "off",
            "resource_uri": f"{API}machines/{self.system_id}/",
        }

    def filter_values(self) -> dict[str, set[str]]:
        return {
            "id": {self.system_id},
            "hostname": {self.hostname},
            "mac_address": {self.mac},
            "domain": {"maas"},
            "agent_name": {self.agent_name},
            "status": {self.status.name.lower()},
            "zone": {self.zone},
            "pool": {self.pool},
            "owner": {self.owner} if self.owner else set(),
            "tags": set(self.tags),
            "arch": {self.architecture, self.architecture.partition("/")[0]},
        }


@dataclass
class Device(Wired):
    system_id: str
    hostname: str
    mac: str
    owner: str
    parent: str | None

    @property
    def address(self) -> str:
        return self.interfaces[0].address

    def to_json(self) -> dict[str, Any]:
        return {
            **self.network_json(),
            "system_id": self.system_id,
            "hostname": self.hostname,
            "owner": self.owner,
            "parent": self.parent,
            "resource_uri": f"{API}devices/{self.system_id}/",
        }

    def filter_values(self) -> dict[str, set[str]]:
        node = Node(self.system_id, self.hostname, self.mac, owner=self.owner)
        return node.filter_values() | {"mac_address": {i.mac for i in self.interfaces}}


class Hardware(Protocol):
    """What is behind the nodes."""

    network: str  # the first three octets of a /24

    def boot(self, node: Node) -> None:
        """Starts the node, sets its address, and runs its user data. May take long."""

    def power_off(self, node: Node) -> None: ...
