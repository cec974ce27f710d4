"""A second seccomp filter, for children under Landlock: the only system calls that they may make.

Without namespaces, a child shares its user with the TA's own processes. And no version of Landlock
covers chmod, chown, utime, extended attributes, or another process's limits and priority. So this
filter lists what is harmless, and refuses all else, along with any call that a later kernel adds.
It asks of Landlock only what version 1 does.
"""

import errno
import os

from course_utils.engine.sandbox.bpf import (
    ALLOW,
    REFUSE,
    Steps,
    fail_with,
    if_argument,
    when_called,
)

_ALLOWED = (
    # Memory.
    "brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier "
    # Files that are open.
    "read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 fstat "
    "fstatfs ftruncate fsync fdatasync getdents64 fadvise64 flock sendfile "
    # Paths. Landlock decides which may be read or changed.
    "stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir "
    "fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink "
    "symlinkat "
    # Pipes and pairs of sockets, which connect a process only to itself.
    "pipe pipe2 socketpair recvfrom shutdown getsockname getpeername getsockopt setsockopt "
    "eventfd2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    # Threads. The first filter lets `clone` start nothing else.
    "clone futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu "
    "wait4 exit exit_group "
    # Its own signals and timers.
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
    "sigaltstack restart_syscall alarm pause setitimer getitimer nanosleep clock_nanosleep "
    # Facts about itself and the machine.
    "getpid gettid getppid getuid geteuid getgid getegid getgroups getrusage getrlimit times "
    "uname sysinfo getrandom time gettimeofday clock_gettime clock_getres "
)
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX. Others can change a file's flags.
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# F_DUPFD to F_SETLKW, and F_DUPFD_CLOEXEC. Others can signal a process, or hold up its reads.
_HARMLESS_FCNTLS = (*range(8), 1030)
_PR_SET_NAME, _PR_GET_NAME = 15, 16


def _only_if(place: int, values: tuple[int, ...], otherwise: Steps = REFUSE) -> Steps:
    return [*(step for value in values for step in if_argument(place, value, ALLOW)), *otherwise]


def _opening(flags_at: int) -> Steps:
    """Refuse O_TRUNC on a file opened only to read, which Landlock allows before version 3."""
    writing = (
        if_argument(flags_at, mode, ALLOW, os.O_ACCMODE) for mode in (os.O_WRONLY, os.O_RDWR)
    )
    reading = if_argument(flags_at, os.O_RDONLY, ALLOW, os.O_ACCMODE | os.O_TRUNC)
    return [*(step for steps in writing for step in steps), *reading, *REFUSE]


def allowed_calls() -> Steps:
    """Make the filter, but for its end. `last_steps` must follow, in the child."""
    verdicts = {
        **dict.fromkeys(_ALLOWED.split(), ALLOW),
        "open": _opening(1),
        "openat": _opening(2),
        # With no address, it sends only to the other end of a pair.
        "sendto": if_argument(4, 0, if_argument(4, 0, ALLOW, high=True)) + REFUSE,
        "ioctl": _only_if(1, _HARMLESS_IOCTLS, otherwise=fail_with(errno.ENOTTY)),
        "fcntl": _only_if(1, _HARMLESS_FCNTLS),
        "prctl": _only_if(0, (_PR_SET_NAME, _PR_GET_NAME)),
        # Process 0 is the caller.
        "prlimit64": _only_if(0, (0,)),
        # These errors tell the C library and `shutil` to do without.
        "clone3": fail_with(errno.ENOSYS),
        **dict.fromkeys(("listxattr", "llistxattr", "flistxattr"), fail_with(errno.ENOTSUP)),
    }
    return [step for name, steps in verdicts.items() for step in when_called(name, steps)]


def last_steps() -> Steps:
    """Let this process signal its own threads, as `abort` does, and refuse every other call."""
    return when_called("tgkill", _only_if(0, (os.getpid(),))) + REFUSE
