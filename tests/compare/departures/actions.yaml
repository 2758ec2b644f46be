added_keys:
- execution-group
- parallel
- parameters
- receiver-name
- stdout-encoding
answers:
  run a/0 sh --string-args 'script=kill -9 $PPID' --format yaml:
    departure: killed-task
    exit: 1
    stdout: |
      a/0:
        id: "27"
        message: terminated
        results:
          return-code: 137
        status: failed
        timing:
          completed: <date> <time> +0000 UTC
          enqueued: <date> <time> +0000 UTC
          started: <date> <time> +0000 UTC
        unit: a/0
    stderr: |+
      Running operation 26 with 1 task
        - task 27 on unit-a-0

      Waiting for task 27...
      ERROR the following task failed:
       - id "27" with return code 137

      use 'juju show-task' to inspect the failure

  exec -u a/0 --format yaml 'kill -9 $$':
    departure: killed-task
    exit: 1
    stdout: |
      a/0:
        id: "97"
        message: killed by signal 9
        results:
          return-code: 137
        status: failed
        timing:
          completed: <date> <time> +0000 UTC
          enqueued: <date> <time> +0000 UTC
          started: <date> <time> +0000 UTC
        unit: a/0
    stderr: |+
      ERROR the following task failed:
       - id "97" with return code 137

      use 'juju show-task' to inspect the failure

  show-task 106 --format yaml:
    departure: killed-task
    stdout: |
      id: "106"
      message: terminated
      results:
        return-code: 137
      status: aborted
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
  show-operation 105:
    departure: killed-task
    stdout: |
      summary: sh run on unit-a-0
      status: aborted
      action:
        name: sh
        parameters:
          script: exec sleep 600
      timing:
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
        completed: <date> <time> +0000 UTC
      tasks:
        "106":
          host: a/0
          status: aborted
          timing:
            enqueued: <date> <time> +0000 UTC
            started: <date> <time> +0000 UTC
            completed: <date> <time> +0000 UTC
          message: terminated
          results:
            return-code: 137
  run a/0 sh --string-args 'script=storage-add nope' --format yaml:
    departure: error-causes
    stdout: |
      a/0:
        id: "31"
        message: committing requested changes failed
        results:
          return-code: 0
          stderr: charm storage "nope" not found
        status: failed
        timing:
          completed: <date> <time> +0000 UTC
          enqueued: <date> <time> +0000 UTC
          started: <date> <time> +0000 UTC
        unit: a/0
    exit: 1
    stderr: |+
      Running operation 30 with 1 task
        - task 31 on unit-a-0

      Waiting for task 31...
      ERROR the following task failed:
       - id "31" with status failed

      use 'juju show-task' to inspect the failure

  run a/0 free a=yes b=007 c= g=1e3 h.i.j=k:
    departure: yaml-exponents
    stdout: |2

      {"a":true,"b":7,"c":"","g":1000,"h":{"i":{"j":"k"}}}
  'Action.ListOperations {"actions": ["free"], "limit": 1}':
    departure: yaml-exponents
    reply: '{"results": [{"actions": [{"action": {"execution-group": "group", "name": "free", "parallel": true, "parameters": {"a": true, "b": 7, "c": "", "g": 1000, "h": {"i": {"j": "k"}}}, "receiver": "unit-a-0", "tag": "action-35"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "receiver-name": "a/0", "started": "<date>T<time>Z", "status": "completed"}], "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "operation": "operation-34", "started": "<date>T<time>Z", "status": "completed", "summary": "free run on unit-a-0"}], "truncated": true}'
  'run a/0 typed ':
    departure: values-not-repeated
    stderr: |2

      Operation 40 failed to schedule any tasks:
      validation failed: (root) : "count" property is missing and required
      ERROR 1 task failed to be scheduled
    exit: 1
  run a/0 typed count=0:
    departure: values-not-repeated
    stderr: |2

      Operation 42 failed to schedule any tasks:
      validation failed: (root).count : must be greater than or equal to 1
      ERROR 1 task failed to be scheduled
    exit: 1
  run a/0 typed count=1 word=hu:
    departure: values-not-repeated
    stderr: |2

      Operation 46 failed to schedule any tasks:
      validation failed: (root).word : must match one of the enum values ["hi","ho"]
      ERROR 1 task failed to be scheduled
    exit: 1
  run a/0 typed count=1 zzz=1:
    departure: values-not-repeated
    stderr: |2

      Operation 48 failed to schedule any tasks:
      validation failed: (root) : additional property "zzz" is not allowed
      ERROR 1 task failed to be scheduled
    exit: 1
  operations --actions typed --limit 2 --format json:
    departure: values-not-repeated
    stdout: |
      {"32":{"summary":"typed run on unit-a-0","status":"completed","action":{"name":"typed","parameters":{"count":2,"deep":{"x":1.5,"z":true},"ratio":3,"tags":["x","z"],"word":"hi"}},"timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"},"tasks":{"33":{"host":"a/0","status":"completed","timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"}}}},"40":{"summary":"typed run on unit-a-0","status":"error","fail":"error(s) enqueueing action(s): validation failed: (root) : \"count\" property is missing and required","action":{"name":"typed","parameters":{}},"timing":{"enqueued":"<date> <time> +0000 UTC"},"tasks":{"41":{"host":"a/0","status":"error","timing":{"enqueued":"<date> <time> +0000 UTC"},"message":"validation failed: (root) : \"count\" property is missing and required"}}}}
  operations --actions typed --limit 2 --format yaml:
    departure: values-not-repeated
    stdout: |
      "32":
        summary: typed run on unit-a-0
        status: completed
        action:
          name: typed
          parameters:
            count: 2
            deep:
              x: 1.5
              z: true
            ratio: 3
            tags:
            - x
            - z
            word: hi
        timing:
          enqueued: <date> <time> +0000 UTC
          started: <date> <time> +0000 UTC
          completed: <date> <time> +0000 UTC
        tasks:
          "33":
            host: a/0
            status: completed
            timing:
              enqueued: <date> <time> +0000 UTC
              started: <date> <time> +0000 UTC
              completed: <date> <time> +0000 UTC
      "40":
        summary: typed run on unit-a-0
        status: error
        fail: 'error(s) enqueueing action(s): validation failed: (root) : "count" property
          is missing and required'
        action:
          name: typed
          parameters: {}
        timing:
          enqueued: <date> <time> +0000 UTC
        tasks:
          "41":
            host: a/0
            status: error
            timing:
              enqueued: <date> <time> +0000 UTC
            message: 'validation failed: (root) : "count" property is missing and required'
  show-operation 40:
    departure: values-not-repeated
    stdout: |
      summary: typed run on unit-a-0
      status: error
      fail: 'error(s) enqueueing action(s): validation failed: (root) : "count" property
        is missing and required'
      action:
        name: typed
        parameters: {}
      timing:
        enqueued: <date> <time> +0000 UTC
      tasks:
        "41":
          host: a/0
          status: error
          timing:
            enqueued: <date> <time> +0000 UTC
          message: 'validation failed: (root) : "count" property is missing and required'
  show-task 41 --format json:
    departure: values-not-repeated
    stdout: |
      {"id":"41","message":"validation failed: (root) : \"count\" property is missing and required","status":"error","timing":{"enqueued":"<date> <time> +0000 UTC"},"unit":"a/0"}
  show-task 41 --format yaml:
    departure: values-not-repeated
    stdout: |
      id: "41"
      message: 'validation failed: (root) : "count" property is missing and required'
      status: error
      timing:
        enqueued: <date> <time> +0000 UTC
      unit: a/0
  exec --machine 0 'id -un; pwd; echo $USER $HOME':
    departure: exec-as-root
    stdout: |
      root
      /
      root /root
  a/0$ action-get; action-get timeout --format json; action-get nope.deeper:
    departure: whole-numbers
    stdout: |
      command: bash /srv/trace/run-cases
      timeout: 300000000000
      workload-context: false
      300000000000
  operations --machines 0 --limit 1 --format yaml:
    departure: whole-numbers
    stdout: |
      "73":
        summary: juju-exec run on machine-0
        status: completed
        action:
          name: juju-exec
          parameters:
            command: echo hi
            timeout: 300000000000
            workload-context: false
        timing:
          enqueued: <date> <time> +0000 UTC
          started: <date> <time> +0000 UTC
          completed: <date> <time> +0000 UTC
        tasks:
          "74":
            host: "0"
            status: completed
            timing:
              enqueued: <date> <time> +0000 UTC
              started: <date> <time> +0000 UTC
              completed: <date> <time> +0000 UTC
  exec -u a/9 true:
    departure: exec-unknown-target
    exit: 1
    stderr: |
      ERROR unit "a/9" not found (not found)
  exec --machine 9 true:
    departure: exec-unknown-target
    exit: 1
    stderr: |
      ERROR machine 9 not found (not found)
  'Action.Actions {"entities": [{"tag": "action-2"}, {"tag": "action-999"}, {"tag": "unit-a-0"}]}':
    departure: zero-times
    reply: '{"results": [{"action": {"execution-group": "", "name": "sh", "parallel": false, "parameters": {"script": "action-log working; action-set a.b=1 c=two; echo out; echo err >&2"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "working", "timestamp": "<date>T<time>Z"}], "output": {"a": {"b": "1"}, "c": "two", "return-code": 0, "stderr": "err\n", "stdout": "out\n"}, "receiver-name": "a/0", "started": "<date>T<time>Z", "status": "completed"}, {"error": {"code": "not found", "message": "id not found"}}, {"error": {"code": "not found", "message": "id not found"}}]}'
  'Action.Operations {"entities": [{"tag": "operation-1"}, {"tag": "operation-999"}]}':
    departure: zero-times
    reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "sh", "parallel": false, "parameters": {"script": "action-log working; action-set a.b=1 c=two; echo out; echo err >&2"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "working", "timestamp": "<date>T<time>Z"}], "output": {"a": {"b": "1"}, "c": "two", "return-code": 0, "stderr": "err\n", "stdout": "out\n"}, "receiver-name": "a/0", "started": "<date>T<time>Z", "status": "completed"}], "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "operation": "operation-1", "started": "<date>T<time>Z", "status": "completed", "summary": "sh run on unit-a-0"}, {"error": {"code": "not found", "message": "operation 999 not found"}, "operation": "", "summary": ""}]}'
  'Action.ListOperations {"actions": ["nope"]}':
    departure: zero-times
    reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "nope", "parallel": false, "parameters": {}, "receiver": "unit-a-0", "tag": "action-53"}, "enqueued": "<date>T<time>Z", "message": "action \"nope\" not defined on unit \"a/0\"", "receiver-name": "a/0", "status": "error"}], "enqueued": "<date>T<time>Z", "fail": "error(s) enqueueing action(s): action \"nope\" not defined on unit \"a/0\"", "operation": "operation-52", "status": "error", "summary": "nope run on unit-a-0"}]}'
  show-operation 101:
    departure: exec-as-root
    stdout: |
      summary: juju-exec run on machine-0
      status: completed
      action:
        name: juju-exec
        parameters:
          command: id -un; pwd; echo $USER $HOME
          timeout: 300000000000
          workload-context: false
      timing:
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
        completed: <date> <time> +0000 UTC
      tasks:
        "102":
          host: "0"
          status: completed
          timing:
            enqueued: <date> <time> +0000 UTC
            started: <date> <time> +0000 UTC
            completed: <date> <time> +0000 UTC
          results:
            return-code: 0
            stderr: ""
            stdout: |
              root
              /
              root /root
  show-operation 105 --wait 0.1s:
    departure: failed-output
    stdout: ''
  cancel-task 999:
    departure: exec-unknown-target
    exit: 1
    stdout: ''
    stderr: |
      ERROR action "999" not found
  'cancel-task ':
    departure: failed-output
    stdout: ''
  show-operation 999:
    departure: failed-output
    stdout: ''
  run a/0 typed count=x:
    departure: task-exit
    exit: 1
    stderr: |2

      Operation 44 failed to schedule any tasks:
      validation failed: (root).count : must be of type integer, given "x"
      ERROR 1 task failed to be scheduled
  run a/0 typed count=1 tags=[1]:
    departure: task-exit
    exit: 1
    stderr: |2

      Operation 50 failed to schedule any tasks:
      validation failed: (root).tags.0 : must be of type string, given 1
      ERROR 1 task failed to be scheduled
  run a/0 nope:
    departure: task-exit
    exit: 1
    stderr: |2

      Operation 52 failed to schedule any tasks:
      action "nope" not defined on unit "a/0"
      ERROR 1 task failed to be scheduled
  run a/9 bare:
    departure: task-exit
    exit: 1
    stderr: |2

      Operation 54 failed to schedule any tasks:
      "unit-a-9" not found
      ERROR 1 task failed to be scheduled
  run a/0 a/9 bare:
    departure: task-exit
    exit: 1
    stderr: |
      Running operation 55 with 1 task
        - task 56 on unit-a-0

      Some actions could not be scheduled:
      "unit-a-9" not found

      Waiting for task 56...
      ERROR 1 task failed to be scheduled
  run nope/leader bare:
    departure: task-exit
    exit: 1
    stderr: |2

      Operation 57 failed to schedule any tasks:
      could not determine leader for "nope"
      ERROR 1 task failed to be scheduled
  cancel-task 2:
    departure: task-exit
    exit: 1
    stderr: |
      ERROR task 2 was not cancelled: it had ended, with status completed
