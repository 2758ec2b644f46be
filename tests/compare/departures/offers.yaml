answers:
  'ApplicationOffers.RemoteApplicationInfo {"offer-urls": ["compare.bdb", "compare.nope"]}':
    departure: not-built
    reply: '{"results": [{"result": {"description": "b", "endpoints": [{"interface": "sql", "limit": 0, "name": "db", "role": "provider"}], "icon-url-path": "", "model-tag": "model-<uuid>", "name": "bdb", "offer-url": "compare.bdb", "source-model-label": "compare"}}, {"error": {"code": "not found", "message": "application offer \"admin/compare.nope\" not found"}}]}'
  consume -m comparec nope.bdb:
    departure: error-code
    stderr: |
      ERROR model "admin/nope" not found
  integrate -m comparec c:backend d:db --via 10.0.0.0/8:
    departure: error-code
    stderr: |
      ERROR integration via subnets for non cross model relations not supported
  deploy -m comparec ./b bdb:
    departure: refusal-spends-nothing
    stderr: |
      ERROR cannot add application "bdb": saas application with same name already exists
  grant nobody read compare.bdb:
    departure: error-causes
    stderr: |
      ERROR could not grant offer access: user "nobody" not found
  revoke compareu read compare.both:
    departure: error-causes
    stderr: |
      ERROR could not revoke offer access: offer user "compareu" does not exist
