"""More for the lab: further bridges, and a cluster of two."""

import contextlib
import json
import subprocess
from collections.abc import Iterator

from .lab import IS_INCUS, Lab

LINK = "10.78.0"


@contextlib.contextmanager
def bridge(lab: Lab, name: str, network: str) -> Iterator[str]:
    """Gives its CIDR. `network` is the first three octets. Whatever is still on it is deleted."""
    settings = (f"ipv4.address={network}.1/24", "ipv4.nat=false", "ipv6.address=none")
    lab.lxc("network", "create", name, *settings, "raw.dnsmasq=no-resolv")
    try:
        yield f"{network}.0/24"
    finally:
        for user in lab.query(f"/1.0/networks/{name}")["used_by"] or ():
            lab.lxc("delete", "--force", user.rpartition("/")[2])
        lab.lxc("network", "delete", name)


def _link(one: Lab, two: Lab) -> None:
    other = two.enter[1].split("/")[2]
    script = f"ip link add link0 type veth peer name link0 netns {other}"
    subprocess.run([*one.enter, *script.split()], check=True)
    for lab, host in ((one, 1), (two, 2)):
        script = f"ip address add {LINK}.{host}/24 dev link0; ip link set link0 up"
        subprocess.run([*lab.enter, "sh", "-ec", script], check=True)


@contextlib.contextmanager
def cluster() -> Iterator[Lab]:
    """Two fresh servers, the members `one` and `two`. Gives the first, which is at LINK.1."""
    with Lab(fresh=True) as one, Lab(fresh=True) as two:
        _link(one, two)
        one.lxc("config", "set", f"core.https_address={LINK}.1:8443")
        one.lxc("cluster", "enable", "one")
        two.lxc("config", "set", f"core.https_address={LINK}.2:8443")
        request = {
            "server_name": "two",
            "enabled": True,
            "server_address": f"{LINK}.2:8443",
            "cluster_address": f"{LINK}.1:8443",
            "cluster_certificate": one.query("/1.0")["environment"]["certificate"],
            "cluster_token" if IS_INCUS else "cluster_password": (
                one.lxc("cluster", "add", "two", "--quiet").split()[-1]
            ),
        }
        two.lxc("query", "--wait", "-X", "PUT", "-d", json.dumps(request), "/1.0/cluster")
        yield one
