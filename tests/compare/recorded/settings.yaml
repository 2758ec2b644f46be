model-config:
  exit: 0
  stdout: |
    Attribute                                   From        Value
    agent-metadata-url                          controller  file:///nowhere
    agent-stream                                default     released
    agent-version                               model       <version>
    apt-ftp-proxy                               default     ""
    apt-http-proxy                              default     ""
    apt-https-proxy                             default     ""
    apt-mirror                                  default     ""
    apt-no-proxy                                default     ""
    automatically-retry-hooks                   model       false
    backup-dir                                  default     ""
    charmhub-url                                model       http://<hub>
    cloudinit-userdata                          default     ""
    container-image-metadata-defaults-disabled  default     false
    container-image-metadata-url                controller  http://127.0.0.1:9
    container-image-stream                      default     released
    container-inherit-properties                default     ""
    container-networking-method                 model       local
    default-base                                default     ""
    default-series                              default     ""
    default-space                               default     ""
    development                                 default     false
    disable-network-management                  default     false
    disable-telemetry                           default     false
    egress-subnets                              default     ""
    enable-os-refresh-update                    model       false
    enable-os-upgrade                           model       false
    fan-config                                  default     ""
    firewall-mode                               default     instance
    ftp-proxy                                   default     ""
    http-proxy                                  default     ""
    https-proxy                                 default     ""
    ignore-machine-addresses                    default     false
    image-metadata-defaults-disabled            default     false
    image-metadata-url                          controller  file:///nowhere
    image-stream                                default     released
    juju-ftp-proxy                              default     ""
    juju-http-proxy                             default     ""
    juju-https-proxy                            default     ""
    juju-no-proxy                               default     127.0.0.1,localhost,::1
    logforward-enabled                          default     false
    logging-config                              model       <root>=INFO
    logging-output                              default     ""
    lxd-snap-channel                            default     5.0/stable
    max-action-results-age                      default     336h
    max-action-results-size                     default     5G
    max-status-history-age                      default     336h
    max-status-history-size                     default     5G
    mode                                        default     requires-prompts
    net-bond-reconfigure-delay                  default     17
    no-proxy                                    default     127.0.0.1,localhost,::1
    num-container-provision-workers             default     4
    num-provision-workers                       default     16
    provisioner-harvest-mode                    default     destroyed
    proxy-ssh                                   default     false
    resource-tags                               model       {}
    saas-ingress-allow                          default     0.0.0.0/0,::/0
    secret-backend                              default     auto
    snap-http-proxy                             default     ""
    snap-https-proxy                            default     ""
    snap-store-assertions                       default     ""
    snap-store-proxy                            default     ""
    snap-store-proxy-url                        default     ""
    ssh-allow                                   default     0.0.0.0/0,::/0
    ssl-hostname-verification                   default     true
    test-mode                                   default     false
    transmit-vendor-metrics                     default     true
    update-status-hook-interval                 controller  60m
model-config --format json:
  exit: 0
  stdout: |
    {"agent-metadata-url":{"Value":"file:///nowhere","Source":"controller"},"agent-stream":{"Value":"released","Source":"default"},"agent-version":{"Value":"<version>","Source":"model"},"apt-ftp-proxy":{"Value":"","Source":"default"},"apt-http-proxy":{"Value":"","Source":"default"},"apt-https-proxy":{"Value":"","Source":"default"},"apt-mirror":{"Value":"","Source":"default"},"apt-no-proxy":{"Value":"","Source":"default"},"automatically-retry-hooks":{"Value":false,"Source":"model"},"backup-dir":{"Value":"","Source":"default"},"charmhub-url":{"Value":"http://<hub>","Source":"model"},"cloudinit-userdata":{"Value":"","Source":"default"},"container-image-metadata-defaults-disabled":{"Value":false,"Source":"default"},"container-image-metadata-url":{"Value":"http://127.0.0.1:9","Source":"controller"},"container-image-stream":{"Value":"released","Source":"default"},"container-inherit-properties":{"Value":"","Source":"default"},"container-networking-method":{"Value":"local","Source":"model"},"default-base":{"Value":"","Source":"default"},"default-series":{"Value":"","Source":"default"},"default-space":{"Value":"","Source":"default"},"development":{"Value":false,"Source":"default"},"disable-network-management":{"Value":false,"Source":"default"},"disable-telemetry":{"Value":false,"Source":"default"},"egress-subnets":{"Value":"","Source":"default"},"enable-os-refresh-update":{"Value":false,"Source":"model"},"enable-os-upgrade":{"Value":false,"Source":"model"},"fan-config":{"Value":"","Source":"default"},"firewall-mode":{"Value":"instance","Source":"default"},"ftp-proxy":{"Value":"","Source":"default"},"http-proxy":{"Value":"","Source":"default"},"https-proxy":{"Value":"","Source":"default"},"ignore-machine-addresses":{"Value":false,"Source":"default"},"image-metadata-defaults-disabled":{"Value":false,"Source":"default"},"image-metadata-url":{"Value":"file:///nowhere","Source":"controller"},"image-stream":{"Value":"released","Source":"default"},"juju-ftp-proxy":{"Value":"","Source":"default"},"juju-http-proxy":{"Value":"","Source":"default"},"juju-https-proxy":{"Value":"","Source":"default"},"juju-no-proxy":{"Value":"127.0.0.1,localhost,::1","Source":"default"},"logforward-enabled":{"Value":false,"Source":"default"},"logging-config":{"Value":"\u003croot\u003e=INFO","Source":"model"},"logging-output":{"Value":"","Source":"default"},"lxd-snap-channel":{"Value":"5.0/stable","Source":"default"},"max-action-results-age":{"Value":"336h","Source":"default"},"max-action-results-size":{"Value":"5G","Source":"default"},"max-status-history-age":{"Value":"336h","Source":"default"},"max-status-history-size":{"Value":"5G","Source":"default"},"mode":{"Value":"requires-prompts","Source":"default"},"net-bond-reconfigure-delay":{"Value":17,"Source":"default"},"no-proxy":{"Value":"127.0.0.1,localhost,::1","Source":"default"},"num-container-provision-workers":{"Value":4,"Source":"default"},"num-provision-workers":{"Value":16,"Source":"default"},"provisioner-harvest-mode":{"Value":"destroyed","Source":"default"},"proxy-ssh":{"Value":false,"Source":"default"},"resource-tags":{"Value":{},"Source":"model"},"saas-ingress-allow":{"Value":"0.0.0.0/0,::/0","Source":"default"},"secret-backend":{"Value":"auto","Source":"default"},"snap-http-proxy":{"Value":"","Source":"default"},"snap-https-proxy":{"Value":"","Source":"default"},"snap-store-assertions":{"Value":"","Source":"default"},"snap-store-proxy":{"Value":"","Source":"default"},"snap-store-proxy-url":{"Value":"","Source":"default"},"ssh-allow":{"Value":"0.0.0.0/0,::/0","Source":"default"},"ssl-hostname-verification":{"Value":true,"Source":"default"},"test-mode":{"Value":false,"Source":"default"},"transmit-vendor-metrics":{"Value":true,"Source":"default"},"update-status-hook-interval":{"Value":"60m","Source":"controller"}}
model-config --format yaml:
  exit: 0
  stdout: |
    agent-metadata-url:
      value: file:///nowhere
      source: controller
    agent-stream:
      value: released
      source: default
    agent-version:
      value: <version>
      source: model
    apt-ftp-proxy:
      value: ""
      source: default
    apt-http-proxy:
      value: ""
      source: default
    apt-https-proxy:
      value: ""
      source: default
    apt-mirror:
      value: ""
      source: default
    apt-no-proxy:
      value: ""
      source: default
    automatically-retry-hooks:
      value: false
      source: model
    backup-dir:
      value: ""
      source: default
    charmhub-url:
      value: http://<hub>
      source: model
    cloudinit-userdata:
      value: ""
      source: default
    container-image-metadata-defaults-disabled:
      value: false
      source: default
    container-image-metadata-url:
      value: http://127.0.0.1:9
      source: controller
    container-image-stream:
      value: released
      source: default
    container-inherit-properties:
      value: ""
      source: default
    container-networking-method:
      value: local
      source: model
    default-base:
      value: ""
      source: default
    default-series:
      value: ""
      source: default
    default-space:
      value: ""
      source: default
    development:
      value: false
      source: default
    disable-network-management:
      value: false
      source: default
    disable-telemetry:
      value: false
      source: default
    egress-subnets:
      value: ""
      source: default
    enable-os-refresh-update:
      value: false
      source: model
    enable-os-upgrade:
      value: false
      source: model
    fan-config:
      value: ""
      source: default
    firewall-mode:
      value: instance
      source: default
    ftp-proxy:
      value: ""
      source: default
    http-proxy:
      value: ""
      source: default
    https-proxy:
      value: ""
      source: default
    ignore-machine-addresses:
      value: false
      source: default
    image-metadata-defaults-disabled:
      value: false
      source: default
    image-metadata-url:
      value: file:///nowhere
      source: controller
    image-stream:
      value: released
      source: default
    juju-ftp-proxy:
      value: ""
      source: default
    juju-http-proxy:
      value: ""
      source: default
    juju-https-proxy:
      value: ""
      source: default
    juju-no-proxy:
      value: 127.0.0.1,localhost,::1
      source: default
    logforward-enabled:
      value: false
      source: default
    logging-config:
      value: <root>=INFO
      source: model
    logging-output:
      value: ""
      source: default
    lxd-snap-channel:
      value: 5.0/stable
      source: default
    max-action-results-age:
      value: 336h
      source: default
    max-action-results-size:
      value: 5G
      source: default
    max-status-history-age:
      value: 336h
      source: default
    max-status-history-size:
      value: 5G
      source: default
    mode:
      value: requires-prompts
      source: default
    net-bond-reconfigure-delay:
      value: 17
      source: default
    no-proxy:
      value: 127.0.0.1,localhost,::1
      source: default
    num-container-provision-workers:
      value: 4
      source: default
    num-provision-workers:
      value: 16
      source: default
    provisioner-harvest-mode:
      value: destroyed
      source: default
    proxy-ssh:
      value: false
      source: default
    resource-tags:
      value: {}
      source: model
    saas-ingress-allow:
      value: 0.0.0.0/0,::/0
      source: default
    secret-backend:
      value: auto
      source: default
    snap-http-proxy:
      value: ""
      source: default
    snap-https-proxy:
      value: ""
      source: default
    snap-store-assertions:
      value: ""
      source: default
    snap-store-proxy:
      value: ""
      source: default
    snap-store-proxy-url:
      value: ""
      source: default
    ssh-allow:
      value: 0.0.0.0/0,::/0
      source: default
    ssl-hostname-verification:
      value: true
      source: default
    test-mode:
      value: false
      source: default
    transmit-vendor-metrics:
      value: true
      source: default
    update-status-hook-interval:
      value: 60m
      source: controller
model-config development:
  exit: 0
  stdout: |
    False
model-config development --format json:
  exit: 0
  stdout: |
    {"development":{"Value":false,"Source":"default"}}
model-config development --format yaml:
  exit: 0
  stdout: |
    development:
      value: false
      source: default
model-config num-provision-workers:
  exit: 0
  stdout: |
    16
model-config num-provision-workers --format json:
  exit: 0
  stdout: |
    {"num-provision-workers":{"Value":16,"Source":"default"}}
model-config num-provision-workers --format yaml:
  exit: 0
  stdout: |
    num-provision-workers:
      value: 16
      source: default
model-config resource-tags:
  exit: 0
  stdout: |
    {}
model-config resource-tags --format json:
  exit: 0
  stdout: |
    {"resource-tags":{"Value":{},"Source":"model"}}
model-config resource-tags --format yaml:
  exit: 0
  stdout: |
    resource-tags:
      value: {}
      source: model
model-config backup-dir:
  exit: 0
model-config backup-dir --format json:
  exit: 0
  stdout: |
    {"backup-dir":{"Value":"","Source":"default"}}
model-config backup-dir --format yaml:
  exit: 0
  stdout: |
    backup-dir:
      value: ""
      source: default
model-config no-proxy:
  exit: 0
  stdout: |
    127.0.0.1,localhost,::1
model-config no-proxy --format json:
  exit: 0
  stdout: |
    {"no-proxy":{"Value":"127.0.0.1,localhost,::1","Source":"default"}}
model-config no-proxy --format yaml:
  exit: 0
  stdout: |
    no-proxy:
      value: 127.0.0.1,localhost,::1
      source: default
model-config development=maybe:
  exit: 1
  stderr: |
    ERROR development: expected bool, got string("maybe")
model-config net-bond-reconfigure-delay=soon:
  exit: 1
  stderr: |
    ERROR net-bond-reconfigure-delay: expected number, got string("soon")
model-config num-provision-workers=101:
  exit: 1
  stderr: |
    ERROR num-provision-workers: must be less than 100
model-config num-container-provision-workers=26:
  exit: 1
  stderr: |
    ERROR num-container-provision-workers: must be less than 25
model-config provisioner-harvest-mode=some:
  exit: 1
  stderr: |
    ERROR provisioner-harvest-mode: expected one of [all none unknown destroyed], got "some"
model-config firewall-mode=global:
  exit: 1
  stderr: |
    ERROR cannot change firewall-mode from "instance" to "global"
model-config firewall-mode=odd:
  exit: 1
  stderr: |
    ERROR firewall-mode: expected one of [instance global none], got "odd"
model-config max-status-history-age=soon:
  exit: 1
  stderr: |
    ERROR invalid max status history age in model configuration: time: invalid duration "soon"
model-config max-status-history-size=big:
  exit: 1
  stderr: |
    ERROR invalid max status history size in model configuration: expected a non-negative number, got "big"
model-config max-action-results-age=5:
  exit: 1
  stderr: |
    ERROR invalid max action age in model configuration: time: missing unit in duration "5"
model-config max-action-results-size=-1:
  exit: 1
  stderr: |
    ERROR invalid max action size in model configuration: expected a non-negative number, got "-1"
model-config update-status-hook-interval=soon:
  exit: 1
  stderr: |
    ERROR invalid update status hook interval in model configuration: time: invalid duration "soon"
model-config egress-subnets=10.0.0.1:
  exit: 1
  stderr: |
    ERROR invalid egress subnet: 10.0.0.1: invalid CIDR address: 10.0.0.1
model-config egress-subnets=0.0.0.0/0:
  exit: 1
  stderr: |
    ERROR CIDR "0.0.0.0/0" not allowed
model-config ssh-allow=here:
  exit: 1
  stderr: |
    ERROR cidr "here" not valid (not valid)
model-config saas-ingress-allow=:
  exit: 1
  stderr: |
    ERROR empty cidrs not valid (not valid)
model-config fan-config=wide:
  exit: 1
  stderr: |
    ERROR invalid FAN config entry: wide
model-config container-networking-method=odd:
  exit: 1
  stderr: |
    ERROR Invalid value for container-networking-method - odd
model-config container-networking-method=fan:
  exit: 1
  stderr: |
    ERROR container-networking-method cannot be set to 'fan' without fan-config set
model-config container-inherit-properties=ca-certs,odd:
  exit: 1
  stderr: |
    ERROR container-inherit-properties: odd not allowed
model-config logging-output=paper:
  exit: 1
  stderr: |
    ERROR logging-output "paper" not valid (not valid)
model-config logging-config=unit=LOUD:
  exit: 1
  stderr: |
    ERROR unknown severity level "LOUD"
model-config resource-tags=a:
  exit: 1
  stderr: |
    ERROR resource-tags: expected "key=value", got "a"
model-config resource-tags=juju-a=1:
  exit: 1
  stderr: |
    ERROR validating resource tags: tag "juju-a" uses reserved prefix "juju-"
model-config default-base=ubuntu:
  exit: 1
  stderr: |
    ERROR invalid default base "ubuntu": expected base string to contain os and channel separated by '@'
model-config default-series=odd:
  exit: 1
  stderr: |
    ERROR series "odd" not valid (not valid)
model-config default-series=focal default-base=ubuntu@22.04:
  exit: 1
  stderr: |
    ERROR cannot set both default-series and default-base
model-config default-space=nowhere:
  exit: 1
  stderr: |
    ERROR space "nowhere" not found (not found)
model-config default-space=A!:
  exit: 1
  stderr: |
    ERROR space "A!" not found (not found)
model-config secret-backend=:
  exit: 1
  stderr: |
    ERROR empty "secret-backend" config value not valid (not valid)
model-config secret-backend=vault:
  exit: 1
  stderr: |
    ERROR secret backend "vault" not found (not found)
model-config logforward-enabled=true:
  exit: 1
  stderr: |
    ERROR invalid syslog forwarding config: Host "" not valid (not valid)
'model-config cloudinit-userdata=''users: []''':
  exit: 1
  stderr: |
    ERROR cloudinit-userdata: users not allowed
model-config name=other:
  exit: 1
  stderr: |
    ERROR cannot change name from "compare" to "other"
model-config type=lxd:
  exit: 1
  stderr: |
    ERROR cannot change type from "manual" to "lxd"
model-config agent-version=1.0.0:
  exit: 1
  stderr: |
    ERROR "agent-version" must be set via "upgrade-model"
model-config api-port=1:
  exit: 1
  stderr: |
    WARNING key "api-port" is not defined in the current model configuration: possible misspelling
    ERROR cannot set controller attribute "api-port" on a model
model-config admin-secret=x:
  exit: 1
  stderr: |
    WARNING key "admin-secret" is not defined in the current model configuration: possible misspelling
    ERROR admin-secret should never be written to the state
model-config --reset agent-version:
  exit: 2
  stderr: |
    ERROR "agent-version" cannot be reset
model-config --reset a=b:
  exit: 2
  stderr: |
    ERROR --reset accepts a comma delimited set of keys "a,b,c", received: "a=b"
model-config a=1 a=2:
  exit: 2
  stderr: |
    ERROR key "a" specified more than once
model-config a=1 --reset a:
  exit: 2
  stderr: |
    ERROR cannot set and reset key "a" simultaneously
model-config a b:
  exit: 2
  stderr: |
    ERROR cannot specify multiple keys to get
model-config a b=1:
  exit: 2
  stderr: |
    ERROR cannot get value and set key=value pairs simultaneously
model-config a --reset b:
  exit: 2
  stderr: |
    ERROR cannot use --reset flag and get value simultaneously
model-config =1:
  exit: 2
  stderr: |
    ERROR expected "key=value", got "=1"
model-config nonsense:
  exit: 1
  stderr: |
    ERROR "nonsense" is not a key of the currently targeted model: "admin/compare"
model-config mode=odd:
  exit: 1
  stderr: |
    ERROR mode(s) "odd" not valid (not valid)
model-config default-base=ubuntu@12.10:
  exit: 1
  stderr: |
    ERROR base "ubuntu@12.10" not supported (not supported)
model-config http-proxy=a juju-http-proxy=b:
  exit: 1
  stderr: |
    ERROR cannot specify both legacy proxy values and juju proxy values
model-config default-series=focal:
  exit: 0
'default-series=focal: model-config default-base':
  exit: 0
  stdout: |
    ubuntu@20.04/stable
'default-series=focal: model-config default-base --format json':
  exit: 0
  stdout: |
    {"default-base":{"Value":"ubuntu@20.04/stable","Source":"model"}}
'default-series=focal: model-config default-base --format yaml':
  exit: 0
  stdout: |
    default-base:
      value: ubuntu@20.04/stable
      source: model
model-config default-base=ubuntu@22.04:
  exit: 0
'default-base=ubuntu@22.04: model-config default-series':
  exit: 0
  stdout: |
    jammy
'default-base=ubuntu@22.04: model-config default-series --format json':
  exit: 0
  stdout: |
    {"default-series":{"Value":"jammy","Source":"model"}}
'default-base=ubuntu@22.04: model-config default-series --format yaml':
  exit: 0
  stdout: |
    default-series:
      value: jammy
      source: model
model-config --reset default-series:
  exit: 0
'--reset default-series: model-config default-base':
  exit: 0
'--reset default-series: model-config default-base --format json':
  exit: 0
  stdout: |
    {"default-base":{"Value":"","Source":"default"}}
'--reset default-series: model-config default-base --format yaml':
  exit: 0
  stdout: |
    default-base:
      value: ""
      source: default
model-config test-mode=true:
  exit: 0
'test-mode=true: model-config test-mode':
  exit: 0
  stdout: |
    True
'test-mode=true: model-config test-mode --format json':
  exit: 0
  stdout: |
    {"test-mode":{"Value":true,"Source":"model"}}
'test-mode=true: model-config test-mode --format yaml':
  exit: 0
  stdout: |
    test-mode:
      value: true
      source: model
model-config test-mode=false:
  exit: 0
'test-mode=false: model-config test-mode':
  exit: 0
  stdout: |
    False
'test-mode=false: model-config test-mode --format json':
  exit: 0
  stdout: |
    {"test-mode":{"Value":false,"Source":"default"}}
'test-mode=false: model-config test-mode --format yaml':
  exit: 0
  stdout: |
    test-mode:
      value: false
      source: default
model-config egress-subnets=10.0.0.0/8:
  exit: 0
'egress-subnets=10.0.0.0/8: model-config egress-subnets':
  exit: 0
  stdout: |
    10.0.0.0/8
'egress-subnets=10.0.0.0/8: model-config egress-subnets --format json':
  exit: 0
  stdout: |
    {"egress-subnets":{"Value":"10.0.0.0/8","Source":"model"}}
'egress-subnets=10.0.0.0/8: model-config egress-subnets --format yaml':
  exit: 0
  stdout: |
    egress-subnets:
      value: 10.0.0.0/8
      source: model
model-config update-status-hook-interval=10s:
  exit: 0
'update-status-hook-interval=10s: model-config update-status-hook-interval':
  exit: 0
  stdout: |
    10s
'update-status-hook-interval=10s: model-config update-status-hook-interval --format json':
  exit: 0
  stdout: |
    {"update-status-hook-interval":{"Value":"10s","Source":"model"}}
'update-status-hook-interval=10s: model-config update-status-hook-interval --format yaml':
  exit: 0
  stdout: |
    update-status-hook-interval:
      value: 10s
      source: model
model-config extra-info=5:
  exit: 0
  stderr: |
    WARNING key "extra-info" is not defined in the current model configuration: possible misspelling
'extra-info=5: model-config extra-info':
  exit: 0
  stdout: |
    5
'extra-info=5: model-config extra-info --format json':
  exit: 0
  stdout: |
    {"extra-info":{"Value":"5","Source":"model"}}
'extra-info=5: model-config extra-info --format yaml':
  exit: 0
  stdout: |
    extra-info:
      value: "5"
      source: model
model-config num-provision-workers=3:
  exit: 0
'num-provision-workers=3: model-config num-provision-workers':
  exit: 0
  stdout: |
    3
'num-provision-workers=3: model-config num-provision-workers --format json':
  exit: 0
  stdout: |
    {"num-provision-workers":{"Value":3,"Source":"model"}}
'num-provision-workers=3: model-config num-provision-workers --format yaml':
  exit: 0
  stdout: |
    num-provision-workers:
      value: 3
      source: model
model-config 'resource-tags=b=2 a=1':
  exit: 0
'''resource-tags=b=2 a=1'': model-config resource-tags':
  exit: 0
  stdout: |
    a: "1"
    b: "2"
'''resource-tags=b=2 a=1'': model-config resource-tags --format json':
  exit: 0
  stdout: |
    {"resource-tags":{"Value":{"a":"1","b":"2"},"Source":"model"}}
'''resource-tags=b=2 a=1'': model-config resource-tags --format yaml':
  exit: 0
  stdout: |
    resource-tags:
      value:
        a: "1"
        b: "2"
      source: model
model-config our-team=blue:
  exit: 0
  stderr: |
    WARNING key "our-team" is not defined in the current model configuration: possible misspelling
'our-team=blue: model-config our-team':
  exit: 0
  stdout: |
    blue
'our-team=blue: model-config our-team --format json':
  exit: 0
  stdout: |
    {"our-team":{"Value":"blue","Source":"model"}}
'our-team=blue: model-config our-team --format yaml':
  exit: 0
  stdout: |
    our-team:
      value: blue
      source: model
model-config --reset our-team:
  exit: 0
'again: model-config --reset our-team':
  exit: 0
  stderr: |
    WARNING key "our-team" is not defined in the current model configuration: possible misspelling
model-config --file -:
  exit: 1
  stderr: |
    ERROR test-mode: expected bool, got string("yes")
'from a file: model-config test-mode':
  exit: 0
  stdout: |
    False
'from a file: model-config test-mode --format json':
  exit: 0
  stdout: |
    {"test-mode":{"Value":false,"Source":"default"}}
'from a file: model-config test-mode --format yaml':
  exit: 0
  stdout: |
    test-mode:
      value: false
      source: default
'ModelConfig.ModelSet {"config": {"development": 1.5}}':
  reply: '{"call-error": "development: expected bool, got float64(1.5)", "call-error-code": ""}'
'ModelConfig.ModelUnset {"keys": ["default-series", "nonsense"]}':
  reply: '{}'
model-defaults:
  exit: 0
  stdout: |
    Attribute                                   Default                  Controller
    agent-metadata-url                          ""                       file:///nowhere
    agent-stream                                released                 -
    apt-ftp-proxy                               ""                       -
    apt-http-proxy                              ""                       -
    apt-https-proxy                             ""                       -
    apt-mirror                                  ""                       -
    apt-no-proxy                                ""                       -
    automatically-retry-hooks                   true                     false
    backup-dir                                  ""                       -
    charmhub-url                                https://api.charmhub.io  http://127.0.0.1:9
    cloudinit-userdata                          ""                       -
    container-image-metadata-defaults-disabled  false                    -
    container-image-metadata-url                ""                       http://127.0.0.1:9
    container-image-stream                      released                 -
    container-inherit-properties                ""                       -
    container-networking-method                 ""                       -
    default-base                                ""                       -
    default-space                               ""                       -
    development                                 false                    -
    disable-network-management                  false                    -
    disable-telemetry                           false                    -
    egress-subnets                              ""                       -
    enable-os-refresh-update                    true                     false
    enable-os-upgrade                           true                     false
    fan-config                                  ""                       -
    firewall-mode                               instance                 -
    ftp-proxy                                   ""                       -
    http-proxy                                  ""                       -
    https-proxy                                 ""                       -
    ignore-machine-addresses                    false                    -
    image-metadata-defaults-disabled            false                    -
    image-metadata-url                          ""                       file:///nowhere
    image-stream                                released                 -
    juju-ftp-proxy                              ""                       -
    juju-http-proxy                             ""                       -
    juju-https-proxy                            ""                       -
    juju-no-proxy                               127.0.0.1,localhost,::1  -
    logforward-enabled                          false                    -
    logging-config                              ""                       -
    logging-output                              ""                       -
    lxd-snap-channel                            5.0/stable               -
    max-action-results-age                      336h                     -
    max-action-results-size                     5G                       -
    max-status-history-age                      336h                     -
    max-status-history-size                     5G                       -
    mode                                        requires-prompts         -
    net-bond-reconfigure-delay                  17                       -
    no-proxy                                    127.0.0.1,localhost,::1  -
    num-container-provision-workers             4                        -
    num-provision-workers                       16                       -
    provisioner-harvest-mode                    destroyed                -
    proxy-ssh                                   false                    -
    resource-tags                               ""                       -
    saas-ingress-allow                          0.0.0.0/0,::/0           -
    secret-backend                              auto                     -
    snap-http-proxy                             ""                       -
    snap-https-proxy                            ""                       -
    snap-store-assertions                       ""                       -
    snap-store-proxy                            ""                       -
    snap-store-proxy-url                        ""                       -
    ssh-allow                                   0.0.0.0/0,::/0           -
    ssl-hostname-verification                   true                     -
    test-mode                                   false                    -
    transmit-vendor-metrics                     true                     -
    update-status-hook-interval                 5m                       60m
model-defaults --format json:
  exit: 0
  stdout: |
    {"agent-metadata-url":{"default":"","controller":"file:///nowhere"},"agent-stream":{"default":"released"},"apt-ftp-proxy":{"default":""},"apt-http-proxy":{"default":""},"apt-https-proxy":{"default":""},"apt-mirror":{"default":""},"apt-no-proxy":{"default":""},"automatically-retry-hooks":{"default":true,"controller":"false"},"backup-dir":{"default":""},"charmhub-url":{"default":"https://api.charmhub.io","controller":"http://127.0.0.1:9"},"cloudinit-userdata":{"default":""},"container-image-metadata-defaults-disabled":{"default":false},"container-image-metadata-url":{"default":"","controller":"http://127.0.0.1:9"},"container-image-stream":{"default":"released"},"container-inherit-properties":{"default":""},"container-networking-method":{"default":""},"default-base":{"default":""},"default-space":{"default":""},"development":{"default":false},"disable-network-management":{"default":false},"disable-telemetry":{"default":false},"egress-subnets":{"default":""},"enable-os-refresh-update":{"default":true,"controller":"false"},"enable-os-upgrade":{"default":true,"controller":"false"},"fan-config":{"default":""},"firewall-mode":{"default":"instance"},"ftp-proxy":{"default":""},"http-proxy":{"default":""},"https-proxy":{"default":""},"ignore-machine-addresses":{"default":false},"image-metadata-defaults-disabled":{"default":false},"image-metadata-url":{"default":"","controller":"file:///nowhere"},"image-stream":{"default":"released"},"juju-ftp-proxy":{"default":""},"juju-http-proxy":{"default":""},"juju-https-proxy":{"default":""},"juju-no-proxy":{"default":"127.0.0.1,localhost,::1"},"logforward-enabled":{"default":false},"logging-config":{"default":""},"logging-output":{"default":""},"lxd-snap-channel":{"default":"5.0/stable"},"max-action-results-age":{"default":"336h"},"max-action-results-size":{"default":"5G"},"max-status-history-age":{"default":"336h"},"max-status-history-size":{"default":"5G"},"mode":{"default":"requires-prompts"},"net-bond-reconfigure-delay":{"default":17},"no-proxy":{"default":"127.0.0.1,localhost,::1"},"num-container-provision-workers":{"default":4},"num-provision-workers":{"default":16},"provisioner-harvest-mode":{"default":"destroyed"},"proxy-ssh":{"default":false},"resource-tags":{"default":""},"saas-ingress-allow":{"default":"0.0.0.0/0,::/0"},"secret-backend":{"default":"auto"},"snap-http-proxy":{"default":""},"snap-https-proxy":{"default":""},"snap-store-assertions":{"default":""},"snap-store-proxy":{"default":""},"snap-store-proxy-url":{"default":""},"ssh-allow":{"default":"0.0.0.0/0,::/0"},"ssl-hostname-verification":{"default":true},"test-mode":{"default":false},"transmit-vendor-metrics":{"default":true},"update-status-hook-interval":{"default":"5m","controller":"60m"}}
model-defaults --format yaml:
  exit: 0
  stdout: |
    agent-metadata-url:
      default: ""
      controller: file:///nowhere
    agent-stream:
      default: released
    apt-ftp-proxy:
      default: ""
    apt-http-proxy:
      default: ""
    apt-https-proxy:
      default: ""
    apt-mirror:
      default: ""
    apt-no-proxy:
      default: ""
    automatically-retry-hooks:
      default: true
      controller: "false"
    backup-dir:
      default: ""
    charmhub-url:
      default: https://api.charmhub.io
      controller: http://127.0.0.1:9
    cloudinit-userdata:
      default: ""
    container-image-metadata-defaults-disabled:
      default: false
    container-image-metadata-url:
      default: ""
      controller: http://127.0.0.1:9
    container-image-stream:
      default: released
    container-inherit-properties:
      default: ""
    container-networking-method:
      default: ""
    default-base:
      default: ""
    default-space:
      default: ""
    development:
      default: false
    disable-network-management:
      default: false
    disable-telemetry:
      default: false
    egress-subnets:
      default: ""
    enable-os-refresh-update:
      default: true
      controller: "false"
    enable-os-upgrade:
      default: true
      controller: "false"
    fan-config:
      default: ""
    firewall-mode:
      default: instance
    ftp-proxy:
      default: ""
    http-proxy:
      default: ""
    https-proxy:
      default: ""
    ignore-machine-addresses:
      default: false
    image-metadata-defaults-disabled:
      default: false
    image-metadata-url:
      default: ""
      controller: file:///nowhere
    image-stream:
      default: released
    juju-ftp-proxy:
      default: ""
    juju-http-proxy:
      default: ""
    juju-https-proxy:
      default: ""
    juju-no-proxy:
      default: 127.0.0.1,localhost,::1
    logforward-enabled:
      default: false
    logging-config:
      default: ""
    logging-output:
      default: ""
    lxd-snap-channel:
      default: 5.0/stable
    max-action-results-age:
      default: 336h
    max-action-results-size:
      default: 5G
    max-status-history-age:
      default: 336h
    max-status-history-size:
      default: 5G
    mode:
      default: requires-prompts
    net-bond-reconfigure-delay:
      default: 17
    no-proxy:
      default: 127.0.0.1,localhost,::1
    num-container-provision-workers:
      default: 4
    num-provision-workers:
      default: 16
    provisioner-harvest-mode:
      default: destroyed
    proxy-ssh:
      default: false
    resource-tags:
      default: ""
    saas-ingress-allow:
      default: 0.0.0.0/0,::/0
    secret-backend:
      default: auto
    snap-http-proxy:
      default: ""
    snap-https-proxy:
      default: ""
    snap-store-assertions:
      default: ""
    snap-store-proxy:
      default: ""
    snap-store-proxy-url:
      default: ""
    ssh-allow:
      default: 0.0.0.0/0,::/0
    ssl-hostname-verification:
      default: true
    test-mode:
      default: false
    transmit-vendor-metrics:
      default: true
    update-status-hook-interval:
      default: 5m
      controller: 60m
model-defaults test-mode=true ftp-proxy=x:
  exit: 0
model-defaults test-mode=maybe:
  exit: 1
  stderr: |
    ERROR test-mode: expected bool, got string("maybe")
model-defaults agent-version=1.0.0:
  exit: 1
  stderr: |
    ERROR "agent-version" must be set via "upgrade-model"
model-defaults our-team=blue:
  exit: 0
  stderr: |
    WARNING key "our-team" is not defined in the known model configuration: possible misspelling
model-defaults nonsense:
  exit: 1
  stderr: |
    ERROR there are no default model values for "nonsense"
model-defaults --region nowhere:
  exit: 1
  stderr: |
    ERROR invalid region specified: "nowhere"
model-defaults --cloud nowhere:
  exit: 1
  stderr: |
    ERROR cloud nowhere not found
model-defaults --cloud manual --region manual/x:
  exit: 2
  stderr: |
    ERROR cannot specify cloud using both --cloud and --region flags; use either
        --cloud=<cloud> --region=<region>
        --region=<cloud>/<region>
model-defaults test-mode:
  exit: 0
  stdout: |
    Attribute  Default  Controller
    test-mode  false    true
model-defaults test-mode --format json:
  exit: 0
  stdout: |
    {"test-mode":{"default":false,"controller":true}}
model-defaults test-mode --format yaml:
  exit: 0
  stdout: |
    test-mode:
      default: false
      controller: true
model-defaults our-team:
  exit: 0
  stdout: |
    Attribute  Default  Controller
    our-team   -        blue
model-defaults our-team --format json:
  exit: 0
  stdout: |
    {"our-team":{"controller":"blue"}}
model-defaults our-team --format yaml:
  exit: 0
  stdout: |
    our-team:
      controller: blue
'inherited: model-config ftp-proxy':
  exit: 0
  stdout: |
    x
'inherited: model-config ftp-proxy --format json':
  exit: 0
  stdout: |
    {"ftp-proxy":{"Value":"x","Source":"controller"}}
'inherited: model-config ftp-proxy --format yaml':
  exit: 0
  stdout: |
    ftp-proxy:
      value: x
      source: controller
model-defaults --reset test-mode,ftp-proxy,our-team:
  exit: 0
'reset: model-defaults test-mode':
  exit: 0
  stdout: |
    Attribute  Default  Controller
    test-mode  false    -
'reset: model-defaults test-mode --format json':
  exit: 0
  stdout: |
    {"test-mode":{"default":false}}
'reset: model-defaults test-mode --format yaml':
  exit: 0
  stdout: |
    test-mode:
      default: false
controller-config:
  exit: 0
  stdout: |
    Attribute                  Value
    agent-logfile-max-backups  2
    agent-logfile-max-size     100M
    api-port                   17070
    api-port-open-delay        2s
    audit-log-capture-args     false
    audit-log-exclude-methods  ReadOnlyMethods
    audit-log-max-backups      10
    audit-log-max-size         300M
    auditing-enabled           true
    ca-cert                    |
      <certificate>
    controller-name               site
    controller-uuid               <uuid>
    juju-db-snap-channel          4.4/stable
    jujud-controller-snap-source  legacy
    max-agent-state-size          524288
    max-charm-state-size          2.097152e+06
    max-debug-log-duration        24h0m0s
    max-prune-txn-batch-size      1e+06
    max-prune-txn-passes          100
    max-txn-log-size              10M
    metering-url                  <url>
    migration-agent-wait-time     15m0s
    model-logfile-max-backups     2
    model-logfile-max-size        10M
    model-logs-size               20M
    mongo-memory-profile          default
    prune-txn-query-count         1000
    prune-txn-sleep-time          10ms
    query-tracing-enabled         false
    query-tracing-threshold       1s
    set-numa-control-policy       false
    state-port                    37017
controller-config --format json:
  exit: 0
  stdout: |
    {"agent-logfile-max-backups":2,"agent-logfile-max-size":"100M","api-port":17070,"api-port-open-delay":"2s","audit-log-capture-args":false,"audit-log-exclude-methods":["ReadOnlyMethods"],"audit-log-max-backups":10,"audit-log-max-size":"300M","auditing-enabled":true,"ca-cert":"<certificate>\n","controller-name":"site","controller-uuid":"<uuid>","juju-db-snap-channel":"4.4/stable","jujud-controller-snap-source":"legacy","max-agent-state-size":524288,"max-charm-state-size":2097152,"max-debug-log-duration":"24h0m0s","max-prune-txn-batch-size":1000000,"max-prune-txn-passes":100,"max-txn-log-size":"10M","metering-url":"<url>","migration-agent-wait-time":"15m0s","model-logfile-max-backups":2,"model-logfile-max-size":"10M","model-logs-size":"20M","mongo-memory-profile":"default","prune-txn-query-count":1000,"prune-txn-sleep-time":"10ms","query-tracing-enabled":false,"query-tracing-threshold":"1s","set-numa-control-policy":false,"state-port":37017}
controller-config --format yaml:
  exit: 0
  stdout: |
    agent-logfile-max-backups: 2
    agent-logfile-max-size: 100M
    api-port: 17070
    api-port-open-delay: 2s
    audit-log-capture-args: false
    audit-log-exclude-methods:
    - ReadOnlyMethods
    audit-log-max-backups: 10
    audit-log-max-size: 300M
    auditing-enabled: true
    ca-cert: |
      <certificate>
    controller-name: site
    controller-uuid: <uuid>
    juju-db-snap-channel: 4.4/stable
    jujud-controller-snap-source: legacy
    max-agent-state-size: 524288
    max-charm-state-size: 2.097152e+06
    max-debug-log-duration: 24h0m0s
    max-prune-txn-batch-size: 1e+06
    max-prune-txn-passes: 100
    max-txn-log-size: 10M
    metering-url: <url>
    migration-agent-wait-time: 15m0s
    model-logfile-max-backups: 2
    model-logfile-max-size: 10M
    model-logs-size: 20M
    mongo-memory-profile: default
    prune-txn-query-count: 1000
    prune-txn-sleep-time: 10ms
    query-tracing-enabled: false
    query-tracing-threshold: 1s
    set-numa-control-policy: false
    state-port: 37017
controller-config api-port:
  exit: 0
  stdout: |
    17070
controller-config api-port --format json:
  exit: 0
  stdout: |
    17070
controller-config api-port --format yaml:
  exit: 0
  stdout: |
    17070
controller-config auditing-enabled:
  exit: 0
  stdout: |
    True
controller-config auditing-enabled --format json:
  exit: 0
  stdout: |
    true
controller-config auditing-enabled --format yaml:
  exit: 0
  stdout: |
    true
controller-config audit-log-exclude-methods:
  exit: 0
  stdout: |
    - ReadOnlyMethods
controller-config audit-log-exclude-methods --format json:
  exit: 0
  stdout: |
    ["ReadOnlyMethods"]
controller-config audit-log-exclude-methods --format yaml:
  exit: 0
  stdout: |
    - ReadOnlyMethods
controller-config ca-cert:
  exit: 0
  stdout: |+
    <certificate>

controller-config ca-cert --format json:
  exit: 0
  stdout: |
    "<certificate>\n"
controller-config ca-cert --format yaml:
  exit: 0
  stdout: |
    |
      <certificate>
controller-config nonsense:
  exit: 1
  stderr: |
    ERROR key "nonsense" not found in controller "site"
controller-config nonsense=1:
  exit: 1
  stderr: |
    ERROR invalid or read-only controller config values cannot be updated: [nonsense]
controller-config api-port=1 state-port=2:
  exit: 1
  stderr: |
    ERROR invalid or read-only controller config values cannot be updated: [api-port state-port]
controller-config api-port=1 --ignore-read-only-fields:
  exit: 0
  stderr: |
    WARNING invalid or read-only controller config values ignored: [api-port]
controller-config auditing-enabled=maybe:
  exit: 1
  stderr: |
    ERROR auditing-enabled: expected bool, got string("maybe")
controller-config audit-log-exclude-methods=[Odd]:
  exit: 1
  stderr: |
    ERROR invalid audit log exclude methods: should be a list of "Facade.Method" names (or "ReadOnlyMethods"), got "Odd" at position 1
controller-config audit-log-exclude-methods=Odd:
  exit: 1
  stderr: |
    ERROR audit-log-exclude-methods: expected list, got string("Odd")
controller-config audit-log-max-backups=-1:
  exit: 1
  stderr: |
    ERROR invalid audit log max backups: should be a number of files (or 0 to keep all), got -1
controller-config audit-log-max-backups=10:
  exit: 0
controller-config audit-log-max-backups=5:
  exit: 0
controller-config audit-log-max-size=big:
  exit: 1
  stderr: |
    ERROR invalid audit log max size in configuration: expected a non-negative number, got "big"
controller-config agent-logfile-max-size=0:
  exit: 1
  stderr: |
    ERROR agent-logfile-max-size less than 1 MB not valid
controller-config agent-logfile-max-backups=-1:
  exit: 1
  stderr: |
    ERROR negative agent-logfile-max-backups not valid
controller-config agent-ratelimit-max=-1:
  exit: 1
  stderr: |
    ERROR negative agent-ratelimit-max (-1) not valid
controller-config agent-ratelimit-rate=2m:
  exit: 1
  stderr: |
    ERROR agent-ratelimit-rate must be between 0..1m
controller-config application-resource-download-limit=-1:
  exit: 1
  stderr: |
    ERROR negative application-resource-download-limit (-1) not valid, use 0 to disable the limit
controller-config max-charm-state-size=-1:
  exit: 1
  stderr: |
    ERROR invalid max charm state size: should be a number of bytes (or 0 to disable limit), got -1
controller-config max-debug-log-duration=0s:
  exit: 1
  stderr: |
    ERROR max-debug-log-duration cannot be zero
controller-config max-debug-log-duration=soon:
  exit: 1
  stderr: |
    ERROR max-debug-log-duration: conversion to duration: time: invalid duration "soon"
controller-config model-logs-size=0:
  exit: 1
  stderr: |
    ERROR model logs size less than 1 MB not valid
controller-config mongo-memory-profile=odd:
  exit: 1
  stderr: |
    ERROR mongo-memory-profile: expected one of "low" or "default" got string("odd")
controller-config a b:
  exit: 2
  stderr: |
    ERROR cannot specify multiple keys to get
controller-config auditing-enabled=false 'audit-log-exclude-methods=[Action.Run, ReadOnlyMethods]':
  exit: 0
'changed: controller-config auditing-enabled':
  exit: 0
  stdout: |
    False
'changed: controller-config auditing-enabled --format json':
  exit: 0
  stdout: |
    false
'changed: controller-config auditing-enabled --format yaml':
  exit: 0
  stdout: |
    false
'changed: controller-config audit-log-exclude-methods':
  exit: 0
  stdout: |
    - Action.Run
    - ReadOnlyMethods
'changed: controller-config audit-log-exclude-methods --format json':
  exit: 0
  stdout: |
    ["Action.Run","ReadOnlyMethods"]
'changed: controller-config audit-log-exclude-methods --format yaml':
  exit: 0
  stdout: |
    - Action.Run
    - ReadOnlyMethods
'Controller.ConfigSet {"config": {"api-port": 1}}':
  reply: '{"call-error": "can''t change \"api-port\" after bootstrap", "call-error-code": ""}'
'Controller.ConfigSet {"config": {"nonsense": 1}}':
  reply: '{"call-error": "unknown controller config setting \"nonsense\"", "call-error-code": ""}'
'Controller.ConfigSet {"config": {"auditing-enabled": true}}':
  reply: '{}'
set-model-constraints:
  exit: 0
model-constraints:
  exit: 0
  stdout: |2+

model-constraints --format json:
  exit: 0
  stdout: |
    {}
model-constraints --format yaml:
  exit: 0
  stdout: |
    {}
set-model-constraints mem=2G cores=2 tags=a,b:
  exit: 0
'mem=2G cores=2 tags=a,b: model-constraints':
  exit: 0
  stdout: |
    cores=2 mem=2048M tags=a,b
'mem=2G cores=2 tags=a,b: model-constraints --format json':
  exit: 0
  stdout: |
    {"cores":2,"mem":2048,"tags":["a","b"]}
'mem=2G cores=2 tags=a,b: model-constraints --format yaml':
  exit: 0
  stdout: |
    cores: 2
    mem: 2048
    tags:
    - a
    - b
set-model-constraints mem=lots:
  exit: 2
  stderr: |
    ERROR bad "mem" constraint: must be a non-negative float with optional M/G/T/P suffix
'mem=lots: model-constraints':
  exit: 0
  stdout: |
    cores=2 mem=2048M tags=a,b
'mem=lots: model-constraints --format json':
  exit: 0
  stdout: |
    {"cores":2,"mem":2048,"tags":["a","b"]}
'mem=lots: model-constraints --format yaml':
  exit: 0
  stdout: |
    cores: 2
    mem: 2048
    tags:
    - a
    - b
set-model-constraints colour=blue:
  exit: 2
  stderr: |
    ERROR unknown constraint "colour"
'colour=blue: model-constraints':
  exit: 0
  stdout: |
    cores=2 mem=2048M tags=a,b
'colour=blue: model-constraints --format json':
  exit: 0
  stdout: |
    {"cores":2,"mem":2048,"tags":["a","b"]}
'colour=blue: model-constraints --format yaml':
  exit: 0
  stdout: |
    cores: 2
    mem: 2048
    tags:
    - a
    - b
set-model-constraints mem=:
  exit: 0
'mem=: model-constraints':
  exit: 0
  stdout: |
    mem=
'mem=: model-constraints --format json':
  exit: 0
  stdout: |
    {"mem":0}
'mem=: model-constraints --format yaml':
  exit: 0
  stdout: |
    mem: 0
