added_keys:
- options
- subordinate
- architectures
- supports
answers:
  deploy shop pinned --to 0 --revision 1 --channel stable:
    departure: default-track
    stderr: |
      Deployed "pinned" from charm-hub charm "shop", revision 1 in channel stable on ubuntu@22.04/stable
  origin of pinned:
    departure: default-track
    charm-channel: stable
  'refresh pinned ':
    departure: default-track
    stderr: |
      Added charm-hub charm "shop", revision 2 in channel 2/stable, to the model
      no change to endpoints in space "alpha": db, site
  'origin of pinned #2':
    departure: default-track
    charm-channel: 2/stable
    charm-rev: '2'
  download --no-progress shop --revision 9:
    departure: hub-errors
    stderr: |
      ERROR revision 9 of "shop" not found
  deploy shop a --to 0 --revision 9 --channel stable:
    departure: hub-errors
    stderr: |
      ERROR revision 9 of "shop" not found
  deploy owner-inner a --to 0 --channel 9/edge:
    departure: hub-errors
    stderr: |
      ERROR selecting releases: charm or bundle not found for channel "9/edge", base "amd64/ubuntu/22.04"
      available releases are:
        channel "latest/stable": available bases are: ubuntu@22.04
  deploy newer --to 0:
    departure: hub-errors
    stderr: |
      ERROR selecting releases: charm or bundle not found for channel "stable", base "amd64/ubuntu/22.04"
      available releases are:
        channel "latest/stable": available bases are: ubuntu@24.04
  refresh shop --revision 9:
    departure: hub-errors
    stderr: |
      ERROR revision 9 of "shop" not found
  info stack --format json:
    departure: added-keys
    stdout: |
      {"type":"bundle","id":"id-stack","name":"stack","description":"","publisher":"Tests","summary":"All about stack","store-url":"","bundle":{},"channels":{"latest":{"stable":[{"track":"latest","risk":"stable","version":"1","revision":1,"released-at":"<date>T<time>Z","size":1000,"architectures":[],"bases":[]}]}},"tracks":["latest"]}
  deploy shop a --to 0 --dry-run:
    departure: preview
    stdout: |
      + create application a
          charm: ch:amd64/shop-2
          channel: 2/stable
          resource blob: revision 2
      + create unit a/0
          on machine 0
  export-bundle:
    departure: default-track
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
          channel: 2/stable
          revision: 2
          resources:
            blob: 2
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
    departure: diff-what-is-stated
    stdout: |
      applications:
        inner:
          missing: bundle
        pinned:
          missing: bundle
        shop:
          missing: bundle
      machines:
        "0":
          missing: bundle
  deploy stack --revision 1 --channel stable --dry-run:
    departure: released-forms
    exit: 0
    stderr: |
      Located bundle "stack" in charm-hub, revision 1
      Located charm "shop" in charm-hub, channel 2/edge
    stdout: |
      Changes to deploy bundle:
      - upload charm shop from charm-hub from channel 2/edge with architecture=amd64
      - deploy application idle from charm-hub with 2/edge using shop
