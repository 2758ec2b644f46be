"""MAAS, against the stand-in and with no machines behind its nodes."""

import contextlib
import math
import re
import shutil
import socket
import sqlite3
import time
from urllib.parse import parse_qs

import pytest
import yaml

from fakes.charmhub import Proxy
from fakes.gateway import Reply, after, before, lose_reply, refuse
from fakes.maas import Status
from support import eventually
from support.clouds import MAAS_USER, MaasCloud, as_agent, audit, await_removal, crash, instance_of

RELEASE = MaasCloud.destroy_request
FINAL_PROOF = r"GET .*\?id=\w+&agent_name="


@pytest.fixture
def cloud(client):
    with contextlib.closing(MaasCloud(client)) as cloud:
        yield cloud


@pytest.fixture
def model(cloud):
    return cloud.model(cloud.controller())


@pytest.fixture
def node(cloud, model):
    """That of machine 0."""
    model.run("add-machine")
    return cloud.maas.nodes[instance_of(model)]


def remove(model, machine="0", *args):
    model.run("remove-machine", machine, "--no-prompt", *args)
    await_removal(model, machine)


def failure(model, machine="0", current="provisioning error"):
    def failed(status):
        return status["machines"][machine]["machine-status"]["current"] == current

    return model.wait_for(failed)["machines"][machine]["machine-status"]["message"]


def test_a_node_is_marked_deployed_and_released_but_never_deleted(cloud, model, node):
    """Field case 6."""
    cloud.add_strangers(model)
    controller_uuid = model.controller.client_file("controllers.yaml")["uuid"]
    token = node.owner_data["geas-token"]
    assert node.agent_name == f"geas:{controller_uuid}:{model.uuid}:{token}"
    assert (
        node.user_data.startswith(b"#cloud-config\n") and yaml.safe_load(node.user_data)["runcmd"]
    )
    machine = model.status()["machines"]["0"]
    assert (machine["hostname"], machine["dns-name"]) == (node.hostname, node.address)
    assert "cores=2 mem=4096M availability-zone=default" in machine["hardware"]
    assert failure(model, current="allocating") == "Deploying: Powering on"

    model.destroy()
    eventually(lambda: node.status == Status.READY, "the release")
    cloud.assert_holds()
    steps = ["allocate", "annotate", "deploy", "release"]
    assert cloud.maas.changes == [(step, node.system_id) for step in steps]


def test_constraints_and_placement_choose_the_node(cloud, model):
    add = cloud.maas.add_node
    add(architecture="s390x/generic", cpu_count=1, memory=1)
    add(cpu_count=3, tags=("gpu", "old"))
    wanted = [
        (("--constraints", "cores=8"), add(cpu_count=8)),
        (("--constraints", "mem=32G"), add(memory=32768)),
        (("--constraints", "root-disk=500G"), add(cpu_count=4, disk=600)),
        (("--constraints", "tags=gpu,^old"), add(cpu_count=4, tags=("gpu",))),
        (("--constraints", "zones=full,east"), add(cpu_count=4, zone="east")),
        (("zone=west",), add(cpu_count=4, zone="west")),
        (("big-iron",), add("big-iron", cpu_count=4)),
        ((f"system-id={(named := add(cpu_count=4)).system_id}",), named),
        (("--base", "ubuntu@22.04"), cloud.maas.nodes["n00001"]),
    ]
    for number, (args, node) in enumerate(wanted):
        model.run("add-machine", *args)
        assert instance_of(model, str(number)) == node.system_id, args
    assert node.distro_series == "jammy"


def test_what_cannot_be_provisioned_says_why_and_holds_no_node(cloud, model):
    """Field case 21."""
    cases = {
        ("--constraints", "cores=99"): "No available machine matches",
        ("--constraints", "tags=nonesuch"): "No such tag",
        ("--constraints", "image-id=custom/nope"): "'custom/nope' is not a valid distro_series",
        ("rack=7",): 'no placement "rack=7"',
    }
    for number, (args, reason) in enumerate(cases.items()):
        model.run("add-machine", *args)
        assert reason in failure(model, str(number))
    cloud.assert_holds()
    why = model.run("why", "0").stdout
    assert "No available machine matches" in why and "next try" in why
    assert "next try" not in model.run("why", "2").stdout

    big = cloud.maas.add_node(cpu_count=99)
    assert instance_of(model) == big.system_id


def test_constraints_for_other_clouds_get_a_warning(model):
    model.run("add-machine", "--constraints", "virt-type=kvm cpu-power=50 instance-type=m1 cores=1")
    instance_of(model)
    log = model.run("debug-log", "--replay", "--no-tail", "--level", "WARNING").stdout
    ignored = re.findall(r'a maas cloud ignores the constraint "(.*)"', log)
    assert sorted(ignored) == ["cpu-power", "instance-type", "virt-type"]


def test_an_old_release_is_refused_before_a_node_is_allocated(cloud, model):
    for number, cloud.maas.version in enumerate(("2.9.2", "3.2.10")):
        model.run("add-machine")
        assert f"is {cloud.maas.version}, and Geas needs 3.3" in failure(model, str(number))
    remove(model)
    assert not cloud.maas.changes

    cloud.maas.version = "3.10.0~beta1"
    cloud.assert_holds(instance_of(model, "1"))


def test_a_redirect_to_tls_is_named_and_not_followed(cloud, model):
    cloud.maas.tls_url = "https://127.0.0.1:1"
    model.run("add-machine")
    assert "redirects to https://127.0.0.1:1/MAAS; make that the endpoint" in failure(model)
    assert "next try" not in model.run("why", "0").stdout


def test_the_controller_reaches_maas_through_its_proxy(cloud, model):
    with Proxy(cloud.maas.url.split("/")[2]) as proxy:
        settings = f"juju-http-proxy={proxy.url}", "juju-no-proxy="
        model.controller.run("model-config", "-m", "controller", *settings)
        model.run("add-machine")
        instance_of(model)
        assert f"POST {cloud.maas.url}/api/2.0/machines/?op=allocate" in proxy.requests


@pytest.mark.slow
def test_a_call_may_take_minutes_and_a_listing_be_large(cloud, model):
    def padded(request, backend):
        time.sleep(65)  # the slowness under test
        return Reply(200, backend(request).body + b" " * 70_000_000)

    cloud.gateway.inject(r"machines/\?agent_name", padded)
    model.run("add-machine")
    model.wait_for(lambda s: s["machines"]["0"]["instance-id"] != "pending", timeout=120)
    assert len(cloud.gateway.seen(r"machines/\?agent_name")) == 2  # before the create, and after


def test_a_bad_endpoint_or_key_is_named(cloud):
    controller = cloud.controller()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{unused.getsockname()[1]}/MAAS"
        cases = [
            (closed, cloud.key, f"no answer from MAAS at {closed}"),
            (cloud.maas.url + "/wrong", cloud.key, "/MAAS/wrong/api/2.0/"),
            (cloud.maas.url, "a:b:hunter2", 'refuses the key for cloud "bad2"'),
            (cloud.maas.url, "hunter2", "is not like CONSUMER:TOKEN:SECRET"),
        ]
        for number, (endpoint, key, reason) in enumerate(cases):
            cloud.add_to(controller, f"bad{number}", endpoint, key)
            model = controller.add_model("", f"bad{number}")
            model.run("add-machine")
            message = failure(model)
            assert reason in message and "hunter2" not in message
    cloud.assert_holds()


def test_status_follows_a_deployment(cloud, model):
    """Field case 21: the cloud gives up on one node, and the other's agent never calls in."""

    def no_address_yet():
        for node in cloud.maas.nodes.values():
            node.address = ""

    cloud.gateway.inject("op=deploy", after(no_address_yet), 2)
    model.run("add-machine", "-n", 2)
    failed, silent = (cloud.maas.nodes[instance_of(model, machine)] for machine in "01")
    assert "is being installed" in model.run("why", "0").stdout

    failed.status, failed.status_message = Status.FAILED_DEPLOYMENT, "No disk was found"
    silent.status, silent.address = Status.DEPLOYED, "127.0.77.9"
    assert failure(model) == "Failed deployment: No disk was found"
    refusal = model.run("retry-provisioning", "0", check=False)
    assert "remove it, and add another" in refusal.stdout + refusal.stderr
    model.wait_for(lambda status: status["machines"]["1"]["dns-name"] == "127.0.77.9")
    why = model.run("why", "1").stdout
    assert "its agent has not called in" in why and "next try" in why
    remove(model)
    cloud.assert_holds(silent.system_id)


@pytest.mark.parametrize("request_pattern", ["op=set_workload_annotations", "op=deploy"])
def test_a_lost_reply_later_in_a_create_makes_no_second_node(cloud, model, request_pattern):
    lost = cloud.gateway.inject(request_pattern, lose_reply)
    model.run("add-machine")
    cloud.assert_holds(instance_of(model))
    assert lost.hits == 1
    assert [step for step, _ in cloud.maas.changes] == ["allocate", "annotate", "deploy"]


def test_a_release_that_is_slow_or_refused_holds_up_no_other(cloud, model):
    model.run("add-machine", "-n", 3)
    erasing, releasing, locked = (cloud.maas.nodes[instance_of(model, m)] for m in "012")
    locked.locked = True
    model.run("remove-machine", "2", "--no-prompt")
    assert "locked" in failure(model, "2", "error")

    # MAAS answers 409 to a second release of a node whose disk it is erasing.
    cloud.maas.erase_on_release = True
    cloud.gateway.inject(f"{erasing.system_id}/.op=release", lose_reply)
    remove(model, "0")
    cloud.maas.erase_on_release = cloud.maas.release_at_once = False
    remove(model, "1")
    assert (erasing.status, releasing.status) == (Status.DISK_ERASING, Status.RELEASING)

    # A forced removal leaves a tombstone, which destroy-controller and kill-controller list.
    model.destroy()
    controller = model.controller
    assert audit(controller)["ours"] == {locked.system_id}
    assert locked.system_id in controller.run("destroy-controller", "local", "--dry-run").stdout
    result = controller.run("kill-controller", "local", "-y", "--timeout", "0", "--force")
    assert f"{locked.system_id} on metal" in result.stderr and "left behind" in result.stderr


# The ten paths by which a client of MAAS can reach another owner's node.


def test_path_1_a_stale_listing(cloud, model, node):
    """The node changes hands at the last moment that MAAS lets anyone notice."""
    cloud.gateway.inject(FINAL_PROOF, before(lambda: cloud.take_over(node.system_id)))
    remove(model)
    cloud.assert_holds()
    assert not cloud.gateway.seen(RELEASE)


def test_path_2_cleanup_after_a_failed_start(cloud, model):
    cloud.gateway.inject("op=deploy", after(lambda: cloud.take_over("n00001")))
    model.run("add-machine", "--constraints", "image-id=nope")
    assert "not a valid distro_series" in failure(model)
    remove(model)
    cloud.assert_holds()
    assert not cloud.gateway.seen(RELEASE)


@pytest.mark.parametrize("status", [409, 503])
def test_path_3_a_retry(cloud, model, node, status):
    def busy_while_it_changes_hands(request, backend):
        cloud.take_over(node.system_id)
        return refuse(status)(request, backend)

    cloud.gateway.inject(RELEASE, busy_while_it_changes_hands)
    remove(model)
    cloud.assert_holds()
    assert len(cloud.gateway.seen(RELEASE)) == 1


def test_path_4_a_restored_copy_of_the_controller(cloud, model, tmp_path):
    """The copy has the same controller and model UUIDs, but not the original's later tokens."""
    controller = model.controller

    def copy_store(source, target):
        for path in target.glob("state.db*"):
            path.unlink()
        for path in source.glob("state.db*"):
            shutil.copy(path, target)

    controller.run("stop-controller", "local")
    copy_store(controller.directory, tmp_path)
    controller.run("start-controller", "local")
    model.run("add-machine")
    (originals,) = cloud.protect(instance_of(model))
    controller.run("stop-controller", "local")
    copy_store(tmp_path, controller.directory)
    controller.run("start-controller", "local")

    model.run("add-machine")
    ours = instance_of(model)
    assert audit(controller) == {"ours": {ours}, "unrecorded": {originals}}
    crash(controller)
    plan = controller.run("kill-controller", "local", "--no-prompt").stdout
    assert f"will keep instance {originals}" in plan
    cloud.assert_holds()


def test_path_5_someone_reuses_the_agent_name(cloud, model, node):
    cloud.maas.admins.add(MAAS_USER)
    hand_over, add = cloud.maas.hand_over, cloud.maas.add_node
    forged = hand_over(add(), "mallory", Status.DEPLOYED, node.agent_name)
    forged.owner_data = dict(node.owner_data)
    unmarked = hand_over(add(), "mallory", Status.ALLOCATED, node.agent_name)
    same_user = hand_over(add(), MAAS_USER, Status.DEPLOYED, node.agent_name)
    same_data = hand_over(add(), MAAS_USER, Status.DEPLOYED)
    same_data.owner_data = dict(node.owner_data)
    cloud.protect(*(n.system_id for n in (forged, unmarked, same_user, same_data)))
    remove(model)
    cloud.assert_holds()


def test_path_6_a_kept_node(cloud, model, node):
    """Its agent name stays for good, so a record that is tried again must not mark it afresh."""
    cloud.gateway.inject("op=set_workload_annotations", lose_reply)
    remove(model, "0", "--keep-instance")
    assert node.owner_data == {"geas-given-up": "true"} and node.agent_name
    cloud.protect(node.system_id)
    model.controller.run("destroy-controller", "local", "--destroy-all-models", "--no-prompt")
    cloud.assert_holds()


def test_path_7_nothing_is_harvested(cloud, model, node):
    name = node.agent_name.rpartition(":")[0] + ":unknown"
    unknown = cloud.maas.hand_over(cloud.maas.add_node(), MAAS_USER, Status.DEPLOYED, name)
    unknown.owner_data = node.owner_data | {"geas-token": "unknown"}
    cloud.protect(unknown.system_id)
    model.run("model-config", "provisioner-harvest-mode=all")
    assert audit(model.controller)["unrecorded"] == {unknown.system_id}
    model.controller.run("destroy-controller", "local", "--destroy-all-models", "--no-prompt")
    cloud.assert_holds()


def test_harvest_mode_none_keeps_a_removed_node(cloud, model, node):
    model.run("model-config", "provisioner-harvest-mode=none")
    remove(model)
    assert node.owner_data == {"geas-given-up": "true"} and node.agent_name


@pytest.mark.parametrize("dropped", ["agent_name", "id"])
def test_path_8_a_lost_filter(cloud, model, node, dropped):
    """Without the agent name, a node that was just allocated by hand looks like a half-made one."""

    def drop_filter(request, backend):
        path, _, query = request.target.partition("?")
        kept = [pair for pair in query.split("&") if not pair.split("=")[0].endswith(dropped)]
        request.target = f"{path}?{'&'.join(kept)}"
        return backend(request)

    cloud.add_strangers(model)
    cloud.gateway.inject(r"GET .*/machines/\?", drop_filter, math.inf)
    model.run("remove-machine", "0", "--no-prompt")
    assert "prove nothing" in failure(model, current="error")
    cloud.assert_holds(node.system_id)
    cloud.gateway.heal()
    await_removal(model)
    cloud.assert_holds()


def test_path_8_an_empty_id_is_never_sent(cloud, model):
    cloud.add_strangers(model)
    cloud.gateway.inject("op=allocate", lambda *_: Reply(200, b'{"system_id": "", "status": 10}'))
    model.run("add-machine")
    assert "refusing to send MAAS an empty id" in failure(model)
    assert not cloud.gateway.seen("id=&")


def test_path_9_a_deploy_after_losing_the_allocation(cloud, model):
    cloud.gateway.inject("op=set_workload", after(lambda: cloud.take_over("n00001")))
    # Released after the final proof, the second node is allocated again by the deploy itself.
    second = cloud.maas.nodes["n00002"]
    cloud.gateway.inject("op=deploy", before(lambda: cloud.maas.finish_release(second)))
    model.run("add-machine")
    assert instance_of(model) == "n00002"
    (deploy,) = cloud.gateway.seen("op=deploy")
    assert parse_qs(deploy.body.decode())["agent_name"] == [second.agent_name]
    remove(model)
    cloud.assert_holds()


def test_path_10_devices(cloud, model, node):
    """Only a device under our own node goes, and only after its container."""
    maas = cloud.maas
    theirs = maas.nodes[min(cloud.add_strangers(model))]
    cloud.gateway.inject("POST .*/devices/$", lose_reply)
    model.run("add-machine", "lxd:0")
    with as_agent(model, node) as agent:
        agent.call("Agent.Hello", {"version": model.status()["model"]["version"]})

    def reserved():
        model.run("retry-provisioning", "0/lxd/0", check=False)
        return [device for device in maas.devices.values() if device.address]

    (ours,) = eventually(reserved, "the container's address")
    assert (list(maas.devices), ours.parent) == ([ours.system_id], node.system_id)
    strangers = {
        maas.add_device(ours.hostname, ours.mac, MAAS_USER, theirs.system_id).system_id,
        maas.add_device(ours.hostname, ours.mac, MAAS_USER, None).system_id,
        maas.add_device("printer", ours.mac, MAAS_USER, node.system_id).system_id,
    }

    # The test plays the host's agent, which says when the container has gone.
    await_container_job(model, "create")
    model.run("remove-machine", "0/lxd/0", "--no-prompt")
    id_, serial = await_container_job(model, "destroy")
    assert ours.system_id in maas.devices
    with as_agent(model, node) as agent:
        agent.call("Agent.FinishContainerJob", {"id": id_, "serial": serial, "result": {}})
    model.wait_for(lambda status: not status["machines"]["0"].get("containers"))
    assert set(maas.devices) == strangers


def await_container_job(model, job):
    query = "SELECT id, serial FROM container WHERE job = ?"
    with open_store(model) as store:
        return eventually(lambda: store.execute(query, [job]).fetchone(), f"the host to {job} it")


def open_store(model):
    path = model.controller.directory / "state.db"
    return contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True))


def test_a_failed_bootstrap_names_the_cause_and_leaves_nothing(cloud, client):
    cloud.write_client_files()
    assert "no-such-host" in client.fails("bootstrap", "metal", "--to", "no-such-host").stderr
    assert "focal" in client.fails("bootstrap", "metal", "--bootstrap-base", "ubuntu@20.04").stderr

    node = cloud.maas.nodes["n00001"]

    def fail():
        node.status, node.status_message = Status.FAILED_DEPLOYMENT, "No disk was found"

    cloud.gateway.inject("op=deploy", after(fail))
    assert "node1: Failed deployment: No disk" in client.fails("bootstrap", "metal").stderr
    cloud.assert_holds()
    assert not list(client.data.glob("bootstrap/*"))
