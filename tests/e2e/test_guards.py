"""Every method and route against every kind of caller, and a controller under strain."""

import contextlib
import json
import os
import resource
import signal
import subprocess

import pytest

from support import REPO, Client, Controller, RpcError, raw
from support.consumer import ANONYMOUS, Consumer

PASSWORD = "a password"
SECRET = "only-for-the-owner"
USERS = {"outsider", "reader", "writer", "admin", "superuser"}
AGENTS = {"agent", "other agent"}
# Who passes each level, on the model. The outsider and the foreign agent belong to another.
PASSES = {
    "anyone": USERS | AGENTS | {"stranger", "foreign agent", "consumer"},
    "logged in": USERS | AGENTS | {"consumer"},
    "user": USERS,
    "read": {"reader", "writer", "admin", "superuser"},
    "write": {"writer", "admin", "superuser"},
    "admin": {"admin", "superuser"},
    "superuser": {"superuser"},
    "agent": AGENTS,
    "consumer": {"consumer"},
    "read or consumer": {"reader", "writer", "admin", "superuser", "consumer"},
}
OPEN_METHODS = {"Admin.Login", "Http.Register", "Http.SubmitLoginForm", "Http.Discharge"}
OPEN_ROUTES = {"/api", "/model/*/api", "/register", "/dashboard", "/dashboard/*"}
OPEN_ROUTES |= {"/auth/discharge", "/auth/form", "/health"}
# A route that is not here must still refuse everyone who has no business with the model.
ROUTE_LEVELS = {
    "/model/*/setup": "agent",
    "/metrics": "superuser",  # nobody else here can read the model `controller`
    "/model/*/log": "read",
    "/model/*/agent": "agent",
    "/model/*/backup": "superuser",
    "/model/*/agent-binaries": "superuser",
    "/model/*/charms": "write",
    "/model/*/charm-patches": "write",
    "/model-*/charms/*": "write",
    "/model/*/applications/*/resources/*": "write",
}


class World:
    """`owner/0` on machine 0 has a secret and a relation; `bystander/0` on machine 1 has none."""

    def __init__(self, client):
        self.controller = controller = Controller(client)
        self.model = model = controller.add_model("guarded")
        other = controller.model()
        self.table = json.loads(client.run("internal-api-table").stdout)
        model.deploy("probe", "owner")
        model.deploy("probe", "bystander")
        other.run("add-machine")
        model.wait()
        other.wait()
        self.relation = int(model.exec("owner/0", "relation-ids peers").split(":")[1])
        value = "''".join(SECRET)  # a reader may see the command itself
        script = f"relation-set -r {self.relation} key={value}; secret-add key={value}-kept"
        self.secret = model.exec("owner/0", script).strip()
        model.wait()

        self.logins = {"stranger": None, "superuser": ("user-admin", controller.password)}
        self.logins["consumer"] = (ANONYMOUS, "")
        for who, place, level in [
            ("outsider", other, "admin"),
            ("reader", model, "read"),
            ("writer", model, "write"),
            ("admin", model, "admin"),
        ]:
            user = {"username": f"the-{who}", "password": PASSWORD}
            with controller.rpc() as rpc:
                rpc.call("UserManager.AddUser", {"users": [user]})
            controller.run("grant", f"the-{who}", level, place.name)
            self.logins[who] = (f"user-the-{who}", PASSWORD)

        self.stopped = []
        for who, place, n in [
            ("agent", model, 0),
            ("other agent", model, 1),
            ("foreign agent", other, 0),
        ]:
            conf = place.machine_path(n, f"/var/lib/juju/agents/machine-{n}/agent.conf")
            self.logins[who] = (f"machine-{n}", json.loads(conf.read_text())["password"])
            # It would take its connection back.
            self.stopped.append(place.agent_pid(n))
            os.kill(self.stopped[-1], signal.SIGSTOP)

    def connect(self, who, place):
        """A connection, and whether it is logged in."""
        rpc = place.rpc(login=False)
        with contextlib.suppress(RpcError):
            return rpc, bool(self.logins[who] and rpc.login(*self.logins[who]))
        return rpc, False

    def methods(self, where):
        for facade, described in self.table["facades"].items():
            for name, method in described["methods"].items():
                if where is None or described[where]:
                    yield f"{facade}.{name}", described["versions"][1], method


@pytest.fixture(scope="module")
def world():
    with Client() as client:
        world = World(client)
        yield world
        for pid in world.stopped:
            os.kill(pid, signal.SIGCONT)


def code_of(rpc, method, params, version=1):
    try:
        rpc.call(method, params, version=version)
    except RpcError as error:
        return error.code
    return None


def check_methods(world):
    assert {name for name, _, m in world.methods(None) if m["access"] == "anyone"} == OPEN_METHODS
    for where, place in [("on-model", world.model), ("on-controller", world.controller)]:
        on_model = place is world.model
        for who in world.logins:
            rpc, logged_in = world.connect(who, place)
            admitted = (PASSES["read"] | AGENTS if on_model else USERS) | {"consumer"}
            assert logged_in == (who in admitted), who
            for name, version, method in world.methods(where):
                level = method["access"]
                passes = level == "anyone" or (logged_in and who in PASSES[level])
                if not on_model and level in ("read", "write", "admin"):
                    # There, ModelConfig is the config of the controller's own model.
                    passes &= name.startswith("ModelConfig.") and who in PASSES["superuser"]
                # Params are read only after the access check, and these stop the call there.
                code = code_of(rpc, name, {"dry-run": "malformed"}, version)
                # A consumer has facades of its own, and nobody else is served them.
                denials = {"unauthorized access"}
                if "consumer" in (who, level):
                    denials.add("not supported")
                assert (code not in denials) == passes, (who, where, name, code)
                assert code not in (None, "not implemented"), (who, where, name)
            assert code_of(rpc, "Http.OpenBackup", {}) == "not supported"
            rpc.close()


def aimed_at(world, method, more=None):
    """Params for any method, naming the model or its owner wherever there is a place."""
    model = f"model-{world.model.uuid}"
    for tag in (model, "user-admin", "cloudcred-local_admin_x", "application-owner"):
        item = {
            "tag": tag,
            "model-tag": model,
            "user-tag": "user-admin" if tag != model else "user-the-outsider",
            "action": "grant",
            "access": "admin",
            "password": "taken over",
            "wait-timeout": 0,
            **(more or {}),
        }
        yield item | {method.get("items", "entities"): [item]}


def check_methods_that_judge_for_themselves(world):
    """Below write, nothing may be changed; and an outsider must learn nothing of the model."""
    for who, where, place in [
        ("outsider", "on-controller", world.controller),
        ("reader", "on-controller", world.controller),
        ("reader", "on-model", world.model),
    ]:
        with world.connect(who, place)[0] as rpc:
            for name, version, method in world.methods(where):
                for params in (
                    aimed_at(world, method) if method["access"] in ("user", "read") else ()
                ):
                    with contextlib.suppress(RpcError):
                        reply = json.dumps(rpc.call(name, params, version=version))
                        # As with show-unit, a reader sees relation data, but never a secret.
                        hidden = f"{SECRET}-kept" if name == "Application.UnitsInfo" else SECRET
                        assert hidden not in reply, (who, name)
                        assert who == "reader" or world.model.name not in reply, name
        assert world.controller.json("audit-log", "--user", f"the-{who}") == []


def check_a_consumer_sees_only_its_offer(world):
    """It has a good macaroon, and a relation to `bystander`. It aims at all that is not that."""
    world.model.run("offer", "bystander:out")
    consumer = Consumer(world.model, "bystander")
    consumer.register()
    own = {
        "offer-uuid": consumer.offer_uuid,
        "relation-token": consumer.token,
        "application-token": consumer.application_token,
        "macaroons": [consumer.offer_macaroon],
        "uri": world.secret,
        "refresh": True,
    }
    for name, version, method in world.methods("on-model"):
        for params in aimed_at(world, method, own):
            with contextlib.suppress(RpcError):
                reply = json.dumps(consumer.rpc.call(name, params, version=version))
                assert "consumer" in PASSES[method["access"]], name
                assert "owner" not in reply and '"data"' not in reply, name


def route_refuses(world, who, verb, pattern):
    target = pattern.replace("*", world.model.uuid, 1)
    target = target.replace("charms/*", "charms/x-0000000").replace("*", "0" * 64)
    headers = raw.basic_auth(*world.logins[who]) if world.logins[who] else {}
    if pattern.endswith("/log"):
        with raw.RawSocket(world.controller, target, headers) as log:
            return "error" in log.read_json()
    headers |= {"Content-Length": "0", "Content-Type": "application/zip", "Juju-Curl": "local:x-1"}
    with raw.dial_tls(world.controller) as connection:
        connection.sendall(raw.request_head(verb, target, headers))
        return connection.recv(12) == b"HTTP/1.1 401"


def check_routes(world):
    for verb, pattern in world.table["routes"]:
        level = ROUTE_LEVELS.get(pattern)
        for who in world.logins if pattern not in OPEN_ROUTES else ():
            refused = route_refuses(world, who, verb, pattern)
            if level:
                assert refused != (who in PASSES[level]), (who, verb, pattern)
            elif who not in PASSES["read" if verb == "GET" else "write"] | AGENTS:
                assert refused, (who, verb, pattern)


def check_agents_keep_to_their_own(world):
    def pushed(rpc):
        rpc.call("Agent.Hello", {"version": world.model.status()["model"]["version"]})
        rpc.call("Agent.Keepalive")
        return json.dumps(rpc.unasked)

    get = {"request": {"verb": "get", "id": world.secret.rpartition("/")[2]}}
    with world.connect("agent", world.model)[0] as own:
        assert SECRET in pushed(own)
        assert code_of(own, "Agent.UseSecret", {"unit": "owner/0", **get}) is None

    with world.connect("other agent", world.model)[0] as rpc:
        assert SECRET not in pushed(rpc)
        mine = {"unit": "bystander/0"}
        assert code_of(rpc, "Agent.UseSecret", mine | get) in ("not found", "unauthorized access")
        assert code_of(rpc, "Agent.CloudSpec", mine) == "unauthorized access"

        code_of(rpc, "Agent.EnterScope", mine | {"relation": world.relation})
        writes = {"id": world.relation, "unit-data": {"key": "forged"}}
        for each in (writes, writes | {"application-data": {"key": "forged"}}):
            code_of(rpc, "Agent.CommitHook", mine | {"term": 1, "relations": [each]})
        assert SECRET not in json.dumps(rpc.unasked)
        shown = json.dumps(world.model.json("show-unit", "owner/0"))
        assert "forged" not in shown and "bystander" not in shown

        samples = {"string": "idle", "integer": 1, "object": {}, "array": [], "boolean": False}
        for name, version, method in world.methods("on-model"):
            if method["access"] == "agent" and "unit" in method["params"]:
                params = {
                    k: samples[p["type"]] for k, p in method["params"].items() if p["required"]
                }
                with pytest.raises(RpcError, match='unit "owner/0" not found'):
                    rpc.call(name, params | {"unit": "owner/0"}, version=version)


def test_every_method_and_route_against_every_caller(world):
    check_methods(world)
    check_methods_that_judge_for_themselves(world)
    check_routes(world)
    check_agents_keep_to_their_own(world)
    check_a_consumer_sees_only_its_offer(world)


def test_deep_nesting_is_refused(controller):
    for opening in (b"[", b'{"a":'):
        with raw.RawSocket(controller, "/api") as socket:
            socket.send(raw.frame(b'{"params":' + opening * 10_000))
            assert "depth" in socket.read_to_close()[2]
    assert raw.fetch(controller, "POST", "/register", body=b"[" * 10_000).status == 400
    assert raw.fetch(controller, "POST", "/register", body=b" " * 20_000).status == 413


def test_a_client_that_sends_a_byte_at_a_time_delays_nobody(controller):
    ping = {"request-id": 1, "type": "Pinger", "version": 1, "request": "Ping"}
    with raw.RawSocket(controller, "/api") as slow, controller.rpc() as other:
        for byte in raw.frame(json.dumps(ping).encode()):
            slow.send(bytes([byte]))
            other.call("Pinger.Ping")
        assert slow.read_json()["error"] == "not logged in"


def test_idle_strangers_cannot_use_up_the_descriptors(private_model):
    controller = private_model.controller
    with private_model.rpc() as earlier, contextlib.ExitStack() as flood:
        resource.prlimit(controller.pid, resource.RLIMIT_NOFILE, (128, 128))
        for _ in range(140):
            flood.enter_context(raw.dial(controller))
            flood.enter_context(raw.RawSocket(controller, "/api"))
        earlier.call("ModelConfig.SetModelConstraints", {"constraints": {"cores": 2}})
        private_model.deploy("probe")


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk_fails_the_command_and_then_recovers(client):
    def mount(options):
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", disk], check=True)

    disk = client.data / "local"
    disk.mkdir()
    mount("size=1g,mode=700")
    try:
        model = Controller(client).model()
        model.deploy("probe")
        model.wait()
        usage = os.statvfs(disk)
        mount(f"remount,size={(usage.f_blocks - usage.f_bfree) * usage.f_frsize}")
        assert "disk is full" in model.fails("config", "probe", "text=" + "x" * 100_000).stderr
        assert "No space left" in model.fails("deploy", REPO / "charms/web").stderr
        assert "xxx" not in model.run("config", "probe", "text").stdout

        mount("remount,size=1g")
        model.run("config", "probe", "text=room")
        assert model.run("config", "probe", "text").stdout.strip() == "room"
    finally:
        client.run("stop-controller", "local", check=False)
        subprocess.run(["umount", "--lazy", disk], check=True)
