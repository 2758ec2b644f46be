"""deploy, refresh, config and set-application-base, with local charms."""

import yaml

OPTIONS = {
    "text": {"type": "string", "default": "hi", "description": "Some text.\nOn two lines.\n"},
    "count": {"type": "int", "default": 1, "description": "A number"},
    "ratio": {"type": "float", "default": 0.5, "description": "A ratio"},
    "flag": {"type": "boolean", "default": False, "description": "A flag"},
    "unset": {"type": "string", "description": "Nothing"},
    "key": {"type": "secret", "description": "A secret"},
    "bare": {"type": "int"},
}


def manifest(*versions, architecture="amd64"):
    bases = [{"name": "ubuntu", "channel": v, "architectures": [architecture]} for v in versions]
    return {"manifest.yaml": yaml.safe_dump({"bases": bases})}


def write_web(s, versions=("18.04", "24.04", "22.04"), **metadata):
    metadata.setdefault("provides", {"site": "http"})
    files = manifest(*versions) | {"version": "revision-id: v1.2\nmore\n"}
    s.charm("web", files=files, options=OPTIONS, resources={"blob": {"filename": "b"}}, **metadata)


def play(s):
    s.machines(1)
    s.scrub(r"(Does this|Whether the) application [\w ']*credentials?", "<trust>")
    write_web(s)
    s.charm("user", requires={"site": "http"})
    s.charm(
        "side",
        subordinate=True,
        requires={"host": {"interface": "juju-info", "scope": "container"}},
    )
    (s.home / "blob").write_text("blob")
    deploy(s)
    config(s)
    refresh(s)
    set_base(s)
    refusals(s)
    unfit_charms(s)


def deploy(s):
    s.run("deploy ./web.charm --to 0 --resource blob=./blob --channel stable --bind alpha")
    s.run("deploy ./user.charm --to 0 --bind 'site=alpha' --constraints mem=1G")
    s.run("deploy local:user-0 second --to 0 --series jammy")
    s.run("deploy ./side.charm")
    for relation in ("web user", "web second", "web side"):
        s.do(f"integrate {relation}")
    s.settle()
    web = s.json("status")["applications"]["web"]
    s.note("web", base=str(web["base"]), version=web.get("charm-version"))
    for name in ("web", "user", "side"):
        s.run(f"constraints {name}")
    s.run("set-constraints user cores=1")
    s.run("constraints user")
    s.run("set-constraints user arch=arm64")


def config(s):
    (s.home / "web.yaml").write_text("web:\n  count: 7\n  text: from a file\n")
    (s.home / "flat.yaml").write_text("count: 8\n")
    (s.home / "wrong.yaml").write_text("web:\n  count: many\n")
    (s.home / "value").write_text("one\ntwo\n")
    s.read("config web")
    s.read("config user")
    for args in (
        "web text",
        "web unset",
        "web trust",
        "web text --format json",
        "web count=3 ratio=2 flag=true text=",
        "web ratio",
        "web text",
        "web text=@value",
        "web text",
        "web --file web.yaml",
        "web --reset text,flag",
        "web count=",
        "web count",
        "web",
        "",
        "nope",
        "nope a=1",
        "Bad",
        "web nope",
        "web nope=1",
        "web count=x",
        "web count=1.5",
        "web ratio=x",
        "web flag=maybe",
        "web trust=maybe",
        "web key=plain",
        "web --reset nope",
        "web --reset count count=1",
        "web --reset count=1",
        "web --reset count text",
        "web count text",
        "web count text=a",
        "web count=1 count=2",
        "web =1",
        "web text=@missing",
        "web --file missing.yaml",
        "web --file flat.yaml",
        "web --file wrong.yaml",
    ):
        s.run(f"config {args}")


def refresh(s):
    write_web(s, peers={"ring": "ring"})
    s.run("refresh web --path ./web.charm --bind alpha")
    write_web(s, provides={"site": {"interface": "http", "limit": 1}})
    s.run("refresh web --path ./web.charm", "a lower limit")
    s.run("refresh web --path ./web.charm --force-series", "a lower limit")
    s.run("refresh web --path ./web.charm --force", "a lower limit")
    for label, change in {
        "no endpoint": {"provides": {}},
        "another base": {"versions": ["24.04"]},
        "too new": {"assumes": ["juju >= 9"]},
        "subordinate": {
            "subordinate": True,
            "requires": {"h": {"interface": "i", "scope": "container"}},
        },
    }.items():
        write_web(s, **change)
        s.run("refresh web --path ./web.charm", label)
    write_web(s)
    for args in (
        "",
        "web",
        "nope",
        "Bad",
        "web extra",
        "web --path ./user.charm",
        "web --path ./missing",
        "web --path ./web.charm --switch web",
        "web --path ./web.charm --revision 1",
        "web --path ./web.charm --bind nowhere",
        "web --path ./web.charm --bind nope=alpha",
        "web --path ./web.charm --config nope=1",
        "web --path ./web.charm --resource nope=./blob",
        "web --path ./web.charm --config count=9 --trust",
        "web --path ./web.charm --trust=false",
    ):
        s.run(f"refresh {args}")
    s.run("config web trust")
    s.settle()


def set_base(s):
    for args in (
        "",
        "web",
        "ubuntu@24.04",
        "Bad ubuntu@24.04",
        "nope ubuntu@24.04",
        "web ubuntu@",
        "web nonesuch",
        "side ubuntu@24.04",
        "user ubuntu@24.04",
        "user jammy",
        "web ubuntu@24.04",
    ):
        s.run(f"set-application-base {args}")
    s.do("remove-relation web side")
    s.settle()
    s.run("set-application-base web ubuntu@24.04", "with no subordinate")
    s.note("the new base", base=str(s.json("status")["applications"]["web"]["base"]))
    for item in ({"channel": "24.04", "force": True}, {"channel": "20.04"}, {}):
        s.api(
            "Application.UpdateApplicationBase",
            {"args": [{"tag": {"tag": "application-user"}} | item]},
        )


def refusals(s):
    s.charm("newer", files=manifest("24.04"))
    (s.home / "empty").mkdir()
    (s.home / "junk.charm").write_text("junk")
    for args in (
        "",
        "user",
        "./missing",
        "./empty",
        "./junk.charm",
        "local:nope-0",
        "./user.charm Bad",
        "./user.charm a-1",
        "./user.charm a b",
        "./user.charm a -n 0",
        "./user.charm a --base ubuntu",
        "./user.charm a --base ubuntu@24.04 --to 0",
        "./user.charm a --base ubuntu@22.04 --series jammy",
        "./user.charm a --series nonesuch",
        "./user.charm a --channel a/b/c/d",
        "./user.charm a --bind nowhere",
        "./user.charm a --bind =alpha",
        "./user.charm a --bind a=b=c",
        "./user.charm a --overlay x.yaml",
        "./user.charm a --constraints nope=1",
        "./user.charm a --constraints mem=lots",
        "./user.charm a --to 'x y'",
        "./user.charm --to 0",
        "./user.charm a --to 9",
        "./user.charm a --to 0 --bind nope=alpha",
        "./user.charm a --to 0 --config nope=1",
        "./user.charm a --to 0 --config missing.yaml",
        "./user.charm a --to 0 --resource nope=./blob",
        "./user.charm a --to 0 --storage nope=1G",
        "./user.charm a --to 0 --constraints arch=arm64",
        "./newer.charm --to 0",
        "./side.charm a -n 2",
        "./side.charm a --constraints mem=1G",
    ):
        s.run(f"deploy {args}")


def unfit_charms(s):
    profile = {"config": {"boot.autostart": "true"}}
    old = {"manifest.yaml": "bases: []"}
    for name, options in {
        "assuming": {"assumes": [{"any-of": ["k8s-api", "juju >= 9"]}]},
        "profiled": {"files": {"lxd-profile.yaml": yaml.safe_dump(profile)}},
        "future": {"files": old, "series": ["jammy"], "min-juju-version": "9.0.0"},
        "foreign": {"files": manifest("22.04", architecture="s390x")},
    }.items():
        s.charm(name, **options)
        s.run(f"deploy ./{name}.charm --to 0")
