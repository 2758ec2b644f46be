"""Secrets: users' and charms', their hooks, and where their values must never be."""

import base64
import contextlib
import json
import sqlite3

import pytest
import yaml
from jubilant.secrettypes import RevealedSecret, Secret

from support import eventually, kill
from support.libraries import message_of, settled, with_ops
from support.rpc import RpcError


def shown(model, name, *flags):
    ((identifier, details),) = model.json("show-secret", name, *flags).items()
    return {"uri": identifier, **details}


def revisions(model, name):
    return [r["revision"] for r in shown(model, name, "--revisions")["revisions"]]


def refusal(model, unit, command):
    """The exit status and message of a hook tool that fails."""
    return model.exec(unit, f"error=$({command} 2>&1); echo $? $error").strip()


def secret_hooks(model, unit):
    return [
        (r.name, r.env["JUJU_SECRET_LABEL"], r.env.get("JUJU_SECRET_REVISION"))
        for r in model.probe.records(unit)
        if r.name.startswith("secret-")
    ]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_a_file_of_json_may_have_an_escaped_emoji_among_other_values(model, bom):
    from_python = json.dumps({"crab": "\U0001f980", "unset": None, "pin": 12, "new": True})
    model.run("add-secret", "db", "--file", "-", stdin=bom + from_python)
    expected = {"crab": "\U0001f980", "unset": "", "pin": "12", "new": "true"}
    assert shown(model, "db", "--reveal")["content"]["Data"] == expected


def test_user_secrets(model, tmp_path):
    content = tmp_path / "content.yaml"
    content.write_bytes("\ufeff---\r\nversion: 20.10\r\nswitch: on\r\nword: crème\r\n".encode())
    (tmp_path / "blob").write_bytes(b"\x00\xff\n")
    added = model.run(
        "add-secret", "db", "--file", content, f"blob#file={tmp_path}/blob", "pin#base64=MTI="
    )
    uri = added.stdout.strip()
    expected = {"version": "20.10", "switch": "on", "word": "crème", "blob": "??\n", "pin": "12"}
    secret = RevealedSecret._from_dict(shown(model, uri, "--reveal"))
    assert (secret.uri, secret.name, secret.owner) == (uri, "db", "<model>")
    assert secret.content == expected and len(secret.checksum) == 64
    in_yaml = yaml.safe_load(model.run("show-secret", "db", "--reveal").stdout)
    assert in_yaml[secret.uri.unique_identifier]["content"] == expected
    assert not {"content", "checksum"} & shown(model, "db").keys()

    model.run("update-secret", "db", "pin=2", "--info", "the pin", "--name", "pin")
    before = shown(model, "pin")
    model.run("update-secret", uri, "pin=2", "--info", "the pin")
    assert shown(model, "pin") == before and before["description"] == "the pin"
    assert [r.revision for r in Secret._from_dict(shown(model, uri, "--revisions")).revisions] == [
        1,
        2,
    ]
    assert shown(model, "pin", "--reveal", "--revision", 1)["content"]["Data"] == expected
    assert model.run("secrets").stdout.split("\n")[1].split()[1:5] == [
        "pin",
        "<model>",
        "never",
        "2",
    ]

    (tmp_path / "large").write_bytes(b"x" * (1 << 20))
    for arguments, message in [
        (["add-secret", "pin", "abc=1"], 'secret with name "pin" already exists'),
        (["add-secret", "other"], "missing secret value"),
        (["add-secret", "other", "hunter2"], "expected key=value"),
        (["add-secret", "abc=hunter2"], "name must come before"),
        (["add-secret", "other", "Abc=hunter2"], 'key "Abc" not valid'),
        (["add-secret", "other", "abc#base64=hunter2"], "not base64"),
        (["add-secret", "other", f"abc#file={tmp_path}/large"], "too large"),
        (["update-secret", "pim", "abc=1"], 'secret "pim" not found; did you mean'),
        (["update-secret", "pin"], "at least one attribute"),
        (["remove-secret", "pin", "--revision", "3"], "not found"),
        (["grant-secret", "pin", "nobody"], 'application "nobody" not found'),
        (["show-secret", "secret:nonsense"], "not found"),
    ]:
        error = model.fails(*arguments).stderr
        assert message in error and "hunter2" not in error

    # As python-libjuju sends them: empty values for what stays.
    with model.rpc() as rpc:
        for number in range(3, 110):
            data = {"pin": base64.b64encode(b"%d" % number).decode()}
            change = {"existing-label": "pin", "label": "", "content": {"data": data}}
            assert rpc.call("Secrets.UpdateSecrets", {"args": [change]}) == {"results": [{}]}
        listing = {"filter": {}, "show-secrets": True}
        (listed,) = rpc.call("Secrets.ListSecrets", listing, version=1)["results"]
        assert listed["value"]["data"] == data and listed["label"] == "pin"
    assert revisions(model, "pin") == list(range(9, 110))
    model.run("remove-secret", "pin", "--revision", 9)
    assert revisions(model, "pin")[0] == 10
    model.run("update-secret", "pin", "--auto-prune")
    assert revisions(model, "pin") == [109]
    model.run("remove-secret", "pin")
    assert model.json("secrets") == {}


@pytest.fixture
def pair(model):
    """db/0 (the leader) and db/1, related to web/0 and web/1."""
    model.deploy("probe", "db", "-n", 1)
    model.deploy("probe", "web", "-n", 2, "--to", "0,0")
    model.run("integrate", "db:out", "web:in")
    model.run("add-unit", "db", "--to", "0")
    model.wait()
    return model


def test_a_charms_secret_from_grant_to_removal(pair):
    model = pair
    relation = model.exec("db/0", "relation-ids out").strip()
    uri = model.exec("db/0", "secret-add --label pw password=one").strip()
    assert uri.startswith(f"secret://{model.uuid}/")
    assert model.exec("db/1", "secret-get --label pw password --refresh") == "one\n"
    assert refusal(model, "web/0", f"secret-get {uri}") == "1 ERROR permission denied"
    assert "not the leader" in refusal(model, "db/1", f"secret-set {uri} password=mine")
    assert "not the leader" in refusal(model, "db/1", "secret-add password=mine")
    assert model.exec("db/1", "secret-ids --format json") == "null\n"
    assert "belongs to a charm" in model.fails("remove-secret", uri).stderr

    model.exec("db/0", f"secret-grant {uri} -r {relation} --unit web/0")
    assert model.exec("web/0", f"secret-get {uri} --label theirs") == "password: one\n"
    assert "permission denied" in refusal(model, "web/1", f"secret-get {uri}")
    assert "permission denied" in refusal(model, "web/0", f"secret-remove {uri}")

    # Several changes in one hook merge into one revision.
    script = f"""
        secret-set {uri} --expire 1h
        secret-set {uri} password=draft
        secret-set {uri} --description 'the password' --rotate weekly
        secret-set {uri} password=two
        secret-get {uri} password; secret-get {uri} password --peek
        secret-get {uri} password --refresh
        secret-grant {uri} -r {relation}"""
    assert model.exec("db/0", script).split() == ["one", "two", "two"]
    (info,) = json.loads(model.exec("db/0", "secret-info-get --label pw --format json")).values()
    assert (info["revision"], info["description"], info["rotation"]) == (
        2,
        "the password",
        "weekly",
    )
    assert info["expiry"] < info["rotates"]
    assert [a["target"] for a in info["access"]] == ["unit-web-0", "application-web"]
    model.wait()
    assert secret_hooks(model, "web/0") == [("secret-changed", "theirs", None)]
    assert secret_hooks(model, "db/1") == [("secret-changed", "pw", None)]
    assert secret_hooks(model, "web/1") == []
    assert secret_hooks(model, "db/0") == [("secret-changed", "pw", None)]
    model.probe.forget()

    # The owner hears once the last reader has moved on, or lost access.
    reads = "for flag in '' --peek '' --refresh ''; do secret-get --label {} password $flag; done"
    assert model.exec("db/1", reads.format("pw")).split() == ["one", "two", "one", "two", "two"]
    model.wait()
    assert secret_hooks(model, "db/0") == []
    model.exec("db/0", f"secret-revoke {uri} -r {relation}")
    model.wait()
    assert secret_hooks(model, "db/0") == [("secret-remove", "pw", "1")]
    assert "permission denied" in refusal(model, "web/0", "secret-get --label theirs")

    # A grant lasts through relation-broken, and no longer.
    model.exec("db/0", f"secret-grant {uri} -r {relation}")
    model.probe.script("web", "in-relation-broken", f"secret-get {uri} password")
    model.run("remove-relation", "db", "web")
    model.run("integrate", "db:out", "web:in")
    model.wait()
    assert model.probe.output("web/1", "in-relation-broken") == "two\n"
    assert "permission denied" in refusal(model, "web/1", f"secret-get {uri}")

    # An application's last hooks read its secret and its peers' data; then its secrets go.
    model.probe.reset()
    model.exec("db/0", "relation-set -r $(relation-ids peers) --app word=shared")
    model.exec("db/1", "secret-add --owner unit private=1")
    script = "secret-get --label pw password; relation-get -r $(relation-ids peers) --app word db"
    for hook in ("out-relation-broken", "remove"):
        model.probe.script("db", hook, script)
    assert sorted(s["owner"] for s in model.json("secrets").values()) == ["db", "db/1"]
    model.run("remove-application", "db", "--no-prompt")
    model.wait()
    for unit in ("db/0", "db/1"):
        for hook in ("out-relation-broken", "remove"):
            assert model.probe.output(unit, hook) == "two\nshared\n"
    assert model.json("secrets") == {}


def test_times_and_repeated_removal_are_as_ops_expects(model):
    model.deploy("probe")
    model.wait()
    script = """
        secret-add token=1 --label new --rotate daily --expire 2099-01-01T00:00:00 >/dev/null
        secret-info-get --label new --format json"""
    ((identifier, pending),) = json.loads(model.exec("probe/0", script)).items()
    assert pending["rotation"] == "daily" and "rotates" not in pending
    stored = shown(model, identifier)
    assert stored["expires"] == "2099-01-01T00:00:00Z" and "rotates" in stored

    # Its only revision takes the secret along, and the hook may still remove that.
    model.exec("probe/0", f"secret-remove {identifier} --revision 1 && secret-remove {identifier}")
    assert model.json("secrets") == {}
    assert "not found" in refusal(model, "probe/0", f"secret-remove {identifier}")


def test_writes_are_committed_with_the_hook(model):
    model.probe.script(
        "probe",
        "install",
        """uri=$(secret-add --owner unit --label first token=1)
        secret-set "$uri" --label second token=2
        secret-remove "$(secret-add --owner unit --label first token=3)"
        secret-get --label second token
        secret-ids | wc -l""",
    )
    model.probe.fail("probe", "install")
    model.deploy("probe")
    model.fails("wait")
    assert model.probe.output("probe/0", "install") == "2\n1\n"
    assert model.json("secrets") == {}
    model.probe.release("probe", "install")
    model.run("resolved", "probe/0", check=False)
    model.wait()
    secret = shown(model, "second", "--reveal")
    assert (secret["revision"], secret["content"]["Data"]) == (1, {"token": "2"})

    for command, expected in [
        ("secret-add --label second token=4", '1 ERROR secret with label "second" already exists'),
        ("secret-get --label first", '1 ERROR consumer label "first" not found'),
        ("secret-get --label second other", '1 ERROR secret key value "other" not found'),
        ("secret-get secret:" + "a" * 20, f'1 ERROR secret "secret:{"a" * 20}" not found'),
        ("secret-set token=hunter2", '2 ERROR secret URI "token" not valid'),
        ("secret-add token=1 --expire soon", '2 ERROR expire time or duration "soon" not valid'),
    ]:
        assert refusal(model, "probe/0", command) == expected

    removal = 'secret-remove "$JUJU_SECRET_ID" --revision "$JUJU_SECRET_REVISION"'
    model.probe.script("probe", "secret-expired", removal)
    model.exec("probe/0", f"secret-set {secret['uri']} --expire 200ms")
    eventually(lambda: model.json("secrets") == {}, "the expired secret's removal")
    assert secret_hooks(model, "probe/0") == [("secret-expired", "second", "1")]


def test_a_leader_whose_lease_has_lapsed_sees_its_secret_but_cannot_write(model):
    model.deploy("probe", "-n", 2)
    model.wait()
    model.exec("probe/leader", "secret-add --label shared key=value")

    @contextlib.contextmanager
    def in_place_of_agent(unit):
        """Asks as an agent does without a lease: in no term."""
        machine = model.unit(unit)["machine"]
        conf = model.machine_path(machine, f"/var/lib/juju/agents/machine-{machine}/agent.conf")
        password = json.loads(conf.read_text())["password"]
        kill(model.supervisor_pid(machine))
        with model.rpc(login=False) as rpc:
            rpc.login(f"machine-{machine}", password)
            rpc.call("Agent.Hello", {"version": model.status()["model"]["version"]})
            yield lambda **request: rpc.call(
                "Agent.UseSecret", {"unit": unit, "term": 0, "request": request}
            )

    follower, leader = sorted(model.units(), key=lambda unit: "leader" in model.unit(unit))
    with in_place_of_agent(follower) as ask:
        assert ask(verb="ids")["ids"] == []
        with pytest.raises(RpcError, match="not found"):
            ask(verb="info", label="shared")
    with in_place_of_agent(leader) as ask:
        (identifier,) = ask(verb="info", label="shared")["info"]
        assert ask(verb="ids")["ids"] == [identifier]
        with pytest.raises(RpcError, match="not the leader"):
            ask(verb="remove", id=identifier)


def test_values_stay_encrypted_and_rotation_survives_a_restart(private_model):
    model, controller = private_model, private_model.controller
    value = "correct-horse-battery-staple"
    model.deploy("probe")
    uri = model.run("add-secret", "key", "--file", "-", stdin=f"key: {value}").stdout.strip()
    model.run("grant-secret", "key", "probe")
    copy = f"secret-get {uri} --format json | secret-add --label copy --rotate hourly --file -"
    model.wait()
    model.exec("probe/0", copy)
    assert shown(model, "copy", "--reveal")["content"]["Data"] == {"key": value}
    model.run("revoke-secret", "key", "probe")
    assert "permission denied" in refusal(model, "probe/0", f"secret-get {uri}")

    roots = [controller.directory, model.machine_path(0, "/var/lib/juju/agents")]
    files = [p for root in roots for p in root.glob("*") if p.is_file()]
    for root in (controller.directory / "logs", roots[1], model.machine_path(0, "/var/log/juju")):
        files += [p for p in root.rglob("*") if p.is_file()]
    assert {"state.db", "secrets.key", "agent.conf"} <= {p.name for p in files}
    for path in files:
        data = path.read_bytes()
        assert value.encode() not in data and base64.b64encode(value.encode()) not in data, path
    key = controller.directory / "secrets.key"
    assert key.stat().st_mode & 0o777 == 0o600

    # The hour passes while the controller is down, and the key goes missing.
    controller.run("stop-controller")
    with contextlib.closing(sqlite3.connect(controller.directory / "state.db")) as db, db:
        db.execute("UPDATE secret SET rotate_at = rotate_at - 3600000")
    key.unlink()
    assert "secrets.key" in controller.fails("start-controller").stderr
    key.write_text(base64.b64encode(bytes(32)).decode())
    model.probe.script("probe", "secret-rotate", 'secret-set "$JUJU_SECRET_ID" key=rotated')
    controller.run("start-controller")
    assert "another key" in model.fails("show-secret", "key", "--reveal").stderr
    model.wait()
    assert secret_hooks(model, "probe/0") == [
        ("secret-rotate", "copy", None),
        ("secret-remove", "copy", "1"),
    ]
    rotated = RevealedSecret._from_dict(shown(model, "copy", "--reveal"))
    assert rotated.content == {"key": "rotated"}
    assert (rotated.rotates - rotated.updated).total_seconds() == 3600


def test_secrets_with_ops(juju, tmp_path):
    charm = with_ops("tests/charms/ops-keeper", tmp_path)
    uri = juju.add_secret("source", {"password": "eno"})
    juju.deploy(charm, "giver")
    juju.deploy(charm, "taker")
    juju.grant_secret("source", "giver")
    juju.config("giver", {"source": uri})
    juju.integrate("giver:out", "taker:in")
    assert message_of(settled(juju), "taker/0") == "one"

    juju.update_secret("source", {"password": "owt"}, auto_prune=True)
    assert message_of(settled(juju), "taker/0") == "two"
    for name in ("source", "derived"):
        assert [r.revision for r in juju.show_secret(name, revisions=True).revisions] == [2]
    (derived,) = juju.secrets(owner="application-giver")
    assert (derived.label, derived.rotation) == ("derived", "daily")
    assert juju.show_secret(derived.uri, reveal=True).content == {"password": "two"}
