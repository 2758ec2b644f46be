"""Replies that Juju's command and the Terraform provider depend on, asked for as they ask."""

import pytest
import yaml

from fakes.charmhub import Charmhub
from support import pack_charm
from support.rpc import RpcError

JAMMY = {"name": "ubuntu", "channel": "22.04/stable"}
MANIFEST = yaml.safe_dump({"bases": [{"name": "ubuntu", "channel": "22.04"}]})


@pytest.fixture
def hub(model, make_charm, tmp_path):
    """It has revision 1 of "shop" in stable, and revision 2 in edge."""
    with Charmhub() as hub:
        for risk in ("stable", "edge"):
            charm = make_charm("shop", files={"manifest.yaml": MANIFEST, "mark": risk})
            hub.publish(pack_charm(charm, tmp_path / f"{risk}.charm"), f"latest/{risk}")
        model.run("model-config", f"charmhub-url={hub.url}")
        yield hub


def test_charm_info_has_a_minimum_version_and_no_empty_manifest(model, make_charm):
    model.deploy(make_charm("bare"))
    model.deploy(make_charm("based", files={"manifest.yaml": MANIFEST}))
    with model.rpc() as rpc:
        bare, based = (
            rpc.call("Charms.CharmInfo", {"url": url})
            for url in rpc.call("Charms.List")["charm-urls"]
        )
    assert bare["meta"]["min-juju-version"] == "0.0.0" and "manifest" not in bare
    assert based["manifest"]["bases"][0].items() >= JAMMY.items()


def test_sequences_predict_the_next_names(model, make_charm):
    model.deploy(make_charm(), "-n", "2")
    model.run("add-machine", "lxd:1")
    with model.rpc() as rpc:
        sequences = rpc.call("ModelConfig.Sequences")["sequences"]
        assert sequences == {"machine": 2, "application-tiny": 2, "machine1lxdContainer": 1}


def test_a_containers_tag_may_keep_its_slashes(model):
    model.run("add-machine", "lxd")
    with model.rpc() as rpc:
        item = {"entity": "machine-0/lxd/0", "annotations": {"a": "b"}}
        assert rpc.call("Annotations.Set", {"annotations": [item]}) == {"results": []}
        (found,) = rpc.call("Annotations.Get", {"entities": [{"tag": "machine-0-lxd-0"}]})[
            "results"
        ]
        assert found["annotations"] == {"a": "b"}
        params = {"machine-tags": ["machine-0/lxd/0"]}
        (result,) = rpc.call("MachineManager.DestroyMachineWithParams", params)["results"]
        assert result["info"]["machine-id"] == "0/lxd/0"


def test_a_model_with_no_credential_names_one_that_can_be_given_back(model):
    with model.controller.rpc() as rpc:
        made = rpc.call("ModelManager.CreateModel", {"name": f"{model.name}-a"})
        tag = made["cloud-credential-tag"]
        assert tag == "cloudcred-local_admin_none"
        again = rpc.call("ModelManager.CreateModel", {"name": f"{model.name}-b", "credential": tag})
        entities = [{"tag": f"model-{again['uuid']}"}]
        (info,) = rpc.call("ModelManager.ModelInfo", {"entities": entities})["results"]
        assert info["result"]["cloud-credential-tag"] == tag
        models = [{"model-tag": f"model-{each['uuid']}"} for each in (made, again)]
        rpc.call("ModelManager.DestroyModels", {"models": models})


def test_a_change_of_channel_may_carry_the_old_origin(model, hub):
    model.run("deploy", "shop")
    with model.rpc() as rpc:
        old = rpc.call("Application.GetCharmURLOrigin", {"application": "shop"})
        origin = old["charm-origin"] | {"risk": "edge"}
        params = {"resolve": [{"reference": old["url"], "charm-origin": origin}]}
        url = rpc.call("Charms.ResolveCharms", params)["Results"][0]["url"]
        placements = [{"application": "shop", "charm-url": url}]
        assert rpc.call("Charms.CheckCharmPlacement", {"placements": placements})["results"] == [{}]
        with pytest.raises(RpcError, match="differs from the one"):
            rpc.call("Charms.AddCharm", {"url": url, "charm-origin": origin | {"revision": 2}})
        added = rpc.call("Charms.AddCharm", {"url": url, "charm-origin": origin})
        rpc.call("Application.SetCharm", {"application": "shop", "charm-url": url} | added)
    shop = model.status()["applications"]["shop"]
    assert shop["charm-rev"] == 2 and shop["charm-channel"].endswith("edge")


def test_a_bundles_changes_include_offers_and_saas(model):
    offers = {"shop": {"endpoints": ["db"], "acl": {"ana": "consume"}}}
    base = {
        "applications": {"web": {"charm": "web"}},
        "saas": {"pg": {"url": "other:admin/data.pg"}},
        "relations": [["web:db", "pg:db"]],
    }
    text = yaml.safe_dump_all([base, {"applications": {"web": {"offers": offers}}}])
    with model.rpc() as rpc:
        changes = rpc.call("Bundle.GetChangesMapArgs", {"yaml": text})["changes"]
    assert {change["id"]: change["args"] for change in changes[2:]} == {
        "consumeOffer-2": {"url": "other:admin/data.pg", "application-name": "pg"},
        "createOffer-3": {"application": "web", "endpoints": ["db"], "offer-name": "shop"},
        "grantOfferAccess-4": {"user": "ana", "access": "consume", "offer": "shop"},
        "addRelation-5": {"endpoint1": "$deploy-1:db", "endpoint2": "$consumeOffer-2:db"},
    }


def test_an_applications_new_units_follow_its_changed_storage(model, make_charm):
    model.deploy(make_charm(storage={"data": {"type": "filesystem"}}), "--storage", "data=10M")
    tag = "application-tiny"
    with model.rpc() as rpc:
        updates = [
            {"application-tag": tag, "storage-constraints": {store: {"size": 20}}}
            for store in ("data", "other")
        ]
        done = rpc.call("Application.UpdateApplicationStorage", {"storage-updates": updates})
        assert ["error" in result for result in done["results"]] == [False, True]
        read = rpc.call("Application.GetApplicationStorage", {"entities": [{"tag": tag}]})
        directive = {"pool": "rootfs", "size": 20, "count": 1}
        assert read["results"][0]["storage-constraints"] == {"data": directive}

        model.run("add-unit", "tiny")
        status = rpc.call("Client.FullStatus", {"patterns": ["tiny/1"], "include-storage": True})
        assert [each["info"]["size"] for each in status["filesystems"]] == [20]


def test_the_default_space_can_be_shown(model, make_charm):
    model.deploy(make_charm())
    with model.rpc() as rpc:
        entities = [{"tag": "space-alpha"}, {"tag": "space-dmz"}]
        alpha, dmz = rpc.call("Spaces.ShowSpace", {"entities": entities})["results"]
    assert (alpha["space"]["name"], alpha["applications"]) == ("alpha", ["tiny"])
    assert dmz["error"]["code"] == "not found"


def test_terraform_gets_a_base_and_a_revision_that_it_can_read(model, hub):
    blank = {"base": {"name": "", "channel": ""}, "channel": "", "revision": -1}
    with model.rpc() as rpc:
        rpc.call("Application.DeployFromRepository", {"Args": [{"CharmName": "shop", **blank}]})
        shop = rpc.call("Client.FullStatus")["applications"]["shop"]
    assert (shop["base"], shop["charm-rev"]) == (JAMMY, 1)


def test_a_models_only_key_can_be_deleted(model):
    key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ana"
    with model.rpc() as rpc:
        rpc.call("ModelConfig.ModelSet", {"config": {"authorized-keys": key}})
        assert rpc.call("KeyManager.DeleteKeys", {"ssh-keys": ["ana"]})["results"] == [{}]
        assert rpc.call("ModelConfig.ModelGet")["config"]["authorized-keys"]["value"] == ""


def test_a_clouds_regions_read_back_as_they_were_sent(controller):
    cloud = {"type": "maas", "auth-types": ["oauth1"], "endpoint": "http://127.0.0.1:1/MAAS"}
    cloud["regions"] = [{"name": "default"}]
    entities = {"entities": [{"tag": "cloud-as-sent"}]}
    with controller.rpc() as rpc:
        rpc.call("Cloud.AddCloud", {"name": "as-sent", "cloud": cloud})
        (found,) = rpc.call("Cloud.Cloud", entities)["results"]
        rpc.call("Cloud.RemoveClouds", entities)
    assert found["cloud"]["regions"] == cloud["regions"]
