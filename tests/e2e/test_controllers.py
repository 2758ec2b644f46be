"""A local controller's life: bootstrap, stop, start, crash and destruction."""

import json
import signal
import socket
import stat

import pytest
import yaml

from support import Client, Controller, Model, eventually, is_running, kill, processes

DESTROY = ("destroy-controller", "local", "--destroy-all-models")
KILL = ("kill-controller", "local", "--no-prompt")


def client_file(client: Client, name: str) -> dict:
    path = client.data / name
    return (yaml.safe_load(path.read_text()) if path.exists() else None) or {}


def registered(client: Client) -> list[str]:
    return sorted(client_file(client, "controllers.yaml").get("controllers") or {})


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def supervisor_of(controller: Controller) -> int:
    return int(processes.status_field(controller.pid, "PPid")[0])


def crash(controller: Controller) -> None:
    """Kills the controller so that it stays down."""
    daemon = controller.pid
    kill(supervisor_of(controller))
    kill(daemon)


def deploy_probe(controller: Controller) -> Model:
    model = controller.model()
    model.deploy("probe")
    model.wait()
    return model


def address_of(model: Model) -> str:
    return model.status()["machines"]["0"]["dns-name"]


def assert_nothing_is_left(client: Client) -> None:
    assert client.sandboxes() == []
    assert processes.daemons(client.root) == []
    assert list(client.data.glob("local/*")) == []
    assert registered(client) == []
    assert not client_file(client, "accounts.yaml").get("controllers")


@pytest.mark.each_user
def test_bootstrap_without_arguments_and_destroy(client):
    client.run("bootstrap")

    assert client.run("switch").stdout.strip() == "local:admin/default"
    assert client.json("status")["model"]["cloud"] == "local"
    (endpoint,) = client_file(client, "controllers.yaml")["controllers"]["local"]["api-endpoints"]
    assert endpoint.startswith("127.0.0.1:")
    directory = client.data / "local/local"
    assert is_running(int((directory / "controller.pid").read_text()))
    assert stat.S_IMODE(directory.stat().st_mode) == 0o700

    client.run("add-machine")
    client.run("wait")
    client.run(*DESTROY, "--no-prompt")
    assert_nothing_is_left(client)


def test_bootstrap_options(client):
    port = free_port()
    Controller(client, "first")
    second = Controller(
        client,
        "second",
        "--no-switch",
        "--add-model=web",
        f"--config=api-port={port}",
        "--config=update-status-hook-interval=7m",
        "--model-default=automatically-retry-hooks=false",
    )

    def setting(model: str, key: str) -> str:
        return client.run("model-config", "-m", f"second:{model}", key).stdout.strip()

    assert client.run("switch").stdout.strip() == "first:admin/default"
    assert second.address == f"127.0.0.1:{port}"
    assert sorted(second.client_file("models.yaml")["models"]) == ["admin/controller", "admin/web"]
    client.run("add-model", "-c", "second", "later")
    assert setting("web", "update-status-hook-interval") == "7m"
    assert setting("later", "update-status-hook-interval") == "5m"
    assert setting("later", "automatically-retry-hooks").lower() == "false"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["locl"], 'did you mean "local"'),
        (["aws"], 'cloud "aws" is not built'),
        (["local/east"], 'region "east" not found'),
        (["local", "../up"], "not a valid controller name"),
        (["--add-model", "Web"], "not a valid model name"),
        (["--add-model", "controller"], "controller"),
        (["--config", "api-port=70000"], "api-port must be"),
        (["--config", "update-status-hook-interval=soon"], "soon"),
        (["--config", "missing.yaml"], "missing.yaml"),
        (["--credential", "mine"], 'credential "mine" not found'),
    ],
)
def test_a_refused_bootstrap_leaves_nothing(client, args, message):
    assert message in client.fails("bootstrap", *args).stderr
    assert_nothing_is_left(client)


def test_of_two_bootstraps_of_one_name_one_wins(client):
    racers = [client.start("bootstrap") for _ in range(2)]
    complaints = [racer.communicate()[1] for racer in racers]

    assert sorted(racer.returncode for racer in racers) == [0, 1]
    assert "already exists" in "".join(complaints)
    assert 'controller "local" already exists' in client.fails("bootstrap").stderr
    client.run("status")


def test_controllers_side_by_side(client):
    one, two = Controller(client, "one"), Controller(client, "two")
    first, second = deploy_probe(one), deploy_probe(two)

    assert one.address != two.address
    assert address_of(first) != address_of(second)

    survivor = second.supervisor_pid(0)
    client.run("kill-controller", "one", "--no-prompt")
    assert client.sandboxes() == [survivor]
    assert registered(client) == ["two"]
    assert second.exec("probe/0", "echo alive").strip() == "alive"


@pytest.mark.each_user
def test_stop_and_start_are_a_reboot(client, private_controller):
    model = deploy_probe(private_controller)
    address = address_of(model)
    workload = "trap 'echo told >/var/lib/farewell; exit' TERM; touch /run/up; sleep 600 & wait"
    model.exec(
        0,
        f'echo kept >/etc/note; setsid sh -c "{workload}" </dev/null >/dev/null 2>&1 &'
        " until [ -e /run/up ]; do sleep 0.01; done",
    )
    model.probe.forget()

    client.run("stop-controller", "local")
    client.run("stop-controller", "local")
    assert client.sandboxes() == []
    assert processes.daemons(client.root) == []
    assert "geas start-controller local" in model.fails("status").stderr

    client.run("start-controller", "local")
    model.wait()
    assert address_of(model) == address
    assert model.exec(0, "cat /etc/note /var/lib/farewell").split() == ["kept", "told"]
    assert "up" not in model.exec(0, "ls /run").split()
    assert "start" in model.probe.hooks("probe/0")
    assert "install" not in model.probe.hooks("probe/0")


def test_start_touches_only_what_is_down(client, private_controller):
    model = private_controller.model()
    model.run("add-machine", "-n", 2)
    model.wait()
    daemon, untouched = private_controller.pid, model.supervisor_pid(0)
    kill(model.supervisor_pid(1))

    client.run("start-controller")

    assert (private_controller.pid, model.supervisor_pid(0)) == (daemon, untouched)
    assert model.exec(1, "echo back").strip() == "back"


def test_recovery_from_crashes(client, private_controller):
    controller = private_controller
    model = deploy_probe(controller)
    agent = model.agent_pid(0)

    # The supervisor keeps the port, so the next command merely waits.
    kill(controller.pid)
    model.run("add-unit", "probe")

    processes.send_signal(controller.pid, signal.SIGKILL)
    client.run("start-controller", "local")
    model.run("add-unit", "probe")

    crash(controller)
    assert "start-controller" in model.fails("status").stderr
    client.run("start-controller", "local")
    model.wait()

    assert sorted(model.units()) == ["probe/0", "probe/1", "probe/2"]
    assert len(client.sandboxes()) == 3
    assert model.agent_pid(0) == agent


def test_a_controller_that_cannot_start_says_why(client, private_controller):
    key = private_controller.directory / "server.key"
    client.run("stop-controller")

    key.rename(key.with_suffix(".away"))
    assert "server.key" in client.fails("start-controller").stderr
    assert processes.daemons(client.root) == []
    key.with_suffix(".away").rename(key)
    client.run("start-controller")


@pytest.mark.each_user
def test_a_controller_whose_port_was_taken_moves(client):
    # Not the default port, which any other test's controller may take first.
    port = free_port()
    controller = Controller(client, "local", f"--config=api-port={port}")
    model = controller.model()
    model.run("add-machine", "-n", 2)
    model.wait()
    running = model.supervisor_pid(0)
    crash(controller)
    kill(model.supervisor_pid(1))

    with socket.create_server(("127.0.0.1", port)):
        assert "has moved to" in client.run("start-controller").stderr
        assert controller.address != f"127.0.0.1:{port}"
        assert [model.exec(machine, "echo here").strip() for machine in (0, 1)] == ["here"] * 2
    assert model.supervisor_pid(0) == running


def test_destroy_lists_asks_and_runs_the_last_hooks(client, private_controller):
    model = deploy_probe(private_controller)
    instance = model.status()["machines"]["0"]["instance-id"]

    assert "no controller specified" in client.fails("destroy-controller").stderr
    assert "--destroy-all-models" in client.fails(*DESTROY[:2], "--no-prompt").stderr
    preview = client.run(*DESTROY, "--dry-run").stdout
    assert "model" in preview
    assert instance in preview
    assert "aborted" in client.fails(*DESTROY, stdin="other\n").stderr
    model.wait()
    assert list(model.units()) == ["probe/0"]

    client.run(*DESTROY, stdin="local\n")
    assert model.probe.hooks("probe/0")[-2:] == ["stop", "remove"]
    assert_nothing_is_left(client)


def test_destroy_asks_even_without_models(client, private_controller):
    client.run("destroy-model", "default", "--no-prompt")
    assert "aborted" in client.fails(*DESTROY[:2]).stderr
    client.run(*DESTROY[:2], stdin="local\n")
    assert_nothing_is_left(client)


def test_an_interrupted_destroy_can_be_run_again(client, private_controller):
    model = deploy_probe(private_controller)
    model.probe.block("all", "stop")
    with client.start(*DESTROY, "--no-prompt") as destroy:
        model.probe.wait_for("probe/0", "stop")
        destroy.kill()

    model.probe.release("all", "stop")
    client.run(*DESTROY, "--no-prompt")
    assert_nothing_is_left(client)


def test_kill_does_not_wait_past_its_timeout(client, private_controller):
    model = deploy_probe(private_controller)
    model.probe.block("all", "stop")
    assert "Going on without" in client.run(*KILL, "--timeout", "200ms").stderr
    assert_nothing_is_left(client)


@pytest.mark.each_user
def test_kill_needs_no_controller(client, private_controller):
    instance = deploy_probe(private_controller).status()["machines"]["0"]["instance-id"]
    crash(private_controller)
    (private_controller.directory / "state.db").write_text("ruined")

    assert "kill-controller" in client.fails(*DESTROY, "--no-prompt").stderr
    assert instance in client.run("kill-controller", "local", "--dry-run").stdout
    assert "aborted" in client.fails("kill-controller", "local").stderr
    assert len(client.sandboxes()) == 1

    client.run(*KILL)
    assert_nothing_is_left(client)


def test_kill_spares_and_reports_what_lacks_the_mark(client, private_controller):
    model = private_controller.model()
    model.run("add-machine", "-n", 2)
    model.wait()
    foreign = model.status()["machines"]["1"]["instance-id"]
    survivor = model.supervisor_pid(1)
    crash(private_controller)

    machines = private_controller.directory / "machines"
    record = machines / f"{foreign}.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"controller-uuid": "another"}))
    (machines / "notes").mkdir()
    result = client.run(*KILL)

    for name in (foreign, "notes"):
        assert f"will keep instance {name}" in result.stdout
        assert name in result.stderr
    assert client.sandboxes() == [survivor]
    assert sorted(path.name for path in machines.iterdir()) == [foreign, record.name, "notes"]
    assert registered(client) == []


def test_kill_clears_a_controller_that_was_never_registered(client, private_controller):
    daemon = private_controller.pid
    for name in ("controllers.yaml", "accounts.yaml", "models.yaml"):
        (client.data / name).unlink()

    assert "geas kill-controller local" in client.fails("bootstrap").stderr
    client.run(*KILL)
    eventually(lambda: not is_running(daemon), "the daemon to end")
    assert_nothing_is_left(client)


def test_kill_leaves_a_directory_that_is_not_a_controller(client):
    precious = client.data / "local/local/precious"
    precious.parent.mkdir(parents=True)
    precious.touch()

    assert "left alone" in client.fails(*KILL).stderr
    assert precious.exists()
