add-model:
  exit: 2
  stderr: "ERROR juju: no model name was passed. See \"juju add-model --help\".\n\nDid you mean:\n\tjuju add-model <model name>\n"
add-model Bad:
  exit: 2
  stderr: |
    ERROR "Bad" is not a valid name: model names may only contain lowercase letters, digits and hyphens
add-model b --no-switch:
  exit: 0
  stderr: |
    Added 'b' model with credential 'default' for user 'admin'
add-model b:
  exit: 1
  stderr: |
    ERROR failed to create new model: model "b" for admin already exists (already exists)
add-model c nowhere:
  exit: 1
  stderr: |
    ERROR cloud nowhere not found
add-model c manual/nowhere:
  exit: 1
  stderr: |
    ERROR region "nowhere" not found (cloud has no regions)
add-model c --credential odd:
  exit: 1
  stderr: |
    ERROR credential 'odd' not found
add-model c --config development=maybe:
  exit: 1
  stderr: |
    ERROR failed to create config: creating config from values failed: development: expected bool, got string("maybe")
add-model c --config absent.yaml:
  exit: 1
  stderr: |
    ERROR unable to parse config: open <client>/home/absent.yaml: no such file or directory
add-model c --config default-series=focal --config default-base=ubuntu@22.04:
  exit: 1
  stderr: |
    ERROR cannot specify both default-series and default-base
add-model a manual --config default-series=focal:
  exit: 0
  stderr: |
    Added 'a' model on manual with credential 'default' for user 'admin'
model-config default-base:
  exit: 0
  stdout: |
    ubuntu@20.04/stable
switch:
  exit: 0
  stdout: |
    site:admin/a
switch b:
  exit: 0
  stderr: |
    site:admin/a -> site:admin/b
'switch b #2':
  exit: 0
  stderr: |
    site:admin/b (no change)
switch site:
  exit: 0
  stderr: |
    site:admin/b (no change)
switch site:a:
  exit: 0
  stderr: |
    site:admin/b -> site:admin/a
switch admin/b:
  exit: 0
  stderr: |
    site:admin/a -> site:admin/b
switch nowhere:
  exit: 1
  stderr: |
    ERROR "nowhere" is not the name of a model or controller
'switch nowhere:':
  exit: 1
  stderr: |
    ERROR controller nowhere not found
switch nowhere:a:
  exit: 1
  stderr: |
    ERROR controller nowhere not found
switch site:nowhere:
  exit: 1
  stderr: |
    ERROR "site:nowhere" is not the name of a model or controller
switch a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
'JUJU_MODEL: switch':
  exit: 0
  stdout: |
    site:admin/b
'JUJU_MODEL: switch a':
  exit: 1
  stderr: |
    ERROR cannot switch when JUJU_MODEL is overriding the model (set to "a")
'JUJU_CONTROLLER: switch a':
  exit: 1
  stderr: |
    ERROR cannot switch when JUJU_CONTROLLER is overriding the controller (set to "site")
add-model hers --owner ana --no-switch:
  exit: 0
  stderr: |
    Added 'hers' model for user 'ana'
models:
  exit: 0
  stdout: |
    Controller: site

    Model       Cloud/Region  Type    Status     Machines  Cores  Units  Access  Last connection
    a           manual        manual  available         0      -  -      admin   <ago>
    b*          manual        manual  available         0      -  -      admin   <ago>
    compare     manual        manual  available         0      -  -      admin   never connected
    controller  manual        manual  available         1      2  1      admin   <ago>
models --format json:
  exit: 0
  stdout: |
    {"models":[{"name":"admin/a","short-name":"a","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/b","short-name":"b","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/compare","short-name":"compare","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/controller","short-name":"controller","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":true,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla-owner":"admin","agent-version":"<version>"}],"current-model":"b"}
models --format yaml:
  exit: 0
  stdout: |
    models:
    - name: admin/a
      short-name: a
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: <ago>
      sla-owner: admin
      agent-version: <version>
    - name: admin/b
      short-name: b
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: <ago>
      sla-owner: admin
      agent-version: <version>
    - name: admin/compare
      short-name: compare
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: never connected
      sla-owner: admin
      agent-version: <version>
    - name: admin/controller
      short-name: controller
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: true
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: <ago>
      sla-owner: admin
      agent-version: <version>
    current-model: b
models --all:
  exit: 0
  stdout: |
    Controller: site

    Model       Cloud/Region  Type    Status     Machines  Cores  Units  Access  Last connection
    a           manual        manual  available         0      -  -      admin   <ago>
    b*          manual        manual  available         0      -  -      admin   <ago>
    compare     manual        manual  available         0      -  -      admin   never connected
    controller  manual        manual  available         1      2  1      admin   <ago>
    ana/hers    manual        manual  available         0      -  -      -       never connected
models --all --format json:
  exit: 0
  stdout: |
    {"models":[{"name":"admin/a","short-name":"a","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/b","short-name":"b","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/compare","short-name":"compare","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/controller","short-name":"controller","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":true,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla-owner":"admin","agent-version":"<version>"},{"name":"ana/hers","short-name":"hers","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"ana","cloud":"manual","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"","last-connection":"never connected","sla-owner":"ana","agent-version":"<version>"}],"current-model":"b"}
models --all --format yaml:
  exit: 0
  stdout: |
    models:
    - name: admin/a
      short-name: a
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: <ago>
      sla-owner: admin
      agent-version: <version>
    - name: admin/b
      short-name: b
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: <ago>
      sla-owner: admin
      agent-version: <version>
    - name: admin/compare
      short-name: compare
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: never connected
      sla-owner: admin
      agent-version: <version>
    - name: admin/controller
      short-name: controller
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: true
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: <ago>
      sla-owner: admin
      agent-version: <version>
    - name: ana/hers
      short-name: hers
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: ana
      cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: ""
      last-connection: never connected
      sla-owner: ana
      agent-version: <version>
    current-model: b
models --user ana:
  exit: 0
  stdout: |
    Controller: site

    Model     Cloud/Region  Type    Status     Access  Last connection
    admin/b*  manual        manual  available  read    never connected
    hers      manual        manual  available  admin   never connected
models --user ana --format json:
  exit: 0
  stdout: |
    {"models":[{"name":"admin/b","short-name":"b","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","credential":{"name":"default","owner":"admin","cloud":"manual"},"type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"read","last-connection":"never connected","sla-owner":"admin","agent-version":"<version>"},{"name":"ana/hers","short-name":"hers","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"ana","cloud":"manual","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla-owner":"ana","agent-version":"<version>"}],"current-model":"admin/b"}
models --user ana --format yaml:
  exit: 0
  stdout: |
    models:
    - name: admin/b
      short-name: b
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      credential:
        name: default
        owner: admin
        cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: read
      last-connection: never connected
      sla-owner: admin
      agent-version: <version>
    - name: ana/hers
      short-name: hers
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: ana
      cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      access: admin
      last-connection: never connected
      sla-owner: ana
      agent-version: <version>
    current-model: admin/b
show-model:
  exit: 0
  stdout: |
    b:
      name: admin/b
      short-name: b
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      users:
        admin:
          display-name: admin
          access: admin
          last-connection: <ago>
        ana:
          access: read
          last-connection: never connected
      secret-backends:
        internal:
          num-secrets: 1
          status: active
      sla: unsupported
      agent-version: <version>
      credential:
        name: default
        owner: admin
        cloud: manual
        validity-check: valid
      supported-features:
      - name: juju
        description: the version of Juju used by the model
        version: <version>
show-model --format json:
  exit: 0
  stdout: |
    {"b":{"name":"admin/b","short-name":"b","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"users":{"admin":{"display-name":"admin","access":"admin","last-connection":"<ago>"},"ana":{"access":"read","last-connection":"never connected"}},"secret-backends":{"internal":{"num-secrets":1,"status":"active"}},"sla":"unsupported","agent-version":"<version>","credential":{"name":"default","owner":"admin","cloud":"manual","validity-check":"valid"},"supported-features":[{"name":"juju","description":"the version of Juju used by the model","version":"<version>"}]}}
show-model --format yaml:
  exit: 0
  stdout: |
    b:
      name: admin/b
      short-name: b
      model-uuid: <uuid>
      model-type: iaas
      controller-uuid: <uuid>
      controller-name: site
      is-controller: false
      owner: admin
      cloud: manual
      type: manual
      life: alive
      status:
        current: available
        since: <ago>
      users:
        admin:
          display-name: admin
          access: admin
          last-connection: <ago>
        ana:
          access: read
          last-connection: never connected
      secret-backends:
        internal:
          num-secrets: 1
          status: active
      sla: unsupported
      agent-version: <version>
      credential:
        name: default
        owner: admin
        cloud: manual
        validity-check: valid
      supported-features:
      - name: juju
        description: the version of Juju used by the model
        version: <version>
models --uuid:
  exit: 0
  stdout: |
    Controller: site

    Model       UUID                                  Cloud/Region  Type    Status     Machines  Cores  Units  Access  Last connection
    a           <uuid>  manual        manual  available         0      -  -      admin   <ago>
    b*          <uuid>  manual        manual  available         0      -  -      admin   <ago>
    compare     <uuid>  manual        manual  available         0      -  -      admin   never connected
    controller  <uuid>  manual        manual  available         1      2  1      admin   <ago>
show-model nowhere:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR model site:admin/nowhere not found
show-model a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
controllers --refresh:
  exit: 0
  stdout: |
    Controller  Model  User   Access     Cloud/Region  Models  Nodes    HA  Version
    site*       b      admin  superuser  manual             5      1  none  <version>
controllers --refresh --format json:
  exit: 0
  stdout: |
    {"controllers":{"site":{"current-model":"b","user":"admin","access":"superuser","recent-server":"<controller-address>:17070","uuid":"<uuid>","api-endpoints":["<controller-address>:17070"],"ca-cert":"<certificate>\n","cloud":"manual","agent-version":"<version>","model-count":5,"machine-count":1,"controller-machines":{"Active":1,"Total":1}}},"current-controller":"site"}
controllers --refresh --format yaml:
  exit: 0
  stdout: |
    controllers:
      site:
        current-model: b
        user: admin
        access: superuser
        recent-server: <controller-address>:17070
        controller-uuid: <uuid>
        api-endpoints: ['<controller-address>:17070']
        ca-cert: |
          <certificate>
        cloud: manual
        agent-version: <version>
        model-count: 5
        machine-count: 1
        controller-machines:
          active: 1
          total: 1
    current-controller: site
controllers:
  exit: 0
  stdout: |
    Use --refresh option with this command to see the latest information.

    Controller  Model  User   Access     Cloud/Region  Models  Nodes    HA  Version
    site*       b      admin  superuser  manual             5      1  none  <version>
show-controller:
  exit: 0
  stdout: |
    site:
      details:
        controller-uuid: <uuid>
        api-endpoints: ['<controller-address>:17070']
        cloud: manual
        agent-version: <version>
        controller-model-version: <version>
        mongo-version: 5.0.3
        ca-fingerprint: <fingerprint>
        ca-cert: |
          <certificate>
      controller-machines:
        "0":
          instance-id: 'manual:'
      models:
        a:
          model-uuid: <uuid>
        b:
          model-uuid: <uuid>
        compare:
          model-uuid: <uuid>
        controller:
          model-uuid: <uuid>
          machine-count: 1
          core-count: 1
        hers:
          model-uuid: <uuid>
      current-model: admin/b
      account:
        user: admin
        access: superuser
show-controller --format json:
  exit: 0
  stdout: |
    {"site":{"details":{"uuid":"<uuid>","api-endpoints":["<controller-address>:17070"],"cloud":"manual","agent-version":"<version>","controller-model-version":"<version>","mongo-version":"5.0.3","ca-fingerprint":"<fingerprint>","ca-cert":"<certificate>\n"},"controller-machines":{"0":{"instance-id":"manual:"}},"models":{"a":{"uuid":"<uuid>"},"b":{"uuid":"<uuid>"},"compare":{"uuid":"<uuid>"},"controller":{"uuid":"<uuid>","machine-count":1,"core-count":1},"hers":{"uuid":"<uuid>"}},"current-model":"admin/b","account":{"user":"admin","access":"superuser"}}}
show-controller nowhere:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR controller nowhere not found
version:
  exit: 0
  stdout: |
    <version>-genericlinux-amd64
version --format json:
  exit: 0
  stdout: |
    "<version>-genericlinux-amd64"
version --format yaml:
  exit: 0
  stdout: |
    <version>-genericlinux-amd64
help-tool:
  names: action-fail action-get action-log action-set add-metric application-version-set close-port config-get credential-get goal-state is-leader juju-log juju-reboot k8s-raw-get k8s-raw-set k8s-spec-get k8s-spec-set leader-get leader-set network-get open-port opened-ports payload-register payload-status-set payload-unregister pod-spec-get pod-spec-set relation-get relation-ids relation-list relation-set resource-get secret-add secret-get secret-grant secret-ids secret-info-get secret-remove secret-revoke secret-set state-delete state-get state-set status-get status-set storage-add storage-get storage-list unit-get
help-tool nonsense:
  exit: 1
  stderr: |
    ERROR unknown command: nonsense
destroy-model b:
  exit: 1
  stderr: |
    WARNING This command will destroy the "b" model and affect the following resources. It cannot be stopped.

     - 0 application will be removed
     - 0 filesystem and 0 volume will be destroyed

    To continue, enter the name of the model to be destroyed: ERROR model destruction: aborted
destroy-model:
  exit: 2
  stderr: |
    ERROR no model specified
destroy-model nowhere --no-prompt:
  exit: 1
  stderr: |
    ERROR model site:admin/nowhere not found
destroy-model b --no-prompt --timeout 1s:
  exit: 2
  stderr: |
    ERROR --timeout can only be used with --force (dangerous)
destroy-model b --no-prompt --no-wait:
  exit: 1
  stderr: |
    ERROR --no-wait without --force not valid
destroy-model b --no-prompt --destroy-storage --release-storage:
  exit: 2
  stderr: |
    ERROR --destroy-storage and --release-storage cannot both be specified
destroy-model b --no-prompt:
  exit: 0
  stderr: |
    Destroying model
    Model destroyed.
'with no model: switch':
  exit: 0
  stdout: |
    site:admin/b
'with no model: show-model':
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR permission denied
unregister:
  exit: 2
  stderr: |
    ERROR controller name must be specified
unregister nowhere:
  exit: 1
  stderr: |
    ERROR controller nowhere not found
unregister site --no-prompt:
  exit: 0
'switch #2':
  exit: 1
  stderr: "ERROR juju: no model name was passed. See \"juju switch --help\".\n\nDid you mean:\n\tjuju switch <model name>\n"
'with none: controllers':
  exit: 1
  stderr: |
    ERROR No controllers registered.
'with none: controllers --format json':
  exit: 0
  stdout: |
    {"controllers":null,"current-controller":""}
'with none: controllers --format yaml':
  exit: 0
  stdout: |
    controllers: {}
    current-controller: ""
