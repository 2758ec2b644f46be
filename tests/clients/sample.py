"""A charm and a bundle for the clients to deploy."""

import shutil
from pathlib import Path

PROBE = Path(__file__).resolve().parents[1] / "charms/probe"
MANIFEST = "bases: [{name: ubuntu, channel: '22.04', architectures: [amd64]}]"
BUNDLE = """\
series: jammy
applications:
  one: {charm: ./probe, num_units: 1, to: ["0"], options: {text: bundled}, expose: true}
  two: {charm: ./probe, num_units: 1, to: ["lxd:0"], annotations: {x: "1"}}
machines: {"0": {}}
relations: [["one:out", "two:in"]]
"""


def write_charm():
    charm = Path("probe").resolve()
    shutil.copytree(PROBE, charm, dirs_exist_ok=True)
    (charm / "manifest.yaml").write_text(MANIFEST)
    (charm / "actions.yaml").write_text("greet: {params: {who: {type: string}}}")
    with (charm / "dispatch").open("a") as dispatch:
        dispatch.write('[ "$hook" != greet ] || action-set "greeting=hi $(action-get who)"\n')
    return charm
