"""On `local`, a hook that needs systemd or a low port is sent to the cloud that has them."""

from support import eventually
from support.advice import advice, follow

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

    # The name is one that is free.
    follow(model, "CHANGE_CLOUD", settles=False, run=lambda *words: model.run(*words[:2]))
    assert advice(model) == ["geas add-model default-system-2 system"]
