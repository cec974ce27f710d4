import numpy as np

from autograder.authoring import Attempts

from . import reference

attempts = Attempts()


@attempts.wrong("centre", "The median is used", "Use the mean.")
def by_median(x):
    return x - np.median(x)


@attempts.wrong("centre", "The sign is reversed", "Large values stay large.")
def negated(x):
    return -reference.centre(x)


@attempts.wrong("centre", "One value is not handled", "It becomes 0.", hidden_only=True)
def needs_two(x):
    return reference.centre(x) if len(x) > 1 else x


@attempts.right("centre")
def in_place(x):
    x -= x.mean()
    return list(x)


@attempts.wrong("spread", "The order is reversed", "The least comes first.")
def backwards(x):
    return reference.spread(x)[::-1]


@attempts.wrong("spread", "The values are not sorted", "They come in any order.")
def ends(x):
    return x[0], x[-1]


@attempts.wrong("spread", "Places are given", "Give the values.")
def places(x):
    return np.argmin(x), np.argmax(x)


@attempts.right("spread")
def by_sorting(x):
    return np.sort(x)[[0, -1]]


attempts.wrong_value("coin_variance", "p", "This is the mean", "Subtract its square.")
attempts.right_value("coin_variance", "p - p**2")
attempts.wrong_value("robust_centre", '"mean"', "The mean is chosen", "One value can drag it.")
