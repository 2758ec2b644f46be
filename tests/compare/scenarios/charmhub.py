"""info, find, download and charm-resources; deploying and refreshing from the stand-in hub."""

import zipfile

OPTIONS = {"text": {"type": "string", "default": "hi", "description": "n"}, "bare": {"type": "int"}}
BASES = ["ubuntu@22.04", "ubuntu@24.04"]


def publish(s):
    hub = s.hub
    for content in (b"one", b"two"):
        hub.add_resource("shop", "blob", content, "blob.txt")
    for number, channel in enumerate(["latest/stable", "2/stable", "2/edge"], 1):
        charm = s.charm(
            "shop",
            files={"mark": channel},
            options=OPTIONS,
            provides={"site": "http", "db": "sql"},
            resources={"blob": {"type": "file", "filename": "blob.txt"}},
        )
        hub.publish(
            charm, channel, bases=BASES, architecture="amd64", resources={"blob": min(number, 2)}
        )
    hub.default_tracks["shop"] = "2"
    hub.publish(s.charm("inner"), name="owner-inner", architecture="amd64")
    hub.publish(s.charm("newer"), bases=["ubuntu@24.04"])
    with zipfile.ZipFile(s.home / "stack.zip", "w") as packed:
        packed.writestr("bundle.yaml", "applications: {idle: {charm: shop, channel: 2/edge}}")
        packed.writestr("README.md", "A stack")
    hub.publish(s.home / "stack.zip", name="stack")
    for name in ("shop", "inner", "newer"):
        (s.home / name).rename(s.home / f"{name}.source")


def play(s):
    s.machines(1)
    s.scrub(r'(?<=size: )\d{3,}|(?<="size":)\d{3,}', "1000")
    s.scrub(r"\b\d+k?B\b", "<size>")
    publish(s)
    search(s)
    download(s)
    deploy(s)
    refresh(s)


def search(s):
    for line in (
        "info shop",
        "info stack",
        "find",
        "find shop",
        "find nope",
        "charm-resources shop",
    ):
        s.read(line)
    for line in (
        "info shop --config --unicode always",
        "info shop --channel 2/edge --base ubuntu@22.04",
        "info shop --arch amd64",
        "info shop --arch amd64 --series jammy",
        "info shop --base ubuntu@20.04",
        "info owner-inner",
        "info",
        "info nope",
        "info Bad!",
        "info shop --arch vax",
        "info shop --unicode maybe",
        "info shop --channel a/b/c/d",
        "find --type bundle",
        "find shop --columns nSao",
        "find nope --type charm",
        "find --type other",
        "find --columns x",
        "charm-resources shop --channel latest/stable",
        "charm-resources owner-inner",
        "charm-resources nope",
        "charm-resources",
    ):
        s.run(line)


def download(s):
    for args in (
        "shop",
        "shop --channel latest/stable --resources --filepath own.charm",
        "shop --revision 3",
        "newer",
        "stack",
        "",
        "nope",
        "shop --revision 9",
        "shop --channel 9/edge",
        "shop other",
        "shop - --resources",
    ):
        s.run(f"download --no-progress {args}")
    s.note("files", names=" ".join(sorted(path.name for path in s.home.glob("*_r[0-9]*"))))


def origin(s, name):
    shown = s.json("status")["applications"][name]
    s.note(
        f"origin of {name}",
        **{key: str(shown[key]) for key in ("charm-channel", "charm-rev", "base")},
    )


def deploy(s):
    for args in (
        "shop --to 0 --config text=there",
        "shop pinned --to 0 --revision 1 --channel stable",
        "owner-inner --to 0",
        "nope",
        "Bad!",
        "shop --to 0",
        "shop a --to 0 --revision 1",
        "shop a --to 0 --revision 9 --channel stable",
        "owner-inner a --to 0 --channel 9/edge",
        "newer --to 0",
        "shop a --to 0 --config nope=1",
        "shop a --to 0 --resource blob=9",
        "stack -n 2",
        "shop a --to 0 --dry-run",
        "stack --revision 1 --channel stable --dry-run",
        "stack --dry-run",
        "stack",
    ):
        s.run(f"deploy {args}")
    s.settle()
    for name in ("shop", "pinned", "inner"):
        origin(s, name)


def refresh(s):
    for name, args in (
        ("shop", ""),
        ("shop", "--revision 2"),
        ("shop", "--channel edge"),
        ("shop", "--channel latest/stable"),
        ("shop", "--revision 9"),
        ("pinned", ""),
        ("inner", "--channel 9/edge"),
        ("inner", "--switch ch:nope"),
    ):
        s.run(f"refresh {name} {args}")
        origin(s, name)
    s.settle()
    s.run("export-bundle")
    s.run("diff-bundle stack --channel stable")
