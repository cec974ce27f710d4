"""Everything that a student imports: checks, data, plots, explorers and the hand-in."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from course_utils.student.reloading import forget_replaced_modules, library_time

if TYPE_CHECKING:
    from course_utils.student.handing_in import hand_in
    from course_utils.student.session import show_formula, start
    from course_utils.student.updating import update

__all__ = ["hand_in", "show_formula", "start", "update"]
_loaded_at = library_time()

# Otter and nbformat import jsonschema, which would spend two seconds loading this optional checker
# of URLs. Nothing here needs it, and None marks it as absent.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the grader can import the checks without IPython.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("hand_in", "update"):
        forget_replaced_modules()
    module = {"hand_in": "handing_in", "update": "updating"}.get(name, "session")
    return getattr(import_module(f"{__name__}.student.{module}"), name)
