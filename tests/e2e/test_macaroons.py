"""Logins as Juju's command makes them. PyPI's macaroonbakery stands in for it."""

import base64
import itertools
import json
import subprocess
import sys
import time
import urllib.parse
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml

from support import REPO, Client, RpcError, eventually, raw
from support.cluster import Cluster, insist, own_controller

PASSWORD = "correct horse é"
SEAL = """
import base64, json, sys, nacl.secret
box = nacl.secret.SecretBox(base64.b64decode(sys.argv[1])).encrypt(b'{"password": "chosen"}')
parts = {"nonce": box.nonce, "cipher-text": box.ciphertext}
print(json.dumps({key: base64.b64encode(part).decode() for key, part in parts.items()}))
"""
CLIENT_PYTHON = Path(sys.prefix, "clients/bin/python")
serials = itertools.count(1)


def add_user(controller, access="superuser"):
    name = f"baker{next(serials)}"
    with controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": name, "password": PASSWORD}]})
    if access:
        controller.run("grant", name, access)
    return name


def log_in(place, name, *slices):
    with place.rpc(login=False) as rpc:
        return rpc.login(f"user-{name}", "", macaroons=slices)


def admits(place, name, *slices):
    return "discharge-required" not in log_in(place, name, *slices)


def run_bakery(controller, name, password=PASSWORD, conditions=([],), asker=None):
    ca = controller.client.home / "ca.pem"
    ca.write_text(controller.ca_cert)
    macaroon = log_in(controller, name)["bakery-discharge-required"]
    order = {"macaroon": macaroon, "user": asker or name, "password": password}
    return subprocess.run(
        [CLIENT_PYTHON, REPO / "tests/clients/bakery_login.py"],
        input=json.dumps(order | {"conditions": conditions}),
        env={"REQUESTS_CA_BUNDLE": str(ca)},
        capture_output=True,
        text=True,
        timeout=60,
    )


def slices_for(controller, name, **options):
    done = run_bakery(controller, name, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def encoded(macaroons):
    return base64.b64encode(json.dumps(macaroons).encode()).decode()


def post_form(controller, name, password):
    body = json.dumps({"form": {"user": name, "password": password}}).encode()
    return raw.fetch(controller, "POST", "/auth/form", body=body)


def test_a_macaroon_is_its_users_and_keeps_its_conditions(controller):
    ana, bob = add_user(controller), add_user(controller)
    soon, past = (datetime.now(UTC) + timedelta(hours=hours) for hours in (1, -1))
    plain, limited, *unmet = slices_for(
        controller,
        ana,
        conditions=[
            [],
            [f"time-before {soon.isoformat()}"],
            [f"time-before {past.isoformat()}"],
            [f"declared username {bob}"],
            ["only-on-sundays"],
        ],
    )
    assert log_in(controller, ana, plain)["user-info"]["identity"] == f"user-{ana}"
    assert admits(controller, ana, *unmet, limited, *unmet)
    assert not admits(controller, ana, *unmet)
    assert not admits(controller, bob, plain)

    root, discharge = plain
    expiry = datetime.fromisoformat(root["c"][0]["i"].removeprefix("time-before "))
    assert timedelta(hours=23) < expiry - datetime.now(UTC) <= timedelta(hours=24)
    for damaged in (
        [root],
        [discharge],
        [root, limited[1]],
        [root | {"c": root["c"][1:]}, discharge],
        [root, discharge | {"c": []}],
        [],
        "text",
    ):
        assert not admits(controller, ana, damaged)

    assert "invalid entity name or password" in run_bakery(controller, ana, "wrong").stderr
    assert "refused discharge" in run_bakery(controller, ana, asker=bob).stderr
    assert log_in(controller, "nobody").keys() == log_in(controller, ana).keys()
    with controller.rpc(login=False) as rpc, pytest.raises(RpcError) as refusal:
        rpc.login("", "")
    assert refusal.value.code == "no credentials provided"


def test_a_macaroon_ends_with_the_password_or_the_account(controller):
    name = add_user(controller)
    (first,) = slices_for(controller, name)
    controller.run("disable-user", name)
    with pytest.raises(RpcError, match="disabled"):
        log_in(controller, name, first)
    assert post_form(controller, name, PASSWORD).status == 401
    controller.run("enable-user", name)
    assert admits(controller, name, first)

    controller.run("change-user-password", name, "--no-prompt", stdin=f"{PASSWORD}\n")
    assert not admits(controller, name, first)

    (second,) = slices_for(controller, name)
    controller.run("remove-user", name, "--no-prompt")
    assert not admits(controller, name, second)
    with controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": name, "password": PASSWORD}]})
    assert not admits(controller, name, second)


def test_registering_gives_a_cookie_that_stands_for_the_password(controller):
    with controller.rpc() as rpc:
        (added,) = rpc.call("UserManager.AddUser", {"users": [{"username": "newcomer"}]})["results"]
    sealed = json.loads(subprocess.check_output([CLIENT_PYTHON, "-c", SEAL, added["secret-key"]]))
    body = json.dumps(sealed | {"user": "user-newcomer"}).encode()
    from_juju = {"Bakery-Protocol-Version": "3"}
    registered = raw.fetch(controller, "POST", "/register", from_juju, body)
    cookie = {"Cookie": registered.headers["Set-Cookie"].split(";")[0]}

    def discharge(name, headers):
        caveat = log_in(controller, name)["discharge-required"]["c"][1]["i"]
        form = urllib.parse.urlencode({"id": caveat}).encode()
        return raw.fetch(controller, "POST", "/auth/discharge", headers, form).json

    assert "Macaroon" in discharge("newcomer", cookie)
    assert discharge("newcomer", {})["Code"] == "interaction required"
    assert discharge("admin", cookie)["Code"] == "interaction required"
    as_login = raw.basic_auth("user-newcomer", "") | cookie
    assert "invalid entity" in raw.fetch(controller, "GET", "/metrics", as_login).json["error"]
    again = raw.fetch(controller, "POST", "/register", from_juju, body)
    assert "has been used" in again.json["error"]["message"]


def test_the_form_is_paced_with_other_logins(controller):
    name = add_user(controller, access=None)
    for _ in range(5):
        with controller.rpc(login=False) as rpc, pytest.raises(RpcError):
            rpc.login(f"user-{name}", "guess")
    began = time.monotonic()
    assert [post_form(controller, name, "guess").status for _ in range(2)] == [401, 401]
    assert time.monotonic() - began >= 1


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("form", b"{", 400),
        ("form", b"[]", 401),
        ("form", b" " * 20_000, 413),
        ("discharge", b"id=%", 400),
        ("discharge", b"id=other&token=x", 400),
        ("discharge", b"id=is-authenticated-user+admin+1&token=9999-01-01T00:00:00Z/00", 401),
    ],
    ids=range(6),
)
def test_bad_requests_are_explained(controller, route, body, status):
    reply = raw.fetch(controller, "POST", f"/auth/{route}", body=body)
    assert (reply.status, bool(reply.json["Message"])) == (status, True)


def test_geas_uses_the_cookies_that_juju_left(model, make_charm):
    controller = model.controller
    name = add_user(controller)
    (macaroons,) = slices_for(controller, name)
    headers = raw.basic_auth(f"user-{name}", "")
    assert raw.fetch(controller, "GET", "/metrics", headers).status == 401
    headers["Macaroons"] = encoded(macaroons)
    assert raw.fetch(controller, "GET", "/metrics", headers).status == 200

    known = controller.client_file("controllers.yaml")
    cookie = {
        "Name": "macaroon-1",
        "Value": encoded(macaroons),
        "Domain": known["uuid"],
    }
    with Client() as shared:
        jar = shared.data / f"cookies/{controller.name}.json"
        jar.parent.mkdir(parents=True)
        jar.write_text(json.dumps([cookie]))
        (shared.data / "controllers.yaml").write_text(
            yaml.dump({"controllers": {controller.name: known}})
        )
        accounts = {"controllers": {controller.name: {"user": name}}}
        (shared.data / "accounts.yaml").write_text(yaml.dump(accounts))
        where = ["-m", f"{controller.name}:admin/{model.name}"]

        shared.run("deploy", *where, make_charm("quiet"))
        eventually(lambda: "machine-0" in shared.run("debug-log", *where, "--no-tail").stdout)
        controller.run("change-user-password", name, "--no-prompt", stdin="another\n")
        assert 'has ended; run "geas login"' in shared.fails("status", *where).stderr
        shared.run("logout", "-c", controller.name)
        assert json.loads(jar.read_text()) == []


def test_a_macaroon_outlives_a_restore_and_a_failover(client):
    controller = own_controller(client)
    name = add_user(controller)
    (macaroons,) = slices_for(controller, name)
    archive = client.home / "saved.tar.gz"
    controller.run("create-backup", "--filename", archive)
    controller.run("change-user-password", name, "--no-prompt", stdin="another\n")
    (undone,) = slices_for(controller, name, password="another")
    controller.run("restore-backup", archive)
    assert admits(controller, name, macaroons)
    assert not admits(controller, name, undone)

    Cluster(controller).await_whole()[0].crash()
    insist(controller, "models")
    assert admits(controller, name, macaroons)
