added_keys:
- cloud-region
- connections-known
- default-base
- password-generated
rewrites:
- departure: no-default-credential
  juju: '"cloud-credential-tag": "cloudcred-manual_admin_default", "cloud-credential-validity": true'
  geas: '"cloud-credential-tag": "cloudcred-manual_admin_none"'
- departure: no-default-credential
  juju: '"cloud-credential-tag": "cloudcred-manual_admin_default", '
  geas: ''
- departure: filled-fields
  juju: '"model-tag": "", "user"'
  geas: '"model-tag": "model-<uuid>", "user"'
- departure: filled-fields
  juju: '"level": ""'
  geas: '"level": "unsupported"'
- departure: last-connection
  juju: '"0001-01-01T<time>Z"'
  geas: 'null'
- departure: default-region
  juju: cloud has no regions
  geas: expected one of [\\"default\\"]
answers:
  ? 'ana: UserManager.ResetPassword {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
  : departure: access-first
    reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-dee"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-nobody"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-admin"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "machine-0"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "nonsense"}]}'
  'ana: Controller.CloudSpec {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
    departure: access-first
    reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
  'ana: Cloud.RemoveClouds {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
    departure: access-first
    reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
  'ModelManager.ListModels {"tag": "user-ana"}':
    departure: models-of-user
    reply: '{"user-models": null}'
  'ModelManager.ListModels {"tag": "user-nobody"}':
    departure: models-of-user
    reply: '{"call-error": "user \"nobody\" not found", "call-error-code": "not found"}'
  'ModelManager.ListModelSummaries {"user-tag": "user-nobody"}':
    departure: models-of-user
    reply: '{"call-error": "user \"nobody\" not found", "call-error-code": "not found"}'
  Controller.AllModels:
    departure: last-connection
    reply: '{"user-models": [{"last-connection": null, "model": {"name": "compare", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}, {"last-connection": null, "model": {"name": "controller", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}]}'
  'reader: ModelManager.ModelStatus {"entities": [{"tag": "model-<uuid>"}]}':
    departure: reader-model-status
    reply: '{"models": [{"application-count": 0, "hosted-machine-count": 0, "life": "alive", "model-tag": "model-<uuid>", "owner-tag": "user-admin", "type": "iaas", "unit-count": 0}]}'
  'nobody: Admin.Login {"client-version": "<version>"}':
    departure: login-without-name
    reply: '{"call-error": "no credentials provided", "call-error-code": "no credentials provided"}'
  'nobody: Controller.AllModels':
    departure: truer-error
    reply: '{"call-error": "not logged in", "call-error-code": "unauthorized access"}'
  'ana: Admin.Login {"auth-tag": "user-ana", "credentials": "pw"}':
    departure: truer-error
    reply: '{"call-error": "already logged in", "call-error-code": "bad request"}'
