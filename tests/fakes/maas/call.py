"""One request to the API, and its refusal."""

import json
from dataclasses import dataclass

from ..gateway import Reply

Form = dict[str, list[str]]


class Refusal(Exception):
    def __init__(self, status: int, text: str) -> None:
        self.reply = Reply(status, text.encode(), {"Content-Type": "text/plain"})


@dataclass
class Call:
    user: str
    form: Form

    def get(self, key: str, default: str = "") -> str:
        """Of a repeated key, only the last value counts."""
        return self.form.get(key, [default])[-1]

    def allow(self, *keys: str) -> None:
        if unknown := set(self.form) - set(keys):
            raise Refusal(400, json.dumps({key: ["No such constraint."] for key in unknown}))
