options:
  source:
    type: secret
    description: A user's secret with the key `password`.
