from autograder.authoring import Cases, Choice, Code, Formula, call

PUBLIC = Cases("small", [call([4.0, 1.0, 1.0, 10.0]), call([1.0, 3.0])])


def hidden(rng):
    return [
        Cases("typical", [call(rng.normal(size=n)) for n in (3, 8, 20)], weight=2),
        Cases("short", [call([rng.normal()]), call(rng.normal(size=2))]),
    ]


CHECKS = {
    "centre": Code(PUBLIC, hidden),
    "spread": Code(PUBLIC, hidden, parts=("low", "high")),
    "coin_variance": Formula({"p": (0, 1)}),
    "robust_centre": Choice(["mean", "median"]),
}
