added_keys:
- region
- waiting-for
- last-error
rewrites:
- departure: default-region
  juju: (compare +site +manual)
  geas: \1/default
answers:
  status --format summary:
    departure: summary-ports
    stdout: |
      Running on subnets:  <address0>/8
       Utilizing ports:    80-82,443,5432,8000-8010/tcp 53/udp icmp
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
  status error --format summary:
    departure: summary-ports
    stdout: |
      Running on subnets:  <address0>/8
       Utilizing ports:    80-82,443,8000-8010/tcp 53/udp icmp
            # Machines:  (1)
               started:   1

               # Units:  (2)
                 error:   1
           maintenance:   1

        # Applications:  (2)
                    sub  0/1  exposed
                    web  1/1  exposed

              # Remote:  (0)
  show-status-log db/0 --type workload --days 1:
    departure: fewer-steps
    stdout: |
      Time                   Type      Status       Message
      <day> <time>Z  workload  waiting      agent initialising
      <day> <time>Z  workload  maintenance  installing charm software
      <day> <time>Z  workload  blocked      needs: a disk
  show-status-log 0 --type machine:
    departure: fewer-steps
    stdout: |
      Time                   Type     Status   Message
      <day> <time>Z  machine  running  Manually provisioned machine
  'error: status --relations':
    departure: hook-cause
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App    Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      db                      waiting          1  db                0  no       for a disk
      idler                   unknown          0  sub               1  no
      sub                     maintenance      2  sub               0  no
      web    1.2.3-with-a...  error            2  web               0  yes      hook failed: "db-relation-changed"

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      db/0*     blocked      idle   1        <address1>      5432/tcp                             needs: a disk
      web/0*    error        idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  hook failed: "db-relation-changed" for db:sql
        sub/0*  maintenance  idle            <address0>
      web/1     active       idle   1        <address1>      80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
        sub/1   maintenance  idle            <address1>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
      1        started  <address1>   manual:<address1>   ubuntu@22.04      Manually provisioned machine

      Integration provider  Requirer  Interface  Type         Message
      db:sql                web:db    sql        regular
      web:juju-info         sub:host  juju-info  subordinate
      web:ring              web:ring  ring       peer

      Last error of web/0: exit status 1
  show-machine 9 x:
    departure: failure-exit
    exit: 1
    stdout: ''
    stderr: |
      ERROR machine 9 not found
  show-machine 9 x --format json:
    departure: failure-exit
    exit: 1
    stdout: |
      {}
    stderr: |
      ERROR machine 9 not found
  show-machine 9 x --format tabular:
    departure: failure-exit
    exit: 1
    stdout: ''
    stderr: |
      ERROR machine 9 not found
  show-status-log web/0 --from-date 2099-01-01:
    departure: empty-document
    exit: 0
    stderr: |
      no status history available
    stdout: |
      Time  Type  Status  Message
  show-status-log web/0 --from-date 2099-01-01 --format json:
    departure: empty-document
    exit: 0
    stdout: |
      []
    stderr: |
      no status history available
  show-unit sub/1 db/0 --format json:
    departure: empty-document
    stdout: |
      {"db/0":{"machine":"1","opened-ports":["5432/tcp"],"public-address":"<address1>","charm":"local:db-0","leader":true,"life":"alive","relation-info":[{"relation-id":1,"endpoint":"sql","related-endpoint":"db","application-data":{"n":"1"},"local-unit":{"in-scope":false,"data":null},"related-units":{"web/0":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","from":"web/0","ingress-address":"<address0>","private-address":"<address0>"}},"web/1":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","from":"web/1","ingress-address":"<address1>","private-address":"<address1>"}}}}]},"sub/1":{"machine":"1","opened-ports":[],"public-address":"<address1>","charm":"local:sub-0","leader":false,"life":"alive","relation-info":[{"relation-id":2,"endpoint":"host","related-endpoint":"juju-info","application-data":{},"local-unit":{"in-scope":false,"data":null},"related-units":{"web/0":{"in-scope":true,"data":{"egress-subnets":"<address0>/32","ingress-address":"<address0>","private-address":"<address0>"}},"web/1":{"in-scope":true,"data":{"egress-subnets":"<address1>/32","ingress-address":"<address1>","private-address":"<address1>"}}}}]}}
  status --relations 0:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      sub                   maintenance      1  sub               0  no
      web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
        sub/0*  maintenance  idle            <address0>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
  status --relations 0 1:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      db                    blocked          1  db                0  no       needs: a disk
      sub                   maintenance      1  sub               0  no
      web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      db/0*     blocked      idle   1        <address1>      5432/tcp                             needs: a disk
      web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
        sub/0*  maintenance  idle            <address0>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
      1        started  <address1>   manual:<address1>   ubuntu@22.04      Manually provisioned machine
  status --relations exposed:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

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
  status --relations exposed db:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      db                    blocked          1  db                0  no       needs: a disk
      sub                   maintenance      1  sub               0  no
      web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      db/0*     blocked      idle   1        <address1>      5432/tcp                             needs: a disk
      web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
        sub/0*  maintenance  idle            <address0>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
      1        started  <address1>   manual:<address1>   ubuntu@22.04      Manually provisioned machine

      Integration provider  Requirer  Interface  Type         Message
      db:sql                web:db    sql        regular
      web:juju-info         sub:host  juju-info  subordinate
      web:ring              web:ring  ring       peer
  status --relations active:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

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
  status --relations 53/udp:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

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
    stderr: ''
  status --relations 0.0.0.0/0:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      db                    blocked          1  db                0  no       needs: a disk
      sub                   maintenance      1  sub               0  no
      web  1.2.3-with-a...  active           1  web               0  yes      a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      db/0*     blocked      idle   1        <address1>      5432/tcp                             needs: a disk
      web/0*    active       idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in...
        sub/0*  maintenance  idle            <address0>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine
      1        started  <address1>   manual:<address1>   ubuntu@22.04      Manually provisioned machine
  status 1 --format json:
    departure: status-filters
    stdout: |
      {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","region":"default","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{"1":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host1>","dns-name":"<address1>","ip-addresses":["<address1>"],"instance-id":"manual:<address1>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address1>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}},"applications":{"db":{"charm":"local:db-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"db","charm-rev":0,"exposed":false,"application-status":{"current":"blocked","message":"needs: a disk","since":"<day> <time>Z"},"relations":{"sql":[{"related-application":"web"}]},"units":{"db/0":{"workload-status":{"current":"blocked","message":"needs: a disk","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"machine":"1","open-ports":["5432/tcp"],"public-address":"<address1>"}},"endpoint-bindings":{"":"alpha","sql":"alpha"}}},"storage":{},"controller":{"timestamp":"<time>Z"}}
  'Client.FullStatus {"patterns": ["0"]}':
    departure: status-filters
    reply: '{"applications": {"sub": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "can-upgrade-to": "", "charm": "local:sub-0", "charm-profile": "", "charm-version": "", "endpoint-bindings": {"": "alpha", "host": "alpha"}, "exposed": false, "life": "", "meter-statuses": null, "public-address": "", "relations": {"host": ["web"]}, "status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "maintenance", "version": ""}, "subordinate-to": ["web"], "units": null, "workload-version": ""}, "web": {"base": {"channel": "22.04/stable", "name": "ubuntu"}, "can-upgrade-to": "", "charm": "local:web-0", "charm-profile": "", "charm-version": "", "endpoint-bindings": {"": "alpha", "admin": "alpha", "db": "alpha", "ring": "alpha"}, "exposed": true, "exposed-endpoints": {"": {"expose-to-cidrs": ["0.0.0.0/0", "::/0"]}}, "life": "", "meter-statuses": null, "public-address": "", "relations": {"db": ["db"], "juju-info": ["sub"], "ring": ["web"]}, "status": {"data":
      {}, "info": "a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "active", "version": ""}, "subordinate-to": [], "units": {"web/0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": "<version>"}, "charm": "", "leader": true, "machine": "0", "opened-ports": ["icmp", "80/tcp", "81/tcp", "82/tcp", "443/tcp", "8000-8010/tcp", "53/udp"], "public-address": "<address0>", "subordinates": {"sub/0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": "<version>"}, "charm": "", "leader": true, "machine": "", "opened-ports": null, "public-address": "<address0>", "subordinates": null, "workload-status": {"data": {}, "info": "", "kind": "", "life": "", "since":
      "<date>T<time>Z", "status": "maintenance", "version": ""}, "workload-version": ""}}, "workload-status": {"data": {}, "info": "a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table a long message: it is folded in YAML, and cut short in a table", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "active", "version": ""}, "workload-version": "1.2.3-with-a-long-suffix"}}, "workload-version": "1.2.3-with-a-long-suffix"}}, "branches": {}, "controller-timestamp": "<date>T<time>Z", "machines": {"0": {"agent-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "started", "version": "<version>"}, "base": {"channel": "22.04/stable", "name": "ubuntu"}, "constraints": "", "containers": {}, "display-name": "", "dns-name": "<address0>", "hardware": "arch=amd64 cores=<n> mem=4096M", "has-vote": false, "hostname": "<host0>", "id": "0", "instance-id": "manual:<address0>", "instance-status":
      {"data": {}, "info": "Manually provisioned machine", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "running", "version": ""}, "ip-addresses": ["<address0>"], "jobs": ["JobHostUnits"], "modification-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "idle", "version": ""}, "network-interfaces": {"eth0": {"gateway": "10.77.0.1", "ip-addresses": ["<address0>"], "is-up": true, "mac-address": "<mac>", "space": "alpha"}}, "wants-vote": false}}, "model": {"available-version": "", "cloud-tag": "cloud-manual", "meter-status": {"color": "", "message": ""}, "model-status": {"data": {}, "info": "", "kind": "", "life": "", "since": "<date>T<time>Z", "status": "available", "version": ""}, "name": "compare", "region": "default", "sla": "unsupported", "type": "iaas", "version": "<version>"}, "offers": {}, "relations": null, "remote-applications": {}}'
  status error:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      sub                   maintenance      1  sub               0  no
      web  1.2.3-with-a...  error            1  web               0  yes      hook failed: "db-relation-changed"

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      web/0*    error        idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  hook failed: "db-relation-changed"
        sub/0*  maintenance  idle            <address0>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

      Last error of web/0: exit status 1
  status error --format json:
    departure: status-filters
    stdout: |
      {"model":{"name":"compare","type":"iaas","controller":"site","cloud":"manual","region":"default","version":"<version>","model-status":{"current":"available","since":"<day> <time>Z"},"sla":"unsupported"},"machines":{"0":{"juju-status":{"current":"started","since":"<day> <time>Z","version":"<version>"},"hostname":"<host0>","dns-name":"<address0>","ip-addresses":["<address0>"],"instance-id":"manual:<address0>","machine-status":{"current":"running","message":"Manually provisioned machine","since":"<day> <time>Z"},"modification-status":{"current":"idle","since":"<day> <time>Z"},"base":{"name":"ubuntu","channel":"22.04"},"network-interfaces":{"eth0":{"ip-addresses":["<address0>"],"mac-address":"<mac>","gateway":"10.77.0.1","space":"alpha","is-up":true}},"hardware":"arch=amd64 cores=<n> mem=4096M"}},"applications":{"sub":{"charm":"local:sub-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"sub","charm-rev":0,"exposed":false,"application-status":{"current":"maintenance","since":"<day> <time>Z"},"relations":{"host":[{"related-application":"web","interface":"juju-info","scope":"container"}]},"subordinate-to":["web"],"endpoint-bindings":{"":"alpha","host":"alpha"}},"web":{"charm":"local:web-0","base":{"name":"ubuntu","channel":"22.04"},"charm-origin":"local","charm-name":"web","charm-rev":0,"exposed":true,"application-status":{"current":"error","message":"hook failed: \"db-relation-changed\"","since":"<day> <time>Z"},"relations":{"db":[{"related-application":"db","interface":"sql","scope":"global"}],"juju-info":[{"related-application":"sub","interface":"juju-info","scope":"container"}],"ring":[{"related-application":"web","interface":"ring","scope":"global"}]},"units":{"web/0":{"workload-status":{"current":"error","message":"hook failed: \"db-relation-changed\" for db:sql","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>","waiting-for":"in error: its db-relation-changed hook failed","last-error":"exit status 1"},"leader":true,"machine":"0","open-ports":["icmp","80/tcp","81/tcp","82/tcp","443/tcp","8000-8010/tcp","53/udp"],"public-address":"<address0>","subordinates":{"sub/0":{"workload-status":{"current":"maintenance","since":"<day> <time>Z"},"juju-status":{"current":"idle","since":"<day> <time>Z","version":"<version>"},"leader":true,"public-address":"<address0>"}}}},"version":"1.2.3-with-a-long-suffix","endpoint-bindings":{"":"alpha","admin":"alpha","db":"alpha","ring":"alpha"}}},"storage":{},"controller":{"timestamp":"<time>Z"}}
  show-unit web/9:
    departure: failed-output
    stdout: ''
  show-application nope:
    departure: failed-output
    stdout: ''
