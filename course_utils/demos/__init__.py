"""The problems' figures. A notebook gets its own with `from course_utils.demos import NAME`.

Each is an ordinary module of this package, NAME.py, which the build adds beside this file. Only in
a problem's source is there no such file yet, and there it is the figures.py beside the notebook.
"""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

FIGURES_FILE = "figures.py"


class _FiguresInSource:
    """Python asks this last, for a module that it has not found."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if fullname.rpartition(".")[0] == __name__ and Path(FIGURES_FILE).is_file():
            return spec_from_file_location(fullname, Path(FIGURES_FILE).resolve())
        return None


sys.meta_path.append(_FiguresInSource)
