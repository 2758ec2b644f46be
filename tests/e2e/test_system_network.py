"""The system cloud's network: among machines, from the host, and to the outside."""

import contextlib
import socket
import struct
import threading

import pytest

from support import eventually, kill, processes
from support.cluster import Cluster

# Says who it is, then gives back what it was sent once that has ended.
SERVER = """
cat >/root/server.py <<'END'
import socket, sys, threading

def answer_datagrams(udp):
    while True:
        data, sender = udp.recvfrom(99)
        udp.sendto(data.upper(), sender)

udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("", int(sys.argv[1])))
threading.Thread(target=answer_datagrams, args=[udp]).start()
server = socket.create_server(("", int(sys.argv[1])))
open(f"/run/listening.{sys.argv[1]}", "w").close()
while True:
    with server.accept()[0] as peer:
        peer.sendall(socket.gethostname().encode() + peer.makefile("rb").read())
END
for port in 80 8080; do
    systemd-run --quiet --unit "server$port" python3 /root/server.py $port
    until [ -e /run/listening.$port ]; do sleep 0.02; done
done
"""
ASK = """python3 -c '
import socket
link = socket.create_connection(("{}", {}), 20)
link.shutdown(socket.SHUT_WR)
print(link.makefile().read(), end="")'
"""
# The code of the nameserver's reply about a.test.
REPLY_CODE = r"""python3 -c '
import socket
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.settimeout(20)
udp.connect((open("/etc/resolv.conf").read().split()[1], 53))
udp.send(b"id\1\0\0\1\0\0\0\0\0\0\1a\4test\0\0\1\0\1")
print(udp.recv(512)[3] % 16)'
"""
SERVER_FAILURE = "2\n"
OUTSIDE = "192.0.2.7"


def machines(model):
    return [(m["hostname"], m["dns-name"]) for m in model.status()["machines"].values()]


def exchange(link, data=b""):
    with link:
        threading.Thread(target=lambda: (link.sendall(data), link.shutdown(socket.SHUT_WR))).start()
        return link.makefile("rb").read()


def is_refused(client, address, port):
    try:
        client.connect(address, port).close()
    except ConnectionRefusedError:
        return True
    except ConnectionResetError:
        pass
    return False


@contextlib.contextmanager
def serving(server, respond):
    """Calls respond until the block ends."""

    def serve():
        with contextlib.suppress(OSError):
            while True:
                respond(server)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)
        thread.join()
        server.close()


def greet(server):
    with server.accept()[0] as peer:
        peer.sendall(b"outside")


def resolve_to_outside(server):
    question, sender = server.recvfrom(512)
    if not sender:
        raise OSError("the socket is shut down")
    end = question.index(0, 12) + 5
    is_address = question[end - 4 : end - 2] == b"\0\1"
    answer = struct.pack("!HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(OUTSIDE)
    header = question[:2] + struct.pack("!5H", 0x8180, 1, is_address, 0, 0)
    server.sendto(header + question[12:end] + answer * is_address, sender)


def slirp4netns_of(client):
    return [
        pid
        for pid in processes.all_pids()
        if processes.command_line(pid)[:1] == ["slirp4netns"] and client.shares_network(pid)
    ]


@pytest.mark.each_user
def test_machines_reach_each_other_and_the_host_reaches_them(system_client):
    client = system_client
    model = client.bootstrap().model()
    model.run("add-machine", "-n", 2)
    model.wait()
    for machine in (0, 1):
        model.exec(machine, SERVER)
    (name0, address0), (name1, address1) = machines(model)

    assert address0.startswith("127.") and address0 != address1
    assert model.exec(0, ASK.format(address1, 80)) == name1
    assert model.exec(1, ASK.format(name0, 80)) == name0
    assert model.exec(1, f"getent hosts {address0}").split() == [address0, name0]
    assert model.run("shell", "sh", "-c", ASK.format(name1, 80)).stdout == name1

    # No port was opened, and no wait is needed: the host's is open before listen() returns.
    data = bytes(range(256)) * 20_000
    for name, address in machines(model):
        for port in (8080,) if client.user else (80, 8080):
            assert exchange(client.connect(address, port), data) == name.encode() + data
    with client.on_host(), socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.settimeout(20)
        udp.sendto(b"ping", (address1, 8080))
        assert udp.recvfrom(99) == (b"PING", (address1, 8080))
    model.exec(0, "systemctl stop server8080")
    eventually(lambda: is_refused(client, address0, 8080), "the host's port to close")

    # The host's own sshd, on every address, keeps nobody from a machine's.
    model.run("remove-machine", "0", "1", "--no-prompt")
    model.wait()
    with client.listen("0.0.0.0", 22):
        model.run("add-machine")
        assert model.run("ssh", "2", "hostname").stdout == f"{machines(model)[0][0]}\n"


@pytest.mark.each_user
def test_the_outside_a_proxy_and_a_private_subnet(system_client):
    client = system_client
    client.on_network("ip", "address", "add", OUTSIDE, "dev", "lo")
    controller = client.bootstrap()
    assert (
        "private IPv4 subnet" in controller.fails("model-config", "system-subnet=8.8.8.0/24").stderr
    )
    settings = ("--config=system-subnet=10.8.0.0/24", "--config=juju-http-proxy=localhost:3128")
    model = controller.add_model("private", *settings)
    neighbour = controller.model()
    for each in (model, neighbour):
        each.run("add-machine")
    for each in (model, neighbour):
        each.wait()
        each.exec(0, SERVER)
    ((name, address),) = machines(model)

    assert address == "10.8.0.2"
    assert neighbour.exec(0, ASK.format(name, 80)) == name
    assert model.run("ssh", "0", "hostname").stdout == f"{name}\n"
    script = f"{ASK.format(address, 80)}\n{client.binary} ssh -m private 0 hostname; exit 7"
    result = controller.run("shell", "sh", "-c", script, check=False)
    assert (result.returncode, result.stdout) == (7, f"{name}{name}\n")

    assert (
        "leave it first"
        in controller.fails("shell", client.binary, "bootstrap", "local", "x").stderr
    )

    assert model.exec(0, REPLY_CODE) == SERVER_FAILURE
    with client.on_host():
        nameserver = socket.socket(type=socket.SOCK_DGRAM)
        nameserver.bind(("127.0.0.1", 53))
    with serving(nameserver, resolve_to_outside), serving(client.listen("0.0.0.0", 3128), greet):
        for host in ("archive.test", "geas-host", "localhost"):
            assert model.exec(0, ASK.format(host, 3128)) == "outside"
        neighbour.run("model-config", "juju-https-proxy=http://me:secret@127.0.0.1:3128")
        neighbour.wait()
        assert neighbour.exec(0, ASK.format("localhost", 3128)) == "outside"

        (first,) = slirp4netns_of(client)
        kill(first)
        eventually(lambda: slirp4netns_of(client), "another way out")
        assert neighbour.exec(0, ASK.format("archive.test", 3128)) == "outside"

    controller.run("stop-controller")
    eventually(lambda: not slirp4netns_of(client), "the way out to end with the last machine")


@pytest.mark.slow
def test_agents_follow_a_cluster(system_client):
    controller = system_client.bootstrap()
    model = controller.model()
    model.run("add-machine")
    model.wait()
    with system_client.on_host():
        cluster = Cluster(controller)
        model.wait()
        cluster.await_whole()[0].crash()
        cluster.await_whole(down=1)
    model.run("add-machine")
    model.wait()
    assert [model.exec(machine, "echo here") for machine in (0, 1)] == ["here\n"] * 2
