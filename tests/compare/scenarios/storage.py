"""Storage and its pools, from the command line and the API."""

POOL_CHANGES = [
    "create-storage-pool",
    "create-storage-pool p",
    "create-storage-pool p size=1G",
    "create-storage-pool p rootfs size",
    "create-storage-pool p rootfs a=1 a=2",
    "create-storage-pool p nope",
    "create-storage-pool 9p rootfs",
    "create-storage-pool p rootfs size=1G",
    "create-storage-pool p tmpfs",
    "create-storage-pool mem tmpfs",
    "create-storage-pool p10 loop b=2 a=1",
    "create-storage-pool p2 rootfs",
    "update-storage-pool",
    "update-storage-pool nope a=1",
    "update-storage-pool rootfs a=1",
    "update-storage-pool p10 c=3 a=yes",
    "update-storage-pool p2 type=nope",
    "update-storage-pool p2 type=tmpfs",
    "remove-storage-pool",
    "remove-storage-pool a b",
    "remove-storage-pool nope",
    "remove-storage-pool rootfs",
]

REFUSED = [
    "storage data/0",
    "storage --filesystem --volume",
    "show-storage",
    "show-storage data",
    "show-storage data/9",
    "show-storage data/0 data/8 data/9",
    "add-storage box/0",
    "add-storage box data",
    "add-storage box/9 data",
    "add-storage box/0 nope",
    "add-storage box/0 nope other",
    "add-storage box/0 data=1",
    "add-storage box/0 logs=5",
    "add-storage box/0 logs=nope",
    "add-storage box/0 logs=1M",
    "add-storage box/0 logs=1X",
    "add-storage box/0 logs=%",
    "add-storage box/0 logs=-1",
    "add-storage box/0 logs=rootfs,tmpfs",
    "add-storage box/0 logs=1,2",
    "add-storage box/0 logs=1G,2G",
    "add-storage box/0 logs logs",
    "add-storage box/0 =1",
    "add-storage box/0 disk=rootfs",
    "attach-storage box/0",
    "attach-storage box data/0",
    "attach-storage box/0 data",
    "attach-storage box/0 data/9",
    "attach-storage box/9 data/0",
    "attach-storage box/1 data/0",
    "attach-storage box/0 data/0",
    "detach-storage",
    "detach-storage data",
    "detach-storage data/9",
    "detach-storage data/0",
    "remove-storage",
    "remove-storage data",
    "remove-storage data/9",
    "remove-storage data/0",
    "remove-storage-pool p",
    "deploy ./box b1 --to 0 --storage nope=1",
    "deploy ./box b2 --to 0 --storage data=2",
    "deploy ./box b3 --to 0 --storage logs=4",
    "deploy ./box b4 --to 0 --storage logs=1M",
    "deploy ./box b5 --to 0 --storage data=nope",
    "deploy ./box b6 --to 0 --storage data",
    "deploy ./box b7 --to 0 --storage disk=rootfs",
]


def pools(s):
    s.read("storage-pools")
    for line in POOL_CHANGES:
        s.run(line)
    s.read("storage-pools")
    for filters in ("--name p", "--provider tmpfs --provider loop", "--name p --provider loop"):
        s.run(f"storage-pools {filters}")
    for filters in ("--name nope", "--name 9p", "--provider nope"):
        s.run(f"storage-pools {filters}")
    s.api("Storage.ListPools", {"filters": [{"names": ["p", "mem"]}, {"names": ["nope"]}]})


def listings(s, label):
    for line in ("storage", "storage --filesystem"):
        s.read(line, label)


def play(s):
    s.machines(1)
    s.charm(
        "box",
        storage={
            "data": {"type": "filesystem"},
            "logs": {"type": "filesystem", "multiple": {"range": "0-3"}, "minimum-size": "5M"},
            "disk": {"type": "block", "multiple": {"range": "0-"}},
        },
    )
    pools(s)
    s.read("storage", "empty")
    s.api("Storage.ListStorageDetails", {"filters": [{}]})
    s.api("Storage.ListFilesystems", {"filters": [{}]})

    s.do("deploy ./box --to 0 --storage data=p,10M")
    s.settle()
    s.do("add-unit box --to 0")
    s.settle()
    s.run("add-storage box/0 logs=rootfs,2,1.5G")
    s.settle("add-storage", ordered=False)
    s.run("add-storage box/1 logs=mem,5M")
    s.settle()
    listings(s, "attached")
    s.run("storage --volume")
    s.run("storage --filesystem 0")
    s.run("storage --filesystem 7")
    s.read("show-storage data/0 logs/2", formats=["json"])
    s.api("Storage.StorageDetails", {"entities": [{"tag": "storage-data-0"}, {"tag": "data"}]})
    s.api("Storage.ListFilesystems", {"filters": [{"machines": ["machine-0"]}]})
    s.api("Storage.Remove", {"storage": [{"tag": "storage-data-0", "destroy-storage": True}]})
    for line in REFUSED:
        s.run(line)
    s.do("remove-application b6 --destroy-storage --no-prompt", check=False)
    s.settle()

    s.run("detach-storage logs/2")
    s.settle("detach-storage")
    listings(s, "detached")
    s.run("attach-storage box/1 logs/2")
    s.settle("attach-storage")
    s.run("remove-storage logs/3 --force")
    s.settle("remove-storage")
    s.run("storage", "removed")
    s.run("remove-storage-pool p10")

    s.run("remove-application box --destroy-storage --no-prompt")
    s.settle()
    s.run("storage", "at the end")
