"""The system cloud: real systemd, from the lab's image. test_system_network.py has its network."""

import contextlib
import json
import shutil

import pytest

from support import eventually, kill, processes
from support.clouds import audit, crash, instance_of
from support.lab import BASE
from support.releases import NEXT_BINARY, version_of, versions
from support.system import SystemClient, own_cgroups

SERVICE = """
useradd --system --uid 54321 web
cat >/etc/systemd/system/web.service <<END
[Service]
User=web
ExecStart=sleep infinity
[Install]
WantedBy=multi-user.target
END
systemctl enable --now web
"""
# The lab's image has no udev. These have the condition, and the rule, that its package brings.
UDEV = """
set -e
cd /usr/lib/systemd/system
unit='[Unit]\\nConditionPathIsReadWrite=/sys\\n'
printf "$unit[Service]\\nExecStart=sleep infinity\\n" >systemd-udevd.service
printf "$unit[Socket]\\nService=systemd-udevd.service\\nListenStream=/run/udev/control\\n" \\
    >systemd-udevd-control.socket
ln -s ../systemd-udevd.service sysinit.target.wants/
echo 'z /dev/fuse 0660' >/usr/lib/tmpfiles.d/static-nodes-permissions.conf
systemctl daemon-reload
systemctl start systemd-udevd-control.socket sysinit.target
systemd-tmpfiles --create --prefix /dev/fuse
systemctl show --value -p ActiveState systemd-udevd
python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect("/run/udev/control")'
until systemctl -q is-active systemd-udevd; do sleep 0.05; done
true <>/dev/fuse
chmod --reference=/dev/fuse /dev/fuse 2>&1 | grep -o Read-only
"""
BOOT_ID = "cat /proc/sys/kernel/random/boot_id"


def machine_directory(model, machine):
    instance = model.status()["machines"][machine]["instance-id"]
    return model.controller.directory / "machines" / instance


def recorded_pid(model, machine, name):
    return int((machine_directory(model, machine) / f"{name}.id").read_text().split()[0])


def service_pid(model, target):
    pid = int(model.exec(target, "systemctl show --value -p MainPID web"))
    assert pid > 0
    return pid


def host_state(client):
    script = "ip -o address; ip route show table all; nft list ruleset"
    return client.on_network("sh", "-c", script)


@pytest.mark.each_user
def test_a_machines_life(system_client, make_charm):
    client = system_client
    before = host_state(client)
    report = client.run("doctor", "system").stdout
    assert "ok   system" in report and ("ports below 1024" in report) == bool(client.user)
    controller = client.bootstrap()
    model = controller.model()
    charm = make_charm(
        "web",
        hooks={"install": SERVICE, "start": "echo started >>/root/starts"},
        storage={"data": {"type": "filesystem", "location": "/srv/data"}},
    )
    model.deploy(charm, "--storage", "data=tmpfs,10M")
    model.run("add-machine", "lxd:0")
    model.wait()

    machine = model.status()["machines"]["0"]
    assert "{name}@{channel}".format(**machine["base"]) == BASE
    assert model.exec(0, "systemctl is-system-running --wait") == "running\n"
    assert model.exec(0, "ps -o uid= -C sleep; findmnt -no FSTYPE /srv/data").split() == [
        "54321",
        "tmpfs",
    ]
    assert model.exec("0/lxd/0", "cat /proc/1/comm; id web 2>&1 | grep -c such") == "systemd\n1\n"
    assert len({model.exec(m, "cat /etc/machine-id") for m in (0, "0/lxd/0")}) == 2
    assert host_state(client) == before

    # What snapd needs: udev on demand, and FUSE, whose node stays as the host has it.
    assert model.exec("0/lxd/0", UDEV) == "inactive\nRead-only\n"

    # Real sshd, with its host key checked.
    (client.home / "note").write_text("hello\n")
    model.run("scp", "note", "web/0:")
    assert model.run("ssh", "web/0", "cat note; sudo id -u").stdout == "hello\n0\n"

    first_boot = model.exec(0, BOOT_ID)
    model.run("exec", "--unit", "web/0", "--", "juju-reboot")
    eventually(lambda: first_boot not in model.run("ssh", "0", BOOT_ID, check=False).stdout)
    eventually(lambda: model.exec(0, "wc -l </root/starts") == "2\n", "start, after the reboot")
    service_pid(model, 0)

    controller.run("stop-controller")
    assert not processes.daemons(client.root) and not client.machine_cgroups()
    controller.run("start-controller")
    model.wait()
    assert model.exec(0, "wc -l </root/starts; findmnt -no FSTYPE /srv/data") == "3\ntmpfs\n"

    assert "in use by 2 machines" in client.fails("remove-image", BASE).stderr
    controller.run("destroy-controller", "local", "--destroy-all-models", "--destroy-storage", "-y")
    assert not list((client.data / "local").iterdir()) and not client.machine_cgroups()
    assert not processes.daemons(client.root)
    client.run("remove-image", BASE)


@pytest.mark.each_user
def test_limits_and_an_upgrade_on_a_local_controller(system_client):
    controller = system_client.bootstrap(cloud="local")
    model = controller.add_model("real", "system", *system_client.model_settings)
    model.run("add-machine", "--constraints", "cores=1 mem=128M")
    model.wait()
    model.exec(0, SERVICE)
    pid = service_pid(model, 0)

    assert model.exec(0, "nproc") == "1\n"
    # On version 2, only a cgroup above the test's own could have the controllers.
    if "memory" in own_cgroups():
        assert "cores=1 mem=128M" in model.status()["machines"]["0"]["hardware"]
        assert model.exec(0, """python3 -c 'b"x" * 200_000_000'; echo $?""") == "137\n"
        quotas = [q for c in system_client.machine_cgroups() for q in c.glob("cpu.cfs_quota_us")]
        assert [quota.read_text() for quota in quotas] == ["100000\n"]

    controller.run("upgrade-controller", "--agent-binary", system_client.reachable(NEXT_BINARY))
    model.run("upgrade-model")
    model.wait()
    assert versions(model) == {"0": f"{version_of(NEXT_BINARY)}.1"}
    assert service_pid(model, 0) == pid


def test_a_local_controller_takes_on_the_cloud_when_it_is_named(private_controller):
    controller = private_controller
    assert "default" in controller.run("model-defaults", "--cloud=system").stdout
    controller.run("add-user", "bob")
    controller.fails("grant-cloud", "nobody", "add-model", "system")
    assert list(controller.json("clouds", "--controller=local")) == ["local"]

    controller.run("grant-cloud", "bob", "add-model", "system")
    controller.run("model-defaults", "--cloud=system", "system-subnet=10.9.0.0/24")
    model = controller.add_model("real", "system")
    assert model.run("model-config", "system-subnet").stdout == "10.9.0.0/24\n"


def test_what_ends_unasked_is_reported_and_comes_back(system_client):
    controller = system_client.bootstrap()
    model = controller.model()
    model.run("add-machine", "-n", 2)
    model.wait()
    init, keeper = recorded_pid(model, "0", "init"), recorded_pid(model, "1", "supervisor")

    kill(recorded_pid(model, "0", "supervisor"))
    eventually(lambda: not processes.is_running(init), "the machine to end with its keeper")
    model.run("ssh", "1", "sudo systemctl poweroff", check=False)
    eventually(lambda: not processes.is_running(keeper), "the keeper to end with its machine")
    for machine in "01":
        advice = f"geas start-machine {machine}"
        eventually(lambda a=advice: a in model.run("why", check=False).stdout, advice)
        model.run("start-machine", machine)
    model.wait()

    # The controller's port is taken while it is down. Its machines run on, and follow it.
    model.exec(0, SERVICE)
    pid = service_pid(model, 0)
    host, port = controller.address.split(":")

    def take_port():
        with contextlib.suppress(OSError):
            return system_client.listen(host, int(port))

    crash(controller)
    with eventually(take_port, "the dead controller's threads to let go of its port"):
        assert "has moved" in controller.run("start-controller").stderr
        model.wait()
        assert service_pid(model, 0) == pid


def test_a_failed_installation_says_why_and_starts_afresh(system_client):
    model = system_client.bootstrap().model()
    spoil = "mkdir /etc/systemd/system/jujud-machine-0.service.new"
    commands = [f"mkdir /once && test -e /run/share/ready || {spoil}"]
    model.run("model-config", f"cloudinit-userdata={json.dumps({'preruncmd': commands})}")
    model.run("add-machine")
    eventually(
        lambda: "Is a directory" in model.run("why", check=False).stdout, "the script's output"
    )

    (system_client.share / "ready").touch()
    model.run("retry-provisioning", "0", check=False)
    model.wait()
    assert len(list(model.controller.directory.glob("machines/*.json"))) == 1

    model.run("add-machine", "--base", "ubuntu@24.04")
    advice = "add-image ubuntu@24.04"
    eventually(lambda: advice in model.run("why", check=False).stdout, advice)
    system_client.add_image("ubuntu@24.04")
    model.run("retry-provisioning", "1", check=False)
    model.wait()
    assert "{name}@{channel}".format(**model.status()["machines"]["1"]["base"]) == BASE


@pytest.mark.slow
def test_a_machine_that_cannot_boot_and_one_that_is_half_erased(system_client):
    controller = system_client.bootstrap()
    model = controller.model()
    model.run("add-machine")
    model.wait()
    directory = machine_directory(model, "0")
    controller.run("stop-controller")
    shutil.rmtree(directory)
    controller.run("start-controller")
    model.run("remove-machine", "0", "--force", "--no-wait", "--no-prompt")
    model.wait()
    assert not list(directory.parent.iterdir()) and not system_client.machine_cgroups()

    if "memory" in own_cgroups():
        model.run("add-machine", "--constraints", "mem=3M")
        eventually(lambda: "is mem=3M enough?" in model.run("why", check=False).stdout, "the cause")


@pytest.mark.slow
def test_a_directory_with_an_awkward_name(system_client):
    system_client.data = system_client.data / "it's 100%s, a:b"
    system_client.env["JUJU_DATA"] = str(system_client.data)
    system_client.add_image()
    model = system_client.bootstrap().model()
    model.run("add-machine")
    assert model.run("ssh", "0", "cat /proc/1/comm").stdout == "systemd\n"


@pytest.mark.slow
@pytest.mark.each_user
def test_a_bundle_and_a_backup(system_client, make_charm):
    controller = system_client.bootstrap()
    model = controller.model()
    charm = system_client.reachable(make_charm("web", hooks={"install": SERVICE}))
    bundle = system_client.share / "bundle.yaml"
    bundle.write_text(json.dumps({"applications": {"web": {"charm": str(charm), "num_units": 1}}}))
    model.run("deploy", bundle, "--dry-run")
    assert not model.status()["machines"]
    model.run("deploy", bundle)
    model.wait()
    pid = service_pid(model, 0)
    assert BASE in model.run("export-bundle").stdout

    controller.run("create-backup", "--filename", "backup.tar.gz")
    model.run("add-machine")
    later = instance_of(model, "1")
    model.wait()
    controller.run("restore-backup", "backup.tar.gz", "--no-prompt")
    eventually(lambda: model.unit("web/0")["juju-status"]["current"] == "idle", "the unit")
    assert service_pid(model, 0) == pid
    assert audit(controller)["unrecorded"] == {later}


@pytest.mark.usefixtures("needs_system")
def test_doctor_names_all_that_is_missing():
    with SystemClient(rootless=True, delegated=()) as client:
        (client.root / "subordinate-ids").write_text("")
        client.put_file(shutil.which("slirp4netns"), "")

        report = client.fails("doctor", "system").stdout
        refusal = client.fails("bootstrap", "system").stderr
        for remedy in ("usermod --add-subuids", "Delegate=yes", "apt install slirp4netns"):
            assert remedy in report and remedy in refusal
        assert not list(client.data.glob("local/*"))
        client.run("doctor")


@pytest.mark.slow
@pytest.mark.usefixtures("needs_system")
@pytest.mark.parametrize("rootless", [False, True])
def test_a_host_with_only_version_1_cgroups(rootless):
    own = own_cgroups()
    if "name=systemd" not in own:
        pytest.skip("not tested on version 1 cgroups: this host has none")
    with SystemClient(rootless, delegated=("name=systemd",)) as client:
        client.steps.append("umount --all --types cgroup2")
        client.add_image()
        model = client.bootstrap().model()
        model.run("add-machine")
        model.wait()
        model.exec(0, SERVICE)
        groups = model.exec(0, f"cat /proc/{service_pid(model, 0)}/cgroup")
        assert "name=systemd:/system.slice/web.service" in groups
        assert model.exec(0, "systemctl is-system-running --wait") == "running\n"
