"""geas dashboard, and the routes behind the page."""

import base64
import gzip
import hashlib
import http.client
from urllib.parse import quote

from support import REPO, eventually, raw

SIZE_LIMIT = 80_000


def get(controller, path):
    with raw.dial_tls(controller) as connection:
        connection.sendall(raw.request_head("GET", path, {}))
        response = http.client.HTTPResponse(connection)
        response.begin()
        return response, response.read()


def test_the_command_prints_how_to_get_in_and_opens_a_browser(model, tmp_path):
    controller = model.controller
    url = f"https://{controller.address}/dashboard#model={model.uuid}"
    with raw.dial_tls(controller) as connection:
        fingerprint = hashlib.sha256(connection.getpeercert(binary_form=True)).hexdigest()
    opener, opened = tmp_path / "opener", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$@" >>{opened}\n')
    opener.chmod(0o755)
    env = {"BROWSER": str(opener)}

    quiet = model.run("dashboard", "--no-browser", "--hide-credential", env=env)
    assert url in quiet.stdout and fingerprint in quiet.stdout
    assert controller.password not in quiet.stdout and quiet.stderr == ""
    assert "no display" in model.run("dashboard").stderr
    assert controller.password in model.run("dashboard", env=env).stdout
    assert eventually(lambda: opened.exists() and opened.read_text()) == f"{url}\n"


def test_the_files_are_open_to_all_and_the_log_is_not(model):
    controller = model.controller
    size = len(get(controller, "/dashboard/dagre.min.js")[1])
    for source in (REPO / "web").iterdir():
        response, body = get(controller, f"/dashboard/{source.name}")
        assert gzip.decompress(body) == source.read_bytes()
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none';")
        size += len(body)
    assert size <= SIZE_LIMIT
    assert get(controller, "/dashboard/state.db")[0].status == 404

    def verdict(offer):
        headers = {"Sec-WebSocket-Protocol": f"geas, basic.{offer}"}
        with raw.RawSocket(controller, f"/model/{model.uuid}/log", headers) as log:
            return log.read_json().get("error", {}).get("code")

    def offer(password):
        return quote(base64.b64encode(f"user-admin:{password}".encode()), safe="")

    assert verdict(offer(controller.password)) is None
    for bad in (offer("wrong"), "", "%", "%00"):
        assert verdict(bad) == "unauthorized access"
