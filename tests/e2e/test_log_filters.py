"""debug-log's choice of an application, among others whose names begin with its own."""

from support import eventually


def test_an_application_stands_for_its_own_units_only(model, make_charm):
    charm = make_charm(hooks={"install": 'juju-log -l ERROR "from $JUJU_UNIT_NAME"'})
    model.deploy(charm, "web")
    for name in ("web-2nd", "web-cache"):
        model.deploy(charm, name, "--to", 0)

    def sources(*filters):
        lines = model.debug_log("--level", "ERROR", *filters).splitlines()
        return sorted(line.split()[-1] for line in lines)

    eventually(lambda: sources("--include", "unit-web-*") == ["web-2nd/0", "web-cache/0", "web/0"])
    assert sources("--include", "web") == sources("--include", "web/*") == ["web/0"]
    assert sources("--exclude", "web") == ["web-2nd/0", "web-cache/0"]
    assert sources("--include", "web", "--include", "web-2nd") == ["web-2nd/0", "web/0"]
