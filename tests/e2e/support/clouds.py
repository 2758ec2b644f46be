"""Each cloud as the conformance suite sees it: from outside, and never through Geas."""

import base64
import contextlib
import copy
import functools
import http.client
import json
import os
import re
import secrets
import socket
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from fakes.gateway import Gateway, Reply, Request
from fakes.maas import Hardware, Maas, Node, Status

from . import processes
from .client import Argument, Client
from .controller import Controller, Model
from .lab import BASE, Lab
from .rpc import Rpc
from .system import SystemClient, remove_cgroup
from .waiting import eventually

MAAS_USER = "operator"


def crash(controller: Controller) -> None:
    """Kills a local controller so that it stays down."""
    daemon = controller.pid
    processes.kill(int(processes.status_field(daemon, "PPid")[0]))
    processes.kill(daemon)


def add_cloud(controller: Controller, name: str, cloud: Any, credential: Any = None) -> None:
    path = controller.client.home / "added.yaml"
    path.write_text(json.dumps({"clouds": {name: cloud}}))
    controller.run("add-cloud", name, "-f", path, "--controller", controller.name)
    if credential:
        path.write_text(json.dumps({"credentials": {name: {"key": credential}}}))
        controller.run("add-credential", name, "-f", path, "--controller", controller.name)


def audit(controller: Controller) -> dict[str, set[str]]:
    """The instances and volumes of each standing that has any."""
    report = controller.json("audit", "-c", controller.name)
    return {
        standing: {item.get("instance-id") or item.get("volume-id") for item in items}
        for standing, items in report.items()
        if items
    }


def instance_of(model: Model, machine: str = "0") -> str:
    """Waits for it. A try that has failed is repeated at once, to save waiting out its back-off."""

    def recorded() -> str | None:
        status = model.status()["machines"][machine]
        if status["machine-status"]["current"] == "provisioning error":
            model.run("retry-provisioning", machine, check=False)
        return None if status["instance-id"] == "pending" else str(status["instance-id"])

    return eventually(recorded, f"the instance of machine {machine}", 120)


def await_removal(model: Model, machine: str = "0") -> None:
    def gone() -> bool:
        model.run("retry-provisioning", machine, check=False)
        return machine not in model.status()["machines"]

    eventually(gone, f"machine {machine} to go", 120)


@contextlib.contextmanager
def as_agent(model: Model, node: Node) -> Iterator[Rpc]:
    """Logs in as machine 0, with the password from its node's user data."""
    script = base64.b64decode(yaml.safe_load(node.user_data)["write_files"][0]["content"]).decode()
    (password,) = re.findall(r'"password": ?"(\w+)"', script)
    with model.rpc(login=False) as agent:
        agent.login("machine-0", password)
        yield agent


class Cloud(ABC):
    name: str
    settings: tuple[str, ...] = ()
    # Local has neither a gateway nor requests to match.
    gateway: Gateway
    create_request: str
    destroy_request: str
    list_request: str

    def __init__(self, client: Client) -> None:
        self.client = client
        self._strangers: dict[str, object] = {}

    def controller(self, name: str = "local") -> Controller:
        """A local controller that knows this cloud."""
        return Controller(self.client, name)

    def model(self, controller: Controller, name: str = "work") -> Model:
        return controller.add_model(name, self.name, "-c", controller.name, *self.settings)

    @abstractmethod
    def snapshot(self) -> dict[str, object]:
        """For each instance, whatever would change if it were touched."""

    @abstractmethod
    def _make_strangers(self, model: Model) -> list[str]: ...

    @abstractmethod
    def _take_over(self, instance: str) -> None: ...

    @abstractmethod
    def delete(self, instance: str) -> None: ...

    def protect(self, *instances: str) -> set[str]:
        snapshot = self.snapshot()
        self._strangers |= {name: snapshot[name] for name in instances}
        return set(instances)

    def add_strangers(self, model: Model) -> set[str]:
        """Instances that Geas did not make, as like the model's as the cloud allows."""
        return self.protect(*self._make_strangers(model))

    def take_over(self, instance: str) -> None:
        """Our instance goes, and a stranger's gets its ID."""
        self._take_over(instance)
        self.protect(instance)

    def assert_holds(self, *ours: str) -> None:
        """The bar: no stranger touched, and nothing leaked."""
        snapshot = self.snapshot()
        assert {name: snapshot.get(name) for name in self._strangers} == self._strangers
        assert set(snapshot) - set(self._strangers) == set(ours)


class LocalCloud(Cloud):
    name = "local"

    def _records(self) -> dict[str, Path]:
        return {path.stem: path for path in self.client.data.glob("local/*/machines/*.json")}

    def snapshot(self) -> dict[str, object]:
        return {
            name: (path.read_text(), self._pids(name)) for name, path in self._records().items()
        }

    def _pids(self, instance: str) -> list[int]:
        pids = self.client.sandboxes()
        return [pid for pid in pids if f"/{instance}/" in processes.read_proc(pid, "mountinfo")]

    def _make_strangers(self, model: Model) -> list[str]:
        path = model.controller.directory / f"machines/juju-{model.uuid[-6:]}-7-000000.json"
        keys = ("controller-uuid", "token", "tag", "hostname", "address", "agent-conf")
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(dict.fromkeys(keys, "theirs") | {"model-uuid": model.uuid}))
        owner = model.controller.directory.stat()
        for made in (path.parent, path):
            os.chown(made, owner.st_uid, owner.st_gid)
        return [path.stem]

    def _take_over(self, instance: str) -> None:
        path = self._records()[instance]
        theirs = {"controller-uuid": "theirs", "token": "theirs"}
        path.write_text(json.dumps(json.loads(path.read_text()) | theirs))

    def delete(self, instance: str) -> None:
        for pid in self._pids(instance):
            processes.kill(pid)
        path = self._records()[instance]
        path.with_suffix("").rename(self.client.root / instance)
        path.unlink()


class SystemCloud(LocalCloud):
    """Any trace of a machine counts as an instance: a file, a cgroup, a process or a hold."""

    name = "system"
    settings = SystemClient.model_settings
    client: SystemClient

    def _traces(self) -> dict[str, dict[str, set[Any]]]:
        traces: dict[str, dict[str, set[Any]]] = defaultdict(lambda: defaultdict(set))
        for name, path in self._records().items():
            traces[name]["record"].add(path.read_text())
        for path in self.client.data.glob("local/*/machines/*/"):
            traces[path.name]["directory"].add(path)
        for cgroup in self.client.machine_cgroups():
            traces[cgroup.name.removeprefix("geas-")]["cgroups"].add(cgroup)
        for hold in self.client.data.glob("images/trees/*/holds/*"):
            traces[hold.readlink().stem]["holds"].add(hold)
        for name, pid in self.client.keepers():
            traces[name]["keepers"].add(pid)
            traces[name]["init"].update(self._pids(name))
        return traces

    def _pids(self, instance: str) -> list[int]:
        """Its PID 1."""
        keepers = [pid for name, pid in self.client.keepers() if name == instance]
        children = [pid for keeper in keepers for pid in processes.children(keeper)]
        return [pid for pid in children if processes.status_field(pid, "NSpid")[-1:] == ["1"]]

    def snapshot(self) -> dict[str, object]:
        return dict(self._traces())

    def delete(self, instance: str) -> None:
        traces = self._traces()[instance]
        for keeper in traces["keepers"]:
            processes.kill(keeper)
        for cgroup in traces["cgroups"]:
            eventually(functools.partial(remove_cgroup, cgroup), f"{cgroup} to empty")
        super().delete(instance)
        for hold in traces["holds"]:
            hold.unlink()

    def assert_holds(self, *ours: str) -> None:
        super().assert_holds(*ours)
        # A kind of trace that running machines lacked could never show a leak.
        for name in ours:
            kinds = {kind for kind, found in self._traces()[name].items() if found}
            assert kinds == {"record", "directory", "cgroups", "holds", "keepers", "init"}
            assert self.client.ways_out()
        if not self.client.keepers():
            eventually(lambda: not self.client.ways_out(), "slirp4netns to end")


class MaasCloud(Cloud):
    """The stand-in. Strangers use the same key as Geas."""

    name = "metal"
    create_request = r"POST .*op=allocate"
    destroy_request = r"POST .*op=release"
    list_request = r"GET .*/machines/(\?agent_name=.*)?$"

    def __init__(
        self, client: Client, listener: socket.socket | None = None, behind: Hardware | None = None
    ) -> None:
        super().__init__(client)
        self.maas = Maas(listener or socket.create_server(("127.0.0.1", 0)), behind)
        self.gateway = self.maas.gateway
        self.key = self.maas.add_key(MAAS_USER)
        for _ in range(4):
            self.maas.add_node()

    def controller(self, name: str = "local", *args: Argument) -> Controller:
        controller = Controller(self.client, name, *args)
        self.add_to(controller, self.name, self.maas.url, self.key)
        return controller

    def write_client_files(self) -> None:
        files = {
            "clouds": {"type": "maas", "auth-types": ["oauth1"], "endpoint": self.maas.url},
            "credentials": {"key": {"auth-type": "oauth1", "maas-oauth": self.key}},
        }
        for name, entry in files.items():
            (self.client.data / f"{name}.yaml").write_text(json.dumps({name: {self.name: entry}}))

    @staticmethod
    def add_to(controller: Controller, name: str, endpoint: str, key: str) -> None:
        credential = {"auth-type": "oauth1", "maas-oauth": key}
        add_cloud(controller, name, {"type": "maas", "endpoint": endpoint}, credential)

    def snapshot(self) -> dict[str, object]:
        with self.maas.lock:
            assert ("delete", "n") not in [(op, name[0]) for op, name in self.maas.changes]
            return {name: copy.deepcopy(n) for name, n in self.maas.nodes.items() if n.owner}

    def _make_strangers(self, model: Model) -> list[str]:
        ways = [(Status.DEPLOYED, ""), (Status.ALLOCATED, ""), (Status.DEPLOYED, model.uuid)]
        nodes = [self.maas.hand_over(self.maas.add_node(), MAAS_USER, *way) for way in ways]
        nodes[-1].owner_data = {"juju-model-uuid": model.uuid}
        return [node.system_id for node in nodes]

    def _take_over(self, instance: str) -> None:
        self.maas.hand_over(self.maas.nodes[instance], MAAS_USER, Status.ALLOCATED)

    def delete(self, instance: str) -> None:
        del self.maas.nodes[instance]

    def close(self) -> None:
        self.maas.close()


class LxdCloud(Cloud):
    """The lab's real LXD, through a gateway. Other tests' containers count as strangers."""

    name = "lab"
    create_request = r"POST /1.0/instances$"
    destroy_request = r"DELETE /1.0/instances/[^/]+$"
    list_request = r"GET /1.0/instances\?recursion"

    def __init__(self, client: Client, lab: Lab) -> None:
        super().__init__(client)
        self.lab = lab
        self.settings = ("--config", f"default-base={BASE}", "--config", f"lxd-image={lab.image}")
        self._socket = client.root / "lxd.socket"
        self.definition = {"type": "lxd", "endpoint": f"unix://{self._socket}"}
        listener = socket.create_server(str(self._socket), family=socket.AF_UNIX)
        self.gateway = Gateway(listener, self._forward)
        self._before = self.protect(*self.snapshot())
        self._profiles = lab.names("profiles")

    def _forward(self, request: Request) -> Reply:
        link = http.client.HTTPConnection("lxd")
        link.sock = socket.socket(socket.AF_UNIX)
        try:
            link.sock.connect(self.lab.socket)
            link.request(request.method, request.target, request.body, request.headers)
            reply = link.getresponse()
            tag = reply.getheader("ETag")
            return Reply(reply.status, reply.read(), {"ETag": tag} if tag else {})
        finally:
            link.close()

    def controller(self, name: str = "local") -> Controller:
        controller = Controller(self.client, name)
        add_cloud(controller, self.name, self.definition)
        return controller

    def snapshot(self) -> dict[str, object]:
        instances = self.lab.query("/1.0/instances?recursion=1")
        return {i["name"]: (i["created_at"], i["status"], i["config"]) for i in instances}

    def _make_strangers(self, model: Model) -> list[str]:
        names = [f"theirs-{secrets.token_hex(3)}", f"juju-{model.uuid[-6:]}-7"]
        for name in names:
            self.lab.lxc("init", "--empty", name, "-c", f"user.juju-model-uuid={model.uuid}")
        return names

    def _take_over(self, instance: str) -> None:
        self.delete(instance)
        self.lab.lxc("init", "--empty", instance)

    def delete(self, instance: str) -> None:
        self.lab.lxc("delete", "--force", instance)

    def new_profiles(self) -> set[str]:
        return self.lab.names("profiles") - self._profiles

    def close(self) -> None:
        self.gateway.close()
        for instance in self.lab.names() - self._before:
            self.delete(instance)
        for profile in self.new_profiles():
            self.lab.lxc("profile", "delete", profile)
