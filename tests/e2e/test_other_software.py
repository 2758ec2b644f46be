"""HTTP, TLS and WebSockets, against software that we did not write: curl, OpenSSL, Python's."""

import re
import ssl
import struct
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import websocket

from support import raw

pytestmark = pytest.mark.static


@pytest.fixture
def curl(controller, tmp_path):
    """Gives the reply's head, and whatever follows it."""
    (tmp_path / "ca.pem").write_text(controller.ca_cert)

    def run(path, *args):
        command = ["curl", "-sSi", "--noproxy", "*", "--cacert", tmp_path / "ca.pem", *args]
        output = subprocess.check_output([*command, f"https://{controller.address}{path}"])
        head, _, body = output.partition(b"\r\n\r\n")
        return head.decode(), body

    return run


def test_health_and_metrics_are_where_juju_has_them(controller, curl):
    head, body = curl("/health")
    assert head.startswith("HTTP/1.1 200") and body == b"running\n"
    assert curl("/introspection/metrics")[0].startswith("HTTP/1.1 401")
    login = f"user-admin:{controller.password}"
    assert b"geas_entities" in curl("/introspection/metrics", "-u", login)[1]


def test_a_target_may_be_a_whole_url(controller, curl):
    whole = f"https://{controller.address}/health?a=b"
    assert curl("/", "--request-target", whole)[1] == b"running\n"
    assert b"nothing is served at /" in curl("/", "--request-target", "HTTP://host")[1]


def test_head_is_get_without_the_body(model, curl):
    login = "-u", f"user-admin:{model.controller.password}"
    for path in ("/health", "/dashboard", f"/model/{model.uuid}/agent", "/nothing"):
        head, body = curl(path, *login)
        # Unlike --head, this reads whatever comes until the connection ends.
        assert body and curl(path, *login, "-X", "HEAD", "--ignore-content-length") == (head, b"")
    assert "Allow: GET, HEAD" in curl("/health", "-X", "DELETE")[0]


def test_a_websocket_handshake(curl):
    def upgrade(version, *args):
        headers = raw.UPGRADE | {"Sec-WebSocket-Version": version}
        return curl("/api", *args, *(f"-H{name}: {value}" for name, value in headers.items()))[0]

    assert re.match(r"(?s)HTTP/1.1 400.*Sec-WebSocket-Version: 13", upgrade("8"))
    assert upgrade("13", "--head").startswith("HTTP/1.1 400")


def test_connection_may_be_two_headers(controller):
    # The names differ only so that the dictionary keeps both.
    with raw.dial_tls(controller) as connection:
        connection.sendall(
            raw.request_head("GET", "/api", {"connection": "keep-alive"} | raw.UPGRADE)
        )
        assert connection.recv(12) == b"HTTP/1.1 101"


@pytest.mark.parametrize(
    ("status", "reason", "answer"),
    [
        *((status, b"bye", 1000) for status in (1000, 1003, 1007, 1014, 3000, 4999)),
        *((status, b"", 1002) for status in (0, 999, 1004, 1005, 1006, 1015, 2999, 5000)),
        (1000, b"\xff", 1007),
    ],
)
def test_a_close_is_checked(controller, status, reason, answer):
    with raw.dial_tls(controller) as connection:
        link = websocket.create_connection(f"wss://{controller.address}/api", socket=connection)
        link.send(struct.pack("!H", status) + reason, websocket.ABNF.OPCODE_CLOSE)
        assert link.recv_frame().data[:2] == struct.pack("!H", answer)


@pytest.mark.parametrize("curve", ["secp384r1", "secp521r1"])
def test_a_server_with_one_curve_and_a_directory_of_certificates(client, tmp_path, curve):
    certificate, key = tmp_path / "trusted/site.pem", tmp_path / "key"
    certificate.parent.mkdir()
    (certificate.parent / "README").write_text("not a certificate")
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:{curve} -nodes -subj /CN=site"
    names = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    context.set_ecdh_curve(curve)
    agents = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            agents.append(self.headers["User-Agent"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"results": []}')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            find = "find", "--charmhub-url", f"https://127.0.0.1:{server.server_port}"
            assert "cannot be trusted" in client.fails(*find).stderr
            client.run(*find, env={"SSL_CERT_DIR": f"/nowhere:{certificate.parent}"})
        finally:
            server.shutdown()
    assert len(agents) == 1 and re.fullmatch(r"Geas/3\.6\.[\d.]+", agents[0])
