"""Import and use the common libraries once, so that every forked child finds them ready.

A library does much of its work on first use: SymPy, above all, builds tables and fills caches.
"""

import importlib

import matplotlib.pyplot as plt
import numpy as np
import sympy

_MODULES = (
    "numpy.linalg numpy.random numpy.ma numpy.testing pandas fractions statistics "
    "scipy.linalg scipy.optimize scipy.special scipy.stats scipy.spatial "
    "matplotlib.backends.backend_agg "
    "course_utils.data course_utils.algebra course_utils.checking.derivations"
)


def warm_up() -> None:
    for module in _MODULES.split():
        importlib.import_module(module)
    _use_sympy()
    np.unique(np.linalg.solve(np.eye(2), np.ones(2)))
    _figure, axes = plt.subplots()
    axes.plot([0, 1], label="warm")
    axes.legend()
    plt.close("all")


def _use_sympy() -> None:
    x = sympy.Symbol("warm", positive=True)
    formula = sympy.log(1 + sympy.exp(x)) / (1 - x) ** 2 - sympy.log(sympy.factorial(x))
    formula.xreplace({x: sympy.Float(0.5)}).doit().evalf()
    sympy.simplify((1 - x) ** 2 + x**2)
    k = sympy.Symbol("count", integer=True)
    sympy.Sum(sympy.exp(k / 2) / sympy.factorial(k), (k, 0, sympy.oo)).doit().evalf()
