options:
  port:
    type: int
    default: 8000
    description: The TCP port to listen on.
