"""Prints a path that runs pip: the base's own, or a wheel from where pip itself would look.

Few images have pip, and fetching it from the index takes a tenth of the time that apt does.
This runs on the base's Python, which may be as old as 3.8.
"""

from __future__ import annotations

import hashlib
import html
import os
import re
import ssl
import sys
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

OLDEST = (22, 3)  # the first with --python
PASSWORDS = urllib.request.HTTPPasswordMgrWithPriorAuth()


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version))


def setting(name: str) -> list[str]:
    return os.environ.get(f"PIP_{name}", "").split()


def without_password(url: str) -> str:
    parts = urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2])
    if parts.username:
        user, password = unquote(parts.username), unquote(parts.password or "")
        site = f"{bare.scheme}://{bare.netloc}/"
        PASSWORDS.add_password(None, site, user, password, is_authenticated=True)
    return bare.geturl()


def fetch(url: str) -> tuple[str, bytes]:
    context = ssl.create_default_context(cafile=os.environ.get("PIP_CERT"))
    if {urlsplit(url).hostname, urlsplit(url).netloc} & set(setting("TRUSTED_HOST")):
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    handlers = [
        urllib.request.HTTPSHandler(context=context),
        urllib.request.HTTPBasicAuthHandler(PASSWORDS),
    ]
    for proxy in setting("PROXY"):
        handlers.append(urllib.request.ProxyHandler({"http": proxy, "https": proxy}))
    with urllib.request.build_opener(*handlers).open(url, timeout=30) as reply:
        return reply.url, reply.read()


def links(place: str) -> Iterator[str]:
    if "://" not in place or place.startswith("file:"):
        yield from (path.resolve().as_uri() for path in Path(urlsplit(place).path).glob("*.whl"))
        return
    url, page = fetch(place)
    for anchor in re.findall(r"<a\s[^>]*>", page.decode()):
        target = re.search(r"""href=["']?([^"'\s>]+)""", anchor)
        needs = re.search(r"""requires-python=["']>=\s*([\d.]+)""", html.unescape(anchor))
        suits = not needs or numbers(needs[1]) <= sys.version_info[:3]
        if target and suits and "data-yanked" not in anchor:
            yield urljoin(url, html.unescape(target[1]))


def version_of(url: str) -> tuple[int, ...]:
    match = re.search(r"/pip-([\d.]+)-py3-none-any\.whl", url)
    return numbers(match[1]) if match else ()


def download(place: str) -> str | None:
    best = max(links(place), key=version_of, default="")
    if version_of(best) < OLDEST:
        return None
    url, fragment = urldefrag(best)
    wheel = fetch(url)[1]
    if fragment.startswith("sha256=") and fragment != f"sha256={hashlib.sha256(wheel).hexdigest()}":
        sys.exit(f"{url} does not have the hash that its index gives")
    Path("/tmp/pip.whl").write_bytes(wheel)
    return "/tmp/pip.whl/pip"


def find() -> str:
    try:
        import pip

        if numbers(pip.__version__) >= OLDEST:
            return str(Path(pip.__file__).with_name("__pip-runner__.py"))
    except ImportError:
        pass
    places = ["/usr/share/python-wheels", *setting("FIND_LINKS")]
    if "".join(setting("NO_INDEX")).lower() not in ("1", "true", "yes", "on"):
        indexes = (setting("INDEX_URL") or ["https://pypi.org/simple"]) + setting("EXTRA_INDEX_URL")
        places += [f"{index.rstrip('/')}/pip/" for index in indexes]
    for place in map(without_password, places):
        try:
            if path := download(place):
                return path
        except OSError as error:
            print(f"{place}: {error}", file=sys.stderr)
    sys.exit("Neither the base nor the package index has pip 22.3 or later.")


print(find())
