"""Chains for the shipped derivations, as a student might type them. A model wrote them."""

AFFINE, SIGMOID = "affine_log_ratio_steps", "sigmoid_posterior_steps"
REGRET, RISK = "constant_regret_steps", "squared_risk_steps"
SQUARED, LOG = "squared_generator_steps", "log_generator_steps"
QUADRATIC, NAIVE = "quadratic_boundary_steps", "naive_bayes_steps"
PARTITION = "partition_derivatives_steps"


def form(k, covariance="Sigma"):
    return f"((x - mu{k}).T @ inv({covariance}) @ (x - mu{k}))"


def density(k, covariance="Sigma"):
    normaliser = f"(2 * math.pi)**(D / 2) * det({covariance})**0.5"
    return f"(np.e**(-0.5 * {form(k, covariance)}) / ({normaliser}))"


SQUARES = f"{form(0)} / 2 - {form(1)} / 2"
CONSTANT = "mu0.T @ inv(Sigma) @ mu0 / 2 - mu1.T @ inv(Sigma) @ mu1 / 2"
EXPANDED = f"x.T @ inv(Sigma) @ mu1 - x.T @ inv(Sigma) @ mu0 + {CONSTANT}"
WEIGHTED = "Sum(ys[i] * exp(ys[i] * eta + H[i]), i) / Sum(exp(ys[i] * eta + H[i]), i)"
G = "Sum(pi[c] * log(pi[c]), c)"
ODDS = "log(pi1 / pi0)"
BERNOULLI = "X[n, j] * log(theta[y[n], j]) + (1 - X[n, j]) * log(1 - theta[y[n], j])"
GOALS = {
    AFFINE: f"(mu1 - mu0).T @ inv(Sigma) @ x + {CONSTANT}",
    SIGMOID: f"sigma(x.T @ beta - c + {ODDS})",
    REGRET: "(1 - 2 * eps)**2",
    RISK: "Sum((pi[c] - p[c])**2, c) + 1 - Sum(p[c]**2, c)",
    SQUARED: "Sum((pi[c] - indicator(y, c))**2, c)",
    LOG: "-log(pi[y])",
    QUADRATIC: f"{ODDS} + log(det(Sigma0) / det(Sigma1)) / 2"
    " + x.T @ (inv(Sigma0) - inv(Sigma1)) @ x / 2 + (mu1.T @ inv(Sigma1) - mu0.T @ inv(Sigma0)) @ x"
    " + (mu0.T @ inv(Sigma0) @ mu0 - mu1.T @ inv(Sigma1) @ mu1) / 2",
    NAIVE: "Sum(rows[k] * log(prior[k]), k) + Sum(ones[k, j] * log(theta[k, j])"
    " + (rows[k] - ones[k, j]) * log(1 - theta[k, j]), j, k)",
    PARTITION: "Sum(prob[i] * (ys[i] - mu)**2, i)",
}
# Each of these is enough, as the only line between the first and the goal.
STEPS = {
    AFFINE: [
        SQUARES,
        EXPANDED,
        f"log({density(1)} / {density(0)})",
        f"np.float64(0.5) * abs({form(0)}) - sp.Rational(1, 2) * sp.simplify({form(1)})",
        SQUARES.replace("inv(Sigma)", "inv(Sigma + identity(D) - identity(D) @ identity(D))"),
        "(mu1 - mu0) @ Sigma.I @ (x - (mu0 + mu1) / 2)",
    ],
    SIGMOID: [
        "1 / (1 + pi0 * f0 / (pi1 * f1))",
        "1 / (1 + pi0 / pi1 * np.e ** (c - x.T @ beta))",
        "1 / (1 + pi0 / pi1 * 2.718281828 ** (c - x.T @ beta))",
        f"1 / (1 + exp(-(x.T @ beta - c + {ODDS})))",
        f"sigma(log(f1 / f0) + {ODDS})",
    ],
    REGRET: [
        "(1 - eps)**2 + eps**2 - 2 * eps * (1 - eps)",
        "(1 - 2 * eps * (1 - eps)) - 2 * eps * (1 - eps)",
        "1 - 4 * eps + 4 * eps**2",
        "1 - 2 * R_best",
    ],
    RISK: [
        "Sum(p[y] * Sum((pi[c] - indicator(y, c))**2, c), y)",
        "Sum(p[y] * (1 - 2 * pi[y] + Sum(pi[c]**2, c)), y)",
        "Sum(pi[c]**2, c) - 2 * Sum(p[c] * pi[c], c) + 1",
        "Sum(p[c] * (1 - pi[c])**2 + (1 - p[c]) * pi[c]**2, c)",
    ],
    SQUARED: [
        "-(Sum(pi[c]**2, c) - 1 - Sum(2 * pi[c] * pi[c], c) + 2 * pi[y])",
        "1 - 2 * pi[y] + Sum(pi[c]**2, c)",
    ],
    LOG: [
        f"-({G} - Sum((log(pi[c]) + 1) * pi[c], c) + log(pi[y]) + 1)",
        "Sum(pi[c], c) - 1 - log(pi[y])",
    ],
    QUADRATIC: [
        f"log(pi1 * {density(1, 'Sigma1')} / (pi0 * {density(0, 'Sigma0')}))",
        f"{ODDS} + log(sqrt(det(Sigma0) / det(Sigma1)))"
        f" + ({form(0, 'Sigma0')} - {form(1, 'Sigma1')}) / 2",
    ],
    NAIVE: [f"Sum(log(prior[y[n]]) + Sum({BERNOULLI}, j), n)"],
    PARTITION: [f"diff({WEIGHTED}, eta)", "diff(mu, eta)", "Sum(ys[i]**2 * prob[i], i) - mu**2"],
}
# Lines after the first. A folded line, other endings, and lines that tidy the goal.
RIGHT = [
    (LOG, [STEPS[LOG][0], f"-({G} - ({G} + 1) + log(pi[y]) + 1)", GOALS[LOG]]),
    (LOG, [STEPS[LOG][0], "log(1 / pi[y])"]),
    (REGRET, [STEPS[REGRET][0], "(2 * eps - 1) * (2 * eps - 1)", "4 * eps**2 - 4 * eps + 1"]),
    (REGRET, [STEPS[REGRET][1], "4 * (0.5 - eps)**2"]),
    (SIGMOID, [STEPS[SIGMOID][0], "sigma(beta @ x - (c - log(pi1) + log(1 - pi1)))"]),
    (SIGMOID, [STEPS[SIGMOID][0], GOALS[SIGMOID], STEPS[SIGMOID][3]]),
    (SIGMOID, [STEPS[SIGMOID][0], STEPS[SIGMOID][3]]),
    (SIGMOID, [STEPS[SIGMOID][0], f"1 / (1 + np.e ** -(x.T @ beta - c + {ODDS}))"]),
    (SIGMOID, [STEPS[SIGMOID][0], "exp({0}) / (1 + exp({0}))".format(f"x.T @ beta - c + {ODDS}")]),
    (SIGMOID, ["1 / (1 + pi0 / pi1 * exp(c - x.T @ beta))", STEPS[SIGMOID][3]]),
    (REGRET, [STEPS[REGRET][0], STEPS[REGRET][2]]),
    (REGRET, ["(1 - 2 * eps + 2 * eps**2) - (2 * eps - 2 * eps**2)", STEPS[REGRET][2]]),
    (RISK, [STEPS[RISK][2], "Sum((p[j] - pi[j])**2 + p[j] * (1 - p[j]), j)"]),
]
# A false line that follows a question's first step.
SLIPS = [
    (AFFINE, "(mu1 - mu0).T @ inv(Sigma) @ x"),
    (AFFINE, GOALS[AFFINE].replace("inv(Sigma)", "Sigma")),
    (SIGMOID, "sigma(x.T @ beta - c)"),
    (SIGMOID, "sigma(x.T @ beta - c + log(pi0 / pi1))"),
    (REGRET, "1 - 4 * eps**2"),
    (RISK, "Sum((pi[c] - p[c])**2, c)"),
    (SQUARED, "(1 - pi[y])**2"),
    (LOG, "-log(pi[y]) - 1"),
    (QUADRATIC, GOALS[QUADRATIC].removeprefix(ODDS)),
    (NAIVE, GOALS[NAIVE].replace("rows[k] - ones", "1 - ones")),
    (PARTITION, "Sum(ys[i]**2 * prob[i], i)"),
]
# {0} is the line that is padded, and {1} any number of the question's.
PADDINGS = [
    "{0}",
    "({0}) + {1} - {1}",
    "1.0 * ({0})",
    "sp.Add({0}, {1}, -{1}, evaluate=False)",
    "({0}) + {1} * ({1} + 2) - {1}**2 - 2 * {1}",
    "({0}) * ({1}**2 - 4) / (({1} - 2) * ({1} + 2))",
]
NUMBERS = {AFFINE: "det(Sigma)", SIGMOID: "pi1", REGRET: "eps", RISK: "p[0]"}
# The goal in another order, or padded by a fact.
DISGUISED_GOALS = [
    (AFFINE, f"x.T @ inv(Sigma) @ (mu1 - mu0) + 0.5 * (2 * ({CONSTANT}))"),
    (SIGMOID, "sigma(beta.T @ x - log(pi0 / pi1) - c)"),
    (SIGMOID, f"{GOALS[SIGMOID]} * (pi0 + pi1)"),
    (REGRET, "(2 * eps - 1)**2"),
    (REGRET, "(1 - 2 * eps)**2 + R_best + R_trained - 1"),
    (RISK, "1 - Sum(p[j] * p[j], j) + Sum((p[y] - pi[y])**2, y)"),
]
# The first line with what the notebook prints put in.
COPIES = [
    (AFFINE, f"log({density(1)} / {density(0)})"),
    (AFFINE, f"log({density(1)} / f0)"),
    (SIGMOID, "pi1 * f1 / ((1 - pi1) * f0 + pi1 * f1)"),
    (SIGMOID, "pi1 * f0 * exp(x.T @ beta - c) / (pi0 * f0 + pi1 * f0 * exp(x.T @ beta - c))"),
    (SIGMOID, "pi1 * f1 / (pi0 * f0 + pi1 * f1) + log(f1 / f0) - (x.T @ beta - c)"),
    (RISK, STEPS[RISK][0]),
    (RISK, "Sum(L[c] * p[c], c) * Sum(pi[c], c)"),
]
