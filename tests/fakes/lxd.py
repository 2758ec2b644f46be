"""A stand-in for LXD, for what the lab's cannot show: virtual machines, and public image servers.

It is written from LXD's source. Nothing runs in its instances, and it fetches nothing.
"""

import hashlib
import json
import platform
import re
import socket
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from .gateway import Gateway, Reply, Request

Object = dict[str, Any]

VIRTUAL = "virtual-machine"
STOPPED, RUNNING = 102, 103
PROFILE = {
    "name": "default",
    "config": {},
    "devices": {
        "root": {"type": "disk", "path": "/", "pool": "default"},
        "eth0": {"type": "nic", "name": "eth0", "network": "lxdbr0"},
    },
}


class Refusal(Exception):
    def __init__(self, status: int, text: str) -> None:
        self.status, self.text = status, text


class Lxd:
    def __init__(self, path: Path, server: str = "lxd") -> None:
        self.server = server
        self.endpoint = f"unix://{path}"
        self.pulls: list[Object] = []
        self.objects: dict[str, Object] = {"/profiles/default": PROFILE}
        self._booting: dict[str, int] = {}
        self.gateway = Gateway(socket.create_server(str(path), family=socket.AF_UNIX), self._answer)

    def all(self, collection: str) -> list[Object]:
        return [v for k, v in list(self.objects.items()) if k.startswith(f"/{collection}/")]

    def _answer(self, request: Request) -> Reply:
        path = unquote(urlsplit(request.target).path).removeprefix("/1.0")
        is_json = request.headers.get("content-type") == "application/json"
        try:
            result = self._route(request.method, path, json.loads(request.body) if is_json else {})
        except Refusal as refusal:
            error = {"type": "error", "error": refusal.text, "error_code": refusal.status}
            return Reply(refusal.status, json.dumps(error).encode())
        return Reply(200, json.dumps({"type": "sync", "metadata": result}).encode())

    def _get(self, path: str) -> Object:
        if path not in self.objects:
            raise Refusal(404, "not found")
        return self.objects[path]

    def _route(self, method: str, path: str, body: Object) -> Any:
        if inside := re.fullmatch(r"(/instances/[^/]+)/(state|files|exec)", path):
            return self._enter(self._get(inside[1]), method, inside[2], body)
        match method, path:
            case "GET", "":
                return {"environment": {"server": self.server, "server_name": "stand-in"}}
            case "GET", "/instances" | "/profiles" | "/networks" | "/storage-pools":
                return self.all(path[1:])
            case "POST", "/images":
                return self._pull(body["source"])
            case "POST", "/instances":
                return self._create(body)
            case "POST", _:
                return self.objects.setdefault(f"{path}/{body['name']}", body)
            case "DELETE", _:
                self._get(path)
                return self.objects.pop(path)
        return self._get(path)

    def _pull(self, source: Object) -> Object:
        self.pulls.append(source)
        fingerprint = hashlib.sha256(json.dumps(source).encode()).hexdigest()
        image = {"architecture": platform.machine(), "type": source["image_type"]}
        self.objects[f"/images/{fingerprint}"] = image
        return {"metadata": {"fingerprint": fingerprint}}

    def _create(self, body: Object) -> Object:
        if self._get(f"/images/{body['source']['fingerprint']}")["type"] != body["type"]:
            raise Refusal(400, "Requested image's type doesn't match instance type")
        if body["type"] == VIRTUAL and "security.nesting" in body["config"]:
            raise Refusal(400, '"security.nesting" isn\'t supported for virtual machines')
        if body["type"] == VIRTUAL and any(d["type"] == "proxy" for d in body["devices"].values()):
            raise Refusal(400, "Only NAT mode is supported for proxies on VM instances")
        body["config"]["volatile.eth0.hwaddr"] = "00:16:3e:00:00:01"
        self.objects[f"/instances/{body['name']}"] = body | {
            "status_code": STOPPED,
            "architecture": platform.machine(),
            "expanded_config": body["config"],
            "expanded_devices": self._get("/profiles/default")["devices"] | body["devices"],
        }
        return {}

    def _enter(self, instance: Object, method: str, what: str, body: Object) -> Object:
        name, is_virtual = instance["name"], instance["type"] == VIRTUAL
        if method == "PUT":
            instance["status_code"] = RUNNING if body["action"] == "start" else STOPPED
            self._booting[name] = 2 if is_virtual else 0  # looks at its state
            return {}
        if self._booting[name] and what == "state":
            self._booting[name] -= 1
            return {"processes": -1}
        if self._booting[name]:
            raise Refusal(500, "VM agent isn't currently running")
        if what != "state":
            return {"metadata": {"return": 0}}
        address = {"family": "inet", "address": "192.0.2.7", "scope": "global"}
        nic = {"hwaddr": instance["config"]["volatile.eth0.hwaddr"], "addresses": [address]}
        return {"processes": 9, "network": {"enp5s0" if is_virtual else "eth0": nic}}

    def close(self) -> None:
        self.gateway.close()
