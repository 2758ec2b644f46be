options:
  note:
    type: string
    default: first
    description: What the leader shares.
  port:
    type: int
    default: 8080
    description: The port to open.
