"""Shell completion, manual pages, status as a graph, and doctor."""

import subprocess

import pytest

BASH = """
source <(geas completion bash)
COMP_LINE=$1 COMP_POINT=${#1}
_geas
echo "${COMPREPLY[*]}"
"""
FISH = 'geas completion fish | source; echo (complete -C "$argv[1]" | cut -f1)'
ZSH = """
compdef() { :; }; _files() { :; }; compadd() { echo ${(P)2}; }
source <(geas completion zsh)
words=("${(@s: :)1}") CURRENT=$#words
_geas
"""
SHELLS = {
    "bash": ["bash", "-c", BASH, "-"],
    "fish": ["fish", "-c", FISH],
    "zsh": ["zsh", "-c", ZSH, "-"],
}


@pytest.fixture
def site(model):
    model.deploy("probe", "web", "-n", 2)
    model.deploy("probe", "db")
    model.run("integrate", "web:in", "db")
    return model


def test_each_shell_completes_commands_options_and_names(site, tmp_path):
    (tmp_path / "geas").symlink_to(site.client.binary)
    env = site.client.env | {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    cases = {
        "geas rollb": "rollback",
        "geas deploy --num": "--num-units",
        "geas status --format y": "yaml",
        f"geas status -m local:{site.name}": f"local:{site.name}",
        f"geas config -m {site.name} ": "db web",
        f"geas remove-unit -m {site.name} w": "web/0 web/1",
        f"geas add-unit -m {site.name} db --to ": "0 1 2",
    }
    # A shell may offer files too, and other tests leave theirs in the shared home.
    empty = tmp_path / "empty"
    empty.mkdir()
    for shell, argv in SHELLS.items():
        for line, expected in cases.items():
            found = subprocess.check_output([*argv, line], env=env, cwd=empty, text=True)
            assert found.strip() == (
                expected.removeprefix("local:") if shell == "bash" else expected
            )


def test_every_command_has_a_manual_page(client, tmp_path):
    client.run("help", "--man-pages", tmp_path)
    commands = [line.split()[0] for line in client.run("help", "commands").stdout.splitlines()]
    pages = sorted(tmp_path.glob("*.1"))
    assert {page.stem for page in pages} == {"geas", *(f"geas-{name}" for name in commands)}
    rendered = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", *pages], capture_output=True, text=True
    )
    assert rendered.stderr == ""
    assert "geas add-unit [options] <application>" in rendered.stdout


def test_status_as_a_graph(site):
    site.wait()
    dot = site.run("status", "--format", "dot").stdout
    assert 'a1 [label="web\\nactive, 2 units"' in dot and 'a0 -> a1 [label="probe"];' in dot
    mermaid = site.run("status", "--format", "mermaid").stdout
    assert 'a0("db<br>active, 1 unit")' in mermaid and 'a0 -->|"probe"| a1' in mermaid


def test_doctor_says_what_is_missing_and_how_to_mend_it(client, tmp_path):
    bare = {"PATH": str(tmp_path), "LXD_DIR": str(tmp_path)}
    report = client.run("doctor", env=bare).stdout
    assert "ok   local:" in report and "FAIL localhost:" in report and "install lxd" in report
    assert "openssh-client" in client.run("doctor", "manual", env=bare, check=False).stdout
    assert client.run("doctor", "lxd", env=bare, check=False).returncode == 1
    assert list(client.data.iterdir()) == []
