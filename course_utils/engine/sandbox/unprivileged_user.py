"""Isolate children as an unprivileged user, for root in a container that allows no namespaces.

Files are then protected by their permissions alone, which the caller must set.
"""

import contextlib
import os
import shutil
import sysconfig
from pathlib import Path

# It needs no account, and must own nothing.
_STUDENT_USER = 61_542
_FIRST_TO_BE_KILLED = "1000"


class UnprivilegedUser:
    """The steps of isolation, in order. They match those of `Namespaces`."""

    def before_imports(self) -> None:
        os.setgroups([])

    def after_imports(self) -> None:
        Path.cwd().chmod(0o711)

    def fork(self) -> int:
        return os.fork()

    def isolate_this_child(self) -> Path:
        """Become the user, and return the child's scratch folder."""
        # If the container runs out of memory, the kernel must spare the grader.
        Path("/proc/self/oom_score_adj").write_text(_FIRST_TO_BE_KILLED, encoding="ascii")
        scratch = Path.cwd() / str(os.getpid())
        scratch.mkdir(0o700, exist_ok=True)
        os.chown(scratch, _STUDENT_USER, _STUDENT_USER)
        os.setgid(_STUDENT_USER)
        os.setuid(_STUDENT_USER)
        # Fail now if this user cannot read the libraries, not later in a right answer's import.
        for library in ("stdlib", "purelib"):
            next(Path(sysconfig.get_path(library)).iterdir())
        return scratch

    def restrict_this_child(self) -> None:
        """Do nothing: permissions protect the files."""

    def clean_up_after(self, child: int) -> None:
        with contextlib.suppress(OSError, RecursionError):
            shutil.rmtree(Path.cwd() / str(child))
