"""Clouds, regions and credentials, on the client and on the controller, and who may use them."""

OWN_CONTROLLER = True

CLOUDS = """
clouds:
  lab: {type: manual, auth-types: [empty], endpoint: 127.0.0.1}
  metal:
    type: maas
    description: Our rack
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    config: {extra-info: racked}
    regions:
      west: {}
      east: {endpoint: "http://127.0.0.1:9/east"}
"""
CREDENTIALS = """
credentials:
  lab:
    me: {auth-type: empty}
    other: {auth-type: empty}
  metal:
    one: {auth-type: oauth1, maas-oauth: "a:b:c"}
    two: {auth-type: oauth1, maas-oauth: "d:e:f"}
"""


def run_all(s, *lines):
    for line in lines:
        s.run(line)


def on_the_client(s):
    s.read("credentials --client", "none")
    run_all(
        s,
        "add-cloud metal -f clouds.yaml --client",
        "add-cloud lab clouds.yaml --client",
        "add-cloud metal -f changed.yaml --client",
        "add-cloud nowhere -f clouds.yaml --client",
        "add-cloud nowhere -f absent.yaml --client",
        "update-cloud metal -f clouds.yaml --client",
        "update-cloud metal --client",
        "add-credential metal -f credentials.yaml --client",
        "add-credential lab -f credentials.yaml --client",
        "add-credential nowhere -f credentials.yaml --client",
        "add-credential metal -f wrong.yaml --client",
        "update-credential metal one -f credentials.yaml --client",
        "update-credential metal three -f credentials.yaml --client",
    )
    for kind, good in [("credential", "two"), ("region", "EAST")]:
        for words in ("metal", f"metal {good}", "metal", "metal odd", "nowhere", "metal --reset"):
            s.run(f"default-{kind} {words}")
        s.do(f"default-{kind} metal {good}")
    for line in ("clouds", "show-cloud metal", "regions metal", "credentials", "credentials metal"):
        s.read(f"{line} --client")
    s.read("credentials metal --show-secrets --client")
    run_all(
        s,
        "show-credential --client",
        "show-credential metal one --show-secrets --client",
        "show-credential metal odd --client",
        "show-credential metal",
        "show-credential a b c",
        "show-cloud",
        "regions",
        "regions nowhere --client",
    )


def on_the_controller(s):
    run_all(
        s,
        "add-cloud metal -c site --force",
        "add-cloud metal -c site --force",
        "add-cloud lab -c site --force --credential me",
        "update-cloud metal -c site",
        "update-cloud metal -f clouds.yaml -c site",
        "add-credential metal -f credentials.yaml -c site",
        "update-credential metal one -c site",
    )
    for line in ("clouds -c site", "show-cloud metal -c site", "show-cloud metal", "regions metal"):
        s.read(line)
    s.read("credentials metal -c site")
    run_all(
        s,
        "show-cloud nowhere -c site",
        "regions nowhere -c site",
        "add-model far lab --credential me --no-switch",
        "show-credential lab me -c site",
        "show-credential metal one -c site --show-secrets",
        "show-credential metal odd -c site",
        "set-credential -m far lab other",
        "set-credential -m far lab other",
        "set-credential -m far lab odd",
        "set-credential -m far metal one",
        "set-credential -m far lab me",
        "remove-credential lab me -c site",
        "remove-cloud lab -c site",
    )


def access(s):
    users = [{"username": "ana", "password": "ana's password"}]
    s.do("add-user bob")
    s.scrub(r'"secret-key": "[^"]*"', '"secret-key": "<key>"')
    s.api("UserManager.AddUser", {"users": users}, on="controller")
    s.connect("ana")
    s.log_in("ana", "ana", "ana's password")
    lab = {"entities": [{"tag": "cloud-lab"}]}

    def look():
        s.api("Cloud.Clouds", on="ana")
        s.api("Cloud.Cloud", lab, on="ana")
        s.api("Cloud.CloudInfo", lab, on="ana")
        s.api("Cloud.ListCloudInfo", {"user-tag": "user-ana"}, on="ana")

    look()
    hers = {"name": "hers", "owner-tag": "user-ana", "cloud-tag": "cloud-lab"}
    s.api("ModelManager.CreateModel", hers, on="ana")
    s.api("Cloud.RemoveClouds", lab, on="ana")
    for words in [
        "",
        " ana",
        " ana add-model",
        " ana read lab",
        " ana add-model nowhere",
        " nobody add-model lab",
        " admin admin lab",
        " ana add-model lab",
        " ana add-model lab",
        " bob admin lab metal",
    ]:
        s.run(f"grant-cloud{words}")
    look()
    s.api("ModelManager.CreateModel", hers | {"owner-tag": "user-bob"}, on="ana")
    s.read("show-cloud lab -c site", "granted")
    for words in ("bob admin lab", "bob admin lab", "ana add-model lab", "ana add-model lab"):
        s.run(f"revoke-cloud {words}")
    s.run("show-cloud lab -c site", "revoked")


def play(s):
    # These differ from host to host, or are Juju's own prose.
    s.scrub(r"(?s)\nYou will need to add a credential.*", "\n")
    s.scrub(r"Only clouds with registered.*\nThere are more clouds.*\n", "")
    s.scrub(r"(?s)To (upload a credential|view all available clouds).*", "")
    for name, text in {
        "clouds": CLOUDS,
        "changed": CLOUDS.replace("Our rack", "Changed"),
        "credentials": CREDENTIALS,
        "wrong": "credentials: {metal: {odd: {auth-type: userpass}}}",
    }.items():
        (s.home / f"{name}.yaml").write_text(text)
    on_the_client(s)
    on_the_controller(s)
    access(s)
    for place in ("-c site", "--client"):
        for line in ("remove-credential metal one", "remove-cloud metal"):
            s.run(f"{line} {place}")
            s.run(f"{line} {place}")
    run_all(s, "remove-cloud localhost --client", "remove-credential nowhere one --client")
