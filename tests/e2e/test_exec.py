"""exec: targets, output and exit statuses, as Juju's clients expect them."""

import json

import pytest

from support import eventually


@pytest.fixture(scope="module")
def model(shared_controller):
    """Two units on two machines. No test changes them, so all share the model."""
    model = shared_controller.add_model()
    model.deploy("probe", "-n", 2)
    model.wait()
    yield model
    model.destroy()
    model.client.check_sanitizers()


def test_one_target_prints_its_output_alone(model):
    result = model.run("exec", "--unit", "probe/1", "echo $JUJU_UNIT_NAME; config-get text")
    assert (result.stdout, result.stderr) == ("probe/1\nhello\n", "")


def test_every_target_has_its_output_shown(model):
    result = model.run("exec", "--application", "probe", "printf $JUJU_UNIT_NAME; echo oh >&2")
    assert result.stdout == "probe/0:\nprobe/0\noh\n\nprobe/1:\nprobe/1\noh\n\n"


def test_the_ways_to_name_targets(model):
    (leader,) = (name for name, unit in model.units().items() if unit.get("leader"))
    for flags, receivers in [
        (["--all"], {"0", "1"}),
        (["--machine", "1"], {"1"}),
        (["-u", "probe/leader"], {leader}),
        (["-u", "probe/0,probe/1", "--machine", "0"], {"probe/0", "probe/1", "0"}),
        (["-a", "probe", "-u", "probe/0"], {"probe/0", "probe/1"}),
    ]:
        assert set(model.json("exec", *flags, "true")) == receivers


def test_the_result_has_the_shape_that_clients_read(model):
    task = model.json("exec", "--utc", "-u", "probe/0", "echo out; echo err >&2")["probe/0"]
    assert task["results"] == {"return-code": 0, "stdout": "out\n", "stderr": "err\n"}
    assert (task["status"], task["unit"], task["id"].isdigit()) == ("completed", "probe/0", True)
    assert task["timing"]["completed"].endswith(" +0000 UTC")
    assert model.json("exec", "--machine", "0", "true")["0"]["results"] == {"return-code": 0}


def test_several_words_stay_words(model):
    words = ["two words", "$HOME", '"', "\\", "`id`", "", "--flag"]
    result = model.run("exec", "--machine", "0", "--", "printf", "[%s]", *words)
    assert result.stdout == "".join(f"[{word}]" for word in words) + "\n"


def test_output_that_is_not_text_arrives_whole(model):
    with model.start(
        "exec", "--machine", "0", r"printf '\377\000\376'", encoding=None, errors=None
    ) as process:
        assert process.communicate()[0] == b"\xff\x00\xfe"


def test_a_failure_keeps_every_result(model):
    script = 'echo ran; [ "$JUJU_UNIT_NAME" = probe/0 ] || exit 3'
    result = model.fails("exec", "--format", "json", "-a", "probe", script)
    assert result.returncode == 1
    assert "task failed" in result.stderr and "return code 3" in result.stderr
    assert "timed out" not in result.stderr
    assert {name: task["results"] for name, task in json.loads(result.stdout).items()} == {
        "probe/0": {"return-code": 0, "stdout": "ran\n"},
        "probe/1": {"return-code": 3, "stdout": "ran\n"},
    }
    model.wait()


def test_a_command_that_outlasts_the_wait_is_stopped(model):
    result = model.fails("exec", "--wait", "0.2s", "-u", "probe/1", "sleep 600")
    assert "timed out waiting for results from: unit probe/1" in result.stderr
    model.wait()


def test_background_returns_before_the_command_ends(model):
    gate = model.client.share / f"gate-{model.uuid}"
    script = f"cd /run/share; until [ -e {gate.name} ]; do sleep 0.02; done; rm {gate.name}"
    result = model.run("exec", "--background", "--machine", "0", script)
    assert "Scheduled operation" in result.stderr
    gate.touch()
    eventually(lambda: not gate.exists(), "the command to end")


def test_a_machine_runs_commands_as_root_or_as_the_user_asked_for(model):
    script = 'echo "$USER $HOME $PWD"; [ "$(id -u)" = "$(id -u "$USER")" ]'
    assert model.exec(0, script) == "root /root /\n"
    tasks = model.json("exec", "--all", "--user", "ubuntu", script)
    outputs = [task["results"]["stdout"] for task in tasks.values()]
    assert outputs == ["ubuntu /home/ubuntu /home/ubuntu\n"] * 2

    absent = model.fails("exec", "--machine", 0, "--user", "absent", "echo ran")
    assert absent.stdout == "" and "this machine has no user absent" in absent.stderr
    assert "--user is for" in model.fails("exec", "-u", "probe/0", "--user", "root", "id").stderr
    assert "is empty" in model.fails("exec", "--machine", 0, "--user", "", "id").stderr


def test_bad_targets_are_named(model):
    for args, cause in [
        (["true"], "must specify a target"),
        (["--all"], "no commands specified"),
        (["--all", "-u", "probe/0", "true"], "--all and individual units"),
        (["-u", "probe", "true"], '"probe" is not a valid unit name'),
        (["--machine", "x", "true"], '"x" is not a valid machine id'),
    ]:
        result = model.fails("exec", *args)
        assert (result.returncode, cause in result.stderr) == (2, True), args

    missing = model.fails("exec", "-u", "probe/0,probe/9", "true")
    assert missing.stdout == "" and "probe/9" in missing.stderr
    model.fails("exec", "-u", "probe/9", "true")
    missing = model.fails("exec", "--format", "json", "-u", "probe/9", "true")
    assert missing.stdout == "{}\n" and "probe/9" in missing.stderr
