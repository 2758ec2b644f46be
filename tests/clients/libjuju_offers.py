"""Offers through python-libjuju: by its calls, and by a bundle that it deploys step by step."""

import asyncio
from pathlib import Path

from juju.controller import Controller
from sample import write_charm

MODELS = ("libjuju-offering", "libjuju-consuming")
URL = f"admin/{MODELS[0]}.shared"
BUNDLE = f"""\
series: jammy
saas: {{far: {{url: {URL}}}}}
applications: {{near: {{charm: ./probe, num_units: 0}}}}
relations: [["near:in", "far:out"]]
"""


async def until(model, condition):
    await model.block_until(condition, timeout=60, wait_period=0.1)


async def connections(model):
    (offer,) = (await model.list_offers()).results
    return offer.connections


async def work(offering, consuming):
    charm = write_charm()
    await offering.deploy(charm, "db")
    await offering.create_offer("db:out", "shared")
    await until(offering, lambda: "db" in offering.application_offers)

    await consuming.deploy(charm, "web")
    assert await consuming.consume(URL, "alias") == "alias"
    await consuming.integrate("web:in", "alias:out")
    await until(consuming, lambda: consuming.remote_applications["alias"].status == "active")
    offer = offering.application_offers["db"]
    await until(offering, lambda: offer.safe_data["active-connected-count"] == 1)
    assert [(c.username, c.status.status) for c in await connections(offering)] == [
        ("admin", "joined")
    ]
    assert (await consuming.get_status()).remote_applications["alias"].offer_url == URL

    await consuming.remove_saas("alias")
    await until(consuming, lambda: not consuming.remote_applications)
    await consuming.integrate("web:in", URL)
    Path("bundle.yaml").write_text(BUNDLE)
    await consuming.deploy(Path("bundle.yaml").resolve())
    await until(offering, lambda: offer.safe_data["total-connected-count"] == 2)

    await offering.remove_offer(URL, force=True)
    await until(offering, lambda: not offering.application_offers)
    far = consuming.remote_applications["far"]
    await until(consuming, lambda: far.status == "terminated")


async def main():
    controller = Controller()
    await controller.connect()
    models = [await controller.add_model(name) for name in MODELS]
    try:
        await work(*models)
    finally:
        for model in models:
            await model.disconnect()
        await controller.destroy_models(*MODELS, force=True, max_wait=0)
    while set(MODELS) & set(await controller.list_models()):
        await asyncio.sleep(0.1)
    await controller.disconnect()
    print("done")


if __name__ == "__main__":
    asyncio.run(main())
