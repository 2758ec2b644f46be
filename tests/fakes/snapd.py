"""Stand-ins for the `snap` command with its daemon, and for a snap store proxy."""

from .gateway import Reply, Request

# A script for a machine. As the real one does, its snapd refuses changes until it is seeded, and a
# store that no acknowledged assertion names. Its options are files in /var/lib/snapd.
INSTALL_SNAP = """
mkdir -p /var/lib/snapd
python3 -c 'import socket; socket.socket(socket.AF_UNIX).bind("/run/snapd.socket")'
cat >/usr/bin/snap <<'SNAP'
#!/bin/sh -e
cd /var/lib/snapd
echo "$1" >>calls
if [ "$*" = "wait system seed.loaded" ]; then
    while [ -e seeding ]; do sleep 0.1; done
    exec touch seeded
fi
[ -e seeded ] || { echo "error: too early for operation, device not yet seeded" >&2; exit 1; }
case "$1 $2 ${3:-}" in
"ack "*) cat "$2" >>assertions ;;
"set system proxy.store="?*)
    grep -qsx "store: ${3#*=}" assertions ||
        { echo "error: cannot set proxy.store without a matching store assertion" >&2; exit 1; }
    echo "${3#*=}" >proxy.store ;;
"set system "*=*) echo "${3#*=}" >"${3%%=*}" ;;
"install "*) ;;
*) exit 64 ;;
esac
SNAP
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
