"""The availability zone that hooks are given."""

import contextlib
import sqlite3


def test_a_container_is_in_its_hosts_zone(private_model, make_charm):
    model, controller = private_model, private_model.controller
    model.run("add-machine", "-n", 2)
    model.wait()
    # The local cloud has no zones, so one is put where MAAS's would be.
    controller.run("stop-controller")
    with contextlib.closing(sqlite3.connect(controller.directory / "state.db")) as db, db:
        db.execute("UPDATE machine SET hardware = 'availability-zone=east' WHERE name = '1'")
    controller.run("start-controller")

    charm = make_charm(hooks={"install": 'status-set active "in $JUJU_AVAILABILITY_ZONE."'})
    model.deploy(charm, "-n", 4, "--to", "0,lxd:0,1,lxd:1")
    model.wait()
    assert {u["machine"]: u["workload-status"]["message"] for u in model.units().values()} == {
        "0": "in .",
        "0/lxd/0": "in .",
        "1": "in east.",
        "1/lxd/0": "in east.",
    }
    container = model.status()["machines"]["1"]["containers"]["1/lxd/0"]
    assert "availability-zone=east" in container["hardware"]
