"""What a hook finds around it: its variables, its process, and the charm's directory."""

from compare.stage import Stage

DUMP = r"""
env | grep -v '^SHLVL=\|^_=' |
    LC_ALL=C sort >/srv/trace/${JUJU_UNIT_NAME%/*}.${JUJU_DISPATCH_PATH##*/}.env
"""
HOOKS = ["install", "data-storage-attached", "config-changed", "go"] + [
    f"db-relation-{event}" for event in ("created", "joined", "departed")
]
WEB = {
    "options": {"text": {"type": "string"}},
    "requires": {"db": "sql"},
    "storage": {"data": {"type": "filesystem", "location": "/srv/data"}},
}
FILES = {
    "actions.yaml": "go: {description: Goes.}\n",
    "hooks/stop": "# not executable in the archive\n",
    "revision": "7\n",
}
DIRECTORY = [
    "find . -printf '%M %u:%g %p\\n' | LC_ALL=C sort -k3",
    "cat revision",
    "cat .juju-charm",
]
PROCESS = ["pwd", "umask", "id -un", "cat", "tty", "readlink /proc/self/fd/0"]
REWRITTEN = "[ .juju-charm -nt /srv/trace/mark ]; echo $?; touch /srv/trace/mark"


def variables(s: Stage, application: str, hook: str, label: str = "") -> None:
    text = (s.hosts[0].trace / f"{application}.{hook}.env").read_text()
    s.note(f"{label or application}: {hook}", variables=text)


def play(s: Stage) -> None:
    s.scrub(r"(?m)^(JUJU_CONTEXT_ID=.*-)\w+$", r"\1<random>")
    s.scrub(r"(?m)^(JUJU_ACTION_(UUID=|TAG=action-))\d+$", r"\1<id>")
    s.do("model-config automatically-retry-hooks=false")
    s.machines(1)
    scripts = dict.fromkeys(HOOKS, DUMP)
    host = {"host": {"interface": "juju-info", "scope": "container"}}
    s.charm("web", scripts, {**FILES, "old/file": "dropped by the refresh"}, **WEB)
    s.charm("sub", {"install": DUMP}, subordinate=True, requires=host)
    s.hub.publish(s.charm("sql", provides={"server": "sql"}))
    s.do("deploy ./web.charm --to 0")
    s.do("deploy ch:sql --to 0")
    s.do("deploy ./sub.charm")
    s.do("integrate web sql")
    s.do("integrate sub sql")
    s.settle()
    s.do("run web/0 go")
    s.tools("sql/0", DIRECTORY[1:], "from the hub")
    s.tools(
        "web/0",
        [*PROCESS, *DIRECTORY, "touch own /srv/trace/mark"],
        "installed",
        hook="config-changed",
        cause="config web text=1",
    )
    s.tools("web/0", [REWRITTEN, "stat -c '%A %G' /var/log/juju/unit-web-0.log"], "configured")

    s.on_hook("web", "db-relation-departed", "echo no password >&2; exit 1")
    s.do("remove-relation web sql")
    s.settle()
    status = s.json("status")["applications"]["web"]
    s.note(
        "a relation hook has failed",
        unit=status["units"]["web/0"]["workload-status"]["message"],
        application=status["application-status"]["message"],
    )
    s.do("resolved --no-retry web/0")
    for hook in HOOKS:
        variables(s, "web", hook)
    variables(s, "sub", "install")

    s.do("model-config http-proxy=http://127.0.0.1:9 no-proxy=lab.test")
    s.charm("web", scripts, FILES, **WEB)
    s.do("refresh web --path ./web.charm")
    s.settle()
    variables(s, "web", "config-changed", "with a proxy")
    s.tools("web/0", [*DIRECTORY, REWRITTEN], "refreshed")
