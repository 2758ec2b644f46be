'none: credentials --client':
  exit: 0
  stdout: |
    No credentials from this client to display.
'none: credentials --client --format json':
  exit: 0
  stdout: |
    {}
'none: credentials --client --format yaml':
  exit: 0
  stdout: |
    {}
add-cloud metal -f clouds.yaml --client:
  exit: 0
  stderr: |
    Cloud "metal" successfully added to your local client.
add-cloud lab clouds.yaml --client:
  exit: 0
  stderr: |
    Cloud "lab" successfully added to your local client.
add-cloud metal -f changed.yaml --client:
  exit: 1
  stderr: |
    ERROR use `update-cloud metal --client` to override known definition: local cloud "metal" already exists
add-cloud nowhere -f clouds.yaml --client:
  exit: 1
  stderr: |
    ERROR cloud "nowhere" not found in file "clouds.yaml"
add-cloud nowhere -f absent.yaml --client:
  exit: 1
  stderr: |
    ERROR open absent.yaml: no such file or directory
update-cloud metal -f clouds.yaml --client:
  exit: 0
  stderr: |
    Cloud "metal" updated on this client using provided file.
update-cloud metal --client:
  exit: 1
  stderr: |
    To update cloud "metal" on this client, a cloud definition file is required.
add-credential metal -f credentials.yaml --client:
  exit: 0
  stdout: |+
    Credentials "one, two" added locally for cloud "metal".

add-credential lab -f credentials.yaml --client:
  exit: 0
  stdout: |+
    Credentials "other, me" added locally for cloud "lab".

add-credential nowhere -f credentials.yaml --client:
  exit: 1
  stderr: |
    ERROR cloud nowhere not valid
add-credential metal -f wrong.yaml --client:
  exit: 1
  stderr: |
    ERROR credential "odd" contains invalid auth type "userpass", valid auth types for cloud "metal" are [oauth1]
update-credential metal one -f credentials.yaml --client:
  exit: 0
  stderr: |
    Local client was updated successfully with provided credential information.
update-credential metal three -f credentials.yaml --client:
  exit: 1
  stderr: |
    ERROR could not get credentials from file: credential "three" for cloud "metal" in file credentials.yaml not found
default-credential metal:
  exit: 0
  stderr: |
    Default credential for cloud "metal" is not set on this client.
default-credential metal two:
  exit: 0
  stderr: |
    Local credential "two" is set to be default for "metal" for this client.
'default-credential metal #2':
  exit: 0
  stderr: |
    Default credential for cloud "metal" is "two" on this client.
default-credential metal odd:
  exit: 1
  stderr: |
    ERROR credential "odd" for cloud metal not valid
default-credential nowhere:
  exit: 1
  stderr: |
    ERROR cloud nowhere not valid
default-credential metal --reset:
  exit: 0
  stderr: |
    Default credential for cloud "metal" is no longer set on this client.
default-region metal:
  exit: 0
  stderr: |
    Default region for cloud "metal" is not set on this client.
default-region metal EAST:
  exit: 0
  stderr: |
    Default region in metal set to "east".
'default-region metal #2':
  exit: 0
  stderr: |
    Default region for cloud "metal" is "east" on this client.
default-region metal odd:
  exit: 1
  stderr: |
    ERROR region "odd" not found (expected one of ["east" "west"])
default-region nowhere:
  exit: 1
  stderr: |
    ERROR cloud nowhere not valid
default-region metal --reset:
  exit: 0
  stderr: |
    Default region for cloud "metal" is no longer set on this client.
clouds --client:
  exit: 0
  stdout: |
    You can bootstrap a new controller using one of these clouds...

    Clouds available on the client:
    Cloud      Regions  Default    Type    Credentials  Source    Description
    lab        1        default    manual  2            local
    localhost  1        localhost  lxd     0            built-in  LXD Container Hypervisor
    metal      2        east       maas    2            local     Metal As A Service
  stderr: ''
clouds --client --format json:
  exit: 0
  stdout: |
    {"lab":{"defined":"local","type":"manual","auth-types":["empty"],"endpoint":"127.0.0.1","credential-count":2,"regions":{"default":{}}},"localhost":{"defined":"built-in","type":"lxd","description":"LXD Container Hypervisor","auth-types":["certificate"],"regions":{"localhost":{}}},"metal":{"defined":"local","type":"maas","description":"Metal As A Service","auth-types":["oauth1"],"endpoint":"http://127.0.0.1:9/MAAS","default-region":"east","credential-count":2,"regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{}},"config":{"extra-info":"racked"}}}
  stderr: ''
clouds --client --format yaml:
  exit: 0
  stdout: |
    lab:
      defined: local
      type: manual
      auth-types: [empty]
      endpoint: 127.0.0.1
      credential-count: 2
      regions:
        default: {}
    localhost:
      defined: built-in
      type: lxd
      description: LXD Container Hypervisor
      auth-types: [certificate]
      regions:
        localhost: {}
    metal:
      defined: local
      type: maas
      description: Metal As A Service
      auth-types: [oauth1]
      endpoint: http://127.0.0.1:9/MAAS
      default-region: east
      credential-count: 2
      regions:
        west: {}
        east:
          endpoint: http://127.0.0.1:9/east
      config:
        extra-info: racked
  stderr: ''
show-cloud metal --client:
  exit: 0
  stdout: |
    Client cloud "metal":

    defined: local
    type: maas
    description: Metal As A Service
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      west: {}
      east:
        endpoint: http://127.0.0.1:9/east
    config:
      extra-info: racked
show-cloud metal --client --format json:
  exit: 0
  stdout: |
    [{"name":"metal","summary":"Client cloud \"metal\"","defined":"local","type":"maas","description":"Metal As A Service","auth-types":["oauth1"],"endpoint":"http://127.0.0.1:9/MAAS","default-region":"east","credential-count":2,"regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{}},"config":{"extra-info":"racked"}}]
show-cloud metal --client --format yaml:
  exit: 0
  stdout: |
    name: metal
    summary: Client cloud "metal"
    defined: local
    type: maas
    description: Metal As A Service
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      west: {}
      east:
        endpoint: http://127.0.0.1:9/east
    config:
      extra-info: racked
regions metal --client:
  exit: 0
  stdout: |2

    Client Cloud Regions
    west
    east
regions metal --client --format json:
  exit: 0
  stdout: |
    {"client-cloud-regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{"endpoint":"http://127.0.0.1:9/MAAS"}}}
regions metal --client --format yaml:
  exit: 0
  stdout: |
    client-cloud-regions:
      west:
        endpoint: http://127.0.0.1:9/MAAS
      east:
        endpoint: http://127.0.0.1:9/east
credentials --client:
  exit: 0
  stdout: |2

    Client Credentials:
    Cloud  Credentials
    lab    me, other
    metal  two*, one
credentials --client --format json:
  exit: 0
  stdout: |
    {"client-credentials":{"lab":{"cloud-credentials":{"me":{"auth-type":"empty"},"other":{"auth-type":"empty"}}},"metal":{"default-credential":"two","default-region":"east","cloud-credentials":{"one":{"auth-type":"oauth1"},"two":{"auth-type":"oauth1"}}}}}
credentials --client --format yaml:
  exit: 0
  stdout: |
    client-credentials:
      lab:
        me:
          auth-type: empty
        other:
          auth-type: empty
      metal:
        default-credential: two
        default-region: east
        one:
          auth-type: oauth1
        two:
          auth-type: oauth1
credentials metal --client:
  exit: 0
  stdout: |2

    Client Credentials:
    Cloud  Credentials
    metal  two*, one
credentials metal --client --format json:
  exit: 0
  stdout: |
    {"client-credentials":{"metal":{"default-credential":"two","default-region":"east","cloud-credentials":{"one":{"auth-type":"oauth1"},"two":{"auth-type":"oauth1"}}}}}
credentials metal --client --format yaml:
  exit: 0
  stdout: |
    client-credentials:
      metal:
        default-credential: two
        default-region: east
        one:
          auth-type: oauth1
        two:
          auth-type: oauth1
credentials metal --show-secrets --client:
  exit: 0
  stdout: |2

    Client Credentials:
    Cloud  Credentials
    metal  two*, one
  stderr: |
    secrets are not shown in tabular format
credentials metal --show-secrets --client --format json:
  exit: 0
  stdout: |
    {"client-credentials":{"metal":{"default-credential":"two","default-region":"east","cloud-credentials":{"one":{"auth-type":"oauth1","details":{"maas-oauth":"a:b:c"}},"two":{"auth-type":"oauth1","details":{"maas-oauth":"d:e:f"}}}}}}
credentials metal --show-secrets --client --format yaml:
  exit: 0
  stdout: |
    client-credentials:
      metal:
        default-credential: two
        default-region: east
        one:
          auth-type: oauth1
          maas-oauth: a:b:c
        two:
          auth-type: oauth1
          maas-oauth: d:e:f
show-credential --client:
  exit: 0
  stdout: |
    client-credentials:
      lab:
        me:
          content:
            auth-type: empty
        other:
          content:
            auth-type: empty
      metal:
        one:
          content:
            auth-type: oauth1
        two:
          content:
            auth-type: oauth1
show-credential metal one --show-secrets --client:
  exit: 0
  stdout: |
    client-credentials:
      metal:
        one:
          content:
            auth-type: oauth1
            maas-oauth: a:b:c
show-credential metal odd --client:
  exit: 0
  stderr: |
    ERROR client credential content lookup failed: credential "odd" for cloud "metal" in local client not found
    No credentials from this client or from a controller to display.
show-credential metal:
  exit: 2
  stderr: |
    ERROR both cloud and credential name are needed
show-credential a b c:
  exit: 2
  stderr: |
    ERROR only cloud and credential names are supported
show-cloud:
  exit: 2
  stderr: |
    ERROR no cloud specified
regions:
  exit: 2
  stderr: |
    ERROR no cloud specified
regions nowhere --client:
  exit: 1
  stderr: |
    ERROR cloud nowhere not found
add-cloud metal -c site --force:
  exit: 0
  stderr: |
    Cloud "metal" added to controller "site".
    Credential for cloud "metal" added to controller "site".
'add-cloud metal -c site --force #2':
  exit: 0
  stderr: |
    Cloud "metal" already exists on the controller "site".
add-cloud lab -c site --force --credential me:
  exit: 0
  stderr: |
    Cloud "lab" added to controller "site".
    Credential for cloud "lab" added to controller "site".
update-cloud metal -c site:
  exit: 0
  stderr: |
    Cloud "metal" updated on controller "site" using client cloud definition.
update-cloud metal -f clouds.yaml -c site:
  exit: 0
  stderr: |
    Cloud "metal" updated on controller "site" using provided file.
add-credential metal -f credentials.yaml -c site:
  exit: 1
  stderr: |
    Using cloud "metal" from the controller to verify credentials.
    ERROR credential "one" for cloud "metal" already exists locally, use 'juju update-credential metal one -f credentials.yaml' to update this local client copy
    ERROR credential "two" for cloud "metal" already exists locally, use 'juju update-credential metal two -f credentials.yaml' to update this local client copy
    Controller credential "one" for user "admin" for cloud "metal" on controller "site" added.
    For more information, see ‘juju show-credential metal one’.
    Controller credential "two" for user "admin" for cloud "metal" on controller "site" added.
    For more information, see ‘juju show-credential metal two’.
update-credential metal one -c site:
  exit: 0
  stderr: |
    Controller credential "one" for user "admin" for cloud "metal" on controller "site" updated.
    For more information, see ‘juju show-credential metal one’.
clouds -c site:
  exit: 0
  stdout: |2

    Clouds available on the controller:
    Cloud   Regions  Default  Type
    lab     1        default  manual
    manual  0                 manual
    metal   2        east     maas
clouds -c site --format json:
  exit: 0
  stdout: |
    {"lab":{"defined":"public","type":"manual","auth-types":["empty"],"endpoint":"127.0.0.1","credential-count":2,"regions":{"default":{}},"users":{"admin":{"display-name":"admin","access":"admin"}}},"manual":{"defined":"public","type":"manual","auth-types":["empty"],"endpoint":"root@<controller-address>","users":{"admin":{"display-name":"admin","access":"admin"}}},"metal":{"defined":"public","type":"maas","auth-types":["oauth1"],"endpoint":"http://127.0.0.1:9/MAAS","default-region":"east","credential-count":2,"regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{}},"users":{"admin":{"display-name":"admin","access":"admin"}}}}
clouds -c site --format yaml:
  exit: 0
  stdout: |
    lab:
      defined: public
      type: manual
      auth-types: [empty]
      endpoint: 127.0.0.1
      credential-count: 2
      regions:
        default: {}
      users:
        admin:
          display-name: admin
          access: admin
    manual:
      defined: public
      type: manual
      auth-types: [empty]
      endpoint: root@<controller-address>
      users:
        admin:
          display-name: admin
          access: admin
    metal:
      defined: public
      type: maas
      auth-types: [oauth1]
      endpoint: http://127.0.0.1:9/MAAS
      default-region: east
      credential-count: 2
      regions:
        east:
          endpoint: http://127.0.0.1:9/east
        west: {}
      users:
        admin:
          display-name: admin
          access: admin
show-cloud metal -c site:
  exit: 0
  stdout: |
    Cloud "metal" from controller "site":

    defined: public
    type: maas
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      east:
        endpoint: http://127.0.0.1:9/east
      west: {}
    users:
      admin:
        display-name: admin
        access: admin
show-cloud metal -c site --format json:
  exit: 0
  stdout: |
    [{"name":"metal","summary":"Cloud \"metal\" from controller \"site\"","defined":"public","type":"maas","auth-types":["oauth1"],"endpoint":"http://127.0.0.1:9/MAAS","default-region":"east","credential-count":2,"regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{}},"users":{"admin":{"display-name":"admin","access":"admin"}}}]
show-cloud metal -c site --format yaml:
  exit: 0
  stdout: |
    name: metal
    summary: Cloud "metal" from controller "site"
    defined: public
    type: maas
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      east:
        endpoint: http://127.0.0.1:9/east
      west: {}
    users:
      admin:
        display-name: admin
        access: admin
show-cloud metal:
  exit: 0
  stdout: |+
    Cloud "metal" from controller "site":

    defined: public
    type: maas
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      east:
        endpoint: http://127.0.0.1:9/east
      west: {}
    users:
      admin:
        display-name: admin
        access: admin

    Client cloud "metal":

    defined: local
    type: maas
    description: Metal As A Service
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      west: {}
      east:
        endpoint: http://127.0.0.1:9/east
    config:
      extra-info: racked

show-cloud metal --format json:
  exit: 0
  stdout: |
    [{"name":"metal","summary":"Cloud \"metal\" from controller \"site\"","defined":"public","type":"maas","auth-types":["oauth1"],"endpoint":"http://127.0.0.1:9/MAAS","default-region":"east","credential-count":2,"regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{}},"users":{"admin":{"display-name":"admin","access":"admin"}}},{"name":"metal","summary":"Client cloud \"metal\"","defined":"local","type":"maas","description":"Metal As A Service","auth-types":["oauth1"],"endpoint":"http://127.0.0.1:9/MAAS","default-region":"east","credential-count":2,"regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{}},"config":{"extra-info":"racked"}}]
show-cloud metal --format yaml:
  exit: 0
  stdout: |
    name: metal
    summary: Cloud "metal" from controller "site"
    defined: public
    type: maas
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      east:
        endpoint: http://127.0.0.1:9/east
      west: {}
    users:
      admin:
        display-name: admin
        access: admin
    ---
    name: metal
    summary: Client cloud "metal"
    defined: local
    type: maas
    description: Metal As A Service
    auth-types: [oauth1]
    endpoint: http://127.0.0.1:9/MAAS
    default-region: east
    credential-count: 2
    regions:
      west: {}
      east:
        endpoint: http://127.0.0.1:9/east
    config:
      extra-info: racked
    ---
regions metal:
  exit: 0
  stdout: |2

    Client Cloud Regions
    west
    east

    Controller Cloud Regions
    east
    west
regions metal --format json:
  exit: 0
  stdout: |
    {"client-cloud-regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{"endpoint":"http://127.0.0.1:9/MAAS"}},"controller-cloud-regions":{"east":{"endpoint":"http://127.0.0.1:9/east"},"west":{"endpoint":"http://127.0.0.1:9/MAAS"}}}
regions metal --format yaml:
  exit: 0
  stdout: |
    client-cloud-regions:
      west:
        endpoint: http://127.0.0.1:9/MAAS
      east:
        endpoint: http://127.0.0.1:9/east
    controller-cloud-regions:
      east:
        endpoint: http://127.0.0.1:9/east
      west:
        endpoint: http://127.0.0.1:9/MAAS
credentials metal -c site:
  exit: 0
  stdout: |2

    Controller Credentials:
    Cloud   Credentials
    lab     me
    manual  default
    metal   one, two
credentials metal -c site --format json:
  exit: 0
  stdout: |
    {"controller-credentials":{"lab":{"cloud-credentials":{"me":{"auth-type":"empty"}}},"manual":{"cloud-credentials":{"default":{"auth-type":"empty"}}},"metal":{"cloud-credentials":{"one":{"auth-type":"oauth1"},"two":{"auth-type":"oauth1"}}}}}
credentials metal -c site --format yaml:
  exit: 0
  stdout: |
    controller-credentials:
      lab:
        me:
          auth-type: empty
      manual:
        default:
          auth-type: empty
      metal:
        one:
          auth-type: oauth1
        two:
          auth-type: oauth1
show-cloud nowhere -c site:
  exit: 1
  stderr: |
    ERROR cloud nowhere not found
regions nowhere -c site:
  exit: 1
  stderr: |
    ERROR on controller "site": cloud nowhere not found
add-model far lab --credential me --no-switch:
  exit: 0
  stderr: |
    Uploading credential 'lab/admin/me' to controller
    Added 'far' model on lab/default with credential 'me' for user 'admin'
show-credential lab me -c site:
  exit: 0
  stdout: |
    controller-credentials:
      lab:
        me:
          content:
            auth-type: empty
            validity-check: valid
          models:
            far: admin
show-credential metal one -c site --show-secrets:
  exit: 0
  stdout: |
    controller-credentials:
      metal:
        one:
          content:
            auth-type: oauth1
            validity-check: valid
            maas-oauth: a:b:c
show-credential metal odd -c site:
  exit: 0
  stderr: |
    cloud credential "metal/admin/odd" not found
    No credentials from this client or from a controller to display.
set-credential -m far lab other:
  exit: 0
  stderr: |
    Did not find credential remotely. Looking locally...
    Uploading local credential to the controller.
    Changed cloud credential on model "far" to "other".
'set-credential -m far lab other #2':
  exit: 1
  stderr: |
    Found credential remotely, on the controller. Not looking locally...
    ERROR could not set model credential: model <uuid> already uses credential lab/admin/other
set-credential -m far lab odd:
  exit: 1
  stderr: |
    Did not find credential remotely. Looking locally...
    Failed to change model credential: "odd" credential for cloud "lab" not found
    ERROR "odd" credential for cloud "lab" not found
set-credential -m far metal one:
  exit: 1
  stderr: |
    Found credential remotely, on the controller. Not looking locally...
    ERROR could not set model credential: cloud "metal" not valid
set-credential -m far lab me:
  exit: 0
  stderr: |
    Found credential remotely, on the controller. Not looking locally...
    Changed cloud credential on model "far" to "me".
remove-credential lab me -c site:
  exit: 1
  stderr: |
    Found remote cloud "lab" from the controller.
    ERROR could not remove remote credential: cannot revoke credential cloudcred-lab_admin_me: it is still used by 1 model
remove-cloud lab -c site:
  exit: 1
  stderr: |
    ERROR cloud is used by 1 model
'UserManager.AddUser {"users": [{"username": "ana", "password": "ana''s password"}]}':
  reply: '{"results": [{"tag": "user-ana"}]}'
'ana: Cloud.Clouds':
  reply: '{}'
'ana: Cloud.Cloud {"entities": [{"tag": "cloud-lab"}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "cloud \"lab\" not found"}}]}'
'ana: Cloud.CloudInfo {"entities": [{"tag": "cloud-lab"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
'ana: Cloud.ListCloudInfo {"user-tag": "user-ana"}':
  reply: '{"results": null}'
'ana: ModelManager.CreateModel {"name": "hers", "owner-tag": "user-ana", "cloud-tag": "cloud-lab"}':
  reply: '{"call-error": "permission denied", "call-error-code": "unauthorized access"}'
'ana: Cloud.RemoveClouds {"entities": [{"tag": "cloud-lab"}]}':
  reply: '{"results": [{"error": {"code": "unauthorized access", "message": "permission denied"}}]}'
grant-cloud:
  exit: 2
  stderr: |
    ERROR no user specified
grant-cloud ana:
  exit: 2
  stderr: |
    ERROR no permission level specified
grant-cloud ana add-model:
  exit: 2
  stderr: |
    ERROR You need to specify one or more cloud names.
    See 'juju help grant-cloud'.
grant-cloud ana read lab:
  exit: 2
  stderr: |
    ERROR "read" cloud access not valid
grant-cloud ana add-model nowhere:
  exit: 1
  stderr: |
    ERROR cloud "nowhere" not found
grant-cloud nobody add-model lab:
  exit: 1
  stderr: |
    ERROR could not grant cloud access: user "nobody" does not exist locally: user "nobody" not found
grant-cloud admin admin lab:
  exit: 1
  stderr: |
    ERROR cannot change your own cloud access
grant-cloud ana add-model lab:
  exit: 0
'grant-cloud ana add-model lab #2':
  exit: 1
  stderr: |
    ERROR could not grant cloud access: user already has "add-model" access or greater
grant-cloud bob admin lab metal:
  exit: 0
'ana: Cloud.Clouds #2':
  reply: '{"clouds": {"cloud-lab": {"auth-types": ["empty"], "endpoint": "127.0.0.1", "regions": [{"endpoint": "127.0.0.1", "name": "default"}], "type": "manual"}}}'
'ana: Cloud.Cloud {"entities": [{"tag": "cloud-lab"}]} #2':
  reply: '{"results": [{"cloud": {"auth-types": ["empty"], "endpoint": "127.0.0.1", "regions": [{"endpoint": "127.0.0.1", "name": "default"}], "type": "manual"}}]}'
'ana: Cloud.CloudInfo {"entities": [{"tag": "cloud-lab"}]} #2':
  reply: '{"results": [{"result": {"auth-types": ["empty"], "endpoint": "127.0.0.1", "regions": [{"endpoint": "127.0.0.1", "name": "default"}], "type": "manual", "users": [{"access": "add-model", "display-name": "", "user": "ana"}]}}]}'
'ana: Cloud.ListCloudInfo {"user-tag": "user-ana"} #2':
  reply: '{"results": [{"result": {"auth-types": ["empty"], "endpoint": "127.0.0.1", "regions": [{"endpoint": "127.0.0.1", "name": "default"}], "type": "manual", "user-access": "add-model"}}]}'
'ana: ModelManager.CreateModel {"name": "hers", "owner-tag": "user-bob", "cloud-tag": "cloud-lab"}':
  reply: '{"call-error": "\"add-model\" permission does not permit creation of models for different owners: permission denied", "call-error-code": "unauthorized access"}'
'granted: show-cloud lab -c site':
  exit: 0
  stdout: |
    Cloud "lab" from controller "site":

    defined: public
    type: manual
    auth-types: [empty]
    endpoint: 127.0.0.1
    credential-count: 2
    regions:
      default: {}
    users:
      admin:
        display-name: admin
        access: admin
      ana:
        access: add-model
      bob:
        access: admin
'granted: show-cloud lab -c site --format json':
  exit: 0
  stdout: |
    [{"name":"lab","summary":"Cloud \"lab\" from controller \"site\"","defined":"public","type":"manual","auth-types":["empty"],"endpoint":"127.0.0.1","credential-count":2,"regions":{"default":{}},"users":{"admin":{"display-name":"admin","access":"admin"},"ana":{"access":"add-model"},"bob":{"access":"admin"}}}]
'granted: show-cloud lab -c site --format yaml':
  exit: 0
  stdout: |
    name: lab
    summary: Cloud "lab" from controller "site"
    defined: public
    type: manual
    auth-types: [empty]
    endpoint: 127.0.0.1
    credential-count: 2
    regions:
      default: {}
    users:
      admin:
        display-name: admin
        access: admin
      ana:
        access: add-model
      bob:
        access: admin
revoke-cloud bob admin lab:
  exit: 0
'revoke-cloud bob admin lab #2':
  exit: 0
revoke-cloud ana add-model lab:
  exit: 0
'revoke-cloud ana add-model lab #2':
  exit: 1
  stderr: |
    ERROR could not revoke cloud access: user permission for "us#ana" on "cloud#lab" not found
'revoked: show-cloud lab -c site':
  exit: 0
  stdout: |
    Cloud "lab" from controller "site":

    defined: public
    type: manual
    auth-types: [empty]
    endpoint: 127.0.0.1
    credential-count: 2
    regions:
      default: {}
    users:
      admin:
        display-name: admin
        access: admin
      bob:
        access: add-model
remove-credential metal one -c site:
  exit: 0
  stderr: |
    Found remote cloud "metal" from the controller.
    Credential "one" for cloud "metal" removed from the controller "site".
'remove-credential metal one -c site #2':
  exit: 0
  stderr: |
    Found remote cloud "metal" from the controller.
    Credential "one" for cloud "metal" removed from the controller "site".
remove-cloud metal -c site:
  exit: 0
  stderr: |
    Removed details of cloud "metal" from controller "site"
'remove-cloud metal -c site #2':
  exit: 0
  stderr: |
    No cloud called "metal" exists on controller "site"
remove-credential metal one --client:
  exit: 0
  stderr: |
    Found local cloud "metal" on this client.
    Credential "one" for cloud "metal" removed from this client.
'remove-credential metal one --client #2':
  exit: 0
  stderr: |
    Found local cloud "metal" on this client.
    No credential called "one" exists for cloud "metal" on this client
remove-cloud metal --client:
  exit: 0
  stderr: |
    Removed details of cloud "metal" from this client
'remove-cloud metal --client #2':
  exit: 0
  stderr: |
    No cloud called "metal" exists on this client
remove-cloud localhost --client:
  exit: 0
  stderr: |
    Cannot remove built-in cloud "localhost" from client
remove-credential nowhere one --client:
  exit: 1
  stderr: |
    ERROR cloud nowhere not valid
    No cloud "nowhere" is found.
