"""expose and unexpose."""

EVERYONE = {"expose-to-cidrs": ["0.0.0.0/0", "::/0"]}


def settings(model):
    """Status, show-application and the watcher must agree."""
    shown = model.json("show-application", "site")["site"]
    with model.rpc() as rpc:
        watcher = rpc.call("Client.WatchAll")["watcher-id"]
        deltas = rpc.call("AllWatcher.Next", id=watcher)["deltas"]
    (watched,) = [entity for kind, _, entity in deltas if kind == "application"]
    endpoints = shown.get("exposed-endpoints", {})
    in_status = model.status()["applications"]["site"]["exposed"]
    assert shown["exposed"] == watched["exposed"] == in_status == bool(endpoints)
    return endpoints


def test_settings_merge_by_endpoint_and_a_mistake_changes_nothing(model, make_charm):
    provides = {"www": {"interface": "http"}, "admin": {"interface": "http"}}
    model.deploy(make_charm("site", provides=provides), "--expose")
    assert settings(model) == {"": EVERYONE}

    limits = ("--to-cidrs", "10.1.0.0/16,fd00::/8,10.1.0.0/16", "--to-spaces", "alpha")
    assert "not enforced" in model.run("expose", "site", "--endpoints", "admin", *limits).stderr
    admin = {"expose-to-cidrs": ["10.1.0.0/16", "fd00::/8"], "expose-to-spaces": ["alpha"]}
    for args, complaint in [
        (("expose", "site", "--endpoints", "www,admn"), 'endpoint "admn" not found'),
        (("expose", "site", "--to-cidrs", "10.0.0.0/33"), '"10.0.0.0/33" as a CIDR'),
        (("expose", "site", "--to-cidrs", "10.0.0.1"), '"10.0.0.1" as a CIDR'),
        (("expose", "site", "--to-spaces", "dmz"), 'space "dmz" not found'),
        (("unexpose", "site", "--endpoints", "admin,www"), 'endpoint "www" is not exposed'),
        (("expose", "nothing"), 'application "nothing" not found'),
    ]:
        assert complaint in model.fails(*args).stderr
    assert settings(model) == {"": EVERYONE, "admin": admin}

    model.run("unexpose", "site")
    assert settings(model) == {}
    model.run("expose", "site", "--endpoints", "www,admin")
    model.run("unexpose", "site", "--endpoints", "www")
    assert settings(model) == {"admin": EVERYONE}
    model.run("unexpose", "site", "--endpoints", "admin")
    assert settings(model) == {}
