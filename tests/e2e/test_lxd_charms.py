"""Charms that need a real container: LXD profiles, and a workload under systemd."""

import yaml

from support.clouds import add_cloud, instance_of
from support.libraries import driven, message_of, settled, with_ops


def with_profile(make_charm, profile):
    install = "test -c /dev/from-charm"
    files = {"lxd-profile.yaml": yaml.safe_dump(profile)}
    return make_charm(
        "device", hooks={"install": install}, files=files, storage={"data": {"type": "filesystem"}}
    )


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
    with lab.network(), driven(model) as juju:
        juju.deploy(with_ops("charms/redis", tmp_path))
        juju.deploy(with_ops("charms/redis-client", tmp_path), to="0")
        juju.integrate("redis", "redis-client")
        assert message_of(settled(juju, 400), "redis-client/0") == "connected"
        backup = juju.run("redis/0", "backup").results["path"]

    container = instance_of(model)
    assert "NOAUTH" in lab.shell(container, "systemctl is-active redis-server; redis-cli ping")
    lab.shell(container, f"redis-check-rdb {backup}; grep -q redis-client/0 {backup}")

    def settings():
        instance = lab.query(f"/1.0/instances/{container}")
        return instance["config"].get("environment.WORD"), "extra" in instance["devices"]

    device = {"type": "unix-char", "source": "/dev/null", "path": "/dev/from-charm"}
    profile = {"config": {"environment.WORD": "one"}, "devices": {"extra": device}}
    with lab.network(), driven(model) as juju:
        juju.deploy(with_profile(make_charm, profile), to="0", storage={"data": "lxd"})
        settled(juju)
        assert settings() == ("one", True)
        second = with_profile(make_charm, {"config": {"environment.WORD": "two"}})
        juju.refresh("device", path=second)
        settled(juju)
        assert settings() == ("two", False)

        juju.exec("echo kept >$(storage-get -s data/0 location)/file", unit="device/0")
        juju.cli("remove-application", "device", "--release-storage", "--no-prompt")
        assert settled(juju).storage.storage == {}
        assert settings() == (None, False)

    # The released volume has lost our mark, and kept its data.
    ((volume, config),) = lab.volumes(f"juju-{model.uuid[-6:]}-").items()
    assert model.uuid not in config.values()
    lab.lxc("storage", "volume", "attach", "juju", volume, container, "/mnt")
    assert lab.shell(container, "cat /mnt/file") == "kept\n"
