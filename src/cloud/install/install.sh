# shellcheck shell=sh
# The steps that only a new machine takes.

# Until then /tmp may yet be emptied, and no socket of a service answers.
await_boot() {
    command -v systemctl >/dev/null || fail "this machine has no systemd"
    tries=0
    until [ -S /run/systemd/private ]; do
        tries=$((tries + 1))
        [ $tries -lt 3000 ] || fail "systemd has not started after a minute"
        sleep 0.02
    done
    systemctl start basic.target </dev/null || fail "systemd cannot boot the machine"
}

cloud_init_is_due() {
    systemctl list-jobs cloud-final.service </dev/null | grep -q cloud-final
}

# cloud-init makes users and holds apt's locks. Its own `status --wait` never ends if it is not
# going to run, and ends early at its first error, so this asks systemd.
await_cloud_init() {
    command -v cloud-init >/dev/null || return 0
    await_boot
    cloud_init_is_due || return 0
    step "waiting for cloud-init"
    deadline=$(($(date +%s) + 1200))
    while cloud_init_is_due; do
        if [ "$(date +%s)" -ge $deadline ]; then
            warn "cloud-init has not finished after 20 minutes, so the setup goes on without it"
            return
        fi
        sleep 0.25
    done
}

# Since Ubuntu 24.04, cloud-init does not wait for it.
await_snapd() {
    command -v snap >/dev/null || return 0
    await_boot
    ! has_snapd || attempt "waiting for snapd" await_seeding
}

# make_user KEYS. Keys that are there already stay.
make_user() {
    grep -q '^ubuntu:' /etc/passwd || useradd --create-home --groups adm --shell /bin/bash ubuntu
    echo 'ubuntu ALL=(ALL) NOPASSWD:ALL' | put /etc/sudoers.d/90-juju-ubuntu 440
    # As the user, who may have put links in their home. Ubuntu 18.04 has no setpriv.
    # shellcheck disable=SC2016
    printf '%s\n' "$1" | chroot --userspec="ubuntu:$(id -g ubuntu)" / sh -ec '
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

# run_commands SCRIPT: as in cloud-init, the lines share one shell, which goes on after a failure.
run_commands() {
    printf %s "$1" | put /var/lib/juju/commands.sh 600
    trap 'rm -f /var/lib/juju/commands.sh' EXIT
    sh /var/lib/juju/commands.sh
}

# check_cloud_init KEYS WAS-GIVEN-THEM
check_cloud_init() {
    if [ "$2" = false ] || [ ! -f /run/cloud-init/status.json ]; then
        warn "cloudinit-userdata: cloud-init does not set up this machine, so these keys were" \
            "not applied: $1"
    elif grep -q '"errors": \[$' /run/cloud-init/status.json; then
        warn "cloudinit-userdata: cloud-init had errors; see /var/log/cloud-init-output.log"
    fi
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
        command -v python3 >/dev/null || fail "python3 is needed to download the agent"
        step "downloading its agent"
        ask_controller download "$4" "$2.new" "$3" || fail "cannot download the agent"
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
