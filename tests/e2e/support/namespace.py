"""Network namespaces: a private one with a firewall of its own, and entering any."""

import contextlib
import ctypes
import subprocess
from collections.abc import Iterable, Iterator


@contextlib.contextmanager
def inside(namespace: str) -> Iterator[None]:
    """Sockets that this thread makes meanwhile are in the namespace at that path, for good."""

    def join(descriptor: int) -> None:
        if ctypes.CDLL(None, use_errno=True).setns(descriptor, 0) != 0:
            raise OSError(ctypes.get_errno(), "setns")

    with open("/proc/thread-self/ns/net") as ours, open(namespace) as theirs:
        join(theirs.fileno())
        try:
            yield
        finally:
            join(ours.fileno())


class Network:
    """Nothing but loopback. It needs root, and lasts while it or any process in it does."""

    def __init__(self) -> None:
        script = "ip link set lo up && echo up && exec cat"
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self._holder.stdout and self._holder.stdout.readline() == "up\n"
        self.path = f"/proc/{self._holder.pid}/ns/net"
        # Put this before a command to run it there.
        self.enter = ["nsenter", f"--net={self.path}"]

    def _nft(self, script: str) -> None:
        subprocess.run([*self.enter, "nft", "-f", "-"], input=script, text=True, check=True)

    def separate(self, one: str, others: Iterable[str]) -> None:
        """Drops every packet between one IP address and the others."""
        rest = ", ".join(others)
        self._nft(f"""
            table ip partition {{
                chain input {{
                    type filter hook input priority 0
                    ip saddr {one} ip daddr {{ {rest} }} drop
                    ip saddr {{ {rest} }} ip daddr {one} drop
                }}
            }}
        """)

    def heal(self) -> None:
        self._nft("delete table ip partition")

    def __enter__(self) -> "Network":
        return self

    def __exit__(self, *exception: object) -> None:
        self._holder.communicate()
