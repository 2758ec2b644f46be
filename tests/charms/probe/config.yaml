options:
  text:
    type: string
    default: hello
    description: Any text.
  ratio:
    type: float
    description: Any number.
