name: probe-sub
summary: Records its hooks, as a subordinate
description: The probe charm as a subordinate. Its dispatch is a copy, as links cannot leave a charm.
subordinate: true
provides:
  out: probe
requires:
  host:
    interface: juju-info
    scope: container
  in:
    interface: probe
    scope: container
peers:
  peers: probe-peers
