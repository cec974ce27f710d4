"""List the names that some versions of Python and the offered packages have, and others lack.

Give it several Pythons, each with its own versions of NumPy, SciPy, SymPy and pandas:

    python scripts/compare_versions.py --graders OLDEST ... NEWEST --students OLDER ...

The shipped list compares these:

    --graders   Python 3.11, NumPy 2.0, SciPy 1.13, SymPy 1.13, pandas 2.2
                Python 3.13, NumPy 2.2, SciPy 1.15, SymPy 1.14, pandas 2.3
                Python 3.11, 3.14 and 3.15, each with the latest packages
    --students  Python 3.12, NumPy 1.26, SciPy 1.11, SymPy 1.12, pandas 2.1
"""

import argparse
import importlib
import inspect
import json
import subprocess
import sys
import warnings
from typing import Any

MODULES = (
    *("math", "cmath", "statistics", "itertools", "functools", "operator", "random", "fractions"),
    *("collections", "copy", "heapq", "bisect", "typing", "warnings"),
    *("numpy", "numpy.linalg", "numpy.random", "pandas", "sympy"),
    *("scipy", "scipy.special", "scipy.stats", "scipy.linalg", "scipy.optimize"),
    *("scipy.integrate", "scipy.interpolate", "scipy.spatial", "scipy.spatial.distance"),
)
CLASSES = (
    *("builtins.int", "builtins.float", "numpy.ndarray", "numpy.float64"),
    *("pandas.DataFrame", "pandas.Series"),
)


def public(names: Any) -> list[str]:
    return [name for name in names if not name.startswith("_")]


def keywords(function: object) -> list[str] | None:
    """None where they cannot be told."""
    if not callable(function) or inspect.isclass(function):
        return None
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    if any(p.kind is p.VAR_KEYWORD for p in parameters):
        return None
    return public(p.name for p in parameters if p.kind is not p.POSITIONAL_ONLY)


def names_here() -> dict[str, list[str] | None]:
    """Each public name of this Python, with its keywords."""
    warnings.simplefilter("ignore")
    found: dict[str, list[str] | None] = dict.fromkeys(public(sys.stdlib_module_names))
    for path in MODULES:
        module = importlib.import_module(path)
        for name in public(dir(module)):
            found[f"{path}.{name}"] = keywords(getattr(module, name, None))
    for path in CLASSES:
        package, _, name = path.partition(".")
        members = public(dir(getattr(importlib.import_module(package), name)))
        found |= dict.fromkeys(f"{path}.{member}" for member in members)
    return found


def names_in(python: str) -> dict[str, list[str] | None]:
    listed = subprocess.run([python, __file__], check=True, capture_output=True)
    return json.loads(listed.stdout)


def main() -> None:
    from course_utils.versions.names import NAMES_FILE

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graders", nargs="+", required=True, help="what a grader may have")
    parser.add_argument("--students", nargs="*", default=[], help="what only a student may have")
    arguments = parser.parse_args()
    graders = [names_in(python) for python in arguments.graders]
    differing = set()
    for names in [*graders, *map(names_in, arguments.students)]:
        for name, own in names.items():
            if any(name not in grader for grader in graders):
                differing.add(name)
                continue
            known = [theirs for grader in graders if (theirs := grader[name]) is not None]
            lacked = (k for k in own or [] if any(k not in theirs for theirs in known))
            differing.update(f"{name}({keyword})" for keyword in lacked)
    NAMES_FILE.write_text("".join(f"{name}\n" for name in sorted(differing)), encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1:]:
        main()
    else:
        print(json.dumps(names_here()))  # Each Python that is compared runs this.
