"""A user's secret in; a secret of the application's own out."""

import ops


class Keeper(ops.CharmBase):
    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        framework.observe(self.on.config_changed, self.give)
        framework.observe(self.on["out"].relation_created, self.give)
        framework.observe(self.on["in"].relation_changed, self.take)
        framework.observe(self.on.secret_changed, self.on_secret_changed)
        framework.observe(self.on.secret_remove, self.on_secret_remove)

    def give(self, _: ops.EventBase) -> None:
        if "source" not in self.config:
            return
        source = self.model.get_secret(id=str(self.config["source"]), label="source")
        content = {"password": source.get_content(refresh=True)["password"][::-1]}
        try:
            secret = self.model.get_secret(label="derived")
            secret.set_content(content)
            secret.get_content(refresh=True)
        except ops.SecretNotFoundError:
            secret = self.app.add_secret(content, label="derived", rotate=ops.SecretRotate.DAILY)
        for relation in self.model.relations["out"]:
            secret.grant(relation)
            relation.data[self.app]["secret"] = secret.get_info().id

    def take(self, event: ops.RelationChangedEvent) -> None:
        if uri := event.relation.data[event.app].get("secret"):
            self.show(self.model.get_secret(id=uri, label="given"))

    def show(self, secret: ops.Secret) -> None:
        self.unit.status = ops.ActiveStatus(secret.get_content(refresh=True)["password"])

    def on_secret_changed(self, event: ops.SecretChangedEvent) -> None:
        if event.secret.label == "given":
            self.show(event.secret)
        else:
            self.give(event)

    def on_secret_remove(self, event: ops.SecretRemoveEvent) -> None:
        event.secret.remove_revision(event.revision)


if __name__ == "__main__":
    ops.main(Keeper)
