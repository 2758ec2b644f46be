"""What SQLite says about a schema, and about statements on it."""

import re
import sqlite3
from pathlib import Path

CHECK = re.compile(r"CHECK \(\s*(\w+) (?:IN|=) ([^)]*)\)")
STATE_COLUMNS = {"life", "state", "status", "step", "condition", "role", "scope", "job", "device"}
COPIES_OF_STATES = {"status_history", "rollout_baseline", "offer", "saas"}
QUOTED = re.compile(r"'([^']*)'")


class Schema:
    def __init__(self, migrations: list[Path]) -> None:
        self.database = sqlite3.connect(":memory:")
        # Statements are only prepared, so these need no more than store/encryption.c's names.
        for function in ("encrypt", "decrypt"):
            self.database.create_function(function, 2, lambda _place, _text: None)
        self.database.execute("CREATE TABLE migration (name)")
        for migration in migrations:
            self.database.executescript(migration.read_text())

        self.tables: dict[str, set[str]] = {}
        # By table and column: the values that the CHECK of each state allows.
        self.states: dict[tuple[str, str], frozenset[str]] = {}
        query = "SELECT name, sql FROM sqlite_schema WHERE type = 'table'"
        for table, definition in self.database.execute(query).fetchall():
            self.tables[table] = self.columns(f"SELECT * FROM {table}", 0)
            checks = dict(CHECK.findall(definition))
            for column in self.tables[table] & STATE_COLUMNS:
                if table not in COPIES_OF_STATES:
                    self.states[table, column] = frozenset(QUOTED.findall(checks.get(column, "")))

    def values(self, column: str) -> set[str]:
        """What a state of that name may be, in any table."""
        checks = (values for (_, name), values in self.states.items() if name == column)
        return set().union(*checks)

    def columns(self, statement: str, arguments: int) -> set[str]:
        """The names in its result. Raises sqlite3.Error unless it takes that many arguments."""
        nothing = [None] * arguments
        self.database.execute(f"EXPLAIN {statement}", nothing)
        if statement.startswith(("SELECT", "WITH", "PRAGMA")) or " RETURNING " in statement:
            # Stops the statement at its first step: by then it has been described.
            probe = self.database.cursor()
            try:
                probe.execute(statement, [0] * arguments)
                return {column[0] for column in probe.description or ()}
            finally:
                self.database.rollback()
        return set()
