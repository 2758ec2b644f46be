"""The AllWatcher, the AllModelWatcher, annotations, and geas watch."""

import itertools
import json

import pytest

from support.rpc import RpcError

IDENTITY = {
    "model": "model-uuid",
    "application": "name",
    "unit": "name",
    "machine": "id",
    "relation": "key",
    "action": "id",
    "charm": "charm-url",
    "annotation": "tag",
}


class Mirror:
    """What a client knows from its watcher's deltas alone."""

    def __init__(self, rpc, start="Client.WatchAll", facade="AllWatcher"):
        self.rpc, self.facade = rpc, facade
        self.id = rpc.call(start)["watcher-id"]
        self.entities = {}
        self.marks = itertools.count()

    def next(self):
        deltas = self.rpc.call(f"{self.facade}.Next", Id=self.id)["deltas"]
        for kind, event, entity in deltas:
            key = (kind, entity[IDENTITY[kind]])
            if event == "remove":
                self.entities.pop(key, None)
            else:
                self.entities[key] = entity
        return deltas

    def until(self, check):
        while not check(self.entities):
            self.next()

    def catch_up(self, model):
        """A marker's delta comes after those of all that happened before it."""
        tag, marks = f"model-{model.uuid}", {"mark": str(next(self.marks))}
        annotate(self.rpc, tag, marks)
        self.until(lambda seen: seen.get(("annotation", tag), {}).get("annotations") == marks)


def annotate(rpc, tag, annotations):
    params = {"annotations": [{"entity": tag, "annotations": annotations}]}
    return rpc.call("Annotations.Set", params)["results"]


def snapshot(rpc):
    fresh = Mirror(rpc)
    fresh.next()
    return fresh.entities


def test_deltas_add_up_to_the_model(model):
    steps = [
        ("add-machine", "lxd"),
        ("integrate", "a:out", "b:in"),
        ("config", "a", "text=new"),
        ("exec", "--unit", "a/0", "--", "open-port 80; application-version-set 2"),
        ("remove-unit", "b/1", "--no-prompt"),
        ("remove-application", "a", "--no-prompt"),
    ]
    with model.rpc() as rpc:
        mirror = Mirror(rpc)
        assert [kind for kind, _, _ in mirror.next()] == ["model"]
        model.deploy("probe", "a")
        model.deploy("probe", "b", "-n", "2")
        for step in steps:
            model.run(*step)
            model.wait()
            mirror.catch_up(model)
            assert mirror.entities == snapshot(rpc), step

    assert [name for kind, name in mirror.entities if kind == "unit"] == ["b/0"]
    assert mirror.entities["unit", "b/0"]["agent-status"]["current"] == "idle"
    assert mirror.entities["machine", "3/lxd/0"]["container-type"] == "lxd"


def test_a_slow_watcher_gets_only_the_latest(model):
    tag = f"model-{model.uuid}"
    with model.rpc() as rpc:
        mirror = Mirror(rpc)
        mirror.next()
        for count in range(20):
            annotate(rpc, tag, {"count": str(count)})
        ((_, _, entity),) = mirror.next()
    assert entity["annotations"] == {"count": "19"}


def test_stop_ends_a_parked_next_and_watchers_are_private(model):
    with model.rpc() as rpc, model.rpc() as other:
        mirror = Mirror(rpc)
        mirror.next()
        with pytest.raises(RpcError, match="watcher was stopped"):
            other.call("AllWatcher.Stop", id=mirror.id)
        parked = rpc.send("AllWatcher.Next", id=mirror.id)
        rpc.call("AllWatcher.Stop", id=mirror.id)
        with pytest.raises(RpcError, match="watcher was stopped") as raised:
            rpc.reply(parked)
        assert raised.value.code == "stopped"


def test_every_model_can_be_followed(controller):
    with controller.rpc() as rpc:
        mirror = Mirror(rpc, "Controller.WatchAllModels", "AllModelWatcher")
        mirror.next()
        model = controller.add_model()
        mirror.until(lambda seen: ("model", model.uuid) in seen)
        assert mirror.entities["model", model.uuid]["name"] == model.name
        model.destroy()
        mirror.until(lambda seen: ("model", model.uuid) not in seen)


def test_annotations_merge_and_go_with_their_entity(model):
    def read(rpc):
        return rpc.call("Annotations.Get", {"entities": [{"tag": "application-probe"}]})["results"][
            0
        ]

    model.deploy("probe-sub", "probe")
    with model.rpc() as rpc:
        annotate(rpc, "application-probe", {"x": "1", "y": "2"})
        annotate(rpc, "application-probe", {"x": "", "z": "é"})
        assert read(rpc)["annotations"] == {"y": "2", "z": "é"}
        (refused,) = annotate(rpc, "unit-probe-0", {"x": "1"})
        assert refused["error"]["code"] == "unauthorized access"
        model.run("remove-application", "probe", "--no-prompt")
        assert read(rpc)["error"]["error"]["code"] == "unauthorized access"
        model.deploy("probe-sub", "probe")
        assert read(rpc)["annotations"] == {}


def test_watch_prints_json_lines(model):
    with model.start("watch") as watch:
        try:
            first = json.loads(watch.stdout.readline())
            model.run("add-machine")
            second = json.loads(watch.stdout.readline())
        finally:
            watch.terminate()
    assert (first["kind"], first["entity"]["name"]) == ("model", model.name)
    assert (second["kind"], second["event"], second["entity"]["id"]) == ("machine", "change", "0")
    lines = model.run("watch", "--once").stdout.splitlines()
    assert [json.loads(line)["kind"] for line in lines] == ["model", "machine"]
