"""What MAAS knows of a machine and of a device."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol

API = "/MAAS/api/2.0/"
SUBNET_ID = 7
VLAN_ID = 5001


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


def interface(system_id: str, mac: str, address: str, network: str) -> dict[str, Any]:
    vlan = {"id": VLAN_ID, "vid": 0, "mtu": 1500}
    subnet = {"id": SUBNET_ID, "cidr": f"{network}.0/24", "gateway_ip": f"{network}.1"}
    link = {"mode": "static", "ip_address": address, "subnet": {**subnet, "vlan": vlan}}
    return {
        "id": 1,
        "name": "eth0",
        "mac_address": mac,
        "vlan": vlan,
        "links": [link] if address else [],
        "resource_uri": f"{API}nodes/{system_id}/interfaces/1/",
    }


@dataclass
class Node:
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
    spaces: tuple[str, ...] = ()

    status: Status = Status.READY
    status_message: str = ""
    owner: str | None = None
    agent_name: str = ""
    owner_data: dict[str, str] = field(default_factory=dict)
    locked: bool = False
    powered: bool = False
    address: str = ""
    static_address: str = ""  # that an operator has linked to its boot interface
    distro_series: str = ""
    user_data: bytes = b""

    def to_json(self, network: str) -> dict[str, Any]:
        """The agent name is never shown."""
        boot_interface = interface(self.system_id, self.mac, self.address, network)
        return {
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
            "ip_addresses": [self.address] if self.address else [],
            "boot_interface": boot_interface,
            "interface_set": [boot_interface],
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
class Device:
    system_id: str
    hostname: str
    mac: str
    owner: str
    parent: str | None
    address: str = ""

    def to_json(self, network: str) -> dict[str, Any]:
        return {
            "system_id": self.system_id,
            "hostname": self.hostname,
            "owner": self.owner,
            "parent": self.parent,
            "ip_addresses": [self.address] if self.address else [],
            "interface_set": [interface(self.system_id, self.mac, self.address, network)],
            "resource_uri": f"{API}devices/{self.system_id}/",
        }

    def filter_values(self) -> dict[str, set[str]]:
        node = Node(self.system_id, self.hostname, self.mac, owner=self.owner)
        return node.filter_values()


class Hardware(Protocol):
    """What is behind the nodes."""

    network: str  # the first three octets of a /24

    def boot(self, node: Node) -> None:
        """Starts the node, sets its address, and runs its user data. May take long."""

    def power_off(self, node: Node) -> None: ...
