deploy ./web.charm --to 0 --resource blob=./blob --channel stable --bind alpha:
  exit: 0
  stderr: |
    Located local charm "web", revision 0
    Deploying "web" from local charm "web", revision 0 on ubuntu@22.04/stable
deploy ./user.charm --to 0 --bind 'site=alpha' --constraints mem=1G:
  exit: 0
  stderr: |
    Located local charm "user", revision 0
    Deploying "user" from local charm "user", revision 0 on ubuntu@22.04/stable
deploy local:user-0 second --to 0 --series jammy:
  exit: 0
  stderr: |
    WARNING series flag is deprecated, use --base instead
    Located local charm "user", revision 0
    Deploying "second" from local charm "user", revision 0 on ubuntu@22.04/stable
deploy ./side.charm:
  exit: 0
  stderr: |
    Located local charm "side", revision 0
    Deploying "side" from local charm "side", revision 0 on ubuntu@22.04/stable
web:
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
  version: v1.2
constraints web:
  exit: 0
  stdout: |
    arch=amd64
constraints user:
  exit: 0
  stdout: |
    arch=amd64 mem=1024M
constraints side:
  exit: 1
  stderr: |
    ERROR unable to get constraints for "side": constraints do not apply to subordinate applications
set-constraints user cores=1:
  exit: 0
'constraints user #2':
  exit: 0
  stdout: |
    cores=1
set-constraints user arch=arm64:
  exit: 1
  stderr: |
    ERROR invalid constraint value: arch=arm64
    valid values are: [amd64]
config web:
  exit: 0
  stdout: |
    application: web
    application-config:
      trust:
        default: false
        description: <trust>
        source: default
        type: bool
        value: false
    charm: web
    settings:
      bare:
        description: ""
        source: unset
        type: int
      count:
        default: 1
        description: A number
        source: default
        type: int
        value: 1
      flag:
        default: false
        description: A flag
        source: default
        type: boolean
        value: false
      key:
        description: A secret
        source: unset
        type: secret
      ratio:
        default: 0.5
        description: A ratio
        source: default
        type: float
        value: 0.5
      text:
        default: hi
        description: |
          Some text.
          On two lines.
        source: default
        type: string
        value: hi
      unset:
        description: Nothing
        source: unset
        type: string
config web --format json:
  exit: 0
  stdout: |
    {"application":"web","application-config":{"trust":{"default":false,"description":"<trust>","source":"default","type":"bool","value":false}},"charm":"web","settings":{"bare":{"description":"","source":"unset","type":"int"},"count":{"default":1,"description":"A number","source":"default","type":"int","value":1},"flag":{"default":false,"description":"A flag","source":"default","type":"boolean","value":false},"key":{"description":"A secret","source":"unset","type":"secret"},"ratio":{"default":0.5,"description":"A ratio","source":"default","type":"float","value":0.5},"text":{"default":"hi","description":"Some text.\nOn two lines.\n","source":"default","type":"string","value":"hi"},"unset":{"description":"Nothing","source":"unset","type":"string"}}}
config web --format yaml:
  exit: 0
  stdout: |
    application: web
    application-config:
      trust:
        default: false
        description: <trust>
        source: default
        type: bool
        value: false
    charm: web
    settings:
      bare:
        description: ""
        source: unset
        type: int
      count:
        default: 1
        description: A number
        source: default
        type: int
        value: 1
      flag:
        default: false
        description: A flag
        source: default
        type: boolean
        value: false
      key:
        description: A secret
        source: unset
        type: secret
      ratio:
        default: 0.5
        description: A ratio
        source: default
        type: float
        value: 0.5
      text:
        default: hi
        description: |
          Some text.
          On two lines.
        source: default
        type: string
        value: hi
      unset:
        description: Nothing
        source: unset
        type: string
config user:
  exit: 0
  stdout: |
    application: user
    application-config:
      trust:
        default: false
        description: <trust>
        source: default
        type: bool
        value: false
    charm: user
    settings: {}
config user --format json:
  exit: 0
  stdout: |
    {"application":"user","application-config":{"trust":{"default":false,"description":"<trust>","source":"default","type":"bool","value":false}},"charm":"user","settings":{}}
config user --format yaml:
  exit: 0
  stdout: |
    application: user
    application-config:
      trust:
        default: false
        description: <trust>
        source: default
        type: bool
        value: false
    charm: user
    settings: {}
config web text:
  exit: 0
  stdout: |
    hi
config web unset:
  exit: 0
  stdout: |2+

config web trust:
  exit: 0
  stdout: |
    false
config web text --format json:
  exit: 0
  stdout: |
    hi
config web count=3 ratio=2 flag=true text=:
  exit: 0
config web ratio:
  exit: 0
  stdout: |
    2
'config web text #2':
  exit: 0
  stdout: |2+

config web text=@value:
  exit: 0
'config web text #3':
  exit: 0
  stdout: |+
    one
    two

config web --file web.yaml:
  exit: 0
config web --reset text,flag:
  exit: 0
config web count=:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: option "count" expected int, got ""
config web count:
  exit: 0
  stdout: |
    7
'config web #2':
  exit: 0
  stdout: |
    application: web
    application-config:
      trust:
        default: false
        description: <trust>
        source: default
        type: bool
        value: false
    charm: web
    settings:
      bare:
        description: ""
        source: unset
        type: int
      count:
        default: 1
        description: A number
        source: user
        type: int
        value: 7
      flag:
        default: false
        description: A flag
        source: default
        type: boolean
        value: false
      key:
        description: A secret
        source: unset
        type: secret
      ratio:
        default: 0.5
        description: A ratio
        source: user
        type: float
        value: 2
      text:
        default: hi
        description: |
          Some text.
          On two lines.
        source: default
        type: string
        value: hi
      unset:
        description: Nothing
        source: unset
        type: string
'config ':
  exit: 2
  stderr: |
    ERROR no application name specified
config nope:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR application "nope" not found (not found)
config nope a=1:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR application "nope" not found
config Bad:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR "Bad" is not a valid application name
config web nope:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR key "nope" not found in "web" application config or charm settings.
config web nope=1:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: unknown option "nope"
config web count=x:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: option "count" expected int, got "x"
config web count=1.5:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: option "count" expected int, got "1.5"
config web ratio=x:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: option "ratio" expected float, got "x"
config web flag=maybe:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: option "flag" expected boolean, got "maybe"
config web trust=maybe:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: trust: expected bool, got string("maybe")
config web key=plain:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: invalid secret URI for option "key": secret URI "plain" not valid
config web --reset nope:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR updating application charm settings: unknown option "nope"
config web --reset count count=1:
  exit: 2
  stderr: |
    ERROR cannot set and reset key "count" simultaneously
config web --reset count=1:
  exit: 2
  stderr: |
    ERROR --reset accepts a comma delimited set of keys "a,b,c", received: "count=1"
config web --reset count text:
  exit: 2
  stderr: |
    ERROR cannot use --reset flag and get value simultaneously
config web count text:
  exit: 2
  stderr: |
    ERROR cannot specify multiple keys to get
config web count text=a:
  exit: 2
  stderr: |
    ERROR cannot get value and set key=value pairs simultaneously
config web count=1 count=2:
  exit: 2
  stderr: |
    ERROR key "count" specified more than once
config web =1:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "=1"
config web text=@missing:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR cannot read option from file "missing": stat <client>/home/missing: no such file or directory
config web --file missing.yaml:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR open <client>/home/missing.yaml: no such file or directory
config web --file flat.yaml:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: no settings found for "web"
config web --file wrong.yaml:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR parsing settings for application: option "count" expected int, got "many"
refresh web --path ./web.charm --bind alpha:
  exit: 0
  stderr: |
    Added local charm "web", revision 1, to the model
    adding endpoint "ring" to default space "alpha"
    no change to endpoint in space "alpha": site
'a lower limit: refresh web --path ./web.charm':
  exit: 1
  stderr: |
    Added local charm "web", revision 2, to the model
    ERROR updating charm config: cannot upgrade application "web" to charm "local:web-2": new charm version imposes a maximum relation limit of 1 for web:site which cannot be satisfied by the number of already established relations (2) (quota limit exceeded)
'a lower limit: refresh web --path ./web.charm --force-series':
  exit: 1
  stderr: |
    Added local charm "web", revision 3, to the model
    ERROR updating charm config: cannot upgrade application "web" to charm "local:web-3": new charm version imposes a maximum relation limit of 1 for web:site which cannot be satisfied by the number of already established relations (2) (quota limit exceeded)
'a lower limit: refresh web --path ./web.charm --force':
  exit: 0
  stderr: |
    Added local charm "web", revision 4, to the model
    no change to endpoint in space "alpha": site
'no endpoint: refresh web --path ./web.charm':
  exit: 1
  stderr: |
    Added local charm "web", revision 5, to the model
    ERROR updating charm config: cannot upgrade application "web" to charm "local:web-5": would break relation "user:site web:site"
'another base: refresh web --path ./web.charm':
  exit: 1
  stderr: |
    Added local charm "web", revision 6, to the model
    ERROR updating charm config: cannot upgrade application "web" to charm "local:web-6": base "ubuntu@22.04" not supported by charm, the charm supported bases are: ubuntu@24.04
'too new: refresh web --path ./web.charm':
  exit: 1
  stderr: |
    Added local charm "web", revision 7, to the model
    ERROR Charm cannot be deployed because:
      - charm requires Juju version >= 9.0.0, model has version <version>
     (not supported)
'subordinate: refresh web --path ./web.charm':
  exit: 1
  stderr: |
    Added local charm "web", revision 8, to the model
    ERROR updating charm config: cannot upgrade application "web" to charm "local:web-8": cannot change an application's subordinacy
'refresh ':
  exit: 2
  stderr: |
    ERROR no application specified
refresh web:
  exit: 1
  stderr: |
    ERROR refreshing a local charm requires either --path or --switch
refresh nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found
refresh Bad:
  exit: 2
  stderr: |
    ERROR invalid application name "Bad"
refresh web extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
refresh web --path ./user.charm:
  exit: 1
  stderr: |
    ERROR cannot refresh "web" to "user"
refresh web --path ./missing:
  exit: 1
  stderr: |
    ERROR "./missing": file does not exist
refresh web --path ./web.charm --switch web:
  exit: 2
  stderr: |
    ERROR --switch and --path are mutually exclusive
refresh web --path ./web.charm --revision 1:
  exit: 2
  stderr: |
    ERROR --path and --revision are mutually exclusive
refresh web --path ./web.charm --bind nowhere:
  exit: 1
  stderr: |
    ERROR space "nowhere" not found
refresh web --path ./web.charm --bind nope=alpha:
  exit: 1
  stderr: |
    Added local charm "web", revision 9, to the model
    ERROR endpoint "nope" not found
refresh web --path ./web.charm --config nope=1:
  exit: 1
  stderr: |
    Added local charm "web", revision 10, to the model
    ERROR parsing config settings: unknown option "nope"
refresh web --path ./web.charm --resource nope=./blob:
  exit: 0
  stderr: |
    Added local charm "web", revision 11, to the model
    no change to endpoint in space "alpha": site
refresh web --path ./web.charm --config count=9 --trust:
  exit: 0
  stderr: |
    Added local charm "web", revision 12, to the model
    no change to endpoint in space "alpha": site
refresh web --path ./web.charm --trust=false:
  exit: 0
  stderr: |
    Added local charm "web", revision 13, to the model
    no change to endpoint in space "alpha": site
'config web trust #2':
  exit: 0
  stdout: |
    false
'set-application-base ':
  exit: 2
  stderr: |
    ERROR application name and base required
set-application-base web:
  exit: 2
  stderr: |
    ERROR no base specified
set-application-base ubuntu@24.04:
  exit: 2
  stderr: |
    ERROR no application name
set-application-base Bad ubuntu@24.04:
  exit: 2
  stderr: |
    ERROR invalid application name "Bad"
set-application-base nope ubuntu@24.04:
  exit: 1
  stderr: |
    ERROR application "nope" not found
set-application-base web ubuntu@:
  exit: 1
  stderr: |
    ERROR empty channel not valid
set-application-base web nonesuch:
  exit: 1
  stderr: |
    WARNING series argument is deprecated, use base instead
    ERROR series "nonesuch" not valid
set-application-base side ubuntu@24.04:
  exit: 1
  stderr: |
    ERROR "side" is a subordinate application, update-series not supported
set-application-base user ubuntu@24.04:
  exit: 1
  stderr: |
    ERROR base "ubuntu@24.04" not supported by charm "user", supported bases are: ubuntu@22.04
set-application-base user jammy:
  exit: 0
  stderr: |
    WARNING series argument is deprecated, use base instead
    WARNING To ensure the correct charm binaries are installed when add-unit is next called, please first run `juju refresh` for this application and any related subordinates.
set-application-base web ubuntu@24.04:
  exit: 1
  stderr: |
    ERROR updating application base: base "ubuntu@24.04" not supported by charm, the charm supported bases are: ubuntu@22.04
'with no subordinate: set-application-base web ubuntu@24.04':
  exit: 0
  stderr: |
    WARNING To ensure the correct charm binaries are installed when add-unit is next called, please first run `juju refresh` for this application and any related subordinates.
the new base:
  base: '{''name'': ''ubuntu'', ''channel'': ''24.04''}'
'Application.UpdateApplicationBase {"args": [{"tag": {"tag": "application-user"}, "channel": "24.04", "force": true}]}':
  reply: '{"results": [{}]}'
'Application.UpdateApplicationBase {"args": [{"tag": {"tag": "application-user"}, "channel": "20.04"}]}':
  reply: '{"results": [{"error": {"code": "incompatible base", "message": "base \"ubuntu@20.04\" not supported by charm \"user\", supported bases are: ubuntu@22.04"}}]}'
'Application.UpdateApplicationBase {"args": [{"tag": {"tag": "application-user"}}]}':
  reply: '{"results": [{"error": {"code": "bad request", "message": "base missing from args"}}]}'
'deploy ':
  exit: 2
  stderr: |
    ERROR no charm or bundle specified
deploy user:
  exit: 1
  stderr: |
    ERROR The charm or bundle "user" is ambiguous.
    To deploy a local charm or bundle, run `juju deploy ./user`.
    To deploy a charm or bundle from CharmHub, run `juju deploy ch:user`.
deploy ./missing:
  exit: 1
  stderr: |
    ERROR no charm was found at "./missing"
deploy ./empty:
  exit: 1
  stderr: |
    ERROR charm or bundle at "./empty" not found
deploy ./junk.charm:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: the provided bundle has the following errors:
    at least one application must be specified
deploy local:nope-0:
  exit: 1
  stderr: |
    ERROR charm "local:nope-0" not found (not found)
deploy ./user.charm Bad:
  exit: 2
  stderr: |
    ERROR invalid application name "Bad", unexpected uppercase character
deploy ./user.charm a-1:
  exit: 2
  stderr: |
    ERROR invalid application name "a-1", unexpected number(s) found after last hyphen
deploy ./user.charm a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
deploy ./user.charm a -n 0:
  exit: 2
  stderr: |
    ERROR --num-units must be a positive integer
deploy ./user.charm a --base ubuntu:
  exit: 1
  stderr: |
    ERROR expected base string to contain os and channel separated by '@'
deploy ./user.charm a --base ubuntu@24.04 --to 0:
  exit: 1
  stderr: |
    ERROR base "ubuntu@24.04/stable" is not supported, supported bases are: ubuntu@22.04
deploy ./user.charm a --base ubuntu@22.04 --series jammy:
  exit: 2
  stderr: |
    ERROR --series and --base cannot be specified together
deploy ./user.charm a --series nonesuch:
  exit: 1
  stderr: |
    WARNING series flag is deprecated, use --base instead
    ERROR attempting to convert "nonesuch" to a base: series "nonesuch" not valid
deploy ./user.charm a --channel a/b/c/d:
  exit: 2
  stderr: |
    ERROR error in --channel: channel is malformed and has too many components "a/b/c/d"
deploy ./user.charm a --bind nowhere:
  exit: 1
  stderr: |
    ERROR space "nowhere" not found
deploy ./user.charm a --bind =alpha:
  exit: 1
  stderr: |
    ERROR --bind must be in the form '[<default-space>] [<endpoint-name>=<space> ...]'; found "=" without endpoint name. Use a lone space name to set the default.
deploy ./user.charm a --bind a=b=c:
  exit: 1
  stderr: |
    ERROR --bind must be in the form '[<default-space>] [<endpoint-name>=<space> ...]'; found multiple "=" in binding. Did you forget to space-separate the binding list?
deploy ./user.charm a --overlay x.yaml:
  exit: 1
  stderr: |
    ERROR options provided but not supported when deploying a charm: --overlay
deploy ./user.charm a --constraints nope=1:
  exit: 1
  stderr: |
    ERROR unknown constraint "nope"
deploy ./user.charm a --constraints mem=lots:
  exit: 1
  stderr: |
    ERROR bad "mem" constraint: must be a non-negative float with optional M/G/T/P suffix
deploy ./user.charm a --to 'x y':
  exit: 1
  stderr: |
    Located local charm "user", revision 1
    Deploying "a" from local charm "user", revision 1 on ubuntu@22.04/stable
    ERROR cannot add application "a": use "juju add-machine ssh:[user@]<host>" to provision machines
deploy ./user.charm --to 0:
  exit: 1
  stderr: |
    Located local charm "user", revision 2
    Deploying "user" from local charm "user", revision 2 on ubuntu@22.04/stable
    ERROR cannot add application "user": application already exists:
    deploy application using an alias name:
        juju deploy <application> <alias>
    or use remove-application to remove the existing one and try again.
deploy ./user.charm a --to 9:
  exit: 1
  stderr: |
    Located local charm "user", revision 3
    Deploying "a" from local charm "user", revision 3 on ubuntu@22.04/stable
    ERROR cannot deploy "a" to machine 9: machine 9 not found
deploy ./user.charm a --to 0 --bind nope=alpha:
  exit: 1
  stderr: |
    Located local charm "user", revision 4
    Deploying "a" from local charm "user", revision 4 on ubuntu@22.04/stable
    ERROR cannot add application "a": unknown endpoint "nope" not valid
deploy ./user.charm a --to 0 --config nope=1:
  exit: 1
  stderr: |
    Located local charm "user", revision 5
    Deploying "a" from local charm "user", revision 5 on ubuntu@22.04/stable
    ERROR unknown option "nope"
deploy ./user.charm a --to 0 --config missing.yaml:
  exit: 1
  stderr: |
    Located local charm "user", revision 6
    ERROR open <client>/home/missing.yaml: no such file or directory
deploy ./user.charm a --to 0 --resource nope=./blob:
  exit: 1
  stderr: |
    Located local charm "user", revision 7
    ERROR unrecognized resource "nope"
deploy ./user.charm a --to 0 --storage nope=1G:
  exit: 1
  stderr: |
    Located local charm "user", revision 8
    Deploying "a" from local charm "user", revision 8 on ubuntu@22.04/stable
    ERROR cannot add application "a": charm "user" has no store called "nope"
deploy ./user.charm a --to 0 --constraints arch=arm64:
  exit: 1
  stderr: |
    Located local charm "user", revision 9
    Deploying "a" from local charm "user", revision 9 on ubuntu@22.04/stable
    ERROR cannot add application "a": invalid constraint value: arch=arm64
    valid values are: [amd64]
deploy ./newer.charm --to 0:
  exit: 1
  stderr: |
    Located local charm "newer", revision 0
    Deploying "newer" from local charm "newer", revision 0 on ubuntu@24.04/stable
    ERROR cannot add application "newer": cannot deploy to machine 0: base does not match: unit has "ubuntu@24.04", machine has "ubuntu@22.04"
deploy ./side.charm a -n 2:
  exit: 1
  stderr: |
    Located local charm "side", revision 1
    ERROR cannot use --num-units or --to with subordinate application
deploy ./side.charm a --constraints mem=1G:
  exit: 1
  stderr: |
    Located local charm "side", revision 2
    ERROR cannot use --constraints with subordinate application
deploy ./assuming.charm --to 0:
  exit: 1
  stderr: |+
    Located local charm "assuming", revision 0
    Deploying "assuming" from local charm "assuming", revision 0 on ubuntu@22.04/stable
    ERROR Charm cannot be deployed because:
      - charm requires at least one of the following:
        - charm must be deployed on a Kubernetes cloud
        - charm requires Juju version >= 9.0.0, model has version <version>

deploy ./profiled.charm --to 0:
  exit: 1
  stderr: |
    ERROR invalid lxd-profile.yaml: contains config value "boot.autostart"
deploy ./future.charm --to 0:
  exit: 1
  stderr: |
    ERROR charm does not define any bases, not valid
deploy ./foreign.charm --to 0:
  exit: 0
  stderr: |
    Located local charm "foreign", revision 0
    Deploying "foreign" from local charm "foreign", revision 0 on ubuntu@22.04/stable
