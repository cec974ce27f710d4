"""Run one of the sandbox's modules as a script, in a Python that need not have this project.

That Python finds the project's packages, and nothing else that is installed beside them. So all
that a warm parent or a child imports from the sandbox must need only the standard library.
"""

import runpy
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_ROOT = Path(__file__).parents[3]
_PACKAGES = ("course_utils", "autograder")


class _ProjectFinder:
    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(_ROOT)]) if name in _PACKAGES else None


if __name__ == "__main__":
    sys.meta_path.insert(0, _ProjectFinder())
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
