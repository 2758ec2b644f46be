answers:
  add-unit web -n many:
    departure: error-causes
    stderr: |
      ERROR invalid value "many" for option -n: expected a whole number
  add-machine:
    departure: manual-no-machines
    exit: 1
    stderr: |
      failed to create 1 machine
      ERROR use "juju add-machine ssh:[user@]<host>" to provision machines; the manual cloud makes no machines, so name one with --to
  add-machine -n 2:
    departure: manual-no-machines
    exit: 1
    stderr: |
      failed to create 2 machines
      ERROR use "juju add-machine ssh:[user@]<host>" to provision machines; the manual cloud makes no machines, so name one with --to
  remove-relation web db --no-wait:
    departure: released-forms
    stderr: |
      ERROR --no-wait without --force not valid
  retry-provisioning 0:
    departure: retry-exit
    exit: 1
    stderr: |
      ERROR machine 0 is not in an error state (running)
  retry-provisioning 9:
    departure: retry-exit
    exit: 1
    stderr: |
      ERROR machine 9 not found
  expose web --endpoints main,spare --to-cidrs 10.0.0.0/24,192.0.2.0/24:
    departure: no-firewall
    stderr: |
      WARNING Geas runs no firewall: the limit is recorded, but not enforced
  expose web --endpoints ring --to-spaces alpha --to-cidrs 10.0.0.0/8:
    departure: no-firewall
    stderr: |
      WARNING Geas runs no firewall: the limit is recorded, but not enforced
  remove-unit db/1 db/2 --dry-run:
    departure: removal-plan
    stdout: |
      will remove unit db/1
      will remove unit db/2
      will keep machine 1 (instance manual:<address1>): it still hosts unit other/0
      will keep machine 0 (instance manual:<address0>): it still hosts unit web/0, unit db/0
  'refused: remove-unit db/1 db/2':
    departure: removal-plan
    stdout: |
      will remove unit db/1
      will remove unit db/2
      will keep machine 1 (instance manual:<address1>): it still hosts unit other/0
      will keep machine 0 (instance manual:<address0>): it still hosts unit web/0, unit db/0
  remove-application web --dry-run:
    departure: removal-plan
    stdout: |
      will remove application web
      - will remove unit web/0
      - will remove relation web:main db:sql
      will keep machine 0 (instance manual:<address0>): it still hosts unit db/0, unit db/2
  'refused: remove-application web':
    departure: removal-plan
    stdout: |
      will remove application web
      - will remove unit web/0
      - will remove relation web:main db:sql
      will keep machine 0 (instance manual:<address0>): it still hosts unit db/0, unit db/2
  remove-machine 0 --force --dry-run:
    departure: removal-plan
    stdout: |
      will remove machine 0
      - will remove unit db/0
      - will remove unit db/2
      - will remove unit web/0
      - Geas leaves the host, which keeps running
  'refused: remove-machine 0 --force':
    departure: removal-plan
    stdout: |
      will remove machine 0
      - will remove unit db/0
      - will remove unit db/2
      - will remove unit web/0
      - Geas leaves the host, which keeps running
  'agreed: remove-unit db/1':
    departure: removal-plan
    stdout: |
      will remove unit db/1
      will keep machine 1 (instance manual:<address1>): it still hosts unit other/0
  remove-unit db/2 --no-prompt:
    departure: removal-plan
    stdout: |
      will remove unit db/2
      will keep machine 0 (instance manual:<address0>): it still hosts unit web/0, unit db/0
  remove-relation sub other:
    departure: removal-plan
    stdout: |
      will remove relation sub:host other:juju-info
      - will remove unit sub/0: no relation ties it to its principal
  remove-application sub web --no-prompt:
    departure: removal-plan
    stdout: |
      will remove application sub
      will remove application web
      - will remove unit web/0
      - will remove relation web:main db:sql
      will keep machine 0 (instance manual:<address0>): it still hosts unit db/0
  remove-machine 1 --force --keep-instance --no-prompt:
    departure: removal-plan
    stdout: |
      will remove machine 1 (but retaining cloud instance)
      - will remove unit other/0
      - its instance keeps running
  constraints sub:
    departure: released-forms
    exit: 0
    stderr: ''
    stdout: |2+

...
