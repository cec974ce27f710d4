# %% [markdown]
# # Problem 3. Logistic regression on separable data
#
# Sometimes a straight line splits the two classes with no mistakes at all. It happens often when there are few rows or many features, and it looks like the easiest case that a classifier could meet. This notebook asks how logistic regression behaves on such data.
#
# **By the end you can**
#
# - say what separable data do to the logistic risk, and prove it;
# - predict what gradient descent does on such data, and judge a solver's report of success<% if find_separator %>;
# - find a separator, and say what it means to find none<% endif %><% if ridge_fit %>;
# - fit a penalised model<% endif %>.
#
# **Time:** <%= time %>. **You need:** gradients, limits, convex functions and basic NumPy.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p03_separability as demos

# %% [markdown]
# ## Separation
#
# We have $N$ rows $x_1, \dots, x_N$, each with $D$ entries, and their labels $y_n \in \{0, 1\}$. A vector of coefficients $\beta$ gives row $n$ the **score** $\beta^\top x_n$. Logistic regression turns a score into a probability:
#
# $$P(y = 1 \mid x) = \sigma(\beta^\top x), \qquad \sigma(z) = \frac{1}{1 + e^{-z}}.$$
#
# It predicts 1 where the score is positive and 0 where it is negative. The points whose score is 0 form the **boundary**.
#
# A vector $\beta^*$ **separates** the data when
#
# $$(\beta^*)^\top x_n > 0 \text{ on every row with } y_n = 1, \qquad (\beta^*)^\top x_n < 0 \text{ on every row with } y_n = 0.$$
#
# Both inequalities are strict. Data that have such a **separator** are called **separable**.
#
# In code, `X` has shape `(N, D)` and holds floats or integers, `beta` has shape `(D,)`, and `y` is an integer array of shape `(N,)` in which both 0 and 1 appear. Where an intercept is wanted, `X` already holds a column of ones: never add one yourself.

# %% [markdown] question="separates" points=2 part="a" core="off"
# Return one truth value: does `beta` separate the data? A row exactly on the boundary is not separated, whichever its label. `beta` may be zero, huge, or as small as $10^{-12}$, so use no tolerance.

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
# <% if scaled_separator_proof %>One separator brings a whole ray of them, and<% else %>If there is one separator there are many, and<% endif %> counting mistakes cannot choose between these. A loss that looks at probabilities may be able to.
#
# ## The risk along the ray
#
# The vectors $C\beta^*$, for $C > 0$, form a **ray**.
#
# The **margin** of a row is its score, with the sign reversed when the label is 0: $m_n = (2y_n - 1)\,\beta^\top x_n$. It is positive on the row's own side of the boundary. Since $1 - \sigma(z) = \sigma(-z)$, the model gives the observed label the probability $\sigma(m_n)$.
#
# A row's loss is minus the natural logarithm of that probability. The mean loss on the rows is what Problem 1 calls an *empirical* risk, and the hat marks that. Here we call it the **logistic risk**, or just the risk:
#
# $$\hat R(\beta) = -\frac{1}{N}\sum_{n=1}^N \log \sigma(m_n) = \frac{1}{N}\sum_{n=1}^N \log\left(1 + e^{-m_n}\right).$$
#
# Fitting by maximum likelihood means minimising $\hat R$.

# %% [markdown] question="logistic_risk" points=3 part="b"
# Return $\hat R(\beta)$ as one number. It must be finite and right for margins as large as $\pm 1000$, on rows of either label, so do not clip anything. Errors under $10^{-9}$ are ignored, which makes underflow harmless.

# %% [markdown] tags=["hint"]
# On paper, roughly what is the loss of a row whose margin is $-1000$? Now try `np.exp(1000)` and `1 - 1 / (1 + np.exp(-40))`.

# %% [markdown] tags=["hint"]
# Avoid forming a probability or a huge exponential on the way. Either take the larger term out of the logarithm by hand, or read about `np.logaddexp`.

# %% tags=["answer"]
from reference import logistic_risk

# %% [markdown] when="logistic_risk"
# Your risk can now be trusted with very large coefficients, which the next questions need.

# %% [markdown] question="risk_along_ray_proof" part="b" core="off"
# Suppose that $\beta^*$ separates the data. Show that $\hat R(C\beta^*)$ is strictly decreasing in $C > 0$. Find its limit as $C \to \infty$, with proof, and decide whether any finite $C$ reaches that limit. Say where you use that the inequalities are strict.

# %% [markdown] tags=["hint"]
# Let $m_n$ be the margins of $\beta^*$. What do you know about them, and what are the margins of $C\beta^*$?

# %% [markdown] tags=["hint"]
# Follow one row's loss as $C$ grows, from the inside out: the exponent, the exponential, the logarithm. Why may you then add up the limits?

# %% [markdown] tags=["answer"]
# Let $m_n$ be the margins of $\beta^*$. Separation says exactly that every $m_n > 0$. The margins of $C\beta^*$ are $C m_n$, so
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
# Suppose that $\beta^*$ separates the data.
#
# (a) Show that $C\beta^*$ separates them too, for every $C > 0$. (b) Show that $\hat R(C\beta^*)$ is strictly decreasing in $C$. Find its limit as $C \to \infty$, with proof, and decide whether any finite $C$ reaches that limit.

# %% [markdown] tags=["hint"]
# Say what separation means for the margins of $\beta^*$. What are the margins of $C\beta^*$?

# %% [markdown] tags=["hint"]
# Follow one row's loss as $C$ grows: first the exponent, then the exponential, then the logarithm.

# %% [markdown] tags=["answer"]
# **(a)** A vector separates the data exactly when all its margins are positive. If $\beta^*$ has the margins $m_n > 0$, then $C\beta^*$ has the margins $C m_n > 0$.
#
# **(b)** Row $n$ has the loss $\log(1 + e^{-C m_n})$. Because $m_n > 0$, this falls strictly as $C$ grows, and tends to $\log 1 = 0$. The risk is a mean of finitely many such losses, so it too falls strictly, to the limit 0. At any finite $C$ every loss is still positive, so no finite $C$ reaches it.

# %% [markdown] tags=["rubric"]
# - (2) Takes C out of the score, and keeps the strict inequality for both labels.
# - (2) Shows that each loss, and so the mean, strictly decreases.
# - (3) Proves that the limit is 0, using that every margin is strictly positive. No credit for minus infinity.
# - (1) Shows that the risk is positive at every finite C.

# %% [markdown] question="risk_limit" points=1 part="b" core="off"
# Enter the limit of $\hat R(C\beta^*)$ as $C \to \infty$, for a separator $\beta^*$. You may use the number of rows `N` if you need it. SymPy writes infinity as `sp.oo`.

# %% [markdown] tags=["hint"]
# What probability does the model give to a row's observed label when $C$ is enormous?

# %% [markdown] tags=["hint"]
# Test your idea on a small separated data set, by calling your `logistic_risk` with $C = 1$, $10$ and $100$.

# %% tags=["answer"]
from reference import risk_limit

# %% [markdown]
# Every vector on the ray predicts the same labels, and yet the risk always prefers a longer one.
#
# <% if quasi_separated_limit or find_separator or demos.scaling %>
# ### An aside: rows on the boundary
#
# Data are **quasi-separated** when they have no separator, but some $\beta$ makes at least one margin positive and none negative. The classes then touch without crossing. This is common with counts and categories, where two identical rows can carry different labels.
# <% endif %>

# %% [markdown] question="quasi_separated_limit" points=1 core="off"
# Suppose that $\beta$ gives $k$ of the $N$ rows a margin of exactly 0, and gives the others positive margins. Enter the limit of $\hat R(C\beta)$ as $C \to \infty$, in terms of `k` and `N`.

# %% [markdown] tags=["hint"]
# Split the sum into the two kinds of row. Part (b) deals with one kind.

# %% [markdown] tags=["hint"]
# What probability does the model give to a row on the boundary? Does $C$ change it?

# %% tags=["answer"]
from reference import quasi_separated_limit

# %% [markdown]
# <% if quasi_separated_limit and (risk_limit or risk_along_ray_proof or ray_proof) %>Compare your two limits: the difference is why the definition insists on strict inequalities.<% endif %>
#
# <% if demos.scaling %>
# **Predict first.** The explorer scales a fixed vector by $C$, on eight rows with an intercept and one feature. Sketch the risk against $C$ for separated data, for data with two rows on the boundary, and for data with one row on the wrong side. Then try all three.
# <% endif %>

# %%
demos.scaling(separates, logistic_risk)

# %% [markdown]
# <% if demos.scaling %>
# <% filter fold %>As $C$ grows the boundary does not move, while the probability curve sharpens towards a step. One row on the wrong side changes the picture: its loss grows almost in proportion to $C$, so the risk turns back up and confidence has a price.<% endfilter %>
# <% endif %>
#
# <% if stationary_point_count or stationary_point_proof %>
# ## Setting the gradient to zero
#
# The usual way to minimise a smooth function is to look for a **stationary point**, a $\beta$ at which the gradient $\nabla \hat R(\beta)$ is the zero vector. You may use without proof that $\hat R$ is differentiable and **convex**, so that it lies on or above each of its tangent planes:
#
# $$\hat R(\beta') \ge \hat R(\beta) + \nabla \hat R(\beta)^\top (\beta' - \beta) \quad \text{for all } \beta \text{ and } \beta'.$$
# <% endif %>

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
# <% if stationary_point_count %>Prove your choice.<% else %>The data are separable. How many stationary points does $\hat R$ have? Prove your answer.<% endif %> Your argument must cover every $\beta$, and not only the multiples of $\beta^*$. What does it mean for the maximum-likelihood estimate on separable data?

# %% [markdown] tags=["hint"]
# Suppose that there is a stationary point. What does convexity say about it?

# %% [markdown] tags=["hint"]
# Another route needs no convexity. From an arbitrary $\beta$, is there a direction that is sure to lead downhill?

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

# %% [markdown]
# That is the theory. Now let us see what software does with such data.
#
# ## What an optimiser does
#
# **Gradient descent** with step size $\eta$ starts here from $\beta_0 = 0$, and repeats
#
# $$\beta_{t+1} = \beta_t - \eta\, \nabla \hat R(\beta_t).$$

# %% [markdown] question="descent_path" points=3 part="d" core=4
# Take exactly `n_steps` steps with $\eta$ = `step_size`, using the exact gradient of $\hat R$. Return all the iterates $\beta_0, \beta_1, \dots$ in order, as the rows of an array of shape `(n_steps + 1, D)`. The data may or may not be separable, and `n_steps` may be 0.

# %% [markdown] tags=["hint"]
# <% if full %>$\hat R$ is the mean cross-entropy of the warm-up, so you have met its gradient. To derive it afresh, differentiate<% else %>To find the gradient, differentiate<% endif %> one row's loss with respect to its margin, then apply the chain rule.

# %% [markdown] tags=["hint"]
# Test your first step: if it is small, your `logistic_risk` should go down.

# %% [markdown] tags=["hint"]
# `beta -= ...` changes an array in place, along with every list entry that refers to it. Make a new array at each step.

# %% tags=["answer"]
from reference import descent_path

# %% [markdown] when="demos.descent"
# The explorer runs your descent for 10,000 steps of size 1 on two small data sets, which differ in a single row. Neither has an intercept, so the boundary passes through the origin. The **norm** $\|\beta\|$ is the Euclidean length of $\beta$.
#
# **Predict first.** On each data set, how will the norm at step 10,000 compare with the norm at step 100: about the same, a few times larger, or a hundred times larger? Will the boundary still be turning?

# %%
demos.descent(descent_path, logistic_risk)

# %% [markdown]
# <% if demos.descent %>
# <% filter fold %>Moving one row changes the whole long-run behaviour.<% endfilter %><% if descent_on_separable_data %> Note the norm and the angle at each power of ten, since you will need them below.<% endif %>
# <% endif %>
#
# <% if demos.solver_reports %>
# A library's solver does not take a fixed number of steps. It stops, and reports success, once the gradient is smaller than some **tolerance**. Here `scipy.optimize.minimize` is given your risk on <% if demos.descent %>the same two data sets, with five<% else %>two small data sets, of which one is separable, with five<% endif %> different tolerances.
#
# **Predict first.** In which runs will it report success? Will the tolerance matter to the answer?
# <% endif %>

# %%
demos.solver_reports(logistic_risk)

# %% [markdown] when="demos.solver_reports"
# <% filter fold %>The solver's verdict is the same on both data sets. But the coefficients that come with it behave very differently.<% endfilter %>

# %% [markdown] question="descent_on_separable_data" part="d" needs=["descent_path", "logistic_risk"]
# Gradient descent is run on separable data. You may use this fact: with a small enough step size, $\hat R(\beta_t)$ converges to the infimum (the greatest lower bound) of $\hat R$.
#
# 1. What happens to $\|\beta_t\|$ as $t \to \infty$? Prove it.
# 2. From the explorer, describe how the norm depends on $t$ late in the run, and what the direction $\beta_t / \|\beta_t\|$ does. No proof is needed.
# 3. A colleague says: "The solver converged, so these are the maximum-likelihood coefficients, and their size shows how strong the effects are." Explain why the gradient became small enough for the solver to stop, and reply in two or three sentences.

# %% [markdown] tags=["hint"]
# Suppose that the norm stayed under some bound. Would that fit with the fact that you were given?

# %% [markdown] tags=["hint"]
# By how much does the norm change each time that $t$ is multiplied by ten? Which function behaves like that?

# %% [markdown] tags=["hint"]
# How much does a row with a large positive margin contribute to the gradient?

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

# %% [markdown] when="descent_on_separable_data"
# <% filter fold("Open this after you have answered") %>The direction tends to that of the **maximum margin**: the separator of norm 1 whose smallest margin is largest. A hard-margin support vector machine with no separate intercept picks the same one (Soudry and others 2018).<% endfilter %>

# %% [markdown] when="find_separator"
# ## Looking for a separator
#
# A report of success does not tell you which kind of data you have, and with more than two features you cannot simply look. So we search for a separator.
#
# Take care with the result. If you find one, part (c) applies. **Finding none does not make a fit safe**: quasi-separated data have no separator, and yet the conclusion of part (c) holds for them too.
#
# A **linear programme** minimises a linear function $c^\top v$ over the vectors $v$ that meet a list of linear inequalities, $Av \le b$. A solver such as `scipy.optimize.linprog` either returns a solution or reports why it cannot, for instance because no $v$ meets them all.

# %% [markdown] question="find_separator" points=4 core="off"
# Return any $\beta$ of shape `(D,)` that separates the data, or `None` if there is none. Every separator is accepted, at any scale, and so is any method.
#
# `X` may lack a column of ones. In the tests the classes have a clear gap between them, or clearly overlap, or are quasi-separated. Quasi-separated data have no separator, so allow for rounding if you compare a solver's result with 0.

# %% [markdown] tags=["hint"]
# Each row asks for one inequality that is linear in $\beta$. You only need some point that meets them all, so what might $c$ be?

# %% [markdown] tags=["hint"]
# A solver has no strict inequalities, and "at least 0" lets in a useless vector. <% if scaled_separator_proof %>Use part (a): if<% else %>Scale $\beta$: if<% endif %> all the margins can be made positive, how large can they be made?

# %% [markdown] tags=["hint"]
# Read `help(linprog)` after `from scipy.optimize import linprog`. Look at `A_ub` and `b_ub`, at the default of `bounds`, and at the result's `success`.

# %% tags=["answer"]
from reference import find_separator

# %% [markdown] when="demos.penguins or demos.penalised_penguins"
# Now for real data: 342 penguins of three species, measured in Antarctica (Gorman, Williams and Fraser 2014). The label is 1 for a Gentoo. Each panel uses an intercept and two measurements, standardised to mean 0 and standard deviation 1.
#
# <% if demos.penguins %>
# **Predict first.** Gentoos are large birds with long flippers and shallow bills (beaks). Will bill depth and flipper length separate them from the rest? Will bill length and body mass?
# <% endif %>

# %%
demos.penguins(find_separator)

# %% [markdown]
# <% if demos.penguins %>
# <% filter fold %>Two ordinary measurements separate hundreds of real birds, so separable data do occur in practice. The other pair fails: separability belongs to the features as much as to the labels. Your line is one of many, and a classmate's may differ.<% endfilter %>
# <% endif %>
#
# <% if ridge_fit %>
# ## Charging for large coefficients
#
# The usual safeguard is a **ridge penalty** of strength $\lambda > 0$. We minimise
#
# $$\hat R(\beta) + \frac{\lambda}{2}\,\|\beta\|^2.$$
#
# This objective is strictly convex and grows without bound in every direction. So it has exactly one minimiser on any data set, and you need not test the data first.
# <% endif %>

# %% [markdown] question="ridge_fit" points=3 core="off"
# Return that minimiser for $\lambda$ = `penalty`, with each coordinate right to within $10^{-3}$. Penalise every coordinate, the intercept included. (That keeps the code short, but it is unusual: most software leaves the intercept free.) The data may or may not be separable.
#
# <% filter fold("Which optimisers are accurate enough? Most are.") %>Use any optimiser. The tests have a few dozen rows at most, features of size about 1 that may be strongly correlated, and penalties from 0.1 to 1. There `scipy.optimize.minimize` is accurate enough with its default method (BFGS) or with L-BFGS-B, and so are Newton's method and 1,000 steps of gradient descent of size 0.1. Other methods of `minimize` can stop too early at their default tolerances.<% endfilter %>

# %% [markdown] tags=["hint"]
# Inside `ridge_fit`, define the objective as a function of `beta` alone.<% if logistic_risk %> You already have its first term.<% endif %>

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

# %% [markdown]
# <% if demos.penalised_penguins %>
# <% filter fold %>Where the classes overlap, the norm levels off near 5.3 and the band stops narrowing: the data decide how confident the model is. Where they are separable, the band narrows until it holds no birds, and it is the penalty that decides. Choose $\lambda$ with care, for example by the loss on held-out data.<% endfilter %>
# <% endif %>
#
# ## What to remember
#
# A separator's direction fixes the labels, and its length fixes the confidence. When a fit makes no mistakes on its training data, do not trust the size of its coefficients, or the solver's report. Nor is a fit safe just because the data have no separator: if the classes touch at the boundary without crossing it, the same problem occurs. A penalty on large coefficients guards against both cases. Problem 4 reaches a linear boundary by a different route, by modelling each class.
