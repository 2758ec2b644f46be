"""A controller that consumes an offer, scripted call by call in Juju's protocol."""

import uuid
from typing import Any

from .controller import Controller, Model
from .rpc import Rpc, RpcError

ANONYMOUS = "user-jujuanonymous"


def new_token() -> str:
    return str(uuid.uuid4())


def anonymous(place: Controller | Model) -> Rpc:
    rpc = place.rpc(login=False)
    rpc.login(ANONYMOUS, "")
    return rpc


class Watcher:
    def __init__(self, rpc: Rpc, facade: str, started: Any) -> None:
        self.rpc, self.facade, self.id = rpc, facade, started["watcher-id"]
        self.first = started["changes"]
        self.parked: int | None = None

    def is_silent(self) -> bool:
        """Whether its Next stays unanswered. That call is kept for next()."""
        self.parked = self.parked or self.rpc.send(f"{self.facade}.Next", id=self.id)
        self.rpc.call("Pinger.Ping")
        return not self.rpc.has_reply(self.parked)

    def next(self) -> Any:
        call, self.parked = self.parked or self.rpc.send(f"{self.facade}.Next", id=self.id), None
        return self.rpc.reply(call)["changes"]

    def stop(self) -> None:
        self.rpc.call(f"{self.facade}.Stop", id=self.id)


class Consumer:
    """One relation from an application that requires `probe`, to the offer's endpoint `out`."""

    def __init__(self, model: Model, offer: str, login: tuple[str, str] | None = None) -> None:
        self.model = model
        with model.controller.rpc(login=not login) as rpc:
            if login:
                rpc.login(*login)
            urls = {
                "offer-urls": {"offer-urls": [f"admin/{model.name}.{offer}"], "bakery-version": 3}
            }
            (details,) = rpc.call("ApplicationOffers.GetConsumeDetails", urls)["results"]
        self.offer_uuid, self.offer_macaroon = details["offer"]["offer-uuid"], details["macaroon"]
        self.macaroon = self.offer_macaroon
        self.model_uuid, self.application_token, self.token = new_token(), new_token(), new_token()
        self.rpc = anonymous(model)

    @property
    def name(self) -> str:
        """As the offering model knows it."""
        return "remote-" + self.application_token.replace("-", "")

    def reconnect(self) -> None:
        self.rpc.close()
        self.rpc = anonymous(self.model)

    def call(self, method: str, key: str, item: dict[str, Any]) -> Any:
        """A bulk call with one item. Its error is raised."""
        own = {"relation-token": self.token, "application-token": self.application_token}
        own["macaroons"] = [self.macaroon]  # type: ignore[assignment]
        method = method if "." in method else f"CrossModelRelations.{method}"
        (result,) = self.rpc.call(method, {key: [own | item]})["results"]
        if error := result.get("error"):
            raise RpcError({"error": error["message"], "error-code": error["code"]})
        return result

    def register(self, changes: dict[str, Any] | None = None) -> None:
        item = {
            "offer-uuid": self.offer_uuid,
            "source-model-tag": f"model-{self.model_uuid}",
            "remote-endpoint": {"name": "in", "role": "requirer", "interface": "probe"},
            "local-endpoint-name": "out",
            "consume-version": 1,
            "macaroons": [self.offer_macaroon],
        }
        result = self.call("RegisterRemoteRelations", "relations", item | (changes or {}))
        self.macaroon = result["result"]["macaroon"]

    def publish(self, change: dict[str, Any]) -> None:
        self.call("PublishRelationChanges", "changes", change)

    def enter(self, *numbers: int, **settings: str) -> None:
        units = [{"unit-id": number, "settings": settings} for number in numbers]
        self.publish({"changed-units": units, "unit-count": len(units)})

    def watch_offer(self) -> Watcher:
        item = {"offer-uuid": self.offer_uuid, "macaroons": [self.offer_macaroon]}
        return Watcher(self.rpc, "OfferStatusWatcher", self.call("WatchOfferStatus", "args", item))

    def watch_units(self) -> Watcher:
        started = self.call("WatchRelationChanges", "args", {})
        return Watcher(self.rpc, "RemoteRelationWatcher", started)

    def watch_status(self) -> Watcher:
        started = self.call("WatchRelationsSuspendedStatus", "args", {})
        return Watcher(self.rpc, "RelationStatusWatcher", started)

    def watch_egress(self) -> Watcher:
        started = self.call("WatchEgressAddressesForRelations", "args", {})
        return Watcher(self.rpc, "StringsWatcher", started)

    def watch_secrets(self) -> Watcher:
        started = self.call("WatchConsumedSecretsChanges", "relations", {})
        return Watcher(self.rpc, "SecretsRevisionWatcher", started)

    def read_secret(self, uri: str, unit: int = 0, **how: Any) -> tuple[Any, int]:
        """Its content, in base64, and the latest revision."""
        item = {"uri": uri, "unit-id": unit, **how}
        result = self.call("CrossModelSecrets.GetSecretContentInfo", "relations", item)
        return result["content"]["data"], result["latest-revision"]
