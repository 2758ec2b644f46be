"""geas dashboard, the routes behind it, and the page in a real browser."""

import base64
import gzip
import hashlib
import http.client
import json
from urllib.parse import quote

import pytest

from support import REPO, eventually, raw
from support.browser import Browser
from support.client import BINARY

MARKUP = "<img src=x onerror=alert(1)>"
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


def check_layout_of_a_large_star(page):
    """In one piece, it would be a column of 60 cards."""
    names = [f"n{number}" for number in range(61)]
    edges = [[name, "n0"] for name in names[1:]]
    asked = {"names": names, "edges": edges, "size": {"width": 200, "height": 100}, "aspect": 1.5}
    layout = page.evaluate(f"""import("/dashboard/graph.js").then(({{ startLayoutWorker }}) =>
      new Promise((done) => {{
        const worker = startLayoutWorker();
        worker.onmessage = ({{ data }}) => done({{ ...data, nodes: [...data.nodes.values()] }});
        worker.postMessage({json.dumps(asked)});
      }}))""")
    assert len({(node["x"], node["y"]) for node in layout["nodes"]}) == len(names)
    assert len(layout["edges"]) == len(edges)
    assert layout["height"] < 2 * layout["width"]


@pytest.mark.skipif(BINARY.parent.name == "asan", reason="the page is the same in every build")
@pytest.mark.timeout(300)
def test_the_page_follows_a_readers_model_and_keeps_text_as_text(private_model):
    model, controller = private_model, private_model.controller
    model.deploy("probe", "front")
    model.deploy("probe", "back", "--to", "lxd:0")
    model.run("integrate", "front:in", "back:out")
    model.wait()
    user, password = "wall", "pässword: +/"
    with controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": user, "password": password}]})
    controller.run("grant", user, "read", model.name)

    with Browser(controller.address) as page:
        page.open(f"https://{controller.address}/dashboard#model={model.uuid}")
        page.enter("#user", user)
        page.enter("#password", "wrong")
        page.wait_for("#refusal", "invalid")
        page.enter("#password", password)
        page.wait_for("#models [aria-current]", model.name)
        assert page.evaluate("document.querySelectorAll('#models a').length") == 1
        page.wait_for("#pending", "Settled")
        page.wait_for("#edges path")

        model.exec("front/0", f"status-set blocked '{MARKUP}'; juju-log -l ERROR '{MARKUP}'")
        page.wait_for(".node.warn", MARKUP)
        model.probe.fail("back/0", "config-changed")
        model.run("config", "back", "text=broken")
        page.wait_for(".node.bad", "back")
        page.wait_for("#pending .chain", "geas resolved back/0")

        page.enter("#tabs a[href$=machines]")
        page.wait_for(".machine .machine .badge.bad", "back/0")
        page.enter("#machines [data-show='unit:front/0']")
        page.wait_for("#history", MARKUP)
        page.wait_for("#log .bad", MARKUP)
        assert page.evaluate("document.querySelectorAll('img:not(.brand img)').length") == 0
        page.press("Escape")

        model.probe.block("front/0", "config-changed")
        model.run("config", "front", "text=next", "--rolling", "--background")
        page.wait_for("#pending .rollout", "Change 1 → 2")

        page.enter("#tabs a[href$=applications]")
        page.enter(".node[data-show='application:front']")
        page.wait_for("#log .bad", f"/0 {MARKUP}")
        check_layout_of_a_large_star(page)

        page.resize(390, 800)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.problems == []
