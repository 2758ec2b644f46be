"""What a scenario can do. Most methods keep what they saw, under a key, as an observation."""

import contextlib
import json
import re
import secrets
import shlex
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from fakes.charmhub import Charmhub
from support import build_charm
from support.charms import pack_charm
from support.client import Result
from support.rpc import Rpc, RpcError

from .hosts import Host
from .scrub import Scrubber
from .sides import CONTROLLER, PATIENCE, Geas, Juju

Observation = dict[str, Any]

DISPATCH = Path(__file__).with_name("dispatch")
MANIFEST = {"bases": [{"name": "ubuntu", "channel": "22.04", "architectures": ["amd64"]}]}
RUN_CASES = """
for case in /srv/trace/cases/*.sh; do
    { . "$case"; } >"$case.stdout" 2>"$case.stderr" </dev/null
    echo $? >"$case.exit"
done
"""


class Stage:
    """A new model, which is the current one, and a Charmhub of its own with nothing in it."""

    def __init__(self, side: Geas, cleanup: contextlib.ExitStack) -> None:
        self.observations: dict[str, Observation] = {}
        self.home = side.client.home  # where commands run
        self.data = side.client.data  # $JUJU_DATA
        self.hosts: list[Host] = []
        self.hub = cleanup.enter_context(Charmhub())
        # Of one length with what it is scrubbed to, so that tables keep their columns.
        self.model = f"cmp{secrets.token_hex(2)}"
        self._side = side
        self._cleanup = cleanup
        self._scrubber = Scrubber()
        self._orders: dict[str, str] = {}
        self._hooks_seen: dict[Path, int] = {}
        self._connections: dict[str, Rpc] = {}

        self._address = side.client_file("controllers.yaml")["api-endpoints"][0]
        self._scrubber.add_text(self._address.partition(":")[0], "<controller-address>")
        self._scrubber.add_text(self.model, "compare")
        self._scrubber.add_text(str(side.client.root), "<client>")
        self._scrubber.add_text(self.hub.address, "<hub>")
        self._bring_hub_to_controller()
        side.client.env["CHARMHUB_URL"] = self.hub.url
        self.do(f"add-model {self.model} --config charmhub-url={self.hub.url}")
        self.model_uuid = self.json("show-model")[self.model]["model-uuid"]

    def _bring_hub_to_controller(self) -> None:
        lab = self._side.lab
        wanted = self._address.partition(":")[0]
        leases = lab.query(f"/1.0/networks/{lab.env['LXD_LAB_BRIDGE']}/leases")
        host = next(lease["hostname"] for lease in leases if lease["address"] == wanted)
        ends = [f"{end}=tcp:{self.hub.address}" for end in ("listen", "connect")]
        lab.lxc("config", "device", "add", host, self.model, "proxy", "bind=instance", *ends)
        self._cleanup.callback(lab.lxc, "config", "device", "remove", host, self.model)
        self._scrubber.add_text(host, "<controller-host>")
        self._controller_host = host

    # --- Setting up: none of these makes an observation -------------------------------------

    def machines(self, count: int) -> None:
        """Adds that many hosts to the model. The manual cloud has no other machines to give."""
        for _ in range(count):
            host = self._side.hosts.launch()
            self._scrubber.add_text(host.address, f"<address{len(self.hosts)}>")
            self._scrubber.add_text(host.name, f"<host{len(self.hosts)}>")
            self.hosts.append(host)
            self.do(f"add-machine ssh:root@{host.address}")
        self._write_orders()
        self.settle()

    def charm(
        self,
        name: str,
        scripts: Mapping[str, str] | None = None,
        files: Mapping[str, str | bytes] | None = None,
        **metadata: Any,
    ) -> Path:
        """Writes ./NAME and ./NAME.charm, and gives the latter. `scripts` are bash, by hook."""
        shutil.rmtree(self.home / name, ignore_errors=True)
        contents: dict[str, str | bytes] = {
            "dispatch": DISPATCH.read_text(),
            "manifest.yaml": yaml.safe_dump(MANIFEST),
            **{f"scripts/{hook}": script for hook, script in (scripts or {}).items()},
            **(files or {}),
        }
        directory = build_charm(self.home, name, files=contents, **metadata)
        return pack_charm(directory, self.home / f"{name}.charm")

    def on_hook(self, application: str, hook: str, script: str) -> None:
        """From now on the hook runs this too, under bash, and fails if it does."""
        self._orders[f"{application}.{hook}"] = script
        self._write_orders()

    def _write_orders(self) -> None:
        for host in self.hosts:
            for name, script in self._orders.items():
                (host.trace / "orders" / name).write_text(script)

    def scrub(self, pattern: str, replacement: str) -> None:
        """For what differs from run to run, and that scrub.py does not know."""
        self._scrubber.add(pattern, replacement)

    def do(self, line: str, *, check: bool = True, **options: Any) -> Result:
        """Runs a command, which must succeed. Options are `stdin` and `env`."""
        return self._side.client.run(*shlex.split(line), check=check, timeout=PATIENCE, **options)

    def json(self, line: str) -> Any:
        return json.loads(self.do(f"{line} --format json").stdout)

    def shell(self, host: int, script: str) -> str:
        """Runs a script as root on the host of that number, outside any hook."""
        return self._side.lab.shell(self.hosts[host].name, script)

    def controller_shell(self, script: str) -> str:
        """The same on the controller's host."""
        return self._side.lab.shell(self._controller_host, script)

    @property
    def controller_address(self) -> str:
        return str(self._address.partition(":")[0])

    @property
    def is_juju(self) -> bool:
        return isinstance(self._side, Juju)

    def destroy_model(self) -> None:
        """For a controller that is borrowed, and so stays."""
        destroy = f"destroy-model {CONTROLLER}:{self.model} --no-prompt --destroy-storage"
        self.do(f"{destroy} --force --no-wait --timeout 1s", check=False)

    # --- Observing --------------------------------------------------------------------------

    def note(self, key: str, **parts: Any) -> None:
        """Keeps an observation. A key that comes again is numbered."""
        key = self._scrubber(key)
        unique, count = key, 1
        while unique in self.observations:
            count += 1
            unique = f"{key} #{count}"
        self.observations[unique] = {
            name: self._scrubber(part) if isinstance(part, str) else part
            for name, part in parts.items()
            if part != ""
        }

    def run(self, line: str, label: str = "", **options: Any) -> Result:
        """A command's exit status and streams. `label` goes before the line, in the key."""
        done = self.do(line, check=False, **options)
        key = f"{label}: {line}" if label else line
        # Juju pads the last column of its tables.
        stdout, stderr = (re.sub(r" +\n", "\n", text) for text in (done.stdout, done.stderr))
        self.note(key, exit=done.returncode, stdout=stdout, stderr=stderr)
        return done

    def read(self, line: str, label: str = "", formats: Iterable[str] = ("json", "yaml")) -> None:
        """A command in its default format, and in those."""
        self.run(line, label)
        for name in formats:
            self.run(f"{line} --format {name}", label)

    def connect(self, name: str, model_uuid: str = "") -> None:
        """Opens a connection that has not logged in, which `api` then knows by that name."""
        path = f"/model/{model_uuid}/api" if model_uuid else "/api"
        ca_cert = self._side.client_file("controllers.yaml")["ca-cert"]
        rpc = Rpc(self._address, ca_cert, path, PATIENCE)
        self._connections[name] = self._cleanup.enter_context(rpc)

    def log_in(self, name: str, user: str, password: str) -> None:
        self._connections[name].login(f"user-{user}", password, **{"client-version": "3.6.0"})

    def rpc(self, on: str = "model") -> Rpc:
        """The connection that `api` uses. What is called on it directly makes no observation."""
        if on not in self._connections:
            self.connect(on, "" if on == "controller" else self.model_uuid)
            self.log_in(on, "admin", self._side.client_file("accounts.yaml")["password"])
        return self._connections[on]

    def api(self, method: str, params: Any = None, *, on: str = "model", **frame: Any) -> Any:
        """The reply to "Facade.Method", as admin, `on` the model or the controller.

        It is called at the newest version that the controller has, unless `version` is given.
        """
        try:
            reply = self.rpc(on).call(method, params, **frame)
        except RpcError as error:
            reply = {"call-error": error.message, "call-error-code": error.code}
        key = f"{method} {json.dumps(params)}" if params else method
        if on not in ("model", "controller"):
            key = f"{on}: {key}"
        self.note(key, reply=json.dumps(reply, sort_keys=True))
        return reply

    def _traces(self) -> dict[Path, list[str]]:
        paths = [path for host in self.hosts for path in host.trace.glob("*.hooks")]
        return {path: path.read_text().splitlines() for path in paths}

    def settle(self, label: str = "", *, ordered: bool = True) -> dict[str, list[str]]:
        """Waits, and gives each unit's hooks since the last wait. With a label, they are kept.

        Where the order and number of hooks are a race, `ordered=False` keeps only which ran.
        """
        self._side.settle(f"{CONTROLLER}:{self.model}", self._traces)
        hooks = {}
        for path, lines in self._traces().items():
            if new := lines[self._hooks_seen.get(path, 0) :]:
                hooks["/".join(path.stem.rsplit("-", 1))] = new
            self._hooks_seen[path] = len(lines)
        if label:
            kept = {u: run if ordered else sorted(set(run)) for u, run in sorted(hooks.items())}
            self.note(f"hooks: {label}", **{u: "\n".join(run) + "\n" for u, run in kept.items()})
        return hooks

    def tools(
        self, unit: str, cases: Iterable[str], label: str = "", hook: str = "", cause: str = ""
    ) -> None:
        """Runs lines of bash in one shell, and keeps each one's exit status and streams.

        They run under `exec`, or else in a `hook` that the command line `cause` brings about.
        """
        lines = list(cases)
        for host in self.hosts:
            shutil.rmtree(host.trace / "cases", ignore_errors=True)
            (host.trace / "cases").mkdir()
            (host.trace / "cases").chmod(0o777)
            (host.trace / "run-cases").write_text(RUN_CASES)
            for number, line in enumerate(lines):
                (host.trace / f"cases/{number:04}.sh").write_text(line + "\n")
        if hook:
            application = unit.partition("/")[0]
            script = f"[[ $JUJU_UNIT_NAME != {unit} ]] || . /srv/trace/run-cases"
            self.on_hook(application, hook, script)
            self.do(cause)
            self.settle()
            self.on_hook(application, hook, "")
        else:
            self.do(f"exec --unit {unit} -- bash /srv/trace/run-cases", check=False)

        (ran,) = [h.trace / "cases" for h in self.hosts if any(h.trace.glob("cases/*.exit"))]
        for number, line in enumerate(lines):
            parts = {
                name: (ran / f"{number:04}.sh.{name}").read_text(errors="replace")
                for name in ("exit", "stdout", "stderr")
            }
            self.note(f"{label or unit}$ {line}", **{**parts, "exit": int(parts["exit"])})
