"""The replies of a model's facades: their keys, their empty values, and how each call fails."""

import base64
import json
from typing import Any

import yaml

from ..stage import Stage

JAMMY = {"name": "ubuntu", "channel": "22.04/stable"}
LOCAL = {"source": "local", "architecture": "amd64", "base": JAMMY}
HUB = {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": JAMMY}
ON_0 = [{"scope": "#", "directive": "0"}]
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ana"
OPTIONS = {
    "text": {"type": "string", "default": "d", "description": "some text"},
    "count": {"type": "int"},
    "flag": {"type": "boolean", "default": False},
}
ACTIONS = {"greet": {"description": "greets", "params": {"name": {"type": "string"}}}}
BLOB = {"blob": {"type": "file", "filename": "blob.txt", "description": "a blob"}}


def entities(*tags: str) -> Any:
    return {"entities": [{"tag": tag} for tag in tags]}


def each(s: Stage, method: str, key: str, *items: Any, **others: Any) -> None:
    """One call for each item, since a bad one may fail the whole call."""
    for item in items:
        s.api(method, {key: [item], **others})


def tagged(s: Stage, method: str, *tags: str) -> None:
    each(s, method, "entities", *({"tag": tag} for tag in tags))


def set_up(s: Stage) -> None:
    s.scrub(r'(?<="pending-ids": \[")[^"]*', "<id>")
    s.scrub(r'(?<="size": )\d{4,}', "0")
    s.scrub(r'(?<="trust": {"default": false, "description": ")[^"]*', "<text>")
    s.scrub(r'(?<="instance-key": ")[^"]*', "<key>")
    s.scrub(r'"[^"]*id_ed25519\)?"', '"<own key>"')
    s.machines(1)
    s.charm(
        "a",
        {"greet": "action-log hello; action-set said=hi"},
        {"actions.yaml": yaml.safe_dump(ACTIONS)},
        options=OPTIONS,
        provides={"db": {"interface": "sql"}},
        peers={"ring": {"interface": "ring"}},
        storage={"data": {"type": "filesystem", "multiple": {"range": "0-2"}}},
        resources=BLOB,
    )
    s.charm("b", requires={"db": {"interface": "sql"}})
    s.charm(
        "sub", subordinate=True, requires={"host": {"interface": "juju-info", "scope": "container"}}
    )
    blob = s.hub.add_resource("shop", "blob", b"blob", "blob.txt")
    s.hub.publish(s.charm("shop", resources=BLOB), resources={"blob": blob})
    (s.home / "blob.txt").write_text("blob")
    s.do("deploy ./a.charm --to 0 --resource blob=./blob.txt --storage data=rootfs,1,10M")
    s.do("deploy ./b.charm --to 0")
    s.do("deploy ./sub.charm")
    s.settle()


def empty_requests(s: Stage) -> None:
    for method in """
        Action.Actions Action.ApplicationsCharmsActions Action.Cancel
        Action.ListOperations Action.Operations Annotations.Get Annotations.Set
        Application.AddUnits Application.AddRelation Application.ApplicationsInfo
        Application.CharmConfig Application.Deploy Application.DestroyApplication
        Application.DestroyUnit Application.Get Application.GetConstraints Application.Leader
        Application.ResolveUnitErrors Application.SetConfigs Application.UnitsInfo
        Application.UnsetApplicationsConfig Block.List Charms.CheckCharmPlacement
        Charms.ResolveCharms Client.StatusHistory MachineManager.AddMachines
        MachineManager.DestroyMachineWithParams MachineManager.RetryProvisioning
        ModelConfig.GetModelConstraints ModelConfig.ModelSet ModelConfig.ModelUnset
        ModelConfig.SLALevel Resources.ListResources SSHClient.PublicAddress SSHClient.Proxy
        Secrets.CreateSecrets Secrets.ListSecrets Storage.ListPools Storage.ListStorageDetails
        Storage.StorageDetails
    """.split():  # noqa: SIM905
        s.api(method)
    s.api("Application.Nothing", version=20)


def charms(s: Stage) -> None:
    urls = sorted(s.api("Charms.List", {"names": ["a"]})["charm-urls"])
    s.api("Charms.List", {"names": ["nope"]})
    for url in (*urls, "local:sub-0", "local:nope-1", "ch:amd64/nope-1"):
        s.api("Charms.CharmInfo", {"url": url})
        s.api("Charms.IsMetered", {"url": url})
    placements = [{"application": name, "charm-url": "ch:amd64/shop-1"} for name in ("a", "nope")]
    s.api("Charms.CheckCharmPlacement", {"placements": placements})
    origin = HUB | {"risk": "stable"}
    s.api("Charms.ResolveCharms", {"resolve": [{"reference": "ch:shop", "charm-origin": origin}]})
    pinned = origin | {"revision": 1}
    s.api("Charms.AddCharm", {"url": "ch:amd64/shop-1", "charm-origin": pinned})
    wanted = {"charm-url": "ch:amd64/shop-1", "charm-origin": origin}
    each(s, "Charms.ListCharmResources", "entities", wanted)
    each(s, "Charms.GetDownloadInfos", "entities", wanted)


def reading_applications(s: Stage) -> None:
    for name in ("a", "sub", "nope", ""):
        s.api("Application.Get", {"application": name})
        s.api("Application.GetCharmURLOrigin", {"application": name})
        s.api("Application.CharmRelations", {"application": name})
        each(s, "Application.CharmConfig", "args", {"application": name, "branch": "master"})
    tags = ("application-a", "application-sub", "application-nope", "unit-a-0", "nonsense")
    for method in ("ApplicationsInfo", "GetConstraints", "GetConfig"):
        tagged(s, f"Application.{method}", *tags)
    for tag in tags:
        s.api("Application.Leader", {"tag": tag})
    tagged(s, "Application.UnitsInfo", "unit-b-0", "unit-a-9", "unit-nope-0", "application-a", "")
    tagged(s, "Resources.ListResources", *tags)
    tagged(s, "Action.ApplicationsCharmsActions", *tags)


def changing_applications(s: Stage) -> None:
    each(
        s,
        "Application.SetConfigs",
        "Args",
        {"application": "a", "config": {"count": "2"}},
        {"application": "a", "config": {"count": "many"}},
        {"application": "a", "config": {"nope": "1"}},
        {"application": "a", "config": {"trust": "perhaps"}},
        {"application": "a", "config-yaml": "other: {count: 1}"},
        {"application": "nope", "config": {"count": "1"}},
    )
    each(
        s,
        "Application.UnsetApplicationsConfig",
        "Args",
        *({"application": a, "options": [o]} for a, o in (("a", "text"), ("a", "x"), ("x", "x"))),
    )
    for name in ("b", "sub", "nope"):
        s.api("Application.SetConstraints", {"application": name, "constraints": {"arch": "amd64"}})
        s.api("Application.Expose", {"application": name})
        s.api("Application.Unexpose", {"application": name})
        s.api(
            "Application.SetCharm",
            {"application": name, "charm-url": "local:nope-1", "charm-origin": LOCAL},
        )
    cidrs = {"expose-to-cidrs": ["192.0.2.0/24"]}
    for exposed in (
        {"db": cidrs},
        {"x": cidrs},
        {"db": {"expose-to-cidrs": ["x"]}},
        {"db": {"expose-to-spaces": ["x"]}},
    ):
        s.api("Application.Expose", {"application": "a", "exposed-endpoints": exposed})
    tagged(s, "Application.ApplicationsInfo", "application-a")
    for endpoint in ("x", "ring", "db"):
        s.api("Application.Unexpose", {"application": "a", "exposed-endpoints": [endpoint]})
    for name, bindings in (
        ("a", {"db": "alpha"}),
        ("a", {"x": "alpha"}),
        ("a", {"db": "x"}),
        ("x", {}),
    ):
        item = {"application-tag": f"application-{name}", "bindings": bindings}
        each(s, "Application.MergeBindings", "args", item)
    for name, count in (("a", 0), ("nope", 1), ("sub", 1)):
        s.api("Application.AddUnits", {"application": name, "num-units": count})
    for tag in ("unit-a-0", "unit-a-9", "machine-0"):
        s.api("Application.ResolveUnitErrors", {"tags": entities(tag)})
    s.api("Application.ResolveUnitErrors", {"all": True})
    each(s, "Application.ScaleApplications", "applications", {"application-tag": "application-a"})
    deploy = {"charm-url": "local:b-0", "charm-origin": LOCAL, "num-units": 0}
    each(
        s,
        "Application.Deploy",
        "applications",
        deploy | {"application": "c"},
        deploy | {"application": "c"},
        deploy | {"application": "Bad!"},
        deploy | {"application": "d", "charm-url": "local:nope-1"},
        deploy | {"application": "d", "config": {"x": "1"}},
        deploy
        | {"application": "d", "num-units": 1, "placement": [{"scope": "#", "directive": "9"}]},
        deploy | {"application": "d", "charm-url": "local:sub-0", "num-units": 1},
    )
    shop = {"CharmName": "shop", "base": JAMMY, "num-units": 0}
    each(s, "Application.DeployFromRepository", "Args", shop | {"DryRun": True}, shop, shop)
    s.api("Application.Get", {"application": "shop"})
    s.api("Application.GetCharmURLOrigin", {"application": "shop"})
    tagged(s, "Application.ApplicationsInfo", "application-shop")
    tagged(s, "Resources.ListResources", "application-shop")
    s.api(
        "Application.SetCharm",
        {"application": "c", "charm-url": "local:b-0", "charm-origin": LOCAL},
    )
    s.api("Application.AddUnits", {"application": "c", "num-units": 1, "placement": ON_0})


def resources(s: Stage) -> None:
    blob = {"name": "blob", "type": "file", "path": "blob.txt", "origin": "upload", "revision": 0}
    for tag, resource in (("application-a", blob), ("x", blob), ("application-a", {"name": "x"})):
        pending = {"tag": tag, "url": "local:a-0", "charm-origin": LOCAL, "resources": [resource]}
        s.api("Resources.AddPendingResources", pending)


def relations(s: Stage) -> None:
    for endpoints in (["b", "a"], ["a", "b"], ["a", "nope"], ["a:x", "b"], ["b", "c"], ["a"]):
        s.api("Application.AddRelation", {"endpoints": endpoints})
    s.settle()
    tagged(s, "Application.UnitsInfo", "unit-b-0")
    for params in ({"endpoints": ["a", "c"]}, {"endpoints": ["a", "nope"]}, {"relation-id": 99}):
        s.api("Application.DestroyRelation", params)


def annotations(s: Stage) -> None:
    tags = ("application-a", "machine-0", "unit-a-0", "application-x", "user-admin", "nonsense")
    each(
        s,
        "Annotations.Set",
        "annotations",
        *({"entity": t, "annotations": {"k": "v"}} for t in tags),
    )
    each(s, "Annotations.Set", "annotations", {"entity": "unit-b-0", "annotations": {"a.b": "v"}})
    tagged(s, "Annotations.Get", *tags, "application-b")


def actions(s: Stage) -> None:
    greet = {"receiver": "unit-a-0", "name": "greet"}
    each(s, "Action.EnqueueOperation", "actions", greet | {"parameters": {"name": "x"}})
    s.settle()
    each(
        s,
        "Action.EnqueueOperation",
        "actions",
        greet | {"name": "nope"},
        greet | {"receiver": "unit-b-0"},
        greet | {"receiver": "unit-a-9"},
        greet | {"receiver": "nonsense"},
        greet | {"parameters": {"name": 1}},
    )
    listed = s.api("Action.ListOperations", {"actions": ["greet"], "status": ["completed"]})
    operation = listed["results"][0]
    action = operation["actions"][0]["action"]["tag"]
    s.api("Action.ListOperations", {"applications": ["nope"]})
    s.api("Action.ListOperations", {"units": ["b/0"]})
    tagged(s, "Action.Operations", operation["operation"], "operation-99", "nonsense")
    for method in ("Actions", "Cancel", "WatchActionsProgress"):
        tagged(s, f"Action.{method}", action, "action-99", "nonsense")
    s.api("Action.Run", {"commands": "true", "units": ["b/0"], "timeout": 10**10})
    for target in ({"units": ["a/9"]}, {"applications": ["nope"]}, {"machines": ["9"]}):
        s.api("Action.Run", {"commands": "true", **target})
    s.api("Action.EnqueueOperation")


def storage(s: Stage) -> None:
    tagged(s, "Storage.StorageDetails", "storage-data-0", "storage-data-9", "nonsense")
    each(s, "Storage.ListStorageDetails", "filters", {})
    for method in ("ListFilesystems", "ListVolumes"):
        each(
            s, f"Storage.{method}", "filters", {}, {"machines": ["machine-9"]}, {"machines": ["x"]}
        )
    pool = {"name": "p", "provider": "rootfs", "attrs": {"k": "v"}}
    for method in ("CreatePool", "UpdatePool"):
        each(s, f"Storage.{method}", "pools", pool, pool | {"name": "q", "provider": "x"})
    each(s, "Storage.CreatePool", "pools", pool)
    each(
        s,
        "Storage.ListPools",
        "filters",
        {"names": ["p", "tmpfs"]},
        {"names": ["x"]},
        {"providers": ["x"]},
    )
    each(s, "Storage.RemovePool", "pools", {"name": "p"}, {"name": "nope"})
    add = {"unit": "unit-a-0", "name": "data", "storage": {"count": 1}}
    each(
        s,
        "Storage.AddToUnit",
        "storages",
        add | {"name": "x"},
        add | {"unit": "unit-a-9"},
        add | {"storage": {"count": 5}},
    )
    for tag, unit in (("storage-data-9", "unit-a-0"), ("storage-data-0", "unit-a-9"), ("x", "")):
        ids = [{"storage-tag": tag, "unit-tag": unit}]
        s.api("Storage.Attach", {"ids": ids})
        s.api("Storage.DetachStorage", {"ids": {"ids": ids}})
    each(s, "Storage.Remove", "storage", {"tag": "storage-data-0", "destroy-storage": True})
    each(s, "Storage.AddToUnit", "storages", add)
    s.settle()
    each(s, "Storage.Remove", "storage", *({"tag": t} for t in ("storage-data-9", "x")))


def secrets(s: Stage) -> None:
    content = {"data": {"key": base64.b64encode(b"value").decode()}}
    secret = {"label": "pw", "description": "d", "content": content}
    each(s, "Secrets.CreateSecrets", "args", secret, secret, {"label": "empty"})
    unknown = {"uri": "secret:" + "c0" * 10}
    each(
        s,
        "Secrets.UpdateSecrets",
        "args",
        {"existing-label": "pw", "description": "e"},
        {"existing-label": "pw"},
        {"existing-label": "nope", "description": "e"},
        unknown | {"description": "e"},
        {"description": "e"},
    )
    for method in ("GrantSecret", "RevokeSecret"):
        for which, name in (({"label": "pw"}, "a"), ({"label": "pw"}, "x"), ({"label": "x"}, "a")):
            s.api(f"Secrets.{method}", which | {"applications": [name]})
        s.api(
            "Secrets.ListSecrets",
            {"filter": {"label": "pw"}, "show-secrets": method == "GrantSecret"},
        )
    for only in ({"label": "x"}, unknown, {"uri": "!"}, {"owner-tag": "application-a"}):
        s.api("Secrets.ListSecrets", {"filter": only})
    s.api("Secrets.ListSecrets", {"filter": {"label": "pw", "revision": 9}, "show-secrets": True})
    each(
        s,
        "Secrets.RemoveSecrets",
        "args",
        {"label": "x"},
        unknown,
        {},
        {"label": "pw", "revisions": [9]},
        {"label": "pw"},
    )


def keys(s: Stage) -> None:
    each(s, "KeyManager.AddKeys", "ssh-keys", KEY, KEY, "nonsense", user="admin")
    for full in (True, False):
        s.api("KeyManager.ListKeys", {"entities": entities("admin"), "mode": full})
    each(s, "KeyManager.DeleteKeys", "ssh-keys", "nope", "ana", user="admin")
    for method in ("PublicAddress", "PrivateAddress", "AllAddresses"):
        tagged(s, f"SSHClient.{method}", "unit-a-0", "machine-9", "unit-a-9", "application-a", "x")
    tagged(s, "SSHClient.PublicKeys", "machine-9", "x")


def model(s: Stage) -> None:
    for config in (
        {"logging-config": "<root>=INFO"},
        {"agent-version": "9.9.9"},
        {"name": "x"},
        {"logging-config": "x=y"},
        {"automatically-retry-hooks": "x"},
    ):
        s.api("ModelConfig.ModelSet", {"config": config})
    s.api("ModelConfig.ModelUnset", {"keys": ["nope"]})
    s.api("ModelConfig.SetModelConstraints", {"constraints": {"arch": "amd64"}})
    s.api("ModelConfig.GetModelConstraints")
    s.api("ModelConfig.SetModelConstraints", {"constraints": {}})
    for kind, tag in (
        ("unit", "unit-a-9"),
        ("machine", "machine-9"),
        ("unit", "x"),
        ("x", "unit-a-0"),
    ):
        each(
            s,
            "Client.StatusHistory",
            "requests",
            {"historyKind": kind, "tag": tag, "filter": {"size": 1}},
        )

    s.api("Block.SwitchBlockOn", {"type": "BlockChange", "message": "frozen"})
    s.api("Block.List")
    s.api("Application.Expose", {"application": "b"})
    each(s, "Application.SetConfigs", "Args", {"application": "a", "config": {"count": "3"}})
    s.api("Block.SwitchBlockOff", {"type": "BlockChange"})
    s.api("Block.SwitchBlockOff", {"type": "BlockRemove"})


def machines(s: Stage) -> None:
    machine = {"base": JAMMY, "jobs": ["JobHostUnits"]}
    each(
        s,
        "MachineManager.AddMachines",
        "params",
        machine | {"parent-id": "0"},
        machine | {"parent-id": "9", "container-type": "lxd"},
    )
    each(s, "MachineManager.RetryProvisioning", "machines", "machine-0", "machine-9", "x")
    each(
        s, "MachineManager.DestroyMachineWithParams", "machine-tags", "machine-0", "machine-9", "x"
    )
    s.api(
        "MachineManager.DestroyMachineWithParams",
        {"machine-tags": ["machine-0"], "force": True, "dry-run": True},
    )


def bundles(s: Stage) -> None:
    web = {"charm": "web", "channel": "stable", "num_units": 1, "to": ["0"], "expose": True}
    bundle = {
        "default-base": "ubuntu@22.04",
        "applications": {"web": web | {"options": {"a": 1}, "annotations": {"k": "v"}}},
        "machines": {"0": {"constraints": "cores=1"}},
        "saas": {"pg": {"url": "other:admin/data.pg"}},
        "relations": [["web:db", "pg:db"]],
    }
    offer = {
        "applications": {"web": {"offers": {"o": {"endpoints": ["db"], "acl": {"ana": "read"}}}}}
    }
    plain = {
        "applications": {"web": {"charm": "web", "revision": 3, "channel": "edge", "num_units": 2}}
    }
    contained = {"applications": {"web": {"charm": "web", "num_units": 1, "to": ["lxd:new"]}}}
    texts = [json.dumps(each) for each in (bundle, plain, contained)]
    for text in (*texts, yaml.safe_dump_all([plain, offer]), "applications: {}", "["):
        s.api("Bundle.GetChangesMapArgs", {"yaml": text})


def deltas(s: Stage) -> None:
    """One entity of each kind."""
    wanted = {"application": "a", "unit": "a/0", "machine": "0", "relation": 1, "action": "2"}
    wanted |= {"annotation": "application-a", "charm": "local:a-0"}
    rpc = s.rpc()
    watcher = rpc.call("Client.WatchAll")["watcher-id"]
    for kind, _, entity in rpc.call("AllWatcher.Next", id=watcher)["deltas"]:
        name = next(entity[k] for k in ("id", "name", "tag", "charm-url") if k in entity)
        if kind == "model":
            del entity["config"]
        if wanted.get(kind, name) == name:
            s.note(f"delta: {kind}", reply=json.dumps(entity, sort_keys=True))
    s.api("AllWatcher.Stop", id=watcher)
    s.api("AllWatcher.Next", id="99")


def sequences(s: Stage) -> None:
    """Those that a client predicts names from."""
    found = s.rpc().call("ModelConfig.Sequences")["sequences"]
    kept = {k: v for k, v in found.items() if k.startswith(("application", "machine", "relation"))}
    s.note("sequences", reply=json.dumps(kept, sort_keys=True))


def removal(s: Stage) -> None:
    each(
        s,
        "Application.DestroyUnit",
        "units",
        *({"unit-tag": t} for t in ("unit-a-9", "x", "unit-c-0")),
    )
    each(s, "Application.DestroyUnit", "units", {"unit-tag": "unit-a-0", "dry-run": True})
    s.api("Application.DestroyRelation", {"endpoints": ["a", "b"]})
    tags = (f"application-{name}" for name in ("nope", "!", "sub", "a"))
    each(
        s, "Application.DestroyApplication", "applications", *({"application-tag": t} for t in tags)
    )


def play(s: Stage) -> None:
    set_up(s)
    empty_requests(s)
    charms(s)
    reading_applications(s)
    changing_applications(s)
    resources(s)
    relations(s)
    annotations(s)
    actions(s)
    storage(s)
    secrets(s)
    keys(s)
    model(s)
    machines(s)
    bundles(s)
    deltas(s)
    sequences(s)
    removal(s)
