"""Secrets across two models of one controller."""

import pytest


@pytest.fixture
def pair(model):
    """db/0 of `model` is related to app/0 and app/1 of the other, as relation 1 in each."""
    other = model.controller.add_model()
    model.deploy("probe", "db")
    model.run("offer", "db:out")
    other.deploy("probe", "app")
    other.run("add-unit", "app", "--to", "0")
    other.run("integrate", "app:in", f"admin/{model.name}.db")
    settle(model, other)
    yield model, other
    other.destroy()


def settle(*models):
    for model in models:
        model.wait()


def read(model, unit, arguments):
    return model.exec(unit, f"secret-get {arguments} key 2>&1 || true").strip()


def test_a_secret_is_granted_followed_and_revoked(pair):
    owner, reader = pair
    uri = owner.exec("db/0", "secret-add key=1").strip()
    assert read(reader, "app/0", uri) == "ERROR permission denied"
    owner.exec("db/0", f"secret-grant {uri} -r 1")
    assert read(reader, "app/0", f"{uri} --label theirs") == "1"
    assert "not found" in read(reader, "app/0", uri.rpartition("/")[2])
    assert "not found" in reader.exec("app/0", "secret-info-get --label theirs 2>&1 || true")
    assert reader.json("secrets") == {}
    ((access,),) = [secret["access"] for secret in owner.json("show-secret", uri).values()]
    assert access["target"].startswith("application-remote-")

    owner.exec("db/0", f"secret-set {uri} key=2")
    env = reader.probe.wait_for("app/0", "secret-changed").env
    assert (env["JUJU_SECRET_ID"], env["JUJU_SECRET_LABEL"]) == (uri, "theirs")
    assert read(reader, "app/0", "--label theirs --peek") == "2"
    assert read(reader, "app/0", "--label theirs") == "1"
    settle(owner, reader)
    assert not owner.probe.records("db/0", "secret-remove")
    assert not reader.probe.records("app/1", "secret-changed")
    assert read(reader, "app/0", "--label theirs --refresh") == "2"
    assert owner.probe.wait_for("db/0", "secret-remove").env["JUJU_SECRET_REVISION"] == "1"

    owner.exec("db/0", f"secret-revoke {uri} -r 1; secret-set {uri} key=3")
    assert read(reader, "app/0", "--label theirs") == "ERROR permission denied"
    owner.probe.wait_for("db/0", "secret-remove", 2)
    reader.wait()
    assert len(reader.probe.records("app/0", "secret-changed")) == 1


def test_grants_to_units_go_both_ways_and_end_with_the_relation(pair):
    owner, reader = pair
    grant = "s=$(secret-add key=1); secret-grant $s -r 1 --unit $(relation-list -r 1 | tail -1)"
    uri = owner.exec("db/0", f"{grant}; echo $s").strip()
    reply = reader.exec("app/0", f"{grant.replace('add', 'add --owner unit')}; echo $s").strip()
    assert read(reader, "app/0", uri) == "ERROR permission denied"
    assert read(reader, "app/1", uri) == read(owner, "db/0", reply) == "1"

    reader.probe.script("app/1", "in-relation-broken", f"secret-get {uri} key")
    owner.run("suspend-relation", "1")
    settle(owner, reader)
    assert reader.probe.output("app/1", "in-relation-broken") == "1\n"
    assert read(reader, "app/1", uri) == read(owner, "db/0", reply) == "ERROR permission denied"
    owner.run("resume-relation", "1")
    settle(owner, reader)
    assert read(reader, "app/1", uri) == "1"

    reader.probe.forget()
    reader.run("remove-relation", "app", "db")
    settle(owner, reader)
    assert reader.probe.output("app/1", "in-relation-broken") == "1\n"
    assert "not found" in read(reader, "app/1", uri)
    assert all("access" not in secret for secret in owner.json("show-secret", uri).values())
