"""Existing hosts, which are containers of the lab with systemd and a real sshd."""

import os
import pty
import subprocess

import pytest

from support import eventually
from support.lab import BASE
from support.ssh import make_key

KEYS = ".ssh/authorized_keys"
# All that Geas could leave behind.
FOOTPRINT = """
find /etc /home /root /usr/bin /usr/sbin /var/lib/juju /var/log/juju /var/tmp /run/juju \
    ! -path '/var/tmp/systemd-*' ! -name '*-' ! -name .pwd.lock 2>/dev/null | sort
cat /etc/passwd /home/*/.ssh/authorized_keys 2>/dev/null || :
pgrep -a 'jujud|geas' || :
"""


class Host:
    """Its owner logs in with ~/.ssh/id_ed25519."""

    def __init__(self, client, name, user):
        self.lab, self.name = client.lab, name
        self.address = self.lab.address(name)
        self.key = client.home / ".ssh/id_ed25519"
        self.key.parent.mkdir()
        make_key(self.key)
        if user != "root":
            self.shell(f"useradd -m {user}; echo '{user} ALL=NOPASSWD:ALL' >/etc/sudoers.d/own")
        public = self.key.with_suffix(".pub").read_text().strip()
        self.shell(f"su {user} -c 'cd; mkdir -p .ssh; printf %s\\\\n \"{public}\" >{KEYS}'")
        self.await_sshd()

    def shell(self, script):
        return self.lab.shell(self.name, script)

    def await_sshd(self):
        eventually(lambda: self.shell("ss -Hltn sport = 22"), "sshd", 60)

    def await_footprint(self, expected):
        """The agent's last act is to tell the controller, so its exit comes a moment later."""
        eventually(lambda: not self.shell("pgrep 'jujud|geas' || :"), "the agent's exit")
        assert self.shell(FOOTPRINT) == expected


@pytest.fixture(scope="module")
def container(lab):
    """The tests share it, since each proves that it leaves nothing."""
    lab.launch("existing")
    yield "existing"
    lab.lxc("delete", "--force", "existing")


@pytest.mark.slow
def test_a_host_gives_its_subnets_and_follows_a_new_lease(lab, lab_client, request):
    lab.launch("moving")
    request.addfinalizer(lambda: lab.lxc("delete", "--force", "moving"))
    host = Host(lab_client, "moving", "root")
    model = lab_client.local_controller().model()
    model.run("add-machine", f"ssh:root@{host.address}")
    model.wait()

    def machine():
        return model.status()["machines"]["0"]

    host.shell("""
        ip link add br7 type bridge; ip address add 10.7.0.5/24 dev br7; ip link set br7 up
        ip link add docker0 type bridge; ip address add 172.17.0.1/16 dev docker0
        ip link set docker0 up
    """)
    eventually(lambda: "docker0" in machine()["network-interfaces"])
    model.run("add-space", "storage", "10.7.0.0/24")
    assert machine()["network-interfaces"]["br7"]["space"] == "storage"
    assert "172.17." not in model.run("subnets").stdout

    leased = host.address.rpartition(".")[0] + ".254"
    host.shell(f"""
        systemctl stop systemd-networkd.socket systemd-networkd
        ip address flush dev eth0; ip address add {leased}/24 dev eth0
    """)
    eventually(lambda: machine()["dns-name"] == leased)
    assert machine()["ip-addresses"] == [leased, "10.7.0.5"]
    assert "lost the address that it called from" in model.debug_log()
    assert model.run("ssh", 0, "hostname").stdout == "moving\n"


def test_a_host_joins_reboots_leaves_and_joins_again(lab_client, container, make_charm, tmp_path):
    """Field case 24."""
    host = Host(lab_client, container, "root")
    model = lab_client.local_controller().model()
    before = host.shell(FOOTPRINT)
    target = f"ssh:root@{host.address}"

    # Each failure names its cause, and leaves nothing.
    model.run("model-config", "cloudinit-userdata=preruncmd: ['touch /var/lib/juju/tools']")
    assert "Not a directory" in model.fails("add-machine", target).stderr
    model.run("model-config", "--reset", "cloudinit-userdata")
    make_key(tmp_path / "wrong")
    for args, complaint in [
        ((f"ssh:eve@{host.address}", "--private-key", tmp_path / "wrong"), "wrong: cannot log in"),
        ((target, "--private-key", "absent"), "cannot read the key absent"),
        (("ssh:no such host",), "is not a host"),
        ((target, "--base", "ubuntu@24.04"), f"{host.address} runs {BASE}"),
        ((f"ssh:{lab_client.lab.gateway}",), f"{lab_client.lab.gateway} port 22"),
    ]:
        assert complaint in model.fails("add-machine", *args).stderr
    assert model.status()["machines"] == {}
    host.await_footprint(before)

    assert "created machine 1" in model.run("add-machine", target).stderr
    assert "already provisioned" in model.fails("add-machine", target).stderr
    model.deploy(make_charm("app", hooks={"start": "echo started >>/srv/starts"}), "--to", "1")
    model.wait()
    machine = model.status()["machines"]["1"]
    assert (machine["instance-id"], machine["hostname"]) == (f"manual:{host.address}", host.name)

    # OpenSSH, with the model's keys and the host key that the agent reported.
    assert model.run("ssh", "app/0", "id -un; sudo id -un").stdout == "ubuntu\nroot\n"
    assert model.run("ssh", "1", "-o", "BatchMode=yes", "exit 9", check=False).returncode == 9
    model.run("scp", "-r", "1:/srv", "copy")
    assert (lab_client.home / "copy/starts").read_text() == "started\n"

    guest = ["ssh", "-F", "none", "-oBatchMode=yes", "-oStrictHostKeyChecking=no"]
    guest += ["-oUserKnownHostsFile=/dev/null", "-i", tmp_path / "guest", f"ubuntu@{host.address}"]
    for change, status in [
        (("add-ssh-key", make_key(tmp_path / "guest")), 0),
        (("remove-ssh-key", "guest"), 255),
    ]:
        model.run(*change)
        model.wait()
        assert (
            subprocess.run([*lab_client.lab.enter, *guest, "true"], check=False).returncode
            == status
        )

    # A key that the agent has not reported is refused, until the agent is back after a reboot.
    host.shell("systemctl stop jujud-machine-1; rm /etc/ssh/ssh_host_*; systemctl restart ssh")
    assert "verification failed" in model.fails("ssh", "1", "true").stderr
    host.lab.lxc("restart", host.name)
    eventually(lambda: host.shell("cat /srv/starts") == "started\n" * 2, "start after a reboot", 60)
    model.wait()
    model.run("ssh", "1", "true")
    (lab_client.data / "ssh/known_hosts").unlink()

    removal = model.run("remove-application", "app", "--no-prompt")
    assert "keeps running" in removal.stdout + removal.stderr
    model.wait()
    assert model.status()["machines"] == {}
    host.await_footprint(before)

    # A host that is down for a forced removal is told when it returns, even with its model gone.
    assert "existing host" in model.run("add-machine", target, "--dry-run").stdout
    assert host.shell(FOOTPRINT) == before
    model.run("add-machine", target, "--public-key", tmp_path / "guest.pub")
    assert "Geas:guest" in host.shell(f"cat /home/ubuntu/{KEYS}")
    host.shell("systemctl stop jujud-machine-2")
    model.destroy()
    host.shell("systemctl start jujud-machine-2")
    host.await_footprint(before)


def test_a_host_without_the_mark_is_left_alone(lab_client, container):
    host = Host(lab_client, container, "ubuntu")
    model = lab_client.local_controller().model()
    before = host.shell(FOOTPRINT)

    # As another client does it: no staged binary, so the script downloads one.
    item = {"instance-id": "manual:x", "nonce": "n", "addresses": [{"value": host.address}]}
    with lab_client.lab.network(), model.rpc() as rpc:
        rpc.call("MachineManager.AddMachines", {"params": [item]})
        given = rpc.call("MachineManager.ProvisioningScript", {"machine-id": "0", "nonce": "n"})
    host.lab.lxc("exec", host.name, "--", "bash", stdin=given["script"])
    model.wait()

    host.shell("cd /var/lib/juju/manual; mv mark /srv/mark; echo a b c >mark")
    model.run("remove-machine", "0", "--no-prompt")
    eventually(lambda: "left alone" in model.run("why", check=False).stdout, "the refusal")
    host.shell("test -f /var/lib/juju/agents/machine-0/agent.conf")
    host.shell("mv /srv/mark /var/lib/juju/manual")
    model.wait()
    host.await_footprint(before)


def test_bootstrap_on_a_host(lab_client, container, make_charm):
    host = Host(lab_client, container, "ops")
    before = host.shell(FOOTPRINT)
    cloud = f"manual/ops@{host.address}"
    # This one fails once it has claimed the host, and gives it back.
    failed = lab_client.fails("bootstrap", cloud, "home", env={"TMPDIR": "/nowhere"})
    assert "installing the controller" in failed.stderr
    assert host.shell(FOOTPRINT) == before

    lab_client.run("bootstrap", cloud, "home", "--add-model", "web")
    assert "already provisioned" in lab_client.fails("bootstrap", cloud, "second").stderr
    assert "add-machine ssh:" in lab_client.fails("deploy", make_charm()).stderr

    host.lab.lxc("restart", host.name)
    eventually(lambda: lab_client.run("status", check=False).returncode == 0, "the controller", 60)
    assert lab_client.run("ssh", "-m", "controller", "0", "hostname").stdout == f"{host.name}\n"

    lab_client.run("create-backup", "--filename", "saved.tar.gz")
    lab_client.run("add-model", "later", "--no-switch")
    host.shell("systemctl stop jujud-machine-0; cd /var/lib/juju; rm -r controller")
    lab_client.run("restore-backup", "saved.tar.gz")
    names = {model["short-name"] for model in lab_client.json("models")["models"]}
    assert names == {"controller", "web"}

    lab_client.run("destroy-controller", "home", "--destroy-all-models", "--no-prompt")
    host.await_footprint(before)


def test_sudo_with_a_password_and_a_kept_host(lab_client, container):
    host = Host(lab_client, container, "ann")
    host.shell("echo 'ann ALL=ALL' >/etc/sudoers.d/own; echo ann:opensesame | chpasswd")
    model = lab_client.local_controller().model()
    before = host.shell(FOOTPRINT)
    target = f"ssh:ann@{host.address}"
    assert "cannot use sudo" in model.fails("add-machine", target).stderr

    keyboard, terminal = pty.openpty()
    with model.start("add-machine", target, stdin=terminal, start_new_session=True) as adding:
        assert adding.stderr.read(len("[sudo] password")) == "[sudo] password"
        os.write(keyboard, b"opensesame\n")
        assert "created machine 0" in adding.stderr.read()
    os.close(keyboard)
    os.close(terminal)

    model.run("remove-machine", "0", "--keep-instance", "--no-prompt")
    model.wait()
    host.shell("systemctl is-active jujud-machine-0; remove-juju-services")
    host.await_footprint(before)
