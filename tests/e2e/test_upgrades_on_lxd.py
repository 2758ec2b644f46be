"""An upgrade where systemd runs the supervisors, and the controller is on a container too."""

import pytest

from support import Controller, eventually
from support.client import BINARY
from support.lab import BASE
from support.releases import NEXT_BINARY, upgrade_lines, version_of, versions


@pytest.mark.timeout(600)
def test_upgrade_rolls_back_finishes_and_survives_a_reboot(lab_client, make_charm):
    lab, old, new = lab_client.lab, version_of(BINARY), f"{version_of(NEXT_BINARY)}.1"
    controller = Controller(lab_client, "far", "--bootstrap-base", BASE, cloud="lxd")
    try:
        model = controller.add_model("work")
        hook = "juju-log ran $JUJU_DISPATCH_PATH; [ $JUJU_HOOK_NAME != start ] || sleep 1000 &"
        model.deploy(make_charm(dispatch=hook), "--base", BASE)
        model.wait(180)
        container = model.status()["machines"]["0"]["instance-id"]
        logs = "runuser -u ubuntu -- cat /var/log/juju/machine-0.log /var/log/juju/unit-tiny-0.log"
        assert "ran hooks/start" in lab.shell(container, logs)
        hooks = model.debug_log("--include", "tiny/0")
        workload = lab.shell(container, "pidof sleep")

        lab.shell(container, "mkdir /run/share; touch /run/share/crash-at-start")
        failure = model.fails("upgrade-juju", "--agent-binary", NEXT_BINARY).stderr
        assert "machine 0 rolled it back" in failure
        assert versions(controller.model("controller")) == {"0": new}
        assert set(versions(model).values()) == {old}

        lab.shell(container, "rm /run/share/crash-at-start")
        model.run("upgrade-juju", "--agent-binary", NEXT_BINARY)
        model.wait()
        assert set(versions(model).values()) == {new}
        assert model.debug_log("--include", "tiny/0") == hooks
        assert lab.shell(container, "pidof sleep") == workload

        lines = upgrade_lines(model)
        lab.lxc("restart", "--force", container)
        eventually(lambda: f"agent {new} started" in model.debug_log(), "the agent", 90)
        model.run("add-machine", "--base", BASE)
        model.wait(180)
        assert versions(model)["1"] == new and upgrade_lines(model) == lines
    finally:
        controller.run("kill-controller", "far", "--no-prompt", timeout=180)
