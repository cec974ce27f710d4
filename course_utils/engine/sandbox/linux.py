"""The few Linux system calls that Python's standard library lacks."""

import ctypes
import os
import platform
import signal
from typing import Any

from course_utils.engine.sandbox.system_calls import NUMBERS

_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBC.syscall.restype = ctypes.c_long
_COLUMN = {"x86_64": 0, "aarch64": 1}.get(platform.machine())
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38


def by_architecture(x86: Any, arm: Any) -> Any:
    if _COLUMN is None:
        raise OSError(f"confinement is not written for {platform.machine()}")
    return (x86, arm)[_COLUMN]


def number(name: str) -> int | None:
    """Look up a system call's number on this machine. None means that it has no such call."""
    return by_architecture(*NUMBERS[name])


def system_call(name: str, *arguments: Any) -> int:
    """Make a system call. Raise OSError if it fails."""
    words = (number(name), *arguments)
    result = _LIBC.syscall(
        *(ctypes.c_long(word) if isinstance(word, int) else word for word in words)
    )
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, first: int, second: Any = 0) -> None:
    system_call("prctl", option, first, second, 0, 0)


def end_with_the_parent() -> None:
    """Have the kernel kill this process when its parent ends."""
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def drop_capabilities() -> None:
    """Give up every capability, and any means of gaining one."""
    version_3, this_process = 0x20080522, 0
    header = (ctypes.c_uint32 * 2)(version_3, this_process)
    empty_sets = (ctypes.c_uint32 * 6)()
    system_call("capset", header, empty_sets)
    prctl(PR_SET_NO_NEW_PRIVS, 1)
