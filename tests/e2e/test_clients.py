"""Juju's own Python and JavaScript clients, unmodified. Their scripts are in tests/clients."""

import os
import subprocess
import sys
from pathlib import Path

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


def test_libjuju_follows_a_cluster_to_its_next_member(client):
    model = own_controller(client).model()
    model.deploy("probe")
    cluster = Cluster(model.controller)
    members = {member.address: member for member in cluster.await_whole()}
    argv = [INSTALLED / "bin/python", CLIENTS / "libjuju_failover.py"]
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, env=client.env, stdin=pipe, stdout=pipe, text=True) as script:
        try:
            members.pop(script.stdout.readline().strip()).crash()
            cluster.await_whole(down=1)
            model.run("add-unit", "probe")
            print(file=script.stdin, flush=True)
            assert script.stdout.readline().strip() in members
            assert script.wait(30) == 0
        finally:
            script.kill()
    assert insist(model, "config", "probe", "text").stdout.strip() == "after"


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
