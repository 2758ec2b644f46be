"""python-libjuju on a cluster: sets an option, and prints the address that served it."""

import asyncio
import sys

from juju.model import Model


async def main(text):
    model = Model()
    # By default it spends a minute on a dead address before it tries the next.
    await model.connect(retries=0)
    await model.applications["probe"].set_config({"text": text})
    print(model.connection().endpoint)
    await model.disconnect()


asyncio.run(main(sys.argv[1]))
