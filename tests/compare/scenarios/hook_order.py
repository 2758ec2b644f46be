"""Which hooks run, and in what order, as units and relations come, change and go."""

import itertools

from compare.stage import Stage
from support import eventually

OPTIONS = {"text": {"type": "string", "default": "one"}}


def subject(hook: str) -> str:
    """The relation or the store that a hook is about, if it may race with another's."""
    name, marker, _ = hook.replace("-storage-detaching", "-relation-").partition("-relation-")
    return name if marker else ""


def is_at_rest(s: Stage) -> bool:
    """`wait` returns as soon as one unit is in error, while the others may have hooks to run."""
    s.do("exec --machine 0 -- true")  # by which time the agent has seen the last change
    applications = s.json("status")["applications"].values()
    units = [unit for each in applications for unit in each.get("units", {}).values()]
    return all(unit["juju-status"]["current"] == "idle" for unit in units)


def step(s: Stage, label: str, *lines: str, quiet: bool = False) -> None:
    """Juju picks among relations at random, so only the order within each one is kept."""
    for line in lines:
        s.do(line)
    eventually(lambda: is_at_rest(s), "the units to rest", 600)
    # A busy Juju can look settled before it has begun.
    ran = s.settle() if quiet else eventually(s.settle, "a hook", 600)
    kept = {}
    for unit, hooks in sorted(ran.items()):
        runs = itertools.groupby(hooks, key=lambda hook: bool(subject(hook)))
        kept[unit] = "".join(f"{hook}\n" for _, run in runs for hook in sorted(run, key=subject))
    s.note(label, **kept)


def write(unit: str, endpoint: str, flag: str = "") -> str:
    return f"exec --unit {unit} -- 'relation-set -r $(relation-ids {endpoint}) {flag} key=1'"


def play(s: Stage) -> None:
    s.do("model-config update-status-hook-interval=60m")
    s.machines(1)
    host = {"host": {"interface": "juju-info", "scope": "container"}}
    ties = {"requires": {"db": "sql"}, "peers": {"cluster": "web"}}
    s.charm("web", options=OPTIONS, storage={"data": {"type": "filesystem"}}, **ties)
    s.charm("sql", provides={"server": "sql"})
    s.charm("sub", subordinate=True, requires=host)
    s.do("deploy ./sub.charm")

    step(s, "deployed", "deploy ./sql.charm --to 0", "deploy ./web.charm --to 0")
    step(s, "related", "integrate web sql", "integrate sub sql")
    step(s, "a second unit", "add-unit web --to 0")

    step(s, "configured and trusted", "config web text=two", "trust sql")
    step(s, "a unit's data", "exec --unit web/0 -- leader-set key=1", write("web/1", "db"))
    shared = (write("web/0", endpoint, "--app") for endpoint in ("db", "cluster"))
    step(s, "an application's data", *shared)
    same = ("config web text=two", "exec --unit web/0 -- leader-set key=1", write("web/1", "db"))
    step(s, "nothing new", "expose web", *same, quiet=True)

    step(s, "a follower removed", "remove-unit --no-prompt web/1", "remove-relation sub sql")
    step(s, "unrelated", "remove-relation web sql")
    step(s, "an application removed", "remove-application --no-prompt web")
