"""Gives a controller some of everything that it can store, with the commands of 3.6.100."""

from pathlib import Path

from .charms import build_charm
from .client import REPO
from .clouds import MaasCloud, add_cloud
from .controller import Controller, Model
from .ssh import make_key

EQUAL_WRITES = """
status-set active ready
application-version-set 1.0
open-port 80
state-set kept=yes
relation-set -r $(relation-ids peers) key=value
if [ $(is-leader) = True ]; then
    leader-set key=value
    status-set --application active ready
    relation-set -r $(relation-ids peers) --app key=value
fi
"""
USER_PASSWORD = "the password of bob"


def keeper_charm(parent: Path, edition: str = "1") -> Path:
    """It records its hooks as the probe does."""
    return build_charm(
        parent,
        "keeper",
        options={"text": {"type": "string", "default": "hello"}},
        files={
            "dispatch": (REPO / "tests/charms/probe/dispatch").read_text(),
            "actions.yaml": "report: {}",
            "edition": edition,
        },
        requires={"in": "probe"},
        peers={"peers": "keepers"},
        storage={"data": {"type": "filesystem"}},
        resources={"site": {"filename": "site.txt"}},
        payloads={"box": {"type": "docker"}},
    )


def _fill_with_units(model: Model) -> None:
    home = model.client.home
    (home / "site.txt").write_text("site")
    model.run("create-storage-pool", "spare", "rootfs")
    model.deploy(keeper_charm(home), "--resource", "site=site.txt", "--storage", "data=spare,10M")
    model.deploy("probe", "-n", 2, "--to", "0,lxd:0", "--config", "ratio=0.5")
    model.deploy("probe-sub")
    model.run("integrate", "keeper:in", "probe:out")
    model.run("integrate", "probe-sub", "keeper:juju-info")
    model.run("expose", "keeper")
    model.run("add-secret", "token", "key=first")
    model.run("grant-secret", "token", "keeper")
    model.wait()

    model.probe.script("keeper", "report", "action-log working; action-set answer=42")
    model.run("run", "keeper/0", "report")
    token = next(iter(model.json("secrets")))
    model.exec("keeper/0", f"{EQUAL_WRITES}\nsecret-get {token}; payload-register docker box 1a")
    model.exec(
        "keeper/0", "secret-grant $(secret-add own=key --rotate monthly) -r $(relation-ids in)"
    )
    model.run("update-secret", "token", "key=second")
    model.run("config", "probe", "text=rolled", "--rolling")
    model.wait()


def _fill_with_settings(model: Model) -> None:
    model.run("add-user", "bob")
    model.run("change-user-password", "bob", stdin=f"{USER_PASSWORD}\n{USER_PASSWORD}\n")
    model.run("grant", "bob", "read", model.name)
    model.run("add-ssh-key", make_key(model.client.home / "key"))
    model.run("model-config", "extra-info=kept", "egress-subnets=junk")
    model.run("set-model-constraints", "cores=1")
    model.run("disable-command", "destroy-model", "it is precious")
    with model.rpc() as rpc:
        note = {"entity": "application-keeper", "annotations": {"x": "1"}}
        rpc.call("Annotations.Set", {"annotations": [note]})


def _fill_with_other_clouds(controller: Controller, maas: MaasCloud) -> None:
    """No machine of these ever calls in, so their records stay as work in progress."""
    maas.add_to(controller, maas.name, maas.maas.url, maas.key)
    metal = maas.model(controller, "metal")
    metal.run("add-machine", "lxd")
    with metal.rpc() as rpc:
        host = {
            "instance-id": "manual:127.0.0.1",
            "nonce": "n",
            "series": "jammy",
            "addresses": [{"value": "127.0.0.1"}],
        }
        added = rpc.call("MachineManager.AddMachines", {"params": [host]})
        assert "error" not in added["machines"][0], added
    metal.wait_for(lambda status: status["machines"]["0"]["instance-id"] != "pending")

    endpoint = f"unix://{controller.client.root}/absent.socket"
    add_cloud(controller, "gone", {"type": "lxd", "endpoint": endpoint})
    home = controller.client.home
    gone = controller.add_model("gone", "gone")
    gone.deploy(keeper_charm(home), "--storage", "data=lxd,1G")
    gone.run("config", "keeper", "text=never", "--rolling", "--background")


def fill(controller: Controller, maas: MaasCloud) -> Model:
    """Gives the model whose units run. It is settled."""
    model = controller.model()
    model.run("add-machine")
    model.wait()
    model.run("upgrade-juju", "--build-agent")
    _fill_with_other_clouds(controller, maas)
    _fill_with_units(model)
    _fill_with_settings(model)
    model.wait()
    return model
