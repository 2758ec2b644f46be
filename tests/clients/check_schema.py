"""Usage: check_schema.py SCHEMA, the path of Juju 3.6's apiserver/facades/schema.json.

Runs a day's work through a tap on the controller's connections, and checks every request and reply
against that schema, which is Juju's and so is not kept here. The tap adds to each request the zero
values that a Go client would send. A value of the wrong type is a failure, since a Go client could
not decode it, and so is a method of Juju's that Geas serves and the day did not call with success.
Keys that Geas adds are listed.
"""

import collections
import contextlib
import json
import re
import socket
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import schema_day

from fakes.charmhub import Charmhub
from support import Client, Controller
from support.client import BINARY

TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}
# These encode themselves, in a form other than that of their Go structs.
OWN_ENCODING = {"Number", "Binary", "Delta", "ExpressionTree"}
# The schema calls these arrays, but Go writes bytes as base64.
BYTES = (".fingerprint", ".secret-key")
BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")
# The schema repeats the fields of other embedded structs in their parents, but not these.
TAGGED_INLINE = {"CloudDetails"}
ZEROS = {"string": "", "integer": 0, "number": 0, "boolean": False}
ZERO_TIME = "0001-01-01T00:00:00Z"
# Geas has its own protocol for agents, under the same name.
OUR_FACADES = {"Agent"}


def read_message(stream):
    """One WebSocket frame's bytes, and its payload if that is text."""
    head = stream.read(2)
    if len(head) < 2:
        raise EOFError
    extended = stream.read({126: 2, 127: 8}.get(head[1] & 127, 0))
    mask = stream.read(4) if head[1] & 128 else b""
    body = stream.read(int.from_bytes(extended) if extended else head[1] & 127)
    text = bytes(byte ^ mask[i % 4] for i, byte in enumerate(body)) if mask else body
    return head + extended + mask + body, text if head[0] == 0x81 else None


def client_frame(message):
    """Masked with zeros, which leaves the payload as it is."""
    body = json.dumps(message).encode()
    if len(body) < 126:
        length = bytes([128 | len(body)])
    elif len(body) < 1 << 16:
        length = b"\xfe" + len(body).to_bytes(2)
    else:
        length = b"\xff" + len(body).to_bytes(8)
    return b"\x81" + length + bytes(4) + body


class Schema:
    def __init__(self, path):
        self.facades = {f["Name"]: f["Schema"] for f in json.loads(path.read_text())}

    def method(self, facade, name):
        """The shapes of its Params and Result, or None if Juju has no such method."""
        methods = (
            {} if facade in OUR_FACADES else self.facades.get(facade, {}).get("properties", {})
        )
        return methods[name].get("properties", {}) if name in methods else None

    def definitions(self, facade):
        return self.facades[facade].get("definitions")

    def as_go_sends(self, request):
        shape = (self.method(request["type"], request["request"]) or {}).get("Params")
        if not shape:
            return request
        params = with_zeros(request.get("params") or {}, shape, self.definitions(request["type"]))
        return request | {"params": params}


def fields_of(shape, definitions):
    """The schema lists an embedded struct by its type's name. Go writes its fields inline."""
    listed = shape.get("properties", {})
    fields = {}
    for name, part in listed.items():
        is_named_for_type = part.get("$ref", "").endswith(f"/{name}")
        inner = definitions[name].get("properties", {}) if is_named_for_type else {}
        is_embedded = inner and (name in TAGGED_INLINE or inner.keys() <= listed.keys())
        fields |= inner if is_embedded else {name: part}
    return fields


def with_zeros(value, shape, definitions):
    """Go leaves out only the fields that the schema does not require."""
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        return value if name in OWN_ENCODING else with_zeros(value, definitions[name], definitions)
    if isinstance(value, list) and "items" in shape:
        return [with_zeros(item, shape["items"], definitions) for item in value]
    if value is None and "properties" not in shape:
        return ZERO_TIME if shape.get("format") == "date-time" else ZEROS.get(shape.get("type"))
    if "properties" not in shape or not isinstance(value, dict | None):
        return value
    filled = dict(value or {})
    spelling = {key.lower(): key for key in filled}
    for name, part in fields_of(shape, definitions).items():
        key = spelling.get(name.lower(), name)
        if filled.get(key) is not None or name in shape.get("required", []):
            filled[key] = with_zeros(filled.get(key), part, definitions)
    return filled


class Tap:
    """Stands before the controller, with its certificate, and keeps each call with its reply."""

    def __init__(self, controller, schema):
        self.schema = schema
        self.calls = []
        self.upstream = ("127.0.0.1", int(controller.address.rpartition(":")[2]))
        self.outward = ssl.create_default_context(cadata=controller.ca_cert)
        self.inward = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.inward.load_cert_chain(
            controller.directory / "server.crt", controller.directory / "server.key"
        )
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        while True:
            near = self.inward.wrap_socket(self.listener.accept()[0], server_side=True)
            far = self.outward.wrap_socket(
                socket.create_connection(self.upstream), server_hostname="juju-apiserver"
            )
            threading.Thread(target=self.relay, args=(near, far), daemon=True).start()

    def relay(self, near, far):
        """Our command line has one call open at a time, so the two directions take turns."""
        with near, far, contextlib.suppress(EOFError, OSError):
            asked, answered = near.makefile("rb"), far.makefile("rb")
            if self.relay_http(asked, far) is None or self.relay_http(answered, near) != "101":
                return
            while True:
                raw, text = read_message(asked)
                request = text and self.schema.as_go_sends(json.loads(text))
                far.sendall(client_frame(request) if request else raw)
                reply = {}
                while request and "request-id" not in reply:
                    raw, text = read_message(answered)
                    near.sendall(raw)
                    reply = json.loads(text or "{}")
                if request:
                    self.calls.append((request, reply))

    @staticmethod
    def relay_http(stream, onward):
        """Gives the second word of the first line."""
        lines = list(iter(lambda: stream.readline() or b"\r\n", b"\r\n"))
        sizes = [
            int(line.split()[1]) for line in lines if line.lower().startswith(b"content-length")
        ]
        onward.sendall(b"".join(lines) + b"\r\n" + stream.read(sum(sizes)))
        return lines[0].split()[1].decode() if lines else None


def differences(value, shape, definitions, path):
    """Yields ("wrong" or "added", path)."""
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        if name not in OWN_ENCODING:
            yield from differences(value, definitions[name], definitions, path)
    elif value is None or shape.get("additionalProperties") is True:
        return
    elif path.endswith(BYTES) and shape.get("items") == {"type": "integer"}:
        if not (isinstance(value, str) and len(value) % 4 == 0 and BASE64.fullmatch(value)):
            yield "wrong", f"{path} is not base64"
    elif type(value) is not TYPES.get(shape.get("type"), type(value)):
        yield "wrong", f"{path} is {type(value).__name__}, not {shape['type']}"
    elif isinstance(value, list):
        for item in value:
            yield from differences(item, shape["items"], definitions, f"{path}[]")
    elif isinstance(value, dict):
        known = {key.lower(): part for key, part in fields_of(shape, definitions).items()}
        for key, item in value.items():
            if "patternProperties" in shape:
                yield from differences(
                    item, shape["patternProperties"][".*"], definitions, f"{path}.*"
                )
            elif key.lower() in known:
                yield from differences(item, known[key.lower()], definitions, f"{path}.{key}")
            elif key in shape.get("properties", {}):
                yield "wrong", f"{path}.{key} is nested, where Go has its fields inline"
            else:
                yield "added", f"{path}.{key}"


def record_a_day(schema):
    with Client() as client, Charmhub() as hub, contextlib.chdir(client.home):
        controller = Controller(client)
        tap = Tap(controller, schema)
        listing = client.data / "controllers.yaml"
        listing.write_text(listing.read_text().replace(controller.address, tap.address))
        schema_day.run(controller, hub)
        return tap.calls


def succeeded(reply):
    """A bulk call counts if any of its items did."""
    items = reply["response"].get("results") or reply["response"].get("Results") or [{}]
    failures = [isinstance(i, dict) and (i.get("error") or i.get("Errors")) for i in items]
    return "error" not in reply and not all(failures)


def served_methods(schema):
    table = json.loads(subprocess.check_output([BINARY, "internal-api-table"]))
    return {
        f"{facade}.{method}"
        for facade, details in table["facades"].items()
        for method in details["methods"]
        if schema.method(facade, method) is not None
    }


def main():
    schema = Schema(Path(sys.argv[1]))
    found = collections.defaultdict(set)
    for request, reply in record_a_day(schema):
        name = f"{request['type']}.{request['request']}"
        shapes = schema.method(request["type"], request["request"])
        if shapes is None:
            found["ours"].add(name)
            continue
        if succeeded(reply):
            found["checked"].add(name)
        for part, value in (("Params", request.get("params")), ("Result", reply["response"])):
            shape = shapes.get(part, {"type": "object"})
            definitions = schema.definitions(request["type"])
            for verdict, path in differences(value, shape, definitions, f"{name} {part}"):
                found[verdict].add(path)
    served = served_methods(schema)
    found["unchecked"] = served - found["checked"] - schema_day.LEFT_OUT.keys()
    found["left out"] = {
        f"{name}, which needs {need}" for name, need in schema_day.LEFT_OUT.items()
    }

    for verdict in ("ours", "added", "left out", "wrong", "unchecked"):
        print("".join(f"{verdict}: {path}\n" for path in sorted(found[verdict])), end="")
    print(
        f"{len(found['checked'])} of the {len(served)} methods shared with Juju checked;"
        f" {len(found['wrong'])} wrong types"
    )
    return 1 if found["wrong"] or found["unchecked"] else 0


if __name__ == "__main__":
    sys.exit(main())
