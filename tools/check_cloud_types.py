"""Usage: check_cloud_types.py SRC. Fails if a file outside cloud/ names a type of cloud."""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

# Juju uses two of the names for other things too. A line that matches may quote that word.
OTHER_MEANINGS = {
    "lxd": [r"#define CONTAINER_LXD ", r'" scope'],  # a type of container
    "local": [
        r"#define LOCAL_CONTROLLERS_DIR ",
        r'the controller \\"local',  # its usual name
        r'"source"|origin|"schema"|\(schema,',  # where a charm comes from
        r'\((application|wanted), "local"',  # a bundle's charm that is a file
        r"#define SOURCE_TYPE ",  # of a charmcraft part
        r'networking-method|"provider"\) .*"local"',
        r'\(source, "local"|"built-in" : "local"',  # where show-cloud found a definition
        r'url\.controller, "local"',  # the store of an offer whose URL names none
        r'\((member|planned), "local"',  # a cluster's member on this host
    ],
}
# Who may include a provider's own headers, which say more than cloud/type.h does.
MAY_INCLUDE = {
    # A controller's directory is also the home of its sandboxes, and a build runs in one.
    "local": ("main.c", "supervisor/", "controller/", "lifecycle/", "cli/cmd/ssh/", "parts/"),
    # A model on any cloud may have containers and existing hosts.
    "lxd": ("agent/container/",),
    "manual": ("agent/host/", "api/facade/machine_manager/", "cli/cmd/machine/"),
    "system": ("main.c",),  # for its roles
}
DECLARED = re.compile(r'^\t\.(?:name|alias) = "(\w+)",$', re.MULTILINE)


def names_type(line: str, before: str, name: str) -> bool:
    """As a string of C, SQL or JSON, or by its declaration."""
    if re.search(rf"\b{name}_cloud_type\b", line):
        return True
    # Arguments that were wrapped belong with the line before.
    context = before + line if before.endswith(",") else line
    if any(re.search(meaning, context) for meaning in OTHER_MEANINGS.get(name, [])):
        return False
    return bool(re.search(rf"""(["']){name}\\?\1""", line))


def faults(path: Path, src: Path, names: list[str]) -> Iterator[str]:
    relative = path.relative_to(src).as_posix()
    lines = ["", *path.read_text().splitlines()]
    for number, (before, line) in enumerate(pairwise(lines), 1):
        for name in (name for name in names if name in line):
            if names_type(line, before, name):
                yield f"src/{relative}:{number}: names the type {name}; ask cloud/type.h instead"
            if f"cloud/{name}/" in line and not relative.startswith(MAY_INCLUDE.get(name, ())):
                yield f"src/{relative}:{number}: may not use cloud/{name}/"


def main() -> None:
    src = Path(sys.argv[1])
    names = [n for path in src.glob("cloud/*/type.c") for n in DECLARED.findall(path.read_text())]
    if not names:
        sys.exit(f"{src}/cloud declares no types")
    found = [
        fault
        for path in sorted(src.rglob("*"))
        if path.suffix in (".c", ".h", ".sql") and not path.is_relative_to(src / "cloud")
        for fault in faults(path, src, names)
    ]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
