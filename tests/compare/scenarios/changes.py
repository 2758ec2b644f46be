"""What the command says as it changes a model, and as it refuses to."""

from ..stage import Stage

MISTAKES = """
stauts
help stauts
add-unit
add-unit nope
add-unit web db
add-unit web -n 0
add-unit web -n many
add-unit web -n
add-unit web --nope
add-unit web -z
add-unit web --to lxd:x
add-unit web -n 2 --attach-storage data/0
add-unit sub
add-unit sub -n 2
add-machine 0
add-machine 0 1
add-machine lxd:9
add-machine lxd:x
add-machine lxd:0 -n 2
add-machine
add-machine -n 2
add-machine --constraints colour=red
add-machine --base ubuntu
add-machine --base ubuntu@22.04 --series jammy
integrate
integrate web
integrate web db sub
integrate web nope
integrate Web db
integrate web: db
integrate :db db
integrate web:nope db
integrate web web
integrate web:ring db
integrate web db
integrate db:sql web:ring
remove-relation
remove-relation web
remove-relation 99
remove-relation web db
remove-relation web nope
remove-relation web:nope db
remove-relation web db --no-wait
remove-unit
remove-unit web
remove-unit web/9 --no-prompt
remove-unit web/8 web/9 --no-prompt
remove-unit web/9 --dry-run
remove-unit web/0 --num-units 1
remove-unit web/0 --no-wait
remove-application
remove-application Web
remove-application nope --no-prompt
remove-application nope nada --dry-run
remove-application web --no-wait
remove-machine
remove-machine x
remove-machine 9 --no-prompt
remove-machine 0 --no-prompt
remove-machine 0 --no-wait
expose
expose nope
expose web db
expose web --endpoints nope
expose web --to-cidrs 10.0.0.1
expose web --to-spaces nope
unexpose
unexpose nope
unexpose web --endpoints nope
unexpose web --endpoints main
resolved
resolved web
resolved web/9
resolved web/0
resolved web/0 db/0
resolved web/0 --all
trust
trust nope
constraints
constraints Web
constraints nope
constraints nope --format json
constraints web db
constraints sub
set-constraints
set-constraints Web mem=1G
set-constraints nope mem=1G
set-constraints sub mem=1G
set-constraints web mem
set-constraints web colour=red
set-constraints web mem=lots
set-constraints web cores=-1
set-constraints web arch=z80
set-constraints web mem=1G mem=2G
set-constraints web allocate-public-ip=maybe
retry-provisioning
retry-provisioning x
retry-provisioning 0 --all
retry-provisioning 0
retry-provisioning 9
"""


def deploy(s: Stage) -> None:
    s.machines(2)
    limited = {"main": {"interface": "sql", "limit": 1}, "spare": "sql"}
    s.charm("web", requires=limited, peers={"ring": "ring"}, **{"extra-bindings": {"admin": None}})
    s.charm("db", provides={"sql": "sql"})
    host = {"host": {"interface": "juju-info", "scope": "container"}}
    s.charm("sub", subordinate=True, requires=host)
    s.do("model-config automatically-retry-hooks=false")
    for arguments in ("web.charm --to 0", "db.charm --to 0", "db.charm other --to 1", "sub.charm"):
        s.do(f"deploy ./{arguments}")
    s.settle()


def relate(s: Stage) -> None:
    s.run("integrate web:main db")
    s.run("integrate db web:main")
    s.run("integrate web:main other")
    s.run("relate db:sql web:spare")
    s.run("integrate sub other")
    s.run("remove-relation web db", "two")
    s.run("remove-relation db web:spare")
    s.run("remove-relation 0")


def expose(s: Stage) -> None:
    for line in (
        "unexpose web",
        "expose web",
        "expose web --endpoints main,spare --to-cidrs 10.0.0.0/24,192.0.2.0/24",
        "expose web --endpoints ring --to-spaces alpha --to-cidrs 10.0.0.0/8",
        "expose web --endpoints admin",
        "unexpose web --endpoints main,ring",
        "unexpose web",
    ):
        s.run(line)
        s.run("show-application web", line)


def constrain(s: Stage) -> None:
    s.read("constraints web")
    every = "zones=a,b mem=1.5G cpu-cores=2 root-disk=8G cpu-power=50 tags=x,^y virt-type=kvm"
    for constraints in (f"{every} arch=amd64 allocate-public-ip=true", "mem= tags=", ""):
        s.run(f"set-constraints web {constraints}".strip())
        s.read("constraints web", constraints or "none")
        s.run("show-application web", constraints or "none")


def resolve(s: Stage) -> None:
    s.on_hook("db", "config-changed", "exit 1")
    s.run("trust db")
    s.settle()
    s.run("resolved db/0 --no-retry")
    s.settle()
    s.on_hook("db", "config-changed", "")
    s.run("resolved --all")
    s.run("trust db --remove --scope cluster")
    s.run("retry-provisioning --all")


def remove(s: Stage) -> None:
    s.run("add-unit db --to 1,0")
    s.run("add-unit db --to 0 -q")
    s.settle()
    s.run("remove-unit sub/0 --no-prompt")
    for command in ("remove-unit db/1 db/2", "remove-application web", "remove-machine 0 --force"):
        s.run(f"{command} --dry-run")
        s.run(command, "refused", stdin="n\n")
    s.run("remove-unit db/1", "agreed", stdin="y\n")
    s.run("remove-unit db/2 --no-prompt")
    s.run("remove-relation sub other")
    s.settle()
    s.run("remove-application sub web --no-prompt")
    s.run("remove-machine 1 --force --keep-instance --no-prompt")
    # Last, since Juju leaves a unit behind.
    s.run("add-unit db --to 9")


def play(s: Stage) -> None:
    deploy(s)
    for line in MISTAKES.strip().splitlines():
        s.run(line)
    relate(s)
    expose(s)
    constrain(s)
    resolve(s)
    remove(s)
