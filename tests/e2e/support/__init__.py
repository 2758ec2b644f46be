"""What end-to-end tests and benchmarks use to drive the real binary."""

from .charms import Hook, Probe, build_charm, pack_charm, vendor
from .client import REPO, Client, CommandFailed, Result
from .controller import Controller, Model
from .processes import is_running, kill
from .rpc import Rpc, RpcError
from .traffic import Traffic, endpoint, fetch
from .waiting import eventually

__all__ = [
    "REPO",
    "Client",
    "CommandFailed",
    "Controller",
    "Hook",
    "Model",
    "Probe",
    "Result",
    "Rpc",
    "RpcError",
    "Traffic",
    "build_charm",
    "endpoint",
    "eventually",
    "fetch",
    "is_running",
    "kill",
    "pack_charm",
    "vendor",
]
