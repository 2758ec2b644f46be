"""python-libjuju on a cluster. It says when it is connected, and waits for a member to be felled."""

import asyncio
import sys

from juju.model import Model


async def main():
    model = Model()
    await model.connect()
    app = model.applications["probe"]
    print(model.connection().endpoint, flush=True)
    await asyncio.to_thread(sys.stdin.readline)

    # Its watcher finds another member by itself, and sees what was added meanwhile.
    await model.block_until(lambda: len(app.units) == 2, timeout=90, wait_period=0.1)
    await app.set_config({"text": "after"})
    print(model.connection().endpoint, flush=True)
    await model.disconnect()


asyncio.run(main())
