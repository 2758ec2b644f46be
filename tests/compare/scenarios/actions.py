"""Actions and commands: run, exec, and the commands and methods that report on tasks."""

import shlex

from support import eventually

ACTIONS = """
sh:
  description: |
    Run a script.

    It has two paragraphs.
  params:
    script: {type: string, description: What to run}
bare: {}
typed:
  description: Take parameters.
  params:
    count: {type: integer, minimum: 1, description: How many}
    word: {type: string, default: hi, enum: [hi, ho], description: Which}
    ratio: {type: number}
    tags: {type: array, items: {type: string}, maxItems: 2}
    deep:
      type: object
      properties: {x: {type: number}, z: {type: boolean, default: true}}
  required: [count]
  additionalProperties: false
free:
  description: Take anything.
  parallel: true
  execution-group: group
"""
SCRIPTS = {
    "sh": 'eval "$(action-get script)"',
    "typed": "action-get; action-get --format json; action-get deep.x; action-get tags",
    "free": "action-get --format json",
}
CHATTY = "action-log working; action-set a.b=1 c=two; echo out; echo err >&2"
ACTION_TOOLS = """
action-get; action-get timeout --format json; action-get nope.deeper
echo $JUJU_ACTION_NAME $JUJU_ACTION_TAG [$JUJU_HOOK_NAME] ${JUJU_DISPATCH_PATH-unset}
action-get a b
action-set
action-set a
action-set A=1
action-set a..b=1
action-set stdout=1
action-log
action-fail a b
"""


def sh(script: str) -> str:
    return f"sh --string-args {shlex.quote(f'script={script}')}"


def describing(s):
    s.read("actions a")
    s.read("actions a --schema")
    s.read("actions plain")
    for line in ["", "nope", "a/0", "a b", "a --schema --format tabular"]:
        s.run(f"actions {line}")
    for line in ["a typed", "a bare", "a sh", "a nope", "nope sh", "a", ""]:
        s.run(f"show-action {line}")
    s.api("Action.ApplicationsCharmsActions", {"entities": [{"tag": "application-a"}]})


def running(s):
    s.run("operations")
    s.read(f"run a/0 {sh(CHATTY)}")
    s.read("run a/0 a/1 bare")
    s.run(f"run a/0 a/1 {sh('action-set k=v')}")
    s.run(f"run a/leader {sh('action-fail nope; action-set k=v')}")
    s.run(f"run a/0 {sh('state-set lost=1; action-fail why; exit 3')} --format yaml")
    s.run(f"run a/0 a/1 {sh('exit 3')}")
    s.run(f"run a/0 {sh('kill -9 $PPID')} --format yaml")
    s.run(f"run a/0 {sh('echo first; juju-reboot || :')}")
    s.run(f"run a/0 {sh('storage-add nope')} --format yaml")
    s.run("run a/0 typed count=2.0 ratio=3.0 deep.x=1.5 'tags=[x, z]'")
    s.run("run a/0 free a=yes b=007 c= g=1e3 h.i.j=k")
    (s.home / "params.yaml").write_text("a: 1\nb: {c: 2, d: 3}\n")
    s.run("run a/0 free --params params.yaml b.c=4")
    s.run("run a/0 bare --quiet")


def refusing(s):
    for line in ["", "count=0", "count=x", "count=1 word=hu", "count=1 zzz=1", "count=1 tags=[1]"]:
        s.run(f"run a/0 typed {line}")
    for line in ["a/0 nope", "a/9 bare", "a/0 a/9 bare", "nope/leader bare", "", "a/0", "bare"]:
        s.run(f"run {line}")
    for line in ["a/0 b/0 bare", "a/0 Bare", "a/0 free x", "a/0 free X=1"]:
        s.run(f"run {line}")
    s.run("run a/0 bare --background --wait 1s")


def commands(s):
    s.read("exec --unit a/0 'echo out; echo err >&2'")
    s.read("exec --application a echo hi")
    s.read("exec --machine 0 echo hi")
    s.run("exec --all true --format yaml")
    s.run("exec -u a/1,a/leader --machine 0 -- 'printf x; exit 2'")
    s.run("exec -a a true")
    s.run("exec -u a/0 -- echo 'two words' '$JUJU_UNIT_NAME' '|' wc -w")
    s.run(f"exec -u a/0 --format yaml {shlex.quote(CHATTY + '; action-fail no')}")
    s.run("exec -u a/0 'state-set kept=1; exit 1'")
    s.run("exec -u a/0 state-get")
    s.run("exec -u a/0 --format yaml 'kill -9 $$'")
    s.run(r"""exec -u a/0 --machine 0 --format yaml 'printf "\377"'""")
    s.run("exec --machine 0 'id -un; pwd; echo $USER $HOME'")
    s.tools("a/0", ACTION_TOOLS.strip().splitlines())
    for line in ["true", "--all", "--all -u a/0 true", "-u a --machine x -a A true"]:
        s.run(f"exec {line}")
    for line in ["-a nope true", "-u a/0 --operator true"]:
        s.run(f"exec {line}")


def cancelling(s):
    def status(task):
        return s.json(f"show-task {task}")["status"]

    held = int(s.run(f"run a/0 {sh('exec sleep 600')} --background").stderr.split()[5])
    eventually(lambda: status(held) == "running", "the task to run")
    waiting = held + 2
    s.run("run a/0 bare --wait 1s")
    s.read(f"show-task {waiting}")
    s.run(f"show-task {held} --wait 0.1s")
    s.run(f"show-operation {held - 1} --wait 0.1s")
    s.run("operations --status running,pending")
    s.run(f"cancel-task {waiting}")
    s.run(f"cancel-task {held} --format json")
    eventually(lambda: status(held) == "aborted", "the task to be aborted")
    for task in (held, waiting):
        s.read(f"show-task {task}", formats=["yaml"])
        s.run(f"show-operation {task - 1}")
    for line in ["2", "999", "x", ""]:
        s.run(f"cancel-task {line}")
    s.run("run a/0 a/1 bare --background")
    s.settle()


def reporting(s):
    s.read("operations --actions typed --limit 2")
    s.run("operations --apps a --limit 3 --offset 1")
    s.run("operations --units a/1 --actions bare")
    s.read("operations --machines 0 --limit 1")
    s.run("operations --status failed,cancelled")
    s.read("operations --actions nope")
    for line in ["--apps nope", "--units a --machines x --status odd", "extra"]:
        s.run(f"operations {line}")
    s.read("show-task 2")
    s.read("show-operation 1", formats=["json"])
    refused = min(s.json("operations --actions typed --status error"))
    s.run(f"show-operation {refused}")
    s.read(f"show-task {int(refused) + 1}")
    on_machine = min(s.json("operations --machines 0"))
    s.run(f"show-operation {on_machine}")
    for command in ("show-task", "show-operation"):
        for line in ["999", "x", "", "1 2", "1 --watch --wait 1s"]:
            s.run(f"{command} {line}")

    tasks = [{"tag": tag} for tag in ("action-2", "action-999", "unit-a-0")]
    s.api("Action.Actions", {"entities": tasks})
    s.api("Action.Operations", {"entities": [{"tag": "operation-1"}, {"tag": "operation-999"}]})
    s.api("Action.ListOperations", {"actions": ["free"], "limit": 1})
    s.api("Action.ListOperations", {"actions": ["nope"]})


def play(s):
    s.machines(1)
    s.charm("a", scripts=SCRIPTS, files={"actions.yaml": ACTIONS})
    s.charm("plain")
    s.do("deploy ./a --to 0")
    s.do("deploy ./plain --to 0")
    s.settle()
    s.do("add-unit a --to 0")
    s.settle()
    for part in (describing, running, refusing, commands, cancelling, reporting):
        part(s)
    # Last, since Juju spends IDs on them.
    s.run("exec -u a/9 true")
    s.run("exec --machine 9 true")
    s.run("exec -u a/0 --wait 0.5s 'sleep 30'")
