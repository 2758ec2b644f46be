"""What keeps the cost of many tasks, secrets and relations linear must change no result."""

import yaml

from support import build_charm, kill

MORE_THAN_ARE_PUSHED = 20


def test_queued_tasks_run_in_order_and_hold_up_no_other_queue(model):
    model.deploy("probe")
    model.wait()
    numbers = range(MORE_THAN_ARE_PUSHED)
    queues = {
        "unit": {"units": ["probe/0"]},
        "lock": {"machines": ["0"], "parallel": False},
        "group": {"machines": ["0"], "execution-group": "g"},
    }
    with model.rpc() as rpc:
        for name, where in queues.items():
            for n in numbers:
                script = f"until [ -e /tmp/go ]; do sleep 0.05; done; echo {n} >>/tmp/{name}"
                rpc.call("Action.Run", {"commands": script, **where})
    model.exec(0, "touch /tmp/go")
    model.wait()
    for name in queues:
        assert model.machine_path(0, f"/tmp/{name}").read_text().split() == list(map(str, numbers))


def test_a_secret_request_sees_each_pending_write_that_bears_on_it(model):
    model.deploy("probe")
    model.wait()
    a, b, c = model.exec("probe/0", "for l in a b c; do secret-add --label $l key=$l; done").split()
    said = model.exec(
        "probe/0",
        f"""secret-set {a} key=new; secret-get --label a --peek key
        secret-set {a} --label moved; secret-set {b} --label a; secret-set {b} key=again
        secret-get --label a --peek key; secret-get --label moved --peek key
        secret-add --label a key=x 2>&1
        secret-remove {c}; secret-add --label c key=fresh >/dev/null; secret-get --label c key
        secret-ids | wc -l""",
    ).splitlines()
    assert said[:3] == ["new", "again", "new"]
    assert "already exists" in said[3]
    assert said[4:] == ["fresh", "3"]


def test_each_of_many_secrets_gets_its_hooks_once(model, tmp_path):
    script = """[ -z "$JUJU_SECRET_ID" ] || echo "$JUJU_HOOK_NAME $JUJU_SECRET_LABEL" >>/tmp/seen
    case $JUJU_HOOK_NAME in
    secret-changed) secret-get $JUJU_SECRET_ID --refresh;;
    secret-remove) secret-remove $JUJU_SECRET_ID --revision $JUJU_SECRET_REVISION;;
    esac"""
    model.deploy(build_charm(tmp_path, dispatch=script))
    model.wait()
    for step in "secret-add --label l$i key=a", "secret-get --label l$i":
        model.exec("tiny/0", f"for i in 1 2 3 4 5; do {step}; done")
    model.exec("tiny/0", "for s in $(secret-ids); do secret-set $s key=b; done")
    model.wait()
    seen = model.machine_path(0, "/tmp/seen").read_text().splitlines()
    assert sorted(seen) == [f"secret-{h} l{i}" for h in ("changed", "remove") for i in range(1, 6)]


def test_a_large_bundle_is_checked_and_compared_by_name(model, tmp_path):
    link = {"interface": "link"}
    charm = build_charm(tmp_path, dispatch="", provides={"out": link}, requires={"in": link})
    names = [f"a{n}" for n in range(40)]
    relations = [
        [f"{one}:out", f"{other}:in"] for one, other in zip(names, names[1:], strict=False)
    ]

    def write(relations):
        applications = {name: {"charm": str(charm)} for name in names}
        path = tmp_path / "bundle.yaml"
        path.write_text(yaml.safe_dump({"applications": applications, "relations": relations}))
        return path

    assert 'no endpoint "on"' in model.fails("deploy", write([*relations, ["a3", "a39:on"]])).stderr
    model.run("deploy", write(relations))
    differing = write([["a1", "a0:out"], *relations[2:], ["a2:out", "a1:in"]])
    assert yaml.safe_load(model.run("diff-bundle", differing).stdout) == {
        "relations": {
            "bundle-additions": [["a1:in", "a2:out"]],
            "model-additions": [["a1:out", "a2:in"]],
        }
    }


def test_a_unit_with_many_relations_repeats_no_hook_after_a_crash(model, tmp_path):
    link = {"interface": "link"}
    script = '[ -z "$JUJU_RELATION_ID" ] || echo "$JUJU_HOOK_NAME $JUJU_RELATION_ID" >>/tmp/seen'
    charm = build_charm(tmp_path, dispatch=script, provides={"out": link}, requires={"in": link})
    others = [f"a{n}" for n in range(40)]
    bundle = tmp_path / "bundle.yaml"
    applications = {name: {"charm": str(charm)} for name in [*others, "tiny"]}
    relations = [["tiny:out", f"{name}:in"] for name in others]
    bundle.write_text(yaml.safe_dump({"applications": applications, "relations": relations}))
    model.deploy(charm)
    model.wait()
    model.run("deploy", bundle)
    model.wait()
    model.run("remove-application", "--no-prompt", *others[:3])
    model.wait()

    journal = model.machine_path(0, "/var/lib/juju/agents/unit-tiny-0/state/unit.journal")
    with journal.open("r+") as file:
        assert len(file.readlines()) > 1
        file.write('{"version": 1, "relat')  # as a loss of power may leave it
    kill(model.agent_pid(0))
    model.run("remove-application", "--no-prompt", others[3])
    model.wait()

    seen = model.machine_path(0, "/tmp/seen").read_text().splitlines()
    created = [f"out-relation-created out:{n}" for n in range(40)]
    assert seen == created + [f"out-relation-broken out:{n}" for n in range(4)]
    assert len(model.exec("tiny/0", "relation-ids out").split()) == 36
