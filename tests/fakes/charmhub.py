"""Stand-ins for Charmhub and for a web proxy, on loopback.

The hub is written from the API's description, and has never been compared with the real one.
"""

import hashlib
import http.client
import json
import select
import socket
import ssl
import threading
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

import yaml

LOOPBACK = "127.0.0.1"
RISKS = ["stable", "candidate", "beta", "edge"]
Json = dict[str, Any]


@dataclass
class Release:
    name: str
    revision: int
    kind: str
    archive: bytes
    bases: list[Json]
    texts: Json
    channel: str | None  # TRACK/RISK
    resources: dict[str, int] = field(default_factory=dict)
    only_on: str | None = None

    def runs_on(self, base: Json) -> bool:
        if self.only_on not in (None, f"{base['name']}@{base['channel']}"):
            return False
        return not self.bases or any(
            (b["name"], b["channel"]) == (base["name"], base["channel"])
            and b["architecture"] in ("all", base["architecture"])
            for b in self.bases
        )


@dataclass
class Failure:
    """Takes the place of one answer to a request whose path starts so."""

    path: str
    how: int | str  # a status; "hang up", "empty" for a 200 without a body, or "cut" half way
    retry_after: str | None = None


class Server:
    def __init__(self, handler: type[BaseHTTPRequestHandler], tls: Path | None = None) -> None:
        """tls is a PEM file with a key, and a certificate for 127.0.0.1."""
        self._server = ThreadingHTTPServer((LOOPBACK, 0), handler)
        self._server.owner = self  # type: ignore[attr-defined]
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tls)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.address = f"{LOOPBACK}:{self._server.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        self.requests: list[str] = []
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()


class Handler(BaseHTTPRequestHandler):
    @property
    def owner(self) -> Any:
        return self.server.owner  # type: ignore[attr-defined]

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def answer(self, status: int, body: bytes | Json = b"", location: str | None = None) -> None:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        if not isinstance(body, bytes):
            self.send_header("Content-Type", "application/json")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(data)


def refusal(code: str, message: str, extra: Json | None = None) -> Json:
    return {"result": "error", "error": {"code": code, "message": message, "extra": extra or {}}}


class Charmhub(Server):
    """Downloads answer with a redirect first, as the real ones do."""

    def __init__(self, tls: Path | None = None) -> None:
        super().__init__(HubHandler, tls)
        self.releases: list[Release] = []
        self.files: dict[str, bytes] = {}  # by SHA-256; a test may spoil them
        self.storage = ""  # the origin that downloads are redirected to
        self.flowing = threading.Event()  # clear it to hold downloads half way
        self.flowing.set()
        self.failures: list[Failure] = []
        self.default_tracks: dict[str, str] = {}  # by name; otherwise latest
        self._resources: dict[tuple[str, str], list[Json]] = {}

    def publish(
        self,
        archive: Path,
        channel: str | None = "latest/stable",
        *,
        name: str = "",
        bases: Sequence[str] = ("ubuntu@22.04",),
        architecture: str = "all",
        resources: Mapping[str, int] | None = None,
    ) -> int:
        """Releases a charm or, given a name, a bundle. Returns its revision."""
        with zipfile.ZipFile(archive) as packed:
            texts = {
                path.replace(".", "-"): packed.read(path).decode()
                for path in ("metadata.yaml", "config.yaml", "actions.yaml", "bundle.yaml")
                if path in packed.namelist()
            }
        kind = "bundle" if "bundle-yaml" in texts else "charm"
        name = name or yaml.safe_load(texts["metadata-yaml"])["name"]
        listed = [
            {"name": system, "channel": version, "architecture": architecture}
            for system, version in (base.split("@") for base in bases)
            if kind == "charm"
        ]
        revision = len({release.revision for release in self._named(name)}) + 1
        release = Release(name, revision, kind, archive.read_bytes(), listed, texts, channel)
        release.resources.update(resources or {})
        self.releases.append(release)
        return revision

    def release_again(self, name: str, base: str, resources: Mapping[str, int]) -> None:
        """On one base, the newest revision comes with other resources."""
        newest = self._named(name)[-1]
        self.releases.append(replace(newest, resources=dict(resources), only_on=base))

    def add_resource(self, charm: str, name: str, content: bytes, filename: str = "") -> int:
        revisions = self._resources.setdefault((charm, name), [])
        described = {"name": name, "type": "file", "filename": filename or name}
        revisions.append(
            described | {"revision": len(revisions) + 1, "download": self._download(content)}
        )
        return len(revisions)

    def downloads(self) -> int:
        return sum(request.startswith("GET /storage/") for request in self.requests)

    def _named(self, name: str) -> list[Release]:
        return [release for release in self.releases if release.name == name]

    def _download(self, content: bytes) -> Json:
        sha256 = hashlib.sha256(content).hexdigest()
        self.files.setdefault(sha256, content)
        return {
            "url": f"{self.url}/download/{sha256}",
            "size": len(content),
            "hash-sha-256": sha256,
            "hash-sha-384": hashlib.sha384(content).hexdigest(),
        }

    def _entity(self, release: Release) -> Json:
        return release.texts | {
            "id": f"id-{release.name}",
            "name": release.name,
            "type": release.kind,
            "revision": release.revision,
            "version": str(release.revision),
            "bases": release.bases,
            "download": self._download(release.archive),
            "subordinate": "subordinate: true" in release.texts.get("metadata-yaml", ""),
            "resources": [
                self._resources[release.name, name][revision - 1]
                for name, revision in release.resources.items()
            ],
        }

    def _in_channel(self, name: str, channel: str) -> list[Release]:
        """Newest first. A closed risk follows the next safer one."""
        track, _, risk = channel.rpartition("/")
        track = track or self.default_tracks.get(name, "latest")
        for fallback in reversed(RISKS[: RISKS.index(risk) + 1]):
            wanted = f"{track}/{fallback}"
            if found := [r for r in reversed(self._named(name)) if r.channel == wanted]:
                return found
        return []

    def refresh(self, action: Json, fields: list[str]) -> Json:
        """An action names its charm by name or by id."""
        name = action.get("name") or action["id"].removeprefix("id-")
        named = {"instance-key": action["instance-key"], "id": f"id-{name}", "name": name}
        return named | self._resolve(name, action, fields)

    def _resolve(self, name: str, action: Json, fields: list[str]) -> Json:
        known = self._named(name)
        if not known:
            return refusal("name-not-found", f"The Charm with the given name was not found: {name}")
        if "revision" in action:
            found = [r for r in known if r.revision == action["revision"]]
        else:
            found = self._in_channel(name, action["channel"])
            if found and found[0].bases and action["base"]["name"] == "NA":
                asked = {"architecture": action["base"]["architecture"]}
                bases = [b | asked if b["architecture"] == "all" else b for b in found[0].bases]
                return refusal("invalid-charm-base", "Invalid base", {"default-bases": bases})
            found = [r for r in found if r.runs_on(action["base"])]
        if not found:
            # Charmhub leaves the track "latest" out here.
            others = [
                {"channel": r.channel.removeprefix("latest/"), "base": base}
                for r in known
                for base in r.bases
                if r.channel
            ]
            return refusal("revision-not-found", "No revision was found", {"releases": others})

        entity = self._entity(found[0])
        if "revision" in action:
            entity["resources"] = [
                self._resources[name, asked["name"]][asked["revision"] - 1]
                for asked in action.get("resource-revisions", [])
                if asked["revision"] <= len(self._resources.get((name, asked["name"]), []))
            ]
        return {
            "result": action.get("action", "install"),
            "effective-channel": None if "revision" in action else found[0].channel,
            "charm": {key: value for key, value in entity.items() if key in fields},
        }

    def info(self, name: str, channel: str = "") -> Json | None:
        """The channel chooses the default release, and leaves the map whole."""
        latest = {r.channel: r for r in self._named(name) if r.channel}
        entries = [
            {
                "channel": dict(zip(("track", "risk"), released.split("/"), strict=True))
                | {"base": base, "released-at": "2024-05-01T12:00:00Z"},
                "revision": self._entity(release),
            }
            for released, release in latest.items()
            for base in release.bases or [{}]
        ]
        chosen = self._in_channel(name, channel or "stable")
        if not entries or (channel and not chosen):
            return None
        default = self._entity(chosen[0] if chosen else next(iter(latest.values())))
        return {
            "id": default["id"],
            "name": name,
            "type": default["type"],
            "result": {"summary": f"All about {name}", "publisher": {"display-name": "Tests"}},
            "default-release": {"revision": default, "resources": default["resources"]},
            "channel-map": entries,
        }

    def find(self, text: str, kind: str) -> Json:
        names = {r.name for r in self.releases if text in r.name and kind in ("", r.kind)}
        return {"results": [self.info(name) for name in sorted(names)]}

    def resource_revisions(self, charm: str, name: str) -> Json:
        return {"revisions": self._resources.get((charm, name), [])}


def in_context(action: Json, context: list[Json]) -> Json:
    """A refresh has its channel and base in the request's context."""
    for installed in context:
        if installed["instance-key"] == action["instance-key"]:
            return action | {"channel": installed["tracking-channel"], "base": installed["base"]}
    return action


class HubHandler(Handler):
    def fails(self) -> bool:
        failure = next((f for f in self.owner.failures if self.path.startswith(f.path)), None)
        if not failure:
            return False
        self.owner.failures.remove(failure)
        if failure.how == "hang up":
            return True
        content = self.owner.files.get(self.path.removeprefix("/storage/"), b'{"results": []}')
        self.send_response(failure.how if isinstance(failure.how, int) else 200)
        self.send_header("Content-Length", str(len(content) if failure.how == "cut" else 0))
        if failure.retry_after:
            self.send_header("Retry-After", failure.retry_after)
        self.end_headers()
        if failure.how == "cut":
            self.wfile.write(content[: len(content) // 2])
        return True

    def do_POST(self) -> None:
        self.owner.requests.append(f"POST {self.path}")
        request = json.loads(self.body())
        if self.fails():
            return
        if self.path != "/v2/charms/refresh":
            self.answer(404)
            return
        results = [
            self.owner.refresh(in_context(action, request["context"]), request.get("fields", []))
            for action in request["actions"]
        ]
        self.answer(200, {"results": results, "error-list": []})

    def do_GET(self) -> None:
        hub: Charmhub = self.owner
        hub.requests.append(f"GET {self.path}")
        if self.fails():
            return
        url = urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        match url.path.split("/")[1:]:
            case ["download", sha256]:
                self.answer(302, b"moved", f"{hub.storage}/storage/{sha256}")
            case ["storage", sha256]:
                self.send_file(hub.files[sha256])
            case ["v2", "charms", "info", name] if found := hub.info(
                name, query.get("channel", "")
            ):
                self.answer(200, found)
            case ["v2", "charms", "find"]:
                self.answer(200, hub.find(query.get("q", ""), query.get("type", "")))
            case ["v2", "charms", "resources", charm, name, "revisions"]:
                self.answer(200, hub.resource_revisions(charm, name))
            case _:
                error = {"code": "not-found", "message": f"nothing at {url.path}"}
                self.answer(404, {"error-list": [error]})

    def send_file(self, content: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        half = (len(content) + 1) // 2
        try:
            self.wfile.write(content[:half])
            self.owner.flowing.wait(60)
            self.wfile.write(content[half:])
        except ConnectionError:
            pass


class Proxy(Server):
    """Forwards to one address, and to no other."""

    def __init__(self, allowed: str, authorization: str | None = None) -> None:
        super().__init__(ProxyHandler)
        self.allowed = allowed
        self.authorization = authorization


class ProxyHandler(Handler):
    def admits(self, address: str) -> bool:
        self.owner.requests.append(f"{self.command} {self.path}")
        if self.headers.get("Proxy-Authorization") != self.owner.authorization:
            self.answer(407)
        elif address != self.owner.allowed:
            self.answer(403)
        else:
            return True
        return False

    def do_GET(self) -> None:
        url, body = urlsplit(self.path), self.body()
        if not self.admits(url.netloc):
            return
        server = http.client.HTTPConnection(url.netloc)
        headers = {k: v for k, v in self.headers.items() if k != "Proxy-Authorization"}
        server.request(self.command, url._replace(scheme="", netloc="").geturl(), body, headers)
        reply = server.getresponse()
        self.answer(reply.status, reply.read(), reply.getheader("Location"))
        server.close()

    def do_POST(self) -> None:
        self.do_GET()

    def do_CONNECT(self) -> None:
        if not self.admits(self.path):
            return
        self.send_response(200)
        self.end_headers()
        with socket.create_connection((LOOPBACK, int(self.path.rpartition(":")[2]))) as server:
            other = {server: self.connection, self.connection: server}
            while True:
                source = select.select(list(other), [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                other[source].sendall(data)
