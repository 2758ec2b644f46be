"""macaroonbakery discharges a login's macaroon, as Juju's command does, and prints the slice.

Standard input has {macaroon, user, password, conditions}. The conditions are added by the holder.
"""

import json
import sys
from urllib.parse import urljoin

import requests
from macaroonbakery import _utils, bakery, checkers, httpbakery

order = json.load(sys.stdin)


class Password(httpbakery.Interactor):
    def kind(self):
        return "juju_userpass"

    def interact(self, client, location, error):
        url = urljoin(location, error.info.interaction_methods[self.kind()]["url"])
        form = {"user": order["user"], "password": order["password"]}
        reply = requests.post(url, json={"form": form}, timeout=60)
        if not reply.ok:
            sys.exit(reply.json()["Message"])
        token = reply.json()["token"]
        return httpbakery.DischargeToken(token["kind"], _utils.b64decode(token["value"]))


client = httpbakery.Client(interaction_methods=[Password()])
slices = []
for conditions in order["conditions"]:
    macaroon = bakery.Macaroon.from_dict(order["macaroon"])
    macaroon.add_caveats([checkers.Caveat(condition) for condition in conditions], None, None)
    discharged = bakery.discharge_all(macaroon, client.acquire_discharge)
    slices.append([bakery.macaroon_to_dict(each) for each in discharged])
json.dump(slices, sys.stdout)
