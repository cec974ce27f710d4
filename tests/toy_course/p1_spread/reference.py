import numpy as np
import sympy as sp

p = sp.symbols("p", positive=True)


def average(x: np.ndarray) -> float:
    # A helper, which the answer key must bring along.
    total: float = np.sum(x)
    return total / len(x)


def centre(x: np.ndarray) -> np.ndarray:
    """x with a mean of zero."""
    return np.subtract(x, average(x))


def spread(x: np.ndarray) -> tuple[float, float]:
    """(low, high)."""
    return np.min(x), np.max(x)


coin_variance = p * (1 - p)
robust_centre = "median"
