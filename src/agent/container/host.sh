# shellcheck shell=sh
# What a machine does for its containers. Usage: sh -c "$(cat host.sh)" sh FUNCTION [ARGUMENT...]
set -eu

# A host cannot talk to macvlan containers through the interface that they share, but it can through
# one more macvlan interface of its own.
SHIM=geas-lxd0

apt_get() {
    apt-get -qy -o DPkg::Lock::Timeout=300 "$@"
}

install_lxd() {
    if grep -qx 'ID=ubuntu' /etc/os-release; then
        snap install lxd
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
    [ -z "${IMAGE_PROXY:-}" ] || printf %s "$IMAGE_PROXY" | lxc config set core.proxy_https -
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

# attach ID ADDRESS. The ID is the route's metric, by which detach finds it.
attach() {
    found=$(route_to "$2")
    parent=${found% *}
    # A bridge, whether LXD's or the host's own, needs no help.
    if [ "$parent" = $SHIM ] || [ -d "/sys/class/net/$parent/bridge" ]; then
        return
    fi
    [ -e /sys/class/net/$SHIM ] || ip link add $SHIM link "$parent" type macvlan mode bridge
    # It answers ARP only for those that it routes to, and takes no address of its own.
    echo 1 >/proc/sys/net/ipv4/conf/$SHIM/arp_filter
    [ ! -d /proc/sys/net/ipv6 ] || echo 1 >/proc/sys/net/ipv6/conf/$SHIM/disable_ipv6
    ip link set $SHIM up
    ip route replace "$2" dev $SHIM src "${found#* }" metric "$1"
}

detach() {
    [ -e /sys/class/net/$SHIM ] || return 0
    ip route flush dev $SHIM metric "$1"
    [ -n "$(ip route show dev $SHIM)" ] || ip link del $SHIM
}

"$@"
