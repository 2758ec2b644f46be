"""A user's secrets, and the listing of a charm's."""

REFUSED = [
    "add-secret",
    "add-secret lone",
    "add-secret bad word",
    "add-secret bad =value",
    "add-secret bad k=value",
    "add-secret bad Key=value",
    "add-secret bad key#file=absent",
    "add-secret bad --file absent",
    "add-secret token key=again",
    "show-secret",
    "show-secret token other",
    "show-secret nope",
    "show-secret secret:9m4e2mr0ui3e8a215n4g",
    "show-secret 9m4e2mr0ui3e8a215n4g",
    "show-secret secret:short",
    "show-secret token --revisions --reveal",
    "show-secret token --revisions --revision 1",
    "show-secret token --revision=-1",
    "show-secret token --revision 9",
    "show-secret token --revision 9 --reveal",
    "update-secret",
    "update-secret token",
    "update-secret nope key=value",
    "update-secret secret:9m4e2mr0ui3e8a215n4g key=value",
    "update-secret token --name files",
    "update-secret own key=value",
    "grant-secret token",
    "grant-secret token a b",
    "grant-secret nope a",
    "grant-secret token nope",
    "grant-secret token nope,other",
    "grant-secret secret:9m4e2mr0ui3e8a215n4g a",
    "revoke-secret token",
    "revoke-secret nope a",
    "revoke-secret token nope",
    "remove-secret",
    "remove-secret token other",
    "remove-secret nope",
    "remove-secret secret:9m4e2mr0ui3e8a215n4g",
    "remove-secret token --revision 9",
    "remove-secret own",
]


def play(s):
    s.machines(1)
    s.charm("a")
    s.do("deploy ./a --to 0")
    s.read("secrets", "none")
    s.api("Secrets.ListSecrets", {"filter": {}})

    s.run("add-secret token key=first other#base64=c2Vjb25k --info 'For the API'")
    s.read("secrets", "one")
    s.read("show-secret token", formats=["json"])
    s.run("update-secret token key=second")
    s.run("update-secret token key=second")
    s.run("update-secret token key=third zulu=1 alpha=yes")
    for flags in ("--reveal", "--revisions", "--revision 1", "--revision 1 --reveal"):
        s.read(f"show-secret token {flags}", formats=["json"])

    s.run("grant-secret token a")
    s.run("grant-secret token a")
    s.read("show-secret token", "granted", formats=["json"])
    s.api("Secrets.ListSecrets", {"filter": {"label": "token"}, "show-secrets": True})
    s.run("revoke-secret token a")
    s.run("revoke-secret token a")
    s.run("show-secret token", "revoked")

    (s.home / "text").write_text("two\nlines\n")
    (s.home / "pairs.yaml").write_text("one: 1\ntwo#base64: dHdv\n")
    s.run("add-secret files cert#file=text --file pairs.yaml")
    s.run("show-secret files --reveal")

    s.settle()
    s.do("exec --unit a/0 -- 'secret-add key=value --label own --rotate daily --description Mine'")
    s.do("exec --unit a/0 -- 'secret-add key=value --owner unit --expire 2099-01-01T00:00:00Z'")
    s.run("secrets", "all")
    s.read("secrets --owner application-a")
    s.read("secrets --owner unit-a-0")
    s.run("secrets --owner application-nope")
    s.read("show-secret own --reveal", formats=["json"])
    for line in REFUSED:
        s.run(line)

    s.run("remove-secret token --revision 1")
    s.run("show-secret token --revisions", "without the first")
    s.run("update-secret token --name renamed --info Other --auto-prune")
    s.settle()
    s.run("show-secret renamed --revisions")
    s.run("remove-secret renamed")
    s.run("remove-secret renamed")
    s.run("add-secret bad key=")
