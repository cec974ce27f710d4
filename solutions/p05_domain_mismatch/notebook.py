# %% [markdown]
# # Problem 5. Trained in one place, used in another
#
# A model learns from the patients of one hospital and is then used in another, whose patients are a different mix. Is the classifier that was best in the first place still a good choice in the second? The field that studies this question is called **domain adaptation**. Here you meet it in an example small enough to solve exactly.
#
# **By the end you can**
#
# - compute a classifier's exact risk in any population with one binary feature;
# - measure what it costs to train on the wrong population, and explain how that cost depends on *misspecification*<% if importance_weighting_proof or importance_weights %>;
# - reweight rows so that they represent another population, and say when that cannot work<% endif %>.
#
# **Time:** <%= time %>. **You need:** <% if importance_weighting_proof %>the laws of total probability and of large numbers<% else %>the law of total probability<% endif %>, and the idea of risk from Problem 1.

# %% tags=["setup"]
import numpy as np
import sympy as sp

from course_utils.demos import p05_domain_mismatch as demos

# %% [markdown]
# ## Two populations
#
# The feature $x$ and the label $y$ are each 0 or 1. We train on one population, the **source**, and use the result on another, the **target**. (The names of some questions say `sample` for the source.) One number $\varepsilon$, with $0 < \varepsilon < 1/4$, describes both:
#
# | population | $P(x = 1)$ | $P(y = 1 \mid x = 0)$ | $P(y = 1 \mid x = 1)$ |
# |---|---|---|---|
# | source, $S$ | $1 - \varepsilon$ | $\varepsilon$ | $1 - \varepsilon$ |
# | target, $T$ | $\varepsilon$ | $\varepsilon$ | $1 - \varepsilon$ |
#
# The distribution of $x$ changes, while that of $y$ given $x$ does not. This kind of mismatch is called **covariate shift**.
#
# A classifier is just its two predictions, so we write it as the pair $(f(0), f(1))$. There are four of them. We use the **0–1 loss**, which charges 1 for a mistake and 0 otherwise, so the **risk** of $f$ is $P(f(x) \ne y)$. Call it $R_S(f)$ in the source and $R_T(f)$ in the target.
#
# Imagine that we have so many rows from the source that we know $R_S$ exactly. Whatever goes wrong, too little data will not be the reason.

# %% [markdown] question="population_risk" points=3
# Return the exact risk $P(f(x) \ne y)$ as one number, for *any* population with binary $x$ and $y$, not only the two above.
#
# `f` is an integer array holding $f(0)$ and $f(1)$. `p_x1` is the number $P(x = 1)$. `p_y1_given_x` is an array holding $P(y = 1 \mid x = 0)$ and $P(y = 1 \mid x = 1)$. Any of the probabilities may be exactly 0 or 1, as an integer or a float.

# %% [markdown] tags=["hint"]
# Fix one value of $x$. The prediction there is `f[x]`. How likely is it to be wrong?

# %% [markdown] tags=["hint"]
# That gives two conditional probabilities of a mistake. The law of total probability combines them into one.

# %% tags=["answer"]
from reference import population_risk

# %% [markdown]
# <% if population_risk %>
# You can now test any claim below on numbers, by passing arrays to your function. A test at one $\varepsilon$ is not a proof, though: your answers must hold for every $\varepsilon$ between 0 and $1/4$.
# <% endif %>
#
# ## A flexible model
#
# Training picks the classifier of least source risk from some set of candidates, called the **model class**. We begin with the **flexible class**, which holds all four classifiers.

# %% [markdown] question="flexible_optimum_proof" part="a, b" full="off"
# (a) Which of the four classifiers has the least risk in the **source**? (b) Which has the least risk in the **target**?
#
# Prove both answers, and give both risks in terms of $\varepsilon$. One argument can serve for the two populations.

# %% [markdown] tags=["hint"]
# Call $P(x = 1)$ by a letter, such as $q$, and write the risk as a sum with one term for each value of $x$.

# %% [markdown] tags=["hint"]
# How small can each term be made? Say what you need to know about $q$, and where you use the range of $\varepsilon$.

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
# <% if best_in_sample %>Prove that your choice has a smaller source risk than<% else %>Find the best classifier in the **source**. Prove that it has a smaller source risk than<% endif %> each of the other three, and give that risk in terms of $\varepsilon$.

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
# <% if best_in_sample %>Make the table of joint probabilities again, from the target's row.<% else %>Make a table of the target's four joint probabilities $P(x, y)$.<% endif %>

# %% [markdown] tags=["hint"]
# Do not guess here. Work out all four target risks<% if population_risk %>, by hand or with your `population_risk` at some small $\varepsilon$<% endif %>.

# %% tags=["answer"]
from reference import best_in_target

# %% [markdown] question="target_optimum_proof" part="b" core="off" needs=["sample_optimum_proof"]
# <% if best_in_target %>Prove that your choice is best in the target<% else %>Find the best classifier in the **target**, prove that it is best<% endif %>, and give its target risk. You may reuse any step from (a) that still holds.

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
# Even the best classifier makes mistakes, since $x$ does not determine $y$. It would be unfair to blame those on the mismatch. So we measure a classifier $f$ from a class $\mathcal{F}$ by its **regret**: its target risk minus the least target risk *in the same class*,
#
# $$\text{regret}(f) = R_T(f) - \min_{g \in \mathcal{F}} R_T(g).$$
#
# In every formula question, write $\varepsilon$ as `eps`. You need not simplify.

# %% [markdown] question="flexible_regret" points=1 part="c" core=2
# Enter the regret of <% if flexible_optimum_proof or best_in_sample or sample_optimum_proof %>the classifier that you chose in (a)<% else %>the classifier that is best in the source<% endif %>, within the flexible class.

# %% [markdown] tags=["hint"]
# Part (a) supplies $f$, and part (b) supplies the minimum.

# %% [markdown] tags=["hint"]
# Both risks are taken in the target. The source's only job was to choose $f$.

# %% tags=["answer"]
from reference import flexible_regret

# %% [markdown]
# <% if flexible_regret %>
# This is what the flexible class pays for training on the wrong population. Keep it for comparison.
# <% endif %>
#
# ## A restricted model
#
# Real model classes rarely hold every function of $x$: a linear classifier, for one, cannot bend. The smallest imitation of that is the **constant class**, which holds only "always predict 0" and "always predict 1".
#
# A class is **misspecified** when it holds no classifier with the least possible risk. **Nearly every real model is misspecified**: a class that is simple enough to fit rarely holds the best classifier exactly. So this part shows the usual case.
#
# A constant ignores $x$, so its risk depends only on the population's **positive rate**, $P(y = 1)$.

# %% [markdown] question="sample_positive_rate" points=1 part="d" core=3
# Enter the positive rate $P(y = 1)$ of the **source**.

# %% [markdown] tags=["hint"]
# <% if best_in_sample %>In how many cells of your table of joint probabilities is $y = 1$?<% else %>Make a table of the source's four joint probabilities $P(x, y)$. In how many of its cells is $y = 1$?<% endif %>

# %% [markdown] tags=["hint"]
# A joint probability is $P(x)$ times $P(y \mid x)$.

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

# %% [markdown] question="target_positive_rate" points=1 part="e" core=3
# Enter the positive rate $P(y = 1)$ of the **target**.

# %% [markdown] tags=["hint"]
# Use the method of (d) on the target's row of the table.

# %% [markdown] tags=["hint"]
# To test your formula, find $P(y = 0)$ separately. The two must add up to 1.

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

# %% [markdown] when="best_constant and best_constant_in_sample and best_constant_in_target"
# You have now made the same kind of decision twice. Write it down once, for all populations.

# %% [markdown] question="best_constant" points=2 core="off"
# Return the best constant prediction as a single label, 0 or 1. <% if population_risk %>The arguments mean what they did in `population_risk`: they<% else %>`p_x1` is the number $P(x = 1)$, and `p_y1_given_x` is an array holding $P(y = 1 \mid x = 0)$ and $P(y = 1 \mid x = 1)$. They<% endif %> may describe any population, and probabilities may be exactly 0 or 1. At a tie, either label is accepted.

# %% [markdown] tags=["hint"]
# Repeat your steps in (d), with the arguments in place of the table's entries.

# %% [markdown] tags=["hint"]
# Or let your `population_risk` do the work. How is a constant written as a pair?

# %% tags=["answer"]
from reference import best_constant

# %% [markdown] when="best_constant"
# That function is a whole training algorithm: a population goes in, and the best member of a class comes out.

# %% [markdown] question="constant_regret" points=2 part="f" core="off"
# Enter the regret of <% if best_constant_in_sample %>the constant that you chose in (d)<% else %>the constant that is best in the source<% endif %>, within the constant class.

# %% [markdown] tags=["hint"]
# Part (d) supplies $f$, and part (e) supplies the minimum. Take both risks in the target.

# %% [markdown] tags=["hint"]
# A regret is never negative and never above 1. Test your formula near both ends of the range of $\varepsilon$.

# %% tags=["answer"]
from reference import constant_regret

# %% [markdown] question="constant_regret_steps" points=5 part="f" full="practice"
# <% if constant_regret %>Have the algebra of that regret checked, line by line.<% else %>From the two positive rates, decide which constant is best in each population. Then derive the regret of the source's choice, within the constant class.<% endif %> `R_trained` is the target risk of the constant that is best in the source, and `R_best` is the least target risk of any constant.

# %% [markdown] tags=["hint"]
# A constant's risk is the probability of the other label. Take both risks in the target.

# %% [markdown] tags=["hint"]
# At the end, look for a way to factorise.

# %% tags=["answer"]
from reference import constant_regret_steps

# %% [markdown] when="(constant_regret or constant_regret_steps) and not constant_regret_derivation"
# Before you go on, let $\varepsilon$ tend to 0 in your result. How often is the trained constant then right in each population?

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
#
# <% if demos.regrets %>
# The explorer trains both classes on the source with your functions, and measures their regrets in the target. It draws your formulas from (c) and (f) as lines. Once they agree with the measurements, it shows those too.
#
# **Predict first.** As $\varepsilon$ shrinks, $x$ tells us more about $y$, but the two populations move further apart. For each class, will the regret rise, fall or stay level?
# <% endif %>

# %%
demos.regrets(population_risk, best_constant, flexible_regret, constant_regret)

# %% [markdown]
# <% if demos.regrets %>
# <% filter fold %>On the left, training sees only the plain bars, while the user's risks are the striped ones. On the right, the more the populations differ, the more it matters which class you chose.<% endfilter %>
# <% endif %>
#
# <% if demos.risk_lines %>
# <% if demos.regrets %>Our two populations are very symmetric, so let us try others.<% else %>You have compared the two classes on one pair of populations. Now compare them on any pair.<% endif %> In the next explorer you set $P(y \mid x)$ freely, and it draws each classifier's risk against $P(x = 1)$. Moving along the horizontal axis changes only the distribution of $x$, so any two positions are a source and a target under covariate shift.
#
# **Predict first.** Which pairs of lines will cross? Can you set the sliders so that the lowest of all four lines is a different one on the left and on the right? Can you do so for the lower of the two dashed constants?
# <% endif %>

# %%
demos.risk_lines(population_risk)

# %% [markdown] when="demos.risk_lines"
# <% filter fold %>Each line is straight, because a risk is a weighted average of two errors and only the weights are moving. A class suffers regret when its lowest line at the source's position is not its lowest at the target's.<% endfilter %>

# %% [markdown] question="regret_and_model_class" part="g"
# Parts (c) and (f) used the same populations and the same loss. Only the model class differed: one was misspecified, and the other was not. Explain both results, in terms that apply beyond this example.
#
# 1. Under covariate shift, when can the distribution of $x$ affect which classifier of a class is best, and when can it not? Why?
# 2. Your argument needs an assumption about the source's distribution of $x$. State it.
# 3. Does a small regret mean that the risk is about the same in both populations? Give a reason or an example.

# %% [markdown] tags=["hint"]
# Write the risk as a sum over $x$. In each class, can you change one term without changing the other?

# %% [markdown] tags=["hint"]
# What would training learn about $f(0)$ from a source in which $x = 0$ never occurs?

# %% [markdown] tags=["hint"] when="demos.risk_lines"
# For the last question, look at the slopes of the lines in the explorer.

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

# %% [markdown]
# So "is this shift harmful?" is a question about the model as well as the data. Now take the lesson to a setting where it matters.

# %% [markdown] question="rare_disease_detector" part="h" core=6
# A team trains a disease detector on scans from the general public, of whom one in a thousand is ill. They minimise the average 0–1 loss over a misspecified class, one too simple to suit every kind of scan, and report 99.9% accuracy. The detector is then installed in a specialist clinic. Patients are sent there because their scans look suspicious, and most of them are ill.
#
# In a short paragraph, explain what may go wrong and why training did not prevent it, drawing on your results above. Suggest one thing that the team should have done.

# %% [markdown] tags=["hint"]
# What is the simplest detector that would achieve the reported accuracy?

# %% [markdown] tags=["hint"]
# At most how much can all the ill people together add to the training risk? And to the clinic's?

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
# `x` is an integer array of 0s and 1s of shape `(N,)`. One of the two values may be absent from it. `source_p_x1` is $P(x = 1)$ in the population that the rows came from, and lies from $10^{-11}$ to $1 - 10^{-11}$. Use it as given: do not estimate it from `x`. `target_p_x1` is $P(x = 1)$ in the target. It may equal `source_p_x1`, or be exactly 0 or 1. At least one row will deserve a positive weight.

# %% [markdown] tags=["hint"]
# There are only two different weights: one for the rows with $x = 0$, and one for the rows with $x = 1$.

# %% [markdown] tags=["hint"]
# Imagine 100 rows with exactly the source's proportions. What share of the total weight should the rows with $x = 1$ carry?

# %% tags=["answer"]
from reference import importance_weights

# %% [markdown]
# <% if importance_weighting_proof %>
# Training on the weighted average aims at the target's risk instead of the source's. The price is noise: when a few rows carry most of the weight, the estimate rests on those few.
# <% endif %>
#
# <% if demos.hospitals %>
# ## Four real hospitals
#
# The heart disease data (Janosi, Steinbrunn, Pfisterer and Detrano 1989) come from hospitals in Cleveland, Hungary, Long Beach and Switzerland. Let $y = 1$ mean heart disease, and $x = 1$ mean that exercise brought on angina (chest pain). We use the 865 of 920 patients whose $x$ was recorded. The share with $x = 1$ is 33% in Cleveland, 30% in Hungary, 65% in Long Beach and 44% in Switzerland.
#
# The explorer takes one hospital as the source, and uses your weights to estimate a classifier's error rate at each of the others. Here we do have the targets' labels, so we can see how good the estimates are.
#
# **Predict first.** In Cleveland the classifier "nobody is ill", $(0, 0)$, is wrong for 46% of the patients. Will the weighted estimate for Long Beach be higher or lower? The left panel shows $P(y = 1 \mid x)$ at each hospital. What would it look like if covariate shift were the only difference between the hospitals?
# <% endif %>

# %%
demos.hospitals(importance_weights)

# %% [markdown]
# <% if demos.hospitals %>
# <% filter fold %>The weights move Cleveland's 0.46 up to 0.61 for Long Beach. That is the right direction, and enough to warn us that this classifier is worse than a coin there, but the actual error rate is 0.78. For Switzerland they predict 0.51, and the truth is 0.93.
#
# The left panel shows why. **These hospitals differ in $P(y \mid x)$ too, so this is not pure covariate shift.** Among patients without angina, 31% are ill in Cleveland and 90% in Switzerland. No weights that depend on $x$ alone can repair that, and we needed the target's labels to find it out.<% endfilter %>
# <% endif %>
#
# <% if importance_weighting_proof %>
# **A different shift needs a different repair.** Under **label shift**, $P(y)$ changes while $P(x \mid y)$ stays fixed, and the usual correction adjusts the model's $P(y \mid x)$ to the new positive rate. A change in the positive rate is not enough to justify it, since covariate shift can cause one too. The two populations of (a) to (f) differ by covariate shift, so that correction does not apply to them: it would spoil probabilities that were already right.
# <% endif %>
#
# ## What to remember
#
# A risk belongs to a classifier *and* a population. Before you move a model, ask what has shifted, and what that shift can do to a misspecified model, as yours almost surely is.<% if importance_weighting_proof %> Reweighting corrects for a different mix of $x$, but not for a change in what $x$ means.<% endif %>
