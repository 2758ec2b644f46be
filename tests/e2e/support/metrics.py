"""Reads /metrics, and holds it to Prometheus's text format."""

import re

from . import raw
from .controller import Controller

SAMPLE = re.compile(r'(?P<key>(?P<name>[a-z_]+)(\{[a-z]+="[^"\\]*"(,[a-z]+="[^"\\]*")*\})?) (\S+)')


def scrape(controller: Controller) -> dict[str, float]:
    """Values by name and labels, as written: `geas_connections{kind="agent"}`."""
    login = raw.basic_auth("user-admin", controller.password)
    reply = raw.fetch(controller, "GET", "/metrics", login)
    assert reply.status == 200, reply.body
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")

    family = ""
    samples: dict[str, float] = {}
    for line in reply.body.decode().splitlines():
        if line.startswith("# TYPE "):
            family = line.split()[2]
        elif not line.startswith("# HELP "):
            sample = SAMPLE.fullmatch(line)
            assert sample and sample["key"] not in samples, line
            assert sample["name"].removeprefix(family) in ("", "_bucket", "_sum", "_count"), line
            samples[sample["key"]] = float(line.split()[-1])
    return samples
