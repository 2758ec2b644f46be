"""What each past release stored, and what was written against it, works with this one."""

import contextlib
import json
import re
import signal

import pytest
import yaml

from support import eventually, is_running, processes
from support.client import BINARY
from support.clouds import MaasCloud
from support.cluster import Cluster, insist, members_of, own_controller
from support.database import files_holding, last_write, read_tables
from support.filling import EQUAL_WRITES, USER_PASSWORD, fill, keeper_charm
from support.releases import NEXT_BINARY, released, version_of, versions

pytestmark = [pytest.mark.parametrize("release", released()), pytest.mark.timeout(300)]

JUJUD = "/var/lib/juju/tools/machine-0/jujud"
CONTROLLER_MODEL_ID = 1
CRASHES_TO_ROLL_BACK = 3

ONLY_IN_A_CLUSTER = {"controller_node", "late_create"}
# It has a row only from the start of an upgrade to its end, so each upgrade here carries one.
ONLY_IN_AN_UPGRADE = {"controller_upgrade"}

# What an upgrade, or a cloud that keeps failing, changes by itself.
MOVING_COLUMNS = {
    *("agent_version", "version", "attempts", "retry_at", "next_try", "last_error"),
    *("create_lifetime", "appears_by", "awaited"),
    *("search_at", "searches", "cleared", "suspects", "active", "reachable", "voting", "seq"),
}
# A restore moves these on, so that agents take nothing old for new, and that runs hooks.
RESTORED_COLUMNS = {
    *("next", "term", "leader_settings_version", "resolved_serial", "serial", "since"),
    *("force_charm", "resolved", "attempt", "deadline", "applied_profile"),
}

READS = [
    *("status", "machines", "show-machine 0", "show-application keeper", "show-unit keeper/0"),
    *(
        "config keeper",
        "model-config",
        "model-defaults --cloud local",
        "model-constraints",
        "history probe",
    ),
    *("controllers", "show-controller", "models", "show-model", "users", "show-user bob", "whoami"),
    *("clouds -c local", "show-cloud metal -c local", "credentials -c local"),
    *("storage", "storage --filesystem", "show-storage data/0", "storage-pools", "payloads"),
    *("resources keeper", "secrets", "show-secret token --reveal", "disabled-commands"),
    *("actions keeper", "operations", "show-operation 1", "show-task 2", "rollout status probe"),
    *("show-status-log keeper/0", "audit-log"),
]


@contextlib.contextmanager
def using(client, binary):
    before, client.binary = client.binary, binary
    try:
        yield
    finally:
        client.binary = before


@pytest.fixture
def old_binary(release):
    assert version_of(released()[release]) == release
    return released()[release]


@pytest.fixture
def model(client, old_binary):
    """On a full controller of the release. From here on, commands are this binary's."""
    with contextlib.closing(MaasCloud(client)) as maas:
        with using(client, old_binary):
            model = fill(own_controller(client), maas)
        model.probe.forget()
        yield model


def empty_tables(tables):
    return {name for name, rows in tables.items() if not rows}


def is_replaced_by_an_upgrade(table, row):
    """The status of the controller's own machines, and the binary before the previous one."""
    if table == "status":
        return (row["model_id"], row["kind"]) == (CONTROLLER_MODEL_ID, "juju-machine")
    return table == "agent_binary" and row["origin"] == "installed"


def cloud_resource_state(row):
    return "wanted" if row["wanted"] else "releasing" if row.get("kept") else "destroying"


def with_one_table_of_cloud_resources(tables):
    """The rows of 3.6.100, as migration 030 must leave them."""
    tables = dict(tables)
    if "cloud_resource" in tables:
        return tables
    mark = ("model_uuid", "token", "cloud_id", "region", "credential_id")
    of_instances = ("id", "agent_password", "charm_profile", "applied_profile")
    resources = [{key: row[key] for key in mark} for row in tables.pop("late_create")]
    for kind in ("instance", "volume", "profile"):
        for row in tables.pop(kind):
            same = (*mark, "model_id", "name", "provider_id", "condition", "gave_up")
            resource = {key: row[key] for key in same if key in row}
            resource |= {"kind": kind, "owner_id": row["id"], "state": cloud_resource_state(row)}
            if kind == "instance":
                resource["name"] = row["machine"]
                tables.setdefault(kind, []).append({key: row[key] for key in of_instances})
            resources.append(resource)
    return tables | {"cloud_resource": resources}


RENAMED_TABLES = {
    "revision": "edition",
    "revision_resource": "edition_resource",
    "member": "relation_unit",
}


def with_todays_names(tables):
    """The same for migration 040."""

    def column(name):
        return "encrypted" if name == "sealed" else name.replace("revision_id", "edition_id")

    def table(name):
        return RENAMED_TABLES.get(name, name)

    counters = [row | {"name": table(row["name"])} for row in tables["sqlite_sequence"]]
    return {
        table(name): [{column(key): value for key, value in row.items()} for row in rows]
        for name, rows in (tables | {"sqlite_sequence": counters}).items()
    }


def with_tables_of_addresses(tables):
    """The same for migration 045."""
    machines = [dict(row) for row in tables["machine"]]
    devices, addresses = list(tables.get("network_device", [])), list(tables.get("address", []))
    for machine in machines:
        own = {"machine_id": machine["id"]}
        for name, device in json.loads(machine.pop("interfaces", None) or "{}").items():
            devices.append(own | {"name": name, "mac_address": device["mac-address"]})
            addresses += [own | {"device_name": name, "value": v} for v in device["ip-addresses"]]
    return tables | {"machine": machines, "network_device": devices, "address": addresses}


def with_a_table_of_ports(tables):
    """The same for migration 046."""
    units, ports = [dict(row) for row in tables["unit"]], list(tables.get("open_port", []))
    for unit in units:
        for port in json.loads(unit.pop("ports", "[]")):
            ends = {"from_port": port.pop("from"), "to_port": port.pop("to")}
            ports.append({"unit_id": unit["id"]} | port | ends)
    return tables | {"unit": units, "open_port": ports}


def assert_rows_kept(before, directory, ignored=frozenset()):
    """Columns and rows may have been added."""
    after, lost = with_todays_names(read_tables(directory)), []
    before = with_a_table_of_ports(with_tables_of_addresses(before))
    for table, rows in with_todays_names(with_one_table_of_cloud_resources(before)).items():
        for row in rows:
            kept = {k: v for k, v in row.items() if k not in MOVING_COLUMNS | ignored}
            if table == "credential":
                del kept["content"]  # assert_credentials_encrypted reads it
            found = any(kept.items() <= other.items() for other in after.get(table, []))
            if not found and not is_replaced_by_an_upgrade(table, row):
                lost.append(f"{table}: {row}")
    assert not lost, "\n".join(lost)


def assert_credentials_encrypted(model, stored):
    """They read as before, and are in clear only where docs/security.md says."""
    shown = model.controller.run("credentials", "-c", "local", "--show-secrets", "--format", "json")
    contents = [json.loads(row["content"]) for row in stored["credential"]]
    assert contents
    for key in (content["attrs"]["maas-oauth"] for content in contents):
        assert key in shown.stdout
        for path in files_holding(model.controller.directory, key):
            assert re.search(r"^(state\.db\.previous$|replaced/)|(^|/)raft/", path)


def keys_of(value, path=""):
    """The path of every key that has a value, with that value's type."""
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in keys_of(item, f"{path}/{name}")}
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, f"{path}[]")}
    return set() if value in (None, "") else {f"{path}: {type(value).__name__}"}


def printed_keys(model):
    outputs = {read: model.run(*read.split(), "--format", "json").stdout for read in READS}
    return keys_of({read: json.loads(output) for read, output in outputs.items()})


def assert_silent(model, directory):
    """Even while hooks write equal values. The cloud that is gone is tried less and less often."""
    model.probe.script("keeper", "update-status", EQUAL_WRITES)
    model.run("model-config", "update-status-hook-interval=100ms")
    model.wait()
    log = model.debug_log()

    def two_hooks_write_nothing():
        before = last_write(directory)
        begun = len(model.probe.records("keeper/0", "update-status"))
        model.probe.wait_for("keeper/0", "update-status", begun + 3)
        return last_write(directory) == before

    eventually(two_hooks_write_nothing)
    assert model.debug_log() == log
    model.run("model-config", "--reset", "update-status-hook-interval")
    model.wait()
    assert {hook.name for hook in model.probe.records()} == {"update-status"}
    model.probe.forget()


def assert_units_work(model, text):
    """Their agents remember what they had done, and read what was stored."""
    model.probe.forget()
    model.run("config", "keeper", f"text={text}")
    model.wait()
    assert model.probe.hooks("keeper/0") == ["config-changed"]
    script = """
        config-get text; state-get kept; leader-get key; cat $(resource-get site); echo
        secret-get $(secret-ids) own; storage-list
        relation-get -r $(relation-ids peers) key keeper/0
    """
    expected = [text, "yes", "value", "site", "key", "data/0", "value"]
    assert model.exec("keeper/0", script).split() == expected
    assert model.json("run", "keeper/0", "report")["keeper/0"]["results"]["answer"] == "42"
    assert "second" in model.run("show-secret", "token", "--reveal").stdout


def assert_commands_work(model):
    home = model.client.home
    refreshed = model.run("refresh", "keeper", "--path", keeper_charm(home, edition="2"))
    assert "adding endpoint" not in refreshed.stderr
    model.deploy("probe", "later", "--to", 0)
    model.run("integrate", "later:in", "probe:out")
    model.run("add-unit", "later")
    model.wait()
    assert model.exec("keeper/0", "cat edition") == "2"
    assert "later/1" in model.run("status").stdout
    assert "later" in model.run("remove-application", "later", "--dry-run").stdout
    model.run("remove-application", "later", "--no-prompt")
    model.wait()
    assert set(model.status()["applications"]) == {"keeper", "probe", "probe-sub"}


def roll_back_machine_0(model):
    """A new agent that dies three times in its first minute gives way to the old one."""
    exe = f"/proc/{model.supervisor_pid(0)}/exe"
    eventually(lambda: model.machine_path(0, JUJUD).samefile(exe), "a new supervisor")
    for _ in range(CRASHES_TO_ROLL_BACK):
        agent = model.agent_pid(0)
        processes.send_signal(agent, signal.SIGALRM)  # SIGKILL is not held against it
        eventually(lambda: not is_running(agent))  # noqa: B023
    eventually(lambda: "machine 0 has rolled back" in model.run("why", 0).stdout)
    model.run("upgrade-model", "--abort")
    model.wait()


@pytest.mark.slow
def test_an_old_agent_does_not_pass_over_a_binding(client, old_binary):
    with using(client, old_binary):
        model = own_controller(client).model()
        model.deploy("probe")
        model.wait()
    model.run("upgrade-controller", "--build-agent")
    model.run("add-space", "back")
    model.probe.forget()
    model.run("bind", "probe", "out=back", "--force")
    assert "cannot give a charm the addresses of a bound space" in model.fails("wait").stderr

    model.run("upgrade-model")
    model.wait()
    assert model.probe.hooks("probe/0") == ["config-changed"]


def test_a_controller_is_upgraded_rolled_back_and_restored(model, release, old_binary):
    client, directory = model.client, model.controller.directory
    old, new = f"{release}.1", f"{version_of(BINARY)}.1"
    with using(client, old_binary):
        model.run("create-backup", "--filename", "old.tar.gz")
        promised = printed_keys(model)
    stored = read_tables(directory)
    assert empty_tables(stored) == ONLY_IN_A_CLUSTER | ONLY_IN_AN_UPGRADE

    model.run("upgrade-controller", "--build-agent")
    model.wait()
    assert_rows_kept(stored, directory)
    assert_credentials_encrypted(model, stored)
    assert model.probe.records() == []
    assert promised - printed_keys(model) == set()
    assert_silent(model, directory)

    assert set(versions(model).values()) == {old}
    assert_units_work(model, "old-agents")
    as_ubuntu = ("exec", "--machine", 0, "--user", "ubuntu", "echo $USER")
    refused = model.fails(*as_ubuntu)
    assert refused.stdout == "" and "cannot run a command as another user" in refused.stderr
    with using(client, old_binary):
        assert promised - printed_keys(model) == set()
        assert_commands_work(model)

    model.probe.forget()
    model.run("upgrade-model")
    model.wait()
    assert set(versions(model).values()) == {new}
    assert model.probe.records() == []
    assert_units_work(model, "new-agents")
    assert model.exec("keeper/0", "network-get peers --egress-subnets").strip().endswith("/32")
    assert model.run(*as_ubuntu).stdout == "ubuntu\n"

    roll_back_machine_0(model)
    assert versions(model)["0"] == old
    assert {hook.name for hook in model.probe.records()} <= {
        *("config-changed", "report", "leader-settings-changed")
    }
    assert_units_work(model, "rolled-back")

    # The backup brings its own binary back, and the container's agent stays ahead of it.
    preview = model.run("restore-backup", "old.tar.gz", "--dry-run").stdout
    assert "~ change unit default:keeper/0\n    change: 5 -> 1\n" in preview
    model.run("restore-backup", "old.tar.gz")
    model.wait()
    model.run("upgrade-controller", "--agent-binary", NEXT_BINARY)
    model.wait()
    assert_rows_kept(stored, directory, RESTORED_COLUMNS)
    assert_credentials_encrypted(model, stored)
    assert_units_work(model, "restored")

    model.run("logout", "--force")
    model.run("login", "-u", "bob", stdin=f"{USER_PASSWORD}\n")
    assert "keeper/0" in client.run("status", "-m", "admin/default").stdout


def test_this_command_works_with_the_releases_controller(model):
    assert_commands_work(model)
    (model.client.home / "site.yaml").write_text("applications: {probe: {charm: probe}}")
    differences = yaml.safe_load(model.run("diff-bundle", "./site.yaml").stdout)
    assert differences["applications"]["keeper"] == {"missing": "bundle"}
    assert "upgrade-controller" in model.controller.fails("download-backup", "any").stderr


def test_a_cluster_is_upgraded_and_fails_over(model, old_binary):
    controller = model.controller
    with using(model.client, old_binary):
        cluster = Cluster(controller)
        # A takeover is what makes the records of creates that may yet finish.
        cluster.await_whole()[0].crash()
        cluster.await_whole(down=1)
        insist(controller, "start-controller")
        directory = cluster.await_whole()[0].directory
        insist(model, "wait")
    model.probe.forget()
    stored = read_tables(directory)
    assert empty_tables(stored) == ONLY_IN_AN_UPGRADE

    # The next release has this one's migrations, and then rebuilds a table.
    model.run("upgrade-controller", "--agent-binary", NEXT_BINARY, timeout=180)
    new = f"{version_of(NEXT_BINARY)}.1"
    eventually(lambda: {m.get("version") for m in members_of(controller).values()} == {new})

    # The member that takes over has only the rows that were replicated.
    cluster.await_whole()[0].crash()
    directory = cluster.await_whole(down=1)[0].directory
    insist(model, "wait")
    assert_rows_kept(stored, directory)
    assert_credentials_encrypted(model, stored)
    assert model.probe.records() == []
    assert_silent(model, directory)
    assert_units_work(model, "clustered")


@pytest.mark.slow
@pytest.mark.parametrize("agents", ["old", "new"])
def test_the_releases_backup_calls_off_a_removal(client, old_binary, agents):
    with using(client, old_binary):
        model = own_controller(client).model()
        model.run("model-config", "automatically-retry-hooks=false")
        model.deploy("probe")
        model.wait()
        model.run("create-backup", "--filename", "old.tar.gz")
    if agents == "new":
        model.run("upgrade-controller", "--build-agent")
        model.run("upgrade-model")
    model.probe.fail("probe", "remove")
    model.run("remove-application", "probe", "--no-prompt")
    assert "remove hook failed" in model.fails("wait").stderr

    model.probe.forget()
    model.run("restore-backup", "old.tar.gz")
    model.wait()
    if agents == "old":
        model.run("upgrade-controller", "--build-agent")
        model.run("upgrade-model")
        model.wait()
    assert "remove" not in model.probe.hooks("probe/0")
    assert "start" in model.probe.hooks("probe/0")
    assert model.unit("probe/0")["workload-status"]["current"] == "active"
