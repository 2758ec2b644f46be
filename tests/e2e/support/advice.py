"""Takes advice from a command's real output, and carries it out."""

import re
import shlex
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial

from .client import REPO
from .controller import Model
from .waiting import eventually

TABLE = (REPO / "src/model/core/remedy.c").read_text()
# The pattern of each command, by its name, in the table's order.
REMEDIES: dict[str, str] = dict(re.findall(r'\[REMEDY_(\w+)\] =\s+\{\s*"([^"]+)"', TABLE))


def advice(model: Model, *entity: str) -> list[str]:
    return re.findall(r"to unblock it: (.*)", model.run("why", *entity).stdout)


def name_of(command: str) -> str:
    return next(name for name, pattern in REMEDIES.items() if fnmatchcase(command, pattern))


def follow(
    model: Model,
    remedy: str,
    *entity: str,
    first: Callable[[], object] = lambda: None,
    settles: bool = True,
    run: Callable[..., object] | None = None,
) -> None:
    """Once `why` gives that advice and no other, does `first`, runs it, and waits."""

    def given() -> str | None:
        commands = advice(model, *entity)
        return commands[0] if {name_of(command) for command in commands} == {remedy} else None

    command = eventually(given, f"the advice {REMEDIES[remedy]}", 120)
    first()
    (run or partial(model.run, stdin="y\n", timeout=300))(*shlex.split(command)[1:])
    if settles:
        model.wait(120)
