"""A destructive cloud call does not compile without the proof of ownership."""

import json
import shlex
import subprocess

import pytest

from support import REPO

SOURCE = """
#include "cloud/owned.h"
bool attempt(struct arena *a, struct provider *p, const char *id, struct mark *mark, struct err *e);
bool attempt(struct arena *a, struct provider *p, const char *id, struct mark *mark, struct err *e)
{
    const struct owned *proof = prove_owned(a, p, id, mark, e);
    return proof && p->ops->%s(p, %s, e);
}
"""


def compile_call(operation, argument):
    """With the flags that the product is built with."""
    commands = json.loads((REPO / "build/compile_commands.json").read_text())
    (entry,) = [c for c in commands if c["file"].endswith("src/cloud/job.c")]
    words = shlex.split(entry["command"])
    flags = [word for word in words if word.startswith(("-I", "-D", "-W", "-std"))]
    argv = ["cc", *flags, "-fsyntax-only", "-x", "c", "-"]
    source = SOURCE % (operation, argument)
    return subprocess.run(
        argv, cwd=entry["directory"], input=source, text=True, capture_output=True
    )


@pytest.mark.parametrize("operation", ["destroy", "disown"])
def test_only_the_proof_compiles(operation):
    accepted = compile_call(operation, "proof")
    assert accepted.returncode == 0, accepted.stderr
    for forgery, complaint in {
        "id": "incompatible-pointer-types",
        "mark": "incompatible-pointer-types",
        "NULL": "nonnull",
        "&(struct owned){ id }": "undefined type",
    }.items():
        refused = compile_call(operation, forgery)
        assert refused.returncode != 0 and complaint in refused.stderr, refused.stderr
