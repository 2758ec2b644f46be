'UserManager.AddUser {"users": [{"username": "ana", "password": "pw"}]}':
  reply: '{"results": [{"tag": "user-ana"}]}'
UserManager.AddUser:
  reply: '{"results": null}'
UserManager.RemoveUser:
  reply: '{"results": []}'
UserManager.DisableUser:
  reply: '{"results": null}'
UserManager.EnableUser:
  reply: '{"results": null}'
UserManager.SetPassword:
  reply: '{"results": null}'
UserManager.ResetPassword:
  reply: '{"results": null}'
UserManager.ModelUserInfo:
  reply: '{"results": null}'
ModelManager.ModelInfo:
  reply: '{"results": []}'
ModelManager.ModelStatus:
  reply: '{"models": []}'
ModelManager.ModifyModelAccess:
  reply: '{"results": []}'
ModelManager.DestroyModels:
  reply: '{"results": []}'
ModelManager.SetModelDefaults:
  reply: '{"results": []}'
ModelManager.UnsetModelDefaults:
  reply: '{"results": []}'
Controller.ModelStatus:
  reply: '{"models": []}'
Controller.GetControllerAccess:
  reply: '{}'
Controller.CloudSpec:
  reply: '{}'
Controller.ModifyControllerAccess:
  reply: '{"results": []}'
Controller.ControllerAPIInfoForModels:
  reply: '{"results": []}'
Cloud.Cloud:
  reply: '{}'
Cloud.CloudInfo:
  reply: '{"results": []}'
Cloud.Credential:
  reply: '{}'
Cloud.UserCredentials:
  reply: '{"results": []}'
Cloud.RemoveClouds:
  reply: '{"results": []}'
Cloud.UpdateCloud:
  reply: '{"results": []}'
Cloud.AddCredentials:
  reply: '{"results": []}'
? 'ana: UserManager.AddUser {"users": [{"username": "cy", "password": "pw"}, {"username": "cy", "password": "pw"}, {"username": "b/ad", "password": "pw"}, {"username": "", "password": "pw"}, {"username": "dee"}]}'
: reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
? 'ana: UserManager.UserInfo {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
? 'ana: Controller.GetControllerAccess {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
? 'ana: UserManager.DisableUser {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: UserManager.UserInfo {"include-disabled": true}':
  reply: '{"results": [{"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "last-connection": "<date>T<time>Z", "username": "ana"}}]}'
'ana: UserManager.UserInfo':
  reply: '{"results": [{"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "last-connection": "<date>T<time>Z", "username": "ana"}}]}'
? 'ana: UserManager.EnableUser {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
? 'ana: UserManager.ResetPassword {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-dee"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-nobody"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-admin"}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}, "tag": "machine-0"}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}, "tag": "nonsense"}]}'
? 'ana: UserManager.SetPassword {"changes": [{"tag": "user-dee", "password": "pw"}, {"tag": "user-dee", "password": ""}, {"tag": "user-nobody", "password": "pw"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
? 'ana: Controller.ModifyControllerAccess {"changes": [{"user-tag": "user-dee", "action": "grant", "access": "superuser"}, {"user-tag": "user-dee", "action": "grant", "access": "login"}, {"user-tag": "user-dee", "action": "revoke", "access": "superuser"}, {"user-tag": "user-dee", "action": "fly", "access": "login"}, {"user-tag": "user-dee", "action": "grant", "access": "read"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
? 'ana: UserManager.RemoveUser {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.ModelInfo {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
'ana: ModelManager.ModelInfo {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'ana: ModelManager.ModelStatus {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "unauthorized access", "message": "permission denied"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'ana: ModelManager.ModelStatus {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "not found", "message": "model \"<uuid>\" not found"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}, {"application-count": 0, "error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'ana: Controller.ModelStatus {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "unauthorized access", "message": "permission denied"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'ana: Controller.ModelStatus {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "not found", "message": "model \"<uuid>\" not found"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}, {"application-count": 0, "error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'ana: Controller.CloudSpec {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'ana: Controller.ControllerAPIInfoForModels {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"addresses": ["<controller-address>:17070"], "cacert": "<certificate>\n"}, {"addresses": null, "cacert": "", "error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'ana: UserManager.ModelUserInfo {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: UserManager.ModelUserInfo {"entities": [{"tag": "model-<uuid>"}]} #2':
  reply: '{"call-error": "model \"<uuid>\" not found", "call-error-code": "not found"}'
'ana: UserManager.ModelUserInfo {"entities": [{"tag": "user-admin"}]}':
  reply: '{"call-error": "\"user-admin\" is not a valid model tag", "call-error-code": ""}'
'ana: ModelManager.ListModels {"tag": "user-ana"}':
  reply: '{"user-models": null}'
'ana: ModelManager.ListModelSummaries {"user-tag": "user-ana"}':
  reply: '{"results": null}'
'ana: ModelManager.ListModels {"tag": "user-nobody"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.ListModelSummaries {"user-tag": "user-nobody"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.ListModels {"tag": "machine-0"}':
  reply: '{"call-error": "\"machine-0\" is not a valid user tag", "call-error-code": ""}'
'ana: ModelManager.ListModelSummaries {"user-tag": "machine-0"}':
  reply: '{"call-error": "\"machine-0\" is not a valid user tag", "call-error-code": ""}'
? 'ana: ModelManager.ModifyModelAccess {"changes": [{"user-tag": "user-ana", "action": "grant", "access": "read", "model-tag": "model-<uuid>"}, {"user-tag": "user-nobody", "action": "grant", "access": "read", "model-tag": "model-<uuid>"}, {"user-tag": "user-ana", "action": "grant", "access": "fly", "model-tag": "model-<uuid>"}, {"user-tag": "user-ana", "action": "fly", "access": "read", "model-tag": "model-<uuid>"}, {"user-tag": "user-admin", "action": "grant", "access": "read", "model-tag": "model-<uuid>"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "not valid", "message": "could not modify model access: \"fly\" model access not valid"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
'ana: ModelManager.DestroyModels {"models": [{"model-tag": "model-<uuid>"}, {"model-tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "model \"<uuid>\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'ana: ModelManager.CreateModel {"owner-tag": "user-admin", "name": "compare"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.CreateModel {"owner-tag": "user-admin", "name": "Bad_Name"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.CreateModel {"owner-tag": "user-admin", "name": ""}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.CreateModel {"owner-tag": "user-admin", "name": "new", "cloud-tag": "cloud-nowhere"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.CreateModel {"owner-tag": "user-admin", "name": "new", "region": "nowhere"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: ModelManager.ModelDefaultsForClouds {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: Cloud.Cloud {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud \"nowhere\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'ana: Cloud.CloudInfo {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud \"nowhere\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'ana: Cloud.RemoveClouds {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'ana: Cloud.Credential {"entities": [{"tag": "cloudcred-nowhere_admin_none"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloudcred tag"}}]}'
? 'ana: Cloud.UserCredentials {"user-clouds": [{"user-tag": "user-admin", "cloud-tag": "cloud-nowhere"}, {"user-tag": "user-admin", "cloud-tag": "user-x"}]}'
: reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
'ana: Cloud.CredentialContents {"credentials": [{"cloud-name": "nowhere", "credential-name": "none"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud credential \"nowhere/ana/none\" not found"}}]}'
'ana: Controller.IdentityProviderURL':
  reply: '{"result": ""}'
'ana: Controller.ListBlockedModels':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: Controller.RemoveBlocks':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: Controller.AllModels':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: Controller.NoSuchMethod':
  reply: '{"call-error": "no such request - method Controller(11).NoSuchMethod is not implemented", "call-error-code": "not implemented"}'
'ana: NoSuchFacade.Method':
  reply: '{"call-error": "facade \"NoSuchFacade\" not supported for controller API connection", "call-error-code": "not supported"}'
'ana: Controller.AllModels #2':
  reply: '{"call-error": "unknown version (99) of interface \"Controller\"", "call-error-code": "not implemented"}'
'ana: Client.FullStatus':
  reply: '{"call-error": "facade \"Client\" not supported for controller API connection", "call-error-code": "not supported"}'
? 'UserManager.AddUser {"users": [{"username": "cy", "password": "pw"}, {"username": "cy", "password": "pw"}, {"username": "b/ad", "password": "pw"}, {"username": "", "password": "pw"}, {"username": "dee"}]}'
: reply: '{"results": [{"tag": "user-cy"}, {"error": {"code": "already exists", "message": "failed to create user: user cy already exists"}}, {"error": {"code": "", "message": "failed to create user: invalid user name \"b/ad\""}}, {"error": {"code": "", "message": "failed to create user: invalid user name \"\""}}, {"secret-key": "<key>", "tag": "user-dee"}]}'
? 'UserManager.UserInfo {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "username": "dee"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"result": {"access": "superuser", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "admin", "last-connection": "<date>T<time>Z", "username": "admin"}}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
? 'Controller.GetControllerAccess {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{"result": {"access": "login", "user-tag": "user-dee"}}, {"error": {"code": "not found", "message": "user \"nobody\" not found"}}, {"result": {"access": "superuser", "user-tag": "user-admin"}}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
? 'UserManager.DisableUser {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "failed to disable user: cannot disable controller model owner"}}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
'UserManager.UserInfo {"include-disabled": true}':
  reply: '{"results": [{"result": {"access": "superuser", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "admin", "last-connection": "<date>T<time>Z", "username": "admin"}}, {"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "last-connection": "<date>T<time>Z", "username": "ana"}}, {"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "username": "cy"}}, {"result": {"access": "", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": true, "display-name": "", "username": "dee"}}]}'
UserManager.UserInfo:
  reply: '{"results": [{"result": {"access": "superuser", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "admin", "last-connection": "<date>T<time>Z", "username": "admin"}}, {"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "last-connection": "<date>T<time>Z", "username": "ana"}}, {"result": {"access": "login", "created-by": "admin", "date-created": "<date>T<time>Z", "disabled": false, "display-name": "", "username": "cy"}}]}'
? 'UserManager.EnableUser {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{}, {"error": {"code": "unauthorized access", "message": "permission denied"}}, {}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
? 'UserManager.ResetPassword {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{"secret-key": "<key>", "tag": "user-dee"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-nobody"}, {"error": {"code": "unauthorized access", "message": "permission denied"}, "tag": "user-admin"}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}, "tag": "machine-0"}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}, "tag": "nonsense"}]}'
? 'UserManager.SetPassword {"changes": [{"tag": "user-dee", "password": "pw"}, {"tag": "user-dee", "password": ""}, {"tag": "user-nobody", "password": "pw"}]}'
: reply: '{"results": [{}, {"error": {"code": "", "message": "cannot use an empty password"}}, {"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
? 'Controller.ModifyControllerAccess {"changes": [{"user-tag": "user-dee", "action": "grant", "access": "superuser"}, {"user-tag": "user-dee", "action": "grant", "access": "login"}, {"user-tag": "user-dee", "action": "revoke", "access": "superuser"}, {"user-tag": "user-dee", "action": "fly", "access": "login"}, {"user-tag": "user-dee", "action": "grant", "access": "read"}]}'
: reply: '{"results": [{}, {"error": {"code": "", "message": "could not grant controller access: user already has \"login\" access or greater"}}, {}, {"error": {"code": "", "message": "unknown action \"fly\""}}, {"error": {"code": "not valid", "message": "\"read\" controller access not valid"}}]}'
? 'UserManager.RemoveUser {"entities": [{"tag": "user-dee"}, {"tag": "user-nobody"}, {"tag": "user-admin"}, {"tag": "machine-0"}, {"tag": "nonsense"}]}'
: reply: '{"results": [{}, {"error": {"code": "not found", "message": "failed to delete user \"nobody\": user \"nobody\" not found"}}, {"error": {"code": "", "message": "cannot delete controller owner \"admin\""}}, {"error": {"code": "", "message": "\"machine-0\" is not a valid user tag"}}, {"error": {"code": "", "message": "\"nonsense\" is not a valid tag"}}]}'
'ModelManager.ModelInfo {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"results": [{"result": {"agent-version": "<version>", "cloud-credential-tag": "cloudcred-manual_admin_default", "cloud-credential-validity": true, "cloud-tag": "cloud-manual", "controller-uuid": "<uuid>", "is-controller": false, "life": "alive", "machines": null, "name": "compare", "owner-tag": "user-admin", "provider-type": "manual", "secret-backends": null, "sla": {"level": "unsupported", "owner": ""}, "status": {"info": "", "since": "<date>T<time>Z", "status": "available"}, "supported-features": [{"description": "<text>", "name": "juju", "version": "<version>"}], "type": "iaas", "users": [{"access": "admin", "display-name": "admin", "last-connection": null, "model-tag": "", "user": "admin"}], "uuid": "<uuid>"}}]}'
'ModelManager.ModelInfo {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'ModelManager.ModelStatus {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"models": [{"application-count": 0, "hosted-machine-count": 0, "life": "alive", "model-tag": "model-<uuid>", "owner-tag": "user-admin", "type": "iaas", "unit-count": 0}]}'
'ModelManager.ModelStatus {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "not found", "message": "model \"<uuid>\" not found"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}, {"application-count": 0, "error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'Controller.ModelStatus {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"models": [{"application-count": 0, "hosted-machine-count": 0, "life": "alive", "model-tag": "model-<uuid>", "owner-tag": "user-admin", "type": "iaas", "unit-count": 0}]}'
'Controller.ModelStatus {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "not found", "message": "model \"<uuid>\" not found"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}, {"application-count": 0, "error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'Controller.CloudSpec {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'Controller.ControllerAPIInfoForModels {"entities": [{"tag": "model-<uuid>"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"addresses": ["<controller-address>:17070"], "cacert": "<certificate>\n"}, {"addresses": null, "cacert": "", "error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'UserManager.ModelUserInfo {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"results": [{"result": {"access": "admin", "display-name": "admin", "last-connection": null, "model-tag": "model-<uuid>", "user": "admin"}}]}'
'UserManager.ModelUserInfo {"entities": [{"tag": "model-<uuid>"}]} #2':
  reply: '{"call-error": "model \"<uuid>\" not found", "call-error-code": "not found"}'
'UserManager.ModelUserInfo {"entities": [{"tag": "user-admin"}]}':
  reply: '{"call-error": "\"user-admin\" is not a valid model tag", "call-error-code": ""}'
'ModelManager.ListModels {"tag": "user-ana"}':
  reply: '{"user-models": [{"last-connection": "0001-01-01T<time>Z", "model": {"name": "compare", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}, {"last-connection": "0001-01-01T<time>Z", "model": {"name": "controller", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}]}'
'ModelManager.ListModelSummaries {"user-tag": "user-ana"}':
  reply: '{"results": null}'
'ModelManager.ListModels {"tag": "user-nobody"}':
  reply: '{"user-models": [{"last-connection": "0001-01-01T<time>Z", "model": {"name": "compare", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}, {"last-connection": "0001-01-01T<time>Z", "model": {"name": "controller", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}]}'
'ModelManager.ListModelSummaries {"user-tag": "user-nobody"}':
  reply: '{"results": null}'
'ModelManager.ListModels {"tag": "machine-0"}':
  reply: '{"call-error": "\"machine-0\" is not a valid user tag", "call-error-code": ""}'
'ModelManager.ListModelSummaries {"user-tag": "machine-0"}':
  reply: '{"call-error": "\"machine-0\" is not a valid user tag", "call-error-code": ""}'
? 'ModelManager.ModifyModelAccess {"changes": [{"user-tag": "user-ana", "action": "grant", "access": "read", "model-tag": "model-<uuid>"}, {"user-tag": "user-nobody", "action": "grant", "access": "read", "model-tag": "model-<uuid>"}, {"user-tag": "user-ana", "action": "grant", "access": "fly", "model-tag": "model-<uuid>"}, {"user-tag": "user-ana", "action": "fly", "access": "read", "model-tag": "model-<uuid>"}, {"user-tag": "user-admin", "action": "grant", "access": "read", "model-tag": "model-<uuid>"}]}'
: reply: '{"results": [{"error": {"code": "not found", "message": "could not lookup model: model \"<uuid>\" not found"}}, {"error": {"code": "not found", "message": "could not grant model access: user \"nobody\" does not exist locally: user \"nobody\" not found"}}, {"error": {"code": "not valid", "message": "could not modify model access: \"fly\" model access not valid"}}, {"error": {"code": "", "message": "unknown action \"fly\""}}, {"error": {"code": "", "message": "user already has \"read\" access or greater"}}]}'
'ModelManager.DestroyModels {"models": [{"model-tag": "model-<uuid>"}, {"model-tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "model \"<uuid>\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid model tag"}}]}'
'ModelManager.CreateModel {"owner-tag": "user-admin", "name": "compare"}':
  reply: '{"call-error": "failed to create new model: model \"compare\" for admin already exists", "call-error-code": "already exists"}'
'ModelManager.CreateModel {"owner-tag": "user-admin", "name": "Bad_Name"}':
  reply: '{"call-error": "failed to create config: creating config from values failed: \"Bad_Name\" is not a valid name: model names may only contain lowercase letters, digits and hyphens", "call-error-code": ""}'
'ModelManager.CreateModel {"owner-tag": "user-admin", "name": ""}':
  reply: '{"call-error": "failed to create config: Name must be specified", "call-error-code": "not valid"}'
'ModelManager.CreateModel {"owner-tag": "user-admin", "name": "new", "cloud-tag": "cloud-nowhere"}':
  reply: '{"call-error": "cloud \"nowhere\" not found, expected one of [\"manual\"]", "call-error-code": "not found"}'
'ModelManager.CreateModel {"owner-tag": "user-admin", "name": "new", "region": "nowhere"}':
  reply: '{"call-error": "getting cloud region definition: region \"nowhere\" not found (cloud has no regions)", "call-error-code": "not found"}'
'ModelManager.ModelDefaultsForClouds {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"config": null, "error": {"code": "not found", "message": "cloud \"nowhere\" not found"}}, {"config": null, "error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'Cloud.Cloud {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud \"nowhere\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'Cloud.CloudInfo {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud \"nowhere\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'Cloud.RemoveClouds {"entities": [{"tag": "cloud-nowhere"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud \"nowhere\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloud tag"}}]}'
'Cloud.Credential {"entities": [{"tag": "cloudcred-nowhere_admin_none"}, {"tag": "user-admin"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "credential \"none\" not found"}}, {"error": {"code": "", "message": "\"user-admin\" is not a valid cloudcred tag"}}]}'
? 'Cloud.UserCredentials {"user-clouds": [{"user-tag": "user-admin", "cloud-tag": "cloud-nowhere"}, {"user-tag": "user-admin", "cloud-tag": "user-x"}]}'
: reply: '{"results": [{}, {"error": {"code": "", "message": "\"user-x\" is not a valid user tag"}}]}'
'Cloud.CredentialContents {"credentials": [{"cloud-name": "nowhere", "credential-name": "none"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud credential \"nowhere/admin/none\" not found"}}]}'
Controller.IdentityProviderURL:
  reply: '{"result": ""}'
Controller.ListBlockedModels:
  reply: '{}'
Controller.RemoveBlocks:
  reply: '{"call-error": "not supported", "call-error-code": ""}'
Controller.AllModels:
  reply: '{"user-models": [{"last-connection": null, "model": {"name": "compare", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}, {"last-connection": "<date>T<time>Z", "model": {"name": "controller", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}]}'
Controller.NoSuchMethod:
  reply: '{"call-error": "no such request - method Controller(11).NoSuchMethod is not implemented", "call-error-code": "not implemented"}'
NoSuchFacade.Method:
  reply: '{"call-error": "facade \"NoSuchFacade\" not supported for controller API connection", "call-error-code": "not supported"}'
'Controller.AllModels #2':
  reply: '{"call-error": "unknown version (99) of interface \"Controller\"", "call-error-code": "not implemented"}'
Client.FullStatus:
  reply: '{"call-error": "facade \"Client\" not supported for controller API connection", "call-error-code": "not supported"}'
'reader: ModelManager.ModelInfo {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"results": [{"result": {"agent-version": "<version>", "cloud-credential-tag": "cloudcred-manual_admin_default", "cloud-credential-validity": true, "cloud-tag": "cloud-manual", "controller-uuid": "<uuid>", "is-controller": false, "life": "alive", "machines": null, "name": "compare", "owner-tag": "user-admin", "provider-type": "manual", "secret-backends": null, "sla": {"level": "unsupported", "owner": ""}, "status": {"info": "", "since": "<date>T<time>Z", "status": "available"}, "supported-features": [{"description": "<text>", "name": "juju", "version": "<version>"}], "type": "iaas", "users": [{"access": "read", "display-name": "", "last-connection": null, "model-tag": "", "user": "ana"}], "uuid": "<uuid>"}}]}'
'reader: ModelManager.ModelStatus {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"models": [{"application-count": 0, "error": {"code": "unauthorized access", "message": "permission denied"}, "hosted-machine-count": 0, "life": "", "model-tag": "", "owner-tag": "", "type": "", "unit-count": 0}]}'
'reader: UserManager.ModelUserInfo {"entities": [{"tag": "model-<uuid>"}]}':
  reply: '{"results": [{"result": {"access": "admin", "display-name": "admin", "last-connection": null, "model-tag": "model-<uuid>", "user": "admin"}}, {"result": {"access": "read", "display-name": "", "last-connection": null, "model-tag": "model-<uuid>", "user": "ana"}}]}'
'reader: ModelManager.ListModels {"tag": "user-ana"}':
  reply: '{"user-models": [{"last-connection": "0001-01-01T<time>Z", "model": {"name": "compare", "owner-tag": "user-admin", "type": "iaas", "uuid": "<uuid>"}}]}'
'reader: ModelManager.ListModelSummaries {"user-tag": "user-ana"}':
  reply: '{"results": [{"result": {"agent-version": "<version>", "cloud-credential-tag": "cloudcred-manual_admin_default", "cloud-tag": "cloud-manual", "controller-uuid": "<uuid>", "counts": [], "is-controller": false, "last-connection": null, "life": "alive", "name": "compare", "owner-tag": "user-admin", "provider-type": "manual", "sla": {"level": "", "owner": "admin"}, "status": {"info": "", "since": "<date>T<time>Z", "status": "available"}, "type": "iaas", "user-access": "read", "uuid": "<uuid>"}}]}'
'reader: ModelConfig.ModelGet':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
Backups.Create:
  reply: '{"call-error": "backups are only supported from the controller model\nUse juju switch to select the controller model", "call-error-code": ""}'
'NoSuchFacade.Method #2':
  reply: '{"call-error": "unknown version (1) of interface \"NoSuchFacade\"", "call-error-code": "not implemented"}'
'Controller.AllModels #3':
  reply: '{"call-error": "facade \"Controller\" not supported for model API connection", "call-error-code": "not supported"}'
'nobody: Admin.Login {"client-version": "<version>"}':
  reply: '{"call-error": "failed to authenticate request: unauthorized", "call-error-code": "unauthorized access"}'
'guesser: Admin.Login {"client-version": "<version>", "auth-tag": "user-ana", "credentials": "wrong"}':
  reply: '{"call-error": "invalid entity name or password", "call-error-code": "unauthorized access"}'
'unknown: Admin.Login {"client-version": "<version>", "auth-tag": "user-nobody", "credentials": "pw"}':
  reply: '{"call-error": "invalid entity name or password", "call-error-code": "unauthorized access"}'
'garbled: Admin.Login {"client-version": "<version>", "auth-tag": "nonsense", "credentials": "pw"}':
  reply: '{"call-error": "\"nonsense\" is not a valid tag", "call-error-code": ""}'
'outsider: Admin.Login {"client-version": "<version>", "auth-tag": "user-cy", "credentials": "pw"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'lost: Admin.Login {"client-version": "<version>", "auth-tag": "user-cy", "credentials": "pw"}':
  reply: '{"call-error": "unknown model: \"<uuid>\"", "call-error-code": "model not found"}'
'nobody: Controller.AllModels':
  reply: '{"call-error": "unknown version (11) of interface \"Controller\"", "call-error-code": "not implemented"}'
'guesser: Admin.Login {"auth-tag": "user-cy", "credentials": "pw"}':
  reply: '{"call-error": "user \"cy\" is disabled", "call-error-code": "unauthorized access"}'
'ana: Admin.Login {"auth-tag": "user-ana", "credentials": "pw"}':
  reply: '{"call-error": "facade \"Admin\" not supported for controller API connection", "call-error-code": "not supported"}'
