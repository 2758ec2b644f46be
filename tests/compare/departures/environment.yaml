rewrites:
- departure: snap-in-path
  juju: (?m)^(PATH=.*:/bin)$
  geas: \1:/snap/bin
answers:
  from the hub$ cat revision:
    departure: revision-file
    stdout: '1'
