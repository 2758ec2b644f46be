"""Measures the dashboard in Chromium, on a model of 200 applications and 5,000 units."""

import argparse
import itertools
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from support.chromium import Chromium

from .measure import describe_machine
from .scale.fleet import Site, running_fleet
from .scale.shapes import LARGE, Shape

STACKS = 25
STACK = Shape(
    machines=60,
    applications={
        "web": ("client", range(60)),
        "worker": ("client", range(60)),
        "db": ("cluster", range(3)),
        "cache": ("cluster", range(3, 6)),
        "queue": ("cluster", range(6, 9)),
        "search": ("cluster", range(9, 10)),
        "proxy": ("proxy", range(10, 12)),
    },
    relations=LARGE.relations,
    monitored=LARGE.monitored,
)
APPLICATIONS = STACKS * (len(STACK.applications) + 1)
VIEWS = ["applications", "units", "machines"]
REPEATS = 7
ZOOM_STEPS = 4  # from the whole graph to cards of about their own size
WATCHED_SECONDS = 10

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
GRAPH_DRAWN = f"""new Promise((done) => {{
  const look = () => document.querySelectorAll(".node").length === {APPLICATIONS}
    ? done() : setTimeout(look, 10);
  look();
}})"""
# Scrolls the visible view to and fro on every frame, and gives the time between frames.
SCROLL = f"""new Promise((done) => {{
  const view = document.querySelector(".view:not([hidden])");
  const pane = view.querySelector("#viewport") ?? view;
  const times = [];
  requestAnimationFrame(function frame(now) {{
    times.push(now);
    pane.scrollTop = Math.abs(((now - times[0]) % 2000) - 1000);
    if (now - times[0] < {WATCHED_SECONDS * 1000}) requestAnimationFrame(frame);
    else done(times.slice(1).map((time, i) => time - times[i]));
  }});
}})"""


def deploy(site: Site) -> None:
    """Every proxy also serves the first stack, so that the graph is one piece."""
    site.grow(STACK, STACKS)
    for stack in site.stacks[1:]:
        endpoints = [stack.name("proxy"), site.stacks[0].name("web")]
        site.rpc.call("Application.AddRelation", {"endpoints": endpoints})
    site.settle()


@contextmanager
def changing(site: Site) -> Iterator[None]:
    """Four times a second, all 60 units of one application get a new status."""
    stop = threading.Event()

    def change() -> None:
        for stack in itertools.cycle(site.stacks):
            if stop.wait(0.25):
                return
            item = {"application": stack.name("worker"), "config": {"text": f"{time.time():.2f}"}}
            site.bulk("Application.SetConfigs", "Args", [item])

    thread = threading.Thread(target=change)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    site.settle()


def metric(page: Chromium, name: str) -> float:
    metrics = page.call("Performance.getMetrics")["metrics"]
    return next(float(entry["value"]) for entry in metrics if entry["name"] == name)


def timed(page: Chromium, action: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds until its result is painted, and of the page's own thread."""
    began, busy = time.perf_counter(), metric(page, "ThreadTime")
    action()
    page.evaluate(PAINTED)
    return 1000 * (time.perf_counter() - began), 1000 * (metric(page, "ThreadTime") - busy)


def show_view(page: Chromium, view: str) -> None:
    page.evaluate(f"document.querySelector('#tabs a[href$={view}]').click()")
    page.evaluate(PAINTED)


def log_in(page: Chromium, site: Site) -> tuple[float, float]:
    controller = site.fleet.controller
    page.open(f"https://{controller.address}/dashboard#model={site.uuid}")
    page.call("Performance.enable")
    page.enter("#user", "admin")

    def enter() -> None:
        page.enter("#password", controller.password)
        page.evaluate(GRAPH_DRAWN)

    return timed(page, enter)


def interactions(page: Chromium) -> Iterator[tuple[str, tuple[float, float]]]:
    def script(text: str) -> Callable[[], object]:
        return lambda: page.evaluate(text)

    def tab(view: str) -> Callable[[], object]:
        return script(f"document.querySelector('#tabs a[href$={view}]').click()")

    def typing(text: str) -> Callable[[], object]:
        field = "document.querySelector('#filter')"
        return script(f"{field}.value = '{text}'; {field}.dispatchEvent(new Event('input'))")

    steps = [
        ("Open an application", script("document.querySelector('.node').click()")),
        ("", lambda: page.press("Escape")),
        ("Zoom the graph", script("document.querySelector('#zoom-in').click()")),
        ("", script("document.querySelector('#zoom-out').click()")),
        ("Go to Units", tab("units")),
        ("Filter the units", typing("s7-")),
        ("", typing("")),
        ("Go to Machines", tab("machines")),
        ("Go to Applications", tab("applications")),
    ]
    rounds = [[timed(page, action) for _, action in steps] for _ in range(REPEATS)]
    for (title, _), runs in zip(steps, zip(*rounds, strict=True), strict=True):
        if title:
            took, busy = zip(*runs, strict=True)
            yield title, (statistics.median(took), statistics.median(busy))


def scrolling(page: Chromium) -> str:
    before = metric(page, "ThreadTime")
    gaps = sorted(page.evaluate(SCROLL))
    busy = 1000 * (metric(page, "ThreadTime") - before) / len(gaps)
    slow = gaps[len(gaps) * 99 // 100]
    return f"{1000 * len(gaps) / sum(gaps):.0f} | {slow:.0f} ms | {busy:.1f} ms"


def take_screenshots(page: Chromium, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    screens = {"phone": (390, 800), "dark": (1920, 1080), "light": (1440, 800)}
    for name, size in screens.items():
        page.resize(*size)
        page.prefer("dark" if name == "dark" else "light")
        for view in VIEWS:
            show_view(page, view)
            page.evaluate(PAINTED)
            page.screenshot(directory / f"{name}-{view}.png")


def measure(page: Chromium, site: Site, arrival: tuple[float, float]) -> None:
    print("| Until it is painted | Elapsed | The page's thread |\n|---|--:|--:|")
    for title, (took, busy) in [("Log in", arrival), *interactions(page)]:
        print(f"| {title} | {took:,.0f} ms | {busy:,.0f} ms |")

    print("\n| Scrolling | Frames a second | 99th percentile | The page's thread, a frame |")
    print("|---|--:|--:|--:|")
    for _ in range(ZOOM_STEPS):
        page.evaluate("document.querySelector('#zoom-in').click()")
    for view in VIEWS:
        show_view(page, view)
        print(f"| {view.title()}, settled | {scrolling(page)} |")
        with changing(site):
            print(f"| {view.title()}, changing | {scrolling(page)} |")
    page.call("HeapProfiler.collectGarbage")
    print(f"\nScript heap: {metric(page, 'JSHeapUsedSize') / 1e6:.0f} MB. {describe_machine()}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.dashboard", description=__doc__)
    parser.add_argument("--screenshots", type=Path, metavar="DIRECTORY")
    arguments = parser.parse_args()

    with running_fleet() as fleet, Chromium() as page:
        site = Site(fleet, "large")
        deploy(site)
        arrival = log_in(page, site)
        if arguments.screenshots:
            take_screenshots(page, arguments.screenshots)
        measure(page, site, arrival)
        if page.problems:
            raise RuntimeError(f"the page reported {page.problems}")


if __name__ == "__main__":
    main()
