"""Stand-ins for the `snap` command with its daemon, and for a snap store proxy."""

from pathlib import Path

from .gateway import Reply, Request

# A script for a machine.
INSTALL_SNAP = f"""
mkdir -p /var/lib/snapd
python3 -c 'import socket; socket.socket(socket.AF_UNIX).bind("/run/snapd.socket")'
cat >/usr/bin/snap <<'SNAP'
{Path(__file__).with_name("snap.sh").read_text()}SNAP
chmod +x /usr/bin/snap
"""


def store_assertion(store: str, url: str) -> str:
    return f"type: store\nauthority-id: canonical\nstore: {store}\nurl: {url}\n\nAcLBUgQAAQoABg==\n"


def store_proxy(request: Request) -> Reply:
    """It serves the assertions of other stores too."""
    if request.target != "/v2/auth/store/assertions":
        return Reply(404)
    own = store_assertion("Found1", f"http://{request.headers['host']}")
    return Reply(200, f"{store_assertion('Other2', 'http://other.invalid')}\n{own}".encode())
