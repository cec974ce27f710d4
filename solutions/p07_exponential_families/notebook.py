# %% [markdown]
# # Problem 7. Exponential families and generalised linear models
#
# Logistic regression predicts a label. What if you must predict a count, such as a patient's visits to the doctor? You could start again, with a new likelihood, a new gradient and a new proof that the fit is a convex problem. This notebook does that work once, for a whole class of distributions, and then gets two regression models from it.
#
# **By the end you can**
#
# - read the mean and variance of a distribution from the derivatives of one function;
# - derive the gradient and Hessian of a generalised linear model, and prove that fitting it is a convex problem;
# - put the Bernoulli and Poisson distributions into this form, and get a regression model from each.
#
# **Time:** <%= time %>. **You need:** the chain rule for gradients, Hessians and convexity, and logistic regression, as Problem 3 defines it.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p07_exponential_families as demos

# %% [markdown]
# ## One form for many distributions
#
# Let $y$ take its values in a finite or countable set $\mathcal{Y}$ of real numbers, called the **support**. A one-parameter **exponential family** gives each $y$ in the support the probability
#
# $$p(y \mid \eta) = \exp\big(y\eta - A(\eta) + H(y)\big).$$
#
# - The real number $\eta$ is the **natural parameter**. It picks one member of the family, and meets $y$ only in the product $y\eta$.
# - $H(y)$ is finite and does not depend on $\eta$. It says which values are favoured to begin with.
# - $A(\eta)$ does not depend on $y$. It is called the **log partition function**.
#
# All members share the same support. Logarithms are natural. Where the support is infinite, assume that every sum converges for the $\eta$ in question and may be differentiated term by term.
#
# It looks as though we may choose both $A$ and $H$. In fact, once the support and $H$ are chosen, there is no freedom left.

# %% [markdown] question="log_partition_proof" part="a" core=4
# Show that
#
# $$A(\eta) = \log \sum_{y \in \mathcal{Y}} \exp\big(y\eta + H(y)\big).$$

# %% [markdown] tags=["hint"]
# What must be true of every probability distribution, whatever $\eta$ is?

# %% [markdown] tags=["hint"]
# A factor that does not depend on $y$ can be taken outside a sum over $y$.

# %% [markdown] tags=["answer"]
# For every $\eta$ the probabilities add up to 1. Since $A(\eta)$ does not depend on $y$,
#
# $$1 = \sum_{y \in \mathcal{Y}} p(y \mid \eta) = e^{-A(\eta)} \sum_{y \in \mathcal{Y}} e^{y\eta + H(y)}.$$
#
# The last sum is positive, so we may multiply by $e^{A(\eta)}$ and take logarithms, which gives $A(\eta) = \log \sum_y e^{y\eta + H(y)}$.

# %% [markdown] tags=["rubric"]
# - (1) Starts from the fact that the probabilities sum to one over the support.
# - (1) Takes the factor in A out of the sum, since it is free of y, and solves for A.

# %% [markdown] question="log_partition" points=3 part="a"
# Return $A(\eta)$ as one number. `eta` is a number. `support` is an array of one or more distinct real values, in any order, and `H` is an array of the same length: `H[i]` is $H(y)$ at `support[i]`. Either array may hold integers.
#
# Avoiding overflow is part of the task: $\eta$ and the values of $H$ reach $\pm 1000$.

# %% [markdown] tags=["hint"]
# Try `np.exp(1000)` and `np.log(np.exp(-1000))`. The true $A$ is of a modest size; only the steps on the way to it are not.

# %% [markdown] tags=["hint"]
# For any number $c$, $e^{a} + e^{b} = e^{c}\,(e^{a - c} + e^{b - c})$. Which $c$ makes overflow impossible, and also stops the whole bracket from rounding to 0?

# %% tags=["answer"]
from reference import log_partition

# %% [markdown]
# So far $A$ only makes the probabilities add up to 1. But it also holds a great deal of information about the distribution.
#
# ## The derivatives of $A$
#
# Write $\mu(\eta) = \mathbb{E}[y \mid \eta]$ for the mean of $y$ under $p(y \mid \eta)$, and $v(\eta) = \mathrm{Var}(y \mid \eta)$ for its variance.

# %% [markdown] question="partition_slope" points=1 part="b" full="off"
# Write $S_k = \sum_y y^k \exp\big(y\eta + H(y)\big)$. Enter $A'(\eta)$ in terms of `S0`, `S1` and `S2`. You may not need all three.

# %% [markdown] tags=["hint"]
# Write $A$ in terms of these sums, and use the chain rule.

# %% [markdown] tags=["hint"]
# Differentiate $S_k$ term by term. Which sum do you get?

# %% tags=["answer"]
from reference import partition_slope

# %% [markdown] question="partition_curvature" points=1 part="b" full="off" needs=["partition_slope"]
# Enter $A''(\eta)$, in the same symbols.

# %% [markdown] tags=["hint"]
# Differentiate your last answer.

# %% [markdown] tags=["hint"]
# Every $S_k$ depends on $\eta$, in a denominator too.

# %% tags=["answer"]
from reference import partition_curvature

# %% [markdown] question="partition_derivatives_proof" part="b" core=[1, 1, 1]
# Show that $A'(\eta) = \mu(\eta)$ and $A''(\eta) = v(\eta)$. What does this say about the shape of $A$?

# %% [markdown] tags=["hint"]
# Differentiate the formula of part (a). Can you recognise $p(y \mid \eta)$ in the result?

# %% [markdown] tags=["hint"]
# For the second derivative, first write $\partial p(y \mid \eta) / \partial \eta$ as $p(y \mid \eta)$ times something. Then differentiate the sum that defines the mean.

# %% [markdown] tags=["answer"]
# By part (a), $\sum_y e^{y\eta + H(y)} = e^{A(\eta)}$. Differentiating the logarithm of this sum term by term,
#
# $$A'(\eta) = \frac{\sum_y y\, e^{y\eta + H(y)}}{e^{A(\eta)}} = \sum_y y\, p(y \mid \eta) = \mu(\eta).$$
#
# The chain rule, applied to the definition of the family, now gives $\frac{\partial}{\partial \eta} p(y \mid \eta) = (y - \mu(\eta))\, p(y \mid \eta)$. Differentiating once more,
#
# $$A''(\eta) = \sum_y y\,(y - \mu(\eta))\, p(y \mid \eta) = \mathbb{E}[y^2 \mid \eta] - \mu(\eta)^2 = v(\eta).$$
#
# A variance is never negative, so $A$ is convex. It is strictly convex as soon as the support holds two values, because each has positive probability.

# %% [markdown] tags=["rubric"]
# - (2) Differentiates A (or the normalisation identity) and identifies the result as a sum of y weighted by its probabilities.
# - (2) Differentiates again, allowing for the normaliser's dependence on η, and identifies the variance.
# - (1) Concludes that A is convex because a variance is non-negative. Strictness is not required.

# %% [markdown] question="partition_derivatives_steps" points=5 part="b" core="practice" full="practice"
# Check, line by line, that $A''(\eta)$ is the variance. The support has `M` values, `ys[i]`. `H[i]` is $H(y)$ and `prob[i]` is $p(y \mid \eta)$ at $y$ = `ys[i]`, and `mu` is the mean. `A`, `prob[i]` and `mu` all depend on `eta`. Write a derivative with `diff`, not `sp.diff`, which would treat them as constants.

# %% [markdown] tags=["hint"]
# Put in the formula of part (a), and differentiate it once. Can you recognise the probabilities in the result?

# %% [markdown] tags=["hint"]
# Write the derivative of $p(y \mid \eta)$ as $p(y \mid \eta)$ times something.

# %% tags=["answer"]
from reference import partition_derivatives_steps

# %% [markdown] question="mean_and_variance" points=3 part="b" needs=["log_partition"]
# Return the pair `(mean, variance)` of $y$ under $p(y \mid \eta)$. The arguments are as for `log_partition`, and avoiding overflow is again part of the task.

# %% [markdown] tags=["hint"]
# Work from the probabilities. Differentiating $A$ numerically loses too many digits.

# %% [markdown] tags=["hint"]
# A log probability is never positive, so it is safe to exponentiate. Your `log_partition` supplies the missing piece of it.

# %% tags=["answer"]
from reference import mean_and_variance

# %% [markdown] when="demos.tilting"
# The explorer draws a distribution beside your $A$. At the chosen $\eta$ it adds the line whose slope is your mean, and the parabola that also has your variance as its second derivative. If part (b) holds, both will stay close to the curve.
#
# **Predict first.** The die has faces 1 to 6 and is fair at $\eta = 0$. Where does the probability go as $\eta$ grows, and what then happens to the slope of $A$? At which $\eta$ does $A$ bend most sharply? Decide, then move the slider and try the other families.

# %%
demos.tilting(log_partition, mean_and_variance)

# %% [markdown] when="demos.tilting" fold=true
# Raising $\eta$ tilts the probability towards large values. Far to the right the die nearly always shows 6, so $A$ is almost a straight line of slope 6; far to the left its slope is almost 1. It bends most at $\eta = 0$, where the outcome is most variable. The family with one favoured value has two bends, one at each $\eta$ where the likeliest value changes.

# %% [markdown]
# ## Learning from one observation
#
# Now fix an observed $y$, and view $\log p(y \mid \eta)$ as a function of $\eta$. This is the **log likelihood**. Its derivatives tell an optimiser which way to move $\eta$, and how far.

# %% [markdown] question="log_likelihood_derivatives" part="c" core="off"
# Find the first and second derivatives of $\log p(y \mid \eta)$ with respect to $\eta$, in terms of $y$, $\mu(\eta)$ and $v(\eta)$. Say in a sentence what the sign of the first derivative tells you.

# %% [markdown] tags=["hint"]
# The logarithm leaves three terms. Which of them depend on $\eta$?

# %% [markdown] tags=["hint"]
# Part (b) lets you replace each derivative of $A$.

# %% [markdown] tags=["answer"]
# We have $\log p(y \mid \eta) = y\eta - A(\eta) + H(y)$, and $H(y)$ is constant in $\eta$. By part (b),
#
# $$\frac{\partial}{\partial \eta} \log p(y \mid \eta) = y - A'(\eta) = y - \mu(\eta), \qquad \frac{\partial^2}{\partial \eta^2} \log p(y \mid \eta) = -A''(\eta) = -v(\eta).$$
#
# The first derivative is the residual: raising $\eta$ makes the observation likelier exactly when it lies above the model's mean.

# %% [markdown] tags=["rubric"]
# - (2) Derives both derivatives from the log probability and part (b), with the right signs (one point each).
# - (1) Reads the first as a residual: η should rise when y exceeds the mean, and fall when y is below it.

# %% [markdown] question="log_likelihood_slope" points=1 part="c" core=2
# Enter the first derivative of $\log p(y \mid \eta)$ with respect to $\eta$. The symbols `mu` and `v` stand for $\mu(\eta)$ and $v(\eta)$. You may not need every symbol.

# %% [markdown] tags=["hint"]
# Treat $y$ as a constant, and differentiate the exponent of $p(y \mid \eta)$ term by term.

# %% [markdown] tags=["hint"]
# A test of your formula: its expectation over $y$ must be 0.

# %% tags=["answer"]
from reference import log_likelihood_slope

# %% [markdown] question="log_likelihood_curvature" points=1 part="c" core=2 needs=["log_likelihood_slope"]
# Enter the second derivative, in the same symbols.

# %% [markdown] tags=["hint"]
# Differentiate your last answer. Remember that `mu` is a function of $\eta$.

# %% [markdown] tags=["hint"]
# Which derivative of $A$ is $\mu'(\eta)$?

# %% tags=["answer"]
from reference import log_likelihood_curvature

# %% [markdown]
# Nothing in these two steps used a particular $H$ or support, so they hold for every family at once.
#
# ## Adding features
#
# A **generalised linear model** (GLM) lets the distribution depend on features. We have $N$ pairs $(x_n, y_n)$, where $x_n \in \mathbb{R}^D$ is row $n$ of the $N \times D$ matrix $X$. Given the features, the $y_n$ are independent, and $y_n$ has the distribution $p(y \mid \eta_n)$ with
#
# $$\eta_n = x_n^\top \beta.$$
#
# Making the natural parameter itself linear is called using the **canonical link**. Other GLMs, such as probit regression, make another function of the mean linear. Our formulas and our proof of convexity do not cover those, so in this notebook "GLM" always means one with the canonical link.
#
# If we want an intercept, $X$ already holds a column of ones. We fit the coefficients $\beta \in \mathbb{R}^D$ by maximising the **mean log likelihood**
#
# $$\ell(\beta) = \frac{1}{N} \sum_{n=1}^N \log p(y_n \mid \eta_n).$$

# %% [markdown] question="glm_convexity_proof" part="d"
# Derive the gradient and the Hessian (the matrix of second derivatives) of $\ell$ with respect to $\beta$, in terms of the data, $\mu$ and $v$. Then prove that $-\ell$ is convex, for every exponential family and every data set.

# %% [markdown] tags=["hint"]
# Term $n$ depends on $\beta$ only through the number $\eta_n$. Use part (c) and the chain rule, one coordinate $\beta_j$ at a time if you like.

# %% [markdown] tags=["hint"]
# A twice differentiable function is convex when its Hessian $M$ is positive semidefinite everywhere: $u^\top M u \ge 0$ for every vector $u$. Write out that quadratic form as a sum over the rows.

# %% [markdown] tags=["answer"]
# The gradient of $\eta_n$ with respect to $\beta$ is $x_n$. Write $\mu$ and $v$ for the vectors with entries $\mu(\eta_n)$ and $v(\eta_n)$. By part (c) and the chain rule,
#
# $$\nabla \ell(\beta) = \frac{1}{N} \sum_{n=1}^N \big(y_n - \mu(\eta_n)\big)\, x_n = \frac{1}{N} X^\top (y - \mu).$$
#
# Only $\mu(\eta_n)$ depends on $\beta$ here, and its gradient is $v(\eta_n)\, x_n$. Therefore
#
# $$\nabla^2 \ell(\beta) = -\frac{1}{N} \sum_{n=1}^N v(\eta_n)\, x_n x_n^\top = -\frac{1}{N} X^\top \mathrm{diag}(v)\, X.$$
#
# For any $\beta$ and any $u \in \mathbb{R}^D$,
#
# $$u^\top \big({-\nabla^2 \ell(\beta)}\big)\, u = \frac{1}{N} \sum_{n=1}^N v(\eta_n)\, (x_n^\top u)^2 \ge 0,$$
#
# because variances and squares are non-negative. The Hessian of $-\ell$ is thus positive semidefinite everywhere, so $-\ell$ is convex.

# %% [markdown] tags=["rubric"]
# - (2) Obtains the gradient by the chain rule, as a sum or in matrix form. Take off one point for a wrong sign or a lost 1/N.
# - (2) Obtains the Hessian, with its minus sign and a separate variance for each row. Do not charge for the same slip twice.
# - (2) Shows that the quadratic form is non-negative for every vector and every β, and concludes convexity. Composing the convex A with a linear map and summing is also fine.

# %% [markdown] question="glm_gradient" points=3 part="d" core="off"
# Return the gradient of $\ell$ (not of its negative) at `beta`. The shapes are `(D,)` for `beta`, `(N, D)` for `X` and `(N,)` for `y`. Any $N \ge 1$ and $D \ge 1$ may occur, even $N < D$. `X` and `y` may hold integers or floats.
#
# `mean` is the function $\mu$. It works elementwise: give it one natural parameter or an array of them. The public check passes made-up functions that are easy to work with by hand.

# %% [markdown] tags=["hint"]
# `X @ beta` holds all $N$ natural parameters.

# %% [markdown] tags=["hint"]
# The chain rule gives one number for each row, multiplied by that row's features. Write it as a loop first if the matrix form is unclear.

# %% tags=["answer"]
from reference import glm_gradient

# %% [markdown] question="glm_hessian" points=3 part="d" core="off" needs=["glm_gradient"]
# Return the Hessian of $\ell$ (not of its negative) at `beta`, with shape `(D, D)`. `variance` is the function $v$, and works elementwise. The other arguments are as above.

# %% [markdown] tags=["hint"]
# Each row contributes a $D \times D$ matrix. `np.outer(a, b)` is $ab^\top$.

# %% [markdown] tags=["hint"]
# Two tests of your result: it must be symmetric, and since $-\ell$ is convex you know the sign of its diagonal.

# %% tags=["answer"]
from reference import glm_hessian

# %% [markdown] when="glm_gradient and glm_hessian"
# These two functions serve every GLM with the canonical link: only `mean` and `variance` change. They are also all that **Newton's method** needs. It replaces $\ell$ by the parabola with the same value, gradient and Hessian at the current $\beta$, jumps to the top of that parabola, and repeats:
#
# $$\beta \leftarrow \beta - \left(\nabla^2 \ell(\beta)\right)^{-1} \nabla \ell(\beta).$$

# %% [markdown] when="demos.climbing"
# The explorer shows one such step for eight rolls of the die. Each roll has one feature $x$, which says how strongly the die was biased, and $\eta = x\beta$.
#
# **Predict first.** Can $\ell$ have two separate peaks? Does the top of the parabola always lie nearer to the peak than the point you started from? Try $\beta = 0$, and then $\beta = 2$.

# %%
demos.climbing(log_partition, mean_and_variance, glm_gradient, glm_hessian)

# %% [markdown] when="demos.climbing" fold=true
# There is a single peak: convexity of $-\ell$ rules out a second, lower peak at which an optimiser could stop. Near the peak, one Newton step lands almost on it. Far away, $\ell$ is nearly straight, the parabola is very wide, and the step overshoots badly. This is why careful solvers shorten a step that looks too long.

# %% [markdown]
# ## A coin
#
# The **Bernoulli** distribution describes one toss of a coin. It has a parameter $p$ (a number, not the function above), with $0 < p < 1$, and gives each $y$ in its support the probability
#
# $$P(y) = p^{y} (1 - p)^{1 - y}.$$
#
# To use parts (a) to (d), we must match this to $\exp(y\eta - A(\eta) + H(y))$.

# %% [markdown] question="bernoulli_eta" points=1 part="e" core="off"
# Enter the natural parameter $\eta$ in terms of `p`. A constant could be added to $\eta$ by changing $H$, so fix the origin: a fair coin has $\eta = 0$.

# %% [markdown] tags=["hint"]
# Any positive number is the exponential of its logarithm. Start from $\log P(y)$.

# %% [markdown] tags=["hint"]
# Collect *every* term that contains $y$. What multiplies $y$?

# %% tags=["answer"]
from reference import bernoulli_eta

# %% [markdown] question="bernoulli_family" points=2 part="e" core="off" needs=["bernoulli_eta"]
# For that $\eta$, enter $A$ as `bernoulli_A`, in terms of `eta` alone: no `p` may remain. Enter $H$ as `bernoulli_H`, which may use `y` but no other symbol.
#
# The two are marked together, since adding the same constant to both leaves the distribution unchanged. $H$ matters only on the support.

# %% [markdown] tags=["hint"]
# Take $y\eta$ away from $\log P(y)$. What remains must equal $-A(\eta) + H(y)$.

# %% [markdown] tags=["hint"]
# Solve your last answer for $p$ and substitute. Then test the result with part (b): is $A'(\eta)$ the mean of $y$?

# %% tags=["answer"]
from reference import bernoulli_A, bernoulli_H

# %% [markdown] question="bernoulli_support" points=1 part="e" core="off"
# What is the support $\mathcal{Y}$ of this family? Give one letter, in quotes.
#
# - `"a"`: the two values $-1$ and $1$
# - `"b"`: every real number from $0$ to $1$
# - `"c"`: the two values $0$ and $1$
# - `"d"`: every real number

# %% [markdown] tags=["hint"]
# The support is a set of values of $y$, and not of a parameter.

# %% [markdown] tags=["hint"]
# Summed over the support, $P(y)$ must give 1 for every $p$.

# %% tags=["answer"]
from reference import bernoulli_support

# %% [markdown] question="bernoulli_glm_proof" part="e" core=6
# Show that the Bernoulli distributions form an exponential family, naming $\eta$, $A$, $H$ and the support. Then show that the GLM for this family is logistic regression, and conclude that fitting logistic regression is a convex problem.

# %% [markdown] tags=["hint"] when="not bernoulli_family"
# Take the logarithm of $P(y)$, and collect the terms that contain $y$. Write $A$ in terms of $\eta$ alone, and test it with part (b).

# %% [markdown] tags=["hint"]
# Set $\eta = x^\top \beta$ and write $p$ in terms of it. Where have you seen that function?

# %% [markdown] tags=["hint"]
# You need no new derivatives. How is the loss that logistic regression minimises related to $\ell$?

# %% [markdown] tags=["answer"]
# On the support $\{0, 1\}$,
#
# $$P(y) = \exp\big(y \log p + (1 - y) \log(1 - p)\big) = \exp\left(y \log\frac{p}{1 - p} + \log(1 - p)\right).$$
#
# Take $\eta = \log\frac{p}{1 - p}$, the log odds, which ranges over all real numbers. Then $p = 1/(1 + e^{-\eta})$ and $1 - p = 1/(1 + e^{\eta})$, so the required form holds with
#
# $$A(\eta) = -\log(1 - p) = \log(1 + e^{\eta}), \qquad H(y) = 0.$$
#
# Setting $\eta = x^\top \beta$ gives $P(y = 1 \mid x) = 1/(1 + e^{-x^\top \beta})$, which is the logistic regression model. Its mean cross-entropy is exactly $-\ell(\beta)$, and part (d) shows that this is convex. As a check, $A'(\eta) = p$ and $A''(\eta) = p(1 - p)$ are the coin's mean and variance.

# %% [markdown] tags=["rubric"]
# - (2) Rewrites the probability in the required form, and names η, A as a function of η, H and the support. A constant added to both A and H is fine.
# - (1) Inverts the log odds to show that a linear η gives the logistic model.
# - (1) Identifies the logistic loss with the negative log likelihood, and cites part (d) for convexity.

# %% [markdown]
# Logistic regression is not an arbitrary choice, then: it is what this recipe produces for a coin. Let us see what it produces for a different kind of data.
#
# ## Counts
#
# The **Poisson** distribution describes the number of events $y$ in a fixed period, when events occur independently at a steady rate. Its parameter $\lambda > 0$, the **rate**, is the expected number of events:
#
# $$P(y) = \frac{\lambda^{y} e^{-\lambda}}{y!}.$$

# %% [markdown] question="poisson_eta" points=1 part="f" core="off"
# Enter the natural parameter $\eta$ in terms of `lam`, which stands for $\lambda$. Fix the origin so that $\lambda = 1$ has $\eta = 0$.

# %% [markdown] tags=["hint"]
# Start from $\log P(y)$.

# %% [markdown] tags=["hint"]
# Only one term involves both $y$ and $\lambda$.

# %% tags=["answer"]
from reference import poisson_eta

# %% [markdown] question="poisson_family" points=2 part="f" core="off" needs=["poisson_eta"]
# For that $\eta$, enter `poisson_A` in terms of `eta` alone, and `poisson_H` in terms of `y`. They are marked together, since adding the same constant to both leaves the distribution unchanged. SymPy writes $n!$ as `sp.factorial(n)`.

# %% [markdown] tags=["hint"]
# Sort the terms of $\log P(y)$ by what they depend on: $y$ only, $\lambda$ only, or both.

# %% [markdown] tags=["hint"]
# Watch the signs: $A$ is subtracted and $H$ is added. Test your $A$ with part (b): its derivative must be the rate.

# %% tags=["answer"]
from reference import poisson_A, poisson_H

# %% [markdown] question="poisson_support" points=1 part="f" core="off"
# What is the support $\mathcal{Y}$ of this family? Give one letter, in quotes.
#
# - `"a"`: the integers $1, 2, 3, \ldots$
# - `"b"`: the integers $0, 1, 2, \ldots$
# - `"c"`: the integers from $0$ up to $\lambda$
# - `"d"`: every positive real number

# %% [markdown] tags=["hint"]
# Think of the number of letters that you receive in a day. Which values are possible?

# %% [markdown] tags=["hint"]
# Summed over the support, $P(y)$ must give 1. Which power series do you need?

# %% tags=["answer"]
from reference import poisson_support

# %% [markdown] question="poisson_glm_proof" part="f"
# Show that the Poisson distributions form an exponential family, naming $\eta$, $A$, $H$ and the support. Then propose a regression model for counts: say how the rate depends on $x$, write down the objective that you would optimise, and show that this is a convex problem.

# %% [markdown] tags=["hint"]
# Follow the recipe for a GLM. Which quantity does it make linear in $x$, and what is the rate then?

# %% [markdown] tags=["hint"]
# Put your $A$ and $H$ into $\ell(\beta)$. Which earlier result now applies?

# %% [markdown] tags=["answer"]
# On the support $\{0, 1, 2, \ldots\}$,
#
# $$P(y) = \exp\big(y \log\lambda - \lambda - \log y!\big),$$
#
# which has the required form with $\eta = \log\lambda$, $A(\eta) = e^{\eta}$ and $H(y) = -\log y!$.
#
# **Poisson regression** sets $\eta = x^\top \beta$: given $x$, the count is Poisson with rate $\exp(x^\top \beta)$, which is positive whatever $\beta$ is. We choose $\beta$ to minimise
#
# $$-\ell(\beta) = \frac{1}{N} \sum_{n=1}^N \left(e^{x_n^\top \beta} - y_n\, x_n^\top \beta + \log y_n!\right),$$
#
# where the last term is constant in $\beta$ and may be dropped. This is a GLM, so $-\ell$ is convex by part (d). Explicitly, $v(\eta) = A''(\eta) = e^{\eta}$, and the Hessian of $-\ell$ is $\frac{1}{N} \sum_n e^{x_n^\top \beta} x_n x_n^\top$, a sum of positive semidefinite matrices.

# %% [markdown] tags=["rubric"]
# - (2) Rewrites the probability in the required form, and names η, A as a function of η, H (with its sign) and the support.
# - (1) Proposes a Poisson count whose log rate is linear in the features.
# - (1) Writes the log likelihood or its negative, with or without the constant.
# - (1) Establishes convexity, by part (d) or directly from the Hessian.

# %% [markdown] question="fit_poisson" points=4 part="f" core="off"
# Fit the GLM for the Poisson family: return the $\beta$ that maximises $\ell$, with shape `(D,)` and every coordinate within 0.001. `X` has shape `(N, D)` and full column rank, and may hold integers. Use it as it is, whether or not it has a column of ones. `y` holds $N$ counts from 0 to 12.

# %% [markdown] tags=["prompt"] fold="Which optimisers are accurate enough? Most are."
# Use Newton's method, gradient ascent, or `scipy.optimize.minimize` with its default method or L-BFGS-B. In every test the maximum exists and $\beta = 0$ is a good start. The features are well scaled, but may be correlated. You are close enough once the gradient of $\ell$ is shorter than 0.0001.

# %% [markdown] tags=["hint"]
# Differentiate this family's $A$ once and twice, and write the results as NumPy functions. Those are the `mean` and `variance` that part (d) needs.

# %% [markdown] tags=["hint"]
# Twenty steps of Newton's method are plenty, and `np.linalg.solve` avoids the inverse. For gradient ascent, a step size of 0.1 and a few hundred steps are enough.

# %% [markdown] tags=["hint"]
# If your coefficients grow without limit, check the direction: we *maximise* $\ell$, while `scipy.optimize.minimize` goes downhill.

# %% tags=["answer"]
from reference import fit_poisson

# %% [markdown] when="demos.horse_kicks"
# You have built a new regression method from two derivatives of one function. Whether it suits a given data set is another matter, so we try it on two.
#
# ## Two sets of real counts
#
# Von Bortkiewicz (1898) recorded how many soldiers were killed by horse kicks in each of fourteen Prussian army corps, in each of twenty years. The classic table keeps ten corps of similar size and kind, which gives 200 records. We run your `fit_poisson` with an intercept alone, and turn the result into a rate by inverting your `poisson_eta`.
#
# **Predict first.** There were 122 deaths in those 200 records. What rate will your fit find? (Set the gradient to zero.) Can one number get all five bars right?

# %%
demos.horse_kicks(fit_poisson, poisson_eta)

# %% [markdown] when="demos.horse_kicks" fold=true
# The rate is the sample mean, 0.61, and for the ten corps that one number matches every bar to within two records. Rare, unrelated accidents are just what the Poisson distribution describes.

# %% [markdown] when="demos.doctor_visits"
# The RAND Health Insurance Experiment gives 20,190 records, each of one person's visits to a doctor in one year. We use three standardised features: a score for chronic disease, a physical limitation, and the share of the bill that the patient pays (on a log scale). To keep things quick, your function sees every twentieth record; the pictures use them all. On the right, the records are sorted by their fitted rate into groups, and each group's variance is plotted against its mean. The dashed line is the variance that the Poisson model gives to each mean.
#
# **Predict first.** Are one person's visits unrelated events, like horse kicks? Will the counts be more or less spread out than the model expects, and will the features explain the difference?

# %%
demos.doctor_visits(fit_poisson, poisson_eta)

# %% [markdown] when="demos.doctor_visits" fold=true
# The data have far more records at both extremes than the fit expects. In every group the variance is more than five times the mean, even with the features. Spread beyond what a model allows is called **overdispersion**.

# %% [markdown] question="poisson_overdispersion" core="off" needs=["fit_poisson", "poisson_eta"]
# Use part (b) to explain why no choice of $\beta$ can move the dashed line in the right-hand picture. Suggest one reason why the spread of the visits differs from the model's. Then name one use of this fit that would mislead, and one change to the model that would help. Four or five sentences are enough.

# %% [markdown] tags=["hint"]
# Compare the first and second derivatives of this family's $A$.

# %% [markdown] tags=["hint"]
# Do two people with the same three features really have the same rate? Think of a clinic that wants to know how many patients will come more than twelve times.

# %% [markdown] tags=["answer"]
# For this family $A'(\eta) = A''(\eta) = e^{\eta}$, so at every $x$ the variance equals the mean: $\beta$ can slide a prediction along the dashed line but never off it. People with the same recorded features still differ in health and habits, and one illness brings several visits; a random rate adds its own variance to the Poisson variance.
#
# The fitted means may still be useful, but tail probabilities and prediction intervals are far too optimistic: 642 records exceed twelve visits, where the fit expects about 33. A model with a separate parameter for spread, such as negative binomial regression, would help.

# %% [markdown] tags=["rubric"]
# - (1) Uses the equality of the two derivatives of A to show that the model ties the variance to the mean.
# - (1) Gives a plausible cause, such as unmeasured differences between people or visits that come in clusters.
# - (1) Names both a misleading use (tails, intervals, standard errors) and a remedy (negative binomial, quasi-Poisson, random effects, zero inflation, richer features).

# %% [markdown]
# ## What to remember
#
# Choose a support and an $H$, and everything else follows: normalisation fixes $A$, the derivatives of $A$ give the mean and the variance, and a natural parameter that is linear in the features makes the fit a convex problem. The price is that one parameter sets both the mean and the variance, so check the spread of your data before you trust the model's probabilities.
