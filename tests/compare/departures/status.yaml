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
  status --relations 53/udp:
    departure: status-filters
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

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
    stderr: ''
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
  status error:
    departure: hook-cause
    stdout: |
      Model    Controller  Cloud/Region    Version  SLA          Timestamp
      compare  site        manual/default  <version>  unsupported  <time>Z

      App  Version          Status       Scale  Charm  Channel  Rev  Exposed  Message
      sub                   maintenance      0  sub               0  no
      web  1.2.3-with-a...  error            1  web               0  yes      hook failed: "db-relation-changed"

      Unit      Workload     Agent  Machine  Public address  Ports                                Message
      web/0*    error        idle   0        <address0>     80-82,443,8000-8010/tcp 53/udp icmp  hook failed: "db-relation-changed"
        sub/0*  maintenance  idle            <address0>

      Machine  State    Address      Inst id             Base          AZ  Message
      0        started  <address0>  manual:<address0>  ubuntu@22.04      Manually provisioned machine

      Last error of web/0: exit status 1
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
