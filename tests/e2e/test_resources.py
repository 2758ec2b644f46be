"""File resources, and what becomes of stored files that nothing uses."""

import base64
import hashlib

import pytest
import yaml

from support import eventually, pack_charm, raw

DECLARED = {"site": {"filename": "site.txt"}, "extra": {"filename": "extra.bin"}}
RECORD = 'echo "${JUJU_DISPATCH_PATH#*/} $(cat "$(resource-get site)")" >>/var/lib/seen'


@pytest.fixture
def charm(make_charm):
    hooks = dict.fromkeys(("install", "upgrade-charm", "config-changed"), RECORD)
    return make_charm("web", hooks=hooks, resources=DECLARED)


def write(directory, text):
    path = directory / f"{text}.txt"
    path.write_text(text)
    return path


def hooks_since(model):
    model.wait()
    return model.exec("web/0", "cat /var/lib/seen; : >/var/lib/seen").splitlines()


def stored(model, content):
    return (model.controller.directory / "blobs" / hashlib.sha256(content).hexdigest()).exists()


def test_a_resource_is_part_of_a_revision(model, charm, tmp_path):
    one, two = write(tmp_path, "one"), write(tmp_path, "two")
    model.deploy(charm, "--resource", f"site={one}")
    assert hooks_since(model) == ["install one", "config-changed one"]
    path = model.exec("web/0", "resource-get site")
    assert path == "/var/lib/juju/agents/unit-web-0/resources/site.txt"
    assert model.exec("web/0", "cat ../resources/site/site.txt") == "one"
    assert "resource#web/extra not found" in model.exec("web/0", "resource-get extra 2>&1 || :")
    assert model.exec("web/0", f'echo spoilt >{path}; cat "$(resource-get site)"') == "one"

    listed = {r["name"]: r for r in model.json("resources", "web")["resources"]}
    assert listed["site"]["fingerprint"] == hashlib.sha384(b"one").hexdigest()
    assert [listed["site"][key] for key in ("size", "origin", "username")] == [3, "upload", "admin"]
    assert not listed["extra"]["used"]
    assert "web/0  site" in model.run("resources", "web", "--details").stdout

    # Keys that 3.6.100 gave, and Juju does not.
    pairs = model.json("resources", "web", "--details")["resources"]
    named = [(pair["unit"]["resourceid"], pair["unit"]["applicationId"]) for pair in pairs]
    assert named == [("web/extra", "web"), ("web/site", "web")]
    with model.rpc() as rpc:
        reply = rpc.call("Resources.ListResources", {"entities": [{"tag": "application-web"}]})
    (result,) = reply["results"]
    assert result["charm-store-resources"] == result["resources"]

    preview = model.run("attach-resource", "web", f"site={two}", "--dry-run").stdout
    assert "resource site: a file of 3 bytes" in preview and not stored(model, b"two")
    model.run("attach-resource", "web", f"site={two}")
    assert hooks_since(model) == ["upgrade-charm two", "config-changed two"]
    model.run("attach-resource", "web", f"site={two}")
    assert hooks_since(model) == []

    model.run("rollback", "web")
    assert hooks_since(model) == ["upgrade-charm one", "config-changed one"]
    model.run("refresh", "web", "--path", charm)
    assert hooks_since(model) == ["upgrade-charm one", "config-changed one"]
    model.run("refresh", "web", "--path", charm, "--resource", f"site={two}")
    assert hooks_since(model) == ["upgrade-charm two", "config-changed two"]

    unsent = write(tmp_path, "unsent")
    for argument, cause in [
        (f"sight={unsent}", "sight"),
        ("site=./missing", "./missing: no such file"),
        (f"site={tmp_path}", "not a regular file"),
        ("site=3", "local charm has no revisions"),
        ("site", "expected name=path format"),
    ]:
        assert cause in model.fails("attach-resource", "web", argument).stderr
        assert cause in model.fails("deploy", charm, "other", "--resource", argument).stderr
    assert not stored(model, b"unsent")
    assert list(model.status()["applications"]) == ["web"]


def test_resources_as_jujus_clients_send_them(model, charm):
    def put(name, body, query="", sha384=None):
        headers = raw.basic_auth("user-admin", model.controller.password)
        headers["Content-Sha384"] = sha384 or hashlib.sha384(body).hexdigest()
        target = f"/model/{model.uuid}/applications/web/resources/{name}{query}"
        return raw.fetch(model.controller, "PUT", target, headers, body)

    model.deploy(charm, "first")
    with model.rpc() as rpc:
        wanted = {"name": "site", "type": "file", "path": "site.txt", "origin": "upload"}
        url = "local:web-0"
        (pending,) = rpc.call(
            "Resources.AddPendingResources",
            {"tag": "application-web", "url": url, "resources": [wanted]},
        )["pending-ids"]
        assert put("site", b"one").status == 404
        assert put("site", b"one", "?pendingid=unknown").status == 404
        assert "SHA-384" in put("site", b"one", f"?pendingid={pending}", "00").json["error"]
        reply = put("site", b"one", f"?pendingid={pending}").json["resource"]
        assert base64.b64decode(reply["fingerprint"]) == hashlib.sha384(b"one").digest()
        assert put("site", b"other", f"?pendingid={pending}").status == 409

        item = {"application": "web", "charm-url": url, "resources": {"site": pending}}
        (result,) = rpc.call("Application.Deploy", {"applications": [item]})["results"]
        assert "error" not in result
        assert hooks_since(model) == ["install one", "config-changed one"]
        assert put("site", b"").status == 200
        assert hooks_since(model) == ["upgrade-charm ", "config-changed "]


def test_a_bundle_uploads_only_what_has_changed(model, charm, tmp_path):
    content = write(tmp_path, "one")
    web = {"charm": str(charm), "num_units": 1, "resources": {"site": "./one.txt"}}
    bundle = tmp_path / "bundle.yaml"
    bundle.write_text(yaml.safe_dump({"applications": {"web": web}}))

    model.run("deploy", bundle)
    assert hooks_since(model) == ["install one", "config-changed one"]
    assert "No changes" in model.run("deploy", bundle).stderr
    content.write_text("changed")
    model.run("deploy", bundle)
    assert hooks_since(model) == ["upgrade-charm changed", "config-changed changed"]


def test_files_go_once_nothing_uses_them(controller, model, make_charm, tmp_path):
    charm = make_charm("web", resources=DECLARED, description=model.uuid)
    archive = pack_charm(charm, tmp_path / "web.charm")
    large = tmp_path / "large"
    large.write_bytes(model.uuid.encode() * 250_000)
    both = (archive.read_bytes(), large.read_bytes())

    other = controller.add_model()
    other.deploy(archive)
    progress = model.deploy(archive, "--resource", f"site={large}").stderr
    assert [line for line in progress.splitlines() if "resource site" in line] == [
        "Uploading resource site: 8 MiB"
    ]
    model.run("model-config", "max-unused-file-age=1ms")
    other.destroy()
    model.wait()
    assert all(stored(model, content) for content in both)

    model.run("remove-application", "web", "--no-prompt")
    eventually(lambda: not any(stored(model, content) for content in both), "the files to go")
    model.run("model-config", "--reset", "max-unused-file-age")
    assert "revision 1" in model.deploy(archive).stderr


def test_a_start_removes_files_that_were_never_recorded(private_model, charm, tmp_path):
    controller = private_model.controller
    private_model.deploy(charm, "--resource", f"site={write(tmp_path, 'one')}")
    controller.run("stop-controller", controller.name)
    (controller.directory / "blobs" / hashlib.sha256(b"lost").hexdigest()).write_bytes(b"lost")
    controller.run("start-controller", controller.name)
    eventually(lambda: not stored(private_model, b"lost"), "the stray file to go")
    assert stored(private_model, b"one")
