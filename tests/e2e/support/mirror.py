"""The lab's one opening, for a SystemClient: a relay to the host's Debian mirror."""

import contextlib
import subprocess
from collections.abc import Iterator

from .lab import SCRIPT
from .system import SystemClient
from .waiting import eventually

# Not on loopback, so machines get there as they would to any server: by DNS and slirp4netns.
RELAY = "192.0.2.1"


@contextlib.contextmanager
def running(*argv: str) -> Iterator[None]:
    with subprocess.Popen(argv) as process:
        try:
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def debian_mirror(client: SystemClient) -> Iterator[None]:
    """Meanwhile the client's nameserver knows the mirror's name, and no other."""
    host, port = subprocess.check_output([SCRIPT, "mirror"], text=True).split()
    path = client.root / "mirror.socket"
    enter = client.network.enter
    nameserver = [
        *("dnsmasq", "--keep-in-foreground", "--conf-file=/dev/null", "--pid-file="),
        *("--no-resolv", "--no-hosts", "--listen-address=127.0.0.1", "--bind-interfaces"),
        *("--local=/#/", f"--host-record={host},{RELAY}"),
    ]

    def is_listening() -> bool:
        sockets = client.on_network("ss", "-Hltn").split()
        return path.exists() and {"127.0.0.1:53", f"{RELAY}:{port}"} <= set(sockets)

    client.on_network("ip", "address", "replace", f"{RELAY}/32", "dev", "lo")
    with (
        running("socat", f"UNIX-LISTEN:{path},fork,mode=600", f"TCP:{host}:{port}"),
        running(*enter, "socat", f"TCP4-LISTEN:{port},bind={RELAY},fork", f"UNIX-CONNECT:{path}"),
        running(*enter, *nameserver),
    ):
        eventually(is_listening, "the relay to the mirror")
        yield
