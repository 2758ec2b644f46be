from the hub$ cat revision:
  exit: 0
  stdout: '0'
from the hub$ cat .juju-charm:
  exit: 0
  stdout: |
    ch:amd64/sql-1
installed$ pwd:
  exit: 0
  stdout: |
    /var/lib/juju/agents/unit-web-0/charm
installed$ umask:
  exit: 0
  stdout: |
    0022
installed$ id -un:
  exit: 0
  stdout: |
    root
installed$ cat:
  exit: 0
installed$ tty:
  exit: 1
  stdout: |
    not a tty
installed$ readlink /proc/self/fd/0:
  exit: 0
  stdout: |
    /dev/null
installed$ find . -printf '%M %u:%g %p\n' | LC_ALL=C sort -k3:
  exit: 0
  stdout: |
    drwxr-xr-x root:root .
    -rw-r--r-- root:root ./.juju-charm
    -rw-r--r-- root:root ./actions.yaml
    -rw-r--r-- root:root ./config.yaml
    -rwxr-xr-x root:root ./dispatch
    drwxr-xr-x root:root ./hooks
    -rwxr-xr-x root:root ./hooks/stop
    -rw-r--r-- root:root ./manifest.yaml
    -rw-r--r-- root:root ./metadata.yaml
    drwxr-xr-x root:root ./old
    -rw-r--r-- root:root ./old/file
    -rw-r--r-- root:root ./revision
    drwxr-xr-x root:root ./scripts
    -rw-r--r-- root:root ./scripts/config-changed
    -rw-r--r-- root:root ./scripts/data-storage-attached
    -rw-r--r-- root:root ./scripts/db-relation-created
    -rw-r--r-- root:root ./scripts/db-relation-departed
    -rw-r--r-- root:root ./scripts/db-relation-joined
    -rw-r--r-- root:root ./scripts/go
    -rw-r--r-- root:root ./scripts/install
installed$ cat revision:
  exit: 0
  stdout: '7'
installed$ cat .juju-charm:
  exit: 0
  stdout: |
    local:web-7
installed$ touch own /srv/trace/mark:
  exit: 0
configured$ [ .juju-charm -nt /srv/trace/mark ]; echo $?; touch /srv/trace/mark:
  exit: 0
  stdout: |
    1
configured$ stat -c '%A %G' /var/log/juju/unit-web-0.log:
  exit: 0
  stdout: |
    -rw-r----- adm
a relation hook has failed:
  unit: 'hook failed: "db-relation-departed" for sql:server'
  application: 'hook failed: "db-relation-departed"'
'web: install':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-install-<random>
    JUJU_DISPATCH_PATH=hooks/install
    JUJU_HOOK_NAME=install
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'web: data-storage-attached':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-data-storage-attached-<random>
    JUJU_DISPATCH_PATH=hooks/data-storage-attached
    JUJU_HOOK_NAME=data-storage-attached
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_SLA=unsupported
    JUJU_STORAGE_ID=data/0
    JUJU_STORAGE_KIND=filesystem
    JUJU_STORAGE_LOCATION=/srv/data
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'web: config-changed':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-config-changed-<random>
    JUJU_DISPATCH_PATH=hooks/config-changed
    JUJU_HOOK_NAME=config-changed
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'web: go':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_ACTION_NAME=go
    JUJU_ACTION_TAG=action-<id>
    JUJU_ACTION_UUID=<id>
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-go-<random>
    JUJU_DISPATCH_PATH=actions/go
    JUJU_HOOK_NAME=
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'web: db-relation-created':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-db-relation-created-<random>
    JUJU_DISPATCH_PATH=hooks/db-relation-created
    JUJU_HOOK_NAME=db-relation-created
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_RELATION=db
    JUJU_RELATION_ID=db:0
    JUJU_REMOTE_APP=sql
    JUJU_REMOTE_UNIT=
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'web: db-relation-joined':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-db-relation-joined-<random>
    JUJU_DISPATCH_PATH=hooks/db-relation-joined
    JUJU_HOOK_NAME=db-relation-joined
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_RELATION=db
    JUJU_RELATION_ID=db:0
    JUJU_REMOTE_APP=sql
    JUJU_REMOTE_UNIT=sql/0
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'web: db-relation-departed':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-db-relation-departed-<random>
    JUJU_DEPARTING_UNIT=sql/0
    JUJU_DISPATCH_PATH=hooks/db-relation-departed
    JUJU_HOOK_NAME=db-relation-departed
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_RELATION=db
    JUJU_RELATION_ID=db:0
    JUJU_REMOTE_APP=sql
    JUJU_REMOTE_UNIT=sql/0
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
'sub: install':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-sub-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-sub-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-sub-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=sub/0-install-<random>
    JUJU_DISPATCH_PATH=hooks/install
    JUJU_HOOK_NAME=install
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=sql/0
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=sub/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    PATH=/var/lib/juju/tools/unit-sub-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-sub-0/charm
    TERM=tmux-256color
'with a proxy: config-changed':
  variables: |
    APT_LISTCHANGES_FRONTEND=none
    CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    CLOUD_API_VERSION=
    DEBIAN_FRONTEND=noninteractive
    HTTP_PROXY=http://127.0.0.1:9
    JUJU_AGENT_SOCKET_ADDRESS=/var/lib/juju/agents/unit-web-0/agent.socket
    JUJU_AGENT_SOCKET_NETWORK=unix
    JUJU_API_ADDRESSES=<controller-address>:17070
    JUJU_AVAILABILITY_ZONE=
    JUJU_CHARM_DIR=/var/lib/juju/agents/unit-web-0/charm
    JUJU_CHARM_FTP_PROXY=
    JUJU_CHARM_HTTPS_PROXY=
    JUJU_CHARM_HTTP_PROXY=
    JUJU_CHARM_NO_PROXY=127.0.0.1,localhost,::1
    JUJU_CONTEXT_ID=web/0-config-changed-<random>
    JUJU_DISPATCH_PATH=hooks/config-changed
    JUJU_HOOK_NAME=config-changed
    JUJU_MACHINE_ID=0
    JUJU_METER_INFO=not set
    JUJU_METER_STATUS=AMBER
    JUJU_MODEL_NAME=compare
    JUJU_MODEL_UUID=<uuid>
    JUJU_PRINCIPAL_UNIT=
    JUJU_SLA=unsupported
    JUJU_UNIT_NAME=web/0
    JUJU_VERSION=<version>
    LANG=C.UTF-8
    NO_PROXY=lab.test
    PATH=/var/lib/juju/tools/unit-web-0:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    PWD=/var/lib/juju/agents/unit-web-0/charm
    TERM=tmux-256color
    http_proxy=http://127.0.0.1:9
    no_proxy=lab.test
refreshed$ find . -printf '%M %u:%g %p\n' | LC_ALL=C sort -k3:
  exit: 0
  stdout: |
    drwxr-xr-x root:root .
    -rw-r--r-- root:root ./.juju-charm
    -rw-r--r-- root:root ./actions.yaml
    -rw-r--r-- root:root ./config.yaml
    -rwxr-xr-x root:root ./dispatch
    drwxr-xr-x root:root ./hooks
    -rwxr-xr-x root:root ./hooks/stop
    -rw-r--r-- root:root ./manifest.yaml
    -rw-r--r-- root:root ./metadata.yaml
    -rw-r--r-- root:root ./own
    -rw-r--r-- root:root ./revision
    drwxr-xr-x root:root ./scripts
    -rw-r--r-- root:root ./scripts/config-changed
    -rw-r--r-- root:root ./scripts/data-storage-attached
    -rw-r--r-- root:root ./scripts/db-relation-created
    -rw-r--r-- root:root ./scripts/db-relation-departed
    -rw-r--r-- root:root ./scripts/db-relation-joined
    -rw-r--r-- root:root ./scripts/go
    -rw-r--r-- root:root ./scripts/install
refreshed$ cat revision:
  exit: 0
  stdout: '8'
refreshed$ cat .juju-charm:
  exit: 0
  stdout: |
    local:web-8
refreshed$ [ .juju-charm -nt /srv/trace/mark ]; echo $?; touch /srv/trace/mark:
  exit: 0
  stdout: |
    0
