"""Everything that a student imports: checks, data, plots, explorers and the hand-in.

The four functions that notebooks call are in `student/`. `checking/` judges an answer, `engine/`
runs and scores a whole notebook, and `notebook_file/` reads a saved one.
"""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course_utils.student.handing_in import hand_in
    from course_utils.student.session import show_formula, start
    from course_utils.student.updating import update

__all__ = ["hand_in", "show_formula", "start", "update"]
_MODULE_OF = {
    "hand_in": "course_utils.student.handing_in",
    "show_formula": "course_utils.student.session",
    "start": "course_utils.student.session",
    "update": "course_utils.student.updating",
}
# An update writes every file of the library anew, so this file's time stands for them all.
_written_at = Path(__file__).stat().st_mtime_ns


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the grader can import the checks without IPython.
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("hand_in", "update"):
        _forget_replaced_modules()
    return getattr(importlib.import_module(_MODULE_OF[name]), name)


def _forget_replaced_modules() -> None:
    """Keep a kernel that outlives an update from mixing the old library's modules with the new."""
    global _written_at
    written_at = Path(__file__).stat().st_mtime_ns
    if written_at == _written_at:
        return
    _written_at = written_at
    for module in list(sys.modules):
        if module.startswith("course_utils."):
            del sys.modules[module]
    importlib.invalidate_caches()
