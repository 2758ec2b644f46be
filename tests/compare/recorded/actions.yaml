actions a:
  exit: 0
  stdout: |
    Action  Description
    bare    No description
    free    Take anything.
    sh      Run a script.

            It has two paragraphs.
    typed   Take parameters.
actions a --format json:
  exit: 0
  stdout: |
    {"bare":"No description","free":"Take anything.","sh":"Run a script.\n\nIt has two paragraphs.\n","typed":"Take parameters."}
actions a --format yaml:
  exit: 0
  stdout: |
    bare: No description
    free: Take anything.
    sh: |
      Run a script.

      It has two paragraphs.
    typed: Take parameters.
actions a --schema:
  exit: 0
  stdout: |
    bare:
      description: No description
      properties: {}
      title: bare
      type: object
    free:
      description: Take anything.
      properties: {}
      title: free
      type: object
    sh:
      description: |
        Run a script.

        It has two paragraphs.
      properties:
        script:
          description: What to run
          type: string
      title: sh
      type: object
    typed:
      additionalProperties: false
      description: Take parameters.
      properties:
        count:
          description: How many
          minimum: 1
          type: integer
        deep:
          properties:
            x:
              type: number
            z:
              default: true
              type: boolean
          type: object
        ratio:
          type: number
        tags:
          items:
            type: string
          maxItems: 2
          type: array
        word:
          default: hi
          description: Which
          enum:
          - hi
          - ho
          type: string
      required:
      - count
      title: typed
      type: object
actions a --schema --format json:
  exit: 0
  stdout: |
    {"bare":{"description":"No description","properties":{},"title":"bare","type":"object"},"free":{"description":"Take anything.","properties":{},"title":"free","type":"object"},"sh":{"description":"Run a script.\n\nIt has two paragraphs.\n","properties":{"script":{"description":"What to run","type":"string"}},"title":"sh","type":"object"},"typed":{"additionalProperties":false,"description":"Take parameters.","properties":{"count":{"description":"How many","minimum":1,"type":"integer"},"deep":{"properties":{"x":{"type":"number"},"z":{"default":true,"type":"boolean"}},"type":"object"},"ratio":{"type":"number"},"tags":{"items":{"type":"string"},"maxItems":2,"type":"array"},"word":{"default":"hi","description":"Which","enum":["hi","ho"],"type":"string"}},"required":["count"],"title":"typed","type":"object"}}
actions a --schema --format yaml:
  exit: 0
  stdout: |
    bare:
      description: No description
      properties: {}
      title: bare
      type: object
    free:
      description: Take anything.
      properties: {}
      title: free
      type: object
    sh:
      description: |
        Run a script.

        It has two paragraphs.
      properties:
        script:
          description: What to run
          type: string
      title: sh
      type: object
    typed:
      additionalProperties: false
      description: Take parameters.
      properties:
        count:
          description: How many
          minimum: 1
          type: integer
        deep:
          properties:
            x:
              type: number
            z:
              default: true
              type: boolean
          type: object
        ratio:
          type: number
        tags:
          items:
            type: string
          maxItems: 2
          type: array
        word:
          default: hi
          description: Which
          enum:
          - hi
          - ho
          type: string
      required:
      - count
      title: typed
      type: object
actions plain:
  exit: 0
  stderr: |
    No actions defined for plain.
actions plain --format json:
  exit: 0
  stdout: |
    {}
actions plain --format yaml:
  exit: 0
  stdout: |
    {}
'actions ':
  exit: 2
  stderr: |
    ERROR no application name specified
actions nope:
  exit: 1
  stderr: |
    ERROR application "nope" not found
actions a/0:
  exit: 2
  stderr: |
    ERROR invalid application name "a/0"
actions a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
actions a --schema --format tabular:
  exit: 2
  stderr: |
    ERROR full schema not compatible with tabular output
show-action a typed:
  exit: 0
  stdout: |+
    Take parameters.

    Arguments
    count:
      type: integer
      description: How many
    deep:
      type: object
      description: null
    ratio:
      type: number
      description: null
    tags:
      type: array
      description: null
    word:
      type: string
      description: Which
      default: hi

show-action a bare:
  exit: 0
  stdout: |+
    No description

    Arguments
    {}

show-action a sh:
  exit: 0
  stdout: |+
    Run a script.

    It has two paragraphs.


    Arguments
    script:
      type: string
      description: What to run

show-action a nope:
  exit: 1
  stderr: |
    unknown action "nope"
show-action nope sh:
  exit: 1
  stderr: |
    ERROR application "nope" not found
show-action a:
  exit: 2
  stderr: |
    ERROR no action specified
'show-action ':
  exit: 2
  stderr: |
    ERROR no application specified
'Action.ApplicationsCharmsActions {"entities": [{"tag": "application-a"}]}':
  reply: '{"results": [{"actions": {"bare": {"description": "No description", "params": {"description": "No description", "properties": {}, "title": "bare", "type": "object"}}, "free": {"description": "Take anything.", "params": {"description": "Take anything.", "properties": {}, "title": "free", "type": "object"}}, "sh": {"description": "Run a script.\n\nIt has two paragraphs.\n", "params": {"description": "Run a script.\n\nIt has two paragraphs.\n", "properties": {"script": {"description": "What to run", "type": "string"}}, "title": "sh", "type": "object"}}, "typed": {"description": "Take parameters.", "params": {"additionalProperties": false, "description": "Take parameters.", "properties": {"count": {"description": "How many", "minimum": 1, "type": "integer"}, "deep": {"properties": {"x": {"type": "number"}, "z": {"default": true, "type": "boolean"}}, "type": "object"}, "ratio": {"type": "number"}, "tags": {"items": {"type": "string"}, "maxItems": 2, "type": "array"}, "word": {"default":
    "hi", "description": "Which", "enum": ["hi", "ho"], "type": "string"}}, "required": ["count"], "title": "typed", "type": "object"}}}, "application-tag": "application-a"}]}'
operations:
  exit: 0
  stderr: |
    no matching operations
run a/0 sh --string-args 'script=action-log working; action-set a.b=1 c=two; echo out; echo err >&2':
  exit: 0
  stdout: |
    a:
      b: "1"
    c: two

    out
    err
  stderr: |+
    Running operation 1 with 1 task
      - task 2 on unit-a-0

    Waiting for task 2...
    <time> working

run a/0 sh --string-args 'script=action-log working; action-set a.b=1 c=two; echo out; echo err >&2' --format json:
  exit: 0
  stdout: |
    {"a/0":{"id":"4","log":["<date> <time> +0000 UTC working"],"results":{"a":{"b":"1"},"c":"two","return-code":0,"stderr":"err\n","stdout":"out\n"},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/0"}}
  stderr: |+
    Running operation 3 with 1 task
      - task 4 on unit-a-0

    Waiting for task 4...
    <time> working

run a/0 sh --string-args 'script=action-log working; action-set a.b=1 c=two; echo out; echo err >&2' --format yaml:
  exit: 0
  stdout: |
    a/0:
      id: "6"
      log:
      - <date> <time> +0000 UTC working
      results:
        a:
          b: "1"
        c: two
        return-code: 0
        stderr: |
          err
        stdout: |
          out
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
  stderr: |+
    Running operation 5 with 1 task
      - task 6 on unit-a-0

    Waiting for task 6...
    <time> working

run a/0 a/1 bare:
  exit: 0
  stdout: |
    a/0:
      id: "8"
      output: ""
      status: completed
    a/1:
      id: "9"
      output: ""
      status: completed
  stderr: |
    Running operation 7 with 2 tasks
      - task 8 on unit-a-0
      - task 9 on unit-a-1

    Waiting for task 8...
    Waiting for task 9...
run a/0 a/1 bare --format json:
  exit: 0
  stdout: |
    {"a/0":{"id":"11","results":{"return-code":0},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/0"},"a/1":{"id":"12","results":{"return-code":0},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/1"}}
  stderr: |
    Running operation 10 with 2 tasks
      - task 11 on unit-a-0
      - task 12 on unit-a-1

    Waiting for task 11...
    Waiting for task 12...
run a/0 a/1 bare --format yaml:
  exit: 0
  stdout: |
    a/0:
      id: "14"
      results:
        return-code: 0
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
    a/1:
      id: "15"
      results:
        return-code: 0
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/1
  stderr: |
    Running operation 13 with 2 tasks
      - task 14 on unit-a-0
      - task 15 on unit-a-1

    Waiting for task 14...
    Waiting for task 15...
run a/0 a/1 sh --string-args 'script=action-set k=v':
  exit: 0
  stdout: |
    a/0:
      id: "17"
      output: |
        k: v
      status: completed
    a/1:
      id: "18"
      output: |
        k: v
      status: completed
  stderr: |
    Running operation 16 with 2 tasks
      - task 17 on unit-a-0
      - task 18 on unit-a-1

    Waiting for task 17...
    Waiting for task 18...
run a/leader sh --string-args 'script=action-fail nope; action-set k=v':
  exit: 0
  stdout: |+
    Action id 20 failed: nope
    k: v

  stderr: |
    Running operation 19 with 1 task
      - task 20 on unit-a-0

    Waiting for task 20...
run a/0 sh --string-args 'script=state-set lost=1; action-fail why; exit 3' --format yaml:
  exit: 1
  stdout: |
    a/0:
      id: "22"
      message: exit status 3
      results:
        return-code: 3
      status: failed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
  stderr: |+
    Running operation 21 with 1 task
      - task 22 on unit-a-0

    Waiting for task 22...
    ERROR the following task failed:
     - id "22" with return code 3

    use 'juju show-task' to inspect the failure

run a/0 a/1 sh --string-args 'script=exit 3':
  exit: 1
  stdout: |
    a/0:
      id: "24"
      message: exit status 3
      output: ""
      status: failed
    a/1:
      id: "25"
      message: exit status 3
      output: ""
      status: failed
  stderr: |+
    Running operation 23 with 2 tasks
      - task 24 on unit-a-0
      - task 25 on unit-a-1

    Waiting for task 24...
    Waiting for task 25...
    ERROR the following tasks failed:
     - id "24" with return code 3
     - id "25" with return code 3

    use 'juju show-task' to inspect the failures

run a/0 sh --string-args 'script=kill -9 $PPID' --format yaml:
  exit: 0
  stdout: |
    a/0:
      id: "27"
      message: terminated
      results:
        return-code: -1
      status: failed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
  stderr: |
    Running operation 26 with 1 task
      - task 27 on unit-a-0

    Waiting for task 27...
run a/0 sh --string-args 'script=echo first; juju-reboot || :':
  exit: 0
  stdout: |2

    first
    ERROR juju-reboot is not supported when running an action.
  stderr: |
    Running operation 28 with 1 task
      - task 29 on unit-a-0

    Waiting for task 29...
run a/0 sh --string-args 'script=storage-add nope' --format yaml:
  exit: 0
  stdout: |
    a/0:
      id: "31"
      message: committing requested changes failed
      results:
        return-code: 0
        stderr: 'adding storage nope for unit-a-0: storage "nope" not found'
      status: failed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
  stderr: |
    Running operation 30 with 1 task
      - task 31 on unit-a-0

    Waiting for task 31...
run a/0 typed count=2.0 ratio=3.0 deep.x=1.5 'tags=[x, z]':
  exit: 0
  stdout: |2

    count: 2
    deep:
      x: 1.5
      z: true
    ratio: 3
    tags:
    - x
    - z
    word: hi
    {"count":2,"deep":{"x":1.5,"z":true},"ratio":3,"tags":["x","z"],"word":"hi"}
    1.5
    - x
    - z
  stderr: |
    Running operation 32 with 1 task
      - task 33 on unit-a-0

    Waiting for task 33...
run a/0 free a=yes b=007 c= g=1e3 h.i.j=k:
  exit: 0
  stdout: |2

    {"a":true,"b":7,"c":"","g":"1e3","h":{"i":{"j":"k"}}}
  stderr: |
    Running operation 34 with 1 task
      - task 35 on unit-a-0

    Waiting for task 35...
run a/0 free --params params.yaml b.c=4:
  exit: 0
  stdout: |2

    {"a":1,"b":{"c":4,"d":3}}
  stderr: |
    Running operation 36 with 1 task
      - task 37 on unit-a-0

    Waiting for task 37...
run a/0 bare --quiet:
  exit: 0
  stdout: |2+

'run a/0 typed ':
  exit: 0
  stderr: |2

    Operation 40 failed to schedule any tasks:
    validation failed: (root) : "count" property is missing and required, given {}
run a/0 typed count=0:
  exit: 0
  stderr: |2

    Operation 42 failed to schedule any tasks:
    validation failed: (root).count : must be greater than 1, given "0"
run a/0 typed count=x:
  exit: 0
  stderr: |2

    Operation 44 failed to schedule any tasks:
    validation failed: (root).count : must be of type integer, given "x"
run a/0 typed count=1 word=hu:
  exit: 0
  stderr: |2

    Operation 46 failed to schedule any tasks:
    validation failed: (root).word : must match one of the enum values ["hi","ho"], given "hu"
run a/0 typed count=1 zzz=1:
  exit: 0
  stderr: |2

    Operation 48 failed to schedule any tasks:
    validation failed: (root) : additional property "zzz" is not allowed, given {"count":1,"zzz":1}
run a/0 typed count=1 tags=[1]:
  exit: 0
  stderr: |2

    Operation 50 failed to schedule any tasks:
    validation failed: (root).tags.0 : must be of type string, given 1
run a/0 nope:
  exit: 0
  stderr: |2

    Operation 52 failed to schedule any tasks:
    action "nope" not defined on unit "a/0"
run a/9 bare:
  exit: 0
  stderr: |2

    Operation 54 failed to schedule any tasks:
    "unit-a-9" not found
run a/0 a/9 bare:
  exit: 0
  stdout: |2+

  stderr: |
    Running operation 55 with 1 task
      - task 56 on unit-a-0

    Some actions could not be scheduled:
    "unit-a-9" not found

    Waiting for task 56...
run nope/leader bare:
  exit: 0
  stderr: |2

    Operation 57 failed to schedule any tasks:
    could not determine leader for "nope"
'run ':
  exit: 2
  stderr: |
    ERROR no unit specified
run a/0:
  exit: 2
  stderr: |
    ERROR no action specified
run bare:
  exit: 2
  stderr: |
    ERROR no unit specified
run a/0 b/0 bare:
  exit: 2
  stderr: |
    ERROR all units must be of the same application
run a/0 Bare:
  exit: 2
  stderr: |
    ERROR invalid unit or action name "Bare"
run a/0 free x:
  exit: 2
  stderr: |
    ERROR argument "x" must be of the form key.key.key...=value
run a/0 free X=1:
  exit: 2
  stderr: |
    ERROR key "X" must start and end with lowercase alphanumeric, and contain only lowercase alphanumeric and hyphens
run a/0 bare --background --wait 1s:
  exit: 2
  stderr: |
    ERROR cannot specify both --wait and --background
exec --unit a/0 'echo out; echo err >&2':
  exit: 0
  stdout: |
    out
    err
exec --unit a/0 'echo out; echo err >&2' --format json:
  exit: 0
  stdout: |
    {"a/0":{"id":"61","results":{"return-code":0,"stderr":"err\n","stdout":"out\n"},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/0"}}
exec --unit a/0 'echo out; echo err >&2' --format yaml:
  exit: 0
  stdout: |
    a/0:
      id: "63"
      results:
        return-code: 0
        stderr: |
          err
        stdout: |
          out
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
exec --application a echo hi:
  exit: 0
  stdout: |+
    a/0:
    hi

    a/1:
    hi

exec --application a echo hi --format json:
  exit: 0
  stdout: |
    {"a/0":{"id":"68","results":{"return-code":0,"stdout":"hi\n"},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/0"},"a/1":{"id":"69","results":{"return-code":0,"stdout":"hi\n"},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/1"}}
exec --application a echo hi --format yaml:
  exit: 0
  stdout: |
    a/0:
      id: "71"
      results:
        return-code: 0
        stdout: |
          hi
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
    a/1:
      id: "72"
      results:
        return-code: 0
        stdout: |
          hi
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/1
exec --machine 0 echo hi:
  exit: 0
  stdout: |
    hi
exec --machine 0 echo hi --format json:
  exit: 0
  stdout: |
    {"0":{"id":"76","machine":"0","results":{"return-code":0,"stdout":"hi\n"},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"}}}
exec --machine 0 echo hi --format yaml:
  exit: 0
  stdout: |
    "0":
      id: "78"
      machine: "0"
      results:
        return-code: 0
        stdout: |
          hi
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
exec --all true --format yaml:
  exit: 0
  stdout: |
    "0":
      id: "80"
      machine: "0"
      results:
        return-code: 0
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
exec -u a/1,a/leader --machine 0 -- 'printf x; exit 2':
  exit: 1
  stdout: |+
    0:
    x

    a/0:
    x

    a/1:
    x

  stderr: |+
    ERROR the following tasks failed:
     - id "82" with return code 2
     - id "83" with return code 2
     - id "84" with return code 2

    use 'juju show-task' to inspect the failures

exec -a a true:
  exit: 0
exec -u a/0 -- echo 'two words' '$JUJU_UNIT_NAME' '|' wc -w:
  exit: 0
  stdout: |
    3
exec -u a/0 --format yaml 'action-log working; action-set a.b=1 c=two; echo out; echo err >&2; action-fail no':
  exit: 0
  stdout: |
    a/0:
      id: "91"
      log:
      - <date> <time> +0000 UTC working
      message: "no"
      results:
        a:
          b: "1"
        c: two
        return-code: 0
        stderr: |
          err
        stdout: |
          out
      status: failed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
  stderr: |
    <time> working
exec -u a/0 'state-set kept=1; exit 1':
  exit: 1
  stderr: |+
    ERROR the following task failed:
     - id "93" with return code 1

    use 'juju show-task' to inspect the failure

exec -u a/0 state-get:
  exit: 0
  stdout: |
    kept: "1"
exec -u a/0 --format yaml 'kill -9 $$':
  exit: 0
  stdout: |
    a/0:
      id: "97"
      message: 'signal: killed'
      results:
        return-code: 0
      status: failed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
exec -u a/0 --machine 0 --format yaml 'printf "\377"':
  exit: 0
  stdout: |
    "0":
      id: "100"
      machine: "0"
      results:
        return-code: 0
        stdout: /w==
        stdoutEncoding: base64
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
    a/0:
      id: "99"
      results:
        return-code: 0
        stdout: /w==
        stdout-encoding: base64
      status: completed
      timing:
        completed: <date> <time> +0000 UTC
        enqueued: <date> <time> +0000 UTC
        started: <date> <time> +0000 UTC
      unit: a/0
exec --machine 0 'id -un; pwd; echo $USER $HOME':
  exit: 0
  stdout: |
    ubuntu
    /home/ubuntu
    ubuntu /home/ubuntu
a/0$ action-get; action-get timeout --format json; action-get nope.deeper:
  exit: 0
  stdout: |
    command: bash /srv/trace/run-cases
    timeout: 3e+11
    workload-context: false
    300000000000
a/0$ echo $JUJU_ACTION_NAME $JUJU_ACTION_TAG [$JUJU_HOOK_NAME] ${JUJU_DISPATCH_PATH-unset}:
  exit: 0
  stdout: |
    juju-exec action-104 [] unset
a/0$ action-get a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
a/0$ action-set:
  exit: 0
a/0$ action-set a:
  exit: 2
  stderr: |
    ERROR argument "a" must be of the form key...=value
a/0$ action-set A=1:
  exit: 2
  stderr: |
    ERROR key "A" must start and end with lowercase alphanumeric, and contain only lowercase alphanumeric, hyphens and periods
a/0$ action-set a..b=1:
  exit: 2
  stderr: |
    ERROR key "" must start and end with lowercase alphanumeric, and contain only lowercase alphanumeric, hyphens and periods
a/0$ action-set stdout=1:
  exit: 2
  stderr: |
    ERROR cannot set reserved action key "stdout"
a/0$ action-log:
  exit: 2
  stderr: |
    ERROR no message specified
a/0$ action-fail a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
exec true:
  exit: 2
  stderr: |
    ERROR You must specify a target, either through --all, --machine, --application or --unit
exec --all:
  exit: 2
  stderr: |
    ERROR no commands specified
exec --all -u a/0 true:
  exit: 2
  stderr: |
    ERROR You cannot specify --all and individual units
exec -u a --machine x -a A true:
  exit: 2
  stderr: |
    ERROR The following exec targets are not valid:
      "x" is not a valid machine id
      "A" is not a valid application name
      "a" is not a valid unit name
exec -a nope true:
  exit: 1
  stderr: |
    ERROR application "nope" not found (not found)
exec -u a/0 --operator true:
  exit: 1
  stderr: |
    ERROR only k8s models support the --operator flag
run a/0 sh --string-args 'script=exec sleep 600' --background:
  exit: 0
  stderr: |
    Scheduled operation 105 with task 106
    Check operation status with 'juju show-operation 105'
    Check task status with 'juju show-task 106'
run a/0 bare --wait 1s:
  exit: 1
  stderr: |
    Running operation 107 with 1 task
      - task 108 on unit-a-0

    Waiting for task 108...
    ERROR timed out waiting for results from: unit a/0
show-task 108:
  exit: 0
  stdout: |+
    Task 108 pending

show-task 108 --format json:
  exit: 0
  stdout: |
    {"id":"108","status":"pending","timing":{"enqueued":"<date> <time> +0000 UTC"},"unit":"a/0"}
show-task 108 --format yaml:
  exit: 0
  stdout: |
    id: "108"
    status: pending
    timing:
      enqueued: <date> <time> +0000 UTC
    unit: a/0
show-task 106 --wait 0.1s:
  exit: 1
  stderr: |
    ERROR maximum wait time reached
show-operation 105 --wait 0.1s:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR timeout reached
operations --status running,pending:
  exit: 0
  stdout: |2
     ID  Status   Started              Finished  Task IDs  Summary
    105  running  <date>T<time>            106       sh run on unit-a-0
    107  pending                                 108       bare run on unit-a-0
cancel-task 108:
  exit: 0
  stdout: |
    actions:
    - action: bare
      completed at: "<date> <time>"
      id: "108"
      status: cancelled
      unit: a/0
cancel-task 106 --format json:
  exit: 0
  stdout: |
    {"actions":[{"action":"sh","completed at":"n/a","id":"106","status":"aborting","unit":"a/0"}]}
show-task 106:
  exit: 0
  stdout: |2+

show-task 106 --format yaml:
  exit: 0
  stdout: |
    id: "106"
    message: terminated
    results:
      return-code: -1
    status: aborted
    timing:
      completed: <date> <time> +0000 UTC
      enqueued: <date> <time> +0000 UTC
      started: <date> <time> +0000 UTC
    unit: a/0
show-operation 105:
  exit: 0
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
          return-code: -1
'show-task 108 #2':
  exit: 0
  stdout: |+
    Task 108 cancelled

'show-task 108 --format yaml #2':
  exit: 0
  stdout: |
    id: "108"
    message: action cancelled via the API
    status: cancelled
    timing:
      completed: <date> <time> +0000 UTC
      enqueued: <date> <time> +0000 UTC
    unit: a/0
show-operation 107:
  exit: 0
  stdout: |
    summary: bare run on unit-a-0
    status: cancelled
    action:
      name: bare
      parameters: {}
    timing:
      enqueued: <date> <time> +0000 UTC
      completed: <date> <time> +0000 UTC
    tasks:
      "108":
        host: a/0
        status: cancelled
        timing:
          enqueued: <date> <time> +0000 UTC
          completed: <date> <time> +0000 UTC
        message: action cancelled via the API
cancel-task 2:
  exit: 0
  stdout: |
    actions:
    - action: sh
      completed at: "<date> <time>"
      id: "2"
      status: completed
      unit: a/0
cancel-task 999:
  exit: 0
  stdout: |
    actions:
    - action: ""
      completed at: n/a
      error: action "999" not found
      id: "999"
      status: ""
      unit: ""
cancel-task x:
  exit: 2
  stderr: |
    ERROR task ID "x" not valid
'cancel-task ':
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR no task IDs specified
run a/0 a/1 bare --background:
  exit: 0
  stdout: |
    a/0:
      id: "110"
    a/1:
      id: "111"
  stderr: |
    Scheduled operation 109 with 2 tasks
    Check operation status with 'juju show-operation 109'
    Check task status with 'juju show-task <id>'
operations --actions typed --limit 2:
  exit: 0
  stdout: |
    Displaying operation results 1 to 2.
    Run the command again with --offset=2 --limit=2 to see the next batch.

    ID  Status     Started              Finished             Task IDs  Summary
    32  completed  <date>T<time>  <date>T<time>  33        typed run on unit-a-0
    40  error                                                41        typed run on unit-a-0
operations --actions typed --limit 2 --format json:
  exit: 0
  stdout: |
    {"32":{"summary":"typed run on unit-a-0","status":"completed","action":{"name":"typed","parameters":{"count":2,"deep":{"x":1.5,"z":true},"ratio":3,"tags":["x","z"],"word":"hi"}},"timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"},"tasks":{"33":{"host":"a/0","status":"completed","timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"}}}},"40":{"summary":"typed run on unit-a-0","status":"error","fail":"error(s) enqueueing action(s): validation failed: (root) : \"count\" property is missing and required, given {}","action":{"name":"typed","parameters":{}},"timing":{"enqueued":"<date> <time> +0000 UTC"},"tasks":{"41":{"host":"a/0","status":"error","timing":{"enqueued":"<date> <time> +0000 UTC"},"message":"validation failed: (root) : \"count\" property is missing and required, given {}"}}}}
operations --actions typed --limit 2 --format yaml:
  exit: 0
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
        is missing and required, given {}'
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
          message: 'validation failed: (root) : "count" property is missing and required,
            given {}'
operations --apps a --limit 3 --offset 1:
  exit: 0
  stdout: |
    Displaying operation results 2 to 4.
    Run the command again with --offset=4 --limit=3 to see the next batch.

    ID  Status     Started              Finished             Task IDs  Summary
     3  completed  <date>T<time>  <date>T<time>  4         sh run on unit-a-0
     5  completed  <date>T<time>  <date>T<time>  6         sh run on unit-a-0
     7  completed  <date>T<time>  <date>T<time>  8,9       bare run on unit-a-0,unit-a-1
operations --units a/1 --actions bare:
  exit: 0
  stdout: |2
     ID  Status     Started              Finished             Task IDs  Summary
      7  completed  <date>T<time>  <date>T<time>  9         bare run on unit-a-0,unit-a-1
     10  completed  <date>T<time>  <date>T<time>  12        bare run on unit-a-0,unit-a-1
     13  completed  <date>T<time>  <date>T<time>  15        bare run on unit-a-0,unit-a-1
    109  completed  <date>T<time>  <date>T<time>  111       bare run on unit-a-0,unit-a-1
operations --machines 0 --limit 1:
  exit: 0
  stdout: |
    Displaying operation results 1 to 1.
    Run the command again with --offset=1 --limit=1 to see the next batch.

    ID  Status     Started              Finished             Task IDs  Summary
    73  completed  <date>T<time>  <date>T<time>  74        juju-exec run on machine-0
operations --machines 0 --limit 1 --format json:
  exit: 0
  stdout: |
    {"73":{"summary":"juju-exec run on machine-0","status":"completed","action":{"name":"juju-exec","parameters":{"command":"echo hi","timeout":300000000000,"workload-context":false}},"timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"},"tasks":{"74":{"host":"0","status":"completed","timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"}}}}}
operations --machines 0 --limit 1 --format yaml:
  exit: 0
  stdout: |
    "73":
      summary: juju-exec run on machine-0
      status: completed
      action:
        name: juju-exec
        parameters:
          command: echo hi
          timeout: 3e+11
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
operations --status failed,cancelled:
  exit: 0
  stdout: |2
     ID  Status     Started              Finished             Task IDs  Summary
     19  failed     <date>T<time>  <date>T<time>  20        sh run on a/leader
     21  failed     <date>T<time>  <date>T<time>  22        sh run on unit-a-0
     23  failed     <date>T<time>  <date>T<time>  24,25     sh run on unit-a-0,unit-a-1
     26  failed     <date>T<time>  <date>T<time>  27        sh run on unit-a-0
     30  failed     <date>T<time>  <date>T<time>  31        sh run on unit-a-0
     90  failed     <date>T<time>  <date>T<time>  91        juju-exec run on unit-a-0
     96  failed     <date>T<time>  <date>T<time>  97        juju-exec run on unit-a-0
    107  cancelled                       <date>T<time>  108       bare run on unit-a-0
operations --actions nope:
  exit: 0
  stdout: |
    ID  Status  Started  Finished  Task IDs  Summary
    52  error                      53        nope run on unit-a-0
operations --actions nope --format json:
  exit: 0
  stdout: |
    {"52":{"summary":"nope run on unit-a-0","status":"error","fail":"error(s) enqueueing action(s): action \"nope\" not defined on unit \"a/0\"","action":{"name":"nope","parameters":{}},"timing":{"enqueued":"<date> <time> +0000 UTC"},"tasks":{"53":{"host":"a/0","status":"error","timing":{"enqueued":"<date> <time> +0000 UTC"},"message":"action \"nope\" not defined on unit \"a/0\""}}}}
operations --actions nope --format yaml:
  exit: 0
  stdout: |
    "52":
      summary: nope run on unit-a-0
      status: error
      fail: 'error(s) enqueueing action(s): action "nope" not defined on unit "a/0"'
      action:
        name: nope
        parameters: {}
      timing:
        enqueued: <date> <time> +0000 UTC
      tasks:
        "53":
          host: a/0
          status: error
          timing:
            enqueued: <date> <time> +0000 UTC
          message: action "nope" not defined on unit "a/0"
operations --apps nope:
  exit: 0
  stderr: |
    no matching operations
operations --units a --machines x --status odd:
  exit: 2
  stderr: |
    ERROR invalid unit name "a"
    invalid machine id "x"
    "odd" is not a valid task status, want one of [pending running completed failed cancelled aborting aborted error]
operations extra:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["extra"]
show-task 2:
  exit: 0
  stdout: |
    a:
      b: "1"
    c: two

    out
    err
show-task 2 --format json:
  exit: 0
  stdout: |
    {"id":"2","log":["<date> <time> +0000 UTC working"],"results":{"a":{"b":"1"},"c":"two","return-code":0,"stderr":"err\n","stdout":"out\n"},"status":"completed","timing":{"completed":"<date> <time> +0000 UTC","enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC"},"unit":"a/0"}
show-task 2 --format yaml:
  exit: 0
  stdout: |
    id: "2"
    log:
    - <date> <time> +0000 UTC working
    results:
      a:
        b: "1"
      c: two
      return-code: 0
      stderr: |
        err
      stdout: |
        out
    status: completed
    timing:
      completed: <date> <time> +0000 UTC
      enqueued: <date> <time> +0000 UTC
      started: <date> <time> +0000 UTC
    unit: a/0
show-operation 1:
  exit: 0
  stdout: |
    summary: sh run on unit-a-0
    status: completed
    action:
      name: sh
      parameters:
        script: action-log working; action-set a.b=1 c=two; echo out; echo err >&2
    timing:
      enqueued: <date> <time> +0000 UTC
      started: <date> <time> +0000 UTC
      completed: <date> <time> +0000 UTC
    tasks:
      "2":
        host: a/0
        status: completed
        timing:
          enqueued: <date> <time> +0000 UTC
          started: <date> <time> +0000 UTC
          completed: <date> <time> +0000 UTC
        log:
        - <date> <time> +0000 UTC working
        results:
          a:
            b: "1"
          c: two
          return-code: 0
          stderr: |
            err
          stdout: |
            out
show-operation 1 --format json:
  exit: 0
  stdout: |
    {"summary":"sh run on unit-a-0","status":"completed","action":{"name":"sh","parameters":{"script":"action-log working; action-set a.b=1 c=two; echo out; echo err \u003e\u00262"}},"timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"},"tasks":{"2":{"host":"a/0","status":"completed","timing":{"enqueued":"<date> <time> +0000 UTC","started":"<date> <time> +0000 UTC","completed":"<date> <time> +0000 UTC"},"log":["<date> <time> +0000 UTC working"],"results":{"a":{"b":"1"},"c":"two","return-code":0,"stderr":"err\n","stdout":"out\n"}}}}
show-operation 40:
  exit: 0
  stdout: |
    summary: typed run on unit-a-0
    status: error
    fail: 'error(s) enqueueing action(s): validation failed: (root) : "count" property
      is missing and required, given {}'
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
        message: 'validation failed: (root) : "count" property is missing and required,
          given {}'
show-task 41:
  exit: 0
  stdout: |+
    Task 41 error

show-task 41 --format json:
  exit: 0
  stdout: |
    {"id":"41","message":"validation failed: (root) : \"count\" property is missing and required, given {}","status":"error","timing":{"enqueued":"<date> <time> +0000 UTC"},"unit":"a/0"}
show-task 41 --format yaml:
  exit: 0
  stdout: |
    id: "41"
    message: 'validation failed: (root) : "count" property is missing and required, given
      {}'
    status: error
    timing:
      enqueued: <date> <time> +0000 UTC
    unit: a/0
show-operation 101:
  exit: 0
  stdout: |
    summary: juju-exec run on machine-0
    status: completed
    action:
      name: juju-exec
      parameters:
        command: id -un; pwd; echo $USER $HOME
        timeout: 3e+11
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
            ubuntu
            /home/ubuntu
            ubuntu /home/ubuntu
show-task 999:
  exit: 1
  stderr: |
    ERROR id not found
show-task x:
  exit: 2
  stderr: |
    ERROR task ID "x" not valid
'show-task ':
  exit: 2
  stderr: |
    ERROR no task ID specified
show-task 1 2:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["2"]
show-task 1 --watch --wait 1s:
  exit: 2
  stderr: |
    ERROR specify either --watch or --wait but not both
show-operation 999:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR operation 999 not found
show-operation x:
  exit: 2
  stderr: |
    ERROR operation ID "x" not valid
'show-operation ':
  exit: 2
  stderr: |
    ERROR no operation ID specified
show-operation 1 2:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["2"]
show-operation 1 --watch --wait 1s:
  exit: 2
  stderr: |
    ERROR specify either --watch or --wait but not both
'Action.Actions {"entities": [{"tag": "action-2"}, {"tag": "action-999"}, {"tag": "unit-a-0"}]}':
  reply: '{"results": [{"action": {"execution-group": "", "name": "sh", "parallel": false, "parameters": {"script": "action-log working; action-set a.b=1 c=two; echo out; echo err >&2"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "working", "timestamp": "<date>T<time>Z"}], "output": {"a": {"b": "1"}, "c": "two", "return-code": 0, "stderr": "err\n", "stdout": "out\n"}, "started": "<date>T<time>Z", "status": "completed"}, {"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "id not found"}, "started": "0001-01-01T<time>Z"}, {"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "id not found"}, "started": "0001-01-01T<time>Z"}]}'
'Action.Operations {"entities": [{"tag": "operation-1"}, {"tag": "operation-999"}]}':
  reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "sh", "parallel": false, "parameters": {"script": "action-log working; action-set a.b=1 c=two; echo out; echo err >&2"}, "receiver": "unit-a-0", "tag": "action-2"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "log": [{"message": "working", "timestamp": "<date>T<time>Z"}], "output": {"a": {"b": "1"}, "c": "two", "return-code": 0, "stderr": "err\n", "stdout": "out\n"}, "started": "<date>T<time>Z", "status": "completed"}], "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "operation": "operation-1", "started": "<date>T<time>Z", "status": "completed", "summary": "sh run on unit-a-0"}, {"completed": "0001-01-01T<time>Z", "enqueued": "0001-01-01T<time>Z", "error": {"code": "not found", "message": "operation 999 not found"}, "operation": "", "started": "0001-01-01T<time>Z", "summary": ""}]}'
'Action.ListOperations {"actions": ["free"], "limit": 1}':
  reply: '{"results": [{"actions": [{"action": {"execution-group": "group", "name": "free", "parallel": true, "parameters": {"a": true, "b": 7, "c": "", "g": "1e3", "h": {"i": {"j": "k"}}}, "receiver": "unit-a-0", "tag": "action-35"}, "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "started": "<date>T<time>Z", "status": "completed"}], "completed": "<date>T<time>Z", "enqueued": "<date>T<time>Z", "operation": "operation-34", "started": "<date>T<time>Z", "status": "completed", "summary": "free run on unit-a-0"}], "truncated": true}'
'Action.ListOperations {"actions": ["nope"]}':
  reply: '{"results": [{"actions": [{"action": {"execution-group": "", "name": "nope", "parallel": false, "receiver": "unit-a-0", "tag": "action-53"}, "completed": "0001-01-01T<time>Z", "enqueued": "<date>T<time>Z", "message": "action \"nope\" not defined on unit \"a/0\"", "started": "0001-01-01T<time>Z", "status": "error"}], "completed": "0001-01-01T<time>Z", "enqueued": "<date>T<time>Z", "fail": "error(s) enqueueing action(s): action \"nope\" not defined on unit \"a/0\"", "operation": "operation-52", "started": "0001-01-01T<time>Z", "status": "error", "summary": "nope run on unit-a-0"}]}'
exec -u a/9 true:
  exit: 0
  stderr: |
    Operation 112 failed to schedule any tasks:
    "unit-a-9" not found
exec --machine 9 true:
  exit: 0
  stderr: |
    Operation 113 failed to schedule any tasks:
    "machine-9" not found
exec -u a/0 --wait 0.5s 'sleep 30':
  exit: 1
  stderr: |
    ERROR timed out waiting for results from: unit a/0
