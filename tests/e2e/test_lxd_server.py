"""Real LXD as sites have it: fresh, in projects, clustered, and behind trust tokens."""

import base64
import json
import subprocess

import pytest
import yaml

from fakes.gateway import before
from support import Controller, eventually
from support.clouds import LxdCloud, audit, instance_of
from support.lab import BASE, IS_INCUS, SCRIPT, Lab, LabClient, why_no_lab
from support.lab_networks import LINK, cluster

STORAGE = {"data": {"type": "filesystem"}}
BRIDGE = "incusbr0" if IS_INCUS else "lxdbr0"

pytestmark = [pytest.mark.lab, pytest.mark.skipif(bool(why_no_lab()), reason=why_no_lab())]


def on_lxd(controller, name, *settings):
    controller.run("add-cloud", "lxd", "--controller", controller.name)
    options = [f"--config={setting}" for setting in (f"default-base={BASE}", *settings)]
    return controller.add_model(name, "lxd", *options)


def in_project(lab, project, kind="instances"):
    return {item["name"] for item in lab.query(f"/1.0/{kind}?recursion=1&project={project}")}


def says(model, machine, text):
    def said(status):
        return text in status["machines"][machine]["machine-status"].get("message", "")

    model.wait_for(said, text)


def test_a_model_lives_in_its_project(lab, lab_client, make_charm):
    """A new project's default profile is as empty as a fresh LXD's."""
    controller = lab_client.local_controller()
    model = on_lxd(controller, "work", "project=ops")
    model.deploy(make_charm(storage=STORAGE), "--storage", "data=lxd")
    says(model, "0", "lxc project create 'ops'")
    assert 'from "ops" to "default"' in model.fails("model-config", "project=default").stderr

    outside = lab.names(), lab.names("profiles"), lab.names("networks")
    lab.lxc("project", "create", "ops", "-c", "features.images=false")
    instance = instance_of(model)
    model.wait(120)
    assert in_project(lab, "ops") == {instance}
    (volume,) = in_project(lab, "ops", "storage-pools/juju/volumes/custom")
    assert (lab.names(), lab.names("profiles"), lab.names("networks")) == outside
    assert lab.query("/1.0/profiles/default?project=ops")["devices"] == {}

    # A namesake in another project is neither mistaken for it, nor touched.
    lab.lxc("init", "--empty", instance)
    assert {instance, f"juju:{volume}"} <= audit(controller)["ours"]
    on_lxd(controller, "nowhere", "project=absent").destroy()
    killed = controller.run("kill-controller", "local", "-y", "--timeout", "0", timeout=120)
    assert f"instance {instance} on localhost, project ops" in killed.stdout
    lab.lxc("project", "delete", "ops")  # which must be empty
    lab.lxc("delete", instance)


@pytest.mark.slow
def test_a_project_with_its_own_images_fetches_one(lab, lab_client):
    lab.lxc("project", "create", "apart")
    with lab.image_server() as url:
        settings = ("project=apart", f"image-metadata-url={url}", "image-stream=daily")
        model = on_lxd(lab_client.local_controller(), "work", *settings)
        model.run("add-machine")
        model.wait(180)
    (alias,) = in_project(lab, "apart", "images/aliases")
    assert alias.startswith(f"juju/{BASE}/") and alias.endswith("/daily")
    model.run("destroy-model", "work", "--no-prompt", timeout=120)
    lab.lxc("image", "delete", alias, "--project", "apart")
    lab.lxc("project", "delete", "apart")


@pytest.mark.slow
def test_bootstrap_on_a_fresh_server_in_a_project(make_charm):
    with Lab(fresh=True) as lab, LabClient(lab) as client:
        lab.lxc("project", "create", "ops", "-c", "features.images=false")
        options = ("--bootstrap-base", BASE, "--config", "project=ops")
        controller = Controller(client, "dev", *options, cloud="lxd")
        model = controller.add_model("work", "--config", "project=default")
        model.deploy(make_charm())
        model.wait(180)
        assert BRIDGE in str(model.json("spaces"))
        assert (len(in_project(lab, "ops")), len(lab.names())) == (1, 1)

        client.run("destroy-controller", "dev", "-y", "--destroy-all-models", timeout=300)
        assert in_project(lab, "ops") == lab.names() == set()
        # Others may use these by now, so they stay.
        for made in (f"networks/{BRIDGE}", "storage-pools/default"):
            assert "Made by Geas" in lab.query(f"/1.0/{made}")["description"]
        assert lab.query("/1.0/profiles/default")["devices"] == {}


@pytest.mark.slow
def test_a_cluster_keeps_a_volume_with_its_instance(make_charm):
    with cluster() as lab, LabClient(lab) as client:
        model = on_lxd(Controller(client, "local", "--config", f"api-address={LINK}.1"), "work")
        model.deploy(make_charm("db", storage=STORAGE), "--storage=data=lxd", "--to=zone=two")
        model.wait(240)
        (volume,) = lab.query("/1.0/storage-pools/juju/volumes/custom?recursion=1")
        assert volume["location"] == "two"
        for made in (f"networks/{BRIDGE}", "storage-pools/default", "storage-pools/juju"):
            assert sorted(lab.query(f"/1.0/{made}")["locations"]) == ["one", "two"]

        model.run("remove-unit", "db/0", "--no-prompt")
        model.wait(120)
        model.run("add-unit", "db", "--attach-storage", "data/0", "--to", "one")
        refusal = "is on cluster member two"
        eventually(lambda: refusal in model.run("why", "db/1", check=False).stdout, refusal, 180)

        model.deploy(make_charm("web"), "-n", 2)
        spread = [lab.query(f"/1.0/instances/{instance_of(model, n)}")["location"] for n in "23"]
        assert sorted(spread) == ["one", "two"]
        model.run("destroy-model", "work", "-y", "--destroy-storage", timeout=180)
        assert lab.names() == set() and lab.volumes("juju-") == {}


@pytest.fixture
def remote(lab, lab_client):
    """The lab's LXD as the client's cloud `far`. Gives a function that makes trust tokens."""
    lab.lxc("config", "set", f"core.https_address={lab.gateway}:8443")
    cloud = {"clouds": {"far": {"type": "lxd", "endpoint": lab.gateway}}}
    (lab_client.data / "clouds.yaml").write_text(json.dumps(cloud))
    named = ("add", "geas") if IS_INCUS else ("add", "--name", "geas")
    return lambda: lab.lxc("config", "trust", *named).split()[-1]


def with_token(token, name="mine"):
    credential = {"auth-type": "interactive", "trust-token": token}
    return json.dumps({"credentials": {"far": {name: credential}}})


def test_a_trust_token_is_exchanged_for_a_certificate(lab, lab_client, remote):
    add = ("add-credential", "far", "--client", "-f", "-")
    stored = lab_client.data / "credentials.yaml"
    token, spare = remote(), remote()

    elsewhere = json.loads(base64.b64decode(token)) | {"fingerprint": "0" * 64}
    refusals = {
        "is not one that": "hunter2",
        "for another server": base64.b64encode(json.dumps(elsewhere).encode()).decode(),
    }
    for text, bad in refusals.items():
        stderr = lab_client.fails(*add, stdin=with_token(bad)).stderr
        assert text in stderr and bad not in stderr

    lab_client.run(*add, stdin=with_token(token))
    mine = yaml.safe_load(stored.read_text())["credentials"]["far"]["mine"]
    assert set(mine) == {"auth-type", "client-cert", "client-key", "server-cert"}
    lab_client.run("doctor", "far")
    assert "works once" in lab_client.fails(*add, stdin=with_token(token, "again")).stderr

    # A refusal spends nothing, and a token that was written by hand is replaced at its first use.
    assert "already exists" in lab_client.fails(*add, stdin=with_token(spare)).stderr
    stored.write_text(with_token(spare))
    for _ in range(2):
        lab_client.run("doctor", "far")
    assert spare not in stored.read_text()


@pytest.mark.skipif(IS_INCUS, reason="Incus has no trust password")
def test_a_trust_password(lab, lab_client, remote):
    add = ("add-credential", "far", "--client", "-f", "-")
    text = "credentials: {far: {mine: {auth-type: interactive, trust-password: %s}}}"
    lab.lxc("config", "set", "core.trust_password=sesame")
    try:
        assert "refuses credential" in lab_client.fails(*add, stdin=text % "wrong").stderr
        lab_client.run(*add, stdin=text % "sesame")
    finally:
        lab.lxc("config", "unset", "core.trust_password")
    lab_client.run("doctor", "far")


def test_a_remote_of_the_servers_own_client_is_a_cloud(lab, lab_client, remote):
    directory = lab_client.home / (".config/incus" if IS_INCUS else ".config/lxc")
    add = [*lab.enter, "lxc", "remote", "add", "rack", remote()]
    subprocess.run(add, env=lab.env | {"LXD_CONF": str(directory)}, check=True)
    clouds = lab_client.json("clouds", "--client")
    assert clouds["rack"]["endpoint"] == f"https://{lab.gateway}:8443"
    assert "images" not in clouds

    controller = lab_client.local_controller()
    controller.run("add-cloud", "rack", "--controller", "local")
    model = controller.add_model("work", "rack")
    assert lab.env["LXD_LAB_BRIDGE"] in str(model.json("spaces"))
    model.run("destroy-model", "work", "--no-prompt")


@pytest.fixture
def cloud(lab, lab_client):
    cloud = LxdCloud(lab_client, lab)
    yield cloud
    cloud.close()


@pytest.mark.slow
def test_an_operators_edit_is_not_undone(lab, cloud, make_charm):
    model = cloud.model(cloud.controller())
    model.run("add-machine")
    instance = instance_of(model)
    edit = before(lambda: lab.lxc("config", "set", instance, "user.theirs=kept"))
    injection = cloud.gateway.inject(f"PUT /1.0/instances/{instance}$", edit)
    model.deploy(make_charm(files={"lxd-profile.yaml": "config: {user.ours: set}"}), "--to", "0")
    model.wait(120)
    config = lab.query(f"/1.0/instances/{instance}")["config"]
    assert (injection.hits, config.get("user.theirs"), config["user.ours"]) == (1, "kept", "set")


@pytest.mark.slow
def test_a_script_that_ends_with_127_keeps_its_output(cloud):
    def lacks_a_command(request, backend):
        request.body = b"echo so far so good; no-such-command"
        request.headers["content-length"] = str(len(request.body))
        return backend(request)

    model = cloud.model(cloud.controller())
    cloud.gateway.inject("POST .*geas-script", lacks_a_command, float("inf"))
    model.run("add-machine")
    says(model, "0", "failed with status 127: so far so good")
    model.run("remove-machine", "0", "--no-prompt")
    model.wait(120)


@pytest.mark.slow
def test_cloud_init_gets_a_profiles_user_data_and_the_models(lab, lab_client):
    image = subprocess.check_output([SCRIPT, "cloud-image"], env=lab.env, text=True).strip()
    ours = "write_files: [{path: /var/tmp/ours, content: é}]"
    settings = (f"lxd-image={image}", f"cloudinit-userdata={ours}")
    model = on_lxd(lab_client.local_controller(), "work", *settings)
    theirs = "#cloud-config\nruncmd: [echo ü >/var/tmp/theirs]"
    lab.lxc("profile", "set", "default", f"cloud-init.user-data={theirs}")
    try:
        model.run("add-machine")
        model.wait(180)
    finally:
        lab.lxc("profile", "unset", "default", "cloud-init.user-data")
    assert model.exec(0, "cat /var/tmp/ours /var/tmp/theirs").strip() == "éü"
    model.destroy()
