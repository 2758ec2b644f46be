options:
  pause-after-unit-refresh:
    type: string
    default: none
    description: Read by charm-refresh.
