"""Deploying, exporting and comparing bundles."""

OPTIONS = {
    "text": {"type": "string", "default": "hi", "description": "Text"},
    "count": {"type": "int", "default": 1, "description": "A number"},
    "unset": {"type": "string", "description": "Nothing"},
}
SITE = """
default-base: ubuntu@22.04
applications:
  web:
    charm: ./web.charm
    num_units: 1
    to: ["0"]
    expose: true
    options: {text: there, count: 3}
    annotations: {x: "1"}
    constraints: mem=1G cores=1
    bindings: {"": alpha}
    storage: {data: "rootfs,1,10M"}
  user: {charm: user, channel: stable, num_units: 1, to: ["0"], trust: true}
  side: {charm: ./side.charm}
machines:
  "0": {}
relations:
  - [web:site, user:site]
  - [side:host, web:juju-info]
"""
OVERLAY = "applications: {user: {exposed-endpoints: {site: {expose-to-cidrs: [10.0.0.0/8]}}}}"
OTHER = """
series: jammy
applications:
  user:
    charm: user
    channel: latest/edge
    revision: 5
    num_units: 2
    constraints: arch=amd64 cores=2
    annotations: {y: "2"}
  more: {charm: shop}
relations:
  - [user:site, more:site]
"""
FAULTY = {
    "empty": "{}",
    "services": "services: {user: {charm: user}}",
    "no-charm": "applications: {a: {num_units: 1}}",
    "no-machine": "applications: {a: {charm: user, num_units: 1, to: ['7']}}",
    "no-application": "applications: {a: {charm: user}}\nrelations: [[a, b]]",
    "no-such-charm": "applications: {a: {charm: nope}}",
}


def play(s):
    s.machines(1)
    s.scrub(r"WARNING series are being deprecated.*\n", "")
    s.charm(
        "web", options=OPTIONS, provides={"site": "http"}, storage={"data": {"type": "filesystem"}}
    )
    s.charm(
        "side",
        subordinate=True,
        requires={"host": {"interface": "juju-info", "scope": "container"}},
    )
    s.hub.publish(s.charm("user", requires={"site": "http"}), architecture="amd64")
    (s.home / "user").rename(s.home / "user.source")
    for name, text in {"site": SITE, "overlay": OVERLAY, "other": OTHER, **FAULTY}.items():
        (s.home / f"{name}.yaml").write_text(text)

    s.run("export-bundle", "with nothing")
    s.run("diff-bundle ./other.yaml", "with nothing")
    deploy = "deploy ./site.yaml --map-machines existing --overlay overlay.yaml"
    s.run(deploy)
    s.run(f"{deploy} --trust --dry-run")
    s.run(f"{deploy} --trust")
    s.settle()

    s.run("export-bundle")
    s.run("export-bundle --include-charm-defaults --include-series")
    s.run("export-bundle --filename exported.yaml")
    s.run("export-bundle extra")
    s.run("diff-bundle ./other.yaml --annotations")
    s.run("diff-bundle ./exported.yaml")
    s.run("deploy ./exported.yaml --map-machines existing --trust")

    (s.home / "change.yaml").write_text(
        "applications: {user: {charm: user, num_units: 2, to: ['0', '0'], constraints: mem=2G}}\n"
        "machines: {'0': {}}"
    )
    s.run("deploy ./change.yaml --map-machines existing")
    for name in FAULTY:
        s.run(f"deploy ./{name}.yaml")
    for line in (
        "deploy ./site.yaml --to 0 --config a=1",
        "deploy ./site.yaml --map-machines nonsense",
        "deploy ./site.yaml --overlay missing.yaml",
        "deploy ./missing.yaml",
        "diff-bundle",
        "diff-bundle ./missing.yaml",
        "diff-bundle user",
    ):
        s.run(line)
