'none: secrets':
  exit: 0
  stdout: |
    ID  Name  Owner  Rotation  Revision  Last updated
'none: secrets --format json':
  exit: 0
  stdout: |
    {}
'none: secrets --format yaml':
  exit: 0
  stdout: |
    {}
'Secrets.ListSecrets {"filter": {}}':
  reply: '{"results": []}'
add-secret token key=first other#base64=c2Vjb25k --info 'For the API':
  exit: 0
  stdout: |
    secret:<secret1>
'one: secrets':
  exit: 0
  stdout: |
    ID                    Name   Owner    Rotation  Revision  Last updated
    <secret1>  token  <model>  never            1  <ago>
'one: secrets --format json':
  exit: 0
  stdout: |
    {"<secret1>":{"revision":1,"owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z"}}
'one: secrets --format yaml':
  exit: 0
  stdout: |
    <secret1>:
      revision: 1
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
show-secret token:
  exit: 0
  stdout: |
    <secret1>:
      revision: 1
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
show-secret token --format json:
  exit: 0
  stdout: |
    {"<secret1>":{"revision":1,"owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z"}}
update-secret token key=second:
  exit: 0
'update-secret token key=second #2':
  exit: 0
update-secret token key=third zulu=1 alpha=yes:
  exit: 0
show-secret token --reveal:
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      checksum: <hex>
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
      content:
        alpha: "yes"
        key: third
        zulu: "1"
show-secret token --reveal --format json:
  exit: 0
  stdout: |
    {"<secret1>":{"revision":3,"checksum":"<hex>","owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z","content":{"Data":{"alpha":"yes","key":"third","zulu":"1"}}}}
show-secret token --revisions:
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
      revisions:
      - revision: 1
        backend: internal
        created: <date>T<time>Z
        updated: <date>T<time>Z
      - revision: 2
        backend: internal
        created: <date>T<time>Z
        updated: <date>T<time>Z
      - revision: 3
        backend: internal
        created: <date>T<time>Z
        updated: <date>T<time>Z
show-secret token --revisions --format json:
  exit: 0
  stdout: |
    {"<secret1>":{"revision":3,"owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z","revisions":[{"revision":1,"backend":"internal","created":"<date>T<time>Z","updated":"<date>T<time>Z"},{"revision":2,"backend":"internal","created":"<date>T<time>Z","updated":"<date>T<time>Z"},{"revision":3,"backend":"internal","created":"<date>T<time>Z","updated":"<date>T<time>Z"}]}}
show-secret token --revision 1:
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
show-secret token --revision 1 --format json:
  exit: 0
  stdout: |
    {"<secret1>":{"revision":3,"owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z"}}
show-secret token --revision 1 --reveal:
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      checksum: <hex>
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
      content:
        key: first
        other: second
show-secret token --revision 1 --reveal --format json:
  exit: 0
  stdout: |
    {"<secret1>":{"revision":3,"checksum":"<hex>","owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z","content":{"Data":{"key":"first","other":"second"}}}}
grant-secret token a:
  exit: 0
'grant-secret token a #2':
  exit: 0
'granted: show-secret token':
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
      access:
      - target: application-a
        scope: model-<uuid>
        role: view
'granted: show-secret token --format json':
  exit: 0
  stdout: |
    {"<secret1>":{"revision":3,"owner":"\u003cmodel\u003e","description":"For the API","name":"token","created":"<date>T<time>Z","updated":"<date>T<time>Z","access":[{"target":"application-a","scope":"model-<uuid>","role":"view"}]}}
'Secrets.ListSecrets {"filter": {"label": "token"}, "show-secrets": true}':
  reply: '{"results": [{"access": [{"role": "view", "scope-tag": "model-<uuid>", "target-tag": "application-a"}], "create-time": "<date>T<time>Z", "description": "For the API", "label": "token", "latest-revision": 3, "latest-revision-checksum": "<hex>", "owner-tag": "model-<uuid>", "revisions": [{"backend-name": "internal", "create-time": "<date>T<time>Z", "revision": 1, "update-time": "<date>T<time>Z"}, {"backend-name": "internal", "create-time": "<date>T<time>Z", "revision": 2, "update-time": "<date>T<time>Z"}, {"backend-name": "internal", "create-time": "<date>T<time>Z", "revision": 3, "update-time": "<date>T<time>Z"}], "update-time": "<date>T<time>Z", "uri": "secret:<secret1>", "value": {"data": {"alpha": "eWVz", "key": "dGhpcmQ=", "zulu": "MQ=="}}, "version": 1}]}'
revoke-secret token a:
  exit: 0
'revoke-secret token a #2':
  exit: 0
'revoked: show-secret token':
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
add-secret files cert#file=text --file pairs.yaml:
  exit: 0
  stdout: |
    secret:<secret2>
show-secret files --reveal:
  exit: 0
  stdout: |
    <secret2>:
      revision: 1
      checksum: <hex>
      owner: <model>
      name: files
      created: <date>T<time>Z
      updated: <date>T<time>Z
      content:
        cert: |
          two
          lines
        one: "1"
        two: two
'all: secrets':
  exit: 0
  stdout: |
    ID                    Name   Owner    Rotation  Revision  Last updated
    <secret1>  token  <model>  never            3  <ago>
    <secret2>  files  <model>  never            1  <ago>
    <secret3>  -      a        daily            1  <ago>
    <secret4>  -      a/0      never            1  <ago>
secrets --owner application-a:
  exit: 0
  stdout: |
    ID                    Name  Owner  Rotation  Revision  Last updated
    <secret3>  -     a      daily            1  <ago>
secrets --owner application-a --format json:
  exit: 0
  stdout: |
    {"<secret3>":{"revision":1,"rotation":"daily","rotates":"<date>T<time>Z","owner":"a","description":"Mine","label":"own","created":"<date>T<time>Z","updated":"<date>T<time>Z"}}
secrets --owner application-a --format yaml:
  exit: 0
  stdout: |
    <secret3>:
      revision: 1
      rotation: daily
      rotates: <date>T<time>Z
      owner: a
      description: Mine
      label: own
      created: <date>T<time>Z
      updated: <date>T<time>Z
secrets --owner unit-a-0:
  exit: 0
  stdout: |
    ID                    Name  Owner  Rotation  Revision  Last updated
    <secret4>  -     a/0    never            1  <ago>
secrets --owner unit-a-0 --format json:
  exit: 0
  stdout: |
    {"<secret4>":{"revision":1,"expires":"2099-01-01T00:00:00Z","owner":"a/0","created":"<date>T<time>Z","updated":"<date>T<time>Z"}}
secrets --owner unit-a-0 --format yaml:
  exit: 0
  stdout: |
    <secret4>:
      revision: 1
      expires: 2099-01-01T00:00:00Z
      owner: a/0
      created: <date>T<time>Z
      updated: <date>T<time>Z
secrets --owner application-nope:
  exit: 0
  stdout: |
    ID  Name  Owner  Rotation  Revision  Last updated
show-secret own --reveal:
  exit: 0
  stdout: |
    <secret3>:
      revision: 1
      checksum: <hex>
      rotation: daily
      rotates: <date>T<time>Z
      owner: a
      description: Mine
      label: own
      created: <date>T<time>Z
      updated: <date>T<time>Z
      content:
        key: value
show-secret own --reveal --format json:
  exit: 0
  stdout: |
    {"<secret3>":{"revision":1,"checksum":"<hex>","rotation":"daily","rotates":"<date>T<time>Z","owner":"a","description":"Mine","label":"own","created":"<date>T<time>Z","updated":"<date>T<time>Z","content":{"Data":{"key":"value"}}}}
add-secret:
  exit: 2
  stderr: |
    ERROR secret name needs to be supplied as the first argument
add-secret lone:
  exit: 2
  stderr: |
    ERROR missing secret value or filename
add-secret bad word:
  exit: 2
  stderr: |
    ERROR key value "word" not valid
add-secret bad =value:
  exit: 2
  stderr: |
    ERROR key value "=value" not valid
add-secret bad key=:
  exit: 2
  stderr: |
    ERROR key value "key=" not valid
add-secret bad k=value:
  exit: 2
  stderr: |
    ERROR key "k" not valid
add-secret bad Key=value:
  exit: 2
  stderr: |
    ERROR key "Key" not valid
add-secret bad key#file=absent:
  exit: 2
  stderr: |
    ERROR reading content for secret key "key": open absent: no such file or directory
add-secret bad --file absent:
  exit: 2
  stderr: |
    ERROR open absent: no such file or directory
add-secret token key=again:
  exit: 1
  stderr: |
    ERROR secret with name "token" already exists
show-secret:
  exit: 2
  stderr: |
    ERROR secret ID is required
show-secret token other:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["other"]
show-secret nope:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR secret "nope" not found
show-secret secret:<secret5>:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR secret "<secret5>" not found
show-secret <secret5>:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR secret "<secret5>" not found
show-secret secret:short:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR secret "secret:short" not found
show-secret token --revisions --reveal:
  exit: 2
  stderr: |
    ERROR specify either --revisions or --reveal but not both
show-secret token --revisions --revision 1:
  exit: 2
  stderr: |
    ERROR specify either --revisions or --revision but not both
show-secret token --revision=-1:
  exit: 2
  stderr: |
    ERROR revision must be a positive integer
show-secret token --revision 9:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR revison 9 for secret "secret:<secret1>" not found (not found)
show-secret token --revision 9 --reveal:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR revison 9 for secret "secret:<secret1>" not found (not found)
update-secret:
  exit: 2
  stderr: |
    ERROR missing secret URI
update-secret token:
  exit: 1
  stderr: |
    ERROR at least one attribute to update must be specified
update-secret nope key=value:
  exit: 1
  stderr: |
    ERROR secret "nope" not found
update-secret secret:<secret5> key=value:
  exit: 1
  stderr: |
    ERROR secret "secret:<secret5>" not found
update-secret token --name files:
  exit: 1
  stderr: |
    ERROR secret with name "files" already exists
update-secret own key=value:
  exit: 1
  stderr: |
    ERROR secret "own" not found
grant-secret token:
  exit: 2
  stderr: |
    ERROR missing secret URI or application name
grant-secret token a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
grant-secret nope a:
  exit: 1
  stderr: |
    ERROR secret "nope" not found (not found)
grant-secret token nope:
  exit: 1
  stderr: |
    ERROR failed to grant/revoke secret: cannot change access to "secret:<secret1>" for "nope": invalid subject reference: saas application "nope" not found
grant-secret token nope,other:
  exit: 1
  stderr: |
    ERROR failed to grant/revoke secret: cannot change access to "secret:<secret1>" for "nope": invalid subject reference: saas application "nope" not found, cannot change access to "secret:<secret1>" for "other": invalid subject reference: saas application "other" not found
grant-secret secret:<secret5> a:
  exit: 1
  stderr: |
    ERROR failed to grant/revoke secret: cannot change access to "secret:<secret5>" for "a": secret "secret:<secret5>" not found
revoke-secret token:
  exit: 2
  stderr: |
    ERROR missing secret URI or application name
revoke-secret nope a:
  exit: 1
  stderr: |
    ERROR secret "nope" not found (not found)
revoke-secret token nope:
  exit: 0
remove-secret:
  exit: 2
  stderr: |
    ERROR missing secret URI
remove-secret token other:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["other"]
remove-secret nope:
  exit: 1
  stderr: |
    ERROR secret "nope" not found
remove-secret secret:<secret5>:
  exit: 1
  stderr: |
    ERROR secret "secret:<secret5>" not found
remove-secret token --revision 9:
  exit: 1
  stderr: |
    ERROR revison 9 for secret "secret:<secret1>" not found
remove-secret own:
  exit: 1
  stderr: |
    ERROR secret "own" not found
remove-secret token --revision 1:
  exit: 0
'without the first: show-secret token --revisions':
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      owner: <model>
      description: For the API
      name: token
      created: <date>T<time>Z
      updated: <date>T<time>Z
      revisions:
      - revision: 2
        backend: internal
        created: <date>T<time>Z
        updated: <date>T<time>Z
      - revision: 3
        backend: internal
        created: <date>T<time>Z
        updated: <date>T<time>Z
update-secret token --name renamed --info Other --auto-prune:
  exit: 0
show-secret renamed --revisions:
  exit: 0
  stdout: |
    <secret1>:
      revision: 3
      owner: <model>
      description: Other
      name: renamed
      created: <date>T<time>Z
      updated: <date>T<time>Z
      revisions:
      - revision: 3
        backend: internal
        created: <date>T<time>Z
        updated: <date>T<time>Z
remove-secret renamed:
  exit: 0
'remove-secret renamed #2':
  exit: 1
  stderr: |
    ERROR secret "renamed" not found
