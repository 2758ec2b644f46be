name: helpers
summary: Uses the hook tools through charmhelpers
description: For tests.
requires:
  in:
    interface: probe
payloads:
  worker:
    type: process
