"""Spaces and bindings, on a host with two more networks."""

from support import eventually

from ..stage import Stage

NETWORKS = """
ip link add one address 02:00:00:00:00:01 type veth peer name two address 02:00:00:00:00:02
ip address add 198.51.100.2/24 dev one
ip address add 203.0.113.2/24 dev two
ip link set one up
ip link set two up
systemctl restart jujud-machine-0
"""

MISTAKES = """
add-space
add-space Db
add-space db
add-space other 192.0.2.0
add-space other 192.0.2.0/24
rename-space db
rename-space db db
rename-space db empty
rename-space alpha other
rename-space nope other
remove-space alpha
remove-space nope
move-to-space db
move-to-space nope 203.0.113.0/24
move-to-space empty 198.51.100.0/24
show-space nope --format json
subnets --space empty
bind
bind web
bind nope db
bind web nope
bind web nope=db
bind web admin=empty
remove-space db
"""


def play(s: Stage) -> None:
    s.machines(1)
    s.shell(0, NETWORKS)
    eventually(lambda: "203.0.113.0/24" in s.do("subnets").stdout, "the new subnets")
    s.charm("web", provides={"site": "http"}, **{"extra-bindings": {"admin": None}})
    for line in ("add-space db 198.51.100.0/24", "add-space dmz", "add-space empty"):
        s.run(line)
    s.run("move-to-space dmz 203.0.113.0/24")
    s.do("deploy ./web.charm --to 0 --bind 'site=db'")
    s.settle()
    s.read("spaces --short")
    s.read("subnets --space db", formats=("json",))
    s.read("show-space db", formats=("json",))
    s.read("show-space empty", formats=("json",))
    for line in MISTAKES.strip().splitlines():
        s.run(line)

    s.run("bind web admin=dmz site=dmz")
    s.settle("bound")
    s.run("exec -u web/0 -- network-get admin --bind-address")
    s.run("set-constraints web spaces=dmz,^db")
    s.run("rename-space dmz public")
    s.run("constraints web")
    s.run("export-bundle")
    s.run("remove-space public --force -y")
    s.run("show-application web")
    s.run("reload-spaces")
