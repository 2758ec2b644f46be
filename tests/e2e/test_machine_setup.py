"""How machines are prepared, and follow their model's settings. test_cloud_init.py has more."""

import contextlib
import json
import threading

import pytest

from fakes.gateway import Gateway, Reply
from fakes.snapd import INSTALL_SNAP, store_assertion, store_proxy
from support import eventually
from support.clouds import MaasCloud
from support.raw import basic_auth, fetch

PROXIES = """
bash -lc 'echo "${http_proxy-none} ${NO_PROXY-none}"'
apt-config dump --no-empty Acquire::http::Proxy
cat /etc/juju-proxy.conf /etc/juju-proxy-systemd.conf
"""
SOURCES = """
. /etc/os-release
cd /etc/apt
echo "deb http://first.invalid/debian $VERSION_CODENAME main" >new
mv new sources.list
"""
UBUNTU = """
printf 'ID=ubuntu\\nVERSION_CODENAME=noble\\n' >/etc/os-release
cd /etc/apt
echo 'deb [trusted=yes] http://own.invalid/ppa noble main' >sources.list.d/own.list
echo '# deb http://archive.invalid/ubuntu noble main' >sources.list
cat >sources.list.d/ubuntu.sources <<END
Types: deb
URIs: http://archive.invalid/ubuntu/
Suites: noble noble-updates
Components: main

Types: deb
Suites: noble-security
URIs: http://security.invalid/ubuntu/
Components: main
END
"""
DEBIAN = """
printf 'ID=debian\\nVERSION_CODENAME=noble\\n' >/etc/os-release
cd /etc/apt
rm sources.list.d/ubuntu.sources
cat >sources.list <<END
deb [arch=amd64,arm64] http://archive.invalid/ubuntu noble main
deb http://security.invalid/ubuntu/ noble-security main
END
"""
# Lists with one package in each archive, as an earlier `apt-get update` would have left them.
LISTS = """
arch=$(dpkg --print-architecture)
for place in archive:noble security:noble-security; do
    name=${place%:*}
    printf '%s: %s\\n' Package from-$name Version 1 Architecture all Filename $name.deb Size 1 \\
        >/var/lib/apt/lists/$name.invalid_ubuntu_dists_${place#*:}_main_binary-${arch}_Packages
done
"""
DOWNLOADS = (
    "apt-get download --print-uris from-archive from-security | cut -d\\' -f2 | LC_ALL=C sort"
)
OLD_KERNEL = """
mkdir /etc/systemd/system/jujud-machine-0.service.d
cat >/etc/systemd/system/jujud-machine-0.service.d/old.conf <<END
[Service]
SystemCallFilter=~pidfd_open pidfd_send_signal pidfd_getfd clone3 close_range openat2 faccessat2
SystemCallFilter=~epoll_pwait2 io_uring_setup
SystemCallErrorNumber=ENOSYS
END
"""


def user_data(**keys):
    return f"cloudinit-userdata={json.dumps(keys)}"


def instance_message(model, machine="0"):
    return model.status()["machines"][machine]["machine-status"].get("message", "")


@contextlib.contextmanager
def serving(client, backend):
    """On the host's loopback, to which the system cloud leads a machine whose model names it."""
    listener = client.listen("127.0.0.1", 0)
    with contextlib.closing(Gateway(listener, backend)):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.each_user
def test_a_local_machine_follows_the_proxies_and_runs_no_hook_for_it(client, private_model):
    model = private_model
    model.deploy("probe")
    model.wait()
    hooks = model.probe.hooks("probe/0")
    assert model.exec(0, "cat /etc/juju-proxy.conf") == ""

    model.run(
        "model-config", "http-proxy=http://it's:a%20b@p.invalid:1", "no-proxy=near,10.0.0.0/8"
    )
    model.wait()
    lines = model.exec(0, f"unset http_proxy NO_PROXY\n{PROXIES}").splitlines()
    assert lines[:3] == [
        "http://it's:a%20b@p.invalid:1 near,10.0.0.0/8",
        'Acquire::http::Proxy "http://it\'s:a%20b@p.invalid:1";',
        'Acquire::http::Proxy::near "DIRECT";',
    ]
    assert "export no_proxy=near,10.0.0.0/8" in lines
    assert 'DefaultEnvironment="HTTP_PROXY=http://it\'s:a%%20b@p.invalid:1"' in lines

    model.run("model-config", 'apt-http-proxy=a"b.invalid', "--reset", "http-proxy")
    model.wait()
    assert model.exec(0, PROXIES).splitlines() == [
        "none none",
        'Acquire::http::Proxy "http://a%22b.invalid";',
        'Acquire::http::Proxy::127.0.0.1 "DIRECT";',
        'Acquire::http::Proxy::localhost "DIRECT";',
    ]

    model.exec(0, SOURCES)
    model.run("model-config", "apt-mirror=http://mirror.invalid/debian")
    model.wait()
    assert "deb http://mirror.invalid/debian " in model.exec(0, "cat /etc/apt/sources.list")
    assert model.debug_log("--level", "WARNING") == ""
    assert model.probe.hooks("probe/0") == hooks


def test_the_local_cloud_says_which_settings_its_machines_ignore(controller, model):
    said = model.run("model-config", user_data(packages=["jq"]), "enable-os-upgrade=true").stderr
    for key in ("cloudinit-userdata", "enable-os-upgrade"):
        assert f"{key} has no effect on this cloud's machines" in said
    assert model.run("model-config", "enable-os-upgrade=false", "apt-mirror=http://m").stderr == ""
    added = controller.run("add-model", "snaps", "--no-switch", "--config", "snap-store-proxy=id")
    controller.model("snaps").destroy()
    assert "snap-store-proxy has no effect" in added.stderr


def test_only_a_machine_reports_its_setup_and_only_until_its_agent_calls(controller, model):
    model.run("add-machine")
    model.wait()
    conf = model.machine_path(0, "/var/lib/juju/agents/machine-0/agent.conf")
    own = basic_auth("machine-0", json.loads(conf.read_text())["password"])

    def report(login, body):
        return fetch(controller, "POST", f"/model/{model.uuid}/setup", login, body).status

    for stranger in (basic_auth("machine-0", "x"), basic_auth("user-admin", controller.password)):
        assert report(stranger, b'{"warning": "forged"}') in (401, 403)
    for bad in (b"{", b"[]", b'{"step": 1}', b'{"step": "%s"}' % (20000 * b"x")):
        assert 400 <= report(own, bad) < 500
    assert report(own, b'{"step": "late", "warning": "heard"}') == 200
    assert instance_message(model) == "Running"
    assert model.debug_log("--level", "WARNING").endswith("WARNING geas.setup heard\n")


def test_apt_is_refreshed_by_default_only_on_real_clouds(client):
    keys = ("enable-os-refresh-update", "enable-os-upgrade")
    with contextlib.closing(MaasCloud(client)) as cloud:
        controller = cloud.controller()
        metal = controller.add_model("real", cloud.name)
        metal.run("model-config", f"{keys[0]}=false")
        metal.run("model-config", "--reset", keys[0])
        for model, value in ((controller.model(), False), (metal, True)):
            config = model.json("model-config")
            assert [config[key] for key in keys] == 2 * [{"Value": value, "Source": "default"}]
        defaults = controller.json("model-defaults", "--cloud", cloud.name)
        assert defaults[keys[1]] == {"default": True}


def test_status_names_each_step_and_no_failure_of_the_users_is_fatal(system_client):
    """The mirror has nothing, so apt fails."""
    asked, go_on = [], threading.Event()

    def mirror(request):
        asked.append(request.target)
        go_on.wait(60)
        return Reply(404)

    model = system_client.bootstrap().model()
    service = "systemctl is-active jujud-machine-0 >>/run/order"
    keys = {
        "packages": ["absent", ["gone", "1.10"]],
        "preruncmd": ["cd /run", "false", ["sh", "-c", 'echo "$0" >order', "it's"], service],
        "postruncmd": [service, "until [ -e /run/share/go ]; do sleep 0.05; done", "exit 3"],
    }
    with serving(system_client, mirror) as url:
        model.run("model-config", f"apt-mirror={url}/debian", user_data(**keys))
        model.run("add-machine")
        eventually(lambda: asked, "apt's request")
        assert instance_message(model) == "refreshing apt's lists"
        assert "refreshing apt's lists" in model.run("why", check=False).stdout
        go_on.set()
        eventually(lambda: instance_message(model) == "running postruncmd", "postruncmd")
        (system_client.share / "go").touch()
        model.wait()

    assert asked[0].startswith("/debian/dists/")
    assert instance_message(model) == "Running"
    assert model.exec(0, "cat /run/order").split() == ["it's", "inactive", "active"]
    warnings = model.debug_log("--level", "WARNING")
    for text in (
        "lists failed",
        "cannot install absent gone=1.10",
        "postruncmd failed with status 3",
    ):
        assert text in warnings
    steps = [
        entry.get("message") for entry in model.json("show-status-log", "--type", "machine", "0")
    ]
    assert steps.index("installing packages") < steps.index("running preruncmd")


def test_apt_and_snapd_follow_their_settings(system_client):
    model = system_client.bootstrap().model()
    model.run("add-machine")
    model.wait()

    def after(*settings, script):
        model.run("model-config", *settings)
        model.wait()
        return model.exec(0, script).split()

    model.exec(0, f"rm /etc/os-release\n{UBUNTU}{LISTS}")
    original = [f"http://{name}.invalid/ubuntu/{name}.deb" for name in ("archive", "security")]
    assert model.exec(0, DOWNLOADS).split() == original
    for mirror in ("http://one.invalid:81/~my_own/", "http://two.invalid/"):
        found = after(f"apt-mirror={mirror}", script=DOWNLOADS)
        assert [url.replace("%7e", "~") for url in found] == [
            f"{mirror}archive.deb",
            f"{mirror}security.deb",
        ]
    assert after("--reset", "apt-mirror", script=DOWNLOADS) == original
    assert "http://own.invalid/ppa" in model.exec(0, "cat /etc/apt/sources.list.d/own.list")

    model.exec(0, DEBIAN)
    assert after("apt-mirror=http://m.invalid/debian", script=DOWNLOADS) == [
        "http://m.invalid/debian-security/security.deb",
        "http://m.invalid/debian/archive.deb",
    ]

    # What the model never set is the machine's own.
    model.exec(0, f"{INSTALL_SNAP}echo theirs >/var/lib/snapd/proxy.https")
    options = "cd /var/lib/snapd; grep . proxy.*"
    by_hand = ("snap-http-proxy=http://s.invalid", "snap-store-proxy=Mine0")
    assert after(*by_hand, script=options) == ["proxy.http:http://s.invalid", "proxy.https:theirs"]
    assert "without a matching store assertion" in model.debug_log("--level", "WARNING")
    assertions = system_client.home / "assertions"
    assertions.write_text(store_assertion("Mine0", "http://store.invalid"))
    assert "proxy.store:Mine0" in after(f"snap-store-assertions=@{assertions}", script=options)
    with serving(system_client, store_proxy) as url:
        model.run("model-config", f"snap-store-proxy-url={url}")
        eventually(lambda: "proxy.store:Found1" in model.exec(0, options), "the proxy's store")
    keys = "snap-http-proxy,snap-store-proxy,snap-store-assertions,snap-store-proxy-url"
    assert after("--reset", keys, script=options) == ["proxy.https:theirs"]

    # A new agent finds everything in place.
    log = "cat /var/log/juju/machine-setup.log"
    before, agent = model.exec(0, log), model.exec(0, "echo $PPID")
    model.run("exec", "--machine", 0, "systemctl restart jujud-machine-0", check=False)
    eventually(lambda: model.debug_log().count(" started") == 2, "the new agent")
    model.wait()
    assert model.exec(0, "echo $PPID") != agent and model.exec(0, log) == before


def test_an_agent_needs_no_system_call_that_linux_4_15_lacks(system_client, make_charm):
    model = system_client.bootstrap().model()
    model.run("model-config", user_data(preruncmd=[OLD_KERNEL]))
    # The next agent must find and end what the first leaves running.
    install = "if mkdir /run/once; then timeout 600 sleep 600 & kill -9 $PPID; wait; fi"
    model.deploy(make_charm("old", hooks={"install": install, "start": "status-set active"}))
    eventually(lambda: model.unit("old/0")["workload-status"]["current"] == "active", "start")
    assert model.exec(0, "ls -d /run/once; pgrep -xc sleep || :") == "/run/once\n0\n"
    refused = "import os\ntry: os.pidfd_open(1)\nexcept OSError as e: print(e.strerror)"
    assert model.exec(0, f"python3 -c '{refused}'") == "Function not implemented\n"


def test_a_release_that_is_newer_than_geas_has_the_hosts_name_for_it(system_client):
    known = "26.04 LTS,Resolute Raccoon,resolute,2025-10-09\n"
    system_client.put_file("/usr/share/distro-info/ubuntu.csv", f"{known}97.10,Made Up,madeup,\n")
    model = system_client.bootstrap().model()
    model.run("model-config", "default-base=ubuntu@97.10")
    assert model.run("model-config", "default-series").stdout == "madeup\n"
    model.run("add-machine", "--series", "madeup")
    assert model.status()["machines"]["0"]["base"]["channel"] == "97.10"
