"""Small root tarballs and OCI layouts, entry by entry."""

import gzip
import hashlib
import io
import json
import platform
import struct
import tarfile
from pathlib import Path
from typing import Any

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
OTHER_ARCHITECTURE = "s390x"
MTIME = 1_600_000_000

Entry = tuple[tarfile.TarInfo, bytes]
Descriptor = dict[str, Any]


def entry(name: str, content: bytes | str = b"", **fields: Any) -> Entry:
    """A regular file, unless the fields of a TarInfo say otherwise."""
    data = content.encode() if isinstance(content, str) else content
    info = tarfile.TarInfo(name)
    info.size, info.mtime = len(data), MTIME
    for field, value in fields.items():
        setattr(info, field, value)
    return info, data


def directory(name: str, **fields: Any) -> Entry:
    return entry(name, **{"type": tarfile.DIRTYPE, "mode": 0o755, **fields})


def symlink(name: str, target: str | Path) -> Entry:
    return entry(name, type=tarfile.SYMTYPE, linkname=str(target))


def hardlink(name: str, target: str | Path) -> Entry:
    return entry(name, type=tarfile.LNKTYPE, linkname=str(target))


def attributes(values: dict[str, bytes]) -> dict[str, str]:
    """Extended attributes, as an entry's pax_headers."""
    return {
        f"SCHILY.xattr.{name}": value.decode(errors="surrogateescape")
        for name, value in values.items()
    }


def foreign_program() -> bytes:
    """The header of a program for OTHER_ARCHITECTURE."""
    return (b"\x7fELF\x02\x02\x01".ljust(16, b"\0") + struct.pack(">HH", 2, 22)).ljust(64, b"\0")


def operating_system(base: str = "debian@12", systemd: bool = True) -> list[Entry]:
    """Enough to be taken for one. Its links are absolute, so they mislead outside its root."""
    name, release = base.split("@")
    entries = [
        entry("usr/lib/os-release", f'ID={name}\nVERSION_ID="{release}"\n'),
        symlink("etc/os-release", "/usr/lib/os-release"),
    ]
    if systemd:
        entries.append(entry("usr/lib/systemd/systemd", "#!/bin/sh\n", mode=0o755))
        entries.append(symlink("sbin/init", "/usr/lib/systemd/systemd"))
    return entries


def tar(*entries: Entry, compression: str = "") -> bytes:
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=f"w:{compression}") as archive:  # type: ignore[call-overload]
        for info, data in entries:
            archive.addfile(info, io.BytesIO(data))
    return output.getvalue()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Layout:
    """An OCI image layout in a directory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        (path / "blobs/sha256").mkdir(parents=True)
        (path / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')

    def blob(self, kind: str, content: bytes) -> Descriptor:
        (self.path / "blobs/sha256" / sha256(content)).write_bytes(content)
        media_type = f"application/vnd.oci.image.{kind}"
        return {
            "mediaType": media_type,
            "digest": f"sha256:{sha256(content)}",
            "size": len(content),
        }

    def document(self, kind: str, **fields: Any) -> Descriptor:
        return self.blob(f"{kind}.v1+json", json.dumps(fields).encode())

    def manifest(self, *layers: list[Entry], architecture: str = ARCHITECTURE) -> Descriptor:
        config = self.document("config", os="linux", architecture=architecture)
        packed = [gzip.compress(tar(*layer), mtime=0) for layer in layers]
        blobs = [self.blob("layer.v1.tar+gzip", content) for content in packed]
        return self.document("manifest", schemaVersion=2, config=config, layers=blobs)

    def publish(self, **tags: Descriptor) -> Path:
        manifests = [
            descriptor | {"annotations": {"org.opencontainers.image.ref.name": tag}}
            for tag, descriptor in tags.items()
        ]
        index = {"schemaVersion": 2, "manifests": manifests}
        (self.path / "index.json").write_text(json.dumps(index))
        return self.path
