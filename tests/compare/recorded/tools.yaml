a/0$ R=$(relation-ids db); C=$(relation-ids cluster):
  exit: 0
a/0$ config-get:
  exit: 0
  stdout: |
    empty: ""
    flag: false
    half: 0.5
    lines: |
      one
      two
    num: 42
    ratio: 1
    text: hello
a/0$ config-get --all:
  exit: 0
  stdout: |
    big: null
    empty: ""
    flag: false
    half: 0.5
    lines: |
      one
      two
    num: 42
    ratio: 1
    text: hello
    unset: null
a/0$ config-get -a --format json:
  exit: 0
  stdout: |
    {"big":null,"empty":"","flag":false,"half":0.5,"lines":"one\ntwo\n","num":42,"ratio":1,"text":"hello","unset":null}
a/0$ config-get --format yaml --all:
  exit: 0
  stdout: |
    big: null
    empty: ""
    flag: false
    half: 0.5
    lines: |
      one
      two
    num: 42
    ratio: 1
    text: hello
    unset: null
a/0$ config-get num; config-get ratio; config-get half; config-get flag; config-get lines:
  exit: 0
  stdout: |+
    42
    1
    0.5
    False
    one
    two

a/0$ config-get ratio --format json; config-get flag --format yaml; config-get lines --format yaml:
  exit: 0
  stdout: |
    1
    false
    |
      one
      two
a/0$ config-get empty; config-get empty --format yaml:
  exit: 0
  stdout: |
    ""
a/0$ config-get unset; config-get unset --format json; config-get unset --format yaml:
  exit: 0
  stdout: |
    null
a/0$ config-get nope; config-get nope --format json:
  exit: 0
  stdout: |
    null
a/0$ config-get text --all:
  exit: 2
  stderr: |
    ERROR cannot use argument --all together with key "text"
a/0$ config-get a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
a/0$ config-get --format bad:
  exit: 2
  stderr: |
    ERROR invalid value "bad" for option --format: unknown format "bad"
a/0$ config-get --nope:
  exit: 2
  stderr: |
    ERROR option provided but not defined: --nope
a/0$ config-get text -o /tmp/out; cat /tmp/out:
  exit: 0
  stdout: |
    hello
a/0$ relation-ids:
  exit: 2
  stderr: |
    ERROR no endpoint name specified
a/0$ relation-ids db; relation-ids db --format yaml; relation-ids db --format json:
  exit: 0
  stdout: |
    db:2
    - db:2
    ["db:2"]
a/0$ relation-ids backend; relation-ids backend --format json; relation-ids backend --format yaml:
  exit: 0
  stdout: |
    []
    []
a/0$ relation-ids nope --format json:
  exit: 0
  stdout: |
    []
a/0$ relation-ids juju-info:
  exit: 0
  stdout: |
    juju-info:1
a/0$ relation-ids db extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
a/0$ relation-list:
  exit: 2
  stderr: |
    ERROR no relation id specified
a/0$ relation-list -r $R; relation-list -r ${R#*:} --format yaml; relation-list -r wrong:${R#*:}:
  exit: 0
  stdout: |
    b/0
    - b/0
    b/0
a/0$ relation-list --relation $R --app --format json:
  exit: 0
  stdout: |
    "b"
a/0$ relation-list -r 99:
  exit: 2
  stderr: |
    ERROR invalid value "99" for option -r: relation not found
a/0$ relation-list --relation 99:
  exit: 2
  stderr: |
    ERROR invalid value "99" for option --relation: relation not found
a/0$ relation-list -r db:x:
  exit: 2
  stderr: |
    ERROR invalid value "db:x" for option -r: invalid relation id
a/0$ relation-list -r $R extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
a/0$ relation-get:
  exit: 2
  stderr: |
    ERROR no relation id specified
a/0$ relation-get -r $R:
  exit: 2
  stderr: |
    ERROR no unit or application specified
a/0$ relation-get -r $R - b/0:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    from: b/0
    ingress-address: <address0>
    private-address: <address0>
a/0$ relation-get -r $R nope b/0; relation-get -r $R nope b/0 --format json:
  exit: 0
  stdout: |
    null
a/0$ relation-get -r $R - b/7:
  exit: 1
  stderr: |
    ERROR cannot read settings for unit "b/7" in relation "b:backend a:db": unit "b/7": settings not found
a/0$ relation-get -r $R - zz/0:
  exit: 1
  stderr: |
    ERROR permission denied
a/0$ relation-get -r $R - b:
  exit: 2
  stderr: |
    ERROR expected unit name, got application name "b"
a/0$ relation-get -r $R - 'no good':
  exit: 2
  stderr: |
    ERROR invalid unit name "no good"
a/0$ relation-get -r $R --app - b; relation-get -r $R --app - b/0 --format json:
  exit: 0
  stdout: |
    {}
    {}
a/0$ relation-get -r $R --app - zz:
  exit: 1
  stderr: |
    ERROR permission denied
a/0$ relation-get -r $R --app:
  exit: 2
  stderr: |
    ERROR no unit or application specified
a/0$ relation-get -r $R - a/7:
  exit: 1
  stderr: |
    ERROR cannot read settings for unit "a/7" in relation "b:backend a:db": unit "a/7": settings not found
a/0$ relation-get -r $R - b/0 extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
a/0$ relation-get -r $C - a/7:
  exit: 1
  stderr: |
    ERROR cannot read settings for unit "a/7" in relation "a:cluster": unit "a/7": settings not found
a/0$ relation-get -r $C - b/0:
  exit: 1
  stderr: |
    ERROR permission denied
a/0$ relation-get -r 99 - b/0:
  exit: 2
  stderr: |
    ERROR invalid value "99" for option -r: relation not found
a/0$ relation-set:
  exit: 2
  stderr: |
    ERROR no relation id specified
a/0$ relation-set -r $R:
  exit: 0
a/0$ relation-set -r $R novalue:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "novalue"
a/0$ relation-set -r $R =x:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "=x"
a/0$ relation-set -r $R k=1 k=2:
  exit: 2
  stderr: |
    ERROR key "k" specified more than once
a/0$ relation-set -r $R 'a.b=$c' 'sp ace=x y' n=1 ml=l1$'\n'l2 t=true e=a=b; relation-get -r $R - a/0:
  exit: 0
  stdout: |
    a.b: $c
    e: a=b
    egress-subnets: <address0>/32
    from: a/0
    ingress-address: <address0>
    ml: |-
      l1
      l2
    "n": "1"
    private-address: <address0>
    sp ace: x y
    t: "true"
a/0$ relation-set -r $R a.b= 'sp ace=' n= ml= t= e=; relation-get -r $R - a/0:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    from: a/0
    ingress-address: <address0>
    private-address: <address0>
'a/0$ echo ''{"k": 1, "f": 1.50, "b": true, "z": null}'' | relation-set -r $R --file - k=2':
  exit: 0
a/0$ relation-get -r $R - a/0 --format json; relation-set -r $R k= f= b=:
  exit: 0
  stdout: |
    {"b":"true","egress-subnets":"<address0>/32","f":"1.50","from":"a/0","ingress-address":"<address0>","k":"2","private-address":"<address0>"}
'a/0$ echo ''{"k": {"x": 1}}'' | relation-set -r $R --file -':
  exit: 1
  stderr: |
    ERROR yaml: unmarshal errors:
      line 1: cannot unmarshal !!map into string
a/0$ relation-set -r $R --file - </dev/null:
  exit: 0
a/0$ relation-set -r $R --file /nope:
  exit: 1
  stderr: |
    ERROR open /nope: no such file or directory
a/0$ relation-set -r $R --format json k=:
  exit: 0
  stderr: --format flag deprecated for command "relation-set"
a/0$ is-leader; is-leader --format json; is-leader --format yaml:
  exit: 0
  stdout: |
    True
    true
    true
a/0$ is-leader extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
a/0$ relation-list -r $C; relation-list -r $C --app:
  exit: 0
  stdout: |
    a/1
    a
a/0$ relation-get -r $R - a/0; relation-get -r $R - a/1:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    from: a/0
    ingress-address: <address0>
    private-address: <address0>
    egress-subnets: <address0>/32
    from: a/1
    ingress-address: <address0>
    private-address: <address0>
a/0$ relation-get -r $R from a/0; relation-get -r $R from a/1 --format json:
  exit: 0
  stdout: |
    a/0
    "a/1"
a/0$ relation-get -r $C - a/0; relation-get -r $C - a/1:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    ingress-address: <address0>
    private-address: <address0>
    egress-subnets: <address0>/32
    ingress-address: <address0>
    private-address: <address0>
a/0$ relation-get -r $R --app - a:
  exit: 0
  stdout: |
    {}
a/0$ relation-get -r $C --app - a:
  exit: 0
  stdout: |
    {}
a/0$ relation-set -r $R --app shared=1 && relation-get -r $R --app - a:
  exit: 0
  stdout: |
    shared: "1"
a/0$ goal-state:
  exit: 0
  stdout: |
    units:
      a/0:
        status: active
        since: <date> <time>Z
      a/1:
        status: active
        since: <date> <time>Z
    relations:
      db:
        b:
          status: joined
          since: <date> <time>Z
        b/0:
          status: active
          since: <date> <time>Z
      juju-info:
        sub:
          status: joined
          since: <date> <time>Z
        sub/0:
          status: active
          since: <date> <time>Z
a/0$ goal-state --format json:
  exit: 0
  stdout: |
    {"units":{"a/0":{"status":"active","since":"<date> <time>Z"},"a/1":{"status":"active","since":"<date> <time>Z"}},"relations":{"db":{"b":{"status":"joined","since":"<date> <time>Z"},"b/0":{"status":"active","since":"<date> <time>Z"}},"juju-info":{"sub":{"status":"joined","since":"<date> <time>Z"},"sub/0":{"status":"active","since":"<date> <time>Z"}}}}
a/0$ status-set --application=true active all-well:
  exit: 0
a/0$ status-get --application:
  exit: 0
  stdout: |
    active
a/0$ status-get --application --format json:
  exit: 0
  stdout: |
    {"application-status":{"status":"active","units":{"a/0":{"status":"active"},"a/1":{"status":"active"}}}}
a/0$ status-get --application --include-data:
  exit: 0
  stdout: |
    application-status:
      message: all-well
      status: active
      status-data: {}
      units:
        a/0:
          message: ready
          status: active
          status-data: {}
        a/1:
          message: ready
          status: active
          status-data: {}
a/0$ leader-get; leader-get --format json:
  exit: 0
  stdout: |
    {}
    {}
a/0$ leader-set:
  exit: 0
a/0$ leader-set k=v n=1 && leader-get && leader-get k && leader-get - --format json:
  exit: 0
  stdout: |
    k: v
    "n": "1"
    v
    {"k":"v","n":"1"}
a/0$ storage-list; storage-list data --format json; storage-list --format yaml:
  exit: 0
  stdout: |
    data/0
    ["data/0"]
    - data/0
a/0$ storage-get -s data/0:
  exit: 0
  stdout: |
    kind: filesystem
    location: /var/lib/juju/storage/data/0
a/0$ unit-get private-address; unit-get public-address --format json:
  exit: 0
  stdout: |
    <address0>
    "<address0>"
a/0$ unit-get nope:
  exit: 2
  stderr: |
    ERROR unknown setting "nope"
a/0$ unit-get:
  exit: 2
  stderr: |
    ERROR no setting specified
a/0$ network-get db:
  exit: 0
  stdout: |
    bind-addresses:
    - mac-address: <mac>
      interface-name: eth0
      addresses:
      - hostname: ""
        value: <address0>
        cidr: <subnet>
        address: <address0>
      macaddress: <mac>
      interfacename: eth0
    egress-subnets:
    - <address0>/32
    ingress-addresses:
    - <address0>
a/0$ network-get db --format json; network-get extra --format json:
  exit: 0
  stdout: |
    {"bind-addresses":[{"mac-address":"<mac>","interface-name":"eth0","addresses":[{"hostname":"","value":"<address0>","cidr":"<subnet>"}]}],"egress-subnets":["<address0>/32"],"ingress-addresses":["<address0>"]}
    {"bind-addresses":[{"mac-address":"<mac>","interface-name":"eth0","addresses":[{"hostname":"","value":"<address0>","cidr":"<subnet>"}]}],"egress-subnets":["<address0>/32"],"ingress-addresses":["<address0>"]}
a/0$ network-get juju-info --format json; network-get db -r $R --format json:
  exit: 0
  stdout: |
    {"bind-addresses":[{"mac-address":"<mac>","interface-name":"eth0","addresses":[{"hostname":"","value":"<address0>","cidr":"<subnet>"}]}],"egress-subnets":["<address0>/32"],"ingress-addresses":["<address0>"]}
    {"bind-addresses":[{"mac-address":"<mac>","interface-name":"eth0","addresses":[{"hostname":"","value":"<address0>","cidr":"<subnet>"}]}],"egress-subnets":["<address0>/32"],"ingress-addresses":["<address0>"]}
a/0$ network-get db --bind-address; network-get db --ingress-address --format json:
  exit: 0
  stdout: |
    <address0>
    "<address0>"
a/0$ network-get db --egress-subnets; network-get db --egress-subnets --format yaml:
  exit: 0
  stdout: |
    <address0>/32
    - <address0>/32
a/0$ network-get db --bind-address --ingress-address --egress-subnets:
  exit: 0
  stdout: |
    bind-address: <address0>
    egress-subnets:
    - <address0>/32
    ingress-address: <address0>
a/0$ network-get db --primary-address:
  exit: 0
  stdout: |
    <address0>
a/0$ network-get db --primary-address --bind-address:
  exit: 1
  stderr: |
    ERROR --primary-address must be the only flag specified
a/0$ network-get db -r 99:
  exit: 2
  stderr: |
    ERROR invalid value "99" for option -r: relation not found
a/0$ network-get nope:
  exit: 1
  stderr: |
    ERROR no network config found for binding "nope"
a/0$ network-get '':
  exit: 2
  stderr: |
    ERROR no binding name specified
a/0$ network-get:
  exit: 2
  stderr: |
    ERROR no arguments specified
a/0$ status-get; status-get --format json; status-get --format yaml:
  exit: 0
  stdout: |
    active
    {"status":"active"}
    status: active
a/0$ status-get --include-data; status-get --include-data --format json:
  exit: 0
  stdout: |
    message: ready
    status: active
    status-data: {}
    {"message":"ready","status":"active","status-data":{}}
a/0$ status-get extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
a/0$ status-set error x:
  exit: 2
  stderr: |
    ERROR invalid status "error", expected one of [maintenance blocked waiting active]
a/0$ status-set unknown:
  exit: 2
  stderr: |
    ERROR invalid status "unknown", expected one of [maintenance blocked waiting active]
a/0$ status-set:
  exit: 2
  stderr: |
    ERROR invalid args, require <status> [message]
a/0$ status-set active a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
a/0$ status-set blocked; status-get --include-data:
  exit: 0
  stdout: |
    message: ready
    status: active
    status-data: {}
a/0$ status-set --application=False active ready:
  exit: 0
a/0$ application-version-set 1.2.3:
  exit: 0
a/0$ application-version-set:
  exit: 2
  stderr: |
    ERROR no version specified
a/0$ leader-get nope; leader-get nope --format json:
  exit: 0
  stdout: |
    null
a/0$ leader-get a=b:
  exit: 2
  stderr: |
    ERROR invalid key "a=b"
a/0$ leader-set x:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "x"
a/0$ juju-log:
  exit: 2
  stderr: |
    ERROR no message specified
a/0$ juju-log -l NOPE x; juju-log --debug x; juju-log -l warn x; juju-log -- -x:
  exit: 0
a/0$ juju-log --format json x:
  exit: 0
  stderr: --format flag deprecated for command "juju-log"
'a/0$ R=$(relation-ids db); C=$(relation-ids cluster) #2':
  exit: 0
a/0$ opened-ports; opened-ports --format json; opened-ports --format yaml:
  exit: 0
  stdout: |
    []
    []
a/0$ open-port 80; open-port 53/UDP; open-port 1000-1010/tcp; open-port icmp; opened-ports:
  exit: 0
  stdout: |
    icmp
    80/tcp
    1000-1010/tcp
    53/udp
a/0$ open-port --endpoints db,cluster 8080; opened-ports --endpoints; opened-ports --format json:
  exit: 0
  stdout: |
    icmp (*)
    80/tcp (*)
    1000-1010/tcp (*)
    8080/tcp (cluster, db)
    53/udp (*)
    ["icmp","80/tcp","1000-1010/tcp","8080/tcp","53/udp"]
a/0$ open-port 1005:
  exit: 1
  stderr: |
    ERROR cannot open 1005/tcp (unit "a/0"): port range conflicts with 1000-1010/tcp (unit "a/0") requested earlier
a/0$ open-port 70000:
  exit: 2
  stderr: |
    ERROR port range bounds must be between 0 and 65535, got 70000-70000
a/0$ open-port 90-80:
  exit: 2
  stderr: |
    ERROR invalid port range 90-80/tcp
a/0$ open-port 80/sctp:
  exit: 2
  stderr: |
    ERROR invalid protocol "sctp", expected "tcp", "udp", or "icmp"
a/0$ open-port 80/icmp:
  exit: 2
  stderr: |
    ERROR protocol "icmp" doesn't support any ports; got "80"
a/0$ open-port http:
  exit: 2
  stderr: |
    ERROR invalid port "http": strconv.Atoi: parsing "http": invalid syntax
a/0$ open-port:
  exit: 2
  stderr: |
    ERROR no port or range specified
a/0$ open-port 81 82:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["82"]
a/0$ open-port --format json 80:
  exit: 0
  stderr: --format flag deprecated for command "open-port"
a/0$ close-port 9999:
  exit: 0
a/0$ state-get:
  exit: 0
  stdout: |
    {}
a/0$ state-get --format json:
  exit: 0
  stdout: |
    null
a/0$ state-get --format yaml:
  exit: 0
  stdout: |
    {}
a/0$ state-get nope; state-get nope --format json:
  exit: 0
  stdout: |
    ""
a/0$ state-get --strict nope:
  exit: 1
  stderr: |
    ERROR "nope" not found
a/0$ state-set a=1 b=; state-get; state-get --format json; state-get a:
  exit: 0
  stdout: |
    a: "1"
    b: ""
    {"a":"1","b":""}
    1
'a/0$ echo ''c: [1]'' | state-set --file -':
  exit: 1
  stderr: |
    ERROR yaml: unmarshal errors:
      line 1: cannot unmarshal !!seq into string
'a/0$ echo ''c: 3'' | state-set --file - d=4; state-get -':
  exit: 0
  stdout: |
    a: "1"
    b: ""
    c: "3"
    d: "4"
a/0$ state-set x:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "x"
a/0$ state-delete nope; state-delete; state-delete a; state-get:
  exit: 0
  stdout: |
    b: ""
    c: "3"
    d: "4"
a/0$ state-delete a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
a/0$ storage-list nope; storage-list nope --format json:
  exit: 0
  stdout: |
    []
a/0$ storage-get:
  exit: 2
  stderr: |
    ERROR no storage instance specified
a/0$ storage-get -s data/0 --format json; storage-get -s data/0 kind:
  exit: 0
  stdout: |
    {"kind":"filesystem","location":"/var/lib/juju/storage/data/0"}
    filesystem
a/0$ storage-get -s data/0 nope:
  exit: 1
  stderr: |
    ERROR invalid storage attribute "nope"
a/0$ storage-get -s data/99:
  exit: 2
  stderr: |
    ERROR invalid value "data/99" for option -s: storage attachment data/99:a/0 not found
a/0$ storage-get -s data:
  exit: 2
  stderr: |
    ERROR invalid value "data" for option -s: invalid storage ID "data"
a/0$ storage-add:
  exit: 2
  stderr: |
    ERROR storage add requires a storage directive
a/0$ storage-add data=0:
  exit: 2
  stderr: |
    ERROR cannot parse constraints for storage "data": cannot parse count: count must be greater than zero, got "0"
a/0$ storage-add data=10G:
  exit: 2
  stderr: |
    ERROR only count can be specified for "data"
a/0$ resource-get blob; echo; cat "$(resource-get blob)":
  exit: 0
  stdout: |
    /var/lib/juju/agents/unit-a-0/resources/blob.txt
    content
a/0$ resource-get nope:
  exit: 1
  stderr: |
    ERROR could not download resource: HTTP request failed: Get https://<controller-address>:17070/model/<uuid>/units/unit-a-0/resources/nope: resource#a/nope not found
a/0$ resource-get:
  exit: 2
  stderr: |
    ERROR missing required resource name
a/0$ credential-get:
  exit: 1
  stderr: |
    ERROR cannot access cloud credentials: permission denied
a/0$ add-metric a=1:
  exit: 1
  stderr: |
    ERROR cannot record metric: metrics not allowed in this context
a/0$ add-metric:
  exit: 2
  stderr: |
    ERROR no metrics specified
a/0$ payload-register docker:
  exit: 2
  stderr: |
    ERROR missing required arguments
a/0$ payload-register docker nope 1:
  exit: 1
  stderr: |
    ERROR payload "nope" not found in metadata.yaml
a/0$ payload-register kvm work 1:
  exit: 1
  stderr: |
    ERROR incorrect type "kvm" for payload "work", expected "docker"
a/0$ payload-register docker work 1; payload-status-set work 1 stopping:
  exit: 0
a/0$ payload-status-set work 1 asleep:
  exit: 1
  stderr: |
    ERROR status "asleep" not supported; expected one of ["running", "starting", "stopped", "stopping"]
a/0$ payload-unregister work 1:
  exit: 0
a/1$ R=$(relation-ids db); C=$(relation-ids cluster):
  exit: 0
a/1$ is-leader; is-leader --format json; is-leader --format yaml:
  exit: 0
  stdout: |
    False
    false
    false
a/1$ is-leader extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
a/1$ relation-list -r $C; relation-list -r $C --app:
  exit: 0
  stdout: |
    a/0
    a
a/1$ relation-get -r $R - a/0; relation-get -r $R - a/1:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    from: a/0
    ingress-address: <address0>
    private-address: <address0>
    egress-subnets: <address0>/32
    from: a/1
    ingress-address: <address0>
    private-address: <address0>
a/1$ relation-get -r $R from a/0; relation-get -r $R from a/1 --format json:
  exit: 0
  stdout: |
    a/0
    "a/1"
a/1$ relation-get -r $C - a/0; relation-get -r $C - a/1:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    ingress-address: <address0>
    private-address: <address0>
    egress-subnets: <address0>/32
    ingress-address: <address0>
    private-address: <address0>
a/1$ relation-get -r $R --app - a:
  exit: 1
  stderr: |
    ERROR permission denied
a/1$ relation-get -r $C --app - a:
  exit: 0
  stdout: |
    {}
a/1$ relation-set -r $R --app shared=1 && relation-get -r $R --app - a:
  exit: 1
  stderr: |
    ERROR cannot write relation settings
a/1$ goal-state:
  exit: 0
  stdout: |
    units:
      a/0:
        status: active
        since: <date> <time>Z
      a/1:
        status: active
        since: <date> <time>Z
    relations:
      db:
        b:
          status: joined
          since: <date> <time>Z
        b/0:
          status: active
          since: <date> <time>Z
      juju-info:
        sub:
          status: joined
          since: <date> <time>Z
        sub/1:
          status: active
          since: <date> <time>Z
a/1$ goal-state --format json:
  exit: 0
  stdout: |
    {"units":{"a/0":{"status":"active","since":"<date> <time>Z"},"a/1":{"status":"active","since":"<date> <time>Z"}},"relations":{"db":{"b":{"status":"joined","since":"<date> <time>Z"},"b/0":{"status":"active","since":"<date> <time>Z"}},"juju-info":{"sub":{"status":"joined","since":"<date> <time>Z"},"sub/1":{"status":"active","since":"<date> <time>Z"}}}}
a/1$ status-set --application=true active all-well:
  exit: 1
  stderr: |
    ERROR this unit is not the leader
a/1$ status-get --application:
  exit: 1
  stderr: |
    ERROR finding application status: this unit is not the leader
a/1$ status-get --application --format json:
  exit: 1
  stderr: |
    ERROR finding application status: this unit is not the leader
a/1$ status-get --application --include-data:
  exit: 1
  stderr: |
    ERROR finding application status: this unit is not the leader
a/1$ leader-get; leader-get --format json:
  exit: 0
  stdout: |
    k: v
    "n": "1"
    {"k":"v","n":"1"}
a/1$ leader-set:
  exit: 1
  stderr: |
    ERROR cannot write leadership settings: cannot write settings: not the leader
a/1$ leader-set k=v n=1 && leader-get && leader-get k && leader-get - --format json:
  exit: 1
  stderr: |
    ERROR cannot write leadership settings: cannot write settings: not the leader
a/1$ storage-list; storage-list data --format json; storage-list --format yaml:
  exit: 0
  stdout: |
    data/1
    ["data/1"]
    - data/1
a/1$ storage-get -s data/0:
  exit: 2
  stderr: |
    ERROR invalid value "data/0" for option -s: storage attachment data/0:a/1 not found
a/1$ open-port 80:
  exit: 1
  stderr: |
    ERROR cannot open 80/tcp (unit "a/1"): port range conflicts with 80/tcp (unit "a/0")
a/1$ open-port 1005-1020:
  exit: 1
  stderr: |
    ERROR cannot open 1005-1020/tcp (unit "a/1"): port range conflicts with 1000-1010/tcp (unit "a/0")
a/1$ close-port 80:
  exit: 1
  stderr: |
    ERROR cannot close 80/tcp (unit "a/1"): port range conflicts with 80/tcp (unit "a/0")
sub/0$ goal-state:
  exit: 0
  stdout: |
    units: {}
    relations:
      host:
        a:
          status: joined
          since: <date> <time>Z
        a/0:
          status: active
          since: <date> <time>Z
        a/1:
          status: active
          since: <date> <time>Z
sub/0$ relation-get -r $(relation-ids host) - sub/1:
  exit: 1
  stderr: |
    ERROR cannot read settings for unit "sub/1" in relation "sub:host a:juju-info": unit "sub/1": settings not found
ports again$ R=$(relation-ids db); C=$(relation-ids cluster):
  exit: 0
ports again$ open-port 1005:
  exit: 1
  stderr: |
    ERROR cannot open 1005/tcp (unit "a/0"): port range conflicts with 1000-1010/tcp (unit "a/0")
ports again$ close-port 1005:
  exit: 1
  stderr: |
    ERROR cannot close 1005/tcp (unit "a/0"): port range conflicts with 1000-1010/tcp (unit "a/0")
ports again$ close-port 80 --endpoints db; close-port icmp; close-port 8080 --endpoints db:
  exit: 0
committed$ opened-ports --endpoints:
  exit: 0
  stdout: |
    80/tcp (backend, cluster, extra)
    1000-1010/tcp (*)
    8080/tcp (cluster)
    53/udp (*)
committed$ state-get:
  exit: 0
  stdout: |
    b: ""
    c: "3"
    d: "4"
bad ports$ open-port 0:
  exit: 0
bad ports$ open-port --endpoints nope 81:
  exit: 0
bad ports$ config-get --format smart num:
  exit: 0
  stdout: |
    42
changed$ R=$(relation-ids db); C=$(relation-ids cluster):
  exit: 0
changed$ relation-ids; relation-list; relation-list --app:
  exit: 0
  stdout: |
    db:2
    b/0
    b
changed$ relation-get; relation-get from; relation-get --app:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    from: b/0
    ingress-address: <address0>
    private-address: <address0>
    round: "1"
    b/0
    {}
changed$ relation-get - a/1:
  exit: 0
  stdout: |
    egress-subnets: <address0>/32
    from: a/1
    ingress-address: <address0>
    private-address: <address0>
changed$ network-get db --ingress-address:
  exit: 0
  stdout: |
    <address0>
changed$ action-get:
  exit: 1
  stderr: |
    ERROR not running an action
changed$ action-set a=b:
  exit: 1
  stderr: |
    ERROR not running an action
changed$ action-log x:
  exit: 1
  stderr: |
    ERROR not running an action
changed$ action-fail:
  exit: 1
  stderr: |
    ERROR not running an action
b in error$ goal-state:
  exit: 0
  stdout: |
    units:
      a/0:
        status: active
        since: <date> <time>Z
      a/1:
        status: active
        since: <date> <time>Z
    relations:
      db:
        b:
          status: joined
          since: <date> <time>Z
        b/0:
          status: error
          since: <date> <time>Z
      juju-info:
        sub:
          status: joined
          since: <date> <time>Z
        sub/0:
          status: active
          since: <date> <time>Z
b in error$ credential-get:
  exit: 0
  stdout: |
    type: manual
    name: manual
    region: ""
    endpoint: root@<controller-address>
    identityendpoint: ""
    storageendpoint: ""
    credential:
      authtype: empty
      attributes: {}
      redacted: []
    cacertificates: []
    skiptlsverify: false
    iscontrollercloud: true
b in error$ config-get big:
  exit: 0
  stdout: |
    1e+07
b in error$ network-get db --egress-subnets:
  exit: 0
  stdout: |
    <subnet>
in error$ goal-state:
  exit: 0
  stdout: |
    units:
      b/0:
        status: active
        since: <date> <time>Z
    relations:
      backend:
        a:
          status: joined
          since: <date> <time>Z
        a/0:
          status: active
          since: <date> <time>Z
        a/1:
          status: active
          since: <date> <time>Z
in error$ status-get:
  exit: 0
  stdout: |
    active
departed$ relation-list:
  exit: 0
departed$ relation-get from b/0:
  exit: 0
  stdout: |
    b/0
departed$ relation-get from a/0:
  exit: 0
  stdout: |
    a/0
departed$ goal-state:
  exit: 0
  stdout: |
    units:
      a/0:
        status: active
        since: <date> <time>Z
      a/1:
        status: active
        since: <date> <time>Z
    relations:
      db:
        b:
          status: joined
          since: <date> <time>Z
        b/0:
          status: active
          since: <date> <time>Z
      juju-info:
        sub:
          status: joined
          since: <date> <time>Z
        sub/0:
          status: active
          since: <date> <time>Z
stop$ goal-state:
  exit: 0
  stdout: |
    units:
      b/0:
        status: dying
        since: <date> <time>Z
    relations: {}
stop$ relation-ids cluster:
  exit: 0
stop$ storage-list:
  exit: 0
stop$ is-leader:
  exit: 0
  stdout: |
    True
