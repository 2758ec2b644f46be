#!/bin/sh
# Claims an existing host for Geas, and gives it back. cloud/manual/manual.c appends the calls.
set -eu
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
LIB=/var/lib/juju
CLAIM=$LIB/manual
UNITS=/etc/systemd/system

refuse() {
    echo "$*" >&2
    exit 1
}

# Names whatever shows that Geas or Juju is here.
occupant() {
    for path in "$UNITS"/jujud-*.service "$LIB"; do
        if [ -e "$path" ] || [ -L "$path" ]; then
            echo "$path"
            return
        fi
    done
}

# shellcheck disable=SC1091
describe_host() {
    (. /etc/os-release && echo "base=$ID@${VERSION_ID:-}")
    echo "machine=$(uname -m)"
    echo "hostname=$(uname -n)"
    echo "cores=$(nproc)"
    awk '$1 == "MemTotal:" { print "mem=" int($2 / 1024) }' /proc/meminfo
    echo "occupant=$(occupant)"
    [ ! -d /run/systemd/system ] || echo "systemd=yes"
    [ ! -f "$CLAIM/mark" ] || echo "mark=$(cat "$CLAIM/mark")"
}

has_mark() {
    [ -f "$CLAIM/mark" ] && [ "$(cat "$CLAIM/mark")" = "$1" ]
}

# claim_host MARK REMOVER. It lists what is absent now, and only that is ever removed.
claim_host() {
    ! has_mark "$1" || return 0
    found=$(occupant)
    # Of two claims at once, only one can make the directory.
    if [ "$found" ] || ! mkdir -m 755 "$LIB"; then
        refuse "machine is already provisioned: it has ${found:-$LIB}"
    fi
    mkdir -m 700 "$CLAIM"
    for path in /var/log/juju /run/juju /etc/sudoers.d/90-juju-ubuntu /etc/profile.d/juju-proxy.sh \
        /etc/apt/apt.conf.d/95-juju-proxy-settings /usr/bin/juju-exec /usr/bin/juju-run \
        /etc/juju-proxy.conf /etc/juju-proxy-systemd.conf /sbin/remove-juju-services; do
        [ -e "$path" ] || [ -L "$path" ] || echo "$path"
    done >"$CLAIM/made"
    grep -q '^ubuntu:' /etc/passwd || touch "$CLAIM/made-user"
    [ -e /home/ubuntu ] || touch "$CLAIM/made-home"
    printf %s "$2" >"$CLAIM/remove"
    chmod 700 "$CLAIM/remove"
    echo "$1" >"$CLAIM/mark"
    ln -sT "$CLAIM/remove" /sbin/remove-juju-services 2>/dev/null || :
}

as_ubuntu() {
    chroot --userspec="ubuntu:$(id -g ubuntu)" / "$@"
}

# A user who is logged in, or has files of their own at home, stays.
remove_user() {
    grep -q '^ubuntu:' /etc/passwd || return 0
    # shellcheck disable=SC2016
    as_ubuntu sh -c 'cd ~ubuntu/.ssh && sed -i -E --follow-symlinks "$0" authorized_keys &&
        [ ! -s authorized_keys ] && rm authorized_keys && rmdir ../.ssh' \
        '/^([^#].* )?[^ #]+ AAAA[^ ]+ (Juju|Geas):/d' 2>/dev/null || :
    [ -f "$CLAIM/made-user" ] && [ -f "$CLAIM/made-home" ] || return 0
    if diff -r -q -x .bash_history -x .cache -x .sudo_as_admin_successful \
        /etc/skel /home/ubuntu >/dev/null 2>&1 && userdel ubuntu; then
        rm -rf --one-file-system /home/ubuntu
    fi
}

# release_host [MARK [keep-running]]. An agent keeps running until it has told its controller.
release_host() {
    if [ $# -gt 0 ] && ! has_mark "$1"; then
        refuse "this host does not carry the machine's mark, so it is left alone"
    fi
    for unit in "$UNITS"/jujud-machine-*.service; do
        [ -f "$unit" ] || continue
        [ "${2:-}" = keep-running ] || systemctl stop "${unit##*/}" || :
        rm -f "$unit" "$UNITS/multi-user.target.wants/${unit##*/}"
    done
    systemctl daemon-reload || :
    remove_user
    while read -r path; do
        rm -rf --one-file-system "$path"
    done <"$CLAIM/made"
    # The claim goes last, so that a removal which fails can be run again.
    find "$LIB" -mindepth 1 -maxdepth 1 ! -name manual -exec rm -rf --one-file-system {} +
    rm -rf "$LIB"
}
