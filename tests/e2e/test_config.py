"""An application's config, from the command line to the charm."""

import json

import pytest
import yaml

OPTIONS = {
    "text": {"type": "string", "default": "hello"},
    "count": {"type": "int", "default": 1},
    "ratio": {"type": "float"},
    "debug": {"type": "boolean", "default": False},
}
DEFAULTS = {"text": "hello", "count": 1, "debug": False}

FILE = "tiny:\n  text: naïve ☃\n  count: 3\n  ratio: 64\n  debug: yes\n"
FILE_VALUES = {"text": "naïve ☃", "count": 3, "ratio": 64.0, "debug": True}


@pytest.fixture
def charm(make_charm):
    return make_charm(options=OPTIONS)


def values(model, application="tiny"):
    settings = model.json("config", application)["settings"]
    return {key: setting["value"] for key, setting in settings.items() if "value" in setting}


def seen_by_charm(model, unit="tiny/0"):
    model.wait()
    return json.loads(model.exec(unit, "config-get --format json"))


def test_values_are_typed_all_the_way_to_the_charm(model, charm):
    model.deploy(charm)
    assert values(model) == DEFAULTS

    model.run("config", "tiny", "text=007", "count=-7", "ratio=0.1", "debug=true")
    wanted = {"text": "007", "count": -7, "ratio": 0.1, "debug": True}
    assert values(model) == seen_by_charm(model) == wanted
    printed = [model.run("config", "tiny", key).stdout for key in wanted]
    assert printed == ["007\n", "-7\n", "0.1\n", "true\n"]

    listing = yaml.safe_load(model.run("config", "tiny").stdout)
    assert (listing["application"], listing["charm"]) == ("tiny", "tiny")
    assert listing["settings"]["count"].items() >= {"source": "user", "default": 1}.items()


def test_empty_stays_empty_until_reset_and_a_whole_number_is_a_float(model, charm):
    model.deploy(charm, "--config", "text=", "--config", "ratio=64")
    assert seen_by_charm(model) == DEFAULTS | {"text": "", "ratio": 64.0}
    assert model.run("config", "tiny", "ratio").stdout == "64\n"

    model.run("config", "tiny", "--reset", "text,ratio")
    assert seen_by_charm(model) == DEFAULTS
    assert model.run("config", "tiny", "ratio").stdout == "\n"

    model.run("config", "tiny", "text=")
    assert seen_by_charm(model)["text"] == ""
    model.run("config", "tiny", "text=x")
    model.run("config", "tiny", "--file", "-", stdin='tiny:\n  text: ""\n')
    assert values(model)["text"] == ""


def test_one_command_is_one_change_and_an_equal_value_is_none(model, tmp_path):
    model.deploy("probe", "--config", "ratio=2")
    model.wait()
    model.probe.forget()
    file = tmp_path / "probe.yaml"
    file.write_text("probe: {text: filed, ratio: 3}\n")

    for _ in range(2):
        model.run("config", "probe", "--file", file, "--reset", "ratio", "text=typed")
        model.wait()
        assert model.probe.hooks("probe/0") == ["config-changed"]
    assert values(model, "probe") == {"text": "typed"}


def test_files_read_the_same_however_they_were_saved(model, charm, tmp_path):
    file = tmp_path / "settings.yaml"
    file.write_text(FILE)
    model.deploy(charm, "--config", "count=4", "--config", file)
    assert values(model) == FILE_VALUES | {"count": 4}

    crlf = FILE.replace("\n", "\r\n")
    for saved in (crlf.encode(), crlf.encode("utf-8-sig"), crlf.encode("utf-16")):
        model.run("config", "tiny", "--reset", ",".join(OPTIONS))
        file.write_bytes(saved)
        model.run("config", "tiny", "--file", file)
        assert values(model) == FILE_VALUES


def test_a_listing_can_be_fed_back(model, charm):
    model.deploy(charm, "--config", "text=20.10", "--config", "ratio=2")
    model.deploy(charm, "copy", "--to", "0")
    model.run("config", "copy", "--file", "-", stdin=model.run("config", "tiny").stdout)
    assert values(model, "copy") == DEFAULTS | {"text": "20.10", "ratio": 2.0}


def test_a_value_of_megabytes_arrives_whole(model, charm, tmp_path):
    text = "".join(f"{n}: \"é\" '$x' \\ \t\r\n" for n in range(100_000))
    file = tmp_path / "large"
    file.write_bytes(text.encode())
    assert file.stat().st_size > 2_000_000

    model.deploy(charm, "--config", f"text=@{file}")
    assert values(model)["text"] == text
    model.wait()
    length = (
        "config-get --format json text | python3 -c 'import json; print(len(json.loads(input())))'"
    )
    assert int(model.exec("tiny/0", length)) == len(text)


def test_bad_input_names_its_cause(model, charm, tmp_path):
    model.deploy(charm)
    binary = tmp_path / "binary"
    binary.write_bytes(b"\xc3\x28")

    for args, cause in [
        (["txet"], 'did you mean "text"'),
        (["txet=1"], 'did you mean "text"'),
        (["--reset", "txet"], 'did you mean "text"'),
        (["text", "count"], "multiple keys"),
        (["text", "count=1"], "simultaneously"),
        (["text=a", "--reset", "text"], "set and reset"),
        (["text=a", "text=b"], "more than once"),
        (["count=1.5"], "expected int"),
        (["debug=perhaps"], "expected boolean"),
        (["text=@missing"], "missing"),
        ([f"text=@{binary}"], "UTF-8"),
    ]:
        assert cause in model.fails("config", "tiny", *args).stderr, args

    file = tmp_path / "bad.yaml"
    for content, cause in [
        ("tiny:\n  text: a\n  count: many\n", 'bad.yaml:3: option "count" expected int'),
        ("tiny:\n  text: a\n\tcount: 1\n", "bad.yaml:3: "),
        ("tiny:\n  text: a\n  text: b\n", "bad.yaml:3: "),
        ("text: a\n", 'put them under "tiny:"'),
    ]:
        file.write_text(content)
        assert cause in model.fails("config", "tiny", "--file", file).stderr, content

    assert 'did you mean "tiny"' in model.fails("config", "tiyn").stderr
    assert values(model) == DEFAULTS
