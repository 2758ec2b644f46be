info shop:
  exit: 0
  stdout: |
    name: shop
    publisher: Tests
    summary: All about shop
    charm-id: id-shop
    supports: ubuntu@22.04, ubuntu@24.04
    subordinate: false
    relations:
      provides:
        db: sql
        site: http
      requires: {}
    channels: |
      latest/stable:     1  <date>  (1)  <size>  amd64  ubuntu@22.04, ubuntu@24.04
      latest/candidate:  ^
      latest/beta:       ^
      latest/edge:       ^
      2/stable:          2  <date>  (2)  <size>  amd64  ubuntu@22.04, ubuntu@24.04
      2/candidate:       ^
      2/beta:            ^
      2/edge:            3  <date>  (3)  <size>  amd64  ubuntu@22.04, ubuntu@24.04
info shop --format json:
  exit: 0
  stdout: |
    {"type":"charm","id":"id-shop","name":"shop","description":"","publisher":"Tests","summary":"All about shop","supports":[{"name":"ubuntu","channel":"22.04"},{"name":"ubuntu","channel":"24.04"}],"store-url":"","charm":{"config":{"Options":{"bare":{"Type":"int","Description":"","Default":null},"text":{"Type":"string","Description":"n","Default":"hi"}}},"relations":{"provides":{"db":"sql","site":"http"}}},"channels":{"2":{"edge":[{"track":"2","risk":"edge","version":"3","revision":3,"released-at":"<date>T<time>Z","size":1000,"architectures":["amd64"],"bases":[{"name":"ubuntu","channel":"22.04"},{"name":"ubuntu","channel":"24.04"}]}],"stable":[{"track":"2","risk":"stable","version":"2","revision":2,"released-at":"<date>T<time>Z","size":1000,"architectures":["amd64"],"bases":[{"name":"ubuntu","channel":"22.04"},{"name":"ubuntu","channel":"24.04"}]}]},"latest":{"stable":[{"track":"latest","risk":"stable","version":"1","revision":1,"released-at":"<date>T<time>Z","size":1000,"architectures":["amd64"],"bases":[{"name":"ubuntu","channel":"22.04"},{"name":"ubuntu","channel":"24.04"}]}]}},"tracks":["latest","2"]}
info shop --format yaml:
  exit: 0
  stdout: |
    type: charm
    id: id-shop
    name: shop
    description: ""
    publisher: Tests
    summary: All about shop
    supports:
    - name: ubuntu
      channel: "22.04"
    - name: ubuntu
      channel: "24.04"
    store-url: ""
    charm:
      config:
        options:
          bare:
            type: int
          text:
            type: string
            description: "n"
            default: hi
      relations:
        provides:
          db: sql
          site: http
    channels:
      "2":
        edge:
        - track: "2"
          risk: edge
          version: "3"
          revision: 3
          released-at: "<date>T<time>Z"
          size: 1000
          architectures:
          - amd64
          bases:
          - name: ubuntu
            channel: "22.04"
          - name: ubuntu
            channel: "24.04"
        stable:
        - track: "2"
          risk: stable
          version: "2"
          revision: 2
          released-at: "<date>T<time>Z"
          size: 1000
          architectures:
          - amd64
          bases:
          - name: ubuntu
            channel: "22.04"
          - name: ubuntu
            channel: "24.04"
      latest:
        stable:
        - track: latest
          risk: stable
          version: "1"
          revision: 1
          released-at: "<date>T<time>Z"
          size: 1000
          architectures:
          - amd64
          bases:
          - name: ubuntu
            channel: "22.04"
          - name: ubuntu
            channel: "24.04"
    tracks:
    - latest
    - "2"
info stack:
  exit: 0
  stdout: |
    name: stack
    publisher: Tests
    summary: All about stack
    bundle-id: id-stack
    channels: |
      latest/stable:     1  <date>  (1)  <size>
      latest/candidate:  ^
      latest/beta:       ^
      latest/edge:       ^
info stack --format json:
  exit: 0
  stdout: |
    {"type":"bundle","id":"id-stack","name":"stack","description":"","publisher":"Tests","summary":"All about stack","store-url":"","bundle":{},"channels":{"latest":{"stable":[{"track":"latest","risk":"stable","version":"1","revision":1,"released-at":"<date>T<time>Z","size":1000,"architectures":[],"bases":null}]}},"tracks":["latest"]}
info stack --format yaml:
  exit: 0
  stdout: |
    type: bundle
    id: id-stack
    name: stack
    description: ""
    publisher: Tests
    summary: All about stack
    store-url: ""
    bundle: {}
    channels:
      latest:
        stable:
        - track: latest
          risk: stable
          version: "1"
          revision: 1
          released-at: "<date>T<time>Z"
          size: 1000
          architectures: []
          bases: []
    tracks:
    - latest
find:
  exit: 0
  stdout: |
    No search term specified. Here are some interesting charms:

    Name         Bundle  Version  Publisher  Summary
    newer        -       1        Tests      All about newer
    owner-inner  -       1        Tests      All about owner-inner
    shop         -       2        Tests      All about shop
    stack        Y       1        Tests      All about stack

    Provide a search term for more specific results.
find --format json:
  exit: 0
  stdout: |
    [{"type":"charm","id":"id-newer","name":"newer","publisher":"Tests","summary":"All about newer","version":"1","architectures":["all"],"os":["ubuntu"],"supports":[{"name":"ubuntu","channel":"24.04"}],"store-url":""},{"type":"charm","id":"id-owner-inner","name":"owner-inner","publisher":"Tests","summary":"All about owner-inner","version":"1","architectures":["amd64"],"os":["ubuntu"],"supports":[{"name":"ubuntu","channel":"22.04"}],"store-url":""},{"type":"charm","id":"id-shop","name":"shop","publisher":"Tests","summary":"All about shop","version":"2","architectures":["amd64"],"os":["ubuntu"],"supports":[{"name":"ubuntu","channel":"22.04"},{"name":"ubuntu","channel":"24.04"}],"store-url":""},{"type":"bundle","id":"id-stack","name":"stack","publisher":"Tests","summary":"All about stack","version":"1","store-url":""}]
find --format yaml:
  exit: 0
  stdout: |
    - type: charm
      id: id-newer
      name: newer
      publisher: Tests
      summary: All about newer
      version: "1"
      architectures:
      - all
      os:
      - ubuntu
      supports:
      - name: ubuntu
        channel: "24.04"
      store-url: ""
    - type: charm
      id: id-owner-inner
      name: owner-inner
      publisher: Tests
      summary: All about owner-inner
      version: "1"
      architectures:
      - amd64
      os:
      - ubuntu
      supports:
      - name: ubuntu
        channel: "22.04"
      store-url: ""
    - type: charm
      id: id-shop
      name: shop
      publisher: Tests
      summary: All about shop
      version: "2"
      architectures:
      - amd64
      os:
      - ubuntu
      supports:
      - name: ubuntu
        channel: "22.04"
      - name: ubuntu
        channel: "24.04"
      store-url: ""
    - type: bundle
      id: id-stack
      name: stack
      publisher: Tests
      summary: All about stack
      version: "1"
      store-url: ""
find shop:
  exit: 0
  stdout: |+
    Name  Bundle  Version  Publisher  Summary
    shop  -       2        Tests      All about shop

find shop --format json:
  exit: 0
  stdout: |
    [{"type":"charm","id":"id-shop","name":"shop","publisher":"Tests","summary":"All about shop","version":"2","architectures":["amd64"],"os":["ubuntu"],"supports":[{"name":"ubuntu","channel":"22.04"},{"name":"ubuntu","channel":"24.04"}],"store-url":""}]
find shop --format yaml:
  exit: 0
  stdout: |
    - type: charm
      id: id-shop
      name: shop
      publisher: Tests
      summary: All about shop
      version: "2"
      architectures:
      - amd64
      os:
      - ubuntu
      supports:
      - name: ubuntu
        channel: "22.04"
      - name: ubuntu
        channel: "24.04"
      store-url: ""
find nope:
  exit: 0
  stderr: |
    No matching charms or bundles
find nope --format json:
  exit: 0
  stdout: |
    []
find nope --format yaml:
  exit: 0
  stdout: |
    []
charm-resources shop:
  exit: 0
  stdout: |
    Resource  Revision
    blob      2
charm-resources shop --format json:
  exit: 0
  stdout: |
    [{"name":"blob","type":"file","path":"blob.txt","revision":2,"fingerprint":"<hex>","size":3,"origin":"store"}]
charm-resources shop --format yaml:
  exit: 0
  stdout: |
    - name: blob
      type: file
      path: blob.txt
      revision: 2
      fingerprint: <hex>
      size: 3
      origin: store
info shop --config --unicode always:
  exit: 0
  stdout: |
    name: shop
    publisher: Tests
    summary: All about shop
    charm-id: id-shop
    supports: ubuntu@22.04, ubuntu@24.04
    subordinate: false
    relations:
      provides:
        db: sql
        site: http
      requires: {}
    channels: |
      latest/stable:     1  <date>  (1)  <size>  amd64  ubuntu@22.04, ubuntu@24.04
      latest/candidate:  ↑
      latest/beta:       ↑
      latest/edge:       ↑
      2/stable:          2  <date>  (2)  <size>  amd64  ubuntu@22.04, ubuntu@24.04
      2/candidate:       ↑
      2/beta:            ↑
      2/edge:            3  <date>  (3)  <size>  amd64  ubuntu@22.04, ubuntu@24.04
    config:
      settings:
        bare:
          type: int
        text:
          type: string
          description: "n"
          default: hi
info shop --channel 2/edge --base ubuntu@22.04:
  exit: 0
  stdout: |
    name: shop
    publisher: Tests
    summary: All about shop
    charm-id: id-shop
    supports: ubuntu@22.04, ubuntu@24.04
    subordinate: false
    relations:
      provides:
        db: sql
        site: http
      requires: {}
    channels: |
      latest/stable:     1  <date>  (1)  <size>  amd64
      latest/candidate:  ^
      latest/beta:       ^
      latest/edge:       ^
      2/stable:          2  <date>  (2)  <size>  amd64
      2/candidate:       ^
      2/beta:            ^
      2/edge:            3  <date>  (3)  <size>  amd64
info shop --arch amd64:
  exit: 0
  stdout: |
    name: shop
    publisher: Tests
    summary: All about shop
    charm-id: id-shop
    supports: ubuntu@22.04, ubuntu@24.04
    subordinate: false
    relations:
      provides:
        db: sql
        site: http
      requires: {}
    channels: |
      latest/stable:     1  <date>  (1)  <size>  ubuntu@22.04, ubuntu@24.04
      latest/candidate:  ^
      latest/beta:       ^
      latest/edge:       ^
      2/stable:          2  <date>  (2)  <size>  ubuntu@22.04, ubuntu@24.04
      2/candidate:       ^
      2/beta:            ^
      2/edge:            3  <date>  (3)  <size>  ubuntu@22.04, ubuntu@24.04
info shop --arch amd64 --series jammy:
  exit: 0
  stdout: |
    name: shop
    publisher: Tests
    summary: All about shop
    charm-id: id-shop
    supports: ubuntu@22.04, ubuntu@24.04
    subordinate: false
    relations:
      provides:
        db: sql
        site: http
      requires: {}
    channels: |
      latest/stable:     1  <date>  (1)  <size>
      latest/candidate:  ^
      latest/beta:       ^
      latest/edge:       ^
      2/stable:          2  <date>  (2)  <size>
      2/candidate:       ^
      2/beta:            ^
      2/edge:            3  <date>  (3)  <size>
  stderr: |
    WARNING series flag is deprecated, use --base instead
info shop --base ubuntu@20.04:
  exit: 0
  stdout: |
    name: shop
    publisher: Tests
    summary: All about shop
    charm-id: id-shop
    supports: ubuntu@22.04, ubuntu@24.04
    subordinate: false
    relations:
      provides:
        db: sql
        site: http
      requires: {}
info owner-inner:
  exit: 0
  stdout: |
    name: owner-inner
    publisher: Tests
    summary: All about owner-inner
    charm-id: id-owner-inner
    supports: ubuntu@22.04
    subordinate: false
    channels: |
      latest/stable:     1  <date>  (1)  <size>  amd64  ubuntu@22.04
      latest/candidate:  ^
      latest/beta:       ^
      latest/edge:       ^
info:
  exit: 2
  stderr: |
    ERROR expected a charm or bundle name
info nope:
  exit: 1
  stderr: |
    ERROR No information found for charm or bundle with the name "nope"
info Bad!:
  exit: 2
  stderr: |
    ERROR charm or bundle name, "Bad!", is not valid
info shop --arch vax:
  exit: 2
  stderr: |
    ERROR unexpected architecture flag value "vax", expected <all|amd64|arm64|ppc64el|riscv64|s390x>
info shop --unicode maybe:
  exit: 2
  stderr: |
    ERROR unexpected unicode flag value "maybe", expected <auto|never|always>
info shop --channel a/b/c/d:
  exit: 1
  stderr: |
    ERROR channel is malformed and has too many components "a/b/c/d"
find --type bundle:
  exit: 0
  stdout: |+
    Name   Bundle  Version  Publisher  Summary
    stack  Y       1        Tests      All about stack

find shop --columns nSao:
  exit: 0
  stdout: |+
    Name  Supports                   Architectures  OS
    shop  ubuntu@22.04,ubuntu@24.04  amd64          ubuntu

find nope --type charm:
  exit: 0
  stderr: |
    No matching charms
find --type other:
  exit: 2
  stderr: |
    ERROR expected type to be charm or bundle
find --columns x:
  exit: 2
  stderr: |
    ERROR unexpected column type 'x'
charm-resources shop --channel latest/stable:
  exit: 0
  stdout: |
    Resource  Revision
    blob      1
charm-resources owner-inner:
  exit: 0
  stderr: |
    No resources to display.
charm-resources nope:
  exit: 1
  stderr: |
    ERROR resolving error: The Charm with the given name was not found: nope
charm-resources:
  exit: 2
  stderr: |
    ERROR missing charm
download --no-progress shop:
  exit: 0
  stderr: |
    Fetching charm "shop" revision 2 using "stable" channel and base "amd64/ubuntu/22.04"
    Install the "shop" charm with:
        juju deploy ./shop_r2.charm
download --no-progress shop --channel latest/stable --resources --filepath own.charm:
  exit: 0
  stderr: |
    Fetching charm "shop" revision 1 using "latest/stable" channel and base "amd64/ubuntu/22.04"
    Install the "shop" charm with:
        juju deploy ./own.charm --resource blob=./resource_blob_r1_blob.txt
download --no-progress shop --revision 3:
  exit: 0
  stderr: |
    Fetching charm "shop" revision 3
    Install the "shop" charm with:
        juju deploy ./shop_r3.charm
download --no-progress newer:
  exit: 0
  stderr: |
    Base "ubuntu@22.04" is not supported for charm "newer", trying base "ubuntu@24.04"
    Fetching charm "newer" revision 1 using "stable" channel and base "amd64/ubuntu/24.04"
    Install the "newer" charm with:
        juju deploy ./newer_r1.charm
download --no-progress stack:
  exit: 0
  stderr: |
    Fetching bundle "stack" revision 1 using "stable" channel and base "amd64/ubuntu/22.04"
    Install the "stack" bundle with:
        juju deploy ./stack_r1.bundle
'download --no-progress ':
  exit: 2
  stderr: |
    ERROR expected a charm or bundle name
download --no-progress nope:
  exit: 1
  stderr: |
    ERROR unable to locate nope: The Charm with the given name was not found: nope
download --no-progress shop --revision 9:
  exit: 1
  stderr: |
    ERROR unable to locate shop revison 9: No revision was found
download --no-progress shop --channel 9/edge:
  exit: 1
  stderr: |
    ERROR "shop" has no releases in channel "9/edge". Type
        juju info shop
    for a list of supported channels.
download --no-progress shop other:
  exit: 2
  stderr: |
    ERROR expected a charm or bundle name, followed by hyphen to pipe to stdout
download --no-progress shop - --resources:
  exit: 2
  stderr: |
    ERROR cannot pipe to stdout and download resources: do not pass --resources to download to stdout
files:
  names: newer_r1.charm resource_blob_r1_blob.txt shop_r2.charm shop_r3.charm stack_r1.bundle
deploy shop --to 0 --config text=there:
  exit: 0
  stderr: |
    Deployed "shop" from charm-hub charm "shop", revision 2 in channel 2/stable on ubuntu@22.04/stable
deploy shop pinned --to 0 --revision 1 --channel stable:
  exit: 0
  stderr: |
    Deployed "pinned" from charm-hub charm "shop", revision 1 in channel latest/stable on ubuntu@22.04/stable
deploy owner-inner --to 0:
  exit: 0
  stderr: |
    Deployed "inner" from charm-hub charm "owner-inner", revision 1 in channel latest/stable on ubuntu@22.04/stable
deploy nope:
  exit: 1
  stderr: |
    ERROR resolving error: The Charm with the given name was not found: nope
deploy Bad!:
  exit: 1
  stderr: |
    ERROR cannot parse name and/or revision in URL "ch:Bad!": name "Bad!" not valid
deploy shop --to 0:
  exit: 1
  stderr: |
    ERROR cannot add application "shop": application already exists
    ERROR failed to deploy charm "shop"
deploy shop a --to 0 --revision 1:
  exit: 1
  stderr: |
    ERROR specifying a revision requires a channel for future upgrades. Please use --channel
deploy shop a --to 0 --revision 9 --channel stable:
  exit: 1
  stderr: |
    ERROR selecting releases: charm or bundle not found for channel "stable", base "amd64"
    available releases are:
      channel "latest/stable": available bases are: ubuntu@22.04, ubuntu@24.04
      channel "2/stable": available bases are: ubuntu@22.04, ubuntu@24.04
      channel "2/edge": available bases are: ubuntu@22.04, ubuntu@24.04
deploy owner-inner a --to 0 --channel 9/edge:
  exit: 1
  stderr: |
    ERROR selecting releases: charm or bundle not found for channel "9/edge", base "amd64"
    available releases are:
      channel "latest/stable": available bases are: ubuntu@22.04
deploy newer --to 0:
  exit: 1
  stderr: |
    ERROR selecting releases: charm or bundle not found for channel "stable", base "amd64/ubuntu/22.04/stable"
    available releases are:
      channel "latest/stable": available bases are: ubuntu@24.04
    ERROR failed to deploy charm "newer"
deploy shop a --to 0 --config nope=1:
  exit: 1
  stderr: |
    ERROR unknown option "nope"
    ERROR failed to deploy charm "shop"
deploy shop a --to 0 --resource blob=9:
  exit: 1
  stderr: |
    ERROR charm resource "blob" at revision 9 not found
    ERROR failed to deploy charm "shop"
deploy stack -n 2:
  exit: 1
  stderr: |
    ERROR options provided but not supported when deploying a bundle: -n
deploy shop a --to 0 --dry-run:
  exit: 0
  stderr: |
    "a" from charm-hub charm "shop", revision 2 in channel 2/stable on ubuntu@22.04/stable would be deployed
deploy stack --revision 1 --channel stable --dry-run:
  exit: 1
  stderr: |
    ERROR revision and channel are mutually exclusive when deploying a bundle. Please choose one.
deploy stack --dry-run:
  exit: 0
  stdout: |
    Changes to deploy bundle:
    - upload charm shop from charm-hub from channel 2/edge with architecture=amd64
    - deploy application idle from charm-hub with 2/edge using shop
  stderr: |
    Located bundle "stack" in charm-hub, revision 1
    Located charm "shop" in charm-hub, channel 2/edge
deploy stack:
  exit: 0
  stdout: |
    Executing changes:
    - upload charm shop from charm-hub from channel 2/edge with architecture=amd64
    - deploy application idle from charm-hub with 2/edge using shop
  stderr: |
    Located bundle "stack" in charm-hub, revision 1
    Located charm "shop" in charm-hub, channel 2/edge
      added resource blob
    Deploy of bundle completed.
origin of shop:
  charm-channel: 2/stable
  charm-rev: '2'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
origin of pinned:
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
origin of inner:
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
'refresh shop ':
  exit: 0
  stderr: |
    charm "shop": already up-to-date
'origin of shop #2':
  charm-channel: 2/stable
  charm-rev: '2'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
refresh shop --revision 2:
  exit: 0
  stderr: |
    charm "shop", revision 2: already up-to-date
'origin of shop #3':
  charm-channel: 2/stable
  charm-rev: '2'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
refresh shop --channel edge:
  exit: 0
  stderr: |
    Added charm-hub charm "shop", revision 3 in channel 2/edge, to the model
    no change to endpoints in space "alpha": db, site
'origin of shop #4':
  charm-channel: 2/edge
  charm-rev: '3'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
refresh shop --channel latest/stable:
  exit: 0
  stderr: |
    Added charm-hub charm "shop", revision 1 in channel latest/stable, to the model
    no change to endpoints in space "alpha": db, site
'origin of shop #5':
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
refresh shop --revision 9:
  exit: 1
  stderr: |
    ERROR selecting releases: charm or bundle not found for channel "latest/stable", base "amd64/ubuntu/22.04"
    available releases are:
      channel "latest/stable": available bases are: ubuntu@22.04, ubuntu@24.04
      channel "2/stable": available bases are: ubuntu@22.04, ubuntu@24.04
      channel "2/edge": available bases are: ubuntu@22.04, ubuntu@24.04
'origin of shop #6':
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
'refresh pinned ':
  exit: 0
  stderr: |
    charm "shop": already up-to-date
'origin of pinned #2':
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
refresh inner --channel 9/edge:
  exit: 1
  stderr: |
    ERROR selecting releases: charm or bundle not found for channel "9/edge", base "amd64/ubuntu/22.04"
    available releases are:
      channel "latest/stable": available bases are: ubuntu@22.04
'origin of inner #2':
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
refresh inner --switch ch:nope:
  exit: 1
  stderr: |
    ERROR resolving error: The Charm with the given name was not found: nope
'origin of inner #3':
  charm-channel: latest/stable
  charm-rev: '1'
  base: '{''name'': ''ubuntu'', ''channel'': ''22.04''}'
export-bundle:
  exit: 0
  stdout: |
    default-base: ubuntu@22.04/stable
    applications:
      idle:
        charm: shop
        channel: 2/edge
        revision: 3
        resources:
          blob: 2
        constraints: arch=amd64
      inner:
        charm: owner-inner
        channel: latest/stable
        revision: 1
        num_units: 1
        to:
        - "0"
        constraints: arch=amd64
      pinned:
        charm: shop
        channel: latest/stable
        revision: 1
        resources:
          blob: 1
        num_units: 1
        to:
        - "0"
        constraints: arch=amd64
      shop:
        charm: shop
        channel: latest/stable
        revision: 1
        resources:
          blob: 1
        num_units: 1
        to:
        - "0"
        options:
          text: there
        constraints: arch=amd64
    machines:
      "0": {}
diff-bundle stack --channel stable:
  exit: 0
  stdout: |
    applications:
      idle:
        series:
          bundle: ""
          model: jammy
        revision:
          bundle: -1
          model: 3
        options:
          text:
            bundle: null
            model: hi
      inner:
        missing: bundle
      pinned:
        missing: bundle
      shop:
        missing: bundle
    machines:
      "0":
        missing: bundle
