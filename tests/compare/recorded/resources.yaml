'deployed: resources box':
  exit: 0
  stdout: |
    Resource  Supplied by  Revision
    extra     upload       -
    site      admin        <minute>
'deployed: resources box --format json':
  exit: 0
  stdout: |
    {"resources":[{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"0","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"}]}
'deployed: resources box --format yaml':
  exit: 0
  stdout: |
    resources:
    - resourceid: box/extra
      applicationId: box
      name: extra
      type: file
      path: extra.bin
      revision: "0"
      fingerprint: ""
      size: 0
      origin: upload
      used: false
      combinedrevision: '-'
      usedyesno: "no"
      combinedorigin: upload
    - resourceid: box/site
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
'deployed: resources box --details':
  exit: 0
  stdout: |
    Unit   Resource  Revision          Expected
    box/0  extra     -                 -
    box/0  site      <minute>  <minute>
'deployed: resources box --details --format json':
  exit: 0
  stdout: |
    {"resources":[{"unitID":"box/0","unit":{"name":"","type":"","path":"","revision":"0","fingerprint":"","size":0,"origin":"","used":false,"timestamp":"0001-01-01T<time>Z"},"expected":{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"0","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},"progress":-1},{"unitID":"box/0","unit":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"expected":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"progress":-1}]}
'deployed: resources box --details --format yaml':
  exit: 0
  stdout: |
    resources:
    - unitID: box/0
      unit:
        name: ""
        type: ""
        path: ""
        revision: "0"
        fingerprint: ""
        size: 0
        origin: ""
        used: false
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
'deployed: resources box/0':
  exit: 0
  stdout: |
    Resource  Revision
    extra     -
    site      <minute>
'deployed: resources box/0 --format json':
  exit: 0
  stdout: |
    [{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"-","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"}]
'deployed: resources box/0 --format yaml':
  exit: 0
  stdout: |
    - resourceid: box/extra
      applicationId: box
      name: extra
      type: file
      path: extra.bin
      revision: '-'
      fingerprint: ""
      size: 0
      origin: upload
      used: false
      combinedrevision: '-'
      usedyesno: "no"
      combinedorigin: upload
    - resourceid: box/site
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
'deployed: resources box/0 --details':
  exit: 0
  stdout: |
    Resource  Revision          Expected
    extra     -                 -
    site      <minute>  <minute>
'deployed: resources box/0 --details --format json':
  exit: 0
  stdout: |
    [{"unitID":"box/0","unit":{"name":"","type":"","path":"","revision":"0","fingerprint":"","size":0,"origin":"","used":false,"timestamp":"0001-01-01T<time>Z"},"expected":{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"0","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},"progress":-1},{"unitID":"box/0","unit":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"expected":{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"},"progress":-1}]
'deployed: resources box/0 --details --format yaml':
  exit: 0
  stdout: |
    - unitID: box/0
      unit:
        name: ""
        type: ""
        path: ""
        revision: "0"
        fingerprint: ""
        size: 0
        origin: ""
        used: false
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
  reply: '{"results": [{"charm-store-resources": [{"fingerprint": "", "name": "extra", "origin": "upload", "path": "extra.bin", "revision": 0, "size": 0, "type": "file"}, {"description": "The pages.", "fingerprint": "DGpY3qgdQr3ow+SGzgw7UWMH/VdTL1dwTO58QVs9s6gNQ9iYEQv+B6Gl/Tbd8eTX", "name": "site", "origin": "upload", "path": "site.txt", "revision": 0, "size": 7, "type": "file"}], "resources": [{"application": "box", "fingerprint": "", "id": "box/extra", "name": "extra", "origin": "upload", "path": "extra.bin", "pending-id": "", "revision": 0, "size": 0, "timestamp": "0001-01-01T<time>Z", "type": "file", "username": ""}, {"application": "box", "description": "The pages.", "fingerprint": "DGpY3qgdQr3ow+SGzgw7UWMH/VdTL1dwTO58QVs9s6gNQ9iYEQv+B6Gl/Tbd8eTX", "id": "box/site", "name": "site", "origin": "upload", "path": "site.txt", "pending-id": "", "revision": 0, "size": 7, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "unit-resources": [{"download-progress": null, "resources":
    [{"application": "box", "description": "The pages.", "fingerprint": "DGpY3qgdQr3ow+SGzgw7UWMH/VdTL1dwTO58QVs9s6gNQ9iYEQv+B6Gl/Tbd8eTX", "id": "box/site", "name": "site", "origin": "upload", "path": "site.txt", "pending-id": "", "revision": 0, "size": 7, "timestamp": "<date>T<time>Z", "type": "file", "username": "admin"}], "tag": "unit-box-0"}]}]}'
'Resources.ListResources {"entities": [{"tag": "application-nope"}]}':
  reply: '{"results": [{"charm-store-resources": [], "resources": null, "unit-resources": null}]}'
'Resources.ListResources {"entities": [{"tag": "application-plain"}]}':
  reply: '{"results": [{"charm-store-resources": [], "resources": null, "unit-resources": [{"download-progress": null, "resources": null, "tag": "unit-plain-0"}]}]}'
resources plain:
  exit: 0
  stderr: |
    No resources to display.
resources plain --format json:
  exit: 0
  stderr: |
    No resources to display.
resources plain --format yaml:
  exit: 0
  stderr: |
    No resources to display.
resources plain/0:
  exit: 0
  stdout: |
    Resource  Revision
resources plain/0 --format json:
  exit: 0
  stdout: |
    []
resources plain/0 --format yaml:
  exit: 0
  stdout: |
    []
resources plain --details:
  exit: 0
  stderr: |
    No resources to display.
resources box/9:
  exit: 0
  stdout: |
    Resource  Revision
    extra     -
    site      <minute>
attach-resource box site=two.txt:
  exit: 0
'attached: resources box':
  exit: 0
  stdout: |
    Resource  Supplied by  Revision
    extra     upload       -
    site      admin        <minute>
'attached: resources box --format json':
  exit: 0
  stdout: |
    {"resources":[{"resourceid":"box/extra","applicationId":"box","name":"extra","type":"file","path":"extra.bin","revision":"0","fingerprint":"","size":0,"origin":"upload","used":false,"timestamp":"0001-01-01T<time>Z"},{"resourceid":"box/site","applicationId":"box","name":"site","type":"file","path":"site.txt","description":"The pages.","revision":"0","fingerprint":"<hex>","size":7,"origin":"upload","used":true,"timestamp":"<date>T<time>Z","username":"admin"}]}
'none: payloads':
  exit: 0
  stderr: |
    No payloads to display.
'none: payloads --format json':
  exit: 0
  stderr: |
    No payloads to display.
'none: payloads --format yaml':
  exit: 0
  stderr: |
    No payloads to display.
payloads:
  exit: 0
  stdout: |
    [Unit Payloads]
    Unit   Machine  Payload class  Status   Type    Id  Tags
    box/0  0        web            running  docker  1a  blue green
payloads --format json:
  exit: 0
  stdout: |
    [{"unit":"box/0","machine":"0","id":"1a","type":"docker","payload-class":"web","tags":["blue","green"],"status":"running"}]
payloads --format yaml:
  exit: 0
  stdout: |
    - unit: box/0
      machine: "0"
      id: 1a
      type: docker
      payload-class: web
      tags:
      - blue
      - green
      status: running
payloads stopped:
  exit: 0
  stdout: |
    [Unit Payloads]
    Unit   Machine  Payload class  Status   Type  Id  Tags
    box/0  0        vm             stopped  kvm   2b
payloads BLUE:
  exit: 0
  stdout: |
    [Unit Payloads]
    Unit   Machine  Payload class  Status   Type    Id  Tags
    box/0  0        web            running  docker  1a  blue green
payloads vm nope:
  exit: 0
  stdout: |
    [Unit Payloads]
    Unit   Machine  Payload class  Status   Type  Id  Tags
    box/0  0        vm             stopped  kvm   2b
payloads nope:
  exit: 0
  stderr: |
    No payloads to display.
resources:
  exit: 2
  stderr: |
    ERROR missing application or unit name
resources box other:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["other"]
resources nope:
  exit: 0
  stderr: |
    No resources to display.
resources Bad_Name:
  exit: 1
  stderr: |
    ERROR "Bad_Name" is neither an application nor a unit
resources nope/0:
  exit: 0
  stderr: |
    No resources to display.
attach-resource:
  exit: 2
  stderr: |
    ERROR missing application name
attach-resource box:
  exit: 2
  stderr: |
    ERROR no resource specified
attach-resource Bad_Name site=one.txt:
  exit: 2
  stderr: |
    ERROR application "Bad_Name" not valid
attach-resource nope site=one.txt:
  exit: 1
  stderr: |
    ERROR failed to upload resource "site": Put https://<controller-address>:17070/model/<uuid>/applications/nope/resources/site: application "nope" not found
attach-resource box site:
  exit: 2
  stderr: |
    ERROR bad resource arg "site": expected name=path format
attach-resource box =one.txt:
  exit: 2
  stderr: |
    ERROR bad resource arg "=one.txt": missing resource name
attach-resource box site=:
  exit: 2
  stderr: |
    ERROR bad resource arg "site=": missing resource value
attach-resource box nope=one.txt:
  exit: 1
  stderr: |
    ERROR failed to upload resource "nope": Put https://<controller-address>:17070/model/<uuid>/applications/box/resources/nope: resource#box/nope not found
attach-resource box site=absent.txt:
  exit: 1
  stderr: |
    ERROR failed to upload resource "site": open absent.txt: no such file or directory
attach-resource box site=one.zip:
  exit: 1
  stderr: |
    ERROR failed to upload resource "site": Put https://<controller-address>:17070/model/<uuid>/applications/box/resources/site: incorrect extension on resource upload "one.zip", expected ".txt"
deploy ./box b1 --to 0 --resource nope=one.txt:
  exit: 1
  stderr: |
    Located local charm "box", revision 1
    ERROR unrecognized resource "nope"
deploy ./box b2 --to 0 --resource site=absent.txt:
  exit: 1
  stderr: |
    Located local charm "box", revision 2
    ERROR file for resource "site": stat absent.txt: no such file or directory
charm-resources shop:
  exit: 0
  stdout: |
    Resource  Revision
    site      1
charm-resources shop --format json:
  exit: 0
  stdout: |
    [{"name":"site","type":"file","path":"site.txt","revision":1,"fingerprint":"<hex>","size":5,"origin":"store"}]
charm-resources shop --format yaml:
  exit: 0
  stdout: |
    - name: site
      type: file
      path: site.txt
      revision: 1
      fingerprint: <hex>
      size: 5
      origin: store
'unfetched: resources shop':
  exit: 0
  stdout: |
    Resource  Supplied by  Revision
    site      store        1
'unfetched: resources shop --format json':
  exit: 0
  stdout: |
    {"resources":[{"resourceid":"shop/site","applicationId":"shop","name":"site","type":"file","path":"site.txt","revision":"1","fingerprint":"<hex>","size":5,"origin":"store","used":false,"timestamp":"0001-01-01T<time>Z"}]}
'unfetched: resources shop --format yaml':
  exit: 0
  stdout: |
    resources:
    - resourceid: shop/site
      applicationId: shop
      name: site
      type: file
      path: site.txt
      revision: "1"
      fingerprint: <hex>
      size: 5
      origin: store
      used: false
      combinedrevision: "1"
      usedyesno: "no"
      combinedorigin: store
'fetched: resources shop --details':
  exit: 0
  stdout: |
    Unit    Resource  Revision  Expected
    shop/0  site      1         1
'fetched: resources shop --details --format json':
  exit: 0
  stdout: |
    {"resources":[{"unitID":"shop/0","unit":{"resourceid":"shop/site","applicationId":"shop","name":"site","type":"file","path":"site.txt","revision":"1","fingerprint":"<hex>","size":5,"origin":"store","used":true,"timestamp":"<date>T<time>Z","username":"shop/0"},"expected":{"resourceid":"shop/site","applicationId":"shop","name":"site","type":"file","path":"site.txt","revision":"1","fingerprint":"<hex>","size":5,"origin":"store","used":true,"timestamp":"<date>T<time>Z","username":"shop/0"},"progress":-1}]}
