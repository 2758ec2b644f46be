added_keys:
- timestamp
- description
rewrites:
- departure: error-causes
  juju: 'Put https://\S+: '
  geas: ''
- departure: refusal-spends-nothing
  juju: Located .*\n(?=ERROR)
  geas: ''
answers:
  'Resources.ListResources {"entities": [{"tag": "application-nope"}]}':
    departure: unknown-names
    reply: '{"results": [{"charm-store-resources": null, "error": {"code": "not found", "message": "application \"nope\" not found"}, "resources": null, "unit-resources": null}]}'
  resources box/9:
    departure: unknown-names
    exit: 1
    stdout: ''
    stderr: |
      ERROR unit "box/9" not found
  resources nope:
    departure: unknown-names
    exit: 1
    stderr: |
      ERROR application "nope" not found
  resources nope/0:
    departure: unknown-names
    exit: 1
    stderr: |
      ERROR application "nope" not found
  resources plain --format json:
    departure: empty-document
    stdout: |
      {"resources":[]}
  resources plain --format yaml:
    departure: empty-document
    stdout: |
      resources: []
  'none: payloads --format json':
    departure: empty-document
    stdout: |
      []
  'none: payloads --format yaml':
    departure: empty-document
    stdout: |
      []
  attach-resource box site=one.zip:
    departure: accepts-more
    exit: 0
    stderr: ''
  'unfetched: resources shop --format json':
    departure: resources-at-deploy
    stdout: |
      {"resources":[{"resourceid":"shop/site","applicationId":"shop","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"1","fingerprint":"<hex>","size":5,"origin":"store","used":true,"timestamp":"<date>T<time>Z","username":"admin"}]}
  'unfetched: resources shop --format yaml':
    departure: resources-at-deploy
    stdout: |
      resources:
      - resourceid: shop/site
        applicationId: shop
        name: site
        type: file
        path: site.txt
        description: The pages.
        revision: "1"
        fingerprint: <hex>
        size: 5
        origin: store
        used: true
        timestamp: <date>T<time>Z
        username: admin
        combinedrevision: "1"
        usedyesno: "yes"
        combinedorigin: store
  'fetched: resources shop --details --format json':
    departure: resources-at-deploy
    stdout: |
      {"resources":[{"unitID":"shop/0","unit":{"resourceid":"shop/site","applicationId":"shop","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"1","fingerprint":"<hex>","size":5,"origin":"store","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"expected":{"resourceid":"shop/site","applicationId":"shop","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"1","fingerprint":"<hex>","size":5,"origin":"store","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"progress":-1}]}
