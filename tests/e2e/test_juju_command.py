"""What Juju's command asks of a controller, before it upgrades or destroys one."""

import subprocess

import pytest

from support import RpcError


def entities(model):
    return {"entities": [{"tag": f"model-{model.uuid}"}]}


def test_the_controllers_connection_has_its_models_config(controller):
    with controller.rpc() as rpc:
        config = rpc.call("ModelConfig.ModelGet")["config"]
        assert config["uuid"]["value"] == controller.model("controller").uuid
        assert rpc.call("Controller.MongoVersion") == {"result": ""}


def test_an_upgrade_with_nothing_newer_is_not_a_failure(model):
    with model.controller.rpc() as rpc:
        params = {"model-tag": f"model-{model.uuid}", "target-version": "0.0.0"}
        assert rpc.call("ModelUpgrader.UpgradeModel", params)["error"]["code"] == "already exists"
        assert rpc.call("ModelUpgrader.AbortModelUpgrade", params) == {}


def test_what_it_cannot_do_to_a_local_controller_names_the_command_that_can(model):
    controller = model.controller
    with controller.rpc() as rpc:
        (own,) = rpc.call("Controller.CloudSpec", entities(controller.model("controller")))[
            "results"
        ]
        assert "geas destroy-controller" in own["error"]["message"]
        (hosted,) = rpc.call("Controller.CloudSpec", entities(model))["results"]
        assert hosted["result"]["type"] == "local"
        listed = {
            each["name"]: each for each in rpc.call("Controller.HostedModelConfigs")["models"]
        }
        assert listed[model.name]["config"]["uuid"] == model.uuid and "controller" not in listed
        with pytest.raises(RpcError, match=f"https://{controller.address}/dashboard"):
            rpc.call("Controller.DashboardConnectionInfo")


def test_a_models_status_has_its_storage_and_the_controllers_votes(model, make_charm):
    model.deploy(make_charm(storage={"data": {"type": "filesystem"}}))
    with model.controller.rpc() as rpc:
        (status,) = rpc.call("Controller.ModelStatus", entities(model))["models"]
        assert [each["id"] for each in status["filesystems"]] == ["0"]
        own = entities(model.controller.model("controller"))
        (machine,) = rpc.call("Controller.ModelStatus", own)["models"][0]["machines"]
        assert machine["has-vote"] and machine["wants-vote"]


def test_only_a_client_that_names_no_server_is_shown_the_ca(controller):
    def shown(*naming):
        argv = ["openssl", "s_client", "-showcerts", "-connect", controller.address, *naming]
        return subprocess.run(argv, input="", capture_output=True, text=True, timeout=30).stdout

    assert controller.ca_cert in shown("-noservername")
    named = shown("-servername", "juju-apiserver")
    assert "BEGIN CERTIFICATE" in named and controller.ca_cert not in named
