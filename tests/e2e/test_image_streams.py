"""Images that a controller downloads. They have no systemd, so no machine goes on to boot."""

import pytest

from fakes.charmhub import Proxy
from fakes.simplestreams import UBUNTU_DAILY, UBUNTU_RELEASED, ImageServer
from support import Controller, eventually
from support.id_range import grant_id_range, why_no_id_range
from support.image_files import (
    ARCHITECTURE,
    OTHER_ARCHITECTURE,
    entry,
    operating_system,
    sha256,
    tar,
)

pytestmark = pytest.mark.skipif(bool(why_no_id_range()), reason=why_no_id_range())

BASE = "ubuntu@24.04"
ALIASES = "24.04,n,noble"
OBTAINED = "has no systemd"


def image(name):
    files = operating_system(BASE, systemd=False)
    return tar(*files, entry(name, uid=1000), compression="xz")


@pytest.fixture
def server():
    with ImageServer() as server:
        yield server
        server.flowing.set()


@pytest.fixture
def new_model(client, server):
    """Makes a model of the system cloud, on one controller or another."""
    grant_id_range(client)
    controllers = {}
    settings = ["image-metadata-defaults-disabled=true", f"image-metadata-url={server.url}"]

    def make(*more, controller="local"):
        if controller not in controllers:
            controllers[controller] = Controller(client, controller)
        client.run("switch", controller)
        options = [f"--config={setting}" for setting in (*settings, *more)]
        return controllers[controller].add_model("", "system", *options)

    return make


def add_machine(model, base=BASE, count=1):
    model.run("add-machine", "--base", base, "-n", count)


def await_message(model, text, machine="0"):
    def message(status):
        return status["machines"][machine]["machine-status"]["message"]

    return message(model.wait_for(lambda status: text in message(status), text))


def stored(client):
    return [item["digest"].removeprefix("sha256:") for item in client.json("images")]


def remains(client):
    store = client.data / "images"
    return [*store.glob("trees/*"), *store.glob("drafts/*")]


@pytest.mark.each_user
def test_machines_of_two_controllers_share_one_download_of_the_newest(client, server, new_model):
    for version, files in [
        ("20240202.9", {"root.tar.xz": image("old")}),
        ("20240202.10", {"squashfs": b"?", "root.tar.xz": image("new")}),
        ("20240303", {"disk1.img": b"?"}),
    ]:
        server.publish(ALIASES, ARCHITECTURE, version, files, UBUNTU_RELEASED)
    server.publish(ALIASES, OTHER_ARCHITECTURE, "20240404", {"root.tar.xz": b"?"}, UBUNTU_RELEASED)
    server.publish(ALIASES, ARCHITECTURE, "20240505", {"root.tar.xz": b"?"}, UBUNTU_DAILY)
    models = [new_model(), new_model(controller="other")]
    server.flowing.clear()
    for model in models:
        add_machine(model, count=5)
    eventually(server.downloads)
    await_message(models[0], f"downloading the image for {BASE}")
    assert "waiting for its image to be downloaded" in models[0].run("why", check=False).stdout
    assert stored(client) == []

    server.flowing.set()
    for model in models:
        for machine in "01234":
            await_message(model, OBTAINED, machine)
    [download] = server.downloads()
    assert stored(client) == [sha256(image("new"))]
    assert client.json("images")[0]["source"] == server.url + download


def test_a_model_chooses_the_stream_and_the_proxy(client, server, new_model):
    server.publish(ALIASES, ARCHITECTURE, "2", {"root.tar.xz": image("a")}, UBUNTU_RELEASED)
    server.publish(ALIASES, ARCHITECTURE, "1", {"root.tar.xz": image("b")}, UBUNTU_DAILY)
    with Proxy(server.address) as proxy:
        model = new_model("image-stream=daily", f"juju-http-proxy={proxy.url}", "juju-no-proxy=")
        add_machine(model)
        await_message(model, OBTAINED)
    assert stored(client) == [sha256(image("b"))]
    assert proxy.requests == [f"GET {server.url}{path}" for path in server.requests]


def test_status_says_why_a_server_gave_no_image(client, server, new_model):
    def publish(release, kind="root.tar.xz", arch=ARCHITECTURE, content=None):
        files = {kind: content or image(release)}
        return server.publish(f"debian/{release}", arch, "20260101_05:24", files)[kind]

    publish("1", kind="disk-kvm.img")
    publish("2", arch=OTHER_ARCHITECTURE)
    publish("3")["sha256"] = "0" * 64
    publish("4")["size"] -= 1
    publish("5")["size"] += 1
    del publish("6")["sha256"]
    publish("7")["size"] = 2**60
    publish("8", content=tar(entry("../etc/passwd")))
    causes = [
        'does not list it; "geas add-image debian@0 FILE"',
        "has no root file system for it, only disk-kvm.img",
        f"has it only for {OTHER_ARCHITECTURE}",
        "does not have the SHA-256 that the stream lists",
        "larger than the limit",
        "ended after",
        "listed without its size or its SHA-256",
        "has no room for it",
        'has ".." in it',
    ]
    model = new_model()
    for release in range(len(causes)):
        add_machine(model, f"debian@{release}")
    for machine, cause in enumerate(causes):
        await_message(model, cause, str(machine))
    assert stored(client) == remains(client) == []


def test_a_cut_download_leaves_nothing_and_is_tried_again(client, server, new_model):
    server.publish("ubuntu/noble", ARCHITECTURE, "1", {"root.tar.xz": image("a")})
    server.cutting = True
    model = new_model()
    add_machine(model)
    await_message(model, "the connection was closed")
    assert remains(client) == []

    server.cutting = False
    await_message(model, OBTAINED)


def test_a_download_yields_to_removal_and_to_add_image(client, server, new_model):
    server.publish(ALIASES, ARCHITECTURE, "1", {"root.tar.xz": image("theirs")})
    server.flowing.clear()
    doomed, model = new_model(), new_model()
    add_machine(doomed, count=2)
    eventually(server.downloads)
    client.run("destroy-model", doomed.name, "--no-prompt")

    server.requests.clear()
    add_machine(model)
    eventually(server.downloads)
    mine = client.share / "mine.tar.xz"
    mine.write_bytes(image("mine"))
    client.run("add-image", BASE, mine)
    server.flowing.set()
    await_message(model, OBTAINED)
    assert stored(client) == [sha256(image("mine"))]
