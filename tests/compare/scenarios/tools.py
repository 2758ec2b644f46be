"""Hook tools, for a leader, a follower and a subordinate. charm_secrets.py has the secret tools."""

OPTIONS = {
    "text": {"type": "string", "default": "hello"},
    "empty": {"type": "string", "default": ""},
    "unset": {"type": "string"},
    "lines": {"type": "string", "default": "one\ntwo\n"},
    "num": {"type": "int", "default": 42},
    "big": {"type": "int"},
    "ratio": {"type": "float", "default": 1.0},
    "half": {"type": "float", "default": 0.5},
    "flag": {"type": "boolean", "default": False},
}
START = {"start": "status-set active ready"}
RELATIONS = "R=$(relation-ids db); C=$(relation-ids cluster)"

CONFIG = """
config-get
config-get --all
config-get -a --format json
config-get --format yaml --all
config-get num; config-get ratio; config-get half; config-get flag; config-get lines
config-get ratio --format json; config-get flag --format yaml; config-get lines --format yaml
config-get empty; config-get empty --format yaml
config-get unset; config-get unset --format json; config-get unset --format yaml
config-get nope; config-get nope --format json
config-get text --all
config-get a b
config-get --format bad
config-get --nope
config-get text -o /tmp/out; cat /tmp/out
"""
LISTS = """
relation-ids
relation-ids db; relation-ids db --format yaml; relation-ids db --format json
relation-ids backend; relation-ids backend --format json; relation-ids backend --format yaml
relation-ids nope --format json
relation-ids juju-info
relation-ids db extra
relation-list
relation-list -r $R; relation-list -r ${R#*:} --format yaml; relation-list -r wrong:${R#*:}
relation-list --relation $R --app --format json
relation-list -r 99
relation-list --relation 99
relation-list -r db:x
relation-list -r $R extra
"""
READING = """
relation-get
relation-get -r $R
relation-get -r $R - b/0
relation-get -r $R nope b/0; relation-get -r $R nope b/0 --format json
relation-get -r $R - b/7
relation-get -r $R - zz/0
relation-get -r $R - b
relation-get -r $R - 'no good'
relation-get -r $R --app - b; relation-get -r $R --app - b/0 --format json
relation-get -r $R --app - zz
relation-get -r $R --app
relation-get -r $R - a/7
relation-get -r $R - b/0 extra
relation-get -r $C - a/7
relation-get -r $C - b/0
relation-get -r 99 - b/0
"""
WRITING = r"""
relation-set
relation-set -r $R
relation-set -r $R novalue
relation-set -r $R =x
relation-set -r $R k=1 k=2
relation-set -r $R 'a.b=$c' 'sp ace=x y' n=1 ml=l1$'\n'l2 t=true e=a=b; relation-get -r $R - a/0
relation-set -r $R a.b= 'sp ace=' n= ml= t= e=; relation-get -r $R - a/0
echo '{"k": 1, "f": 1.50, "b": true, "z": null}' | relation-set -r $R --file - k=2
relation-get -r $R - a/0 --format json; relation-set -r $R k= f= b=
echo '{"k": {"x": 1}}' | relation-set -r $R --file -
relation-set -r $R --file - </dev/null
relation-set -r $R --file /nope
relation-set -r $R --format json k=
"""
BY_ROLE = """
is-leader; is-leader --format json; is-leader --format yaml
is-leader extra
relation-list -r $C; relation-list -r $C --app
relation-get -r $R - a/0; relation-get -r $R - a/1
relation-get -r $R from a/0; relation-get -r $R from a/1 --format json
relation-get -r $C - a/0; relation-get -r $C - a/1
relation-get -r $R --app - a
relation-get -r $C --app - a
relation-set -r $R --app shared=1 && relation-get -r $R --app - a
goal-state
goal-state --format json
status-set --application=true active all-well
status-get --application
status-get --application --format json
status-get --application --include-data
leader-get; leader-get --format json
leader-set
leader-set k=v n=1 && leader-get && leader-get k && leader-get - --format json
storage-list; storage-list data --format json; storage-list --format yaml
storage-get -s data/0
"""
NETWORK = """
unit-get private-address; unit-get public-address --format json
unit-get nope
unit-get
network-get db
network-get db --format json; network-get extra --format json
network-get juju-info --format json; network-get db -r $R --format json
network-get db --bind-address; network-get db --ingress-address --format json
network-get db --egress-subnets; network-get db --egress-subnets --format yaml
network-get db --bind-address --ingress-address --egress-subnets
network-get db --primary-address
network-get db --primary-address --bind-address
network-get db -r 99
network-get nope
network-get ''
network-get
"""
STATUS = """
status-get; status-get --format json; status-get --format yaml
status-get --include-data; status-get --include-data --format json
status-get extra
status-set error x
status-set unknown
status-set
status-set active a b
status-set blocked; status-get --include-data
status-set --application=False active ready
application-version-set 1.2.3
application-version-set
leader-get nope; leader-get nope --format json
leader-get a=b
leader-set x
juju-log
juju-log -l NOPE x; juju-log --debug x; juju-log -l warn x; juju-log -- -x
juju-log --format json x
"""
PORTS = """
opened-ports; opened-ports --format json; opened-ports --format yaml
open-port 80; open-port 53/UDP; open-port 1000-1010/tcp; open-port icmp; opened-ports
open-port --endpoints db,cluster 8080; opened-ports --endpoints; opened-ports --format json
open-port 1005
open-port 70000
open-port 90-80
open-port 80/sctp
open-port 80/icmp
open-port http
open-port
open-port 81 82
open-port --format json 80
close-port 9999
"""
STATE = """
state-get
state-get --format json
state-get --format yaml
state-get nope; state-get nope --format json
state-get --strict nope
state-set a=1 b=; state-get; state-get --format json; state-get a
echo 'c: [1]' | state-set --file -
echo 'c: 3' | state-set --file - d=4; state-get -
state-set x
state-delete nope; state-delete; state-delete a; state-get
state-delete a b
"""
OTHERS = """
storage-list nope; storage-list nope --format json
storage-get
storage-get -s data/0 --format json; storage-get -s data/0 kind
storage-get -s data/0 nope
storage-get -s data/99
storage-get -s data
storage-add
storage-add data=0
storage-add data=10G
resource-get blob; echo; cat "$(resource-get blob)"
resource-get nope
resource-get
credential-get
add-metric a=1
add-metric
payload-register docker
payload-register docker nope 1
payload-register kvm work 1
payload-register docker work 1; payload-status-set work 1 stopping
payload-status-set work 1 asleep
payload-unregister work 1
"""
OUTSIDE_ACTIONS = """
action-get
action-set a=b
action-log x
action-fail
"""
IN_RELATION_HOOK = """
relation-ids; relation-list; relation-list --app
relation-get; relation-get from; relation-get --app
relation-get - a/1
network-get db --ingress-address
"""


def cases(*blocks: str) -> list[str]:
    return [RELATIONS, *(line for block in blocks for line in block.strip().splitlines())]


def deploy(s):
    introduce = "relation-set from=$JUJU_UNIT_NAME"
    s.machines(1)
    s.charm(
        "a",
        scripts={**START, "db-relation-created": introduce},
        options=OPTIONS,
        provides={"db": "sql"},
        requires={"backend": "sql"},
        peers={"cluster": "ring"},
        storage={"data": {"type": "filesystem", "multiple": {"range": "1-2"}}},
        resources={"blob": {"type": "file", "filename": "blob.txt"}},
        payloads={"work": {"type": "docker"}},
        **{"extra-bindings": {"extra": None}},
    )
    scripts = {**START, "backend-relation-created": introduce}
    s.charm("b", scripts=scripts, requires={"backend": "sql"})
    host = {"interface": "juju-info", "scope": "container"}
    s.charm("sub", scripts=START, subordinate=True, requires={"host": host})
    (s.home / "blob.txt").write_text("content\n")
    s.do("deploy ./a --to 0 --resource blob=blob.txt")
    s.do("deploy ./b --to 0")
    s.do("deploy ./sub")
    s.do("integrate a sub")
    s.settle()
    s.do("add-unit a --to 0")
    s.do("integrate a b")
    s.settle()


def play(s):
    s.scrub(r"\d+\.\d+\.\d+\.0/24", "<subnet>")
    deploy(s)
    s.tools("a/0", cases(CONFIG, LISTS, READING, WRITING, BY_ROLE, NETWORK, STATUS))
    s.tools("a/0", cases(PORTS, STATE, OTHERS))
    s.tools("a/1", cases(BY_ROLE, "open-port 80\nopen-port 1005-1020\nclose-port 80"))
    s.tools("sub/0", ["goal-state", "relation-get -r $(relation-ids host) - sub/1"])

    ports = """
open-port 1005
close-port 1005
close-port 80 --endpoints db; close-port icmp; close-port 8080 --endpoints db
"""
    s.tools("a/0", cases(ports), "ports again")
    s.tools("a/0", ["opened-ports --endpoints", "state-get"], "committed")
    bad = ["open-port 0", "open-port --endpoints nope 81", "config-get --format smart num"]
    s.tools("a/0", bad, "bad ports")

    change = "exec --unit b/0 'relation-set -r $(relation-ids backend) round=1'"
    inside = cases(IN_RELATION_HOOK, OUTSIDE_ACTIONS)
    s.tools("a/0", inside, "changed", hook="db-relation-changed", cause=change)

    s.do("trust a")
    s.do("config a big=10000000")
    s.do("model-config automatically-retry-hooks=false egress-subnets=192.0.2.0/24")
    s.on_hook("b", "backend-relation-changed", "exit 1")
    s.do("exec --unit a/0 'relation-set -r $(relation-ids db) round=2'")
    s.settle()
    later = ["goal-state", "credential-get", "config-get big", "network-get db --egress-subnets"]
    s.tools("a/0", later, "b in error")
    s.tools("b/0", ["goal-state", "status-get"], "in error")
    s.on_hook("b", "backend-relation-changed", "")
    s.do("resolved b/0")
    s.settle()

    leaving = ["relation-list", "relation-get from b/0", "relation-get from a/0", "goal-state"]
    s.tools("a/0", leaving, "departed", hook="db-relation-departed", cause="remove-relation a b")
    last = ["goal-state", "relation-ids cluster", "storage-list", "is-leader"]
    s.tools("b/0", last, "stop", hook="stop", cause="remove-unit b/0 --no-prompt")
