"""Replaces what differs from one run to the next, and leaves the form that it stood in."""

import re

from .hosts import MEMORY_MIB

MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
PATTERNS = [
    (r"-----BEGIN CERTIFICATE-----(?s:.*?)-----END CERTIFICATE-----", "<certificate>"),
    (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<uuid>"),
    (r"\b[0-9a-f]{32,}\b", "<hex>"),
    (r"\b([0-9a-f]{2}:){5}[0-9a-f]{2}\b", "<mac>"),
    # A scenario that means a time to be compared puts it in 2099.
    (r"\b20[2-8]\d-\d\d-\d\d", "<date>"),
    (rf"\b\d\d? ({MONTHS}) 20[2-8]\d\b", "<day>"),
    (r"(?<!2099-\d\d-\d\d[T ])(?<![\d:])\d\d:\d\d:\d\d(\.\d+)?", "<time>"),
    (r"\b(just now|\d+ (second|minute|hour)s? ago)\b", "<ago>"),
    (r"(?<![\d.])3\.6(-(rc|beta)\d+|\.\d+)(\.\d+)?", "<version>"),
    (rf"cores=\d+ mem={MEMORY_MIB}M", f"cores=<n> mem={MEMORY_MIB}M"),
    (r"\bgeas\b", "juju"),
]
SECRET_ID = r"\b(?=[a-v]*\d)(?=\d*[a-v])[0-9a-v]{20}\b"


class Scrubber:
    def __init__(self) -> None:
        self._patterns = list(PATTERNS)
        self._secrets: dict[str, str] = {}

    def add(self, pattern: str, replacement: str) -> None:
        self._patterns.insert(0, (pattern, replacement))

    def add_text(self, text: str, replacement: str) -> None:
        self.add(rf"{re.escape(text)}(?!\d)", replacement)

    def _name_secret(self, match: re.Match[str]) -> str:
        return self._secrets.setdefault(match[0], f"<secret{len(self._secrets) + 1}>")

    def __call__(self, text: str) -> str:
        for pattern, replacement in self._patterns:
            text = re.sub(pattern, replacement, text)
        return re.sub(SECRET_ID, self._name_secret, text)
