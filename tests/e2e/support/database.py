"""A controller's database, read from outside while it runs."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

Tables = dict[str, list[dict[str, Any]]]


def read_tables(directory: Path) -> Tables:
    """Every row, as of one commit."""
    with closing(sqlite3.connect(f"file:{directory}/state.db?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.execute("BEGIN")
        names = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in database.execute(f'SELECT * FROM "{name}"')]
            for (name,) in names
        }


def last_write(directory: Path) -> list[tuple[int, int]]:
    stats = [(directory / name).stat() for name in ("state.db", "state.db-wal")]
    return [(stat.st_size, stat.st_mtime_ns) for stat in stats]
