added_keys:
- attachments
- read-only
rewrites:
- departure: rootfs-size
  juju: (data/\d .*  )\d\S* [MGT]iB
  geas: '\g<1>10 MiB '
- departure: rootfs-size
  juju: (logs/[23] .*  )\d\S* [MGT]iB
  geas: \g<1>1.5 GiB
- departure: rootfs-size
  juju: '(pool"?: ?"?p"?,?\s*"?size"?: ?)\d+'
  geas: \g<1>10
- departure: rootfs-size
  juju: '(pool"?: ?"?rootfs"?,?\s*"?size"?: ?)\d+'
  geas: \g<1>1536
- departure: unusable-pool-name
  juju: 9p +rootfs\n|9p:\n.*\n|"9p":\{[^}]*\},
  geas: ''
- departure: refusal-spends-nothing
  juju: Located .*\nDeploying .*\n(?=ERROR)
  geas: ''
answers:
  create-storage-pool 9p rootfs:
    departure: unusable-pool-name
    exit: 1
    stderr: |
      ERROR pool name "9p" not valid; use letters, digits and hyphens, a letter first
  'empty: storage --format json':
    departure: empty-document
    stdout: |
      {}
  'empty: storage --format yaml':
    departure: empty-document
    stdout: |
      {}
  deploy ./box b6 --to 0 --storage data:
    departure: accepts-more
    exit: 0
    stderr: |
      Located local charm "box", revision 1
      Deploying "b6" from local charm "box", revision 1 on ubuntu@22.04/stable
  'detached: storage':
    departure: detached-storage
    stdout: |
      Unit   Storage ID  Type        Pool    Size     Status    Message
             logs/2      filesystem  rootfs  1.5 GiB  detached
      box/0  data/0      filesystem  p       10 MiB   attached
      box/0  logs/3      filesystem  rootfs  1.5 GiB  attached
      box/1  data/1      filesystem  p       10 MiB   attached
      box/1  logs/4      filesystem  mem     5.0 MiB  attached
  'detached: storage --format json':
    departure: detached-storage
    stdout: |
      {"storage":{"data/0":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}}},"data/1":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}}},"logs/2":{"kind":"filesystem","life":"alive","status":{"current":"detached","since":"<day> <time>Z"},"persistent":false},"logs/3":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}}},"logs/4":{"kind":"filesystem","life":"alive","status":{"current":"attached","since":"<day> <time>Z"},"persistent":false,"attachments":{"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}}}},"filesystems":{"0/0":{"provider-id":"0/0","storage":"data/0","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"pool":"p","size":10,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/1":{"provider-id":"0/1","storage":"data/1","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"pool":"p","size":10,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/2":{"provider-id":"0/2","storage":"logs/2","Attachments":null,"pool":"rootfs","size":1536,"life":"alive","status":{"current":"detached","since":"<day> <time>Z"}},"0/3":{"provider-id":"0/3","storage":"logs/3","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"pool":"rootfs","size":1536,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/4":{"provider-id":"filesystem-0-4","storage":"logs/4","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"pool":"mem","size":5,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}}}}
  'detached: storage --format yaml':
    departure: detached-storage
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
            current: detached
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
          size: 10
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
          size: 10
          life: alive
          status:
            current: attached
            since: <day> <time>Z
        0/2:
          provider-id: 0/2
          storage: logs/2
          attachments: null
          pool: rootfs
          size: 1536
          life: alive
          status:
            current: detached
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
          size: 1536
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
    departure: detached-storage
    stdout: |
      Machine  Unit   Storage ID  ID   Volume  Provider ID     Mountpoint                    Size     State     Message
                      logs/2      0/2          0/2                                           1.5 GiB  detached
      0        box/0  data/0      0/0          0/0             /var/lib/juju/storage/data/0  10 MiB   attached
      0        box/0  logs/3      0/3          0/3             /var/lib/juju/storage/logs/3  1.5 GiB  attached
      0        box/1  data/1      0/1          0/1             /var/lib/juju/storage/data/1  10 MiB   attached
      0        box/1  logs/4      0/4          filesystem-0-4  /var/lib/juju/storage/logs/4  5.0 MiB  attached
  'detached: storage --filesystem --format json':
    departure: detached-storage
    stdout: |
      {"filesystems":{"0/0":{"provider-id":"0/0","storage":"data/0","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/0","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/data/0","life":"alive"}}},"pool":"p","size":10,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/1":{"provider-id":"0/1","storage":"data/1","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/data/1","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/data/1","life":"alive"}}},"pool":"p","size":10,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/2":{"provider-id":"0/2","storage":"logs/2","Attachments":null,"pool":"rootfs","size":1536,"life":"alive","status":{"current":"detached","since":"<day> <time>Z"}},"0/3":{"provider-id":"0/3","storage":"logs/3","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/3","read-only":false,"life":"alive"}},"units":{"box/0":{"machine":"0","location":"/var/lib/juju/storage/logs/3","life":"alive"}}},"pool":"rootfs","size":1536,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}},"0/4":{"provider-id":"filesystem-0-4","storage":"logs/4","attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"Attachments":{"machines":{"0":{"mount-point":"/var/lib/juju/storage/logs/4","read-only":false,"life":"alive"}},"units":{"box/1":{"machine":"0","location":"/var/lib/juju/storage/logs/4","life":"alive"}}},"pool":"mem","size":5,"life":"alive","status":{"current":"attached","since":"<day> <time>Z"}}}}
  'detached: storage --filesystem --format yaml':
    departure: detached-storage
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
          size: 10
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
          size: 10
          life: alive
          status:
            current: attached
            since: <day> <time>Z
        0/2:
          provider-id: 0/2
          storage: logs/2
          attachments: null
          pool: rootfs
          size: 1536
          life: alive
          status:
            current: detached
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
          size: 1536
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
    departure: detached-storage
    exit: 0
    stderr: |
      attaching logs/2 to box/1
  'hooks: attach-storage':
    departure: detached-storage
    box/1: |
      logs-storage-attached
  'removed: storage':
    departure: detached-storage
    stdout: |
      Unit   Storage ID  Type        Pool    Size     Status    Message
      box/0  data/0      filesystem  p       10 MiB   attached
      box/1  data/1      filesystem  p       10 MiB   attached
      box/1  logs/2      filesystem  rootfs  1.5 GiB  attached
      box/1  logs/4      filesystem  mem     5.0 MiB  attached
  remove-application box --destroy-storage --no-prompt:
    departure: removal-plan
    stdout: |
      will remove application box
      - will remove unit box/0
      - will remove unit box/1
      - will remove storage data/0
      - will remove storage data/1
      - will remove storage logs/2
      - will remove storage logs/4
      - will remove machine 0 (instance manual:<address0>): Geas leaves the host, which keeps running
  storage --filesystem --volume:
    departure: released-forms
    exit: 0
    stderr: ''
    stdout: |
      Machine  Unit   Storage ID  ID   Volume  Provider ID     Mountpoint                    Size     State     Message
      0        box/0  data/0      0/0          0/0             /var/lib/juju/storage/data/0  10 MiB   attached
      0        box/0  logs/2      0/2          0/2             /var/lib/juju/storage/logs/2  1.5 GiB  attached
      0        box/0  logs/3      0/3          0/3             /var/lib/juju/storage/logs/3  1.5 GiB  attached
      0        box/1  data/1      0/1          0/1             /var/lib/juju/storage/data/1  10 MiB   attached
      0        box/1  logs/4      0/4          filesystem-0-4  /var/lib/juju/storage/logs/4  5.0 MiB  attached
  show-storage data:
    departure: failed-output
    stdout: ''
  show-storage data/9:
    departure: failed-output
    stdout: ''
  show-storage data/0 data/8 data/9:
    departure: failed-output
    stdout: ''
