one install fails:
  late/0: |
    install
  web/0: |
    install
    leader-elected
    config-changed
    start
a second unit, and install skipped:
  late/0: |
    remove
  unit-web/1: |
    meter-status-changed
  web/1: |
    install
    leader-settings-changed
    config-changed
    start
refreshed:
  web/0: |
    upgrade-charm
    config-changed
  web/1: |
    upgrade-charm
    config-changed
    leader-settings-changed
a new resource:
  web/0: |
    upgrade-charm
    config-changed
  web/1: |
    upgrade-charm
    config-changed
    leader-settings-changed
a follower's config-changed fails:
  web/0: |
    config-changed
  web/1: |
    config-changed
its refresh waits:
  web/0: |
    upgrade-charm
    config-changed
resolved:
  web/1: |
    config-changed
    upgrade-charm
    config-changed
    leader-settings-changed
a refresh adds a peer relation:
  web/0: |
    upgrade-charm
    config-changed
    ring-relation-joined:web/1@web
    ring-relation-changed:web/1@web
  web/1: |
    upgrade-charm
    config-changed
    leader-settings-changed
    ring-relation-joined:web/0@web
    ring-relation-changed:web/0@web
the same resource:
  upgraded: true
