stauts:
  exit: 1
  stderr: "ERROR juju: \"stauts\" is not a juju command. See \"juju --help\".\n\nDid you mean:\n\tstatus\n"
help stauts:
  exit: 1
  stderr: "ERROR juju: \"stauts\" is not a juju command. See \"juju --help\".\n\nDid you mean:\n\tstatus\n"
add-unit:
  exit: 2
  stderr: |
    ERROR no application specified
add-unit nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
add-unit web db:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["db"]
add-unit web -n 0:
  exit: 2
  stderr: |
    ERROR --num-units must be a positive integer
add-unit web -n many:
  exit: 2
  stderr: |
    ERROR invalid value "many" for option -n: strconv.ParseInt: parsing "many": invalid syntax
add-unit web -n:
  exit: 2
  stderr: |
    ERROR option needs an argument: -n
add-unit web --nope:
  exit: 2
  stderr: |
    ERROR option provided but not defined: --nope
add-unit web -z:
  exit: 2
  stderr: |
    ERROR option provided but not defined: -z
add-unit web --to lxd:x:
  exit: 2
  stderr: |
    ERROR invalid --to parameter "lxd:x"
add-unit web -n 2 --attach-storage data/0:
  exit: 2
  stderr: |
    ERROR --attach-storage cannot be used with -n
add-unit sub:
  exit: 1
  stderr: |
    ERROR cannot add unit 1/1 to application "sub": cannot add unit to application "sub": application is a subordinate
add-unit sub -n 2:
  exit: 1
  stderr: |
    ERROR cannot add unit 1/2 to application "sub": cannot add unit to application "sub": application is a subordinate
add-machine 0:
  exit: 1
  stderr: |
    ERROR machine-id cannot be specified when adding machines
add-machine 0 1:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["1"]
add-machine lxd:9:
  exit: 1
  stderr: |
    failed to create 1 machine
    ERROR cannot add a new machine: machine 9 not found
add-machine lxd:x:
  exit: 2
  stderr: |
    ERROR invalid value "x" for "lxd" scope: expected machine-id
add-machine lxd:0 -n 2:
  exit: 2
  stderr: |
    ERROR cannot use -n when specifying a placement directive
add-machine:
  exit: 0
  stderr: |
    created machine 2
add-machine -n 2:
  exit: 0
  stderr: |
    created machine 3
    created machine 4
add-machine --constraints colour=red:
  exit: 1
  stderr: |
    ERROR unknown constraint "colour"
add-machine --base ubuntu:
  exit: 1
  stderr: |
    ERROR expected base string to contain os and channel separated by '@'
add-machine --base ubuntu@22.04 --series jammy:
  exit: 2
  stderr: |
    ERROR --series and --base cannot be specified together
integrate:
  exit: 2
  stderr: |
    ERROR an integration must involve two applications
integrate web:
  exit: 2
  stderr: |
    ERROR an integration must involve two applications
integrate web db sub:
  exit: 2
  stderr: |
    ERROR an integration must involve two applications
integrate web nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
integrate Web db:
  exit: 2
  stderr: |
    ERROR application name "Web" not valid
'integrate web: db':
  exit: 2
  stderr: |
    ERROR endpoint "web:" not valid
integrate :db db:
  exit: 2
  stderr: |
    ERROR endpoint ":db" not valid
integrate web:nope db:
  exit: 1
  stderr: |
    ERROR application "web" has no "nope" relation
integrate web web:
  exit: 1
  stderr: |
    ERROR no relations found
integrate web:ring db:
  exit: 1
  stderr: |
    ERROR no relations found
integrate web db:
  exit: 1
  stderr: |
    ERROR ambiguous relation: "web db" could refer to "web:main db:sql"; "web:spare db:sql"
integrate db:sql web:ring:
  exit: 1
  stderr: |
    ERROR no relations found
remove-relation:
  exit: 2
  stderr: |
    ERROR a relation must involve two applications
remove-relation web:
  exit: 2
  stderr: |
    ERROR relation ID "web" not valid
remove-relation 99:
  exit: 1
  stderr: |
    ERROR relation 99 not found (not found)
remove-relation web db:
  exit: 1
  stderr: |
    ERROR relation matching "web db" not found (not found)
remove-relation web nope:
  exit: 1
  stderr: |
    ERROR relation matching "web nope" not found (not found)
remove-relation web:nope db:
  exit: 1
  stderr: |
    ERROR relation matching "web:nope db" not found (not found)
remove-relation web db --no-wait:
  exit: 2
  stderr: |
    ERROR option provided but not defined: --no-wait
remove-unit:
  exit: 2
  stderr: |
    ERROR no units specified
remove-unit web:
  exit: 2
  stderr: |
    ERROR invalid unit name "web"
remove-unit web/9 --no-prompt:
  exit: 1
  stderr: |
    ERROR removing unit web/9 failed: unit "web/9" does not exist
remove-unit web/8 web/9 --no-prompt:
  exit: 1
  stderr: |
    ERROR removing unit web/8 failed: unit "web/8" does not exist
    ERROR removing unit web/9 failed: unit "web/9" does not exist
remove-unit web/9 --dry-run:
  exit: 1
  stderr: |
    ERROR removing unit web/9 failed: unit "web/9" does not exist
remove-unit web/0 --num-units 1:
  exit: 2
  stderr: |
    ERROR --num-units for non k8s models not valid
remove-unit web/0 --no-wait:
  exit: 2
  stderr: |
    ERROR --no-wait without --force not valid
remove-application:
  exit: 2
  stderr: |
    ERROR no application specified
remove-application Web:
  exit: 2
  stderr: |
    ERROR invalid application name "Web"
remove-application nope --no-prompt:
  exit: 1
  stderr: |
    ERROR removing application nope failed: application "nope" not found
remove-application nope nada --dry-run:
  exit: 1
  stderr: |
    ERROR removing application nope failed: application "nope" not found
    ERROR removing application nada failed: application "nada" not found
remove-application web --no-wait:
  exit: 2
  stderr: |
    ERROR --no-wait without --force not valid
remove-machine:
  exit: 2
  stderr: |
    ERROR no machines specified
remove-machine x:
  exit: 2
  stderr: |
    ERROR invalid machine id "x"
remove-machine 9 --no-prompt:
  exit: 1
  stderr: |
    ERROR removing machine failed: machine 9 not found
remove-machine 0 --no-prompt:
  exit: 1
  stderr: |
    ERROR removing machine failed: machine 0 has unit "web/0" assigned
remove-machine 0 --no-wait:
  exit: 2
  stderr: |
    ERROR --no-wait without --force not valid
expose:
  exit: 2
  stderr: |
    ERROR no application name specified
expose nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
expose web db:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["db"]
expose web --endpoints nope:
  exit: 1
  stderr: |
    ERROR endpoint "nope" not found (not found)
expose web --to-cidrs 10.0.0.1:
  exit: 1
  stderr: |
    ERROR unable to parse "10.0.0.1" as a CIDR: invalid CIDR address: 10.0.0.1
expose web --to-spaces nope:
  exit: 1
  stderr: |
    ERROR space "nope" not found (not found)
unexpose:
  exit: 2
  stderr: |
    ERROR no application name specified
unexpose nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
unexpose web --endpoints nope:
  exit: 1
  stderr: |
    ERROR endpoint "nope" not found (not found)
unexpose web --endpoints main:
  exit: 1
  stderr: |
    ERROR endpoint "main" is not exposed (bad request)
resolved:
  exit: 2
  stderr: |
    ERROR no unit specified
resolved web:
  exit: 2
  stderr: |
    ERROR unit name "web" not valid
resolved web/9:
  exit: 1
  stderr: |
    ERROR unit "web/9" not found
resolved web/0:
  exit: 1
  stderr: |
    ERROR unit "web/0" is not in an error state
resolved web/0 db/0:
  exit: 1
  stderr: |
    ERROR unit "web/0" is not in an error state
    unit "db/0" is not in an error state
resolved web/0 --all:
  exit: 2
  stderr: |
    ERROR specifying unit names(s) with --all not supported
trust:
  exit: 2
  stderr: |
    ERROR no application name specified
trust nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found
constraints:
  exit: 2
  stderr: |
    ERROR no application name specified
constraints Web:
  exit: 2
  stderr: |
    ERROR invalid application name "Web"
constraints nope:
  exit: 1
  stderr: |
    ERROR unable to get constraints for "nope": application "nope" not found
constraints nope --format json:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR unable to get constraints for "nope": application "nope" not found
constraints web db:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["db"]
constraints sub:
  exit: 1
  stderr: |
    ERROR unable to get constraints for "sub": constraints do not apply to subordinate applications
set-constraints:
  exit: 2
  stderr: |
    ERROR no application name specified
set-constraints Web mem=1G:
  exit: 2
  stderr: |
    ERROR invalid application name "Web"
set-constraints nope mem=1G:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
set-constraints sub mem=1G:
  exit: 1
  stderr: |
    ERROR constraints do not apply to subordinate applications
set-constraints web mem:
  exit: 2
  stderr: |
    ERROR malformed constraint "mem"
set-constraints web colour=red:
  exit: 2
  stderr: |
    ERROR unknown constraint "colour"
set-constraints web mem=lots:
  exit: 2
  stderr: |
    ERROR bad "mem" constraint: must be a non-negative float with optional M/G/T/P suffix
set-constraints web cores=-1:
  exit: 2
  stderr: |
    ERROR bad "cores" constraint: must be a non-negative integer
set-constraints web arch=z80:
  exit: 2
  stderr: |
    ERROR bad "arch" constraint: "z80" not recognized
set-constraints web mem=1G mem=2G:
  exit: 2
  stderr: |
    ERROR bad "mem" constraint: already set
set-constraints web allocate-public-ip=maybe:
  exit: 2
  stderr: |
    ERROR bad "allocate-public-ip" constraint: must be 'true' or 'false'
retry-provisioning:
  exit: 2
  stderr: |
    ERROR no machine specified
retry-provisioning x:
  exit: 2
  stderr: |
    ERROR invalid machine "x"
retry-provisioning 0 --all:
  exit: 2
  stderr: |
    ERROR specify machines or --all but not both
retry-provisioning 0:
  exit: 0
  stderr: |
    machine 0 is not in an error state (running)
retry-provisioning 9:
  exit: 0
integrate web:main db:
  exit: 0
integrate db web:main:
  exit: 1
  stderr: |
    ERROR cannot add relation "web:main db:sql"
    relation web:main db:sql (already exists):

    Use 'juju status --relations' to view the current relations.
integrate web:main other:
  exit: 1
  stderr: |
    ERROR cannot add relation "web:main other:sql": establishing a new relation for web:main would exceed its maximum relation limit of 1 (quota limit exceeded)
relate db:sql web:spare:
  exit: 0
integrate sub other:
  exit: 0
'two: remove-relation web db':
  exit: 1
  stderr: |
    ERROR ambiguous relation: "web db" could refer to "web:main db:sql"; "web:spare db:sql"
remove-relation db web:spare:
  exit: 0
remove-relation 0:
  exit: 1
  stderr: |
    ERROR cannot destroy relation "web:ring": is a peer relation
unexpose web:
  exit: 0
'unexpose web: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
expose web:
  exit: 0
'expose web: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: true
      exposed-endpoints:
        "":
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
expose web --endpoints main,spare --to-cidrs 10.0.0.0/24,192.0.2.0/24:
  exit: 0
'expose web --endpoints main,spare --to-cidrs 10.0.0.0/24,192.0.2.0/24: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: true
      exposed-endpoints:
        "":
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
        main:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
        spare:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
expose web --endpoints ring --to-spaces alpha --to-cidrs 10.0.0.0/8:
  exit: 0
'expose web --endpoints ring --to-spaces alpha --to-cidrs 10.0.0.0/8: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: true
      exposed-endpoints:
        "":
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
        main:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
        ring:
          expose-to-spaces:
          - alpha
          expose-to-cidrs:
          - 10.0.0.0/8
        spare:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
expose web --endpoints admin:
  exit: 0
'expose web --endpoints admin: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: true
      exposed-endpoints:
        "":
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
        admin:
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
        main:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
        ring:
          expose-to-spaces:
          - alpha
          expose-to-cidrs:
          - 10.0.0.0/8
        spare:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
unexpose web --endpoints main,ring:
  exit: 0
'unexpose web --endpoints main,ring: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: true
      exposed-endpoints:
        "":
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
        admin:
          expose-to-cidrs:
          - 0.0.0.0/0
          - ::/0
        spare:
          expose-to-cidrs:
          - 10.0.0.0/24
          - 192.0.2.0/24
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
'unexpose web #2':
  exit: 0
'unexpose web: show-application web #2':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
      principal: true
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
constraints web:
  exit: 0
  stdout: |
    arch=amd64
constraints web --format json:
  exit: 0
  stdout: |
    {"arch":"amd64"}
constraints web --format yaml:
  exit: 0
  stdout: |
    arch: amd64
? set-constraints web zones=a,b mem=1.5G cpu-cores=2 root-disk=8G cpu-power=50 tags=x,^y virt-type=kvm arch=amd64 allocate-public-ip=true
: exit: 0
? 'zones=a,b mem=1.5G cpu-cores=2 root-disk=8G cpu-power=50 tags=x,^y virt-type=kvm arch=amd64 allocate-public-ip=true: constraints web'
: exit: 0
  stdout: |
    arch=amd64 cores=2 cpu-power=50 mem=1536M root-disk=8192M tags=x,^y virt-type=kvm zones=a,b allocate-public-ip=true
? 'zones=a,b mem=1.5G cpu-cores=2 root-disk=8G cpu-power=50 tags=x,^y virt-type=kvm arch=amd64 allocate-public-ip=true: constraints web --format json'
: exit: 0
  stdout: |
    {"arch":"amd64","cores":2,"cpu-power":50,"mem":1536,"root-disk":8192,"tags":["x","^y"],"virt-type":"kvm","zones":["a","b"],"allocate-public-ip":true}
? 'zones=a,b mem=1.5G cpu-cores=2 root-disk=8G cpu-power=50 tags=x,^y virt-type=kvm arch=amd64 allocate-public-ip=true: constraints web --format yaml'
: exit: 0
  stdout: |
    arch: amd64
    cores: 2
    cpu-power: 50
    mem: 1536
    root-disk: 8192
    tags:
    - x
    - ^y
    virt-type: kvm
    zones:
    - a
    - b
    allocate-public-ip: true
? 'zones=a,b mem=1.5G cpu-cores=2 root-disk=8G cpu-power=50 tags=x,^y virt-type=kvm arch=amd64 allocate-public-ip=true: show-application web'
: exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        arch: amd64
        cores: 2
        cpu-power: 50
        mem: 1536
        root-disk: 8192
        tags:
        - x
        - ^y
        virt-type: kvm
        zones:
        - a
        - b
        allocate-public-ip: true
      principal: true
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
set-constraints web mem= tags=:
  exit: 0
'mem= tags=: constraints web':
  exit: 0
  stdout: |
    mem= tags=
'mem= tags=: constraints web --format json':
  exit: 0
  stdout: |
    {"mem":0,"tags":[]}
'mem= tags=: constraints web --format yaml':
  exit: 0
  stdout: |
    mem: 0
    tags: []
'mem= tags=: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      constraints:
        mem: 0
        tags: []
      principal: true
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
set-constraints web:
  exit: 0
'none: constraints web':
  exit: 0
  stdout: |2+

'none: constraints web --format json':
  exit: 0
  stdout: |
    {}
'none: constraints web --format yaml':
  exit: 0
  stdout: |
    {}
'none: show-application web':
  exit: 0
  stdout: |
    web:
      charm: web
      base: ubuntu@22.04
      principal: true
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        admin: alpha
        main: alpha
        ring: alpha
        spare: alpha
trust db:
  exit: 0
resolved db/0 --no-retry:
  exit: 0
resolved --all:
  exit: 0
trust db --remove --scope cluster:
  exit: 0
retry-provisioning --all:
  exit: 0
add-unit db --to 1,0:
  exit: 0
  stderr: |
    WARNING 1 unit(s) will be deployed, extra placement directives will be ignored
add-unit db --to 0 -q:
  exit: 0
remove-unit sub/0 --no-prompt:
  exit: 1
  stderr: |
    ERROR removing unit sub/0 failed: unit "sub/0" is a subordinate, to remove use remove-relation. Note: this will remove all units of "sub"
remove-unit db/1 db/2 --dry-run:
  exit: 0
  stdout: |
    will remove unit db/1
    will remove unit db/2
  stderr: |
    WARNING This command will perform the following actions:
'refused: remove-unit db/1 db/2':
  exit: 1
  stdout: |
    will remove unit db/1
    will remove unit db/2
  stderr: |
    WARNING This command will perform the following actions:

    Continue [y/N]? ERROR unit removal: aborted
remove-application web --dry-run:
  exit: 0
  stdout: |
    will remove application web
    - will remove unit web/0
  stderr: |
    WARNING This command will perform the following actions:
'refused: remove-application web':
  exit: 1
  stdout: |
    will remove application web
    - will remove unit web/0
  stderr: |
    WARNING This command will perform the following actions:

    Continue [y/N]? ERROR application removal: aborted
remove-machine 0 --force --dry-run:
  exit: 0
  stdout: |
    will remove machine 0
    - will remove unit db/0
    - will remove unit db/2
    - will remove unit web/0
  stderr: |
    WARNING This command will perform the following actions:
'refused: remove-machine 0 --force':
  exit: 1
  stdout: |
    will remove machine 0
    - will remove unit db/0
    - will remove unit db/2
    - will remove unit web/0
  stderr: |
    WARNING This command will perform the following actions:

    Continue [y/N]? ERROR machine removal: aborted
'agreed: remove-unit db/1':
  exit: 0
  stdout: |
    will remove unit db/1
  stderr: "WARNING This command will perform the following actions:\n\nContinue [y/N]? "
remove-unit db/2 --no-prompt:
  exit: 0
  stdout: |
    will remove unit db/2
remove-relation sub other:
  exit: 0
remove-application sub web --no-prompt:
  exit: 0
  stdout: |
    will remove application sub
    will remove application web
    - will remove unit web/0
remove-machine 1 --force --keep-instance --no-prompt:
  exit: 0
  stdout: |
    will remove machine 1 (but retaining cloud instance)
    - will remove unit other/0
add-unit db --to 9:
  exit: 1
  stderr: |
    ERROR acquiring machine to host unit "db/3": machine 9 not found (not found)
