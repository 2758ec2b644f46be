"""Which hooks run, and in what order, around a refresh and around a hook that has failed."""

from compare.stage import Stage

from .hook_order import OPTIONS, step

REFRESH = "refresh web --path ./web.charm"
ATTACH = "attach-resource web site=./site.txt"


def play(s: Stage) -> None:
    s.do("model-config automatically-retry-hooks=false update-status-hook-interval=60m")
    s.machines(1)
    site = {"site": {"type": "file", "filename": "site.txt"}}
    (s.home / "site.txt").write_text("one")
    s.charm("web", options=OPTIONS, resources=site)
    s.on_hook("late", "install", "exit 1")
    s.do("deploy ./web.charm late --to 0 --resource site=./site.txt")
    step(s, "one install fails", "deploy ./web.charm --to 0 --resource site=./site.txt")
    s.do("remove-application --no-prompt late")
    step(
        s, "a second unit, and install skipped", "add-unit web --to 0", "resolved --no-retry late/0"
    )

    step(s, "refreshed", REFRESH)
    (s.home / "site.txt").write_text("two")
    step(s, "a new resource", ATTACH)

    s.on_hook("web", "config-changed", "[ $JUJU_UNIT_NAME = web/0 ]")
    step(s, "a follower's config-changed fails", "config web text=three")
    step(s, "its refresh waits", REFRESH)
    s.on_hook("web", "config-changed", "")
    step(s, "resolved", "resolved web/1")

    s.charm("web", options=OPTIONS, resources=site, peers={"ring": "web"})
    step(s, "a refresh adds a peer relation", REFRESH)
    s.do(ATTACH)
    s.note("the same resource", upgraded=bool(s.settle() or s.settle()))
