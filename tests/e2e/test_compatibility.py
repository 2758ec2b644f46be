"""docs/compatibility.md says what the binary has."""

import re

from support import REPO

PAGE = (REPO / "docs/compatibility.md").read_text()


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)^#", PAGE, re.MULTILINE | re.DOTALL)[1]


def names(text):
    return set(re.findall(r"`([a-z][a-z0-9-]*)`", text))


def first_column(text):
    return "".join(re.findall(r"^\|[^|]*", text, re.MULTILINE))


def test_each_of_jujus_commands_is_in_the_right_list(client):
    built = {line.split()[0] for line in client.run("help", "commands").stdout.splitlines()}
    present = names(section("Working") + first_column(section("Different")))
    missing = names(section("Missing"))

    assert present and present - built == set()
    assert missing and missing & built == set()
    for name in missing:
        assert f'command "{name}" is not implemented' in client.fails(name).stderr


def test_the_hook_tools_are_the_listed_ones(model):
    model.deploy("probe")
    model.wait()
    installed = set(model.exec("probe/0", "ls /var/lib/juju/tools/unit-probe-0/").split())
    present, _, missing = section("Hook tools").partition("The Kubernetes tools")

    listed = names(re.sub(r"\| [^|\n]*\|$", "", present, flags=re.MULTILINE))
    assert listed - {"juju-exec"} == installed - {"juju-exec", "jujud"}
    assert names(missing) and names(missing) & installed == set()
