"""Usage: api_doc.py BINARY. Prints docs/api.md, from the binary's own method and route tables."""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

INTRODUCTION = """\
# API reference

`make format` writes this page from the controller's tables. Methods take and give Juju 3.6's
shapes; [protocol.md](protocol.md) has what Geas adds, and [clients.md](clients.md) the clients that
use them. Any other method answers `not implemented`.

| Access | Who may call it |
|---|---|
| anyone | A connection that has not logged in |
| logged in | A user, an agent or a consumer |
| user | Any user. The method checks each model, cloud or user that the call names |
| read, write, admin | A user with that access to the connection's model, or a superuser |
| superuser | A superuser of the controller |
| agent | The agent of one of the model's machines |
| consumer | Another controller, logged in as `jujuanonymous`. The method checks its macaroon |

A bulk method takes a list, shown as `name[]`, and gives one result for each item. Required params
are in bold. A param that is struck out is known but not built: a call that uses it is refused.
Other params are ignored, as in Juju.
"""


def params(method: dict[str, Any]) -> str:
    names = []
    for name, param in method["params"].items():
        mark = "~~" if param["type"] == "unbuilt" else "**" if param["required"] else ""
        names.append(f"{mark}`{name}`{mark}")
    listed = ", ".join(names)
    return f"`{method['items']}[]`: {listed}" if "items" in method else listed


def facade_section(name: str, facade: dict[str, Any]) -> Iterator[str]:
    oldest, newest = facade["versions"]
    versions = f"Version {oldest}" if oldest == newest else f"Versions {oldest} to {newest}"
    urls = {"on-controller": "`/api`", "on-model": "`/model/UUID/api`"}
    places = " and ".join(url for key, url in urls.items() if facade[key])
    yield f"## {name}\n"
    yield f"{versions}, on {places}.\n" if places else "These authorise the HTTP routes.\n"
    yield "| Method | Access | Params |\n|---|---|---|"
    for method_name, method in sorted(facade["methods"].items()):
        yield f"| `{method_name}` | {method['access']} | {params(method)} |"
    yield ""


def page(table: dict[str, Any]) -> Iterator[str]:
    yield INTRODUCTION
    for name, facade in sorted(table["facades"].items()):
        yield from facade_section(name, facade)
    yield "## HTTP routes\n\n| Method | Path |\n|---|---|"
    for method, path in table["routes"]:
        yield f"| {method} | `{path}` |"


if __name__ == "__main__":
    output = subprocess.run([sys.argv[1], "internal-api-table"], check=True, capture_output=True)
    print("\n".join(page(json.loads(output.stdout))))
