added_keys:
- alive
- parameters
- read-only
- endpoint-bindings
- execution-group
- info
- name
- parallel
- plan
- receiver-name
- sha256
- supported-series
- version
rewrites:
- departure: zero-times
  juju: '(, )?"(completed|enqueued|started)": "0001-01-01T<time>Z"(?(1)|(, )?)'
  geas: ''
- departure: not-built
  juju: '"instance-key": "<key>", '
  geas: ''
answers:
  Application.AddUnits:
    departure: error-causes
    reply: '{"call-error": "\"application\" is required", "call-error-code": "bad request"}'
  Application.Get:
    departure: error-causes
    reply: '{"call-error": "\"application\" is required", "call-error-code": "bad request"}'
  Application.Leader:
    departure: error-causes
    reply: '{"call-error": "\"tag\" is required", "call-error-code": "bad request"}'
  ? 'Charms.ResolveCharms {"resolve": [{"reference": "ch:shop", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable"}}]}'
  : departure: fuller-replies
    reply: '{"Results": [{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04/stable", "name": "ubuntu"}, "hash": "<hex>", "id": "id-shop", "revision": 1, "risk": "stable", "source": "charm-hub", "track": "latest", "type": "charm"}, "supported-bases": [{"channel": "22.04", "name": "ubuntu"}], "supported-series": ["jammy"], "url": "ch:amd64/shop-1"}]}'
  ? 'Charms.AddCharm {"url": "ch:amd64/shop-1", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable", "revision": 1}}'
  : departure: fuller-replies
    reply: '{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04/stable", "name": "ubuntu"}, "hash": "<hex>", "id": "id-shop", "revision": 1, "risk": "stable", "source": "charm-hub", "type": "charm"}}'
  ? 'Charms.GetDownloadInfos {"entities": [{"charm-url": "ch:amd64/shop-1", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable"}}]}'
  : departure: fuller-replies
    reply: '{"results": [{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04/stable", "name": "ubuntu"}, "hash": "<hex>", "id": "id-shop", "revision": 1, "risk": "stable", "source": "charm-hub", "track": "latest", "type": "charm"}, "url": "http://<hub>/download/<hex>"}]}'
  'Application.GetCharmURLOrigin {"application": "a"}':
    departure: fuller-replies
    reply: '{"alive": true, "charm-origin": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "id": "", "revision": 0, "source": "local", "type": "charm"}, "endpoint-bindings": {"": "alpha", "db": "alpha", "ring": "alpha"}, "name": "a", "sha256": "<hex>", "url": "local:a-0", "version": ""}'
  'Application.GetCharmURLOrigin {"application": "sub"}':
    departure: fuller-replies
    reply: '{"alive": true, "charm-origin": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "id": "", "revision": 0, "source": "local", "type": "charm"}, "endpoint-bindings": {"": "alpha", "host": "alpha"}, "name": "sub", "sha256": "<hex>", "url": "local:sub-0", "version": ""}'
  'Resources.ListResources {"entities": [{"tag": "application-nope"}]}':
    departure: unknown-names
    reply: '{"results": [{"charm-store-resources": null, "error": {"code": "not found", "message": "application \"nope\" not found"}, "resources": null, "unit-resources": null}]}'
  'Application.SetConfigs {"Args": [{"application": "a", "config": {"trust": "perhaps"}}]}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "", "message": "parsing settings for application: option \"trust\" expected boolean, got \"perhaps\""}}]}'
  'Application.SetConfigs {"Args": [{"application": "a", "config-yaml": "other: {count: 1}"}]}':
    departure: file-errors
    reply: '{"results": [{"error": {"code": "", "message": "parsing settings for application: config:1: no settings found for \"a\"; put them under \"a:\""}}]}'
  'Application.MergeBindings {"args": [{"application-tag": "application-a", "bindings": {"db": "x"}}]}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "not found", "message": "merging application bindings: space \"x\" not found"}}]}'
  'Application.GetCharmURLOrigin {"application": "shop"}':
    departure: fuller-replies
    reply: '{"alive": true, "charm-origin": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "hash": "<hex>", "id": "id-shop", "revision": 1, "risk": "stable", "source": "charm-hub", "track": "latest", "type": "charm"}, "endpoint-bindings": {"": "alpha"}, "name": "shop", "sha256": "<hex>", "url": "ch:amd64/shop-1", "version": ""}'
  ? 'Resources.AddPendingResources {"tag": "application-a", "url": "local:a-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "resources": [{"name": "x"}]}'
  : departure: accepts-more
    reply: '{"pending-ids": ["<id>"]}'
  'Application.AddRelation {"endpoints": ["a"]}':
    departure: error-causes
    reply: '{"call-error": "cannot relate 1 endpoints; a relation must involve two applications", "call-error-code": ""}'
  'Annotations.Set {"annotations": [{"entity": "unit-b-0", "annotations": {"a.b": "v"}}]}':
    departure: accepts-more
    reply: '{"results": []}'
  'Action.WatchActionsProgress {"entities": [{"tag": "action-99"}]}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "not found", "message": "task \"99\" not found"}, "watcher-id": ""}]}'
  'Action.Run {"commands": "true", "units": ["a/9"]}':
    departure: refusal-spends-nothing
    reply: '{"call-error": "unit \"a/9\" not found", "call-error-code": "not found"}'
  'Action.Run {"commands": "true", "machines": ["9"]}':
    departure: refusal-spends-nothing
    reply: '{"call-error": "machine 9 not found", "call-error-code": "not found"}'
  Action.EnqueueOperation:
    departure: refusal-spends-nothing
    reply: '{"call-error": "there are no actions to enqueue", "call-error-code": "bad request"}'
  'Storage.ListFilesystems {"filters": [{}]}':
    departure: rootfs-size
    reply: '{"results": [{"result": [{"filesystem-tag": "filesystem-0-0", "info": {"filesystem-id": "0/0", "pool": "rootfs", "size": 10}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/data/0", "read-only": false}}, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage": {"attachments": {"unit-a-0": {"life": "alive", "location": "/var/lib/juju/storage/data/0", "machine-tag": "machine-0", "storage-tag": "storage-data-0", "unit-tag": "unit-a-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-a-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-0"}}]}]}'
  'Storage.UpdatePool {"pools": [{"name": "q", "provider": "x", "attrs": {"k": "v"}}]}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "not found", "message": "pool \"q\" not found; this model has loop, rootfs, tmpfs, p"}}]}'
  'Storage.ListPools {"filters": [{"names": ["p", "tmpfs"]}]}':
    departure: own-numbering
    reply: '{"results": [{"storage-pools": [{"attrs": null, "name": "tmpfs", "provider": "tmpfs"}, {"attrs": {"k": "v"}, "name": "p", "provider": "rootfs"}]}]}'
  'Storage.DetachStorage {"ids": {"ids": [{"storage-tag": "storage-data-9", "unit-tag": "unit-a-0"}]}}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "not found", "message": "storage instance \"data/9\" not found"}}]}'
  'Storage.DetachStorage {"ids": {"ids": [{"storage-tag": "storage-data-0", "unit-tag": "unit-a-9"}]}}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "not found", "message": "storage data/0 is not attached to a/9"}}]}'
  'Secrets.RevokeSecret {"label": "pw", "applications": ["x"]}':
    departure: unknown-names
    reply: '{"results": [{"error": {"code": "not found", "message": "cannot change access to \"secret:<secret1>\" for \"x\": application \"x\" not found; did you mean \"a\"?"}}]}'
  'Secrets.ListSecrets {"filter": {"label": "pw"}, "show-secrets": false}':
    departure: secret-checksum
    reply: '{"results": [{"create-time": "<date>T<time>Z", "description": "e", "label": "pw", "latest-revision": 1, "latest-revision-checksum": "", "owner-tag": "model-<uuid>", "revisions": [{"backend-name": "internal", "create-time": "<date>T<time>Z", "revision": 1, "update-time": "<date>T<time>Z"}], "update-time": "<date>T<time>Z", "uri": "secret:<secret1>", "version": 1}]}'
  'SSHClient.AllAddresses {"entities": [{"tag": "unit-a-0"}]}':
    departure: no-loopback
    reply: '{"results": [{"addresses": ["<address0>"]}]}'
  'Client.StatusHistory {"requests": [{"historyKind": "x", "tag": "unit-a-0", "filter": {"size": 1}}]}':
    departure: error-causes
    reply: '{"results": [{"error": {"code": "not supported", "message": "no history of kind \"x\" is kept"}, "history": {"statuses": null}}]}'
  'Block.List #2':
    departure: own-numbering
    reply: '{"results": [{"result": {"id": "1", "message": "frozen", "tag": "model-<uuid>", "type": "BlockChange"}}]}'
  'MachineManager.RetryProvisioning {"machines": ["machine-9"]}':
    departure: retry-exit
    reply: '{"results": [{"error": {"code": "not found", "message": "machine 9 not found"}}]}'
  ? 'Bundle.GetChangesMapArgs {"yaml": "{\"default-base\": \"ubuntu@22.04\", \"applications\": {\"web\": {\"charm\": \"web\", \"channel\": \"stable\", \"num_units\": 1, \"to\": [\"0\"], \"expose\": true, \"options\": {\"a\": 1}, \"annotations\": {\"k\": \"v\"}}}, \"machines\": {\"0\": {\"constraints\": \"cores=1\"}}, \"saas\": {\"pg\": {\"url\": \"other:admin/data.pg\"}}, \"relations\": [[\"web:db\", \"pg:db\"]]}"}'
  : departure: no-blank-errors
    reply: '{"changes": [{"args": {"base": "ubuntu@22.04/stable", "channel": "stable", "charm": "web", "series": "jammy"}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "base": "ubuntu@22.04/stable", "channel": "stable", "charm": "$addCharm-0", "options": {"a": 1}, "series": "jammy"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"application": "$deploy-1"}, "id": "expose-2", "method": "expose", "requires": ["deploy-1"]}, {"args": {"annotations": {"k": "v"}, "entity-type": "application", "id": "$deploy-1"}, "id": "setAnnotations-3", "method": "setAnnotations", "requires": ["deploy-1"]}, {"args": {"base": "ubuntu@22.04/stable", "constraints": "cores=1", "series": "jammy"}, "id": "addMachines-4", "method": "addMachines", "requires": []}, {"args": {"application-name": "pg", "url": "other:admin/data.pg"}, "id": "consumeOffer-5", "method": "consumeOffer", "requires": []}, {"args": {"endpoint1": "$deploy-1:db", "endpoint2":
      "$consumeOffer-5:db"}, "id": "addRelation-6", "method": "addRelation", "requires": ["consumeOffer-5", "deploy-1"]}, {"args": {"application": "$deploy-1", "to": "$addMachines-4"}, "id": "addUnit-7", "method": "addUnit", "requires": ["addMachines-4", "deploy-1"]}]}'
  ? 'Bundle.GetChangesMapArgs {"yaml": "{\"applications\": {\"web\": {\"charm\": \"web\", \"revision\": 3, \"channel\": \"edge\", \"num_units\": 2}}}"}'
  : departure: no-blank-errors
    reply: '{"changes": [{"args": {"channel": "edge", "charm": "web", "revision": 3}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "channel": "edge", "charm": "$addCharm-0"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-2", "method": "addUnit", "requires": ["deploy-1"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-3", "method": "addUnit", "requires": ["addUnit-2", "deploy-1"]}]}'
  ? 'Bundle.GetChangesMapArgs {"yaml": "{\"applications\": {\"web\": {\"charm\": \"web\", \"num_units\": 1, \"to\": [\"lxd:new\"]}}}"}'
  : departure: own-numbering
    reply: '{"changes": [{"args": {"charm": "web"}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "charm": "$addCharm-0"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"container-type": "lxd"}, "id": "addMachines-2", "method": "addMachines", "requires": []}, {"args": {"application": "$deploy-1", "to": "$addMachines-2"}, "id": "addUnit-3", "method": "addUnit", "requires": ["addMachines-2", "deploy-1"]}]}'
  ? 'Bundle.GetChangesMapArgs {"yaml": "applications:\n  web:\n    channel: edge\n    charm: web\n    num_units: 2\n    revision: 3\n---\napplications:\n  web:\n    offers:\n      o:\n        acl:\n          ana: read\n        endpoints:\n        - db\n"}'
  : departure: no-blank-errors
    reply: '{"changes": [{"args": {"channel": "edge", "charm": "web", "revision": 3}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "channel": "edge", "charm": "$addCharm-0"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"application": "web", "endpoints": ["db"], "offer-name": "o"}, "id": "createOffer-2", "method": "createOffer", "requires": ["deploy-1"]}, {"args": {"access": "read", "offer": "o", "user": "ana"}, "id": "grantOfferAccess-3", "method": "grantOfferAccess", "requires": ["createOffer-2"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-4", "method": "addUnit", "requires": ["deploy-1"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-5", "method": "addUnit", "requires": ["addUnit-4", "deploy-1"]}]}'
  'Bundle.GetChangesMapArgs {"yaml": "applications: {}"}':
    departure: file-errors
    reply: '{"errors": ["bundle:1: at least one application must be specified"]}'
  'Bundle.GetChangesMapArgs {"yaml": "["}':
    departure: file-errors
    reply: '{"errors": ["bundle:2: did not find expected node content"]}'
  'delta: machine':
    departure: no-loopback
    reply: '{"addresses": [{"scope": "local-cloud", "type": "ipv4", "value": "<address0>"}], "agent-status": {"current": "started", "message": "", "since": "<date>T<time>Z", "version": "<version>"}, "base": "ubuntu@22.04", "container-type": "", "hardware-characteristics": {"arch": "amd64", "cpu-cores": 2, "mem": 4096}, "has-vote": false, "hostname": "<host0>", "id": "0", "instance-id": "manual:<address0>", "instance-status": {"current": "running", "message": "Manually provisioned machine", "since": "<date>T<time>Z", "version": ""}, "jobs": ["JobHostUnits"], "life": "alive", "model-uuid": "<uuid>", "supported-containers": ["lxd"], "supported-containers-known": true, "wants-vote": false}'
  'delta: action':
    departure: fuller-replies
    reply: '{"completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "id": "2", "message": "", "model-uuid": "<uuid>", "name": "greet", "parameters": {"name": "x"}, "receiver": "a/0", "results": {"return-code": 0, "said": "hi"}, "started": "<date>T<time>Z", "status": "completed"}'
  'delta: model':
    departure: default-region
    reply: '{"cloud": "manual", "cloud-region": "default", "constraints": {}, "controller-uuid": "<uuid>", "is-controller": false, "life": "alive", "model-uuid": "<uuid>", "name": "compare", "owner": "admin", "sla": {"level": "unsupported", "owner": ""}, "status": {"current": "available", "message": "", "since": "<date>T<time>Z", "version": ""}, "type": "iaas", "version": "<version>"}'
  'Application.DestroyUnit {"units": [{"unit-tag": "unit-a-0", "dry-run": true}]}':
    departure: detached-storage
    reply: '{"results": [{"info": {"detached-storage": [{"tag": "storage-data-0"}, {"tag": "storage-data-1"}], "plan": {"keeps": [{"kind": "storage", "name": "data/0", "reason": "it is only detached"}, {"kind": "storage", "name": "data/1", "reason": "it is only detached"}, {"instance-id": "manual:<address0>", "kind": "machine", "name": "0", "reason": "it still hosts unit b/0"}], "removes": [{"kind": "unit", "name": "a/0"}]}}}]}'
  'Application.DestroyApplication {"applications": [{"application-tag": "application-a"}]}':
    departure: detached-storage
    reply: '{"results": [{"info": {"destroyed-units": [{"tag": "unit-a-0"}], "detached-storage": [{"tag": "storage-data-0"}, {"tag": "storage-data-1"}], "plan": {"keeps": [{"kind": "storage", "name": "data/0", "reason": "it is only detached"}, {"kind": "storage", "name": "data/1", "reason": "it is only detached"}, {"instance-id": "manual:<address0>", "kind": "machine", "name": "0", "reason": "it still hosts unit b/0"}], "removes": [{"kind": "application", "name": "a"}, {"kind": "unit", "name": "a/0"}]}}}]}'
  'Application.GetConstraints {"entities": [{"tag": "application-sub"}]}':
    departure: released-forms
    reply: '{"results": [{"constraints": {}}]}'
  'Resources.ListResources {"entities": [{"tag": "application-a"}]}':
    departure: resources-at-deploy
    reply: '{"results": [{"charm-store-resources": [{"application": "a", "description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "a/blob", "name": "blob", "origin": "upload", "path": "blob.txt", "pending-id": "", "revision": 0, "size": 4, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "resources": [{"application": "a", "description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "a/blob", "name": "blob", "origin": "upload", "path": "blob.txt", "pending-id": "", "revision": 0, "size": 4, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "unit-resources": [{"download-progress": null, "resources": [{"application": "a", "description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "a/blob", "name": "blob", "origin": "upload", "path": "blob.txt", "pending-id": "", "revision": 0, "size": 4,
      "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "tag": "unit-a-0"}]}]}'
  'Resources.ListResources {"entities": [{"tag": "application-shop"}]}':
    departure: resources-at-deploy
    reply: '{"results": [{"charm-store-resources": [{"application": "shop", "description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "shop/blob", "name": "blob", "origin": "store", "path": "blob.txt", "pending-id": "", "revision": 1, "size": 4, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "resources": [{"application": "shop", "description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "shop/blob", "name": "blob", "origin": "store", "path": "blob.txt", "pending-id": "", "revision": 1, "size": 4, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "unit-resources": null}]}'
