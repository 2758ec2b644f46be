"""Logs in to each related Redis with the password from its secret."""

import socket

import ops


def greet(host: str, port: int, password: str, name: str) -> bool:
    with socket.create_connection((host, port), timeout=10) as server:
        server.sendall(f"AUTH {password}\r\nSET visitor {name}\r\nQUIT\r\n".encode())
        return server.makefile().read().split() == ["+OK"] * 3


class RedisClient(ops.CharmBase):
    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        for event in (
            self.on.start,
            self.on.secret_changed,
            self.on["cache"].relation_changed,
            self.on["cache"].relation_departed,
        ):
            framework.observe(event, self.connect)

    def connect(self, _: ops.EventBase) -> None:
        self.unit.status = ops.BlockedStatus("needs a relation to redis")
        for relation in self.model.relations["cache"]:
            for unit in relation.units:
                data = relation.data[unit]
                if "secret" not in data:
                    self.unit.status = ops.WaitingStatus(f"waiting for {unit.name}")
                    return
                content = self.model.get_secret(id=data["secret"]).get_content(refresh=True)
                if not greet(data["host"], int(data["port"]), content["password"], self.unit.name):
                    self.unit.status = ops.BlockedStatus(f"{unit.name} refuses the password")
                    return
                self.unit.status = ops.ActiveStatus("connected")


if __name__ == "__main__":
    ops.main(RedisClient)
