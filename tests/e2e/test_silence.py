"""A settled system makes no writes and no log lines."""

import os
import time
from pathlib import Path

import pytest

QUIET_SECONDS = 1
EQUAL_WRITES = """
status-set active ready
application-version-set 1.0
open-port 80
relation-set -r $(relation-ids peers) key=value
if [ $(is-leader) = True ]; then
    leader-set key=value
    status-set --application active ready
    relation-set -r $(relation-ids peers) --app key=value
fi
"""


def files(directory):
    """The size and time of every file, those in the machines' own layers included."""
    found = {}
    for parent, _, names in os.walk(directory):
        for name in names:
            stat = Path(parent, name).lstat()
            found[f"{parent}/{name}"] = (stat.st_size, stat.st_mtime_ns)
    return found


def database(model):
    stats = [(model.controller.directory / name).stat() for name in ("state.db", "state.db-wal")]
    return [(stat.st_size, stat.st_mtime_ns) for stat in stats]


@pytest.fixture
def settled(private_model):
    private_model.deploy("probe", "-n", 2)
    private_model.wait()
    for unit in private_model.units():
        private_model.exec(unit, EQUAL_WRITES)
    private_model.wait()
    private_model.probe.forget()
    return private_model


def test_idling_and_reading_write_nothing(settled):
    log = settled.debug_log()
    before = files(settled.controller.directory)

    settled.run("status", "--relations")
    settled.run("show-unit", "probe/0")
    settled.run("config", "probe")
    settled.run("model-config", "automatically-retry-hooks")
    settled.wait()
    # That nothing happens is not a condition that can be waited for.
    time.sleep(QUIET_SECONDS)

    assert files(settled.controller.directory) == before
    assert settled.debug_log() == log
    assert settled.probe.records() == []


def test_hooks_that_write_equal_values_wake_nobody(settled):
    settled.probe.script("all", "update-status", EQUAL_WRITES)
    settled.run("model-config", "update-status-hook-interval=100ms")
    settled.wait()
    log, before = settled.debug_log(), database(settled)

    settled.probe.forget()
    for unit in ("probe/0", "probe/1"):
        settled.probe.wait_for(unit, "update-status", count=4)

    assert database(settled) == before
    assert settled.debug_log() == log
    assert {record.name for record in settled.probe.records()} == {"update-status"}
