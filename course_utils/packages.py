"""The packages that answers may use. The grader offers these and no others."""

import dis
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

OFFERED = ("numpy", "scipy", "sympy", "pandas", "matplotlib")
_SUPPORTING = ("course_utils", "otter", "IPython", "ipywidgets", "mpmath", "mpl_toolkits", "pylab")


def is_offered(module: str) -> bool:
    package = module.partition(".")[0]
    return package in (*OFFERED, *_SUPPORTING, "__main__") or package in sys.stdlib_module_names


def lacking_message(package: str) -> str:
    return (
        f"the grader does not have `{package}`. Answers may use the standard library and "
        f"{', '.join(OFFERED)}, and all of their own code must be in the notebook."
    )


def lacking_packages(answer: object, namespace: dict[str, Any]) -> list[str]:
    """Packages that an answer, or a helper of it, refers to and that the grader lacks."""
    modules = _modules_used(answer, namespace, set())
    return sorted({module.partition(".")[0] for module in modules if not is_offered(module)})


def _modules_used(value: object, namespace: dict[str, Any], seen: set[int]) -> Iterator[str]:
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, FunctionType) and value.__globals__ is namespace:
        value = value.__code__
    if isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, CodeType):
        for step in dis.get_instructions(value):
            if step.opname == "IMPORT_NAME":
                yield step.argval
            elif step.opname == "LOAD_GLOBAL":
                yield from _modules_used(namespace.get(step.argval), namespace, seen)
            elif isinstance(step.argval, CodeType):
                yield from _modules_used(step.argval, namespace, seen)
    elif callable(value) and isinstance(module := getattr(value, "__module__", None), str):
        yield module
