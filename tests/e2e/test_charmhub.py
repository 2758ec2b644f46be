"""Charmhub, against the stand-in of tests/fakes and against a directory."""

import base64
import hashlib
import json
import os
import random
import subprocess
import time
import zipfile

import pytest
import yaml

from fakes.charmhub import Charmhub, Failure, Proxy
from support import build_charm, eventually, pack_charm


@pytest.fixture
def hub():
    with Charmhub() as hub:
        yield hub
        hub.flowing.set()


@pytest.fixture
def model(model, hub, monkeypatch):
    model.run("model-config", f"charmhub-url={hub.url}")
    # So that info, find and download ask the model, which every command here names.
    monkeypatch.delitem(model.client.env, "CHARMHUB_URL")
    return model


@pytest.fixture
def pack(tmp_path):
    def pack(mark, name="web", base="22.04", files=None, **metadata):
        manifest = yaml.safe_dump({"bases": [{"name": "ubuntu", "channel": base}]})
        files = {"mark": mark, "manifest.yaml": manifest, **(files or {})}
        metadata.setdefault("resources", {"site": {"filename": "site.txt"}})
        options = {"release": {"type": "string"}}
        charm = build_charm(tmp_path / mark, name, files=files, options=options, **metadata)
        return pack_charm(charm, tmp_path / f"{name}-{mark}.charm")

    return pack


def publish(hub, archive, channel, site, **options):
    revision = hub.add_resource("web", "site", site.encode(), "site.txt")
    return hub.publish(archive, channel, resources={"site": revision}, **options)


def publish_bundle(hub, path, name, bundle):
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("bundle.yaml", bundle)
    hub.publish(path, name=name)


def running(model, unit="web/0"):
    model.wait()
    return model.exec(unit, 'cat mark; echo; cat "$(resource-get site)"').split()


def origin(model, name="web"):
    application = model.status()["applications"][name]
    return [application.get(f"charm-{key}") for key in ("origin", "channel", "rev")]


def test_deploy_and_refresh_follow_a_channel(model, hub, pack, tmp_path):
    publish(hub, pack("one"), "latest/stable", "first")
    publish(hub, pack("two"), "2/stable", "second")
    publish(hub, pack("three"), "2/edge", "third")

    assert "resource site: revision 1" in model.run("deploy", "web", "--dry-run").stdout
    assert model.status()["applications"] == {}
    said = model.run("deploy", "web", "--channel", "2").stderr
    assert 'from charm-hub charm "web", revision 2 in channel 2/stable' in said
    assert running(model) == ["two", "second"]
    assert origin(model) == ["charmhub", "2/stable", 2]
    assert "2/stable" in model.run("status").stdout

    downloads = hub.downloads()
    assert "already up-to-date" in model.run("refresh", "web").stderr
    assert hub.downloads() == downloads and len(model.json("history", "web")) == 1

    model.run("refresh", "web", "--channel", "edge")
    assert running(model) == ["three", "third"]
    assert origin(model) == ["charmhub", "2/edge", 3]
    model.run("attach-resource", "web", "site=1")
    assert running(model) == ["three", "first"]
    exported = yaml.safe_load(model.run("export-bundle").stdout)["applications"]["web"]
    assert [exported[key] for key in ("charm", "channel", "revision")] == ["web", "2/edge", 3]
    assert exported["resources"] == {"site": 1}

    (tmp_path / "own").write_text("own")
    model.run("attach-resource", "web", f"site={tmp_path / 'own'}")
    model.run("refresh", "web", "--revision", "2")
    assert running(model) == ["two", "own"]
    model.run("refresh", "web", "--path", pack("local"))
    assert origin(model) == ["local", None, 0]
    model.run("refresh", "web", "--switch", "ch:web")
    assert running(model) == ["one", "own"]
    assert origin(model) == ["charmhub", "latest/stable", 1]

    model.run("deploy", "cs:jammy/web", "old", "--channel", "stable", "--revision", "3", "--to", 0)
    assert running(model, "old/0") == ["three", "first"]
    (listed,) = model.json("charm-resources", "web", "--channel", "2/edge")
    assert (listed["revision"], listed["size"]) == (3, len("third"))


def test_refusals_name_their_cause_and_change_nothing(model, hub, pack, tmp_path):
    good = pack(model.uuid)
    publish(hub, good, "latest/stable", "first")
    publish_bundle(hub, tmp_path / "b", "nosy", "applications: {web: {charm: /srv/web}}")
    publish_bundle(
        hub,
        tmp_path / "b",
        "nosier",
        "applications: {web: {charm: web, options: {release: 'include-file://own'}}}",
    )
    sha256 = hashlib.sha256(good.read_bytes()).hexdigest()
    for spoilt, cause in [
        (good.read_bytes()[::-1], f"but the hub promised {sha256}"),
        (good.read_bytes() * 2, "larger than the limit"),
    ]:
        hub.files[sha256] = spoilt
        assert cause in model.fails("deploy", "web").stderr
        assert cause in model.fails("download", "web").stderr
    assert not list(model.client.home.glob("*.charm")) + list(model.client.home.glob(".geas*"))
    assert not (model.controller.directory / "blobs" / sha256).exists()

    del hub.files[sha256]
    for args, cause in [
        (["wob"], "was not found: wob"),
        (["web", "--channel", "9/beta"], '"latest/stable": available bases are: ubuntu@22.04'),
        (["web", "--channel", "9/daily"], 'channel "9/daily" not valid'),
        (["web", "--channel", "edge", "--revision", "7"], 'revision 7 of "web" not found'),
        (["web", "--revision", "1"], "requires a channel"),
        (["web", "--resource", "site=7"], 'resource "site" at revision 7'),
        (["Web!"], "a path starts with"),
        (["nosy"], 'cannot use the local file "/srv/web"'),
        (["nosier"], 'cannot use the local file "include-file://own"'),
    ]:
        assert cause in model.fails("deploy", *args).stderr
    model.run("model-config", f"charmhub-url={hub.url}/elsewhere")
    assert "answered with status 404" in model.fails("deploy", "web").stderr
    assert model.status()["applications"] == {}


def test_passing_failures_are_retried_and_lasting_ones_named(model, hub, pack):
    publish(hub, pack(model.uuid), "latest/stable", "first")
    for path in ("/v2/", "/storage/"):
        hub.failures = [Failure(path, status, "0") for status in (429, 502, 503, 504, 503)]
        assert "503 (Service Unavailable); gave up after 5" in model.fails("deploy", "web").stderr
        assert hub.failures == [] and model.status()["applications"] == {}
    hub.failures = [Failure("/v2/", 429, "Fri, 01 Jan 2100 00:00:00 GMT")]
    assert "asks for a pause" in model.fails("info", "web").stderr

    hub.failures = [Failure("/v2/", how, "0") for how in ("hang up", "empty", "cut")]
    hub.failures += [Failure("/storage/", "cut", "0"), Failure("/storage/", 429, "2")]
    began = time.monotonic()
    model.run("deploy", "web")
    assert time.monotonic() - began > 2 and hub.failures == []
    assert running(model) == [model.uuid, "first"]


def test_resources_are_those_of_the_applications_base(model, hub, pack):
    bases = [{"name": "ubuntu", "channel": version} for version in ("22.04", "24.04")]
    archive = pack("one", files={"manifest.yaml": yaml.safe_dump({"bases": bases})})
    publish(hub, archive, "latest/stable", "jammy", bases=["ubuntu@22.04", "ubuntu@24.04"])
    hub.release_again("web", "ubuntu@24.04", {"site": hub.add_resource("web", "site", b"noble")})

    model.run("deploy", "web", "--base", "ubuntu@24.04")
    model.run("refresh", "web")
    assert running(model) == ["one", "noble"]


def test_an_old_stores_owner_becomes_part_of_the_name(model, hub, pack, tmp_path):
    hub.publish(pack("one"), name="first-last-web")
    (tmp_path / "old.yaml").write_text("applications: {old: {charm: 'cs:~first.last/web'}}")
    model.run("deploy", tmp_path / "old.yaml")
    assert origin(model, "old") == ["charmhub", "latest/stable", 1]


def test_an_application_takes_the_name_in_the_metadata(model, hub, pack):
    hub.publish(pack("one"), name="ada-web")
    # As Juju's command sends it, with no name and the settings under the hub's.
    item = {"CharmName": "ada-web", "ConfigYAML": "ada-web: {release: x}"}
    with model.rpc() as rpc:
        (result,) = rpc.call("Application.DeployFromRepository", {"Args": [item]})["Results"]
    assert result["Info"]["name"] == "web"
    assert model.run("config", "web", "release").stdout == "x\n"


def test_a_slow_download_shows_progress_and_holds_up_nobody(private_model, hub, pack):
    model, controller = private_model, private_model.controller
    model.run("model-config", f"charmhub-url={hub.url}")
    hub.publish(pack("large", files={"ballast": random.randbytes(9 << 20)}))
    uploads = controller.directory / "uploads"

    def start_download():
        hub.flowing.clear()
        deploy = model.start("deploy", "web")
        assert any("Downloading web: 9 MiB" in line for line in deploy.stderr)
        return deploy

    abandoned = start_download()
    model.run("add-machine")
    abandoned.kill()
    abandoned.communicate()
    eventually(lambda: not list(uploads.iterdir()), "the abandoned download to go")
    assert model.status()["applications"] == {}

    interrupted = start_download()
    controller.run("stop-controller", controller.name, timeout=30)
    assert interrupted.communicate() and interrupted.returncode == 1
    controller.run("start-controller", controller.name)

    deploy = start_download()
    hub.flowing.set()
    assert deploy.communicate() and deploy.returncode == 0


def test_bundles(model, hub, pack, tmp_path):
    publish(hub, pack("one"), "latest/stable", "first")
    publish(hub, pack("two"), "latest/edge", "second")
    bundle = """
        default-base: ubuntu@22.04
        applications:
          web: {charm: "ch:web", num_units: 1, options: {release: 20.10}}
          next: {charm: web, channel: edge, resources: {site: 1}}
    """
    publish_bundle(hub, tmp_path / "b", "stack", bundle)
    overlay = tmp_path / "overlay.yaml"
    overlay.write_text("applications: {next: {num_units: 1, to: [web/0]}}")

    model.run("deploy", "stack", "--overlay", overlay)
    assert running(model) == ["one", "first"] and running(model, "next/0") == ["two", "first"]
    assert model.run("config", "web", "release").stdout.strip() == "20.10"
    assert origin(model, "next") == ["charmhub", "latest/edge", 2]

    publish(hub, pack("three"), "latest/stable", "third")
    assert "No changes" in model.run("deploy", "stack", "--overlay", overlay).stderr
    exported = tmp_path / "exported.yaml"
    exported.write_text(model.run("export-bundle").stdout)
    assert "No changes" in model.run("deploy", exported).stderr
    overlay.write_text("applications: {web: {channel: stable, revision: 3}}")
    model.run("deploy", "stack", "--overlay", overlay)
    assert running(model) == ["three", "third"]


def test_the_methods_of_jujus_clients(model, hub, pack):
    publish(hub, pack("one"), "latest/stable", "first")
    with model.rpc() as rpc:
        asked = {"reference": "ch:web", "charm-origin": {"source": "charm-hub", "risk": "stable"}}
        (resolved,) = rpc.call("Charms.ResolveCharms", {"resolve": [asked]})["Results"]
        assert resolved["url"].endswith("/web-1") and resolved["supported-series"] == ["jammy"]
        url = resolved["url"].replace("/web", "/jammy/web")
        added = rpc.call("Charms.AddCharm", {"url": url, "charm-origin": resolved["charm-origin"]})
        assert added["charm-origin"]["id"] == "id-web"
        assert rpc.call("Charms.IsMetered", {"url": url}) == {"metered": False}

        items = [
            {"CharmName": "web", "ApplicationName": "trial", "DryRun": True},
            {"CharmName": url, "Trust": True, "ConfigYAML": "web: {release: x}"},
            {"CharmName": "web", "ApplicationName": "own", "resources": {"site": "./own"}},
            {"CharmName": "wob"},
        ]
        trial, web, own, wob = rpc.call("Application.DeployFromRepository", {"Args": items})[
            "Results"
        ]
        assert (trial["Info"]["name"], web["Info"]["revision"], web["Errors"]) == ("trial", 1, None)
        assert own["PendingResourceUploads"] == [
            {"Name": "site", "Filename": "./own", "Type": "file"}
        ]
        assert wob["Errors"][0]["code"] == "not found"
        assert sorted(model.status()["applications"]) == ["own", "web"]
        assert running(model) == ["one", "first"]

        current = rpc.call("Application.GetCharmURLOrigin", {"application": "web"})
        assert current["url"] == resolved["url"]
        platform = {"base": {"name": "ubuntu", "channel": "22.04"}}
        assert current["charm-origin"] == resolved["charm-origin"] | platform
        publish(hub, pack("two"), "latest/stable", "second")
        asked = {"reference": current["url"], "charm-origin": current["charm-origin"]}
        (resolved,) = rpc.call("Charms.ResolveCharms", {"resolve": [asked]})["Results"]
        assert resolved["url"].endswith("/web-2")


def test_info_find_and_a_directory_of_downloads(model, hub, pack, tmp_path):
    publish(hub, pack("one", provides={"site": "http"}), "latest/stable", "first")
    publish(hub, pack("two", base="24.04"), "latest/edge", "second", bases=["ubuntu@24.04"])
    publish_bundle(hub, tmp_path / "b", "webs", "applications: {other: {charm: web}}")

    shown = model.json("info", "web")
    assert shown["charm"]["relations"] == {"provides": {"site": "http"}}
    assert shown["channels"]["latest"]["edge"][0]["revision"] == 2
    assert list(model.json("info", "web", "--base", "ubuntu@22.04")["channels"]["latest"]) == [
        "stable"
    ]
    assert "latest/edge" in model.run("info", "web").stdout
    assert "No information found" in model.fails("info", "wob").stderr
    assert [found["name"] for found in model.json("find", "we")] == ["web", "webs"]
    found = model.run("find", "--type", "bundle", "--columns", "nb").stdout
    assert found.split() == ["Name", "Bundle", "webs", "Y"]

    mirror = tmp_path / "mirror"
    mirror.mkdir()
    for args in (["web", "--resources"], ["web", "--channel", "edge", "--resources"], ["webs"]):
        assert model.start("download", *args, cwd=mirror).communicate()
    assert sorted(path.name for path in mirror.iterdir()) == [
        "resource_site_r1_site.txt",
        "resource_site_r2_site.txt",
        "web_r1.charm",
        "web_r2.charm",
        "webs_r1.bundle",
    ]

    hub.requests.clear()
    model.run("model-config", f"charmhub-url={mirror}")
    model.run("deploy", "web", "--base", "ubuntu@22.04", "--resource", "site=1")
    assert running(model) == ["one", "first"]
    model.run("deploy", "webs")
    assert "No changes" in model.run("deploy", mirror / "webs_r1.bundle").stderr
    assert origin(model, "other") == ["charmhub", "latest/stable", 2]
    assert [found["name"] for found in model.json("find")] == ["web", "webs"]
    releases = model.json("info", "web")["channels"]["latest"]["stable"]
    assert [release["revision"] for release in releases] == [2, 1]
    assert 'no charm or bundle "wob"' in model.fails("deploy", "wob").stderr
    pack("three").replace(mirror / "web_r1.charm")
    assert "needs a new revision" in model.fails("refresh", "web").stderr
    assert hub.requests == []


def test_a_directory_gives_the_first_of_two_files_with_one_revision(model, pack, tmp_path):
    mirror = tmp_path / "mirror"
    mirror.mkdir()
    first = pack("one").replace(mirror / "web_r1_a.charm")
    pack("two", files={"more": "to differ in size"}).replace(mirror / "web_r1_b.charm")
    model.run("model-config", f"charmhub-url={mirror}")

    model.run("download", "web", "--filepath", tmp_path / "got.charm")
    assert (tmp_path / "got.charm").read_bytes() == first.read_bytes()
    (shown,) = model.json("info", "web")["channels"]["latest"]["stable"]
    assert shown["size"] == first.stat().st_size


def test_proxies(model, hub, pack):
    hub.publish(pack("one"))
    authorization = "Basic " + base64.b64encode(b"me:p@ss").decode()
    with Proxy(hub.address, authorization) as proxy:
        model.run("model-config", f"juju-http-proxy=http://me:wrong@{proxy.address}")
        model.run("charm-resources", "web")
        assert proxy.requests == []  # loopback is in juju-no-proxy

        model.run("model-config", "juju-no-proxy=.example.test,10.0.0.0/8")
        refusal = model.fails("deploy", "web").stderr
        assert "407" in refusal and "wrong" not in refusal
        model.run("model-config", f"juju-http-proxy=http://me:p%40ss@{proxy.address}")
        model.run("deploy", "web")
        assert any(request.startswith(f"GET {hub.url}/storage/") for request in proxy.requests)


def test_https_through_a_tunnel(client, hub, pack, tmp_path):
    pem = tmp_path / "hub.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hub"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)

    with Charmhub(pem) as secure, Proxy(secure.address) as proxy:
        archive = pack("one")
        secure.publish(archive)
        env = {"CHARMHUB_URL": secure.url, "https_proxy": proxy.url}
        assert "certificate" in client.fails("download", "web", env=env).stderr

        env["SSL_CERT_FILE"] = str(pem)
        client.run("download", "web", env=env)
        assert (client.home / "web_r1.charm").read_bytes() == archive.read_bytes()
        assert set(proxy.requests) == {f"CONNECT {secure.address}"}

        proxy.requests.clear()
        found = client.run("find", "--format=json", env=env | {"no_proxy": "127.0.0.0/8"}).stdout
        assert json.loads(found)[0]["name"] == "web" and proxy.requests == []
        secure.storage = hub.url
        assert "from https to http" in client.fails("download", "web", env=env).stderr


@pytest.mark.parametrize("command", ["download", "export-bundle", "create-backup"])
def test_a_saved_file_replaces_no_pipe_or_link(model, hub, pack, tmp_path, command):
    publish(hub, pack("one"), "latest/stable", "first")
    model.run("deploy", "web")
    user, args, start = {
        "download": (model, ["download", "web", "--filepath"], b"PK"),
        "export-bundle": (model, ["export-bundle", "--filename"], b"default-base"),
        "create-backup": (model.controller, ["create-backup", "--filename"], b"\x1f\x8b"),
    }[command]
    folder = tmp_path / "saved"
    folder.mkdir()
    pipe, link, target = folder / "pipe", folder / "link", folder / "target"
    os.mkfifo(pipe)
    link.symlink_to(target)

    saving = user.start(*args, pipe)
    assert pipe.read_bytes().startswith(start)
    assert saving.communicate() and saving.returncode == 0 and pipe.is_fifo()

    user.run(*args, link)
    assert link.is_symlink() and target.read_bytes().startswith(start)
    assert "it is a directory" in user.fails(*args, folder).stderr
    assert sorted(folder.iterdir()) == [link, pipe, target]
