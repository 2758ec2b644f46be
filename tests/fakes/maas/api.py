"""The region controller's API."""

import base64
import binascii
import itertools
import json
import re
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar
from urllib.parse import parse_qs, unquote

from ..gateway import Gateway, Reply, Request
from .call import Call, Refusal
from .fabric import Fabric
from .network import Interface, Subnet
from .nodes import API, Device, Hardware, Node, Status

CLOCK_TOLERANCE = 300
FILTERS = set(Node("", "", "").filter_values())
CONSTRAINTS = {
    *("name", "system_id", "arch", "cpu_count", "mem", "tags", "not_tags", "zone", "not_in_zone"),
    *("pool", "not_in_pool", "not_subnets", "interfaces", "storage"),
}

SIZES = {"cpu_count", "mem", "storage", "not_tags", "not_subnets", "interfaces"}  # listings too

Listed = TypeVar("Listed", Node, Device)


class Maas(Fabric):
    """Without hardware, nodes stay Deploying until the test moves them on."""

    def __init__(self, listener: socket.socket, hardware: Hardware | None = None) -> None:
        super().__init__()
        self.url = "http://{}:{}/MAAS".format(*listener.getsockname())
        self.nodes: dict[str, Node] = {}
        self.devices: dict[str, Device] = {}
        self.version = "3.5.0"
        self.tls_url = ""  # with TLS on, the plain port only redirects there
        self.admins: set[str] = set()
        self.images = {"jammy", "noble", "debian/bookworm", "debian/trixie"}
        self.erase_on_release = False
        self.release_at_once = True  # or nodes stay Releasing until finish_release
        self.changes: list[tuple[str, str]] = []  # each (operation, system ID) that was carried out
        self.lock = threading.RLock()

        self.hardware = hardware
        network = hardware.network if hardware else "127.0.77"
        self.boot_subnet = self.add_subnet(f"{network}.0/24", has_gateway=True, dhcp_on=True)
        self._boots: dict[str, tuple[threading.Thread, Hardware]] = {}
        self._keys: dict[str, str] = {}
        self._nonces: set[str] = set()
        self._serials = itertools.count(1)
        self.gateway = Gateway(listener, self._serve)

    # What an operator does.

    def add_key(self, user: str) -> str:
        key = ":".join(secrets.token_hex(9) for _ in range(3))
        self._keys[key] = user
        return key

    def add_node(self, hostname: str = "", **facts: Any) -> Node:
        with self.lock:
            serial = next(self._serials)
            mac = f"52:54:00:00:{serial // 256:02x}:{serial % 256:02x}"
            node = Node(f"n{serial:05}", hostname or f"node{serial}", mac, **facts)
            node.interfaces.append(Interface(1, "eth0", mac, self.boot_subnet, is_linked=True))
            self.nodes[node.system_id] = node
            return node

    def add_device(self, hostname: str, mac: str, owner: str, parent: str | None) -> Device:
        with self.lock:
            device = Device(f"d{next(self._serials):05}", hostname, mac, owner, parent)
            device.interfaces.append(Interface(1, "eth0", mac))
            self.devices[device.system_id] = device
            return device

    def hand_over(self, node: Node, user: str, status: Status, agent_name: str = "") -> Node:
        """Releases the node, and lets someone else take it."""
        with self.lock:
            self.finish_release(node)
            node.owner, node.status, node.agent_name = user, status, agent_name
            node.powered = status == Status.DEPLOYED
            return node

    def finish_release(self, node: Node) -> None:
        with self.lock:
            self._begin_releasing(node)
            if node.system_id in self._boots:
                boot, hardware = self._boots.pop(node.system_id)
                boot.join()
                hardware.power_off(node)
            node.status, node.owner, node.owner_data = Status.READY, None, {}
            node.powered, node.status_message = False, ""
            for interface in node.interfaces:
                interface.address = ""

    def close(self) -> None:
        for system_id in list(self._boots):
            self.finish_release(self.nodes[system_id])
        self.gateway.close()

    # Transport.

    def _authenticate(self, header: str) -> str:
        fields = {k: unquote(v) for k, v in re.findall(r'oauth_(\w+)="([^"]*)"', header)}
        needed = {"signature_method", "consumer_key", "token", "signature", "timestamp", "nonce"}
        if not header.startswith("OAuth ") or needed - set(fields):
            raise Refusal(401, "Forbidden")
        consumer_secret, joined, secret = fields["signature"].partition("&")
        user = self._keys.get(f"{fields['consumer_key']}:{fields['token']}:{secret}")
        if fields["signature_method"] != "PLAINTEXT" or consumer_secret or not joined or not user:
            raise Refusal(401, "Authorization Error: 'Invalid access token'")
        if abs(int(fields["timestamp"]) - time.time()) > CLOCK_TOLERANCE:
            raise Refusal(401, "Authorization Error: 'Expired timestamp'")
        if fields["nonce"] in self._nonces:
            raise Refusal(401, "Authorization Error: 'Nonce already used'")
        self._nonces.add(fields["nonce"])
        return user

    def _serve(self, request: Request) -> Reply:
        if self.tls_url:
            moved = {"Location": self.tls_url + request.target, "Content-Type": "text/html"}
            return Reply(301, b"<html><body>301 Moved Permanently</body></html>", moved)
        try:
            with self.lock:
                result = self._dispatch(request)
                body = json.dumps(result).encode()
        except Refusal as refusal:
            return refusal.reply
        if result is None:
            return Reply(204)
        return Reply(200, body, {"Content-Type": "application/json"})

    def _dispatch(self, request: Request) -> Any:
        path, _, query = request.target.partition("?")
        if not path.startswith(API) or not path.endswith("/"):
            raise Refusal(404, "<html><body>Not Found</body></html>")
        form = parse_qs(query, keep_blank_values=True)
        operation = form.pop("op", [""])[0]
        if request.method != "GET":
            is_form = request.headers.get("content-type") == "application/x-www-form-urlencoded"
            form = parse_qs(request.body.decode(), keep_blank_values=True) if is_form else {}
        if path == API + "version/":
            return {"version": self.version, "subversion": "", "capabilities": []}

        call = Call(self._authenticate(request.headers.get("authorization", "")), form)
        routes: dict[str, Callable[..., Any]] = {
            "GET users/ whoami": lambda call: {"username": call.user},
            "GET zones/ ": lambda call: [{"name": name} for name in self._zones()],
            "GET spaces/ ": self._list_spaces,
            "GET subnets/ ": lambda call: [subnet.to_json() for subnet in self.subnets],
            "GET static-routes/ ": self._list_routes,
            "GET machines/ ": lambda call: self._list(call, self.nodes.values()),
            "POST machines/ allocate": self._allocate,
            "POST machines/ release": self._release_many,
            r"GET machines/(\w+)/ ": lambda call, name: self._node(call, name).to_json(),
            r"DELETE machines/(\w+)/ ": self._delete,
            r"POST machines/(\w+)/ deploy": self._deploy,
            r"POST machines/(\w+)/ power_on": self._power_on,
            r"POST machines/(\w+)/ release": self._release,
            r"POST machines/(\w+)/ set_(?:workload_annotations|owner_data)": self._annotate,
            "GET devices/ ": lambda call: self._list(call, self.devices.values()),
            "POST devices/ ": self._create_device,
            r"DELETE devices/(\w+)/ ": self._delete_device,
            r"POST nodes/(\w+)/interfaces/ create_physical": self._create_interface,
            r"PUT nodes/(\w+)/interfaces/(\d+)/ ": self._update_interface,
            r"POST nodes/(\w+)/interfaces/(\d+)/ link_subnet": self._link_subnet,
        }
        if operation == "set_workload_annotations" and self._is_before(3, 0):
            routes = {}
        for pattern, handler in routes.items():
            if match := re.fullmatch(pattern, f"{request.method} {path[len(API) :]} {operation}"):
                return handler(call, *match.groups())
        raise Refusal(400, f"Unrecognised signature: method={request.method} op={operation}")

    def _is_before(self, *release: int) -> bool:
        return tuple(map(int, self.version.split(".")[:2])) < release

    def _may_use(self, call: Call, item: Node | Device) -> bool:
        """The only fence: agent names count for nothing."""
        return item.owner in (None, call.user) or call.user in self.admins

    def _lookup(self, call: Call, items: dict[str, Listed], system_id: str) -> Listed:
        if system_id not in items:
            raise Refusal(404, "No Node matches the given query.")
        if not self._may_use(call, items[system_id]):
            raise Refusal(403, "Forbidden")
        return items[system_id]

    def _node(self, call: Call, system_id: str, editing: bool = False) -> Node:
        node = self._lookup(call, self.nodes, system_id)
        if editing and node.locked:
            raise Refusal(403, "Cannot change the node because it is locked.")
        return node

    def _list(self, call: Call, items: Iterable[Listed]) -> list[dict[str, Any]]:
        """A missing filter matches everything, and an empty agent name matches nameless nodes."""
        negated = FILTERS - {"agent_name"} if self._is_before(3, 3) else FILTERS
        call.allow(*FILTERS, *SIZES, *(f"not_{key}" for key in negated))
        self._check_names(call)
        sizes = Call(call.user, {k: v for k, v in call.form.items() if k in {*SIZES, "tags"}})

        def matches(item: Listed) -> bool:
            values = item.filter_values()
            return (not isinstance(item, Node) or self._fits(sizes, item)) and all(
                bool(values[key.removeprefix("not_")] & set(wanted)) != key.startswith("not_")
                for key, wanted in call.form.items()
                if key not in sizes.form
            )

        return [item.to_json() for item in items if self._may_use(call, item) and matches(item)]

    # Zones and addresses.

    def _zones(self) -> list[str]:
        """There is always one called default, though large sites leave it empty."""
        return list(dict.fromkeys(["default", *(node.zone for node in self.nodes.values())]))

    def _free_address(self, subnet: Subnet) -> str:
        holders: list[Node | Device] = [*self.nodes.values(), *self.devices.values()]
        taken = {interface.address for holder in holders for interface in holder.interfaces}
        addresses = map(subnet.host, range(200, 250))
        if address := next((a for a in addresses if a not in taken), None):
            return address
        raise Refusal(503, "No more IPs available in subnet")

    # Machines.

    def _check_names(self, call: Call) -> None:
        tags = {tag for node in self.nodes.values() for tag in node.tags}
        for key, known in {"tags": tags, "zone": set(self._zones())}.items():
            if unknown := set(call.form.get(key, [])) - known:
                reason = f"No such {key.removesuffix('s')}(s): {', '.join(sorted(unknown))}."
                raise Refusal(400, json.dumps({key: [reason]}))

    def _fits(self, call: Call, node: Node) -> bool:
        values = node.filter_values()
        exact = {"name": "hostname", "system_id": "id"} | {k: k for k in ("arch", "zone", "pool")}
        excluded = {"not_tags": "tags", "not_in_zone": "zone", "not_in_pool": "pool"}
        spaces = {subnet.space for _, subnet in node.links}
        wanted = re.findall(r"\w+:space=([^;]+)", call.get("interfaces"))
        unwanted = [s.removeprefix("space:") for s in call.form.get("not_subnets", [])]
        return (
            all(call.get(key) in values[fact] for key, fact in exact.items() if call.get(key))
            and not any(values[fact] & set(call.form.get(k, [])) for k, fact in excluded.items())
            and set(call.form.get("tags", [])) <= set(node.tags)
            and set(map(self._space_named, wanted)) <= spaces
            and not set(map(self._space_named, unwanted)) & spaces
            and node.cpu_count >= int(call.get("cpu_count", "0"))
            and node.memory >= int(call.get("mem", "0"))
            and node.disk >= int(call.get("storage", "root:0").partition(":")[2])
        )

    def _allocate(self, call: Call) -> Any:
        """Not idempotent: a repeat takes a second node."""
        call.allow(*CONSTRAINTS, "agent_name", "comment")
        self._check_names(call)
        if len(call.get("agent_name")) > 255:
            raise Refusal(400, "The agent name is too long.")
        ready = [n for n in self.nodes.values() if n.status == Status.READY and self._fits(call, n)]
        if not ready:
            asked = {key: call.form[key] for key in sorted(CONSTRAINTS & set(call.form))}
            raise Refusal(409, f"No available machine matches constraints: {asked}")
        node = min(ready, key=lambda n: n.cpu_count + n.memory / 1024)
        self.hand_over(node, call.user, Status.ALLOCATED, call.get("agent_name"))
        self.changes.append(("allocate", node.system_id))
        return {**node.to_json(), "constraints_by_type": {}}

    def _deploy(self, call: Call, system_id: str) -> Any:
        """Takes a Ready node on the spot, and never looks at an Allocated one's agent name."""
        call.allow("user_data", "distro_series", "hwe_kernel", "comment", "agent_name")
        node = self._node(call, system_id, editing=True)
        series = call.get("distro_series", "noble")
        if node.status not in (Status.READY, Status.ALLOCATED):
            raise Refusal(409, f"Can't deploy a machine that is in the '{node.status.name}' state")
        if series not in self.images:
            reason = f"'{series}' is not a valid distro_series."
            raise Refusal(400, json.dumps({"distro_series": [reason]}))
        try:
            user_data = base64.b64decode(call.get("user_data"), validate=True)
        except binascii.Error:
            raise Refusal(400, "user_data is not base64") from None
        if node.status == Status.READY:
            self.hand_over(node, call.user, Status.ALLOCATED, call.get("agent_name"))
        node.status, node.status_message, node.powered = Status.DEPLOYING, "Powering on", True
        node.distro_series, node.user_data = series, user_data
        for interface, subnet in node.links:
            if not self.hardware or subnet != self.boot_subnet:
                interface.address = self._free_address(subnet)
        self.changes.append(("deploy", system_id))
        reply = node.to_json()
        if self.hardware:
            boot = threading.Thread(target=self._boot, args=(node, self.hardware))
            self._boots[system_id] = boot, self.hardware
            boot.start()
        return reply

    @staticmethod
    def _boot(node: Node, hardware: Hardware) -> None:
        try:
            hardware.boot(node)
            node.status, node.status_message = Status.DEPLOYED, "Deployed"
        except Exception as error:
            node.status, node.status_message = Status.FAILED_DEPLOYMENT, str(error)

    def _power_on(self, call: Call, system_id: str) -> Any:
        call.allow("user_data", "comment")
        node = self._node(call, system_id, editing=True)
        self.changes.append(("power_on", system_id))
        node.powered = True
        return node.to_json()

    def _begin_releasing(self, node: Node) -> None:
        node.status, node.agent_name = Status.RELEASING, ""
        self.devices = {k: d for k, d in self.devices.items() if d.parent != node.system_id}

    def _start_release(self, node: Node) -> None:
        self.changes.append(("release", node.system_id))
        if self.erase_on_release:
            node.status = Status.DISK_ERASING
        elif self.release_at_once:
            self.finish_release(node)
        else:
            self._begin_releasing(node)

    def _release(self, call: Call, system_id: str) -> Any:
        """Takes no precondition."""
        call.allow("comment", "erase", "secure_erase", "quick_erase", "force", "scripts")
        node = self._node(call, system_id, editing=True)
        if node.status.releasable:
            self._start_release(node)
        elif node.status not in (Status.READY, Status.RELEASING):
            raise Refusal(409, f"Machine cannot be released in its state ('{node.status.name}').")
        return node.to_json()

    def _release_many(self, call: Call) -> list[str]:
        """One node that cannot be released stops them all."""
        ids = call.form.get("machines", [])
        if unknown := set(ids) - set(self.nodes):
            raise Refusal(400, f"Unknown machine(s): {sorted(unknown)}.")
        nodes = [self._node(call, system_id, editing=True) for system_id in ids]
        nodes = [node for node in nodes if node.status != Status.READY]
        if not all(node.status.releasable for node in nodes):
            raise Refusal(409, "Machine(s) cannot be released in their current state.")
        for node in nodes:
            self._start_release(node)
        return [node.system_id for node in nodes]

    def _delete(self, call: Call, system_id: str) -> None:
        del self.nodes[self._node(call, system_id, editing=True).system_id]
        self.changes.append(("delete", system_id))

    def _annotate(self, call: Call, system_id: str) -> Any:
        node = self._node(call, system_id, editing=True)
        if node.owner != call.user:
            raise Refusal(409, "Can't set workload annotations: the machine is not yours.")
        if not all(re.fullmatch(r"[\w.-]+", key) for key in call.form):
            raise Refusal(400, "Invalid character in key name")
        merged = node.owner_data | {key: call.get(key) for key in call.form}
        node.owner_data = {key: value for key, value in merged.items() if value}
        self.changes.append(("annotate", system_id))
        return node.to_json()

    # Devices.

    def _create_device(self, call: Call) -> Any:
        call.allow("hostname", "mac_addresses", "parent", "domain")
        hostname, mac = call.get("hostname"), call.get("mac_addresses")
        others: list[Node | Device] = [*self.nodes.values(), *self.devices.values()]
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,62}", hostname):
            raise Refusal(400, json.dumps({"hostname": ["Not a valid host name."]}))
        if not re.fullmatch(r"([0-9a-f]{2}:){5}[0-9a-f]{2}", mac):
            raise Refusal(400, json.dumps({"mac_addresses": ["Not a valid MAC address."]}))
        if any(other.hostname == hostname or other.mac == mac for other in others):
            raise Refusal(400, "A node with this host name or MAC address already exists.")
        if call.get("parent") and call.get("parent") not in self.nodes:
            raise Refusal(400, json.dumps({"parent": ["Select a valid choice."]}))
        device = self.add_device(hostname, mac, call.user, call.get("parent") or None)
        self.changes.append(("create", device.system_id))
        return device.to_json()

    def _create_interface(self, call: Call, system_id: str) -> Any:
        call.allow("name", "vlan", "mac_address", "mtu")
        interfaces = self._lookup(call, self.devices, system_id).interfaces
        name, mac = call.get("name"), call.get("mac_address")
        if any(other.name == name or other.mac == mac for other in interfaces):
            raise Refusal(400, json.dumps({"mac_address": ["This is already in use."]}))
        interfaces.append(Interface(len(interfaces) + 1, name, mac, self._vlan(call)))
        return interfaces[-1].to_json(interfaces)

    def _update_interface(self, call: Call, system_id: str, number: str) -> Any:
        call.allow("name", "vlan")
        interface = self._lookup(call, self.devices, system_id).interfaces[int(number) - 1]
        interface.name, interface.vlan_of = call.get("name"), self._vlan(call)
        return interface.to_json([])

    def _link_subnet(self, call: Call, system_id: str, number: str) -> Any:
        """Only a subnet of the interface's VLAN will do, and a repeat takes another address."""
        call.allow("mode", "subnet")
        interface = self._lookup(call, self.devices, system_id).interfaces[int(number) - 1]
        subnet = interface.vlan_of
        if call.get("mode") != "STATIC" or not subnet or call.get("subnet") != str(subnet.id):
            raise Refusal(400, json.dumps({"subnet": ["Select a valid choice."]}))
        interface.is_linked, interface.address = True, self._free_address(subnet)
        self.changes.append(("link", system_id))
        return interface.to_json([])

    def _delete_device(self, call: Call, system_id: str) -> None:
        del self.devices[self._lookup(call, self.devices, system_id).system_id]
        self.changes.append(("delete", system_id))
