name: ops-keeper
summary: Passes a secret on, with the ops framework
description: |
  Derives its own secret from a user's, and grants that over `out`. Shows what it gets over `in`.
  The test adds ops itself, under venv/.
provides:
  out:
    interface: keeper
requires:
  in:
    interface: keeper
