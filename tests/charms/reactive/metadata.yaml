name: reactive
summary: A charm written with charms.reactive
description: Counts its peers. The test adds the libraries, under venv/.
peers:
  ring:
    interface: ring
