"""Usage: check_schema.py SCHEMA, the path of Juju 3.6's apiserver/facades/schema.json.

Runs a day's commands through a tap on the controller's connections, and checks every request and
reply against that schema, which is Juju's and so is not kept here. A value of the wrong type is a
failure, since a Go client could not decode it. Keys that Geas adds are listed.
"""

import collections
import contextlib
import json
import socket
import ssl
import sys
import threading
from pathlib import Path

from sample import BUNDLE, write_charm

from support import Client, Controller

TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}
# These encode themselves, in a form other than that of their Go structs.
OWN_ENCODING = {"Number", "Binary", "Delta", "ExpressionTree"}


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


class Tap:
    """Stands before the controller, with its certificate, and keeps each call with its reply."""

    def __init__(self, controller):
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
                raw, request = read_message(asked)
                far.sendall(raw)
                reply = {}
                while request and "request-id" not in reply:
                    raw, text = read_message(answered)
                    near.sendall(raw)
                    reply = json.loads(text or "{}")
                if request:
                    self.calls.append((json.loads(request), reply))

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
    elif type(value) is not TYPES.get(shape.get("type"), type(value)):
        yield "wrong", f"{path} is {type(value).__name__}, not {shape['type']}"
    elif isinstance(value, list):
        for item in value:
            yield from differences(item, shape["items"], definitions, f"{path}[]")
    elif isinstance(value, dict):
        known = {key.lower(): part for key, part in shape.get("properties", {}).items()}
        for key, item in value.items():
            if "patternProperties" in shape:
                yield from differences(
                    item, shape["patternProperties"][".*"], definitions, f"{path}.*"
                )
            elif key.lower() in known:
                yield from differences(item, known[key.lower()], definitions, f"{path}.{key}")
            else:
                yield "added", f"{path}.{key}"


COMMANDS = """\
add-model other; models; show-model; show-controller; clouds -c local; switch default
model-config test-mode=true; model-config --reset test-mode; model-config; model-defaults
set-model-constraints mem=1G; model-constraints; deploy ./probe a -n 2 --to lxd; deploy ./probe b
integrate a:out b:in; config a text=x; config a --reset text; config a; set-constraints a cores=1
constraints a; add-unit a; add-machine; expose a; unexpose a; wait; status; show-unit a/0
show-application a; show-status-log a/0; refresh a --path ./probe; resources a; actions a
run a/0 greet who=you; exec --all -- true; operations; show-task 2; add-secret s k3y=v; secrets
grant-secret s a; show-secret s --reveal; remove-secret s; ssh-keys; export-bundle; users
remove-relation a:out b:in; remove-unit a/0 -y; remove-application b -y; remove-machine 3 -y --force
destroy-model other -y"""


def direct_calls(model):
    """What Juju's Go clients call, and our command line does not."""
    application = {"entities": [{"tag": "application-a"}]}
    this_model = {"entities": [{"tag": f"model-{model.uuid}"}]}
    with model.rpc() as rpc:
        rpc.call("Charms.CharmInfo", {"url": "local:probe-0"})
        rpc.call("Application.GetCharmURLOrigin", {"application": "a"})
        rpc.call("Application.CharmConfig", {"args": [{"application": "a"}]})
        rpc.call(
            "Application.UnsetApplicationsConfig",
            {"Args": [{"application": "a", "options": ["text"]}]},
        )
        rpc.call(
            "Annotations.Set",
            {"annotations": [{"entity": "application-a", "annotations": {"x": "y"}}]},
        )
        rpc.call("Annotations.Get", application)
        rpc.call("Spaces.ListSpaces")
        rpc.call("Bundle.GetChangesMapArgs", {"yaml": BUNDLE})
        rpc.call("AllWatcher.Next", id=rpc.call("Client.WatchAll")["watcher-id"])
        rpc.call("Pinger.Ping")
    with model.controller.rpc() as rpc:
        rpc.call("ModelManager.ModelStatus", this_model)
        rpc.call("ModelManager.ListModels", {"tag": "user-admin"})
        rpc.call("Controller.AllModels")
        rpc.call("Controller.ControllerAPIInfoForModels", this_model)
        rpc.call("Cloud.Cloud", {"entities": [{"tag": "cloud-local"}]})
        rpc.call(
            "Cloud.UserCredentials",
            {"user-clouds": [{"user-tag": "user-admin", "cloud-tag": "cloud-local"}]},
        )


def record_a_day():
    with Client() as client, contextlib.chdir(client.home):
        controller = Controller(client)
        tap = Tap(controller)
        listing = client.data / "controllers.yaml"
        listing.write_text(listing.read_text().replace(controller.address, tap.address))
        write_charm()
        for command in COMMANDS.replace("\n", ";").split(";"):
            client.run(*command.split())
        direct_calls(controller.model())
        return tap.calls


def main():
    facades = {
        facade["Name"]: facade["Schema"] for facade in json.loads(Path(sys.argv[1]).read_text())
    }
    found = collections.defaultdict(set)
    for request, reply in record_a_day():
        schema = facades.get(request["type"], {"properties": {}})
        name = f"{request['type']}.{request['request']}"
        if request["request"] not in schema["properties"]:
            found["ours"].add(name)
            continue
        found["checked"].add(name)
        shapes = schema["properties"][request["request"]].get("properties", {})
        for part, value in (("Params", request.get("params")), ("Result", reply["response"])):
            shape = shapes.get(part, {"type": "object"})
            for verdict, path in differences(
                value, shape, schema.get("definitions"), f"{name} {part}"
            ):
                found[verdict].add(path)

    for verdict in ("ours", "added", "wrong"):
        print("".join(f"{verdict}: {path}\n" for path in sorted(found[verdict])), end="")
    print(f"{len(found['checked'])} of Juju's methods checked; {len(found['wrong'])} wrong types")
    return 1 if found["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
