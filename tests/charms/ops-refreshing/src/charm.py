"""Lets charm-refresh decide when its workload is refreshed."""

import dataclasses
from typing import Any

import charm_refresh  # type: ignore[import-untyped]
import ops
import snapd


@dataclasses.dataclass(eq=False)
class Workload(charm_refresh.CharmSpecificMachines):  # type: ignore[misc]
    @staticmethod
    def run_pre_refresh_checks_after_1_unit_refreshed() -> None:
        """It is always fit to refresh."""

    @classmethod
    def is_compatible(cls, **versions: Any) -> bool:
        return bool(super().is_compatible(**versions))

    def refresh_snap(self, *, snap_name: str, snap_revision: str, refresh: Any) -> None:
        snapd.INSTALLED.write_text(snap_revision)
        refresh.update_snap_revision()


class Refreshing(ops.CharmBase):
    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        try:
            refresh = charm_refresh.Machines(Workload("Ledger", "ops-refreshing"))
        except (charm_refresh.UnitTearingDown, charm_refresh.PeerRelationNotReady):
            return
        if not snapd.INSTALLED.exists():
            snapd.INSTALLED.write_text(refresh.pinned_snap_revision)
            refresh.update_snap_revision()
        refresh.next_unit_allowed_to_refresh = True
        self.unit.status = refresh.unit_status_higher_priority or ops.ActiveStatus(
            f"snap {snapd.INSTALLED.read_text()}, refreshing: {refresh.in_progress}"
        )


if __name__ == "__main__":
    snapd.serve()
    ops.main(Refreshing)
