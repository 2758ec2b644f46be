added_keys:
- auth-type
- is-controller-cloud
answers:
  'a/0$ echo ''{"k": {"x": 1}}'' | relation-set -r $R --file -':
    departure: error-causes
    stderr: |
      ERROR stdin:1: "k" must be text, not a mapping
  a/0$ relation-set -r $R --file /nope:
    departure: error-causes
    stderr: |
      ERROR cannot read /nope: No such file or directory
  a/0$ open-port http:
    departure: error-causes
    stderr: |
      ERROR invalid port "http"; write it like 80, 8000-8010/udp or icmp
  'a/0$ echo ''c: [1]'' | state-set --file -':
    departure: error-causes
    stderr: |
      ERROR stdin:1: "c" must be text, not a list
  a/0$ resource-get nope:
    departure: error-causes
    stderr: |
      ERROR could not download resource: resource#a/nope not found; if the charm declares it, supply it with attach-resource
  a/0$ status-set blocked; status-get --include-data:
    departure: fresh-status
    stdout: |
      message: ""
      status: blocked
      status-data: {}
  a/0$ state-get --format json:
    departure: empty-state
    stdout: |
      {}
  a/1$ close-port 80:
    departure: accepts-more
    exit: 0
    stderr: ''
  bad ports$ open-port 0:
    departure: refused-at-once
    exit: 2
    stderr: |
      ERROR port range bounds must be between 1 and 65535, got 0-0
  bad ports$ open-port --endpoints nope 81:
    departure: refused-at-once
    exit: 1
    stderr: |
      ERROR cannot open 81/tcp (unit "a/0"): endpoint "nope" not found
  b in error$ config-get big:
    departure: whole-numbers
    stdout: |
      10000000
rewrites:
- departure: default-region
  juju: 'region: ""'
  geas: 'region: default'
