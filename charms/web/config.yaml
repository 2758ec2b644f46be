options:
  greeting:
    type: string
    default: Hello
    description: The page reads "GREETING from UNIT".
  port:
    type: int
    default: 8080
    description: The TCP port to listen on.
