# %% [markdown]
# # Find the flaw
#
# Each solution here looks like one that a careful student might hand in, and each is wrong. Find the first line that fails, and repair the result. A later line may follow correctly from a wrong one, so look for the *first*.
#
# A check tells you at once whether a repair is right. A line's number is marked only if you hand the notebook in, but a repair that passes should show you which line it was.
#
# **By the end you can** test a solution on a small case before you trust its algebra.
#
# **Time:** <%= time %>. **You need:** Problems 2, 3, 5 and 7.

# %% tags=["setup"]
import numpy as np
import sympy as sp

# %% [markdown] when="regret_wrong_line or regret_repair"
# ## A regret
#
# In Problem 5, training on the source picks the constant 1. In the target, the best constant is 0. *Find the regret.*
#
# 1. In the target, $P(y = 1) = (1 - \varepsilon)\,\varepsilon + \varepsilon\,(1 - \varepsilon) = 2\varepsilon - 2\varepsilon^2$.
# 2. So the constant 0 has risk $2\varepsilon - 2\varepsilon^2$.
# 3. The constant 1 has risk $1 - 2\varepsilon + 2\varepsilon^2$.
# 4. Their difference is $1 - 4\varepsilon - 4\varepsilon^2$.
# 5. This tends to 1 as $\varepsilon \to 0$.

# %% [markdown] question="regret_wrong_line" points=1
# Give the number of the first line that is wrong, or that does not follow from those before it.

# %% [markdown] tags=["hint"]
# Put $\varepsilon = 0.24$ into each line.

# %% [markdown] tags=["hint"]
# Which values can a regret never take?

# %% tags=["answer"]
from reference import regret_wrong_line

# %% [markdown] question="regret_repair" points=2
# Enter the regret, in terms of `eps`.

# %% [markdown] tags=["hint"]
# Keep the lines above the flaw, and work on from there.

# %% [markdown] tags=["hint"]
# Put brackets round a quantity before you subtract it.

# %% tags=["answer"]
from reference import regret_repair

# %% [markdown] when="coin_wrong_line or coin_repair"
# ## A coin
#
# *Write the Bernoulli distribution as $\exp(y\eta - A(\eta) + H(y))$.*
#
# 1. $\log P(y) = y \log p + (1 - y) \log(1 - p)$.
# 2. Collecting the terms in $y$ gives $y \log\frac{p}{1 - p} + \log(1 - p)$.
# 3. So $\eta = \log\frac{p}{1 - p}$.
# 4. What is left over is $A = \log(1 - p)$. Nothing else multiplies the exponential, so $H(y) = 1$.
# 5. In terms of $\eta$, that is $A(\eta) = -\log(1 + e^{\eta})$.

# %% [markdown] question="coin_wrong_line" points=1
# Give the number of the first line that is wrong, or that does not follow from those before it.

# %% [markdown] tags=["hint"]
# Put the proposed pieces back into the form. Do the two probabilities add up to 1?

# %% [markdown] tags=["hint"]
# The derivative of $A$ must be the mean of $y$.

# %% tags=["answer"]
from reference import coin_wrong_line

# %% [markdown] question="coin_repair" points=2
# For that $\eta$, enter a right pair: `coin_A` in terms of `eta`, and `coin_H`.

# %% [markdown] tags=["hint"]
# With which sign does $A$ enter the form?

# %% [markdown] tags=["hint"]
# $H$ is added inside the exponential. Which value of it changes nothing?

# %% tags=["answer"]
from reference import coin_A, coin_H

# %% [markdown] when="count_wrong_line or count_repair"
# ## A count
#
# *Do the same for the Poisson distribution.*
#
# 1. $P(y) = \lambda^y e^{-\lambda} / y!$, for $y = 0, 1, 2, \ldots$
# 2. $\log P(y) = y \log\lambda - \lambda + \log y!$.
# 3. So $\eta = \log\lambda$, and $A(\eta) = e^{\eta}$.
# 4. The last term is free of $\lambda$, so $H(y) = \log y!$.

# %% [markdown] question="count_wrong_line" points=1
# Give the number of the first line that is wrong, or that does not follow from those before it.

# %% [markdown] tags=["hint"]
# Try $\lambda = 1$ and $y = 3$ in each line.

# %% [markdown] tags=["hint"]
# A log probability is never positive.

# %% tags=["answer"]
from reference import count_wrong_line

# %% [markdown] question="count_repair" points=2
# With $A(\eta) = e^{\eta}$, enter $H$ in terms of `y`. SymPy writes $n!$ as `sp.factorial(n)`.

# %% [markdown] tags=["hint"]
# What does a logarithm do to a quotient?

# %% [markdown] tags=["hint"]
# Large counts must become unlikely, and only $H$ can make them so.

# %% tags=["answer"]
from reference import count_repair

# %% [markdown] when="limit_wrong_line or limit_repair"
# ## A limit
#
# A vector $\beta$ gives $k \ge 1$ of the $N$ rows a margin of exactly 0, and the others positive margins. *Find the limit of the logistic risk at $C\beta$, as $C \to \infty$.*
#
# 1. If row $n$ has margin $m_n$ under $\beta$, its loss under $C\beta$ is $\log(1 + e^{-C m_n})$.
# 2. No margin is negative.
# 3. So $e^{-C m_n} \to 0$ on every row.
# 4. So every loss tends to $\log 1 = 0$.
# 5. The mean of finitely many losses then tends to 0 as well.

# %% [markdown] question="limit_wrong_line" points=1
# Give the number of the first line that is wrong, or that does not follow from those before it.

# %% [markdown] tags=["hint"]
# Follow a single row of each kind through the lines.

# %% [markdown] tags=["hint"]
# "Not negative" and "positive" are not the same.

# %% tags=["answer"]
from reference import limit_wrong_line

# %% [markdown] question="limit_repair" points=2
# Enter the limit, in terms of `k` and `N`.

# %% [markdown] tags=["hint"]
# Split the sum into the two kinds of row.

# %% [markdown] tags=["hint"]
# Does $C$ change the loss of a row on the boundary?

# %% tags=["answer"]
from reference import limit_repair

# %% [markdown] when="flip_wrong_line or flip_repair"
# ## A flipped curve
#
# A classifier has FPR $f$ and TPR $r$. *Find the rates of the classifier that always gives the opposite label.*
#
# 1. The new classifier predicts 1 exactly where the old one predicts 0.
# 2. So the two rows of the confusion matrix change places.
# 3. So the two rates change places too, and $(f, r)$ becomes $(r, f)$.
# 4. The new curve is the old one reflected in the diagonal.
# 5. Its area is therefore $1 - \mathrm{AUC}$.

# %% [markdown] question="flip_wrong_line" points=1
# Give the number of the first line that is wrong, or that does not follow from those before it.

# %% [markdown] tags=["hint"]
# Try the classifier that never predicts 1.

# %% [markdown] tags=["hint"]
# A true conclusion does not make the steps before it true.

# %% tags=["answer"]
from reference import flip_wrong_line

# %% [markdown] question="flip_repair" points=2
# Enter the new FPR as `flipped_fpr` and the new TPR as `flipped_tpr`, in terms of `f` and `r`.

# %% [markdown] tags=["hint"]
# The true labels do not change, so each rate still concerns the same cases.

# %% [markdown] tags=["hint"]
# Of 100 negatives, the old classifier calls 30 positive. How many does the new one?

# %% tags=["answer"]
from reference import flipped_fpr, flipped_tpr

# %% [markdown] when="hessian_wrong_line or hessian_repair_steps"
# ## A Hessian
#
# *Show that the negative log likelihood of a GLM with the canonical link is convex.*
#
# 1. Up to the factor $1/N$, its Hessian has the entries $M_{ij} = \sum_n v_n\, x_{ni}\, x_{nj}$, where $v_n$ is a variance.
# 2. On the diagonal, $M_{ii} = \sum_n v_n\, x_{ni}^2 \ge 0$.
# 3. A symmetric matrix whose diagonal is never negative is positive semidefinite.
# 4. A function whose Hessian is positive semidefinite everywhere is convex.

# %% [markdown] question="hessian_wrong_line" points=1
# Give the number of the first line that is wrong, or that does not follow from those before it.

# %% [markdown] tags=["hint"]
# Which lines are calculations, and which are general claims?

# %% [markdown] tags=["hint"]
# Test a general claim on a 2 by 2 matrix with large entries off the diagonal.

# %% tags=["answer"]
from reference import hessian_wrong_line

# %% [markdown] question="hessian_repair_steps" points=2
# Repair the proof: rewrite $u^\top M u$, for any vector $u$, until it is plainly never negative. The index `n` runs over the rows, and `i` and `j` over the features.

# %% [markdown] tags=["hint"]
# Put in the entries of $M$, and then make the sum over rows the outermost.

# %% [markdown] tags=["hint"]
# A sum over `i` times the same sum over `j` is a square.

# %% tags=["answer"]
from reference import hessian_repair_steps
