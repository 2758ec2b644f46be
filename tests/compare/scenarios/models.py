"""Finding one's way among controllers and models, and adding and destroying models."""

import re

OWN_CONTROLLER = True


def play(s):
    s.scrub(r"\b([0-9A-F]{2}:){31}[0-9A-F]{2}\b", "<fingerprint>")
    s.scrub(r'(core-count|cores)("?: ?)\d+', r"\1\g<2>1")
    s.scrub(r"(available +1 +)\d+", r"\1<n>")
    s.scrub(r"(?s)\n\n(Please either create|Start one with).*", "\n")
    s.scrub(r"(?s)\nUse ?(\n\*|.juju clouds).*", "\n")
    for line in [
        "add-model",
        "add-model Bad",
        "add-model b --no-switch",
        "add-model b",
        "add-model c nowhere",
        "add-model c manual/nowhere",
        "add-model c --credential odd",
        "add-model c --config development=maybe",
        "add-model c --config absent.yaml",
        "add-model c --config default-series=focal --config default-base=ubuntu@22.04",
        "add-model a manual --config default-series=focal",
        "model-config default-base",
        "switch",
        "switch b",
        "switch b",
        "switch site",
        "switch site:a",
        "switch admin/b",
        "switch nowhere",
        "switch nowhere:",
        "switch nowhere:a",
        "switch site:nowhere",
        "switch a b",
    ]:
        s.run(line)
    s.run("switch", "JUJU_MODEL", env={"JUJU_MODEL": "a"})
    s.run("switch a", "JUJU_MODEL", env={"JUJU_MODEL": "a"})
    s.run("switch a", "JUJU_CONTROLLER", env={"JUJU_CONTROLLER": "site"})

    s.do("add-user ana")
    s.run("add-model hers --owner ana --no-switch")
    s.do("grant ana read b")
    s.do("add-secret key value=1")
    for line in ("models", "models --all", "models --user ana", "show-model"):
        s.read(line)
    for line in ("models --uuid", "show-model nowhere", "show-model a b"):
        s.run(line)
    s.read("controllers --refresh")
    s.run("controllers")
    s.read("show-controller", formats=["json"])
    s.run("show-controller nowhere")
    s.read("version")
    s.note("help-tool", names=" ".join(re.findall(r"(?m)^ +(\S+)", s.do("help-tool").stdout)))
    s.run("help-tool nonsense")

    s.scrub(r"(?s)Destroying model.*Model destroyed", "Destroying model\nModel destroyed")
    s.run("destroy-model b", stdin="a\n")
    for words in [
        "",
        " nowhere --no-prompt",
        " b --no-prompt --timeout 1s",
        " b --no-prompt --no-wait",
        " b --no-prompt --destroy-storage --release-storage",
        " b --no-prompt",
    ]:
        s.run(f"destroy-model{words}")
    s.run("switch", "with no model")
    s.run("show-model", "with no model")

    saved = {path: path.read_bytes() for path in s.data.glob("*.yaml")}
    for line in ("unregister", "unregister nowhere", "unregister site --no-prompt", "switch"):
        s.run(line)
    s.read("controllers", "with none")
    for path, content in saved.items():
        path.write_bytes(content)
