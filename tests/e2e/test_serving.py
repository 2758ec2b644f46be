"""The offering side of Juju's protocol between controllers, against a scripted consumer."""

import contextlib
import json

import pytest

from support import RpcError
from support.consumer import ANONYMOUS, Consumer, anonymous, new_token

PASSWORD = "a password"
DENIED = "permission denied"


def offered(model):
    model.deploy("probe", "db")
    model.run("offer", "db:out")
    model.wait()


def add_user(model, name, level="consume"):
    with model.controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": name, "password": PASSWORD}]})
    model.run("grant", name, level, f"admin/{model.name}.db")
    return f"user-{name}", PASSWORD


def joined(model, login=None):
    consumer = Consumer(model, "db", login)
    consumer.register()
    consumer.enter(0, key="value")
    model.wait()
    return consumer


def relation_ids(model):
    return [int(each.split(":")[1]) for each in model.exec("db/0", "relation-ids out").split()]


def remote_units(model):
    script = "for r in $(relation-ids out); do relation-list -r $r; done"
    return [int(name.split("/")[1]) for name in model.exec("db/0", script).split()]


def status_of(changes):
    (change,) = changes
    return change["life"], change["suspended"]


def test_data_crosses_both_ways_and_then_all_is_silent(model):
    offered(model)
    consumer = joined(model)
    (number,) = relation_ids(model)
    read = f"relation-get -r {number} key {consumer.name}/0; relation-model-get -r {number}"
    assert model.exec("db/0", read).split() == ["value", "uuid:", consumer.model_uuid]

    offer, units, egress = consumer.watch_offer(), consumer.watch_units(), consumer.watch_egress()
    (unit,) = units.first["changed-units"]
    assert egress.first == [unit["settings"]["egress-subnets"]]
    model.exec("db/0", f"relation-set -r {number} --app url=here; status-set blocked 'no disk'")
    assert units.next()["application-settings"] == {"url": "here"}
    assert offer.next()[0]["status"]["info"] == "no disk"

    watchers = [offer, units, egress, consumer.watch_status(), consumer.watch_secrets()]
    assert all(watcher.is_silent() for watcher in watchers)
    model.probe.forget()
    consumer.register()
    consumer.enter(0, key="value")
    model.run("config", "db", "text=unrelated")
    model.wait()
    assert model.probe.hooks("db/0") == ["config-changed"]
    assert all(watcher.is_silent() for watcher in watchers)

    model.run("model-config", "egress-subnets=10.9.0.0/16", "saas-ingress-allow=10.1.0.0/16")
    assert egress.next() == ["10.9.0.0/16"]
    with pytest.raises(RpcError, match=r"not in firewall whitelist.*\(forbidden\)"):
        consumer.call("PublishIngressNetworkChanges", "changes", {"networks": ["10.2.0.1/32"]})
    consumer.call("PublishIngressNetworkChanges", "changes", {"networks": ["10.1.0.1/32"]})
    assert model.json("offers")["db"]["connections"][0]["ingress-subnets"] == ["10.1.0.1/32"]


def test_units_that_left_while_the_link_was_down_depart_on_both_sides(model):
    offered(model)
    consumer = joined(model)
    consumer.enter(1, 2)
    model.run("add-unit", "db", "--to", "0")
    model.wait()
    assert remote_units(model) == [0, 1, 2]

    consumer.reconnect()
    model.run("remove-unit", "db/1", "--no-prompt")
    model.wait()
    assert consumer.watch_units().first["departed-units"] == [1]
    consumer.enter(2)
    consumer.enter(3)
    model.wait()
    assert remote_units(model) == [2, 3]


def test_a_suspension_is_never_missed(model):
    offered(model)
    consumer = joined(model)
    (number,) = relation_ids(model)
    status, units = consumer.watch_status(), consumer.watch_units()
    model.run("suspend-relation", number)
    consumer.publish({"suspended": False})
    consumer.enter(5)
    model.wait()
    assert relation_ids(model) == []

    model.run("resume-relation", number)
    assert status_of(status.next()) == ("alive", True)
    assert status.is_silent()
    units.stop()
    assert status_of(status.next()) == ("alive", False)
    consumer.watch_units()
    consumer.enter(0)
    model.wait()
    assert remote_units(model) == [0]


def test_an_ended_relation_stays_ended(model):
    offered(model)
    consumer = joined(model)
    model.run("remove-relation", relation_ids(model)[0])
    model.probe.wait_for("db/0", "out-relation-broken")
    waiting = model.fails("wait", "--timeout", "1s")
    assert "consuming controller" in waiting.stdout + waiting.stderr

    model.run("remove-relation", "db", consumer.name, "--force")
    model.wait()
    consumer.reconnect()
    consumer.register()
    consumer.enter(0)
    assert status_of(consumer.watch_status().first) == ("dead", False)
    assert consumer.watch_units().first["departed-units"] == [0]
    assert relation_ids(model) == []

    offer = consumer.watch_offer()
    model.run("destroy-model", model.name, "--no-prompt")
    assert offer.next()[0]["status"]["status"] == "terminated"
    consumer.reconnect()
    with pytest.raises(RpcError, match=r"\(not found\)"):
        consumer.watch_offer()


def test_a_consumer_ends_a_relation_or_replaces_one_that_it_forgot(model):
    offered(model)
    consumer = joined(model)
    (first,) = relation_ids(model)
    consumer.token = new_token()
    with pytest.raises(RpcError, match=r"\(try again\)"):
        consumer.register()
    consumer.register()
    consumer.enter(4)
    model.wait()
    assert relation_ids(model) != [first] and remote_units(model) == [4]

    status = consumer.watch_status()
    consumer.publish({"life": "dying"})
    assert status_of(status.next()) == ("dying", False)
    consumer.publish({"departed-units": [4]})
    assert status_of(status.next()) == ("dead", False)


def test_a_consumer_has_only_what_it_was_granted(model):
    model.deploy("probe", "other")
    model.run("offer", "other:out")
    offered(model)
    ann = joined(model, add_user(model, f"ann-{model.name}"))
    bob = Consumer(model, "db", add_user(model, f"bob-{model.name}"))
    provider = {"name": "out", "role": "provider", "interface": "probe"}
    for changes, cause in [
        ({"local-endpoint-name": "in", "remote-endpoint": provider}, 'no endpoint "in"'),
        ({"offer-uuid": Consumer(model, "other").offer_uuid}, "not for this offer"),
        ({"macaroons": [ann.macaroon]}, "not for this offer"),
        ({"macaroons": [bob.offer_macaroon | {"i": "admin"}]}, "not for this offer"),
        ({"macaroons": []}, "not for this offer"),
        ({"relation-token": ann.token}, "another user's"),
        ({"application-token": ann.application_token, "consume-version": 9}, "already exists"),
        ({"relation-token": "x"}, "must be UUIDs"),
    ]:
        with pytest.raises(RpcError, match=cause):
            bob.register(changes)

    bob.register()
    (number, _) = relation_ids(model)
    uri = model.exec("db/0", f"s=$(secret-add key=1); secret-grant $s -r {number}; echo $s").strip()
    assert ann.read_secret(uri, refresh=True)[1] == 1
    assert bob.watch_secrets().first == []
    with pytest.raises(RpcError, match=DENIED):
        bob.read_secret(uri, refresh=True)
    bob.token, bob.application_token = ann.token, ann.application_token
    for attempt in (
        bob.watch_units,
        bob.watch_status,
        bob.watch_egress,
        bob.watch_secrets,
        lambda: bob.read_secret(uri, refresh=True),
        lambda: bob.publish({"life": "dying"}),
        lambda: bob.call("PublishIngressNetworkChanges", "changes", {"networks": []}),
    ):
        with pytest.raises(RpcError, match=DENIED):
            attempt()
    with pytest.raises(RpcError, match="stopped"):
        bob.rpc.call("RemoteRelationWatcher.Next", id=ann.watch_units().id)


def test_lost_access_ends_what_open_watchers_tell(model):
    offered(model)
    name, url = f"cat-{model.name}", f"admin/{model.name}.db"
    consumer = joined(model, add_user(model, name))
    (number,) = relation_ids(model)
    uri = model.exec("db/0", f"s=$(secret-add key=1); secret-grant $s -r {number}; echo $s").strip()
    consumer.read_secret(uri, refresh=True)
    offer, status = consumer.watch_offer(), consumer.watch_status()
    units, secrets = consumer.watch_units(), consumer.watch_secrets()
    assert offer.is_silent() and units.is_silent()

    model.run("revoke", name, "consume", url)
    model.exec("db/0", f"secret-set {uri} key=2; status-set active private")
    assert offer.next()[0]["status"]["status"] == "error"
    assert status_of(status.next()) == ("alive", True)
    assert units.next()["departed-units"] == [0]
    assert all(watcher.is_silent() for watcher in (offer, units, secrets))
    assert "settings" not in json.dumps(consumer.watch_units().first)
    with pytest.raises(RpcError, match=DENIED):
        consumer.read_secret(uri, revision=1)
    with pytest.raises(RpcError, match="may not consume"):
        consumer.register({"relation-token": new_token()})

    model.run("grant", name, "consume", url)
    assert offer.next()[0]["status"]["info"] == "private"
    assert offer.is_silent()
    model.run("remove-user", name, "-y")
    assert offer.next()[0]["status"]["status"] == "error"
    add_user(model, name)
    assert offer.is_silent()
    for attempt in (consumer.watch_offer, consumer.register, consumer.watch_units):
        with pytest.raises(RpcError, match="its user has been removed"):
            attempt()


def test_secrets_for_another_controller(model):
    offered(model)
    consumer = joined(model)
    consumer.enter(1)
    (number,) = relation_ids(model)
    revisions = consumer.watch_secrets()
    grant = f"s=$(secret-add key=1); secret-grant $s -r {number} --unit {consumer.name}/1; echo $s"
    uri = model.exec("db/0", grant).strip()
    assert revisions.next() == [{"uri": uri, "revision": 1}]
    scope = "CrossModelSecrets.GetSecretAccessScope"
    assert consumer.call(scope, "relations", {"uri": uri, "unit-id": 1})["result"] == consumer.token
    with pytest.raises(RpcError, match=r"\(not found\)"):
        consumer.call(scope, "relations", {"uri": uri, "unit-id": 0})
    with pytest.raises(RpcError, match=DENIED):
        consumer.read_secret(uri, 0, refresh=True)
    assert consumer.read_secret(uri, 1, refresh=True) == ({"key": "MQ=="}, 1)

    model.exec("db/0", f"secret-set {uri} key=2")
    assert revisions.next() == [{"uri": uri, "revision": 2}]
    assert consumer.read_secret(uri, 1, peek=True) == ({"key": "Mg=="}, 2)
    assert consumer.read_secret(uri, 1, revision=1)[0] == {"key": "MQ=="}

    # Its last hooks may read what it had, but nothing newer.
    model.run("suspend-relation", number)
    assert consumer.read_secret(uri, 1, refresh=True) == ({"key": "MQ=="}, 1)
    assert consumer.read_secret(uri, 1, revision=2)[0] == {"key": "MQ=="}
    model.run("resume-relation", number)
    consumer.enter(1)
    model.wait()
    assert not model.probe.records("db/0", "secret-remove")
    consumer.publish({"departed-units": [1]})
    assert model.probe.wait_for("db/0", "secret-remove").env["JUJU_SECRET_REVISION"] == "1"


@pytest.mark.static
def test_a_relation_that_a_backup_lacks_comes_back(private_model, tmp_path):
    model = private_model
    offered(model)
    consumer = Consumer(model, "db")
    model.run("create-backup", "--filename", tmp_path / "backup.tar.gz")
    consumer.register()
    model.run("add-unit", "db", "--to", "0")
    model.wait()
    model.run("stop-controller", "local")
    model.run("restore-backup", tmp_path / "backup.tar.gz", "--no-prompt")

    consumer.reconnect()
    consumer.register()
    assert 1 in consumer.watch_units().first["departed-units"]
    consumer.enter(0)
    model.wait()
    assert remote_units(model) == [0]


def test_an_anonymous_connection_holds_little(model):
    offered(model)
    with anonymous(model) as rpc:
        with pytest.raises(RpcError, match="already logged in"):
            rpc.login("user-admin", model.controller.password)
        with pytest.raises(RpcError, match="at most 100 items"):
            rpc.call("CrossModelRelations.WatchOfferStatus", {"args": [{}] * 101})
        with pytest.raises(OSError):
            rpc.call("Pinger.Ping", {"padding": "x" * 70_000})
    with model.rpc(login=False) as rpc, pytest.raises(RpcError, match="invalid entity name"):
        rpc.login(ANONYMOUS, "a guess")

    consumer = Consumer(model, "db")
    item = {"offer-uuid": consumer.offer_uuid, "macaroons": [consumer.macaroon]}
    for _ in range(9):
        consumer.rpc.call("CrossModelRelations.WatchOfferStatus", {"args": [item] * 100})
    with pytest.raises(RpcError, match="at most 900 watchers"):
        consumer.watch_offer()
    consumer.rpc.call("Pinger.Ping", {"padding": "x" * 70_000})


def test_our_addresses_may_be_watched_without_a_macaroon_but_not_by_many(private_controller):
    def watch(rpc):
        return rpc.call("CrossController.WatchControllerInfo")["results"][0]["NotifyWatcherId"]

    with contextlib.ExitStack() as stack:
        rpc, *others, last = [stack.enter_context(anonymous(private_controller)) for _ in range(17)]
        for _ in range(250):
            watcher = watch(rpc)
            parked = rpc.send("NotifyWatcher.Next", id=watcher)
        with pytest.raises(RpcError, match="at most 250 watchers"):
            watch(rpc)
        (info,) = rpc.call("CrossController.ControllerInfo")["results"]
        assert private_controller.address in info["addresses"]
        rpc.call("NotifyWatcher.Stop", id=watcher)
        with pytest.raises(RpcError, match="stopped"):
            rpc.reply(parked)

        for other in others:
            watch(other)
        with pytest.raises(RpcError, match="16 from one address"):
            watch(last)
        with pytest.raises(OSError):
            rpc.call("Pinger.Ping", {"padding": "x" * 1000})
