added_keys:
- Active
- Total
- address
- machine-count
- region
- sla
- state
- unit-count
- uuid
rewrites:
- departure: own-clouds
  juju: ' with credential ''default'''
  geas: ''
- departure: own-clouds
  juju: '(?m)^ +credential:\n +name: default\n +owner: admin\n +cloud: manual\n( +validity.*\n)?'
  geas: ''
- departure: own-clouds
  juju: ',"credential":\{"name":"default"[^}]*\}'
  geas: ''
- departure: default-region
  juju: (Added '\w+' model)( on manual)?
  geas: \1 on manual/default
- departure: default-region
  juju: (?<=  )manual(?=  +(manual|\d))
  geas: manual/default
- departure: default-region
  juju: cloud has no regions
  geas: expected one of ["default"]
answers:
  models --user ana:
    departure: default-region
    stdout: |
      Controller: site

      Model     Cloud/Region    Type    Status     Access  Last connection
      admin/b*  manual/default  manual  available  read    never connected
      hers      manual/default  manual  available  admin   never connected
  models:
    departure: model-listings
    stdout: |
      Controller: site

      Model       Cloud/Region    Type    Status     Machines  Cores  Access  Last connection
      a           manual/default  manual  available         0      -  admin   <ago>
      b*          manual/default  manual  available         0      -  admin   <ago>
      compare     manual/default  manual  available         0      -  admin   never connected
      controller  manual/default  manual  available         1      <n>  admin   never connected
      ana/hers    manual/default  manual  available         0      -  admin   never connected
  models --format json:
    departure: model-listings
    stdout: |
      {"models":[{"name":"admin/a","short-name":"a","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/b","short-name":"b","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/compare","short-name":"compare","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/controller","short-name":"controller","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":true,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"ana/hers","short-name":"hers","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"ana","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla":"unsupported","sla-owner":"ana","agent-version":"<version>"}],"current-model":"b"}
  models --format yaml:
    departure: model-listings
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: <ago>
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: <ago>
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: never connected
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: never connected
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: never connected
        sla: unsupported
        sla-owner: ana
        agent-version: <version>
      current-model: b
  models --all:
    departure: model-listings
    stdout: |
      Controller: site

      Model       Cloud/Region    Type    Status     Machines  Cores  Access  Last connection
      a           manual/default  manual  available         0      -  admin   <ago>
      b*          manual/default  manual  available         0      -  admin   <ago>
      compare     manual/default  manual  available         0      -  admin   never connected
      controller  manual/default  manual  available         1      <n>  admin   never connected
      ana/hers    manual/default  manual  available         0      -  admin   never connected
  models --all --format json:
    departure: model-listings
    stdout: |
      {"models":[{"name":"admin/a","short-name":"a","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/b","short-name":"b","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"<ago>","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/compare","short-name":"compare","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"admin/controller","short-name":"controller","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":true,"owner":"admin","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla":"unsupported","sla-owner":"admin","agent-version":"<version>"},{"name":"ana/hers","short-name":"hers","model-uuid":"<uuid>","model-type":"iaas","controller-uuid":"<uuid>","controller-name":"site","is-controller":false,"owner":"ana","cloud":"manual","region":"default","type":"manual","life":"alive","status":{"current":"available","since":"<ago>"},"access":"admin","last-connection":"never connected","sla":"unsupported","sla-owner":"ana","agent-version":"<version>"}],"current-model":"b"}
  models --all --format yaml:
    departure: model-listings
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: <ago>
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: <ago>
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: never connected
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: never connected
        sla: unsupported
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
        region: default
        type: manual
        life: alive
        status:
          current: available
          since: <ago>
        access: admin
        last-connection: never connected
        sla: unsupported
        sla-owner: ana
        agent-version: <version>
      current-model: b
  models --uuid:
    departure: model-listings
    stdout: |
      Controller: site

      Model       UUID                                  Cloud/Region    Type    Status     Machines  Cores  Access  Last connection
      a           <uuid>  manual/default  manual  available         0      -  admin   <ago>
      b*          <uuid>  manual/default  manual  available         0      -  admin   <ago>
      compare     <uuid>  manual/default  manual  available         0      -  admin   never connected
      controller  <uuid>  manual/default  manual  available         1      <n>  admin   never connected
      ana/hers    <uuid>  manual/default  manual  available         0      -  admin   never connected
  show-controller:
    departure: model-listings
    stdout: |
      site:
        details:
          controller-uuid: <uuid>
          uuid: <uuid>
          api-endpoints: ['<controller-address>:17070']
          cloud: manual
          region: default
          agent-version: <version>
          controller-model-version: <version>
          ca-fingerprint: <fingerprint>
          ca-cert: |
            <certificate>
        controller-machines:
          "0":
            instance-id: manual:<controller-address>
            state: active
            address: <controller-address>:17070
        models:
          a:
            model-uuid: <uuid>
            uuid: <uuid>
            machine-count: 0
            unit-count: 0
          b:
            model-uuid: <uuid>
            uuid: <uuid>
            machine-count: 0
            unit-count: 0
          compare:
            model-uuid: <uuid>
            uuid: <uuid>
            machine-count: 0
            unit-count: 0
          controller:
            model-uuid: <uuid>
            uuid: <uuid>
            machine-count: 1
            core-count: 1
            unit-count: 0
          ana/hers:
            model-uuid: <uuid>
            uuid: <uuid>
            machine-count: 0
            unit-count: 0
        current-model: admin/b
        account:
          user: admin
          access: superuser
  show-controller --format json:
    departure: model-listings
    stdout: |
      {"site":{"details":{"uuid":"<uuid>","api-endpoints":["<controller-address>:17070"],"cloud":"manual","region":"default","agent-version":"<version>","controller-model-version":"<version>","ca-fingerprint":"<fingerprint>","ca-cert":"<certificate>\n"},"controller-machines":{"0":{"instance-id":"manual:<controller-address>","state":"active","address":"<controller-address>:17070"}},"models":{"a":{"uuid":"<uuid>","machine-count":0,"unit-count":0},"b":{"uuid":"<uuid>","machine-count":0,"unit-count":0},"compare":{"uuid":"<uuid>","machine-count":0,"unit-count":0},"controller":{"uuid":"<uuid>","machine-count":1,"core-count":1,"unit-count":0},"ana/hers":{"uuid":"<uuid>","machine-count":0,"unit-count":0}},"current-model":"admin/b","account":{"user":"admin","access":"superuser"}}}
  'with none: controllers --format json':
    departure: model-listings
    stdout: |
      {"controllers":{},"current-controller":""}
  add-model:
    departure: current-model
    stderr: |
      ERROR missing arguments; usage: juju add-model <name> [<cloud> | <region> | <cloud>/<region>]
  'JUJU_MODEL: switch':
    departure: current-model
    stdout: |
      site:a
  'with no model: switch':
    departure: current-model
    stdout: |
      site
  'switch #2':
    departure: current-model
    stderr: |
      ERROR No controllers registered.
  help-tool:
    departure: not-built
    names: action-fail action-get action-log action-set add-metric application-version-set close-port config-get credential-get goal-state is-leader juju-log juju-reboot leader-get leader-set network-get open-port opened-ports payload-register payload-status-set payload-unregister relation-get relation-ids relation-list relation-model-get relation-set resource-get secret-add secret-get secret-grant secret-ids secret-info-get secret-remove secret-revoke secret-set state-delete state-get state-set status-get status-set storage-add storage-get storage-list unit-get
  destroy-model b:
    departure: removal-plan
    stderr: |
      To continue, type the name of the model (b): ERROR aborted: "a" is not the model's name
    stdout: |
      will remove model b
  destroy-model b --no-prompt:
    departure: removal-plan
    stdout: |
      will remove model b
  show-model nowhere:
    departure: failed-output
    stdout: ''
  show-controller nowhere:
    departure: failed-output
    stdout: ''
  'with no model: show-model':
    departure: current-model
    stdout: ''
    stderr: |
      ERROR no model is selected on controller "site"; list them with "juju models", and choose one with "juju switch" or -m
