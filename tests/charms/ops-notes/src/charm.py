"""Uses the parts of ops that rest on config, relations, leadership, network and resources."""

import logging

import ops

logger = logging.getLogger(__name__)


class NotesCharm(ops.CharmBase):
    stored = ops.StoredState()  # type: ignore[no-untyped-call]

    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        self.stored.set_default(installs=0)
        framework.observe(self.on.install, self.install)
        framework.observe(self.on.config_changed, self.share)
        framework.observe(self.on.collect_unit_status, self.report)

    def install(self, _: ops.InstallEvent) -> None:
        self.stored.installs += 1
        self.unit.set_workload_version(ops.__version__)
        logger.info("installed on Juju %s", self.model.juju_version)

    def share(self, _: ops.ConfigChangedEvent) -> None:
        self.unit.set_ports(int(self.config["port"]))
        cluster = self.model.get_relation("cluster")
        binding = self.model.get_binding("cluster")
        assert cluster and binding
        cluster.data[self.unit]["address"] = str(binding.network.bind_address)
        if self.unit.is_leader():
            cluster.data[self.app]["note"] = str(self.config["note"])
            self.app.status = ops.ActiveStatus(f"was {self.app.status.name}")

    def report(self, event: ops.CollectStatusEvent) -> None:
        if cluster := self.model.get_relation("cluster"):
            note = cluster.data[self.app].get("note")
            peers = [cluster.data[unit].get("address", "?") for unit in cluster.units]
            signature = self.model.resources.fetch("signature").read_text()
            message = f"{note}; {peers}; {self.stored.installs} install; {signature}"
            event.add_status(ops.ActiveStatus(message))


if __name__ == "__main__":
    ops.main(NotesCharm)
