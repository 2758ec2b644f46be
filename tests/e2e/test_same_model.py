"""The second law through the real command, whose uploads and reads the simulator does not have."""

import fcntl
import os
from contextlib import contextmanager

import pytest
import yaml

from support.sequences import Author, describe, write_charms
from support.waiting import eventually

COMMANDS = 25
# What these print is decided by the target state.
READING = ("export-bundle", "diff-bundle")


def seeds():
    first, _, last = os.environ.get("GEAS_SEQUENCE_SEEDS", "1-2").partition("-")
    return range(int(first), int(last or first) + 1)


@contextmanager
def teardown_held(model):
    """Nothing in the model finishes dying, except while the function that this gives runs."""
    with open(model.client.share / model.uuid, "w") as gate:

        def let_go_during(action):
            fcntl.flock(gate, fcntl.LOCK_UN)
            result = action()
            fcntl.flock(gate, fcntl.LOCK_EX)
            return result

        fcntl.flock(gate, fcntl.LOCK_EX)
        yield let_go_during


def run_fast(model, let_go_during, command):
    """Removals go on only if the command says that it waits for one."""
    with model.start(*command) as process:
        said = ""
        for line in process.stderr:
            said += line
            if "waiting for" in line.lower():
                stdout, stderr = let_go_during(process.communicate)
                return process.returncode, stdout, said + stderr
        return process.wait(), process.stdout.read(), said


def outcome(command, returncode, stdout):
    return returncode, stdout if command[0] in READING else ""


def play_slowly(model, commands):
    """Gives each command with its outcome."""
    played = []
    for command in commands:
        result = model.run(*command, check=False)
        played.append((command, outcome(command, result.returncode, result.stdout)))
        print("geas", *command, "->", result.returncode, result.stderr.strip())
        model.wait()
    return played


def play_fast(model, played):
    with teardown_held(model) as let_go_during:
        for command, expected in played:
            returncode, stdout, stderr = run_fast(model, let_go_during, command)
            assert outcome(command, returncode, stdout) == expected, f"{command}: {stderr}"
    model.wait()


@pytest.fixture
def other_model(controller):
    model = controller.add_model()
    yield model
    model.destroy()


@pytest.mark.parametrize("seed", seeds())
def test_random_commands_give_one_model_at_any_speed(model, other_model, tmp_path, seed):
    write_charms(tmp_path)
    author = Author(seed, tmp_path)
    played = play_slowly(model, (author.invent(model) for _ in range(COMMANDS)))
    play_fast(other_model, played)
    assert describe(other_model) == describe(model)


def stored(model):
    with model.rpc() as rpc:
        return rpc.call("Charms.List")["charm-urls"]


def test_a_refusal_spends_no_charm_revision_and_pruning_changes_none(model, tmp_path):
    write_charms(tmp_path)
    first, second = tmp_path / "0/web", tmp_path / "1/web"
    bundle = tmp_path / "bundle.yaml"
    bundle.write_text(yaml.safe_dump({"applications": {"web": {"charm": str(first)}}}))

    def charm():
        return model.status()["applications"]["web"]["charm"]

    model.fails("deploy", second, "--to", 7)
    assert stored(model) == []
    model.run("deploy", bundle)
    model.fails("refresh", "web", "--path", tmp_path / "2/web", "--storage", "absent=1")
    assert stored(model) == ["local:web-0"]
    assert "revision 1" in model.run("refresh", "web", "--path", second).stderr

    model.run("model-config", "max-unused-file-age=1ms")
    model.run("remove-application", "web", "--no-prompt")
    eventually(lambda: stored(model) == [], "the charms to be pruned")
    model.run("model-config", "--reset", "max-unused-file-age")
    model.run("deploy", bundle)
    assert charm() == "local:web-0"
    model.run("refresh", "web", "--path", second)
    assert charm() == "local:web-2"


def test_uploads_outlast_the_wait_for_a_namesake(model, tmp_path):
    write_charms(tmp_path)
    model.deploy(tmp_path / "0/web")
    model.wait()
    model.run("deploy", tmp_path / "0/log")
    site = f"site={tmp_path / '1/site'}"
    with teardown_held(model) as let_go_during:
        model.run("remove-application", "web", "log", "--no-prompt")
        deploy = model.start("deploy", tmp_path / "1/web", "--resource", site)
        assert any("waiting for" in line.lower() for line in deploy.stderr)
        model.run("model-config", "max-unused-file-age=1ms")
        eventually(lambda: "local:log-0" not in stored(model), "a round of pruning")
        _, stderr = let_go_during(deploy.communicate)
    assert deploy.returncode == 0, stderr


def test_a_pruning_bundle_waits_for_an_earlier_removal(model, tmp_path):
    write_charms(tmp_path)
    web = {"charm": str(tmp_path / "0/web"), "num_units": 1, "to": ["0"]}
    db = web | {"charm": str(tmp_path / "0/db")}
    for name, relations in {"both": ["web:db", "web:old"], "one": ["web:db"]}.items():
        bundle = {"applications": {"web": web, "db": db}, "machines": {"0": {}}}
        bundle["relations"] = [[endpoint, "db"] for endpoint in relations]
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(bundle))
    model.run("deploy", tmp_path / "both.yaml")
    model.wait()

    apply = ["apply", tmp_path / "one.yaml", "--prune", "--no-prompt"]
    play_fast(model, [(["remove-relation", "web:db", "db"], (0, "")), (apply, (0, ""))])
    assert yaml.safe_load(model.run("export-bundle").stdout)["relations"] == [["web:db", "db:db"]]


def test_a_dying_reader_keeps_no_secret_or_revision(model, tmp_path):
    write_charms(tmp_path)
    model.deploy(tmp_path / "0/web")
    model.wait()
    for name in ("token", "key"):
        uri = model.run("add-secret", name, "word=one").stdout.strip()
        model.run("grant-secret", name, "web")
        model.exec("web/0", f"secret-get {uri}")

    commands = [
        "remove-application web --no-prompt",
        "update-secret token word=two --auto-prune",
        "update-secret token --auto-prune=false",
        "update-secret key word=two --auto-prune",
        "remove-secret key --revision 2",
        "add-secret key word=new",
    ]
    play_fast(model, [(command.split(), (0, "")) for command in commands])
    seen = describe(model)
    assert [r["revision"] for r in seen["secret token"]["revisions"]] == [2]
    assert [r["revision"] for r in seen["secret key"]["revisions"]] == [1]
