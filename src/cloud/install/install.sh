# shellcheck shell=sh
# The steps of an installation. cloud/install.c appends the calls, with their values quoted.
set -eu
umask 022
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export DEBIAN_FRONTEND=noninteractive

fail() {
    echo "$*" >&2
    exit 1
}

# put PATH MODE: replaces a file with standard input.
put() {
    mkdir -p "${1%/*}"
    (umask 077 && cat >"$1.new")
    chmod "$2" "$1.new"
    mv -f "$1.new" "$1"
}

# cloud-init makes users and holds apt's locks. Its failures are its own.
await_cloud_init() {
    if command -v cloud-init >/dev/null; then
        cloud-init status --wait >/dev/null 2>&1 || :
    fi
}

# Until then /tmp may yet be emptied, and no socket of a service answers.
await_boot() {
    tries=0
    until [ -S /run/systemd/private ]; do
        tries=$((tries + 1))
        [ $tries -lt 3000 ] || fail "systemd has not started after a minute"
        sleep 0.02
    done
    systemctl start basic.target </dev/null || fail "systemd cannot boot the machine"
}

# Gives DHCP half a minute. Whatever needs the network says so itself if there is none.
await_network() {
    tries=0
    until [ $tries -ge 600 ] || { read -r _ && read -r _; } </proc/net/route; do
        tries=$((tries + 1))
        sleep 0.05
    done
}

# make_user KEYS. Keys that are there already stay.
make_user() {
    grep -q '^ubuntu:' /etc/passwd || useradd --create-home --groups adm --shell /bin/bash ubuntu
    echo 'ubuntu ALL=(ALL) NOPASSWD:ALL' | put /etc/sudoers.d/90-juju-ubuntu 440
    # As the user, who may have put links in their home.
    # shellcheck disable=SC2016
    printf '%s\n' "$1" | setpriv --reuid ubuntu --regid "$(id -g ubuntu)" --clear-groups sh -ec '
        umask 077
        mkdir -p ~ubuntu/.ssh
        cd ~ubuntu/.ssh
        touch authorized_keys
        [ -z "$(tail -c 1 authorized_keys)" ] || echo >>authorized_keys
        while read -r key; do
            [ -z "$key" ] || grep -qxF -- "$key" authorized_keys ||
                printf "%s\n" "$key" >>authorized_keys
        done'
}

# use_apt_mirror URL: replaces the distribution's main archive, and leaves other sources.
use_apt_mirror() {
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/ubuntu.sources \
        /etc/apt/sources.list.d/debian.sources; do
        [ -f "$file" ] || continue
        MIRROR=$1 awk -v suite="$codename" '
            NR == FNR {
                if ($1 == "URIs:" && !main) main = $2
                for (i = 3; $1 == "deb" && i <= NF && !main; i++) if ($i == suite) main = $(i - 1)
                next
            }
            { for (i = 2; i <= NF; i++) if ($i == main) $i = ENVIRON["MIRROR"]; print }
        ' "$file" "$file" | put "$file" 644
    done
}

# run_command COMMAND...: one entry of preruncmd or postruncmd.
run_command() {
    "$@" </dev/null || fail "cloudinit-userdata: a command failed with status $?: $*"
}

install_packages() {
    if ! apt-get -q -o DPkg::Lock::Timeout=300 update ||
        ! apt-get -qy -o DPkg::Lock::Timeout=300 install -- "$@"; then
        fail "cloudinit-userdata: cannot install $*"
    fi </dev/null
}

# maintain_packages SETTING ACTION
maintain_packages() {
    await_network
    apt-get -qy -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold "$2" </dev/null ||
        fail "$1: apt-get $2 failed"
}

# A machine without snapd has nothing to set.
with_snap() {
    if command -v snap >/dev/null; then
        snap "$@" </dev/null || fail "snap $1 failed, for the model's snap settings"
    fi
}

# warn_unapplied KEYS GIVEN: the agent reports this file when it starts.
warn_unapplied() {
    if [ "$2" = false ] || ! command -v cloud-init >/dev/null; then
        echo "cloudinit-userdata: cloud-init does not set up this machine, so these keys were" \
            "not applied: $1" | put /var/lib/juju/install-warning 644
    fi
}

# download_binary STAGED CONF SHA256: as the agent, from a controller that its CA vouches for.
download_binary() {
    command -v python3 >/dev/null || fail "python3 is needed to download the agent"
    python3 - "$1" "$2" "$3" <<'END'
import base64, http.client, json, shutil, socket, ssl, sys, time

conf = json.load(open(sys.argv[2]))
login = "machine-%s:%s" % (conf["machine"].replace("/", "-"), conf["password"])
headers = {"Authorization": "Basic " + base64.b64encode(login.encode()).decode()}
trust = ssl.create_default_context(cadata=conf["ca-cert"])
for address in conf["api-addresses"] * 120:
    try:
        link = http.client.HTTPConnection(address)
        plain = socket.create_connection((link.host, link.port), 60)
        link.sock = trust.wrap_socket(plain, server_hostname="juju-apiserver")
        path = "/model/%s/agent?sha256=%s" % (conf["model-uuid"], sys.argv[3])
        link.request("GET", path, headers=headers)
        reply = link.getresponse()
        if reply.status == 401:
            sys.exit("the controller at %s does not know this machine" % address)
        if reply.status == 200:
            with open(sys.argv[1], "wb") as out:
                shutil.copyfileobj(reply, out)
            if not reply.length:
                sys.exit()
        print("%s: no agent binary: HTTP %d" % (address, reply.status), file=sys.stderr)
    except (OSError, http.client.HTTPException) as error:
        print("%s: %s" % (address, error), file=sys.stderr)
    time.sleep(5)
sys.exit("cannot download the agent")
END
}

# link_exec BINARY. A juju-exec that is there already is somebody else's, and stays.
link_exec() {
    ln -sT "$1" /usr/bin/juju-exec || echo "cron jobs will lack Geas's juju-exec" >&2
}

# place_binary STAGED TARGET SHA256 [CONF]. It is checked where only root can change it.
place_binary() {
    mkdir -p "${2%/*}"
    if [ -f "$1" ]; then
        cat "$1" >"$2.new"
        rm -f "$1"
    else
        download_binary "$2.new" "$4" "$3"
    fi
    if [ "$(sha256sum <"$2.new")" != "$3  -" ]; then
        rm -f "$2.new"
        fail "the agent's binary does not have the SHA-256 $3"
    fi
    chmod 755 "$2.new"
    mv -f "$2.new" "$2"
}

stop_service() {
    [ ! -f "/etc/systemd/system/$1.service" ] || systemctl stop "$1.service"
}

# start_service NAME COMMAND. Workloads that hooks started outlive a restart.
start_service() {
    command -v systemctl >/dev/null || fail "this machine has no systemd"
    put "/etc/systemd/system/$1.service" 644 <<END
[Unit]
Description=Geas ($1)
After=network.target

[Service]
ExecStart=$2
Restart=on-failure
KillMode=process
# A hook that runs out of memory must not take the agent with it.
OOMPolicy=continue
LimitNOFILE=64000

[Install]
WantedBy=multi-user.target
END
    mkdir -p /etc/systemd/system/multi-user.target.wants
    ln -sf "../$1.service" /etc/systemd/system/multi-user.target.wants/
    # A machine that has only just booted does not answer yet.
    tries=0
    until systemctl restart "$1.service" 2>/dev/null; do
        tries=$((tries + 1))
        if [ $tries -ge 300 ]; then
            systemctl restart "$1.service"
            break
        fi
        sleep 0.1
    done
}
