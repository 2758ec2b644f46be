"""Offers as commands show them with running units, and a client that knows two controllers."""

import pytest
import yaml

from support import Controller, eventually
from support.database import files_holding
from support.metrics import scrape

# In the manner of an observability stack: the bundle is shared, and the overlay is one site's.
STACK = """\
applications:
  metrics: {charm: ./probe, num_units: 1, to: ["0"]}
  logs: {charm: ./probe}
machines: {"0": {}}
relations: [[logs:in, metrics:out]]
"""
OVERLAY = """\
applications:
  metrics:
    offers:
      metrics-remote-write:
        endpoints:
          - out
  logs:
    offers:
      logs-logging: {endpoints: [out, in]}
"""


def test_an_overlays_offers_are_consumed_shown_and_exported(model, make_charm, tmp_path):
    hooks = {"start": "status-set active ready", "out-relation-joined": "relation-set to=you"}
    make_charm("probe", hooks=hooks, provides={"out": "probe"}, requires={"in": "probe"})
    (tmp_path / "stack.yaml").write_text(STACK)
    (tmp_path / "offers.yaml").write_text(OVERLAY)
    bundle = [tmp_path / "stack.yaml", "--overlay", tmp_path / "offers.yaml"]
    stack = model.controller.add_model()
    try:
        stack.run("deploy", *bundle)
        url = f"admin/{stack.name}.metrics-remote-write"
        model.deploy("probe", "web")
        model.run("integrate", "web", url)
        model.wait()
        stack.wait()

        saas = model.status()["application-endpoints"]["metrics-remote-write"]
        assert saas["application-status"]["message"] == "ready"
        assert stack.status()["offers"]["metrics-remote-write"]["active-connected-count"] == 1
        (relation,) = model.json("show-unit", "web/0", "--endpoint", "in")["web/0"]["relation-info"]
        assert relation["cross-model"]
        assert relation["related-units"]["metrics-remote-write/0"]["data"]["to"] == "you"

        assert stack.json("diff-bundle", *bundle) == {}
        stack.run("apply", *bundle, "--prune", "--dry-run", "--exit-code")
        exported, overlay = yaml.safe_load_all(stack.run("export-bundle").stdout)
        assert exported["relations"] == [["logs:in", "metrics:out"]]
        assert overlay["applications"]["logs"]["offers"] == {
            "logs-logging": {"endpoints": ["in", "out"], "acl": {"admin": "admin"}}
        }

        assert url in model.run("completion", "--for", "--", "consume", "").stdout.split()
        completed = model.run("completion", "--for", "--", "remove-saas", "").stdout
        assert completed.split() == ["metrics-remote-write"]
    finally:
        stack.destroy()


@pytest.mark.static
def test_a_bundle_names_an_offer_of_another_controller(client, make_charm, tmp_path):
    far, near = Controller(client, "far").model(), Controller(client, "near").model()
    charm = make_charm(provides={"out": "probe"}, requires={"in": "probe"})
    far.deploy(charm, "db")
    far.run("offer", "db:out")
    assert list(near.json("find-offers", "far:")) == ["far:admin/default.db"]

    site = tmp_path / "site.yaml"
    site.write_text(
        "saas: {db: {url: 'far:default.db'}}\n"
        "applications: {web: {charm: ./tiny}}\n"
        "relations: [[web:in, db:out]]\n"
    )
    assert "consume offer db at far:default.db" in near.run("deploy", site, "--dry-run").stdout
    assert "application-endpoints" not in near.status()
    near.run("deploy", site)
    assert near.status()["application-endpoints"]["db"]["url"] == "far:admin/default.db"

    with far.controller.rpc() as rpc:
        asked = {"offer-urls": {"offer-urls": ["default.db"], "bakery-version": 3}}
        (details,) = rpc.call("ApplicationOffers.GetConsumeDetails", asked)["results"]
    assert files_holding(near.controller.directory, details["macaroon"]["s64"]) == set()

    eventually(lambda: "connections" in far.json("offers")["db"], "the relation to be registered")
    for model, kinds in [(far, ["offer", "consumer", "application"]), (near, ["saas"])]:
        samples = scrape(model.controller)
        assert {samples[f'geas_entities{{kind="{kind}",state="alive"}}'] for kind in kinds} == {1}

    # What the model has already needs nobody else.
    far.controller.run("stop-controller", "far")
    assert "No changes to apply." in near.run("deploy", site).stderr
    assert "is not running" in near.fails("consume", "far:default.db", "again").stderr
    eventually(lambda: "last error" in near.run("status").stdout, "the saas to say why it waits")
