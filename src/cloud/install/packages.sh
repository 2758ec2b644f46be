# shellcheck shell=sh
# apt, snapd and LXD. The agent runs the `follow` calls again when their settings change.

APPLIED=/var/lib/juju/settings

# follow NAME DIGEST COMMAND...: the digest is recorded only once the command has done its work.
follow() {
    stamp=$APPLIED/$1
    digest=$2
    is_put_off=
    shift 2
    echo unfinished | put "$stamp" 644
    "$@"
    [ "$is_put_off" ] || printf %s "$digest" | put "$stamp" 644
}

apt_get() {
    apt-get -qy -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold "$@"
}

# The timeout above does not cover the lock on the lists, which apt's daily job takes at boot.
refresh_lists() {
    command -v apt-get >/dev/null || return 0
    tries=0
    until said=$(LC_ALL=C apt_get -o APT::Update::Error-Mode=any update 2>&1); do
        tries=$((tries + 1))
        case $said in
        *'Could not get lock'*) [ $tries -ge 150 ] || { sleep 2 && continue; } ;;
        esac
        fail "$said"
    done
    printf '%s\n' "$said"
}

upgrade_packages() {
    ! command -v apt-get >/dev/null || apt_get upgrade
}

# One name that apt does not know must not cost the machine the others.
install_packages() {
    apt_get install -- "$@" && return
    [ $# -gt 1 ] || return 100
    missing=
    for package; do
        apt_get install -- "$package" || missing="$missing $package"
    done
    [ -z "$missing" ] || fail "cannot install$missing"
}

# The distribution's own files. Other sources are left alone.
apt_sources() {
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/ubuntu.sources \
        /etc/apt/sources.list.d/debian.sources; do
        [ ! -f $file ] || echo $file
    done
}

# archive_of SUITE: the first that serves it, in either of apt's formats.
archive_of() {
    # shellcheck disable=SC2046
    awk -v suite="$1" '
        FNR == 1 || !NF { uri = found = "" }
        $1 == "URIs:" { uri = $2 }
        $1 == "Suites:" || $1 == "deb" {
            for (i = 2; i <= NF; i++) if ($i == suite) { found = 1; if ($1 == "deb") uri = $(i - 1) }
        }
        found && uri ~ /^[a-z+]+:\// { sub(/\/+$/, "", uri); print uri; exit }
    ' /dev/null $(apt_sources)
}

# What the names of an archive's lists begin with.
lists_of() {
    printf '/var/lib/apt/lists/%s_dists_' "$(printf %s "$1" |
        sed -E 's|^[a-z+]+:(//)?||; s|^[^/]*@||; s|_|%5f|g; s|~|%7e|g; s|/|_|g')"
}

# move_archive FROM TO IS-SECURITY. Its lists move too, so apt needs no refresh to find a package.
move_archive() {
    [ "$1" ] && [ "$2" ] && [ "$1" != "$2" ] || return 0
    for file in $(apt_sources); do
        FROM=$1 TO=$2 awk -v security="$3" '
            FNR == 1 { stanza = 0 }
            !NF { stanza++ }
            NR == FNR { if ($1 == "Suites:") first[stanza] = $2; next }
            $1 == "URIs:" || $1 == "deb" || $1 == "deb-src" {
                for (i = 2; i <= NF; i++) {
                    suite = $1 == "URIs:" ? first[stanza] : $(i + 1)
                    if (($i == ENVIRON["FROM"] || $i == ENVIRON["FROM"] "/") &&
                        (suite ~ /-security$/) == security) $i = ENVIRON["TO"]
                }
            }
            { print }
        ' "$file" "$file" | put "$file" 644
    done
    from=$(lists_of "$1")
    to=$(lists_of "$2")
    for list in "$from"*; do
        case $3:${list#"$from"} in
        1:*-security_*) ;;
        1:* | 0:*-security_*) continue ;;
        esac
        # A local machine that is not root's cannot move the host's.
        mv -f "$list" "$to${list#"$from"}" 2>/dev/null || :
    done
}

# use_apt_mirror URL. An empty one brings back the archives that the machine had.
use_apt_mirror() {
    case $1 in *[[:space:]]*) fail "apt-mirror has white space in it" ;; esac
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    old_main=$(archive_of "$codename")
    old_security=$(archive_of "$codename-security")
    main=${1%/}
    security=$main
    if [ -z "$main" ]; then
        [ -f $APPLIED/archives ] || return 0
        { read -r main && read -r security; } <$APPLIED/archives
    elif grep -qx ID=debian /etc/os-release; then
        # Debian's security archive is apart, and its mirrors keep it beside the main one.
        case $main in
        */debian) security=$main-security ;;
        *) security=$(sed -n 2p $APPLIED/archives 2>/dev/null || :) ;;
        esac
    fi
    [ -f $APPLIED/archives ] ||
        printf '%s\n' "$old_main" "$old_security" | put $APPLIED/archives 600
    move_archive "$old_main" "$main" 0
    move_archive "$old_security" "$security" 1
    [ "$1" ] || rm $APPLIED/archives
}

# A local machine has the host's command, and not its socket.
has_snapd() {
    command -v snap >/dev/null && [ -S /run/snapd.socket ]
}

# Until then snapd refuses to install or set anything.
await_seeding() {
    timeout 600 snap wait system seed.loaded || fail "snapd has not finished seeding"
}

# set_snap_option OPTION VALUE. What the cloud or the host's owner set stays, unless we set it too.
set_snap_option() {
    [ "$2" ] || [ -e "$APPLIED/$1" ] || return 0
    touch "$APPLIED/$1"
    snap set system "$1=$2"
    [ "$2" ] || rm "$APPLIED/$1"
}

# ask_store_proxy URL FILE: saves its assertions, and prints the ID of the store at that address.
ask_store_proxy() {
    URL=$1 python3 - "$2" <<'END'
import os, re, sys, urllib.parse, urllib.request

def place(url):
    return urllib.parse.urlsplit(url).netloc.rpartition("@")[2]

url = os.environ["URL"]
address = "%s://%s/v2/auth/store/assertions" % (url.partition(":")[0], place(url))
try:
    text = urllib.request.urlopen(address, timeout=30).read().decode()
except (OSError, ValueError) as error:
    sys.exit("%s: %s" % (address, error))
blocks = [dict(re.findall(r"^([a-z-]+): (.*)$", block, re.M)) for block in text.split("\n\n")]
stores = {
    block.get("store")
    for block in blocks
    if block.get("type") == "store" and place(block.get("url", "")) == place(url)
}
if len(stores) != 1:
    sys.exit("%s names %d stores at that address, and not one" % (address, len(stores)))
with open(sys.argv[1], "wb") as out:
    out.write(text.encode())
print(stores.pop())
END
}

# use_snap_settings HTTP-PROXY HTTPS-PROXY STORE ASSERTIONS STORE-URL
use_snap_settings() {
    if ! has_snapd; then
        is_put_off=true
        return
    fi
    await_seeding
    set_snap_option proxy.http "$1"
    set_snap_option proxy.https "$2"
    store=$3
    printf %s "$4" | put $APPLIED/assertions 644
    [ -z "$5" ] || store=$(ask_store_proxy "$5" $APPLIED/assertions)
    [ ! -s $APPLIED/assertions ] || snap ack $APPLIED/assertions
    set_snap_option proxy.store "$store"
}

# A local machine has no init, and the host's LXD is not its own.
lxd_socket() {
    [ -d /run/systemd/system ] || return 0
    for directory in /var/snap/lxd/common/lxd /var/lib/lxd /var/lib/incus; do
        [ ! -S $directory/unix.socket ] || { echo $directory/unix.socket && return; }
    done
}

# use_lxd_proxies HTTP HTTPS IGNORED-HOSTS. What the host's owner set stays, unless we set ours too.
use_lxd_proxies() {
    [ "$1$2" ] || [ -e $APPLIED/lxd-proxies ] || return 0
    socket=$(lxd_socket)
    if [ -z "$socket" ]; then
        is_put_off=true
        return
    fi
    touch $APPLIED/lxd-proxies
    lxd_http=$1 lxd_https=$2 lxd_ignore_hosts=$3 python3 - "$socket" <<'END'
import http.client, json, os, socket, sys

config = {"core.proxy_" + k: os.environ["lxd_" + k] for k in ("http", "https", "ignore_hosts")}
link = http.client.HTTPConnection("lxd")
link.sock = socket.socket(socket.AF_UNIX)
link.sock.settimeout(300)
link.sock.connect(sys.argv[1])
link.request("PATCH", "/1.0", json.dumps({"config": config}), {"Content-Type": "application/json"})
sys.exit(json.loads(link.getresponse().read().decode()).get("error") or None)
END
    [ "$1$2" ] || rm $APPLIED/lxd-proxies
}
