# %% [markdown]
# # Warm-up. Two routes to a probability
#
# A classifier can give you a label, or it can tell you how likely each label is. This notebook builds the second kind in two ways, one short function at a time.
#
# **This warm-up is checked and its marks are reported, but it counts towards no total** unless your instructor says otherwise. Use it to find out what you need to revise.
#
# **By the end you can**
#
# - say why a probability is worth more than a label, and what it means for it to be calibrated;
# - fit a *discriminative* classifier from a model class, a loss and an optimiser;
# - build a *generative* classifier from a prior, a density for each class and Bayes' rule;
# - choose between the two when data are missing.
#
# **Time:** <%= time %>, with a natural break before section 3. **You need:** conditional probability, gradients, matrix algebra and basic NumPy.

# %% tags=["setup"]
import numpy as np

from course_utils.demos import p00_probabilistic_classification as demos

# %% [markdown]
# ## 1. Why probabilities?
#
# Two patients are both labelled "probably well". One has a 1% chance of being ill and the other a 45% chance. If a missed illness is far worse than a needless test, you should treat them differently, and the label has thrown away what you need. A probability can be weighed against the costs, as you will do in Problem 1.
#
# We would also like the numbers to mean what they say. Write $y = 1$ for the event being forecast. A forecaster is **calibrated** when, among the cases to which it gives probability $q$, a share $q$ turn out to have $y = 1$, for every value $q$ that it uses.

# %% [markdown] question="calibrated_forecasters" points=1
# Half of a clinic's patients are young and half are old. Of the young, 10% are ill; of the old, 50%. Which of these forecasters of illness are calibrated? Give a list of all that are, such as `["a", "b"]`.
#
# - `"a"` says 0.1 for the young and 0.5 for the old.
# - `"b"` says 0 for the young and 1 for the old.
# - `"c"` says 0.3 for everybody.
# - `"d"` says 0.2 for the young and 0.4 for the old.

# %% [markdown] tags=["hint"]
# Take one forecaster and one value that it uses. Who receives that value?

# %% [markdown] tags=["hint"]
# Imagine 100 young and 100 old patients, and count the ill among those who receive it.

# %% tags=["answer"]
from reference import calibrated_forecasters

# %% [markdown] when="calibrated_forecasters"
# Calibration is a promise about frequencies, so it can be tested on many cases but never on one.

# %% [markdown]
# **Notation from here on.** `X` has shape `(N, D)`: each of its $N$ rows is one example $x$ with $D$ features, and it already holds a column of ones if an intercept is wanted. `y` holds $N$ integer labels: 0 and 1 for two classes, or 0 to $K - 1$ for $K$ classes. Every class appears in `y`, in no particular order. Scores, forecasts and `X` may be integers as well as floats. Logarithms are natural, and NumPy's warnings cost no marks.
#
# ## 2. The discriminative route
#
# A **discriminative** classifier models $P(y \mid x)$ directly. It takes three choices: a model class, a loss and an optimiser.
#
# ### The model class
#
# **Logistic regression** computes a *score* $z = w^\top x$ from a vector of weights $w$. A linear score is the simplest that uses every feature, and it is less limited than it looks, since the features may be any functions of the raw data. The **sigmoid** turns the score into a probability:
#
# $$P(y = 1 \mid x) = \sigma(z) = \frac{1}{1 + e^{-z}}.$$
#
# The sigmoid is a convenience, not a law. Any increasing function onto $(0, 1)$ would give probabilities. This one has a simple derivative, and makes the fit a convex problem.

# %% [markdown] question="sigmoid" points=2
# Return $\sigma(z)$ elementwise. `z` is a single number, a vector or a matrix, and the result has the same shape. Avoiding overflow is part of the question: it must be finite and right for scores as large as $\pm 1000$.

# %% [markdown] tags=["hint"]
# `np.exp` works on a whole array at once. `math.exp` does not, and it raises an error when it overflows.

# %% [markdown] tags=["hint"]
# In NumPy, `np.exp(1000.0)` is `inf`. A finite number over `inf` is 0, which is harmless, but `inf / inf` is NaN.

# %% tags=["answer"]
from reference import sigmoid

# %% [markdown]
# A score of 0 means that both labels are equally likely. In general the score is the **log odds**, $\log \frac{P(y = 1 \mid x)}{P(y = 0 \mid x)}$.
#
# With $K$ classes there is one score for each, and the **softmax** turns them into probabilities:
#
# $$P(y = k \mid x) = \frac{e^{z_k}}{\sum_{j=0}^{K-1} e^{z_j}}.$$

# %% [markdown] question="softmax" points=2
# Each row of the `(N, K)` array `Z` holds one example's scores. Return the `(N, K)` probabilities. Avoiding overflow is the point here: they must be finite and right for entries as large as $\pm 1000$, even when one row is huge and another very negative.

# %% [markdown] tags=["hint"]
# What happens to the fraction if you add the same number to every score in a row?

# %% [markdown] tags=["hint"]
# Use that freedom to keep each row's exponentials in range. A reduction with `axis=1, keepdims=True` gives a column that lines up with `Z`.

# %% tags=["answer"]
from reference import softmax

# %% [markdown]
# With two classes and scores $(0, z)$, the softmax gives class 1 the probability $\sigma(z)$: the two are one idea.
#
# ### The loss
#
# The **cross-entropy** is the negative log likelihood per row. If $p_n$ is the forecast that $y_n = 1$, it is
#
# $$-\frac{1}{N} \sum_{n=1}^N \big[ y_n \log p_n + (1 - y_n) \log(1 - p_n) \big].$$

# %% [markdown] question="cross_entropy" points=2
# Return the cross-entropy as one number. `y` and `p` both have shape `(N,)`.
#
# Forecasts may be exactly 0 or 1. Take $0 \cdot \log 0 = 0$, so that a certain, right forecast costs nothing. A certain, wrong forecast must make the result `np.inf`, so do not clip `p`.

# %% [markdown] tags=["hint"]
# For any one row, how many of the two terms matter?

# %% [markdown] tags=["hint"]
# NumPy makes `0 * np.log(0)` a NaN. Try choosing with `np.where` instead of multiplying by 0.

# %% tags=["answer"]
from reference import cross_entropy

# %% [markdown]
# Forecasting $1/2$ every time costs $\log 2 \approx 0.693$, which is a useful baseline.

# %% [markdown] when="losses_still_learning"
# Other losses are easiest to compare through the **margin** $m = (2y - 1)\, w^\top x$, which is positive when the score has the right sign.
#
# | Name | Loss of one row |
# |---|---|
# | `"zero-one"` | 1 if $m \le 0$, and otherwise 0 |
# | `"perceptron"` | $\max(0, -m)$ |
# | `"hinge"` | $\max(0, 1 - m)$ |
# | `"logistic"` (the cross-entropy again) | $\log(1 + e^{-m})$ |

# %% [markdown] question="losses_still_learning" points=2
# At the current $w$, every training row has a positive margin, and some margins are below 1. For which losses is the gradient of the mean loss not zero, so that a gradient step would still move $w$? Give a list of names from the table, such as `["zero-one", "hinge"]`.

# %% [markdown] tags=["hint"]
# Sketch each loss against $m$, from $-2$ to $2$.

# %% [markdown] tags=["hint"]
# A row moves $w$ only if its loss has a slope at that row's margin. Look at $m = 1/2$.

# %% tags=["answer"]
from reference import losses_still_learning

# %% [markdown] when="losses_still_learning"
# So the loss does more than measure the fit: it decides when learning stops.

# %% [markdown]
# ### The optimiser
#
# No formula gives the weights of least cross-entropy, so we find the slope and walk downhill.

# %% [markdown] question="logistic_gradient" points=3
# Let $p_n = \sigma(w^\top x_n)$, where $x_n$ is row $n$ of `X`. Work out the gradient of the cross-entropy (the mean above) with respect to $w$, and return it. `w` and the result have shape `(D,)`.

# %% [markdown] tags=["hint"]
# Start with one row, and use the chain rule: the loss depends on $p$, $p$ on the score $z$, and $z$ on $w$.

# %% [markdown] tags=["hint"]
# Check that $\sigma'(z) = \sigma(z)(1 - \sigma(z))$. Much then cancels.

# %% [markdown] tags=["hint"] when="cross_entropy"
# Test yourself: add a tiny amount to one weight, and divide the change in your `cross_entropy` by that amount.

# %% tags=["answer"]
from reference import logistic_gradient

# %% [markdown]
# The gradient points uphill. **Gradient descent** repeatedly steps the other way: it replaces $w$ by $w - \eta\, g(w)$, where $g$ is the gradient and $\eta > 0$ is the *step size*.

# %% [markdown] question="gradient_descent" points=2
# Begin at `start`, a `(D,)` array of floats, and return $w$ after exactly `n_steps` updates, with no early stop. `gradient` is a function from a `(D,)` array to a `(D,)` array. `n_steps` may be 0.

# %% [markdown] tags=["hint"]
# A function can be passed around like any other value. Call it as `gradient(w)`.

# %% [markdown] tags=["hint"]
# Each update must begin where the last one ended. Does your loop run the right number of times when `n_steps` is 0 or 1?

# %% tags=["answer"]
from reference import gradient_descent

# %% [markdown] when="demos.tumour_fit"
# You now have a whole classifier. The explorer (the interactive figure below) trains it on 569 breast tumours (Wolberg and others 1993), starting from $w = 0$. It has an intercept and one feature: the mean radius of the cell nuclei, standardised to mean 0 and variance 1. The plot shows the *empirical risk*: the mean loss on these rows.
#
# **Predict first.** Will a larger step size always give a lower empirical risk after 25 steps?

# %%
demos.tumour_fit(sigmoid, cross_entropy, logistic_gradient, gradient_descent)

# %% [markdown] when="demos.tumour_fit" fold=true
# A step size of 0.5 is safe but slow, 10 settles at 0.290, and a step size of 40 jumps over the minimum again and again. The model class and the loss fix the best answer; the optimiser decides whether you reach it.

# %% [markdown]
# ## 3. The generative route
#
# A **generative** classifier models how the data arise. First a class is drawn from the **prior** $\pi_k = P(y = k)$. Then the features are drawn from that class's **class-conditional** density, $p(x \mid y = k)$. Bayes' rule reverses the conditioning, to give the **posterior**:
#
# $$P(y = k \mid x) = \frac{\pi_k\, p(x \mid y = k)}{\sum_j \pi_j\, p(x \mid y = j)}.$$
#
# ### One yes-or-no feature
#
# The smallest example is a medical test. The *prevalence* is $P(\text{ill})$, the *sensitivity* is $P(\text{positive} \mid \text{ill})$, and the *specificity* is $P(\text{negative} \mid \text{well})$.

# %% [markdown] question="positive_predictive_value" points=2
# Return $P(\text{ill} \mid \text{positive})$, which is called the *positive predictive value*. The arguments are single numbers. The illness may be rare, and the sensitivity or specificity may be exactly 1.

# %% [markdown] tags=["hint"]
# Two kinds of people test positive. Who are they?

# %% [markdown] tags=["hint"]
# Picture 1,000 people. Split them into ill and well, then split each group by its test result. Do not round to whole people.

# %% tags=["answer"]
from reference import positive_predictive_value

# %% [markdown] when="demos.base_rates"
# **Predict first.** A test has 90% sensitivity and 90% specificity, and 1% of the people screened are ill. You test positive: how likely are you to be ill? Which of the two rates would you rather raise to 99%?

# %%
demos.base_rates(positive_predictive_value)

# %% [markdown] when="demos.base_rates" fold=true
# The chance is only 8%, because the many healthy people supply most of the positives. Better sensitivity lifts it to 9%, and better specificity to 48%. The same evidence means different things under different priors.

# %% [markdown]
# ### Gaussian classes
#
# For continuous features, let class $k$ be Gaussian, with mean $\mu_k$ and an invertible covariance matrix $\Sigma_k$:
#
# $$p(x \mid y = k) = \frac{1}{\sqrt{(2\pi)^D \det \Sigma_k}} \exp\left( -\frac{1}{2} (x - \mu_k)^\top \Sigma_k^{-1} (x - \mu_k) \right).$$
#
# Here $\pi$ without a subscript is the usual constant, not a prior.
#
# The loss is again the negative log likelihood per row, but now of the features and the label together:
#
# $$-\frac{1}{N} \sum_{n=1}^N \big[ \log \pi_{y_n} + \log p(x_n \mid y = y_n) \big].$$
#
# Its minimisers have formulas, so the fit needs no optimiser. They are each class's share of the rows, and the mean and covariance of those rows.

# %% [markdown] question="fit_gaussian_classes" points=3
# Return `(priors, means, covariances)`, of shapes `(K,)`, `(K, D)` and `(K, D, D)`, with the classes in the order 0 to $K - 1$.
#
# Class $k$ has $n_k > D$ rows. The divisor in its covariance may be $n_k$ or $n_k - 1$, as long as you treat all classes alike; a failed check shows the result for $n_k$. There may be more than two classes, and the shapes must hold when $D = 1$ too.

# %% [markdown] tags=["hint"]
# Loop over the classes. `X[y == k]` picks out the rows of one.

# %% [markdown] tags=["hint"]
# If you use `np.cov`, read about its `rowvar` argument, and look at the shape that it returns for a single feature.

# %% tags=["answer"]
from reference import fit_gaussian_classes

# %% [markdown]
# Each class is fitted without looking at the others' features. They meet only in Bayes' rule. With two classes, the **boundary** is the set of $x$ at which both are equally likely, so that the log odds are 0. The method is called **quadratic discriminant analysis** (QDA).

# %% [markdown] question="quadratic_boundary_proof"
# Take two Gaussian classes, with $\mu_0 \ne \mu_1$ and priors strictly between 0 and 1. Show that
#
# $$\log \frac{P(y = 1 \mid x)}{P(y = 0 \mid x)} = x^\top A x + b^\top x + d,$$
#
# and give the symmetric matrix $A$, the vector $b$ and the number $d$. Then find exactly when the quadratic term vanishes, and say what kind of set the boundary is in that case. (Problem 4 studies it in detail.)

# %% [markdown] tags=["hint"]
# Write Bayes' rule for both classes and divide. What cancels? Take the logarithm before you expand anything.

# %% [markdown] tags=["hint"]
# For a symmetric matrix $M$, the two cross terms in $(x - \mu)^\top M (x - \mu)$ are equal. Sort all the terms by their degree in $x$.

# %% [markdown] tags=["answer"]
# The denominator of Bayes' rule is the same for both classes, so the log odds are
#
# $$\log \frac{\pi_1}{\pi_0} + \log p(x \mid y = 1) - \log p(x \mid y = 0).$$
#
# Since $\Sigma_k^{-1}$ is symmetric, expanding the exponent gives
#
# $$\log p(x \mid y = k) = -\frac{D}{2} \log 2\pi - \frac{1}{2} \log \det \Sigma_k - \frac{1}{2} x^\top \Sigma_k^{-1} x + \mu_k^\top \Sigma_k^{-1} x - \frac{1}{2} \mu_k^\top \Sigma_k^{-1} \mu_k.$$
#
# Subtract, and collect the terms of each degree. The $2\pi$ terms cancel, and
#
# $$A = \frac{1}{2} (\Sigma_0^{-1} - \Sigma_1^{-1}), \qquad b = \Sigma_1^{-1} \mu_1 - \Sigma_0^{-1} \mu_0,$$
#
# $$d = \log \frac{\pi_1}{\pi_0} + \frac{1}{2} \log \frac{\det \Sigma_0}{\det \Sigma_1} + \frac{1}{2} (\mu_0^\top \Sigma_0^{-1} \mu_0 - \mu_1^\top \Sigma_1^{-1} \mu_1).$$
#
# For symmetric $A$, the form $x^\top A x$ is zero for every $x$ exactly when $A = 0$, that is, when $\Sigma_0 = \Sigma_1 = \Sigma$. One linear equation is then left, $b^\top x + d = 0$. The means differ, so $b \ne 0$, and the boundary is a hyperplane: a straight line when $D = 2$.

# %% [markdown] tags=["rubric"]
# - (2) Uses Bayes' rule to split the log odds into a log ratio of priors and a log ratio of densities.
# - (2) Expands both exponents and obtains the right A and b.
# - (1) Obtains d, with both the priors and the determinants in it.
# - (1) Shows that the quadratic term vanishes exactly when the covariances are equal.
# - (2) Notes that a linear equation is left in that case, and identifies the boundary as a hyperplane.

# %% [markdown] question="quadratic_boundary_steps" points=3 full="practice" core="practice"
# Expand the log odds of two Gaussian classes. `P0` and `P1` are the two posteriors at $x$, `f0` and `f1` are the two Gaussian densities at $x$, and `pi0` and `pi1` are the priors. The vectors are columns of length `D`, and both covariances are symmetric.

# %% [markdown] tags=["hint"]
# Begin with Bayes' rule, using `f0` and `f1`. What is the same in both posteriors?

# %% [markdown] tags=["hint"]
# Give the parts without $x$ a name above the list, so that you type them only once.

# %% tags=["answer"]
from reference import quadratic_boundary_steps

# %% [markdown] question="qda_log_odds" points=3
# Return the log odds of class 1 for each row of `X`, with shape `(N,)`. `prior1` is $\pi_1$, strictly between 0 and 1. The means have shape `(D,)` and the covariances `(D, D)`, where $D$ may be 1.

# %% [markdown] tags=["hint"]
# Write Bayes' rule for both classes, divide, and take the logarithm. You need not expand anything, and a loop over the rows is fine.

# %% [markdown] tags=["hint"]
# `*` and `**` act entry by entry. Matrix products use `@`, and the other matrix operations live in `np.linalg`.

# %% tags=["answer"]
from reference import qda_log_odds

# %% [markdown] when="demos.crossings"
# Start with one feature. Class 0 has mean 0 and standard deviation 1, and you control class 1. The left panel draws $\pi_k\, p(x \mid y = k)$, so the likelier class is the one on top.
#
# **Predict first.** How many times can the two curves cross? Can a class be the less likely one at *every* $x$? Find settings for each number of crossings that you predicted.

# %%
demos.crossings(qda_log_odds)

# %% [markdown] when="demos.crossings" fold=true
# The curves cross where your log odds pass through zero, which can happen twice, once or never. At the starting settings the wider class wins in *both* tails. Raise its prior to 0.9 and it wins everywhere.

# %% [markdown] when="demos.boundary_shapes"
# Now take two features. Class 0 is fixed, with standard deviations 1 and correlation 0.4.
#
# **Predict first.** Which settings will close the boundary into a loop, and which will straighten it?

# %%
demos.boundary_shapes(qda_log_odds)

# %% [markdown] question="straight_boundary_condition" points=1
# Two Gaussian classes in the plane have different means. Which one of these conditions, on its own, guarantees that the boundary is a single straight line? Give its letter, such as `"a"`.
#
# - `"a"`: The two priors are equal.
# - `"b"`: Both covariance matrices are diagonal.
# - `"c"`: The two covariance matrices have equal determinants.
# - `"d"`: The two covariance matrices are equal.
# - `"e"`: Both covariance matrices are multiples of the identity.

# %% [markdown] tags=["hint"] when="quadratic_boundary_proof"
# Which of $A$, $b$ and $d$ can bend the boundary?

# %% [markdown] tags=["hint"]
# For each option, try to invent two classes that satisfy it and yet have a curved boundary.

# %% tags=["answer"]
from reference import straight_boundary_condition

# %% [markdown] when="demos.penguin_bills"
# Assumptions about the classes have become a shape for the boundary. Here are your two functions together, on the bills (beaks) of two species of penguin (Gorman, Williams and Fraser 2014).
#
# **Predict first.** Your fit never counts its mistakes. Can it still separate the species well?

# %%
demos.penguin_bills(fit_gaussian_classes, qda_log_odds)

# %% [markdown] when="demos.penguin_bills" fold=true
# It can: describing each species well leaves only 6 of the 219 training birds on the wrong side.

# %% [markdown]
# ### Many binary features
#
# Now let $x$ be $D$ features that are each 0 or 1, such as the pixels of a black-and-white image. A fully general model allows any distribution over these patterns within a class. **Naive Bayes** assumes instead that the features are independent *given the class*.

# %% [markdown] question="binary_parameter_counts" points=1
# How many free parameters does $p(x \mid y = k)$ have, for one class? A parameter is free if the others do not determine it. Give the letter of the right row, such as `"a"`.
#
# | Option | Fully general | Naive Bayes |
# |---|---|---|
# | `"a"` | $2^D$ | $D$ |
# | `"b"` | $2^D - 1$ | $D$ |
# | `"c"` | $2^D - 1$ | $D - 1$ |
# | `"d"` | $2^D$ | $2D$ |
# | `"e"` | $D(D + 1)/2$ | $D$ |

# %% [markdown] tags=["hint"]
# With a single feature the two models are the same. How many numbers does each need?

# %% [markdown] tags=["hint"]
# List all the patterns for $D = 3$. What constraint must their probabilities obey?

# %% tags=["answer"]
from reference import binary_parameter_counts

# %% [markdown] when="binary_parameter_counts"
# Put $D = 64$ into your answer to see why people accept an assumption that is rarely true.

# %% [markdown]
# Write $\theta_{kj} = P(x_j = 1 \mid y = k)$ for feature $j$ in class $k$. The **indicator** $\mathbf{1}[y = k]$ is 1 when $y = k$ and 0 otherwise. Used as an exponent, it switches a factor on or off.

# %% [markdown] question="naive_bayes_likelihood"
# The rows $(x_n, y_n)$, for $n = 1, \dots, N$, are independent draws from a naive Bayes model with $K$ classes, and $x_{nj}$ is feature $j$ of row $n$.
#
# 1. Write their joint likelihood as a product over rows, classes and features, with indicators and the $x_{nj}$ as exponents.
# 2. Take its logarithm, and show that it depends on the data only through some counts.
# 3. To **sum out** an unobserved feature is to add up $p(x, y = k)$ over both of that feature's values. Do so for one feature, and simplify.

# %% [markdown] tags=["hint"]
# Begin with one feature in one class. Find a single expression that equals $\theta$ when $x = 1$ and $1 - \theta$ when $x = 0$, and test it at both values.

# %% [markdown] tags=["hint"]
# For any positive numbers $a_k$, the product $\prod_k a_k^{\mathbf{1}[y = k]}$ picks out $a_y$. After taking the logarithm, do the sum over rows first.

# %% [markdown] tags=["hint"]
# In the last part, take every factor that does not involve the unobserved feature outside the sum.

# %% [markdown] tags=["answer"]
# **1.** Given the class, the features' probabilities multiply, and so do those of independent rows. The likelihood is
#
# $$L = \prod_{n=1}^N \prod_{k=0}^{K-1} \left[ \pi_k \prod_{j=1}^D \theta_{kj}^{x_{nj}} (1 - \theta_{kj})^{1 - x_{nj}} \right]^{\mathbf{1}[y_n = k]}.$$
#
# **2.** The logarithm turns products into sums and exponents into factors:
#
# $$\log L = \sum_n \sum_k \mathbf{1}[y_n = k] \left( \log \pi_k + \sum_j \big[ x_{nj} \log \theta_{kj} + (1 - x_{nj}) \log(1 - \theta_{kj}) \big] \right).$$
#
# Let $n_k = \sum_n \mathbf{1}[y_n = k]$ count the rows of class $k$, and let $s_{kj} = \sum_n \mathbf{1}[y_n = k]\, x_{nj}$ count those among them with a 1 in feature $j$. Then
#
# $$\log L = \sum_k n_k \log \pi_k + \sum_k \sum_j \big[ s_{kj} \log \theta_{kj} + (n_k - s_{kj}) \log(1 - \theta_{kj}) \big].$$
#
# **3.** If feature $i$ is unobserved, only its own factor varies in the sum:
#
# $$\sum_{x_i = 0}^{1} p(x, y = k) = \big[ (1 - \theta_{ki}) + \theta_{ki} \big]\, \pi_k \prod_{j \ne i} \theta_{kj}^{x_j} (1 - \theta_{kj})^{1 - x_j}.$$
#
# The bracket equals 1, so the feature simply drops out of the product.

# %% [markdown] tags=["rubric"]
# - (2) Gives the product with the prior, the class indicator as an exponent, and a correctly bracketed factor for both values of a feature.
# - (1) Takes the logarithm correctly.
# - (1) Rewrites it through the class counts and the counts of ones within each class.
# - (2) Sums over both values of the unobserved feature, and finds that its factor becomes 1.

# %% [markdown] question="naive_bayes_steps" points=3 full="practice" core="practice"
# Work out the log likelihood. `joint[n]` is $p(x_n, y_n)$ under naive Bayes, `X[n, j]` is feature $j$ of row $n$, `y[n]` is that row's class, and `prior[k]` is $\pi_k$. The index `n` runs over the rows, `k` over the classes and `j` over the features.
#
# `rows[k]` counts the rows of class $k$, and `ones[k, j]` counts those of them in which feature $j$ is 1.

# %% [markdown] tags=["hint"]
# One way to pick out the parameters of row $n$'s own class is to use `y[n]` as an index. Another is an indicator.

# %% [markdown] tags=["hint"]
# To bring in the counts, put the sum over rows innermost. Which factors do not depend on the row?

# %% tags=["answer"]
from reference import naive_bayes_steps

# %% [markdown]
# The maximum-likelihood $\theta_{kj}$ is the share of ones seen in that class and feature. But a share of exactly 0 or 1 would let a single unusual pixel rule out a class. **Smoothing** prevents this by adding $\alpha > 0$ imaginary ones, and as many imaginary zeros, to the values that were observed.

# %% [markdown] question="fit_naive_bayes" points=3
# Return `(priors, theta)`, of shapes `(K,)` and `(K, D)`. The priors are the classes' shares of all $N$ rows, with no smoothing. `theta[k, j]` is the smoothed share of ones in feature `j` among the rows of class `k`.
#
# `X` holds the floats 0, 1 and NaN. A NaN is unobserved: it counts as neither a one nor a zero, but the rest of its row still counts. A whole row may be unobserved, and so may a feature throughout a class.

# %% [markdown] tags=["hint"]
# For each class and feature, how many ones are there, real and imaginary? How many values in all?

# %% [markdown] tags=["hint"]
# `np.isnan` finds the unobserved entries; `== np.nan` never does. The number of observed values can differ from one feature to the next.

# %% tags=["answer"]
from reference import fit_naive_bayes

# %% [markdown]
# Training was just counting. To predict, we need the joint probability of a new row with each class. It is a product of many small numbers, so we keep its logarithm.

# %% [markdown] question="naive_bayes_log_joint" points=3
# Return the `(N, K)` array of $\log p(x, y = k)$, for each row $x$ of `X` and each class $k$. `priors` has shape `(K,)` and `theta` has shape `(K, D)`, with all entries strictly between 0 and 1.
#
# `X` holds 0, 1 and NaN. Sum out every NaN feature. A row may be all NaN.

# %% [markdown] tags=["hint"]
# Take a single row. What does a feature contribute when it is 1, when it is 0, and when it is NaN?

# %% [markdown] tags=["hint"]
# Multiplying a NaN by 0 does not remove it. Comparisons such as `X == 1` are safe, since they are `False` at a NaN.

# %% tags=["answer"]
from reference import naive_bayes_log_joint

# %% [markdown] when="demos.hidden_pixels"
# The softmax of a row of log joints is exactly Bayes' rule, so your `softmax` turns them into a posterior.
#
# The explorer fits your model, with $\alpha = 1$, to 1,633 handwritten digits (Alpaydin and Kaynak 1998), and tests it on 164 others. Each is 8 by 8 pixels with values from 0 to 16, and a pixel counts as ink if its value exceeds 7. We hide the top rows of each test image, and either sum them out or pretend that they are blank.
#
# **Predict first.** How much accuracy is lost with three of the eight rows hidden? What will the posterior be when all eight are?

# %%
demos.hidden_pixels(fit_naive_bayes, naive_bayes_log_joint, softmax)

# %% [markdown] when="demos.hidden_pixels" fold=true
# With three rows summed out, accuracy falls only from 87% to 83%. Reading them as blank gives 68%, because it invents evidence. With everything summed out, the posterior is just the prior.

# %% [markdown] when="discriminative_or_generative or tumour_classifier_evaluation"
# ## 4. Choosing and using a classifier

# %% [markdown] question="discriminative_or_generative"
# Compare logistic regression with this notebook's generative classifiers, in two or three sentences for each case. Argue from what each one models.
#
# 1. Some features of a new example are missing, for reasons unrelated to their values or to its label.
# 2. You have a few labelled rows, and many rows without labels.
# 3. You have plenty of complete, labelled rows, but the features are neither Gaussian nor independent within a class.

# %% [markdown] tags=["hint"]
# From which of the two models can you compute $p(x)$?

# %% [markdown] tags=["hint"]
# Write down what one unlabelled row adds to each log likelihood. Does it depend on the parameters?

# %% [markdown] tags=["hint"]
# For the last case, imagine copying one feature ten times. What happens to the forecasts of naive Bayes, and of logistic regression, after refitting?

# %% [markdown] tags=["answer"]
# **1.** The generative classifier has a joint distribution $p(x, y)$, so it can sum or integrate over the missing features and apply Bayes' rule to the rest. Logistic regression has only $P(y \mid x)$ for a complete $x$. It needs something extra: imputed values, or a new fit on the observed features.
#
# **2.** An unlabelled row adds $\log \sum_k \pi_k\, p(x \mid y = k)$ to the generative log likelihood. This depends on the parameters, so such rows help to locate the classes, provided that the model is about right. For logistic regression the term is $\log \sum_k P(y = k \mid x) = 0$, so they tell it nothing.
#
# **3.** Now logistic regression is usually the better choice. It assumes only a form for the log odds, and fits the very probability that we shall use. A wrong model of the features distorts the generative posterior however many rows there are: naive Bayes counts correlated features as separate evidence, and becomes overconfident.

# %% [markdown] tags=["rubric"]
# - (2) Missing features: the joint model can marginalise them (1), while the conditional one needs imputation or refitting (1).
# - (2) Missing labels: they enter the generative likelihood through the marginal of x (1), and leave the conditional likelihood unchanged (1).
# - (2) Wrong assumptions: prefers the discriminative model, as it does not model the features (1), and names a harm to the generative one, such as bias or overconfidence (1).

# %% [markdown] question="tumour_classifier_evaluation"
# A classifier labels scans as malignant or benign, and is accurate on held-out scans. In a trial, unhurried doctors read each scan, consult the classifier, and make better diagnoses than they do alone. A hospital adopts it. There, hurried doctors rely on it, and diagnoses become *worse* than before, although the scans are of the same kind and the classifier is as accurate as ever.
#
# In one or two paragraphs, explain how this can happen, say what should have been evaluated (against what, and by what measure), and suggest one change to what the classifier reports or how it is used.

# %% [markdown] tags=["hint"]
# Who or what makes the final diagnosis, in the trial and in the hospital?

# %% [markdown] tags=["hint"]
# Follow one scan that the classifier gets wrong through both settings. Would anything on the screen warn the doctor?

# %% [markdown] tags=["answer"]
# The diagnosis is made by a doctor and a classifier together. In the trial, doctors formed their own view and had time to overrule the machine, so each caught some of the other's mistakes. Hurried doctors defer to it, so its mistakes pass unchecked, including ones that they would not have made alone. A confident-looking label encourages this. The classifier's accuracy is unchanged, but the system around it is different.
#
# That whole system should have been evaluated, under real workloads and for long enough for habits to form: for instance, by randomising clinics to work with or without the tool, and monitoring them after adoption. The measure should be harm to patients, with missed cancers and needless biopsies counted separately and weighed by their costs. It would also help to report a calibrated probability and send uncertain scans for a second reading, or to reveal the output only after the doctor has recorded an opinion. Such changes need the same realistic test.

# %% [markdown] tags=["rubric"]
# - (2) Explains that reliance removes the doctor's independent check, so the trial measured a different decision process.
# - (2) Proposes evaluating doctor and classifier together in realistic conditions (1), against practice without the tool (1).
# - (1) Judges by patient outcomes or the costs of the two errors, rather than accuracy alone.
# - (1) Suggests a sensible change, such as calibrated probabilities, referral of uncertain cases, or an independent first reading.

# %% [markdown]
# ## What to remember
#
# There are two routes to $P(y \mid x)$. Choose a model class, a loss and an optimiser, and fit it directly; or model the prior and each class, and apply Bayes' rule. Either way, a probability is only the input to a decision. Problem 1 takes that next step.
