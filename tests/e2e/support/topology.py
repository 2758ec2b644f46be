"""What a model holds, without the progress and times that status also shows."""

from pathlib import Path
from typing import Any

from .controller import Model
from .processes import read_proc


def machines(model: Model) -> dict[str, Any]:
    """The status of each machine and container, by name."""
    found: dict[str, Any] = {}
    for name, machine in model.status()["machines"].items():
        found |= {name: machine, **machine.get("containers", {})}
    return found


def placements(model: Model) -> dict[str, str]:
    """The machine of each unit; for a subordinate, its principal."""
    found: dict[str, str] = {}
    for application in model.status()["applications"].values():
        for name, unit in application.get("units", {}).items():
            found[name] = unit["machine"]
            found |= dict.fromkeys(unit.get("subordinates", {}), name)
    return found


def related(model: Model, application: str) -> set[str]:
    """The other applications that one is related to."""
    relations = model.status()["applications"][application].get("relations", {})
    others = {other["related-application"] for end in relations.values() for other in end}
    return others - {application}


def topology(model: Model) -> dict[str, Any]:
    """All that commands decide. It waits for the model to settle."""
    model.wait()
    return {
        "machines": {name: m.get("constraints") for name, m in machines(model).items()},
        "units": placements(model),
        "applications": {
            name: (app["charm"], app.get("relations"), model.json("config", name))
            for name, app in model.status()["applications"].items()
        },
    }


def running_machines(model: Model) -> set[str]:
    """The model's machines that have a sandbox on the host, whatever the controller believes."""
    found = set()
    for pid in model.client.sandboxes():
        for conf in Path(f"/proc/{pid}/root/var/lib/juju/agents").glob("machine-*/agent.conf"):
            if model.uuid in read_proc(pid, str(conf.relative_to(f"/proc/{pid}"))):
                found.add(conf.parent.name.removeprefix("machine-").replace("-", "/"))
    return found
