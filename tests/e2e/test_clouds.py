"""Clouds and credentials, on the client and on a controller. No cloud here makes a machine."""

import pytest
import yaml

from support import RpcError, eventually

SECRET = "0123:4567:hunter2"
CLOUDS = """
clouds:
  metal:
    type: maas
    endpoint: http://127.0.0.1:9/MAAS
    config: {extra-info: from the cloud}
    regions:
      west:
      east: {endpoint: "http://127.0.0.1:9/east"}
  stack:
    type: openstack
    auth-types: [userpass]
    endpoint: https://127.0.0.1:9/v3
    some-later-key: kept
"""
CREDENTIALS = f"""
credentials:
  metal:
    my_key:
      auth-type: oauth1
      maas-oauth: {SECRET}
  stack:
    mine: {{auth-type: userpass, username: me, password: 0123}}
"""


def add(client, name, *flags):
    client.run("add-cloud", name, "-f", "-", *flags, stdin=CLOUDS)
    return client.run("add-credential", name, "-f", "-", *flags, stdin=CREDENTIALS)


def test_the_client_keeps_jujus_files(client):
    saved_on_windows = "\ufeff" + CLOUDS.replace("\n", "\r\n")
    client.run("add-cloud", "metal", "-f", "-", "--client", stdin=saved_on_windows)
    add(client, "stack")
    add(client, "metal")

    clouds = yaml.safe_load((client.data / "clouds.yaml").read_text())["clouds"]
    assert clouds["stack"]["some-later-key"] == "kept"
    assert list(clouds["metal"]["regions"]) == ["west", "east"]
    stored = client.data / "credentials.yaml"
    assert stored.stat().st_mode & 0o777 == 0o600
    assert yaml.safe_load(stored.read_text())["credentials"]["stack"]["mine"]["password"] == "0123"

    listed = client.json("clouds")
    assert set(listed) == {"local", "localhost", "metal", "stack", "system"}
    assert listed["metal"]["credential-count"] == 1
    assert client.json("show-cloud", "metal")[0]["auth-types"] == ["oauth1"]
    assert "hunter2" not in client.run("credentials", "--format", "yaml").stdout
    shown = client.json("credentials", "metal", "--show-secrets")["client-credentials"]
    assert shown["metal"]["cloud-credentials"]["my_key"]["details"] == {"maas-oauth": SECRET}
    assert '"openstack" are not built' in client.fails("bootstrap", "stack").stderr

    moved = CLOUDS.replace(":9/MAAS", ":7/MAAS")
    assert "update-cloud" in client.fails("add-cloud", "metal", "-f", "-", stdin=moved).stderr
    client.run("update-cloud", "metal", "-f", "-", stdin=moved)
    assert "127.0.0.1:7" in client.run("show-cloud", "metal").stdout
    client.run("remove-credential", "metal", "my_key")
    client.run("remove-cloud", "metal")
    assert "metal" not in stored.read_text() + (client.data / "clouds.yaml").read_text()


def test_a_credential_for_a_public_cloud_is_kept_and_refused_only_on_use(client):
    key = "{auth-type: access-key, access-key: id, secret-key: hunter2}"
    text = f"credentials: {{aws: {{default-region: us-east-1, mine: {key}}}}}"
    client.run("add-credential", "aws", "-f", "-", "--client", stdin=text)
    kept = client.json("credentials")["client-credentials"]["aws"]
    assert kept["default-region"] == "us-east-1"
    assert kept["cloud-credentials"]["mine"]["details"] == {"access-key": "id"}
    assert '"aws" is not built' in client.fails("bootstrap", "aws").stderr
    client.run("remove-credential", "aws", "mine", "--client")


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("add-cloud", "clouds:\n  metal: {type: maas}", '2: cloud "metal": a cloud of type maas'),
        ("add-cloud", "cloud: {}", 'top-level key "clouds"'),
        ("add-cloud", "clouds: {other: {type: lxd}}", "not found in file"),
        ("add-credential", "credentials: {metal: {k: {auth-type: oauth1}}}", "has no maas-oauth"),
        ("add-credential", "credentials: {metal: {k: {auth-type: x}}}", "are [oauth1]"),
        ("add-credential", f"credentials: {{metal: {{maas-oauth: '{SECRET}'}}}}", "name above"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(client, command, text, message):
    client.run("add-cloud", "metal", "-f", "-", stdin=CLOUDS)
    before = (client.data / "clouds.yaml").read_text()
    refusal = client.fails(command, "metal", "-f", "-", stdin=text).stderr
    assert message in refusal
    assert "hunter2" not in refusal
    assert (client.data / "clouds.yaml").read_text() == before
    assert not (client.data / "credentials.yaml").exists()


def test_a_controller_holds_models_on_several_clouds(private_controller):
    controller = private_controller
    on_it = ("--controller", "local")
    assert "add-cloud metal --controller" in controller.fails("add-model", "m", "metal").stderr
    controller.run("add-cloud", "metal", "-f", "-", *on_it, stdin=CLOUDS)
    assert "needs a credential" in controller.fails("add-model", "m", "metal").stderr
    add(controller, "metal", *on_it)
    add(controller, "stack", *on_it)
    assert not (controller.client.data / "credentials.yaml").exists()
    assert '"openstack" are not built' in controller.fails("add-model", "m", "stack").stderr
    assert 'region "north" not found' in controller.fails("add-model", "m", "metal/north").stderr

    model = controller.add_model("m", "metal/east")
    shown = model.json("show-model")["m"]
    assert (shown["cloud"], shown["region"], shown["type"]) == ("metal", "east", "maas")
    assert shown["credential"] == {
        "name": "my_key",
        "owner": "admin",
        "cloud": "metal",
        "validity-check": "valid",
    }
    assert model.run("model-config", "extra-info").stdout == "from the cloud\n"

    tag = "cloudcred-metal_admin_my%5fkey"
    with controller.rpc() as rpc:
        whose = {"user-clouds": [{"user-tag": "user-admin", "cloud-tag": "cloud-metal"}]}
        assert rpc.call("Cloud.UserCredentials", whose)["results"] == [{"result": [tag]}]
        (info,) = rpc.call("Cloud.CloudInfo", {"entities": [{"tag": "cloud-metal"}]})["results"]
        assert info["result"]["type"] == "maas"
        (read,) = rpc.call("Cloud.Credential", {"entities": [{"tag": tag}]})["results"]
        assert read["result"] == {"auth-type": "oauth1", "attrs": {}, "redacted": ["maas-oauth"]}
        with pytest.raises(RpcError, match="already exists"):
            rpc.call("Cloud.AddCloud", {"name": "metal", "cloud": {"type": "manual"}})

    for removal in (("remove-cloud", "metal"), ("remove-credential", "metal", "my_key")):
        assert 'that is model "m"' in controller.fails(*removal, *on_it).stderr
    controller.run("remove-credential", "metal", "my_key", "--force", *on_it)
    assert "metal" not in controller.json("credentials", *on_it)["controller-credentials"]
    model.run("add-machine")
    model.wait_for(lambda status: '"my_key" of cloud' in str(status["machines"]), "the reason")
    assert "hunter2" not in model.debug_log() + controller.client.controller_logs()

    controller.run("remove-cloud", "stack", *on_it)
    assert set(controller.json("clouds", *on_it)) == {"local", "metal"}


def test_a_tombstone_keeps_its_cloud_and_names_the_bad_endpoint(private_controller, tmp_path):
    controller = private_controller
    socket = tmp_path / "absent.socket"
    definition = f"clouds: {{gone: {{type: lxd, endpoint: 'unix://{socket}'}}}}"
    controller.run("add-cloud", "gone", "-f", "-", "-c", "local", "--client", stdin=definition)
    assert str(socket) in controller.fails("bootstrap", "gone").stderr
    assert not list(controller.client.data.glob("bootstrap/*"))

    model = controller.add_model("m", "gone")
    model.run("add-machine")
    model.wait_for(lambda status: "absent.socket" in str(status["machines"]), "the endpoint")
    controller.run("destroy-model", "m", "--no-prompt", "--force", "--no-wait")

    def reasons():
        return controller.run("why", "-m", "controller", check=False).stdout

    eventually(lambda: "could not be destroyed" in reasons(), "the tombstone's reason")
    assert "absent.socket" in reasons()
    with controller.rpc() as rpc, pytest.raises(RpcError, match="removed machine 0|profile juju-m"):
        rpc.call("Cloud.RemoveClouds", {"entities": [{"tag": "cloud-gone"}], "wait-timeout": 0})
