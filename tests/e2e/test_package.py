"""The packages, on a clean Debian, used by an ordinary user who follows the tutorial."""

import re
import subprocess
import tarfile

from support import REPO
from support.client import BINARY

CONTAINER = "newcomer"
INSTALL = """
apt-get update -qq
apt-get install -qy --no-install-recommends /tmp/geas.deb python3 curl jq
test ! -e /usr/bin/juju
useradd -m ada
"""


def tutorial_commands():
    text = (REPO / "docs/tutorial.md").read_text()
    return "".join(re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


def test_a_newcomer_installs_the_package_and_follows_the_tutorial(lab, tmp_path):
    subprocess.run([REPO / "packaging/dist", BINARY, tmp_path], check=True)
    (tarball,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"bin/geas", "share/man/man1/geas.1", "share/geas/charms/web/dispatch"} <= names

    (package,) = tmp_path.glob("*.deb")
    lab.launch(CONTAINER, "-c", "security.nesting=true")
    try:
        lab.lxc("file", "push", str(package), f"{CONTAINER}/tmp/geas.deb")
        lab.shell(CONTAINER, INSTALL)
        output = lab.lxc(
            "exec", CONTAINER, "--", "su", "-l", "ada", "-c", "bash -e", stdin=tutorial_commands()
        )
    finally:
        lab.lxc("delete", "--force", CONTAINER)
    assert "Hello from web/0" in output and "Hello from web/1" in output
    assert "Welcome from web/" in output
