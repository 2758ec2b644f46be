added_keys:
- revisions
answers:
  add-secret bad word:
    departure: values-not-repeated
    stderr: |
      ERROR expected key=value, but pair 1 has no "="
  add-secret bad =value:
    departure: values-not-repeated
    stderr: |
      ERROR key "" not valid; use three or more lower-case letters and digits, a letter first, with single hyphens between them
  add-secret bad key=:
    departure: accepts-more
    exit: 0
    stderr: ''
    stdout: |
      secret:<secret6>
  revoke-secret token nope:
    departure: unknown-names
    exit: 1
    stderr: |
      ERROR failed to grant/revoke secret: cannot change access to "secret:<secret1>" for "nope": application "nope" not found
  show-secret nope:
    departure: failed-output
    stdout: ''
  show-secret secret:<secret5>:
    departure: failed-output
    stdout: ''
  show-secret <secret5>:
    departure: failed-output
    stdout: ''
  show-secret secret:short:
    departure: failed-output
    stdout: ''
  show-secret token --revision 9:
    departure: failed-output
    stdout: ''
  show-secret token --revision 9 --reveal:
    departure: failed-output
    stdout: ''
