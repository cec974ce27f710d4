"""The seccomp filter of every confined child: the system calls that it is always refused.

With no new processes, a notebook's time and memory are those of the one process that is watched.
"""

import errno

from course_utils.engine.sandbox.bpf import (
    ALLOW,
    REFUSE,
    Steps,
    fail_with,
    if_argument,
    when_called,
)

_REFUSED = (
    *("fork", "vfork", "execve", "execveat", "unshare"),
    # A virtual machine's sockets to its host, and keyrings, belong to no namespace of ours.
    *("socket", "io_uring_setup", "add_key", "keyctl", "request_key"),
    # These allocate memory that no limit counts.
    *("memfd_create", "memfd_secret", "shmget", "msgget", "semget"),
    # A traced thread is not reaped with its process, and the warm parent would wait for ever.
    "ptrace",
    # A starved process would be blamed on the machine.
    *("setpriority", "sched_setscheduler", "sched_setattr"),
)
_CLONE_THREAD = 0x00010000


def refusals() -> Steps:
    return [
        *(step for name in _REFUSED for step in when_called(name, REFUSE)),
        # A filter cannot read clone3's flags. This error makes the C library fall back to clone.
        *when_called("clone3", fail_with(errno.ENOSYS)),
        *when_called("clone", if_argument(0, 0, REFUSE, mask=_CLONE_THREAD) + ALLOW),
        *ALLOW,
    ]
