name: ops-actions
summary: Uses actions, controller-side state and the cloud's credential through ops
description: For tests.
provides:
  out:
    interface: probe
