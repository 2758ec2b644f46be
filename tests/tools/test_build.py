"""What `make` and `make install` leave behind."""

import filecmp
import subprocess

from support import REPO

BINARY = REPO / "build/geas"
SIZE_LIMIT = 20_000_000


def test_binary_is_static_and_small():
    headers = subprocess.check_output(["readelf", "--program-headers", BINARY], text=True)
    assert "LOAD" in headers
    assert "INTERP" not in headers
    assert BINARY.stat().st_size < SIZE_LIMIT


def test_install_honours_prefix_and_destdir(tmp_path):
    destination = tmp_path / "a stage"
    settings = [f"DESTDIR={destination}", "PREFIX=/opt/geas"]
    # Other tests are running the binary, so it must not be rebuilt.
    subprocess.run(["make", "-C", REPO, "--old-file=all", "install", *settings], check=True)
    installed = destination / "opt/geas/bin/geas"
    assert filecmp.cmp(installed, BINARY, shallow=False)
    assert installed.stat().st_mode & 0o777 == 0o755
