"""Our Redis charm on the system cloud: apt, a service under systemd, and a client elsewhere."""

import pytest

from support.libraries import with_ops
from support.mirror import debian_mirror


def ask(client, address, *commands):
    """Redis's answers to commands from the host, as lines."""
    with client.connect(address, 6379) as link:
        link.sendall("".join(f"{command}\r\n" for command in (*commands, "QUIT")).encode())
        return link.makefile().read().splitlines()[:-1]


@pytest.mark.each_user
@pytest.mark.timeout(400)
def test_redis_serves_another_machine_and_the_host(system_client, tmp_path):
    client = system_client
    model = client.bootstrap().model()
    with debian_mirror(client):
        model.deploy(with_ops("charms/redis", tmp_path))
        model.deploy(with_ops("charms/redis-client", tmp_path))
        model.run("integrate", "redis", "redis-client")
        model.wait(300)

    units = model.units()
    assert units["redis-client/0"]["workload-status"]["message"] == "connected"
    assert units["redis-client/0"]["machine"] != units["redis/0"]["machine"]
    script = "systemctl is-active redis-server; ps -o user= -C redis-server"
    assert model.exec("redis/0", script).split() == ["active", "redis"]

    address = units["redis/0"]["public-address"]
    password = model.exec("redis/0", "secret-get --label password password").strip()
    assert address.startswith("127.")
    assert ask(client, address, "PING")[0].startswith("-NOAUTH")
    answers = ask(client, address, f"AUTH {password}", "SET from-host hello", "GET visitor")
    assert answers == ["+OK", "+OK", "$14", "redis-client/0"]

    path = model.json("run", "redis/0", "backup")["redis/0"]["results"]["path"]
    assert model.exec("redis/0", f"grep -c from-host {path}") == "1\n"
