"""Gives a test's ordinary user subordinate IDs, in a mount namespace: the host's tables stay."""

import os
import subprocess

from .client import REPO, Client

FIRST_ID = 1_000_000_000
ID_COUNT = 65536
# It runs as root, with the table and then the command as its arguments.
BIND_TABLES = 'mount --bind "$1" /etc/subuid && mount --bind "$1" /etc/subgid && shift && exec "$@"'


def grant_id_range(client: Client, table: str | None = None) -> None:
    """From now on the client's commands, and all that they start, see this table of ranges.

    It does nothing for root. The client's launcher then starts as root, and becomes the user last,
    so a caller may put steps that need root before it.
    """
    if not client.user:
        return
    user = client.user
    path = client.root / "subordinate-ids"
    path.write_text(f"{user.pw_name}:{FIRST_ID}:{ID_COUNT}\n" if table is None else table)
    path.chmod(0o644)
    client.launcher = [
        *("unshare", "--mount", "sh", "-c", BIND_TABLES, "sh", str(path)),
        *("setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"),
    ]
    client.launcher_sets_user = True


def host_id(client: Client, inner: int, group: bool = False) -> int:
    """What a user or group of the client's images and machines is on the host."""
    if not client.user:
        return inner
    own = client.user.pw_gid if group else client.user.pw_uid
    return FIRST_ID + inner - 1 if inner else own


def why_no_id_range() -> str:
    return "" if os.geteuid() == 0 else "only root can lend a user subordinate IDs"


def lab_image() -> str:
    """The path of a root tarball of the host's Debian, with systemd. Only root can build it."""
    script = REPO / "tests/lab/lxd-lab"
    return subprocess.run([script, "image"], stdout=subprocess.PIPE, text=True, check=True).stdout[
        :-1
    ]
