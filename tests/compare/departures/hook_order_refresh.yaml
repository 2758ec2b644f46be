rewrites:
- departure: not-built
  juju: meter-status-changed\n
  geas: ''
answers:
  a refresh adds a peer relation:
    departure: new-peer-created
    web/0: |
      upgrade-charm
      config-changed
      ring-relation-created@web
      ring-relation-joined:web/1@web
      ring-relation-changed:web/1@web
    web/1: |
      upgrade-charm
      config-changed
      ring-relation-created@web
      leader-settings-changed
      ring-relation-joined:web/0@web
      ring-relation-changed:web/0@web
  the same resource:
    departure: same-resource
    upgraded: false
