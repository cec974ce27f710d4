# %% [markdown]
# # Problem 1. Deciding when mistakes have different costs
#
# A bank that lends to someone who defaults (does not repay) loses far more than a bank that turns a good customer away. A model gives the bank a probability of default, but a probability is not yet a decision. This notebook builds the step between the two.
#
# **By the end you can**
#
# - find the best classifier for any table of costs, by solving one small problem at each $x$;
# - say why "predict the likelier label" is only a special case<% if demos.credit_costs %>;
# - measure what the wrong threshold costs on real loans<% endif %>.
#
# **Time:** <%= time %>. **You need:** conditional expectation and basic NumPy.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p01_cost_sensitive_loss as demos

# %% [markdown]
# ## The loss
#
# We see features $x$ and predict a label $\hat y \in \{0, 1\}$. Then the true label $y \in \{0, 1\}$ is revealed and we pay $L(\hat y, y)$:
#
# | Loss $L(\hat y, y)$ | the truth is $y = 0$ | the truth is $y = 1$ |
# |---|---|---|
# | we predict $\hat y = 0$ | $-c_{00}$ | $c_{01}$ |
# | we predict $\hat y = 1$ | $c_{10}$ | $-c_{11}$ |
#
# **The first index is the prediction and the second is the truth.** All four numbers are positive. So $c_{01}$ and $c_{10}$ are the costs of the two mistakes, while $c_{00}$ and $c_{11}$ are *rewards* for being right: they enter the loss with a minus sign. Your code must also accept rewards of zero, and integers wherever it takes numbers.
#
# A classifier $f$ turns each $x$ into a label. Its **risk** is its expected loss, $R(f) = \mathbb{E}[L(f(x), y)]$, and our aim is the $f$ of least risk. Throughout, $p = P(y = 1 \mid x)$ is taken as known.
#
# ## One $x$ at a time
#
# Searching all functions $f$ sounds hard, so start with a single $x$. There are only two things to do there, and each has an expected loss, called its **conditional risk**: $\mathbb{E}[L(\hat y, y) \mid x]$.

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

# %% [markdown]
# <% if demos.risk_lines %>
# <% filter fold %>Each risk is a straight line in $p$, one rising and one falling, so they cross exactly once. A costlier miss tilts the line for "predict 0" upwards and moves the crossing left: less evidence is needed before we predict 1.<% endfilter %>
# <% endif %>
#
# ## The best classifier
#
# <% if demos.risk_lines %>The picture suggests taking the lower line at every $x$.<% else %>It is natural to take the label with the smaller conditional risk at every $x$.<% endif %> That this also minimises the *overall* risk needs an argument. The winner is called the **Bayes classifier**.

# %% [markdown] question="bayes_rule_proof" core=[2, 2, 2, 2]
# Derive the classifier that minimises $R(f)$ over all functions $f$. Show why it is enough to minimise at each $x$ separately, state your rule as a condition on $p$, and say what happens at a tie.

# %% [markdown] tags=["hint"]
# The tower property says $\mathbb{E}[Z] = \mathbb{E}\big[\mathbb{E}[Z \mid x]\big]$. What should $Z$ be?

# %% [markdown] tags=["hint"]
# Does the value that $f$ takes at one $x$ restrict the value that it may take at another?

# %% [markdown] tags=["hint"] when="not conditional_risk"
# For a conditional risk, pick the prediction's row of the table. Average its two entries over $y$, signs included.

# %% [markdown] tags=["hint"]
# Write the inequality "predicting 1 has the smaller conditional risk" and collect the terms in $p$. Before you divide, check the sign of the divisor.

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
# The threshold is the $p$ at which <% if demos.risk_lines %>the two lines in the explorer cross<% else %>the two conditional risks are equal<% endif %>.

# %% [markdown] tags=["hint"]
# Two tests of your formula: it must lie between 0 and 1 for all positive inputs, and it must give $1/2$ when both costs are equal and both rewards are equal.

# %% tags=["answer"]
from reference import bayes_threshold

# %% [markdown]
# Your rule compares $p$ with a number, the **Bayes threshold**. It depends on the four numbers in the table alone, and not on the distribution of $x$ or on how rare the 1s are: all of that is already inside $p$. So one probability model can serve many users, each with their own costs.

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
# One counterexample rules an option out.<% if demos.risk_lines %> Try the explorer with four different numbers.<% endif %>

# %% tags=["answer"]
from reference import threshold_invariance

# %% [markdown] when="threshold_invariance"
# Four numbers went in and one threshold came out, so many different tables of costs must lead to the very same decisions.

# %% [markdown] question="bayes_classifier" points=3 core=4
# Return the optimal label, 0 or 1, for each probability in the array `p` of shape `(N,)`. Probabilities may be exactly 0 or 1. At a tie, either label is accepted.

# %% [markdown] tags=["hint"]
# You can compare `p` with your threshold, or compare your two conditional risks with each other.

# %% [markdown] tags=["hint"]
# Comparing an array with a number gives an array of `True` and `False`, and those count as 1 and 0.<% if bayes_threshold %> Compute with the function's own arguments, not with the SymPy expression above.<% endif %>

# %% tags=["answer"]
from reference import bayes_classifier

# %% [markdown]
# <% if bayes_classifier %>
# This is the whole decision step: the model supplies `p`, the user supplies the costs, and neither needs to know about the other.
# <% endif %>
#
# <% if empirical_risk %>
# ## What it is worth on real loans
#
# With real data we cannot take an expectation, so we average over a sample. The result is the **empirical risk**, $\frac{1}{N}\sum_{n=1}^N L(\hat y_n, y_n)$.
# <% endif %>

# %% [markdown] question="empirical_risk" points=3
# Return the empirical risk of the predictions `y_hat` against the true labels `y`, as one number. Both are integer arrays of 0s and 1s, of shape `(N,)`. Some of the four outcomes may not occur at all.

# %% [markdown] tags=["hint"]
# Each row falls in exactly one of the four cells of the table.

# %% [markdown] tags=["hint"]
# `(y_hat == 0) & (y == 1)` marks the rows that fall in one of them. Which one?

# %% tags=["answer"]
from reference import empirical_risk

# %% [markdown] when="demos.credit_costs"
# The German credit data (Hofmann 1994) describe 1,000 loans, of which 300 went bad ($y = 1$). Predicting 1 means refusing the loan. The data come with their own costs: accepting a bad loan costs $c_{01} = 5$, refusing a good one costs $c_{10} = 1$, and there are no rewards. We fitted a logistic regression for you. Each loan's $p$ comes from a fit that did not see that loan, so the costs below are held-out costs.
#
# **Predict first.** Rank these three banks from the lowest cost to the highest: one uses your Bayes classifier, one refuses when default is likelier than not ($p > 1/2$), and one has no model and refuses everybody.

# %%
demos.credit_costs(bayes_classifier, empirical_risk)

# %% [markdown] when="demos.credit_costs"
# <% filter fold %>At the stated costs, the bank that thresholds at $1/2$ makes the fewest mistakes of the three, and yet it pays the most: more than the bank with no model at all. The same probabilities, cut at the Bayes threshold of $1/6$, cost the least. The lowest point of the curve is near the Bayes threshold but need not be exactly on it, since $p$ is an estimate and the sample is finite.<% endfilter %>

# %% [markdown] question="accuracy_versus_cost" needs=["bayes_classifier", "empirical_risk"]
# A manager wants to keep the threshold at $1/2$ "because it has the best accuracy". In three or four sentences, explain why the most accurate of the three rules need not be the cheapest.
#
# The model's probabilities are only estimates. They are **calibrated** if they come true as often as they say: of the loans given $p = 0.2$, about a fifth go bad. Say why that is enough to make the Bayes threshold the best cut-off for them, and what you would do if they were not calibrated.

# %% [markdown] tags=["hint"]
# Which table of costs makes the risk equal to the error rate?

# %% [markdown] tags=["hint"]
# Suppose that the model ranked the loans perfectly well, but reported half of the true probability for each. Where would the best cut-off be?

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
# Risk is minimised one $x$ at a time, and with two labels that always ends in a threshold on $p$. The costs and rewards fix the threshold, and the data fix $p$. Problem 2 asks how to judge a model when you do not yet know which threshold you will need.
