# shellcheck shell=sh
# The machine's side of debug-hooks and debug-code, as root. agent/host/debug_session.h says what
# the agent looks for. Usage: sh -c "$(cat debug.sh)" sh UNIT UNIT-TAG REQUEST GREETING
set -eu
unit=$1 request=$3 greeting=$4
request_file=/tmp/juju-$2-debug-hooks
lock_file=$request_file-exit

apt_get() {
    DEBIAN_FRONTEND=noninteractive apt-get -qqy -o DPkg::Lock::Timeout=60 "$@" >/dev/null
}

install_tmux() {
    echo "Installing tmux on the machine of $unit" >&2
    apt_get install tmux 2>/dev/null || { apt_get update && apt_get install tmux; } || {
        echo "ERROR the machine of $unit has no tmux, and apt-get cannot install it there." >&2
        echo "Install it with \"geas ssh $unit\". A local machine has the programs of this" >&2
        echo "host: install tmux here, and add a unit on a new machine." >&2
        exit 1
    }
}

# Another user may have left something under that name.
make_own_file() {
    [ ! -L "$1" ] && [ "$(stat -c %u "$1" 2>/dev/null)" = 0 ] && return
    rm -f "$1"
    (umask 077 && set -C && : >"$1")
}

command -v tmux >/dev/null || install_tmux
# tmux refuses a terminal that the machine has no description of.
tput longname >/dev/null 2>&1 || export TERM=xterm-256color

# Before the locks are taken, or tmux's server would inherit them.
# shellcheck disable=SC2016
tmux has-session -t "=$unit" 2>/dev/null ||
    tmux -u new-session -d -s "$unit" -c /var/lib/juju sh -c 'echo "$0"; exec bash -l' "$greeting"

make_own_file "$request_file"
make_own_file "$lock_file"
exec 8<"$request_file" 9<"$lock_file"
# Our sessions share the locks, so that one can take over from another. Juju's command does not.
flock --shared --nonblock 8 || exec tmux -u attach-session -t "=$unit"
printf '%s\n' "$request" >"$request_file"
flock --shared 9

# tmux's client holds the locks from here on.
exec tmux -u attach-session -d -t "=$unit" \; set-option destroy-unattached on \; \
    set-option prefix C-a \; bind-key a send-prefix \; set-option status-left-length 40
