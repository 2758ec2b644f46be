name: proxy
summary: A round-robin HTTP proxy
description: |
  Passes each GET or HEAD to the next related unit, and to another if that one does not answer.
requires:
  backend:
    interface: http
