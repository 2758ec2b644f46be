"""The settings of models and controllers: listings, types, checks and defaults."""

OWN_CONTROLLER = True

REFUSED = [
    "development=maybe",
    "net-bond-reconfigure-delay=soon",
    "num-provision-workers=101",
    "num-container-provision-workers=26",
    "provisioner-harvest-mode=some",
    "firewall-mode=global",
    "firewall-mode=odd",
    "max-status-history-age=soon",
    "max-status-history-size=big",
    "max-action-results-age=5",
    "max-action-results-size=-1",
    "update-status-hook-interval=soon",
    "egress-subnets=10.0.0.1",
    "egress-subnets=0.0.0.0/0",
    "ssh-allow=here",
    "saas-ingress-allow=",
    "fan-config=wide",
    "container-networking-method=odd",
    "container-networking-method=fan",
    "container-inherit-properties=ca-certs,odd",
    "logging-output=paper",
    "logging-config=unit=LOUD",
    "resource-tags=a",
    "resource-tags=juju-a=1",
    "default-base=ubuntu",
    "default-series=odd",
    "default-series=focal default-base=ubuntu@22.04",
    "default-space=nowhere",
    "default-space=A!",
    "secret-backend=",
    "secret-backend=vault",
    "logforward-enabled=true",
    "cloudinit-userdata='users: []'",
    "name=other",
    "type=lxd",
    "agent-version=1.0.0",
    "api-port=1",
    "admin-secret=x",
    "--reset agent-version",
    "--reset a=b",
    "a=1 a=2",
    "a=1 --reset a",
    "a b",
    "a b=1",
    "a --reset b",
    "=1",
    "nonsense",
]
# What 3.6.100 let a model change, and Juju does not.
STILL_ALLOWED = ["mode=odd", "default-base=ubuntu@12.10", "http-proxy=a juju-http-proxy=b"]


def model_config(s):
    s.read("model-config")
    for key in ("development", "num-provision-workers", "resource-tags", "backup-dir", "no-proxy"):
        s.read(f"model-config {key}")
    for words in REFUSED + STILL_ALLOWED:
        s.run(f"model-config {words}")
    s.do("model-config --reset mode,default-base,http-proxy,juju-http-proxy,default-space")

    for words, key in [
        ("default-series=focal", "default-base"),
        ("default-base=ubuntu@22.04", "default-series"),
        ("--reset default-series", "default-base"),
        ("test-mode=true", "test-mode"),
        ("test-mode=false", "test-mode"),
        ("egress-subnets=10.0.0.0/8", "egress-subnets"),
        ("update-status-hook-interval=10s", "update-status-hook-interval"),
        ("extra-info=5", "extra-info"),
        ("num-provision-workers=3", "num-provision-workers"),
        ("'resource-tags=b=2 a=1'", "resource-tags"),
        ("our-team=blue", "our-team"),
    ]:
        s.run(f"model-config {words}")
        s.read(f"model-config {key}", words)
    s.run("model-config --reset our-team")
    s.run("model-config --reset our-team", "again")
    s.run("model-config --file -", stdin="test-mode: yes\nmax-status-history-age: 1h\n")
    s.read("model-config test-mode", "from a file")
    s.api("ModelConfig.ModelSet", {"config": {"development": 1.5}})
    s.api("ModelConfig.ModelUnset", {"keys": ["default-series", "nonsense"]})


def model_defaults(s):
    s.read("model-defaults")
    for words in [
        "test-mode=true ftp-proxy=x",
        "test-mode=maybe",
        "agent-version=1.0.0",
        "our-team=blue",
        "nonsense",
        "--region nowhere",
        "--cloud nowhere",
        "--cloud manual --region manual/x",
    ]:
        s.run(f"model-defaults {words}")
    s.read("model-defaults test-mode")
    s.read("model-defaults our-team")
    s.do("model-config --reset ftp-proxy")
    s.read("model-config ftp-proxy", "inherited")
    s.run("model-defaults --reset test-mode,ftp-proxy,our-team")
    s.read("model-defaults test-mode", "reset")


def controller_config(s):
    s.scrub(r"(metering-url\W+)http[\w:/.]+", r"\1<url>")
    s.read("controller-config")
    for key in ("api-port", "auditing-enabled", "audit-log-exclude-methods", "ca-cert"):
        s.read(f"controller-config {key}")
    for words in [
        "nonsense",
        "nonsense=1",
        "api-port=1 state-port=2",
        "api-port=1 --ignore-read-only-fields",
        "auditing-enabled=maybe",
        "audit-log-exclude-methods=[Odd]",
        "audit-log-exclude-methods=Odd",
        "audit-log-max-backups=-1",
        "audit-log-max-backups=10",
        "audit-log-max-backups=5",
        "audit-log-max-size=big",
        "agent-logfile-max-size=0",
        "agent-logfile-max-backups=-1",
        "agent-ratelimit-max=-1",
        "agent-ratelimit-rate=2m",
        "application-resource-download-limit=-1",
        "max-charm-state-size=-1",
        "max-debug-log-duration=0s",
        "max-debug-log-duration=soon",
        "model-logs-size=0",
        "mongo-memory-profile=odd",
        "a b",
        "auditing-enabled=false 'audit-log-exclude-methods=[Action.Run, ReadOnlyMethods]'",
    ]:
        s.run(f"controller-config {words}")
    s.read("controller-config auditing-enabled", "changed")
    s.read("controller-config audit-log-exclude-methods", "changed")
    for config in ({"api-port": 1}, {"nonsense": 1}, {"auditing-enabled": True}):
        s.api("Controller.ConfigSet", {"config": config}, on="controller")


def play(s):
    model_config(s)
    model_defaults(s)
    controller_config(s)
    for words in ("", " mem=2G cores=2 tags=a,b", " mem=lots", " colour=blue", " mem="):
        s.run(f"set-model-constraints{words}")
        s.read("model-constraints", words.strip())
