# %% [markdown]
# # Problem 4. Linear discriminant analysis
#
# One way to tell two species of penguin apart is to describe each, and ask which description suits a new bird better. If both are Gaussian clouds of the same shape, that comparison reduces to a straight line. The method is called **linear discriminant analysis**, or LDA.
#
# **By the end you can** turn a likelihood ratio into a probability, derive LDA's boundary, fit it to data, and say when it agrees with logistic regression.
#
# **Time:** <%= time %>. **You need:** Bayes' rule, matrix algebra and basic NumPy.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p04_lda as demos

# %% [markdown]
# ## The model
#
# A label $y \in \{0, 1\}$ is drawn with **priors** $\pi_1 = P(y = 1)$ and $\pi_0 = 1 - \pi_1$. Then a vector $x$ of $D$ features is drawn:
#
# $$x \mid y = k \;\sim\; \mathcal{N}(\mu_k, \Sigma).$$
#
# The two means differ. Both classes share the covariance $\Sigma$, which is symmetric and positive definite, and so invertible. **The priors are equal unless we say otherwise.** In code, any array may hold integers.
#
# ## From likelihoods to a posterior
#
# The model gives the **likelihood** $p(x \mid y = k)$, but to classify we need the **posterior** $P(y = k \mid x)$. The **likelihood ratio** and the **posterior odds** are
#
# $$\frac{p(x \mid y = 1)}{p(x \mid y = 0)} \qquad\text{and}\qquad \frac{P(y = 1 \mid x)}{P(y = 0 \mid x)}.$$
#
# The natural logarithm of the first is the **log likelihood ratio**, $\Lambda(x)$.

# %% [markdown] question="posterior_odds_proof" part="a" core="off"
# Show that, with equal priors, the posterior odds equal the likelihood ratio. Then say what the posterior odds are when the priors are not equal.

# %% [markdown] tags=["hint"]
# Write Bayes' rule twice, once for each class.

# %% [markdown] tags=["hint"]
# Do you need to know $p(x)$ in order to divide one posterior by the other? Keep $\pi_0$ and $\pi_1$ as symbols until the last line.

# %% [markdown] tags=["answer"]
# By Bayes' rule, for $k = 0, 1$,
#
# $$P(y = k \mid x) = \frac{\pi_k\, p(x \mid y = k)}{p(x)}.$$
#
# The denominator $p(x) = \pi_0\, p(x \mid y = 0) + \pi_1\, p(x \mid y = 1)$ is positive and is the same for both classes, so it cancels when we divide:
#
# $$\frac{P(y = 1 \mid x)}{P(y = 0 \mid x)} = \frac{\pi_1}{\pi_0} \cdot \frac{p(x \mid y = 1)}{p(x \mid y = 0)}.$$
#
# In general, then, the likelihood ratio is multiplied by the prior odds $\pi_1 / \pi_0$. When $\pi_0 = \pi_1$ this factor is 1, and the claim follows.

# %% [markdown] tags=["rubric"]
# - (1) Applies Bayes' rule correctly to both classes.
# - (1) Cancels the common denominator, and uses the equal priors to reach the claim.
# - (1) Gives the general case, with the prior odds as a factor and class 1 on top.

# %% [markdown] question="posterior_odds" points=1 part="a" full="off"
# Enter the posterior odds for any priors, in terms of the likelihood ratio `ratio` and `prior1` $= \pi_1$. Part (c) will use the case of equal priors.

# %% [markdown] tags=["hint"]
# Write Bayes' rule once for each class.

# %% [markdown] tags=["hint"]
# Do you need to know $p(x)$ to divide one posterior by the other?

# %% tags=["answer"]
from reference import posterior_odds

# %% [markdown] question="posterior_from_log_ratio" points=3 part="a" core=2
# Return $P(y = 1 \mid x)$ for each $\Lambda(x)$ in `log_ratio`, of shape `(N,)`. The prior `prior1` is strictly between 0 and 1.
#
# With many features, log ratios reach $\pm 1000$, so avoiding overflow is part of the task. Results may round to 0 or 1, and warnings cost nothing.

# %% [markdown] tags=["hint"]
# The two posteriors add up to 1, so their odds determine both.

# %% [markdown] tags=["hint"]
# `np.exp(1000)` is `inf`, and `inf / inf` is NaN. Can you use the exponential only once?

# %% tags=["answer"]
from reference import posterior_from_log_ratio

# %% [markdown]
# ## The log likelihood ratio of two Gaussians
#
# All that $x$ says about the label is in the one number $\Lambda(x)$. To find it, we need the density of $\mathcal{N}(\mu, \Sigma)$:
#
# $$p(x) = \frac{1}{(2\pi)^{D/2} \sqrt{\det(\Sigma)}} \exp\left(-\frac{1}{2} (x - \mu)^\top \Sigma^{-1} (x - \mu)\right).$$
#
# Here $\det$ is the determinant, and $\pi$ is the usual constant, not a prior.

# %% [markdown] question="gaussian_log_density" points=3 part="b" core="off"
# Return the natural logarithm of this density, constant included, at each row of `X`. The shapes are `(N, D)` for `X`, `(D,)` for `mu`, `(D, D)` for `Sigma` and `(N,)` for the result. $D$ may be 1.
#
# The quadratic form in the exponent is the squared **Mahalanobis distance** from $x$ to $\mu$: a distance in standard deviations, which allows for the correlations. Avoiding underflow is part of the task: points may lie 100 standard deviations from the mean.

# %% [markdown] tags=["hint"]
# Take the logarithm on paper first. Far from the mean, the density itself rounds to 0.

# %% [markdown] tags=["hint"]
# `np.linalg.solve(A, b)` gives $A^{-1} b$, and `np.linalg.det(A)` gives $\det(A)$. Beware: `1 / A` and `A ** -1` work entry by entry.

# %% [markdown] tags=["hint"]
# Begin with a loop over the rows. If you then vectorise it, remember that you need $N$ quadratic forms, not an $N \times N$ matrix.

# %% tags=["answer"]
from reference import gaussian_log_density

# %% [markdown] when="demos.log_ratio_contours"
# **Predict first.** The left panel will show contours of your log density for two classes with the same $\Sigma$. These contours are ellipses. The right panel will subtract one log density from the other. What will the contours of that difference look like?

# %%
demos.log_ratio_contours(gaussian_log_density)

# %% [markdown] when="demos.log_ratio_contours" fold=true
# Two curved surfaces have a flat difference: its contours are straight, parallel and evenly spaced. One picture is not a proof, though.

# %% [markdown] when="affine_log_ratio_proof or affine_log_ratio_steps"
# An **affine** function has the form $a^\top x + b$, for a fixed vector $a$ and number $b$.

# %% [markdown] question="affine_log_ratio_proof" part="b" core="off"
# Show that, under our model, $\Lambda(x)$ is an affine function of $x$. Point out every step that relies on the two classes having the same covariance.

# %% [markdown] tags=["hint"]
# Write $\Lambda(x)$ as a difference of two log densities, and see what cancels before you expand anything.

# %% [markdown] tags=["hint"]
# Expand each quadratic form into four terms, and sort them by how many times $x$ appears.

# %% [markdown] tags=["hint"]
# A number equals its own transpose. What does that tell you about $u^\top A v$ and $v^\top A u$ when $A$ is symmetric?

# %% [markdown] tags=["answer"]
# The log density of class $k$ is
#
# $$\log p(x \mid y = k) = -\frac{D}{2} \log(2\pi) - \frac{1}{2} \log(\det(\Sigma)) - \frac{1}{2} (x - \mu_k)^\top \Sigma^{-1} (x - \mu_k).$$
#
# *Because the covariance is shared*, the first two terms do not depend on $k$, and they cancel:
#
# $$\Lambda(x) = \frac{1}{2} (x - \mu_0)^\top \Sigma^{-1} (x - \mu_0) - \frac{1}{2} (x - \mu_1)^\top \Sigma^{-1} (x - \mu_1).$$
#
# The matrix $\Sigma^{-1}$ is symmetric, so the two cross terms of each form are equal, and
#
# $$(x - \mu_k)^\top \Sigma^{-1} (x - \mu_k) = x^\top \Sigma^{-1} x - 2\, x^\top \Sigma^{-1} \mu_k + \mu_k^\top \Sigma^{-1} \mu_k.$$
#
# *Again because the covariance is shared*, $x^\top \Sigma^{-1} x$ is the same in both forms, and it cancels. We are left with
#
# $$\Lambda(x) = x^\top \Sigma^{-1} (\mu_1 - \mu_0) - \frac{1}{2} \left(\mu_1^\top \Sigma^{-1} \mu_1 - \mu_0^\top \Sigma^{-1} \mu_0\right).$$
#
# The first term is linear in $x$ and the second is constant, so $\Lambda$ is affine. It is the second cancellation that matters: unequal determinants would only have changed the constant.

# %% [markdown] tags=["rubric"]
# - (1) Subtracts the two log densities, and notes that the normalising constants cancel since the covariance is shared.
# - (1) Expands both quadratic forms correctly, cross terms included.
# - (1) Cancels the term that is quadratic in x, and attributes this to the shared covariance.
# - (1) Reaches a correct linear term plus a constant, and concludes that the function is affine.

# %% [markdown] question="affine_log_ratio_steps" points=5 part="b" full="practice"
# Show, line by line, that $\Lambda(x)$ is affine. `f0` and `f1` are the densities of classes 0 and 1. The vectors are columns of length `D`.

# %% [markdown] tags=["hint"]
# See what cancels between the log densities before you expand anything.

# %% [markdown] tags=["hint"]
# For a symmetric $M$, how are the numbers $u^\top M v$ and $v^\top M u$ related?

# %% tags=["answer"]
from reference import affine_log_ratio_steps

# %% [markdown]
# ## The classifier
#
# When both kinds of mistake cost the same, we predict the class with the larger posterior. The points where the two are equal form the **decision boundary**.

# %% [markdown] question="lda_rule_proof" part="c" core="off" needs=["affine_log_ratio_proof"]
# With equal priors, prove that there are a vector $\beta$ and a number $c$ such that class 1 has the larger posterior exactly when $x^\top \beta > c$. Give $\beta$ and $c$ in terms of $\mu_0$, $\mu_1$ and $\Sigma$. Explain why $\beta \ne 0$, so that the boundary is a hyperplane: a line when $D = 2$.

# %% [markdown] tags=["hint"]
# Turn "class 1 has the larger posterior" into a statement about the posterior odds, and then use parts (a) and (b).

# %% [markdown] tags=["hint"]
# "Exactly when" needs every step to work in both directions. What property of the logarithm ensures this?

# %% [markdown] tags=["hint"]
# For the last claim: which of the model's assumptions have you not used yet?

# %% [markdown] tags=["answer"]
# Both posteriors are positive, so $P(y = 1 \mid x) > P(y = 0 \mid x)$ if and only if the posterior odds exceed 1. By (a), with equal priors, this holds if and only if the likelihood ratio exceeds 1. The logarithm is strictly increasing, so that in turn is equivalent to $\Lambda(x) > 0$.
#
# By (b), $\Lambda(x) = x^\top \beta - c$, where
#
# $$\beta = \Sigma^{-1} (\mu_1 - \mu_0), \qquad c = \frac{1}{2} \left(\mu_1^\top \Sigma^{-1} \mu_1 - \mu_0^\top \Sigma^{-1} \mu_0\right) = \frac{1}{2} (\mu_1 + \mu_0)^\top \beta.$$
#
# The two forms of $c$ agree because $\mu_0^\top \Sigma^{-1} \mu_1 = \mu_1^\top \Sigma^{-1} \mu_0$. Hence class 1 is likelier if and only if $x^\top \beta > c$.
#
# Finally, $\Sigma \beta = \mu_1 - \mu_0 \ne 0$, so $\beta \ne 0$. The boundary $x^\top \beta = c$ is therefore a hyperplane with normal $\beta$.

# %% [markdown] tags=["rubric"]
# - (1) Reduces the comparison of posteriors to the sign of the log ratio, by steps that can be reversed.
# - (1) Gives the right β. A positive multiple is fine if c is scaled to match.
# - (1) Gives the right c, in any form, with its sign and its factor of one half.
# - (1) Deduces that β is not zero from the distinct means and the invertible covariance.

# %% [markdown] question="lda_rule_argument" part="b, c" full="off" needs=["affine_log_ratio_steps"]
# (b) Which steps of your derivation need the shared covariance?
#
# (c) Write its result as $\Lambda(x) = x^\top \beta - c$. With equal priors, prove that class 1 has the larger posterior exactly when $x^\top \beta > c$. Explain why $\beta \ne 0$, so that the boundary is a hyperplane (a line when $D = 2$).

# %% [markdown] tags=["hint"]
# Start from the posterior odds. Every step must work in both directions.

# %% [markdown] tags=["hint"]
# Which of the model's assumptions have you not used yet?

# %% [markdown] tags=["answer"]
# **(b)** Two cancellations need it. The constants in front of the densities are equal only because the determinants are, and the two terms $x^\top \Sigma^{-1} x$ cancel only because they hold the same matrix. The second is what makes the result affine.
#
# **(c)** With equal priors the posterior odds are the likelihood ratio. So class 1 is likelier if and only if that ratio exceeds 1. The logarithm is strictly increasing, which makes this equivalent to $\Lambda(x) > 0$, that is, to $x^\top \beta > c$.
#
# Here $\Sigma \beta = \mu_1 - \mu_0$, and the means differ, so $\beta$ cannot be the zero vector.

# %% [markdown] tags=["rubric"]
# - (1) Says that the normalising constants cancel because the covariance is shared.
# - (1) Says that the term quadratic in x cancels for the same reason.
# - (1) Reduces the comparison of posteriors to the sign of the log ratio, by steps that can be reversed.
# - (1) Deduces that β is not zero from the distinct means and the invertible covariance.

# %% [markdown] question="lda_boundary" points=3 part="c"
# Return `(beta, c)`, an array of shape `(D,)` and a number, such that **$x^\top \beta - c$ equals $\Lambda(x)$ itself** at every $x$. The means have shape `(D,)` and `Sigma` has shape `(D, D)`. $D$ may be 1.

# %% [markdown] tags=["hint"]
# Match $x^\top \beta - c$ with the expanded $\Lambda(x)$, term by term. Mind the minus sign.

# %% [markdown] tags=["hint"] when="not gaussian_log_density"
# To multiply by $\Sigma^{-1}$, use `np.linalg.solve`. The operators `/` and `**` do not invert a matrix.

# %% [markdown] tags=["hint"]
# You can test yourself: for any `X`, compare `X @ beta - c` with the difference of two calls to your `gaussian_log_density`.

# %% tags=["answer"]
from reference import lda_boundary

# %% [markdown] when="demos.moving_boundary"
# The explorer draws the boundary from your functions. Both features have variance 1.
#
# **Predict first.** At first the means lie side by side, and the boundary is vertical. Will it stay so if the features become correlated? If class 1 becomes more common, will it turn or slide, and which way?

# %%
demos.moving_boundary(lda_boundary, posterior_from_log_ratio)

# %% [markdown] when="demos.moving_boundary" fold=true
# Correlation can turn the boundary, so it need not be perpendicular to the line through the means. The prior only slides it: the commoner class claims more of the plane.

# %% [markdown] question="lda_rule_properties" points=2 part="c" core="off"
# With equal priors, which of these statements are true for *every* $\mu_0$, $\mu_1$ and $\Sigma$ that the model allows? Give a list of all that are, such as `["b", "c"]`.
#
# - `"a"`: The boundary passes through the point halfway between the two means.
# - `"b"`: A feature that has the same mean in both classes gets a coefficient of 0 in $\beta$.
# - `"c"`: Replacing $\Sigma$ by $4\Sigma$ leaves the boundary where it is.
# - `"d"`: Replacing $\Sigma$ by $4\Sigma$ leaves $P(y = 1 \mid x)$ unchanged at every $x$.
# - `"e"`: Measuring one feature in centimetres instead of millimetres, with the means and $\Sigma$ converted to match, changes no prediction.

# %% [markdown] tags=["hint"]
# Put each case into your formulas for $\beta$ and $c$. One counterexample rules a statement out.

# %% [markdown] tags=["hint"]
# A change of units replaces $x$ by $Ax$ for a diagonal matrix $A$. What are the mean and the covariance of $Ax$?

# %% tags=["answer"]
from reference import lda_rule_properties

# %% [markdown]
# ## A second linear classifier
#
# **Logistic regression** assumes that, for some weights $w$ and intercept $b$,
#
# $$P(y = 1 \mid x) = \sigma(x^\top w + b), \qquad \sigma(z) = \frac{1}{1 + e^{-z}}.$$
#
# LDA's posterior has this form too.

# %% [markdown] question="lda_posterior_is_logistic" part="c" core="off"
# Show that under the LDA model, with any priors, the posterior has exactly this form. Give $w$ and $b$ in terms of $\beta$, $c$ and the priors.

# %% [markdown] tags=["hint"]
# You know the posterior odds from part (a). What is their logarithm, as a function of $x$?

# %% [markdown] tags=["hint"]
# If a probability $p$ has log odds $z$, that is $\log(p / (1 - p)) = z$, what is $p$?

# %% [markdown] tags=["answer"]
# Write $p = P(y = 1 \mid x)$, so that $P(y = 0 \mid x) = 1 - p$. Taking logarithms in (a) and using $\Lambda(x) = x^\top \beta - c$,
#
# $$\log \frac{p}{1 - p} = x^\top \beta - c + \log \frac{\pi_1}{\pi_0}.$$
#
# Call the right-hand side $z$. Then $p = (1 - p)\, e^z$, so $p = e^z / (1 + e^z) = \sigma(z)$. This is the logistic form, with
#
# $$w = \beta, \qquad b = \log \frac{\pi_1}{\pi_0} - c.$$

# %% [markdown] tags=["rubric"]
# - (1) Solves the odds, or Bayes' rule directly, for the posterior and obtains the sigmoid of an affine function.
# - (1) Identifies w and b, with the log prior odds and the sign of c both right.

# %% [markdown] question="sigmoid_posterior_steps" points=3 part="c" full="practice"
# Show, line by line, that the posterior has that form for any priors `pi0` and `pi1`. The first line is Bayes' rule, with densities `f0` and `f1`. Use $\log(f_1 / f_0) = x^\top \beta - c$.

# %% [markdown] tags=["hint"]
# Divide the top and the bottom by the same thing.

# %% [markdown] tags=["hint"]
# Any positive number is the exponential of its logarithm.

# %% tags=["answer"]
from reference import sigmoid_posterior_steps

# %% [markdown]
# ## Fitting LDA
#
# Do the two methods then agree on data? To find out, we must fit LDA, which takes only a few averages. We estimate $\mu_k$ by the average row of class $k$, and $\pi_1$ by the share of rows in class 1.
#
# Both classes tell us about $\Sigma$. A row's **residual** $r$ is its difference from its own class's mean. The **pooled covariance** is the sum of $r r^\top$ over all $N$ rows, divided by $N$ (maximum likelihood) or by $N - 2$ (unbiased).

# %% [markdown] question="fit_lda" points=4 core=3
# Return `(mu0, mu1, Sigma)`: the class means, of shape `(D,)`, and the pooled covariance with either divisor, of shape `(D, D)`. A failed check shows the result for $N$.
#
# `X` has shape `(N, D)`, with $D \ge 2$, and `y` holds $N$ labels in any order. The classes may differ in size, and each has at least two rows.

# %% [markdown] tags=["hint"]
# `X[y == 0]` selects class 0. Along which axis should you average?

# %% [markdown] tags=["hint"]
# $r r^\top$ is `np.outer(r, r)`. Beware of `np.cov`: by default it treats *rows* as variables, and divides by $N - 1$.

# %% tags=["answer"]
from reference import fit_lda

# %% [markdown] when="demos.penguin_boundaries"
# ## LDA beside logistic regression
#
# Here are the bill and flipper lengths of 151 Adélie ($y = 0$) and 68 Chinstrap penguins (Gorman, Williams and Fraser 2014). The explorer fits your LDA, and logistic regression with no penalty. Both use **maximum likelihood**: they choose the parameters that make the modelled data most probable. If the model is true, these tend to the true parameters as $N$ grows.
#
# **Predict first.** The right panel adds a Chinstrap whose bill is mistyped as 150 mm, far on the *correct* side of both boundaries. Will it move one of them, both or neither? And what about a bill of 10 mm?

# %%
demos.penguin_boundaries(fit_lda, lda_boundary, posterior_from_log_ratio)

# %% [markdown] when="demos.penguin_boundaries" fold=true
# On the real birds, each line misclassifies 9 of the 219. The bill of 150 mm leaves logistic regression alone, but triples LDA's mistakes. A bill of 10 mm turns both lines: neither method is immune to bad data.

# %% [markdown] question="lda_versus_logistic" part="c" needs=["fit_lda", "lda_boundary", "posterior_from_log_ratio"]
# A friend says: "The LDA posterior is logistic, so the two methods are the same." Answer each question in a few sentences.
#
# 1. What does each maximise, and must their boundaries agree on a finite sample?
# 2. What happens to the boundaries as $N \to \infty$ if the LDA model is true? If it is false?
# 3. Why does the bill of 150 mm affect them so differently?

# %% [markdown] tags=["hint"]
# Which fitted model could simulate a new penguin's measurements?

# %% [markdown] tags=["hint"]
# Does a logistic posterior imply the LDA model?

# %% [markdown] tags=["hint"]
# How surprised is each model by the mistyped record? Follow it through your `fit_lda`.

# %% [markdown] tags=["answer"]
# **1.** LDA maximises the joint likelihood $\prod_n p(x_n, y_n)$ over the priors, means and covariance, and then derives a boundary from them. Logistic regression maximises the conditional likelihood $\prod_n P(y_n \mid x_n)$ over $w$ and $b$, and assumes nothing about the distribution of $x$. The family of posteriors is the same but the criteria differ, so on a finite sample the boundaries generally differ too.
#
# **2.** If the LDA model is true, then so is the logistic one. Both estimates are consistent, and both boundaries converge to the true one. (LDA's is somewhat less variable, since it uses more information.) If the LDA model is false, the limits may differ. LDA converges to the line given by the class proportions, means and pooled covariance of the population, and logistic regression to the best logistic approximation of the true posterior. In particular, classes that are not Gaussian can still have a logistic posterior. Logistic regression then finds the true boundary, while LDA may not.
#
# **3.** Logistic regression already gives this record's label a probability of almost exactly 1, so its term in the log likelihood is nearly 0 and stays so when $w$ and $b$ move a little: it exerts no pull. LDA must also explain the record's *features*, which are wildly improbable under its Gaussian. The record drags the Chinstrap mean to the right and, because its residual is squared, greatly inflates the pooled variance of bill length. Bill length now looks noisy, so $\Sigma^{-1}$ gives it less weight relative to flipper length, and the line turns.

# %% [markdown] tags=["rubric"]
# - (1) Contrasts the joint likelihood of LDA with the conditional one of logistic regression.
# - (1) Concludes that the two fits generally differ on a sample.
# - (1) Says that both converge to the same, true boundary when the LDA model holds.
# - (1) Says that the limits may differ when it does not hold.
# - (1) Explains that a confidently correct point adds almost nothing to the logistic loss or its gradient.
# - (1) Explains that the point distorts LDA's estimated covariance or class mean, and so its boundary.

# %% [markdown]
# ## What to remember
#
# Bayes' rule turns a model of each class into a classifier. For Gaussians with a shared covariance, the boundary is a hyperplane and the posterior is logistic. A fit is only as good as its assumptions, so plot the data before you trust it.
