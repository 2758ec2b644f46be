"""Serves the lab's image as a simplestreams mirror would, for an LXD inside the lab.

Usage: images.py DIRECTORY ADDRESS ALIAS, where the directory holds `lxc image export`'s files.
It prints its URL once it listens.
"""

import functools
import hashlib
import http.server
import json
import platform
import sys
from pathlib import Path


def describe(path: Path, kind: str) -> dict[str, object]:
    content = path.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    return {"ftype": kind, "path": path.name, "size": len(content), "sha256": digest}


def write_index(directory: Path, alias: str) -> None:
    metadata, rootfs = sorted(directory.glob("*.tar*"), key=lambda path: path.stat().st_size)
    whole = hashlib.sha256(metadata.read_bytes() + rootfs.read_bytes()).hexdigest()
    items = {"root.tar.xz": describe(rootfs, "root.tar.xz")}
    for kind in ("lxd.tar.xz", "incus.tar.xz"):
        items[kind] = describe(metadata, kind) | {"combined_rootxz_sha256": whole}
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    arch = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
    product = {"aliases": alias, "arch": arch, "os": "debian", "release": release}
    products = {"lab": product | {"versions": {"20260101": {"items": items}}}}
    entry = {"datatype": "image-downloads", "path": "streams/v1/images.json", "products": ["lab"]}
    streams = directory / "streams/v1"
    streams.mkdir(parents=True)
    (streams / "index.json").write_text(json.dumps({"index": {"images": entry}}))
    (streams / "images.json").write_text(json.dumps({"products": products}))


def main(directory: str, address: str, alias: str) -> None:
    write_index(Path(directory), alias)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=directory)
    with http.server.ThreadingHTTPServer((address, 0), handler) as server:
        print(f"http://{address}:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
