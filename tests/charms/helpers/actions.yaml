survey:
  description: Report what charmhelpers finds.
  parallel: true
  params:
    echo: {type: array, default: [a, b]}
    fail: {type: string}
