"""Flags that outlive a hook, an endpoint, and the record of hooks that OpenStack's charms keep."""

from charmhelpers.core import hookenv, unitdata

from charms.reactive import Endpoint, set_flag, when, when_not


@when_not("installed")
def install() -> None:
    unitdata.kv().set("installs", unitdata.kv().get("installs", 0) + 1)
    set_flag("installed")


@when("installed")
def report() -> None:
    if hookenv.config("broken"):
        print("about to report")
        raise LookupError("nothing to report")
    with unitdata.HookData()():
        revisions = ",".join(unitdata.kv().get("charm_revisions"))
    installs = unitdata.kv().get("installs")
    peers = len(Endpoint("ring", hookenv.relation_ids("ring")).all_joined_units)
    hookenv.status_set("active", f"installs {installs}, peers {peers}, revisions {revisions}")
