#!/bin/sh -e
# A stand-in for the `snap` command.
# As the real one does, its snapd refuses changes until it is seeded, and a store that no
# acknowledged assertion names. Its options are files in /var/lib/snapd.
cd /var/lib/snapd
echo "$1" >>calls
if [ "$*" = "wait system seed.loaded" ]; then
    while [ -e seeding ]; do sleep 0.1; done
    exec touch seeded
fi
[ -e seeded ] || { echo "error: too early for operation, device not yet seeded" >&2; exit 1; }
case "$1 $2 ${3:-}" in
"ack "*) cat "$2" >>assertions ;;
"set system proxy.store="?*)
    grep -qsx "store: ${3#*=}" assertions ||
        { echo "error: cannot set proxy.store without a matching store assertion" >&2; exit 1; }
    echo "${3#*=}" >proxy.store ;;
"set system "*=*) echo "${3#*=}" >"${3%%=*}" ;;
"install "*) ;;
*) exit 64 ;;
esac
