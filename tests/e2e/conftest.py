"""Fixtures for tests of the real binary. docs/contributing.md describes them."""

import functools
import os
import signal
from collections.abc import Iterator

import jubilant
import pytest

from support import Client, CommandFailed, Controller, Model, build_charm
from support.lab import Lab, LabClient, why_no_lab
from support.libraries import driven
from support.system import SystemClient


@pytest.fixture(scope="session")
def shared_controller() -> Iterator[Controller]:
    with Client() as client:
        yield Controller(client)


@pytest.fixture
def controller(shared_controller: Controller) -> Iterator[Controller]:
    """This worker's controller. Other tests use it afterwards, so leave it running."""
    yield shared_controller
    shared_controller.client.check_sanitizers()


@pytest.fixture
def model(controller: Controller) -> Iterator[Model]:
    """A fresh model on the shared controller."""
    model = controller.add_model()
    yield model
    model.destroy()


@pytest.fixture
def juju(model: Model) -> Iterator[jubilant.Juju]:
    """jubilant, on that model."""
    with driven(model) as juju:
        yield juju


@pytest.fixture
def client(request: pytest.FixtureRequest) -> Iterator[Client]:
    """A user with no controller yet. `@pytest.mark.each_user` adds a run without root."""
    with Client(rootless=getattr(request, "param", "") == "rootless") as client:
        yield client


@pytest.fixture
def private_controller(client: Client) -> Controller:
    """A controller that the test may stop, kill or destroy."""
    return Controller(client)


@pytest.fixture
def private_model(private_controller: Controller) -> Model:
    return private_controller.model()


@pytest.fixture(scope="session")
def lab() -> Iterator[Lab]:
    """A private LXD. Every test that uses it runs in one worker."""
    if reason := why_no_lab():
        pytest.skip(f"not tested on real LXD: {reason}")
    with Lab() as lab:
        yield lab


@pytest.fixture
def lab_client(lab: Lab) -> Iterator[LabClient]:
    """A user on the lab's network, whose `lxd` cloud is the lab."""
    with LabClient(lab) as client:
        yield client


@pytest.fixture
def needs_system() -> None:
    if reason := why_no_lab():
        pytest.skip(f"not tested on the system cloud: {reason}")


@pytest.fixture
def system_client(request: pytest.FixtureRequest, needs_system: None) -> Iterator[SystemClient]:
    """A user who has an image for the system cloud. `each_user` applies to it too."""
    with SystemClient(rootless=getattr(request, "param", "") == "rootless") as client:
        client.add_image()
        yield client


@pytest.fixture
def make_charm(tmp_path):
    """build_charm, in the test's temporary directory."""
    return functools.partial(build_charm, tmp_path)


def pytest_configure(config: pytest.Config) -> None:
    # A background job starts with SIGINT ignored, and would pass that on to the commands we run.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # nohup does the same with SIGHUP. A handler, unlike ignoring it, is not inherited.
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
    config.addinivalue_line("markers", "lab: uses the LXD lab; the `lab` fixture implies it")
    config.addinivalue_line("markers", "slow: a test that only `make test-slow` runs")
    config.addinivalue_line("markers", "static: runs on the static build, not the sanitized one")
    config.addinivalue_line("markers", "smoke: runs on the static build and the sanitized one")
    config.addinivalue_line("markers", "arm64: a slow test that `make test-arm64` runs instead")
    config.addinivalue_line("markers", "each_user: run `client` as root and as an ordinary user")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if item.path.parent.name == "tools" or "needs_system" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.static)
        if "lab" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.lab)
        if item.get_closest_marker("lab"):
            item.add_marker(pytest.mark.xdist_group("lab"))
            item.add_marker(pytest.mark.timeout(600))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if metafunc.definition.get_closest_marker("each_user"):
        needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="the tests do not run as root")
        users = [pytest.param("root", marks=needs_root), "rootless"]
        fixture = "system_client" if "system_client" in metafunc.fixturenames else "client"
        metafunc.parametrize(fixture, users, indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item):
    """Adds status and logs to a failure's report, while they still exist."""
    report = yield
    if report.failed and report.when != "teardown":
        for name, value in getattr(item, "funcargs", {}).items():
            if text := describe(value):
                report.sections.append((name, text))
    return report


def describe(fixture: object) -> str:
    try:
        if isinstance(fixture, Model):
            return f"{fixture.describe()}\n{fixture.client.controller_logs()}"
        if isinstance(fixture, Client):
            return fixture.controller_logs()
    except (CommandFailed, OSError) as error:
        return f"cannot be described: {error}"
    return ""
