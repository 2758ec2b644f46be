"""Offers between two models of one controller. No application has a unit, so no hook runs."""

import json

from support import eventually

REFUSED = [
    "offer",
    "offer {m}.nope:db",
    "offer {m}.b:nope",
    "offer {m}.b:db Bad",
    "offer {m}.b:host",
    "offer {m}.b:web bdb",
    "offers a b",
    "find-offers --interface nope",
    "find-offers nope",
    "show-offer",
    "show-offer {m}.nope",
    "show-offer {m}.bdb:db",
    "consume -m {m}c",
    "consume -m {m}c {m}",
    "consume -m {m}c {m}.nope",
    "consume -m {m}c nope.bdb",
    "consume -m {m}c {m}.bdb c",
    "consume -m {m}c {m}.bdb Bad",
    "integrate -m {m}c c:backend bdb --via 0.0.0.0/0",
    "integrate -m {m}c c:db bdb",
    "integrate -m {m}c c:backend d:db --via 10.0.0.0/8",
    "integrate -m {m}c bdb other",
    "deploy -m {m}c ./b bdb",
    "remove-offer {m}.bdb",
    "remove-offer nope.bdb",
    "remove-application b --no-prompt",
    "remove-saas -m {m}c bdb --no-wait",
    "suspend-relation",
    "suspend-relation 9",
    "suspend-relation -m {m}c 0",
    "grant {m}u write {m}.bdb",
    "grant {m}u read {m}.bdb",
    "grant {m}u read {m}.nope",
    "grant nobody read {m}.bdb",
    "revoke {m}u read {m}.both",
]


def connections(s):
    return [c["status"]["current"] for c in s.json("offers bdb")["bdb"].get("connections", [])]


def listings(s):
    m = s.model
    s.read("offers", formats=["json", "yaml", "summary"])
    s.read(f"find-offers {m}.bdb")
    s.read("show-offer bdb")
    for flags in ("--active-only", "--interface http", f"--allowed-consumer {m}u"):
        s.run(f"offers {flags}")
    urls = {"offer-urls": [f"{m}.bdb", f"{m}.nope"]}
    s.api("ApplicationOffers.ApplicationOffers", {"offer-urls": [f"{m}.nope"]}, on="controller")
    s.api("ApplicationOffers.RemoteApplicationInfo", urls, on="controller")
    s.api("ApplicationOffers.ListApplicationOffers", {"Filters": []}, on="controller")
    nothing = {"Filters": [{"model-name": m, "offer-name": "nope"}]}
    s.api("ApplicationOffers.ListApplicationOffers", nothing, on="controller")
    status = s.json(f"status -m {m}c")
    for saas in status["application-endpoints"].values():
        del saas["application-status"]  # Juju's follows later
    s.note("saas", reply=json.dumps(status["application-endpoints"], sort_keys=True))
    s.note("offers", reply=json.dumps(s.json("status")["offers"], sort_keys=True))


def play(s):
    m = s.model
    host = {"interface": "logs", "scope": "container"}
    s.charm("b", provides={"db": "sql", "web": "http", "host": host}, requires={"backend": "sql"})
    applications = {name: {"charm": "./b"} for name in ("b", "c", "d")}
    for file, names in [("offering.yaml", "b"), ("consuming.yaml", "cd")]:
        bundle = {"applications": {name: applications[name] for name in names}}
        (s.home / file).write_text(json.dumps(bundle | {"default-base": "ubuntu@22.04"}))
    s.do(f"add-user {m}u")
    s.do(f"add-model {m}c --no-switch")
    try:
        s.do("deploy ./offering.yaml")
        s.do(f"deploy -m {m}c ./consuming.yaml")
        s.run("offer b:db bdb")
        s.run(f"offer {m}.b:web,db both")
        s.run(f"grant {m}u consume {m}.bdb")
        s.run(f"consume -m {m}c {m}.both other")
        s.run(f"integrate -m {m}c c:backend admin/{m}.bdb")
        eventually(lambda: connections(s), "the relation to reach the offer")
        listings(s)
        for line in REFUSED:
            s.run(line.format(m=m))
        s.run(f"revoke {m}u consume {m}.bdb")
        s.run("show-offer bdb --format yaml", "revoked")
        s.run(f"remove-saas -m {m}c other")
        s.run("remove-offer both")
        s.run("remove-offer bdb --force -y")
        s.run("offers", "none")
    finally:
        s.do(f"destroy-model {m}c --no-prompt --force --no-wait --timeout 1s", check=False)
        s.do(f"remove-user {m}u --yes", check=False)
