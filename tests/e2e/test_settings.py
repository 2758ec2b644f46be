"""Settings of models and controllers do what docs/settings.md says."""

import json

from support import eventually


def test_a_value_that_is_not_built_is_named_to_every_client(model):
    quiet = ["development=false", "max-status-history-size=5120M", "secret-backend=internal"]
    assert model.run("model-config", *quiet, "resource-tags=").stderr == ""
    warned = model.run("model-config", "proxy-ssh=true", "secret-backend=vault").stderr
    assert 'setting "proxy-ssh" is not built' in warned and '"secret-backend"' in warned
    assert model.json("model-config")["proxy-ssh"] == {"Value": True, "Source": "model"}

    with model.rpc() as api:
        api.call("ModelConfig.ModelSet", {"config": {"resource-tags": "team=blue"}})
    eventually(lambda: 'setting "resource-tags" is not built' in model.debug_log())
    assert model.json("model-config")["resource-tags"]["Value"] == {"team": "blue"}


def test_default_series_chooses_the_base(model):
    model.run("model-config", "default-series=focal")
    model.run("add-machine")
    assert model.status()["machines"]["0"]["base"]["channel"] == "20.04"
    listing = model.run("model-config", "--format", "yaml").stdout
    model.run("model-config", "--reset", "default-series")
    assert model.run("model-config", "default-base").stdout == ""
    model.run("model-config", "--file", "-", stdin=listing)
    assert model.run("model-config", "default-series").stdout == "focal\n"


def test_egress_subnets_reach_relations_old_and_new(model):
    def told(unit):
        script = f"relation-get -r $(relation-ids peers | head -1) egress-subnets {unit}"
        return model.exec("probe/0", script).strip()

    model.deploy("probe", "-n", "2")
    model.wait()
    own = told("probe/1")
    model.run("model-config", "egress-subnets=10.9.0.0/16, 10.8.0.0/16")
    model.run("add-unit", "probe")
    model.wait()
    assert told("probe/1") == told("probe/2") == "10.9.0.0/16,10.8.0.0/16"
    asked = model.exec("probe/0", "network-get peers --format json")
    assert json.loads(asked)["egress-subnets"] == ["10.9.0.0/16", "10.8.0.0/16"]
    model.run("model-config", "--reset", "egress-subnets")
    model.wait()
    assert told("probe/1") == own


def test_old_history_and_operations_go(model):
    def history():
        entries = model.json("show-status-log", "probe/0", "--type", "workload")
        return [entry.get("message") for entry in entries]

    model.deploy("probe")
    model.wait()
    model.exec("probe/0", "status-set active first")
    model.exec("probe/0", "status-set active second")
    assert history()[-2:] == ["first", "second"] and len(model.json("operations")) == 2
    model.run("model-config", "max-status-history-age=1ms", "max-action-results-age=1ms")
    model.exec("probe/0", "true")
    assert history() == ["second"] and len(model.json("operations")) == 1
