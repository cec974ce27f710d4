# %% [markdown]
# # Problem 3. Logistic regression on separable data
#
# Sometimes a straight line splits the two classes with no mistakes at all. It happens often when there are few rows or many features, and it looks like the easiest case that a classifier could meet. Is it?
#
# **By the end you can** prove what such data do to logistic regression, and judge a solver's report of success.
#
# **Time:** <%= time %>. **You need:** gradients, limits, convexity and basic NumPy.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p03_separability as demos

# %% [markdown]
# ## Separation
#
# We have $N$ rows $x_n$ with labels $y_n \in \{0, 1\}$. A vector of coefficients $\beta$ gives a row the **score** $\beta^\top x$, and logistic regression turns that into a probability:
#
# $$P(y = 1 \mid x) = \sigma(\beta^\top x), \qquad \sigma(z) = \frac{1}{1 + e^{-z}}.$$
#
# It predicts 1 where the score is positive. The points that score 0 form the **boundary**. A vector $\beta^*$ **separates** the data if every row with $y_n = 1$ scores strictly above 0, and every other row strictly below. Data with such a **separator** are **separable**.
#
# In code, `X` is an `(N, D)` array of floats or integers, `beta` has shape `(D,)`, and `y` holds `N` integers, with both 0 and 1 among them. Where an intercept is wanted, `X` already has a column of ones: never add one.

# %% [markdown] question="separates" points=2 part="a" core="off"
# Return one truth value: does `beta` separate the data? A row exactly on the boundary is not separated, whichever its label. `beta` may be zero.

# %% [markdown] tags=["hint"]
# `X @ beta` holds all $N$ scores, and a mask such as `y == 1` picks out those of one class.

# %% [markdown] tags=["hint"]
# "Every predicted label is right" is not quite the definition. What would your code do with a score of exactly 0, for each label?

# %% tags=["answer"]
from reference import separates

# %% [markdown] when="separates and scaled_separator_proof"
# You can now test any candidate. The next question is whether a separator can ever be the only one.

# %% [markdown] question="scaled_separator_proof" part="a" core="off"
# Suppose that $\beta^*$ separates the data. Show that $C\beta^*$ separates them too, for every number $C > 0$. What goes wrong when $C = 0$, and when $C < 0$?

# %% [markdown] tags=["hint"]
# Write the score of a row under $C\beta^*$ in terms of its score under $\beta^*$.

# %% [markdown] tags=["hint"]
# What does multiplying both sides by a number do to a strict inequality? Treat both labels.

# %% [markdown] tags=["answer"]
# Scores are linear in the coefficients: $(C\beta^*)^\top x = C\,(\beta^*)^\top x$. Multiplying by $C > 0$ keeps a strict inequality, so this is positive on each row with $y_n = 1$ and negative on each row with $y_n = 0$. Hence $C\beta^*$ separates the data.
#
# With $C = 0$ every score is 0, so all the rows lie on the boundary and neither strict inequality holds. With $C < 0$ both inequalities are reversed, so every row is on the wrong side.

# %% [markdown] tags=["rubric"]
# - (2) Takes C out of the score, and uses C > 0 to keep the strict inequality for both labels.
# - (1) Says that zero puts every row on the boundary, and that a negative C misclassifies every row.

# %% [markdown]
# ## The risk along a ray
#
# The vectors $C\beta^*$, for $C > 0$, form a **ray**. A row's **margin** is its score, with the sign reversed when the label is 0: $m_n = (2y_n - 1)\,\beta^\top x_n$.
#
# A row's **loss** is minus the natural logarithm of the probability that the model gives to its observed label. The **risk** $\hat R(\beta)$ is the mean loss of the $N$ rows; the hat marks it as an *empirical* risk. Fitting by maximum likelihood means minimising it.

# %% [markdown] question="risk_along_ray_proof" part="b" core="off"
# Suppose that $\beta^*$ separates the data. Write $\hat R(C\beta^*)$ in terms of $C$ and the margins of $\beta^*$. Show that it is strictly decreasing in $C > 0$. Find its limit as $C \to \infty$, with proof, and decide whether any finite $C$ reaches that limit. Say where you use that the inequalities are strict.

# %% [markdown] tags=["hint"]
# Check that $1 - \sigma(z) = \sigma(-z)$. What probability does a row's observed label get, in terms of its margin?

# %% [markdown] tags=["hint"]
# What do you know about the margins of $\beta^*$, and what are those of $C\beta^*$?

# %% [markdown] tags=["hint"]
# Follow one row's loss as $C$ grows, from the inside out: the exponent, the exponential, the logarithm. Why may you then add up the limits?

# %% [markdown] tags=["answer"]
# Let $m_n$ be the margins of $\beta^*$. Separation says exactly that every $m_n > 0$. The margins of $C\beta^*$ are $C m_n$. Since $1 - \sigma(z) = \sigma(-z)$, either label gets the probability $\sigma(C m_n)$, so
#
# $$\hat R(C\beta^*) = \frac{1}{N}\sum_{n=1}^N \log\left(1 + e^{-C m_n}\right).$$
#
# As $m_n > 0$, the exponential $e^{-C m_n}$ is strictly decreasing in $C$ and tends to 0. The logarithm is strictly increasing and continuous, so each term is strictly decreasing and tends to $\log 1 = 0$. There are finitely many terms, so the same holds for their mean: $\hat R(C\beta^*) \to 0$.
#
# For finite $C$ each exponential is positive, so each term exceeds $\log 1$ and $\hat R(C\beta^*) > 0$. The limit is never reached.
#
# Strictness gave $m_n > 0$. A row with $m_n = 0$ would have the loss $\log 2$ at every $C$.

# %% [markdown] tags=["rubric"]
# - (1) Writes the risk at the scaled vector in terms of C and the margins, or treats the two labels in turn.
# - (1) Shows that each term, and so the mean, strictly decreases.
# - (2) Proves that the limit is 0, and points to the use of strictly positive margins (1 each). No credit for minus infinity.
# - (1) Shows that the risk is positive at every finite C.

# %% [markdown] question="ray_proof" part="a, b" full="off"
# (a) Show that if $\beta^*$ separates the data, so does $C\beta^*$ for every $C > 0$.
#
# (b) Write $\hat R(C\beta^*)$ in terms of $C$ and the margins of $\beta^*$. Show that it strictly decreases in $C$, and derive its limit as $C \to \infty$. Does any finite $C$ reach it?

# %% [markdown] tags=["hint"]
# What does separation say about the margins? What does $C$ do to them?

# %% [markdown] tags=["hint"]
# Use $1 - \sigma(z) = \sigma(-z)$ to write one loss for both labels. Then follow it as $C$ grows: first the exponent, then the exponential, then the logarithm.

# %% [markdown] tags=["answer"]
# **(a)** A vector separates the data exactly when all its margins are positive. If $\beta^*$ has the margins $m_n > 0$, then $C\beta^*$ has the margins $C m_n > 0$.
#
# **(b)** Since $1 - \sigma(z) = \sigma(-z)$, the model gives row $n$'s label the probability $\sigma(C m_n)$, whichever label it is. So
#
# $$\hat R(C\beta^*) = \frac{1}{N}\sum_{n=1}^N \log\left(1 + e^{-C m_n}\right).$$
#
# Because $m_n > 0$, each loss falls strictly as $C$ grows, and tends to $\log 1 = 0$. The risk is a mean of finitely many such losses, so it too falls strictly, to the limit 0. At any finite $C$ every loss is still positive, so no finite $C$ reaches it.

# %% [markdown] tags=["rubric"]
# - (2) Takes C out of the score, and keeps the strict inequality for both labels.
# - (2) Writes the risk at the scaled vector in terms of C and the margins, or treats the two labels in turn.
# - (1) Shows that each loss, and so the mean, strictly decreases.
# - (2) Proves that the limit is 0, using that every margin is strictly positive. No credit for minus infinity.
# - (1) Shows that the risk is positive at every finite C.

# %% [markdown] question="logistic_risk" points=3 part="b"
# Return $\hat R(\beta)$ as one number. Avoiding overflow is the point here: it must be right for margins as large as $\pm 1000$, without clipping.

# %% [markdown] tags=["hint"]
# On paper, write a row's loss in terms of its margin. Roughly what is it at a margin of $-1000$? Now try `np.exp(1000)`.

# %% [markdown] tags=["hint"]
# Avoid forming a probability or a huge exponential on the way. Take the larger term out of the logarithm by hand, or read about `np.logaddexp`.

# %% tags=["answer"]
from reference import logistic_risk

# %% [markdown] question="risk_limit" points=1 part="b" core="off"
# Enter the limit of $\hat R(C\beta^*)$ as $C \to \infty$, for a separator $\beta^*$. You may use the number of rows `N` if you need it. SymPy writes infinity as `sp.oo`.

# %% [markdown] tags=["hint"]
# What probability does the model give to a row's observed label when $C$ is enormous?

# %% [markdown] tags=["hint"]
# Test your idea on a small separated data set, by calling your `logistic_risk` with $C = 1$, $10$ and $100$.

# %% tags=["answer"]
from reference import risk_limit

# %% [markdown] when="quasi_separated_limit or find_separator or demos.scaling"
# ### An aside: rows on the boundary
#
# Data are **quasi-separated** when they have no separator, but some $\beta$ makes at least one margin positive and none negative. The classes then touch without crossing. This is common with counts and categories, where two identical rows can carry different labels.

# %% [markdown] question="quasi_separated_limit" points=1 core="off"
# Suppose that $\beta$ gives $k$ of the $N$ rows a margin of exactly 0, and gives the others positive margins. Enter the limit of $\hat R(C\beta)$ as $C \to \infty$, in terms of `k` and `N`.

# %% [markdown] tags=["hint"]
# Split the sum into the two kinds of row. Those with positive margins behave as separated rows do.

# %% [markdown] tags=["hint"]
# What probability does the model give to a row on the boundary? Does $C$ change it?

# %% tags=["answer"]
from reference import quasi_separated_limit

# %% [markdown] when="quasi_separated_limit and (risk_limit or risk_along_ray_proof or ray_proof)"
# Compare your two limits: the difference is why the definition insists on strict inequalities.

# %% [markdown] when="demos.scaling"
# **Predict first.** The explorer scales a fixed vector by $C$, on eight rows with an intercept and one feature. Sketch the risk against $C$ for separated data, for data with two rows on the boundary, and for data with one row on the wrong side. Then try all three.

# %%
demos.scaling(separates, logistic_risk)

# %% [markdown] when="demos.scaling" fold=true
# As $C$ grows the boundary does not move, while the probability curve sharpens towards a step. One row on the wrong side changes the picture: its loss grows almost in proportion to $C$, so the risk turns back up and confidence has a price.

# %% [markdown] when="stationary_point_count or stationary_point_proof"
# ## Setting the gradient to zero
#
# The usual way to minimise a smooth function is to look for a **stationary point**, where $\nabla \hat R(\beta) = 0$. You may use without proof that $\hat R$ is differentiable and **convex**: for all $\beta$ and $\beta'$,
#
# $$\hat R(\beta') \ge \hat R(\beta) + \nabla \hat R(\beta)^\top (\beta' - \beta).$$

# %% [markdown] question="stationary_point_count" points=2 part="c" core="off"
# The data are separable. How many stationary points does $\hat R$ have, among all vectors $\beta$? Answer with one letter, in quotes.
#
# - `"a"`: Exactly one.
# - `"b"`: Infinitely many.
# - `"c"`: None.
# - `"d"`: It depends on which separable data set we have.

# %% [markdown] tags=["hint"]
# Put a zero gradient into the inequality above. What kind of point must $\beta$ then be?

# %% [markdown] tags=["hint"]
# Try the smallest example: $D = 1$, with $x = 1$ labelled 1 and $x = -1$ labelled 0. Sketch $\hat R$, then ask how much of the sketch carries over to other data.

# %% tags=["answer"]
from reference import stationary_point_count

# %% [markdown] question="stationary_point_proof" part="c" core=6
# How many stationary points does $\hat R$ have on separable data? Give a proof that covers every $\beta$, on the ray or off it. What follows for the maximum-likelihood estimate?

# %% [markdown] tags=["hint"]
# What would convexity say about a stationary point?

# %% [markdown] tags=["hint"]
# Another route needs no convexity: from any $\beta$, find a direction that surely leads downhill.

# %% [markdown] tags=["answer"]
# There is none. Suppose that $\nabla \hat R(\beta) = 0$. By convexity $\hat R(\beta') \ge \hat R(\beta)$ for every $\beta'$, and in particular $\hat R(C\beta^*) \ge \hat R(\beta)$ for every $C > 0$. The risk along that ray tends to 0, as in (b), which gives $\hat R(\beta) \le 0$. But each term $\log(1 + e^{-m_n})$ is positive whatever the margin, so $\hat R(\beta) > 0$, a contradiction.
#
# Thus the infimum of $\hat R$ is 0 and no vector attains it. Any fit can be beaten, so the maximum-likelihood estimate does not exist.
#
# *A second proof.* Write $m_n$ for the margins of $\beta$ and $m_n^*$ for those of $\beta^*$. By the chain rule,
#
# $$\nabla \hat R(\beta)^\top \beta^* = -\frac{1}{N}\sum_{n=1}^N \sigma(-m_n)\, m_n^* < 0,$$
#
# since both factors of every term are positive. So the gradient cannot vanish.

# %% [markdown] tags=["rubric"]
# - (1) Uses convexity to show that a stationary point would be a global minimiser. Or: computes the slope along the separator at an arbitrary point.
# - (2) Shows that the risk is positive everywhere with infimum 0, and draws the contradiction. Or: shows that this slope is strictly negative. At most 1 if only the ray is considered.
# - (1) Concludes that there is no maximum-likelihood estimate.

# %% [markdown] when="descent_path or demos.solver_reports"
# ## What an optimiser does

# %% [markdown] question="descent_path" points=3 part="d" core=4
# **Gradient descent** with step size $\eta$ starts from $\beta_0 = 0$, and repeats
#
# $$\beta_{t+1} = \beta_t - \eta\, \nabla \hat R(\beta_t).$$
#
# Take exactly `n_steps` steps, perhaps none, with $\eta$ = `step_size` and the exact gradient. Return $\beta_0, \beta_1, \dots$ as the rows of an `(n_steps + 1, D)` array. The data need not be separable.

# %% [markdown] tags=["hint"]
# Differentiate one row's loss with respect to its margin, then apply the chain rule. As a test, a small step should lower the risk.

# %% [markdown] tags=["hint"]
# `beta -= ...` also changes the `beta` that you stored in a list. Make a new array at each step.

# %% tags=["answer"]
from reference import descent_path

# %% [markdown] when="demos.descent"
# The explorer runs your descent on two data sets that differ in one row.
#
# **Predict first.** From step 100 to step 10,000, will the **norm** (length) $\|\beta\|$ stay put, grow a few times, or grow a hundredfold? Will the boundary keep turning?

# %%
demos.descent(descent_path, logistic_risk)

# %% [markdown] when="demos.descent and not descent_on_separable_data" fold=true
# On the overlapping data the norm settles. On the separable data it grows from 4.3 to 10.5, by about 3 for each factor of ten in $t$, while the boundary all but stops turning.

# %% [markdown] when="demos.solver_reports"
# A library's solver reports success once the gradient is smaller than some **tolerance**. Here SciPy minimises your risk at five tolerances.
#
# **Predict first.** When will it report success? Will the tolerance matter?

# %%
demos.solver_reports(logistic_risk)

# %% [markdown] when="demos.solver_reports" fold=true
# Every run reports success. Only on the separable data does the tolerance decide the answer.

# %% [markdown] question="descent_on_separable_data" part="d" needs=["descent_path", "logistic_risk"]
# The data are separable. You may use that, with a small enough step size, $\hat R(\beta_t)$ converges to the infimum (greatest lower bound) of $\hat R$.
#
# 1. What happens to $\|\beta_t\|$ as $t \to \infty$? Prove it.
# 2. From the explorer, how does the norm depend on $t$, and what does the direction of $\beta_t$ do, late in the run? No proof is needed.
# 3. A colleague says: "The solver converged, so these are the maximum-likelihood coefficients, and their size shows how strong the effects are." Explain why the solver stopped, and reply in two or three sentences.

# %% [markdown] tags=["hint"]
# Suppose that the norm stayed under some bound. How small could the risk get?

# %% [markdown] tags=["hint"]
# What happens to the norm each time $t$ is multiplied by ten?

# %% [markdown] tags=["hint"]
# What does a row with a large margin add to the gradient?

# %% [markdown] tags=["answer"]
# **1.** The norm tends to infinity. Let $M$ be the largest of the norms $\|x_n\|$, and fix any $B > 0$. If $\|\beta\| \le B$, then by Cauchy–Schwarz no margin exceeds $BM$. The loss decreases with the margin, so
#
# $$\hat R(\beta) \ge \log\left(1 + e^{-BM}\right) > 0.$$
#
# The infimum of $\hat R$ is 0, so $\hat R(\beta_t) \to 0$, and from some step onwards the risk is under this bound. From then on $\|\beta_t\| > B$. As $B$ was arbitrary, $\|\beta_t\| \to \infty$.
#
# **2.** At steps 100, 1,000 and 10,000 the norm is 4.3, 7.2 and 10.5. Each factor of ten adds about 3, so it grows about as $\log t$. Meanwhile the direction settles: the angles are 49.9°, 51.6° and 51.9°. Late steps hardly turn the boundary, and only make the probabilities more extreme. (The limit is the direction of maximum margin. Students need not say so.)
#
# **3.** A row's share of the gradient has the factor $\sigma(-m_n)$, which decays exponentially with its margin. So the gradient drops under any tolerance without ever being zero, and the solver stops. There are no maximum-likelihood coefficients to find: the size that is reported reflects the tolerance (norms from about 6 to about 20 on the same data), and says nothing about the strength of the effects.

# %% [markdown] tags=["rubric"]
# - (1) States that the norm tends to infinity.
# - (2) Proves it: on any bounded set the risk stays above a positive number, by an explicit bound or by compactness (1), whereas along the path it tends to 0 (1).
# - (1) Reports both logarithmic growth and a direction that settles.
# - (1) Explains that large positive margins make the gradient tiny, although it is never zero.
# - (1) Replies that the size of the coefficients comes from the stopping rule and should not be interpreted.

# %% [markdown] when="descent_on_separable_data" fold="Open this after you have answered"
# The direction tends to that of the **maximum margin**: the separator of norm 1 whose smallest margin is largest (Soudry and others 2018).

# %% [markdown] when="find_separator"
# ## Looking for a separator
#
# A report of success does not tell you which kind of data you have, and with more than two features you cannot simply look. So we search for a separator.
#
# Take care with the result. **Finding none does not make a fit safe**: quasi-separated data have no separator, and yet they cause the same trouble as separable data.
#
# A **linear programme** minimises a linear function $c^\top v$ over the vectors $v$ that meet a list of linear inequalities, $Av \le b$. A solver such as `scipy.optimize.linprog` either returns a solution or reports why it cannot, for instance because no $v$ meets them all.

# %% [markdown] question="find_separator" points=4 core="off"
# Return any $\beta$ of shape `(D,)` that separates the data, or `None` if there is none. Every separator is accepted, at any scale, and so is any method.
#
# `X` may lack a column of ones. In the tests the classes have a clear gap between them, or clearly overlap, or are quasi-separated. Quasi-separated data have no separator, so allow for rounding if you compare a solver's result with 0.

# %% [markdown] tags=["hint"]
# Each row asks for one inequality that is linear in $\beta$. You only need some point that meets them all, so what might $c$ be?

# %% [markdown] tags=["hint"]
# A solver has no strict inequalities, and "at least 0" lets in a useless vector. Scale $\beta$: if all the margins can be made positive, how large can they be made?

# %% [markdown] tags=["hint"]
# Read `help(linprog)` after `from scipy.optimize import linprog`. Look at `A_ub` and `b_ub`, at the default of `bounds`, and at the result's `success`.

# %% tags=["answer"]
from reference import find_separator

# %% [markdown] when="demos.penguins or demos.penalised_penguins"
# Now for real data: 342 penguins of three species, measured in Antarctica (Gorman, Williams and Fraser 2014). The label is 1 for a Gentoo. Each panel uses an intercept and two measurements, standardised to mean 0 and standard deviation 1.

# %% [markdown] when="demos.penguins"
# **Predict first.** Gentoos are large birds with long flippers and shallow bills (beaks). Will bill depth and flipper length separate them from the rest? Will bill length and body mass?

# %%
demos.penguins(find_separator)

# %% [markdown] when="demos.penguins" fold=true
# Two ordinary measurements separate hundreds of real birds, so separable data do occur in practice. The other pair fails: separability belongs to the features as much as to the labels. Your line is one of many, and a classmate's may differ.

# %% [markdown] when="ridge_fit"
# ## Charging for large coefficients
#
# The usual safeguard is a **ridge penalty** of strength $\lambda > 0$. We minimise
#
# $$\hat R(\beta) + \frac{\lambda}{2}\,\|\beta\|^2.$$
#
# This objective is strictly convex and grows without bound in every direction. So it has exactly one minimiser on any data set, and you need not test the data first.

# %% [markdown] question="ridge_fit" points=3 core="off"
# Return that minimiser for $\lambda$ = `penalty`, with each coordinate right to within 0.001. Penalise every coordinate, the intercept included. (That keeps the code short, but it is unusual: most software leaves the intercept free.) The data may or may not be separable.

# %% [markdown] tags=["prompt"] fold="Which optimisers are accurate enough?"
# The tests have small data sets, features of size about 1 that may be strongly correlated, and penalties from 0.1 to 1. There `scipy.optimize.minimize` is accurate enough with its default method, and so are Newton's method and 1,000 steps of gradient descent of size 0.1. With another method, check that the gradient ends near 0.

# %% [markdown] tags=["hint"]
# Inside `ridge_fit`, define the objective as a function of `beta` alone. Its first term is the risk.

# %% [markdown] tags=["hint"]
# `minimize` takes a function and a starting vector, and returns an object whose `x` is the solution. If you write your own loop instead, remember that the penalty has a gradient too.

# %% tags=["answer"]
from reference import ridge_fit

# %% [markdown] when="demos.penalised_penguins"
# **Predict first.** The explorer fits both penguin data sets with your function. The dashed lines mark where the probability $p$ of a Gentoo is 0.1 and 0.9. As the penalty shrinks, what happens to the band between them in each panel?
#
# The slider goes far below the penalties in the tests. A fixed number of gradient steps will stop too early there, so use `minimize` or Newton's method to see the full effect.

# %%
demos.penalised_penguins(ridge_fit)

# %% [markdown] when="demos.penalised_penguins" fold=true
# Where the classes overlap, the norm levels off near 5.3 and the band stops narrowing: the data decide how confident the model is. Where they are separable, the band narrows until it holds no birds, and it is the penalty that decides. Choose $\lambda$ with care, for example by the loss on held-out data.

# %% [markdown]
# ## What to remember
#
# A separator's direction fixes the labels, and its length fixes the confidence. When the classes are separated, or merely touch, trust neither the coefficients' size nor the solver's report. A penalty on large coefficients guards against both.
