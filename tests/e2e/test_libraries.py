"""Charms written with the real ops and charmhelpers, driven by jubilant through a link, juju."""

import json
import shutil

import jubilant
import pytest

from support import REPO
from support.charms import vendor


@pytest.fixture(scope="module")
def juju(shared_controller, tmp_path_factory):
    directory = tmp_path_factory.mktemp("libraries")
    (directory / "juju").symlink_to(shared_controller.client.binary)
    with_ops = shutil.copytree(REPO / "tests/charms/ops-actions", directory / "ops-actions")
    with_helpers = shutil.copytree(REPO / "tests/charms/helpers", directory / "helpers")
    vendor("ops", with_ops / "venv")
    # Its other requirements are large, and serve only modules that the charm does not import.
    vendor("charmhelpers", with_helpers / "venv", alone=True)
    vendor("PyYAML", with_helpers / "venv")

    with pytest.MonkeyPatch.context() as patch:
        for name, value in shared_controller.client.env.items():
            patch.setenv(name, value)
        patch.setenv("PATH", str(directory), prepend=":")

        with jubilant.temp_model() as juju:
            juju.deploy(with_ops)
            juju.deploy(with_helpers)
            juju.integrate("ops-actions", "helpers")
            juju.cli("wait")
            yield juju
    shared_controller.client.check_sanitizers()


def test_ops_keeps_its_state_on_the_controller_across_a_reboot(juju):
    status = juju.wait(jubilant.all_active, successes=1)
    assert status.apps["ops-actions"].app_status.message == "2 starts"

    juju.run("ops-actions/0", "count")
    task = juju.run("ops-actions/leader", "count", {"step": 5})
    assert task.results == {"counter": {"value": "6"}, "task": task.id}
    assert task.log[0].endswith(" counting from 1")
    assert "count: 6" in juju.exec("state-get", unit="ops-actions/0").stdout


def test_jubilant_tells_the_ways_that_an_action_fails(juju):
    with pytest.raises(jubilant.TaskError) as refused:
        juju.run("ops-actions/0", "refuse")
    assert (refused.value.task.message, refused.value.task.return_code) == ("-not today", 0)

    with pytest.raises(jubilant.TaskError) as crashed:
        juju.run("ops-actions/0", "crash")
    assert (crashed.value.task.status, crashed.value.task.return_code) == ("failed", 1)

    for unit, action, params in [
        ("ops-actions/0", "count", {"step": 0}),
        ("ops-actions/0", "absent", {}),
        ("ops-actions/7", "count", {}),
    ]:
        with pytest.raises(ValueError):
            juju.run(unit, action, params)

    with pytest.raises(TimeoutError):
        juju.run("ops-actions/0", "linger", wait=0.1)
    (operation,) = json.loads(juju.cli("operations", "--format=json", "--actions=linger")).values()
    juju.cli("cancel-task", *operation["tasks"])


def test_ops_reads_the_goal_state_and_the_cloud(juju):
    assert juju.run("ops-actions/0", "survey").results == {"planned": "1", "cloud": "untrusted"}
    juju.trust("ops-actions", scope="cluster")
    assert juju.run("ops-actions/0", "survey").results["cloud"] == "local"


def test_charmhelpers(juju):
    task = juju.run("helpers/0", "survey")
    assert json.loads(task.results["found"]) == {
        "action": "survey",
        "echo": ["a", "b"],
        "related": ["ops-actions/0"],
        "peers": [],
        "doomed": False,
        "address": juju.status().apps["helpers"].units["helpers/0"].public_address,
        "modern": True,
    }
    with pytest.raises(jubilant.TaskError, match="no way"):
        juju.run("helpers/0", "survey", {"fail": "no way"})
    (payload,) = json.loads(juju.cli("payloads", "--format=json"))
    assert (payload["id"], payload["status"]) == ("42", "starting")
