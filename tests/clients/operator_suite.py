"""A charm's integration suite as people write them. pytest-operator mixes libjuju and the CLI."""

import json

import pytest
from libjuju_day import settle
from sample import write_charm


@pytest.mark.abort_on_fail
async def test_deploy(ops_test):
    await ops_test.model.deploy(write_charm(), num_units=2)
    await settle(ops_test.model)
    assert len(ops_test.model.applications["probe"].units) == 2


async def test_the_command_line_sees_the_same_model(ops_test):
    await ops_test.juju("config", "probe", "text=new", check=True)
    async with ops_test.fast_forward("1s"):
        _, output, _ = await ops_test.juju("status", "--format=json", check=True)
    assert list(json.loads(output)["applications"]) == ["probe"]
    assert (await ops_test.model.applications["probe"].get_config())["text"]["value"] == "new"
