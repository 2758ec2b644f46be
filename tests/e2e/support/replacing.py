"""Rounds of replacing a member of three and losing another at once, under ordinary commands.

A round's number decides all that it does, so slices of rounds add up.
"""

import contextlib
import itertools
import random
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .client import Client, Result
from .cluster import PATIENCE, Cluster, Member, own_controller
from .controller import Model
from .processes import kill
from .waiting import eventually

CHATTER = """
count=0
until [ -e /run/share/hush ]; do juju-log "line $((count += 1))"; sleep 0.1; done
echo $count
"""
TYPING_PAUSE = 0.1


class Typist:
    """Adds one secret after another. Were one of them sent twice, it would be refused."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._added: list[tuple[float, str]] = []  # when the command began, and which
        self._failures: list[Result] = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._type)

    def _type(self) -> None:
        for name in (f"secret{number}" for number in itertools.count()):
            began = time.monotonic()
            result = self._model.run("add-secret", name, "value=text", check=False)
            if result.returncode == 0:
                self._added.append((began, name))
            else:
                self._failures.append(result)
            if self._done.wait(TYPING_PAUSE):
                return

    def await_service(self) -> None:
        """Until a command that begins after this call has succeeded."""
        now = time.monotonic()
        eventually(
            lambda: self._failures or (self._added and self._added[-1][0] > now),
            "a command to succeed",
            PATIENCE,
        )
        assert not self._failures, "\n".join(map(str, self._failures))

    def check(self) -> int:
        added = {name for _, name in list(self._added)}
        lost = added - {secret["name"] for secret in self._model.json("secrets").values()}
        assert not lost, f"acknowledged changes were lost: {sorted(lost)}"
        return len(added)

    def __enter__(self) -> "Typist":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()


def count_lines(log: str) -> int:
    """Fails unless the chatter's lines are all there, once each and in order."""
    numbers = [int(number) for number in re.findall(r"juju-log line (\d+)\n", log)]
    wrong = [(due, found) for due, found in enumerate(numbers, 1) if due != found]
    assert not wrong, f"line {wrong[0][0]} of the log is line {wrong[0][1]}"
    return len(numbers)


@dataclass
class Plan:
    replaces_active: bool
    replaces_dead: bool  # it has crashed, and never comes back
    # "crashed" or "frozen" as enable-ha returns, until the other two serve. "killed" at `moment`
    # after the removal begins; there may be no majority without it then, so it is started again.
    loss: str
    loses_active: bool  # unless that is being replaced
    moment: float

    @classmethod
    def of(cls, number: int) -> "Plan":
        dice = random.Random(number)
        loss = ["crashed", "killed", "frozen", "killed", "crashed"][number % 5]
        chances = [dice.random() for _ in range(4)]
        return cls(chances[0] < 0.5, chances[1] < 0.3, loss, chances[2] < 0.8, chances[3] ** 2)


class Workshop:
    def __init__(self, model: Model, cluster: Cluster, typist: Typist) -> None:
        self.model, self.cluster, self.typist = model, cluster, typist
        self.lines = 0

    def _replace(self, member: Member) -> None:
        own = self.model.controller.model("controller")
        own.run("remove-machine", member.machine, "--force", "--no-prompt")
        own.run("enable-ha")

    def play(self, plan: Plan) -> float:
        """Gives the seconds from the end of the replacement until service is seen to be back."""
        members = self.cluster.await_whole()
        leaving = members.pop(0 if plan.replaces_active else 1)
        victim = members[0 if plan.loses_active else 1]
        if plan.replaces_dead:
            leaving.crash()

        with contextlib.ExitStack() as loss:
            if plan.loss == "killed":
                timer = threading.Timer(plan.moment, kill, [victim.pid])
                timer.start()
                self._replace(leaving)
                timer.join()
            else:
                self._replace(leaving)
                if plan.loss == "frozen":
                    loss.enter_context(victim.frozen())
                else:
                    victim.crash()
                    loss.callback(self.model.run, "start-controller")
            began = time.monotonic()
            self.typist.await_service()
            outage = time.monotonic() - began
            self.typist.check()
            lines = count_lines(self.model.debug_log())
            assert lines >= self.lines, f"the log had {self.lines} lines, and now has {lines}"
            self.lines = lines

        assert leaving.machine not in {member.machine for member in self.cluster.await_whole()}
        return outage


@contextlib.contextmanager
def workshop(client: Client) -> Iterator[Workshop]:
    """One exec and one debug-log, which begin on a single controller, must outlast every round."""
    model = own_controller(client).model()
    model.deploy("probe")
    model.wait()
    followed = Path(client.home / "followed.log")
    with followed.open("w") as output:
        follower = model.start("debug-log", "--replay", "--tail", stdout=output)
    chatter = model.start("exec", "--unit", "probe/0", "--wait", "24h", "--", CHATTER)

    def count_followed() -> int:
        assert follower.poll() is None, follower.communicate()
        return count_lines(followed.read_text())

    try:
        eventually(count_followed, "the first line")
        with Typist(model) as typist:
            shop = Workshop(model, Cluster(model.controller), typist)
            yield shop
            typist.await_service()
        (client.share / "hush").touch()
        said, complaint = chatter.communicate(timeout=PATIENCE)
        assert chatter.returncode == 0, complaint
        shop.lines = int(said)
        eventually(lambda: count_followed() == shop.lines, "debug-log to follow", PATIENCE)
        assert count_lines(model.debug_log()) == shop.lines
    finally:
        for process in (follower, chatter):
            process.kill()
            process.communicate()
