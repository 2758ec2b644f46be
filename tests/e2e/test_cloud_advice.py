"""On `local`, a hook that needs systemd or a low port is sent to the cloud that has them."""

import pytest

from support import eventually
from support.advice import advice, follow
from support.id_range import lab_image
from support.lab import BASE

# As deep as a traceback through ops, so that what came before it is out of view.
DEEP = "".join(f"def step_{n}_of_many(): step_{n + 1}_of_many()\n" for n in range(30))
SYSTEMCTL = "['systemctl', 'start', 'absent']"


def python(code):
    return (
        f"cat >hook.py <<'END'\nimport subprocess\n{DEEP}def step_30_of_many():\n  {code}\n"
        "step_0_of_many()\nEND\nexec python3 hook.py"
    )


SERVER = "import socket; socket.create_server(('127.0.0.1', 80))"
NEEDS = {
    "shell": "systemctl start absent || { echo 'giving up' >&2; exit 1; }",
    "absent": "PATH=/nowhere systemctl start absent",
    "quiet": python(f"subprocess.run({SYSTEMCTL}, check=True, capture_output=True)"),
    "earlier": python(f"subprocess.run({SYSTEMCTL}); raise OSError('cannot start it')"),
    "port": python("import http.server as h; h.HTTPServer(('127.0.0.1', 80), None)"),
    "chained": python(f"try: {SERVER}\n  except OSError: raise KeyError('no web')"),
}
OTHERS = {
    "plain": "echo 'no such key' >&2; exit 1",
    "tolerated": python(f"subprocess.run({SYSTEMCTL}); raise KeyError('port')"),
}


def test_only_a_hook_that_needs_it_gets_the_advice(model, make_charm):
    model.run("model-config", "automatically-retry-hooks=false")
    model.run("add-machine")
    for name, script in (NEEDS | OTHERS).items():
        model.deploy(make_charm(name, hooks={"install": script}), "--to", 0)

    wanted = f"geas add-model {model.name}-system system"
    for name in NEEDS | OTHERS:
        eventually(lambda n=name: "hook failed" in model.run("why", n).stdout, f"{name} to fail")
        assert advice(model, name) == [wanted if name in NEEDS else f"geas resolved {name}/0"], name

    # No other cloud helps a unit that is on its way out.
    model.run("remove-unit", "shell/0", "--no-prompt")
    assert wanted not in advice(model, "shell")


def test_the_advice_can_be_typed_as_it_stands(private_model, make_charm):
    model = private_model
    model.run("model-config", "automatically-retry-hooks=false")
    model.deploy(make_charm(hooks={"install": NEEDS["shell"]}))
    assert "geas add-model default-system system\n" in model.fails("wait").stderr
    assert "system system -c local\n" in model.client.run("why", "-m", "local:default").stdout

    follow(model, "CHANGE_CLOUD", settles=False)
    assert model.client.json("show-model", "default-system")["default-system"]["cloud"] == "system"
    assert advice(model) == ["geas add-model default-system-2 system"]


@pytest.mark.slow
def test_the_charm_runs_where_it_is_sent_and_is_not_sent_on(lab_client, make_charm):
    lab_client.run("add-image", BASE, lab_image())
    controller = lab_client.local_controller()
    controller.run("model-defaults", "image-metadata-defaults-disabled=true")
    model = controller.model()
    charm = make_charm(hooks={"install": f"systemctl daemon-reload\n{NEEDS['port']}"})
    model.deploy(charm)
    follow(model, "CHANGE_CLOUD", settles=False)

    there = controller.model("default-system")
    there.deploy(charm, "--base", BASE)
    there.wait(120)
    there.deploy(make_charm("other", hooks={"install": NEEDS["absent"]}), "--base", BASE, "--to", 0)
    assert "to unblock it: geas resolved other/0" in there.fails("wait").stderr
