"""The charm, bundles and hosts that both parts use."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml

from support import Model, Rpc, build_charm

# As in docs/limits.md.
ADDITIONS_MAX = 1_000
BULK_ITEMS_MAX = 1_000
SECRET_WRITES_MAX = 3_000
PATIENCE = 600

Item = TypeVar("Item")


def write_charm(model: Model, name: str = "plain", dispatch: str = "") -> Path:
    """With no dispatch its hooks start no process, so that they hide no other cost."""
    return build_charm(
        model.client.home / model.name,
        name,
        dispatch=dispatch or None,
        hooks={"install": ""},
        options={"text": {"type": "string", "default": "", "description": "Unused"}},
        provides={"out": {"interface": "link"}},
        requires={"in": {"interface": "link"}},
        storage={"data": {"type": "filesystem", "multiple": {"range": "0-"}}},
        files={"actions.yaml": "nothing: {}", "actions/nothing": "#!/bin/true"},
    )


def write_bundle(model: Model, **sections: Any) -> Path:
    path = model.client.home / f"{model.name}.yaml"
    path.write_text(yaml.dump(sections, Dumper=yaml.CSafeDumper))
    return path


def ring(model: Model, count: int, reach: int = 3) -> dict[str, Any]:
    """A bundle of applications without units, each related to the next few."""
    charm = str(write_charm(model))
    return {
        "applications": {f"a{n}": {"charm": charm} for n in range(count)},
        "relations": [
            [f"a{n}:out", f"a{(n + step) % count}:in"]
            for n in range(count)
            for step in range(1, reach + 1)
        ],
    }


def batches(items: Iterable[Item], size: int) -> Iterator[Sequence[Item]]:
    listed = list(items)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def bulk(rpc: Rpc, method: str, key: str, items: Iterable[Any]) -> list[Any]:
    """In as many calls as the limit asks for. No item may fail."""
    results: list[Any] = []
    for batch in batches(items, BULK_ITEMS_MAX):
        (some,) = rpc.call(method, {key: batch}).values()
        results += some
    if failures := [result["error"] for result in results if result.get("error")]:
        raise RuntimeError(f"{method}: {failures[0]}")
    return results


def add_idle_hosts(rpc: Rpc, count: int) -> list[str]:
    """Manual machines whose agents never come."""
    hosts = [
        {"instance-id": f"manual:{n}", "nonce": "n", "addresses": [{"value": "127.0.0.1"}]}
        for n in range(count)
    ]
    return [added["machine"] for added in bulk(rpc, "MachineManager.AddMachines", "params", hosts)]
