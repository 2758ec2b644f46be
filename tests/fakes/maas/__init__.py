"""A stand-in for MAAS's API 2.0. It keeps the behaviours that make MAAS easy to misuse."""

from .api import Maas
from .network import Subnet
from .nodes import Device, Hardware, Node, Status

__all__ = ["Device", "Hardware", "Maas", "Node", "Status", "Subnet"]
