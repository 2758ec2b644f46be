offer b:db bdb:
  exit: 0
  stderr: |
    Application "b" endpoints [db] available at "admin/compare.bdb"
offer compare.b:web,db both:
  exit: 0
  stderr: |
    Application "b" endpoints [web, db] available at "admin/compare.both"
grant compareu consume compare.bdb:
  exit: 0
consume -m comparec compare.both other:
  exit: 0
  stderr: |
    Added admin/compare.both as other
integrate -m comparec c:backend admin/compare.bdb:
  exit: 0
offers:
  exit: 0
  stdout: |
    Offer  User   Relation ID  Status   Endpoint  Interface  Role      Ingress subnets
    bdb    admin  0            joining  db        sql        provider
    both   -
offers --format json:
  exit: 0
  stdout: |
    {"bdb":{"application":"b","store":"site","charm":"local:b-0","offer-url":"admin/compare.bdb","endpoints":{"db":{"interface":"sql","role":"provider"}},"connections":[{"source-model-uuid":"<uuid>","username":"admin","relation-id":0,"endpoint":"db","status":{"current":"joining","since":"<ago>"}}],"users":{"admin":{"display-name":"admin","access":"admin"},"compareu":{"access":"consume"},"everyone@external":{"access":"read"}}},"both":{"application":"b","store":"site","charm":"local:b-0","offer-url":"admin/compare.both","endpoints":{"db":{"interface":"sql","role":"provider"},"web":{"interface":"http","role":"provider"}},"users":{"admin":{"display-name":"admin","access":"admin"},"everyone@external":{"access":"read"}}}}
offers --format yaml:
  exit: 0
  stdout: |
    bdb:
      application: b
      store: site
      charm: local:b-0
      offer-url: admin/compare.bdb
      endpoints:
        db:
          interface: sql
          role: provider
      connections:
      - source-model-uuid: <uuid>
        username: admin
        relation-id: 0
        endpoint: db
        status:
          current: joining
          since: <ago>
      users:
        admin:
          display-name: admin
          access: admin
        compareu:
          access: consume
        everyone@external:
          access: read
    both:
      application: b
      store: site
      charm: local:b-0
      offer-url: admin/compare.both
      endpoints:
        db:
          interface: sql
          role: provider
        web:
          interface: http
          role: provider
      users:
        admin:
          display-name: admin
          access: admin
        everyone@external:
          access: read
offers --format summary:
  exit: 0
  stdout: |
    Offer  Application  Charm      Connected  Store  URL                 Endpoint  Interface  Role
    bdb    b            local:b-0  0/1        site   admin/compare.bdb   db        sql        provider
    both   b            local:b-0  0/0        site   admin/compare.both  db        sql        provider
                                                                         web       http       provider
find-offers compare.bdb:
  exit: 0
  stdout: |
    Store  URL                Access  Interfaces
    site   admin/compare.bdb  admin   sql:db
find-offers compare.bdb --format json:
  exit: 0
  stdout: |
    {"site:admin/compare.bdb":{"access":"admin","endpoints":{"db":{"interface":"sql","role":"provider"}},"users":{"admin":{"display-name":"admin","access":"admin"},"compareu":{"access":"consume"},"everyone@external":{"access":"read"}}}}
find-offers compare.bdb --format yaml:
  exit: 0
  stdout: |
    site:admin/compare.bdb:
      access: admin
      endpoints:
        db:
          interface: sql
          role: provider
      users:
        admin:
          display-name: admin
          access: admin
        compareu:
          access: consume
        everyone@external:
          access: read
show-offer bdb:
  exit: 0
  stdout: |
    Store  URL                Access  Description  Endpoint  Interface  Role
    site   admin/compare.bdb  admin   b            db        sql        provider
show-offer bdb --format json:
  exit: 0
  stdout: |
    {"site:admin/compare.bdb":{"description":"b","access":"admin","endpoints":{"db":{"interface":"sql","role":"provider"}},"users":{"admin":{"display-name":"admin","access":"admin"},"compareu":{"access":"consume"},"everyone@external":{"access":"read"}}}}
show-offer bdb --format yaml:
  exit: 0
  stdout: |
    site:admin/compare.bdb:
      description: b
      access: admin
      endpoints:
        db:
          interface: sql
          role: provider
      users:
        admin:
          display-name: admin
          access: admin
        compareu:
          access: consume
        everyone@external:
          access: read
offers --active-only:
  exit: 0
  stdout: |
    Offer  User   Relation ID  Status   Endpoint  Interface  Role      Ingress subnets
    bdb    admin  0            joining  db        sql        provider
offers --interface http:
  exit: 0
  stdout: |
    Offer  User  Relation ID  Status  Endpoint  Interface  Role  Ingress subnets
    both   -
offers --allowed-consumer compareu:
  exit: 0
  stdout: |
    Offer  User   Relation ID  Status   Endpoint  Interface  Role      Ingress subnets
    bdb    admin  0            joining  db        sql        provider
'ApplicationOffers.ApplicationOffers {"offer-urls": ["compare.nope"]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "application offer \"admin/compare.nope\" not found"}}]}'
'ApplicationOffers.RemoteApplicationInfo {"offer-urls": ["compare.bdb", "compare.nope"]}':
  reply: '{"results": [{"result": {"description": "b", "endpoints": [{"interface": "sql", "limit": 0, "name": "db", "role": "provider"}], "icon-url-path": "rest/1.0/remote-application/bdb/icon", "model-tag": "model-<uuid>", "name": "bdb", "offer-url": "compare.bdb", "source-model-label": "compare"}}, {"error": {"code": "not found", "message": "application offer \"nope\" not found"}}]}'
'ApplicationOffers.ListApplicationOffers {"Filters": []}':
  reply: '{"call-error": "at least one offer filter is required", "call-error-code": ""}'
'ApplicationOffers.ListApplicationOffers {"Filters": [{"model-name": "compare", "offer-name": "nope"}]}':
  reply: '{"results": null}'
saas:
  reply: '{"bdb": {"endpoints": {"db": {"interface": "sql", "role": "provider"}}, "relations": {"db": ["c"]}, "url": "site:admin/compare.bdb"}, "other": {"endpoints": {"db": {"interface": "sql", "role": "provider"}, "web": {"interface": "http", "role": "provider"}}, "url": "site:admin/compare.both"}}'
'offers #2':
  reply: '{"bdb": {"application": "b", "charm": "local:b-0", "endpoints": {"db": {"interface": "sql", "role": "provider"}}, "total-connected-count": 1}, "both": {"application": "b", "charm": "local:b-0", "endpoints": {"db": {"interface": "sql", "role": "provider"}, "web": {"interface": "http", "role": "provider"}}}}'
offer:
  exit: 2
  stderr: |
    ERROR an offer must at least specify application endpoint
offer compare.nope:db:
  exit: 1
  stderr: |
    ERROR getting offered application nope: application "nope" not found
offer compare.b:nope:
  exit: 1
  stderr: |
    ERROR cannot add application offer "b": getting relation endpoint for relation "nope" and application "b": application "b" has no "nope" relation
offer compare.b:db Bad:
  exit: 1
  stderr: |
    ERROR cannot add application offer "Bad": offer name "Bad" not valid
offer compare.b:host:
  exit: 1
  stderr: |
    ERROR cannot add application offer "b": can only offer endpoints with global scope, provided scope "container"
offer compare.b:web bdb:
  exit: 1
  stderr: |
    ERROR cannot update application offer "bdb": updating offer b:web would remove endpoint "db" which has active consumers
offers a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
find-offers --interface nope:
  exit: 1
  stderr: |
    ERROR no matching application offers found
find-offers nope:
  exit: 1
  stderr: |
    ERROR model "admin/nope" not found (not found)
show-offer:
  exit: 2
  stderr: |
    ERROR must specify endpoint URL
show-offer compare.nope:
  exit: 1
  stderr: |
    ERROR application offer "admin/compare.nope" not found
show-offer compare.bdb:db:
  exit: 1
  stderr: |
    ERROR saas application "admin/compare.bdb:db" shouldn't include endpoint
consume -m comparec:
  exit: 2
  stderr: |
    ERROR no remote offer specified
consume -m comparec compare:
  exit: 1
  stderr: |
    ERROR application offer URL is missing application
consume -m comparec compare.nope:
  exit: 1
  stderr: |
    ERROR application offer "admin/compare.nope" not found
consume -m comparec nope.bdb:
  exit: 1
  stderr: |
    ERROR model "admin/nope" not found (not found)
consume -m comparec compare.bdb c:
  exit: 1
  stderr: |
    ERROR could not consume admin/compare.bdb: cannot add saas application "c": local application with same name already exists
consume -m comparec compare.bdb Bad:
  exit: 2
  stderr: |
    ERROR invalid application name "Bad"
integrate -m comparec c:backend bdb --via 0.0.0.0/0:
  exit: 2
  stderr: |
    ERROR CIDR "0.0.0.0/0" not allowed
integrate -m comparec c:db bdb:
  exit: 1
  stderr: |
    ERROR no relations found
integrate -m comparec c:backend d:db --via 10.0.0.0/8:
  exit: 1
  stderr: |
    ERROR integration via subnets for non cross model relations not supported (not supported)
integrate -m comparec bdb other:
  exit: 1
  stderr: |
    ERROR no relations found
deploy -m comparec ./b bdb:
  exit: 1
  stderr: |
    Located local charm "b", revision 1
    Deploying "bdb" from local charm "b", revision 1 on ubuntu@22.04/stable
    ERROR cannot add application "bdb": saas application with same name already exists
remove-offer compare.bdb:
  exit: 1
  stderr: |
    ERROR cannot delete application offer "bdb": offer has 1 relation
remove-offer nope.bdb:
  exit: 1
  stderr: |
    ERROR model "admin/nope" not found
remove-application b --no-prompt:
  exit: 1
  stderr: |
    ERROR removing application b failed: cannot destroy application "b": application is used by 1 consumer
remove-saas -m comparec bdb --no-wait:
  exit: 1
  stderr: |
    ERROR --no-wait requires --force
suspend-relation:
  exit: 2
  stderr: |
    ERROR no relation ids specified
suspend-relation 9:
  exit: 1
  stderr: |
    ERROR relation 9 not found
suspend-relation -m comparec 0:
  exit: 1
  stderr: |
    ERROR cannot set suspend status for "c:backend bdb:db" which is not associated with an offer
grant compareu write compare.bdb:
  exit: 2
  stderr: |
    ERROR "write" offer access not valid
grant compareu read compare.bdb:
  exit: 1
  stderr: |
    ERROR user already has "read" access or greater
grant compareu read compare.nope:
  exit: 1
  stderr: |
    ERROR offer "nope" not found
grant nobody read compare.bdb:
  exit: 1
  stderr: |
    ERROR could not grant offer access: user "nobody" does not exist locally: user "nobody" not found
revoke compareu read compare.both:
  exit: 1
  stderr: |
    ERROR could not revoke offer access: user permission for "us#compareu" on "ao#<uuid>" not found
revoke compareu consume compare.bdb:
  exit: 0
'revoked: show-offer bdb --format yaml':
  exit: 0
  stdout: |
    site:admin/compare.bdb:
      description: b
      access: admin
      endpoints:
        db:
          interface: sql
          role: provider
      users:
        admin:
          display-name: admin
          access: admin
        compareu:
          access: read
        everyone@external:
          access: read
remove-saas -m comparec other:
  exit: 0
remove-offer both:
  exit: 0
remove-offer bdb --force -y:
  exit: 0
'none: offers':
  exit: 0
  stdout: |
    Offer  User  Relation ID  Status  Endpoint  Interface  Role  Ingress subnets
