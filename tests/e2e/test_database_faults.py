"""A fault of the database or its disk reaches the user by name, with a remedy that works."""

import os
import re
import resource
import sqlite3
from contextlib import closing

from support import Client, Controller, eventually

PAGE_SIZE = 4096


def wipe_table(path, table):
    """Zeroes the first page of a table and of each of its indexes."""
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT rootpage FROM sqlite_schema WHERE tbl_name = ? AND rootpage"
        pages = [page for (page,) in database.execute(query, [table])]
    assert pages
    with path.open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * PAGE_SIZE)
            file.write(bytes(PAGE_SIZE))


def wipe_header(path):
    with path.open("r+b") as file:
        file.write(bytes(50))


# Each with the commands that then meet it.
DAMAGE = [
    (lambda path: wipe_table(path, "unit"), ["start-controller", "status", "why", "wait"]),
    (lambda path: wipe_table(path, "user"), ["start-controller", "models"]),
    (lambda path: wipe_table(path, "audit"), ["audit-log", "why", "wait", "create-backup"]),
    (wipe_header, ["start-controller"]),
    (lambda path: os.truncate(path, 5 * PAGE_SIZE), ["start-controller"]),
    (lambda path: os.truncate(path, 0), ["start-controller"]),
]


def test_damage_is_named_and_the_advice_mends_it(private_model):
    model, path = private_model, private_model.controller.directory / "state.db"
    model.run("model-config", "ftp-proxy=kept")
    model.run("create-backup", "--filename", "good.tar.gz")
    assert "its database is sound" in model.run("doctor").stdout

    for damage, commands in DAMAGE:
        model.run("stop-controller")
        damage(path)
        if "start-controller" not in commands:
            model.run("start-controller")
        for command in [*commands, "doctor"]:
            result = model.fails(command)
            said = result.stdout + result.stderr
            assert f"the database {path} is damaged" in said, result
        (advice,) = re.findall(r'"geas (restore-backup FILE)"', said)
        model.run(*advice.replace("FILE", "good.tar.gz").split(), "--no-prompt")
        model.wait()
        assert model.run("model-config", "ftp-proxy").stdout == "kept\n"


def test_a_failed_write_gives_the_systems_reason(private_model):
    model, controller = private_model, private_model.controller
    size = 30_000  # room for the logs, but not for this change, wherever the journal stands
    limits = resource.prlimit(controller.pid, resource.RLIMIT_FSIZE)

    resource.prlimit(controller.pid, resource.RLIMIT_FSIZE, (size, limits[1]))
    said = model.fails("model-config", f"ftp-proxy={'x' * 60_000}").stderr
    assert "cannot be read or written" in said and "File too large" in said
    eventually(lambda: "File too large" in model.client.controller_logs(), "it to be logged")

    resource.prlimit(controller.pid, resource.RLIMIT_FSIZE, limits)
    model.run("model-config", "ftp-proxy=room")


def test_a_database_that_cannot_be_written_is_named_at_the_start():
    with Client(rootless=True) as client:
        controller = Controller(client)
        path = controller.directory / "state.db"
        controller.run("stop-controller")
        path.chmod(0o400)
        assert f"the database {path} is read-only" in controller.fails("start-controller").stderr

        path.chmod(0o600)
        controller.run("start-controller")
        controller.run("model-config", "ftp-proxy=room")
