"""A slow cloud delays only itself, and what waits for it can be cancelled."""

import contextlib
import fcntl
import math
import socket
import threading
from pathlib import Path

import pytest

from fakes.gateway import Reply
from support import eventually
from support.clouds import LxdCloud, MaasCloud, await_removal, instance_of
from support.cluster import Cluster, own_controller
from support.hanging import AT_ONCE, HangingCreates
from support.releases import NEXT_BINARY

QUEUED = 'queued behind other work on cloud "metal"'
# Less than the time for which MAAS's client waits, so only a cancellation ends a call in time.
BEFORE_MAAS_TIMES_OUT = 50


@pytest.fixture
def cloud(client):
    with contextlib.closing(MaasCloud(client)) as cloud:
        for _ in range(2 * AT_ONCE):
            cloud.maas.add_node()
        yield cloud


@pytest.fixture
def model(cloud):
    controller = own_controller(cloud.client)
    cloud.add_to(controller, cloud.name, cloud.maas.url, cloud.key)
    model = cloud.model(controller)
    cloud.add_strangers(model)
    return model


def queued(model):
    return {
        name
        for name, machine in model.status()["machines"].items()
        if QUEUED in machine["machine-status"].get("waiting-for", "")
    }


def count(cloud, step):
    return [name for name, _ in cloud.maas.changes].count(step)


def await_swept(cloud, late):
    """Waits until the cloud has made that many nodes, and they have been released again."""
    eventually(lambda: count(cloud, "release") >= late, "the late creates to be swept", 90)


def test_hanging_creates_hold_up_only_the_creates_of_their_cloud(client, cloud, model):
    controller = model.controller
    model.run("add-machine")
    instance_of(model)
    with contextlib.closing(MaasCloud(client)) as other, HangingCreates(cloud) as creates:
        model.run("add-machine", "-n", AT_ONCE + 2)
        creates.await_count(AT_ONCE)
        assert queued(model) == {"9", "10"}
        assert QUEUED in model.run("why", "10").stdout
        assert QUEUED in model.run("status", "10").stdout

        other.add_to(controller, "other", other.maas.url, other.key)
        for elsewhere in (controller.model(), controller.add_model("", "other")):
            elsewhere.run("add-machine")
            elsewhere.wait_for(lambda s: s["machines"]["0"]["instance-id"] != "pending")
        model.run("remove-machine", "0", "--no-prompt")
        model.wait_for(lambda s: "0" not in s["machines"])
        assert creates.count == AT_ONCE

        creates.resume()
        cloud.assert_holds(*[instance_of(model, str(n)) for n in range(1, AT_ONCE + 3)])
        assert queued(model) == set()


def test_a_removed_machines_create_never_starts_or_is_cancelled_and_swept(cloud, model):
    with HangingCreates(cloud) as creates:
        model.run("add-machine", "-n", AT_ONCE + 3)
        creates.await_count(AT_ONCE)
        model.run("remove-machine", "8", "--no-prompt")
        model.wait_for(lambda s: "8" not in s["machines"])

        # Its place goes to the first that still wants one.
        model.run("remove-machine", "0", "--no-prompt")
        model.wait_for(lambda s: "0" not in s["machines"])
        creates.await_count(AT_ONCE + 1)
        assert queued(model) == {"10"}

    ours = [instance_of(model, name) for name in model.status()["machines"]]
    await_swept(cloud, 1)
    assert count(cloud, "allocate") == len(ours) + 1
    cloud.assert_holds(*ours)


def test_a_model_goes_while_its_creates_hang_and_they_are_swept_after_a_restart(cloud, model):
    controller = model.controller
    with HangingCreates(cloud) as creates:
        model.run("add-machine", "-n", 3 * AT_ONCE)
        creates.await_count(AT_ONCE)
        controller.run("destroy-model", model.name, "--no-prompt", timeout=BEFORE_MAAS_TIMES_OUT)
        assert creates.count == AT_ONCE
        controller.run("stop-controller")
    eventually(lambda: count(cloud, "allocate") == AT_ONCE, "the late creates")
    controller.run("start-controller")
    await_swept(cloud, AT_ONCE)
    cloud.assert_holds()


def test_destroy_controller_outlasts_a_cancelled_create(cloud, model):
    controller = model.controller
    with HangingCreates(cloud) as creates:
        model.run("add-machine")
        creates.await_count(1)
        command = controller.start(
            "destroy-controller", controller.name, "--destroy-all-models", "--no-prompt"
        )
        notice = next(line for line in command.stderr if "cancelled" in line)
        assert 'cloud "metal"' in notice and "kill-controller" in notice
    assert command.wait(90) == 0
    assert count(cloud, "allocate") == 1
    cloud.assert_holds()


def test_kill_controller_removes_what_a_cancelled_create_made(cloud, model):
    controller = model.controller
    with HangingCreates(cloud) as creates:
        model.run("add-machine")
        creates.await_count(1)
        model.run("remove-machine", "0", "--no-prompt")
        await_removal(model)
        controller.run("stop-controller")
    eventually(lambda: count(cloud, "allocate") == 1, "the late create")
    controller.run("kill-controller", controller.name, "--no-prompt")
    cloud.assert_holds()


def test_a_container_that_lxd_makes_after_its_machine_has_gone_is_swept(lab_client):
    with contextlib.closing(LxdCloud(lab_client, lab_client.lab)) as cloud:
        controller = cloud.controller()
        model = cloud.model(controller)
        with HangingCreates(cloud) as creates:
            model.run("add-machine")
            creates.await_count(1)
            model.run("remove-machine", "0", "--no-prompt")
            model.wait_for(lambda s: not s["machines"])
        eventually(lambda: cloud.gateway.seen(cloud.destroy_request), "the sweep", 120)
        controller.run("destroy-controller", controller.name, "--destroy-all-models", "--no-prompt")
        cloud.assert_holds()


def test_destroy_controller_does_not_wait_for_a_create_that_lxd_has_had_again(lab_client):
    answered = threading.Event()

    def never_arrives(request, backend):
        answered.wait()
        return Reply(503, b"")

    with contextlib.closing(LxdCloud(lab_client, lab_client.lab)) as cloud:
        controller = cloud.controller()
        model = cloud.model(controller)
        lost = cloud.gateway.inject(cloud.create_request, never_arrives)
        model.run("add-machine")
        eventually(lambda: lost.hits, "the first create")
        controller.run("stop-controller")
        answered.set()
        controller.run("start-controller")
        # No listing will have it now, which would otherwise end the wait.
        lab_client.lab.lxc("delete", "--force", instance_of(model))
        controller.run("destroy-controller", controller.name, "--destroy-all-models", "--no-prompt")
        cloud.assert_holds()


def upgrade(model):
    model.run("upgrade-controller", "--agent-binary", NEXT_BINARY, timeout=BEFORE_MAAS_TIMES_OUT)


def lose_the_lead(cluster):
    active, *standbys = cluster.await_whole()
    pid = active.pid
    with standbys[0].frozen(), standbys[1].frozen():
        eventually(lambda: not Path(f"/proc/{pid}").exists(), "the member to step down")
    cluster.await_whole()


@pytest.mark.parametrize("event", ["upgrade", "rolling upgrade", "lost lead"])
def test_a_restart_waits_for_no_create_and_leaves_no_double(cloud, model, event):
    cluster = None if event == "upgrade" else Cluster(model.controller)
    if cluster:
        cluster.await_whole()
    with HangingCreates(cloud) as creates:
        model.run("add-machine", "-n", AT_ONCE + 1)
        creates.await_count(AT_ONCE)
        creates.let_others_pass()
        if event == "lost lead":
            lose_the_lead(cluster)
        else:
            upgrade(model)
        ours = [instance_of(model, str(n)) for n in range(AT_ONCE + 1)]
    await_swept(cloud, AT_ONCE)
    cloud.assert_holds(*ours)


def assert_stops_in_good_order(controller):
    """One that its supervisor had to kill would leave its journal."""
    journal = controller.directory / "state.db-wal"
    assert journal.exists()
    controller.run("stop-controller")
    assert not journal.exists()


def is_connecting_to(port):
    syn_sent = "02"
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return any(row[2].endswith(f":{port:04X}") and row[3] == syn_sent for row in rows)


@pytest.mark.parametrize("wait", ["connect", "handshake", "reply"])
def test_a_stop_ends_a_wait_on_the_network(cloud, wait):
    controller = cloud.controller()
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as silent,
        contextlib.ExitStack() as open,
    ):
        host, port = silent.getsockname()
        scheme = "https" if wait == "handshake" else "http"
        cloud.add_to(controller, "silent", f"{scheme}://{host}:{port}/MAAS", cloud.key)
        if wait == "connect":  # the kernel ignores a connection beyond the backlog
            open.enter_context(socket.create_connection((host, port)))
        controller.add_model("", "silent").run("add-machine")
        if wait == "connect":
            eventually(lambda: is_connecting_to(port), "the controller to dial")
        else:
            assert open.enter_context(silent.accept()[0]).recv(1)
        assert_stops_in_good_order(controller)


def test_a_stop_ends_a_pause_that_the_cloud_asked_for(cloud, model):
    busy = Reply(503, b"Try again later", {"Retry-After": "10"})
    refusals = cloud.gateway.inject("whoami", lambda request, backend: busy, math.inf)
    model.run("add-machine")
    eventually(lambda: refusals.hits, "the refusal")
    assert_stops_in_good_order(model.controller)
    assert refusals.hits == 1


def awaits_lock(path):
    inode = f":{path.stat().st_ino} "
    return any(
        "->" in line and inode in line for line in Path("/proc/locks").read_text().split("\n")
    )


def test_a_sandbox_that_cannot_start_holds_up_neither_its_removal_nor_a_stop(private_model):
    model, controller = private_model, private_model.controller
    path = controller.directory / "layer.lock"
    with path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        model.run("add-machine")
        eventually(lambda: awaits_lock(path), "the launcher to wait")
        model.run("remove-machine", "0", "--no-prompt")
        model.wait_for(lambda s: not s["machines"])

        model.run("add-machine")
        eventually(lambda: awaits_lock(path), "the next launcher to wait")
        assert_stops_in_good_order(controller)
    controller.run("start-controller")
    model.wait()
    assert len(model.client.sandboxes()) == 1
