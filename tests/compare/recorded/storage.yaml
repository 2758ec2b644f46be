storage-pools:
  exit: 0
  stdout: |
    Name    Provider  Attributes
    loop    loop
    rootfs  rootfs
    tmpfs   tmpfs
storage-pools --format json:
  exit: 0
  stdout: |
    {"loop":{"provider":"loop"},"rootfs":{"provider":"rootfs"},"tmpfs":{"provider":"tmpfs"}}
storage-pools --format yaml:
  exit: 0
  stdout: |
    loop:
      provider: loop
    rootfs:
      provider: rootfs
    tmpfs:
      provider: tmpfs
create-storage-pool:
  exit: 2
  stderr: |
    ERROR pool creation requires names, provider type and optional attributes for configuration
create-storage-pool p:
  exit: 2
  stderr: |
    ERROR pool creation requires names, provider type and optional attributes for configuration
create-storage-pool p size=1G:
  exit: 2
  stderr: |
    ERROR pool creation requires names and provider type before optional attributes for configuration
create-storage-pool p rootfs size:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "size"
create-storage-pool p rootfs a=1 a=2:
  exit: 2
  stderr: |
    ERROR key "a" specified more than once
create-storage-pool p nope:
  exit: 1
  stderr: |
    ERROR storage provider "nope" not found
create-storage-pool 9p rootfs:
  exit: 0
create-storage-pool p rootfs size=1G:
  exit: 0
create-storage-pool p tmpfs:
  exit: 1
  stderr: |
    ERROR creating pool "p": cannot overwrite existing settings
create-storage-pool mem tmpfs:
  exit: 0
create-storage-pool p10 loop b=2 a=1:
  exit: 0
create-storage-pool p2 rootfs:
  exit: 0
update-storage-pool:
  exit: 2
  stderr: |
    ERROR pool update requires name and configuration attributes
update-storage-pool nope a=1:
  exit: 1
  stderr: |
    ERROR pool "nope" not found
update-storage-pool rootfs a=1:
  exit: 1
  stderr: |
    ERROR pool "rootfs" not found
update-storage-pool p10 c=3 a=yes:
  exit: 0
update-storage-pool p2 type=nope:
  exit: 1
  stderr: |
    ERROR storage provider "nope" not found
update-storage-pool p2 type=tmpfs:
  exit: 0
remove-storage-pool:
  exit: 2
  stderr: |
    ERROR pool removal requires storage pool name
remove-storage-pool a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
remove-storage-pool nope:
  exit: 1
  stderr: |
    removing storage pool nope failed: storage pool "nope" not found
remove-storage-pool rootfs:
  exit: 1
  stderr: |
    removing storage pool rootfs failed: storage pool "rootfs" not found
'storage-pools #2':
  exit: 0
  stdout: |
    Name    Provider  Attributes
    9p      rootfs
    loop    loop
    mem     tmpfs
    p       rootfs    size=1G
    p10     loop      a=yes c=3
    p2      tmpfs
    rootfs  rootfs
    tmpfs   tmpfs
'storage-pools --format json #2':
  exit: 0
  stdout: |
    {"9p":{"provider":"rootfs"},"loop":{"provider":"loop"},"mem":{"provider":"tmpfs"},"p":{"provider":"rootfs","attrs":{"size":"1G"}},"p10":{"provider":"loop","attrs":{"a":"yes","c":"3"}},"p2":{"provider":"tmpfs"},"rootfs":{"provider":"rootfs"},"tmpfs":{"provider":"tmpfs"}}
'storage-pools --format yaml #2':
  exit: 0
  stdout: |
    9p:
      provider: rootfs
    loop:
      provider: loop
    mem:
      provider: tmpfs
    p:
      provider: rootfs
      attrs:
        size: 1G
    p2:
      provider: tmpfs
    p10:
      provider: loop
      attrs:
        a: "yes"
        c: "3"
    rootfs:
      provider: rootfs
    tmpfs:
      provider: tmpfs
storage-pools --name p:
  exit: 0
  stdout: |
    Name  Provider  Attributes
    p     rootfs    size=1G
storage-pools --provider tmpfs --provider loop:
  exit: 0
  stdout: |
    Name   Provider  Attributes
    loop   loop
    mem    tmpfs
    p10    loop      a=yes c=3
    p2     tmpfs
    tmpfs  tmpfs
storage-pools --name p --provider loop:
  exit: 0
  stderr: |
    No storage pools to display.
storage-pools --name nope:
  exit: 0
  stderr: |
    No storage pools to display.
storage-pools --name 9p:
  exit: 1
  stderr: |
    ERROR pool name "9p" not valid
storage-pools --provider nope:
  exit: 1
  stderr: |
    ERROR storage provider "nope" not found
'Storage.ListPools {"filters": [{"names": ["p", "mem"]}, {"names": ["nope"]}]}':
  reply: '{"results": [{"storage-pools": [{"attrs": {}, "name": "mem", "provider": "tmpfs"}, {"attrs": {"size": "1G"}, "name": "p", "provider": "rootfs"}]}, {}]}'
'empty: storage':
  exit: 0
  stderr: |
    No storage to display.
'empty: storage --format json':
  exit: 0
'empty: storage --format yaml':
  exit: 0
'Storage.ListStorageDetails {"filters": [{}]}':
  reply: '{"results": [{}]}'
'Storage.ListFilesystems {"filters": [{}]}':
  reply: '{"results": [{}]}'
add-storage box/0 logs=rootfs,2,1.5G:
  exit: 0
  stderr: |
    added storage logs/2 to box/0
    added storage logs/3 to box/0
'hooks: add-storage':
  box/0: |
    logs-storage-attached
add-storage box/1 logs=mem,5M:
  exit: 0
  stderr: |
    added storage logs/4 to box/1
'attached: storage':
  exit: 0
  stdout: |
    Unit   Storage ID  Type        Pool    Size     Status    Message
    box/0  data/0      filesystem  p       252 GiB  attached
    box/0  logs/2      filesystem  rootfs  252 GiB  attached
    box/0  logs/3      filesystem  rootfs  252 GiB  attached
    box/1  data/1      filesystem  p       252 GiB  attached
    box/1  logs/4      filesystem  mem     5.0 MiB  attached
'attached: storage --format json':
  exit: 0
  stdout: |
    {"storage":{"data/0":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}}},"data/1":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}}},"logs/2":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/2","life":"alive"}}}},"logs/3":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}}},"logs/4":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}}}},"filesystems":{"0/0":{"provider-id":"0/0","storage":"data/0","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/1":{"provider-id":"0/1","storage":"data/1","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/2":{"provider-id":"0/2","storage":"logs/2","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/2","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/2","life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/3":{"provider-id":"0/3","storage":"logs/3","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/4":{"provider-id":"filesystem-0-4","storage":"logs/4","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"pool":"mem","size":5,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}}}}
'attached: storage --format yaml':
  exit: 0
  stdout: |
    storage:
      data/0:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/data/0
              life: alive
      data/1:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/data/1
              life: alive
      logs/2:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/2
              life: alive
      logs/3:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/3
              life: alive
      logs/4:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/logs/4
              life: alive
    filesystems:
      0/0:
        provider-id: 0/0
        storage: data/0
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/0
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/data/0
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/1:
        provider-id: 0/1
        storage: data/1
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/1
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/data/1
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/2:
        provider-id: 0/2
        storage: logs/2
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/2
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/2
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/3:
        provider-id: 0/3
        storage: logs/3
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/3
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/3
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/4:
        provider-id: filesystem-0-4
        storage: logs/4
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/4
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/logs/4
              life: alive
        pool: mem
        size: 5
        life: alive
        status:
          current: attached
          since: <day> <time>Z
'attached: storage --filesystem':
  exit: 0
  stdout: |
    Machine  Unit   Storage ID  ID   Volume  Provider ID     Mountpoint                    Size     State     Message
    0        box/0  data/0      0/0          0/0             /var/lib/juju/storage/data/0  252 GiB  attached
    0        box/0  logs/2      0/2          0/2             /var/lib/juju/storage/logs/2  252 GiB  attached
    0        box/0  logs/3      0/3          0/3             /var/lib/juju/storage/logs/3  252 GiB  attached
    0        box/1  data/1      0/1          0/1             /var/lib/juju/storage/data/1  252 GiB  attached
    0        box/1  logs/4      0/4          filesystem-0-4  /var/lib/juju/storage/logs/4  5.0 MiB  attached
'attached: storage --filesystem --format json':
  exit: 0
  stdout: |
    {"filesystems":{"0/0":{"provider-id":"0/0","storage":"data/0","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/1":{"provider-id":"0/1","storage":"data/1","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/2":{"provider-id":"0/2","storage":"logs/2","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/2","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/2","life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/3":{"provider-id":"0/3","storage":"logs/3","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/4":{"provider-id":"filesystem-0-4","storage":"logs/4","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"pool":"mem","size":5,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}}}}
'attached: storage --filesystem --format yaml':
  exit: 0
  stdout: |
    filesystems:
      0/0:
        provider-id: 0/0
        storage: data/0
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/0
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/data/0
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/1:
        provider-id: 0/1
        storage: data/1
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/1
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/data/1
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/2:
        provider-id: 0/2
        storage: logs/2
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/2
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/2
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/3:
        provider-id: 0/3
        storage: logs/3
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/3
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/3
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/4:
        provider-id: filesystem-0-4
        storage: logs/4
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/4
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/logs/4
              life: alive
        pool: mem
        size: 5
        life: alive
        status:
          current: attached
          since: <day> <time>Z
storage --volume:
  exit: 0
  stderr: |
    No storage to display.
storage --filesystem 0:
  exit: 0
  stdout: |
    Machine  Unit   Storage ID  ID   Volume  Provider ID     Mountpoint                    Size     State     Message
    0        box/0  data/0      0/0          0/0             /var/lib/juju/storage/data/0  252 GiB  attached
    0        box/0  logs/2      0/2          0/2             /var/lib/juju/storage/logs/2  252 GiB  attached
    0        box/0  logs/3      0/3          0/3             /var/lib/juju/storage/logs/3  252 GiB  attached
    0        box/1  data/1      0/1          0/1             /var/lib/juju/storage/data/1  252 GiB  attached
    0        box/1  logs/4      0/4          filesystem-0-4  /var/lib/juju/storage/logs/4  5.0 MiB  attached
storage --filesystem 7:
  exit: 0
  stderr: |
    No storage to display.
show-storage data/0 logs/2:
  exit: 0
  stdout: |
    data/0:
      kind: filesystem
      life: alive
      status:
        current: attached
        since: <day> <time>Z
      persistent: false
      attachments:
        units:
          box/0:
            machine: "0"
            location: /var/lib/juju/storage/data/0
            life: alive
    logs/2:
      kind: filesystem
      life: alive
      status:
        current: attached
        since: <day> <time>Z
      persistent: false
      attachments:
        units:
          box/0:
            machine: "0"
            location: /var/lib/juju/storage/logs/2
            life: alive
show-storage data/0 logs/2 --format json:
  exit: 0
  stdout: |
    {"data/0":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}}},"logs/2":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/2","life":"alive"}}}}}
'Storage.StorageDetails {"entities": [{"tag": "storage-data-0"}, {"tag": "data"}]}':
  reply: '{"results": [{"result": {"attachments": {"unit-box-0": {"life": "alive", "location": "/var/lib/juju/storage/data/0", "machine-tag": "machine-0", "storage-tag": "storage-data-0", "unit-tag": "unit-box-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-box-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-0"}}, {"error": {"code": "", "message": "\"data\" is not a valid tag"}}]}'
'Storage.ListFilesystems {"filters": [{"machines": ["machine-0"]}]}':
  reply: '{"results": [{"result": [{"filesystem-tag": "filesystem-0-0", "info": {"filesystem-id": "0/0", "pool": "p", "size": 258019}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/data/0"}}, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage": {"attachments": {"unit-box-0": {"life": "alive", "location": "/var/lib/juju/storage/data/0", "machine-tag": "machine-0", "storage-tag": "storage-data-0", "unit-tag": "unit-box-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-box-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-0"}}, {"filesystem-tag": "filesystem-0-1", "info": {"filesystem-id": "0/1", "pool": "p", "size": 258019}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/data/1"}}, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage":
    {"attachments": {"unit-box-1": {"life": "alive", "location": "/var/lib/juju/storage/data/1", "machine-tag": "machine-0", "storage-tag": "storage-data-1", "unit-tag": "unit-box-1"}}, "kind": 2, "life": "alive", "owner-tag": "unit-box-1", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-data-1"}}, {"filesystem-tag": "filesystem-0-2", "info": {"filesystem-id": "0/2", "pool": "rootfs", "size": 258019}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/logs/2"}}, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage": {"attachments": {"unit-box-0": {"life": "alive", "location": "/var/lib/juju/storage/logs/2", "machine-tag": "machine-0", "storage-tag": "storage-logs-2", "unit-tag": "unit-box-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-box-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"},
    "storage-tag": "storage-logs-2"}}, {"filesystem-tag": "filesystem-0-3", "info": {"filesystem-id": "0/3", "pool": "rootfs", "size": 258019}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/logs/3"}}, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage": {"attachments": {"unit-box-0": {"life": "alive", "location": "/var/lib/juju/storage/logs/3", "machine-tag": "machine-0", "storage-tag": "storage-logs-3", "unit-tag": "unit-box-0"}}, "kind": 2, "life": "alive", "owner-tag": "unit-box-0", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-logs-3"}}, {"filesystem-tag": "filesystem-0-4", "info": {"filesystem-id": "filesystem-0-4", "pool": "mem", "size": 5}, "life": "alive", "machine-attachments": {"machine-0": {"life": "alive", "mount-point": "/var/lib/juju/storage/logs/4"}}, "status": {"info": "", "since": "<date>T<time>Z", "status":
    "attached"}, "storage": {"attachments": {"unit-box-1": {"life": "alive", "location": "/var/lib/juju/storage/logs/4", "machine-tag": "machine-0", "storage-tag": "storage-logs-4", "unit-tag": "unit-box-1"}}, "kind": 2, "life": "alive", "owner-tag": "unit-box-1", "persistent": false, "status": {"info": "", "since": "<date>T<time>Z", "status": "attached"}, "storage-tag": "storage-logs-4"}}]}]}'
'Storage.Remove {"storage": [{"tag": "storage-data-0", "destroy-storage": true}]}':
  reply: '{"results": [{"error": {"code": "storage is attached", "message": "cannot destroy storage \"data/0\": storage is attached"}}]}'
storage data/0:
  exit: 2
  stderr: |
    ERROR specifying IDs only supported with --filesystem and --volume options
storage --filesystem --volume:
  exit: 2
  stderr: |
    ERROR --filesystem and --volume can not be used together
show-storage:
  exit: 2
  stderr: |
    ERROR must specify storage ID(s)
show-storage data:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR invalid storage ID data
show-storage data/9:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR storage instance "data/9" not found
show-storage data/0 data/8 data/9:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR storage instance "data/8" not found
    storage instance "data/9" not found
add-storage box/0:
  exit: 2
  stderr: |
    ERROR add-storage requires a unit and a storage directive
add-storage box data:
  exit: 2
  stderr: |
    ERROR unit name "box" not valid
add-storage box/9 data:
  exit: 1
  stderr: |
    failed to add storage "data" to box/9: unit "box/9" not found
add-storage box/0 nope:
  exit: 1
  stderr: |
    failed to add storage "nope" to box/0: adding "nope" storage to box/0: charm storage "nope" not found
add-storage box/0 nope other:
  exit: 1
  stderr: |
    failed to add storage "nope" to box/0: adding "nope" storage to box/0: charm storage "nope" not found
    failed to add storage "other" to box/0: adding "other" storage to box/0: charm storage "other" not found
add-storage box/0 data=1:
  exit: 1
  stderr: |
    failed to add storage "data" to box/0: adding "data" storage to box/0: cannot attach, storage is singular
add-storage box/0 logs=5:
  exit: 1
  stderr: |
    failed to add storage "logs" to box/0: adding "logs" storage to box/0: attaching 5 storage instances brings the total to 7, exceeding the maximum of 3
add-storage box/0 logs=nope:
  exit: 1
  stderr: |
    failed to add storage "logs" to box/0: adding "logs" storage to box/0: pool "nope" not found
add-storage box/0 logs=1M:
  exit: 1
  stderr: |
    failed to add storage "logs" to box/0: adding "logs" storage to box/0: charm "box" store "logs": minimum storage size is 5.0 MB, 1.0 MB specified
add-storage box/0 logs=1X:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "logs": unrecognized storage constraint "1X" not valid
add-storage box/0 logs=%:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "logs": unrecognized storage constraint "%" not valid
add-storage box/0 logs=-1:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "logs": cannot parse count: count must be greater than zero, got "-1"
add-storage box/0 logs=rootfs,tmpfs:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "logs": pool name is already set to "rootfs", new value "tmpfs" not valid
add-storage box/0 logs=1,2:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "logs": storage instance count is already set to 1, new value 2 not valid
add-storage box/0 logs=1G,2G:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "logs": storage size is already set to 1024, new value 2048 not valid
add-storage box/0 logs logs:
  exit: 2
  stderr: |
    ERROR storage "logs" specified more than once
add-storage box/0 =1:
  exit: 2
  stderr: |
    ERROR expected "name=constraints" or "name", got "=1"
add-storage box/0 disk=rootfs:
  exit: 1
  stderr: |
    failed to add storage "disk" to box/0: adding "disk" storage to box/0: "rootfs" provider does not support "block" storage
attach-storage box/0:
  exit: 2
  stderr: |
    ERROR attach-storage requires a unit ID and at least one storage ID
attach-storage box data/0:
  exit: 1
  stderr: |
    ERROR could not attach storage [data/0]: unit ID "box" not valid
attach-storage box/0 data:
  exit: 1
  stderr: |
    ERROR could not attach storage [data]: storage ID "data" not valid
attach-storage box/0 data/9:
  exit: 1
  stderr: |
    failed to attach data/9 to box/0: cannot attach storage data/9 to unit box/0: storage instance "data/9" not found
attach-storage box/9 data/0:
  exit: 1
  stderr: |
    failed to attach data/0 to box/9: cannot attach storage data/0 to unit box/9: unit "box/9" not found
attach-storage box/1 data/0:
  exit: 1
  stderr: |
    failed to attach data/0 to box/1: cannot attach storage data/0 to unit box/1: cannot attach storage owned by unit box/0 to unit box/1
attach-storage box/0 data/0:
  exit: 0
  stderr: |
    attaching data/0 to box/0
detach-storage:
  exit: 2
  stderr: |
    ERROR detach-storage requires at least one storage ID
detach-storage data:
  exit: 1
  stderr: |
    ERROR storage ID "data" not valid
detach-storage data/9:
  exit: 1
  stderr: |
    failed to detach data/9: storage instance "data/9" not found
detach-storage data/0:
  exit: 1
  stderr: |
    failed to detach data/0: cannot destroy storage attachment data/0:box/0: cannot detach, storage is singular
remove-storage:
  exit: 2
  stderr: |
    ERROR remove-storage requires at least one storage ID
remove-storage data:
  exit: 1
  stderr: |
    ERROR storage ID "data" not valid
remove-storage data/9:
  exit: 1
  stderr: |
    failed to remove data/9: cannot destroy storage "data/9": storage instance "data/9" not found
remove-storage data/0:
  exit: 1
  stderr: |
    failed to remove data/0: cannot destroy storage "data/0": storage is attached

    Use the --force option to remove attached storage, or use
    "juju detach-storage" to explicitly detach the storage
    before removing.
remove-storage-pool p:
  exit: 1
  stderr: |
    ERROR storage pool "p" in use
deploy ./box b1 --to 0 --storage nope=1:
  exit: 1
  stderr: |
    Located local charm "box", revision 1
    Deploying "b1" from local charm "box", revision 1 on ubuntu@22.04/stable
    ERROR cannot add application "b1": charm "box" has no store called "nope"
deploy ./box b2 --to 0 --storage data=2:
  exit: 1
  stderr: |
    Located local charm "box", revision 2
    Deploying "b2" from local charm "box", revision 2 on ubuntu@22.04/stable
    ERROR cannot add application "b2": charm "box" store "data": storage is singular, 2 specified
deploy ./box b3 --to 0 --storage logs=4:
  exit: 1
  stderr: |
    Located local charm "box", revision 3
    Deploying "b3" from local charm "box", revision 3 on ubuntu@22.04/stable
    ERROR cannot add application "b3": charm "box" store "logs": at most 3 instances supported, 4 specified
deploy ./box b4 --to 0 --storage logs=1M:
  exit: 1
  stderr: |
    Located local charm "box", revision 4
    Deploying "b4" from local charm "box", revision 4 on ubuntu@22.04/stable
    ERROR cannot add application "b4": charm "box" store "logs": minimum storage size is 5.0 MB, 1.0 MB specified
deploy ./box b5 --to 0 --storage data=nope:
  exit: 1
  stderr: |
    Located local charm "box", revision 5
    Deploying "b5" from local charm "box", revision 5 on ubuntu@22.04/stable
    ERROR cannot add application "b5": pool "nope" not found
deploy ./box b6 --to 0 --storage data:
  exit: 2
  stderr: |
    ERROR invalid value "data" for option --storage: expected [<application>:]<store>=<constraints>
deploy ./box b7 --to 0 --storage disk=rootfs:
  exit: 1
  stderr: |
    Located local charm "box", revision 6
    Deploying "b7" from local charm "box", revision 6 on ubuntu@22.04/stable
    ERROR cannot add application "b7": "rootfs" provider does not support "block" storage
detach-storage logs/2:
  exit: 0
  stderr: |
    detaching logs/2
'hooks: detach-storage':
  box/0: |
    logs-storage-detaching
'detached: storage':
  exit: 0
  stdout: |
    Unit   Storage ID  Type        Pool    Size     Status    Message
           logs/2      filesystem  rootfs  252 GiB  attached
    box/0  data/0      filesystem  p       252 GiB  attached
    box/0  logs/3      filesystem  rootfs  252 GiB  attached
    box/1  data/1      filesystem  p       252 GiB  attached
    box/1  logs/4      filesystem  mem     5.0 MiB  attached
'detached: storage --format json':
  exit: 0
  stdout: |
    {"storage":{"data/0":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}}},"data/1":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}}},"logs/2":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false},"logs/3":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}}},"logs/4":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}}}},"filesystems":{"0/0":{"provider-id":"0/0","storage":"data/0","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/1":{"provider-id":"0/1","storage":"data/1","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/2":{"provider-id":"0/2","storage":"logs/2","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/2","read-only":false,"life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/3":{"provider-id":"0/3","storage":"logs/3","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/4":{"provider-id":"filesystem-0-4","storage":"logs/4","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"pool":"mem","size":5,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}}}}
'detached: storage --format yaml':
  exit: 0
  stdout: |
    storage:
      data/0:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/data/0
              life: alive
      data/1:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/data/1
              life: alive
      logs/2:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
      logs/3:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/3
              life: alive
      logs/4:
        kind: filesystem
        life: alive
        status:
          current: attached
          since: <day> <time>Z
        persistent: false
        attachments:
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/logs/4
              life: alive
    filesystems:
      0/0:
        provider-id: 0/0
        storage: data/0
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/0
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/data/0
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/1:
        provider-id: 0/1
        storage: data/1
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/1
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/data/1
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/2:
        provider-id: 0/2
        storage: logs/2
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/2
              read-only: false
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/3:
        provider-id: 0/3
        storage: logs/3
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/3
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/3
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/4:
        provider-id: filesystem-0-4
        storage: logs/4
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/4
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/logs/4
              life: alive
        pool: mem
        size: 5
        life: alive
        status:
          current: attached
          since: <day> <time>Z
'detached: storage --filesystem':
  exit: 0
  stdout: |
    Machine  Unit   Storage ID  ID   Volume  Provider ID     Mountpoint                    Size     State     Message
    0        box/0  data/0      0/0          0/0             /var/lib/juju/storage/data/0  252 GiB  attached
    0        box/0  logs/3      0/3          0/3             /var/lib/juju/storage/logs/3  252 GiB  attached
    0        box/1  data/1      0/1          0/1             /var/lib/juju/storage/data/1  252 GiB  attached
    0        box/1  logs/4      0/4          filesystem-0-4  /var/lib/juju/storage/logs/4  5.0 MiB  attached
    0               logs/2      0/2          0/2             /var/lib/juju/storage/logs/2  252 GiB  attached
'detached: storage --filesystem --format json':
  exit: 0
  stdout: |
    {"filesystems":{"0/0":{"provider-id":"0/0","storage":"data/0","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/1":{"provider-id":"0/1","storage":"data/1","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"pool":"p","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/2":{"provider-id":"0/2","storage":"logs/2","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/2","read-only":false,"life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/3":{"provider-id":"0/3","storage":"logs/3","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"pool":"rootfs","size":258019,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/4":{"provider-id":"filesystem-0-4","storage":"logs/4","Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"pool":"mem","size":5,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}}}}
'detached: storage --filesystem --format yaml':
  exit: 0
  stdout: |
    filesystems:
      0/0:
        provider-id: 0/0
        storage: data/0
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/0
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/data/0
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/1:
        provider-id: 0/1
        storage: data/1
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/data/1
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/data/1
              life: alive
        pool: p
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/2:
        provider-id: 0/2
        storage: logs/2
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/2
              read-only: false
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/3:
        provider-id: 0/3
        storage: logs/3
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/3
              read-only: false
              life: alive
          units:
            box/0:
              machine: "0"
              location: /var/lib/juju/storage/logs/3
              life: alive
        pool: rootfs
        size: 258019
        life: alive
        status:
          current: attached
          since: <day> <time>Z
      0/4:
        provider-id: filesystem-0-4
        storage: logs/4
        attachments:
          machines:
            "0":
              mount-point: /var/lib/juju/storage/logs/4
              read-only: false
              life: alive
          units:
            box/1:
              machine: "0"
              location: /var/lib/juju/storage/logs/4
              life: alive
        pool: mem
        size: 5
        life: alive
        status:
          current: attached
          since: <day> <time>Z
attach-storage box/1 logs/2:
  exit: 1
  stderr: |
    failed to attach logs/2 to box/1: cannot attach storage logs/2 to unit box/1: filesystem 0/2 is attached to machine 0
'hooks: attach-storage': {}
remove-storage logs/3 --force:
  exit: 0
  stderr: |
    removing logs/3
'hooks: remove-storage':
  box/0: |
    logs-storage-detaching
'removed: storage':
  exit: 0
  stdout: |
    Unit   Storage ID  Type        Pool    Size     Status    Message
           logs/2      filesystem  rootfs  252 GiB  attached
    box/0  data/0      filesystem  p       252 GiB  attached
    box/1  data/1      filesystem  p       252 GiB  attached
    box/1  logs/4      filesystem  mem     5.0 MiB  attached
remove-storage-pool p10:
  exit: 0
remove-application box --destroy-storage --no-prompt:
  exit: 0
  stdout: |
    will remove application box
    - will remove unit box/0
    - will remove unit box/1
    - will remove storage data/0
    - will remove storage data/1
    - will remove storage logs/4
'at the end: storage':
  exit: 0
  stderr: |
    No storage to display.
