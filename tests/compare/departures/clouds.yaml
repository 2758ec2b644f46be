added_keys:
- config
- description
- details
- endpoint
- is-controller-cloud
- local
- system
- regions
rewrites:
- departure: cloud-details
  juju: Metal As A Service
  geas: Our rack
- departure: cloud-details
  juju: Credentials "(other|two), (me|one)"
  geas: Credentials "\2, \1"
answers:
  clouds --client:
    departure: own-clouds
    stdout: |
      You can bootstrap a new controller using one of these clouds...

      Clouds available on the client:
      Cloud      Regions  Default    Type    Credentials  Source    Description
      lab        1        default    manual  2            local
      local      1        localhost  local   0            built-in  Sandboxes on this host
      localhost  1        localhost  lxd     0            built-in  LXD Container Hypervisor
      metal      2        east       maas    2            local     Our rack
      system     1        localhost  system  0            built-in  Machines with systemd on this host
  clouds -c site:
    departure: own-clouds
    stdout: |2

      Clouds available on the controller:
      Cloud   Regions  Default  Type
      lab     1        default  manual
      manual  1        default  manual
      metal   2        east     maas
  add-credential metal -f credentials.yaml -c site:
    departure: credential-scope
    exit: 0
    stderr: |
      Using cloud "metal" from the controller to verify credentials.
      Controller credential "one" for user "admin" for cloud "metal" on controller "site" added.
      For more information, see ‘juju show-credential metal one’.
      Controller credential "two" for user "admin" for cloud "metal" on controller "site" added.
      For more information, see ‘juju show-credential metal two’.
  credentials metal -c site:
    departure: credential-scope
    stdout: |2

      Controller Credentials:
      Cloud  Credentials
      metal  one, two
  credentials metal -c site --format json:
    departure: credential-scope
    stdout: |
      {"controller-credentials":{"metal":{"cloud-credentials":{"one":{"auth-type":"oauth1","details":{}},"two":{"auth-type":"oauth1","details":{}}}}}}
  credentials metal -c site --format yaml:
    departure: credential-scope
    stdout: |
      controller-credentials:
        metal:
          one:
            auth-type: oauth1
          two:
            auth-type: oauth1
  add-model far lab --credential me --no-switch:
    departure: credential-scope
    stderr: |
      Added 'far' model on lab/default with credential 'me' for user 'admin'
  add-cloud nowhere -f absent.yaml --client:
    departure: cloud-details
    stderr: |
      ERROR open <client>/home/absent.yaml: no such file or directory
  show-cloud metal:
    departure: cloud-details
    stdout: |+
      Cloud "metal" from controller "site":

      defined: public
      type: maas
      description: Our rack
      auth-types: [oauth1]
      endpoint: http://127.0.0.1:9/MAAS
      default-region: east
      credential-count: 2
      regions:
        east:
          endpoint: http://127.0.0.1:9/east
        west: {}
      config:
        extra-info: racked
      users:
        admin:
          display-name: admin
          access: admin

      Client cloud "metal":

      defined: local
      type: maas
      description: Our rack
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

  show-cloud metal --format yaml:
    departure: cloud-details
    stdout: |
      name: metal
      summary: Cloud "metal" from controller "site"
      defined: public
      type: maas
      description: Our rack
      auth-types: [oauth1]
      endpoint: http://127.0.0.1:9/MAAS
      default-region: east
      credential-count: 2
      regions:
        east:
          endpoint: http://127.0.0.1:9/east
        west: {}
      config:
        extra-info: racked
      users:
        admin:
          display-name: admin
          access: admin
      ---
      name: metal
      summary: Client cloud "metal"
      defined: local
      type: maas
      description: Our rack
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
  'remove-credential metal one -c site #2':
    departure: failure-exit
    exit: 1
    stderr: |
      Found remote cloud "metal" from the controller.
      ERROR could not remove remote credential: credential "one" not found
  'remove-cloud metal -c site #2':
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR No cloud called "metal" exists on controller "site"
  'remove-credential metal one --client #2':
    departure: failure-exit
    exit: 1
    stderr: |
      Found local cloud "metal" on this client.
      ERROR No credential called "one" exists for cloud "metal" on this client
  'remove-cloud metal --client #2':
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR No cloud called "metal" exists on this client
  remove-cloud localhost --client:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR Cannot remove built-in cloud "localhost" from client
  show-credential metal odd --client:
    departure: failure-exit
    exit: 1
  show-credential metal odd -c site:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR cloud credential "metal/admin/odd" not found
      No credentials from this client or from a controller to display.
