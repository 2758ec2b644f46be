# shellcheck shell=sh
# What a machine does for its containers. Usage: sh -c "$(cat host.sh)" sh FUNCTION [ARGUMENT...]
set -eu

# A host cannot talk to macvlan containers through the interface that they share, but it can through
# one more macvlan interface of its own: a shim, of which there is one for each shared interface.
SHIM=geas-lxd

apt_get() {
    apt-get -qy -o DPkg::Lock::Timeout=300 "$@"
}

# install_lxd CHANNEL
install_lxd() {
    if grep -qx 'ID=ubuntu' /etc/os-release; then
        snap install lxd ${1:+"--channel=$1"}
    else
        # An agent that was stopped may have left an earlier attempt unfinished.
        dpkg --configure -a || :
        apt_get update
        apt_get install --no-install-recommends lxd lxd-client dnsmasq-base nftables \
            iproute2 squashfs-tools xz-utils zstd
        # Within a container, the package's range of IDs lies outside those that there are.
        if ! grep -q 4294967295 /proc/self/uid_map; then
            sed -i '/^root:/d' /etc/subuid /etc/subgid
            echo root:1000000:1000000 | tee -a /etc/subuid >>/etc/subgid
            systemctl restart lxd.service
        fi
    fi
    lxd waitready --timeout 300
}

# Prints the interface that leads to an address, and this machine's address on it.
route_to() {
    ip -o route get "$1" | sed -n 's/.* dev \([^ ]*\) .*src \([^ ]*\).*/\1 \2/p'
}

# Prints the interface by which other machines know this one: the way to the controller, or out.
uplink() {
    found=$(route_to "$1" 2>/dev/null)
    case $found in
    '' | 'lo '*) ip -o route show default | sed -n '1s/.* dev \([^ ]*\).*/\1/p' ;;
    *) echo "${found% *}" ;;
    esac
}

# resolver KEYWORD: prints its values, but for those that mean something only on this machine.
resolver() {
    file=/run/systemd/resolve/resolv.conf
    [ -f $file ] || file=/etc/resolv.conf
    [ ! -f $file ] || awk -v key="$1" '
        $1 == key { for (i = 2; i <= NF; i++) if ($i !~ /^(127\.|::1$|\.$)|%/) print $i }' $file
}

# Prints the name and the parent of each shim.
shims() {
    ip -o link show type macvlan | sed -n "s/^[0-9]*: \(${SHIM}[0-9]*\)@\([^:]*\):.*/\1 \2/p"
}

# Prints the name of that interface's shim, which it makes if need be.
shim_on() {
    shim=$(shims | awk -v parent="$1" '$2 == parent { print $1 }')
    if [ -z "$shim" ]; then
        number=0
        while [ -e /sys/class/net/$SHIM$number ]; do number=$((number + 1)); done
        shim=$SHIM$number
        ip link add $shim link "$1" type macvlan mode bridge
    fi
    echo "$shim"
}

is_bridge() {
    [ -d "/sys/class/net/$1/bridge" ]
}

# After a reboot, the agent may start before all of the host's devices have their addresses.
await_address() {
    tries=0
    until is_bridge "$1" || [ "$(ip -o address show dev "$1" scope global 2>/dev/null)" ]; do
        [ $((tries += 1)) -le 600 ] || { echo "$1 has no address" >&2 && exit 1; }
        sleep 0.1
    done
}

# attach ID ADDRESS PARENT. The ID is the route's metric, by which detach finds it.
attach() {
    [ -z "$3" ] || await_address "$3"
    found=$(route_to "$2")
    parent=${3:-${found% *}}
    # A bridge, whether LXD's or the host's own, needs no help.
    if [ "${found#"$SHIM"}" != "$found" ] || is_bridge "$parent"; then
        return
    fi
    shim=$(shim_on "$parent")
    # It answers ARP only for those that it routes to, and takes no address of its own.
    echo 1 >"/proc/sys/net/ipv4/conf/$shim/arp_filter"
    [ ! -d /proc/sys/net/ipv6 ] || echo 1 >"/proc/sys/net/ipv6/conf/$shim/disable_ipv6"
    ip link set "$shim" up
    ip route replace "$2" dev "$shim" src "${found#* }" metric "$1"
}

detach() {
    shims | while read -r shim _; do
        ip route flush dev "$shim" metric "$1"
        [ -n "$(ip route show dev "$shim")" ] || ip link del "$shim"
    done
}

"$@"
