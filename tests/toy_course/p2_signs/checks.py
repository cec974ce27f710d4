import numpy as np

from autograder.authoring import Cases, Code, Property, call
from course_utils.checking import Mismatch


def same_size(got, expected, y):
    return None if np.isclose(abs(got), abs(expected)) else "The size is wrong."


def squares_back(probe, targets):
    roots = probe.numbers([(float(target),) for target in targets])
    for root, target in zip(roots, targets, strict=True):
        if not np.isclose(root**2, target):
            raise Mismatch("Its square is not y.", f"y = {target}")


CHECKS = {
    "square_root": Code(
        Cases("small", [call(9.0), call(0.25)], compare=same_size),
        lambda rng: [Property("its square", squares_back, rng.uniform(1, 50, 6))],
    )
}
