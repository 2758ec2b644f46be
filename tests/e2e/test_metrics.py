"""/metrics: who may read it, and that its figures follow the model."""

import re

from support import REPO, processes, raw
from support.metrics import scrape

COMMITS = "geas_commit_duration_seconds_count"


def census(samples):
    """What there is any of, by kind and state."""
    found = {re.match(r'geas_entities\{kind="(.*)",state="(.*)"', k): v for k, v in samples.items()}
    return {match.groups(): count for match, count in found.items() if match and count}


def test_only_readers_of_the_controller_model_may_scrape(controller):
    def status(password):
        login = raw.basic_auth("user-scraper", password)
        return raw.fetch(controller, "GET", "/metrics", login).status

    with controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": "scraper", "password": "right"}]})
    assert raw.fetch(controller, "GET", "/metrics").status == 401
    assert status("right") == 401
    controller.run("grant", "scraper", "read", "controller")
    assert (status("wrong"), status("right")) == (401, 200)
    controller.run("revoke", "scraper", "read", "controller")
    assert status("right") == 401


def test_every_metric_is_documented(controller):
    names = {re.sub(r"(_bucket|_sum|_count)?(\{.*)?$", "", key) for key in scrape(controller)}
    assert names == set(re.findall(r"\| `(geas_\w+)", (REPO / "docs/metrics.md").read_text()))


def test_metrics_follow_the_model(private_model):
    model, controller = private_model, private_model.controller
    model.run("model-config", "automatically-retry-hooks=false")
    model.probe.fail("probe/1", "start")
    model.deploy("probe", "-n", "2")
    model.wait_for(
        lambda s: (
            s["applications"]["probe"]["units"]["probe/1"]["workload-status"]["current"] == "error"
        )
    )
    failing = scrape(controller)
    assert failing["geas_hook_failures_total"] == 1
    assert census(failing)["unit-agent", "error"] == 1

    model.probe.release("probe/1", "start")
    model.run("resolved", "probe/1")
    model.wait()
    settled = scrape(controller)
    assert settled['geas_connections{kind="agent"}'] == 2
    assert settled["geas_hook_failures_total"] == settled["geas_leader_elections_total"] == 1
    assert census(settled)["unit", "alive"] == census(settled)["unit-agent", "idle"] == 2
    assert ("unit-agent", "error") not in census(settled)

    with model.rpc() as rpc:
        serial = rpc.call("Geas.NextChange", {"since": 0})["serial"]
        rpc.send("Geas.NextChange", {"since": serial})
        rpc.call("Pinger.Ping")
        waiting = scrape(controller)
    assert waiting['geas_queue_depth{queue="parked"}'] == 1
    assert waiting[COMMITS] == settled[COMMITS] > 0
    requests = "geas_request_duration_seconds"
    assert waiting[f"{requests}_count"] >= settled[f"{requests}_count"] + 3
    assert waiting[f"{requests}_count"] == waiting[f'{requests}_bucket{{le="+Inf"}}']

    # What the feed has added up must be what a new controller counts.
    model.run("remove-unit", "probe/1", "--no-prompt")
    model.wait()
    followed = census(scrape(controller))
    assert followed["unit", "alive"] == 1
    processes.kill(controller.pid)
    model.wait()
    assert census(scrape(controller)) == followed
