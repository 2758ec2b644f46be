"""A model consumes an offer of another controller's, whatever becomes of either."""

import json
import time
from dataclasses import dataclass

import pytest

from support import Controller, Model, eventually
from support.advice import follow
from support.cluster import Cluster, insist, own_controller
from support.database import last_write, read_tables

URL = "other:admin/default.db"
QUIET_SECONDS = 1


@dataclass
class Pair:
    """`web` of the one model is related to `db` of the other."""

    consumer: Model
    offerer: Model

    def relate(self, web="in", db="out", *options):
        self.offerer.deploy("probe", "db")
        self.offerer.run("offer", f"db:{db}")
        self.consumer.deploy("probe", "web")
        self.consumer.run("integrate", f"web:{web}", URL, *options)
        self.endpoints = {"web/0": web, "db/0": db}
        self.await_members(web=[0], db=[0])
        return self

    def at(self, unit, script):
        """Runs the script with $r as the relation's id."""
        model = self.offerer if unit == "db/0" else self.consumer
        return model.exec(unit, f"r=$(relation-ids {self.endpoints[unit]}); {script}").strip()

    def members(self, unit):
        listed = self.at(unit, '[ -z "$r" ] || relation-list -r $r')
        return sorted(int(name.rpartition("/")[2]) for name in listed.split())

    def await_members(self, web, db):
        """The numbers of each application's units, as the other sees them."""
        eventually(lambda: self.members("db/0") == web, f"db to see web's {web}", 60)
        eventually(lambda: self.members("web/0") == db, f"web to see db's {db}", 60)
        self.settle()

    def await_data(self, unit, value, flag=""):
        other = "$(relation-list -r $r --app)" if flag else "$(relation-list -r $r | head -1)"
        script = f"relation-get -r $r {flag} key {other}"
        eventually(lambda: self.at(unit, script) == value, f"{value} at {unit}", 60)

    def expect_crossing(self, value):
        for sender, receiver in (("web/0", "db/0"), ("db/0", "web/0")):
            self.at(sender, f"relation-set -r $r key={value}")
            self.await_data(receiver, value)

    def connections(self):
        return self.offerer.json("offers")["db"].get("connections", [])

    def await_end(self):
        eventually(lambda: not rows(self.offerer, "remote_relation"), "the offering half to go", 60)
        eventually(lambda: not rows(self.consumer, "remote_relation"), "the consuming half to go")
        self.settle()

    def settle(self):
        for model in (self.consumer, self.offerer, self.consumer):
            model.wait()

    def saas(self):
        return self.consumer.status()["application-endpoints"]["db"]["application-status"]


def rows(model, table):
    return read_tables(model.controller.directory)[table]


def stop(model):
    model.client.run("stop-controller", model.controller.name)


def start(model):
    model.client.run("start-controller", model.controller.name)


@pytest.fixture
def pair(client):
    offerer = own_controller(client, "other").model()
    return Pair(own_controller(client).model(), offerer)


def test_data_scaling_secrets_suspension_and_removal(pair):
    consumer, offerer = pair.relate().consumer, pair.offerer
    pair.expect_crossing("one")
    for sender, receiver in (("web/0", "db/0"), ("db/0", "web/0")):
        pair.at(sender, "relation-set -r $r --app key=shared")
        pair.await_data(receiver, "shared", "--app")
    assert pair.at("web/0", "relation-model-get -r $r --format json") == json.dumps(
        {"uuid": offerer.uuid}, separators=(",", ":")
    )
    pair.at("db/0", "status-set --application blocked 'needs a disk'")
    eventually(lambda: pair.saas().get("message") == "needs a disk", "the offer's status")

    consumer.run("add-unit", "web", "--to", "0")
    offerer.run("add-unit", "db", "--to", "0")
    pair.await_members(web=[0, 1], db=[0, 1])
    consumer.run("remove-unit", "web/1", "--no-prompt")
    offerer.run("remove-unit", "db/1", "--no-prompt")
    pair.await_members(web=[0], db=[0])

    uri = pair.at("db/0", "secret-add password=first-word")
    assert pair.at("web/0", f"secret-get {uri} password 2>&1 || true") == "ERROR permission denied"
    pair.at("db/0", f"secret-grant {uri} -r $r")
    assert pair.at("web/0", f"secret-get {uri} password") == "first-word"
    pair.at("db/0", f"secret-set {uri} password=second-word")
    consumer.probe.wait_for("web/0", "secret-changed")
    seen = pair.at("web/0", f"for f in '' --peek ''; do secret-get {uri} password $f; done")
    assert seen.split() == ["first-word", "second-word", "first-word"]
    pair.at("web/0", f"secret-get {uri} --refresh")
    assert pair.at("web/0", f"secret-get {uri} password") == "second-word"
    for table in ("saas", "remote_relation"):
        assert "{" not in rows(consumer, table)[0]["macaroon"]

    pair.settle()
    before = [last_write(model.controller.directory) for model in (consumer, offerer)]
    time.sleep(QUIET_SECONDS)
    assert [last_write(model.controller.directory) for model in (consumer, offerer)] == before

    number = pair.connections()[0]["relation-id"]
    offerer.run("suspend-relation", number, "--message", "unpaid")
    consumer.probe.wait_for("web/0", "in-relation-broken")
    pair.settle()
    assert "unpaid" in consumer.run("status", "--relations").stdout
    offerer.run("resume-relation", number)
    pair.await_members(web=[0], db=[0])
    pair.expect_crossing("two")

    consumer.run("remove-relation", "web", "db")
    consumer.run("integrate", "web:in", "db")
    consumer.probe.wait_for("web/0", "in-relation-created", 3)
    eventually(lambda: [c["relation-id"] for c in pair.connections()] == [number + 1], "a new one")
    pair.await_members(web=[0], db=[0])

    offerer.run("remove-offer", "admin/default.db", "--force", "-y")
    pair.await_end()
    assert pair.saas()["current"] == "terminated"


def test_what_happened_while_the_offerer_was_down(pair):
    consumer, offerer = pair.relate().consumer, pair.offerer
    consumer.run("add-unit", "web", "--to", "0")
    pair.await_members(web=[0, 1], db=[0])

    stop(offerer)
    consumer.run("remove-unit", "web/1", "--no-prompt")
    pair.at("web/0", "relation-set -r $r key=meanwhile")
    assert "cannot reach the controller of " + URL in consumer.fails("wait", "--timeout=1s").stderr
    follow(consumer, "CONSUME_AGAIN", first=lambda: start(offerer))
    pair.await_members(web=[0], db=[0])
    pair.await_data("db/0", "meanwhile")

    stop(offerer)
    consumer.run("remove-relation", "web", "db")
    eventually(lambda: "cannot tell" in consumer.run("why").stdout, "the reason")
    follow(consumer, "GIVE_UP_RELATION", "web", settles=False)
    eventually(lambda: rows(consumer, "farewell"), "the relation to go")
    consumer.run("remove-saas", "db")
    consumer.wait()
    stop(consumer)
    start(offerer)
    start(consumer)
    pair.await_end()
    eventually(lambda: not rows(consumer, "farewell"), "the farewell to be forgotten")
    assert "out-relation-broken" in offerer.probe.hooks("db/0")


@pytest.mark.slow
def test_what_happened_while_the_consumer_was_down(pair):
    consumer, offerer = pair.relate().consumer, pair.offerer
    offerer.run("add-unit", "db", "--to", "0")
    pair.await_members(web=[0], db=[0, 1])

    stop(consumer)
    offerer.run("remove-unit", "db/1", "--no-prompt")
    offerer.run("add-unit", "db", "--to", "0")
    pair.at("db/0", "relation-set -r $r key=meanwhile")
    offerer.wait()
    start(consumer)
    pair.await_members(web=[0], db=[0, 2])
    pair.await_data("web/0", "meanwhile")

    stop(consumer)
    offerer.run("remove-relation", pair.connections()[0]["relation-id"], "--force")
    eventually(lambda: not rows(offerer, "remote_relation"), "the offering half to go")
    start(consumer)
    pair.await_end()
    assert "in-relation-broken" in consumer.probe.hooks("web/0")
    assert "the offering model has ended the relation" in consumer.debug_log()

    stop(consumer)
    offerer.run("destroy-model", "other:default", "--no-prompt", "--force")
    start(consumer)
    eventually(lambda: pair.saas()["current"] == "terminated", "the saas to be terminated")
    consumer.wait()


@pytest.mark.slow
def test_more_data_than_one_change_holds(pair):
    size, units = 900_000, 4
    fill = f"head -c {size} /dev/zero | tr '\\0' x | sed 's/^/key: /' | relation-set --file -"
    pair.consumer.probe.script("web", "in-relation-created", fill)
    pair.offerer.probe.script("db", "out-relation-created", fill)
    pair.relate()
    stop(pair.offerer)
    pair.consumer.run("add-unit", "web", "-n", units - 1, "--to", "0,0,0")
    pair.consumer.probe.wait_for(f"web/{units - 1}", "start")
    start(pair.offerer)
    pair.offerer.run("add-unit", "db", "-n", units - 1, "--to", "0,0,0")
    pair.await_members(web=list(range(units)), db=list(range(units)))
    count = "for u in $(relation-list -r $r); do relation-get -r $r key $u; done | tr -cd x | wc -c"
    for unit in ("web/0", "db/0"):
        assert pair.at(unit, count) == str(size * units)


@pytest.mark.slow
def test_a_hook_that_reads_a_secret_waits_out_a_restart(pair):
    uri = pair.relate().at(
        "db/0", "uri=$(secret-add key=value); secret-grant $uri -r $r; echo $uri"
    )
    stop(pair.offerer)
    pair.consumer.probe.script("web", "config-changed", f"secret-get {uri} key")
    pair.consumer.run("config", "web", "text=again")
    pair.consumer.probe.wait_for("web/0", "config-changed", 2)
    start(pair.offerer)
    pair.settle()
    assert pair.consumer.probe.output("web/0", "config-changed") == "value\n"


@pytest.mark.slow
def test_a_model_that_is_forced_out_still_tells_the_offerer(pair):
    stop(pair.relate().offerer)
    pair.consumer.run("destroy-model", "local:default", "--no-prompt", "--force", "--no-wait")
    start(pair.offerer)
    eventually(lambda: not rows(pair.offerer, "remote_relation"), "the offering half to go", 60)


@pytest.mark.slow
def test_a_relation_that_was_never_announced_needs_nobody(pair):
    pair.offerer.deploy("probe", "db")
    pair.offerer.run("offer", "db:out")
    pair.consumer.deploy("probe", "web")
    pair.consumer.run("consume", URL)
    stop(pair.offerer)
    eventually(lambda: "cannot reach" in pair.consumer.run("why").stdout, "the reason")
    pair.consumer.run("integrate", "web:in", "db")
    pair.consumer.run("remove-saas", "db")
    pair.consumer.wait()
    assert not rows(pair.consumer, "farewell")


@pytest.mark.slow
def test_addresses_that_the_offerer_refuses_hold_up_nothing_else(pair):
    pair.offerer.run("model-config", "saas-ingress-allow=10.1.0.0/16")
    pair.offerer.deploy("probe", "db")
    pair.offerer.run("offer", "db:out")
    pair.consumer.deploy("probe", "web")
    pair.consumer.run("integrate", "web:in", URL, "--via", "10.2.0.0/24")
    eventually(lambda: "10.2.0.0/24 not in firewall" in pair.consumer.run("why").stdout, "why")
    pair.offerer.probe.wait_for("db/0", "out-relation-joined")
    assert "10.2.0.0/24 not in firewall" in pair.consumer.run("status", "--relations").stdout

    pair.offerer.run("model-config", "saas-ingress-allow=10.0.0.0/8")
    pair.consumer.wait()
    assert pair.connections()[0]["ingress-subnets"] == ["10.2.0.0/24"]


@pytest.mark.slow
def test_a_providing_consumer_learns_the_offerers_addresses(pair):
    pair.offerer.run("model-config", "egress-subnets=10.3.0.0/24")
    pair.consumer.run("model-config", "saas-ingress-allow=10.1.0.0/16")
    pair.relate(web="out", db="in")
    eventually(lambda: "10.3.0.0/24" in str(rows(pair.consumer, "remote_relation")), "the subnet")


@pytest.mark.slow
@pytest.mark.parametrize("side", ["consumer", "offerer"])
def test_a_restored_side_converges(pair, side):
    model = getattr(pair.relate(), side)
    archive = model.client.home / "saved.tar.gz"
    pair.expect_crossing("before")
    model.run("create-backup", "--filename", archive)
    pair.consumer.run("add-unit", "web", "--to", "0")
    pair.offerer.run("add-unit", "db", "--to", "0")
    pair.await_members(web=[0, 1], db=[0, 1])
    pair.expect_crossing("after")

    model.client.run("switch", model.controller.name)
    model.run("restore-backup", archive)
    if side == "consumer":
        pair.await_members(web=[0], db=[0, 1])
        pair.await_data("web/0", "after")
        pair.await_data("db/0", "before")
    else:
        pair.await_members(web=[0, 1], db=[0])
        pair.await_data("web/0", "before")
        pair.await_data("db/0", "after")
    pair.expect_crossing("again")


@pytest.mark.static
def test_a_relation_that_a_restored_offerer_lacks_starts_afresh(pair):
    offerer, archive = pair.offerer, pair.offerer.client.home / "saved.tar.gz"
    pair.relate().consumer.run("remove-relation", "web", "db")
    pair.await_end()
    offerer.run("create-backup", "--filename", archive)
    pair.consumer.run("integrate", "web:in", "db")
    pair.await_members(web=[0], db=[0])
    pair.at("web/0", "relation-set -r $r key=kept")

    offerer.client.run("switch", offerer.controller.name)
    offerer.run("restore-backup", archive)
    pair.await_members(web=[0], db=[0])
    pair.await_data("db/0", "kept")
    pair.expect_crossing("again")


@pytest.mark.slow
@pytest.mark.parametrize("side", ["consumer", "offerer"])
def test_a_side_fails_over(pair, side):
    """The offerer grows after it was consumed, so its other addresses must have been learnt."""
    controller: Controller = getattr(pair.relate(), side).controller
    controller.run("switch", controller.name)
    active, *standbys = Cluster(controller).await_whole()
    if side == "offerer":
        eventually(lambda: standbys[1].address in str(rows(pair.consumer, "saas")), "its address")
    pair.expect_crossing("before")

    active.crash()
    insist(getattr(pair, side), "status")
    pair.expect_crossing("after")


def test_an_offering_model_is_destroyed_without_force(pair):
    pair.relate()
    pair.offerer.run("destroy-model", "other:default", "--no-prompt")
    eventually(lambda: pair.saas()["current"] == "terminated", "the saas to end")
    pair.consumer.wait()
    assert not rows(pair.consumer, "remote_relation")


@pytest.mark.slow
def test_a_second_user_relates_to_a_saas_with_the_firsts_access(pair):
    consumer, offerer = pair.relate().consumer, pair.offerer
    offerer.run("offer", "db:in,out")
    offerer.run("add-user", "ann")
    offerer.run("change-user-password", "ann", "--no-prompt", stdin="anns own\n")
    offerer.run("grant", "ann", "superuser")
    offerer.run("logout", "--force")
    offerer.client.run("login", "-c", "other", "-u", "ann", "--no-prompt", stdin="anns own\n")

    consumer.run("integrate", "web:out", URL)
    stop(consumer)
    start(consumer)
    consumer.wait()
    listed = offerer.client.json("offers", "-m", "other:admin/default")["db"]["connections"]
    assert [connection["username"] for connection in listed] == ["admin", "admin"]
