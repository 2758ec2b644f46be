"""The controller's own facades: empty requests, unknown names, and callers without access."""

from typing import Any

from ..stage import Stage

OWN_CONTROLLER = True
NO_MODEL = "model-00000000-0000-4000-8000-000000000000"
BULK = [
    *(f"UserManager.{m}" for m in ("AddUser", "RemoveUser", "DisableUser", "EnableUser")),
    *(f"UserManager.{m}" for m in ("SetPassword", "ResetPassword", "ModelUserInfo")),
    *(f"ModelManager.{m}" for m in ("ModelInfo", "ModelStatus", "ModifyModelAccess")),
    *(f"ModelManager.{m}" for m in ("DestroyModels", "SetModelDefaults", "UnsetModelDefaults")),
    *(f"Controller.{m}" for m in ("ModelStatus", "GetControllerAccess", "CloudSpec")),
    *(f"Controller.{m}" for m in ("ModifyControllerAccess", "ControllerAPIInfoForModels")),
    *(f"Cloud.{m}" for m in ("Cloud", "CloudInfo", "Credential", "UserCredentials")),
    *(f"Cloud.{m}" for m in ("RemoveClouds", "UpdateCloud", "AddCredentials")),
]


def tags(*names: str) -> dict[str, Any]:
    return {"entities": [{"tag": name} for name in names]}


def changes(*items: dict[str, str]) -> dict[str, Any]:
    return {"changes": list(items)}


def access(user: str, action: str, level: str, model: str = "") -> dict[str, str]:
    item = {"user-tag": f"user-{user}", "action": action, "access": level}
    return item | ({"model-tag": model} if model else {})


def users(s: Stage, on: str) -> None:
    names = [{"username": n, "password": "pw"} for n in ("cy", "cy", "b/ad", "")]
    s.api("UserManager.AddUser", {"users": [*names, {"username": "dee"}]}, on=on)
    some = tags("user-dee", "user-nobody", "user-admin", "machine-0", "nonsense")
    s.api("UserManager.UserInfo", some, on=on)
    s.api("Controller.GetControllerAccess", some, on=on)
    s.api("UserManager.DisableUser", some, on=on)
    s.api("UserManager.UserInfo", {"include-disabled": True}, on=on)
    s.api("UserManager.UserInfo", on=on)
    s.api("UserManager.EnableUser", some, on=on)
    s.api("UserManager.ResetPassword", some, on=on)
    passwords = [("dee", "pw"), ("dee", ""), ("nobody", "pw")]
    items = ({"tag": f"user-{user}", "password": password} for user, password in passwords)
    s.api("UserManager.SetPassword", changes(*items), on=on)
    levels = [("grant", "superuser"), ("grant", "login"), ("revoke", "superuser"), ("fly", "login")]
    wanted = [access("dee", *level) for level in [*levels, ("grant", "read")]]
    s.api("Controller.ModifyControllerAccess", changes(*wanted), on=on)
    s.api("UserManager.RemoveUser", some, on=on)


def models(s: Stage, on: str) -> None:
    model = f"model-{s.model_uuid}"
    for method in ("ModelManager.ModelInfo", "ModelManager.ModelStatus", "Controller.ModelStatus"):
        s.api(method, tags(model), on=on)
        s.api(method, tags(NO_MODEL, "user-admin"), on=on)
    s.api("Controller.CloudSpec", tags(NO_MODEL, "user-admin"), on=on)
    s.api("Controller.ControllerAPIInfoForModels", tags(model, "user-admin"), on=on)
    for tag in (model, NO_MODEL, "user-admin"):
        s.api("UserManager.ModelUserInfo", tags(tag), on=on)
    for user in ("user-ana", "user-nobody", "machine-0"):
        s.api("ModelManager.ListModels", {"tag": user}, on=on)
        s.api("ModelManager.ListModelSummaries", {"user-tag": user}, on=on)
    wanted = [
        access("ana", "grant", "read", NO_MODEL),
        access("nobody", "grant", "read", model),
        access("ana", "grant", "fly", model),
        access("ana", "fly", "read", model),
        access("admin", "grant", "read", model),
    ]
    s.api("ModelManager.ModifyModelAccess", changes(*wanted), on=on)
    doomed = [{"model-tag": tag} for tag in (NO_MODEL, "user-admin")]
    s.api("ModelManager.DestroyModels", {"models": doomed}, on=on)
    for request in (
        {"name": s.model},
        {"name": "Bad_Name"},
        {"name": ""},
        {"name": "new", "cloud-tag": "cloud-nowhere"},
        {"name": "new", "region": "nowhere"},
    ):
        s.api("ModelManager.CreateModel", {"owner-tag": "user-admin"} | request, on=on)
    s.api("ModelManager.ModelDefaultsForClouds", tags("cloud-nowhere", "user-admin"), on=on)


def clouds(s: Stage, on: str) -> None:
    for method in ("Cloud", "CloudInfo", "RemoveClouds"):
        s.api(f"Cloud.{method}", tags("cloud-nowhere", "user-admin"), on=on)
    s.api("Cloud.Credential", tags("cloudcred-nowhere_admin_none", "user-admin"), on=on)
    pairs = [{"user-tag": "user-admin", "cloud-tag": tag} for tag in ("cloud-nowhere", "user-x")]
    s.api("Cloud.UserCredentials", {"user-clouds": pairs}, on=on)
    absent = [{"cloud-name": "nowhere", "credential-name": "none"}]
    s.api("Cloud.CredentialContents", {"credentials": absent}, on=on)


def controller(s: Stage, on: str) -> None:
    for method in ("IdentityProviderURL", "ListBlockedModels", "RemoveBlocks", "AllModels"):
        s.api(f"Controller.{method}", on=on)
    s.api("Controller.NoSuchMethod", on=on, version=11)
    s.api("NoSuchFacade.Method", on=on)
    s.api("Controller.AllModels", on=on, version=99)
    s.api("Client.FullStatus", on=on, version=6)


def logins(s: Stage) -> None:
    for name, model, params in (
        ("nobody", "", {}),
        ("guesser", "", {"auth-tag": "user-ana", "credentials": "wrong"}),
        ("unknown", "", {"auth-tag": "user-nobody", "credentials": "pw"}),
        ("garbled", "", {"auth-tag": "nonsense", "credentials": "pw"}),
        ("outsider", s.model_uuid, {"auth-tag": "user-cy", "credentials": "pw"}),
        ("lost", NO_MODEL.removeprefix("model-"), {"auth-tag": "user-cy", "credentials": "pw"}),
    ):
        s.connect(name, model)
        s.api("Admin.Login", {"client-version": "3.6.0"} | params, on=name)
    s.api("Controller.AllModels", on="nobody", version=11)
    s.do("disable-user cy")
    s.api("Admin.Login", {"auth-tag": "user-cy", "credentials": "pw"}, on="guesser")
    s.api("Admin.Login", {"auth-tag": "user-ana", "credentials": "pw"}, on="ana")


def play(s: Stage) -> None:
    s.scrub(r'"description": "[^"]+"', '"description": "<text>"')
    s.scrub(r'"secret-key": "[^"]+"', '"secret-key": "<key>"')
    s.api(
        "UserManager.AddUser", {"users": [{"username": "ana", "password": "pw"}]}, on="controller"
    )
    s.connect("ana")
    s.log_in("ana", "ana", "pw")
    for method in BULK:
        s.api(method, on="controller")
    for on in ("ana", "controller"):
        for part in (users, models, clouds, controller):
            part(s, on)
    s.do(f"grant ana read {s.model}")
    s.connect("reader")
    s.log_in("reader", "ana", "pw")
    s.api("ModelManager.ModelInfo", tags(f"model-{s.model_uuid}"), on="reader")
    s.api("ModelManager.ModelStatus", tags(f"model-{s.model_uuid}"), on="reader")
    s.api("UserManager.ModelUserInfo", tags(f"model-{s.model_uuid}"), on="reader")
    s.api("ModelManager.ListModels", {"tag": "user-ana"}, on="reader")
    s.api("ModelManager.ListModelSummaries", {"user-tag": "user-ana"}, on="reader")
    s.api("ModelConfig.ModelGet", on="reader")
    s.api("Backups.Create")
    s.api("NoSuchFacade.Method")
    s.api("Controller.AllModels", version=11)
    logins(s)
