"""The controller's sockets and routes, driven by clients that do not play by the rules."""

import contextlib
import hashlib
import io
import json
import random
import ssl
import stat
import zipfile
from pathlib import Path

import pytest

from support import eventually, pack_charm, raw
from support.raw import RawSocket, basic_auth, fetch, frame

MIB = 1024 * 1024


def call(request_id, method, params=None, version=1):
    facade, request = method.split(".")
    fields = {"request-id": request_id, "type": facade, "version": version, "request": request}
    return json.dumps(fields | {"params": params or {}}).encode()


def login(controller):
    params = {"auth-tag": "user-admin", "credentials": controller.password}
    return call(1, "Admin.Login", params, version=3)


def admin(controller):
    return basic_auth("user-admin", controller.password)


def assert_serving(controller):
    with controller.rpc() as rpc:
        assert rpc.call("Pinger.Ping") == {}


def uploads_left(controller):
    return list((controller.directory / "uploads").iterdir())


def blobs(controller):
    return {path.name for path in (controller.directory / "blobs").iterdir()}


def zip_of(entries):
    """Each entry is a name and its content; a Path is the target of a link."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in entries:
            info = zipfile.ZipInfo(name)
            is_link = isinstance(content, Path)
            info.external_attr = ((stat.S_IFLNK if is_link else stat.S_IFREG) | 0o644) << 16
            packed.writestr(info, str(content) if is_link else content)
    return archive.getvalue()


METADATA = ("metadata.yaml", "name: tiny\nsummary: s\ndescription: d\n")


def upload(model, body):
    controller = model.controller
    return fetch(controller, "POST", f"/model/{model.uuid}/charms", admin(controller), body)


def open_log(model, query):
    stream = RawSocket(
        model.controller, f"/model/{model.uuid}/log?{query}", admin(model.controller)
    )
    assert stream.read_frame() == (raw.TEXT, b"{}\n")
    return stream


def read_log(model, query):
    with open_log(model, f"noTail=true&{query}") as stream:
        records, status, _ = stream.read_to_close()
    assert status == 1000
    return [record["msg"] for record in records]


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_strict_client_trusts_the_certificate(controller, version):
    with raw.dial_tls(controller, version) as connection:
        assert connection.version() == version.name.replace("_", ".")
        names = {name for _, name in connection.getpeercert()["subjectAltName"]}
    assert {"juju-apiserver", "localhost", "127.0.0.1"} <= names


def test_keys_and_state_are_private(controller):
    for name in ("ca.key", "server.key", "state.db", "blobs", "logs", "uploads"):
        assert (controller.directory / name).stat().st_mode & 0o077 == 0, name


def test_plain_text_is_sent_to_https(controller):
    with raw.dial(controller) as plain, contextlib.suppress(ConnectionResetError):
        plain.sendall(b"GET /api HTTP/1.1\r\n\r\n")
        assert b"This port speaks only HTTPS" in plain.recv(1000)
    assert_serving(controller)


@pytest.mark.parametrize(
    ("request_bytes", "status", "cause"),
    [
        (b"GET /nowhere HTTP/1.1\r\n\r\n", 404, "nothing is served at /nowhere"),
        (b"DELETE /api HTTP/1.1\r\n\r\n", 405, "takes GET"),
        (b"GET /api HTTP/1.1\r\n\r\n", 400, "only WebSockets"),
        (b"GET /api?x=%zz HTTP/1.1\r\n\r\n", 400, "badly escaped"),
        (b"hello\r\n\r\n", 400, "malformed HTTP"),
        (b"GET /api HTTP/1.1\r\nA: " + b"x" * MIB, 413, "limit of 64 KiB"),
    ],
    ids=["path", "method", "upgrade", "query", "syntax", "size"],
)
def test_a_bad_request_is_told_why(controller, request_bytes, status, cause):
    with raw.dial_tls(controller) as connection:
        connection.sendall(request_bytes)
        reply = raw.read_reply(connection)
    assert reply.status == status
    assert cause in reply.json["error"]


@pytest.mark.parametrize(
    ("frames", "status", "cause"),
    [
        (b"\x81\x02{}", 1002, "must mask"),
        (frame(b"", 0x83), 1002, "opcode"),
        (frame(b'"\xff"'), 1007, "UTF-8"),
        (frame(b"{"), 1007, "bad RPC frame"),
        (frame(b"[]"), 1007, "not a JSON object"),
        (frame(b"[" * 60000), 1007, "bad RPC frame"),
        (frame(b"x" * MIB), 1009, "limit of 64 KiB"),
    ],
    ids=["unmasked", "opcode", "utf8", "json", "array", "nesting", "size-before-login"],
)
def test_a_bad_frame_closes_the_socket_with_its_cause(controller, frames, status, cause):
    with RawSocket(controller, "/api") as socket:
        socket.send(frames)
        _, closed_with, reason = socket.read_to_close()
    assert closed_with == status
    assert cause in reason


def test_a_login_raises_the_limit_even_for_a_call_sent_with_it(controller):
    large = call(2, "Pinger.Ping", {"padding": "x" * 8 * MIB})
    with RawSocket(controller, "/api") as socket:
        socket.send(frame(login(controller)) + frame(large) + frame(call(3, "Pinger.Ping")))
        assert "error" not in socket.read_json()
        assert socket.read_json() == {"request-id": 2, "response": {}}
        assert socket.read_json()["request-id"] == 3

        socket.send(frame(b"", claimed=64 * MIB + 1))
        assert socket.read_to_close()[1:] == (
            1009,
            "the message is larger than the limit of 64 MiB",
        )


def test_a_large_message_that_is_not_json_is_refused_like_a_small_one(controller):
    with RawSocket(controller, "/api") as socket:
        socket.send(frame(login(controller)) + frame(b'{"a": "' + b"x" * MIB))
        _, status, reason = socket.read_to_close()
    assert status == 1007
    assert "bad RPC frame" in reason


def test_fragments_and_pings_may_interleave(controller):
    text = login(controller)
    with RawSocket(controller, "/api") as socket:
        socket.send(frame(text[:9], raw.TEXT) + frame(b"there?", raw.FINAL | raw.PING))
        assert socket.read_frame() == (raw.PONG, b"there?")
        for byte in frame(text[9:], raw.FINAL | raw.CONTINUATION):
            socket.send(bytes([byte]))
        assert "server-version" in socket.read_json()["response"]
        socket.send(frame(b"\x03\xe8", raw.FINAL | raw.CLOSE))
        assert socket.read_to_close() == ([], 1000, "")


def test_a_client_that_does_not_read_is_held_back_and_loses_nothing(controller):
    """Each refusal quotes the unknown method, so large calls make large replies."""
    calls, batch = 0, 50
    with RawSocket(controller, "/api") as socket:
        socket.send(frame(login(controller)))
        socket.read_json()
        socket.connection.settimeout(0.5)
        with pytest.raises(TimeoutError):
            while calls < 200_000:
                ids = range(calls + 2, calls + 2 + batch)
                socket.send(b"".join(frame(call(i, "Pinger." + "x" * 900)) for i in ids))
                calls += batch
        assert_serving(controller)

        socket.connection.settimeout(raw.TIMEOUT)
        assert [socket.read_json()["request-id"] for _ in range(calls)] == [*range(2, calls + 2)]


def test_routes_need_credentials(model):
    controller, body = model.controller, zip_of([METADATA, ("ballast", "x" * 8 * MIB)])
    before = blobs(controller)
    routes = [
        ("POST", f"/model/{model.uuid}/charms", body),
        ("PUT", f"/model-{model.uuid}/charms/tiny-1234567", body),
        ("GET", f"/model/{model.uuid}/blobs/{'0' * 64}", None),
    ]
    for credentials in ({}, basic_auth("user-admin", "wrong"), {"Authorization": "Basic !"}):
        for method, target, content in routes:
            headers = credentials | {"Juju-Curl": "local:tiny-0"}
            reply = fetch(controller, method, target, headers, content)
            assert (reply.status, reply.json["error-code"]) == (401, "unauthorized access")

        with RawSocket(controller, f"/model/{model.uuid}/log?replay=true", credentials) as socket:
            (verdict,), _, _ = socket.read_to_close()
        assert verdict["error"]["code"] == "unauthorized access"
    assert blobs(controller) == before


def test_a_charm_is_stored_by_its_hash_however_it_is_sent(model):
    controller = model.controller
    body = zip_of([METADATA, ("ballast", random.Random(1).randbytes(3 * MIB))])
    digest = hashlib.sha256(body).hexdigest()

    chunked = upload(model, (body[at : at + 70001] for at in range(0, len(body), 70001)))
    assert chunked.status == 200
    assert chunked.json["charm-url"].startswith("local:")
    assert (controller.directory / "blobs" / digest).read_bytes() == body

    headers = admin(controller) | {"Juju-Curl": "local:tiny-0"}
    target = f"/model-{model.uuid}/charms/tiny-"
    put = fetch(controller, "PUT", target + digest[:7], headers, body)
    assert (put.status, put.headers["Juju-Curl"]) == (200, put.json["charm-url"])
    damaged = fetch(controller, "PUT", target + digest[:7], headers, body + b"!")
    assert damaged.status == 400
    assert "SHA-256" in damaged.json["error"]
    assert not uploads_left(controller)


def test_hostile_archives_are_refused_and_leave_nothing(model, tmp_path):
    outside = tmp_path / "escaped"
    before = blobs(model.controller)
    archives = [
        (b"", "invalid charm archive"),
        (b"not a zip", "invalid charm archive"),
        (zip_of([METADATA])[:-30], "invalid charm archive"),
        (zip_of([("README", "no metadata")]), "metadata.yaml"),
        (zip_of([("metadata.yaml", "name: [")]), "metadata.yaml"),
        (zip_of([METADATA, (f"../../../../../../..{outside}", "x")]), "escaped"),
        (zip_of([METADATA, (str(outside), "x")]), "escaped"),
        (zip_of([METADATA, ("door", tmp_path), ("door/escaped", "x")]), "door"),
    ]
    for body, cause in archives:
        reply = upload(model, body)
        assert reply.status == 400
        assert cause in reply.json["error"]
        assert str(model.controller.directory) not in reply.json["error"]
    assert not outside.exists()
    assert not uploads_left(model.controller)
    assert blobs(model.controller) == before


def test_an_upload_that_is_too_large_or_abandoned_leaves_nothing(model):
    controller = model.controller

    def head(length):
        headers = admin(controller) | {"Content-Length": str(length), "Expect": "100-continue"}
        return raw.request_head("POST", f"/model/{model.uuid}/charms", headers)

    with raw.dial_tls(controller) as connection:
        connection.sendall(head(5 * 1024 * MIB))
        reply = raw.read_reply(connection)
    assert (reply.status, reply.json["error"]) == (
        413,
        "the charm is larger than the limit of 4 GiB",
    )

    with raw.dial_tls(controller) as connection:
        connection.sendall(head(10 * MIB))
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b"x" * MIB)
        eventually(lambda: uploads_left(controller), "the upload to begin")
    eventually(lambda: not uploads_left(controller), "the upload to be dropped")


def test_only_an_agent_that_needs_a_charm_downloads_it(model, make_charm, tmp_path):
    controller = model.controller
    charm = make_charm(files={"ballast": random.Random(2).randbytes(12 * MIB)})
    archive = pack_charm(charm, tmp_path / "tiny.charm")
    model.deploy(archive)
    model.run("add-machine")
    model.wait()

    def agent(machine):
        path = model.machine_path(machine, f"/var/lib/juju/agents/machine-{machine}/agent.conf")
        return basic_auth(f"machine-{machine}", json.loads(path.read_text())["password"])

    target = f"/model/{model.uuid}/blobs/{hashlib.sha256(archive.read_bytes()).hexdigest()}"
    with raw.dial_tls(controller) as slow, raw.dial_tls(controller) as quitter:
        slow.sendall(raw.request_head("GET", target, agent(0)))
        quitter.sendall(raw.request_head("GET", target, agent(0)))
        assert quitter.recv(12) == b"HTTP/1.1 200"
        quitter.close()
        assert fetch(controller, "GET", target, agent(1)).status in (401, 404)
        assert raw.read_reply(slow).body == archive.read_bytes()
    escape = fetch(controller, "GET", f"/model/{model.uuid}/blobs/..%2Fca.key", agent(0))
    assert escape.status == 400


def test_the_log_is_filtered_followed_and_folded(model, make_charm):
    script = "for i in 1 2 3; do juju-log -l WARNING line $i; juju-log -l ERROR stuck; done"
    model.deploy(make_charm(hooks={"install": script}))
    model.wait()
    charm = "includeModule=unit.tiny/0.juju-log"
    lines = ["line 1", "stuck (repeated 3 times)", "line 2", "line 3"]

    eventually(lambda: read_log(model, f"replay=true&{charm}") == lines, "the charm's lines")
    assert read_log(model, f"backlog=2&{charm}") == lines[-2:]
    assert read_log(model, f"replay=true&maxLines=1&{charm}") == lines[:1]
    assert read_log(model, f"replay=true&level=ERROR&{charm}") == lines[1:2]
    assert read_log(model, f"replay=true&excludeEntity=unit-tiny-*&{charm}") == []

    with RawSocket(
        model.controller, f"/model/{model.uuid}/log?level=x", admin(model.controller)
    ) as bad:
        assert 'level value "x"' in bad.read_json()["error"]["message"]

    with open_log(model, f"backlog=1&{charm}") as tail:
        assert tail.read_json()["msg"] == "line 3"
        model.exec("tiny/0", "juju-log -l WARNING later")
        assert tail.read_json()["msg"] == "later"
        model.destroy()
        assert tail.read_to_close()[1:] == (1000, "the model has been removed")
    log = model.controller.directory / "logs" / f"{model.uuid}.log"
    eventually(lambda: not log.exists(), "the log to be deleted")


def test_a_slow_reader_of_the_log_delays_nobody_and_misses_nothing(model):
    controller, count = model.controller, 12_000
    with (controller.directory / "logs" / f"{model.uuid}.log").open("a") as log:
        for number in range(count):
            print(json.dumps({"mod": "bulk", "msg": str(number), "loc": "x" * 1000}), file=log)

    with open_log(model, "replay=true&noTail=true&includeModule=bulk") as slow:
        assert read_log(model, "backlog=1&includeModule=bulk") == [str(count - 1)]
        records, status, _ = slow.read_to_close()
    assert ([int(record["msg"]) for record in records], status) == ([*range(count)], 1000)


def test_stopping_tells_clients_and_a_second_process_is_refused(private_controller):
    controller = private_controller
    pid = controller.pid
    assert "running already" in controller.fails("internal-controller", controller.directory).stderr
    assert controller.pid == pid

    own_model = controller.model("controller")
    with (
        RawSocket(controller, "/api") as socket,
        open_log(own_model, "replay=true&includeModule=geas.controller") as log,
        raw.dial_tls(controller) as uploading,
    ):
        assert log.read_json()["msg"] == f"listening on {controller.address}"
        headers = admin(controller) | {"Content-Length": str(10 * MIB)}
        uploading.sendall(raw.request_head("POST", f"/model/{own_model.uuid}/charms", headers))
        uploading.sendall(b"x" * MIB)
        eventually(lambda: uploads_left(controller), "the upload to begin")

        controller.run("stop-controller", controller.name)
        assert socket.read_to_close()[1:] == (1001, "the controller is stopping")
        assert log.read_to_close()[1] == 1001
    assert not uploads_left(controller)
