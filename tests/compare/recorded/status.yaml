'empty: status':
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |2

    Model "admin/compare" is empty.
'empty: status --format json':
  exit: 0
  stdout: |
    {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{},"applications":{},"storage":{},"controller":{"timestamp":"<time>Z"}}
  stderr: |2

    Model "admin/compare" is empty.
'empty: status --format yaml':
  exit: 0
  stdout: |
    model:
      name: compare
      type: iaas
      controller: site
      cloud: manual
      version: <version>
      model-status:
        current: available
        since: <day> <time>Z
      sla: unsupported
    machines: {}
    applications: {}
    storage: {}
    controller:
      timestamp: <time>Z
  stderr: |2

    Model "admin/compare" is empty.
'empty: status --format line':
  exit: 0
  stderr: |2

    Model "admin/compare" is empty.
'empty: status --format summary':
  exit: 0
  stdout: |
    Running on subnets:
     Utilizing ports:
          # Machines:  (0)

             # Units:  (0)

      # Applications:  (0)

            # Remote:  (0)
  stderr: |2

    Model "admin/compare" is empty.
'empty: machines':
  exit: 0
  stdout: |
    Machine  State  Address  Inst id  Base  AZ  Message
'empty: machines --format json':
  exit: 0
  stdout: |
    {"model":"compare","machines":{}}
'empty: machines --format yaml':
  exit: 0
  stdout: |
    model: compare
    machines: {}
'empty: status web':
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
'Client.FullStatus {"patterns": []}':
  reply: '{"applications": {}, "branches": {}, "controller-timestamp": "<date>T<time>Z", "machines": {}, "model": {"available-version": "", "cloud-tag": "cloud-manual", "meter-status": {"color": "", "message": ""}, "model-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "available", "version": ""}, "name": "compare", "sla": "unsupported", "type": "iaas", "version": "<version>"}, "offers": {}, "relations": null, "remote-applications": {}}'
status:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                      blocked          1  db                0  no       needs: a disk
    idler                   unknown          0  sub               1  no
    sub                     maintenance      1  sub               0  no
    web    1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
status --format json:
  exit: 0
  stdout: |
    {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{"0":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host0>","dns-name":"<address0>","ip-addresses":["<address0>"],"instance-id":"manual:<address0>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address0>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"},"1":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host1>","dns-name":"<address1>","ip-addresses":["<address1>"],"instance-id":"manual:<address1>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address1>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}},"applications":{"db":{"charm":"local:db-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"db","charm-rev":0,"exposed":false,"application-status":{"current":"blocked","message":"needs: a disk","since":"<day> <time>Z"},"relations":{"sql":[{"related-application":"web","interface":"sql","scope":"global"}]},"units":{"db/0":{"workload-status":{"current":"blocked","message":"needs: a disk","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"machine":"1","open-ports":["5432/tcp"],"public-address":"<address1>"}},"endpoint-bindings":{"":"alpha","sql":"alpha"}},"idler":{"charm":"local:sub-1","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"sub","charm-rev":1,"exposed":false,"application-status":{"current":"unknown","since":"<day> <time>Z"},"endpoint-bindings":{"":"alpha","host":"alpha"}},"sub":{"charm":"local:sub-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"sub","charm-rev":0,"exposed":false,"application-status":{"current":"maintenance","since":"<day> <time>Z"},"relations":{"host":[{"related-application":"web","interface":"juju-info","scope":"container"}]},"subordinate-to":["web"],"endpoint-bindings":{"":"alpha","host":"alpha"}},"web":{"charm":"local:web-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"web","charm-rev":0,"exposed":true,"application-status":{"current":"active","message":"a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table","since":"<day> <time>Z"},"relations":{"db":[{"related-application":"db","interface":"sql","scope":"global"}],"juju-info":[{"related-application":"sub","interface":"juju-info","scope":"container"}],"ring":[{"related-application":"web","interface":"ring","scope":"global"}]},"units":{"web/0":{"workload-status":{"current":"active","message":"a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"machine":"0","open-ports":["icmp","80/tcp","81/tcp","82/tcp","443/tcp","8000-8010/tcp","53/udp"],"public-address":"<address0>","subordinates":{"sub/0":{"workload-status":{"current":"maintenance","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"public-address":"<address0>"}}}},"version":"1.2.3-with-a-long-suffix","endpoint-bindings":{"":"alpha","admin":"alpha","db":"alpha","ring":"alpha"}}},"storage":{},"controller":{"timestamp":"<time>Z"}}
status --format yaml:
  exit: 0
  stdout: |
    model:
      name: compare
      type: iaas
      controller: site
      cloud: manual
      version: <version>
      model-status:
        current: available
        since: <day> <time>Z
      sla: unsupported
    machines:
      "0":
        juju-status:
          current: started
          since: <day> <time>Z
          version: <version>
        hostname: <host0>
        dns-name: <address0>
        ip-addresses:
        - <address0>
        instance-id: manual:<address0>
        machine-status:
          current: running
          message: Manually provisioned machine
          since: <day> <time>Z
        modification-status:
          current: idle
          since: <day> <time>Z
        base:
          name: ubuntu
          channel: "22.04"
        network-interfaces:
          eth0:
            ip-addresses:
            - <address0>
            mac-address: <mac>
            gateway: 10.77.0.1
            space: alpha
            is-up: true
        hardware: arch=amd64 cores=<n> mem=4096M
      "1":
        juju-status:
          current: started
          since: <day> <time>Z
          version: <version>
        hostname: <host1>
        dns-name: <address1>
        ip-addresses:
        - <address1>
        instance-id: manual:<address1>
        machine-status:
          current: running
          message: Manually provisioned machine
          since: <day> <time>Z
        modification-status:
          current: idle
          since: <day> <time>Z
        base:
          name: ubuntu
          channel: "22.04"
        network-interfaces:
          eth0:
            ip-addresses:
            - <address1>
            mac-address: <mac>
            gateway: 10.77.0.1
            space: alpha
            is-up: true
        hardware: arch=amd64 cores=<n> mem=4096M
    applications:
      db:
        charm: local:db-0
        base:
          name: ubuntu
          channel: "22.04"
        charm-origin: local
        charm-name: db
        charm-rev: 0
        exposed: false
        application-status:
          current: blocked
          message: 'needs: a disk'
          since: <day> <time>Z
        relations:
          sql:
          - related-application: web
            interface: sql
            scope: global
        units:
          db/0:
            workload-status:
              current: blocked
              message: 'needs: a disk'
              since: <day> <time>Z
            juju-status:
              current: idle
              since: <day> <time>Z
              version: <version>
            leader: true
            machine: "1"
            open-ports:
            - 5432/tcp
            public-address: <address1>
        endpoint-bindings:
          "": alpha
          sql: alpha
      idler:
        charm: local:sub-1
        base:
          name: ubuntu
          channel: "22.04"
        charm-origin: local
        charm-name: sub
        charm-rev: 1
        exposed: false
        application-status:
          current: unknown
          since: <day> <time>Z
        endpoint-bindings:
          "": alpha
          host: alpha
      sub:
        charm: local:sub-0
        base:
          name: ubuntu
          channel: "22.04"
        charm-origin: local
        charm-name: sub
        charm-rev: 0
        exposed: false
        application-status:
          current: maintenance
          since: <day> <time>Z
        relations:
          host:
          - related-application: web
            interface: juju-info
            scope: container
        subordinate-to:
        - web
        endpoint-bindings:
          "": alpha
          host: alpha
      web:
        charm: local:web-0
        base:
          name: ubuntu
          channel: "22.04"
        charm-origin: local
        charm-name: web
        charm-rev: 0
        exposed: true
        application-status:
          current: active
          message: 'a long message: it is folded in YAML, and cut short in a table a long
            message: it is folded in YAML, and cut short in a table a long message: it
            is folded in YAML, and cut short in a table'
          since: <day> <time>Z
        relations:
          db:
          - related-application: db
            interface: sql
            scope: global
          juju-info:
          - related-application: sub
            interface: juju-info
            scope: container
          ring:
          - related-application: web
            interface: ring
            scope: global
        units:
          web/0:
            workload-status:
              current: active
              message: 'a long message: it is folded in YAML, and cut short in a table
                a long message: it is folded in YAML, and cut short in a table a long
                message: it is folded in YAML, and cut short in a table'
              since: <day> <time>Z
            juju-status:
              current: idle
              since: <day> <time>Z
              version: <version>
            leader: true
            machine: "0"
            open-ports:
            - icmp
            - 80/tcp
            - 81/tcp
            - 82/tcp
            - 443/tcp
            - 8000-8010/tcp
            - 53/udp
            public-address: <address0>
            subordinates:
              sub/0:
                workload-status:
                  current: maintenance
                  since: <day> <time>Z
                juju-status:
                  current: idle
                  since: <day> <time>Z
                  version: <version>
                leader: true
                public-address: <address0>
        version: 1.2.3-with-a-long-suffix
        endpoint-bindings:
          "": alpha
          admin: alpha
          db: alpha
          ring: alpha
    storage: {}
    controller:
      timestamp: <time>Z
status --format short:
  exit: 0
  stdout: |
    - db/0: <address1> (agent:idle, workload:blocked) 5432/tcp
    - web/0: <address0> (agent:idle, workload:active) 80-82,443,8000-8010/tcp 53/udp icmp
      - sub/0: <address0> (agent:idle, workload:maintenance)
status --format summary:
  exit: 0
  stdout: |
    Running on subnets:  <address0>/8
     Utilizing ports:    81,443,
                         80,
                         82,5432,8000-8010/tcp 53/udp icmp
          # Machines:  (2)
             started:   2

             # Units:  (3)
              active:   1
             blocked:   1
         maintenance:   1

      # Applications:  (4)
                   db  0/1  exposed
                idler  0/1  exposed
                  sub  0/1  exposed
                  web  1/1  exposed

            # Remote:  (0)
status --relations:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                      blocked          1  db                0  no       needs: a disk
    idler                   unknown          0  sub               1  no
    sub                     maintenance      1  sub               0  no
    web    1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --integrations --utc:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>

    App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                      blocked          1  db                0  no       needs: a disk
    idler                   unknown          0  sub               1  no
    sub                     maintenance      1  sub               0  no
    web    1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --utc --format yaml db:
  exit: 0
  stdout: |
    model:
      name: compare
      type: iaas
      controller: site
      cloud: manual
      version: <version>
      model-status:
        current: available
        since: <date> <time>Z
      sla: unsupported
    machines:
      "1":
        juju-status:
          current: started
          since: <date> <time>Z
          version: <version>
        hostname: <host1>
        dns-name: <address1>
        ip-addresses:
        - <address1>
        instance-id: manual:<address1>
        machine-status:
          current: running
          message: Manually provisioned machine
          since: <date> <time>Z
        modification-status:
          current: idle
          since: <date> <time>Z
        base:
          name: ubuntu
          channel: "22.04"
        network-interfaces:
          eth0:
            ip-addresses:
            - <address1>
            mac-address: <mac>
            gateway: 10.77.0.1
            space: alpha
            is-up: true
        hardware: arch=amd64 cores=<n> mem=4096M
    applications:
      db:
        charm: local:db-0
        base:
          name: ubuntu
          channel: "22.04"
        charm-origin: local
        charm-name: db
        charm-rev: 0
        exposed: false
        application-status:
          current: blocked
          message: 'needs: a disk'
          since: <date> <time>Z
        relations:
          sql:
          - related-application: web
            interface: sql
            scope: global
        units:
          db/0:
            workload-status:
              current: blocked
              message: 'needs: a disk'
              since: <date> <time>Z
            juju-status:
              current: idle
              since: <date> <time>Z
              version: <version>
            leader: true
            machine: "1"
            open-ports:
            - 5432/tcp
            public-address: <address1>
        endpoint-bindings:
          "": alpha
          sql: alpha
    storage: {}
    controller:
      timestamp: "<time>"
status --format oneline --relations:
  exit: 0
  stdout: |
    - db/0: <address1> (agent:idle, workload:blocked) 5432/tcp
    - web/0: <address0> (agent:idle, workload:active) 80-82,443,8000-8010/tcp 53/udp icmp
      - sub/0: <address0> (agent:idle, workload:maintenance)
  stderr: |
    provided relations option is always enabled in non tabular formats
status --format line --storage --integrations:
  exit: 0
  stdout: |
    - db/0: <address1> (agent:idle, workload:blocked) 5432/tcp
    - web/0: <address0> (agent:idle, workload:active) 80-82,443,8000-8010/tcp 53/udp icmp
      - sub/0: <address0> (agent:idle, workload:maintenance)
  stderr: |
    provided integrations, storage options are always enabled in non tabular formats
machines:
  exit: 0
  stdout: |
    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
machines --format json:
  exit: 0
  stdout: |
    {"model":"compare","machines":{"0":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host0>","dns-name":"<address0>","ip-addresses":["<address0>"],"instance-id":"manual:<address0>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address0>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"},"1":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host1>","dns-name":"<address1>","ip-addresses":["<address1>"],"instance-id":"manual:<address1>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address1>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}}}
machines --format yaml:
  exit: 0
  stdout: |
    model: compare
    machines:
      "0":
        juju-status:
          current: started
          since: <day> <time>Z
          version: <version>
        hostname: <host0>
        dns-name: <address0>
        ip-addresses:
        - <address0>
        instance-id: manual:<address0>
        machine-status:
          current: running
          message: Manually provisioned machine
          since: <day> <time>Z
        modification-status:
          current: idle
          since: <day> <time>Z
        base:
          name: ubuntu
          channel: "22.04"
        network-interfaces:
          eth0:
            ip-addresses:
            - <address0>
            mac-address: <mac>
            gateway: 10.77.0.1
            space: alpha
            is-up: true
        hardware: arch=amd64 cores=<n> mem=4096M
      "1":
        juju-status:
          current: started
          since: <day> <time>Z
          version: <version>
        hostname: <host1>
        dns-name: <address1>
        ip-addresses:
        - <address1>
        instance-id: manual:<address1>
        machine-status:
          current: running
          message: Manually provisioned machine
          since: <day> <time>Z
        modification-status:
          current: idle
          since: <day> <time>Z
        base:
          name: ubuntu
          channel: "22.04"
        network-interfaces:
          eth0:
            ip-addresses:
            - <address1>
            mac-address: <mac>
            gateway: 10.77.0.1
            space: alpha
            is-up: true
        hardware: arch=amd64 cores=<n> mem=4096M
show-machine 1:
  exit: 0
  stdout: |
    model: compare
    machines:
      "1":
        juju-status:
          current: started
          since: <day> <time>Z
          version: <version>
        hostname: <host1>
        dns-name: <address1>
        ip-addresses:
        - <address1>
        instance-id: manual:<address1>
        machine-status:
          current: running
          message: Manually provisioned machine
          since: <day> <time>Z
        modification-status:
          current: idle
          since: <day> <time>Z
        base:
          name: ubuntu
          channel: "22.04"
        network-interfaces:
          eth0:
            ip-addresses:
            - <address1>
            mac-address: <mac>
            gateway: 10.77.0.1
            space: alpha
            is-up: true
        hardware: arch=amd64 cores=<n> mem=4096M
show-machine 1 --format json:
  exit: 0
  stdout: |
    {"model":"compare","machines":{"1":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host1>","dns-name":"<address1>","ip-addresses":["<address1>"],"instance-id":"manual:<address1>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address1>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}}}
show-machine 1 --format tabular:
  exit: 0
  stdout: |
    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
show-machine 9 x:
  exit: 0
  stdout: |
    model: compare
    machines: {}
show-machine 9 x --format json:
  exit: 0
  stdout: |
    {"model":"compare","machines":{}}
show-machine 9 x --format tabular:
  exit: 0
  stdout: |
    Machine  State  Address  Inst id  Base  AZ  Message
show-application web db sub:
  exit: 0
  stdout: |
    db:
      charm: db
      base: ubuntu@22.04
      constraints:
        cores: 1
        mem: 1024
      principal: true
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        sql: alpha
    sub:
      charm: sub
      base: ubuntu@22.04
      principal: false
      exposed: false
      remote: false
      life: alive
      endpoint-bindings:
        "": alpha
        host: alpha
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
        db: alpha
        ring: alpha
show-application web db sub --format json:
  exit: 0
  stdout: |
    {"db":{"charm":"db","base":"ubuntu@22.04","constraints":{"cores":1,"mem":1024},"principal":true,"exposed":false,"remote":false,"life":"alive","endpoint-bindings":{"":"alpha","sql":"alpha"}},"sub":{"charm":"sub","base":"ubuntu@22.04","constraints":{},"principal":false,"exposed":false,"remote":false,"life":"alive","endpoint-bindings":{"":"alpha","host":"alpha"}},"web":{"charm":"web","base":"ubuntu@22.04","constraints":{"arch":"amd64"},"principal":true,"exposed":true,"exposed-endpoints":{"":{"expose-to-cidrs":["0.0.0.0/0","::/0"]}},"remote":false,"life":"alive","endpoint-bindings":{"":"alpha","admin":"alpha","db":"alpha","ring":"alpha"}}}
'Application.ApplicationsInfo {"entities": [{"tag": "application-web"}]}':
  reply: '{"results": [{"result": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "charm": "web", "constraints": {"arch": "amd64"}, "endpoint-bindings": {"": "alpha", "admin": "alpha", "db": "alpha", "ring": "alpha"}, "exposed": true, "exposed-endpoints": {"": {"expose-to-cidrs": ["0.0.0.0/0", "::/0"]}}, "life": "alive", "principal": true, "remote": false, "tag": "application-web"}}]}'
status --relations web:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations db:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations sub:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations idler:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App    Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    idler           unknown      0  sub               1  no
status --relations web/0:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations sub/0:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations db/leader:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations web db:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations nope:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations nope nada:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filters.
status --relations w*:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations */0:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations d*/*:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations *:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations web/9:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations 0:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
status --relations 1:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
status --relations 0 1:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
status --relations 9:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations 1 web:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations exposed:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations not exposed:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                      blocked          1  db                0  no       needs: a disk
    idler                   unknown          0  sub               1  no
    sub                     maintenance      1  sub               0  no
    web    1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
status --relations exposed db:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations db exposed:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations not:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations active:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations blocked:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations idle:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
status --relations maintenance:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      1  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    web:juju-info         sub:host  juju-info  subordinate
status --relations error:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations 53/udp:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations 53/tcp:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations 5432/tcp:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations 5000-6000/tcp:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type     Message
    db:sql                web:db    sql        regular
status --relations 192.0.2.0/24:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z
  stderr: |
    Nothing matched specified filter.
status --relations 0.0.0.0/0:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                    blocked          1  db                0  no       needs: a disk
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
status <address1>:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
status 1:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version  Status   Scale  Charm  Channel  Rev  Exposed  Message
    db            blocked      1  db                0  no       needs: a disk

    Unit   Workload  Agent  Machine  Public address  Ports     Message
    db/0*  blocked   idle   1        <address1>     5432/tcp  needs: a disk

    Machine  State    Address      Inst id             Base          AZ  Message
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine
status 1 --format json:
  exit: 0
  stdout: |
    {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{"1":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host1>","dns-name":"<address1>","ip-addresses":["<address1>"],"instance-id":"manual:<address1>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address1>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}},"applications":{"db":{"charm":"local:db-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"db","charm-rev":0,"exposed":false,"application-status":{"current":"blocked","message":"needs: a disk","since":"<day> <time>Z"},"units":{"db/0":{"workload-status":{"current":"blocked","message":"needs: a disk","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"machine":"1","open-ports":["5432/tcp"],"public-address":"<address1>"}},"endpoint-bindings":{"":"alpha","sql":"alpha"}}},"storage":{},"controller":{"timestamp":"<time>Z"}}
status nope --format json:
  exit: 0
  stdout: |
    {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{},"applications":{},"storage":{},"controller":{"timestamp":"<time>Z"}}
  stderr: |
    Nothing matched specified filter.
'Client.FullStatus {"patterns": ["db"]}':
  reply: '{"applications": {"db": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "can-upgrade-to": "", "charm": "local:db-0", "charm-profile": "", "charm-version": "", "endpoint-bindings": {"": "alpha", "sql": "alpha"}, "exposed": false, "life": "", "meter-statuses": null, "public-address": "", "relations": {"sql": ["web"]}, "status": {"data": {}, "info": "needs: a disk", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "blocked", "version": ""}, "subordinate-to": [], "units": {"db/0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": "<version>"}, "charm": "", "leader": true, "machine": "1", "opened-ports": ["5432/tcp"], "public-address": "<address1>", "subordinates": null, "workload-status": {"data": {}, "info": "needs: a disk", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "blocked", "version": ""}, "workload-version": ""}}, "workload-version": ""}}, "branches": {}, "controller-timestamp":
    "<date>T<time>Z", "machines": {"1": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "started", "version": "<version>"}, "base": {"channel": "22.04/stable", "name": "ubuntu"}, "constraints": "", "containers": {}, "display-name": "", "dns-name": "<address1>", "hardware": "arch=amd64 cores=<n> mem=4096M", "has-vote": false, "hostname": "<host1>", "id": "1", "instance-id": "manual:<address1>", "instance-status": {"data": {}, "info": "Manually provisioned machine", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "running", "version": ""}, "ip-addresses": ["<address1>"], "jobs": ["JobHostUnits"], "modification-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": ""}, "network-interfaces": {"eth0": {"gateway": "10.77.0.1", "ip-addresses": ["<address1>"], "is-up": true, "mac-address": "<mac>", "space": "alpha"}}, "wants-vote": false}}, "model": {"available-version":
    "", "cloud-tag": "cloud-manual", "meter-status": {"color": "", "message": ""}, "model-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "available", "version": ""}, "name": "compare", "sla": "unsupported", "type": "iaas", "version": "<version>"}, "offers": {}, "relations": [{"endpoints": [{"application": "web", "name": "db", "role": "requirer", "subordinate": false}, {"application": "db", "name": "sql", "role": "provider", "subordinate": false}], "id": 1, "interface": "sql", "key": "web:db db:sql", "scope": "global", "status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "joined", "version": ""}}], "remote-applications": {}}'
'Client.FullStatus {"patterns": ["0"]}':
  reply: '{"applications": {"sub": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "can-upgrade-to": "", "charm": "local:sub-0", "charm-profile": "", "charm-version": "", "endpoint-bindings": {"": "alpha", "host": "alpha"}, "exposed": false, "life": "", "meter-statuses": null, "public-address": "", "relations": {}, "status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "maintenance", "version": ""}, "subordinate-to": [], "units": null, "workload-version": ""}, "web": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "can-upgrade-to": "", "charm": "local:web-0", "charm-profile": "", "charm-version": "", "endpoint-bindings": {"": "alpha", "admin": "alpha", "db": "alpha", "ring": "alpha"}, "exposed": true, "exposed-endpoints": {"": {"expose-to-cidrs": ["0.0.0.0/0", "::/0"]}}, "life": "", "meter-statuses": null, "public-address": "", "relations": {}, "status": {"data": {}, "info": "a long message: it is folded in YAML, and cut short in a
    table a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "active", "version": ""}, "subordinate-to": [], "units": {"web/0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": "<version>"}, "charm": "", "leader": true, "machine": "0", "opened-ports": ["icmp", "80/tcp", "81/tcp", "82/tcp", "443/tcp", "8000-8010/tcp", "53/udp"], "public-address": "<address0>", "subordinates": {"sub/0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": "<version>"}, "charm": "", "leader": true, "machine": "", "opened-ports": null, "public-address": "<address0>", "subordinates": null, "workload-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "maintenance", "version": ""}, "workload-version":
    ""}}, "workload-status": {"data": {}, "info": "a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "active", "version": ""}, "workload-version": "1.2.3-with-a-long-suffix"}}, "workload-version": "1.2.3-with-a-long-suffix"}}, "branches": {}, "controller-timestamp": "<date>T<time>Z", "machines": {"0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "started", "version": "<version>"}, "base": {"channel": "22.04/stable", "name": "ubuntu"}, "constraints": "", "containers": {}, "display-name": "", "dns-name": "<address0>", "hardware": "arch=amd64 cores=<n> mem=4096M", "has-vote": false, "hostname": "<host0>", "id": "0", "instance-id": "manual:<address0>", "instance-status": {"data": {}, "info": "Manually provisioned machine", "kind": "", "life":
    "", "since": "<date>T<time>Z", "status": "running", "version": ""}, "ip-addresses": ["<address0>"], "jobs": ["JobHostUnits"], "modification-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": ""}, "network-interfaces": {"eth0": {"gateway": "10.77.0.1", "ip-addresses": ["<address0>"], "is-up": true, "mac-address": "<mac>", "space": "alpha"}}, "wants-vote": false}}, "model": {"available-version": "", "cloud-tag": "cloud-manual", "meter-status": {"color": "", "message": ""}, "model-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "available", "version": ""}, "name": "compare", "sla": "unsupported", "type": "iaas", "version": "<version>"}, "offers": {}, "relations": null, "remote-applications": {}}'
show-status-log db --type application:
  exit: 0
  stdout: |
    Time                   Type         Status  Message
    <day> <time>Z  application  unset
'show-status-log db --type application #2':
  exit: 0
  stdout: |
    Time                   Type         Status   Message
    <day> <time>Z  application  unset
    <day> <time>Z  application  waiting  for a disk
show-status-log db --type application --format json:
  exit: 0
  stdout: |
    [{"status":"unset","since":"<date>T<time>Z","type":"application"},{"status":"waiting","message":"for a disk","since":"<date>T<time>Z","type":"application"}]
show-status-log db --type application --format yaml:
  exit: 0
  stdout: |
    - status: unset
      since: <date>T<time>Z
      type: application
    - status: waiting
      message: for a disk
      since: <date>T<time>Z
      type: application
show-status-log db/0 --type workload -n 1:
  exit: 0
  stdout: |
    Time                   Type      Status   Message
    <day> <time>Z  workload  blocked  needs: a disk
show-status-log db/0 --type workload -n 1 --format json:
  exit: 0
  stdout: |
    [{"status":"blocked","message":"needs: a disk","since":"<date>T<time>Z","type":"workload"}]
show-status-log db/0 --type workload -n 1 --format yaml:
  exit: 0
  stdout: |
    - status: blocked
      message: 'needs: a disk'
      since: <date>T<time>Z
      type: workload
show-status-log db/0 --type workload --days 1:
  exit: 0
  stdout: |
    Time                   Type      Status       Message
    <day> <time>Z  workload  waiting      waiting for machine
    <day> <time>Z  workload  waiting      installing agent
    <day> <time>Z  workload  waiting      agent initialising
    <day> <time>Z  workload  maintenance  installing charm software
    <day> <time>Z  workload  blocked      needs: a disk
show-status-log db/0 --type juju-unit -n 2 --utc:
  exit: 0
  stdout: |
    Time                  Type       Status     Message
    <date> <time>Z  juju-unit  executing  running action juju-exec
    <date> <time>Z  juju-unit  idle
show-status-log 0 --type machine:
  exit: 0
  stdout: |
    Time                   Type     Status   Message
    <day> <time>Z  machine  pending
    <day> <time>Z  machine  running  Manually provisioned machine
show-status-log 0 --type juju-machine:
  exit: 0
  stdout: |
    Time                   Type          Status   Message
    <day> <time>Z  juju-machine  pending
    <day> <time>Z  juju-machine  started
show-status-log 0 --type juju-container -n 1:
  exit: 0
  stdout: |
    Time                   Type            Status   Message
    <day> <time>Z  juju-container  started
show-status-log --type model:
  exit: 0
  stdout: |
    Time                   Type   Status     Message
    <day> <time>Z  model  available
show-status-log --type model --format json:
  exit: 0
  stdout: |
    [{"status":"available","since":"<date>T<time>Z","type":"model"}]
show-status-log --type model --format yaml:
  exit: 0
  stdout: |
    - status: available
      since: <date>T<time>Z
      type: model
'Client.StatusHistory {"requests": [{"tag": "application-db", "historyKind": "application", "filter": {"size": 1}}]}':
  reply: '{"results": [{"history": {"statuses": [{"data": {}, "info": "for a disk", "kind": "application", "life": "", "since": "<date>T<time>Z", "status": "waiting", "version": ""}]}}]}'
'Client.StatusHistory {"requests": [{"tag": "application-nope", "historyKind": "application", "filter": {"size": 1}}]}':
  reply: '{"results": [{"error": {"code": "not found", "message": "fetching status history for \"application-nope\": application \"nope\" not found"}, "history": {"statuses": null}}]}'
'Client.StatusHistory {"requests": [{"tag": "unit-db-0", "historyKind": "application", "filter": {"size": 1}}]}':
  reply: '{"results": [{"error": {"code": "", "message": "fetching status history for \"unit-db-0\": \"unit-db-0\" is not a valid application tag"}, "history": {"statuses": null}}]}'
debug-log --replay --no-tail --level WARNING --include-module unit:
  exit: 0
  stdout: |
    unit-db-0: <time> WARNING unit.db/0.juju-log careful
debug-log --replay --no-tail --level WARNING --include-module unit --date --ms --utc:
  exit: 0
  stdout: |
    unit-db-0: <date> <time> WARNING unit.db/0.juju-log careful
debug-log --replay --no-tail --level WARNING --include-module unit -i db:
  exit: 0
  stdout: |
    unit-db-0: <time> WARNING unit.db/0.juju-log careful
debug-log --replay --no-tail --level WARNING --include-module unit -i db/0:
  exit: 0
  stdout: |
    unit-db-0: <time> WARNING unit.db/0.juju-log careful
debug-log --replay --no-tail --level WARNING --include-module unit -i unit-db-*:
  exit: 0
  stdout: |
    unit-db-0: <time> WARNING unit.db/0.juju-log careful
debug-log --replay --no-tail --level WARNING --include-module unit -x db:
  exit: 0
debug-log --replay --no-tail --level WARNING --include-module unit -i 1:
  exit: 0
wait-for application web:
  exit: 0
  stdout: |
    properties:
      life: alive
      status: active
  stderr: |
    Application "web" is running
wait-for unit web/0:
  exit: 0
  stdout: |
    properties:
      life: alive
      workload-status: active
  stderr: |
    unit "web/0" is running
wait-for machine 1:
  exit: 0
  stdout: |
    properties:
      life: alive
      status: started
  stderr: |
    machine "1" is running
wait-for model compare:
  exit: 0
  stdout: |
    properties:
      life: alive
      status: available
  stderr: |
    model "compare" is running
wait-for unit db/0 --summary=false --query 'workload-status == "blocked"':
  exit: 0
wait-for unit db/0 --query 'name == "db/0" && agent-status == "idle"':
  exit: 0
  stdout: |
    properties:
      agent-status: idle
      name: db/0
  stderr: |
    unit "db/0" is running
wait-for unit db/0 --query 'forEach(machines, m => m.status == "started")':
  exit: 0
  stdout: |
    properties:
      machines: {}
    machines:
      "1":
        status: started
  stderr: |
    unit "db/0" is running
wait-for application db --query 'name == "db" && forEach(units, u => u.life == "alive")':
  exit: 0
  stdout: |
    properties:
      name: db
      units: {}
    units:
      db/0:
        life: alive
  stderr: |
    Application "db" is running
wait-for model compare --query 'forEach(units, u => u.life == "alive")':
  exit: 0
  stdout: |
    properties: {}
    units:
      db/0:
        life: alive
      sub/0:
        life: alive
      web/0:
        life: alive
  stderr: |
    model "compare" is running
status --format nope:
  exit: 2
  stderr: |
    ERROR invalid value "nope" for option --format: unknown format "nope"
status --nope:
  exit: 2
  stderr: |
    ERROR option provided but not defined: --nope
status --color --no-color:
  exit: 2
  stderr: |
    ERROR cannot mix --no-color and --color
status -m nope:
  exit: 1
  stderr: |
    ERROR model site:admin/nope not found
status -m nope --format json:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR model site:admin/nope not found
machines 0:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["0"]
show-unit:
  exit: 2
  stderr: |
    ERROR an unit name must be supplied
show-unit web:
  exit: 2
  stderr: |
    ERROR unit name web not valid
show-unit web Db/0:
  exit: 2
  stderr: |
    ERROR unit names web, Db/0 not valid
show-unit web/9:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR unit "web/9" not found
show-unit web/0 web/8 db/9 --format json:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR unit "web/8" not found
    unit "db/9" not found
show-unit web/0 --related-unit db:
  exit: 2
  stderr: |
    ERROR related unit name db not valid
show-application:
  exit: 2
  stderr: |
    ERROR an application name must be supplied
show-application Web web/0:
  exit: 2
  stderr: |
    ERROR application names Web, web/0 not valid
show-application nope:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR application "nope" not found
show-application web nope nada --format json:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR application "nope" not found
    application "nada" not found
show-status-log:
  exit: 2
  stderr: |
    ERROR entity name is missing.
show-status-log web/0 db/0:
  exit: 2
  stderr: |
    ERROR unexpected arguments after entity name.
show-status-log web/9:
  exit: 1
  stderr: |
    ERROR while processing the request: fetching status history for "unit-web-9": unit "web/9" not found
show-status-log web/0 --type nope:
  exit: 2
  stderr: |
    ERROR unexpected status type "nope"
show-status-log web/0 --type application:
  exit: 1
  stderr: |
    ERROR "web/0" is not a valid name for an application
show-status-log web --type workload:
  exit: 1
  stderr: |
    ERROR "web" is not a valid name for a workload
show-status-log web --type machine:
  exit: 1
  stderr: |
    ERROR "web" is not a valid name for a machine
show-status-log nope --type application:
  exit: 1
  stderr: |
    ERROR while processing the request: fetching status history for "application-nope": application "nope" not found
show-status-log nope --type saas:
  exit: 1
  stderr: |
    ERROR while processing the request: fetching status history for "application-nope": saas application "nope" not found
show-status-log 9 --type machine:
  exit: 1
  stderr: |
    ERROR while processing the request: fetching status history for "machine-9": machine 9 not found
show-status-log web/0 -n 1 --days 1:
  exit: 2
  stderr: |
    ERROR backlog size, backlog date and backlog days back cannot be specified together
show-status-log web/0 --from-date 2099-01-01:
  exit: 1
  stderr: |
    ERROR no status history available
show-status-log web/0 --from-date 2099-01-01 --format json:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR no status history available
debug-log --level loud:
  exit: 2
  stderr: |
    ERROR level value "loud" is not one of "TRACE", "DEBUG", "INFO", "WARNING", "ERROR"
debug-log --tail --no-tail:
  exit: 2
  stderr: |
    ERROR setting --tail and --no-tail not valid
debug-log extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
debug-log --include Nope:
  exit: 0
  stderr: |
    WARNING "Nope" was not recognised as a valid application, machine or unit name
wait-for application:
  exit: 2
  stderr: |
    ERROR application name must be supplied when waiting for an application
wait-for unit web/0 db/0:
  exit: 2
  stderr: |
    ERROR only one unit name can be supplied as an argument to this command
wait-for unit web:
  exit: 2
  stderr: |
    ERROR "web" is not valid unit name
wait-for machine x:
  exit: 2
  stderr: |
    ERROR "x" is not valid machine id
wait-for application db --timeout 1s:
  exit: 1
  stderr: |
    application "db" found with "waiting", waiting...
    ERROR timed out waiting for "db" to reach goal state
wait-for unit web/9 --timeout 1s:
  exit: 1
  stderr: |
    unit "web/9" not found, waiting...
    ERROR timed out waiting for "web/9" to reach goal state
'two units: status --relations':
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                      waiting          1  db                0  no       for a disk
    idler                   unknown          0  sub               1  no
    sub                     maintenance      2  sub               0  no
    web    1.2.3-with-a...  active           2  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/0*  maintenance  idle            <address0>
    web/1     active       idle   1        <address1>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/1   maintenance  idle            <address1>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
neighbours of db:
  applications: '["db", "sub", "web"]'
show-unit web/0:
  exit: 0
  stdout: |
    web/0:
      workload-version: 1.2.3-with-a-long-suffix
      machine: "0"
      opened-ports:
      - icmp
      - 80/tcp
      - 81/tcp
      - 82/tcp
      - 443/tcp
      - 8000-8010/tcp
      - 53/udp
      public-address: <address0>
      charm: local:web-0
      leader: true
      life: alive
      relation-info:
      - relation-id: 1
        endpoint: db
        related-endpoint: sql
        application-data:
          "n": "1"
        related-units:
          db/0:
            in-scope: true
            data:
              egress-subnets: <address1>/32
              from: db/0
              ingress-address: <address1>
              private-address: <address1>
      - relation-id: 2
        endpoint: juju-info
        related-endpoint: host
        application-data: {}
        related-units:
          sub/0:
            in-scope: true
            data:
              egress-subnets: <address0>/32
              ingress-address: <address0>
              private-address: <address0>
          sub/1:
            in-scope: true
            data:
              egress-subnets: <address1>/32
              ingress-address: <address1>
              private-address: <address1>
      - relation-id: 0
        endpoint: ring
        related-endpoint: ring
        application-data:
          "n": "1"
        local-unit:
          in-scope: true
          data:
            egress-subnets: <address0>/32
            from: web/0
            ingress-address: <address0>
            private-address: <address0>
        related-units:
          web/1:
            in-scope: true
            data:
              egress-subnets: <address1>/32
              from: web/1
              ingress-address: <address1>
              private-address: <address1>
show-unit web/0 --format json:
  exit: 0
  stdout: |
    {"web/0":{"workload-version":"1.2.3-with-a-long-suffix","machine":"0","opened-ports":["icmp","80/tcp","81/tcp","82/tcp","443/tcp","8000-8010/tcp","53/udp"],"public-address":"<address0>","charm":"local:web-0","leader":true,"life":"alive","relation-info":[{"relation-id":1,"endpoint":"db","related-endpoint":"sql","application-data":{"n":"1"},"local-unit":{"in-scope":false,"data":null},"related-units":{"db/0":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","from":"db/0","ingress-address":"<address1>","private-address":"<address1>"}}}},{"relation-id":2,"endpoint":"juju-info","related-endpoint":"host","application-data":{},"local-unit":{"in-scope":false,"data":null},"related-units":{"sub/0":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","ingress-address":"<address0>","private-address":"<address0>"}},"sub/1":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","ingress-address":"<address1>","private-address":"<address1>"}}}},{"relation-id":0,"endpoint":"ring","related-endpoint":"ring","application-data":{"n":"1"},"local-unit":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","from":"web/0","ingress-address":"<address0>","private-address":"<address0>"}},"related-units":{"web/1":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","from":"web/1","ingress-address":"<address1>","private-address":"<address1>"}}}}]}}
show-unit sub/1 db/0:
  exit: 0
  stdout: |
    db/0:
      machine: "1"
      opened-ports:
      - 5432/tcp
      public-address: <address1>
      charm: local:db-0
      leader: true
      life: alive
      relation-info:
      - relation-id: 1
        endpoint: sql
        related-endpoint: db
        application-data:
          "n": "1"
        related-units:
          web/0:
            in-scope: true
            data:
              egress-subnets: <address0>/32
              from: web/0
              ingress-address: <address0>
              private-address: <address0>
          web/1:
            in-scope: true
            data:
              egress-subnets: <address1>/32
              from: web/1
              ingress-address: <address1>
              private-address: <address1>
    sub/1:
      machine: "1"
      opened-ports: []
      public-address: <address1>
      charm: local:sub-0
      leader: false
      life: alive
      relation-info:
      - relation-id: 2
        endpoint: host
        related-endpoint: juju-info
        application-data: {}
        related-units:
          web/0:
            in-scope: true
            data:
              egress-subnets: <address0>/32
              ingress-address: <address0>
              private-address: <address0>
          web/1:
            in-scope: true
            data:
              egress-subnets: <address1>/32
              ingress-address: <address1>
              private-address: <address1>
show-unit sub/1 db/0 --format json:
  exit: 0
  stdout: |
    {"db/0":{"machine":"1","opened-ports":["5432/tcp"],"public-address":"<address1>","charm":"local:db-0","leader":true,"life":"alive","relation-info":[{"relation-id":1,"endpoint":"sql","related-endpoint":"db","application-data":{"n":"1"},"local-unit":{"in-scope":false,"data":null},"related-units":{"web/0":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","from":"web/0","ingress-address":"<address0>","private-address":"<address0>"}},"web/1":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","from":"web/1","ingress-address":"<address1>","private-address":"<address1>"}}}}]},"sub/1":{"machine":"1","opened-ports":null,"public-address":"<address1>","charm":"local:sub-0","leader":false,"life":"alive","relation-info":[{"relation-id":2,"endpoint":"host","related-endpoint":"juju-info","application-data":{},"local-unit":{"in-scope":false,"data":null},"related-units":{"web/0":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","ingress-address":"<address0>","private-address":"<address0>"}},"web/1":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","ingress-address":"<address1>","private-address":"<address1>"}}}}]}}
show-unit web/1 --app:
  exit: 0
  stdout: |
    web/1:
      workload-version: 1.2.3-with-a-long-suffix
      machine: "1"
      opened-ports:
      - icmp
      - 80/tcp
      - 81/tcp
      - 82/tcp
      - 443/tcp
      - 8000-8010/tcp
      - 53/udp
      public-address: <address1>
      charm: local:web-0
      leader: false
      life: alive
      relation-info:
      - relation-id: 1
        endpoint: db
        related-endpoint: sql
        application-data:
          "n": "1"
      - relation-id: 2
        endpoint: juju-info
        related-endpoint: host
        application-data: {}
      - relation-id: 0
        endpoint: ring
        related-endpoint: ring
        application-data:
          "n": "1"
show-unit web/1 --app --format json:
  exit: 0
  stdout: |
    {"web/1":{"workload-version":"1.2.3-with-a-long-suffix","machine":"1","opened-ports":["icmp","80/tcp","81/tcp","82/tcp","443/tcp","8000-8010/tcp","53/udp"],"public-address":"<address1>","charm":"local:web-0","leader":false,"life":"alive","relation-info":[{"relation-id":1,"endpoint":"db","related-endpoint":"sql","application-data":{"n":"1"},"local-unit":{"in-scope":false,"data":null}},{"relation-id":2,"endpoint":"juju-info","related-endpoint":"host","application-data":{},"local-unit":{"in-scope":false,"data":null}},{"relation-id":0,"endpoint":"ring","related-endpoint":"ring","application-data":{"n":"1"},"local-unit":{"in-scope":false,"data":null}}]}}
show-unit web/1 --endpoint ring:
  exit: 0
  stdout: |
    web/1:
      workload-version: 1.2.3-with-a-long-suffix
      machine: "1"
      opened-ports:
      - icmp
      - 80/tcp
      - 81/tcp
      - 82/tcp
      - 443/tcp
      - 8000-8010/tcp
      - 53/udp
      public-address: <address1>
      charm: local:web-0
      leader: false
      life: alive
      relation-info:
      - relation-id: 0
        endpoint: ring
        related-endpoint: ring
        application-data:
          "n": "1"
        local-unit:
          in-scope: true
          data:
            egress-subnets: <address1>/32
            from: web/1
            ingress-address: <address1>
            private-address: <address1>
        related-units:
          web/0:
            in-scope: true
            data:
              egress-subnets: <address0>/32
              from: web/0
              ingress-address: <address0>
              private-address: <address0>
show-unit web/1 --endpoint ring --format json:
  exit: 0
  stdout: |
    {"web/1":{"workload-version":"1.2.3-with-a-long-suffix","machine":"1","opened-ports":["icmp","80/tcp","81/tcp","82/tcp","443/tcp","8000-8010/tcp","53/udp"],"public-address":"<address1>","charm":"local:web-0","leader":false,"life":"alive","relation-info":[{"relation-id":0,"endpoint":"ring","related-endpoint":"ring","application-data":{"n":"1"},"local-unit":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","from":"web/1","ingress-address":"<address1>","private-address":"<address1>"}},"related-units":{"web/0":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","from":"web/0","ingress-address":"<address0>","private-address":"<address0>"}}}}]}}
show-unit db/0 --related-unit web/1:
  exit: 0
  stdout: |
    db/0:
      machine: "1"
      opened-ports:
      - 5432/tcp
      public-address: <address1>
      charm: local:db-0
      leader: true
      life: alive
      relation-info:
      - relation-id: 1
        endpoint: sql
        related-endpoint: db
        application-data:
          "n": "1"
        related-units:
          web/1:
            in-scope: true
            data:
              egress-subnets: <address1>/32
              from: web/1
              ingress-address: <address1>
              private-address: <address1>
show-unit db/0 --endpoint nope:
  exit: 0
  stdout: |
    db/0:
      machine: "1"
      opened-ports:
      - 5432/tcp
      public-address: <address1>
      charm: local:db-0
      leader: true
      life: alive
'Application.UnitsInfo {"entities": [{"tag": "unit-db-0"}, {"tag": "unit-db-9"}]}':
  reply: '{"results": [{"result": {"charm": "local:db-0", "leader": true, "life": "alive", "machine": "1", "opened-ports": ["5432/tcp"], "public-address": "<address1>", "relation-data": [{"ApplicationData": {"n": "1"}, "cross-model": false, "endpoint": "sql", "related-endpoint": "db", "relation-id": 1, "unit-relation-data": {"web/0": {"InScope": true, "UnitData": {"egress-subnets": "<address0>/32", "from": "web/0", "ingress-address": "<address0>", "private-address": "<address0>"}}, "web/1": {"InScope": true, "UnitData": {"egress-subnets": "<address1>/32", "from": "web/1", "ingress-address": "<address1>", "private-address": "<address1>"}}}}], "tag": "unit-db-0", "workload-version": ""}}, {"error": {"code": "not found", "message": "unit \"db/9\" not found"}}]}'
status error:
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    sub                   maintenance      0  sub               0  no
    web  1.2.3-with-a...  error            1  web               0  yes      hook failed: "db-relation-changed"

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    web/0*    error        idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  hook failed: "db-relation-changed"
      sub/0*  maintenance  idle            <address0>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
status error --format json:
  exit: 0
  stdout: |
    {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{"0":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host0>","dns-name":"<address0>","ip-addresses":["<address0>"],"instance-id":"manual:<address0>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address0>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}},"applications":{"sub":{"charm":"local:sub-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"sub","charm-rev":0,"exposed":false,"application-status":{"current":"maintenance","since":"<day> <time>Z"},"endpoint-bindings":{"":"alpha","host":"alpha"}},"web":{"charm":"local:web-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"web","charm-rev":0,"exposed":true,"application-status":{"current":"error","message":"hook failed: \"db-relation-changed\"","since":"<day> <time>Z"},"relations":{"db":[{"related-application":"db","interface":"sql","scope":"global"}],"juju-info":[{"related-application":"sub","interface":"juju-info","scope":"container"}],"ring":[{"related-application":"web","interface":"ring","scope":"global"}]},"units":{"web/0":{"workload-status":{"current":"error","message":"hook failed: \"db-relation-changed\" for db:sql","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"machine":"0","open-ports":["icmp","80/tcp","81/tcp","82/tcp","443/tcp","8000-8010/tcp","53/udp"],"public-address":"<address0>","subordinates":{"sub/0":{"workload-status":{"current":"maintenance","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"public-address":"<address0>"}}}},"version":"1.2.3-with-a-long-suffix","endpoint-bindings":{"":"alpha","admin":"alpha","db":"alpha","ring":"alpha"}}},"storage":{},"controller":{"timestamp":"<time>Z"}}
status error --format line:
  exit: 0
  stdout: |
    - web/0: <address0> (agent:idle, workload:error) 80-82,443,8000-8010/tcp 53/udp icmp
      - sub/0: <address0> (agent:idle, workload:maintenance)
status error --format summary:
  exit: 0
  stdout: |
    Running on subnets:  <address0>/8
     Utilizing ports:
                         icmp 80-82,443,
                         8000-8010/tcp 53/udp
          # Machines:  (1)
             started:   1

             # Units:  (2)
               error:   1
         maintenance:   1

      # Applications:  (2)
                  sub  0/1  exposed
                  web  1/1  exposed

            # Remote:  (0)
'error: status --relations':
  exit: 0
  stdout: |
    Model    Controller  Cloud/Region  Version    SLA          Timestamp
    compare  site        manual        <version>  unsupported  <time>Z

    App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
    db                      waiting          1  db                0  no       for a disk
    idler                   unknown          0  sub               1  no
    sub                     maintenance      2  sub               0  no
    web    1.2.3-with-a...  error            2  web               0  yes      hook failed: "db-relation-changed"

    Unit      Workload     Agent  Machine  Public address  Ports                                Message
    db/0*     blocked      idle   1        <address1>     5432/tcp                             needs: a disk
    web/0*    error        idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  hook failed: "db-relation-changed" for db:sql
      sub/0*  maintenance  idle            <address0>
    web/1     active       idle   1        <address1>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
      sub/1   maintenance  idle            <address1>

    Machine  State    Address      Inst id             Base          AZ  Message
    0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
    1        started  <address1>  manual:<address1>  ubuntu@22.04      Manually provisioned machine

    Integration provider  Requirer  Interface  Type         Message
    db:sql                web:db    sql        regular
    web:juju-info         sub:host  juju-info  subordinate
    web:ring              web:ring  ring       peer
'error: show-status-log web/0 --type juju-unit -n 1':
  exit: 0
  stdout: |
    Time                   Type       Status  Message
    <day> <time>Z  juju-unit  error   hook failed: "db-relation-changed"
'error: show-status-log web/0 --type juju-unit -n 1 --format json':
  exit: 0
  stdout: |
    [{"status":"error","message":"hook failed: \"db-relation-changed\"","data":{"hook":"db-relation-changed","relation-id":1,"remote-unit":"db/0"},"since":"<date>T<time>Z","type":"juju-unit"}]
