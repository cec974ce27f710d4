# %% [markdown]
# # Problem 6. Losses that reward honest probabilities
#
# A forecaster says "70% chance of rain", and it rains. How much should she be charged? Choose the charge badly, and she will do better by saying something that she does not believe. A model trained to minimise that charge will learn the same lie. This notebook finds the losses under which it is best to report what you believe.
#
# They matter for classifiers too. The 0–1 loss has no slope to follow, so we train on a smooth **proxy loss** in its place. The squared loss and the log loss are two common proxies.
#
# **By the end you can**
#
# - prove that the squared loss and the log loss reward honesty, and see how other natural losses fail to;
# - turn a convex function into such a loss, and find the convex function behind a given one;
# - invent a loss of your own, with a proof that it works.
#
# **Time:** <%= time %>. **You need:** expectations, gradients and the definition of a convex function.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p06_scoring_rules as demos

# %% [markdown]
# ## Forecasts and their losses
#
# There are $K \ge 2$ classes, numbered $0, \dots, K - 1$. A **forecast** $\pi$ (not a prior, in this notebook) gives each a probability, so it is a point of the **simplex**: the set of vectors with $\pi_c \ge 0$ and $\sum_c \pi_c = 1$. It lies *inside* the simplex when every $\pi_c > 0$. Then a class $y$ occurs, and we pay a loss $L(\pi, y)$.
#
# Suppose that $y$ is really drawn from $p$, another point of the simplex. (In a classification problem, $p$ is the distribution of $y$ at one value of $x$.) The **expected loss**, or risk, of the forecast is
#
# $$R(\pi, p) = \mathbb{E}_{y \sim p}[L(\pi, y)].$$
#
# The loss is **proper** if $R(\pi, p) \ge R(p, p)$ for every $p$ and $\pi$: no forecast beats the truth. It is **strictly proper** if, in addition, equality holds only at $\pi = p$: every other forecast does worse. Much of the literature speaks of a *score* or *scoring rule*, which is $-L$ and is to be maximised. Here we always minimise.
#
# In code, `pi` and `p` are arrays of shape `(K,)` and `y` is an integer. A certain forecast or truth, such as `[0, 1]`, may be an integer array.

# %% [markdown] question="expected_loss" points=3
# Return $R(\pi, p)$ as one number. `loss` is a function: `loss(pi, c)` takes the forecast and one class, and returns one number, which may be `np.inf`.
#
# Both `pi` and `p` may hold zeros. A class with $p_c = 0$ never occurs, so it adds nothing, even where its loss is infinite. An infinite loss on any other class makes the result `np.inf`.

# %% [markdown] tags=["hint"]
# The forecast is fixed and only the class is random. Which of the two vectors says how often each class occurs?

# %% [markdown] tags=["hint"]
# Try `0 * np.inf` in a cell. How can you avoid ever forming that product?

# %% tags=["answer"]
from reference import expected_loss

# %% [markdown] when="demos.tempting_losses"
# With this one function we can test any loss. Here are three tempting candidates:
#
# - the **linear** loss $1 - \pi_y$, the probability that was not given to what happened;
# - the **steep** loss $(1 - \pi_y)^5$, which cares mostly about big misses;
# - the **0–1** loss, which is 0 if $y$ is the class with the largest forecast (the first, at a tie) and 1 otherwise.
#
# The explorer shades the simplex for $K = 3$ by risk. The axes are $\pi_0$ and $\pi_1$, and $\pi_2$ is what remains. The sliders set three weights, and dividing those by their sum gives the truth $p$. Only forecasts with every entry at least 0.01 are tried.
#
# **Predict first.** You know that $p = (0.5, 0.3, 0.2)$, and you will be charged the linear loss. What do you report? Decide, then try all three losses.

# %%
demos.tempting_losses(expected_loss)

# %% [markdown] when="demos.tempting_losses" fold=true
# The linear loss is smaller if you exaggerate, by putting all that you can on the likeliest class. At $p = (0.5, 0.3, 0.2)$, the steep loss is smaller if you report something flatter. Neither is proper. The 0–1 loss is proper, but not strictly: every forecast with the right likeliest class ties with the truth, so it gives no reason to get the probabilities right.

# %% [markdown]
# ## Two losses that work
#
# The **squared loss**, or Brier loss, compares the whole forecast with what happened. With $1[y = c]$ equal to 1 if $y = c$ and to 0 otherwise,
#
# $$L_{\text{sq}}(\pi, y) = \sum_{c=0}^{K-1} (\pi_c - 1[y = c])^2.$$

# %% [markdown] question="squared_loss" points=2 part="a" core="off"
# Return $L_{\text{sq}}(\pi, y)$ as one number, for any $K$. Entries of `pi` may be exactly 0 or 1.

# %% [markdown] tags=["hint"]
# By hand, the forecast $(0.8, 0.2)$ with $y = 0$ has two terms. What is each probability compared with?

# %% [markdown] tags=["hint"]
# Build the forecast of someone who knew $y$ in advance, as an array of the same shape as `pi`.

# %% tags=["answer"]
from reference import squared_loss

# %% [markdown]
# This loss runs from 0, for a forecast that is certain and right, to 2, for one that is certain and wrong.

# %% [markdown] question="squared_propriety_proof" part="a" core="off"
# Prove that the squared loss is strictly proper for every $K$, by minimising $R(\pi, p)$ over $\pi$. Show that $\pi = p$ is a minimiser, and that there is no other. Work from the definition, without the theorem that comes later.

# %% [markdown] tags=["hint"]
# Take the expectation one class at a time. What kind of random variable is $1[y = c]$, and what are its mean and variance?

# %% [markdown] tags=["hint"]
# Try to write the risk as a part that does not involve $\pi$ plus a part that cannot be negative. If you differentiate instead, remember that a stationary point need not be a minimum, let alone the only one.

# %% [markdown] tags=["answer"]
# The indicator $1[y = c]$ is its own square and has mean $p_c$. Expanding each term and taking expectations,
#
# $$R(\pi, p) = \sum_c (\pi_c^2 - 2\pi_c p_c + p_c) = \sum_c (\pi_c - p_c)^2 + \sum_c p_c(1 - p_c).$$
#
# The last sum does not involve $\pi$, and it equals $R(p, p)$. Hence
#
# $$R(\pi, p) - R(p, p) = \sum_c (\pi_c - p_c)^2 \ge 0,$$
#
# so the loss is proper. A sum of squares vanishes only when each of its terms does, that is, only at $\pi = p$. So the loss is strictly proper.

# %% [markdown] tags=["rubric"]
# - (2) Computes the risk correctly for a general K, with all classes in the loss.
# - (2) Shows that the truth is a global minimiser, by completing the square or by a stationary point together with convexity.
# - (1) Shows that the minimiser is unique.

# %% [markdown] question="squared_risk_steps" points=4 part="a" full="practice"
# Work out the risk $R(\pi, p)$ of the squared loss, line by line, until you can see which forecast minimises it. `L[y]` is $L_{\text{sq}}(\pi, y)$. The indices `y`, `c` and `j` all run over the classes. The entries of `pi` add up to 1, and so do those of `p`.

# %% [markdown] tags=["hint"]
# What is the square of an indicator? What is its mean?

# %% [markdown] tags=["hint"]
# Once the expectation is taken, treat each entry of the forecast as a quadratic of its own.

# %% tags=["answer"]
from reference import squared_risk_steps

# %% [markdown]
# The **log loss**, also called the **cross-entropy**, looks only at the probability that was given to what happened. With the natural logarithm,
#
# $$L_{\log}(\pi, y) = -\log \pi_y.$$

# %% [markdown] question="log_loss" points=2 part="b" core="off"
# Return $L_{\log}(\pi, y)$ as one number, for any $K$. Any entry of `pi` may be exactly 0 or 1. The result is `np.inf` when $\pi_y = 0$, so do not clip. Warnings cost nothing.

# %% [markdown] tags=["hint"]
# Only one entry of `pi` matters. A zero elsewhere must not disturb the result.

# %% [markdown] tags=["hint"]
# `math.log` and `np.log` treat 0 differently. Try both.

# %% tags=["answer"]
from reference import log_loss

# %% [markdown]
# Unlike the squared loss, this one has no upper bound: if you call something impossible and it then happens, the loss is infinite.

# %% [markdown] question="log_propriety_proof" part="b"
# Prove that the log loss is strictly proper for every $K$, by minimising $R(\pi, p)$ over $\pi$ directly. Cover the cases in which $p$ or $\pi$ has zero entries. You may use Jensen's inequality or other standard facts about the logarithm. If you use the Kullback–Leibler divergence, prove the property of it that you need.

# %% [markdown] tags=["hint"]
# Write $R(\pi, p) - R(p, p)$ as one sum over the classes with $p_c > 0$. What happens if $\pi_c = 0$ for one of them?

# %% [markdown] tags=["hint"]
# The logarithm lies below its tangent at 1, and touches it only there. Jensen's inequality also works, and so does a Lagrange multiplier for the constraint $\sum_c \pi_c = 1$.

# %% [markdown] tags=["hint"]
# For strictness, go back through every inequality that you used, and ask when it is an equality.

# %% [markdown] tags=["answer"]
# Let $S$ be the set of classes with $p_c > 0$. Then $R(\pi, p) = -\sum_{c \in S} p_c \log \pi_c$, and $R(p, p)$ is finite. If $\pi_c = 0$ for some $c \in S$, the risk is infinite, so $\pi$ does strictly worse than $p$.
#
# Otherwise apply $\log t \le t - 1$, which is an equality only at $t = 1$, to each $t = \pi_c / p_c$:
#
# $$R(\pi, p) - R(p, p) = -\sum_{c \in S} p_c \log\frac{\pi_c}{p_c} \ge \sum_{c \in S} (p_c - \pi_c) = 1 - \sum_{c \in S} \pi_c \ge 0.$$
#
# So the loss is proper. For the difference to be 0, the first inequality must be tight, which forces $\pi_c = p_c$ for every $c \in S$. These entries already add up to 1, so all the others are 0, and $\pi = p$. The difference is known as the Kullback–Leibler divergence $\mathrm{KL}(p \,\|\, \pi)$.

# %% [markdown] tags=["rubric"]
# - (1) Writes the risk, or its excess over that of the truth, correctly.
# - (2) Proves that the truth is a global minimiser: by the tangent bound, Jensen's inequality, or a Lagrange multiplier together with convexity.
# - (1) Shows that equality forces the forecast to equal the truth.
# - (1) Deals with zeros in the truth and in the forecast.

# %% [markdown] when="demos.honest_losses"
# **Predict first.** You now know where both risks are least. Will the bands around that point have the same shape for both losses? Think about what happens near an edge of the triangle, then make one class rare.

# %%
demos.honest_losses(expected_loss, squared_loss, log_loss)

# %% [markdown] when="demos.honest_losses" fold=true
# Wherever you move the truth, the best forecast follows it. But the two losses rank *wrong* forecasts differently. The bands of the squared loss keep their shape as $p$ moves, while those of the log loss are squeezed near an edge: it cares greatly whether a rare class is given 1% or 5%.

# %% [markdown] question="propriety_preserving_changes" points=2 core="off"
# Let $L$ be a strictly proper loss. Which of these are strictly proper too, *whatever* $L$ is? Give a list of all that are, such as `["a", "b"]`.
#
# - `"a"`: $w_y \, L(\pi, y)$, for any positive class weights $w_0, \dots, w_{K-1}$.
# - `"b"`: $L(\pi, y) + w_y$, for any numbers $w_0, \dots, w_{K-1}$.
# - `"c"`: $\exp(L(\pi, y))$.
# - `"d"`: $L$ with the classes renumbered, in the same way in the forecast and in $y$.

# %% [markdown] tags=["hint"]
# For each option, try to write the new risk in terms of risks that you know something about.

# %% [markdown] tags=["hint"]
# One counterexample rules an option out. Take $K = 2$ and $p = (0.8, 0.2)$, and try a grid of forecasts.

# %% tags=["answer"]
from reference import propriety_preserving_changes

# %% [markdown] when="propriety_preserving_changes"
# It is worth asking this question whenever you adjust a training loss and still mean to read the outputs as probabilities.

# %% [markdown] when="demos.credit_forecasts"
# ## Honesty on real loans
#
# The German credit data (Hofmann 1994) describe 1,000 loans, of which 300 went bad. For each loan we have a logistic regression's probability that it goes bad, from a fit that did not see that loan. Now let the forecaster distort these, by raising the odds of each to a power that we call **boldness**. At 1 she reports the model honestly. Above 1 she *sharpens* every forecast towards 0 or 1, and below 1 she moves them towards one half.
#
# The left panel is a **reliability diagram**. It sorts the loans by forecast into ten groups, and plots the share of each group that went bad against its mean forecast. **Calibrated** forecasts, those that come true as often as they say, lie along the diagonal.
#
# **Predict first.** Which boldness gives the least mean loss under the log loss, the squared loss and the linear loss $1 - \pi_y$?

# %%
demos.credit_forecasts(squared_loss, log_loss)

# %% [markdown] when="demos.credit_forecasts" fold=true
# Both strictly proper losses are least at a boldness of 0.9, close to honesty. They do not pick exactly 1, since the model only estimates the truth and the sample is finite. The linear loss keeps falling as the forecasts get bolder, from 0.32 at boldness 1 to 0.26 at 3, while the reliability diagram swings away from the diagonal. Had we chosen a model by that loss, we would have chosen a badly overconfident one.

# %% [markdown]
# ## Where strictly proper losses come from
#
# A function $g$ on the simplex is **strictly convex** if every chord (a straight segment between two points of its graph) lies strictly above its graph, except at the chord's two ends. A vector $g'(\pi)$ is a **subgradient** at $\pi$ if $g(p) \ge g(\pi) + g'(\pi)^\top (p - \pi)$ for every $p$ in the simplex. Where a convex $g$ is differentiable, its gradient is a subgradient, and the right-hand side is its tangent plane. A loss is **regular** if it is finite, except that $L(\pi, y)$ may be $+\infty$ when $\pi_y = 0$.
#
# **Theorem** (Gneiting and Raftery 2007, *Journal of the American Statistical Association* 102(477), 359–378, Theorem 2). A regular loss is strictly proper if and only if there is a strictly convex $g$ on the simplex, with subgradients $g'$, such that
#
# $$-L(\pi, y) = g(\pi) - g'(\pi)^\top \pi + g'(\pi)_y.$$
#
# Here $g'(\pi)_y$ is entry $y$ of the subgradient. Where $\pi_c = 0$, entry $c$ may be $-\infty$, and $0 \cdot \infty$ counts as 0. We call $g$ the **generator** of the loss.

# %% [markdown] question="loss_from_convex" points=3 core="off"
# Return the theorem's $L(\pi, y)$ as one number. `g(pi)` returns a number and `grad_g(pi)` returns an array of shape `(K,)`, of floats or integers. The forecast is inside the simplex.
#
# Do not test `g` for convexity. The formula makes sense without it, and we shall use that to see what goes wrong.

# %% [markdown] tags=["hint"]
# The right-hand side has three terms, and each is a single number. `a @ b` is the inner product of two vectors.

# %% [markdown] tags=["hint"]
# Look closely at the left-hand side before you return anything.

# %% tags=["answer"]
from reference import loss_from_convex

# %% [markdown] when="demos.tangent_gap"
# With two classes, $g$ is a curve over the probability of class 1. The explorer draws the line from height $-L(\pi, 0)$ at the left edge to $-L(\pi, 1)$ at the right edge, using your function. Its height at the truth is a weighted average of the two ends, namely $-R(\pi, p)$. You can choose between two curves.
#
# **Predict first.** How will the line sit against the curve? For each curve, can you find a wrong forecast that does at least as well as the truth?

# %%
demos.tangent_gap(loss_from_convex)

# %% [markdown] when="demos.tangent_gap" fold=true
# The line is the tangent at the forecast, and the gap at $p$ is the price of reporting $\pi$ instead of $p$. A convex curve never dips under its tangents, so the price is never negative. But along a straight stretch it is zero (try forecast 0.4 and truth 0.6), and without convexity a false report can have a lower risk. Strict convexity rules out both.

# %% [markdown] when="squared_generator or squared_from_generator or squared_generator_steps or log_generator or log_from_generator or log_generator_steps"
# ## The two losses again
#
# The theorem promises that each of our two losses has a generator. Find them.

# %% [markdown] question="squared_generator" points=2 part="c" core=1
# Enter the generator $g$ that gives exactly the squared loss, constant included, for $K = 3$. Write it in terms of `pi0` and `pi1`; the third probability is `1 - pi0 - pi1`.

# %% [markdown] tags=["hint"] when="demos.tangent_gap"
# There is no need to guess. In the explorer, what does the height of the line mean at the point where it touches the curve?

# %% [markdown] tags=["hint"]
# Average both sides of the theorem's equation over $y$ drawn from $\pi$ itself. What happens to the terms with $g'$?

# %% [markdown] tags=["hint"] when="not demos.tangent_gap"
# Test your $g$ at a forecast that is certain. What does that forecast cost when it comes true?

# %% tags=["answer"]
from reference import squared_generator

# %% [markdown] question="squared_gradient" points=1 part="c" full="off"
# For a general $K$, write the squared loss's generator as a constant plus one term for each class. Leave out any multiple of $\sum_c \pi_c$, which is itself a constant on the simplex. Enter entry $c$ of the gradient, in terms of `pi_c`.

# %% [markdown] tags=["hint"]
# Treat all $K$ entries as free variables. Only one term depends on $\pi_c$.

# %% [markdown] tags=["hint"]
# Multiply out any brackets first, so that you can see what adds up to a constant.

# %% tags=["answer"]
from reference import squared_gradient

# %% [markdown] when="squared_generator and squared_from_generator"
# You have a candidate for three classes. It remains to check that it does the job, for any number of them.

# %% [markdown] question="squared_from_generator" part="c" core="off"
# Give the generator of the squared loss for a general $K$. Show that it is strictly convex, and that the theorem's formula turns it into $L_{\text{sq}}$.

# %% [markdown] tags=["hint"] when="not squared_generator"
# To find $g$, take the expectation of the theorem's equation when $y$ is drawn from $\pi$. Two of its terms cancel.

# %% [markdown] tags=["hint"]
# Treat $g$ as a function of all $K$ entries, and take its ordinary gradient. A positive definite Hessian is enough for strict convexity.

# %% [markdown] tags=["hint"]
# Expand the square in the definition of $L_{\text{sq}}$, so that you know what you are aiming for.

# %% [markdown] tags=["answer"]
# Averaging the theorem's equation over $y$ drawn from $\pi$ cancels the two terms in $g'$ and leaves $g(\pi) = -R(\pi, \pi)$. By part (a), the candidate is
#
# $$g(\pi) = \sum_c \pi_c^2 - 1.$$
#
# Its gradient is $2\pi$ and its Hessian is $2I$, which is positive definite, so $g$ is strictly convex. The formula gives
#
# $$-L(\pi, y) = \sum_c \pi_c^2 - 1 - 2\sum_c \pi_c^2 + 2\pi_y = -\left(\sum_c \pi_c^2 - 2\pi_y + 1\right).$$
#
# The bracket is the expansion of $\sum_c (\pi_c - 1[y = c])^2$. So $L = L_{\text{sq}}$, and by the theorem it is strictly proper.

# %% [markdown] tags=["rubric"]
# - (1) States a correct generator for a general K, and shows that it is strictly convex.
# - (2) Substitutes it and its gradient into the formula, and reaches the squared loss with the right sign and constant.

# %% [markdown] question="squared_generator_steps" points=3 part="c" core="practice" full="practice"
# Check, line by line, that the theorem turns your generator into $L_{\text{sq}}$. The first line is the theorem's $L(\pi, y)$. `g_pi` is $g(\pi)$, and `slope[c]` is entry $c$ of its gradient. The entries of `pi` add up to 1. Substitute for `slope` in both places at once.

# %% [markdown] tags=["hint"]
# To find $g$, take the expectation of the theorem's equation when $y$ is drawn from $\pi$. Two of its terms cancel.

# %% [markdown] tags=["hint"]
# Treat $g$ as a function of all $K$ entries, and take its ordinary gradient.

# %% tags=["answer"]
from reference import squared_generator_steps

# %% [markdown] question="log_generator" points=2 part="d" core=1
# Enter the generator $g$ that gives exactly the log loss, for $K = 3$ and $\pi$ inside the simplex. Write it in terms of `pi0` and `pi1`, with `sp.log` for the logarithm.

# %% [markdown] tags=["hint"]
# Average the theorem's equation over $y$ drawn from $\pi$. This works for any strictly proper loss.

# %% [markdown] tags=["hint"]
# Check the sign: a strictly convex function that treats the classes alike is least at the uniform forecast.

# %% tags=["answer"]
from reference import log_generator

# %% [markdown] question="log_gradient" points=1 part="d" full="off"
# For a general $K$, write the log loss's generator as one term for each class, with no multiple of $\sum_c \pi_c$ added. Enter entry $c$ of the gradient, in terms of `pi_c`.

# %% [markdown] tags=["hint"]
# Treat all $K$ entries as free variables. Only one term depends on $\pi_c$.

# %% [markdown] tags=["hint"]
# That term is a product of two factors, and both depend on $\pi_c$.

# %% tags=["answer"]
from reference import log_gradient

# %% [markdown] question="log_from_generator" part="d" core="off"
# Give the generator of the log loss for a general $K$. Show that it is strictly convex, and that the theorem's formula turns it into $L_{\log}$. You may work inside the simplex.

# %% [markdown] tags=["hint"] when="not log_generator"
# Find $g$ in the same way as for the squared loss.

# %% [markdown] tags=["hint"]
# Your $g$ is a sum of functions of one entry each. What does that say about its Hessian?

# %% [markdown] tags=["hint"]
# If a constant will not cancel, remember what the entries of $\pi$ add up to.

# %% [markdown] tags=["answer"]
# As in part (c), the candidate is $-R(\pi, \pi)$, the negative of the entropy:
#
# $$g(\pi) = \sum_c \pi_c \log \pi_c.$$
#
# Its gradient has entries $\log \pi_c + 1$. Its Hessian is diagonal with entries $1/\pi_c > 0$, so $g$ is strictly convex. Since $\sum_c \pi_c = 1$, we have $g'(\pi)^\top \pi = g(\pi) + 1$, and the formula gives
#
# $$-L(\pi, y) = g(\pi) - (g(\pi) + 1) + \log \pi_y + 1 = \log \pi_y.$$
#
# So $L = L_{\log}$. Towards the boundary, $g$ stays finite (with $0 \log 0 = 0$) but its slope does not, which is where the infinite loss comes from.

# %% [markdown] tags=["rubric"]
# - (1) States a correct generator for a general K, and shows that it is strictly convex.
# - (2) Substitutes it and its gradient into the formula, and uses the sum of the probabilities to reach the log loss.

# %% [markdown] question="log_generator_steps" points=3 part="d" core="practice" full="practice"
# Check, line by line, that the theorem turns your generator into $L_{\log}$, inside the simplex. `g_pi` is $g(\pi)$, and `slope[c]` is entry $c$ of its gradient. Substitute for `slope` in both places at once.

# %% [markdown] tags=["hint"]
# Average the theorem's equation over $y$ drawn from $\pi$, to find $g$.

# %% [markdown] tags=["hint"]
# If a constant will not cancel, remember what the entries of $\pi$ add up to.

# %% tags=["answer"]
from reference import log_generator_steps

# %% [markdown] question="propriety_argument" part="a, c, d" full="off" needs=["squared_risk_steps"]
# (a) From the risk that you derived, prove that the squared loss is *strictly* proper.
#
# (c), (d) For a general $K$, show that each loss's generator is strictly convex, and that the theorem's formula turns it into that loss. You may work inside the simplex.

# %% [markdown] tags=["hint"]
# Which part of the risk can the forecaster change, and when is that part least?

# %% [markdown] tags=["hint"]
# A positive definite Hessian is enough for strict convexity.

# %% [markdown] tags=["answer"]
# **(a)** The risk is $\sum_c (\pi_c - p_c)^2$ plus a term that is free of $\pi$. The sum is never negative and is 0 at $\pi = p$, so no forecast beats the truth. It is 0 only if every one of its terms is, so every other forecast does worse.
#
# **(c)** For $g(\pi) = \sum_c \pi_c^2 - 1$ the gradient is $2\pi$, and the Hessian $2I$ is positive definite. The formula gives
#
# $$L(\pi, y) = 1 - \sum_c \pi_c^2 + 2\sum_c \pi_c^2 - 2\pi_y = \sum_c (\pi_c - 1[y = c])^2.$$
#
# **(d)** For $g(\pi) = \sum_c \pi_c \log \pi_c$ the gradient has the entries $\log \pi_c + 1$, and the Hessian is diagonal with the positive entries $1/\pi_c$. Since $\sum_c \pi_c = 1$, we have $g'(\pi)^\top \pi = g(\pi) + 1$, so
#
# $$L(\pi, y) = -g(\pi) + (g(\pi) + 1) - (\log \pi_y + 1) = -\log \pi_y.$$

# %% [markdown] tags=["rubric"]
# - (1) Argues that the sum of squares is least at the truth, and that the rest does not depend on the forecast.
# - (1) Shows that the minimiser is unique.
# - (1) Shows that the squared loss's generator is strictly convex.
# - (1) Shows that the log loss's generator is strictly convex.
# - (1) Puts the first generator and its gradient into the formula, and reaches the squared loss. Do not charge again for a slip in a formula above.
# - (1) Does the same for the log loss, using the sum of the probabilities.

# %% [markdown]
# Two losses that look unrelated are one construction applied to two convex functions. There are many more such functions.

# %% [markdown] when="my_loss"
# ## A loss of your own

# %% [markdown] question="my_loss" points=4 part="e"
# Invent a loss, and return it as one number. One function must serve every $K$ from 2 to 6, which it can read from `len(pi)`. The loss must be:
#
# - **finite** inside the simplex;
# - **strictly proper** at each of these $K$;
# - **new**, that is, not a copy $a\,L(\pi, y) + b(y)$ of the squared loss or of the log loss, for a number $a$ and a function $b$.

# %% [markdown] tags=["prompt"] fold="What the tests do"
# - They use only forecasts whose entries are all at least 0.002, so there is no need to clip.
# - They search for a truth and another forecast that does as well or better, allowing for rounding.
# - A loss is a copy only if it copies the same one of the two losses at every $K$. A tiny guard against zero does not make it new.
# - The check below tells you for certain whether your loss is a copy, and shows any counterexample that it finds. The hidden test tries many more forecasts, so your proof is the real guarantee.

# %% [markdown] tags=["hint"]
# Guessing a loss and hoping that it is proper rarely works. Let the theorem do the work: you need only a generator and its gradient.

# %% [markdown] tags=["hint"]
# Which strictly convex functions of one variable do you know, and how could you build a function of $K$ entries from one? A generator that ignores some of the classes is in danger of being straight along a line.

# %% [markdown] tags=["hint"]
# Multiplying a generator by a positive number, or adding a linear function to it, only gives a copy of its loss. You need a different curvature.

# %% tags=["answer"]
from reference import my_loss

# %% [markdown] when="demos.your_loss"
# **Predict first.** The explorer shades the simplex by the risk under your loss. Where will the best forecast lie? Where is your loss most sensitive to a small error?

# %%
demos.your_loss(expected_loss, my_loss)

# %% [markdown] when="demos.your_loss"
# If the best forecast stays at the truth wherever you move the truth, your loss has passed a test at $K = 3$. Only a proof covers every $p$.

# %% [markdown] question="my_loss_proof" part="e" needs=["my_loss"]
# Write down your loss, and prove that it is strictly proper for every $K$ from 2 to 6, either by the theorem or directly. You may work inside the simplex. Then show that it is not a copy of the squared loss or of the log loss.

# %% [markdown] tags=["hint"]
# If you use the theorem, the work lies in showing that $g$ is *strictly* convex on the simplex, and that its formula gives your loss.

# %% [markdown] tags=["hint"]
# One well-chosen $K$ is enough to show that it is no copy. Some new losses are copies at $K = 2$, so $K = 3$ may serve better. Fix $y$, so that $b(y)$ is a constant, and find something that every copy does as $\pi$ varies but your loss does not.

# %% [markdown] tags=["answer"]
# Many answers are right. One is the spherical loss $L(\pi, y) = -\pi_y / \|\pi\|$, where $\|\pi\|$ is the Euclidean length, which is positive on the simplex. By the Cauchy–Schwarz inequality,
#
# $$R(\pi, p) = -\frac{p^\top \pi}{\|\pi\|} \ge -\|p\| = R(p, p).$$
#
# Equality needs $\pi$ to be a positive multiple of $p$. Both add up to 1, so the multiple is 1 and $\pi = p$. Hence the loss is strictly proper. (Its generator is $g(\pi) = \|\pi\|$.)
#
# For novelty, take $K = 2$, $y = 0$ and $\pi = (q, 1 - q)$, so that the loss is $-q / \sqrt{q^2 + (1 - q)^2}$. It is bounded and not constant, whereas a copy of the log loss is unbounded unless it is constant. At $q = 0$, $1/2$ and $1$ it takes the values $0$, $-1/\sqrt{2}$ and $-1$, so it makes $1/\sqrt{2}$ of its total fall in the first half. The squared loss takes the values $2$, $1/2$ and $0$, so it and all its non-constant copies make $3/4$ of their change there. The spherical loss is therefore a copy of neither.

# %% [markdown] tags=["rubric"]
# - (1) States an explicit loss, defined for every K from 2 to 6.
# - (2) Proves that it is proper, directly or by deriving it from a generator shown to be convex.
# - (1) Proves strictness, by the case of equality or by strict convexity on the simplex.
# - (1) Gives a valid reason why it is a copy of neither loss. Comparing the curvature of the generators is fine.

# %% [markdown]
# ## What to remember
#
# A model learns whatever its loss rewards, so if you want probabilities, train and compare models with a strictly proper loss. There is one for every strictly convex function on the simplex. They all agree that the truth is best, and they differ in which errors they penalise most, which matters as soon as the model cannot represent the truth exactly.
