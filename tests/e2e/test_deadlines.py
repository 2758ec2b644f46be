"""No deadline runs while the controller is away, or minds a jump of the date."""

import os
import signal
from datetime import UTC, datetime

import pytest

from support import Controller, eventually
from support.database import last_write, read_tables
from support.releases import NEXT_BINARY

HOUR = 3600 * 1000
YEAR = 365 * 24 * HOUR


class Clocks:
    """Those of tests/next/clocks.c."""

    def __init__(self, controller):
        self.links = {
            "date": controller.directory / "date",
            "steady": controller.directory / "steady",
            "machine-date": controller.client.share / "date",
        }
        self.offsets = dict.fromkeys(self.links, 0)

    def move(self, by, *names):
        for name in names:
            self.offsets[name] += by
            draft = self.links[name].with_suffix(".new")
            draft.symlink_to(str(self.offsets[name]))
            draft.replace(self.links[name])


@pytest.fixture
def model(client):
    client.binary = NEXT_BINARY
    return Controller(client).model()


@pytest.fixture
def clocks(model):
    return Clocks(model.controller)


def outages(model, clocks):
    """Takes the controller through each, and yields its name afterwards."""
    client = model.controller.client

    client.run("stop-controller")
    clocks.move(2 * HOUR, "date", "steady")
    client.run("start-controller")
    yield "a stop"

    os.kill(pid := model.controller.pid, signal.SIGSTOP)
    clocks.move(2 * HOUR, "date", "steady")
    os.kill(pid, signal.SIGCONT)
    yield "a freeze"

    clocks.move(YEAR, "date", "machine-date")
    yield "a jump ahead"

    clocks.move(-20 * YEAR, "date", "machine-date")
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: model.controller.pid != pid, "a new controller")
    yield "a jump back, and a crash"


def test_deadlines_keep_their_time_through_every_outage(model, clocks, make_charm):
    model.deploy("probe", "rolled", "-n", 2)
    model.deploy("probe", "forced")
    model.deploy(make_charm(), "unused")
    model.wait()
    model.run("remove-application", "unused", "--no-prompt")
    model.wait()

    model.probe.block("rolled", "config-changed")
    model.probe.block("forced/0", "stop")
    model.run("config", "rolled", "text=new", "--rolling", "--background")
    model.run("remove-unit", "forced/0", "--force", "--no-prompt")
    model.probe.wait_for("forced/0", "stop")

    for outage in outages(model, clocks):
        # A write makes the reconcilers run with the clocks as they are now.
        model.run("model-config", f"max-unused-file-age=1h{len(outage)}s")
        assert model.json("rollout", "status", "rolled")["state"] == "running", outage
        assert "forced/0" in model.units(), outage
        charms = read_tables(model.controller.directory)["charm"]
        assert "tiny" in [charm["name"] for charm in charms], outage

        links = [link for chain in model.json("why")["chains"] for link in chain]
        (deadline,) = (link["deadline"] for link in links if link["kind"] == "rollout")
        now = datetime.now(UTC).timestamp() + clocks.offsets["date"] / 1000
        assert 500 < datetime.fromisoformat(deadline).timestamp() - now <= 600, outage

    model.probe.release("rolled", "config-changed")
    model.probe.release("forced/0", "stop")
    model.wait()
    assert model.json("rollout", "status", "rolled")["state"] == "completed"
    assert "remove" in model.probe.hooks("forced/0")

    # Nor does any of it make a settled controller write.
    written = last_write(model.controller.directory)
    clocks.move(YEAR, "date")
    model.wait()
    assert last_write(model.controller.directory) == written


def test_a_deadline_still_comes_after_the_date_is_set_back_and_a_secret_keeps_its_dates(
    model, clocks
):
    model.deploy("probe")
    model.wait()
    model.exec("probe/0", "secret-add key=value --rotate hourly")
    model.probe.script("probe", "secret-rotate", 'secret-set "$JUJU_SECRET_ID" key=$$')
    for count, jump in enumerate((YEAR, -YEAR + 2 * HOUR), 1):
        clocks.move(jump, "date")
        model.wait()
        if jump < 0:
            clocks.move(2 * HOUR, "date")
            model.wait()
        assert model.probe.hooks("probe/0").count("secret-rotate") == count

    model.probe.block("probe", "config-changed")
    model.run("config", "probe", "text=new", "--rolling", "--batch-timeout=1s", "--background")
    clocks.move(-YEAR, "date")
    eventually(lambda: "failure" in model.json("rollout", "status", "probe"), "the timeout")
    model.probe.release("probe", "config-changed")
