"""Relates a model of Geas's to one of Juju's, each way round, and checks what crosses."""

import argparse
import contextlib
import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from support import eventually
from support.lab import Lab

from .sides import CONTROLLER, PATIENCE, Geas, Juju, running
from .stage import Stage

OFFERER = "other"  # the consumer's name for that controller
CONSUMER = "consumer"  # the user, at a Geas offerer, so that its access can be revoked
MACAROON_SECONDS = 180


class End:
    """An application on one host, in a model of its own. It provides one endpoint of the two."""

    def __init__(self, stage: Stage, name: str, provides: str, requires: str) -> None:
        self.stage, self.name = stage, name
        stage.machines(1)
        stage.charm(name, provides={provides: provides}, requires={requires: requires})
        stage.do(f"deploy ./{name}.charm --to 0")
        eventually(lambda: "start" in self.hooks(), f"{name} to start", PATIENCE)

    def hooks(self) -> list[str]:
        trace = self.stage.hosts[0].trace / f"{self.name}-0.hooks"
        lines = trace.read_text().splitlines() if trace.exists() else []
        return [line.partition(":")[0].partition("@")[0] for line in lines]

    def units(self) -> Any:
        return self.stage.json("status")["applications"][self.name]["units"]

    def relations(self) -> Any:
        return self.stage.json("status")["applications"][self.name].get("relations", {})

    def shell(self, script: str) -> str:
        """Runs it as the first unit, with $r as the relation's id. A failure gives its message."""
        script = shlex.quote(f"r=$(relation-ids link); {{ {script}; }} 2>&1 || true")
        (task,) = self.stage.json(f"exec --unit {self.name}/0 {script}").values()
        return str(task["results"].get("stdout", "")).strip()

    def await_output(self, script: str, wanted: str) -> None:
        eventually(lambda: self.shell(script) == wanted, f"{wanted!r} from {script}", 120)

    def await_members(self, *numbers: int) -> None:
        self.await_output("echo $(relation-list -r $r | cut -d/ -f2)", " ".join(map(str, numbers)))

    def await_hook(self, hook: str, cause: Callable[[], object]) -> None:
        before = self.hooks().count(hook)
        cause()
        eventually(lambda: self.hooks().count(hook) > before, f"{hook} on {self.name}", 120)


def add_consumer(offerer: Stage) -> dict[str, str]:
    offerer.do(f"add-user {CONSUMER}")
    offerer.do(f"change-user-password {CONSUMER} --no-prompt", stdin="a password\n")
    offerer.do(f"grant {CONSUMER} consume admin/{offerer.model}.db")
    return {"user": CONSUMER, "password": "a password"}


def introduce(offerer: Stage, consumer: Stage) -> None:
    """Gives the consumer's user an account at the other controller."""
    for name in ("controllers.yaml", "accounts.yaml"):
        theirs, ours = (yaml.safe_load((s.data / name).read_text()) for s in (offerer, consumer))
        ours["controllers"][OFFERER] = theirs["controllers"][CONTROLLER]
        if name == "accounts.yaml" and not offerer.is_juju:
            ours["controllers"][OFFERER] = add_consumer(offerer)
        (consumer.data / name).write_text(yaml.safe_dump(ours))


def relate(offering: Stage, consuming: Stage, *, one_controller: bool = False) -> tuple[End, End]:
    db, web = End(offering, "db", "link", "back"), End(consuming, "web", "back", "link")
    offering.do("offer db:link,back")
    if not one_controller:
        introduce(offering, consuming)
    consuming.do(f"consume {'' if one_controller else f'{OFFERER}:'}admin/{offering.model}.db")
    consuming.do("integrate web:link db:link")
    db.await_members(0)
    web.await_members(0)
    return db, web


def geas_first(db: End, web: End) -> list[Stage]:
    return sorted((db.stage, web.stage), key=lambda stage: stage.is_juju)


def connections(db: End) -> Any:
    return db.stage.json("offers")["db"].get("connections", [])


def saas_status(web: End) -> Any:
    return web.stage.json("status")["application-endpoints"]["db"]["application-status"]


def data(db: End, web: End) -> None:
    word = f"at{time.monotonic_ns()}"
    for sender, receiver in ((db, web), (web, db)):
        sender.shell(f"relation-set -r $r key={word}; relation-set -r $r --app key=app-{word}")
        receiver.await_output("relation-get -r $r key $(relation-list -r $r | head -1)", word)
        application = "$(relation-list -r $r --app)"
        receiver.await_output(f"relation-get -r $r --app key {application}", f"app-{word}")


def status(db: End, web: End) -> None:
    db.shell("status-set --application blocked 'needs a disk'")
    eventually(lambda: saas_status(web).get("message") == "needs a disk", "the offer's status", 60)
    wanted = [f"{web.stage.hosts[0].address}/32"]
    eventually(lambda: connections(db)[0].get("ingress-subnets") == wanted, "the ingress", 60)


def scaling(db: End, web: End) -> None:
    for end, other in ((db, web), (web, db)):
        end.stage.do(f"add-unit {end.name} --to 0")
        other.await_members(0, 1)
        end.stage.do(f"remove-unit {end.name}/1 --no-prompt")
        other.await_members(0)


def secrets(db: End, web: End) -> None:
    uri = db.shell("secret-add password=first")
    get = f"secret-get {uri} password"
    assert web.shell(get).startswith("ERROR"), "it was read before it was granted"
    db.shell(f"secret-grant {uri} -r $r")
    web.await_output(get, "first")
    web.await_hook("secret-changed", lambda: db.shell(f"secret-set {uri} password=second"))
    seen = [web.shell(f"{get} {flag}") for flag in ("", "--peek", "", "--refresh", "")]
    assert seen == ["first", "second", "first", "second", "second"], seen
    db.shell(f"secret-remove {uri}")
    eventually(lambda: web.shell(get).startswith("ERROR"), "the secret to go")


def providing(db: End, web: End) -> None:
    """A second relation, in which it is the consumer that provides."""
    web.stage.do("integrate web:back db:back")
    for end in (db, web):
        end.await_output("relation-list -r $(relation-ids back) | cut -d/ -f2", "0")
    geas_first(db, web)[0].do("wait --timeout 60s")
    db.await_hook("back-relation-broken", lambda: web.stage.do("remove-relation web:back db:back"))
    eventually(lambda: len(connections(db)) == 1, "the offering half to go", 120)


def suspension(db: End, web: End) -> None:
    number = connections(db)[0]["relation-id"]
    web.await_hook("link-relation-broken", lambda: db.stage.do(f"suspend-relation {number}"))
    eventually(lambda: connections(db)[0]["status"]["current"] == "suspended", "suspension", 60)
    web.await_hook("link-relation-joined", lambda: db.stage.do(f"resume-relation {number}"))
    db.await_members(0)
    data(db, web)


@contextlib.contextmanager
def cut_off(db: End, web: End) -> Iterator[None]:
    """Geas's controller restarts with no route to Juju's, which may be borrowed."""
    geas, juju = geas_first(db, web)
    route = f"unreachable {juju.controller_address}"
    geas.controller_shell(f"systemctl stop jujud-machine-0; ip route add {route}")
    geas.controller_shell("systemctl start jujud-machine-0")
    eventually(lambda: geas.do("status", check=False).returncode == 0, "the controller", 60)
    yield
    geas.controller_shell(f"ip route del {route}")


def outage(db: End, web: End) -> None:
    """Neither side is told of a unit that left meanwhile, unless the other thinks of it."""
    for end, other in ((db, web), (web, db)):
        end.stage.do(f"add-unit {end.name} --to 0")
        other.await_members(0, 2)
    with cut_off(db, web):
        for end in (db, web):
            end.stage.do(f"remove-unit {end.name}/2 --no-prompt")
        eventually(lambda: len(db.units()) == len(web.units()) == 1, "the units to go", 120)
    db.await_members(0)
    web.await_members(0)
    data(db, web)


def hasty_suspension(db: End, web: End) -> None:
    """It is over before the consumer has acted on it."""
    number = connections(db)[0]["relation-id"]

    def suspend_and_resume() -> None:
        db.stage.do(f"suspend-relation {number}")
        db.stage.do(f"resume-relation {number}")

    db.await_hook("link-relation-joined", suspend_and_resume)
    db.await_members(0)
    web.await_members(0)
    data(db, web)


def revocation(db: End, web: End) -> None:
    uri = db.shell("s=$(secret-add password=first); secret-grant $s -r $r; echo $s")
    get, access = f"secret-get {uri} password", f"{CONSUMER} consume admin/{db.stage.model}.db"
    web.await_output(get, "first")
    web.await_hook("link-relation-broken", lambda: db.stage.do(f"revoke {access}"))
    eventually(lambda: "permission denied" in saas_status(web).get("message", ""), "the cause", 60)
    assert web.shell(get) == "ERROR permission denied"

    db.stage.do(f"grant {access}")
    db.stage.do(f"resume-relation {connections(db)[0]['relation-id']}")
    db.await_members(0)
    web.await_output(get, "first")
    assert saas_status(web)["current"] != "error"


def forced_out(db: End, web: End) -> None:
    """Juju registers the relation again when it is back, which must not revive it."""
    created = db.hooks().count("link-relation-created")

    def remove_unheard() -> None:
        with cut_off(db, web):
            db.stage.do(f"remove-relation {connections(db)[0]['relation-id']} --force")
            eventually(lambda: not connections(db), "the offering half to go", 120)

    web.await_hook("link-relation-broken", remove_unheard)
    eventually(lambda: "link" not in web.relations(), "the consuming half to go", 120)
    assert db.hooks().count("link-relation-created") == created
    web.stage.do("integrate web:link db:link")
    db.await_members(0)
    web.await_members(0)


def expiry(db: End, web: End) -> None:
    """Juju's macaroons expire by the clock, so nothing else can be waited for."""
    time.sleep(MACAROON_SECONDS + 5)
    secrets(db, web)
    data(db, web)


def removal(db: End, web: End) -> None:
    """By the consumer, then by the offerer, and then with the offer."""

    def remove(cause: Callable[[], object]) -> None:
        db.await_hook("link-relation-broken", lambda: web.await_hook("link-relation-broken", cause))
        eventually(lambda: not connections(db), "the offering half to go", 120)
        eventually(lambda: "link" not in web.relations(), "the consuming half to go", 120)
        web.await_hook("link-relation-joined", lambda: web.stage.do("integrate web:link db:link"))
        db.await_members(0)

    def has_saas() -> bool:
        return "db" in web.stage.json("status").get("application-endpoints", {})

    def is_terminated() -> bool:
        with contextlib.suppress(KeyError):
            return bool(saas_status(web)["current"] == "terminated")
        return False

    remove(lambda: web.stage.do("remove-relation web:link db:link"))
    remove(lambda: db.stage.do(f"remove-relation {connections(db)[0]['relation-id']}"))
    db.stage.do(f"remove-offer admin/{db.stage.model}.db --force -y")
    if web.stage.is_juju:
        # If it hears first of the relation's end, the saas goes too. Otherwise both stay.
        eventually(lambda: not has_saas() or is_terminated(), "termination", 120)
    else:
        eventually(is_terminated, "termination", 120)
        eventually(lambda: "link" not in web.relations(), "the consuming half to go", 120)
    web.stage.do("remove-saas db", check=not web.stage.is_juju)
    eventually(lambda: not has_saas() and "link" not in web.relations(), "the saas to go", 120)


# Until `status` sets one, Juju takes an offer's status from its units, even one that is ending.
STEPS = (data, scaling, status, secrets, providing, suspension, outage)
# What Geas promises as an offerer, and Juju does not.
GEAS_OFFERS = (hasty_suspension, revocation, forced_out)


def add_juju_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--juju", type=Path, required=True, help="Juju's command, with jujud and jujuc beside it")
    add("--mongod", type=Path, default=shutil.which("mongod"), help="MongoDB 4.4 or 5.0, for Juju")
    add("--standing", type=Path, help="the $JUJU_DATA of a Juju that runs in $GEAS_LAB_DIR")


def check_arguments(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if not options.mongod:
        parser.error("Juju needs MongoDB: put mongod on the path, or give --mongod")
    if os.geteuid() != 0:
        parser.error("the lab needs root")


def geas_stage(lab: Lab, cleanup: contextlib.ExitStack) -> Stage:
    side = cleanup.enter_context(running(Geas(lab)))
    side.bootstrap()
    return Stage(side, cleanup)


def juju_stage(
    lab: Lab, cleanup: contextlib.ExitStack, options: argparse.Namespace, standing: Path | None
) -> Stage:
    side = Juju(lab, options.juju.resolve(), options.mongod.resolve().parents[1])
    cleanup.enter_context(running(side))
    if not standing:
        side.bootstrap()
        return Stage(side, cleanup)
    side.borrow(standing)
    stage = Stage(side, cleanup)
    cleanup.callback(stage.destroy_model)
    return stage


def main() -> None:
    parser = argparse.ArgumentParser(prog="compare.across", description=__doc__)
    add_juju_arguments(parser)
    parser.add_argument("--consumer", choices=("geas", "juju"), help="only this way round")
    parser.add_argument("--quick", action="store_true", help="do not wait for macaroons to expire")
    options = parser.parse_args()
    check_arguments(parser, options)

    with Lab() as lab:
        for consumer in [options.consumer] if options.consumer else ["geas", "juju"]:
            with contextlib.ExitStack() as cleanup:
                geas = geas_stage(lab, cleanup)
                juju = juju_stage(lab, cleanup, options, options.standing)
                db, web = relate(juju, geas) if consumer == "geas" else relate(geas, juju)
                for step in (*STEPS, *(GEAS_OFFERS if consumer == "juju" else ()), expiry, removal):
                    if step is not expiry or not options.quick:
                        step(db, web)
                        print(f"{consumer} consumes: {step.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
