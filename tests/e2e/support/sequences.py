"""Random commands for the real binary, and all that a user can see of the model that they leave."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from .charms import build_charm
from .controller import Model

Command = list[str]

APPLICATIONS = {"web": "web", "db": "db", "cache": "db", "log": "log"}
PAIRS = [("web:db", "db"), ("web:db", "cache"), ("log", "web"), ("log", "db"), ("web:old", "db")]
SECRETS = ["token", "key"]
EDITIONS = 3

# While that file exists, whatever is being removed stays dying.
DISPATCH = """
case $JUJU_DISPATCH_PATH in
*/stop | */remove | */*-relation-broken)
    [ ! -e /run/share/$JUJU_MODEL_UUID ] || flock -s /run/share/$JUJU_MODEL_UUID true ;;
*/secret-changed) secret-get "$JUJU_SECRET_ID" --refresh >/dev/null || true ;;
esac
"""


def write_charms(directory: Path) -> None:
    """Each charm as directory/EDITION/NAME. Editions differ in their endpoints and storage."""
    sql = {"interface": "sql"}
    for edition in range(EDITIONS):
        common: dict[str, Any] = {
            "dispatch": DISPATCH,
            "options": {"text": {"type": "string", "default": "hello"}},
            "files": {"edition": str(edition)},
            "resources": {"site": {"type": "file", "filename": "site"}},
            "peers": {"ring" if edition == 2 else "peers": {"interface": "peers"}},
        }
        parent = directory / str(edition)
        old = {"old": sql} if edition != 1 else {}
        build_charm(parent, "web", requires={"db": sql | {"limit": 1}, **old}, **common)
        stores = {"data": {"type": "filesystem", "multiple": {"range": "1-2"}}} if edition else {}
        build_charm(parent, "db", provides={"db": sql}, storage=stores, **common)
        host = {"host": {"interface": "juju-info", "scope": "container"}}
        build_charm(parent, "log", subordinate=True, requires=host, **common)
        (parent / "site").write_text(f"site {edition}")


def _pairs_among(names: list[str]) -> list[tuple[str, str]]:
    return [pair for pair in PAIRS if all(end.partition(":")[0] in names for end in pair)]


class Author:
    """Invents commands, most of which suit the model as it stands."""

    def __init__(self, seed: int, directory: Path) -> None:
        self.dice = random.Random(seed)
        self.directory = directory
        self.present: list[str] = []
        self.deployed: list[str] = []
        self.units: list[str] = []
        self.secrets: list[str] = []
        self._bundles = 0

    def invent(self, model: Model) -> Command:
        applications = model.status()["applications"]
        self.present = present = sorted(applications)
        self.units = sorted(unit for a in applications.values() for unit in a.get("units", {}))
        # What has just gone is the likeliest to be treated otherwise while it is still dying.
        self.deployed = present + [name for name in self.deployed if name not in present][:1]
        kinds: dict[Callable[[], Command], int] = {
            self.deploy: 4,
            self.bundle: 6,
            self.refresh: 5,
            self.change: 4,
            self.relate: 3,
            self.remove: 7,
            self.secret: 6,
        }
        if not present:
            return self.bundle()
        return self.dice.choices(list(kinds), list(kinds.values()))[0]()

    def _application(self) -> str:
        return self.dice.choice(self.deployed or list(APPLICATIONS))

    def _file(self, name: str) -> str:
        return str(self.directory / str(self.dice.randrange(EDITIONS)) / name)

    def _maybe(self, *words: str, odds: int = 3) -> Command:
        return list(words) if self.dice.randrange(odds) == 0 else []

    def _resource(self) -> Command:
        return self._maybe("--resource", f"site={self._file('site')}")

    def deploy(self) -> Command:
        absent = [name for name in APPLICATIONS if name not in self.present]
        name = self.dice.choice([*absent, *absent, self._application()])
        place = self._maybe("--to", str(self.dice.randrange(4))) if name != "log" else []
        charm = APPLICATIONS[name]
        source = self.dice.choice([self._file(charm)] * 4 + [f"local:{charm}-0"])
        return ["deploy", source, name, *place, *self._resource()]

    def refresh(self) -> Command:
        name = self._application()
        return ["refresh", name, "--path", self._file(APPLICATIONS[name]), *self._resource()]

    def _describe(self, name: str, machines: dict[str, Any]) -> dict[str, Any]:
        wanted: dict[str, Any] = {"charm": self._file(APPLICATIONS[name])}
        if name != "log":
            wanted["num_units"] = 1
            for label in self._maybe(str(self.dice.randrange(2)), odds=2):
                wanted["to"] = [label]
                machines[label] = {}
        for text in self._maybe(self.dice.choice(["red", "green"])):
            wanted["options"] = {"text": text}
        for site in self._maybe(self._file("site")):
            wanted["resources"] = {"site": site}
        return wanted

    def bundle(self) -> Command:
        names = self.dice.sample(list(APPLICATIONS), self.dice.randint(1, 3))
        machines: dict[str, Any] = {}
        applications = {name: self._describe(name, machines) for name in names}
        relations = [list(pair) for pair in _pairs_among(names) if self.dice.randrange(3)]
        self._bundles += 1
        path = self.directory / f"bundle-{self._bundles}.yaml"
        path.write_text(
            yaml.safe_dump(
                {"applications": applications, "machines": machines, "relations": relations}
            )
        )
        verb = self.dice.choice(
            ["deploy", "apply --no-prompt", "apply --no-prompt --prune"] * 2 + ["diff-bundle"]
        )
        return [*verb.split(), str(path), *self._maybe("--map-machines", "existing", odds=4)]

    def change(self) -> Command:
        name = self._application()
        return self.dice.choice(
            [
                ["config", name, f"text={self.dice.choice(['red', 'green'])}"],
                ["attach-resource", name, f"site={self._file('site')}"],
                ["rollback", name],
                ["add-unit", name],
                ["expose", name],
                ["remove-machine", str(self.dice.randrange(4)), "--no-prompt"],
                ["export-bundle"],
            ]
        )

    def relate(self) -> Command:
        pair = self.dice.choice(_pairs_among(self.deployed) or PAIRS)
        return [self.dice.choice(["integrate", "remove-relation"]), *pair]

    def remove(self) -> Command:
        if self.dice.randrange(3) or not self.units:
            return ["remove-application", self._application(), "--no-prompt"]
        return ["remove-unit", self.dice.choice(self.units), "--no-prompt"]

    def secret(self) -> Command:
        name, value = self.dice.choice(SECRETS), f"word={self.dice.randrange(3)}"
        readers = ",".join({self._application(): 1, self._application(): 1})
        if name not in self.secrets:
            self.secrets.append(name)
            return ["add-secret", name, value]
        return self.dice.choice(
            [
                ["add-secret", name, value],
                ["update-secret", name, value, *self._maybe("--auto-prune")],
                ["update-secret", name, "--name", self.dice.choice(SECRETS)],
                ["grant-secret", name, readers],
                ["grant-secret", name, readers],
                ["revoke-secret", name, readers],
                ["remove-secret", name, *self._maybe("--revision", "1", odds=2)],
            ]
        )


def _without(value: Any, *keys: str) -> Any:
    if isinstance(value, dict):
        return {k: _without(v, *keys) for k, v in value.items() if k not in keys}
    return [_without(item, *keys) for item in value] if isinstance(value, list) else value


def describe(model: Model) -> dict[str, Any]:
    """A settled model, but for times, identifiers, addresses and who leads."""
    status = model.status()
    seen: dict[str, Any] = {
        "machines": sorted(status["machines"]),
        "export": model.run("export-bundle", check=False).stdout,
        "storage": {
            name: sorted(storage.get("attachments", {}).get("units", {}))
            for name, storage in status.get("storage", {}).get("storage", {}).items()
        },
    }
    for name, application in status["applications"].items():
        seen[name] = {
            "charm": application["charm"],
            "units": {
                unit: [details["machine"], *sorted(details.get("subordinates", {}))]
                for unit, details in application.get("units", {}).items()
            },
            "relations": application.get("relations"),
            "history": _without(model.json("history", name), "time"),
            "resources": _without(model.json("resources", name), "timestamp"),
        }
    for uri, secret in model.json("secrets").items():
        (shown,) = model.json("show-secret", uri, "--revisions").values()
        seen[f"secret {secret['name']}"] = _without(shown, "created", "updated", "scope")
    return seen
