"""Charms that use PyPI's charms.reactive, charmhelpers and charm-refresh as real charms do."""

import platform
import shutil

from support import REPO, vendor


def message(model, unit):
    return model.unit(unit)["workload-status"]["message"]


def test_a_reactive_charm_keeps_its_flags_and_its_hook_data_across_a_refresh(model, tmp_path):
    charm = shutil.copytree(REPO / "tests/charms/reactive", tmp_path / "reactive")
    # Their other requirements serve only modules that the charm does not import.
    for library in ("charms.reactive", "charmhelpers", "pyaml", "PyYAML"):
        vendor(library, charm / "venv", alone=True)

    model.deploy(charm)
    model.run("add-unit", "reactive")
    model.wait()
    assert message(model, "reactive/0") == "installs 1, peers 1, revisions 0"

    model.run("remove-unit", "--no-prompt", "reactive/1")
    model.run("refresh", "reactive", "--path", charm)
    model.wait()
    assert message(model, "reactive/0") == "installs 1, peers 0, revisions 0,1"

    model.run("config", "reactive", "broken=true")
    assert model.fails("wait").stderr.count("| LookupError: nothing to report\n") == 1
    error = model.unit("reactive/0")["juju-status"]["last-error"]
    assert error.endswith("\nLookupError: nothing to report") and "about to report" not in error


def pin(charm, version, snap):
    (charm / "refresh_versions.toml").write_text(
        f'charm = "1/{version}"\nworkload = "{snap}.0"\n'
        f'[snap]\nname = "ledger"\n[snap.revisions]\n{platform.machine()} = "{snap}"\n'
    )


def test_charm_refresh_notices_a_refresh_and_nothing_else(model, tmp_path):
    charm = shutil.copytree(REPO / "tests/charms/ops-refreshing", tmp_path / "ops-refreshing")
    vendor("charm-refresh", charm / "venv")
    pin(charm, "1.0.0", 10)
    model.deploy(charm)
    model.wait()
    model.run("config", "ops-refreshing", "pause-after-unit-refresh=all")
    model.wait()
    assert message(model, "ops-refreshing/0") == "snap 10, refreshing: False"
    assert "Charm refreshed to" not in model.debug_log()

    pin(charm, "1.1.0", 11)
    model.run("refresh", "ops-refreshing", "--path", charm)
    model.wait()
    assert message(model, "ops-refreshing/0") == "snap 11, refreshing: False"
    assert model.status()["applications"]["ops-refreshing"]["version"] == "11.0"
    assert model.debug_log().count("Charm refreshed to") == 1
