"""MAAS's metadata service, as cloud-init's MAAS data source uses it."""

import json
import re
import secrets
import socket

from ..gateway import Gateway, Reply, Request
from .nodes import Node

PATH = "/MAAS/metadata"


class Metadata:
    """It knows a node by the OAuth token that the installer left on its disk."""

    def __init__(self, listener: socket.socket) -> None:
        self.url = "http://{}:{}".format(*listener.getsockname()) + PATH
        self.served: set[str] = set()  # the nodes that have fetched their user data
        self._nodes: dict[str, Node] = {}
        self._gateway = Gateway(listener, self._answer)

    def enlist(self, node: Node) -> str:
        """The settings that send the node's cloud-init here."""
        token = secrets.token_hex(8)
        self._nodes[token] = node
        self.served.discard(node.system_id)
        keys = {"consumer_key": "maas", "token_key": token, "token_secret": "unchecked"}
        source = {"MAAS": {"metadata_url": self.url, **keys}}
        return f"datasource_list: [MAAS]\ndatasource: {json.dumps(source)}\n"

    def _answer(self, request: Request) -> Reply:
        token = re.search(r'oauth_token="(\w+)"', request.headers.get("authorization", ""))
        node = self._nodes.get(token[1]) if token else None
        if not node:
            return Reply(401)
        # MAAS has commands of its own. The same key in the user data replaces them.
        vendor = {"runcmd": ["touch /run/vendor-command"], "manage_etc_hosts": True}
        items = {
            "meta-data/instance-id": node.system_id.encode(),
            "meta-data/local-hostname": f"{node.hostname}.maas".encode(),
            "meta-data/vendor-data": json.dumps(
                {"cloud-init": f"#cloud-config\n{json.dumps(vendor)}"}
            ).encode(),
            "user-data": node.user_data,
        }
        name = request.target.removeprefix(f"{PATH}/2012-03-01/")
        if name == "user-data":
            self.served.add(node.system_id)
        return Reply(200, items[name]) if name in items else Reply(404)

    def close(self) -> None:
        self._gateway.close()
