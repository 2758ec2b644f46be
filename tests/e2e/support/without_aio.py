"""Usage: without_aio.py COMMAND...; runs it under a seccomp filter that refuses io_setup."""

import ctypes
import errno
import os
import platform
import struct
import sys

IO_SETUP = {"x86_64": 206, "aarch64": 0}[platform.machine()]
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
LOAD, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
FAIL_WITH, ALLOW = 0x0005_0000, 0x7FFF_0000
FILTER = [
    (LOAD, 0, 0, 0),  # the call's number
    (JUMP_IF_EQUAL, 0, 1, IO_SETUP),
    (RETURN, 0, 0, FAIL_WITH | errno.ENOSYS),
    (RETURN, 0, 0, ALLOW),
]


def prctl(*args: object) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(*args, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "prctl")


if __name__ == "__main__":
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *row) for row in FILTER))
    program = struct.pack("HP", len(FILTER), ctypes.addressof(code))
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0)
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program)
    os.execv(sys.argv[1], sys.argv[1:])
