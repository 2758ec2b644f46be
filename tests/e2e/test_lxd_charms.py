"""Charms that need a real container: LXD profiles, and a workload under systemd."""

import shutil

import yaml

from support import REPO, vendor
from support.clouds import add_cloud, instance_of


def with_profile(make_charm, profile):
    install = "test -c /dev/from-charm"
    files = {"lxd-profile.yaml": yaml.safe_dump(profile)}
    return make_charm("device", hooks={"install": install}, files=files)


def test_a_profile_may_not_ask_for_everything(model, make_charm):
    for profile, cause in [
        ({"config": {"limits.cpu": "1"}}, 'config value "limits.cpu"'),
        ({"devices": {"d": {"type": "disk"}}}, 'device type "disk"'),
    ]:
        assert cause in model.fails("deploy", with_profile(make_charm, profile)).stderr
    model.deploy(with_profile(make_charm, profile), "--force", "--dry-run")


def test_redis_and_profiles_on_lxd(lab, lab_client, make_charm, tmp_path):
    controller = lab_client.local_controller()
    add_cloud(controller, "lab", {"type": "lxd", "endpoint": f"unix://{lab.socket}"})
    model = controller.add_model("shop", "lab", "--config", f"lxd-image={lab.image}")
    for name in ("redis", "redis-client"):
        vendor("ops", shutil.copytree(REPO / "charms" / name, tmp_path / name) / "venv")
    model.deploy(tmp_path / "redis")
    model.deploy(tmp_path / "redis-client", "--to", 0)
    model.run("integrate", "redis", "redis-client")
    model.wait(400)

    container = instance_of(model)
    assert model.unit("redis-client/0")["workload-status"]["message"] == "connected"
    assert "NOAUTH" in lab.shell(container, "systemctl is-active redis-server; redis-cli ping")
    backup = model.json("run", "redis/0", "backup")["redis/0"]["results"]["path"]
    lab.shell(container, f"redis-check-rdb {backup}; grep -q redis-client/0 {backup}")

    def settings():
        instance = lab.query(f"/1.0/instances/{container}")
        return instance["config"].get("environment.WORD"), "extra" in instance["devices"]

    device = {"type": "unix-char", "source": "/dev/null", "path": "/dev/from-charm"}
    profile = {"config": {"environment.WORD": "one"}, "devices": {"extra": device}}
    model.deploy(with_profile(make_charm, profile), "--to", 0)
    model.wait()
    assert settings() == ("one", True)
    second = with_profile(make_charm, {"config": {"environment.WORD": "two"}})
    model.run("refresh", "device", "--path", second)
    model.wait()
    assert settings() == ("two", False)
    model.run("remove-application", "device", "--no-prompt")
    model.wait()
    assert settings() == (None, False)
