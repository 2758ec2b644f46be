'refusals$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'refusals$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
refusals$ secret-ids; secret-ids --format json; secret-ids --format yaml:
  exit: 0
  stdout: |
    null
    []
refusals$ secret-ids extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
refusals$ secret-get:
  exit: 2
  stderr: |
    ERROR require either a secret URI or label
refusals$ secret-get --label nope:
  exit: 1
  stderr: |
    ERROR consumer label "nope" not found
refusals$ secret-get secret:<secret1>:
  exit: 1
  stderr: |
    ERROR secret "secret:<secret1>" not found
refusals$ secret-get bad:
  exit: 2
  stderr: |
    ERROR secret URI "bad" not valid
refusals$ secret-get secret:<secret1> key extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
refusals$ secret-info-get:
  exit: 2
  stderr: |
    ERROR require either a secret URI or label
refusals$ secret-info-get --label nope:
  exit: 1
  stderr: |
    ERROR secret "nope" not found
refusals$ secret-info-get secret:<secret1>:
  exit: 1
  stderr: |
    ERROR secret "<secret1>" not found
refusals$ secret-info-get secret:<secret1> --label x:
  exit: 2
  stderr: |
    ERROR specify either a secret URI or label but not both
refusals$ secret-add:
  exit: 2
  stderr: |
    ERROR missing secret value or filename
refusals$ secret-add ab=1:
  exit: 2
  stderr: |
    ERROR key "ab" not valid
refusals$ secret-add Key=1:
  exit: 2
  stderr: |
    ERROR key "Key" not valid
refusals$ secret-add key:
  exit: 2
  stderr: |
    ERROR key value "key" not valid
refusals$ secret-add key=1 --rotate sometimes:
  exit: 2
  stderr: |
    ERROR rotate policy "sometimes" not valid
refusals$ secret-add key=1 --expire soon:
  exit: 2
  stderr: |
    ERROR expire time or duration "soon" not valid
refusals$ secret-add key=1 --expire -1h:
  exit: 2
  stderr: |
    ERROR negative expire duration "-1h" not valid
refusals$ secret-add key=1 --owner nobody:
  exit: 2
  stderr: |
    ERROR secret owner "nobody" not valid
refusals$ secret-add key#file=/nope:
  exit: 2
  stderr: |
    ERROR reading content for secret key "key": open /nope: no such file or directory
refusals$ secret-set:
  exit: 2
  stderr: |
    ERROR missing secret URI
refusals$ secret-set bad key=1:
  exit: 2
  stderr: |
    ERROR secret URI "bad" not valid
refusals$ secret-remove:
  exit: 2
  stderr: |
    ERROR missing secret URI
refusals$ secret-remove bad:
  exit: 2
  stderr: |
    ERROR secret URI "bad" not valid
refusals$ secret-grant:
  exit: 2
  stderr: |
    ERROR missing secret URI
refusals$ secret-grant secret:<secret1>:
  exit: 2
  stderr: |
    ERROR no relation id specified
refusals$ secret-grant secret:<secret1> -r $R:
  exit: 1
  stderr: |
    ERROR secret "<secret1>" not found
refusals$ secret-grant secret:<secret1> -r $R --unit zz/0:
  exit: 2
  stderr: |
    ERROR cannot specify unit "zz/0" in relation to application "b"
refusals$ secret-grant secret:<secret1> -r $R --unit b:
  exit: 2
  stderr: |
    ERROR unit "b" not valid
refusals$ secret-revoke:
  exit: 2
  stderr: |
    ERROR missing secret URI
refusals$ secret-revoke secret:<secret1>:
  exit: 2
  stderr: |
    ERROR missing relation or application or unit
refusals$ secret-revoke secret:<secret1> --app b --unit b/0:
  exit: 2
  stderr: |
    ERROR specify only one of application or unit
refusals$ secret-revoke secret:<secret1> --app 'no good':
  exit: 2
  stderr: |
    ERROR application "no good" not valid
'adding$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'adding$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
? adding$ M=$(secret-add --owner unit --label mine --description d --rotate daily --expire 2099-01-01T00:00:00Z key=word two#base64=eA==); echo M=$M | tee /tmp/uri-m
: exit: 0
  stdout: |
    M=secret://<uuid>/<secret2>
adding$ secret-get $M; secret-get $M key; secret-get $M key#base64; secret-get $M --format json:
  exit: 0
  stdout: |
    key: word
    two: x
    word
    d29yZA==
    {"key":"word","two":"x"}
adding$ secret-get $M nope:
  exit: 1
  stderr: |
    ERROR secret key value "nope" not found
adding$ secret-get --label mine --peek --refresh:
  exit: 2
  stderr: |
    ERROR specify one of --peek or --refresh but not both
adding$ secret-info-get $M; secret-info-get --label mine --format json:
  exit: 0
  stdout: |
    <secret2>:
      revision: 1
      label: mine
      owner: unit
      description: d
      rotation: daily
      expiry: 2099-01-01T00:00:00Z
    {"<secret2>":{"revision":1,"label":"mine","owner":"unit","description":"d","rotation":"daily","expiry":"2099-01-01T00:00:00Z"}}
adding$ secret-ids:
  exit: 0
  stdout: |
    <secret2>
adding$ secret-add --owner unit --label mine key=2:
  exit: 1
  stderr: |
    ERROR secret with label "mine" already exists
'adding$ printf ''num: "007"\ntext: "a: b"\n'' >/tmp/content; printf ''l1\nl2\n'' >/tmp/lines':
  exit: 0
adding$ P=$(secret-add --label pw --file /tmp/content lines#file=/tmp/lines); echo P=$P >/tmp/uri-p:
  exit: 0
adding$ secret-get $P; secret-get $P num --format json; secret-get $P text --format yaml:
  exit: 0
  stdout: |
    lines: |
      l1
      l2
    num: "007"
    text: 'a: b'
    "007"
    'a: b'
adding$ secret-get $P num:
  exit: 0
  stdout: |
    "007"
adding$ secret-info-get $P:
  exit: 0
  stdout: |
    <secret3>:
      revision: 1
      label: pw
      owner: application
adding$ secret-grant $P -r $R; secret-grant $M -r $R --unit b/0:
  exit: 0
'stored$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'stored$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
stored$ secret-ids | wc -l:
  exit: 0
  stdout: |
    2
stored$ secret-info-get --label mine; secret-info-get --label pw --format json; rotates $M:
  exit: 0
  stdout: |
    <secret2>:
      revision: 1
      label: mine
      owner: unit
      description: d
      rotation: daily
      expiry: 2099-01-01T00:00:00Z
      rotates: <date>T<time>Z
      access:
      - target: unit-b-0
        scope: relation-b.backend#a.db
        role: view
    {"<secret3>":{"revision":1,"label":"pw","owner":"application","rotation":"never","access":[{"target":"application-b","scope":"relation-b.backend#a.db","role":"view"}]}}
    24
stored$ secret-get --label pw --format json:
  exit: 0
  stdout: |
    {"lines":"l1\nl2\n","num":"007","text":"a: b"}
stored$ secret-set $P; secret-set $P --description about; secret-info-get $P:
  exit: 0
  stdout: |
    <secret3>:
      revision: 1
      label: pw
      owner: application
      description: about
      rotation: never
      access:
      - target: application-b
        scope: relation-b.backend#a.db
        role: view
'follower$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'follower$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
follower$ secret-ids; secret-get --label pw; secret-get ${P##*/} num --format json:
  exit: 0
  stdout: |
    lines: |
      l1
      l2
    num: "007"
    text: 'a: b'
    "007"
follower$ secret-info-get --label pw:
  exit: 1
  stderr: |
    ERROR secret "pw" not found
follower$ secret-info-get $P:
  exit: 1
  stderr: |
    ERROR secret "<secret3>" not found
follower$ secret-get $M:
  exit: 1
  stderr: |
    ERROR permission denied
follower$ secret-add key=1:
  exit: 1
  stderr: |
    ERROR this unit is not the leader
follower$ secret-grant $P -r $R:
  exit: 1
  stderr: |
    ERROR secret "<secret3>" not found
'consumer$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'consumer$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
consumer$ secret-get $P --label theirs; secret-get --label theirs --format json:
  exit: 0
  stdout: |
    lines: |
      l1
      l2
    num: "007"
    text: 'a: b'
    {"lines":"l1\nl2\n","num":"007","text":"a: b"}
consumer$ secret-get $M --label theirs:
  exit: 1
  stderr: |
    ERROR getting latest secret revision: secret label "theirs" for consumer "unit-b-0" already exists
consumer$ secret-info-get --label theirs:
  exit: 1
  stderr: |
    ERROR secret "theirs" not found
consumer$ secret-grant $P -r $R:
  exit: 1
  stderr: |
    ERROR secret "<secret3>" not found
consumer$ secret-ids:
  exit: 0
'hooks: reading': {}
'untracked$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'untracked$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
untracked$ secret-set $M key=second; secret-info-get $M:
  exit: 0
  stdout: |
    <secret2>:
      revision: 1
      label: mine
      owner: unit
      description: d
      rotation: daily
      expiry: 2099-01-01T00:00:00Z
      rotates: <date>T<time>Z
      access:
      - target: unit-b-0
        scope: relation-b.backend#a.db
        role: view
'hooks: a revision that nobody tracked':
  a/0: |
    secret-remove
      secret:<secret2> label=mine revision=1
'first read$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'first read$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
first read$ secret-info-get $M; secret-get $M:
  exit: 0
  stdout: |
    <secret2>:
      revision: 2
      label: mine
      owner: unit
      description: d
      rotation: daily
      rotates: <date>T<time>Z
      access:
      - target: unit-b-0
        scope: relation-b.backend#a.db
        role: view
    key: second
'hooks: a first read of a later revision':
  a/0: |
    secret-changed
      secret:<secret2> label=mine revision=unset
'revising$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'revising$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
revising$ secret-set $P num=8; secret-get $P --format json; secret-get $P --peek; secret-info-get $P:
  exit: 0
  stdout: |
    {"lines":"l1\nl2\n","num":"007","text":"a: b"}
    num: "8"
    <secret3>:
      revision: 1
      label: pw
      owner: application
      description: about
      rotation: never
      access:
      - target: application-b
        scope: relation-b.backend#a.db
        role: view
'hooks: a new revision':
  a/0: |
    secret-changed
      secret:<secret3> label=pw revision=unset
  a/1: |
    secret-changed
      secret:<secret3> label=pw revision=unset
  b/0: |
    secret-changed
      secret:<secret3> label=theirs revision=unset
'a/0 refreshes$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'a/0 refreshes$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
a/0 refreshes$ secret-get $P num --format json; secret-get $P --peek; secret-get $P --refresh:
  exit: 0
  stdout: |
    "007"
    num: "8"
    num: "8"
'a/1 refreshes$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'a/1 refreshes$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
a/1 refreshes$ secret-get $P num --format json; secret-get $P --peek; secret-get $P --refresh:
  exit: 0
  stdout: |
    "007"
    num: "8"
    num: "8"
'b/0 refreshes$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'b/0 refreshes$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
b/0 refreshes$ secret-get $P num --format json; secret-get $P --peek; secret-get $P --refresh:
  exit: 0
  stdout: |
    "007"
    num: "8"
    num: "8"
'hooks: all have refreshed':
  a/0: |
    secret-remove
      secret:<secret3> label=pw revision=1
'equal content$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'equal content$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
equal content$ secret-set $P num=8:
  exit: 0
'set and refresh$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'set and refresh$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
set and refresh$ secret-set $M key=third --label new; secret-get $M --refresh:
  exit: 0
  stdout: |
    key: third
'hooks: set and refresh':
  a/0: |
    secret-changed
      secret:<secret2> label=new revision=unset
    secret-remove
      secret:<secret2> label=new revision=2
'daily$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'daily$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
daily$ secret-set $P --rotate daily; secret-info-get $P:
  exit: 0
  stdout: |
    <secret3>:
      revision: 2
      label: pw
      owner: application
      description: about
      rotation: daily
      access:
      - target: application-b
        scope: relation-b.backend#a.db
        role: view
'monthly$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'monthly$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
monthly$ rotates $P; secret-set $P --rotate monthly:
  exit: 0
  stdout: |
    24
'hourly$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'hourly$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
hourly$ rotates $P; secret-info-get $P; secret-set $P --rotate hourly:
  exit: 0
  stdout: |
    24
    <secret3>:
      revision: 2
      label: pw
      owner: application
      description: about
      rotation: daily
      rotates: <date>T<time>Z
      access:
      - target: application-b
        scope: relation-b.backend#a.db
        role: view
'never$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'never$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
never$ rotates $P; secret-set $P --rotate never:
  exit: 0
  stdout: |
    24
'expiry$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'expiry$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
expiry$ secret-info-get $P; secret-set $M --expire 2001-01-01T<time>Z:
  exit: 0
  stdout: |
    <secret3>:
      revision: 2
      label: pw
      owner: application
      description: about
      rotation: never
      access:
      - target: application-b
        scope: relation-b.backend#a.db
        role: view
'hooks: expiry':
  a/0: |
    secret-expired
      <secret2> label=new revision=3
'revoking$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'revoking$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
revoking$ secret-remove $P --revision 1; secret-revoke $P --app b:
  exit: 0
'revoked$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'revoked$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
revoked$ secret-get --label theirs:
  exit: 1
  stderr: |
    ERROR permission denied
revoked$ secret-get $P --refresh:
  exit: 1
  stderr: |
    ERROR permission denied
'removing$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'removing$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
removing$ secret-info-get $P:
  exit: 0
  stdout: |
    <secret3>:
      revision: 2
      label: pw
      owner: application
      description: about
      rotation: never
removing$ secret-remove $M; secret-ids:
  exit: 0
  stdout: |
    <secret3>
removing$ secret-info-get $M:
  exit: 1
  stderr: |
    ERROR secret "<secret2>" not found
'removed$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'removed$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
removed$ secret-get $M:
  exit: 1
  stderr: |
    ERROR secret "secret://<uuid>/<secret2>" not found
removed$ secret-get --label new:
  exit: 1
  stderr: |
    ERROR consumer label "new" not found
'follower writes$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'follower writes$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
follower writes$ secret-set $P num=9:
  exit: 0
follower writes$ secret-remove $P:
  exit: 0
'absent$ R=$(relation-ids db; relation-ids backend); for f in /tmp/uri-*; do . $f; done 2>&-; :':
  exit: 0
? 'absent$ rotates() { t=$(secret-info-get $1 | sed -n ''s/ *rotates: //p''); echo ${t:+$(( ($(date -d $t +%s) - $(date +%s) + 1800) / 3600 ))}; }'
: exit: 0
absent$ secret-set secret:<secret1> key=1:
  exit: 0
absent$ secret-remove secret:<secret1>:
  exit: 0
'hooks: the end':
  a/0: |
    secret-remove
      secret:<secret2> label= revision=1
    secret-remove
      secret:<secret2> label= revision=2
