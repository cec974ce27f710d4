"""Isolate children with Landlock, where the system refuses user namespaces.

Landlock limits the files that a child can open. `seccomp` closes what it leaves open, and
`scratch` bounds and removes the child's folder, which here lies on the real disk.
"""

import contextlib
import os
import secrets
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

from course_utils.engine.sandbox import bpf, linux, same_behaviour, scratch, seccomp
from course_utils.engine.sandbox.libraries import hidden_folders, readable_paths

_WRITE_FILE, _READ_FILE, _READ_FOLDER = 1 << 1, 1 << 2, 1 << 3
# To execute a file, and to make a character device, a socket, a named pipe or a block device.
_NEVER_GIVEN = sum(1 << bit for bit in (0, 6, 9, 10, 11))
# The number of rights over files in each version. Later ones are left to the seccomp filter.
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15}
_ASK_FOR_VERSION, _RULE_FOR_A_PATH = 1, 1
# A child can see that these exist, so libraries try to read them.
_PUBLIC_DATA = ("/usr/share", "/etc/localtime", "/etc/mime.types")


class Landlock:
    """The steps of isolation, in order. They match those of `Namespaces`."""

    def __init__(self, private: Sequence[Path], libraries: Sequence[str]) -> None:
        self._private, self._libraries = private, libraries
        self._folders: dict[int, Path] = {}

    def before_imports(self) -> None:
        """Learn which rights this kernel's Landlock has. Raise OSError if it has none."""
        version = linux.system_call("landlock_create_ruleset", 0, 0, _ASK_FOR_VERSION)
        number_of_rights = _RIGHTS_IN_VERSION[min(version, max(_RIGHTS_IN_VERSION))]
        self._all_rights = 2**number_of_rights - 1
        self._filter = seccomp.allowed_calls()

    def after_imports(self) -> None:
        """Work out what children may read, once for all of them."""
        public = [path for path in map(Path, _PUBLIC_DATA) if path.exists()]
        visible = [path.resolve() for path in (*readable_paths(self._libraries), *public)]
        hidden = hidden_folders(visible, [*self._private, Path.cwd()])
        self._rules = dict(rule for path in visible for rule in _rules_for(path, hidden))
        self._rules[os.devnull] = _READ_FILE | _WRITE_FILE
        # scikit-learn looks here for thread pools to limit.
        self._rules["/proc/self/maps"] = _READ_FILE

    def fork(self) -> int:
        # No child can list the folders of the others, or guess their names.
        self.folder = Path.cwd() / secrets.token_hex(16)
        self.folder.mkdir(0o700)
        child = os.fork()
        if child:
            self._folders[child] = self.folder
        return child

    def isolate_this_child(self) -> Path:
        self._folders.clear()
        same_behaviour.ignore_modes_and_times_in(self.folder)
        return self.folder

    def restrict_this_child(self) -> None:
        """Give up every file but the libraries and the scratch folder, and most system calls."""
        handled = struct.pack("Q", self._all_rights)
        ruleset = linux.system_call("landlock_create_ruleset", handled, len(handled), 0)
        in_scratch = self._all_rights & ~_NEVER_GIVEN
        for path, rights in (self._rules | {str(self.folder): in_scratch}).items():
            # A file may have been deleted since the rules were made.
            with contextlib.suppress(FileNotFoundError):
                descriptor = os.open(path, os.O_PATH)
                rule = struct.pack("=Qi", rights, descriptor)
                linux.system_call("landlock_add_rule", ruleset, _RULE_FOR_A_PATH, rule, 0)
                os.close(descriptor)
        linux.system_call("landlock_restrict_self", ruleset, 0)
        os.close(ruleset)
        bpf.install(self._filter + seccomp.last_steps())

    def clean_up_after(self, child: int) -> None:
        scratch.remove(self._folders.pop(child))


def _rules_for(path: Path, hidden: set[Path]) -> Iterator[tuple[str, int]]:
    """Allow reading under a path. Landlock has no exceptions, so this goes round hidden folders."""
    if path in hidden:
        return
    if not any(folder.is_relative_to(path) for folder in hidden):
        yield str(path), _READ_FILE | _READ_FOLDER if path.is_dir() else _READ_FILE
        return
    yield str(path), _READ_FOLDER
    # A link is followed when it is used, and judged by where it leads.
    for inner in path.iterdir():
        if not inner.is_symlink():
            yield from _rules_for(inner, hidden)
