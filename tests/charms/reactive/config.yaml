options:
  broken:
    type: boolean
    default: false
    description: Whether its handlers raise.
