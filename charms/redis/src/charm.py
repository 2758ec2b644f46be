"""Runs Debian's Redis, and shares its password with related applications."""

import os
import secrets
import shutil
import subprocess
import time
from pathlib import Path

import ops

SERVICE = "redis-server"
PACKAGE_CONFIG = Path("/etc/redis/redis.conf")
OUR_CONFIG = Path("/etc/redis/charm.conf")
BACKUPS = Path("/var/backups/redis")
LABEL = "password"


def run(*argv: str, **env: str) -> None:
    subprocess.run(argv, check=True, env=os.environ | env)


class Redis(ops.CharmBase):
    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        framework.observe(self.on.install, self.install)
        framework.observe(self.on.config_changed, self.configure)
        framework.observe(self.on["cache"].relation_joined, self.configure)
        framework.observe(self.on["backup"].action, self.backup)
        framework.observe(self.on.stop, self.stop)

    def install(self, _: ops.EventBase) -> None:
        self.unit.status = ops.MaintenanceStatus("installing Redis")
        run("apt-get", "-q", "update")
        run("apt-get", "-qy", "install", SERVICE, DEBIAN_FRONTEND="noninteractive")
        include = f"include {OUR_CONFIG}\n"
        OUR_CONFIG.touch(0o640)
        shutil.chown(OUR_CONFIG, group="redis")
        if include not in PACKAGE_CONFIG.read_text():
            with PACKAGE_CONFIG.open("a") as config:
                config.write(include)

    def secret(self) -> ops.Secret:
        try:
            return self.model.get_secret(label=LABEL)
        except ops.SecretNotFoundError:
            return self.unit.add_secret({"password": secrets.token_hex(24)}, label=LABEL)

    def configure(self, _: ops.EventBase) -> None:
        secret = self.secret()
        port = int(self.config["port"])
        binding = self.model.get_binding("cache")
        assert binding
        address = str(binding.network.bind_address)
        password = secret.get_content()["password"]

        wanted = f"bind 127.0.0.1 {address}\nport {port}\nrequirepass {password}\n"
        if OUR_CONFIG.read_text() != wanted:
            OUR_CONFIG.write_text(wanted)
            run("systemctl", "restart", SERVICE)
        self.unit.set_ports(port)
        for relation in self.model.relations["cache"]:
            secret.grant(relation)
            secret_id = secret.id or secret.get_info().id
            relation.data[self.unit].update(host=address, port=str(port), secret=secret_id)
        self.unit.status = ops.ActiveStatus()

    def backup(self, event: ops.ActionEvent) -> None:
        BACKUPS.mkdir(0o700, exist_ok=True)
        path = BACKUPS / time.strftime("%Y%m%dT%H%M%SZ.rdb", time.gmtime())
        password = self.secret().get_content()["password"]
        event.log(f"saving {path}")
        run("redis-cli", "-p", str(self.config["port"]), "--rdb", str(path), REDISCLI_AUTH=password)
        event.set_results({"path": str(path), "size": path.stat().st_size})

    def stop(self, _: ops.EventBase) -> None:
        run("systemctl", "disable", "--now", SERVICE)


if __name__ == "__main__":
    ops.main(Redis)
