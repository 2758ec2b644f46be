add-space db 198.51.100.0/24:
  exit: 0
  stderr: |
    added space "db" with subnets 198.51.100.0/24
add-space dmz:
  exit: 0
  stderr: |
    added space "dmz" with no subnets
add-space empty:
  exit: 0
  stderr: |
    added space "empty" with no subnets
move-to-space dmz 203.0.113.0/24:
  exit: 0
  stdout: |
    Subnet 203.0.113.0/24 moved from alpha to dmz
spaces --short:
  exit: 0
  stdout: |
    Space
    alpha
    db
    dmz
    empty
spaces --short --format json:
  exit: 0
  stdout: |
    {"spaces":["alpha","db","dmz","empty"]}
spaces --short --format yaml:
  exit: 0
  stdout: |
    spaces:
    - alpha
    - db
    - dmz
    - empty
subnets --space db:
  exit: 0
  stdout: |
    subnets:
      198.51.100.0/24:
        type: ipv4
        status: in-use
        space: db
        zones: []
subnets --space db --format json:
  exit: 0
  stdout: |
    {"subnets":{"198.51.100.0/24":{"type":"ipv4","status":"in-use","space":"db","zones":null}}}
show-space db:
  exit: 0
  stdout: |
    space:
      id: "1"
      name: db
      subnets:
      - cidr: 198.51.100.0/24
        vlan-tag: 0
    applications:
    - web
    machine-count: 1
show-space db --format json:
  exit: 0
  stdout: |
    {"space":{"id":"1","name":"db","subnets":[{"cidr":"198.51.100.0/24","vlan-tag":0}]},"applications":["web"],"machine-count":1}
show-space empty:
  exit: 0
  stdout: |
    space:
      id: "3"
      name: empty
      subnets: []
    applications: []
    machine-count: 0
show-space empty --format json:
  exit: 0
  stdout: |
    {"space":{"id":"3","name":"empty","subnets":[]},"applications":[],"machine-count":0}
add-space:
  exit: 2
  stderr: |
    ERROR invalid arguments specified: space name is required
add-space Db:
  exit: 2
  stderr: |
    ERROR invalid arguments specified: "Db" is not a valid space name
add-space db:
  exit: 1
  stderr: |
    ERROR cannot add space "db": adding space "db": space "db" already exists
add-space other 192.0.2.0:
  exit: 2
  stderr: |
    ERROR invalid arguments specified: "192.0.2.0" is not a valid CIDR
add-space other 192.0.2.0/24:
  exit: 1
  stderr: |
    ERROR cannot add space "other": subnet "192.0.2.0/24" not found
rename-space db:
  exit: 2
  stderr: |
    ERROR invalid arguments specified: new-name is required
rename-space db db:
  exit: 2
  stderr: |
    ERROR invalid arguments specified: old-name and new-name are the same
rename-space db empty:
  exit: 1
  stderr: |
    ERROR cannot rename space "db": space "empty" already exists
rename-space alpha other:
  exit: 1
  stderr: |
    ERROR cannot rename space "alpha": the "alpha" space cannot be renamed
rename-space nope other:
  exit: 1
  stderr: |
    ERROR cannot rename space "nope": space "nope" not found
remove-space alpha:
  exit: 1
  stderr: |
    ERROR cannot remove space "alpha": the alpha space cannot be removed
remove-space nope:
  exit: 1
  stderr: |
    ERROR cannot remove space "nope": space "nope" not found
move-to-space db:
  exit: 2
  stderr: |
    ERROR invalid arguments specified: CIDRs required but not provided
move-to-space nope 203.0.113.0/24:
  exit: 1
  stderr: |
    ERROR cannot update space "nope": determining affected networks: space with name "nope" not found
move-to-space empty 198.51.100.0/24:
  exit: 1
  stderr: "ERROR cannot update space \"empty\": moving subnet(s) to space \"empty\" violates endpoint binding site:db for application \"web\"\n\tunits not connected to the space: web/0\n"
show-space nope --format json:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR cannot retrieve space "nope": fetching space "space-nope": space "nope" not found
subnets --space empty:
  exit: 0
  stderr: |
    No subnets found matching requested criteria.
bind:
  exit: 2
  stderr: |
    ERROR no application specified
bind web:
  exit: 1
  stderr: |
    ERROR no bindings specified
bind nope db:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
bind web nope:
  exit: 1
  stderr: |
    ERROR space "nope" not found
bind web nope=db:
  exit: 1
  stderr: |
    ERROR endpoint "nope" not found
bind web admin=empty:
  exit: 1
  stderr: |
    ERROR merging application bindings: binding endpoint "admin" to space "empty" is not feasible: one or more deployed machines lack an address in this space
remove-space db:
  exit: 1
  stderr: |+
    ERROR Cannot remove space "db"

    - "db" is used as a binding on: web

    Use --force to remove space

bind web admin=dmz site=dmz:
  exit: 0
  stderr: |
    moving endpoint "admin" from space "alpha" to "dmz"
    moving endpoint "site" from space "db" to "dmz"
'hooks: bound':
  web/0: |
    config-changed
exec -u web/0 -- network-get admin --bind-address:
  exit: 0
  stdout: |
    203.0.113.2
set-constraints web spaces=dmz,^db:
  exit: 0
rename-space dmz public:
  exit: 0
  stderr: |
    renamed space "dmz" to "public"
constraints web:
  exit: 0
  stdout: |
    spaces=public,^db
export-bundle:
  exit: 0
  stdout: |
    default-base: ubuntu@22.04/stable
    applications:
      web:
        charm: local:web-0
        num_units: 1
        to:
        - "0"
        constraints: spaces=public,^db
        bindings:
          "": alpha
          admin: public
          site: public
    machines:
      "0": {}
remove-space public --force -y:
  exit: 0
  stderr: |
    removed space "public"
show-application web:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR space with ID "2" not found
reload-spaces:
  exit: 1
  stderr: |
    cannot reload spaces: subnets not supported (not supported)
    ERROR could not reload spaces: subnets not supported (not supported)
