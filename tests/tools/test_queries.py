"""Work must be proportional to a change, so no everyday query may scan a table that grows."""

import re
import sqlite3

from support import REPO

GROWING = {
    *("application", "edition", "endpoint", "unit", "machine", "instance", "storage"),
    *("relation", "relation_end", "relation_unit", "status", "status_history", "wait"),
    *("operation", "task", "secret", "annotation", "cloud_resource"),
    *("address", "network_device", "binding", "machine_space", "open_port", "zone_turn"),
    *("offer", "offer_access", "saas", "remote_relation", "registration"),
}
RARE = [
    # Start-up
    r"^SELECT (id|DISTINCT machine_id) FROM \w+( WHERE (life != 'alive'|completed IS NULL))?$",
    r"^SELECT id FROM relation WHERE life != 'alive' OR halted$|WHERE machine_id != 0$",
    r"^SELECT id FROM (remote_relation|saas) WHERE (external AND|twin_id$|controller_uuid IS)",
    r"count\(\*\) AS total(, remote)? FROM \w+ GROUP BY 1",
    r"^SELECT application.id, leader_id,|^SELECT id, model_id FROM machine WHERE agent_version",
    # Restoring a backup, and previewing that
    r"^SELECT model.uuid \|\| |^SELECT json_group_array\(id\)|^SELECT id, life, .*ports, ",
    r"^(SELECT address FROM machine|UPDATE machine SET .*) WHERE is_controller",
    r"^UPDATE (machine|unit) SET force_at = \? WHERE life != 'alive' AND id NOT IN",
    r"^UPDATE instance SET applied_profile = '{}'$|^UPDATE storage SET serial = \?$",
    r"^UPDATE storage(_attachment)? SET (done|ready) = 0 WHERE .*persistent",
    r"^INSERT OR IGNORE INTO expected_relation_unit .* FROM unit JOIN relation_end|^WITH held ",
    r"^UPDATE (application SET term|relation_(unit|end) SET version|unit SET resolved_serial)",
    # Changing or auditing a cloud
    r"cloud_id = |FROM (cloud|credential) WHERE|^WITH used |WHERE machine.is_controller",
    # A member's takeover, and a change of members
    r"^UPDATE cloud_resource SET suspects = json_insert|^SELECT id FROM machine WHERE \? > 0$",
    # Finding the offers of every model, and disabling a user
    r"^SELECT \* FROM offer ORDER BY|^SELECT id FROM offer WHERE \?$",
    # Destroying the controller
    r"^SELECT appears_by, ",
    # Listing agent binaries
    r"WHERE machine.agent_version IS NOT NULL",
]


def statements():
    """Every statement is a literal, so the binary has them all. Those with a % or a "from" are
    SQLite's own, and those on `fence` are for dqlite."""
    binary = (REPO / "build/geas").read_bytes()
    found = re.findall(rb"(?<=\0)(?:SELECT|INSERT|UPDATE|DELETE|WITH) [ -~]+(?=\0)", binary)
    others = re.compile(rb"%[sdQqw]| from$|sqlite_| fence")
    return {text.decode() for text in found if not others.search(text)}


def scanned(database, statement):
    numbered = [int(number) for number in re.findall(r"\?(\d+)", statement)]
    arguments = [1] * max(numbered, default=statement.count("?"))
    plan = database.execute(f"EXPLAIN QUERY PLAN {statement}", arguments)
    return {step.split()[1] for *_, step in plan if step.startswith("SCAN") or "AUTOMATIC" in step}


def test_only_rare_queries_scan_a_growing_table():
    database = sqlite3.connect(":memory:")
    database.executescript("PRAGMA foreign_keys = ON; CREATE TABLE migration (name)")
    database.executescript((REPO / "build/whole_schema.sql").read_text())
    for function in ("encrypt", "decrypt"):
        database.create_function(function, 2, lambda _place, text: text)

    scanning = {text for text in statements() if scanned(database, text) & GROWING}
    assert "SELECT id FROM unit" in scanning
    assert [text for text in scanning if not re.search("|".join(RARE), text)] == []
