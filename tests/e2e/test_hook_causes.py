"""What a failed hook is said to have failed of."""

import pytest

from support import eventually, vendor

OPS = """#!/usr/bin/env python3
import sys
sys.path.insert(0, "venv")
import logging, ops

class Charm(ops.CharmBase):
    def __init__(self, framework):
        super().__init__(framework)
        framework.observe(self.on.config_changed, self.configure)

    def configure(self, event):
        try:
            {}["handled"]
        except KeyError:
            logging.exception("going on")
        if self.config["broken"]:
            print("configuring")
            raise ValueError("no such port:\\n  -1")

ops.main(Charm)
"""
BROKEN = {"broken": {"type": "boolean", "default": False}}


def python(code):
    return f"exec python3 - <<'END'\nprint('progress')\n{code}\nEND"


CAUSES = {
    "stderr": ("echo no disk >&2; echo cleaning up; exit 3", "no disk"),
    "logged": ("echo slow >&2; juju-log -l ERROR no key; juju-log bye; exit 1", "no key"),
    "later": ("juju-log -l ERROR retrying; cd /absent", "can't cd to /absent"),
    "traced": ("set -x; juju-log -l CRITICAL no key; exit 1", "no key"),
    "trapped": ("set -ex; trap 'echo bye; rm -f x' EXIT; cd /absent", "can't cd to /absent"),
    "printed": ("echo one; echo two; exit 4", "exit status 4, after printing: two"),
    "silent": ("false", "exit status 1"),
    "signal": ("echo warning >&2; kill -SEGV $$", "killed by signal 11"),
    "raised": (python("raise KeyError('port')"), "KeyError: 'port'"),
    "chained": (
        python("try: 1 / 0\nexcept Exception: raise OSError('two\\nlines')"),
        "OSError: two lines",
    ),
    "shutdown": (
        python("class Noisy:\n  def __del__(self): 1 / 0\nkept = Noisy()\nraise OSError('real')"),
        "OSError: real",
    ),
    "flood": ("seq 50000 >&2; printf 'bad \\377 byte' >&2; exit 1", "bad ? byte"),
}


def last_error(model, unit):
    return model.unit(unit)["juju-status"].get("last-error")


def test_the_last_line_of_a_hooks_error_is_its_cause(model, make_charm):
    model.run("add-machine")
    for name, (script, _) in CAUSES.items():
        model.deploy(make_charm(name, hooks={"install": script}), "--to", 0)

    for name, (_, cause) in CAUSES.items():
        error = eventually(lambda name=name: last_error(model, f"{name}/0"), f"{name} to fail")
        assert error.splitlines()[-1].endswith(cause), name
        assert "progress" not in error and len(error) < 4096, name


@pytest.fixture
def with_ops(make_charm):
    charm = make_charm(options=BROKEN, files={"dispatch": OPS})
    vendor("ops", charm / "venv")
    return charm


def test_every_report_gives_the_exception_of_an_ops_charm(model, with_ops):
    cause = "ValueError: no such port: -1"
    model.deploy(with_ops)
    model.wait()
    undone = model.fails("config", "tiny", "broken=true", "--rolling").stderr
    assert f"config-changed hook failed: {cause}" in undone
    model.wait()

    model.run("config", "tiny", "broken=true")
    for report in (model.fails("wait").stderr, model.run("why").stdout, model.run("status").stdout):
        assert cause in report and "configuring" not in report and "KeyError" not in report


def test_each_new_failure_is_logged_as_an_error_and_no_repeat_is(model, make_charm):
    hook = 'juju-log tried; [ "$(config-get broken)" = False ]'
    model.deploy(make_charm(options=BROKEN, hooks={"config-changed": hook}))
    model.wait()
    for _ in range(2):
        model.run("config", "tiny", "broken=true")
        model.fails("wait")
        model.run("resolved", "tiny/0")
        model.fails("wait")
        model.run("config", "tiny", "broken=false")
        model.run("resolved", "tiny/0")
        model.wait()

    log = eventually(lambda: (log := model.debug_log()).count("tried") >= 7 and log)
    assert log.count('ERROR geas.agent hook "config-changed" failed: exit status 1\n') == 2


def test_a_failure_keeps_its_cause_and_its_age_through_retries(model):
    def link():
        return model.json("why", "probe/0")["chains"][0][0]

    model.probe.fail("probe", "start")
    model.deploy("probe")
    model.fails("wait")
    first = link()
    model.probe.block("probe", "start")
    eventually(lambda: "(for 0s)" not in model.run("why").stdout, "a second to pass")
    model.run("resolved", "probe/0")
    retry = eventually(
        lambda: "is retrying its failed start hook" in (now := link())["reason"] and now
    )
    assert (retry["since"], retry["last-error"]) == (first["since"], first["last-error"])

    model.probe.release("probe", "start")
    model.wait()
    model.probe.fail("probe", "config-changed")
    model.run("config", "probe", "text=next")
    model.fails("wait")
    second = link()
    assert second["since"] != first["since"]
    model.run("resolved", "probe/0")
    model.fails("wait")
    assert link()["attempts"] > second["attempts"] and link()["since"] == second["since"]


def test_status_has_jujus_message_and_the_cause_below_its_tables(model, make_charm):
    hooks = {"db-relation-joined": "echo no password >&2; exit 1"}
    model.deploy(make_charm("web", hooks=hooks, requires={"db": "sql"}))
    model.deploy(make_charm("sql", dispatch=":", provides={"server": "sql"}), "--to", 0)
    model.run("integrate", "web", "sql")
    model.fails("wait")

    message = 'hook failed: "db-relation-joined" for sql:server'
    assert model.unit("web/0")["workload-status"]["message"] == message
    lines = model.run("status", "--relations").stdout.splitlines()
    assert next(line for line in lines if line.startswith("web/0")).endswith(f"  {message}")
    assert lines[-1].startswith("Last error of web/0: no password; next try: ")
