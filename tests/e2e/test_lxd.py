"""Real LXD, in the lab: a controller in a container, its machines, and containers on them."""

import subprocess

import pytest
import yaml

from support import Controller, eventually
from support.lab import BASE, IS_INCUS, RELEASE, LabClient

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl it's me"
USER_DATA = """
preruncmd:
  - echo "before $(id -un)" >>/var/tmp/order
  - [sh, -c, 'echo "$0" >>/var/tmp/order', "it's $(after)"]
timezone: UTC
"""
STORAGE = {"data": {"type": "filesystem"}}


@pytest.fixture(scope="module")
def lxd(lab):
    """A controller on LXD. Destroying it must leave the lab as it was."""
    before = lab.names(), lab.names("profiles")
    with LabClient(lab) as client:
        controller = Controller(client, "dev", "--bootstrap-base", BASE, cloud="lxd")
        try:
            yield controller
            client.run("destroy-controller", "dev", "--no-prompt", "--destroy-all-models")
            assert (lab.names(), lab.names("profiles")) == before
        finally:
            client.run(
                "kill-controller", "dev", "--no-prompt", "--timeout", "0", check=False
            )  # it may be trying already


@pytest.fixture
def model(lab, lxd):
    model = lxd.add_model()
    yield model
    model.destroy()
    # A forced removal goes on in the background, and the profile is the last to go.
    prefix = f"juju-{model.name}-"
    eventually(lambda: prefix not in " ".join(lab.names("profiles")), "the model's profile", 120)


def instance_of(model, machine):
    return model.status()["machines"][machine]["instance-id"]


def profile_of(model):
    return f"juju-{model.name}-{model.uuid[-6:]}"


def volumes_of(lab, model):
    return lab.volumes(f"juju-{model.uuid[-6:]}-")


def test_jujus_command_is_told_how_to_reach_lxd_and_the_dashboard(lab, lxd):
    with lab.network(), lxd.rpc() as rpc:
        own = {"entities": [{"tag": f"model-{lxd.model('controller').uuid}"}]}
        spec = rpc.call("Controller.CloudSpec", own)["results"][0]["result"]
        tunnel = rpc.call("Controller.DashboardConnectionInfo")["ssh-connection"]
    assert "endpoint" not in spec and spec["credential"]["auth-type"] == "certificate"
    assert (tunnel["entity"], f"{tunnel['host']}:{tunnel['port']}") == ("0", lxd.address)


def test_a_machine_is_prepared_survives_a_reboot_and_goes_with_its_model(lab, model, make_charm):
    model.run(
        "model-config",
        f"authorized-keys={KEY}",
        f"cloudinit-userdata={USER_DATA}",
        "apt-mirror=http://mirror.invalid/debian",
        "apt-http-proxy=http://proxy.invalid:3128",
    )
    hooks = {name: f"echo {name} >>/var/tmp/order" for name in ("install", "start")}
    files = {"lxd-profile.yaml": "config: {environment.WORD: early}"}
    charm = make_charm("noter", hooks=hooks, files=files, storage=STORAGE)
    model.deploy(charm, "--constraints", "cores=1 mem=700M", "--storage", "data=lxd")
    model.run("add-machine")
    model.wait(180)

    machine, kept = instance_of(model, "0"), instance_of(model, "1")
    assert model.unit("noter/0")["public-address"] == lab.address(machine)
    config = lab.query(f"/1.0/instances/{machine}")["config"]
    assert (config["limits.cpu"], config["limits.memory"]) == ("1", "700MiB")
    assert "WORD=early" in lab.shell(machine, "cat /proc/1/environ")
    order = ["before root", "it's $(after)", "install", "start"]
    assert lab.shell(machine, "cat /var/tmp/order").splitlines() == order
    assert lab.shell(machine, "su ubuntu -c 'sudo -n id -u'") == "0\n"
    assert KEY.split()[1] in lab.shell(machine, "cat ~ubuntu/.ssh/authorized_keys")
    assert "deb http://mirror.invalid/debian " in lab.shell(machine, "cat /etc/apt/sources.list")
    assert "proxy.invalid:3128" in lab.shell(machine, "apt-config dump Acquire::http::Proxy")
    assert "were not applied: timezone" in model.debug_log()

    (controller,) = model.json("status", "-m", "controller")["machines"].values()
    lab.lxc("restart", "--force", machine, controller["instance-id"])
    eventually(lambda: model.run("status", check=False).returncode == 0, "the controller", 120)
    eventually(lambda: lab.shell(machine, "grep -c start /var/tmp/order") == "2\n", "start", 120)
    model.wait(120)

    # Field case 7. The lookalikes have the names, and not the mark.
    model.run("remove-machine", "1", "--keep-instance", "--no-prompt")
    model.wait()
    assert not lab.query(f"/1.0/instances/{kept}")["config"].get("user.juju-controller-uuid")
    lab.lxc("profile", "remove", kept, profile_of(model))
    lookalike = f"juju-{model.uuid[-6:]}-7"
    lab.lxc("init", "--empty", lookalike)
    lab.lxc("profile", "create", f"juju-{model.name}")
    instances, profiles = lab.names(), lab.names("profiles")
    assert len(volumes_of(lab, model)) == 1
    assert machine in model.run("destroy-model", model.name, "-y", "--destroy-storage").stdout
    assert volumes_of(lab, model) == {}
    assert instances - lab.names() == {machine}
    assert profiles - lab.names("profiles") == {profile_of(model)}
    lab.lxc("delete", "--force", kept, lookalike)
    lab.lxc("profile", "delete", f"juju-{model.name}")


def test_status_says_why_a_machine_does_not_start(lab, lxd, model):
    """Field cases 21 and 5."""

    def status_says(text):
        def said(status):
            return text in str(status["machines"]["0"])

        return str(model.wait_for(said, text, 120)["machines"]["0"])

    before = lab.names()
    model.run("model-config", "lxd-image=no-such-image")
    model.run("add-machine")
    status_says('has no image "no-such-image"')
    assert "next try" in model.run("status").stdout

    failing = "cloudinit-userdata=preruncmd: ['touch /var/lib/juju/tools']"
    model.run("model-config", f"lxd-image={lab.image}", failing)
    model.run("retry-provisioning", "0")
    status_says("Not a directory")

    cut_off = f"ip route add blackhole {lxd.address.partition(':')[0]}"
    model.run("model-config", f"cloudinit-userdata=preruncmd: [{cut_off}]")
    model.run("retry-provisioning", "0", check=False)
    status_says("its agent has not called in")
    assert lab.names() - before == {instance_of(model, "0")}

    lab.lxc("delete", "--force", instance_of(model, "0"))
    model.run("destroy-model", model.name, "--no-prompt", "--force", "--no-wait")
    lxd.add_model(model.name)
    eventually(lambda: profile_of(model) not in lab.names("profiles"), "the old profile to go")


@pytest.mark.slow
def test_containers_on_a_machine(lab, model, make_charm):
    """Field cases 3 and 1."""
    joined = "relation-get private-address >>/var/tmp/peers"
    charm = make_charm(
        "node", hooks={"ring-relation-joined": joined}, peers={"ring": {"interface": "ring"}}
    )
    with lab.image_server() as url:
        model.run("model-config", f"container-image-metadata-url={url}")
        model.deploy(charm, "-n", 2)
        for force in ([], ["--force"]):
            container = model.run("add-machine", "lxd:0").stderr.split()[-1]
            model.run("remove-machine", container, "--no-prompt", *force)
        model.run("add-unit", "node", "--to", "lxd:0")
        model.wait(400)

    host = instance_of(model, "0")
    containers = model.status()["machines"]["0"]["containers"]
    assert list(containers) == ["0/lxd/2"]
    inner = containers["0/lxd/2"]["instance-id"]
    assert lab.shell(host, "lxc list -c n -f csv").split() == [inner]

    def all_reach_each_other():
        for unit in ("node/0", "node/1", "node/2"):
            script = "for peer in $(sort -u /var/tmp/peers); do ping -c1 -W20 $peer; done"
            assert model.exec(unit, script).count(" 1 received") == 2, unit

    all_reach_each_other()

    lab.shell(host, "sync")
    lab.lxc("restart", "--force", host)
    eventually(lambda: "geas-lxd0" in lab.shell(host, "ip route"), "the host's route", 120)
    model.wait(180)
    all_reach_each_other()

    # The unit goes before the container has, and still takes its machine.
    model.run("remove-machine", "0/lxd/2", "--no-prompt", "--force")
    model.wait(120)
    assert lab.shell(host, "lxc list -c n -f csv") == ""
    assert "geas-lxd0" not in lab.shell(host, "ip link")
    model.run("add-machine", "lxd:0")
    model.run("remove-machine", "0/lxd/3", "--no-prompt")
    model.run("remove-unit", "node/0", "--no-prompt")
    model.wait(180)
    assert list(model.status()["machines"]) == ["1"]
    assert host not in lab.names()


def test_a_local_controller_uses_lxd_by_socket_and_by_certificate(
    lab, lab_client, make_charm, tmp_path
):
    with_volume = (make_charm(storage=STORAGE), "--storage", "data=lxd")
    controller = Controller(lab_client)
    controller.run("add-cloud", "lxd", "--controller", "local")
    near = controller.add_model("near", "lxd")
    near.deploy(*with_volume, "--base", BASE)

    key, cert = tmp_path / "client.key", tmp_path / "client.crt"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=geas"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", cert], check=True)
    lab.lxc("config", "set", "core.https_address", f"{lab.gateway}:8443")
    credential = {
        "auth-type": "certificate",
        "client-cert": str(cert),
        "client-key": str(key),
        "server-cert": lab.query("/1.0")["environment"]["certificate"],
    }
    files = {
        "add-cloud": {"clouds": {"far": {"type": "lxd", "endpoint": lab.gateway}}},
        "add-credential": {"credentials": {"far": {"mine": credential}}},
    }
    for command, content in files.items():
        controller.run(command, "far", "-f", "-", stdin=yaml.safe_dump(content))

    bootstrap = ("bootstrap", "far", "far", "--config", f"lxd-image={lab.image}")
    assert 'refuses credential "mine"' in controller.fails(*bootstrap).stderr
    lab.lxc("config", "trust", "add-certificate" if IS_INCUS else "add", str(cert))
    near.wait(180)
    before = lab.names(), lab.names("profiles")
    refusal = controller.fails("bootstrap", "far", "--config", "lxd-image=absent").stderr
    assert 'has no image "absent"' in refusal
    assert (lab.names(), lab.names("profiles")) == before
    assert not list(lab_client.data.glob("bootstrap/*"))

    far = Controller(lab_client, *bootstrap[2:], "--add-model", "work", cloud="far")
    try:
        work = far.model("work")
        work.deploy(*with_volume)
        work.wait(180)
        assert work.status()["machines"]["0"]["base"] == {"name": "debian", "channel": RELEASE}
        assert key.read_text().splitlines()[1] not in work.debug_log("-m", "controller")
        (volume,) = volumes_of(lab, work)
        lab.shell(instance_of(far.model("controller"), "0"), "systemctl stop jujud-machine-0")
    finally:
        killed = far.run("kill-controller", "far", "--no-prompt", "--timeout", "0", timeout=300)
    assert "cannot read the controller's records" in killed.stderr
    assert f"will remove volume juju:{volume}" in killed.stdout and volumes_of(lab, work) == {}
    assert (lab.names(), lab.names("profiles")) == before

    controller.run("destroy-controller", "local", "-y", "--destroy-all-models", "--release-storage")
    assert profile_of(near) not in lab.names("profiles")
    (released,) = volumes_of(lab, near).values()
    assert near.uuid not in released.values()


@pytest.mark.slow
def test_containers_leave_a_manual_host_before_geas_does(lab, lab_client):
    address = lab.launch("owned-by-user", "-c", "security.nesting=true")
    try:
        key = lab_client.home / "key"
        subprocess.run(["ssh-keygen", "-q", "-ted25519", "-N", "", "-f", key], check=True)
        public = key.with_suffix(".pub").read_text().strip()
        lab.shell("owned-by-user", f"cd; mkdir -p .ssh; echo '{public}' >.ssh/authorized_keys")
        eventually(lambda: lab.shell("owned-by-user", "ss -Hltn sport = 22"), "sshd", 60)
        model = lab_client.local_controller().model()
        model.run("add-machine", f"ssh:root@{address}", "--private-key", key)
        with lab.image_server() as url:
            model.run("model-config", f"container-image-metadata-url={url}")
            model.run("add-machine", "lxd:0")
            model.wait(400)
        model.run("model-config", "container-networking-method=local")
        model.run("add-machine", "lxd:0")
        model.wait(180)

        shared, private = model.status()["machines"]["0"]["containers"].values()
        network = lab.gateway.rpartition(".")[0]
        assert shared["dns-name"].startswith(f"{network}.")
        assert not private["dns-name"].startswith(f"{network}.")

        lab.shell("owned-by-user", "lxc init --empty theirs -s default")
        model.run("remove-machine", "0", "--no-prompt", "--force")
        model.wait(180)
        assert lab.shell("owned-by-user", "lxc list -c n -f csv") == "theirs\n"
        assert "geas-lxd0" not in lab.shell("owned-by-user", "ip link")
    finally:
        lab.lxc("delete", "--force", "owned-by-user")
