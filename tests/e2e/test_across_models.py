"""What charms, `wait` and `why` see of a relation between two models of one controller."""

import json

import pytest

from support import eventually
from support.database import last_write


@pytest.fixture
def provider(controller):
    model = controller.add_model()
    model.deploy("probe", "db")
    model.run("offer", "db:out")
    yield model
    model.probe.reset()
    model.destroy()


@pytest.fixture
def consumer(model, provider):
    model.deploy("probe", "web")
    model.run("consume", f"{provider.name}.db", "far")
    return model


def relation_hooks(model, unit, endpoint):
    prefix = f"{endpoint}-relation-"
    return [h.removeprefix(prefix) for h in model.probe.hooks(unit) if h.startswith(prefix)]


def offered_number(provider):
    return provider.json("offers")["db"]["connections"][0]["relation-id"]


def test_data_crosses_and_one_wait_covers_both_sides(consumer, provider):
    consumer.probe.script("web", "in-relation-joined", "relation-set ask=1")
    answer = 'relation-model-get --format json; relation-set answer="$(relation-get ask)"'
    provider.probe.script("db", "out-relation-changed", answer)
    consumer.run("integrate", "web:in", "far")
    consumer.wait()

    read = "r=$(relation-ids in); relation-get -r $r answer far/0; relation-model-get -r $r"
    assert consumer.exec("web/0", read).split() == ["1", "uuid:", provider.uuid]
    assert json.loads(provider.probe.output("db/0", "out-relation-changed")) == {
        "uuid": consumer.uuid
    }
    (joined,) = provider.probe.records("db/0", "out-relation-joined")
    assert joined.env["JUJU_REMOTE_UNIT"] == joined.env["JUJU_REMOTE_APP"] + "/0"
    assert len(joined.env["JUJU_REMOTE_APP"].removeprefix("remote-")) == 32
    goals = json.loads(consumer.exec("web/0", "goal-state --format json"))["relations"]
    assert [url.rpartition(":")[2] for url in goals["in"]] == [f"admin/{provider.name}.db"]

    provider.run("add-unit", "db", "--to", "0")
    consumer.wait()
    provider.run("remove-unit", "db/0", "--no-prompt")
    consumer.wait()
    assert consumer.exec("web/0", "relation-list -r $(relation-ids in)") == "far/1\n"


def test_a_relation_resumed_before_its_units_have_left_still_starts_afresh(consumer, provider):
    consumer.run("integrate", "web:in", "far")
    consumer.wait()
    consumer.exec("web/0", "r=$(relation-ids in); relation-set -r $r old=1")
    consumer.exec("web/0", "r=$(relation-ids in); relation-set -r $r --app old=1")
    consumer.wait()
    for side in consumer, provider:
        side.probe.forget()

    consumer.probe.block("web", "in-relation-broken")
    provider.run("suspend-relation", offered_number(provider))
    provider.run("resume-relation", offered_number(provider))
    consumer.probe.wait_for("web/0", "in-relation-broken")
    assert "was suspended, and waits for its units" in consumer.run("why").stdout
    consumer.probe.reset()
    consumer.wait()

    afresh = ["departed", "broken", "created", "joined", "changed"]
    assert relation_hooks(consumer, "web/0", "in") == afresh
    assert [h for h in relation_hooks(provider, "db/0", "out") if h != "changed"] == afresh[:-1]
    read = "r=$(relation-ids out); relation-get -r $r - $(relation-list -r $r)"
    assert "old" not in provider.exec("db/0", read)
    read = "r=$(relation-ids out); relation-get -r $r --app - $(relation-list -r $r --app)"
    assert provider.exec("db/0", read) == "{}\n"


def test_why_follows_the_cause_only_for_one_who_may_read_the_other_model(consumer, provider):
    provider.probe.block("db", "out-relation-joined")
    consumer.run("integrate", "web:in", "far")
    provider.probe.wait_for("db/0", "out-relation-joined")

    def chains():
        found = consumer.json("why", "far")["chains"]
        return found if "out-relation-joined" in str(found) else None

    ((relation, unit),) = eventually(chains, "the other model's hook")
    assert (relation["kind"], relation["reason"]) == (
        "relation",
        "is waiting for the offering model",
    )
    assert (unit["name"], unit["model"]) == ("db/0", f"admin/{provider.name}")
    assert f"geas resolved db/0 --kill-hook -m admin/{provider.name}" in consumer.run("why").stdout
    assert "timed out" in consumer.fails("wait", "--timeout", "100ms").stderr

    name = f"reader-{consumer.name}"
    with consumer.controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": name, "password": "secret"}]})
    consumer.run("grant", name, "read", consumer.name)
    with consumer.rpc(login=False) as rpc:
        rpc.login(f"user-{name}", "secret")
        ((only,),) = rpc.call("Geas.Why", {"entity": "far"})["chains"]
    assert only["reason"] == "is waiting for the offering model"


def test_a_stuck_consumer_holds_up_nothing_in_the_offering_model(consumer, provider):
    consumer.run("integrate", "web:in", "far")
    consumer.wait()
    consumer.probe.block("web", "in-relation-departed")

    provider.run("remove-offer", f"{provider.name}.db", "--force", "-y")
    provider.wait()
    assert relation_hooks(provider, "db/0", "out")[-2:] == ["departed", "broken"]
    saas = consumer.status()["application-endpoints"]["far"]
    assert saas["application-status"]["current"] == "terminated"

    consumer.probe.reset()
    consumer.wait()
    assert relation_hooks(consumer, "web/0", "in")[-2:] == ["departed", "broken"]
    assert "is terminated" in consumer.fails("integrate", "web:in", "far").stderr


def test_equal_writes_cross_nothing(private_controller):
    provider, consumer = private_controller.model(), private_controller.add_model()
    provider.deploy("probe", "db")
    provider.run("offer", "db:out")
    consumer.deploy("probe", "web")
    consumer.run("integrate", "web:in", "default.db")
    write = "r=$(relation-ids out); relation-set -r $r a=1; relation-set -r $r --app b=2"
    for _ in range(2):
        consumer.wait()
        consumer.probe.forget()
        provider.exec("db/0", write)
    consumer.wait()
    assert consumer.probe.hooks("web/0") == []

    before = last_write(private_controller.directory)
    for model in provider, consumer:
        model.run("status", "--relations")
        model.run("why")
        model.wait()
    assert last_write(private_controller.directory) == before
