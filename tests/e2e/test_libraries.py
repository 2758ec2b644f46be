"""Charms written with the real ops and charmhelpers, driven by jubilant through a link, juju."""

import importlib.metadata
import json
import shutil

import jubilant
import pytest
import yaml

from fakes.charmhub import Charmhub
from support import REPO, eventually, pack_charm, vendor
from support.libraries import linked_as_juju, message_of, settled, with_ops


@pytest.fixture(scope="module")
def pair(shared_controller, tmp_path_factory):
    """A model in which an ops charm and a charmhelpers charm are related."""
    directory = tmp_path_factory.mktemp("libraries")
    with_helpers = shutil.copytree(REPO / "tests/charms/helpers", directory / "helpers")
    # Its other requirements are large, and serve only modules that the charm does not import.
    vendor("charmhelpers", with_helpers / "venv", alone=True)
    vendor("PyYAML", with_helpers / "venv")

    with linked_as_juju(shared_controller.client), jubilant.temp_model() as juju:
        juju.deploy(with_ops("tests/charms/ops-actions", directory))
        juju.deploy(with_helpers, to="0")
        juju.integrate("ops-actions", "helpers")
        settled(juju)
        yield juju
    shared_controller.client.check_sanitizers()


def test_ops_keeps_its_state_on_the_controller_across_a_reboot(pair):
    status = pair.wait(jubilant.all_active, successes=1)
    assert status.apps["ops-actions"].app_status.message == "2 starts"

    pair.run("ops-actions/0", "count")
    task = pair.run("ops-actions/leader", "count", {"step": 5})
    assert task.results == {"counter": {"value": "6"}, "task": task.id}
    assert task.log[0].endswith(" counting from 1")
    assert "count: 6" in pair.exec("state-get", unit="ops-actions/0").stdout


def test_jubilant_tells_the_ways_that_an_action_fails(pair):
    with pytest.raises(jubilant.TaskError) as refused:
        pair.run("ops-actions/0", "refuse")
    assert (refused.value.task.message, refused.value.task.return_code) == ("-not today", 0)

    with pytest.raises(jubilant.TaskError) as crashed:
        pair.run("ops-actions/0", "crash")
    assert (crashed.value.task.status, crashed.value.task.return_code) == ("failed", 1)

    for unit, action, params in [
        ("ops-actions/0", "count", {"step": 0}),
        ("ops-actions/0", "absent", {}),
        ("ops-actions/7", "count", {}),
    ]:
        with pytest.raises(ValueError):
            pair.run(unit, action, params)

    with pytest.raises(TimeoutError):
        pair.run("ops-actions/0", "linger", wait=0.1)
    (operation,) = json.loads(pair.cli("operations", "--format=json", "--actions=linger")).values()
    (task,) = operation["tasks"]

    def status_of_task():
        return json.loads(pair.cli("show-task", task, "--format=json"))["status"]

    # A parallel action does not wait for the machine's lock, which that one holds.
    eventually(lambda: status_of_task() == "running")
    assert "found" in pair.run("helpers/0", "survey").results
    pair.cli("wait-for", "unit", "ops-actions/0", '--query=agent-status=="executing"')
    pair.cli("cancel-task", task)
    settled(pair)
    assert status_of_task() == "aborted"


def test_ops_reads_the_goal_state_and_the_cloud(pair):
    assert pair.run("ops-actions/0", "survey").results == {"planned": "1", "cloud": "untrusted"}
    pair.trust("ops-actions", scope="cluster")
    assert pair.run("ops-actions/0", "survey").results["cloud"] == "local"


def test_charmhelpers(pair):
    task = pair.run("helpers/0", "survey")
    assert json.loads(task.results["found"]) == {
        "action": "survey",
        "echo": ["a", "b"],
        "related": ["ops-actions/0"],
        "peers": [],
        "doomed": False,
        "address": pair.status().apps["helpers"].units["helpers/0"].public_address,
        "modern": True,
        "founder": "helpers/0",
    }
    with pytest.raises(jubilant.TaskError, match="no way"):
        pair.run("helpers/0", "survey", {"fail": "no way"})
    (payload,) = json.loads(pair.cli("payloads", "--format=json"))
    assert (payload["id"], payload["status"]) == ("42", "starting")
    cron_job = "juju-exec helpers/0 'leader-get founder'"
    assert pair.exec(cron_job, machine=0).stdout == "helpers/0\n"


BUNDLE = """\
applications:
  notes: {charm: "ch:ops-notes", channel: stable, num_units: 2, to: ["0", "lxd:0"]}
machines: {"0": {constraints: cores=1}}
"""


def test_an_ops_charm_from_the_hub_through_a_bundle_and_a_refresh(juju, tmp_path):
    archive = pack_charm(with_ops("tests/charms/ops-notes", tmp_path), tmp_path / "notes.charm")
    bundle, overlay, mine = (tmp_path / name for name in ("site.yaml", "over.yaml", "mine.txt"))
    bundle.write_text(BUNDLE)
    overlay.write_text("applications: {notes: {options: {note: crab \U0001f980, port: 9090}}}")
    mine.write_text("mine")
    with Charmhub() as hub:
        for channel in ("stable", "edge"):
            revision = hub.add_resource("ops-notes", "signature", channel.encode())
            hub.publish(archive, f"latest/{channel}", resources={"signature": revision})
        juju.model_config({"charmhub-url": hub.url})
        juju.deploy(bundle, overlays=[overlay])

        application = settled(juju).apps["notes"]
        assert application.version == importlib.metadata.version("ops")
        assert application.app_status.message.startswith("was ")
        first, second = application.units.values()
        for unit, peer in [(first, second), (second, first)]:
            expected = f"crab \U0001f980; {[peer.public_address]}; 1 install; stable"
            assert unit.workload_status.message == expected
            assert unit.open_ports == ["9090/tcp"]
        eventually(lambda: "juju-log installed on Juju 3.6." in juju.debug_log(limit=200))
        assert juju.cli("diff-bundle", str(bundle), "--overlay", str(overlay)) == "{}\n"
        assert yaml.safe_load(juju.cli("export-bundle"))["applications"]["notes"]["num_units"] == 2
        assert "notes/0" in juju.cli("status", "9090/tcp")
        assert "notes/0" not in juju.cli("status", "9090/udp")

        # The count of installs is in a file that ops wrote in the charm's directory.
        juju.remove_unit("notes/1")
        juju.refresh("notes", channel="edge", config={"note": "second"})
        status = settled(juju)
        assert status.apps["notes"].charm_channel == "latest/edge"
        assert message_of(status, "notes/0") == "second; []; 1 install; edge"

    juju.cli("attach-resource", "notes", f"signature={mine}")
    assert message_of(settled(juju), "notes/0") == "second; []; 1 install; mine"
