# %% [markdown]
# # Problem 1. Deciding when mistakes have different costs
#
# A bank loses far more on a loan that goes bad than on a good customer turned away. A model gives it the probability that a loan goes bad, but a probability is not yet a decision. This notebook builds the step between the two.
#
# **By the end you can** find the best classifier for any table of costs, and say why the likelier label is not always the best.
#
# **Time:** <%= time %>. **You need:** conditional expectation and basic NumPy.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p01_cost_sensitive_loss as demos

# %% [markdown]
# ## The loss
#
# We see features $x$ and predict a label $\hat y$. Then the true label $y$ is revealed, and we pay $L(\hat y, y)$:
#
# | Loss | truth $y = 0$ | truth $y = 1$ |
# |---|---|---|
# | predict $\hat y = 0$ | $-c_{00}$ | $c_{01}$ |
# | predict $\hat y = 1$ | $c_{10}$ | $-c_{11}$ |
#
# **The first index is the prediction and the second is the truth.** All four numbers are positive: $c_{01}$ and $c_{10}$ are the costs of the two mistakes, while $c_{00}$ and $c_{11}$ are *rewards* for being right, so they enter with a minus sign. Your code must also accept integers, and rewards of zero.
#
# The **risk** of a classifier $f$ is its expected loss, $R(f) = \mathbb{E}[L(f(x), y)]$. The **Bayes classifier** is the $f$ of least risk.
#
# Searching all functions $f$ sounds hard, so start with a single $x$. There are only two things to do there, and each has an expected loss, its **conditional risk** $\mathbb{E}[L(\hat y, y) \mid x]$. Take $p = P(y = 1 \mid x)$ as known.

# %% [markdown] question="conditional_risk" points=3 core="off"
# Return the conditional risk of predicting `y_hat` when $P(y = 1 \mid x)$ is `p`.
#
# Work elementwise. `y_hat` (0 or 1) and `p` (from 0 to 1, ends included) are both arrays of shape `(N,)`, or both single numbers, or `y_hat` is one label for a whole array `p`. The result has the shape of `p`.

# %% [markdown] tags=["hint"]
# Once $x$ and the prediction are fixed, the only random thing left is $y$. Which values can it take, and with what probabilities?

# %% [markdown] tags=["hint"]
# The prediction picks one row of the table. Average that row's two entries, signs included.

# %% [markdown] tags=["hint"]
# An `if` cannot look at a whole array. `np.where(condition, a, b)` chooses elementwise, and works on single numbers too.

# %% tags=["answer"]
from reference import conditional_risk

# %% [markdown] when="demos.risk_lines"
# **Predict first.** The explorer draws your two conditional risks against $p$. What shape is each curve? If you make a missed 1 more costly (raise $c_{01}$), will the point where they cross move left or right? Decide, then move the sliders.

# %%
demos.risk_lines(conditional_risk)

# %% [markdown] when="demos.risk_lines" fold=true
# Each risk is a straight line in $p$, one rising and one falling, so they cross exactly once. A costlier miss tilts the line for "predict 0" upwards and moves the crossing left: less evidence is needed before we predict 1.

# %% [markdown] when="bayes_rule_proof or bayes_threshold or threshold_invariance or bayes_classifier"
# ## The best classifier

# %% [markdown] question="bayes_rule_proof" core=[2, 2, 2, 2]
# Derive the Bayes classifier. Show why it is enough to minimise the conditional risk at each $x$, state your rule as a condition on $p$, and say what happens at a tie.

# %% [markdown] tags=["hint"]
# The tower property says $\mathbb{E}[Z] = \mathbb{E}\big[\mathbb{E}[Z \mid x]\big]$. What should $Z$ be? Does $f$'s value at one $x$ restrict its value at another?

# %% [markdown] tags=["hint"] when="not conditional_risk"
# For a conditional risk, average the prediction's row of the table over $y$, signs included.

# %% [markdown] tags=["hint"]
# Write "predicting 1 has the smaller conditional risk" as an inequality, and solve it for $p$. Before you divide, check the divisor's sign.

# %% [markdown] tags=["answer"]
# Write $p(x) = P(y = 1 \mid x)$ and $r(\hat y, x) = \mathbb{E}[L(\hat y, y) \mid x]$. By the tower property,
#
# $$R(f) = \mathbb{E}\big[\mathbb{E}[L(f(x), y) \mid x]\big] = \mathbb{E}[r(f(x), x)].$$
#
# Let $f^*(x)$ be a label that minimises $r(\cdot, x)$. This is a legitimate classifier, because nothing ties its value at one point to its value at another. For any $f$ we have $r(f(x), x) \ge r(f^*(x), x)$ at every $x$, and taking expectations gives $R(f) \ge R(f^*)$.
#
# It remains to compare the two labels. Given $x$, the truth is 1 with probability $p$, so
#
# $$r(0, x) = c_{01}\,p - c_{00}(1 - p), \qquad r(1, x) = c_{10}(1 - p) - c_{11}\,p.$$
#
# Hence $r(1, x) < r(0, x)$ exactly when $(c_{10} + c_{00})(1 - p) < (c_{01} + c_{11})\,p$. Collecting the terms in $p$ and dividing by the sum of all four numbers, which is positive, gives
#
# $$f^*(x) = 1 \quad\text{if}\quad p(x) > t = \frac{c_{10} + c_{00}}{c_{00} + c_{01} + c_{10} + c_{11}}, \qquad f^*(x) = 0 \quad\text{if}\quad p(x) < t.$$
#
# Where $p(x) = t$ the two conditional risks are equal, so either label, or a random choice between them, gives the same risk.

# %% [markdown] tags=["rubric"]
# - (2) Writes the risk as the expectation of a conditional risk, and argues that a pointwise minimiser minimises it.
# - (2) Gives both conditional risks, with the rewards negative and the indices in the right order.
# - (2) Solves the inequality for a threshold on p, in the right direction. An equivalent condition on the odds is fine.
# - (1) States that both labels are optimal at the threshold.

# %% [markdown] question="bayes_threshold" points=2 core="off"
# Enter the threshold $t$ such that the Bayes classifier predicts 1 when $p > t$ and 0 when $p < t$, in terms of `c00`, `c01`, `c10` and `c11`.

# %% [markdown] tags=["hint"]
# The threshold is the $p$ at which the two conditional risks are equal.

# %% [markdown] tags=["hint"]
# Two tests of your formula: it must lie between 0 and 1 for all positive inputs, and it must give $1/2$ when both costs are equal and both rewards are equal.

# %% tags=["answer"]
from reference import bayes_threshold

# %% [markdown]
# The best rule compares $p$ with a number, the **Bayes threshold**. It depends on the table alone, so one model can serve users with different costs.

# %% [markdown] question="threshold_invariance" points=2 core="off"
# Which of these changes leave the Bayes classifier unchanged, *whatever* the four numbers were? Give a list of all that do, such as `["b", "c"]`.
#
# - `"a"`: Multiply all four numbers by 100, as when dollars become cents.
# - `"b"`: Add 1 to all four numbers.
# - `"c"`: Double both costs, $c_{01}$ and $c_{10}$, and keep the rewards.
# - `"d"`: Exchange the values of $c_{00}$ and $c_{10}$.

# %% [markdown] tags=["hint"]
# Apply each change to your threshold, and see whether the same expression comes back.

# %% [markdown] tags=["hint"]
# One counterexample rules an option out. Try four different numbers.

# %% tags=["answer"]
from reference import threshold_invariance

# %% [markdown] when="threshold_invariance"
# Four numbers went in and one threshold came out, so many different tables of costs must lead to the very same decisions.

# %% [markdown] question="bayes_classifier" points=3 core=4
# Return the best label, 0 or 1, for each probability in the `(N,)` array `p`, which may hold exactly 0 or 1. At a tie, either label is right.

# %% [markdown] tags=["hint"]
# Compare `p` with your threshold, or one conditional risk with the other.

# %% [markdown] tags=["hint"]
# Comparing arrays gives `True` and `False`, which count as 1 and 0.

# %% [markdown] tags=["hint"] when="bayes_threshold"
# Inside the function, `c00` and the rest are numbers, and no longer the symbols of your formula. It is easiest to type the formula again.

# %% tags=["answer"]
from reference import bayes_classifier

# %% [markdown] when="empirical_risk"
# ## What it is worth on real data
#
# With real data we cannot take an expectation, so we average. The **empirical risk** is the mean loss on a sample, $\frac{1}{N}\sum_{n=1}^N L(\hat y_n, y_n)$.

# %% [markdown] question="empirical_risk" points=3
# Return the empirical risk of the predictions `y_hat` against the labels `y`. Both are `(N,)` arrays of 0s and 1s. Some of the four outcomes may never occur.

# %% [markdown] tags=["hint"]
# Each row falls in exactly one cell of the table.

# %% [markdown] tags=["hint"]
# Which cell does `(y_hat == 0) & (y == 1)` mark?

# %% tags=["answer"]
from reference import empirical_risk

# %% [markdown] when="demos.credit_costs"
# Of the 1,000 loans in the German credit data (Hofmann 1994), 300 went bad ($y = 1$). Predicting 1 refuses a loan. Accepting a bad loan costs $c_{01} = 5$, refusing a good one costs $c_{10} = 1$, and there are no rewards. Each loan's $p$ comes from a logistic regression that did not see it.
#
# **Predict first.** Rank three banks by cost: one uses your Bayes classifier, one refuses when $p > 1/2$, and one refuses everybody.

# %%
demos.credit_costs(bayes_classifier, empirical_risk)

# %% [markdown] when="demos.credit_costs" fold=true
# The threshold $1/2$ makes the fewest mistakes of the three, yet costs the most: more than having no model at all. The Bayes threshold, $1/6$, costs the least. It need not be the curve's very lowest point, since $p$ is an estimate and the sample is finite.

# %% [markdown] question="accuracy_versus_cost" needs=["bayes_classifier", "empirical_risk"]
# A manager wants the threshold $1/2$ "because it has the best accuracy". In a few sentences, explain why the most accurate rule need not be the cheapest.
#
# Estimated probabilities are **calibrated** if they come true as often as they say: of the loans given $p = 0.2$, a fifth go bad. Why does that make the Bayes threshold the best cut-off for them? What would you do if they were not calibrated?

# %% [markdown] tags=["hint"]
# Which table of costs makes the risk equal to the error rate?

# %% [markdown] tags=["hint"]
# If a model reported half of each true probability, where would the best cut-off be?

# %% [markdown] tags=["answer"]
# Accuracy charges both kinds of mistake equally, so it is the risk for a different loss, whose optimal threshold is $1/2$. That rule refuses few loans, so most of its mistakes are accepted bad loans, at 5 each. Lowering the threshold avoids many of these at the price of a larger number of refused good loans, at 1 each: there are more mistakes, but they cost less in total.
#
# A calibrated forecast is the true probability of a bad loan among all loans with that forecast. So the derivation applies, with the forecast in the role of $x$. (Calibration is enough, but it is not necessary: any forecasts that put each loan on the right side of the threshold give the same decisions.) If they are not calibrated, recalibrate them on held-out data, or pick the cut-off that has the least cost on held-out data.

# %% [markdown] tags=["rubric"]
# - (2) Explains that accuracy weighs both errors equally, while the rule at one half commits many more of the expensive kind.
# - (1) Says that calibrated forecasts are the true probabilities which the derivation assumes. Do not require that calibration is necessary: it is not.
# - (1) Proposes recalibrating, or tuning the cut-off by its cost on held-out data.

# %% [markdown]
# ## What to remember
#
# Minimise risk one $x$ at a time. The data fix $p$, and the costs fix the threshold. Problem 2 asks how to judge a model before you know which threshold you will need.
