"""Known answers to the flawed solutions."""

from autograder.authoring import Attempts

attempts = Attempts()

TOO_LATE = (
    "This line follows from an earlier wrong one",
    "Test the lines above it on a small case.",
)
TOO_EARLY = ("This line is right", "Test it on a small case, and then go on to the next.")
UNREPAIRED = (
    "This is the flawed solution's own result",
    "Find the first wrong line, and work on from it.",
)

attempts.wrong_value("regret_wrong_line", "3", *TOO_EARLY)
attempts.wrong_value("regret_repair", "1 - 4 * eps - 4 * eps**2", *UNREPAIRED)
attempts.wrong_value("coin_wrong_line", "5", *TOO_LATE)
attempts.wrong_value("coin_repair", ("-sp.log(1 + sp.exp(eta))", "1"), *UNREPAIRED)
attempts.wrong_value(
    "coin_repair",
    ("sp.log(1 + sp.exp(eta))", "1"),
    "One of two flaws is repaired",
    "The probabilities do not yet add up to 1.",
)
attempts.right_value("coin_repair", ("1 + sp.log(1 + sp.exp(eta))", "1"))
attempts.wrong_value("count_wrong_line", "4", *TOO_LATE)
attempts.wrong_value("count_repair", "sp.log(sp.factorial(y))", *UNREPAIRED)
attempts.wrong_value("limit_wrong_line", "4", *TOO_LATE)
attempts.wrong_value("limit_repair", "0", *UNREPAIRED)
attempts.wrong_value("flip_wrong_line", "4", *TOO_LATE)
attempts.wrong_value("flip_wrong_line", "2", *TOO_EARLY)
attempts.wrong_value("flip_repair", ("r", "f"), *UNREPAIRED)
attempts.wrong_value("hessian_wrong_line", "2", *TOO_EARLY)
attempts.wrong_value(
    "hessian_repair_steps",
    ("Sum(v[n] * u[i] ** 2 * X[n, i] ** 2, i, n)",),
    "Only the diagonal is counted",
    "The entries with two different indices contribute too.",
)
attempts.right_value(
    "hessian_repair_steps",
    (
        "Sum(v[n] * Sum(u[i] * X[n, i], i) * Sum(u[j] * X[n, j], j), n)",
        "Sum(Sum(X[n, j] * u[j], j) ** 2 * v[n], n)",
    ),
)
