"""Runs the commands that the manual gives, as they stand there."""

import re
import shlex
from pathlib import Path

from .client import REPO, Client, Result


def follow(
    client: Client, heading: str, archive: Path | str, *flags: str, address: str = ""
) -> Result:
    """The command under that heading of docs/backup.md, with the reader's file and address."""
    section = (REPO / "docs/backup.md").read_text().split(f"\n### {heading}\n")[1]
    command = re.findall(r"```sh\ngeas (.*)\n```", section)[0]
    command = command.replace("prod.tar.gz", str(archive)).replace("192.0.2.7", address)
    return client.run(*shlex.split(command), *flags, timeout=300)
