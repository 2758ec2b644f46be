"""The hook tools: their flags, formats and exit codes, and the texts that libraries match."""

import json
import re
import shlex
from dataclasses import dataclass

import pytest
import yaml

from support import Model


@dataclass
class Unit:
    """Runs shell scripts in a unit's hook context."""

    model: Model
    name: str

    def run(self, script: str) -> tuple[int, str, str]:
        result = self.model.run(
            "exec", "--format", "json", "--unit", self.name, "--", script, check=False
        )
        results = json.loads(result.stdout)[self.name]["results"]
        return int(results["return-code"]), results.get("stdout", ""), results.get("stderr", "")

    def out(self, script: str) -> str:
        code, stdout, stderr = self.run(f"set -e; {script}")
        assert (code, stderr) == (0, "")
        return stdout

    def json(self, script: str):
        return json.loads(self.out(f"{script} --format=json"))


@pytest.fixture(scope="module")
def related(shared_controller):
    """a:out related to b:in. The leader a/0 shares a machine with b/0."""
    model = shared_controller.add_model()
    model.deploy("probe", "a")
    model.deploy("probe", "b", "--to", "0")
    model.wait()
    model.run("add-unit", "a")
    model.run("integrate", "a:out", "b:in")
    model.wait()
    yield model
    model.destroy()
    shared_controller.client.check_sanitizers()


@pytest.fixture
def leader(related):
    return Unit(related, "a/0")


@pytest.fixture
def follower(related):
    return Unit(related, "a/1")


@pytest.fixture
def remote(related):
    return Unit(related, "b/0")


OUT = "-r $(relation-ids out)"
IN = "-r $(relation-ids in)"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("config-get", "text: hello\n"),
        ("config-get text", "hello\n"),
        ("config-get text --format json", '"hello"\n'),
        ("config-get --format=yaml -- text", "hello\n"),
        ("config-get ratio; config-get unknown", ""),
        ("config-get unknown --format=json", "null\n"),
        ("config-get -a --format=json", '{"ratio":null,"text":"hello"}\n'),
        ("cd /tmp; config-get text -o written; echo -; cat written", "-\nhello\n"),
        ("is-leader; is-leader --format=json", "True\ntrue\n"),
        ("relation-ids unknown; relation-ids in --format=json", "[]\n"),
        (f"relation-list {OUT}; relation-list {OUT} --format=json", 'b/0\n["b/0"]\n'),
        (f"relation-list {OUT} --app --format=json", '"b"\n'),
        ("relation-list -r $(relation-ids peers | cut -d: -f2)", "a/1\n"),
        ("relation-list --relation=anything:$(relation-ids out | cut -d: -f2)", "b/0\n"),
        (f"relation-get {OUT} unknown b/0 --format=json", "null\n"),
        ("relation-set --help | grep -c -e --file", "1\n"),
        ("echo untouched | { juju-log x; cat; }", "untouched\n"),
    ],
)
def test_output(leader, script, expected):
    assert leader.out(script) == expected


@pytest.mark.parametrize(
    ("script", "code", "message"),
    [
        ("relation-get -r out:99 - b/0", 2, 'invalid value "out:99" for option -r: relation not f'),
        ("relation-list -r out:x", 2, "invalid relation id"),
        ("relation-list", 2, "no relation id specified"),
        ("relation-ids", 2, "no endpoint name specified"),
        (f"relation-get {OUT}", 2, "no unit or application specified"),
        (f"relation-get {OUT} - b", 2, 'expected unit name, got application name "b"'),
        (f"relation-get {OUT} --app - a", 1, "permission denied"),
        (f"relation-set {OUT} --app k=v", 1, "cannot write relation settings"),
        (f"relation-set {OUT} k", 2, 'expected "key=value", got "k"'),
        (f"relation-set {OUT} k=1 k=2", 2, 'key "k" specified more than once'),
        (f"relation-set {OUT} --file absent", 1, "cannot read absent"),
        (f"printf 'a: b\\nk: [1]' | relation-set {OUT} --file -", 1, "stdin:2"),
        (f"head -c 33M /dev/zero | relation-set {OUT} --file -", 1, "larger than the limit"),
        ("leader-set k=v", 1, "not the leader"),
        ("status-set --application=True active", 1, "not the leader"),
        ("status-get --application", 1, "not the leader"),
        ("status-set error", 2, 'invalid status "error"'),
        ("network-get nowhere", 1, 'no network config found for binding "nowhere"'),
        ("unit-get name", 2, 'unknown setting "name"'),
        ("open-port 70000", 2, "between 0 and 65535"),
        ("config-get a b", 2, 'unrecognized args: ["b"]'),
        ("config-get --all text", 2, "cannot use argument --all together with key"),
        ("config-get --format=xml", 2, 'unknown format "xml"'),
        ("config-get --colour", 2, "option provided but not defined: --colour"),
        ("juju-log", 2, "no message specified"),
        ("add-metric -l a=b users=1", 1, "cannot record metric: metrics not allowed in this"),
        ("add-metric", 2, "no metrics specified"),
        ("add-metric users=1 users=2", 2, 'invalid metrics: key "users" specified more than'),
        ("add-metric --labels a=b,c users=1", 2, 'invalid labels: expected "key=value", got "c"'),
        ("JUJU_CONTEXT_ID=a/1-exec-0 is-leader", 1, "is not running"),
        ("JUJU_CONTEXT_ID= is-leader", 1, "JUJU_CONTEXT_ID not set"),
    ],
)
def test_refusal(follower, script, code, message):
    got, stdout, stderr = follower.run(script)
    assert (got, stdout) == (code, "")
    assert stderr.startswith("ERROR ")
    assert message in stderr


def test_a_whole_float_prints_without_a_fraction(related, remote):
    for value in ("64", "0.1"):
        related.run("config", "b", f"ratio={value}")
        related.wait()
        assert remote.out("config-get ratio; config-get ratio --format json") == f"{value}\n" * 2


def test_relation_set_takes_arguments_json_and_yaml(leader, remote):
    from_ops = shlex.quote(json.dumps({"emoji": "\U0001f980\n", "gone": None, "both": "file"}))
    from_windows = r"'\357\273\277version: 1.10\r\nflag: yes\r\n'"
    leader.out(f"relation-set {OUT} gone=soon emptied=soon pair=a=b")
    own_view = leader.out(
        f"printf %s {from_ops} | relation-set {OUT} --file - both=argument emptied=;"
        f"cd /tmp; printf {from_windows} >settings; relation-set {OUT} --file settings;"
        f"relation-get {OUT} - a/0"
    )
    leader.model.wait()

    address = leader.model.unit("a/0")["public-address"]
    expected = {
        "both": "argument",
        "egress-subnets": f"{address}/32",
        "emoji": "\U0001f980\n",
        "flag": "yes",
        "ingress-address": address,
        "pair": "a=b",
        "private-address": address,
        "version": "1.10",
    }
    assert yaml.safe_load(own_view) == expected
    assert remote.json(f"relation-get {IN} - a/0") == expected


def test_application_data(leader, follower, remote):
    leader.out(
        f"relation-set {OUT} --app k=out; relation-set -r $(relation-ids peers) --app k=peer"
    )
    leader.model.wait()
    assert remote.out(f"relation-get {IN} --app k a; relation-get {IN} --app k a/1") == "out\nout\n"
    assert follower.json("relation-get -r $(relation-ids peers) --app - a") == {"k": "peer"}
    assert remote.json(f"relation-model-get {IN}") == {"uuid": remote.model.uuid}


def test_leader_settings(leader, follower):
    assert leader.out("leader-set k=v gone=soon; leader-set gone=; leader-get") == "k: v\n"
    leader.model.wait()
    assert follower.out("is-leader; leader-get k; leader-get gone") == "False\nv\n"
    assert follower.json("leader-get -") == {"k": "v"}


def test_status(leader):
    assert leader.out("status-set --application=False blocked -- -why; status-get") == "blocked\n"
    assert leader.json("status-get") == {"status": "blocked"}
    blocked = {"status": "blocked", "message": "-why", "status-data": {}}
    assert leader.json("status-get --include-data --application=false") == blocked

    leader.out("status-set --application waiting all; application-version-set 1.2")
    assert leader.out("status-get --application") == "waiting\n"
    assert leader.json("status-get --application --include-data")["application-status"] == {
        "status": "waiting",
        "message": "all",
        "status-data": {},
        "units": {"a/0": blocked, "a/1": {"status": "active", "message": "", "status-data": {}}},
    }
    assert leader.model.status()["applications"]["a"]["version"] == "1.2"


def test_addresses(leader):
    address = leader.model.unit("a/0")["public-address"]
    assert leader.json("network-get out") == {
        "bind-addresses": [
            {
                "mac-address": "",
                "interface-name": "lo",
                "addresses": [{"hostname": "", "value": address, "cidr": "127.0.0.0/8"}],
            }
        ],
        "egress-subnets": [f"{address}/32"],
        "ingress-addresses": [address],
    }
    (device,) = yaml.safe_load(leader.out(f"network-get out {OUT}"))["bind-addresses"]
    assert (device["interfacename"], device["addresses"][0]["address"]) == ("lo", address)
    assert leader.json("network-get in --bind-address --egress-subnets") == {
        "bind-address": address,
        "egress-subnets": [f"{address}/32"],
    }
    bare = leader.out(
        "network-get in --ingress-address; network-get in --primary-address;"
        "unit-get private-address; unit-get public-address"
    )
    assert bare == f"{address}\n" * 4


def test_ports(leader, remote):
    leader.out("open-port 80/TCP; open-port 80; open-port --endpoints out,in 90-99/udp")
    assert leader.out("opened-ports --endpoints") == "80/tcp (*)\n90-99/udp (in, out)\n"
    assert leader.model.unit("a/0")["open-ports"] == ["80/tcp", "90-99/udp"]

    code, _, stderr = remote.run("open-port 95/udp")
    assert code == 1
    assert "a/0" in stderr

    assert leader.json("close-port 80; open-port icmp; opened-ports") == ["icmp", "90-99/udp"]


def test_juju_log(leader):
    leader.model.run("model-config", "logging-config=unit=DEBUG")
    leader.out("juju-log plain words; juju-log --debug quiet; juju-log --log-level error -- -loud")
    leader.out("juju-log -l bogus fallback")
    log = leader.model.machine_path(0, "/var/log/juju/unit-a-0.log").read_text()
    for level, message in [
        ("INFO", "plain words"),
        ("DEBUG", "quiet"),
        ("ERROR", "-loud"),
        ("INFO", "fallback"),
    ]:
        assert f"{level} unit.a/0.juju-log {message}\n" in log


def test_jujud_prints_the_version_as_charm_helpers_reads_it(leader):
    printed, version = leader.out(
        "/var/lib/juju/tools/machine-*/jujud version; echo $JUJU_VERSION"
    ).split()
    assert re.fullmatch(r"3\.6\.\d+", version)
    assert re.fullmatch(rf"{re.escape(version)}-[a-z]+-[a-z0-9]+", printed)


def test_tools_run_side_by_side(leader):
    script = f"for i in $(seq 6); do leader-set p$i=x & relation-list {OUT} & done; wait"
    assert leader.out(script) == "b/0\n" * 6
    assert leader.out("leader-get | grep -c ^p; leader-set $(seq -f p%g= 6)") == "6\n"
