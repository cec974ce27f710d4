"""The seccomp filters, which say what system calls a confined child may make.

Every child gets `refusals`. With no new processes, a notebook's time and memory are those of the
one process that is watched.

A child under Landlock also gets `allowed_calls`, since it shares its user with the TA's own
processes. No version of Landlock covers chmod, chown, utime, extended attributes, or another
process's limits and priority. So that filter lists what is harmless, and refuses all else, along
with any call that a later kernel adds. It asks of Landlock only what version 1 does.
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

_REFUSED = (
    "fork vfork execve execveat unshare "
    # A virtual machine's sockets to its host, and keyrings, belong to no namespace of ours.
    "socket io_uring_setup add_key keyctl request_key "
    # These allocate memory that no limit counts.
    "memfd_create memfd_secret shmget msgget semget "
    # A traced thread is not reaped with its process, and the warm parent would wait for ever.
    "ptrace "
    # A starved process would be blamed on the machine.
    "setpriority sched_setscheduler sched_setattr "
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
    # Threads. `refusals` lets `clone` start nothing else.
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
_CLONE_THREAD = 0x00010000


def refusals() -> Steps:
    """Make the filter of every confined child. It allows each call that it does not name."""
    verdicts = {
        **dict.fromkeys(_REFUSED.split(), REFUSE),
        # A filter cannot read clone3's flags. This error makes the C library fall back to clone.
        "clone3": fail_with(errno.ENOSYS),
        "clone": if_argument(0, 0, REFUSE, mask=_CLONE_THREAD) + ALLOW,
    }
    return _steps_for(verdicts) + ALLOW


def allowed_calls() -> Steps:
    """Make the second filter, for Landlock. The child must add `last_steps` to its end."""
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
    return _steps_for(verdicts)


def last_steps() -> Steps:
    """Let this process signal its own threads, as `abort` does, and refuse every other call."""
    return when_called("tgkill", _only_if(0, (os.getpid(),))) + REFUSE


def _steps_for(verdicts: dict[str, Steps]) -> Steps:
    return [step for name, steps in verdicts.items() for step in when_called(name, steps)]


def _only_if(place: int, values: tuple[int, ...], otherwise: Steps = REFUSE) -> Steps:
    """Allow a call only if its argument in this place has one of these values."""
    allowing = [step for value in values for step in if_argument(place, value, ALLOW)]
    return allowing + otherwise


def _opening(flags_at: int) -> Steps:
    """Refuse O_TRUNC on a file opened only to read, which Landlock allows before version 3."""
    return (
        if_argument(flags_at, os.O_WRONLY, ALLOW, mask=os.O_ACCMODE)
        + if_argument(flags_at, os.O_RDWR, ALLOW, mask=os.O_ACCMODE)
        + if_argument(flags_at, os.O_RDONLY, ALLOW, mask=os.O_ACCMODE | os.O_TRUNC)
        + REFUSE
    )
