"""model-defaults: what new models start with."""

import yaml

KEY = "extra-info"


def setting(model):
    entry = model.json("model-config")[KEY]
    return entry["Value"], entry["Source"]


def test_defaults_reach_new_models_and_resets(private_controller):
    controller = private_controller
    old = controller.model()
    region = old.status()["model"]["region"]

    controller.run("model-defaults", f"{KEY}=cloud", "test-mode=true")
    first = controller.add_model()
    controller.run("model-defaults", "--region", f"local/{region}", f"{KEY}=region")
    second = controller.add_model()
    assert setting(old) == ("", "default")
    assert setting(first) == ("cloud", "controller")
    assert setting(second) == ("region", "region")
    assert setting(controller.add_model("own", "--config", f"{KEY}=own")) == ("own", "model")
    old.run("model-config", "--reset", KEY)
    assert setting(old) == ("region", "region")

    listing = controller.run("model-defaults", "--format", "yaml").stdout
    assert yaml.safe_load(listing)[KEY] == {
        "default": "",
        "controller": "cloud",
        "regions": [{"name": region, "value": "region"}],
    }
    table = controller.run("model-defaults", "test-mode").stdout
    assert table.split() == ["Attribute", "Default", "Controller", "test-mode", "false", "true"]

    with controller.rpc() as api:
        unset = {"keys": [{"cloud-tag": "cloud-local", "keys": [KEY]}]}
        assert api.call("ModelManager.UnsetModelDefaults", unset) == {"results": [{}]}
    controller.run("model-defaults", "--region", region, "--reset", KEY)
    assert controller.json("model-defaults", KEY) == {KEY: {"default": ""}}
    assert setting(first) == ("cloud", "model")

    controller.run("model-defaults", "--file", "-", stdin=listing)
    for args, cause in [
        ([f"{KEY}=lost", "test-mode=maybe"], "expected bool"),
        (["--region", "mars", f"{KEY}=lost"], "mars"),
        (["--cloud", "nine"], "cloud nine not found"),
        (["agent-version=1.0.0"], 'must be set via "upgrade-model"'),
    ]:
        assert cause in controller.fails("model-defaults", *args).stderr
    assert controller.json("model-defaults", KEY) == {KEY: {"default": "", "controller": "cloud"}}
