"""Who may use a cloud, and with which credential."""

import contextlib
import json

import pytest

from support import RpcError
from support.clouds import MAAS_USER, MaasCloud, await_removal, instance_of


def as_new_user(controller, name):
    with controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": name, "password": "pw"}]})
    rpc = controller.rpc(login=False)
    rpc.login(f"user-{name}", "pw")
    return rpc


def test_only_a_grant_lets_a_user_add_models(private_controller):
    controller = private_controller

    def grant_by(rpc, user):
        change = {"user-tag": f"user-{user}", "cloud-tag": "cloud-local", "action": "grant"}
        reply = rpc.call("Cloud.ModifyCloudAccess", {"changes": [change | {"access": "add-model"}]})
        return reply["results"][0].get("error", {}).get("message")

    def denied(rpc, **request):
        with pytest.raises(RpcError, match="permission denied"):
            rpc.call("ModelManager.CreateModel", request)

    with as_new_user(controller, "ana") as ana, as_new_user(controller, "bob") as bob:
        preview = controller.run("grant-cloud", "ana", "add-model", "local", "--dry-run").stdout
        assert "ana to local" in preview
        controller.fails("grant-cloud", "ana", "add-model", "local", "nowhere")
        denied(ana, name="early")
        assert not ana.call("Cloud.Clouds").get("clouds")

        controller.run("grant-cloud", "ana", "add-model", "local")
        assert ana.call("ModelManager.CreateModel", {"name": "hers"})["owner-tag"] == "user-ana"
        denied(ana, name="his", **{"owner-tag": "user-bob"})
        assert grant_by(ana, "bob") == "permission denied"

        controller.run("grant-cloud", "ana", "admin", "local")
        assert grant_by(ana, "bob") is None
        assert list(bob.call("Cloud.Clouds")["clouds"]) == ["cloud-local"]
        assert controller.json("audit-log")[-1]["user"] == "ana"

        controller.run("disable-command", "all", "-m", "controller")
        controller.run("revoke-cloud", "ana", "admin", "local")
        controller.run("revoke-cloud", "bob", "add-model", "local")
        denied(bob, name="late")
    users = controller.json("show-cloud", "local")[0]["users"]
    assert {name: user["access"] for name, user in users.items()} == {
        "admin": "admin",
        "ana": "add-model",
    }


def test_a_model_takes_only_a_credential_that_sees_its_instances(client):
    with contextlib.closing(MaasCloud(client)) as cloud:
        controller = cloud.controller()
        model = cloud.model(controller)
        old = model.json("show-model")[model.name]["credential"]["name"]
        model.run("add-machine")
        node = cloud.maas.nodes[instance_of(model)]

        keys = {
            "next": cloud.maas.add_key(MAAS_USER),
            "strangers": cloud.maas.add_key("stranger"),
            "wrong": "a:b:hunter2",
        }
        held = {name: {"auth-type": "oauth1", "maas-oauth": key} for name, key in keys.items()}
        text = json.dumps({"credentials": {"metal": held}})
        cloud.write_client_files()
        client.run("add-credential", "metal", "-f", "-", stdin=text)

        refused = model.fails("set-credential", "metal", "strangers").stderr
        assert f"cannot see instance {node.system_id} of machine 0" in refused
        refused = model.fails("set-credential", "metal", "wrong").stderr
        assert "refuses the key" in refused and "hunter2" not in refused
        assert (
            "uploads nothing" in model.fails("set-credential", "metal", "next", "--dry-run").stderr
        )
        controller.run("update-credential", "metal", "next", "-c", controller.name)
        preview = model.run("set-credential", "metal", "next", "--dry-run").stdout
        assert "credential: next" in preview
        controller.fails("remove-credential", "metal", old, "-c", controller.name)

        model.run("set-credential", "metal", "next")
        shown = controller.json("show-credential", "metal", "next")["controller-credentials"]
        assert shown["metal"]["next"]["models"] == {model.name: "admin"}
        assert keys["next"] not in json.dumps(shown)
        controller.run("remove-credential", "metal", old, "-c", controller.name)
        model.run("remove-machine", "0", "--no-prompt")
        await_removal(model, "0")
        assert not node.owner


def test_the_clients_defaults_choose_for_add_model(private_controller):
    controller, client = private_controller, private_controller.client
    cloud = {"type": "maas", "endpoint": "http://127.0.0.1:9/MAAS", "regions": {"w": {}, "e": {}}}
    held = {name: {"auth-type": "oauth1", "maas-oauth": "a:b:c"} for name in ("one", "two")}
    controller.run(
        "add-cloud", "m", "-f", "-", "--client", "-c", controller.name, stdin=json.dumps(cloud)
    )
    client.run("add-credential", "m", "-f", "-", stdin=json.dumps({"credentials": {"m": held}}))
    client.run("default-credential", "m", "two")
    client.run("default-region", "m", "E")
    assert "on m/e with credential 'two'" in controller.run("add-model", "x", "m").stderr
    client.run("default-credential", "m", "one")
    assert "or --reset" in client.fails("default-region", "m", "w", "--reset").stderr
    client.run("default-region", "m", "--reset")
    assert "on m/w with credential 'one'" in controller.run("add-model", "y", "m").stderr


def test_unregister_forgets_a_controller_and_leaves_it_running(private_controller):
    controller, client = private_controller, private_controller.client
    cookies = client.data / "cookies" / f"{controller.name}.json"
    cookies.parent.mkdir(exist_ok=True)
    cookies.write_text("[]")
    client.fails("unregister", controller.name, stdin="another\n")
    with controller.rpc() as rpc:
        said = client.run("unregister", controller.name, stdin=f"{controller.name}\n").stderr
        assert f"geas kill-controller {controller.name}" in said
        assert client.json("controllers")["controllers"] == {} and not cookies.exists()
        assert rpc.call("Controller.AllModels")["user-models"]
    client.run("stop-controller", controller.name)
    assert "is running" in client.run("start-controller", controller.name).stderr
    client.run("kill-controller", controller.name, "--no-prompt")
    assert not (client.data / "local" / controller.name).exists()
