'with nothing: export-bundle':
  exit: 1
  stderr: |
    ERROR nothing to export as there are no applications
'with nothing: diff-bundle ./other.yaml':
  exit: 0
  stdout: |
    applications:
      more:
        missing: model
      user:
        missing: model
    machines:
      "0":
        missing: bundle
    relations:
      bundle-additions:
      - - more:site
        - user:site
  stderr: ''
deploy ./site.yaml --map-machines existing --overlay overlay.yaml:
  exit: 1
  stderr: |
    ERROR Bundle cannot be deployed without trusting applications with your cloud credentials.
    Please repeat the deploy command with the --trust argument if you consent to trust the following application(s):
      - user
deploy ./site.yaml --map-machines existing --overlay overlay.yaml --trust --dry-run:
  exit: 0
  stdout: |
    Changes to deploy bundle:
    - upload charm <client>/home/side.charm for base ubuntu@22.04/stable with architecture=amd64
    - deploy application side on ubuntu@22.04/stable
    - upload charm user from charm-hub for base ubuntu@22.04/stable from channel stable with architecture=amd64
    - deploy application user from charm-hub on ubuntu@22.04/stable with stable
    - override expose settings for endpoint site of user and allow access from CIDR 10.0.0.0/8
    - upload charm <client>/home/web.charm for base ubuntu@22.04/stable with architecture=amd64
    - deploy application web on ubuntu@22.04/stable
    - expose all endpoints of web and allow access from CIDRs 0.0.0.0/0 and ::/0
    - set annotations for web
    - add relation web:site - user:site
    - add relation side:host - web:juju-info
    - add unit user/0 to existing machine 0
    - add unit web/0 to existing machine 0
  stderr: |
    Located charm "user" in charm-hub, channel latest/stable
deploy ./site.yaml --map-machines existing --overlay overlay.yaml --trust:
  exit: 0
  stdout: |
    Executing changes:
    - upload charm <client>/home/side.charm for base ubuntu@22.04/stable with architecture=amd64
    - deploy application side on ubuntu@22.04/stable
    - upload charm user from charm-hub for base ubuntu@22.04/stable from channel stable with architecture=amd64
    - deploy application user from charm-hub on ubuntu@22.04/stable with stable
    - override expose settings for endpoint site of user and allow access from CIDR 10.0.0.0/8
    - upload charm <client>/home/web.charm for base ubuntu@22.04/stable with architecture=amd64
    - deploy application web on ubuntu@22.04/stable
    - expose all endpoints of web and allow access from CIDRs 0.0.0.0/0 and ::/0
    - set annotations for web
    - add relation web:site - user:site
    - add relation side:host - web:juju-info
    - add unit user/0 to existing machine 0
    - add unit web/0 to existing machine 0
  stderr: |
    Located charm "user" in charm-hub, channel latest/stable
    Deploy of bundle completed.
export-bundle:
  exit: 0
  stdout: |
    default-base: ubuntu@22.04/stable
    applications:
      side:
        charm: local:side-0
      user:
        charm: user
        channel: latest/stable
        revision: 1
        num_units: 1
        to:
        - "0"
        constraints: arch=amd64
        trust: true
      web:
        charm: local:web-0
        num_units: 1
        to:
        - "0"
        expose: true
        options:
          count: 3
          text: there
        annotations:
          x: "1"
        constraints: arch=amd64 cpu-cores=1 mem=1024
        storage:
          data: rootfs,1,10M
    machines:
      "0": {}
    relations:
    - - web:site
      - user:site
    - - side:host
      - web:juju-info
    --- # overlay.yaml
    applications:
      user:
        exposed-endpoints:
          site:
            expose-to-cidrs:
            - 10.0.0.0/8
export-bundle --include-charm-defaults --include-series:
  exit: 0
  stdout: |
    default-base: ubuntu@22.04/stable
    series: jammy
    applications:
      side:
        charm: local:side-0
      user:
        charm: user
        channel: latest/stable
        revision: 1
        num_units: 1
        to:
        - "0"
        constraints: arch=amd64
        trust: true
      web:
        charm: local:web-0
        num_units: 1
        to:
        - "0"
        expose: true
        options:
          count: 3
          text: there
          unset: null
        annotations:
          x: "1"
        constraints: arch=amd64 cpu-cores=1 mem=1024
        storage:
          data: rootfs,1,10M
    machines:
      "0": {}
    relations:
    - - web:site
      - user:site
    - - side:host
      - web:juju-info
    --- # overlay.yaml
    applications:
      user:
        exposed-endpoints:
          site:
            expose-to-cidrs:
            - 10.0.0.0/8
export-bundle --filename exported.yaml:
  exit: 0
  stdout: |
    Bundle successfully exported to exported.yaml
export-bundle extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
diff-bundle ./other.yaml --annotations:
  exit: 0
  stdout: |
    applications:
      more:
        missing: model
      side:
        missing: bundle
      user:
        channel:
          bundle: latest/edge
          model: latest/stable
        revision:
          bundle: 5
          model: 1
        num_units:
          bundle: 2
          model: 1
        expose:
          bundle: false
          model: true
        exposed_endpoints:
          site:
            bundle: null
            model:
              expose_to_cidrs:
              - 10.0.0.0/8
        annotations:
          "y":
            bundle: "2"
            model: ""
        constraints:
          bundle: arch=amd64 cores=2
          model: arch=amd64
      web:
        missing: bundle
    machines:
      "0":
        missing: bundle
    relations:
      bundle-additions:
      - - more:site
        - user:site
      model-additions:
      - - side:host
        - web:juju-info
      - - user:site
        - web:site
  stderr: ''
diff-bundle ./exported.yaml:
  exit: 0
  stdout: |
    applications:
      side:
        series:
          bundle: ""
          model: jammy
        revision:
          bundle: -1
          model: 0
      user:
        series:
          bundle: ""
          model: jammy
      web:
        series:
          bundle: ""
          model: jammy
        revision:
          bundle: -1
          model: 0
        options:
          count:
            bundle: 3
            model: 3
        constraints:
          bundle: arch=amd64 cpu-cores=1 mem=1024
          model: arch=amd64 cores=1 mem=1024M
    machines:
      "0":
        series:
          bundle: ""
          model: jammy
deploy ./exported.yaml --map-machines existing --trust:
  exit: 0
  stdout: |
    Executing changes:
    - expose all endpoints of web and allow access from CIDRs 0.0.0.0/0 and ::/0
  stderr: |
    Deploy of bundle completed.
deploy ./change.yaml --map-machines existing:
  exit: 0
  stdout: |
    Executing changes:
    - upload charm user from charm-hub with architecture=amd64
    - set constraints for user to "mem=2G"
    - add unit user/1 to new machine 1
  stderr: |
    Deploy of bundle completed.
deploy ./empty.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: the provided bundle has the following errors:
    at least one application must be specified
deploy ./services.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: the provided bundle has the following errors:
    at least one application must be specified
deploy ./no-charm.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: the provided bundle has the following errors:
    empty charm path
    invalid charm URL in application "a": cannot parse name and/or revision in URL "": name "" not valid
deploy ./no-machine.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: the provided bundle has the following errors:
    placement "7" refers to a machine not defined in this bundle
deploy ./no-application.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: the provided bundle has the following errors:
    relation ["a" "b"] refers to application "b" not defined in this bundle
deploy ./no-such-charm.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: cannot resolve charm or bundle "nope": resolving error: The Charm with the given name was not found: nope
deploy ./site.yaml --to 0 --config a=1:
  exit: 1
  stderr: |
    ERROR options provided but not supported when deploying a bundle: --config, --to
deploy ./site.yaml --map-machines nonsense:
  exit: 2
  stderr: |
    ERROR error in --map-machines: expected "existing" or "<bundle-id>=<machine-id>", got "nonsense"
deploy ./site.yaml --overlay missing.yaml:
  exit: 1
  stderr: |
    ERROR cannot deploy bundle: unable to process overlays: "missing.yaml" not found
deploy ./missing.yaml:
  exit: 1
  stderr: |
    ERROR no charm was found at "./missing.yaml"
diff-bundle:
  exit: 2
  stderr: |
    ERROR no bundle specified
diff-bundle ./missing.yaml:
  exit: 1
  stderr: |
    ERROR cannot parse name and/or revision in URL "./missing.yaml": name "missing.yaml" not valid
diff-bundle user:
  exit: 1
  stderr: |
    ERROR charmstore bundle "ch:user" not valid
