"""Uses the parts of charmhelpers that probe Juju's version, paths and tools."""

import json
import os

from charmhelpers.core import hookenv  # type: ignore[import-untyped]


def survey() -> None:
    found = {
        "action": hookenv.action_name(),
        "echo": hookenv.action_get("echo"),
        "related": list(hookenv.expected_related_units("in")),
        "peers": list(hookenv.expected_peer_units()),
        "doomed": hookenv.unit_doomed(),
        "address": hookenv.network_get("in")["ingress-addresses"][0],
        "modern": hookenv.has_juju_version("3.6"),
        "founder": hookenv.leader_get("founder"),
    }
    hookenv.action_set({"found": json.dumps(found)})
    if reason := hookenv.action_get("fail"):
        hookenv.action_fail(reason)


def start() -> None:
    hookenv.payload_register("process", "worker", "42")
    hookenv.payload_status_set("worker", "42", "starting")
    if hookenv.is_leader():
        hookenv.leader_set(founder=hookenv.local_unit())
    hookenv.status_set("active", "ready")


if __name__ == "__main__":
    handlers = {"actions/survey": survey, "hooks/start": start}
    if handler := handlers.get(os.environ["JUJU_DISPATCH_PATH"]):
        handler()
