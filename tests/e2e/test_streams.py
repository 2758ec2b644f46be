"""Streams of agent binaries. Python's HTTP server stands in for a mirror."""

import functools
import json
import shutil
import ssl
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fakes.charmhub import Proxy
from support.raw import basic_auth
from support.releases import NEXT_BINARY, version_of, versions

PRODUCTS = "tools/streams/v1/com.ubuntu.juju-proposed-agents.json"


def make_key(path):
    """Returns the public key's path."""
    public = path.with_suffix(".pub")
    subprocess.run(["openssl", "genpkey", "-algorithm", "ed25519", "-out", path], check=True)
    subprocess.run(["openssl", "pkey", "-in", path, "-pubout", "-out", public], check=True)
    return public


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site/tools/proposed").mkdir(parents=True)
    shutil.copy(NEXT_BINARY, tmp_path / "site/tools/proposed/geas")
    return tmp_path / "site"


@pytest.fixture
def url(site):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/tools"
        server.shutdown()


@pytest.fixture
def https_mirror(site, tmp_path):
    """Yields the stream's URL and its self-signed certificate."""
    certificate, key = tmp_path / "mirror.crt", tmp_path / "mirror.key"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=mirror"]
    address = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request, *address, "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"https://127.0.0.1:{server.server_port}/tools", certificate
        server.shutdown()


@pytest.mark.static
def test_a_stream_is_read_through_a_proxy(private_model, site, url):
    model = private_model
    sync = ["sync-agent-binary", "--stream", "proposed", "--source", url]
    model.run("metadata", "generate-agent-binaries", "-d", site, "--stream", "proposed")
    authorization = basic_auth("me", "a+b c")["Authorization"]

    with Proxy(url.split("/")[2], authorization) as proxy:
        assert "407" in model.fails(*sync, env={"http_proxy": proxy.url}).stderr
        settings = f"juju-http-proxy=http://me:a+b%20c@{proxy.address}", "juju-no-proxy="
        model.controller.run("model-config", "-m", "controller", *settings)
        model.run(*sync)
        assert f"GET {url}/proposed/geas" in proxy.requests


def test_an_https_stream_needs_a_trusted_certificate(private_model, site, https_mirror):
    model, (url, certificate) = private_model, https_mirror
    sync = ["sync-agent-binary", "--stream", "proposed", "--source", url]
    model.run("metadata", "generate-agent-binaries", "-d", site, "--stream", "proposed")

    assert "certificate" in model.fails(*sync).stderr
    assert len(model.json("agent-binaries")) == 1

    model.run(*sync, env={"SSL_CERT_FILE": str(certificate)})
    assert list(model.json("agent-binaries").values())[-1]["origin"] == f"stream {url}"


def test_upgrade_from_a_signed_stream(private_model, site, url, tmp_path):
    model, new = private_model, version_of(NEXT_BINARY)
    own = model.controller.model("controller")
    generate = ["metadata", "generate-agent-binaries", "-d", site, "--stream", "proposed"]
    public = make_key(tmp_path / "ours")
    make_key(tmp_path / "theirs")
    model.run("add-machine")
    assert "no default stream" in model.fails("sync-agent-binary").stderr
    own.run("model-config", f"agent-metadata-url={url}", f"agent-metadata-key=@{public}")
    upgrade = ["upgrade-juju", "--agent-stream", "devel"]

    assert "is not a stream" in model.fails(*upgrade).stderr
    model.run(*generate)
    assert "it is not signed" in model.fails(*upgrade).stderr
    model.run(*generate, "--signing-key", tmp_path / "theirs")
    assert "signed with another key" in model.fails(*upgrade).stderr
    model.run(*generate, "--signing-key", tmp_path / "ours")
    for path, complaint in [(PRODUCTS, "altered"), ("tools/proposed/geas", "SHA-256")]:
        original = (site / path).read_bytes()
        (site / path).write_bytes(original + b" ")
        assert complaint in model.fails(*upgrade).stderr
        (site / path).write_bytes(original)
    assert "No upgrade is needed" in model.run("upgrade-juju").stderr
    assert len(model.json("agent-binaries")) == 1

    model.run(*upgrade)
    model.wait()
    assert versions(model) == {"0": new}
    assert list(model.json("agent-binaries").values())[-1]["origin"] == f"stream {url}"


def test_sync_carries_a_version_to_a_site_without_internet(private_model, site, url, tmp_path):
    model, new = private_model, version_of(NEXT_BINARY)
    disk = tmp_path / "disk"
    sync = ["sync-agent-binary", "--stream", "proposed", "--source"]
    model.run("metadata", "generate-agent-binaries", "-d", site, "--stream", "proposed")
    assert "has no 3.6.999" in model.fails(*sync, url, "--agent-version", "3.6.999").stderr
    model.run(*sync, url, "--local-dir", disk)

    # As an editor on Windows would save it.
    text = json.dumps(json.loads((disk / PRODUCTS).read_text()), indent=2)
    (disk / PRODUCTS).write_text(text, encoding="utf-8-sig", newline="\r\n")
    model.run(*sync, disk, "--dry-run")
    assert len(model.json("agent-binaries")) == 1
    model.run(*sync, disk, "--agent-version", new)
    assert f"to {new}." in model.run("upgrade-controller", "--dry-run").stdout

    (disk / PRODUCTS).write_text(text.replace('"executable"', '"tar.gz"'))
    assert "Juju's own binaries" in model.fails(*sync, disk).stderr
