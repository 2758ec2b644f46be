added_keys:
- exposed-endpoints
answers:
  diff-bundle ./exported.yaml:
    departure: diff-what-is-stated
    stdout: |
      {}
  deploy ./exported.yaml --map-machines existing --trust:
    departure: unchanged-bundle
    stdout: ''
    stderr: |
      No changes to apply.
  deploy ./change.yaml --map-machines existing:
    departure: unchanged-bundle
    stdout: |
      Executing changes:
      - set constraints for user to "mem=2G"
      - add unit user/1 to existing machine 0
  deploy ./empty.yaml:
    departure: file-errors
    stderr: |
      ERROR cannot deploy bundle: the provided bundle has the following errors:
      ./empty.yaml:1: at least one application must be specified
  deploy ./services.yaml:
    departure: file-errors
    stderr: |
      ERROR cannot deploy bundle: the provided bundle has the following errors:
      ./services.yaml:1: "services" is the old name of "applications"; rename it
  deploy ./no-charm.yaml:
    departure: file-errors
    stderr: |
      ERROR cannot deploy bundle: the provided bundle has the following errors:
      ./no-charm.yaml:1: "a" needs "charm"
  deploy ./no-machine.yaml:
    departure: file-errors
    stderr: |
      ERROR cannot deploy bundle: the provided bundle has the following errors:
      ./no-machine.yaml:1: placement "7" refers to a machine not defined in this bundle
  deploy ./no-application.yaml:
    departure: file-errors
    stderr: |
      ERROR cannot deploy bundle: the provided bundle has the following errors:
      ./no-application.yaml:2: application "b" is not in the bundle; did you mean "a"?
  diff-bundle ./missing.yaml:
    departure: file-errors
    stderr: |
      ERROR no charm was found at "./missing.yaml"
