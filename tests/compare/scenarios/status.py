"""What the command shows of a model: status, its filters, show-*, history and wait-for."""

import json

from ..stage import Stage

LONG = " ".join(["a long message: it is folded in YAML, and cut short in a table"] * 3)
WEB_STARTS = f"""
for port in 80 81 82 443 8000-8010 53/udp icmp; do open-port $port; done
application-version-set 1.2.3-with-a-long-suffix
status-set active "{LONG}"
"""
SHARES = 'relation-set from="$JUJU_UNIT_NAME"; ! is-leader | grep -q True || relation-set --app n=1'
FILTERS = [
    *("web", "db", "sub", "idler", "web/0", "sub/0", "db/leader", "web db", "nope", "nope nada"),
    *("w*", "*/0", "d*/*", "*", "web/9", "0", "1", "0 1", "9", "1 web"),
    *("exposed", "not exposed", "exposed db", "db exposed", "not"),
    *("active", "blocked", "idle", "maintenance", "error"),
    *("53/udp", "53/tcp", "5432/tcp", "5000-6000/tcp", "192.0.2.0/24", "0.0.0.0/0"),
]
MISTAKES = [
    "status --format nope",
    "status --nope",
    "status --color --no-color",
    "status -m nope",
    "status -m nope --format json",
    "machines 0",
    "show-unit",
    "show-unit web",
    "show-unit web Db/0",
    "show-unit web/9",
    "show-unit web/0 web/8 db/9 --format json",
    "show-unit web/0 --related-unit db",
    "show-application",
    "show-application Web web/0",
    "show-application nope",
    "show-application web nope nada --format json",
    "show-status-log",
    "show-status-log web/0 db/0",
    "show-status-log web/9",
    "show-status-log web/0 --type nope",
    "show-status-log web/0 --type application",
    "show-status-log web --type workload",
    "show-status-log web --type machine",
    "show-status-log nope --type application",
    "show-status-log nope --type saas",
    "show-status-log 9 --type machine",
    "show-status-log web/0 -n 1 --days 1",
    "show-status-log web/0 --from-date 2099-01-01",
    "show-status-log web/0 --from-date 2099-01-01 --format json",
    "debug-log --level loud",
    "debug-log --tail --no-tail",
    "debug-log extra",
    "debug-log --include Nope",
    "wait-for application",
    "wait-for unit web/0 db/0",
    "wait-for unit web",
    "wait-for machine x",
    "wait-for application db --timeout 1s",
    "wait-for unit web/9 --timeout 1s",
]


def show_empty(s: Stage) -> None:
    s.read("status", "empty", ("json", "yaml", "line", "summary"))
    s.read("machines", "empty")
    s.run("status web", "empty")
    s.api("Client.FullStatus", {"patterns": []})


def deploy(s: Stage) -> None:
    s.machines(2)
    s.charm(
        "web",
        scripts={"start": WEB_STARTS, "db-relation-joined": SHARES, "ring-relation-joined": SHARES},
        requires={"db": "sql"},
        peers={"ring": "ring"},
        **{"extra-bindings": {"admin": None}},
    )
    starts = "open-port 5432; status-set blocked 'needs: a disk'; juju-log -l WARNING careful"
    s.charm("db", scripts={"start": starts, "sql-relation-joined": SHARES}, provides={"sql": "sql"})
    host = {"host": {"interface": "juju-info", "scope": "container"}}
    s.charm("sub", scripts={"start": "status-set maintenance"}, subordinate=True, requires=host)
    for line in (
        "deploy ./web.charm --to 0",
        "deploy ./db.charm --to 1",
        "deploy ./sub.charm",
        "deploy ./sub.charm idler",
        "integrate web db",
        "integrate sub web",
        "expose web",
        "set-constraints db mem=1G cores=1",
    ):
        s.do(line)
    s.settle()


def show_whole(s: Stage) -> None:
    s.read("status", formats=("json", "yaml", "short", "summary"))
    for flags in ("--relations", "--integrations --utc", "--utc --format yaml db"):
        s.run(f"status {flags}")
    s.run("status --format oneline --relations")
    s.run("status --format line --storage --integrations")
    s.read("machines")
    s.read("show-machine 1", formats=("json", "tabular"))
    s.read("show-machine 9 x", formats=("json", "tabular"))
    s.read("show-application web db sub", formats=("json",))
    s.api("Application.ApplicationsInfo", {"entities": [{"tag": "application-web"}]})


def filter_status(s: Stage) -> None:
    for patterns in FILTERS:
        s.run(f"status --relations {patterns}")
    s.run(f"status {s.hosts[1].address}")
    s.read("status 1", formats=("json",))
    s.run("status nope --format json")
    s.api("Client.FullStatus", {"patterns": ["db"]})
    s.api("Client.FullStatus", {"patterns": ["0"]})


def show_history(s: Stage) -> None:
    s.run("show-status-log db --type application")
    s.do("exec --unit db/0 -- status-set --application waiting 'for a disk'")
    s.read("show-status-log db --type application")
    s.read("show-status-log db/0 --type workload -n 1")
    s.run("show-status-log db/0 --type workload --days 1")
    s.run("show-status-log db/0 --type juju-unit -n 2 --utc")
    s.run("show-status-log 0 --type machine")
    s.run("show-status-log 0 --type juju-machine")
    s.run("show-status-log 0 --type juju-container -n 1")
    s.read("show-status-log --type model")
    for tag in ("application-db", "application-nope", "unit-db-0"):
        request = {"tag": tag, "historyKind": "application", "filter": {"size": 1}}
        s.api("Client.StatusHistory", {"requests": [request]})


def show_log(s: Stage) -> None:
    warnings = "debug-log --replay --no-tail --level WARNING --include-module unit"
    for flags in ("", "--date --ms --utc", "-i db", "-i db/0", "-i unit-db-*", "-x db", "-i 1"):
        s.run(f"{warnings} {flags}".strip())


def wait_for(s: Stage) -> None:
    s.run("wait-for application web")
    s.run("wait-for unit web/0")
    s.run("wait-for machine 1")
    s.run(f"wait-for model {s.model}")
    s.run("wait-for unit db/0 --summary=false --query 'workload-status == \"blocked\"'")
    s.run('wait-for unit db/0 --query \'name == "db/0" && agent-status == "idle"\'')
    s.run("wait-for unit db/0 --query 'forEach(machines, m => m.status == \"started\")'")
    each_unit = 'forEach(units, u => u.life == "alive")'
    s.run(f"wait-for application db --query 'name == \"db\" && {each_unit}'")
    s.run(f"wait-for model {s.model} --query '{each_unit}'")


def show_units(s: Stage) -> None:
    s.do("add-unit web --to 1")
    s.settle()
    s.run("status --relations", "two units")
    # Which of a neighbour's units Juju shows is a race, but not which applications.
    s.note("neighbours of db", applications=json.dumps(sorted(s.json("status db")["applications"])))
    for arguments in ("web/0", "sub/1 db/0", "web/1 --app", "web/1 --endpoint ring"):
        s.read(f"show-unit {arguments}", formats=("json",))
    s.run("show-unit db/0 --related-unit web/1")
    s.run("show-unit db/0 --endpoint nope")
    s.api("Application.UnitsInfo", {"entities": [{"tag": "unit-db-0"}, {"tag": "unit-db-9"}]})


def show_error(s: Stage) -> None:
    s.do("model-config automatically-retry-hooks=false")
    s.settle()
    s.on_hook("web", "db-relation-changed", "[[ $JUJU_UNIT_NAME != web/0 ]]")
    s.do("exec --unit db/0 -- 'for id in $(relation-ids sql); do relation-set -r $id v=2; done'")
    s.settle()
    s.read("status error", formats=("json", "line", "summary"))
    s.run("status --relations", "error")
    s.read("show-status-log web/0 --type juju-unit -n 1", "error", ("json",))


def play(s: Stage) -> None:
    show_empty(s)
    deploy(s)
    show_whole(s)
    filter_status(s)
    show_history(s)
    show_log(s)
    wait_for(s)
    for line in MISTAKES:
        s.run(line)
    show_units(s)
    show_error(s)
