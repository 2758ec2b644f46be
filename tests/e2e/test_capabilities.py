"""An agent is not counted on for what it cannot do. tests/next/capability.c adds juggling."""

import pytest

from support import Controller
from support.client import BINARY
from support.releases import NEXT_BINARY, released, version_of


def test_an_old_agent_is_named_until_it_is_upgraded(private_model):
    model, old = private_model, version_of(BINARY)
    reason = f"has an agent ({old}) that cannot juggle"
    model.deploy("probe")
    model.wait()
    model.run("upgrade-controller", "--agent-binary", NEXT_BINARY)
    model.wait()

    refused = model.fails("exec", "--machine", 0, "touch /run/share/juggling")
    assert f"machine 0 ({old}) cannot juggle; run `geas upgrade-model`" in str(refused)
    assert model.exec(0, "ls /run/share").split() == ["probe", "sanitizer"]

    model.run("config", "probe", "text=juggling")
    for explanation in (model.fails("wait").stderr, model.run("why", "probe/0").stdout):
        assert f"machine 0 {reason}" in explanation and "geas upgrade-model" in explanation
    assert reason in model.run("status").stdout

    # The wait ends with the need, or with the upgrade.
    model.run("config", "probe", "text=plain")
    model.wait()
    model.run("config", "probe", "text=juggling")
    model.fails("wait")
    model.run("upgrade-model")
    model.wait()
    assert model.exec(0, "echo juggling") == "juggling\n"


@pytest.mark.static
def test_an_agent_that_ignores_a_new_proxy_is_named(client):
    client.binary = released()["3.6.100"]
    model = Controller(client).model()
    model.run("model-config", "apt-http-proxy=http://first.invalid")
    model.deploy("probe")
    model.wait()
    client.binary = BINARY
    model.run("upgrade-controller", "--agent-binary", BINARY)
    model.wait()

    model.run("model-config", "apt-http-proxy=http://second.invalid")
    assert "cannot follow a change of proxy" in model.fails("wait").stderr
    hooks = model.probe.hooks("probe/0")
    model.run("upgrade-model")
    model.wait()
    assert "second.invalid" in model.exec(0, "apt-config dump Acquire::http::Proxy")
    assert model.probe.hooks("probe/0") == hooks
