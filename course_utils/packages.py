"""Find the names and packages that an answer uses, and say which packages the grader has."""

import dis
import sys
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

OFFERED = ("numpy", "scipy", "sympy", "pandas", "matplotlib")
_SUPPORTING = ("course_utils", "otter", "IPython", "ipywidgets", "mpmath", "mpl_toolkits", "pylab")
# The folder of the files that a course hands out. Its modules can be imported too.
FOR_STUDENTS = "for_students"
# The modules of the course's own `packages`. A notebook's set-up names them.
added: list[str] = []


def is_offered(module: str) -> bool:
    package = module.partition(".")[0]
    allowed = (*OFFERED, *added, *_SUPPORTING, FOR_STUDENTS, "__main__")
    return package in allowed or package in sys.stdlib_module_names


def lacking_message(package: str) -> str:
    return (
        f"the grader does not have `{package}`. Answers may use the standard library and "
        f"{', '.join((*OFFERED, *added))}, and all of their own code must be in the notebook."
    )


def lacking_packages(answer: object, namespace: dict[str, Any]) -> list[str]:
    """List the packages that an answer or its helpers use, but that the grader does not have."""
    modules = (name for kind, name in _uses(answer, namespace, set()) if kind == "module")
    return sorted({module.partition(".")[0] for module in modules if not is_offered(module)})


def names_used(answer: object, namespace: dict[str, Any]) -> list[str]:
    """List the notebook's names that an answer or its helpers refer to."""
    return sorted({name for kind, name in _uses(answer, namespace, set()) if kind == "name"})


def methods_of(value: object) -> list[object]:
    """Return the functions of a class and of its bases. Anything else has none."""
    if not isinstance(value, type):
        return []
    members = (member for base in value.__mro__ for member in vars(base).values())
    return [getattr(member, "__func__", member) for member in members if callable(member)]


def _wrapped_by(value: object) -> list[object]:
    """Return the functions inside a decorator, `np.vectorize` or `partial`."""
    if isinstance(value, partial):
        return [value.func]
    attributes = getattr(value, "__dict__", {}) if callable(value) else {}
    return [attributes[name] for name in ("__wrapped__", "pyfunc") if name in attributes]


def _uses(value: object, namespace: dict[str, Any], seen: set[int]) -> Iterator[tuple[str, str]]:
    """Yield ("module", name) for each module that a value uses, and ("name", name) for each global.

    The notebook's own functions and classes are followed into, and no library's.
    """
    if id(value) in seen:
        return
    seen.add(id(value))
    for wrapped in _wrapped_by(value):
        yield "module", type(value).__module__
        yield from _uses(wrapped, namespace, seen)
    if isinstance(value, type) and value.__module__ == "__main__":
        methods = [m for m in methods_of(value) if getattr(m, "__globals__", None) is namespace]
        for part in (*value.__bases__, *methods):
            yield from _uses(part, namespace, seen)
    if isinstance(value, FunctionType) and value.__globals__ is namespace:
        value = value.__code__
    if isinstance(value, ModuleType):
        yield "module", value.__name__
    elif isinstance(value, CodeType):
        for step in dis.get_instructions(value):
            if step.opname == "IMPORT_NAME":
                yield "module", step.argval
            elif step.opname == "LOAD_GLOBAL":
                yield "name", step.argval
                yield from _uses(namespace.get(step.argval), namespace, seen)
            elif isinstance(step.argval, CodeType):
                yield from _uses(step.argval, namespace, seen)
    elif callable(value) and isinstance(getattr(value, "__module__", None), str):
        yield "module", value.__module__
