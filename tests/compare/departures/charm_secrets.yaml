answers:
  refusals$ secret-add key:
    departure: values-not-repeated
    stderr: |
      ERROR expected key=value, but pair 1 has no "="
  refusals$ secret-add key#file=/nope:
    departure: error-causes
    exit: 1
    stderr: |
      ERROR cannot read /nope: No such file or directory
  adding$ secret-get $P num:
    departure: bare-secret-value
    stdout: |
      007
  hourly$ rotates $P; secret-info-get $P; secret-set $P --rotate hourly:
    departure: rotation-change
    stdout: |
      24
      <secret3>:
        revision: 2
        label: pw
        owner: application
        description: about
        rotation: monthly
        rotates: <date>T<time>Z
        access:
        - target: application-b
          scope: relation-b.backend#a.db
          role: view
  never$ rotates $P; secret-set $P --rotate never:
    departure: rotation-change
    stdout: |
      1
  'hooks: expiry':
    departure: secret-id-form
    a/0: |
      secret-expired
        secret:<secret2> label=new revision=3
  follower writes$ secret-set $P num=9:
    departure: refused-at-once
    exit: 1
    stderr: |
      ERROR this unit is not the leader
  follower writes$ secret-remove $P:
    departure: refused-at-once
    exit: 1
    stderr: |
      ERROR this unit is not the leader
  absent$ secret-set secret:<secret1> key=1:
    departure: refused-at-once
    exit: 1
    stderr: |
      ERROR secret "<secret1>" not found
  absent$ secret-remove secret:<secret1>:
    departure: refused-at-once
    exit: 1
    stderr: |
      ERROR secret "<secret1>" not found
  'hooks: the end':
    departure: removed-secret-hooks
    a/0: ''
