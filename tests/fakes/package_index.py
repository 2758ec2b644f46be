"""A Python package index on loopback, of wheels that are made here."""

import hashlib
import importlib.metadata
import io
import re
import threading
import zipfile
from collections.abc import Mapping, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from packaging.requirements import Requirement


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def wheel_of(files: Mapping[str, bytes], info: str) -> bytes:
    record = "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        for path, data in {**files, f"{info}/RECORD": record.encode()}.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100755 << 16
            wheel.writestr(entry, data)
    return content.getvalue()


class PackageIndex:
    def __init__(self) -> None:
        self.wheels: dict[str, bytes] = {}
        self.requests: list[str] = []
        # While it is clear, each request waits.
        self.open = threading.Event()
        self.open.set()
        index = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                index.requests.append(self.path)
                index.open.wait()
                body = index.content(self.path)
                self.send_response(200 if body else 404)
                self.send_header("Content-Type", "text/html")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(body)

            do_HEAD = do_GET

            def log_message(self, *args: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/simple"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def content(self, path: str) -> bytes:
        kind, _, name = path.strip("/").partition("/")
        if kind == "files":
            return self.wheels.get(name, b"")
        return "".join(
            f'<a href="/files/{file}#sha256={hashlib.sha256(data).hexdigest()}">{file}</a>\n'
            for file, data in self.wheels.items()
            if normal(file.partition("-")[0]) == normal(name)
        ).encode()

    def add(self, name: str, version: str = "1.0", requires: Sequence[str] = ()) -> str:
        """Adds a module whose VERSION is its version, and gives the wheel's hash."""
        info = f"{name}-{version}.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        metadata += "".join(f"Requires-Dist: {needed}\n" for needed in requires)
        files = {
            f"{name}.py": f"VERSION = {version!r}\n".encode(),
            f"{info}/METADATA": metadata.encode(),
            f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        wheel = self.wheels[f"{name}-{version}-py3-none-any.whl"] = wheel_of(files, info)
        return hashlib.sha256(wheel).hexdigest()

    def add_installed(self, name: str, extras: Sequence[str] = ()) -> None:
        """Adds a package of this environment, and those that it needs."""
        package = importlib.metadata.distribution(name)
        stem = f"{normal(name).replace('-', '_')}-{package.version}"
        if f"{stem}-py3-none-any.whl" not in self.wheels:
            files = {
                str(file): file.read_binary()
                for file in package.files or []
                if ".." not in file.parts and file.suffix != ".pyc" and file.name != "RECORD"
            }
            # uv's program, which no entry point would write.
            for file in package.files or []:
                if file.parent.name == "bin" and file.read_binary().startswith(b"\x7fELF"):
                    files[f"{stem}.data/scripts/{file.name}"] = file.read_binary()
            info = next(path for path in files if re.fullmatch(r"[^/]*-info/WHEEL", path))
            self.wheels[f"{stem}-py3-none-any.whl"] = wheel_of(files, info.partition("/")[0])
        for needed in map(Requirement, package.requires or []):
            if not needed.marker or any(
                needed.marker.evaluate({"extra": extra}) for extra in ("", *extras)
            ):
                self.add_installed(needed.name, sorted(needed.extras))

    def close(self) -> None:
        self.open.set()
        self.server.shutdown()
        self.server.server_close()
