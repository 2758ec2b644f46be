"""Users, their access, disabled commands and SSH keys, on the command line."""

import re
from typing import Any

from ..stage import Stage

OWN_CONTROLLER = True
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"

# Each program gives advice in its own words.
ADVICE = [
    r"(?s)\n\n(All operations that|destroy-model operation|It appears that|Please either) .*(?=\n)",
    r"(?s)(?<=\"\.)\n(If you intended|Name) .*(?=\n)",
    r"(?s)(?<=There are no models available\.) .*(?=\n)",
    r"(?s)\nYou do not have permission.*?\n\n",
    r"(?s)WARNING!? This (command will|removes) .*?Continue .y/N.\?( \n| )",
]


def run_all(s: Stage, *lines: str, **options: Any) -> None:
    for line in lines:
        s.run(line, **options)


def accounts(s: Stage) -> None:
    s.read("whoami")
    s.read("show-user")
    run_all(s, "add-user", "add-user bob", "add-user bob", "add-user BOB", "add-user b/ad")
    run_all(s, "add-user x@external", "add-user a b c", "add-user cy 'Cy Young'")
    s.read("users")
    s.read("show-user cy")
    run_all(s, "show-user cy --exact-time", "show-user nobody", "show-user b/ad", "show-user a b")
    for command in ("disable-user", "enable-user", "remove-user --yes"):
        run_all(s, command, f"{command} nobody", f"{command} admin", f"{command} b/ad")
    run_all(s, "disable-user cy", "disable-user cy", "users", "show-user cy")
    s.read("users --all")
    run_all(s, "enable-user cy", "enable-user cy")
    s.run("remove-user cy", "no", stdin="n\n")
    s.run("remove-user cy", "yes", stdin="y\n")
    run_all(s, "remove-user cy --yes", "show-user cy", "users --all", "add-user cy")
    run_all(s, "change-user-password --reset", "change-user-password admin --reset")
    run_all(s, "change-user-password bob --reset", "change-user-password nobody --reset")
    for answers in ("one\none\n", "one\ntwo\n", "\n"):
        s.run("change-user-password bob", repr(answers), stdin=answers)
    for user in ("bob", "nobody", "b/ad"):
        s.run(f"change-user-password {user} --no-prompt", stdin="one\n")
    s.run("change-user-password bob --no-prompt", "empty", stdin="\n")


def grants(s: Stage) -> None:
    model = s.model
    for verb in ("grant", "revoke"):
        run_all(s, verb, f"{verb} bob", f"{verb} bob read", f"{verb} bob superuser {model}")
        run_all(s, f"{verb} bob fly {model}", f"{verb} bob fly", f"{verb} bob read nowhere")
        run_all(s, f"{verb} nobody read {model}", f"{verb} nobody superuser")
        run_all(s, f"{verb} b/ad read {model}", f"{verb} bob read Bad_Name")
    run_all(s, f"revoke bob read {model}", "grant bob login", "revoke bob superuser")
    for level in ("write", "write", "read", "admin"):
        s.run(f"grant bob {level} {model}")
    s.read(f"users {model}")
    run_all(s, f"revoke bob write {model}", f"users {model}")
    run_all(s, f"grant cy read {model}", f"revoke cy admin {model}")
    s.run(f"users {model}", "after revoking more than was held")
    s.do(f"revoke cy read {model}")
    run_all(s, "users nowhere", "grant bob superuser", "grant bob superuser", "show-user bob")
    run_all(s, "revoke bob login", "show-user bob", "revoke bob login", "grant bob login")


def colleague(s: Stage) -> None:
    (s.home / "ana").mkdir()
    ana = {"env": {"JUJU_DATA": str(s.home / "ana")}}
    token = re.findall(r"register (\S+)", s.do("add-user ana").stdout)[0]
    run_all(s, "whoami", "logout", "login", label="a stranger", **ana)
    s.run(f"register {token}", stdin="pw\npw\nteam\n", **ana)
    run_all(s, "whoami", "users", "show-user", "show-user bob", label="ana", **ana)
    run_all(s, "add-user eve", "disable-user bob", "remove-user bob --yes", label="ana", **ana)
    run_all(s, "grant ana superuser", "disabled-commands --all", label="ana", **ana)
    run_all(s, "enable-destroy-controller", "change-user-password bob --reset", label="ana", **ana)
    s.do(f"grant ana read {s.model}")
    s.run("login -u bob", "ana", stdin="one\n", **ana)
    run_all(s, "logout", "logout", "whoami", "users", "login --no-prompt", label="ana", **ana)
    s.run("login -u ana --no-prompt", "wrong", stdin="wrong\n", **ana)
    s.run("login -c nowhere", **ana)
    s.run("login", "asked", stdin="ana\npw\n", **ana)
    s.run("login -u ana", "again", stdin="pw\n", **ana)
    run_all(s, "whoami", f"users admin/{s.model}", "ssh-keys", label="reader", **ana)
    run_all(s, "disable-command all", f"add-ssh-key '{KEY}'", label="reader", **ana)
    s.run(f"grant ana admin admin/{s.model}", "reader", **ana)
    s.do("grant ana read controller")
    s.do("logout", **ana)
    s.run("login -u ana --no-prompt", "two models", stdin="pw\n", **ana)
    s.run("change-user-password", "ana", stdin="new\nnew\n", **ana)
    s.run("logout", "admin")


def blocks(s: Stage) -> None:
    s.read("disabled-commands")
    s.read("disabled-commands --all")
    run_all(s, "disable-command", "disable-command fly", "enable-command", "enable-command fly")
    run_all(s, "enable-command all", "disable-command destroy-model")
    s.run(f"destroy-model {s.model} --no-prompt")
    run_all(s, "disable-command remove-object ask Ana", "disable-command all 'not today'")
    s.read("disabled-commands", "three")
    s.read("disabled-commands --all", "three")
    run_all(s, "model-config ftp-proxy=x", "set-model-constraints mem=1G", f"add-ssh-key '{KEY}'")
    run_all(s, "disable-command all again", "enable-command remove-object", "disabled-commands")
    run_all(s, "enable-destroy-controller", "disabled-commands")


def keys(s: Stage) -> None:
    run_all(s, "add-ssh-key", "remove-ssh-key", "add-ssh-key nonsense", "remove-ssh-key nobody")
    run_all(s, f"add-ssh-key '{KEY} me@home'", f"add-ssh-key '{KEY} twice'", "ssh-keys")
    run_all(s, "ssh-keys --full", "remove-ssh-key me@home", "ssh-keys", f"add-ssh-key '{KEY}'")
    run_all(s, "ssh-keys", "remove-ssh-key juju-client-key")


def play(s: Stage) -> None:
    s.scrub(r"register [\w=-]{40,}", "register <token>")
    s.scrub(r"(?m)^.*id_ed25519\)?\n", "")  # each side's client has a key of its own
    for paragraph in ADVICE:
        s.scrub(paragraph, "")
    blocks(s)
    keys(s)
    accounts(s)
    grants(s)
    colleague(s)
