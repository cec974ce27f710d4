# %% [markdown]
# # Problem 5. Trained in one place, used in another
#
# A model learns in one hospital and is used in another, with a different mix of patients. Is it still a good choice? The field that asks this is **domain adaptation**. Here you meet it in an example small enough to solve exactly.
#
# **By the end you can** measure the cost of training on the wrong population, and explain how it depends on the model.
#
# **Time:** <%= time %>. **You need:** basic probability, and risk from Problem 1.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p05_domain_mismatch as demos

# %% [markdown]
# ## Two populations
#
# The feature $x$ and the label $y$ are each 0 or 1. We train on one population, the **source** (`sample` in some names), and predict for another, the **target**. One number $\varepsilon$, with $0 < \varepsilon < 1/4$, describes both:
#
# | population | $P(x=1)$ | $P(y=1\mid x=0)$ | $P(y=1\mid x=1)$ |
# |---|---|---|---|
# | source, $S$ | $1 - \varepsilon$ | $\varepsilon$ | $1 - \varepsilon$ |
# | target, $T$ | $\varepsilon$ | $\varepsilon$ | $1 - \varepsilon$ |
#
# The distribution of $x$ changes, but not that of $y$ given $x$. This is **covariate shift**.
#
# A classifier is a pair of predictions, $(f(0), f(1))$. The **0–1 loss** charges 1 for a mistake and 0 otherwise, so the **risk** of $f$ is $P(f(x) \ne y)$, written $R_S(f)$ in the source and $R_T(f)$ in the target. Data are plentiful, so we know $R_S$ exactly: whatever goes wrong, too little data will not be the reason.

# %% [markdown] question="population_risk" points=3
# Return the exact risk of the pair `f`, an integer array, in *any* population. `p_x1` is $P(x = 1)$, and the array `p_y1_given_x` holds $P(y = 1 \mid x)$ at $x = 0$ and $x = 1$. Probabilities may be exactly 0 or 1, even as integers.

# %% [markdown] tags=["hint"]
# Fix one value of $x$. How often is `f[x]` wrong there?

# %% [markdown] tags=["hint"]
# The law of total probability combines the two cases.

# %% tags=["answer"]
from reference import population_risk

# %% [markdown]
# ## A flexible model
#
# Training picks the classifier of least source risk from a set of candidates, the **model class**. The **flexible class** holds all four classifiers.

# %% [markdown] question="flexible_optimum_proof" part="a, b" full="off"
# Which classifier has the least risk (a) in the **source**, and (b) in the **target**? Prove both answers for every $\varepsilon$ in the range, and give both risks.

# %% [markdown] tags=["hint"]
# For any $P(x = 1)$, write the risk as a sum over $x$.

# %% [markdown] tags=["hint"]
# How small can each term be made?

# %% [markdown] tags=["answer"]
# In a population with $P(x = 1) = q$, the law of total probability gives the risk
#
# $$(1 - q)\, P(y \ne f(0) \mid x = 0) + q\, P(y \ne f(1) \mid x = 1).$$
#
# Each conditional probability is $\varepsilon$ where $f(x) = x$, and $1 - \varepsilon$ otherwise. The first is smaller, because $\varepsilon < 1/4$. So whenever $0 < q < 1$, the pair $(0, 1)$ is the only minimiser, and its risk is $(1 - q)\,\varepsilon + q\,\varepsilon = \varepsilon$.
#
# The source has $q = 1 - \varepsilon$ and the target has $q = \varepsilon$. Hence $(0, 1)$ is best in both, with risk $\varepsilon$ in both.

# %% [markdown] tags=["rubric"]
# - (1) Writes a risk as a weighted sum of the conditional errors, or as a sum of joint probabilities.
# - (2) Shows that (0, 1) beats the other three in the source, using the range of ε.
# - (2) Shows the same in the target, by one argument for all weights or by a second calculation.
# - (1) Finds that both risks are ε.

# %% [markdown] question="best_in_sample" points=1 part="a" core="off"
# Which classifier has the least risk in the **source**? Answer with one of the pairs `(0, 0)`, `(0, 1)`, `(1, 0)` and `(1, 1)`.

# %% [markdown] tags=["hint"]
# Make a table of the source's four joint probabilities $P(x, y)$.

# %% [markdown] tags=["hint"]
# Each classifier is wrong in exactly two cells of that table.

# %% tags=["answer"]
from reference import best_in_sample

# %% [markdown] question="sample_optimum_proof" part="a" core="off"
# Prove that one classifier has a smaller risk in the **source** than each of the other three, for every $\varepsilon$ in the range. Give that risk in terms of $\varepsilon$.

# %% [markdown] tags=["hint"]
# Write $R_S(f)$ as a sum with one term for each value of $x$.

# %% [markdown] tags=["hint"]
# You can compare four totals, or see how small each term can be made. Either way, say where you use the range of $\varepsilon$.

# %% [markdown] tags=["answer"]
# Let $e_x(f) = P(y \ne f(x) \mid x)$ be the chance of a mistake at $x$. By the law of total probability,
#
# $$R_S(f) = \varepsilon\, e_0(f) + (1 - \varepsilon)\, e_1(f).$$
#
# At $x = 0$, predicting 0 gives $e_0 = \varepsilon$ and predicting 1 gives $e_0 = 1 - \varepsilon$. At $x = 1$, predicting 1 gives $e_1 = \varepsilon$ and predicting 0 gives $e_1 = 1 - \varepsilon$.
#
# Since $\varepsilon < 1/4$, we have $\varepsilon < 1 - \varepsilon$. So the pair $(0, 1)$, that is $f(x) = x$, makes both terms as small as possible at once. Any other pair raises at least one term, and both weights are positive, so its risk is strictly greater. The least risk is
#
# $$R_S = \varepsilon \cdot \varepsilon + (1 - \varepsilon)\,\varepsilon = \varepsilon.$$

# %% [markdown] tags=["rubric"]
# - (1) Writes the source risk as a weighted sum of the conditional errors, or as a sum of joint probabilities.
# - (1) Shows that (0, 1) beats the other three, at each x or by comparing all four risks, using the range of ε.
# - (1) Finds that its risk is ε.

# %% [markdown] when="(best_in_sample or sample_optimum_proof) and (best_in_target or target_optimum_proof)"
# That is the classifier that training delivers. To judge it, we need to know what we would have picked with data from the right population.

# %% [markdown] question="best_in_target" points=1 part="b" core="off"
# Which classifier has the least risk in the **target**? Answer with one of the pairs `(0, 0)`, `(0, 1)`, `(1, 0)` and `(1, 1)`.

# %% [markdown] tags=["hint"]
# Make a table of the target's four joint probabilities $P(x, y)$.

# %% [markdown] tags=["hint"]
# Do not guess here. Work out all four target risks.

# %% tags=["answer"]
from reference import best_in_target

# %% [markdown] question="target_optimum_proof" part="b" core="off" needs=["sample_optimum_proof"]
# Prove which classifier is best in the **target**, and give its target risk. You may reuse any step from (a) that still holds.

# %% [markdown] tags=["hint"]
# Write $R_T(f)$ as a sum over $x$, and put it beside your $R_S(f)$.

# %% [markdown] tags=["hint"]
# Go through your proof of (a) line by line. Which lines use the distribution of $x$, and what do they need from it?

# %% [markdown] tags=["answer"]
# The conditional errors $e_0(f)$ and $e_1(f)$ depend only on $P(y \mid x)$, so they are those of (a). Only the weights change:
#
# $$R_T(f) = (1 - \varepsilon)\, e_0(f) + \varepsilon\, e_1(f).$$
#
# The argument in (a) needed nothing from the weights except that they are positive, and they still are. So $(0, 1)$ is again the only minimiser, and its risk is $(1 - \varepsilon)\,\varepsilon + \varepsilon \cdot \varepsilon = \varepsilon$.

# %% [markdown] tags=["rubric"]
# - (1) Shows that (0, 1) is best, because the conditional errors are unchanged or by comparing all four target risks.
# - (1) Finds that its target risk is ε.

# %% [markdown]
# Even the best classifier makes mistakes, and it would be unfair to blame those on the mismatch. So the **regret** of $f$ counts only its excess risk over the best *in its own class* $\mathcal{F}$:
#
# $$\text{regret}(f) = R_T(f) - \min_{g \in \mathcal{F}} R_T(g).$$
#
# In formulas, write $\varepsilon$ as `eps`. You need not simplify.

# %% [markdown] question="flexible_regret" points=1 part="c" core=2
# Enter the regret of the source's best classifier, within the flexible class.

# %% [markdown] tags=["hint"]
# Which classifier is best in each population?

# %% [markdown] tags=["hint"]
# Take both risks in the target.

# %% tags=["answer"]
from reference import flexible_regret

# %% [markdown]
# ## A restricted model
#
# A class is **misspecified** when it holds no classifier with the least possible risk. **Nearly every real model is misspecified**: a linear classifier, for one, cannot bend. The smallest example is the **constant class**, which holds only "always predict 0" and "always predict 1".
#
# A constant ignores $x$, so its risk depends only on the **positive rate**, $P(y = 1)$.

# %% [markdown] question="sample_positive_rate" points=1 part="d" core=2
# Enter the positive rate of the **source**.

# %% [markdown] tags=["hint"]
# Make a table of the four joint probabilities $P(x, y)$.

# %% [markdown] tags=["hint"]
# Each is $P(x)$ times $P(y \mid x)$.

# %% tags=["answer"]
from reference import sample_positive_rate

# %% [markdown] question="best_constant_in_sample" points=1 part="d" core="off"
# Which constant prediction has the least risk in the **source**? Answer `0` or `1`.

# %% [markdown] tags=["hint"]
# For each constant, which value of $y$ makes it wrong?

# %% [markdown] tags=["hint"]
# Write both risks in terms of the positive rate, and compare them for $0 < \varepsilon < 1/4$.

# %% tags=["answer"]
from reference import best_constant_in_sample

# %% [markdown] when="best_constant_in_sample"
# That is what training delivers from this class. As before, we compare it with the best choice for the target.

# %% [markdown] question="target_positive_rate" points=1 part="e" core=2
# Enter the positive rate of the **target**.

# %% [markdown] tags=["hint"]
# Sum over $x$, using the target's row.

# %% [markdown] tags=["hint"]
# Check that both labels' probabilities add up to 1.

# %% tags=["answer"]
from reference import target_positive_rate

# %% [markdown] question="best_constant_in_target" points=1 part="e" core="off"
# Which constant prediction has the least risk in the **target**? Answer `0` or `1`.

# %% [markdown] tags=["hint"]
# Write each constant's target risk in terms of the target's positive rate.

# %% [markdown] tags=["hint"]
# Try a small $\varepsilon$ first. Then check whether the order of the two risks can change before $\varepsilon$ reaches $1/4$.

# %% tags=["answer"]
from reference import best_constant_in_target

# %% [markdown] question="best_constants" points=2 part="d, e" full="off"
# Which constant has the least risk (d) in the **source**, and (e) in the **target**? Answer `(0, 0)`, `(0, 1)`, `(1, 0)` or `(1, 1)`, with the source's label first.

# %% [markdown] tags=["hint"]
# Which label makes each constant wrong?

# %% [markdown] tags=["hint"]
# Compare each positive rate with one half.

# %% tags=["answer"]
from reference import best_constants

# %% [markdown] when="best_constant and best_constant_in_sample and best_constant_in_target"
# You have now made the same kind of decision twice. Write it down once, for all populations.

# %% [markdown] question="best_constant" points=2 core="off"
# Return the best constant prediction in *any* population, as a single label, 0 or 1. `p_x1` is $P(x = 1)$, and the array `p_y1_given_x` holds $P(y = 1 \mid x)$ at $x = 0$ and $x = 1$. Probabilities may be exactly 0 or 1, even as integers. At a tie, either label is accepted.

# %% [markdown] tags=["hint"]
# Find the positive rate, with the arguments in place of the table's entries.

# %% [markdown] tags=["hint"]
# A constant's risk is the probability of the other label.

# %% [markdown] tags=["hint"]
# Or let your `population_risk` do the work. How is a constant written as a pair?

# %% tags=["answer"]
from reference import best_constant

# %% [markdown] when="best_constant"
# That function is a whole training algorithm: a population goes in, and the best member of a class comes out.

# %% [markdown] question="constant_regret" points=2 part="f" core="off"
# Enter the regret of the source's best constant, within the constant class.

# %% [markdown] tags=["hint"]
# Which constant is best in each population? Take both risks in the target.

# %% [markdown] tags=["hint"]
# A regret is never negative and never above 1. Test your formula near both ends of the range of $\varepsilon$.

# %% tags=["answer"]
from reference import constant_regret

# %% [markdown] question="constant_regret_steps" points=5 part="f" full="practice"
# Derive the regret of the source's best constant, within the constant class. `R_trained` is its target risk, and `R_best` is the least target risk of any constant.

# %% [markdown] tags=["hint"]
# A constant's risk is the probability of the other label.

# %% [markdown] tags=["hint"]
# Write both risks in `eps`, then collect terms.

# %% tags=["answer"]
from reference import constant_regret_steps

# %% [markdown] when="(constant_regret or constant_regret_steps) and not constant_regret_derivation"
# Let $\varepsilon$ tend to 0. How often is the trained constant then right in each population?

# %% [markdown] question="constant_regret_derivation" part="f" core="off"
# Show your working for (d), (e) and (f): justify both constants for every $\varepsilon$ in the range, and derive the regret. Then find its limit as $\varepsilon \to 0$, and say in a sentence what that limit means.

# %% [markdown] tags=["hint"]
# To compare two risks for every $\varepsilon$, subtract one from the other and try to factorise.

# %% [markdown] tags=["hint"]
# Describe the two populations in words when $\varepsilon$ is tiny. How often is the trained constant right in each?

# %% [markdown] tags=["answer"]
# Always predicting 0 has risk $P(y = 1)$, and always predicting 1 has risk $P(y = 0)$, so the more common label wins. Summing over $x$ gives
#
# $$P_S(y = 1) = \varepsilon^2 + (1 - \varepsilon)^2, \qquad P_T(y = 1) = 2\varepsilon(1 - \varepsilon).$$
#
# These add up to 1, so each is the other population's $P(y = 0)$. Their difference is
#
# $$\varepsilon^2 + (1 - \varepsilon)^2 - 2\varepsilon(1 - \varepsilon) = (1 - 2\varepsilon)^2 > 0.$$
#
# Hence the best constant is 1 in the source and 0 in the target. The regret of the source's choice is
#
# $$P_T(y = 0) - P_T(y = 1) = (1 - 2\varepsilon)^2 = 1 - 4\varepsilon + 4\varepsilon^2.$$
#
# As $\varepsilon \to 0$ this tends to 1, the worst possible: the trained constant is almost always right in the source and almost always wrong in the target, where the other constant is almost always right.

# %% [markdown] tags=["rubric"]
# - (1) Derives both positive rates, and shows for the whole range that the best constants are 1 and 0.
# - (1) Subtracts two target risks to reach (1 − 2ε)², in any form. Target risk minus source risk has the same value here, but is not the regret.
# - (1) Gives the limit 1, and explains that the trained constant is then nearly always wrong in the target.

# %% [markdown] when="demos.risk_lines"
# ## The two model classes side by side

# %% [markdown] when="demos.regrets"
# The explorer trains both classes on the source with your functions, and measures their regrets in the target. It draws your formulas from (c) and (f) as lines. Once they agree with the measurements, it shows those too.
#
# **Predict first.** As $\varepsilon$ shrinks, $x$ tells us more about $y$, but the two populations move further apart. For each class, will the regret rise, fall or stay level?

# %%
demos.regrets(population_risk, best_constant, flexible_regret, constant_regret)

# %% [markdown] when="demos.regrets" fold=true
# On the left, training sees only the plain bars, while the user's risks are the striped ones. On the right, the more the populations differ, the more it matters which class you chose.

# %% [markdown] when="demos.risk_lines"
# In this explorer you set $P(y \mid x)$, and see each classifier's risk against $P(x = 1)$. Any two horizontal positions are a source and a target under covariate shift.
#
# **Predict first.** Can the lowest line be a different one on the left and on the right? What about the lower of the two dashed constants?

# %%
demos.risk_lines(population_risk)

# %% [markdown] when="demos.risk_lines" fold=true
# A class suffers regret when its lowest line at the source is not its lowest at the target.

# %% [markdown] question="regret_and_model_class" part="g"
# Explain the regrets of the flexible and the constant class, in terms that apply beyond this example.
#
# 1. Under covariate shift, when can the distribution of $x$ change which classifier of a class is best, and when not? Why?
# 2. What must you assume about the source's distribution of $x$?
# 3. Does a small regret mean similar risks in both populations? Give a reason or an example.

# %% [markdown] tags=["hint"]
# The risk is a sum over $x$. In each class, can you change one term without the other?

# %% [markdown] tags=["hint"]
# What if $x = 0$ never occurred in the source?

# %% [markdown] tags=["hint"] when="demos.risk_lines"
# Look at the slopes in the explorer.

# %% [markdown] tags=["answer"]
# **1.** The risk is $\sum_x P(x)\, e_x(f)$, where the conditional error $e_x(f)$ depends on $P(y \mid x)$ and $f(x)$, but not on $P(x)$. If the class holds a classifier that is optimal at every $x$, that classifier minimises all the terms at once, and so minimises the sum under any weights. The flexible class holds one, and its regret is 0.
#
# A class that holds no such classifier is *misspecified*. Each of its members is needlessly wrong somewhere, so training must trade errors at one $x$ against errors at another, and it does so by the source's weights. The constant 1 gives up $x = 0$, which is rare in the source but makes up most of the target.
#
# **2.** The source must cover the target: every $x$ that can occur in the target needs positive probability in the source. Otherwise the source risk does not depend on the prediction at that $x$, and training has no reason to get it right.
#
# **3.** No. Regret compares two classifiers in one population, not one classifier in two. Let $P(y = 1 \mid x)$ be $0.4$ at $x = 0$ and $1$ at $x = 1$. Then $(0, 1)$ is best everywhere and has no regret, yet its risk rises from $0.04$ to $0.36$ as $P(x = 1)$ falls from $0.9$ to $0.1$. The two risks agreed in (a) and (b) only because the label was equally noisy at both values of $x$.

# %% [markdown] tags=["rubric"]
# - (2) Explains that a class which can be optimal at each x minimises every term at once, so the weights P(x) do not matter.
# - (2) Explains that a misspecified class trades errors between values of x by the source's weights, which may not suit the target.
# - (1) Requires every x that occurs in the target to have positive probability in the source.
# - (1) Says that the risks may differ even when the regret is 0, with a reason or an example.

# %% [markdown] question="rare_disease_detector" part="h" core=6
# A team trains a disease detector on scans of the public, of whom one in a thousand is ill. They minimise the average 0–1 loss over a misspecified class, and report 99.9% accuracy. It is then used in a clinic for patients with suspicious scans, most of whom are ill.
#
# In a short paragraph, use your results to explain what may go wrong and why training did not prevent it. Suggest one remedy.

# %% [markdown] tags=["hint"]
# What is the simplest detector with that accuracy?

# %% [markdown] tags=["hint"]
# How much can the ill add to each population's risk?

# %% [markdown] tags=["answer"]
# Missing every ill person adds only $0.001$ to the training risk, so the average loss barely penalises it: "nobody is ill" already has 99.9% accuracy. A misspecified class cannot suit every scan. It will therefore give up the rare, suspicious ones to gain a little on the common ones, just as the constant in (d) gave up $x = 0$. In the clinic those scans are the usual case. The detector may then miss most of the ill patients, and be wrong most of the time, although the meaning of a scan has not changed. This is the regret of (f), and more data from the same source would not remove it.
#
# The team should have measured the error among the ill separately, or tested on patients like the clinic's. They could then have trained with more weight on such patients, with a higher cost for a miss, or with a richer class.

# %% [markdown] tags=["rubric"]
# - (1) Explains that the average loss barely penalises missing a rare disease, so the reported accuracy says little.
# - (1) Concludes that the detector can fail badly where the disease is common, and links this to the misspecified class or to (f).
# - (1) Gives a sound remedy, such as testing on the target, reporting errors by class, reweighting, a cost for misses or a richer class.

# %% [markdown] when="importance_weighting_proof or importance_weights"
# ## Making the source's rows represent the target
#
# Labels are expensive, but features are often cheap. Suppose that we have labelled rows from the source, and know only the distribution of $x$ in the target. Can we still estimate a classifier's target risk?
#
# The idea is to let some rows count for more than others. Give row $n$ an **importance weight** $w_n = w(x_n)$, and replace the plain average of the losses $L_n$ by
#
# $$\frac{\sum_n w_n L_n}{\sum_n w_n}.$$

# %% [markdown] question="importance_weighting_proof" core="off"
# Write $P_S(x)$ and $P_T(x)$ for the two distributions of $x$, and $\mathbb{E}_S$ and $\mathbb{E}_T$ for expectations in the two populations. Assume covariate shift, with $P_S(x) > 0$ for both values of $x$. Find a function $w(x)$ such that
#
# $$\mathbb{E}_S[w(x)\, h(x, y)] = \mathbb{E}_T[h(x, y)]$$
#
# for every function $h$, and prove it. Point out where you use covariate shift. Deduce that the weighted average above tends to $R_T(f)$ as the number of independent rows grows, when $L_n$ is the loss of a fixed classifier $f$ on row $n$.

# %% [markdown] tags=["hint"]
# Write each side as a sum over $x$ and $y$, with the joint probability split into two factors. What must $w(x)$ do to make the terms match?

# %% [markdown] tags=["hint"]
# Divide the top and the bottom of the weighted average by the number of rows. Each is then a plain average. Which $h$ belongs to each?

# %% [markdown] tags=["answer"]
# Take $w(x) = P_T(x) / P_S(x)$, which is defined because $P_S(x) > 0$. Then
#
# $$\mathbb{E}_S[w(x)\, h(x, y)] = \sum_{x, y} P_S(x)\, P_S(y \mid x)\, \frac{P_T(x)}{P_S(x)}\, h(x, y) = \sum_{x, y} P_T(x)\, P_S(y \mid x)\, h(x, y).$$
#
# Covariate shift says that $P_S(y \mid x) = P_T(y \mid x)$, so the last sum is $\mathbb{E}_T[h(x, y)]$.
#
# Now apply the law of large numbers to $N$ rows. With $h$ the loss of $f$, the average $\frac{1}{N}\sum_n w_n L_n$ tends to $R_T(f)$. With $h = 1$, the average $\frac{1}{N}\sum_n w_n$ tends to 1. So their ratio tends to $R_T(f)$.

# %% [markdown] tags=["rubric"]
# - (1) Takes w(x) to be the target's probability of x divided by the source's.
# - (1) Proves the identity, and shows where the shared P(y | x) is used.
# - (1) Applies the law of large numbers to both the numerator and the denominator.

# %% [markdown] when="importance_weighting_proof"
# No target label appears in the weights. Notice too that multiplying them all by one positive number leaves the weighted average unchanged.

# %% [markdown] question="importance_weights" points=3 core="off" needs=["importance_weighting_proof"]
# Return the importance weight of each row, with shape `(N,)`. Any positive multiple of the right weights is accepted, so you may normalise them or not.
#
# `x` is an integer array of 0s and 1s of shape `(N,)`, in which one of the two values may be absent. `source_p_x1` is $P(x = 1)$ in the source, strictly between 0 and 1. Use it as given: do not estimate it from `x`. `target_p_x1` is $P(x = 1)$ in the target, and may be exactly 0 or 1. At least one row will deserve a positive weight.

# %% [markdown] tags=["hint"]
# There are only two different weights: one for the rows with $x = 0$, and one for the rows with $x = 1$.

# %% [markdown] tags=["hint"]
# Imagine 100 rows with exactly the source's proportions. What share of the total weight should the rows with $x = 1$ carry?

# %% tags=["answer"]
from reference import importance_weights

# %% [markdown] when="importance_weighting_proof"
# Training on the weighted average aims at the target's risk instead of the source's. The price is noise: when a few rows carry most of the weight, the estimate rests on those few.

# %% [markdown] when="demos.hospitals"
# ## Four real hospitals
#
# The heart disease data (Janosi, Steinbrunn, Pfisterer and Detrano 1989) come from hospitals in Cleveland, Hungary, Long Beach and Switzerland. Let $y = 1$ mean heart disease, and $x = 1$ mean that exercise brought on angina (chest pain). We use the 865 of 920 patients whose $x$ was recorded. The share with $x = 1$ is 33% in Cleveland, 30% in Hungary, 65% in Long Beach and 44% in Switzerland.
#
# The explorer takes one hospital as the source, and uses your weights to estimate a classifier's error rate at each of the others. Here we do have the targets' labels, so we can see how good the estimates are.
#
# **Predict first.** In Cleveland the classifier "nobody is ill", $(0, 0)$, is wrong for 46% of the patients. Will the weighted estimate for Long Beach be higher or lower? The left panel shows $P(y = 1 \mid x)$ at each hospital. What would it look like if covariate shift were the only difference between the hospitals?

# %%
demos.hospitals(importance_weights)

# %% [markdown] when="demos.hospitals" fold=true
# The weights move Cleveland's 0.46 up to 0.61 for Long Beach. That is the right direction, and enough to warn us that this classifier is worse than a coin there, but the actual error rate is 0.78. For Switzerland they predict 0.51, and the truth is 0.93.
#
# The left panel shows why. **These hospitals differ in $P(y \mid x)$ too, so this is not pure covariate shift.** Among patients without angina, 31% are ill in Cleveland and 90% in Switzerland. No weights that depend on $x$ alone can repair that, and we needed the target's labels to find it out.

# %% [markdown] when="importance_weighting_proof"
# **A different shift needs a different repair.** Reweighting corrects for a different mix of $x$, but not for a change in what $x$ means. Under **label shift**, $P(y)$ changes while $P(x \mid y)$ stays fixed, and the usual correction adjusts the model's $P(y \mid x)$ to the new positive rate. A change in the positive rate is not enough to justify it, since covariate shift can cause one too. The two populations of (a) to (f) differ by covariate shift, so that correction does not apply to them: it would spoil probabilities that were already right.

# %% [markdown]
# ## What to remember
#
# A risk belongs to a classifier *and* a population. Before you move a model, ask what has shifted, and remember that it is probably misspecified.
