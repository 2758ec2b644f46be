"""The command changes nothing on a controller that is not Geas, or that is too old for it."""

import base64
import shlex

import pytest

from fakes.impostor import Impostor
from support import REPO

PROBE = REPO / "tests/charms/probe"
PREVIEWED = [
    "destroy-model live",
    "remove-application web",
    "remove-unit web/0",
    "remove-machine 0",
    "remove-relation web db",
    "add-unit web",
    "add-machine",
    "add-model new",
    "config web text=new",
    "model-config test-mode=true",
    "integrate web db",
    "expose web",
    "exec --unit web/0 -- true",
    "remove-user ana",
    f"deploy {PROBE}",
    f"refresh web --path {PROBE}",
    "upgrade-model --abort",
]
OTHERS = [
    "status",
    "models",
    "debug-log",
    "create-backup",
    "login",
    "logout",
    "destroy-controller other --destroy-all-models --no-prompt",
    "destroy-controller other --dry-run",
    "kill-controller other --no-prompt",
    "upgrade-controller --build-agent",
]


def previewed(line):
    command, *rest = shlex.split(line)
    return [command, "--dry-run", *rest]


def client_files(client):
    return {path.name: path.read_bytes() for path in client.data.glob("*.yaml")}


@pytest.mark.parametrize("version", ["3.6.4", "3.6-rc1", "4.0.0"])
def test_no_command_gets_past_a_login_to_juju(client, version):
    with Impostor(client.data, version, ["Application", "ModelManager"]) as juju:
        before = client_files(client)
        for args in [*map(previewed, PREVIEWED), *map(shlex.split, PREVIEWED + OTHERS)]:
            refusal = client.fails(*args, stdin="y\n").stderr
            assert f'controller "other" runs Juju {version}, not Geas' in refusal, args
        assert juju.calls == []
        assert client_files(client) == before


def test_an_invitation_to_juju_is_not_spent(client):
    def der(tag, body):
        return bytes([tag, len(body)]) + body

    with Impostor(client.data, "3.6.4", []) as juju:
        fields = [
            der(0x13, b"ana"),
            der(0x30, der(0x13, juju.address.encode())),
            der(0x04, bytes(32)),
            der(0x13, b"theirs"),
        ]
        invitation = base64.urlsafe_b64encode(der(0x30, b"".join(fields))).decode()
        refusal = client.fails("register", invitation, stdin="password\npassword\n\n").stderr
        assert 'controller "theirs" runs Juju, not Geas' in refusal
        assert juju.calls == []


def test_a_preview_cannot_act_on_a_controller_that_passes_for_geas(client):
    with Impostor(client.data, "3.6.4", ["Geas"]) as other:
        for line in PREVIEWED:
            other.calls.clear()
            client.run(*previewed(line), check=False)
            assert other.methods() == {"Geas.Preview"}, line


def test_nor_can_the_plan_before_a_prompt(client):
    with Impostor(client.data, "3.6.4", ["Geas"]) as other:
        other.replies["ModelConfig.ModelGet"] = {"response": {"config": {}}}
        for line in ("remove-unit web/0", "remove-application web", "remove-machine 0"):
            other.calls.clear()
            client.fails(*line.split(), stdin="y\n")
            assert other.methods() == {"ModelConfig.ModelGet", "Geas.Preview"}, line


def test_the_first_release_gets_previews_at_a_version_that_juju_lacks(client):
    with Impostor(client.data, "3.6.100", ["Geas"]) as old:
        client.run("add-unit", "web", "--dry-run", check=False)
        assert [(c["request"], c["version"], c["params"]["dry-run"]) for c in old.calls] == [
            ("AddUnits", 0, True)
        ]


def test_geas_preview_keeps_nothing_whatever_its_params_say(model):
    machines = {"params": [{"jobs": ["JobHostUnits"], "dry-run": False}], "dry-run": False}
    call = {"type": "MachineManager", "version": 10, "request": "AddMachines", "params": machines}
    with model.rpc() as rpc:
        assert rpc.call("Geas.Preview", call)["machines"][0]["machine"] == "0"
    assert model.status()["machines"] == {}


def test_an_older_geas_is_not_sent_what_it_would_ignore(client):
    with Impostor(client.data, "3.6.100", ["Geas"]) as old:
        refusal = client.fails("export-bundle", "--include-series").stderr
        assert "runs Geas 3.6.100, which lacks export-bundle --include-series" in refusal
        assert old.calls == []

        old.replies["Controller.ConfigSet"] = {
            "error": "no such request - method Controller(11).ConfigSet is not implemented",
            "error-code": "not implemented",
        }
        refusal = client.fails("controller-config", "auditing-enabled=false").stderr
        assert "runs Geas 3.6.100, which lacks Controller.ConfigSet" in refusal
