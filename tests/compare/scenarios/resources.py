"""Resources from files and from the hub, and payloads."""

DECLARED = {
    "site": {"type": "file", "filename": "site.txt", "description": "The pages."},
    "extra": {"type": "file", "filename": "extra.bin"},
}

REFUSED = [
    "resources",
    "resources box other",
    "resources nope",
    "resources Bad_Name",
    "resources nope/0",
    "attach-resource",
    "attach-resource box",
    "attach-resource Bad_Name site=one.txt",
    "attach-resource nope site=one.txt",
    "attach-resource box site",
    "attach-resource box =one.txt",
    "attach-resource box site=",
    "attach-resource box nope=one.txt",
    "attach-resource box site=absent.txt",
    "attach-resource box site=one.zip",
    "deploy ./box b1 --to 0 --resource nope=one.txt",
    "deploy ./box b2 --to 0 --resource site=absent.txt",
]


def listings(s, application, label):
    for target in (application, f"{application}/0"):
        s.read(f"resources {target}", label)
        s.read(f"resources {target} --details", label)


def payloads(s):
    s.read("payloads", "none")
    s.do("exec --unit box/0 -- 'payload-register docker web 1a blue green'")
    s.read("payloads")
    s.do("exec --unit box/0 -- 'payload-register kvm vm 2b; payload-status-set vm 2b stopped'")
    for patterns in ("stopped", "BLUE", "vm nope", "nope"):
        s.run(f"payloads {patterns}")


def from_hub(s):
    first = s.hub.add_resource("shop", "site", b"first", "site.txt")
    s.hub.add_resource("shop", "site", b"second", "site.txt")
    s.hub.publish(s.charm("shop", resources={"site": DECLARED["site"]}), resources={"site": first})
    s.read("charm-resources shop")
    s.do("deploy ch:shop --to 0")
    s.settle()
    s.read("resources shop", "unfetched")
    s.do("exec --unit shop/0 -- resource-get site")
    s.read("resources shop --details", "fetched", formats=["json"])


def play(s):
    s.scrub(r"\d{4}-\d\d-\d\dT\d\d:\d\d(?![:\d])", "<minute>")
    s.machines(1)
    for name in ("one.txt", "two.txt", "one.zip"):
        (s.home / name).write_text(name)
    fetch = {"upgrade-charm": "resource-get site", "install": "resource-get site"}
    classes = {"web": {"type": "docker"}, "vm": {"type": "kvm"}}
    s.charm("box", scripts=fetch, resources=DECLARED, payloads=classes)
    s.charm("plain")
    s.do("deploy ./box --to 0 --resource site=one.txt")
    s.do("deploy ./plain --to 0")
    s.settle()

    listings(s, "box", "deployed")
    s.api("Resources.ListResources", {"entities": [{"tag": "application-box"}]})
    s.api("Resources.ListResources", {"entities": [{"tag": "application-nope"}]})
    s.api("Resources.ListResources", {"entities": [{"tag": "application-plain"}]})
    s.read("resources plain")
    s.read("resources plain/0")
    s.run("resources plain --details")
    s.run("resources box/9")

    s.run("attach-resource box site=two.txt")
    s.settle()
    s.read("resources box", "attached", formats=["json"])
    payloads(s)
    for line in REFUSED:
        s.run(line)
    from_hub(s)
