"""A day's work for check_schema.py, which calls the methods that Geas shares with Juju."""

import json
import shlex
from pathlib import Path

from sample import BUNDLE, write_charm

from support import build_charm, pack_charm
from support.consumer import Consumer, anonymous

PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl me"
# Nothing is put on this cloud, so nothing dials it.
CLOUD = {"type": "maas", "auth-types": ["oauth1"], "endpoint": "http://127.0.0.1:1/MAAS"}
CREDENTIAL = {"auth-type": "oauth1", "maas-oauth": "a:b:c"}

LEFT_OUT = {
    "Application.ScaleApplications": "Kubernetes",
    "Controller.DashboardConnectionInfo": "a controller with sshd",
    "HighAvailability.EnableHA": "a cluster",
    "MachineManager.ProvisioningScript": "a controller that other hosts can reach",
    "ModelManager.ChangeModelCredential": "a model on a cloud with credentials",
    "ModelUpgrader.AbortModelUpgrade": "a second version",
    "ModelUpgrader.UpgradeModel": "a second version",
    "NotifyWatcher.Next": "a cluster whose members change",
    "SSHClient.PublicKeys": "a machine with sshd",
    "Storage.Import": "a cloud with volumes",
}

COMMANDS = f"""\
add-model other; models; show-model; show-controller; clouds -c local; switch default
model-config test-mode=true; model-config --reset test-mode; model-config; model-defaults
model-defaults test-mode=true; model-defaults --reset test-mode
set-model-constraints mem=1G; model-constraints; deploy ./probe a -n 2 --to lxd; deploy ./probe b
integrate a:out b:in; config a text=x; config a --reset text; config a; set-constraints a cores=1
constraints a; add-unit a; add-machine; expose a; unexpose a; wait; status; show-unit a/0
show-application a; show-status-log a/0; refresh a --path ./probe; actions a; resolved --all
run a/0 greet who=you; exec --all -- true; exec -u a/leader -- true; operations; show-task 2
show-operation 1; add-secret s k3y=v; secrets; grant-secret s a; update-secret s k3y=w
show-secret s --reveal; revoke-secret s a; remove-secret s; export-bundle
add-ssh-key "{PUBLIC_KEY}"; ssh-keys; remove-ssh-key me; retry-provisioning --all
create-storage-pool memory tmpfs; update-storage-pool memory; storage-pools
deploy ch:hubbed; attach-resource hubbed site=./site.txt; wait; resources hubbed; refresh hubbed
charm-resources hubbed; add-storage hubbed/0 logs; wait; storage; show-storage logs/0; payloads
status --storage; detach-storage logs/0; attach-storage hubbed/0 logs/0
remove-storage logs/0 --force; remove-storage-pool memory
add-user ana; users; show-user ana; grant ana read default; grant ana superuser; users default
disable-user ana; enable-user ana; change-user-password ana --reset; remove-user ana -y
disable-command all; disabled-commands; disabled-commands --all; enable-command all
enable-destroy-controller; add-cloud far -f cloud.json -c local; show-cloud far -c local
update-cloud far -f cloud.json -c local; add-credential far -f credential.json -c local
credentials -c local; update-credential far -f credential.json -c local
add-user cy; grant-cloud cy add-model far; set-application-base b ubuntu@24.04 --force
add-model net system; add-space db 10.1.0.0/24; add-space x; move-to-space x 10.1.0.0/24; subnets
rename-space x y; spaces; show-space y; remove-space y; reload-spaces; switch default
offer a:out shared; deploy -m other ./probe far; integrate -m other far:in default.shared
consume -m other default.shared again; wait -m other; offers; find-offers; show-offer shared
grant cy consume default.shared; status -m other; status
controller-config auditing-enabled=true"""

LAST_COMMANDS = """\
remove-saas -m other again; remove-offer shared --force -y
remove-credential far key -c local; remove-cloud far -c local
remove-relation a:out b:in; remove-unit a/0 -y; remove-application b -y; remove-machine 3 -y --force
destroy-model other -y; destroy-controller local -y --destroy-all-models"""


def entities(*tags):
    return {"entities": [{"tag": tag} for tag in tags]}


def model_calls():
    """What Juju's Go clients call, and our command line does not."""
    origin = {"source": "charm-hub", "risk": "stable", "architecture": "amd64"}
    charm = {"charm-url": "ch:hubbed", "charm-origin": origin}
    site = {"name": "site", "type": "file", "path": "site.txt", "origin": "upload"}
    return {
        "Annotations.Set": {
            "annotations": [{"entity": "application-a", "annotations": {"x": "y"}}]
        },
        "Annotations.Get": entities("application-a"),
        "Application.CharmConfig": {"args": [{"application": "a"}]},
        "Application.CharmRelations": {"application": "a"},
        "Application.GetConfig": entities("application-a"),
        "Application.DeployFromRepository": {
            "Args": [
                {"CharmName": "hubbed", "ApplicationName": "own", "resources": {"site": "./x"}}
            ]
        },
        "Application.GetCharmURLOrigin": {"application": "hubbed"},
        "Application.Leader": {"tag": "application-a"},
        "Application.MergeBindings": {"args": [{"application-tag": "application-a"}]},
        "Application.UnsetApplicationsConfig": {
            "Args": [{"application": "a", "options": ["text"]}]
        },
        "Bundle.GetChangesMapArgs": {"yaml": BUNDLE},
        "Charms.CharmInfo": {"url": "ch:amd64/hubbed-1"},
        "Charms.CheckCharmPlacement": {
            "placements": [{"application": "hubbed", "charm-url": "ch:amd64/hubbed-1"}]
        },
        "Charms.List": {},
        "Charms.GetDownloadInfos": {"entities": [charm]},
        "Charms.IsMetered": {"url": "local:probe-0"},
        "Charms.ListCharmResources": {"entities": [charm]},
        "Charms.ResolveCharms": {"resolve": [{"reference": "ch:hubbed", "charm-origin": origin}]},
        "ModelConfig.ModelUnset": {"keys": ["test-mode"]},
        "ModelConfig.SLALevel": {},
        "ModelConfig.Sequences": {},
        "Pinger.Ping": {},
        "Resources.AddPendingResources": {
            "tag": "application-later",
            "url": "ch:amd64/hubbed-1",
            "resources": [site],
        },
        "SSHClient.AllAddresses": entities("unit-a-0"),
        "SSHClient.PrivateAddress": entities("unit-a-0"),
        "SSHClient.Proxy": {},
        "SSHClient.PublicAddress": entities("unit-a-0"),
        "SSHClient.PublicKeys": entities("unit-a-0"),
        "Spaces.ListSpaces": {},
        "Spaces.ShowSpace": entities("space-alpha"),
        "Subnets.AllZones": {},
        "Storage.ListFilesystems": {"filters": [{}]},
        "Storage.ListVolumes": {"filters": [{}]},
    }


def controller_calls(model):
    this_model = entities(f"model-{model.uuid}")
    credential = {"auth-type": "oauth1", "attrs": {"maas-oauth": "a:b:c"}}
    return {
        "ApplicationOffers.RemoteApplicationInfo": {"offer-urls": ["default.shared"]},
        "Cloud.AddCredentials": {
            "credentials": [{"tag": "cloudcred-far_admin_key", "credential": credential}]
        },
        "Cloud.Cloud": entities("cloud-local"),
        "Cloud.CloudInfo": entities("cloud-far"),
        "Cloud.Credential": entities("cloudcred-far_admin_key"),
        "Cloud.ListCloudInfo": {"user-tag": "user-admin", "all": True},
        "Cloud.UserCredentials": {
            "user-clouds": [{"user-tag": "user-admin", "cloud-tag": "cloud-far"}]
        },
        "Controller.AllModels": {},
        "Controller.CloudSpec": this_model,
        "Controller.ControllerAPIInfoForModels": this_model,
        "Controller.ControllerConfig": {},
        "Controller.ControllerVersion": {},
        "Controller.GetControllerAccess": entities("user-admin"),
        "Controller.HostedModelConfigs": {},
        "Controller.IdentityProviderURL": {},
        "Controller.ModelStatus": this_model,
        "Controller.MongoVersion": {},
        "ModelManager.ListModels": {"tag": "user-admin"},
        "ModelManager.ModelStatus": this_model,
        "ModelManager.UnsetModelDefaults": {
            "keys": [{"cloud-tag": "cloud-local", "keys": ["test-mode"]}]
        },
        "UserManager.AddUser": {"users": [{"username": "bo", "password": "the first one"}]},
        "UserManager.SetPassword": {"changes": [{"tag": "user-bo", "password": "the second one"}]},
    }


def follow(rpc, facade, watcher):
    rpc.call(f"{facade}.Next", id=watcher)
    rpc.call(f"{facade}.Stop", id=watcher)


def follow_an_action(model, rpc):
    """It logs only once it is watched, and then runs until it is cancelled."""
    model.probe.block("all", "greet")
    model.probe.script("a", "greet", "action-log hello")
    model.probe.block("a", "greet")
    greet = {"actions": [{"receiver": "unit-a-0", "name": "greet"}]}
    task = entities(rpc.call("Action.EnqueueOperation", greet)["actions"][0]["action"]["tag"])
    (watcher,) = rpc.call("Action.WatchActionsProgress", task)["results"]
    model.probe.release("all", "greet")
    follow(rpc, "StringsWatcher", watcher["watcher-id"])
    rpc.call("Action.Cancel", task)


def consume_from_afar(model):
    """As another controller would. Each watcher is given something to tell."""
    far = Consumer(model, "shared")
    far.register()
    far.enter(0, key="value")
    far.call("PublishIngressNetworkChanges", "changes", {"networks": ["192.0.2.0/24"]})
    model.wait()
    number = model.json("offers")["shared"]["connections"][-1]["relation-id"]
    uri = model.exec("a/leader", "secret-add k3y=v").strip()
    model.exec("a/leader", f"secret-grant {uri} -r {number}")
    far.call("CrossModelSecrets.GetSecretAccessScope", "relations", {"uri": uri, "unit-id": 0})
    far.read_secret(uri, refresh=True)
    far.watch_egress()
    watchers = [far.watch_offer(), far.watch_units(), far.watch_secrets()]
    changes = (
        f"secret-set {uri} k3y=w; relation-set -r {number} a=b; status-set --application active"
    )
    model.exec("a/leader", f"{changes} changed")
    for watcher in watchers:
        follow(far.rpc, watcher.facade, watcher.id)
    watcher = far.watch_status()
    model.run("suspend-relation", number)
    follow(far.rpc, watcher.facade, watcher.id)
    far.publish({"life": "dying", "force-cleanup": True})
    with anonymous(model.controller) as rpc:
        rpc.call("CrossController.ControllerInfo")
        (started,) = rpc.call("CrossController.WatchControllerInfo")["results"]
        rpc.call("NotifyWatcher.Stop", id=started["NotifyWatcherId"])


def write_files(hub):
    write_charm()
    Path("site.txt").write_text("mine")
    Path("cloud.json").write_text(json.dumps({"clouds": {"far": CLOUD}}))
    Path("credential.json").write_text(json.dumps({"credentials": {"far": {"key": CREDENTIAL}}}))
    charm = build_charm(
        Path(),
        "hubbed",
        hooks={"start": "payload-register process worker 1"},
        resources={"site": {"filename": "site.txt"}},
        storage={"logs": {"type": "filesystem", "multiple": {"range": "0-2"}}},
        payloads={"worker": {"type": "process"}},
    )
    revision = hub.add_resource("hubbed", "site", b"theirs")
    hub.publish(pack_charm(charm, Path("hubbed.charm")), resources={"site": revision})


def run_commands(controller, commands):
    for command in commands.replace("\n", ";").split(";"):
        controller.run(*shlex.split(command))


def run(controller, hub):
    """In the current directory."""
    model = controller.model()
    write_files(hub)
    model.run("model-config", f"charmhub-url={hub.url}")
    controller.client.env["CHARMHUB_URL"] = hub.url
    run_commands(controller, COMMANDS)
    consume_from_afar(model)
    with model.rpc() as rpc:
        for method, params in model_calls().items():
            rpc.call(method, params)
        follow(rpc, "AllWatcher", rpc.call("Client.WatchAll")["watcher-id"])
        follow_an_action(model, rpc)
    with controller.model("controller").rpc() as rpc:
        rpc.call("Backups.Create")
    with controller.rpc() as rpc:
        for method, params in controller_calls(model).items():
            rpc.call(method, params)
        follow(rpc, "AllModelWatcher", rpc.call("Controller.WatchAllModels")["watcher-id"])
    run_commands(controller, LAST_COMMANDS)
