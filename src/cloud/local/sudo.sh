#!/bin/sh
# sudo for a local machine where the real one is missing, or cannot work because only root exists.
# It needs no setuid bit: `geas ssh` leaves the user the capabilities to change IDs.
user=root
shell=
while [ $# -gt 0 ]; do
    case $1 in
    -u | --user) user=$2 && shift ;;
    --user=*) user=${1#*=} ;;
    -i | --login) shell=-l ;;
    -s | --shell) shell=+l ;;
    -n | -E | -H | -S | -k | --non-interactive | --preserve-env* | --set-home) ;;
    --) shift && break ;;
    -*) echo "sudo: $1 is not supported on a local machine" >&2 && exit 1 ;;
    *) break ;;
    esac
    shift
done

entry=$(getent passwd "$user") || { echo "sudo: unknown user $user" >&2 && exit 1; }
IFS=: read -r name _ uid gid _ home _ <<END
$entry
END
export SUDO_USER="${USER:-root}" USER="$name" LOGNAME="$name" HOME="$home"
if [ $# -eq 0 ]; then
    [ "$shell" ] || { echo "usage: sudo [-u USER] [-i | -s] COMMAND" >&2 && exit 1; }
    set -- bash "$shell"
fi
[ "$shell" != -l ] || set -- -C "$home" "$@"
if [ "$uid" != "$(id -u)" ]; then
    exec setpriv --reuid "$uid" --regid "$gid" --init-groups --inh-caps -all env "$@"
fi
exec env "$@"
