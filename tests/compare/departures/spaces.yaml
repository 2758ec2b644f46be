answers:
  move-to-space nope 203.0.113.0/24:
    departure: error-causes
    stderr: |
      ERROR cannot update space "nope": space "nope" not found
  reload-spaces:
    departure: error-causes
    stderr: |
      ERROR could not reload spaces: subnets not supported; the manual cloud lists none, and agents report their own
  show-application web:
    departure: removed-space
    exit: 0
    stdout: |
      web:
        charm: web
        base: ubuntu@22.04
        constraints:
          spaces:
          - ^db
        principal: true
        exposed: false
        remote: false
        life: alive
        endpoint-bindings:
          "": alpha
          admin: alpha
          site: alpha
    stderr: ''
