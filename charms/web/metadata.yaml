name: web
summary: A web server that says which unit it is
description: Answers every GET with a greeting and the unit's name.
provides:
  website:
    interface: http
