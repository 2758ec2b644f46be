"""Dispatch, help, output and the client's files, with no controller running."""

import os
import re
import socket
import stat

import pytest
import yaml

from support.terminal import Screen

CONTROLLERS = """\
controllers:
  east:
    uuid: 11111111-1111-4111-8111-111111111111
    api-endpoints: ['ADDRESS']
    ca-cert: |
      -----BEGIN CERTIFICATE-----
      AAAA
      -----END CERTIFICATE-----
    cloud: nuage-é
    region: one
    proxy-config: {type: kubernetes, config: {port: 17070, names: [a, b]}}
  west:
    uuid: 22222222-2222-4222-8222-222222222222
    api-endpoints: ['ADDRESS']
    cloud: 雲雲雲雲雲雲雲雲
current-controller: east
from-a-newer-juju: true
"""
ACCOUNTS = """\
controllers:
  east: {user: admin, password: 0123, last-known-access: superuser}
  west: {user: ann}
"""
MODELS = """\
controllers:
  east:
    models:
      admin/one: {uuid: abcdef12-1111-4111-8111-111111111111, type: iaas}
      admin/two: {uuid: 98765432-1111-4111-8111-111111111111, type: caas, branch: next}
    current-model: admin/one
  west:
"""


@pytest.fixture
def known(client):
    """A client whose files another program wrote. Their address is ours, and does not listen."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        controllers = CONTROLLERS.replace("ADDRESS", f"127.0.0.1:{reserved.getsockname()[1]}")
        (client.data / "controllers.yaml").write_text(controllers)
        (client.data / "accounts.yaml").write_text(ACCOUNTS)
        (client.data / "models.yaml").write_text(MODELS)
        yield client


def load(client, name):
    return yaml.safe_load((client.data / name).read_text())


def test_every_command_has_help(client):
    listing = client.run("help", "commands").stdout
    names = [line.split()[0] for line in listing.splitlines()]
    assert {"status", "wait", "why", "deploy"} <= set(names)
    assert names == sorted(set(names))
    for name in names:
        text = client.run(name, "--help").stdout
        assert text.startswith(f"Usage: geas {name} ")
        assert max(map(len, text.splitlines())) <= 100, text


def test_help_has_one_text_however_it_is_asked_for(client):
    text = client.run("help", "models").stdout
    assert "--format" in text and "Aliases: list-models" in text
    assert client.run("list-models", "-h").stdout == text
    assert client.run().stdout == client.run("--help").stdout == client.run("help").stdout


def test_version(client):
    version = client.run("version").stdout.strip()
    assert re.fullmatch(r"3\.6\.\d+(\.\d+)?-[a-z]+-[a-z0-9]+", version)
    assert client.run("--version").stdout.strip() == version
    assert client.json("version") == client.json("version", "--all")["version"] == version


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        ("stauts", 1, "Did you mean:\n\tstatus"),
        ("status --relatoins", 2, "did you mean --relations?"),
        ("status --format jsno", 2, 'did you mean "json"?'),
        ("status --format", 2, "option needs an argument: --format"),
        ("status --color --no-color", 2, "cannot mix"),
        ("wait --timeout soon", 2, 'invalid value "soon" for option --timeout'),
        ("models extra", 2, 'unrecognized args: ["extra"]'),
        ("add-model", 2, "usage: geas add-model <name>"),
        ("add-model Bad_Name", 2, '"Bad_Name" is not a valid name'),
        ("model-config a=1 a=2", 2, 'key "a" specified more than once'),
        ("model-config a=1 --reset a", 2, 'cannot set and reset key "a"'),
        ("debug-log --level loud", 2, 'level value "loud" is not one of'),
        ("show-status-log web/0 -n 1 --days 1", 2, "cannot be specified together"),
        ("add-k8s", 1, 'command "add-k8s" is not implemented'),
        ("debug-log --firehose", 1, "option --firehose is not implemented"),
        ("status", 1, "No controllers registered."),
    ],
)
def test_mistakes_are_named(client, args, status, message):
    result = client.fails(*args.split())
    assert (result.returncode, result.stdout) == (status, "")
    assert result.stderr.startswith("ERROR ") and message in result.stderr


def test_errors_cannot_drive_the_terminal(client):
    stderr = client.fails("\x1b[2J\r\x9b\u202e").stderr
    assert r'"\x1b[2J\r\u009b\u202e" is not' in stderr


def test_output_file_is_left_alone_by_a_refused_command(client):
    path = client.home / "out"
    assert client.run("version", "-o", path).stdout == ""
    version = path.read_text()
    assert version.startswith("3.6.")
    client.fails("status", "-o", path)
    assert path.read_text() == version


def test_failed_write_fails_the_command(client):
    assert "No space left on device" in client.fails("version", "-o", "/dev/full").stderr


def test_closed_pipe_ends_the_command_quietly(client):
    reader, writer = os.pipe()
    os.close(reader)
    with client.start("help", stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_columns_line_up_with_wide_characters(known):
    assert known.run("controllers").stdout.splitlines()[2:] == [
        "Controller  Model  User   Access     Cloud/Region      Models  Nodes  HA  Version",
        "east*       one    admin  superuser  nuage-é/one            2      -   -  (unknown)",
        "west        -      ann    (unknown)  雲雲雲雲雲雲雲雲       -      -   -  (unknown)",
    ]


@pytest.mark.parametrize(
    ("args", "env", "colored"),
    [
        ([], {}, True),
        (["--no-color"], {}, False),
        ([], {"NO_COLOR": "1"}, False),
        ([], {"TERM": "dumb"}, False),
    ],
)
def test_color_on_a_terminal(known, args, env, colored):
    with Screen(known, "controllers", *args, env=env) as screen:
        assert ("\x1b[32meast*\x1b[0m" in screen.finish()) == colored


def test_switch(known):
    def switch(*args):
        return known.run("switch", *args).stderr.strip()

    assert switch("two") == "east:admin/one -> east:admin/two"
    assert switch("east:admin/two") == "east:admin/two (no change)"
    assert switch("-") == "east:admin/two -> east:admin/one"
    assert switch("west") == "east:admin/one -> west (controller)"
    assert "no model is selected" in known.fails("status").stderr
    assert switch("-") == "west (controller) -> east:admin/one"
    assert switch("987654") == "east:admin/one -> east:admin/two"
    assert known.run("switch").stdout == "east:admin/two\n"
    assert 'did you mean "west"?' in known.fails("switch", "wset:").stderr


def test_environment_chooses_the_model(known):
    assert known.run("switch", env={"JUJU_MODEL": "west:x"}).stdout == "west:x\n"
    assert known.run("switch", env={"JUJU_CONTROLLER": "west"}).stdout == "west\n"
    assert (
        "JUJU_MODEL is overriding" in known.fails("switch", "two", env={"JUJU_MODEL": "one"}).stderr
    )
    both = {"JUJU_MODEL": "east:one", "JUJU_CONTROLLER": "west"}
    assert 'but JUJU_CONTROLLER is "west"' in known.fails("status", env=both).stderr


def test_edits_keep_what_geas_does_not_know(known):
    before = load(known, "controllers.yaml")
    known.run("switch", "two")
    known.run("switch", "west")
    controllers = load(known, "controllers.yaml")
    assert controllers["controllers"] == before["controllers"]
    assert (controllers["current-controller"], controllers["from-a-newer-juju"]) == ("west", True)
    models = load(known, "models.yaml")["controllers"]["east"]["models"]
    assert models == yaml.safe_load(MODELS)["controllers"]["east"]["models"]
    assert (known.data / "accounts.yaml").read_text() == ACCOUNTS
    assert stat.S_IMODE((known.data / "models.yaml").stat().st_mode) == 0o600


def test_linked_file_stays_a_link(known):
    link = known.data / "models.yaml"
    link.symlink_to(link.rename(known.home / "kept-in-git.yaml"))
    known.run("switch", "two")
    assert link.is_symlink()
    assert load(known, "models.yaml")["controllers"]["east"]["current-model"] == "admin/two"


def test_files_saved_on_windows_read_the_same(known):
    clean = known.json("controllers")
    for path in known.data.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert known.json("controllers") == clean


def test_password_is_shown_only_on_request_and_as_written(known):
    assert "password" not in known.json("show-controller")["east"]["account"]
    shown = known.json("show-controller", "--show-password")["east"]
    assert shown["account"]["password"] == "0123"
    assert len(shown["errors"]) == 1


@pytest.mark.parametrize("text", ["a: 1\ncontrollers: [oops", "a: 1\ncontrollers: [east]\n"])
def test_damaged_file_is_reported_and_not_replaced(known, text):
    path = known.data / "models.yaml"
    path.write_text(text)
    assert re.search(rf"{path}:[23]: ", known.fails("switch", "west").stderr)
    assert path.read_text() == text


def test_directory_falls_back_to_xdg_and_then_home(known):
    for parent, variable in ((".local/share", "UNUSED"), ("xdg", "XDG_DATA_HOME")):
        directory = known.home / parent / "juju"
        directory.mkdir(parents=True)
        (directory / "controllers.yaml").write_text(f"controllers: {{{variable}: {{}}}}")
        env = {"JUJU_DATA": "", variable: str(directory.parent)}
        assert list(known.json("controllers", env=env)["controllers"]) == [variable]


def test_no_edit_is_lost_among_many(known):
    names = [f"c{i}" for i in range(40)]
    for file in ("controllers.yaml", "accounts.yaml", "models.yaml"):
        document = load(known, file)
        document["controllers"] |= dict.fromkeys(names, document["controllers"]["east"])
        (known.data / file).write_text(yaml.safe_dump(document))

    for process in [known.start("switch", f"{name}:two") for name in names]:
        _, stderr = process.communicate(timeout=60)
        assert process.returncode == 0, stderr
    entries = load(known, "models.yaml")["controllers"]
    assert [name for name in names if entries[name]["current-model"] != "admin/two"] == []
