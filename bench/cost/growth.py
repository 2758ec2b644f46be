"""The CPU of agent, controller and command, at one size and at ten times that."""

import re
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from support import Client, Controller, Model
from support.client import Argument

from ..report import ABSENT, number
from .workload import PATIENCE, add_idle_hosts, batches, bulk, ring, write_bundle, write_charm

BAR = 12
ROLES = ["Agent", "Controller", "Command"]
# Below this at the larger size, a ratio is noise.
NEGLIGIBLE_SECONDS = 0.01


def process_cpu(pid: int) -> float:
    """Of all its threads, in the kernel too, but not of its children."""
    return time.clock_gettime((~pid << 3) | 2)  # as clock_getcpuclockid(3) gives it


class Trial:
    """One case at one size, on a controller of its own."""

    def __init__(self, model: Model, size: int) -> None:
        self.model = model
        self.size = size
        self.costs: dict[str, list[float]] = {}
        self._agent = 0

    def run(self, *args: Argument) -> str:
        return self.model.run(*args, timeout=PATIENCE).stdout

    def settle(self) -> None:
        self.model.wait(PATIENCE)

    def deploy(self, charm: Path) -> None:
        """Its unit's agent is the one that is measured."""
        self.run("deploy", charm)
        self.settle()
        self._agent = self.model.agent_pid(0)

    def _cpu(self) -> list[float]:
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        return [
            process_cpu(self._agent) if self._agent else 0,
            process_cpu(self.model.controller.pid),
            commands.ru_utime + commands.ru_stime,
        ]

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        before = self._cpu()
        yield
        self.costs[title] = [now - then for now, then in zip(self._cpu(), before, strict=True)]

    def command(self, title: str, *args: Argument) -> str:
        with self.step(title):
            return self.run(*args)

    def change(self, title: str, *args: Argument) -> None:
        with self.step(title):
            self.run(*args)
            self.settle()

    def script(self, title: str, text: str) -> None:
        """In one hook context of the first unit, with $n for the size."""
        text = f"set -e; n={self.size}; {text}"
        self.change(title, "exec", "--unit", "plain/0", "--wait", f"{PATIENCE}s", "--", text)

    def statuses(self, of: str, *flags: str) -> None:
        for form in "tabular", "json", "yaml", "summary", "oneline":
            self.command(f"{of}: `status`, {form}", "status", "--format", form, *flags)


def tasks(t: Trial) -> None:
    t.deploy(write_charm(t.model))
    units = ["plain/0"] * t.size
    t.command("Tasks of one unit: `run`", "run", *units, "nothing", "--wait", f"{PATIENCE}s")
    t.command("Tasks: `show-operation`", "show-operation", "1")
    with t.step("Operations queued on one machine"), t.model.rpc() as rpc:
        asked = {"commands": "true", "machines": ["0"], "parallel": False}
        for call in [rpc.send("Action.Run", asked) for _ in range(t.size)]:
            rpc.reply(call)
        t.settle()
    t.command("Operations: `operations`", "operations", "--limit", t.size)


def charm_secrets(t: Trial) -> None:
    t.deploy(write_charm(t.model))
    each = "for i in $(seq $n); do {} >/dev/null; done"
    t.script("Secrets of a unit: `secret-add`", each.format("secret-add --label l$i token=a"))
    t.script("Secrets: `secret-get`", each.format("secret-get --label l$i"))
    t.command("Secrets: `secrets`", "secrets")
    t.command("Secrets: `secrets`, yaml", "secrets", "--format", "yaml")
    t.script("Secrets: `secret-set`", "for s in $(secret-ids); do secret-set $s token=b; done")
    t.script("Secrets: `secret-remove`", "for s in $(secret-ids); do secret-remove $s; done")


def user_secrets(t: Trial) -> None:
    t.deploy(write_charm(t.model))
    names = [f"s{n}" for n in range(t.size)]
    with t.model.rpc() as rpc:
        with t.step("User secrets: add"):
            made = [{"label": name, "content": {"data": {"token": "YQ=="}}} for name in names]
            bulk(rpc, "Secrets.CreateSecrets", "args", made)
        with t.step("User secrets: grant"):
            for name in names:
                rpc.call("Secrets.GrantSecret", {"label": name, "applications": ["plain"]})
        with t.step("User secrets: show each"):
            for name in names:
                rpc.call("Secrets.ListSecrets", {"filter": {"label": name}})
        with t.step("User secrets: remove"):
            bulk(rpc, "Secrets.RemoveSecrets", "args", [{"label": name} for name in names])


def relations(t: Trial) -> None:
    """The far sides have no units, so that the one agent has only this unit's work."""
    charm = write_charm(t.model, dispatch='[ -z "$JUJU_RELATION_ID" ] || relation-set key=value')
    t.deploy(charm)
    others = [f"a{n}" for n in range(t.size)]
    bundle = write_bundle(
        t.model,
        applications={name: {"charm": str(charm)} for name in [*others, "plain"]},
        relations=[["plain:out", f"{name}:in"] for name in others],
    )
    t.change("Relations of one unit: add", "deploy", bundle)
    t.command("Relations: `show-unit`", "show-unit", "plain/0")
    t.command("Relations: `status --relations`", "status", "--relations")
    t.script(
        "Relations: `relation-set` in each",
        "for r in $(relation-ids out); do relation-set -r $r key=other; done",
    )
    t.change("Relations: remove", "remove-application", "--no-prompt", *others)


def applications(t: Trial) -> None:
    sections = ring(t.model, t.size)
    # One command adds only so much. The later stages name no relation that is there already.
    stages = [[], *batches(sections["relations"], t.size)]
    with t.step("Applications: `deploy` bundles"):
        for some in stages:
            t.run("deploy", write_bundle(t.model, **sections | {"relations": list(some)}))
    bundle = write_bundle(t.model, **sections)
    t.command("Applications: `diff-bundle`", "diff-bundle", bundle)
    t.command("Applications: `apply` again", "apply", bundle, "--prune", "--no-prompt")
    t.command("Applications: `export-bundle`", "export-bundle")
    t.statuses("Applications", "--relations")
    t.command(
        "Applications: remove", "remove-application", "--no-prompt", *sections["applications"]
    )


def units(t: Trial) -> None:
    """Their machines' agents never come."""
    with t.model.rpc() as rpc:
        hosts = add_idle_hosts(rpc, t.size)
    t.run("deploy", write_charm(t.model), "--to", hosts[0])
    with t.step("Units: `add-unit`"):
        for batch in batches(hosts[1:], 200):
            t.run("add-unit", "plain", "-n", len(batch), "--to", ",".join(batch))
    t.statuses("Units")
    t.command("Units: `why`", "why")
    exported = t.model.client.home / "exported.yaml"
    exported.write_text(t.command("Units: `export-bundle`", "export-bundle"))
    t.command("Units: `diff-bundle`", "diff-bundle", exported)
    t.command("Units: `apply` again", "apply", exported, "--no-prompt")
    t.command("Units: `exec`", "exec", "--application", "plain", "--background", "true")
    t.command("Units: `remove-application`", "remove-application", "--no-prompt", "plain")


def storage(t: Trial) -> None:
    t.deploy(write_charm(t.model))
    t.change("Storage of one unit: add", "add-storage", "plain/0", f"data={t.size}")
    t.command("Storage: `storage`", "storage")
    t.change("Storage: remove", "remove-storage", "--force", *(f"data/{n}" for n in range(t.size)))


def ports(t: Trial) -> None:
    t.deploy(write_charm(t.model))
    t.script("Ports: `open-port`", "for i in $(seq $n); do open-port $((2 * i))/tcp; done")
    t.command("Ports: `status`", "status")


# Each with its smaller size.
CASES: list[tuple[Callable[[Trial], None], int]] = [
    (tasks, 100),
    (charm_secrets, 100),
    (user_secrets, 100),
    (relations, 50),
    (applications, 100),
    (units, 200),
    (storage, 20),
    (ports, 100),
]


def costs_of(case: Callable[[Trial], None], size: int) -> dict[str, list[float]]:
    with Client() as client:
        trial = Trial(Controller(client).model(), size)
        case(trial)
    return trial.costs


def median_costs(runs: list[dict[str, list[float]]], title: str) -> list[float]:
    return [statistics.median(role) for role in zip(*(run[title] for run in runs), strict=True)]


def cell(small: float, large: float) -> str:
    if large < NEGLIGIBLE_SECONDS:
        return ABSENT
    ratio = large / small
    text = f"{number(small * 1e3)} to {number(large * 1e3)} ms: {ratio:.1f}"
    return f"**{text}, missed**" if ratio > BAR else text


def table(only: re.Pattern[str], rounds: int) -> Iterator[list[str]]:
    yield ["CPU, and its growth", "Sizes", *ROLES]
    yield ["---", *["--:"] * (1 + len(ROLES))]
    for case, size in CASES:
        if not only.search(case.__name__):
            continue
        small, large = [], []
        for _ in range(rounds):
            small.append(costs_of(case, size))
            large.append(costs_of(case, 10 * size))
        for title in small[0]:
            cells = map(cell, median_costs(small, title), median_costs(large, title))
            yield [title, f"{size:,}; {10 * size:,}", *cells]
