"""A stand-in for Ubuntu's and LXD's image servers, on loopback.

It is written from published copies of their lists, and has never been compared with the servers.
"""

import hashlib
import json
import threading
from typing import Any

from .charmhub import Handler, Json, Server

UBUNTU_RELEASED = "com.ubuntu.cloud:released:download"
UBUNTU_DAILY = "com.ubuntu.cloud:daily:download"
LXD = "images"


class ImageServer(Server):
    def __init__(self) -> None:
        super().__init__(ImageHandler)
        self.lists: dict[str, Json] = {}  # the products, by content ID
        self.files: dict[str, bytes] = {}  # by path; a test may spoil them
        self.flowing = threading.Event()  # clear it to hold downloads half way
        self.flowing.set()
        self.cutting = False  # downloads end half way

    def publish(
        self,
        aliases: str,
        arch: str,
        version: str,
        files: dict[str, bytes],
        content_id: str = LXD,
    ) -> dict[str, Json]:
        """files are by their type, such as root.tar.xz. Gives the version's items."""
        items: dict[str, Json] = {}
        for kind, content in files.items():
            digest = hashlib.sha256(content).hexdigest()
            path = f"images/{version}/{digest[:8]}/{kind}"
            self.files[f"/{path}"] = content
            items[kind] = {"ftype": kind, "path": path, "size": len(content), "sha256": digest}
        empty: dict[str, Any] = {"aliases": aliases, "arch": arch, "versions": {}}
        product = self.lists.setdefault(content_id, {}).setdefault(f"{aliases}:{arch}", empty)
        product["versions"][version] = {"items": items}
        return items

    def downloads(self) -> list[str]:
        return [path for path in self.requests if path in self.files]

    def documents(self) -> dict[str, Json]:
        # Ubuntu's index also lists its images' IDs on each public cloud.
        index = {"com.ubuntu.cloud:released:aws": {"datatype": "image-ids", "path": "absent.json"}}
        documents: dict[str, Json] = {}
        for content_id, products in self.lists.items():
            path = f"streams/v1/{content_id}.json"
            kind = {"datatype": "image-downloads", "format": "products:1.0"}
            index[content_id] = kind | {"path": path}
            documents[f"/{path}"] = kind | {"content_id": content_id, "products": products}
        return documents | {"/streams/v1/index.json": {"format": "index:1.0", "index": index}}


class ImageHandler(Handler):
    def do_GET(self) -> None:
        self.owner.requests.append(self.path)
        if document := self.owner.documents().get(self.path):
            self.answer(200, json.dumps(document).encode())
        elif content := self.owner.files.get(self.path):
            self.download(content)
        else:
            self.answer(404)

    def download(self, content: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        self.owner.flowing.wait()
        if not self.owner.cutting:
            self.wfile.write(content[len(content) // 2 :])
