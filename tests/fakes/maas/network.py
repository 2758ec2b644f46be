"""MAAS's spaces, subnets and interfaces."""

import ipaddress
from dataclasses import dataclass, field
from typing import Any

UNDEFINED = "undefined"


@dataclass
class Subnet:
    """Each is on a VLAN of its own, and a space is a set of VLANs."""

    id: int
    cidr: str
    space: str = UNDEFINED
    vid: int = 0
    mtu: int = 1500
    has_gateway: bool = False
    dhcp_on: bool = False  # usually only where nodes boot
    dns_servers: tuple[str, ...] = ()

    @property
    def vlan_id(self) -> int:
        return 5000 + self.id

    @property
    def gateway(self) -> str | None:
        return self.host(1) if self.has_gateway else None

    def host(self, number: int) -> str:
        return str(ipaddress.ip_network(self.cidr)[number])

    def vlan_json(self) -> dict[str, Any]:
        facts = {"vid": self.vid, "mtu": self.mtu, "dhcp_on": self.dhcp_on, "space": self.space}
        return {"id": self.vlan_id, **facts}

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.cidr,
            "cidr": self.cidr,
            "space": self.space,
            "vlan": self.vlan_json(),
            "gateway_ip": self.gateway,
            "dns_servers": list(self.dns_servers),
        }


@dataclass
class Interface:
    id: int
    name: str
    mac: str
    vlan_of: Subnet | None = None
    type: str = "physical"
    parents: tuple[str, ...] = ()
    # A link is to the subnet of its VLAN. A node's gets its address when the node is deployed.
    is_linked: bool = False
    address: str = ""

    def to_json(self, siblings: list["Interface"]) -> dict[str, Any]:
        link: dict[str, Any] = {"id": self.id, "mode": "auto"}
        if self.vlan_of:
            link["subnet"] = self.vlan_of.to_json()
        if self.address:
            link["ip_address"] = self.address
        return {
            "id": self.id,
            "name": self.name,
            "type": self.type,
            "enabled": True,
            "mac_address": self.mac,
            "parents": list(self.parents),
            "children": [other.name for other in siblings if self.name in other.parents],
            "vlan": self.vlan_of.vlan_json() if self.vlan_of else None,
            "links": [link] if self.is_linked else [],
        }


@dataclass
class Wired:
    """A machine or a device. A machine boots from its first interface."""

    interfaces: list[Interface] = field(default_factory=list, kw_only=True)

    def interface(self, name: str) -> Interface:
        return next(interface for interface in self.interfaces if interface.name == name)

    def add_interface(
        self, name: str, subnet: Subnet | None, type: str = "physical", *parents: str
    ) -> Interface:
        """A bond or a bridge takes over its parents' links. A VLAN leaves them alone."""
        number = len(self.interfaces) + 1
        first = self.interface(parents[0]) if parents else self.interfaces[0]
        mac = first.mac if parents else f"52:54:{number:02x}{first.mac[8:]}"
        added = Interface(number, name, mac, subnet, type, parents, is_linked=bool(subnet))
        for parent in map(self.interface, parents if type != "vlan" else ()):
            parent.is_linked, parent.vlan_of = False, subnet
        self.interfaces.append(added)
        return added

    @property
    def links(self) -> list[tuple[Interface, Subnet]]:
        return [(i, i.vlan_of) for i in self.interfaces if i.is_linked and i.vlan_of]

    def network_json(self) -> dict[str, Any]:
        """The addresses come in no useful order."""
        return {
            "ip_addresses": [i.address for i in reversed(self.interfaces) if i.address],
            "interface_set": [i.to_json(self.interfaces) for i in self.interfaces],
            "domain": {"name": "maas"},
        }
