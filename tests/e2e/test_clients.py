"""Juju's own Python and JavaScript clients, unmodified. Their scripts are in tests/clients."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import REPO
from support.cluster import Cluster, insist, own_controller

INSTALLED = Path(sys.prefix, "clients")
CLIENTS = REPO / "tests/clients"


def run_client(controller, tmp_path, *argv):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/juju").symlink_to(controller.client.binary)
    # pytest-operator insists on finding it, but the suite packs nothing.
    (tmp_path / "bin/charmcraft").symlink_to("/bin/false")
    env = controller.client.env | {"PATH": f"{tmp_path}/bin:{os.defpath}"}
    done = subprocess.run(
        [INSTALLED / "bin/python", *argv],
        env=env,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=110,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_libjuju_does_a_days_work(controller, tmp_path):
    assert "done" in run_client(controller, tmp_path, CLIENTS / "libjuju_day.py")


@pytest.mark.static
def test_libjuju_offers_and_consumes(controller, tmp_path):
    assert "done" in run_client(controller, tmp_path, CLIENTS / "libjuju_offers.py")


def test_libjuju_finds_the_active_member_past_a_dead_one(client, tmp_path):
    model = own_controller(client).model()
    model.deploy("probe")
    cluster = Cluster(model.controller)
    members = {member.address: member for member in cluster.await_whole()}
    # Our own commands would move a working address to the front, so it reads a copy.
    for file in client.data.glob("*.yaml"):
        shutil.copy(file, tmp_path)
    shutil.copytree(client.data / "cookies", tmp_path / "cookies")

    def configure(text):
        argv = [INSTALLED / "bin/python", CLIENTS / "libjuju_failover.py", text]
        env = client.env | {"JUJU_DATA": str(tmp_path)}
        address = subprocess.check_output(argv, env=env, text=True, timeout=60).strip()
        assert insist(model, "config", "probe", "text").stdout.strip() == text
        return members.pop(address)

    configure("before").crash()
    cluster.await_whole(down=1)
    configure("after")


def test_a_suite_passes_under_pytest_operator(controller, tmp_path):
    options = [
        "-q",
        "--tb=short",
        "-c",
        os.devnull,
        "-p",
        "no:cacheprovider",
        "--basetemp",
        tmp_path / "base",
    ]
    output = run_client(
        controller, tmp_path, "-m", "pytest", *options, CLIENTS / "operator_suite.py"
    )
    assert "2 passed" in output


def test_jujulib_reads_status_and_follows_changes(model):
    controller = model.controller
    url = f"wss://{controller.address}/model/{model.uuid}/api"
    script = (CLIENTS / "jujulib.mjs").read_text()
    argv = [
        "node",
        "--input-type=module",
        "-e",
        script,
        "--",
        url,
        controller.password,
        controller.ca_cert,
    ]
    with subprocess.Popen(argv, cwd=INSTALLED, stdout=subprocess.PIPE, text=True) as node:
        try:
            assert node.stdout.readline() == f"{model.name}\n"
            model.deploy("probe-sub")
            assert node.stdout.readline() == "probe-sub\n"
            assert node.wait(30) == 0
        finally:
            node.kill()
