rewrites:
- departure: not-built
  juju: meter-status-changed\n
  geas: ''
