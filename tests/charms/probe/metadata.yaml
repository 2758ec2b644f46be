name: probe
summary: Records its hooks
description: A test charm that records each hook, and fails, blocks or runs a snippet on request.
provides:
  out: probe
requires:
  in: probe
peers:
  peers: probe-peers
