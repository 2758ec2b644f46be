"""High availability on the local cloud. bench/failover.py plays many more rounds of faults."""

import contextlib
import json
import os
import signal
import ssl
import sys
import tarfile
import threading

import pytest

from fakes.gateway import before
from support import Rpc, Traffic, endpoint, eventually, fetch, raw, without_aio
from support.client import BINARY
from support.clouds import MaasCloud, instance_of
from support.cluster import Cluster, members_of, own_controller
from support.failover import arena
from support.releases import NEXT_BINARY, version_of, versions
from support.replacing import Plan, workshop

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
def model(client):
    return own_controller(client).model()


def agent_conf(model, machine):
    return model.machine_path(machine, f"/var/lib/juju/agents/machine-{machine}/agent.conf")


def agent_addresses(model, machine):
    return set(json.loads(agent_conf(model, machine).read_text())["api-addresses"])


def test_a_host_that_cannot_run_dqlite_keeps_its_single_controller(client):
    client.launcher = [sys.executable, "-I", without_aio.__file__]
    controller = own_controller(client)
    for flags in (["--dry-run"], []):
        assert "io_setup" in controller.fails("enable-ha", *flags).stderr
    controller.run("stop-controller")
    controller.run("start-controller")
    assert list(members_of(controller)) == ["0"]


@pytest.mark.each_user
def test_a_controller_becomes_a_cluster_and_outlives_its_first_member(model):
    controller = model.controller
    model.deploy("web")
    model.deploy("probe")
    model.run("add-secret", "token", "value=s3cret")
    model.run("grant-secret", "token", "probe")
    model.wait()
    model.probe.forget()

    preview = controller.run("enable-ha", "--dry-run").stdout
    assert "machine 2" in preview and "controller_node 2" in preview and "(null)" not in preview
    assert list(members_of(controller)) == ["0"]
    with Traffic(endpoint(model.unit("web/0"))):
        said = controller.run("enable-ha").stdout
        assert said == "maintaining machines: 0\nadding machines: 1, 2\n"
        assert controller.run("enable-ha").stdout == "maintaining machines: 0, 1, 2\n"
        cluster = Cluster(controller)
        first, *others = sorted(cluster.await_whole(), key=lambda member: member.machine)
        addresses = {member.address for member in (first, *others)}
        assert set(controller.client_file("controllers.yaml")["api-endpoints"]) == addresses
        eventually(lambda: agent_addresses(model, 0) == addresses, "the agent to learn them")

        first.crash()
        cluster.await_whole(down=1)
        model.run("wait")
        assert model.probe.records() == []

    assert members_of(controller)["0"]["ha-status"] == "down, lost connection"
    assert "controller 0 is not answering" in controller.model("controller").run("why").stdout
    assert controller.address != first.address

    # Numbers carry on, a stored charm is there, and the secrets' key has come along.
    model.run("add-unit", "web")
    model.run("wait")
    assert model.unit("web/1")["machine"] == "2"
    assert fetch(endpoint(model.unit("web/1"))) == "Hello from web/1"
    (secret,) = model.json("show-secret", "token", "--reveal").values()
    assert secret["content"]["Data"] == {"value": "s3cret"}

    controller.run("stop-controller")
    assert "is not running" in model.fails("status").stderr
    controller.run("start-controller")
    cluster.await_whole()
    model.run("wait")
    controller.run("destroy-controller", "local", "--destroy-all-models", "--no-prompt")
    assert not controller.directory.exists() and model.client.sandboxes() == []


def test_bad_requests_change_nothing(controller):
    for args, complaint in [
        (("-n", 2), "3 or 5 members, not 2"),
        (("-n", -3), "3 or 5 members, not -3"),
        (("--to", "1"), "there is no --to"),
        (("--to", "1,2,3"), "--to names 3 machines, but the cluster lacks 2"),
        (("--constraints", "mem=lots"), "mem"),
    ]:
        assert complaint in controller.fails("enable-ha", *args).stderr
    assert list(members_of(controller)) == ["0"]


@pytest.mark.skipif(os.geteuid() != 0, reason="a network namespace with nftables needs root")
def test_faults_lose_no_write_and_double_nothing(client):
    with arena(client) as ring:
        for fault, of_active in [
            ("killed", True),
            ("frozen", True),
            ("partitioned", True),
            ("partitioned", False),
        ]:
            assert ring.play(fault, of_active).writes > 0


def test_a_member_is_replaced_and_another_lost_at_once_and_no_command_notices(client):
    with workshop(client) as shop:
        shop.play(Plan(True, replaces_dead=False, loss="killed", loses_active=True, moment=0.3))
        shop.play(Plan(False, replaces_dead=True, loss="crashed", loses_active=True, moment=0))


def test_members_end_the_same_however_fast_the_commands_come(model):
    controller, own = model.controller, model.controller.model("controller")
    for args in [
        ("enable-ha", "--no-wait"),
        ("remove-machine", "0", "--no-prompt"),
        ("enable-ha", "--no-wait", "-n", 5),
        ("remove-machine", "1", "2", "--no-prompt"),
    ]:
        own.run(*args)
    own.fails("enable-ha", "--to", "2")
    assert own.run("enable-ha").stdout == "maintaining machines: 3, 4, 5\n"
    assert list(members_of(controller)) == ["3", "4", "5"]
    assert len(controller.client_file("controllers.yaml")["api-endpoints"]) == 3


@pytest.mark.slow
def test_a_member_that_missed_lines_serves_the_whole_log(model):
    model.deploy("probe")
    model.wait()
    cluster = Cluster(model.controller)
    active, present, absent = cluster.await_whole()
    absent.crash()
    log = f"logs/{model.uuid}.log"

    def await_copy(member, line):
        eventually(lambda: f'"{line} ' in (member.directory / log).read_text(), "the copy")

    for batch in range(3):
        model.exec("probe/0", f"for i in $(seq 40); do juju-log {batch}-$i $(seq 5000); done")
        await_copy(present, f"{batch}-40")
    expected = model.debug_log()

    model.run("start-controller")
    cluster.await_whole()
    await_copy(absent, "2-40")

    # Whichever takes over lacks lines that the store has dropped.
    for member in (absent, present):
        (member.directory / log).write_text("")
    active.crash()
    cluster.await_whole(down=1)
    model.run("start-controller")
    assert model.debug_log().startswith(expected)


@pytest.mark.slow
def test_commands_leave_a_member_that_freezes_under_them(model, make_charm):
    cluster = Cluster(model.controller)
    active = cluster.await_whole()[0]
    charm = make_charm(files={"ballast": os.urandom(40 << 20)}, hooks={"start": "juju-log up"})
    with (
        model.start("wait-for", "application", "tiny") as waiter,
        model.start("debug-log", "--tail", "--include-module", "unit") as follower,
        model.start("deploy", charm) as deployer,
    ):
        eventually(lambda: active.files("uploads"), "the upload to begin", 90)
        with active.frozen():
            assert deployer.communicate(timeout=50) and deployer.returncode == 0
            assert follower.stdout.readline().endswith("juju-log up\n")
            model.exec("tiny/0", "status-set active")
            assert waiter.communicate(timeout=30) and waiter.returncode == 0
        follower.kill()
    assert model.status()["applications"]["tiny"]["charm-rev"] == 0


def test_without_a_majority_commands_say_so_and_workloads_run_on(model):
    model.deploy("web")
    model.wait()
    cluster = Cluster(model.controller)
    _, *standbys = cluster.await_whole()
    with Traffic(endpoint(model.unit("web/0"))):
        for member in standbys:
            member.crash()
        with model.start("config", "web", "greeting=Lost") as change:
            complaint = eventually(lambda: model.run("status", check=False).stderr, "a refusal")
            assert "no majority of the cluster's controllers" in complaint
            assert "majority" in change.communicate(timeout=60)[1] and change.returncode == 1
        model.run("start-controller")
        model.run("config", "web", "greeting=Back")
        model.run("wait")
    assert fetch(endpoint(model.unit("web/0"))) == "Back from web/0"


def test_a_deposed_member_answers_nothing_when_it_wakes(model):
    cluster = Cluster(model.controller)
    deposed = cluster.await_whole()[0]
    path = f"/model/{model.uuid}/api"
    reader, writer = (Rpc(deposed.address, model.controller.ca_cert, path) for _ in range(2))
    for rpc in (reader, writer):
        rpc.login("user-admin", model.controller.password)

    with deposed.frozen():
        model.run("model-config", "logging-config=<root>=DEBUG")
        read = reader.send("ModelConfig.ModelGet")
        write = writer.send("MachineManager.AddMachines", {"params": [{}]})
    for rpc, request in [(reader, read), (writer, write)]:
        with pytest.raises(ConnectionError):
            rpc.reply(request)
    cluster.await_whole()
    assert model.status()["machines"] == {}


def test_files_reach_a_majority_first_and_the_rest_later(model, make_charm):
    cluster = Cluster(model.controller)
    active, present, absent = cluster.await_whole()
    absent.crash()
    cluster.await_whole(down=1)

    # The upload goes through a standby.
    entry = model.client.data / "controllers.yaml"
    swapped = (
        entry.read_text().replace(active.address, "@").replace(present.address, active.address)
    )
    entry.write_text(swapped.replace("@", present.address))
    model.deploy(make_charm(hooks={"start": "status-set active here"}))
    assert len(present.files("blobs")) == 1 and absent.files("blobs") == set()

    active.crash()
    model.run("start-controller")
    active, standby, _ = cluster.await_whole()
    eventually(lambda: absent.files("blobs") == present.files("blobs"), "the charm to spread")
    model.run("wait")
    assert model.unit("tiny/0")["workload-status"]["message"] == "here"

    # An active member that lacks a file fetches it.
    (blob,) = active.files("blobs")
    (active.directory / "blobs" / blob).unlink()
    standby.crash()
    eventually(lambda: active.files("blobs") == {blob}, "the charm to come back")


def test_members_are_replaced_added_and_removed(model):
    controller, own = model.controller, model.controller.model("controller")
    model.run("add-machine")
    cluster = Cluster(controller)
    first, second, _ = sorted(cluster.await_whole(), key=lambda member: member.machine)
    first.crash()
    cluster.await_whole(down=1)

    refusal = own.fails("remove-machine", second.machine, "--no-prompt").stderr
    assert "first remove those that are down" in refusal
    own.run("remove-machine", "0", "--force", "--no-prompt")
    controller.run("enable-ha", "-n", 5)
    cluster.size = 5
    members = cluster.await_whole()
    assert {member.machine for member in members} == {"1", "2", "3", "4", "5"}
    assert "to shrink it" in controller.fails("enable-ha", "-n", 3).stderr

    # The active one hands over before it goes.
    leaving, staying = members[:2], members[2:]
    own.run("remove-machine", *(member.machine for member in leaving), "--no-prompt")
    cluster.size = 3
    assert {m.machine for m in cluster.await_whole()} == {m.machine for m in staying}
    own.run("wait")
    assert not any(member.directory.exists() for member in leaving)
    votes = {n: m["controller-member-status"] for n, m in own.status()["machines"].items()}
    assert votes == {member.machine: "has-vote" for member in staying}

    controller.run("stop-controller")
    controller.run("start-controller")
    model.run("wait")
    assert agent_addresses(model, 0) == {member.address for member in staying}
    assert not (controller.directory / "raft").exists()


def test_an_agent_that_missed_every_replacement_is_given_the_addresses_by_hand(model):
    own = model.controller.model("controller")
    model.run("add-machine")
    model.wait()
    agent = model.agent_pid(0)
    os.kill(agent, signal.SIGSTOP)
    try:
        own.run("enable-ha")
        own.run("remove-machine", "0", "--no-prompt")
        addresses = [member.address for member in Cluster(model.controller).await_whole()]
        assert agent_addresses(model, 0).isdisjoint(addresses)
        conf = agent_conf(model, 0)
        conf.write_text(json.dumps(json.loads(conf.read_text()) | {"api-addresses": addresses}))
    finally:
        os.kill(agent, signal.SIGKILL)
    assert model.run("exec", "--machine", "0", "echo found").stdout == "found\n"


def test_a_cluster_is_restored_as_one_controller_and_grows_again(model, tmp_path):
    controller = model.controller
    model.deploy("probe", "--config", "text=saved")
    model.wait()
    cluster = Cluster(controller)
    active, *others = cluster.await_whole()
    stored = controller.run("create-backup", "--no-download").stderr.split()[-1]
    active.crash()
    controller.run("download-backup", stored, "--filename", tmp_path / "stored.tar.gz")
    assert tarfile.is_tarfile(tmp_path / "stored.tar.gz")
    eventually(lambda: not any(any(m.directory.glob("backups/*")) for m in others), "its removal")
    cluster.await_whole(down=1)
    archive = tmp_path / "backup.tar.gz"
    controller.run("create-backup", "--filename", archive)
    model.run("config", "probe", "text=later")

    controller.run("restore-backup", archive)
    assert list(members_of(controller)) == ["0"]
    assert len(controller.client_file("controllers.yaml")["api-endpoints"]) == 1
    assert model.run("config", "probe", "text").stdout.strip() == "saved"
    Cluster(controller).await_whole()
    model.run("add-unit", "probe")
    model.run("wait")
    assert len(model.units()) == 2


def test_a_cluster_that_has_replaced_its_first_member_is_restored_where_agents_seek_it(model):
    controller = model.controller
    model.deploy("probe")
    model.wait()
    controller.run("create-backup", "--filename", "single.tgz")
    Cluster(controller).await_whole()
    plan = controller.model("controller").run("remove-machine", 0, "--force", "--no-prompt")
    assert "will destroy instance" not in plan.stdout
    Cluster(controller).await_whole()
    model.exec("probe/0", "juju-log unknown-to-the-first-member")
    eventually(lambda: "unknown-to-the-first-member" in model.debug_log())
    model.run("add-machine")
    preview = controller.run("restore-backup", "single.tgz", "--dry-run").stdout
    assert "its 3 members become one controller" in preview

    assert "WARNING" not in controller.run("restore-backup", "single.tgz").stderr
    model.wait()
    (address,) = controller.client_file("controllers.yaml")["api-endpoints"]
    (machine,) = controller.model("controller").status()["machines"].values()
    assert address.startswith(machine["dns-name"] + ":")
    assert "unknown-to-the-first-member" in model.debug_log()
    assert "created machine 1002" in model.run("add-machine").stderr


def test_members_upgrade_one_at_a_time_and_a_bad_binary_reaches_only_one(model):
    controller = model.controller
    old, new = version_of(BINARY), f"{version_of(NEXT_BINARY)}.1"
    model.deploy("probe")
    model.wait()
    model.probe.forget()
    cluster = Cluster(controller)
    active, early, late = cluster.await_whole()

    def member_versions():
        return [members_of(controller)[m.machine]["version"] for m in (active, early, late)]

    (early.directory / "crash-at-start").touch()
    failure = model.fails("upgrade-controller", "--agent-binary", NEXT_BINARY).stderr
    assert f"controller {early.machine}: the new controller was killed by SIGABRT" in failure
    assert member_versions() == [old, old, old]

    # With one member on the new binary, the schema stays, and an old member serves.
    (early.directory / "crash-at-start").rename(late.directory / "crash-at-start")
    model.fails("upgrade-controller", "--agent-binary", NEXT_BINARY)
    assert member_versions() == [old, new, old]
    active.crash()
    assert cluster.await_whole(down=1)[0].machine == late.machine
    refusal = model.fails("upgrade-controller", "--agent-binary", NEXT_BINARY).stderr
    assert f"controller {active.machine} is not a working member" in refusal

    (late.directory / "crash-at-start").unlink()
    controller.run("start-controller")
    cluster.await_whole()
    model.run("upgrade-juju", "--agent-binary", NEXT_BINARY, timeout=180)
    eventually(lambda: member_versions() == [new, new, new], "every member to be seen")
    assert set(versions(model).values()) == {new}

    # The migrated rows are what the next member loads.
    cluster.await_whole()[0].crash()
    cluster.await_whole(down=1)
    model.run("wait")
    assert model.probe.records() == []


def test_a_deposed_members_late_create_is_found_by_its_token_and_removed(client):
    with contextlib.closing(MaasCloud(client)) as cloud:
        controller = own_controller(client)
        cloud.add_to(controller, cloud.name, cloud.maas.url, cloud.key)
        model = cloud.model(controller)
        cloud.add_strangers(model)
        cluster = Cluster(controller)
        deposed = cluster.await_whole()[0]
        arrived, resume = threading.Event(), threading.Event()
        held = cloud.gateway.inject(
            cloud.create_request, before(lambda: (arrived.set(), resume.wait()))
        )

        model.run("add-machine")
        assert arrived.wait(30)
        with deposed.frozen():
            cluster.await_whole(down=1)
            recorded = instance_of(model)
            resume.set()
            eventually(lambda: [step for step, _ in cloud.maas.changes].count("allocate") == 2)
        eventually(lambda: any(step == "release" for step, _ in cloud.maas.changes), "the sweep")
        assert held.hits == 1
        cloud.assert_holds(recorded)


def test_only_members_may_use_the_members_routes(model):
    controller = model.controller
    member = Cluster(controller).await_whole()[0]
    conf = json.loads((member.directory / "controller.conf").read_text())
    headers = {"Geas-Cluster": conf["cluster"], "Geas-Node": "2", "Content-Length": "2"}
    headers |= raw.basic_auth("user-admin", controller.password)
    request = raw.request_head("POST", "/cluster/status", headers) + b"{}"

    with raw.dial_tls(controller) as connection:
        connection.sendall(request)
        assert raw.read_reply(connection).status == 401

    # Neither no certificate nor a server's will do.
    for chain in [None, (member.directory / "server.crt", member.directory / "server.key")]:
        context = ssl.create_default_context(cadata=controller.ca_cert)
        context.check_hostname = False
        if chain:
            context.load_cert_chain(*chain)
        connection = context.wrap_socket(raw.dial(controller), server_hostname="geas-member")
        # In TLS 1.3 the verdict comes after the client's side of the handshake.
        with connection, pytest.raises(ssl.SSLError, match=r"_REQUIRED|UNSUPPORTED_CERTIFICATE"):
            connection.recv(1)
