"""The secret tools, and the hooks that owners and consumers of a charm's secret get."""

HOOKS = ["secret-changed", "secret-remove", "secret-expired"]
NOTE_SECRET = (
    'echo "  $JUJU_SECRET_ID label=${JUJU_SECRET_LABEL-unset}'
    ' revision=${JUJU_SECRET_REVISION-unset}"'
    " >>/srv/trace/${JUJU_UNIT_NAME/\\//-}.hooks"
)
ABSENT = "secret:aaaaaaaaaaaaaaaaaaa0"
# Each case finds the URIs that earlier ones left in files.
VARIABLES = "R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :"
# Hours from now until the secret's next rotation.
ROTATES = (
    "rotates() { t=$(secret-info-get $1 | sed -n 's/ *rotates: //p');"
    " echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }"
)

REFUSALS = f"""
secret-ids; secret-ids --format json; secret-ids --format yaml
secret-ids extra
secret-get
secret-get --label nope
secret-get {ABSENT}
secret-get bad
secret-get {ABSENT} key extra
secret-info-get
secret-info-get --label nope
secret-info-get {ABSENT}
secret-info-get {ABSENT} --label x
secret-add
secret-add ab=1
secret-add Key=1
secret-add key
secret-add key=1 --rotate sometimes
secret-add key=1 --expire soon
secret-add key=1 --expire -1h
secret-add key=1 --owner nobody
secret-add key#file=/nope
secret-set
secret-set bad key=1
secret-remove
secret-remove bad
secret-grant
secret-grant {ABSENT}
secret-grant {ABSENT} -r $R
secret-grant {ABSENT} -r $R --unit zz/0
secret-grant {ABSENT} -r $R --unit b
secret-revoke
secret-revoke {ABSENT}
secret-revoke {ABSENT} --app b --unit b/0
secret-revoke {ABSENT} --app 'no good'
"""
ADDING = """
M=$(secret-add --owner unit --label mine --description d --rotate daily \
--expire 2099-01-01T00:00:00Z key=word two#base64=eA==); echo M=$M | tee /tmp/uri-m
secret-get $M; secret-get $M key; secret-get $M key#base64; secret-get $M --format json
secret-get $M nope
secret-get --label mine --peek --refresh
secret-info-get $M; secret-info-get --label mine --format json
secret-ids
secret-add --owner unit --label mine key=2
printf 'num: "007"\\ntext: "a: b"\\n' >/tmp/content; printf 'l1\\nl2\\n' >/tmp/lines
P=$(secret-add --label pw --file /tmp/content lines#file=/tmp/lines); echo P=$P >/tmp/uri-p
secret-get $P; secret-get $P num --format json; secret-get $P text --format yaml
secret-get $P num
secret-info-get $P
secret-grant $P -r $R; secret-grant $M -r $R --unit b/0
"""
STORED = """
secret-ids | wc -l
secret-info-get --label mine; secret-info-get --label pw --format json; rotates $M
secret-get --label pw --format json
secret-set $P; secret-set $P --description about; secret-info-get $P
"""
FOLLOWER = """
secret-ids; secret-get --label pw; secret-get ${P##*/} num --format json
secret-info-get --label pw
secret-info-get $P
secret-get $M
secret-add key=1
secret-grant $P -r $R
"""
CONSUMER = """
secret-get $P --label theirs; secret-get --label theirs --format json
secret-get $M --label theirs
secret-info-get --label theirs
secret-grant $P -r $R
secret-ids
"""
REVISING = """
secret-set $P num=8; secret-get $P --format json; secret-get $P --peek; secret-info-get $P
"""


def play(s):
    def tools(unit, block, label):
        s.tools(unit, [VARIABLES, ROTATES, *block.strip().splitlines()], label)

    s.machines(1)
    scripts = dict.fromkeys(HOOKS, NOTE_SECRET)
    s.charm("a", scripts=scripts, provides={"db": "sql"})
    s.charm("b", scripts=scripts, requires={"backend": "sql"})
    s.do("deploy ./a --to 0")
    s.do("deploy ./b --to 0")
    s.do("integrate a b")
    s.settle()
    s.do("add-unit a --to 0")
    s.settle()

    tools("a/0", REFUSALS, "refusals")
    tools("a/0", ADDING, "adding")
    tools("a/0", STORED, "stored")
    tools("a/1", FOLLOWER, "follower")
    tools("b/0", CONSUMER, "consumer")
    s.settle("reading")

    tools("a/0", "secret-set $M key=second; secret-info-get $M", "untracked")
    s.settle("a revision that nobody tracked")
    tools("a/0", "secret-info-get $M; secret-get $M", "first read")
    s.settle("a first read of a later revision")

    tools("a/0", REVISING, "revising")
    s.settle("a new revision")
    follow = "secret-get $P num --format json; secret-get $P --peek; secret-get $P --refresh"
    for unit in ("a/0", "a/1", "b/0"):
        tools(unit, follow, f"{unit} refreshes")
    s.settle("all have refreshed")

    tools("a/0", "secret-set $P num=8", "equal content")
    tools("a/0", "secret-set $M key=third --label new; secret-get $M --refresh", "set and refresh")
    s.settle("set and refresh")

    tools("a/0", "secret-set $P --rotate daily; secret-info-get $P", "daily")
    tools("a/0", "rotates $P; secret-set $P --rotate monthly", "monthly")
    tools("a/0", "rotates $P; secret-info-get $P; secret-set $P --rotate hourly", "hourly")
    tools("a/0", "rotates $P; secret-set $P --rotate never", "never")
    tools("a/0", "secret-info-get $P; secret-set $M --expire 2001-01-01T00:00:00Z", "expiry")
    s.settle("expiry")

    tools("a/0", "secret-remove $P --revision 1; secret-revoke $P --app b", "revoking")
    tools("b/0", "secret-get --label theirs\nsecret-get $P --refresh", "revoked")
    tools("a/0", "secret-info-get $P\nsecret-remove $M; secret-ids\nsecret-info-get $M", "removing")
    tools("a/0", "secret-get $M\nsecret-get --label new", "removed")
    tools("a/1", "secret-set $P num=9\nsecret-remove $P", "follower writes")
    tools("a/0", f"secret-set {ABSENT} key=1\nsecret-remove {ABSENT}", "absent")
    s.settle("the end")
