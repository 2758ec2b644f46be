"""The part of the API that knows subnets, spaces and routes."""

import json
from typing import Any

from .call import Call, Refusal
from .network import UNDEFINED, Subnet


class Fabric:
    def __init__(self) -> None:
        self.subnets: list[Subnet] = []
        self.static_routes: list[tuple[Subnet, Subnet, str, int]] = []  # from, to, by, metric

    def add_subnet(self, cidr: str, space: str = UNDEFINED, **facts: Any) -> Subnet:
        self.subnets.append(Subnet(len(self.subnets) + 7, cidr, space, **facts))
        return self.subnets[-1]

    def _spaces(self) -> dict[str, int]:
        """With their IDs. Subnets of no space are listed as if they had one."""
        first = {subnet.space: subnet.id + 10 for subnet in reversed(self.subnets)}
        return {s.space: -1 if s.space == UNDEFINED else first[s.space] for s in self.subnets}

    def _space_named(self, specifier: str) -> str:
        """A number is taken for an ID, and a name must be exact."""
        for name, number in self._spaces().items():
            if specifier == (str(number) if specifier.isdigit() else name):
                return name
        raise Refusal(400, json.dumps({"interfaces": [f"No space matches: {specifier}"]}))

    def _list_spaces(self, call: Call) -> Any:
        def subnets(name: str) -> Any:
            return [subnet.to_json() for subnet in self.subnets if subnet.space == name]

        return [{"id": n, "name": s, "subnets": subnets(s)} for s, n in self._spaces().items()]

    def _list_routes(self, call: Call) -> Any:
        return [
            {"source": s.to_json(), "destination": d.to_json(), "gateway_ip": by, "metric": metric}
            for s, d, by, metric in self.static_routes
        ]

    def _vlan(self, call: Call) -> Subnet:
        for subnet in self.subnets:
            if str(subnet.vlan_id) == call.get("vlan"):
                return subnet
        raise Refusal(400, json.dumps({"vlan": ["Select a valid choice."]}))
