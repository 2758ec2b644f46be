"""How long the largest legal requests keep another user waiting, and the memory that they take."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from support import Model
from support.client import Argument

from ..report import number
from ..scale.fleet import Fleet, Site, placed, running_fleet
from ..scale.shapes import Shape
from . import bystander, sizes
from .growth import process_cpu
from .workload import (
    ADDITIONS_MAX,
    BULK_ITEMS_MAX,
    PATIENCE,
    SECRET_WRITES_MAX,
    add_idle_hosts,
    bulk,
    ring,
    write_bundle,
    write_charm,
)

BAR_SECONDS = 0.1
UNITS_ON_A_MACHINE = 5
QUEUED = 256
CONNECTIONS = 32


class Stage:
    """A controller with a bystander, and a new model for each case."""

    def __init__(self, fleet: Fleet, units: int) -> None:
        self.fleet = fleet
        self.units = units
        self.model = self._small = fleet.controller.model()
        self.rows: list[list[str]] = []
        bystander.admit(self._small)

    def _await_rest(self) -> None:
        """A request may leave work behind it, which counts too."""
        pid = self.fleet.controller.pid
        while True:
            before = process_cpu(pid)
            time.sleep(0.2)
            if process_cpu(pid) - before < 0.05:
                return

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        self._await_rest()
        with bystander.watching(self._small) as harm:
            yield
            self._await_rest()
        wait = f"{number(harm.wait * 1e3)} ms"
        self.rows.append(
            [
                title,
                f"**{wait}, missed**" if harm.wait > BAR_SECONDS else wait,
                f"{number(harm.busy * 1e3)} ms",
                f"{harm.memory / 1e6:.0f} MB",
            ]
        )

    def command(self, title: str, *args: Argument) -> str:
        with self.step(title):
            return self.model.run(*args, timeout=PATIENCE).stdout


def previews(s: Stage) -> None:
    """Each unit brings a machine."""
    charm, units = write_charm(s.model), ADDITIONS_MAX // 2 - 1
    s.command(f"Preview {units:,} units", "deploy", charm, "-n", units, "--dry-run")
    s.command(
        f"Preview {ADDITIONS_MAX:,} machines", "add-machine", "-n", ADDITIONS_MAX, "--dry-run"
    )
    large = {f"a{n}": {"charm": str(charm), "num_units": 10_000} for n in range(10)}
    bundle = write_bundle(s.model, applications=large)
    with s.step("Refuse a bundle of 100,000 units"):
        s.model.fails("deploy", bundle, "--dry-run")


def bundles(s: Stage) -> None:
    count = ADDITIONS_MAX // 4
    sections = ring(s.model, count)
    bundle = write_bundle(s.model, **sections)
    s.command(f"Deploy {count:,} applications and {3 * count:,} relations", "deploy", bundle)
    s.command("Apply that bundle again", "apply", bundle, "--prune", "--no-prompt")
    s.command("Compare it", "diff-bundle", bundle)
    s.command("Remove them all", "remove-application", "--no-prompt", *sections["applications"])


def bulk_calls(s: Stage) -> None:
    many = f"{BULK_ITEMS_MAX:,}"
    with s.model.rpc() as rpc:
        with s.step(f"Add {many} existing hosts"):
            hosts = add_idle_hosts(rpc, BULK_ITEMS_MAX)
        with s.step(f"Add {many} secrets"):
            secret = {"content": {"data": {"token": "YQ=="}}}
            bulk(rpc, "Secrets.CreateSecrets", "args", [secret] * BULK_ITEMS_MAX)
        with s.step("Read 50,000 items in one call"):
            rpc.call("Annotations.Get", {"entities": [{"tag": "machine-0"}] * 50_000})
        with s.step("Hash 20 passwords"), s.fleet.controller.rpc() as own:
            users = [{"username": f"user{n}", "password": "secret"} for n in range(20)]
            bulk(own, "UserManager.AddUser", "users", users)
    s.command(f"Remove {many} hosts", "remove-machine", "--no-prompt", *hosts)


def one_unit(s: Stage) -> None:
    s.model.run("deploy", write_charm(s.model))
    s.model.wait()
    s.command(
        f"`run` {BULK_ITEMS_MAX:,} tasks",
        "run",
        *["plain/0"] * BULK_ITEMS_MAX,
        "nothing",
        "--dry-run",
    )
    script = f"for n in $(seq {SECRET_WRITES_MAX}); do secret-add key=$n; done"
    s.command(
        f"Add {SECRET_WRITES_MAX:,} secrets in one hook", "exec", "--unit", "plain/0", "--", script
    )
    s.command("List them", "secrets")


def queues(s: Stage) -> None:
    heavy = {"params": [{}] * 200, "dry-run": True, "preview": True}
    for count in 1, CONNECTIONS:
        title = f"{QUEUED} previews of 200 machines at once; connections: {count}"
        with ExitStack() as stack:
            rpcs = [stack.enter_context(s.model.rpc()) for _ in range(count)]
            with s.step(title):
                calls = [
                    (rpc, rpc.send("MachineManager.AddMachines", heavy))
                    for rpc in rpcs * (QUEUED // count)
                ]
                for rpc, call in calls:
                    rpc.reply(call)


def grow(site: Site, units: int) -> None:
    """One application, whose machines' agents are the load generator's."""
    machines = [
        name
        for _ in range(units // UNITS_ON_A_MACHINE // 200)
        for name in site.add_machines(Shape(200, {})).machines
    ]
    site.bulk("Application.Deploy", "applications", [site.application("large", "client")])
    for some in placed(machines * UNITS_ON_A_MACHINE):
        site.rpc.call("Application.AddUnits", {"application": "large"} | some)
    site.settle()


def large_model(s: Stage) -> None:
    site = Site(s.fleet, "large")
    s.fleet.controller.run("models")
    s.model = Model(s.fleet.controller, "large")
    exported = s.model.client.home / "exported.yaml"

    with s.step(f"Add {s.units:,} units by many commands, until settled"):
        grow(site, s.units)
    s.command("Their `status`", "status", "--format", "json")
    exported.write_text(s.command("Export them", "export-bundle"))
    s.command("Apply that bundle", "apply", exported, "--no-prompt")
    with s.step("Start a watcher"):
        watcher = site.rpc.call("Client.WatchAll")["watcher-id"]
        site.rpc.call("AllWatcher.Next", id=watcher)
    with s.step("Change their config, until settled"):
        s.model.run("config", "large", "text=changed")
        s.model.run("why")
        site.settle()
    with s.step("`exec --all`, until settled"):
        s.model.run("exec", "--all", "--background", "true")
        site.settle()
    s.command("Preview `destroy-model`", "destroy-model", "large", "--dry-run")
    with s.step("Remove their application, until settled"):
        s.model.run("remove-application", "large", "--no-prompt")
        site.settle()


def large_values(s: Stage) -> None:
    for case in sizes.CASES:
        for title, request in case(s.fleet.controller.add_model()):
            with s.step(title):
                request()


CASES: list[Callable[[Stage], None]] = [
    previews,
    bundles,
    bulk_calls,
    one_unit,
    queues,
    large_model,
    large_values,
]


def table(only: re.Pattern[str], units: int) -> Iterator[list[str]]:
    yield ["Request", "Another user's longest wait", "Most CPU in a wait", "Rise of peak memory"]
    yield ["---", "--:", "--:", "--:"]
    for case in CASES:
        if only.search(case.__name__):
            with running_fleet() as fleet:
                stage = Stage(fleet, units)
                stage.model = fleet.controller.add_model()
                case(stage)
            yield from stage.rows
