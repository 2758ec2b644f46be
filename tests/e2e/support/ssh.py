"""SSH keys for tests."""

import subprocess
from pathlib import Path


def make_key(path: Path) -> str:
    """Gives the public half."""
    subprocess.run(
        ["ssh-keygen", "-q", "-ted25519", "-N", "", "-C", path.name, "-f", path], check=True
    )
    return path.with_suffix(".pub").read_text()
