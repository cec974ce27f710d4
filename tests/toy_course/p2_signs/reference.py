import numpy as np


def square_root(y: float) -> float:
    """Either root of y."""
    return np.sqrt(y)
