"""Geas answers each scenario of tests/compare as a running Juju did."""

import re

import pytest

from compare.judge import Departures, differences, load, recording_path, report
from compare.play import SCENARIOS, play
from compare.sides import Geas
from support import REPO

# Those that the judge allows everywhere.
GENERAL_DEPARTURES = {"added-keys", "advice", "name", "padding"}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_nothing_differs_but_the_departures(lab, scenario):
    juju = load(recording_path(scenario))
    found = differences(juju, play(scenario, Geas(lab)), Departures.of(scenario))
    assert not found, report(found)


def test_the_manual_lists_every_departure_and_no_other():
    page = (REPO / "docs/compatibility.md").read_text()
    table = page.partition("## Deliberate departures")[2].partition("\n## ")[0]
    listed = set(re.findall(r"^\| `([a-z-]+)` \|", table, re.MULTILINE))
    assert listed == GENERAL_DEPARTURES.union(*(Departures.of(name).ids() for name in SCENARIOS))
