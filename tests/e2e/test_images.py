"""add-image, images and remove-image. test_image_streams.py has the downloads."""

import fcntl
import os
import random
import signal
import stat
import struct
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml

from support import eventually
from support.id_range import (
    FIRST_ID,
    grant_id_range,
    host_id,
    lab_image,
    why_no_id_range,
)
from support.image_files import (
    ARCHITECTURE,
    MTIME,
    OTHER_ARCHITECTURE,
    Layout,
    attributes,
    directory,
    entry,
    foreign_program,
    hardlink,
    operating_system,
    sha256,
    symlink,
    tar,
)

pytestmark = pytest.mark.skipif(bool(why_no_id_range()), reason=why_no_id_range())

BASE = "debian@12"
OS = operating_system(BASE)
# cap_net_raw=ep
CAPABILITY = struct.pack("<5I", 0x02000001, 1 << 13, 0, 0, 0)


class Store:
    def __init__(self, client):
        grant_id_range(client)
        self.client = client
        self.path = client.data / "images"

    def file(self, content, name="image"):
        path = self.client.share / name
        path.write_bytes(content)
        return path

    def layout(self, name="layout"):
        return Layout(self.client.share / name)

    def add(self, source, base=BASE):
        """Gives the unpacked tree."""
        self.said = self.client.run("add-image", base, self._named(source)).stderr
        return self.root(base)

    def root(self, base=BASE):
        return self.path / "bases" / base / "root"

    def refusal(self, source):
        said = self.client.fails("add-image", BASE, self._named(source)).stderr
        assert self.content() == []
        return said

    def content(self):
        return [*self.path.glob("bases/*"), *self.path.glob("trees/*"), *self.drafts()]

    def drafts(self):
        return list(self.path.glob("drafts/*"))

    def _named(self, source):
        return self.file(source) if isinstance(source, bytes) else source


@pytest.fixture
def store(client):
    return Store(client)


def names(root):
    return sorted(str(path.relative_to(root)) for path in root.rglob("*"))


@pytest.mark.each_user
def test_an_image_keeps_what_its_files_are(store, client):
    odd_name = os.fsdecode(b"etc/caf\xe9")
    labels = {
        "security.capability": CAPABILITY,
        "user.note": b"kept",
        "user.overlay.metacopy": b"",
        "trusted.overlay.redirect": b"/etc/shadow",
    }
    root = store.add(
        tar(
            *OS,
            directory("./home/ubuntu/", uid=1000, gid=1000, mode=0o500),
            entry("./home/ubuntu/private", "mine", uid=1000, gid=42, mode=0o600, uname="root"),
            entry("usr/bin/sudo", "s", mode=0o4755),
            entry("usr/bin/wall", "w", mode=0o2755, uid=65534, gid=65534),
            entry("usr/bin/ping", "p", mode=0o755, gid=4, pax_headers=attributes(labels)),
            hardlink("usr/bin/ping6", "./usr/bin/ping"),
            directory("tmp", mode=0o1777, pax_headers=attributes({"user.overlay.opaque": b"y"})),
            entry("run/pipe", type=tarfile.FIFOTYPE),
            directory("dev"),
            entry("dev/null", type=tarfile.CHRTYPE, devmajor=1, devminor=3),
            hardlink("dev/also-null", "dev/null"),
            entry("etc/Főtanúsítvány.pem", "utf-8"),
            entry(odd_name, "latin-1"),
        )
    )

    for name, mode, user, group in [
        ("home/ubuntu", stat.S_IFDIR | 0o500, 1000, 1000),
        ("home/ubuntu/private", stat.S_IFREG | 0o600, 1000, 42),
        ("usr/bin/sudo", stat.S_IFREG | 0o4755, 0, 0),
        ("usr/bin/wall", stat.S_IFREG | 0o2755, 65534, 65534),
        ("tmp", stat.S_IFDIR | 0o1777, 0, 0),
        ("run/pipe", stat.S_IFIFO | 0o644, 0, 0),
    ]:
        found = (root / name).lstat()
        owner = host_id(client, user), host_id(client, group, group=True)
        assert (found.st_mode, found.st_uid, found.st_gid, found.st_mtime) == (mode, *owner, MTIME)
    ping = root / "usr/bin/ping"
    assert ping.samefile(root / "usr/bin/ping6")
    assert sorted(os.listxattr(ping)) == ["security.capability", "user.note"]
    assert os.getxattr(ping, "security.capability")[4:20] == CAPABILITY[4:]
    assert os.listxattr(root / "tmp") == []
    assert names(root / "dev") == []
    assert (root / "etc/Főtanúsítvány.pem").read_text() == "utf-8"
    assert (root / odd_name).read_text() == "latin-1"

    assert client.run("remove-image", BASE).stderr == f"Removed the image for {BASE}\n"
    assert store.content() == []


def test_no_other_user_can_reach_an_images_programs(store):
    store.path.mkdir(mode=0o755)
    root = store.add(tar(*OS))
    assert stat.S_IMODE(store.path.stat().st_mode) == 0o700
    assert stat.S_IMODE(root.resolve().parent.stat().st_mode) == 0o700


def test_images_lists_what_was_added(store, client):
    assert client.json("images") == []
    assert client.run("images").stderr == "No images to display.\n"
    assert not store.path.exists()

    content = tar(*OS)
    root = store.add(content)
    assert store.said == f"Added image {sha256(content)[:12]} for {BASE}\n"
    store.add(tar(*operating_system("debian@13", systemd=False)), "ubuntu@24.04")
    assert "says that it is debian@13, not ubuntu@24.04" in store.said
    assert "has no systemd" in store.said

    debian, ubuntu = listed = client.json("images")
    assert debian == {
        "base": BASE,
        "true-base": BASE,
        "architecture": ARCHITECTURE,
        "digest": f"sha256:{sha256(content)}",
        "size": sum(len(data) for _, data in OS),
        "systemd": True,
        "source": str(client.share / "image"),
        "added": debian["added"],
        "path": str(root.resolve()),
        "machines": [],
    }
    assert (ubuntu["true-base"], ubuntu["systemd"]) == ("debian@13", False)
    assert yaml.safe_load(client.run("images", "--format", "yaml").stdout) == listed
    heading, first, second = client.run("images").stdout.splitlines()
    assert heading.split() == ["Base", "Digest", "Size", "Machines", "Added", "Source", "Notes"]
    assert first.split()[:2] == [BASE, sha256(content)[:12]]
    assert second.endswith("really debian@13, no systemd")


@pytest.mark.parametrize("program", ["gzip", "xz", "zstd", "bzip2"])
def test_a_compressed_tarball_is_read_and_a_damaged_one_refused(store, program):
    noise = random.Random(1).randbytes(20_000)
    plain = tar(*OS, entry("noise", noise))
    whole = subprocess.run([program], input=plain, capture_output=True, check=True).stdout
    middle = len(whole) // 2

    assert "damaged or cut short" in store.refusal(whole[:middle])
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    assert "damaged or cut short" in store.refusal(flipped)
    assert (store.add(whole) / "noise").read_bytes() == noise


@pytest.mark.each_user
def test_lxds_unified_tarball_and_a_squashfs_are_read(store, client):
    inner = [entry(f"rootfs/{name}", name) for name in ("etc/hosts", "usr/a")]
    unified = tar(entry("metadata.yaml"), *inner, hardlink("rootfs/usr/b", "rootfs/usr/a"))
    assert names(store.add(unified)) == ["etc", "etc/hosts", "usr", "usr/a", "usr/b"]

    squashfs = client.share / "root.squashfs"
    content = tar(*OS, entry("home", "of 1000", uid=1000))
    subprocess.run(["tar2sqfs", "--quiet", squashfs], input=content, check=True)
    missing = client.fails("add-image", BASE, squashfs, env=without_sqfs2tar(client))
    assert "apt install squashfs-tools-ng" in missing.stderr
    assert (store.add(squashfs) / "home").stat().st_uid == host_id(client, 1000)
    client.run("remove-image", BASE)
    assert "damaged or cut short" in store.refusal(squashfs.read_bytes()[:200])


def without_sqfs2tar(client):
    """A PATH with only what the launcher needs."""
    programs = client.share / "bin"
    programs.mkdir()
    for name in ("unshare", "sh", "mount", "setpriv"):
        (programs / name).symlink_to(f"/usr/bin/{name}")
    return {"PATH": str(programs)}


def test_a_tarball_may_come_through_a_pipe(store, client):
    with client.start("add-image", BASE, "/dev/stdin", encoding=None, errors=None) as command:
        command.communicate(tar(*OS, entry("piped", "yes")))
    assert (store.root() / "piped").read_text() == "yes"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"", "empty or cut short", id="empty"),
        pytest.param(b"<html>Not found</html>" * 99, "not a tar archive", id="text"),
        pytest.param(tar(*OS)[:1024], "empty or cut short", id="cut between entries"),
        pytest.param(tar(*OS)[:520], "cut short", id="cut in a file"),
        pytest.param(tar(entry("bookworm/etc/hosts")), "at its top is bookworm", id="nested"),
        pytest.param(tar(entry("manifest.json")), "skopeo copy", id="docker save"),
        pytest.param(
            tar(*OS, entry("bin/sh", foreign_program())),
            f"it is for {OTHER_ARCHITECTURE}, and this host is {ARCHITECTURE}",
            id="architecture",
        ),
    ],
)
def test_what_is_no_image_for_this_host_is_refused(store, content, cause):
    assert cause in store.refusal(content)


def test_mistaken_arguments_are_named(store, client):
    assert "no such file" in store.refusal("missing.tar")
    assert "not an OCI layout" in store.refusal(client.share)
    assert "only an OCI layout has tags" in store.refusal(f"{store.file(tar(*OS))}:latest")
    assert "write it like ubuntu@24.04" in client.fails("add-image", "noble", "x").stderr
    assert "invalid base" in client.fails("remove-image", "../a@1").stderr
    assert f"there is no image for {BASE}" in client.fails("remove-image", BASE).stderr


@pytest.mark.each_user
def test_an_image_writes_nothing_outside_its_folder(store, client):
    outside = client.share / "outside"
    outside.mkdir()
    outside.chmod(0o777)
    victim = outside / "victim"
    victim.write_text("untouched")
    os.chown(victim, host_id(client, 0), host_id(client, 0, group=True))
    before = victim.stat(), outside.stat()
    climb = "../" * 12 + str(outside)

    for entries, cause in [
        ([entry(f"{climb}/victim", "x")], 'has ".." in it'),
        ([hardlink("alias", f"{climb}/victim")], 'has ".." in it'),
        ([hardlink("alias", victim)], "cannot write /alias"),
        ([symlink("door", outside), hardlink("alias", "door/victim")], "cannot write /alias"),
        ([symlink(".", outside)], "its root is not a directory"),
    ]:
        assert cause in store.refusal(tar(*OS, *entries))

    # The image has a folder of the same name, and that is where these lead.
    first = [
        *OS,
        directory(str(outside)),
        symlink("absolute", outside),
        symlink("relative", climb),
        symlink("file", victim),
        symlink("mode", outside),
        symlink("up", "../../.."),
    ]
    second = [
        entry("absolute/.wh.victim"),
        entry("relative/.wh..wh..opq"),
        entry(f"{outside}/by-name"),
        entry("absolute/by-absolute-link"),
        entry("relative/by-relative-link"),
        entry("up/image.json", "x"),
        entry("file", "x"),
        directory("mode", mode=0),
    ]
    layout = store.layout()
    for source in (tar(*first, *second[2:]), layout.publish(a=layout.manifest(first, second))):
        root = store.add(source)
        inside = root / outside.relative_to("/")
        assert names(inside) == ["by-absolute-link", "by-name", "by-relative-link"]
        assert (root / "image.json").read_text() == (root / "file").read_text() == "x"
    assert (victim.stat(), outside.stat()) == before
    assert victim.read_text() == "untouched"


@pytest.mark.each_user
def test_layers_replace_and_hide_what_is_below(store):
    lower = [
        *OS,
        *(
            entry(f"srv/{name}")
            for name in ("gone", "tree/a/b", "now-file/a", "now-folder", "same")
        ),
        *(entry(f"srv/opaque/{name}") for name in ("old", "kept/old", "deep/old")),
        entry("srv/shared", "old"),
        hardlink("srv/twin", "srv/shared"),
        symlink("link", "srv/opaque"),
    ]
    upper = [
        entry("srv/.wh.gone"),
        entry("srv/.wh.tree"),
        entry("srv/.wh.never-there"),
        entry("srv/now-file"),
        directory("srv/now-folder"),
        entry("srv/same", "new"),
        entry("srv/.wh.same"),
        entry("srv/opaque/kept/new"),
        entry("link/by-link"),
        entry("srv/opaque/.wh..wh..opq"),
        entry("srv/opaque/late"),
        entry("srv/shared", "new"),
    ]
    layout = store.layout()
    srv = store.add(layout.publish(latest=layout.manifest(lower, [], upper))) / "srv"

    opaque = ["opaque", "opaque/by-link", "opaque/kept", "opaque/kept/new", "opaque/late"]
    assert names(srv) == ["now-file", "now-folder", *opaque, "same", "shared", "twin"]
    assert (srv / "now-file").is_file()
    assert (srv / "now-folder").is_dir()
    assert [(srv / n).read_text() for n in ("same", "shared", "twin")] == ["new", "new", "old"]


def test_a_layer_may_end_with_its_last_byte(store):
    """As those of `umoci insert` do."""
    layout = store.layout()
    config = layout.document("config")
    layer = layout.blob("layer.v1.tar", tar(entry("a", "bc"))[: tarfile.BLOCKSIZE + 2])
    path = layout.publish(a=layout.document("manifest", config=config, layers=[layer]))
    assert (store.add(path) / "a").read_text() == "bc"


def test_a_layouts_image_is_chosen_by_platform_and_tag(store, client):
    layout = store.layout()
    ours = layout.manifest([*OS, entry("which", "ours")])
    theirs = layout.manifest(OS, architecture=OTHER_ARCHITECTURE)
    uncopied = {"digest": f"sha256:{'0' * 64}"}
    platforms = [
        uncopied | {"platform": {"os": "linux", "architecture": OTHER_ARCHITECTURE}},
        uncopied | {"platform": {"os": "unknown", "architecture": "unknown"}},
        ours | {"platform": {"os": "linux", "architecture": ARCHITECTURE}},
    ]
    path = layout.publish(
        many=layout.document("index", manifests=platforms), other=layout.manifest(OS), big=theirs
    )

    assert "holds 2 images; choose one as FILE:TAG (tags: many, other, big)" in store.refusal(path)
    assert 'no tag "few"' in store.refusal(f"{path}:few")
    assert f"it is for linux/{OTHER_ARCHITECTURE}" in store.refusal(f"{path}:big")
    archive = client.share / "layout.tar"
    subprocess.run(["tar", "-C", path, "-cf", archive, "."], check=True)
    assert (store.add(f"{archive}:many") / "which").read_text() == "ours"
    assert client.json("images")[0]["digest"] == ours["digest"]
    for same in (path, archive):
        store.add(f"{same}:many")
        assert store.said.startswith("Kept the stored image")
    assert not (store.add(f"{archive}:other") / "which").exists()


def test_a_layout_whose_blobs_are_wrong_is_refused(store):
    layout = store.layout()
    path = layout.publish(a=layout.manifest(OS, [entry(".wh...")]))
    assert "layer 2: the whiteout /.wh... names no file" in store.refusal(path)

    path = store.layout("other").path
    layout.path = path
    layout.publish(a=layout.manifest(OS))
    [layer] = [p for p in path.glob("blobs/*/*") if p.read_bytes().startswith(b"\x1f\x8b")]
    layer.write_bytes(tar(*OS, compression="xz"))
    assert "does not match its digest" in store.refusal(path)
    layer.unlink()
    os.mkfifo(layer)
    assert "is not a regular file" in store.refusal(path)
    assert "is not a SHA-256" in store.refusal(layout.publish(a={"digest": "sha256:../../x"}))


@pytest.mark.each_user
def test_an_image_is_unpacked_once_and_goes_with_its_last_base(store, client):
    content = tar(*OS, directory("home", uid=1000, mode=0o700), entry("home/a", uid=1000))
    before = store.add(content).stat()
    assert store.add(content, "debian@13").stat() == before
    assert "Kept the stored image" in store.said

    client.run("remove-image", BASE)
    assert store.root("debian@13").stat() == before
    store.add(tar(*OS), "debian@13")
    assert [tree.name for tree in store.path.glob("trees/*")] == [sha256(tar(*OS))]
    assert store.drafts() == []


@pytest.mark.each_user
def test_a_killed_command_leaves_nothing_after_the_next(store, client):
    """The stand-in for sqfs2tar gives half an archive, and then waits for its reader to go."""
    half = store.file(
        tar(*OS, entry("owned", uid=1000), entry("end", bytes(2**21)))[: 2**20], "half"
    )
    program = store.file(f"#!/bin/sh\ncat {half} && exec tail -f /dev/null\n".encode(), "sqfs2tar")
    program.chmod(0o755)
    path = {"PATH": f"{client.share}:{client.env['PATH']}"}

    with client.start("add-image", BASE, store.file(b"hsqs"), env=path) as command:
        eventually(lambda: list(store.path.glob("drafts/*/*/owned")))
        assert client.json("images") == []
        [draft] = store.drafts()
        command.send_signal(signal.SIGKILL)
    lock = os.open(draft, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    os.close(lock)
    assert client.json("images") == []
    assert store.content() == []


def test_a_full_disk_leaves_nothing(store, client):
    """The small disk lasts only as long as the shell, which therefore looks for the remains."""
    script = 'mount -t tmpfs -o size=1m small "$JUJU_DATA" && "$@"; find "$JUJU_DATA" -mindepth 3'
    client.launcher = ["unshare", "--mount", "sh", "-c", script, "sh"]
    large = store.file(tar(*OS, entry("large", b"x" * 2**21), compression="gz"))
    result = client.run("add-image", BASE, large)
    assert "cannot write /large" in result.stderr
    assert "No space left on device" in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("client", ["rootless"], indirect=True)
def test_an_ordinary_user_is_told_what_range_is_missing(store, client):
    name, number = client.user.pw_name, client.user.pw_uid
    grant_id_range(client, f"other:100000:65536\n{name}:200000:1000\n")
    said = store.refusal(tar(*OS))
    assert f"user {name} has 1000 in /etc/subuid and 1000 in /etc/subgid" in said
    assert f"usermod --add-subuids 201000-266535 --add-subgids 201000-266535 {name}" in said

    by_number = f"{number}:{FIRST_ID}:65000\n"
    grant_id_range(client, f"# ranges\n{name}:200000:1000\n{by_number}{by_number}")
    assert "belongs to 70000:0, which is beyond" in store.refusal(tar(*OS, entry("a", uid=70000)))
    root = store.add(tar(*OS, entry("a", uid=1000), entry("b", uid=1001)))
    assert [(root / name).stat().st_uid for name in "ab"] == [200999, FIRST_ID]


@pytest.mark.slow
@pytest.mark.each_user
def test_a_real_image_is_unpacked_as_tar_would(store, client):
    image = client.reachable(Path(lab_image()))
    root = store.add(image, "lab@1")
    [listed] = client.json("images")
    assert listed["systemd"]

    # GNU tar judges it, where the IDs are the image's own.
    ids = []
    if client.user:
        for kind in ("user", "group"):
            ids += [f"--map-{kind}s={FIRST_ID},1,65536", f"--map-{kind}=0"]
    compare = ["tar", "--compare", "--numeric-owner", "--exclude=./dev/*", "-C", root, "-f", image]
    inside = ["unshare", *ids] if ids else []
    subprocess.run([*client.launcher, *inside, *compare], check=True)
