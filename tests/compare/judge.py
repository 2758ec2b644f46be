"""Holds Geas's observations to Juju's, but for the departures that a scenario declares."""

import difflib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from .stage import Observation

HERE = Path(__file__).parent
# The `advice` departure: an error may go on from Juju's words to say what to do.
ADVICE = "; "


class Dumper(yaml.SafeDumper):
    def represent_str(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


Dumper.add_representer(str, Dumper.represent_str)


def load(path: Path) -> Any:
    return yaml.load(path.read_text(), yaml.CSafeLoader)


def save(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.dump(value, None, Dumper, sort_keys=False, width=1000, allow_unicode=True))


def recording_path(scenario: str) -> Path:
    return HERE / "recorded" / f"{scenario}.yaml"


def departures_path(scenario: str) -> Path:
    return HERE / "departures" / f"{scenario}.yaml"


@dataclass
class Departures:
    """A file of departures/. Each `departure` is an id in the table of docs/compatibility.md."""

    # Keys that Geas gives in JSON or YAML, beside Juju's.
    added_keys: list[str] = field(default_factory=list)
    # {departure, juju, geas}: a pattern in Juju's answers, and what Geas has in its place.
    rewrites: list[dict[str, str]] = field(default_factory=list)
    # By key: {departure, and the parts of Geas's answer that differ}.
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, scenario: str) -> "Departures":
        path = departures_path(scenario)
        return cls(**load(path)) if path.exists() else cls()

    def store(self, scenario: str) -> None:
        save(departures_path(scenario), {k: v for k, v in vars(self).items() if v})

    def ids(self) -> set[str]:
        return {entry["departure"] for entry in [*self.rewrites, *self.answers.values()]}


def without_advice(juju: str, geas: str) -> str:
    return juju if juju and geas.startswith(juju + ADVICE) else geas


def trim_json(juju: Any, geas: Any, added: list[str], key: str = "") -> Any:
    """Geas's value, less the added keys that Juju lacks at the same place."""
    if isinstance(juju, dict) and isinstance(geas, dict):
        kept = {k: v for k, v in geas.items() if k in juju or k not in added}
        return {k: trim_json(juju.get(k), v, added, k) for k, v in kept.items()}
    if isinstance(juju, list) and isinstance(geas, list) and len(juju) == len(geas):
        return [trim_json(j, g, added) for j, g in zip(juju, geas, strict=True)]
    if isinstance(juju, str) and isinstance(geas, str) and key in ("message", "call-error"):
        return without_advice(juju, geas)
    return geas


def last_line(node: yaml.Node) -> int:
    if isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
        last = node.value[-1]
        return last_line(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.line - (node.end_mark.column == 0))


def added_lines(juju: yaml.Node | None, geas: yaml.Node | None, added: list[str]) -> set[int]:
    lines: set[int] = set()
    if isinstance(juju, yaml.MappingNode) and isinstance(geas, yaml.MappingNode):
        theirs = {str(key.value): value for key, value in juju.value}
        for key, value in geas.value:
            if str(key.value) not in theirs and key.value in added:
                lines.update(range(key.start_mark.line, last_line(value) + 1))
            lines |= added_lines(theirs.get(str(key.value)), value, added)
    elif isinstance(juju, yaml.SequenceNode) and isinstance(geas, yaml.SequenceNode):
        for their_item, item in zip(juju.value, geas.value, strict=False):
            lines |= added_lines(their_item, item, added)
    return lines


def as_lines(juju: str, geas: str, added: list[str]) -> tuple[list[str], list[str]]:
    """Both texts, in the form in which they must be equal. Only JSON's order of keys is free."""
    try:
        theirs, ours = json.loads(juju), json.loads(geas)
        if isinstance(theirs, dict | list):
            juju = json.dumps(theirs, indent=1, sort_keys=True)
            geas = json.dumps(trim_json(theirs, ours, added), indent=1, sort_keys=True)
            return juju.split("\n"), geas.split("\n")
    except ValueError:
        pass
    try:
        extra = added_lines(yaml.compose(juju), yaml.compose(geas), added)
    except yaml.YAMLError:
        extra = set()
    geas = "\n".join(line for number, line in enumerate(geas.split("\n")) if number not in extra)
    if re.search(r"<[a-z-]+\d*>", juju):
        # What was scrubbed had a width of its own, which moved the columns.
        juju, geas = (re.sub(r"(?<=\S)  +", "  ", text) for text in (juju, geas))
    expected, found = juju.split("\n"), geas.split("\n")
    for number, (line, our_line) in enumerate(zip(expected, found, strict=False)):
        if line.startswith(("ERROR", "failed to ")):
            found[number] = without_advice(line, our_line)
    return expected, found


def differing_parts(juju: Observation, geas: Observation, added: list[str]) -> dict[str, str]:
    """A diff for each part that is not the same."""
    diffs = {}
    for part in juju | geas:
        expected, found = as_lines(str(juju.get(part, "")), str(geas.get(part, "")), added)
        if expected != found:
            lines = list(difflib.unified_diff(expected, found, n=1, lineterm=""))[2:]
            diffs[part] = "\n".join(f"    {line}" for line in lines if not line.startswith("@@"))
    return diffs


def rewritten(juju: Observation, rewrites: list[dict[str, str]]) -> Observation:
    for rule in rewrites:
        juju = {
            name: re.sub(rule["juju"], rule["geas"], part) if isinstance(part, str) else part
            for name, part in juju.items()
        }
    return juju


def differences(
    juju: dict[str, Observation], geas: dict[str, Observation], departures: Departures
) -> dict[str, dict[str, str]]:
    """By key, then part. A departure that is no longer needed is a difference too."""
    found = {key: {"key": "    only one side has it"} for key in juju.keys() ^ geas.keys()}
    for key in departures.answers.keys() - juju.keys():
        found[key] = {"departure": "    nothing has this key"}
    for key in filter(geas.__contains__, juju):
        expected = rewritten(juju[key], departures.rewrites)
        pinned = {k: v for k, v in departures.answers.get(key, {}).items() if k != "departure"}
        if pinned and not differing_parts(expected, geas[key], departures.added_keys):
            found[key] = {"departure": "    Geas now answers as Juju does"}
        elif diffs := differing_parts(expected | pinned, geas[key], departures.added_keys):
            found[key] = diffs
    return found


def report(found: dict[str, dict[str, str]]) -> str:
    return "".join(
        f"{key}\n  {part} (- expected, + Geas)\n{diff}\n"
        for key, diffs in found.items()
        for part, diff in diffs.items()
    )
