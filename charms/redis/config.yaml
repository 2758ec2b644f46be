options:
  port:
    type: int
    default: 6379
    description: The port to listen on.
