name: redis
summary: Debian's Redis, under systemd
description: |
  Each unit is a server of its own. Clients get its address, and its password as a secret.
  It needs systemd and apt, so deploy it on LXD, after `pip install --target venv ops`.
provides:
  cache:
    interface: redis
