name: redis-client
summary: Logs in to Redis, and leaves its name there
description: |
  The other side of the redis charm. Run `pip install --target venv ops` before deploying it.
requires:
  cache:
    interface: redis
