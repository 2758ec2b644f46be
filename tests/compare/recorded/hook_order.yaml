deployed:
  sql/0: |
    install
    leader-elected
    config-changed
    start
  web/0: |
    data-storage-attached
    install
    cluster-relation-created@web
    leader-elected
    config-changed
    start
related:
  sql/0: |
    server-relation-created@web
    server-relation-joined:web/0@web
    server-relation-changed:web/0@web
  sub/0: |
    install
    host-relation-created@sql
    leader-elected
    config-changed
    start
    host-relation-joined:sql/0@sql
    host-relation-changed:sql/0@sql
  unit-sub/0: |
    meter-status-changed
  web/0: |
    db-relation-created@sql
    db-relation-joined:sql/0@sql
    db-relation-changed:sql/0@sql
a second unit:
  sql/0: |
    server-relation-joined:web/1@web
    server-relation-changed:web/1@web
  web/0: |
    cluster-relation-joined:web/1@web
    cluster-relation-changed:web/1@web
  web/1: |
    data-storage-attached
    install
    cluster-relation-created@web
    db-relation-created@sql
    leader-settings-changed
    config-changed
    start
    cluster-relation-joined:web/0@web
    cluster-relation-changed:web/0@web
    db-relation-joined:sql/0@sql
    db-relation-changed:sql/0@sql
configured and trusted:
  sql/0: |
    config-changed
  web/0: |
    config-changed
  web/1: |
    config-changed
a unit's data:
  sql/0: |
    server-relation-changed:web/1@web
  web/1: |
    leader-settings-changed
an application's data:
  sql/0: |
    server-relation-changed@web
  web/0: |
    cluster-relation-changed@web
  web/1: |
    cluster-relation-changed@web
nothing new: {}
a follower removed:
  sql/0: |
    server-relation-departed:web/1@web departing=web/1
  sub/0: |
    host-relation-departed:sql/0@sql departing=sub/0
    host-relation-broken@sql
    stop
    remove
  web/0: |
    cluster-relation-departed:web/1@web departing=web/1
  web/1: |
    cluster-relation-departed:web/0@web departing=web/1
    data-storage-detaching
    db-relation-departed:sql/0@sql departing=web/1
    db-relation-broken@sql
    stop
    remove
unrelated:
  sql/0: |
    server-relation-departed:web/0@web departing=web/0
    server-relation-broken@web
  web/0: |
    db-relation-departed:sql/0@sql departing=sql/0
    db-relation-broken@sql
an application removed:
  web/0: |
    data-storage-detaching
    stop
    remove
