"""Write seccomp filters, which are small programs in the kernel's BPF language."""

import ctypes
import errno
import struct

from course_utils.engine.sandbox import linux

_LOAD, _AND, _RETURN = 0x20, 0x54, 0x06
_IF_EQUAL, _IF_AT_LEAST = 0x15, 0x35
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_X32_CALLS, _FILTER_MODE = 0x40000000, 2
_X86_64, _ARM_64 = 0xC000003E, 0xC00000B7
_RETURN_ERROR, _RETURN_ALLOW = 0x00050000, 0x7FFF0000
Steps = list[bytes]


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("steps", ctypes.c_char_p))


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def fail_with(error: int) -> Steps:
    return [_step(_RETURN, _RETURN_ERROR | error)]


ALLOW = [_step(_RETURN, _RETURN_ALLOW)]
REFUSE = fail_with(errno.EPERM)


def when_called(name: str, steps: Steps) -> Steps:
    """Make steps that run only for this system call. They must end in a verdict."""
    number = linux.number(name)
    return [] if number is None else [_step(_IF_EQUAL, number, skip_if_false=len(steps)), *steps]


def if_argument(
    place: int, value: int, then: Steps, mask: int = 0xFFFFFFFF, high: bool = False
) -> Steps:
    """Make steps that run only if these bits of an argument's low or high half have this value."""
    load = _step(_LOAD, _ARGUMENTS_AT + 8 * place + (4 if high else 0))
    return [load, _step(_AND, mask), _step(_IF_EQUAL, value, skip_if_false=len(then)), *then]


def install(steps: Steps) -> None:
    """Add a filter to this process. It can never be removed, and every filter must allow a call."""
    # Another architecture's calls have other numbers.
    opening = [
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_IF_EQUAL, linux.by_architecture(_X86_64, _ARM_64), skip_if_true=1),
        *REFUSE,
        _step(_LOAD, _NUMBER_AT),
        _step(_IF_AT_LEAST, _X32_CALLS, skip_if_false=1),
        *REFUSE,
    ]
    program = _Program(len(opening) + len(steps), b"".join(opening + steps))
    linux.prctl(linux.PR_SET_SECCOMP, _FILTER_MODE, ctypes.byref(program))
