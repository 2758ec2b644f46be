"""The dashboard's page, in real browsers that check the controller's certificate."""

import json
import re
import signal
from pathlib import Path

import pytest

from support import eventually, processes
from support.chromium import Chromium
from support.cluster import Cluster, insist, own_controller
from support.firefox import Firefox

pytestmark = [
    pytest.mark.static,  # the page is the same in every build
    pytest.mark.xdist_group("dashboard"),
    pytest.mark.timeout(300),
]

MARKUP = "<img src=x onerror=alert(1)>"
CAUSE = "probe was told to fail"
PASSWORD = "pässword: +/"
PHONE, DESKTOP = (390, 800), (1440, 800)
LEGIBILITY = (Path(__file__).parent / "support/legibility.js").read_text()
GRAPH_FITS = """[document.querySelector("#viewport")].every(
  (pane) => pane.scrollWidth <= pane.clientWidth && pane.scrollHeight <= pane.clientHeight)"""
A_DAY_LATER = """{
  const [Real, day] = [Date, 24 * 3600 * 1000];
  Date = class extends Real {
    static now = () => Real.now() + day;
    constructor(time = Date.now()) { super(time); }
  };
}"""
# Keeps in `seen` each text that the element has, however briefly.
RECORD = """{
  const note = () => seen.add(document.querySelector(%s).textContent);
  window.seen = new Set();
  new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
  note();
}"""


@pytest.fixture(scope="module")
def chromium():
    with Chromium() as browser:
        yield browser


@pytest.fixture
def page(chromium):
    yield chromium
    chromium.leave()
    problems, chromium.problems = chromium.problems, []
    assert problems == []


def printed_by_the_command(model):
    printed = model.run("dashboard", "--no-browser").stdout
    return re.search(r"https://\S+", printed)[0], re.search(r"\b[0-9a-f]{64}\b", printed)[0]


def show(page, model, user="admin"):
    page.open(printed_by_the_command(model)[0])
    page.log_in(user, model.controller.password if user == "admin" else PASSWORD)
    page.wait_for("#link", "live")


def add_reader(model, user):
    with model.controller.rpc() as rpc:
        rpc.call("UserManager.AddUser", {"users": [{"username": user, "password": PASSWORD}]})
    model.controller.run("grant", user, "read", model.name)


def break_unit(model, unit):
    model.probe.fail(unit, "config-changed")
    model.run("config", unit.partition("/")[0], "text=broken")
    model.fails("wait")


def link_to(entity, within=".view:not([hidden])"):
    return f"{within} [data-show='{entity}']"


def holds(page, text):
    """Hidden or not."""
    return text in page.evaluate("document.body.textContent")


def await_focus(page, selector):
    page.wait_until(f"document.activeElement.matches({json.dumps(selector)})")


def bottom_of(page, selector):
    element = f"document.querySelector({json.dumps(selector)})"
    return page.evaluate(f"{element}.getBoundingClientRect().bottom")


def illegible(page):
    texts = page.evaluate(LEGIBILITY)
    assert len(texts) > 20
    return [
        (text, size, contrast) for text, size, contrast in texts if size < 11.9 or contrast < 4.5
    ]


def check_both_themes(page):
    for scheme in ("dark", "light"):
        page.prefer(scheme)
        page.wait_until(f"document.documentElement.dataset.theme === '{scheme}'")
        assert illegible(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def check_layout_of_a_large_star(page):
    """In one piece, it would be a column of 60 cards."""
    names = [f"n{number}" for number in range(61)]
    edges = [[name, "n0"] for name in names[1:]]
    asked = {"names": names, "edges": edges, "size": {"width": 200, "height": 100}, "aspect": 1.5}
    layout = page.evaluate(f"""import("/dashboard/graph.js").then(({{ startLayoutWorker }}) =>
      new Promise((done) => {{
        const worker = startLayoutWorker();
        worker.onmessage = ({{ data }}) => done({{ ...data, nodes: [...data.nodes.values()] }});
        worker.postMessage({json.dumps(asked)});
      }}))""")
    assert len({(node["x"], node["y"]) for node in layout["nodes"]}) == len(names)
    assert len(layout["edges"]) == len(edges)
    assert layout["height"] < 2 * layout["width"]


def test_firefox_checks_the_certificate_logs_in_and_tells_why_a_unit_fails(model):
    model.deploy("probe", "front")
    model.deploy("probe", "back", "--to", 0)
    model.run("integrate", "front:in", "back:out")
    model.wait()
    with Firefox() as page:
        page.open(*printed_by_the_command(model))
        page.log_in("admin", model.controller.password)
        page.wait_for("#link", "live")
        page.wait_for(".node.good", "back")
        page.wait_for("#edges path")

        break_unit(model, "back/0")
        page.wait_for(".node.bad", "back")
        page.enter(link_to("unit:back/0", "#pending"))
        page.wait_for("#reasons", CAUSE)
        page.wait_for("#history", 'hook failed: "config-changed"')
        page.wait_for("#log", CAUSE)


def test_the_page_follows_a_model_and_keeps_text_as_text(page, model):
    model.deploy("probe", "web")
    model.deploy("probe", "web-2nd", "--to", "lxd:0")
    model.run("integrate", "web:in", "web-2nd:out")
    model.wait()
    show(page, model)
    page.wait_for("#pending", "Settled")
    page.wait_for("#edges path")

    model.exec("web-2nd/0", "juju-log -l ERROR namesake")
    eventually(lambda: "namesake" in model.debug_log())
    model.exec("web/0", f"status-set blocked '{MARKUP}'; juju-log -l ERROR '{MARKUP}'")
    page.wait_for(".node.warn", MARKUP)
    page.enter(link_to("application:web"))
    page.wait_for("#log .bad", f"/0 {MARKUP}")
    assert not holds(page, "namesake")

    page.enter("#tabs a[href*=machines]")
    page.wait_for(".machine .machine .badge.good", "web-2nd/0")
    page.enter(link_to("unit:web/0"))
    page.wait_for("#history", MARKUP)
    page.wait_for("#log .bad", MARKUP)
    assert page.evaluate("document.querySelectorAll('img:not(.brand img)').length") == 0

    page.evaluate(A_DAY_LATER)
    eventually(lambda: all(re.search("[a-z]", time) for time in page.texts("time")), "dates")
    assert page.texts("#log time") and page.texts("#history time")
    check_layout_of_a_large_star(page)


def test_the_page_shows_a_saas_and_who_is_connected_to_an_offer(page, model):
    other = model.controller.add_model()
    try:
        for place, name in [(model, "web"), (other, "db")]:
            place.deploy("probe", name)
            place.run("offer", f"{name}:out")
        model.run("integrate", "web:in", f"{other.name}.db")
        other.run("consume", f"{model.name}.web")
        other.run("integrate", "db:in", "web")
        show(page, model)
        page.wait_for(".node.good", "SAAS")
        page.wait_for("#edges path")
        page.enter(link_to("application:web"))
        page.wait_for("#facts", "1/1 connected")
        assert not holds(page, "remote-")

        other.exec("db/0", "status-set blocked far-trouble")
        page.wait_for(".node.warn", "far-trouble")
        page.enter(link_to("application:db"))
        page.wait_for("#facts", f"admin/{other.name}.db")
        page.wait_for("#history", "far-trouble")
    finally:
        other.destroy()


def test_a_failing_unit_stays_red_and_reddens_its_application(page, model):
    model.deploy("probe", "db")
    model.wait()
    model.exec("db/0", "status-set --application active serving")
    show(page, model)
    page.wait_for(".node.good", "serving")

    break_unit(model, "db/0")
    page.wait_for(".node.bad", "db/0: hook failed")
    page.enter("#filter", "error")
    assert len(page.texts(".node.plain")) == 1 and not page.texts("#empty")
    page.enter("#filter", "blocked")
    page.wait_for("#empty", "Nothing matches")
    page.enter("#filter", " ")
    page.enter(link_to("application:db"))
    page.wait_for("#heading", "Its leader says active: serving")

    page.wait_for("#reasons", CAUSE)
    since = "document.querySelector('#reasons time').dateTime"
    first = page.evaluate(since)
    page.evaluate(RECORD % "'.node .badge'")
    model.probe.block("db/0", "config-changed")
    page.wait_for("#reasons", "is retrying its failed config-changed hook")
    page.wait_for(".node.bad", "trying it again")
    assert page.evaluate(since) == first and CAUSE in page.texts("#reasons")[0]
    assert page.evaluate("[...seen]") == ["error"]

    model.probe.release("db/0", "config-changed")
    page.wait_for(".node.good", "serving")


def test_a_rollout_tells_its_progress_and_then_how_and_when_it_ended(page, model):
    model.deploy("probe", "web", "-n", 2)
    model.wait()
    (leader,) = (name for name, unit in model.units().items() if unit.get("leader"))
    show(page, model)

    model.probe.block(leader, "config-changed")
    model.run("config", "web", "text=good", "--rolling", "--background")
    page.wait_for("#pending .rollout", f"unit {leader}")
    page.wait_for("#pending .rollout", "1 of 2 units done, and 1 in this batch")
    page.wait_for("#pending .chain", "Times out at")
    assert not holds(page, "Next try")
    assert "times out: in" in model.run("why").stdout
    model.probe.release(leader, "config-changed")
    page.wait_for("#pending .rollout", "completedChange 1 → 2 · ended at")

    model.probe.script("web", "config-changed", '[ "$(config-get text)" = good ]')
    model.fails("config", "web", "text=bad", "--rolling")
    page.wait_for("#pending .rollout", "undoneChange 2 → 3 · ended at")
    page.wait_for("#pending .rollout", "config-changed hook")
    page.wait_for("#pending", "Settled")
    assert not holds(page, "is in error")

    page.evaluate(A_DAY_LATER)
    eventually(lambda: not page.texts(".rollout"), "the old rollout to leave the panel")
    page.enter(link_to("application:web"))
    page.wait_for("#rollout", "undone")


def test_all_can_be_read_on_any_screen_and_reached_by_keyboard(page, model, make_charm):
    statuses = {"a": "active", "b": "blocked", "c": "waiting", "d": ""}
    model.run("add-machine")
    model.deploy("probe", "db", "--to", 0)
    show(page, model)
    page.wait_for(".node")
    page.enter("#zoom-in")
    page.enter("#zoom-fit")
    for name, status in statuses.items():
        start = f"status-set {status} words" if status else ":"
        model.deploy(make_charm(name, hooks={"start": start}), "--to", 0)
    model.wait()
    break_unit(model, "db/0")
    for tone in ("good", "warn", "busy", "idle", "bad"):
        page.wait_for(f".node.{tone}")
    page.wait_until(GRAPH_FITS)

    page.wait_for("#pending .chain", CAUSE)
    check_both_themes(page)
    page.resize(*PHONE)
    page.wait_until(GRAPH_FITS)
    check_both_themes(page)
    page.evaluate("scrollTo(0, 0)")
    assert bottom_of(page, "#pending .chain") < PHONE[1]

    page.enter(link_to("application:db"))
    page.wait_for("#reasons .chain", CAUSE)
    assert bottom_of(page, "#heading p") > 0 and bottom_of(page, "#reasons .chain") < PHONE[1]
    page.enter("#heading a")
    await_focus(page, link_to("application:db"))

    page.resize(*DESKTOP)
    for view in ("machines", "units"):
        page.enter(f"#tabs a[href*={view}]")
        page.enter(link_to("unit:db/0", f"#{view}"))
        page.wait_for("#log .bad")
        check_both_themes(page)
        page.press("Escape")
        await_focus(page, link_to("unit:db/0", f"#{view}"))
    page.enter(link_to("unit:db/0", "#pending"))
    await_focus(page, "#details")
    page.press("Escape")
    await_focus(page, link_to("unit:db/0", "#pending"))

    page.enter(link_to("unit:d/0"))
    model.run("remove-application", "d", "--no-prompt")
    page.wait_for("#heading", "It is not in this model")
    # The list of what is pending may link to it for a moment longer.
    page.press("Escape")
    page.wait_for("#pending .chain", CAUSE)
    page.wait_until(f"!document.querySelector({json.dumps(link_to('unit:d/0', '#pending'))})")
    await_focus(page, ":not(body)")
    page.evaluate("history.back()")
    await_focus(page, "#details")
    page.press("Escape")
    await_focus(page, "#tabs [aria-current]")

    model.run("add-unit", "a", "-n", 100, "--to", ",".join(["0"] * 100))
    page.wait_for("#more", "4 left")
    page.enter("#more")
    await_focus(page, "#units a")
    assert len(page.texts("#units a")) == 104 and not page.texts("#more")

    # WCAG's own borderline: this grey on white is 4.48 to 1.
    page.evaluate("document.querySelector('#account').style.color = '#777'")
    assert illegible(page) == [("admin", 14, pytest.approx(4.48, abs=0.01))]


def test_nothing_outlasts_the_users_access_and_the_page_says_why(page, private_model):
    model, controller = private_model, private_model.controller
    model.deploy("probe", "vault")
    model.wait()
    break_unit(model, "vault/0")
    add_reader(model, "wall")
    page.open(*printed_by_the_command(model))
    page.log_in("wall", "wrong")
    page.wait_for("#refusal", "invalid")
    page.log_in("wall", PASSWORD)
    page.enter("#tabs a[href*=units]")
    page.enter(link_to("unit:vault/0"))
    assert len(page.texts("#models a")) == 1

    def await_details():
        for part in ("#reasons", "#log"):
            page.wait_for(part, CAUSE)
        page.wait_for("#history", "hook failed")

    def await_notice(text):
        page.wait_for("#notice", text)
        assert not any(holds(page, secret) for secret in ("vault", CAUSE, "hook", model.uuid))
        eventually(lambda: not page.texts("#models a"), "the model to leave the list")

    await_details()
    controller.run("revoke", "wall", "read", model.name)
    await_notice(f"You have no access to the model {model.name}")
    controller.run("grant", "wall", "superuser")
    await_details()
    controller.run("revoke", "wall", "superuser")
    await_notice("You have no access")
    controller.run("grant", "wall", "read", model.name)
    await_details()
    controller.run("destroy-model", model.name, "--no-prompt", "--force", "--no-wait")
    await_notice(f"The model {model.name} has been destroyed")
    assert page.texts("#title") == [model.name]

    def await_logout(reason):
        page.wait_for("#refusal", reason)
        page.wait_until("document.readyState === 'complete'")

    def log_in(password):
        page.log_in("wall", password)
        page.wait_for("#notice", "This controller has no such model")

    controller.run("disable-user", "wall")
    await_logout('logged wall out: user "wall" is disabled')
    controller.run("enable-user", "wall")
    log_in(PASSWORD)
    with controller.rpc() as rpc:
        rpc.call("UserManager.SetPassword", {"changes": [{"tag": "user-wall", "password": "new"}]})
    await_logout("the password has changed")
    log_in("new")
    controller.run("remove-user", "wall", "--yes")
    await_logout("the user was removed")


def test_silence_is_noticed_and_costs_the_controller_no_write(page, private_model):
    model, controller = private_model, private_model.controller
    model.deploy("probe", "web")
    model.wait()
    model.exec("web/0", "juju-log -l ERROR first")
    show(page, model)
    page.wait_for(".node")
    bridge = page.bridge(controller.address)
    before_the_log = bridge.count()
    page.enter(link_to("application:web"))
    page.wait_for("#log", "first")
    page.evaluate(RECORD % "'#link'")

    def stored():
        paths = [*controller.directory.glob("state.db*"), *controller.directory.rglob("*.log")]
        kept = [p for p in paths if "machines" not in p.parts and not p.name.endswith("-shm")]
        return {path: path.stat().st_mtime_ns for path in kept}

    # The other connections are as quiet meanwhile, but they answer.
    bridge.silence(after=before_the_log)
    page.wait_for("#log-note", "does not answer")
    before = stored()
    eventually(lambda: page.texts("#log-note") in ([], [""]), "the log to be followed again")
    assert page.evaluate("[...seen]") == ["live"]

    bridge.silence()
    page.wait_for("#notice", "the controller does not answer. This is the model as it was at")
    page.wait_for("#link", "live")
    assert stored() == before and len(before) > 2

    processes.send_signal(controller.pid, signal.SIGSTOP)
    try:
        page.wait_for("#link", "offline")
        assert page.texts(".stale .node") and holds(page, "first")
        check_both_themes(page)
    finally:
        processes.send_signal(controller.pid, signal.SIGCONT)
    model.exec("web/0", "status-set blocked thawed; juju-log -l ERROR second")
    page.wait_for(".node", "thawed")
    page.wait_for("#log", "second")
    assert page.texts("#link") == ["live"] and page.texts("#log")[0].count("first") == 1


def test_the_page_outlives_a_failover_and_trusts_no_other_certificate(page, client):
    controller = own_controller(client)
    model = controller.model()
    model.deploy("probe", "web")
    model.wait()
    cluster = Cluster(controller)
    active, standby, other = cluster.await_whole()
    page.open(f"https://{standby.address}/dashboard#model={model.uuid}&show=application:web")
    page.log_in("admin", controller.password)
    page.wait_for(".node.good")
    page.evaluate(RECORD % "'#link'")

    active.crash()
    insist(model, "exec", "-u", "web/0", "--", "status-set blocked after; juju-log -l ERROR after")
    page.wait_for(".node.warn", "after")
    page.wait_for("#log", "after")
    assert page.evaluate("[...seen]") == ["live", "offline"] and not page.texts("#notice")
    assert printed_by_the_command(model)[0].split("/")[2] in (standby.address, other.address)

    # Each member has a certificate of its own, so this one stands for an impostor.
    bridge = page.bridge(standby.address)
    bridge.target = other.address
    bridge.cut()
    page.wait_for("#notice", "does not answer")
    page.wait_for("#notice", "geas dashboard opens another")
    assert not page.visit(f"https://{standby.address}/dashboard/")
