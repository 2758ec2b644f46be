added_keys:
- agent-metadata-key
- agent-upgrade-timeout
- authorized-keys
- extra-info
- lxd-image
- maas-image
- max-unused-file-age
- project
- name
- storage-default-block-source
- storage-default-filesystem-source
- system-subnet
- type
- uuid
rewrites:
- departure: typed-settings
  juju: 2\.097152e\+06
  geas: '2097152'
- departure: typed-settings
  juju: \b1e\+06
  geas: '1000000'
- departure: typed-settings
  juju: '(controller"?: ?)"false"'
  geas: \1false
- departure: typed-settings
  juju: '((?:retry-hooks|enable-os-[a-z-]+)(?: +|:\n.*\n  source: |":\{"Value":false,"Source":"))model'
  geas: \1controller
- departure: setting-defaults
  juju: '(enable-os-upgrade(?: +|:\n  default: |":\{"default":))true'
  geas: \1false
- departure: setting-defaults
  juju: '(disable-telemetry(?: +default +| +|:\n  \w+: |":\{"\w+":))false'
  geas: \1true
- departure: setting-defaults
  juju: (networking-method +)model( +)local
  geas: \1default\2provider
- departure: setting-defaults
  juju: (networking-method\W+[vV]alue\W+)local(\W+[sS]ource\W+)model
  geas: \1provider\2default
- departure: setting-defaults
  juju: (networking-method":\{"default":)""
  geas: \1"provider"
- departure: setting-defaults
  juju: '(networking-method(?: +|:\n  default: ))""'
  geas: \1provider
- departure: setting-defaults
  juju: '(logging-config(?: +|:\n.*\n  source: |":\{"Value":"[^"]*","Source":"))model'
  geas: \1default
- departure: setting-defaults
  juju: (logging-config":\{"default":)""
  geas: \1"<root>=INFO"
- departure: setting-defaults
  juju: '(logging-config(?: +|:\n  default: ))""'
  geas: \1<root>=INFO
- departure: setting-warnings
  juju: WARNING key "(api-port|admin-secret|extra-info)".*\n
  geas: ''
- departure: setting-warnings
  juju: the known model
  geas: the current model
answers:
  model-config secret-backend=vault:
    departure: not-built
    exit: 0
    stderr: |
      WARNING setting "secret-backend" is not built for that value, so it is kept but has no effect
  model-config logforward-enabled=true:
    departure: not-built
    exit: 0
    stderr: |
      WARNING setting "logforward-enabled" is not built, so it is kept but has no effect
  model-config num-provision-workers=3:
    departure: not-built
    stderr: |
      WARNING setting "num-provision-workers" is not built, so it is kept but has no effect
  model-config 'resource-tags=b=2 a=1':
    departure: not-built
    stderr: |
      WARNING setting "resource-tags" is not built, so it is kept but has no effect
  controller-config audit-log-max-backups=5:
    departure: not-built
    exit: 1
    stderr: |
      ERROR setting "audit-log-max-backups" is not built
  model-config mode=odd:
    departure: released-settings
    exit: 0
    stderr: |
      WARNING mode(s) "odd" not valid, so it is kept but has no effect
  model-config default-base=ubuntu@12.10:
    departure: released-settings
    exit: 0
    stderr: ''
  model-config http-proxy=a juju-http-proxy=b:
    departure: released-settings
    exit: 0
    stderr: ''
  model-config --file -:
    departure: released-settings
    exit: 0
    stderr: ''
  'from a file: model-config test-mode':
    departure: released-settings
    stdout: |
      True
  'from a file: model-config test-mode --format json':
    departure: released-settings
    stdout: |
      {"test-mode":{"Value":true,"Source":"model"}}
  'from a file: model-config test-mode --format yaml':
    departure: released-settings
    stdout: |
      test-mode:
        value: true
        source: model
  'again: model-config --reset our-team':
    departure: setting-warnings
    stderr: ''
