#!/bin/sh
# Usage: host.sh PUBLIC-KEY
# Makes a container of the lab pass for the Ubuntu host that Juju insists on. Geas gets the same.
set -eu

rm /etc/os-release
cat >/etc/os-release <<END
ID=ubuntu
NAME="Ubuntu"
VERSION_ID="22.04"
VERSION_CODENAME=jammy
END
useradd --system --user-group syslog
mkdir -p /root/.ssh /srv/trace/orders
echo "$1" >/root/.ssh/authorized_keys

# Juju asks for packages that Debian lacks, and that no scenario uses.
ln -s /bin/true /usr/local/bin/apt-get

cat >/usr/bin/snap <<'END'
#!/bin/sh
case $1 in
services) echo "juju-db.daemon enabled $(systemctl is-active snap.juju-db.daemon)" ;;
start | restart) systemctl "$1" snap.juju-db.daemon ;;
esac
END
chmod +x /usr/bin/snap

[ -d /opt/mongo ] || exit 0
mkdir -p /snap/bin /var/snap/juju-db/common/logs
ln -s /opt/mongo/bin/mongod /snap/bin/juju-db.mongod
cat >/etc/systemd/system/snap.juju-db.daemon.service <<END
[Service]
ExecStart=/snap/bin/juju-db.mongod --config /var/snap/juju-db/common/juju-db.config
END
