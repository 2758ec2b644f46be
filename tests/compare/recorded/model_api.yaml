Action.Actions:
  reply: '{}'
Action.ApplicationsCharmsActions:
  reply: '{}'
Action.Cancel:
  reply: '{}'
Action.ListOperations:
  reply: '{}'
Action.Operations:
  reply: '{}'
Annotations.Get:
  reply: '{"results": []}'
Annotations.Set:
  reply: '{"results": []}'
Application.AddUnits:
  reply: '{"call-error": "\"\" is not a valid application name", "call-error-code": ""}'
Application.AddRelation:
  reply: '{"call-error": "cannot relate 0 endpoints", "call-error-code": ""}'
Application.ApplicationsInfo:
  reply: '{"results": []}'
Application.CharmConfig:
  reply: '{"Results": []}'
Application.Deploy:
  reply: '{"results": []}'
Application.DestroyApplication:
  reply: '{}'
Application.DestroyUnit:
  reply: '{}'
Application.Get:
  reply: '{"call-error": "\"\" is not a valid application name", "call-error-code": ""}'
Application.GetConstraints:
  reply: '{"results": []}'
Application.Leader:
  reply: '{"call-error": "\"\" is not a valid tag", "call-error-code": ""}'
Application.ResolveUnitErrors:
  reply: '{"results": []}'
Application.SetConfigs:
  reply: '{"results": []}'
Application.UnitsInfo:
  reply: '{"results": null}'
Application.UnsetApplicationsConfig:
  reply: '{"results": []}'
Block.List:
  reply: '{}'
Charms.CheckCharmPlacement:
  reply: '{"results": []}'
Charms.ResolveCharms:
  reply: '{"Results": []}'
Client.StatusHistory:
  reply: '{"results": null}'
MachineManager.AddMachines:
  reply: '{"machines": []}'
MachineManager.DestroyMachineWithParams:
  reply: '{}'
MachineManager.RetryProvisioning:
  reply: '{"results": null}'
ModelConfig.GetModelConstraints:
  reply: '{"constraints": {}}'
ModelConfig.ModelSet:
  reply: '{}'
ModelConfig.ModelUnset:
  reply: '{}'
ModelConfig.SLALevel:
  reply: '{"result": "unsupported"}'
Resources.ListResources:
  reply: '{"results": []}'
SSHClient.PublicAddress:
  reply: '{"results": []}'
SSHClient.Proxy:
  reply: '{"use-proxy": false}'
Secrets.CreateSecrets:
  reply: '{"results": []}'
Secrets.ListSecrets:
  reply: '{"results": []}'
Storage.ListPools:
  reply: '{}'
Storage.ListStorageDetails:
  reply: '{}'
Storage.StorageDetails:
  reply: '{}'
Application.Nothing:
  reply: '{"call-error": "no such request - method Application(20).Nothing is not implemented", "call-error-code": "not implemented"}'
'Charms.List {"names": ["a"]}':
  reply: '{"charm-urls": ["local:a-0"]}'
'Charms.List {"names": ["nope"]}':
  reply: '{"charm-urls": []}'
'Charms.CharmInfo {"url": "local:a-0"}':
  reply: '{"actions": {"specs": {"greet": {"description": "greets", "params": {"description": "greets", "properties": {"name": {"type": "string"}}, "title": "greet", "type": "object"}}}}, "config": {"count": {"type": "int"}, "flag": {"default": false, "type": "boolean"}, "text": {"default": "d", "description": "some text", "type": "string"}}, "manifest": {"bases": [{"architectures": ["amd64"], "channel": "22.04/stable", "name": "ubuntu"}]}, "meta": {"description": "a", "min-juju-version": "0.0.0", "name": "a", "peers": {"ring": {"interface": "ring", "limit": 0, "name": "ring", "optional": false, "role": "peer", "scope": "global"}}, "provides": {"db": {"interface": "sql", "limit": 0, "name": "db", "optional": false, "role": "provider", "scope": "global"}}, "resources": {"blob": {"description": "a blob", "name": "blob", "path": "blob.txt", "type": "file"}}, "storage": {"data": {"count-max": 2, "count-min": 0, "description": "", "minimum-size": 0, "name": "data", "read-only": false, "shared":
    false, "type": "filesystem"}}, "subordinate": false, "summary": "a"}, "revision": 0, "url": "local:a-0"}'
'Charms.IsMetered {"url": "local:a-0"}':
  reply: '{"metered": false}'
'Charms.CharmInfo {"url": "local:sub-0"}':
  reply: '{"actions": {}, "config": {}, "manifest": {"bases": [{"architectures": ["amd64"], "channel": "22.04/stable", "name": "ubuntu"}]}, "meta": {"description": "sub", "min-juju-version": "0.0.0", "name": "sub", "requires": {"host": {"interface": "juju-info", "limit": 0, "name": "host", "optional": false, "role": "requirer", "scope": "container"}}, "subordinate": true, "summary": "sub"}, "revision": 0, "url": "local:sub-0"}'
'Charms.IsMetered {"url": "local:sub-0"}':
  reply: '{"metered": false}'
'Charms.CharmInfo {"url": "local:nope-1"}':
  reply: '{"call-error": "charm \"local:nope-1\" not found", "call-error-code": "not found"}'
'Charms.IsMetered {"url": "local:nope-1"}':
  reply: '{"call-error": "charm \"local:nope-1\" not found", "call-error-code": "not found"}'
'Charms.CharmInfo {"url": "ch:amd64/nope-1"}':
  reply: '{"call-error": "charm \"ch:amd64/nope-1\" not found", "call-error-code": "not found"}'
'Charms.IsMetered {"url": "ch:amd64/nope-1"}':
  reply: '{"call-error": "charm \"ch:amd64/nope-1\" not found", "call-error-code": "not found"}'
? 'Charms.CheckCharmPlacement {"placements": [{"application": "a", "charm-url": "ch:amd64/shop-1"}, {"application": "nope", "charm-url": "ch:amd64/shop-1"}]}'
: reply: '{"results": [{}, {}]}'
? 'Charms.ResolveCharms {"resolve": [{"reference": "ch:shop", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable"}}]}'
: reply: '{"Results": [{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04/stable", "name": "ubuntu"}, "id": "", "revision": 1, "risk": "stable", "source": "charm-hub", "track": "latest", "type": "charm"}, "supported-bases": [{"channel": "22.04", "name": "ubuntu"}], "url": "ch:amd64/shop-1"}]}'
? 'Charms.AddCharm {"url": "ch:amd64/shop-1", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable", "revision": 1}}'
: reply: '{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04/stable", "name": "ubuntu"}, "id": "", "revision": 1, "risk": "stable", "source": "charm-hub", "track": "latest", "type": "charm"}}'
? 'Charms.ListCharmResources {"entities": [{"charm-url": "ch:amd64/shop-1", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable"}}]}'
: reply: '{"results": [[{"fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "name": "blob", "origin": "store", "path": "blob.txt", "revision": 1, "size": 4, "type": "file"}]]}'
? 'Charms.GetDownloadInfos {"entities": [{"charm-url": "ch:amd64/shop-1", "charm-origin": {"source": "charm-hub", "type": "charm", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "risk": "stable"}}]}'
: reply: '{"results": [{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04/stable", "name": "ubuntu"}, "hash": "<hex>", "id": "id-shop", "risk": "stable", "source": "charm-hub", "track": "latest", "type": "charm"}, "url": "http://<hub>/download/<hex>"}]}'
'Application.Get {"application": "a"}':
  reply: '{"application": "a", "application-config": {"trust": {"default": false, "description": "<text>", "source": "default", "type": "bool", "value": false}}, "base": {"channel": "22.04/stable", "name": "ubuntu"}, "channel": "", "charm": "a", "config": {"count": {"description": "", "source": "unset", "type": "int"}, "flag": {"default": false, "description": "", "source": "default", "type": "boolean", "value": false}, "text": {"default": "d", "description": "some text", "source": "default", "type": "string", "value": "d"}}, "constraints": {"arch": "amd64"}, "endpoint-bindings": {"": "alpha", "db": "alpha", "ring": "alpha"}}'
'Application.GetCharmURLOrigin {"application": "a"}':
  reply: '{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "id": "", "instance-key": "<key>", "revision": 0, "source": "local", "type": ""}, "url": "local:a-0"}'
'Application.CharmRelations {"application": "a"}':
  reply: '{"charm-relations": ["db", "juju-info", "ring"]}'
'Application.CharmConfig {"args": [{"application": "a", "branch": "master"}]}':
  reply: '{"Results": [{"config": {"count": {"description": "", "source": "unset", "type": "int"}, "flag": {"default": false, "description": "", "source": "default", "type": "boolean", "value": false}, "text": {"default": "d", "description": "some text", "source": "default", "type": "string", "value": "d"}}}]}'
'Application.Get {"application": "sub"}':
  reply: '{"application": "sub", "application-config": {"trust": {"default": false, "description": "<text>", "source": "default", "type": "bool", "value": false}}, "base": {"channel": "22.04/stable", "name": "ubuntu"}, "channel": "", "charm": "sub", "config": {}, "constraints": {}, "endpoint-bindings": {"": "alpha", "host": "alpha"}}'
'Application.GetCharmURLOrigin {"application": "sub"}':
  reply: '{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "id": "", "instance-key": "<key>", "revision": 0, "source": "local", "type": ""}, "url": "local:sub-0"}'
'Application.CharmRelations {"application": "sub"}':
  reply: '{"charm-relations": ["host", "juju-info"]}'
'Application.CharmConfig {"args": [{"application": "sub", "branch": "master"}]}':
  reply: '{"Results": [{"config": {}}]}'
'Application.Get {"application": "nope"}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.GetCharmURLOrigin {"application": "nope"}':
  reply: '{"charm-origin": {"base": {"channel": "", "name": ""}, "id": "", "source": "", "type": ""}, "error": {"code": "not found", "message": "application \"nope\" not found"}, "url": ""}'
'Application.CharmRelations {"application": "nope"}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.CharmConfig {"args": [{"application": "nope", "branch": "master"}]}':
  reply: '{"Results": [{"config": null, "error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Application.Get {"application": ""}':
  reply: '{"call-error": "\"\" is not a valid application name", "call-error-code": ""}'
'Application.GetCharmURLOrigin {"application": ""}':
  reply: '{"charm-origin": {"base": {"channel": "", "name": ""}, "id": "", "source": "", "type": ""}, "error": {"code": "", "message": "\"\" is not a valid application name"}, "url": ""}'
'Application.CharmRelations {"application": ""}':
  reply: '{"call-error": "\"\" is not a valid application name", "call-error-code": ""}'
'Application.CharmConfig {"args": [{"application": "", "branch": "master"}]}':
  reply: '{"Results": [{"config": null, "error": {"code": "", "message": "\"\" is not a valid application name"}}]}'
'Application.ApplicationsInfo {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"result": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "charm": "a", "constraints": {"arch": "amd64"}, "endpoint-bindings": {"": "alpha", "db": "alpha", "ring": "alpha"}, "exposed": false, "life": "alive", "principal": true, "remote": false, "tag": "application-a"}}]}'
'Application.ApplicationsInfo {"entities": [{"tag": "application-sub"}]}':
  reply: '{"results": [{"result": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "charm": "sub", "constraints": {}, "endpoint-bindings": {"": "alpha", "host": "alpha"}, "exposed": false, "life": "alive", "principal": false, "remote": false, "tag": "application-sub"}}]}'
'Application.ApplicationsInfo {"entities": [{"tag": "application-nope"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Application.ApplicationsInfo {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"unit-a-0\" is not a valid application tag"}}]}'
'Application.ApplicationsInfo {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
'Application.GetConstraints {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"constraints": {"arch": "amd64"}}]}'
'Application.GetConstraints {"entities": [{"tag": "application-sub"}]}':
  reply: '{"results": [{"constraints": {}, "error": {"code": "", "message": "constraints do not apply to subordinate applications"}}]}'
'Application.GetConstraints {"entities": [{"tag": "application-nope"}]}':
  reply: '{"results": [{"constraints": {}, "error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Application.GetConstraints {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"constraints": {}, "error": {"code": "", "message": "unexpected tag type, expected application, got unit"}}]}'
'Application.GetConstraints {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"constraints": {}, "error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
'Application.GetConfig {"entities": [{"tag": "application-a"}]}':
  reply: '{"Results": [{"config": {"count": {"description": "", "source": "unset", "type": "int"}, "flag": {"default": false, "description": "", "source": "default", "type": "boolean", "value": false}, "text": {"default": "d", "description": "some text", "source": "default", "type": "string", "value": "d"}}}]}'
'Application.GetConfig {"entities": [{"tag": "application-sub"}]}':
  reply: '{"Results": [{"config": {}}]}'
'Application.GetConfig {"entities": [{"tag": "application-nope"}]}':
  reply: '{"Results": [{"config": null, "error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Application.GetConfig {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"Results": [{"config": null, "error": {"code": "", "message": "unexpected tag type, expected application, got unit"}}]}'
'Application.GetConfig {"entities": [{"tag": "nonsense"}]}':
  reply: '{"Results": [{"config": null, "error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
'Application.Leader {"tag": "application-a"}':
  reply: '{"result": "a/0"}'
'Application.Leader {"tag": "application-sub"}':
  reply: '{"error": {"code": "not found", "message": "leader for application-sub not found"}, "result": ""}'
'Application.Leader {"tag": "application-nope"}':
  reply: '{"error": {"code": "not found", "message": "leader for application-nope not found"}, "result": ""}'
'Application.Leader {"tag": "unit-a-0"}':
  reply: '{"call-error": "\"unit-a-0\" is not a valid application tag", "call-error-code": ""}'
'Application.Leader {"tag": "nonsense"}':
  reply: '{"call-error": "\"nonsense\" is not a valid tag", "call-error-code": ""}'
'Application.UnitsInfo {"entities": [{"tag": "unit-b-0"}]}':
  reply: '{"results": [{"result": {"charm": "local:b-0", "leader": true, "life": "alive", "machine": "0", "opened-ports": null, "public-address": "<address0>", "tag": "unit-b-0", "workload-version": ""}}]}'
'Application.UnitsInfo {"entities": [{"tag": "unit-a-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "unit \"a/9\" not found"}}]}'
'Application.UnitsInfo {"entities": [{"tag": "unit-nope-0"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "unit \"nope/0\" not found"}}]}'
'Application.UnitsInfo {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"result": {"charm": "local:a-0", "leader": true, "life": "alive", "machine": "0", "opened-ports": null, "public-address": "<address0>", "relation-data": [{"ApplicationData": {}, "cross-model": false, "endpoint": "ring", "related-endpoint": "ring", "relation-id": 0, "unit-relation-data": {"a/0": {"InScope": true, "UnitData": {"egress-subnets": "<address0>/32", "ingress-address": "<address0>", "private-address": "<address0>"}}}}], "tag": "unit-a-0", "workload-version": ""}}]}'
'Application.UnitsInfo {"entities": [{"tag": ""}]}':
  reply: '{"results": [{"error": {"code": "", "message": "tag \"\" is neither unit nor application tag"}}]}'
'Resources.ListResources {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"charm-store-resources": [{"description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "name": "blob", "origin": "upload", "path": "blob.txt", "revision": 0, "size": 4, "type": "file"}], "resources": [{"application": "a", "description": "a blob", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "a/blob", "name": "blob", "origin": "upload", "path": "blob.txt", "pending-id": "", "revision": 0, "size": 4, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "unit-resources": [{"download-progress": null, "resources": null, "tag": "unit-a-0"}]}]}'
'Resources.ListResources {"entities": [{"tag": "application-sub"}]}':
  reply: '{"results": [{"charm-store-resources": [], "resources": null, "unit-resources": null}]}'
'Resources.ListResources {"entities": [{"tag": "application-nope"}]}':
  reply: '{"results": [{"charm-store-resources": [], "resources": null, "unit-resources": null}]}'
'Resources.ListResources {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"charm-store-resources": null, "error": {"code": "bad request", "message": "\"unit-a-0\" is not a valid application tag"}, "resources": null, "unit-resources": null}]}'
'Resources.ListResources {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"charm-store-resources": null, "error": {"code": "bad request", "message": "\"nonsense\" is not a valid tag"}, "resources": null, "unit-resources": null}]}'
'Action.ApplicationsCharmsActions {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"actions": {"greet": {"description": "greets", "params": {"description": "greets", "properties": {"name": {"type": "string"}}, "title": "greet", "type": "object"}}}, "application-tag": "application-a"}]}'
'Action.ApplicationsCharmsActions {"entities": [{"tag": "application-sub"}]}':
  reply: '{"results": [{"application-tag": "application-sub"}]}'
'Action.ApplicationsCharmsActions {"entities": [{"tag": "application-nope"}]}':
  reply: '{"results": [{"application-tag": "application-nope", "error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Action.ApplicationsCharmsActions {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "id not found"}}]}'
'Action.ApplicationsCharmsActions {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "id not found"}}]}'
'Application.SetConfigs {"Args": [{"application": "a", "config": {"count": "2"}}]}':
  reply: '{"results": [{}]}'
'Application.SetConfigs {"Args": [{"application": "a", "config": {"count": "many"}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "parsing settings for application: option \"count\" expected int, got \"many\""}}]}'
'Application.SetConfigs {"Args": [{"application": "a", "config": {"nope": "1"}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "parsing settings for application: unknown option \"nope\""}}]}'
'Application.SetConfigs {"Args": [{"application": "a", "config": {"trust": "perhaps"}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "parsing settings for application: trust: expected bool, got string(\"perhaps\")"}}]}'
'Application.SetConfigs {"Args": [{"application": "a", "config-yaml": "other: {count: 1}"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "parsing settings for application: no settings found for \"a\""}}]}'
'Application.SetConfigs {"Args": [{"application": "nope", "config": {"count": "1"}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Application.UnsetApplicationsConfig {"Args": [{"application": "a", "options": ["text"]}]}':
  reply: '{"results": [{}]}'
'Application.UnsetApplicationsConfig {"Args": [{"application": "a", "options": ["x"]}]}':
  reply: '{"results": [{"error": {"code": "", "message": "updating application charm settings: unknown option \"x\""}}]}'
'Application.UnsetApplicationsConfig {"Args": [{"application": "x", "options": ["x"]}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "application \"x\" not found"}}]}'
'Application.SetConstraints {"application": "b", "constraints": {"arch": "amd64"}}':
  reply: '{}'
'Application.Expose {"application": "b"}':
  reply: '{}'
'Application.Unexpose {"application": "b"}':
  reply: '{}'
? 'Application.SetCharm {"application": "b", "charm-url": "local:nope-1", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}}'
: reply: '{"call-error": "charm \"local:nope-1\" not found", "call-error-code": "not found"}'
'Application.SetConstraints {"application": "sub", "constraints": {"arch": "amd64"}}':
  reply: '{"call-error": "constraints do not apply to subordinate applications", "call-error-code": ""}'
'Application.Expose {"application": "sub"}':
  reply: '{}'
'Application.Unexpose {"application": "sub"}':
  reply: '{}'
? 'Application.SetCharm {"application": "sub", "charm-url": "local:nope-1", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}}'
: reply: '{"call-error": "charm \"local:nope-1\" not found", "call-error-code": "not found"}'
'Application.SetConstraints {"application": "nope", "constraints": {"arch": "amd64"}}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.Expose {"application": "nope"}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.Unexpose {"application": "nope"}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
? 'Application.SetCharm {"application": "nope", "charm-url": "local:nope-1", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}}'
: reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.Expose {"application": "a", "exposed-endpoints": {"db": {"expose-to-cidrs": ["192.0.2.0/24"]}}}':
  reply: '{}'
'Application.Expose {"application": "a", "exposed-endpoints": {"x": {"expose-to-cidrs": ["192.0.2.0/24"]}}}':
  reply: '{"call-error": "endpoint \"x\" not found", "call-error-code": "not found"}'
'Application.Expose {"application": "a", "exposed-endpoints": {"db": {"expose-to-cidrs": ["x"]}}}':
  reply: '{"call-error": "unable to parse \"x\" as a CIDR: invalid CIDR address: x", "call-error-code": ""}'
'Application.Expose {"application": "a", "exposed-endpoints": {"db": {"expose-to-spaces": ["x"]}}}':
  reply: '{"call-error": "space \"x\" not found", "call-error-code": "not found"}'
'Application.ApplicationsInfo {"entities": [{"tag": "application-a"}]} #2':
  reply: '{"results": [{"result": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "charm": "a", "constraints": {"arch": "amd64"}, "endpoint-bindings": {"": "alpha", "db": "alpha", "ring": "alpha"}, "exposed": true, "exposed-endpoints": {"db": {"expose-to-cidrs": ["192.0.2.0/24"]}}, "life": "alive", "principal": true, "remote": false, "tag": "application-a"}}]}'
'Application.Unexpose {"application": "a", "exposed-endpoints": ["x"]}':
  reply: '{"call-error": "endpoint \"x\" not found", "call-error-code": "not found"}'
'Application.Unexpose {"application": "a", "exposed-endpoints": ["ring"]}':
  reply: '{"call-error": "endpoint \"ring\" is not exposed", "call-error-code": "bad request"}'
'Application.Unexpose {"application": "a", "exposed-endpoints": ["db"]}':
  reply: '{}'
'Application.MergeBindings {"args": [{"application-tag": "application-a", "bindings": {"db": "alpha"}}]}':
  reply: '{"results": [{}]}'
'Application.MergeBindings {"args": [{"application-tag": "application-a", "bindings": {"x": "alpha"}}]}':
  reply: '{"results": [{"error": {"code": "not valid", "message": "merging application bindings: unknown endpoint \"x\" not valid"}}]}'
'Application.MergeBindings {"args": [{"application-tag": "application-a", "bindings": {"db": "x"}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "space not found"}}]}'
'Application.MergeBindings {"args": [{"application-tag": "application-x", "bindings": {}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "application \"x\" not found"}}]}'
'Application.AddUnits {"application": "a", "num-units": 0}':
  reply: '{"call-error": "must add at least one unit", "call-error-code": ""}'
'Application.AddUnits {"application": "nope", "num-units": 1}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.AddUnits {"application": "sub", "num-units": 1}':
  reply: '{"call-error": "cannot add unit 1/1 to application \"sub\": cannot add unit to application \"sub\": application is a subordinate", "call-error-code": ""}'
'Application.ResolveUnitErrors {"tags": {"entities": [{"tag": "unit-a-0"}]}}':
  reply: '{"results": [{"error": {"code": "", "message": "unit \"a/0\" is not in an error state"}}]}'
'Application.ResolveUnitErrors {"tags": {"entities": [{"tag": "unit-a-9"}]}}':
  reply: '{"results": [{"error": {"code": "not found", "message": "unit \"a/9\" not found"}}]}'
'Application.ResolveUnitErrors {"tags": {"entities": [{"tag": "machine-0"}]}}':
  reply: '{"results": [{"error": {"code": "", "message": "\"machine-0\" is not a valid unit tag"}}]}'
'Application.ResolveUnitErrors {"all": true}':
  reply: '{"results": []}'
'Application.ScaleApplications {"applications": [{"application-tag": "application-a"}]}':
  reply: '{"call-error": "scaling applications on a non-container model not supported", "call-error-code": "not supported"}'
? 'Application.Deploy {"applications": [{"charm-url": "local:b-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 0, "application": "c"}]}'
: reply: '{"results": [{}]}'
? 'Application.Deploy {"applications": [{"charm-url": "local:b-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 0, "application": "c"}]} #2'
: reply: '{"results": [{"error": {"code": "already exists", "message": "cannot add application \"c\": application already exists"}}]}'
? 'Application.Deploy {"applications": [{"charm-url": "local:b-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 0, "application": "Bad!"}]}'
: reply: '{"results": [{"error": {"code": "", "message": "cannot add application \"Bad!\": invalid name"}}]}'
? 'Application.Deploy {"applications": [{"charm-url": "local:nope-1", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 0, "application": "d"}]}'
: reply: '{"results": [{"error": {"code": "not found", "message": "charm \"local:nope-1\" not found"}}]}'
? 'Application.Deploy {"applications": [{"charm-url": "local:b-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 0, "application": "d", "config": {"x": "1"}}]}'
: reply: '{"results": [{"error": {"code": "", "message": "unknown option \"x\""}}]}'
? 'Application.Deploy {"applications": [{"charm-url": "local:b-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 1, "application": "d", "placement": [{"scope": "#", "directive": "9"}]}]}'
: reply: '{"results": [{"error": {"code": "not found", "message": "cannot deploy \"d\" to machine 9: machine 9 not found"}}]}'
? 'Application.Deploy {"applications": [{"charm-url": "local:sub-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "num-units": 1, "application": "d"}]}'
: reply: '{"results": [{"error": {"code": "", "message": "subordinate application must be deployed without units"}}]}'
? 'Application.DeployFromRepository {"Args": [{"CharmName": "shop", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "num-units": 0, "DryRun": true}]}'
: reply: '{"Results": [{"Errors": null, "Info": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "channel": "latest/stable", "name": "shop", "revision": 1}, "PendingResourceUploads": null}]}'
? 'Application.DeployFromRepository {"Args": [{"CharmName": "shop", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "num-units": 0}]}'
: reply: '{"Results": [{"Errors": null, "Info": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "channel": "latest/stable", "name": "shop", "revision": 1}, "PendingResourceUploads": null}]}'
? 'Application.DeployFromRepository {"Args": [{"CharmName": "shop", "base": {"name": "ubuntu", "channel": "22.04/stable"}, "num-units": 0}]} #2'
: reply: '{"Results": [{"Errors": [{"code": "already exists", "message": "cannot add application \"shop\": application already exists"}], "Info": {"architecture": "", "base": {"channel": "", "name": ""}, "channel": "", "name": "", "revision": 0}, "PendingResourceUploads": null}]}'
'Application.Get {"application": "shop"}':
  reply: '{"application": "shop", "application-config": {"trust": {"default": false, "description": "<text>", "source": "default", "type": "bool", "value": false}}, "base": {"channel": "22.04/stable", "name": "ubuntu"}, "channel": "latest/stable", "charm": "shop", "config": {}, "constraints": {"arch": "amd64"}, "endpoint-bindings": {"": "alpha"}}'
'Application.GetCharmURLOrigin {"application": "shop"}':
  reply: '{"charm-origin": {"architecture": "amd64", "base": {"channel": "22.04", "name": "ubuntu"}, "id": "", "instance-key": "<key>", "revision": 1, "risk": "stable", "source": "charm-hub", "track": "latest", "type": ""}, "url": "ch:amd64/shop-1"}'
'Application.ApplicationsInfo {"entities": [{"tag": "application-shop"}]}':
  reply: '{"results": [{"result": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "channel": "latest/stable", "charm": "shop", "constraints": {"arch": "amd64"}, "endpoint-bindings": {"": "alpha"}, "exposed": false, "life": "alive", "principal": true, "remote": false, "tag": "application-shop"}}]}'
'Resources.ListResources {"entities": [{"tag": "application-shop"}]}':
  reply: '{"results": [{"charm-store-resources": [{"fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "name": "blob", "origin": "store", "path": "blob.txt", "revision": 1, "size": 4, "type": "file"}], "resources": [{"application": "shop", "fingerprint": "hTolSUtiExbROC5aNJPS9ixpfI7OnboXKM41jhX8zk7PMAX7XtcpbL/8DlqTD2or", "id": "shop/blob", "name": "blob", "origin": "store", "path": "blob.txt", "pending-id": "", "revision": 1, "size": 4, "timestamp": "0001-01-01T<time>Z", "type": "file", "username": ""}], "unit-resources": null}]}'
? 'Application.SetCharm {"application": "c", "charm-url": "local:b-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}}'
: reply: '{}'
'Application.AddUnits {"application": "c", "num-units": 1, "placement": [{"scope": "#", "directive": "0"}]}':
  reply: '{"units": ["c/0"]}'
? 'Resources.AddPendingResources {"tag": "application-a", "url": "local:a-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "resources": [{"name": "blob", "type": "file", "path": "blob.txt", "origin": "upload", "revision": 0}]}'
: reply: '{"pending-ids": ["<id>"]}'
? 'Resources.AddPendingResources {"tag": "x", "url": "local:a-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "resources": [{"name": "blob", "type": "file", "path": "blob.txt", "origin": "upload", "revision": 0}]}'
: reply: '{"error": {"code": "bad request", "message": "\"x\" is not a valid tag"}, "pending-ids": null}'
? 'Resources.AddPendingResources {"tag": "application-a", "url": "local:a-0", "charm-origin": {"source": "local", "architecture": "amd64", "base": {"name": "ubuntu", "channel": "22.04/stable"}}, "resources": [{"name": "x"}]}'
: reply: '{"error": {"code": "", "message": "bad resource info for \"x\": unsupported resource type \"\""}, "pending-ids": null}'
'Application.AddRelation {"endpoints": ["b", "a"]}':
  reply: '{"endpoints": {"a": {"interface": "sql", "limit": 0, "name": "db", "optional": false, "role": "provider", "scope": "global"}, "b": {"interface": "sql", "limit": 0, "name": "db", "optional": false, "role": "requirer", "scope": "global"}}}'
'Application.AddRelation {"endpoints": ["a", "b"]}':
  reply: '{"call-error": "cannot add relation \"b:db a:db\": relation b:db a:db", "call-error-code": "already exists"}'
'Application.AddRelation {"endpoints": ["a", "nope"]}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Application.AddRelation {"endpoints": ["a:x", "b"]}':
  reply: '{"call-error": "application \"a\" has no \"x\" relation", "call-error-code": ""}'
'Application.AddRelation {"endpoints": ["b", "c"]}':
  reply: '{"call-error": "no relations found", "call-error-code": ""}'
'Application.AddRelation {"endpoints": ["a"]}':
  reply: '{"call-error": "cannot add relation \"a:ring\": relation must have two endpoints", "call-error-code": ""}'
'Application.UnitsInfo {"entities": [{"tag": "unit-b-0"}]} #2':
  reply: '{"results": [{"result": {"charm": "local:b-0", "leader": true, "life": "alive", "machine": "0", "opened-ports": null, "public-address": "<address0>", "relation-data": [{"ApplicationData": {}, "cross-model": false, "endpoint": "db", "related-endpoint": "db", "relation-id": 1, "unit-relation-data": {"a/0": {"InScope": true, "UnitData": {"egress-subnets": "<address0>/32", "ingress-address": "<address0>", "private-address": "<address0>"}}}}], "tag": "unit-b-0", "workload-version": ""}}]}'
'Application.DestroyRelation {"endpoints": ["a", "c"]}':
  reply: '{"call-error": "relation matching \"a c\" not found", "call-error-code": "not found"}'
'Application.DestroyRelation {"endpoints": ["a", "nope"]}':
  reply: '{"call-error": "relation matching \"a nope\" not found", "call-error-code": "not found"}'
'Application.DestroyRelation {"relation-id": 99}':
  reply: '{"call-error": "relation 99 not found", "call-error-code": "not found"}'
'Annotations.Set {"annotations": [{"entity": "application-a", "annotations": {"k": "v"}}]}':
  reply: '{"results": []}'
'Annotations.Set {"annotations": [{"entity": "machine-0", "annotations": {"k": "v"}}]}':
  reply: '{"results": []}'
'Annotations.Set {"annotations": [{"entity": "unit-a-0", "annotations": {"k": "v"}}]}':
  reply: '{"results": []}'
'Annotations.Set {"annotations": [{"entity": "application-x", "annotations": {"k": "v"}}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "while setting annotations to \"application-x\": permission denied"}}]}'
'Annotations.Set {"annotations": [{"entity": "user-admin", "annotations": {"k": "v"}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "while setting annotations to \"user-admin\": entity \"user-admin\" does not support annotations"}}]}'
'Annotations.Set {"annotations": [{"entity": "nonsense", "annotations": {"k": "v"}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "while setting annotations to \"nonsense\": \"nonsense\" is not a valid tag"}}]}'
'Annotations.Set {"annotations": [{"entity": "unit-b-0", "annotations": {"a.b": "v"}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "while setting annotations to \"unit-b-0\": cannot update annotations on unit-b-0: invalid key \"a.b\""}}]}'
'Annotations.Get {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"annotations": {"k": "v"}, "entity": "application-a", "error": {}}]}'
'Annotations.Get {"entities": [{"tag": "machine-0"}]}':
  reply: '{"results": [{"annotations": {"k": "v"}, "entity": "machine-0", "error": {}}]}'
'Annotations.Get {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"annotations": {"k": "v"}, "entity": "unit-a-0", "error": {}}]}'
'Annotations.Get {"entities": [{"tag": "application-x"}]}':
  reply: '{"results": [{"annotations": null, "entity": "application-x", "error": {"error": {"code": "unauthorized access", "message": "while getting annotations to \"application-x\": permission denied"}}}]}'
'Annotations.Get {"entities": [{"tag": "user-admin"}]}':
  reply: '{"results": [{"annotations": null, "entity": "user-admin", "error": {"error": {"code": "", "message": "while getting annotations to \"user-admin\": entity \"user-admin\" does not support annotations"}}}]}'
'Annotations.Get {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"annotations": null, "entity": "nonsense", "error": {"error": {"code": "", "message": "while getting annotations to \"nonsense\": \"nonsense\" is not a valid tag"}}}]}'
'Annotations.Get {"entities": [{"tag": "application-b"}]}':
  reply: '{"results": [{"annotations": {}, "entity": "application-b", "error": {}}]}'
'Action.EnqueueOperation {"actions": [{"receiver": "unit-a-0", "name": "greet", "parameters": {"name": "x"}}]}':
  reply: '{"actions": [{"action": {"execution-group": "", "name": "greet", "parallel": false, "parameters": {"name": "x"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "0001-01-01T<time>Z", "enqueued": "<date>T<time>Z", "started": "0001-01-01T<time>Z", "status": "pending"}], "operation": "operation-1"}'
'Action.EnqueueOperation {"actions": [{"receiver": "unit-a-0", "name": "nope"}]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "", "message": "action \"nope\" not defined on unit \"a/0\""}, "started": "0001-01-01T<time>Z"}], "operation": "operation-3"}'
'Action.EnqueueOperation {"actions": [{"receiver": "unit-b-0", "name": "greet"}]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "", "message": "no actions defined on charm \"local:b-0\""}, "started": "0001-01-01T<time>Z"}], "operation": "operation-5"}'
'Action.EnqueueOperation {"actions": [{"receiver": "unit-a-9", "name": "greet"}]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "\"unit-a-9\" not found"}, "started": "0001-01-01T<time>Z"}], "operation": "operation-7"}'
'Action.EnqueueOperation {"actions": [{"receiver": "nonsense", "name": "greet"}]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not valid", "message": "\"nonsense\" not valid"}, "started": "0001-01-01T<time>Z"}], "operation": "operation-8"}'
'Action.EnqueueOperation {"actions": [{"receiver": "unit-a-0", "name": "greet", "parameters": {"name": 1}}]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "", "message": "validation failed: (root).name : must be of type string, given 1"}, "started": "0001-01-01T<time>Z"}], "operation": "operation-9"}'
'Action.ListOperations {"actions": ["greet"], "status": ["completed"]}':
  reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "greet", "parallel": false, "parameters": {"name": "x"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "started": "<date>T<time>Z", "status": "completed"}], "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "operation": "operation-1", "started": "<date>T<time>Z", "status": "completed", "summary": "greet run on unit-a-0"}]}'
'Action.ListOperations {"applications": ["nope"]}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Action.ListOperations {"units": ["b/0"]}':
  reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "greet", "parallel": false, "receiver": "unit-b-0", "tag": "action-6"}, "completed": "0001-01-01T<time>Z", "enqueued": "<date>T<time>Z", "message": "no actions defined on charm \"local:b-0\"", "started": "0001-01-01T<time>Z", "status": "error"}], "completed": "0001-01-01T<time>Z", "enqueued": "<date>T<time>Z", "fail": "error(s) enqueueing action(s): no actions defined on charm \"local:b-0\"", "operation": "operation-5", "started": "0001-01-01T<time>Z", "status": "error", "summary": "greet run on unit-b-0"}]}'
'Action.Operations {"entities": [{"tag": "operation-1"}]}':
  reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "greet", "parallel": false, "parameters": {"name": "x"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "hello", "timestamp": "<date>T<time>Z"}], "output": {"return-code": 0, "said": "hi"}, "started": "<date>T<time>Z", "status": "completed"}], "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "operation": "operation-1", "started": "<date>T<time>Z", "status": "completed", "summary": "greet run on unit-a-0"}]}'
'Action.Operations {"entities": [{"tag": "operation-99"}]}':
  reply: '{"results": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "operation 99 not found"}, "operation": "", "started": "0001-01-01T<time>Z", "summary": ""}]}'
'Action.Operations {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "", "message": "\"nonsense\" is not a valid tag"}, "operation": "", "started": "0001-01-01T<time>Z", "summary": ""}]}'
'Action.Actions {"entities": [{"tag": "action-2"}]}':
  reply: '{"results": [{"action": {"execution-group": "", "name": "greet", "parallel": false, "parameters": {"name": "x"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "hello", "timestamp": "<date>T<time>Z"}], "output": {"return-code": 0, "said": "hi"}, "started": "<date>T<time>Z", "status": "completed"}]}'
'Action.Actions {"entities": [{"tag": "action-99"}]}':
  reply: '{"results": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "id not found"}, "started": "0001-01-01T<time>Z"}]}'
'Action.Actions {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "id not found"}, "started": "0001-01-01T<time>Z"}]}'
'Action.Cancel {"entities": [{"tag": "action-2"}]}':
  reply: '{"results": [{"action": {"execution-group": "", "name": "greet", "parallel": false, "parameters": {"name": "x"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "hello", "timestamp": "<date>T<time>Z"}], "output": {"return-code": 0, "said": "hi"}, "started": "<date>T<time>Z", "status": "completed"}]}'
'Action.Cancel {"entities": [{"tag": "action-99"}]}':
  reply: '{"results": [{"action": {"name": "", "receiver": "", "tag": "action-99"}, "completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "action \"99\" not found"}, "started": "0001-01-01T<time>Z"}]}'
'Action.Cancel {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"action": {"name": "", "receiver": "", "tag": "nonsense"}, "completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "id not found"}, "started": "0001-01-01T<time>Z"}]}'
'Action.WatchActionsProgress {"entities": [{"tag": "action-2"}]}':
  reply: '{"results": [{"changes": ["{\"message\":\"hello\",\"timestamp\":\"<date>T<time>Z\"}"], "watcher-id": "1"}]}'
'Action.WatchActionsProgress {"entities": [{"tag": "action-99"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "not found"}, "watcher-id": ""}]}'
'Action.WatchActionsProgress {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}, "watcher-id": ""}]}'
'Action.Run {"commands": "true", "units": ["b/0"], "timeout": 10000000000}':
  reply: '{"actions": [{"action": {"execution-group": "", "name": "juju-exec", "parallel": true, "parameters": {"command": "true", "timeout": 10000000000, "workload-context": false}, "receiver": "unit-b-0", "tag": "action-12"}, "completed": "0001-01-01T<time>Z", "enqueued": "<date>T<time>Z", "started": "0001-01-01T<time>Z", "status": "pending"}], "operation": "operation-11"}'
'Action.Run {"commands": "true", "units": ["a/9"]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "\"unit-a-9\" not found"}, "started": "0001-01-01T<time>Z"}], "operation": "operation-13"}'
'Action.Run {"commands": "true", "applications": ["nope"]}':
  reply: '{"call-error": "application \"nope\" not found", "call-error-code": "not found"}'
'Action.Run {"commands": "true", "machines": ["9"]}':
  reply: '{"actions": [{"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "\"machine-9\" not found"}, "started": "0001-01-01T<time>Z"}], "operation": "operation-14"}'
Action.EnqueueOperation:
  reply: '{"operation": "operation-15"}'
'Storage.StorageDetails {"entities": [{"tag": "storage-data-0"}]}':
  reply: '{"results": [{"result": {"attachments": {"unit-a-0": {"life": "alive", "location": "/var/lib/juju/storage/data/0", "machine-tag": "machine-0", "storage-tag": "storage-data-0", "unit-tag": "unit-a-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-a-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-0"}}]}'
'Storage.StorageDetails {"entities": [{"tag": "storage-data-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "storage instance \"data/9\" not found"}}]}'
'Storage.StorageDetails {"entities": [{"tag": "nonsense"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
'Storage.ListStorageDetails {"filters": [{}]}':
  reply: '{"results": [{"result": [{"attachments": {"unit-a-0": {"life": "alive", "location": "/var/lib/juju/storage/data/0", "machine-tag": "machine-0", "storage-tag": "storage-data-0", "unit-tag": "unit-a-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-a-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-0"}]}]}'
'Storage.ListFilesystems {"filters": [{}]}':
  reply: '{"results": [{"result": [{"filesystem-tag": "filesystem-0-0", "info": {"filesystem-id": "0/0", "pool": "rootfs", "size": 0}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/data/0"}}, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage": {"attachments": {"unit-a-0": {"life": "alive", "location": "/var/lib/juju/storage/data/0", "machine-tag": "machine-0", "storage-tag": "storage-data-0", "unit-tag": "unit-a-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-a-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-0"}}]}]}'
'Storage.ListFilesystems {"filters": [{"machines": ["machine-9"]}]}':
  reply: '{"results": [{}]}'
'Storage.ListFilesystems {"filters": [{"machines": ["x"]}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'Storage.ListVolumes {"filters": [{}]}':
  reply: '{"results": [{}]}'
'Storage.ListVolumes {"filters": [{"machines": ["machine-9"]}]}':
  reply: '{"results": [{}]}'
'Storage.ListVolumes {"filters": [{"machines": ["x"]}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'Storage.CreatePool {"pools": [{"name": "p", "provider": "rootfs", "attrs": {"k": "v"}}]}':
  reply: '{"results": [{}]}'
'Storage.CreatePool {"pools": [{"name": "q", "provider": "x", "attrs": {"k": "v"}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "storage provider \"x\" not found"}}]}'
'Storage.UpdatePool {"pools": [{"name": "p", "provider": "rootfs", "attrs": {"k": "v"}}]}':
  reply: '{"results": [{}]}'
'Storage.UpdatePool {"pools": [{"name": "q", "provider": "x", "attrs": {"k": "v"}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "storage provider \"x\" not found"}}]}'
'Storage.CreatePool {"pools": [{"name": "p", "provider": "rootfs", "attrs": {"k": "v"}}]} #2':
  reply: '{"results": [{"error": {"code": "", "message": "creating pool \"p\": cannot overwrite existing settings"}}]}'
'Storage.ListPools {"filters": [{"names": ["p", "tmpfs"]}]}':
  reply: '{"results": [{"storage-pools": [{"attrs": {"k": "v"}, "name": "p", "provider": "rootfs"}, {"attrs": null, "name": "tmpfs", "provider": "tmpfs"}]}]}'
'Storage.ListPools {"filters": [{"names": ["x"]}]}':
  reply: '{"results": [{}]}'
'Storage.ListPools {"filters": [{"providers": ["x"]}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "storage provider \"x\" not found"}}]}'
'Storage.RemovePool {"pools": [{"name": "p"}]}':
  reply: '{"results": [{}]}'
'Storage.RemovePool {"pools": [{"name": "nope"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "storage pool \"nope\" not found"}}]}'
'Storage.AddToUnit {"storages": [{"unit": "unit-a-0", "name": "x", "storage": {"count": 1}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "adding \"x\" storage to a/0: charm storage \"x\" not found"}, "result": {"storage-tags": []}}]}'
'Storage.AddToUnit {"storages": [{"unit": "unit-a-9", "name": "data", "storage": {"count": 1}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "unit \"a/9\" not found"}, "result": {"storage-tags": []}}]}'
'Storage.AddToUnit {"storages": [{"unit": "unit-a-0", "name": "data", "storage": {"count": 5}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "adding \"data\" storage to a/0: attaching 5 storage instances brings the total to 6, exceeding the maximum of 2"}, "result": {"storage-tags": []}}]}'
'Storage.Attach {"ids": [{"storage-tag": "storage-data-9", "unit-tag": "unit-a-0"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cannot attach storage data/9 to unit a/0: storage instance \"data/9\" not found"}}]}'
'Storage.DetachStorage {"ids": {"ids": [{"storage-tag": "storage-data-9", "unit-tag": "unit-a-0"}]}}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cannot destroy storage attachment data/9:a/0: storage attachment data/9:a/0 not found"}}]}'
'Storage.Attach {"ids": [{"storage-tag": "storage-data-0", "unit-tag": "unit-a-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cannot attach storage data/0 to unit a/9: unit \"a/9\" not found"}}]}'
'Storage.DetachStorage {"ids": {"ids": [{"storage-tag": "storage-data-0", "unit-tag": "unit-a-9"}]}}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cannot destroy storage attachment data/0:a/9: storage attachment data/0:a/9 not found"}}]}'
'Storage.Attach {"ids": [{"storage-tag": "x", "unit-tag": ""}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'Storage.DetachStorage {"ids": {"ids": [{"storage-tag": "x", "unit-tag": ""}]}}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'Storage.Remove {"storage": [{"tag": "storage-data-0", "destroy-storage": true}]}':
  reply: '{"results": [{"error": {"code": "storage is attached", "message": "cannot destroy storage \"data/0\": storage is attached"}}]}'
'Storage.AddToUnit {"storages": [{"unit": "unit-a-0", "name": "data", "storage": {"count": 1}}]}':
  reply: '{"results": [{"result": {"storage-tags": ["storage-data-1"]}}]}'
'Storage.Remove {"storage": [{"tag": "storage-data-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cannot release storage \"data/9\": storage instance \"data/9\" not found"}}]}'
'Storage.Remove {"storage": [{"tag": "x"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'Secrets.CreateSecrets {"args": [{"label": "pw", "description": "d", "content": {"data": {"key": "dmFsdWU="}}}]}':
  reply: '{"results": [{"result": "secret:<secret1>"}]}'
'Secrets.CreateSecrets {"args": [{"label": "pw", "description": "d", "content": {"data": {"key": "dmFsdWU="}}}]} #2':
  reply: '{"results": [{"error": {"code": "already exists", "message": "secret with name \"pw\" already exists"}, "result": ""}]}'
'Secrets.CreateSecrets {"args": [{"label": "empty"}]}':
  reply: '{"results": [{"error": {"code": "not valid", "message": "empty secret value not valid"}, "result": ""}]}'
'Secrets.UpdateSecrets {"args": [{"existing-label": "pw", "description": "e"}]}':
  reply: '{"results": [{}]}'
'Secrets.UpdateSecrets {"args": [{"existing-label": "pw"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "at least one attribute to update must be specified"}}]}'
'Secrets.UpdateSecrets {"args": [{"existing-label": "nope", "description": "e"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "secret \"nope\" not found"}}]}'
'Secrets.UpdateSecrets {"args": [{"uri": "secret:<secret2>", "description": "e"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "secret \"secret:<secret2>\" not found"}}]}'
'Secrets.UpdateSecrets {"args": [{"description": "e"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "must specify either URI or label"}}]}'
'Secrets.GrantSecret {"label": "pw", "applications": ["a"]}':
  reply: '{"results": [{}]}'
'Secrets.GrantSecret {"label": "pw", "applications": ["x"]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cannot change access to \"secret:<secret1>\" for \"x\": invalid subject reference: saas application \"x\" not found"}}]}'
'Secrets.GrantSecret {"label": "x", "applications": ["a"]}':
  reply: '{"call-error": "secret \"x\" not found", "call-error-code": "not found"}'
'Secrets.ListSecrets {"filter": {"label": "pw"}, "show-secrets": true}':
  reply: '{"results": [{"access": [{"role": "view", "scope-tag": "model-<uuid>", "target-tag": "application-a"}], "create-time": "<date>T<time>Z", "description": "e", "label": "pw", "latest-revision": 1, "latest-revision-checksum": "<hex>", "owner-tag": "model-<uuid>", "revisions": [{"backend-name": "internal", "create-time": "<date>T<time>Z", "revision": 1, "update-time": "<date>T<time>Z"}], "update-time": "<date>T<time>Z", "uri": "secret:<secret1>", "value": {"data": {"key": "dmFsdWU="}}, "version": 1}]}'
'Secrets.RevokeSecret {"label": "pw", "applications": ["a"]}':
  reply: '{"results": [{}]}'
'Secrets.RevokeSecret {"label": "pw", "applications": ["x"]}':
  reply: '{"results": [{}]}'
'Secrets.RevokeSecret {"label": "x", "applications": ["a"]}':
  reply: '{"call-error": "secret \"x\" not found", "call-error-code": "not found"}'
'Secrets.ListSecrets {"filter": {"label": "pw"}, "show-secrets": false}':
  reply: '{"results": [{"create-time": "<date>T<time>Z", "description": "e", "label": "pw", "latest-revision": 1, "latest-revision-checksum": "<hex>", "owner-tag": "model-<uuid>", "revisions": [{"backend-name": "internal", "create-time": "<date>T<time>Z", "revision": 1, "update-time": "<date>T<time>Z"}], "update-time": "<date>T<time>Z", "uri": "secret:<secret1>", "version": 1}]}'
'Secrets.ListSecrets {"filter": {"label": "x"}}':
  reply: '{"results": []}'
'Secrets.ListSecrets {"filter": {"uri": "secret:<secret2>"}}':
  reply: '{"results": []}'
'Secrets.ListSecrets {"filter": {"uri": "!"}}':
  reply: '{"call-error": "secret URI \"!\" not valid", "call-error-code": "not valid"}'
'Secrets.ListSecrets {"filter": {"owner-tag": "application-a"}}':
  reply: '{"results": []}'
'Secrets.ListSecrets {"filter": {"label": "pw", "revision": 9}, "show-secrets": true}':
  reply: '{"call-error": "revison 9 for secret \"secret:<secret1>\" not found", "call-error-code": "not found"}'
'Secrets.RemoveSecrets {"args": [{"label": "x"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "secret \"x\" not found"}}]}'
'Secrets.RemoveSecrets {"args": [{"uri": "secret:<secret2>"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "secret \"secret:<secret2>\" not found"}}]}'
'Secrets.RemoveSecrets {"args": [{}]}':
  reply: '{"results": [{"error": {"code": "", "message": "must specify either URI or label"}}]}'
'Secrets.RemoveSecrets {"args": [{"label": "pw", "revisions": [9]}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "revison 9 for secret \"secret:<secret1>\" not found"}}]}'
'Secrets.RemoveSecrets {"args": [{"label": "pw"}]}':
  reply: '{"results": [{}]}'
? 'KeyManager.AddKeys {"ssh-keys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ana"], "user": "admin"}'
: reply: '{"results": [{}]}'
? 'KeyManager.AddKeys {"ssh-keys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ana"], "user": "admin"} #2'
: reply: '{"results": [{"error": {"code": "", "message": "duplicate ssh key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ana"}}]}'
'KeyManager.AddKeys {"ssh-keys": ["nonsense"], "user": "admin"}':
  reply: '{"results": [{"error": {"code": "", "message": "invalid ssh key: nonsense"}}]}'
'KeyManager.ListKeys {"entities": {"entities": [{"tag": "admin"}]}, "mode": true}':
  reply: '{"results": [{"result": ["<own key>", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ana"]}]}'
'KeyManager.ListKeys {"entities": {"entities": [{"tag": "admin"}]}, "mode": false}':
  reply: '{"results": [{"result": ["<own key>", "<mac>:<mac>:ca:cf:9d:42 (ana)"]}]}'
'KeyManager.DeleteKeys {"ssh-keys": ["nope"], "user": "admin"}':
  reply: '{"results": [{"error": {"code": "", "message": "key not found: nope"}}]}'
'KeyManager.DeleteKeys {"ssh-keys": ["ana"], "user": "admin"}':
  reply: '{"results": [{}]}'
'SSHClient.PublicAddress {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"address": "<address0>"}]}'
'SSHClient.PublicAddress {"entities": [{"tag": "machine-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "machine 9 not found"}}]}'
'SSHClient.PublicAddress {"entities": [{"tag": "unit-a-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "unit \"a/9\" not found"}}]}'
'SSHClient.PublicAddress {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "unsupported entity: \"application-a\""}}]}'
'SSHClient.PublicAddress {"entities": [{"tag": "x"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'SSHClient.PrivateAddress {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"address": "<address0>"}]}'
'SSHClient.PrivateAddress {"entities": [{"tag": "machine-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "machine 9 not found"}}]}'
'SSHClient.PrivateAddress {"entities": [{"tag": "unit-a-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "unit \"a/9\" not found"}}]}'
'SSHClient.PrivateAddress {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "unsupported entity: \"application-a\""}}]}'
'SSHClient.PrivateAddress {"entities": [{"tag": "x"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'SSHClient.AllAddresses {"entities": [{"tag": "unit-a-0"}]}':
  reply: '{"results": [{"addresses": ["<address0>", "127.0.0.1", "::1"]}]}'
'SSHClient.AllAddresses {"entities": [{"tag": "machine-9"}]}':
  reply: '{"results": [{"addresses": null, "error": {"code": "not found", "message": "machine 9 not found"}}]}'
'SSHClient.AllAddresses {"entities": [{"tag": "unit-a-9"}]}':
  reply: '{"results": [{"addresses": null, "error": {"code": "not found", "message": "unit \"a/9\" not found"}}]}'
'SSHClient.AllAddresses {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"addresses": null, "error": {"code": "", "message": "unsupported entity: \"application-a\""}}]}'
'SSHClient.AllAddresses {"entities": [{"tag": "x"}]}':
  reply: '{"results": [{"addresses": null, "error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'SSHClient.PublicKeys {"entities": [{"tag": "machine-9"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "machine 9 not found"}}]}'
'SSHClient.PublicKeys {"entities": [{"tag": "x"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'ModelConfig.ModelSet {"config": {"logging-config": "<root>=INFO"}}':
  reply: '{}'
'ModelConfig.ModelSet {"config": {"agent-version": "9.9.9"}}':
  reply: '{"call-error": "agent-version cannot be changed", "call-error-code": ""}'
'ModelConfig.ModelSet {"config": {"name": "x"}}':
  reply: '{"call-error": "cannot change name from \"compare\" to \"x\"", "call-error-code": ""}'
'ModelConfig.ModelSet {"config": {"logging-config": "x=y"}}':
  reply: '{"call-error": "unknown severity level \"y\"", "call-error-code": ""}'
'ModelConfig.ModelSet {"config": {"automatically-retry-hooks": "x"}}':
  reply: '{"call-error": "automatically-retry-hooks: expected bool, got string(\"x\")", "call-error-code": ""}'
'ModelConfig.ModelUnset {"keys": ["nope"]}':
  reply: '{}'
'ModelConfig.SetModelConstraints {"constraints": {"arch": "amd64"}}':
  reply: '{}'
'ModelConfig.GetModelConstraints #2':
  reply: '{"constraints": {"arch": "amd64"}}'
'ModelConfig.SetModelConstraints {"constraints": {}}':
  reply: '{}'
'Client.StatusHistory {"requests": [{"historyKind": "unit", "tag": "unit-a-9", "filter": {"size": 1}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "fetching status history for \"unit-a-9\": unit \"a/9\" not found"}, "history": {"statuses": null}}]}'
'Client.StatusHistory {"requests": [{"historyKind": "machine", "tag": "machine-9", "filter": {"size": 1}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "fetching status history for \"machine-9\": machine 9 not found"}, "history": {"statuses": null}}]}'
'Client.StatusHistory {"requests": [{"historyKind": "unit", "tag": "x", "filter": {"size": 1}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "fetching status history for \"x\": \"x\" is not a valid tag"}, "history": {"statuses": null}}]}'
'Client.StatusHistory {"requests": [{"historyKind": "x", "tag": "unit-a-0", "filter": {"size": 1}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "fetching status history for \"unit-a-0\": \"unit-a-0\" is not a valid machine tag"}, "history": {"statuses": null}}]}'
'Block.SwitchBlockOn {"type": "BlockChange", "message": "frozen"}':
  reply: '{}'
'Block.List #2':
  reply: '{"results": [{"result": {"id": "<uuid>:0", "message": "frozen", "tag": "model-<uuid>", "type": "BlockChange"}}]}'
'Application.Expose {"application": "b"} #2':
  reply: '{"call-error": "frozen", "call-error-code": "operation is blocked"}'
'Application.SetConfigs {"Args": [{"application": "a", "config": {"count": "3"}}]}':
  reply: '{"call-error": "frozen", "call-error-code": "operation is blocked"}'
'Block.SwitchBlockOff {"type": "BlockChange"}':
  reply: '{}'
'Block.SwitchBlockOff {"type": "BlockRemove"}':
  reply: '{}'
? 'MachineManager.AddMachines {"params": [{"base": {"name": "ubuntu", "channel": "22.04/stable"}, "jobs": ["JobHostUnits"], "parent-id": "0"}]}'
: reply: '{"machines": [{"error": {"code": "", "message": "parent machine specified without container type"}, "machine": ""}]}'
? 'MachineManager.AddMachines {"params": [{"base": {"name": "ubuntu", "channel": "22.04/stable"}, "jobs": ["JobHostUnits"], "parent-id": "9", "container-type": "lxd"}]}'
: reply: '{"machines": [{"error": {"code": "not found", "message": "cannot add a new machine: machine 9 not found"}, "machine": ""}]}'
'MachineManager.RetryProvisioning {"machines": ["machine-0"]}':
  reply: '{"results": [{"error": {"code": "", "message": "machine 0 is not in an error state (running)"}}]}'
'MachineManager.RetryProvisioning {"machines": ["machine-9"]}':
  reply: '{"results": null}'
'MachineManager.RetryProvisioning {"machines": ["x"]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'MachineManager.DestroyMachineWithParams {"machine-tags": ["machine-0"]}':
  reply: '{"results": [{"error": {"code": "machine has assigned units", "message": "machine 0 has unit \"a/0\" assigned"}}]}'
'MachineManager.DestroyMachineWithParams {"machine-tags": ["machine-9"]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "machine 9 not found"}}]}'
'MachineManager.DestroyMachineWithParams {"machine-tags": ["x"]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'MachineManager.DestroyMachineWithParams {"machine-tags": ["machine-0"], "force": true, "dry-run": true}':
  reply: '{"results": [{"info": {"destroyed-storage": [{"tag": "storage-data-0"}, {"tag": "storage-data-1"}], "destroyed-units": [{"tag": "unit-a-0"}, {"tag": "unit-b-0"}, {"tag": "unit-c-0"}], "machine-id": "0"}}]}'
? 'Bundle.GetChangesMapArgs {"yaml": "{\"default-base\": \"ubuntu@22.04\", \"applications\": {\"web\": {\"charm\": \"web\", \"channel\": \"stable\", \"num_units\": 1, \"to\": [\"0\"], \"expose\": true, \"options\": {\"a\": 1}, \"annotations\": {\"k\": \"v\"}}}, \"machines\": {\"0\": {\"constraints\": \"cores=1\"}}, \"saas\": {\"pg\": {\"url\": \"other:admin/data.pg\"}}, \"relations\": [[\"web:db\", \"pg:db\"]]}"}'
: reply: '{"changes": [{"args": {"base": "ubuntu@22.04/stable", "channel": "stable", "charm": "web", "series": "jammy"}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "base": "ubuntu@22.04/stable", "channel": "stable", "charm": "$addCharm-0", "options": {"a": 1}, "series": "jammy"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"application": "$deploy-1"}, "id": "expose-2", "method": "expose", "requires": ["deploy-1"]}, {"args": {"annotations": {"k": "v"}, "entity-type": "application", "id": "$deploy-1"}, "id": "setAnnotations-3", "method": "setAnnotations", "requires": ["deploy-1"]}, {"args": {"base": "ubuntu@22.04/stable", "constraints": "cores=1", "series": "jammy"}, "id": "addMachines-4", "method": "addMachines", "requires": []}, {"args": {"application-name": "pg", "url": "other:admin/data.pg"}, "id": "consumeOffer-5", "method": "consumeOffer", "requires": []}, {"args": {"endpoint1": "$deploy-1:db", "endpoint2":
    "$consumeOffer-5:db"}, "id": "addRelation-6", "method": "addRelation", "requires": ["consumeOffer-5", "deploy-1"]}, {"args": {"application": "$deploy-1", "to": "$addMachines-4"}, "id": "addUnit-7", "method": "addUnit", "requires": ["addMachines-4", "deploy-1"]}], "errors": ["", "", "", "", "", "", "", ""]}'
? 'Bundle.GetChangesMapArgs {"yaml": "{\"applications\": {\"web\": {\"charm\": \"web\", \"revision\": 3, \"channel\": \"edge\", \"num_units\": 2}}}"}'
: reply: '{"changes": [{"args": {"channel": "edge", "charm": "web", "revision": 3}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "channel": "edge", "charm": "$addCharm-0"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-2", "method": "addUnit", "requires": ["deploy-1"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-3", "method": "addUnit", "requires": ["addUnit-2", "deploy-1"]}], "errors": ["", "", "", ""]}'
? 'Bundle.GetChangesMapArgs {"yaml": "{\"applications\": {\"web\": {\"charm\": \"web\", \"num_units\": 1, \"to\": [\"lxd:new\"]}}}"}'
: reply: '{"changes": [{"args": {"charm": "web"}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "charm": "$addCharm-0"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"container-type": "lxd"}, "id": "addMachines-3", "method": "addMachines", "requires": []}, {"args": {"application": "$deploy-1", "to": "$addMachines-3"}, "id": "addUnit-2", "method": "addUnit", "requires": ["addMachines-3", "deploy-1"]}], "errors": ["", "", "", ""]}'
? 'Bundle.GetChangesMapArgs {"yaml": "applications:\n  web:\n    channel: edge\n    charm: web\n    num_units: 2\n    revision: 3\n---\napplications:\n  web:\n    offers:\n      o:\n        acl:\n          ana: read\n        endpoints:\n        - db\n"}'
: reply: '{"changes": [{"args": {"channel": "edge", "charm": "web", "revision": 3}, "id": "addCharm-0", "method": "addCharm", "requires": []}, {"args": {"application": "web", "channel": "edge", "charm": "$addCharm-0"}, "id": "deploy-1", "method": "deploy", "requires": ["addCharm-0"]}, {"args": {"application": "web", "endpoints": ["db"], "offer-name": "o"}, "id": "createOffer-2", "method": "createOffer", "requires": ["deploy-1"]}, {"args": {"access": "read", "offer": "o", "user": "ana"}, "id": "grantOfferAccess-3", "method": "grantOfferAccess", "requires": ["createOffer-2"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-4", "method": "addUnit", "requires": ["deploy-1"]}, {"args": {"application": "$deploy-1"}, "id": "addUnit-5", "method": "addUnit", "requires": ["addUnit-4", "deploy-1"]}], "errors": ["", "", "", "", "", ""]}'
'Bundle.GetChangesMapArgs {"yaml": "applications: {}"}':
  reply: '{"errors": ["at least one application must be specified"]}'
'Bundle.GetChangesMapArgs {"yaml": "["}':
  reply: '{"call-error": "cannot read bundle YAML: malformed bundle: bundle is empty not valid", "call-error-code": "not valid"}'
'delta: charm':
  reply: '{"charm-url": "local:a-0", "charm-version": "", "config": {"count": null, "flag": false, "text": "d"}, "life": "alive", "model-uuid": "<uuid>", "profile": null}'
'delta: relation':
  reply: '{"endpoints": [{"application-name": "b", "relation": {"interface": "sql", "limit": 0, "name": "db", "optional": false, "role": "requirer", "scope": "global"}}, {"application-name": "a", "relation": {"interface": "sql", "limit": 0, "name": "db", "optional": false, "role": "provider", "scope": "global"}}], "id": 1, "key": "b:db a:db", "model-uuid": "<uuid>"}'
'delta: annotation':
  reply: '{"annotations": {"k": "v"}, "model-uuid": "<uuid>", "tag": "application-a"}'
'delta: application':
  reply: '{"charm-url": "local:a-0", "config": {"count": 2}, "constraints": {"arch": "amd64"}, "exposed": false, "life": "alive", "min-units": 0, "model-uuid": "<uuid>", "name": "a", "owner-tag": "", "status": {"current": "unset", "message": "", "version": ""}, "subordinate": false, "workload-version": ""}'
'delta: machine':
  reply: '{"addresses": [{"scope": "public", "type": "ipv4", "value": "<address0>"}, {"scope": "local-machine", "type": "ipv4", "value": "127.0.0.1"}, {"scope": "local-machine", "type": "ipv6", "value": "::1"}], "agent-status": {"current": "started", "message": "", "since": "<date>T<time>Z", "version": "<version>"}, "base": "ubuntu@22.04", "container-type": "", "hardware-characteristics": {"arch": "amd64", "cpu-cores": 2, "mem": 4096}, "has-vote": false, "hostname": "<host0>", "id": "0", "instance-id": "manual:<address0>", "instance-status": {"current": "running", "message": "Manually provisioned machine", "since": "<date>T<time>Z", "version": ""}, "jobs": ["JobHostUnits"], "life": "alive", "model-uuid": "<uuid>", "supported-containers": ["lxd"], "supported-containers-known": true, "wants-vote": false}'
'delta: action':
  reply: '{"completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "id": "2", "message": "", "model-uuid": "<uuid>", "name": "greet", "receiver": "a/0", "started": "<date>T<time>Z", "status": "completed"}'
'delta: unit':
  reply: '{"agent-status": {"current": "idle", "message": "", "since": "<date>T<time>Z", "version": "<version>"}, "application": "a", "base": "ubuntu@22.04", "charm-url": "local:a-0", "life": "alive", "machine-id": "0", "model-uuid": "<uuid>", "name": "a/0", "port-ranges": null, "ports": null, "principal": "", "private-address": "<address0>", "public-address": "<address0>", "subordinate": false, "workload-status": {"current": "unknown", "message": "", "since": "<date>T<time>Z", "version": ""}}'
'delta: model':
  reply: '{"cloud": "manual", "cloud-region": "", "constraints": {}, "controller-uuid": "<uuid>", "is-controller": false, "life": "alive", "model-uuid": "<uuid>", "name": "compare", "owner": "admin", "sla": {"level": "unsupported", "owner": ""}, "status": {"current": "available", "message": "", "since": "<date>T<time>Z", "version": ""}, "type": "iaas", "version": "<version>"}'
AllWatcher.Stop:
  reply: '{}'
AllWatcher.Next:
  reply: '{"call-error": "unknown watcher id", "call-error-code": "not found"}'
sequences:
  reply: '{"application-a": 1, "application-b": 1, "application-c": 1, "machine": 1, "relation": 2}'
'Application.DestroyUnit {"units": [{"unit-tag": "unit-a-9"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "unit \"a/9\" does not exist"}}]}'
'Application.DestroyUnit {"units": [{"unit-tag": "x"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"x\" is not a valid tag"}}]}'
'Application.DestroyUnit {"units": [{"unit-tag": "unit-c-0"}]}':
  reply: '{"results": [{"info": {}}]}'
'Application.DestroyUnit {"units": [{"unit-tag": "unit-a-0", "dry-run": true}]}':
  reply: '{"results": [{"info": {"destroyed-storage": [{"tag": "storage-data-0"}, {"tag": "storage-data-1"}]}}]}'
'Application.DestroyRelation {"endpoints": ["a", "b"]}':
  reply: '{}'
'Application.DestroyApplication {"applications": [{"application-tag": "application-nope"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "application \"nope\" not found"}}]}'
'Application.DestroyApplication {"applications": [{"application-tag": "application-!"}]}':
  reply: '{"results": [{"error": {"code": "", "message": "\"application-!\" is not a valid application tag"}}]}'
'Application.DestroyApplication {"applications": [{"application-tag": "application-sub"}]}':
  reply: '{"results": [{"info": {}}]}'
'Application.DestroyApplication {"applications": [{"application-tag": "application-a"}]}':
  reply: '{"results": [{"info": {"destroyed-storage": [{"tag": "storage-data-0"}, {"tag": "storage-data-1"}], "destroyed-units": [{"tag": "unit-a-0"}]}}]}'
