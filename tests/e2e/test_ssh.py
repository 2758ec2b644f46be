"""SSH keys, and ssh and scp on the local cloud. test_manual.py covers them with a real sshd."""

import os
import subprocess

import pytest

KEYS_FILE = "/home/ubuntu/.ssh/authorized_keys"


def keygen(*args):
    return subprocess.run(["ssh-keygen", *args], check=True, capture_output=True, text=True).stdout


def make_key(directory, comment, kind="ed25519"):
    path = directory / comment
    keygen("-q", "-t", kind, "-N", "", "-C", comment, "-f", path)
    return path.with_suffix(".pub").read_text().strip()


def fingerprint(directory, comment, algorithm):
    return keygen("-l", "-E", algorithm, "-f", directory / f"{comment}.pub").split()[1]


def test_keys_reach_machines_and_leave_others_alone(model, tmp_path):
    own = model.client.data / "ssh/juju_id_rsa"
    own_public = own.with_suffix(".pub").read_text().strip()
    assert keygen("-y", "-f", own).strip() == own_public
    assert model.run("model-config", "authorized-keys").stdout.strip() == own_public
    assert "No keys" in model.run("ssh-keys").stderr

    ann, cy, stranger = (make_key(tmp_path, name) for name in ("ann", "cy", "stranger"))
    bob = 'command="echo a b",no-pty ' + make_key(tmp_path, "bob", "ecdsa")
    model.run("add-machine")
    model.wait()
    model.exec(0, f"printf '# by hand\\n{stranger}' >>{KEYS_FILE}")
    model.run("add-ssh-key", f"\ufeff{ann}\r\n# comment\r\n{bob}\r\n")

    assert "duplicate ssh key" in model.fails("add-ssh-key", ann).stderr
    for args, complaint in [
        (("add-ssh-key", cy, cy[:52]), "invalid ssh key"),
        (("add-ssh-key", "--", (tmp_path / "cy").read_text()), "private key"),
        (("remove-ssh-key", "ann", "nobody"), "key not found: nobody"),
        (("remove-ssh-key", "juju-client-key"), "may not delete internal key"),
        (("import-ssh-key", "gh:ann"), "not supported"),
    ]:
        assert complaint in model.fails(*args).stderr
    assert model.run("ssh-keys", "--full").stdout.splitlines()[1:] == [ann, bob]
    ann_md5 = fingerprint(tmp_path, "ann", "md5").removeprefix("MD5:")
    assert f"{ann_md5} (ann)\n" in model.run("ssh-keys").stdout

    def installed():
        model.wait()
        return model.machine_path(0, KEYS_FILE).read_text().splitlines()

    def managed(*keys):
        return [" Juju:".join(key.rsplit(" ", 1)) for key in keys]

    assert installed() == ["# by hand", stranger, *managed(own_public, ann, bob)]
    model.run("add-ssh-key", cy)
    model.run("remove-ssh-key", ann_md5, "cy", fingerprint(tmp_path, "bob", "sha256"))
    assert installed() == ["# by hand", stranger, *managed(own_public)]


@pytest.mark.each_user
def test_ssh_and_scp_enter_a_sandbox(private_model, make_charm):
    model, home = private_model, private_model.client.home
    model.deploy(make_charm("app"), "-n", "2")
    hostname = model.run("ssh", "app/1", "hostname").stdout.strip()
    model.wait()
    assert hostname == model.status()["machines"]["1"]["hostname"]

    def ssh(*args, **options):
        return model.run("ssh", *args, **options).stdout

    as_root = os.geteuid() == 0 and not model.client.user
    assert ssh("0", "id -un; pwd") == f"{'ubuntu' if as_root else 'root'}\n/home/ubuntu\n"
    assert ssh("app/leader", "sudo -n sh -c 'touch /etc/mine && id -u'") == "0\n"
    log = ssh("0", "cd /var/log/juju; stat -c %G machine-0.log; grep -c started machine-0.log")
    assert log.split() == ["adm" if as_root else "root", "1"]
    assert ssh("0", "sudo -i pwd") == "/root\n"
    assert ssh("root@0", "echo $HOME $JUJU_DATA") == "/root\n"
    assert (
        ssh("-i", "none", "0", "-i", "none", "-oBatchMode=yes", "echo", "-m", "--x") == "-m --x\n"
    )
    assert ssh("0", "--", "cat", stdin="piped") == "piped"
    assert ssh("0", stdin="echo $0") == "-bash\n"
    assert model.run("ssh", "0", "exit 7", check=False).returncode == 7
    assert "-L is not supported" in model.fails("ssh", "0", "-L", "80:x:80").stderr
    assert "machine 9 not found" in model.fails("ssh", "9").stderr
    assert "no user eve" in model.fails("ssh", "eve@0", "true").stderr

    (home / "site/deep").mkdir(parents=True)
    (home / "site/deep/a b:c").write_bytes(b"\0\xff")
    model.run("scp", "-r", "site", "app/0:")
    model.run("scp", "--", "-r", "-i", "none", "0:site", "app/1:/tmp/copy")
    model.run("scp", "1:/tmp/copy/deep/*", "./back:up")
    assert (home / "back:up").read_bytes() == b"\0\xff"
    assert "No such file" in model.fails("scp", "0:missing", ".").stderr
    assert not os.path.exists("/etc/mine")
