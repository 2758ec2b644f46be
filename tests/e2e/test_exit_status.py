"""A command or a hook tool that did not do what was asked says so, and does not exit with 0."""

import json
import os
import resource

import jubilant
import pytest

from support import build_charm, eventually, kill
from support.libraries import driven
from support.ssh import make_key

FORMATS = ["plain", "json", "yaml"]
NOT_TEXT = os.fsdecode(b"a\xffb")
FILES = {
    "actions.yaml": "sh: {params: {script: {type: string}}}",
    "actions/sh": '#!/bin/bash\neval "$(action-get script)"\n',
    "metadata.yaml": "{name: doer, summary: s, description: d, peers: {ring: {interface: r}}}",
}


@pytest.fixture(scope="module")
def model(shared_controller, tmp_path_factory):
    model = shared_controller.add_model()
    model.deploy(build_charm(tmp_path_factory.mktemp("charm"), "doer", files=FILES), "-n", 2)
    model.wait()
    yield model
    model.destroy()
    model.client.check_sanitizers()


def commands(script, form):
    """The same script by both commands, on one target and on two."""
    action = ["--format", form, "--string-args", "sh", f"script={script}"]
    return [
        ["exec", "--format", form, "--unit", "doer/0", script],
        ["exec", "--format", form, "--application", "doer", script],
        ["run", "doer/0", *action],
        ["run", "doer/0", "doer/1", *action],
    ]


def tasks(model, status):
    operations = model.run("operations", "--format", "json", "--status", status).stdout
    found = json.loads(operations or "{}").values()
    return [id for op in found for id, task in op["tasks"].items() if task["status"] == status]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("cut", ["agent", "cancel"])
def test_a_task_that_is_cut_off_fails_its_command(model, cut, form):
    began = model.client.share / f"began-{model.uuid}"
    script = f"[ $JUJU_UNIT_NAME = doer/1 ] || {{ touch /run/share/{began.name}; sleep 600; }}"
    # Each further format changes only what is printed.
    for command in commands(script, form)[:: 1 if form == "plain" else 3]:
        began.unlink(missing_ok=True)
        with model.start(*command) as process:
            eventually(began.exists, "the task to begin")
            if cut == "agent":
                kill(model.agent_pid(0))
            else:
                model.run("cancel-task", min(tasks(model, "running"), key=int))
            stdout, stderr = process.communicate()
        assert process.returncode == 1 and "task failed" in stderr, (command, stdout, stderr)
        model.wait()


def test_a_task_that_never_began_fails_its_command(model):
    model.run("run", "doer/0", "sh", "script=sleep 600", "--background")
    (holder,) = eventually(lambda: tasks(model, "running"), "the first task to begin")
    for command in commands("true", "plain")[::2]:
        with model.start(*command) as process:
            model.run("cancel-task", *eventually(lambda: tasks(model, "pending"), "a task"))
            stdout, stderr = process.communicate()
        assert process.returncode == 1 and "with status cancelled" in stderr
    model.run("cancel-task", holder)
    model.wait()
    model.run("cancel-task", holder)


@pytest.mark.parametrize("form", FORMATS)
def test_refused_writes_fail_the_command(model, form):
    for script, cause in [
        ("storage-add nope", "not found"),
        ("action-fail broken; storage-add nope", "broken"),
    ]:
        for command in commands(script, form):
            result = model.fails(*command)
            assert "with status failed" in result.stderr
            assert cause in result.stdout + result.stderr


def test_what_was_not_done_is_not_a_success(model):
    (done,) = model.json("exec", "--unit", "doer/0", "true").values()
    for *command, cause in [
        ("cancel-task", done["id"], "it had ended, with status completed"),
        ("run", "doer/0", "doer/9", "sh", "1 task failed to be scheduled"),
        ("run", "doer/0", "doer/9", "sh", "--background", '"unit-doer-9" not found'),
        ("run", "doer/0", "nope", "--dry-run", 'action "nope" not defined'),
        ("run", "doer/0", "nope", "--quiet", 'action "nope" not defined'),
        ("show-credential", "local", "nope", "not found"),
        ("show-credential", "local", "nope", "-c", model.controller.name, "--quiet", "not found"),
        ("remove-credential", "local", "nope", "No credential called"),
        ("remove-cloud", "nope", "No cloud called"),
        ("disable-command", "all", NOT_TEXT, "not UTF-8"),
        ("add-user", "odd", NOT_TEXT, "not UTF-8"),
        ("add-secret", "odd", "key=value", "--info", NOT_TEXT, "not UTF-8"),
        ("set-constraints", "doer", f"tags={NOT_TEXT}", "not UTF-8"),
        ("status", "-o", "absent/status", "No such file or directory"),
        ("exec", "--unit", "doer/0", "-o", "absent/said", "echo hi", "No such file or directory"),
    ]:
        assert cause in model.fails(*command).stderr, command
    model.wait()


def test_output_that_cannot_be_written_fails_the_command(model, tmp_path):
    for command in (["status"], ["exec", "-u", "doer/0", "echo hi"], ["export-bundle"]):
        (tmp_path / "closed").touch()
        with (tmp_path / "closed").open() as reading, model.start(*command, stdout=reading) as run:
            assert "cannot write the output" in run.communicate()[1] and run.returncode == 1

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    cut = tmp_path / "cut"
    with model.start("status", "-o", cut, preexec_fn=limit, restore_signals=False) as run:
        assert "File too large" in run.communicate()[1] and run.returncode == 1


def test_a_listing_that_could_not_be_refreshed_fails(private_controller):
    private_controller.run("stop-controller")
    result = private_controller.fails("controllers", "--refresh")
    assert "not running" in result.stderr and private_controller.name in result.stdout


def test_jubilant_tells_the_failures_apart(model):
    with driven(model) as juju:
        with pytest.raises(jubilant.TaskError, match="the backup timed out"):
            juju.run("doer/0", "sh", {"script": "action-fail 'the backup timed out'"})
        with pytest.raises(jubilant.TaskError, match="status 'failed'"):
            juju.exec("storage-add nope", unit="doer/0")
        for unit, action in [("doer/0", "nope"), ("doer/9", "sh")]:
            with pytest.raises(ValueError, match="nope|doer-9"):
                juju.run(unit, action)
        with pytest.raises(ValueError, match="doer/9"):
            juju.exec("true", unit="doer/9")


BAD = r"$'a\xffb'"
RING = "-r $(relation-ids ring)"
REFUSALS = {
    f"relation-set {RING} key={BAD}": "argument 1 is not UTF-8",
    f"relation-set {RING} --app good=1 {BAD}=value": "argument 2 is not UTF-8",
    f"printf 'key: a\\377b' | relation-set {RING} --file -": "UTF-8",
    f"printf 'key: a\\0b' | relation-set {RING} --file -": "control characters",
    f"""echo '{{"key": "a\\u0000b"}}' | relation-set {RING} --file -""": "no NUL",
    """echo '{"key": "a\\u0000b"}' | state-set --file -""": "no NUL",
    f"leader-set key={BAD}": "not UTF-8",
    f"state-set key={BAD}": "not UTF-8",
    f"status-set active {BAD}": "not UTF-8",
    f"application-version-set {BAD}": "not UTF-8",
    f"action-set key={BAD}": "not UTF-8",
    f"action-log {BAD}": "not UTF-8",
    f"payload-register docker class {BAD}": "not UTF-8",
    f"secret-add --label {BAD} key=value": "the label is not UTF-8",
    f"secret-add --description {BAD} key=value": "the description is not UTF-8",
    "application-version-set $(printf %04097d)": "limited to 4096 bytes",
}


def test_a_tool_refuses_text_that_it_cannot_keep(model):
    script = "".join(f"{{ {line}; }} 2>&1; echo $?\n" for line in REFUSALS)
    script += f"relation-get {RING} key $JUJU_UNIT_NAME; leader-get key; state-get key; secret-ids"
    (task,) = model.json("run", "doer/leader", "--string-args", "sh", f"script={script}").values()
    said = task["results"]["stdout"].splitlines()
    assert len(said) == 2 * len(REFUSALS) and "key" not in task["results"]
    for (line, cause), error, status in zip(REFUSALS.items(), said[::2], said[1::2], strict=True):
        assert cause in error and status == "1", line


def test_a_status_message_may_be_as_long_as_an_argument(model):
    """haproxy's charm sets one of 80 kB when it is asked for port 80000."""
    length = 128 * 1024 - 1
    for scope in ("", "--application"):
        model.run(
            "exec", "--unit", "doer/leader", f"status-set {scope} active $(printf %0{length}d)"
        )
    doer = model.status()["applications"]["doer"]
    (leader,) = (unit for unit in doer["units"].values() if unit.get("leader"))
    assert doer["application-status"]["message"] == "0" * length
    assert leader["workload-status"]["message"] == "0" * length


def test_what_a_tool_accepts_is_kept_whole(model):
    def run(script):
        command = ["run", "--format", "json", "--string-args", "doer/0", "sh", f"script={script}"]
        return json.loads(model.run(*command, check=False).stdout)["doer/0"]

    long = "$(printf 'é%.0s' {1..40000})"
    task = run(
        f"application-version-set $(printf %04096d); juju-log {BAD}; juju-log x{long};"
        f" action-log x{long}; action-fail {long}"
    )
    assert task["message"] == "é" * 40000
    assert sum(line.count("é") for line in task["log"]) == 40000
    assert model.status()["applications"]["doer"]["version"] == "0" * 4096
    eventually(lambda: model.debug_log().count("é") == 40000, "the whole line to be logged")
    assert r"a\xffb" in model.debug_log()

    task = run(f"action-fail {BAD}; echo $?")
    assert (task["status"], task["message"]) == ("failed", r"a\xffb")
    assert task["results"]["stdout"] == "1\n"

    task = run(f"id=$(secret-add --owner unit key={BAD}); secret-get $id key#base64")
    assert task["results"]["stdout"] == "Yf9i\n" and "stderr" not in task["results"]
    task = run(f"secret-get $(secret-add --owner unit key={BAD}) key; action-set return-code=7")
    assert "key#base64" in task["results"]["stderr"]
    assert "replace return-code" in task["results"]["stderr"]


def test_every_refused_key_is_named(model, tmp_path):
    old, older, new = (make_key(tmp_path / name) for name in ("old", "older", "new"))
    model.run("add-ssh-key", old, older)
    assert model.fails("add-ssh-key", old, older, new).stderr.count("duplicate ssh key") == 2
    assert "(new)" in model.run("ssh-keys").stdout
