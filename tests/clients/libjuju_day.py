"""A day's work through python-libjuju, which finds the controller in the client files."""

import asyncio
from pathlib import Path

from juju.controller import Controller
from sample import BUNDLE, write_charm

MODEL = "libjuju"


async def settle(model):
    await model.wait_for_idle(status="active", idle_period=0, check_freq=0.1, timeout=60)


async def deploy_and_configure(model, charm):
    app = await model.deploy(charm, "a", num_units=2, config={"text": "first"})
    await model.deploy(charm, "b")
    await app.set_config({"ratio": "1.5"})
    relation = await model.integrate("a:out", "b:in")
    await settle(model)

    config = await app.get_config()
    assert (config["text"]["value"], config["ratio"]["value"]) == ("first", 1.5)
    assert {endpoint.name for endpoint in relation.endpoints} == {"in", "out"}
    assert [await unit.is_leader_from_status() for unit in app.units].count(True) == 1
    await app.set_constraints({"mem": 512})
    assert (await app.get_constraints())["mem"] == 512
    return app


async def run_things(model, app):
    unit = app.units[0]
    action = await (await unit.run_action("greet", who="you")).wait()
    assert (action.status, action.results["greeting"]) == ("completed", "hi you")

    uri = await model.add_secret("token", ["value=s3cret"])
    await model.grant_secret("token", "a")
    command = await (await unit.run(f"secret-get {uri} value")).wait()
    assert command.results["stdout"].strip() == "s3cret"
    assert [secret.label for secret in await model.list_secrets()] == ["token"]


async def scale(model, app):
    machine = await model.add_machine()
    (unit,) = await app.add_unit(to=machine.id)
    await settle(model)
    assert unit.machine.id == machine.id and unit.public_address

    spare = await model.add_machine()
    await app.destroy_unit(unit.name)
    await spare.destroy()
    await app.remove_relation("out", "b:in")
    await model.remove_application("b", block_until_done=True)
    await model.block_until(
        lambda: len(model.machines) == 2 and len(app.units) == 2, timeout=60, wait_period=0.1
    )


async def deploy_bundle(model):
    Path("bundle.yaml").write_text(BUNDLE)
    one, two = sorted(await model.deploy(Path("bundle.yaml").resolve()), key=lambda app: app.name)
    await settle(model)
    assert one.exposed and (await one.get_config())["text"]["value"] == "bundled"
    assert two.units[0].machine.id == f"{one.units[0].machine.id}/lxd/0"
    assert await two.get_annotations() == {"x": "1"}
    assert "one:out" in await model.export_bundle()


async def add_a_space(model):
    await model.add_space("db", [])
    assert [space.name for space in await model.get_spaces()] == ["alpha", "db"]


async def main():
    charm = write_charm()
    controller = Controller()
    await controller.connect()
    model = await controller.add_model(MODEL)
    try:
        app = await deploy_and_configure(model, charm)
        await run_things(model, app)
        await scale(model, app)
        await deploy_bundle(model)
        await add_a_space(model)
    finally:
        await model.disconnect()
        await controller.destroy_model(MODEL, force=True, max_wait=0)
    while MODEL in await controller.list_models():
        await asyncio.sleep(0.1)
    await controller.disconnect()
    print("done")


if __name__ == "__main__":
    asyncio.run(main())
