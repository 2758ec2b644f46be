survey:
  description: Report what charmhelpers finds.
  params:
    echo: {type: array, default: [a, b]}
    fail: {type: string}
