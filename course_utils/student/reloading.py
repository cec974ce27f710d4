"""Keep a kernel that outlives an update from mixing the old library's modules with the new."""

import importlib
import sys
from pathlib import Path


def library_time() -> int:
    """An update writes every file of the library anew, so one file's time stands for them all."""
    return Path(__file__).stat().st_mtime_ns


def forget_replaced_modules(but: str = "") -> None:
    package = vars(sys.modules["course_utils"])
    if package.get("_loaded_at") == library_time():
        return
    package["_loaded_at"] = library_time()
    for name in list(sys.modules):
        if name.startswith("course_utils.") and name != but:
            del sys.modules[name]
    importlib.invalidate_caches()
