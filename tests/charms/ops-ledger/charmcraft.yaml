name: ops-ledger
type: charm
base: ubuntu@24.04
platforms:
  amd64:
  arm64:
assumes:
  - juju >= 3.4
summary: Uses storage, with the ops framework, and deploys without being packed
description: Signs its `data` storage, and asks for `scratch`. The test adds ops itself, under venv/.
storage:
  data:
    type: filesystem
  scratch-space:
    type: filesystem
    multiple:
      range: 0-2
