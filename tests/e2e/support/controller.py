"""A controller and its models."""

import itertools
import subprocess
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from . import processes
from .charms import Probe
from .client import NO_CHARMHUB, REPO, Argument, Client, Commands, Result
from .rpc import Rpc
from .waiting import eventually


class Controller(Commands):
    """Bootstraps a controller, which lasts until its client is closed."""

    def __init__(
        self, client: Client, name: str = "local", *bootstrap_args: Argument, cloud: str = "local"
    ) -> None:
        self.client = client
        self.name = name
        self.directory = client.data / "local" / name
        self._serials = itertools.count(1)
        settings = (f"charmhub-url={NO_CHARMHUB}", *client.defaults)
        defaults = (f"--model-default={setting}" for setting in settings)
        client.run("bootstrap", cloud, name, *defaults, *bootstrap_args)

    def start(self, *args: Argument, **options: Any) -> "subprocess.Popen[str]":
        return self.client.start(*args, **options)

    def client_file(self, name: str) -> Any:
        """This controller's entry in controllers.yaml, accounts.yaml or models.yaml."""
        return yaml.safe_load((self.client.data / name).read_text())["controllers"][self.name]

    @property
    def pid(self) -> int:
        return int((self.directory / "controller.pid").read_text())

    @property
    def address(self) -> str:
        return str(self.client_file("controllers.yaml")["api-endpoints"][0])

    @property
    def ca_cert(self) -> str:
        return str(self.client_file("controllers.yaml")["ca-cert"])

    @property
    def password(self) -> str:
        return str(self.client_file("accounts.yaml")["password"])

    def model(self, name: str = "default") -> "Model":
        return Model(self, name)

    def add_model(self, name: str = "", *args: Argument) -> "Model":
        name = name or f"test{next(self._serials)}"
        # A bootstrap's defaults hold only for its own cloud.
        settings = (f"--config={setting}" for setting in self.client.defaults)
        self.run("add-model", "--no-switch", *settings, name, *args)
        return self.model(name)

    def rpc(self, path: str = "/api", login: bool = True) -> Rpc:
        connection = Rpc(self.address, self.ca_cert, path)
        if login:
            connection.login("user-admin", self.password)
        return connection


class Model(Commands):
    """Runs commands with $JUJU_MODEL set to one model."""

    def __init__(self, controller: Controller, name: str) -> None:
        self.controller = controller
        self.client = controller.client
        self.name = name
        self.uuid = str(controller.client_file("models.yaml")["models"][f"admin/{name}"]["uuid"])

    def start(
        self, *args: Argument, env: Mapping[str, str] | None = None, **options: Any
    ) -> "subprocess.Popen[str]":
        env = {"JUJU_MODEL": f"{self.controller.name}:{self.name}", **(env or {})}
        return self.client.start(*args, env=env, **options)

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.client.share / "probe" / self.uuid)

    def deploy(self, charm: str | Path, *args: Argument) -> Result:
        """Deploys a path, or by name a charm of tests/charms or charms."""
        if isinstance(charm, str):
            test_charm = REPO / "tests/charms" / charm
            charm = test_charm if test_charm.exists() else REPO / "charms" / charm
        return self.run("deploy", self.client.reachable(charm), *args)

    def wait(self, timeout: int = 60) -> None:
        """Returns once the model has settled."""
        self.run("wait", "--timeout", f"{timeout}s", timeout=timeout + 30)

    def status(self, *filters: str) -> Any:
        return self.json("status", *filters)

    def wait_for(self, check: Callable[[Any], object], what: str = "", timeout: float = 30) -> Any:
        """Returns the first status that passes check. A missing key counts as not yet."""

        def passing_status() -> Any:
            status = self.status()
            try:
                return status if check(status) else None
            except KeyError:
                return None

        return eventually(passing_status, what or "a status", timeout)

    def units(self, application: str = "") -> dict[str, Any]:
        """The status of each unit, subordinates included, by name."""
        units: dict[str, Any] = {}
        for app in self.status()["applications"].values():
            for name, unit in app.get("units", {}).items():
                units |= {name: unit, **unit.get("subordinates", {})}
        return {n: u for n, u in units.items() if application in ("", n.partition("/")[0])}

    def unit(self, name: str) -> Any:
        return self.units()[name]

    def exec(self, target: str | int, script: str) -> str:
        """The output of a shell script, run on a unit (web/0) or a machine (0)."""
        flag = "--machine" if str(target)[0].isdigit() else "--unit"
        (task,) = self.json("exec", flag, target, "--", script).values()
        return str(task["results"].get("stdout", ""))

    def debug_log(self, *args: Argument) -> str:
        return self.run("debug-log", "--replay", "--no-tail", *args).stdout

    def rpc(self, login: bool = True) -> Rpc:
        return self.controller.rpc(f"/model/{self.uuid}/api", login)

    def supervisor_pid(self, machine: str | int) -> int:
        """The host's PID for a machine's PID 1. Works while the controller is down."""
        conf = f"root/var/lib/juju/agents/machine-{str(machine).replace('/', '-')}/agent.conf"

        def find() -> int | None:
            pids = self.client.sandboxes()
            return next((pid for pid in pids if self.uuid in processes.read_proc(pid, conf)), None)

        return eventually(find, f"the sandbox of machine {machine}")

    def agent_pid(self, machine: str | int) -> int:
        """Waits for the agent, if its supervisor is about to restart it."""
        supervisor = self.supervisor_pid(machine)
        return eventually(lambda: processes.agents(supervisor), f"machine {machine}'s agent")[0]

    def machine_path(self, machine: str | int, path: str) -> Path:
        """Where the host sees a file of a running machine."""
        return Path(f"/proc/{self.supervisor_pid(machine)}/root", path.lstrip("/"))

    def describe(self) -> str:
        """Status and log, for a failure's report."""
        commands = [
            ("status", "--relations"),
            ("debug-log", "--no-tail", "--lines", "100"),
        ]
        return "\n".join(str(self.run(*args, check=False, timeout=10)) for args in commands)

    def destroy(self) -> None:
        """Does nothing if the test has destroyed the model itself."""
        self.probe.reset()
        if f"admin/{self.name}" in self.controller.client_file("models.yaml")["models"]:
            self.controller.run("destroy-model", self.name, "--no-prompt", "--force", "--no-wait")
