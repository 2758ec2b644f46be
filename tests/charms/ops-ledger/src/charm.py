"""Keeps a ledger of the units that have held its storage."""

import ops


class Ledger(ops.CharmBase):
    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        framework.observe(self.on.data_storage_attached, self.sign)
        framework.observe(self.on.data_storage_detaching, self.sign)
        framework.observe(self.on.install, self.on_install)
        framework.observe(self.on.collect_unit_status, self.on_collect_status)

    def sign(self, event: ops.StorageEvent) -> None:
        verb = "took" if isinstance(event, ops.StorageAttachedEvent) else "left"
        with (event.storage.location / "ledger").open("a") as ledger:
            print(self.unit.name, verb, event.storage.full_id, file=ledger)

    def on_install(self, _: ops.InstallEvent) -> None:
        self.model.storages.request("scratch-space")

    def on_collect_status(self, event: ops.CollectStatusEvent) -> None:
        lines = [s.full_id for s in self.model.storages["scratch-space"]]
        for storage in self.model.storages["data"]:
            lines += (storage.location / "ledger").read_text().splitlines()
        event.add_status(ops.ActiveStatus("; ".join(lines)))


if __name__ == "__main__":
    ops.main(Ledger)
