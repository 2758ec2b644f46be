# shellcheck shell=sh
# Keeps src/server.py running, on machines that may have no init system.
#
# A server holds a lock on its PID file for as long as it lives, so a file left by a crash or a
# reboot is never mistaken for a running server.

state=/var/lib/${JUJU_UNIT_NAME%/*}-${JUJU_UNIT_NAME#*/}

is_running() {
    ! flock --nonblock "$1" true
}

# Usage: stop_servers [PID-FILE-TO-SPARE]
stop_servers() {
    for pid_file in "$state"/*.pid; do
        if [ -e "$pid_file" ] && [ "$pid_file" != "${1-}" ]; then
            ! is_running "$pid_file" || kill "$(cat "$pid_file")"
            flock --timeout 30 "$pid_file" rm "$pid_file"
        fi
    done
}

# Usage: serve ADDRESS PORT FILE
# When the address or port changes, the new server listens before the old one stops.
serve() {
    current=$state/$1-$2.pid
    (
        flock --nonblock 9 || exit 0
        python3 -B src/server.py "$@" </dev/null >"$current" 2>>"$state/log" || {
            tail -n 1 "$state/log" >&2
            exit 1
        }
    ) 9>>"$current"
    stop_servers "$current"

    ports=$(opened-ports)
    for opened in $ports; do
        [ "$opened" = "$2/tcp" ] || close-port "$opened"
    done
    open-port "$2/tcp"
}

# Usage: replace FILE <CONTENT
# The server reads its file for each request, and must never see half of one.
replace() {
    cat >"$1.new"
    mv "$1.new" "$1"
}
