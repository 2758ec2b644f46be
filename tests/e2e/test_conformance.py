"""One suite for every cloud. The bar: no stranger touched, and nothing leaked.

MAAS is a stand-in. `local` and `system` have no requests, and sit out the cases that break those.
"""

import contextlib
import json
import math
import threading

import pytest

from fakes.gateway import Reply, after, lose_reply, refuse
from support import eventually, kill
from support.clouds import (
    LocalCloud,
    LxdCloud,
    MaasCloud,
    SystemCloud,
    audit,
    await_removal,
    crash,
    instance_of,
)
from support.system import SystemClient

LXD = pytest.param("lxd", marks=pytest.mark.lab)
SYSTEM = pytest.param("system", marks=pytest.mark.static)
ROOTLESS_SYSTEM = pytest.param("rootless-system", marks=pytest.mark.slow)
every_cloud = pytest.mark.parametrize(
    "cloud", ["local", SYSTEM, ROOTLESS_SYSTEM, "maas", LXD], indirect=True
)
remote_clouds = pytest.mark.parametrize("cloud", ["maas", LXD], indirect=True)


@pytest.fixture
def cloud(request):
    if request.param == "local":
        yield LocalCloud(request.getfixturevalue("client"))
    elif request.param.endswith("system"):
        request.getfixturevalue("needs_system")
        with SystemClient(rootless=request.param != "system") as client:
            client.add_image()
            yield SystemCloud(client)
    elif request.param == "maas":
        with contextlib.closing(MaasCloud(request.getfixturevalue("client"))) as maas:
            yield maas
    else:
        client = request.getfixturevalue("lab_client")
        with contextlib.closing(LxdCloud(client, client.lab)) as lxd:
            yield lxd


def remove(model, *args):
    return model.run("remove-machine", "--no-prompt", *args)


@every_cloud
def test_two_controllers_with_one_key_and_one_model_name(cloud):
    one, two = cloud.controller("one"), cloud.controller("two")
    models = [cloud.model(one), cloud.model(two)]
    strangers = cloud.add_strangers(models[0])
    for model in models:
        model.run("add-machine")
    first, second = (instance_of(model) for model in models)

    report = audit(one)
    assert report.keys() == {"ours", "others"} and report["ours"] == {first}
    assert report["others"] >= strangers
    for command in (
        ("destroy-model", "one:work"),
        ("destroy-environment", "one:work"),
        ("destroy-controller", "one", "--destroy-all-models"),
        ("kill-controller", "one"),
    ):
        plan = one.run(*command, "--dry-run").stdout
        going = "".join(line for line in plan.splitlines() if "will remove" in line)
        assert [name for name in (first, second, *strangers) if name in going] == [first]
    cloud.assert_holds(first, second)

    result = models[0].run("destroy-environment", "-y")
    assert "geas destroy-controller one" in result.stdout
    cloud.assert_holds(second)
    one.run("destroy-controller", "one", "--no-prompt")
    cloud.assert_holds(second)

    crash(two)
    assert second in two.run("kill-controller", "two", "--no-prompt").stdout
    cloud.assert_holds()
    assert not isinstance(cloud, LxdCloud) or not cloud.new_profiles()


@every_cloud
def test_instances_that_are_kept_taken_or_deleted(cloud):
    controller = cloud.controller()
    model = cloud.model(controller)
    model.run("add-machine", "-n", 3)
    kept, taken, deleted = (instance_of(model, machine) for machine in "012")

    assert "its instance keeps running" in remove(model, "0", "--keep-instance").stdout
    await_removal(model, "0")
    cloud.protect(kept)
    assert model.uuid not in str(audit_entry(controller, "others", kept))
    cloud.delete(deleted)

    if isinstance(cloud, LocalCloud):
        cloud.take_over(taken)
        assert audit(controller)["missing"] == {taken, deleted}
    else:
        assert audit(controller)["missing"] == {deleted}
        # The listing still shows it as ours. Only the final proof can save it.
        cloud.gateway.inject(cloud.list_request, after(lambda: cloud.take_over(taken)))
    remove(model, "1")
    await_removal(model, "1")
    eventually(lambda: f"{taken} no longer carries our mark" in model.debug_log(), "the report")

    # Field case 5.
    controller.run("destroy-model", "work", "--no-prompt", "--force", "--no-wait")
    cloud.model(controller)
    controller.run("kill-controller", "local", "--no-prompt")
    cloud.assert_holds()


def audit_entry(controller, standing, instance):
    (entry,) = [e for e in controller.json("audit")[standing] if e.get("instance-id") == instance]
    return entry


@remote_clouds
def test_lost_replies_conflicts_and_outages(cloud):
    model = cloud.model(cloud.controller())
    cloud.add_strangers(model)
    injections = [
        cloud.gateway.inject(request, fault)
        for request in (cloud.create_request, cloud.destroy_request)
        for fault in (refuse(409), refuse(503), lose_reply)
    ]
    model.run("add-machine")
    cloud.assert_holds(instance_of(model))
    remove(model, "0")
    await_removal(model)
    cloud.assert_holds()
    assert [injection.hits for injection in injections] == [1] * 6


def kill_between_create_and_record(cloud, model, end):
    controller = model.controller
    if isinstance(cloud, LocalCloud):
        before = set(cloud.snapshot())
        model.start("add-machine")
        eventually(lambda: {p.stem for p in controller.directory.glob("machines/*.json")} - before)
        end(controller)
        return
    ended = threading.Event()
    cloud.gateway.inject(cloud.create_request, after(lambda: (end(controller), ended.set())))
    model.start("add-machine")
    assert ended.wait(60)


@every_cloud
def test_a_controller_killed_between_create_and_record(cloud):
    controller = cloud.controller()
    model = cloud.model(controller)
    strangers = cloud.add_strangers(model)

    kill_between_create_and_record(cloud, model, lambda controller: kill(controller.pid))
    first = instance_of(model)
    cloud.assert_holds(first)

    # This time it never comes back.
    kill_between_create_and_record(cloud, model, crash)
    eventually(lambda: set(cloud.snapshot()) - strangers > {first}, "the second instance")
    controller.run("kill-controller", "local", "--no-prompt")
    cloud.assert_holds()


def busy(request, backend):
    """LXD's words. Its own refusal lasts only while an image is unpacked."""
    error = 'Failed to create instance operation: Instance is busy running a "create" operation'
    return Reply(500, json.dumps({"type": "error", "error_code": 500, "error": error}).encode())


@pytest.mark.parametrize("cloud", [LXD], indirect=True)
def test_a_busy_instance_is_waited_for_and_proved_again(cloud):
    controller = cloud.controller()
    model = cloud.model(controller)
    start = cloud.gateway.inject(r"PUT .*/state$", busy, 2)
    model.run("add-machine", "-n", 3)
    kept, taken, destroyed = (instance_of(model, machine) for machine in "012")
    assert start.hits == 2 and len(cloud.gateway.seen(cloud.create_request)) == 3

    release = cloud.gateway.inject(f"PATCH /1.0/instances/{kept}$", busy)
    remove(model, "0", "--keep-instance")
    model.wait_for(lambda status: "0" not in status["machines"])
    assert release.hits == 1 and "Instance is busy" not in model.debug_log()
    cloud.protect(kept)

    def taken_while_busy(request, backend):
        cloud.take_over(taken)
        return busy(request, backend)

    crash(controller)
    cloud.gateway.inject(f"DELETE /1.0/instances/{taken}$", taken_while_busy)
    delete = cloud.gateway.inject(f"DELETE /1.0/instances/{destroyed}$", busy, 2)
    controller.run("kill-controller", "local", "--no-prompt")
    assert delete.hits == 2
    cloud.assert_holds()


def rewrite_listing(change):
    def fault(request, backend):
        body = json.loads(backend(request).body)
        if isinstance(body, dict):
            return Reply(200, json.dumps(body | {"metadata": change(body["metadata"])}).encode())
        return Reply(200, json.dumps(change(body)).encode())

    return fault


def unfiltered(request, backend):
    request.target = request.target.partition("?agent_name")[0]
    return backend(request)


@remote_clouds
def test_a_bad_listing_never_causes_a_destroy(cloud):
    controller = cloud.controller()
    model = cloud.model(controller)
    cloud.add_strangers(model)
    cloud.gateway.inject(cloud.list_request, unfiltered, math.inf)
    model.run("add-machine")
    ours = instance_of(model)

    def listings_are(fault):
        cloud.gateway.heal()
        cloud.gateway.inject(cloud.list_request, fault, math.inf)

    empty = rewrite_listing(lambda items: [])
    partial = rewrite_listing(lambda items: [i for i in items if ours not in json.dumps(i)])
    for fault in (empty, partial):
        listings_are(fault)
        assert audit(controller)["missing"] == {ours}
        kill(controller.pid)  # a start looks at everything again
        assert instance_of(model) == ours

    listings_are(lambda request, backend: Reply(500, b"database is on fire"))
    assert f'cloud "{cloud.name}"' in controller.fails("audit").stderr
    refusal = controller.fails("kill-controller", "local", "--no-prompt", "--timeout", "0")
    assert ours in refusal.stderr and "--force" in refusal.stderr
    remove(model, "0")
    model.wait_for(lambda s: "500" in s["machines"]["0"]["machine-status"]["message"])
    assert not cloud.gateway.seen(cloud.destroy_request)
    cloud.assert_holds(ours)

    # Nor does an empty one hide what is recorded.
    listings_are(empty)
    await_removal(model)
    cloud.assert_holds()


def test_a_manual_host_is_listed_and_never_destroyed(private_model):
    """It has no cloud to list or to fail. test_manual.py takes the mark off a real one."""
    controller = private_model.controller
    host = {"instance-id": "manual:db", "nonce": "n", "addresses": [{"value": "127.0.77.1"}]}
    with private_model.rpc() as rpc:
        rpc.call("MachineManager.AddMachines", {"params": [host]})
    assert audit(controller) == {"unchecked": {"manual:db"}}
    crash(controller)
    assert "will keep instance manual:db" in controller.run("kill-controller", "local", "-y").stdout
