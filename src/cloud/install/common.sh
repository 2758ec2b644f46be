# shellcheck shell=sh
# What every script begins with. The other files of this folder follow, and then the calls, which
# cloud/install/script.c appends with their values quoted.
set -eu
umask 022
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/snap/bin
export HOME="${HOME:-/root}" DEBIAN_FRONTEND=noninteractive
# Ubuntu's needrestart would restart cloud-init, which may be running this script.
export NEEDRESTART_SUSPEND=1

LOG=/var/log/juju/machine-setup.log
conf=       # agent.conf, if the controller is to hear how the script gets on
is_new=     # set if the machine may still lack its network
failure=
has_stepped=

fail() {
    failure=$*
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

# begin_installation CONF. A controller's own machine has none.
begin_installation() {
    conf=$1
    is_new=true
}

# Gives DHCP half a minute. Whatever needs the network says so itself if there is none.
await_network() {
    tries=0
    until [ -z "$is_new" ] || [ $tries -ge 600 ] || { read -r _ && read -r _; } </proc/net/route; do
        tries=$((tries + 1))
        sleep 0.05
    done
    is_new=
}

# ask_controller download CONF PATH SHA256, or ask_controller report CONF KIND with $TEXT.
# It logs in as the agent, to a controller that the agent's CA vouches for.
ask_controller() {
    python3 - "$@" <<'END'
import base64, http.client, json, os, shutil, socket, ssl, sys, time

conf = json.load(open(sys.argv[2]))
login = "machine-%s:%s" % (conf["machine"].replace("/", "-"), conf["password"])
headers = {"Authorization": "Basic " + base64.b64encode(login.encode()).decode()}
trust = ssl.create_default_context(cadata=conf["ca-cert"])

def ask(address, patience, method, path, body=None):
    link = http.client.HTTPConnection(address)
    plain = socket.create_connection((link.host, link.port), patience)
    link.sock = trust.wrap_socket(plain, server_hostname="juju-apiserver")
    link.request(method, "/model/%s/%s" % (conf["model-uuid"], path), body, headers)
    return link.getresponse()

def report(address, kind):
    body = json.dumps({kind: os.environb[b"TEXT"].decode(errors="replace")})
    return ask(address, 3, "POST", "setup", body).status == 200

def download(address, path, sha256):
    reply = ask(address, 60, "GET", "agent?sha256=" + sha256)
    if reply.status == 401:
        sys.exit("the controller at %s does not know this machine" % address)
    if reply.status != 200:
        raise OSError("no agent binary: HTTP %d" % reply.status)
    with open(path, "wb") as out:
        shutil.copyfileobj(reply, out)
    return not reply.length

act, rounds, pause = {"report": (report, 1, 0), "download": (download, 120, 5)}[sys.argv[1]]
for address in conf["api-addresses"] * rounds:
    try:
        if act(address, *sys.argv[3:]):
            sys.exit()
    except (OSError, http.client.HTTPException) as error:
        print("%s: %s" % (address, error), file=sys.stderr)
    time.sleep(pause)
sys.exit(1)
END
}

# report step|warning|error TEXT. It fails if the controller has not heard.
report() {
    [ "$conf" ] && command -v python3 >/dev/null &&
        (export TEXT="$2" && ask_controller report "$conf" "$1" 2>/dev/null)
}

# For a script whose caller tells nobody how it ended.
report_failure() {
    trap '[ $? = 0 ] || report error "${failure:-see /var/log/cloud-init-output.log}" || :' EXIT
}

# step TEXT: what status says of the machine from now on.
step() {
    await_network
    has_stepped=true
    report step "$1" || :
}

end_steps() {
    [ -z "$has_stepped" ] || report step "" || :
    has_stepped=
}

# The agent logs the file when it starts.
warn() {
    echo "$*" >&2
    [ -z "$conf" ] || report warning "$*" || echo "$*" >>/var/lib/juju/install-warning
}

# attempt STEP COMMAND...: a step whose failure is only a warning, as it is in cloud-init.
attempt() {
    doing=$1
    shift
    step "$doing"
    mkdir -p "${LOG%/*}"
    (umask 077 && echo "$(date -u '+%F %T') $doing" >>$LOG)
    start=$(($(wc -c <$LOG) + 1))
    # Within a condition, the shell would ignore the inner -e.
    set +e
    (
        set -e
        "$@"
    ) </dev/null >>$LOG 2>&1
    status=$?
    set -e
    [ $status != 0 ] || return 0
    said=$(tail -c +$start $LOG | tail -n 4 | tail -c 600)
    warn "$doing failed with status $status${said:+: $said}"
}
