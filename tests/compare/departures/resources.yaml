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
  'deployed: resources box --details --format json':
    departure: added-keys
    stdout: |
      {"resources":[{"unitID":"box/0","unit":{"resourceid":"box/extra","applicationId":"box","name":"","type":"","path":"","revision":"0","fingerprint":"","size":0,"origin":"","used":false,"timestamp":"0001-01-01T<time>Z"},"expected":{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"0","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},"progress":-1},{"unitID":"box/0","unit":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"expected":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"progress":-1}]}
  'deployed: resources box --details --format yaml':
    departure: added-keys
    stdout: |
      resources:
      - unitID: box/0
        unit:
          resourceid: box/extra
          applicationId: box
          name: ""
          type: ""
          path: ""
          revision: "0"
          fingerprint: ""
          size: 0
          origin: ""
          used: false
          timestamp: 0001-01-01T<time>Z
          combinedrevision: '-'
          usedyesno: "no"
          combinedorigin: ""
        expected:
          resourceid: box/extra
          applicationId: box
          name: extra
          type: file
          path: extra.bin
          revision: "0"
          fingerprint: ""
          size: 0
          origin: upload
          used: false
          timestamp: 0001-01-01T<time>Z
          combinedrevision: '-'
          usedyesno: "no"
          combinedorigin: upload
        progress: -1
        unitnumber: 0
        revprogress: '-'
      - unitID: box/0
        unit:
          resourceid: box/site
          applicationId: box
          name: site
          type: file
          path: site.txt
          description: The pages.
          revision: "0"
          fingerprint: <hex>
          size: 7
          origin: upload
          used: true
          timestamp: <date>T<time>Z
          username: admin
          combinedrevision: <minute>
          usedyesno: "yes"
          combinedorigin: admin
        expected:
          resourceid: box/site
          applicationId: box
          name: site
          type: file
          path: site.txt
          description: The pages.
          revision: "0"
          fingerprint: <hex>
          size: 7
          origin: upload
          used: true
          timestamp: <date>T<time>Z
          username: admin
          combinedrevision: <minute>
          usedyesno: "yes"
          combinedorigin: admin
        progress: -1
        unitnumber: 0
        revprogress: <minute>
  'deployed: resources box/0 --details --format json':
    departure: added-keys
    stdout: |
      [{"unitID":"box/0","unit":{"resourceid":"box/extra","applicationId":"box","name":"","type":"","path":"","revision":"0","fingerprint":"","size":0,"origin":"","used":false,"timestamp":"0001-01-01T<time>Z"},"expected":{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"0","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},"progress":-1},{"unitID":"box/0","unit":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"expected":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"progress":-1}]
  'deployed: resources box/0 --details --format yaml':
    departure: added-keys
    stdout: |
      - unitID: box/0
        unit:
          resourceid: box/extra
          applicationId: box
          name: ""
          type: ""
          path: ""
          revision: "0"
          fingerprint: ""
          size: 0
          origin: ""
          used: false
          timestamp: 0001-01-01T<time>Z
          combinedrevision: '-'
          usedyesno: "no"
          combinedorigin: ""
        expected:
          resourceid: box/extra
          applicationId: box
          name: extra
          type: file
          path: extra.bin
          revision: "0"
          fingerprint: ""
          size: 0
          origin: upload
          used: false
          timestamp: 0001-01-01T<time>Z
          combinedrevision: '-'
          usedyesno: "no"
          combinedorigin: upload
        progress: -1
        unitnumber: 0
        revprogress: '-'
      - unitID: box/0
        unit:
          resourceid: box/site
          applicationId: box
          name: site
          type: file
          path: site.txt
          description: The pages.
          revision: "0"
          fingerprint: <hex>
          size: 7
          origin: upload
          used: true
          timestamp: <date>T<time>Z
          username: admin
          combinedrevision: <minute>
          usedyesno: "yes"
          combinedorigin: admin
        expected:
          resourceid: box/site
          applicationId: box
          name: site
          type: file
          path: site.txt
          description: The pages.
          revision: "0"
          fingerprint: <hex>
          size: 7
          origin: upload
          used: true
          timestamp: <date>T<time>Z
          username: admin
          combinedrevision: <minute>
          usedyesno: "yes"
          combinedorigin: admin
        progress: -1
        unitnumber: 0
        revprogress: <minute>
  'Resources.ListResources {"entities": [{"tag": "application-box"}]}':
    departure: added-keys
    reply: '{"results": [{"charm-store-resources": [{"application": "box", "description": "", "fingerprint": "", "id": "box/extra", "name": "extra", "origin": "upload", "path": "extra.bin", "pending-id": "", "revision": 0, "size": 0, "timestamp": "0001-01-01T<time>Z", "type": "file", "username": ""}, {"application": "box", "description": "The pages.", "fingerprint": "DGpY3qgdQr3ow+SGzgw7UWMH/VdTL1dwTO58QVs9s6gNQ9iYEQv+B6Gl/Tbd8eTX", "id": "box/site", "name": "site", "origin": "upload", "path": "site.txt", "pending-id": "", "revision": 0, "size": 7, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "resources": [{"application": "box", "description": "", "fingerprint": "", "id": "box/extra", "name": "extra", "origin": "upload", "path": "extra.bin", "pending-id": "", "revision": 0, "size": 0, "timestamp": "0001-01-01T<time>Z", "type": "file", "username": ""}, {"application": "box", "description": "The pages.", "fingerprint": "DGpY3qgdQr3ow+SGzgw7UWMH/VdTL1dwTO58QVs9s6gNQ9iYEQv+B6Gl/Tbd8eTX",
      "id": "box/site", "name": "site", "origin": "upload", "path": "site.txt", "pending-id": "", "revision": 0, "size": 7, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "unit-resources": [{"download-progress": null, "resources": [{"application": "box", "description": "The pages.", "fingerprint": "DGpY3qgdQr3ow+SGzgw7UWMH/VdTL1dwTO58QVs9s6gNQ9iYEQv+B6Gl/Tbd8eTX", "id": "box/site", "name": "site", "origin": "upload", "path": "site.txt", "pending-id": "", "revision": 0, "size": 7, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "tag": "unit-box-0"}]}]}'
