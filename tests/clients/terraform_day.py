"""Applies a plan with a Terraform and a Juju provider that you supply, changes it, and destroys it.

usage: terraform_day.py TOFU PROVIDER [PLAN]

`make check-terraform` runs it on a network with only loopback. Another plan must have the
variables of ours, and the resources that this names.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from fakes.charmhub import Charmhub
from support import Client, Controller, build_charm, eventually, pack_charm

PLAN = Path(__file__).parent / "terraform/main.tf"
SPACES_PLAN = PLAN.with_name("spaces.tf")
OFFERS_PLAN = PLAN.with_name("offers.tf")
TIMEOUT = 300
OPTIONS = {"name": {"type": "string"}, "count": {"type": "int"}, "flag": {"type": "boolean"}}
CHARMS = {
    "shop": {
        "options": OPTIONS,
        "provides": {"db": {"interface": "sql"}},
        "resources": {"blob": {"type": "file", "filename": "blob"}},
    },
    "plain": {"requires": {"db": {"interface": "sql"}}},
    "disk": {"storage": {"data": {"type": "filesystem"}}},
    "side": {
        "subordinate": True,
        "requires": {"host": {"interface": "juju-info", "scope": "container"}},
    },
}
FILES = {
    "manifest.yaml": yaml.safe_dump({"bases": [{"name": "ubuntu", "channel": "22.04"}]}),
    "actions.yaml": yaml.safe_dump({"greet": {"params": {"name": {"type": "string"}}}}),
    "actions/greet": '#!/bin/sh\naction-set greeting="hello $(action-get name)"\n',
}
# What is forgotten and imported again, and its ID in terms of its attributes.
IMPORTS = {
    "juju_application.db": "{id}",
    "juju_integration.i": "{id}",
    "juju_machine.m0": "{id}",
    "juju_model.clouded": "{model}",
    "juju_secret.s": "{model}:{name}",
    "juju_access_model.a": "{id}",
}


def stock(hub: Charmhub, directory: Path) -> None:
    """Each charm has revision 1 in stable, and revision 2 in edge."""
    for risk in ("stable", "edge"):
        blob = hub.add_resource("shop", "blob", risk.encode())
        for name, metadata in CHARMS.items():
            charm = build_charm(directory / risk, name, files=FILES | {"risk": risk}, **metadata)
            archive = pack_charm(charm, directory / f"{name}-{risk}.charm")
            resources = {"blob": blob} if name == "shop" else {}
            hub.publish(archive, f"latest/{risk}", resources=resources)


class Terraform:
    def __init__(self, client: Client, tofu: Path, provider: Path, plan: Path) -> None:
        self.tofu = tofu
        home = Path(tempfile.mkdtemp(dir=client.home))
        self.directory = home / "plan"
        self.bin = home / "bin"
        for directory in (self.directory, self.bin):
            directory.mkdir()
        shutil.copy(plan, self.directory / "main.tf")
        (self.bin / "terraform-provider-juju").symlink_to(provider)
        (self.bin / "juju").symlink_to(client.binary)
        settings = home / "tofurc"
        settings.write_text(
            f'provider_installation {{\n dev_overrides {{ "juju/juju" = "{self.bin}" }}\n}}\n'
        )
        key = home / "key"
        subprocess.run(
            ["ssh-keygen", "-qt", "ed25519", "-N", "", "-C", "ana", "-f", key], check=True
        )
        self.env = client.env | {
            "PATH": f"{self.bin}:{os.defpath}",
            "TF_CLI_CONFIG_FILE": str(settings),
            "TF_CLI_ARGS": "-no-color",
            "TF_INPUT": "0",
            "CHECKPOINT_DISABLE": "1",
            "TF_VAR_key": key.with_suffix(".pub").read_text().strip(),
            "TF_VAR_round": "1",
        }

    def run(self, *args: str) -> str:
        done = subprocess.run(
            [self.tofu, *args],
            env=self.env,
            cwd=self.directory,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
        assert done.returncode == 0, f"{' '.join(args)}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def name_the_controller(self, controller: Controller) -> None:
        """From now on there is no `juju` to ask."""
        (self.bin / "juju").unlink()
        settings = {
            "controller_addresses": controller.address,
            "username": "admin",
            "password": controller.password,
            "ca_certificate": controller.ca_cert,
        }
        override = json.dumps({"provider": {"juju": settings}})
        (self.directory / "override.tf.json").write_text(override)

    def import_again(self) -> None:
        resources = json.loads(self.run("show", "-json"))["values"]["root_module"]["resources"]
        state = {resource["address"]: resource["values"] for resource in resources}
        for address, form in IMPORTS.items():
            values = state[address]
            # Before version 1, the provider knew a model by its name.
            by_uuid = "model_uuid" in state["juju_secret.s"]
            model = values.get("model_uuid") or values.get("model")
            model = model or values["uuid" if by_uuid else "name"]
            self.run("state", "rm", address)
            self.run("import", address, form.format_map(values | {"model": model}))


def check_charms(controller: Controller, revision: int, risk: str) -> None:
    model = controller.model("tf")
    model.wait()
    applications = model.status()["applications"]
    for name in ("db", "pinned"):
        assert applications[name]["charm-rev"] == revision, applications[name]
        assert model.exec(f"{name}/leader", "cat risk") == risk
    assert applications["db"]["charm-channel"] == f"latest/{risk}", applications["db"]


def model_names(controller: Controller) -> set[str]:
    return {model["short-name"] for model in controller.json("models")["models"]}


def day(controller: Controller, terraform: Terraform) -> None:
    before = model_names(controller)
    terraform.run("apply", "-auto-approve")
    assert "tf" in model_names(controller)
    check_charms(controller, 1, "stable")
    terraform.run("plan", "-detailed-exitcode")
    print("applied through a link named juju, and planned clean", flush=True)

    terraform.name_the_controller(controller)
    terraform.env["TF_VAR_round"] = "2"
    terraform.run("apply", "-auto-approve")
    check_charms(controller, 2, "edge")
    terraform.run("plan", "-detailed-exitcode")
    print("changed revision and channel with explicit settings, and planned clean", flush=True)

    model = controller.model("tf")
    model.run("config", "db", "name=drifted")
    model.run("remove-application", "plain", "--no-prompt")
    model.run("remove-relation", "db", "web")
    model.wait()
    terraform.run("apply", "-auto-approve")
    assert model.run("config", "db", "name").stdout.strip() == "b"
    applications = model.status()["applications"]
    assert "plain" in applications and "db" in applications["web"]["relations"]
    print("repaired what was changed behind its back", flush=True)

    terraform.import_again()
    plan = terraform.run("apply", "-auto-approve")
    assert "0 added" in plan and "0 destroyed" in plan, plan
    terraform.run("plan", "-detailed-exitcode")
    print(f"imported {len(IMPORTS)} resources, and replaced none", flush=True)

    terraform.run("destroy", "-auto-approve")
    eventually(lambda: model_names(controller) == before, "the models to go")
    assert [user["user-name"] for user in controller.json("users")] == ["admin"]
    print("destroyed")


def spaces_day(controller: Controller, terraform: Terraform, hub: Charmhub) -> None:
    model = controller.add_model("networks", "system", f"--config=charmhub-url={hub.url}")
    model.run("add-space", "maker", "10.1.0.0/24")
    model.run("remove-space", "maker")
    for number, space in enumerate(("db", "storage"), 1):
        terraform.env["TF_VAR_round"] = str(number)
        terraform.run("apply", "-auto-approve")
        shown = model.json("show-space", space)
        assert shown["applications"] == ["side"], shown
        assert "10.1.0.0/24" in json.loads(terraform.run("output", "-json", "cidrs"))
        terraform.run("plan", "-detailed-exitcode")
    terraform.run("destroy", "-auto-approve")
    assert model.json("spaces", "--short")["spaces"] == ["alpha"]
    print("made spaces, moved a subnet and a binding between them, and removed them", flush=True)


def offers_day(controller: Controller, terraform: Terraform) -> None:
    before = model_names(controller)
    for number, level in enumerate(("read", "consume"), 1):
        terraform.env["TF_VAR_round"] = str(number)
        terraform.run("apply", "-auto-approve")
        assert model_names(controller) - before == {"offering", "consuming"}
        controller.model("consuming").wait()
        offer = controller.model("offering").json("offers")["shared"]
        (connection,) = offer["connections"]
        assert offer["users"]["dev"]["access"] == level, offer
        assert connection["status"]["current"] == "joined", offer
        assert connection["ingress-subnets"] == ["192.0.2.0/24"], offer
        terraform.run("plan", "-detailed-exitcode")
    for address in ("juju_offer.db", "juju_access_offer.db"):
        terraform.run("state", "rm", address)
        terraform.run("import", address, "admin/offering.shared")
    plan = terraform.run("plan")
    assert " 0 to add" in plan and " 0 to destroy" in plan, plan
    terraform.run("destroy", "-auto-approve")
    eventually(lambda: model_names(controller) == before, "the models to go")
    print("offered, granted, related across models, imported and destroyed", flush=True)


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    if {name for _, name in socket.if_nameindex()} != {"lo"}:
        sys.exit("this runs only on a network with nothing but loopback: use make check-terraform")
    tofu, provider, plan = (Path(path).resolve(strict=True) for path in [*sys.argv[1:], PLAN][:3])
    with Client() as client, Charmhub() as hub:
        stock(hub, client.home)
        controller = Controller(client)
        controller.run("model-defaults", f"charmhub-url={hub.url}")
        day(controller, Terraform(client, tofu, provider, plan))
        if plan == PLAN.resolve():
            offers_day(controller, Terraform(client, tofu, provider, OFFERS_PLAN))
            spaces_day(controller, Terraform(client, tofu, provider, SPACES_PLAN), hub)


if __name__ == "__main__":
    main()
