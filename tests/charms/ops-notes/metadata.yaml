name: ops-notes
summary: A charm written with the ops framework
description: Shares its `note` option with its peers. The test adds ops itself, under venv/.
resources:
  signature:
    type: file
    filename: signature.txt
peers:
  cluster:
    interface: ops-notes
