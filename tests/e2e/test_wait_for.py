"""wait-for and its query language."""

import pytest
import yaml

from support import kill


@pytest.fixture(scope="module")
def pair(shared_controller):
    model = shared_controller.add_model()
    model.deploy("probe")
    model.run("add-unit", "probe", "--to", 0)
    model.wait()
    yield model
    model.destroy()
    model.client.check_sanitizers()


def waiting(commands, *args):
    """Starts wait-for, and returns once it has said what it waits for."""
    process = commands.start("wait-for", *args)
    assert "waiting" in process.stderr.readline()
    return process


def test_queries(pair):
    for subject, query, holds in [
        ("unit probe/0", 'workload-status=="active" && agent-status != "error"', True),
        ("unit probe/0", "len(machines) == 1 && !subordinate && int(machine-id) < 0.5", True),
        ("unit probe/0", 'name == "x" || name == "y" && life == "alive"', False),
        ("unit probe/0", "true || false && false;", True),
        ("application probe", 'status == "active" && len(units) >= 2 && len(machines) <= 1', True),
        ("application probe", "forEach(units, u => startsWith(u.name, name))", True),
        ("application probe", "forEach(units, u => endsWith(u.name, '/0'))", False),
        ("machine 0", 'instance-status == "running" && supported-containers[0] == "lxd"', True),
        ("machine 0", "id == 0", False),
        (f"model {pair.name}", 'config["test-mode"] == false && (name > "a")', True),
        (
            f"model {pair.name}",
            "forEach(applications, a => forEach(a.units, u => u.application == a.name))",
            True,
        ),
        ("model controller", "forEach(units, _ => true)", False),
    ]:
        args = ("wait-for", *subject.split(), "--query", query, "--timeout", "10ms")
        result = pair.run(*args, check=False)
        assert result.returncode == (0 if holds else 1), str(result)
        assert holds or "to reach goal state; last seen" in result.stderr


def test_the_summary_has_what_the_query_read(pair):
    query = 'life == "alive" && forEach(units, unit => unit.workload-status == "active")'
    assert yaml.safe_load(
        pair.run("wait-for", "application", "probe", "--query", query).stdout
    ) == {
        "properties": {"life": "alive", "units": {}},
        "units": {name: {"workload-status": "active"} for name in ("probe/0", "probe/1")},
    }
    printed = pair.run("wait-for", "unit", "probe/1", "--summary=false", "--query", "print(name)")
    assert printed.stdout == "probe/1\n"


def test_bad_queries_name_their_fault(pair):
    for query, cause in [
        ('life = "alive"', "expected an operator or the end at column 6"),
        ('life == "alive', "expected a closing quote"),
        ("len(machines", 'expected ")"'),
        ("(" * 5000, "a shorter query"),
        ("workload-staus", 'did you mean "workload-status"'),
        ("startswith(name, 'p')", 'did you mean "startsWith"'),
        ("forEach(machines, true)", "needs a collection and a lambda"),
        ("endsWith(name)", "takes two arguments"),
    ]:
        assert cause in pair.fails("wait-for", "unit", "probe/0", "--query", query).stderr


def test_it_waits_for_what_is_still_to_come_or_go(private_controller):
    controller = private_controller
    with waiting(controller, "model", "later") as for_model:
        model = controller.add_model("later")
        assert for_model.wait() == 0

    with waiting(model, "application", "probe") as for_application:
        kill(controller.pid)
        model.wait_for(lambda _: True)
        model.deploy("probe")
        assert for_application.wait() == 0

    with (
        waiting(model, "unit", "probe/0", "--query", 'life == "dead"') as for_death,
        waiting(model, "unit", "probe/0", "--query", "subordinate") as in_vain,
        waiting(model, "model", "later", "--query", 'life == "dead"') as for_the_end,
    ):
        controller.run("destroy-model", "later", "--no-prompt")
        assert (for_death.wait(), for_the_end.wait()) == (0, 0)
        assert "unit probe/0 removed" in in_vain.communicate()[1]
