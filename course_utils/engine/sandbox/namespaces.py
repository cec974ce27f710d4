"""Isolate children with Linux namespaces.

The warm parent gets a read-only root that holds only libraries. Each child also gets its own
processes, network, IPC and scratch folder.
"""

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path

from course_utils.engine.sandbox import limits, linux
from course_utils.engine.sandbox.libraries import hidden_folders, readable_paths

_NEW_MOUNTS, _NEW_IPC, _NEW_USER = 0x00020000, 0x08000000, 0x10000000
_NEW_PIDS, _NEW_NETWORK = 0x20000000, 0x40000000
_NO_SUID_OR_DEVICES, _BIND, _RECURSIVE, _PRIVATE = 0x6, 0x1000, 0x4000, 0x40000
_DETACH, _AT_CWD, _AT_RECURSIVE, _READ_ONLY = 2, -100, 0x8000, 1
_SCRATCH = Path("/scratch")


class Namespaces:
    """The steps of isolation, in order. `private` folders are hidden even among the libraries.

    The packages named in `libraries` stay visible wherever they are installed.
    """

    def __init__(self, private: Sequence[Path], libraries: Sequence[str]) -> None:
        self._private, self._libraries = private, libraries

    def before_imports(self) -> None:
        """Enter user and mount namespaces, which the kernel refuses once a thread has started."""
        user, group = os.getuid(), os.getgid()
        linux.system_call("unshare", _NEW_USER | _NEW_MOUNTS)
        Path("/proc/self/setgroups").write_text("deny", encoding="ascii")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1", encoding="ascii")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1", encoding="ascii")
        _mount("", "/", "", _RECURSIVE | _PRIVATE)

    def after_imports(self) -> None:
        """Hide all but the libraries, and continue as the first process of a new namespace."""
        visible = readable_paths(self._libraries)
        _enter_private_root(Path.cwd(), visible, hidden_folders(visible, self._private))
        # `fork` can return only to a process namespace that this user owns.
        linux.system_call("unshare", _NEW_PIDS)
        successor = os.fork()
        if successor:
            os.waitpid(successor, 0)
            os._exit(0)
        linux.end_with_the_parent()

    def fork(self) -> int:
        """Fork a child as the first process of its own namespace."""
        linux.system_call("unshare", _NEW_PIDS)
        child = None
        try:
            child = os.fork()
        finally:
            if child != 0:
                # The parent goes back to its own namespace, so that it can make another.
                this_process = linux.system_call("pidfd_open", os.getpid(), 0)
                linux.system_call("setns", this_process, _NEW_PIDS)
                os.close(this_process)
        return child

    def isolate_this_child(self) -> Path:
        """Enter the child's other namespaces, and return its scratch folder."""
        linux.system_call("unshare", _NEW_MOUNTS | _NEW_IPC | _NEW_NETWORK)
        options = f"size={limits.MAX_SCRATCH_BYTES},nr_inodes={limits.MAX_SCRATCH_FILES}"
        _mount("tmpfs", _SCRATCH, "tmpfs", _NO_SUID_OR_DEVICES, options)
        return _SCRATCH

    def restrict_this_child(self) -> None:
        """Do nothing: the child can name no file or process that it must not use."""

    def clean_up_after(self, child: int) -> None:
        """Do nothing: the scratch folder vanished with the child's namespaces."""


def _mount(source: Path | str, target: Path | str, kind: str, flags: int, data: str = "") -> None:
    def c_text(text: Path | str) -> bytes | None:
        return os.fsencode(text) or None

    linux.system_call("mount", c_text(source), c_text(target), c_text(kind), flags, c_text(data))


def _enter_private_root(root: Path, visible: list[Path], hidden: set[Path]) -> None:
    """Mount the visible paths under `root`, and make that this process's read-only root."""
    _mount("tmpfs", root, "tmpfs", 0)
    (root / _SCRATCH.name).mkdir()
    for path in visible:
        inside = root / path.relative_to("/")
        if not inside.exists():
            inside.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                inside.mkdir()
            else:
                inside.touch()
            _mount(path, inside, "", _BIND | _RECURSIVE)
    for path in visible:
        for secret in (secret for secret in hidden if secret.is_relative_to(path.resolve())):
            inside = root / path.relative_to("/") / secret.relative_to(path.resolve())
            if inside.is_dir():
                _mount("tmpfs", inside, "tmpfs", 0)
    # A semaphore's files go there.
    (root / "dev").mkdir(exist_ok=True)
    (root / "dev" / "shm").symlink_to(_SCRATCH)
    # scikit-learn looks here for thread pools to limit, and fails if there is no such file.
    (root / "proc" / "self").mkdir(parents=True)
    (root / "proc" / "self" / "maps").touch()
    os.chdir(root)
    linux.system_call("pivot_root", b".", b".")
    linux.system_call("umount2", b".", _DETACH)
    os.chdir("/")
    attributes = (ctypes.c_uint64 * 4)(_READ_ONLY)
    size = ctypes.sizeof(attributes)
    linux.system_call("mount_setattr", _AT_CWD, b"/", _AT_RECURSIVE, attributes, size)
