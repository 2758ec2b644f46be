name: ops-ledger
summary: Uses storage, with the ops framework
description: Signs its `data` storage, and asks for `scratch`. The test adds ops itself, under venv/.
storage:
  data:
    type: filesystem
  scratch-space:
    type: filesystem
    multiple:
      range: 0-2
