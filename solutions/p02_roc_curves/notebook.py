# %% [markdown]
# # Problem 2. ROC curves: every threshold at once
#
# A screening clinic wants to miss nobody, while a surgeon wants no false alarms. They may use the very same model with different thresholds. An ROC curve shows what a model can do at *every* threshold.
#
# **By the end you can** compute an ROC curve, derive the curve of pure noise, and get the best out of models that look unpromising.
#
# **Time:** <%= time %>. **You need:** conditional probability, NumPy and Matplotlib.

# %% tags=["setup"]
import matplotlib.pyplot as plt
import numpy as np

from course_utils.demos import p02_roc_curves as demos

# %% [markdown]
# ## From scores to a curve
#
# A case is a **positive** if $y = 1$ and a **negative** if $y = 0$. A model gives it a real **score** $s$. At **threshold** $t$ we predict $\hat y = 1$ when $s > t$, and otherwise 0. The **confusion matrix** counts the outcomes:
#
# | Counts | truth $y = 0$ | truth $y = 1$ |
# |---|---|---|
# | predict 0 | true negatives, TN | false negatives, FN |
# | predict 1 | false positives, FP | true positives, TP |
#
# The **false positive rate** and **true positive rate** are
#
# $$\mathrm{FPR} = P(\hat y = 1 \mid y = 0), \qquad \mathrm{TPR} = P(\hat y = 1 \mid y = 1).$$
#
# On a sample they are shares of one column: FP/(FP + TN) and TP/(TP + FN). For example, let three negatives score 1, 2 and 5, and two positives 3 and 6. At $t = 4$ we predict 1 for the scores 5 and 6, so the FPR is 1/3 and the TPR is 1/2.
#
# Each threshold gives one point, with FPR across and TPR up. The **ROC curve** (*receiver operating characteristic*) joins the points of all thresholds, in order, by straight lines. The **diagonal** runs from $(0, 0)$ to $(1, 1)$.
#
# The **area under the curve**, or **AUC**, is the usual summary. It is also the chance that a random positive outscores a random negative, with a tie counted as half.

# %% [markdown] question="roc_points" points=4
# Return a sample's ROC curve as two sequences, `(fpr, tpr)`, with $(0, 0)$ and $(1, 1)$ included. List the points in order, from either end. Repeated points, and those inside a straight stretch, are optional.
#
# `scores` and `y` have shape `(N,)`, and both classes appear. Scores are unsorted, and may be integers, negative, close together or **equal**, even all of them. Cases with equal scores always get the same prediction.

# %% [markdown] tags=["hint"]
# There are infinitely many thresholds, but few classifiers. As $t$ slides down, when does any prediction change?

# %% [markdown] tags=["hint"]
# `np.unique` gives the distinct scores, sorted. `scores[y == 0]` gives those of the negatives.

# %% [markdown] tags=["hint"]
# Does any of your thresholds predict 1 for the lowest score?

# %% tags=["answer"]
from reference import roc_points

# %% [markdown] when="demos.threshold"
# **Predict first.** The explorer (the interactive figure below) shows one threshold as a dot on your curve. When you raise it, which way does the dot travel? What does a wider gap between the classes do?

# %%
demos.threshold(roc_points)

# %% [markdown] when="demos.threshold" fold=true
# The dot travels down and left: fewer false alarms, paid for with more misses. A wider gap moves the whole curve towards the ideal, $(0, 1)$.

# %% [markdown] question="roc_auc" points=2 core="off"
# Return the AUC: the area between a curve and the FPR axis, as one number. The arrays `fpr` and `tpr` give the points in order from $(0, 0)$ to $(1, 1)$, and neighbours are joined by straight lines. (The notebook puts your own curves in this order before it passes them in.)
#
# The points may be unevenly spaced or repeated, steps may be vertical, and the curve may lie on either side of the diagonal.

# %% [markdown] tags=["hint"]
# Cut the region into vertical strips, one for each pair of neighbouring points. What shape is a strip?

# %% [markdown] tags=["hint"]
# Sketch the curve through $(0, 0)$, $(0.2, 0.6)$ and $(1, 1)$, and find its area by hand first. In code, `np.diff` gives the gaps between neighbours.

# %% tags=["answer"]
from reference import roc_auc

# %% [markdown] when="demos.tumour_features"
# Any measurement can serve as a score, with no fitting at all. The Wisconsin breast cancer data (Wolberg, Mangasarian, Street and Street 1993) describe 569 tumours, of which 212 are malignant ($y = 1$). Ten properties of the cell nuclei were measured under a microscope. Each is summarised by its mean, its standard error and its worst (largest) values, which makes 30 features.
#
# **Predict first.** Which will tell malignant from benign better, the texture of the nuclei or their size (radius, perimeter or area)? How high an AUC can a single feature reach?

# %%
demos.tumour_features(roc_points, roc_auc)

# %% [markdown] when="demos.tumour_features" fold=true
# Size wins. Mean texture has an AUC of 0.776, while the best single feature, worst perimeter, reaches 0.975: in about 39 of every 40 pairs of a malignant and a benign tumour, the malignant one has the larger value.

# %% [markdown] question="roc_invariance" points=2 core="off"
# Which of these changes leave a sample's ROC curve exactly as it was, *whatever* the scores and labels? Give a list of all that do, such as `["b", "c"]`.
#
# - `"a"`: Replace every score $s$ by $e^s$.
# - `"b"`: Replace every score $s$ by $s^2$.
# - `"c"`: Replace every negative case ($y = 0$) by ten copies of itself.
# - `"d"`: Round every score to one decimal place.

# %% [markdown] tags=["hint"]
# For each change, ask whether every point of the old curve is still given by *some* threshold.

# %% [markdown] tags=["hint"]
# One counterexample rules an option out, and two or three cases are enough to make one.

# %% tags=["answer"]
from reference import roc_invariance

# %% [markdown] when="roc_invariance"
# If a change to a model leaves its ROC curve the same, then neither the curve nor the AUC can detect that change.

# %% [markdown] when="noise_roc_plot or noise_roc_shape or noise_roc_proof"
# ## (a) A score that is pure noise
#
# To judge a curve we need a baseline. Let the score be a standard normal variable $x$, **independent of the label**, with $P(y = 1) = 0.2$.

# %% [markdown] question="noise_roc_plot" part="a" core="off"
# Simulate this model and plot its ROC curves with your `roc_points`. Draw three samples of $N = 100$ cases and three of $N = 1000$. Make the two sizes easy to tell apart, and label the axes.
#
# Put your code in the first cell below. In the second, say in a sentence or two what the curves have in common and what changes with $N$.

# %% [markdown] tags=["hint"]
# After `rng = np.random.default_rng(0)`, `rng.normal(size=n)` draws scores and `rng.binomial(1, 0.2, size=n)` draws labels. Neither draw should look at the other.

# %% [markdown] tags=["hint"]
# `plt.plot(fpr, tpr)` draws one curve, and `plt.subplots(1, 2)` gives each size a panel of its own. An ROC plot is easiest to read when it is square.

# %% tags=["answer"]
rng = np.random.default_rng(0)
figure, panels = plt.subplots(1, 2, figsize=(8, 4), layout="constrained")
for axes, n in zip(panels, (100, 1000), strict=True):
    for style in ("-", "--", "-."):
        x, y = rng.normal(size=n), rng.binomial(1, 0.2, size=n)
        axes.plot(*roc_points(x, y), style)
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.set(xlabel="FPR", ylabel="TPR", title=f"Three samples of N = {n}", aspect="equal")
plt.show()

# %% [markdown] tags=["answer"]
# The curves are staircases scattered about the diagonal, some mostly above it and some mostly below. With 1,000 cases the steps are finer and the curves stay much closer to it than with 100.

# %% [markdown] tags=["rubric"]
# - (1) Draws the scores independently of the labels, at both sample sizes.
# - (1) Plots TPR against FPR for each sample, with labelled axes and the sizes told apart.
# - (1) Observes that the curves scatter about the diagonal, and less so in the larger samples.

# %% [markdown] question="noise_roc_shape" points=1 part="a" core="off"
# Take the rates to be exact probabilities, not shares of a sample. What is the ROC curve of this model? Give one letter, such as `"a"`.
#
# - `"a"`: An S-shaped curve, like the normal distribution function.
# - `"b"`: A curve that bends below the diagonal, because positives are rare.
# - `"c"`: The diagonal.
# - `"d"`: A curve that bows above the diagonal, because predicting 0 is usually right.

# %% [markdown] tags=["hint"] when="noise_roc_plot"
# Which features of your plot would survive as $N$ grows, and which change from one sample to the next?

# %% [markdown] tags=["hint"]
# Fix one threshold, say $t = 0$, and work out both of its rates. Then try $t = 1$.

# %% tags=["answer"]
from reference import noise_roc_shape

# %% [markdown] question="noise_roc_proof" part="a" core=6
# Derive the exact ROC curve: find both rates at a threshold $t$, and show which points they trace as $t$ varies. Write $\Phi$ for the standard normal distribution function.
#
# In the code cell, plot that curve. Then simulate 100 cases, and add their curve from your `roc_points`. Why do the two differ?

# %% [markdown] tags=["hint"]
# What does independence say about conditioning on $y$?

# %% [markdown] tags=["hint"]
# Which property of $\Phi$ shows that no point is skipped?

# %% [markdown] tags=["hint"] when="not noise_roc_plot"
# `np.random.normal` draws scores, `np.random.binomial` draws labels, and `plt.plot(fpr, tpr)` draws a curve.

# %% tags=["answer"]
rng = np.random.default_rng(1)
x, y = rng.normal(size=100), rng.binomial(1, 0.2, size=100)
figure, axes = plt.subplots(figsize=(4, 4), layout="constrained")
axes.plot([0, 1], [0, 1], "--", label="exact")
axes.plot(*roc_points(x, y), label="100 cases")
axes.set(xlabel="FPR", ylabel="TPR", aspect="equal")
axes.legend()
plt.show()

# %% [markdown] tags=["answer"]
# Since $x$ is independent of $y$, conditioning on $y$ does not change its distribution. So at any threshold $t$,
#
# $$\mathrm{FPR}(t) = P(x > t \mid y = 0) = P(x > t) = 1 - \Phi(t),$$
#
# $$\mathrm{TPR}(t) = P(x > t \mid y = 1) = P(x > t) = 1 - \Phi(t).$$
#
# The two rates are equal, so every point lies on the diagonal. The function $1 - \Phi$ is continuous, and falls from 1 to 0 as $t$ goes from $-\infty$ to $\infty$, so it takes every value in between. The curve is therefore the whole diagonal, with its ends reached in the limits, and its area is $1/2$. The value of $P(y = 1)$ played no part.
#
# In a sample, the two rates are separate estimates of the same number $r = 1 - \Phi(t)$, one from the negatives and one from the positives. A class of $n$ cases gives a binomial share with standard deviation $\sqrt{r(1 - r)/n}$. So the estimates differ by chance, and the difference shrinks as both classes grow.

# %% [markdown] tags=["rubric"]
# - (2) Uses independence to show that both rates equal P(x > t).
# - (1) Concludes that the curve is the diagonal, and argues that the common rate takes every value between 0 and 1.
# - (1) Explains the differences by sampling error in two rates that are estimated from different cases.
# - (-1) Has no plot of TPR against FPR. A plot anywhere in part (a) counts.

# %% [markdown] when="crossing_curves_strategy or mixture_chord_proof or roc_hull or mixing_probability"
# ## (b) Two mediocre classifiers
#
# Two teams have built scores, A and B, for the same task. You can set any threshold on each, but cannot retrain them. You know their exact curves, but not how the scores vary together.

# %% when="crossing_curves_strategy or mixture_chord_proof or roc_hull or mixing_probability"
demos.crossing_curves()

# %% [markdown] question="crossing_curves_strategy" part="b" core=6
# A user tells you the FPR that they can tolerate, and wants a high TPR in return. Design a procedure from A and B whose curve is nowhere lower than either, and higher than each somewhere. More than one design earns full marks.
#
# State it precisely, for any tolerated FPR, and show that it works. What does it do, and roughly what TPR does it get, at FPRs of 0.1 and 0.5?

# %% [markdown] tags=["hint"]
# Draw a vertical line at the user's FPR. Which points on it can you reach?

# %% [markdown] tags=["hint"]
# You hear the FPR *before* you choose anything. What may depend on it?

# %% [markdown] tags=["answer"]
# Write $T_A(f)$ and $T_B(f)$ for the heights of the two curves at FPR $f$. They cross at $f \approx 0.33$.
#
# **Switching.** Given $f$, use A if $f$ is below the crossing and B otherwise, at the threshold that gives that score an FPR of $f$. The procedure then has FPR $f$ and TPR $\max(T_A(f), T_B(f))$, which is never less than either. Strictly between 0 and the crossing it exceeds $T_B$, and strictly between the crossing and 1 it exceeds $T_A$. So it also has a larger area than both.
#
# At $f = 0.1$ it uses A and gets a TPR of about 0.53, where B gets 0.20. At $f = 0.5$ it uses B and gets about 0.92, where A gets 0.75.
#
# **Randomising** does better still near the crossing. Take the line that touches both curves from above, at about $(0.11, 0.54)$ on A and $(0.46, 0.89)$ on B. Outside that range of FPRs, switch as before. Inside it, toss a coin for each case to choose between those two classifiers. Both rates are then averages of theirs, weighted by the coin's probabilities, so a suitable coin gives the point of the line at $f$. The line is above both curves there: at the crossing it gives a TPR of 0.76 in place of 0.67. The resulting curve is the upper convex hull of the two.
#
# A rule that uses both scores at once, such as "predict 1 when both are high", can beat even the hull. But its rates depend on the joint distribution of the scores, which the two curves do not give.

# %% [markdown] tags=["rubric"]
# - (2) Gives a rule that says which score and threshold to use for every tolerated FPR. Switching by FPR range and randomising along the convex hull each earn full credit, here and below. So does a rule that combines both scores, if it states what it assumes of their joint distribution or estimates that from data.
# - (1) Argues that the resulting curve is never under either one, and is strictly above each somewhere.
# - (1) Uses A at 0.1, for a TPR near 0.53, and B at 0.5, for a TPR near 0.92.

# %% [markdown] when="low_curve_repair or flip_roc"
# ## (c) A curve far under the diagonal
#
# A third team brings a score C, measured on a large test set. Embarrassed by its curve, they want to throw it away.

# %% when="low_curve_repair or flip_roc"
demos.low_curve()

# %% [markdown] question="low_curve_repair" part="c"
# Make a good classifier from C, with no retraining. Where C has FPR $f$ and TPR $r$, derive the rates of your classifier. Then derive its AUC in terms of C's, and evaluate it here.
#
# Is C more or less useful than a score that is independent of the label? Explain.

# %% [markdown] tags=["hint"]
# At $(0.6, 0.1)$, fill in the confusion matrix for 100 cases of each class. When C says 1, which label is likelier?

# %% [markdown] tags=["hint"]
# For the area, which motion of the square carries the old curve to the new?

# %% [markdown] tags=["answer"]
# Invert every prediction: use $\tilde y = 1 - \hat y$. Over all thresholds, this gives the same curve as the score $-s$. Within each class, $\tilde y = 1$ is the complement of $\hat y = 1$, so
#
# $$P(\tilde y = 1 \mid y = 0) = 1 - f, \qquad P(\tilde y = 1 \mid y = 1) = 1 - r.$$
#
# Thus $(f, r)$ becomes $(1 - f, 1 - r)$; for example, $(0.6, 0.1)$ becomes $(0.4, 0.9)$. This is a half turn about the centre of the square, and in general not a reflection in the diagonal.
#
# If C's curve has height $T(f)$, the new one has height $1 - T(1 - u)$ at FPR $u$. Substituting $f = 1 - u$, its area is
#
# $$\int_0^1 \big(1 - T(1 - u)\big)\,du = 1 - \int_0^1 T(f)\,df = 1 - \mathrm{AUC}.$$
#
# Here that is $1 - 0.18 = 0.82$, more than A or B has.
#
# So C is far more useful than noise. Its score depends strongly on the label and merely points the wrong way, as happens when the labels were coded backwards. Noise is independent of the label, and inverting it gives the diagonal again.

# %% [markdown] tags=["rubric"]
# - (2) Derives (1 − f, 1 − r) for the inverted predictions or the negated score, by taking complements within each class.
# - (2) Derives the area 1 − AUC, by a half turn, an integral or the ranking of pairs, and gets 0.82.
# - (1) Explains that C carries information about the label, while an independent score has none to recover.

# %% [markdown] when="low_curve_repair"
# In practice, test a repair on fresh data: a small sample's curve can be low by chance.

# %% [markdown] when="demos.costs_and_rarity"
# ## Which point to use
#
# With Problem 1's costs, no rewards, and a share $\pi$ of positives, a point's risk is
#
# $$c_{10}\,(1 - \pi)\,\mathrm{FPR} + c_{01}\,\pi\,(1 - \mathrm{TPR}).$$
#
# The best point is where a line of equal risk touches the curve from above. **Precision** is the share of alarms that are right, and **recall** is the TPR.
#
# **Predict first.** Make positives rare. Which changes: the curve, its best point, or the precision?

# %%
demos.costs_and_rarity(roc_points)

# %% [markdown] when="demos.costs_and_rarity" fold=true
# The curve stays, but its best point moves towards fewer alarms. At any one threshold, precision falls, since the false alarms come to outnumber the positives.

# %% [markdown]
# ## After the two puzzles
#
# **Answer (b) and (c) before you go on.**

# %% [markdown] fold="More on (b): tossing a coin"
# Fix one threshold for A and one for B. Their **mixture** tosses an independent coin for each case, and uses A with probability $q$, and otherwise B. This *randomising* reaches every point of the **chord**, the segment between their two points.
#
# The upper edge of all chords is the **upper convex hull**: picture a string pulled tight over both curves. Where they cross, it beats both.

# %% when="not (roc_hull and mixing_probability)"
demos.coin_toss()

# %% [markdown] question="mixture_chord_proof" part="b" core="off"
# Write $(f_A, r_A)$ and $(f_B, r_B)$ for one point of A's curve and one of B's, with the FPR first.

# %% [markdown] tags=["prompt"] fold="Open this after the two puzzles"
# Derive their mixture's FPR and TPR. Show that as $q$ runs from 0 to 1, its point traces the whole chord. Say where you use that the coin is independent of the case and its label, and whether you need A's and B's predictions to be independent of each other.

# %% [markdown] tags=["hint"]
# Start from the definition of the FPR, and split the event $\hat y = 1$ according to how the coin fell.

# %% [markdown] tags=["hint"]
# Write the two rates together as one vector that depends on $q$. How does it depend on $q$?

# %% [markdown] tags=["answer"]
# Let $H$ be the event that the coin picks A, and let $\hat y_A$ and $\hat y_B$ be the two predictions. For either class $k$, splitting on the coin gives
#
# $$P(\hat y = 1 \mid y = k) = P(H, \hat y_A = 1 \mid y = k) + P(H^c, \hat y_B = 1 \mid y = k).$$
#
# The coin is independent of the case and its label, so each term factorises, and the sum is
#
# $$q\,P(\hat y_A = 1 \mid y = k) + (1 - q)\,P(\hat y_B = 1 \mid y = k).$$
#
# Taking $k = 0$ and $k = 1$, the mixture's point is $q\,(f_A, r_A) + (1 - q)\,(f_B, r_B)$. The same $q$ weights both coordinates, so this moves along a straight line, from B's point at $q = 0$ to A's at $q = 1$, and passes through everything in between.
#
# No term involves both predictions, so they may depend on each other in any way.

# %% [markdown] tags=["rubric"]
# - (1) Splits on the coin within each class, and uses its independence to factorise.
# - (1) Obtains both rates as averages with the same weights, and concludes that they trace the segment.
# - (1) Says that the two classifiers need not be independent of each other.

# %% [markdown] when="mixture_chord_proof" fold="What this shows"
# This is why it is fair to join the points of an ROC curve by straight lines: every point on those lines belongs to a classifier that we could really run.

# %% [markdown] question="roc_hull" points=4 part="b" core="off"
# The arrays `fpr` and `tpr` pool the points of several models, in **any order**.

# %% [markdown] tags=["prompt"] fold="Open this after the two puzzles"
# Return `(fpr, tpr)` for their upper convex hull, in order along it from either end. Repeated points, and those inside a straight stretch, are optional.
#
# The points include $(0, 0)$ and $(1, 1)$, and so must your result: if the hull starts by going straight up from $(0, 0)$, keep that vertical edge. Points may repeat, share an FPR, lie on the sides of the unit square, or lie under the diagonal (even all but the two ends). Some may be in a line, but never all of them.

# %% [markdown] tags=["hint"]
# Sort the points by FPR, and by TPR where the FPRs are equal. Among three consecutive points, when can the middle one not be a corner of the hull?

# %% [markdown] tags=["hint"]
# Go from left to right with a list of the corners so far. Each new point may show that the last corner lies under the hull, and then perhaps the one before it too.

# %% [markdown] tags=["hint"]
# A vertical edge has no slope, so compare two slopes by cross-multiplying. Or use `scipy.spatial.ConvexHull`, remembering that it goes all the way round.

# %% tags=["answer"]
from reference import roc_hull

# %% [markdown] when="roc_hull" fold="What this shows"
# A threshold whose point lies under the hull is never needed, since a mixture gets a higher TPR at the same FPR.

# %% [markdown] question="mixing_probability" points=2 part="b" core="off"
# All three arguments are single numbers from 0 to 1. `fpr_a` and `fpr_b` differ, and either may be the larger. `target_fpr` lies between them, ends included.

# %% [markdown] tags=["prompt"] fold="Open this after the two puzzles"
# Return the probability $q$ of using **A** that gives the mixture an FPR of `target_fpr`.

# %% [markdown] tags=["hint"]
# Write the mixture's FPR as a function of $q$. Now the FPR is known and $q$ is not.

# %% [markdown] tags=["hint"]
# Test your result at both ends. What must $q$ be when the target is `fpr_a`? And when it is `fpr_b`?

# %% tags=["answer"]
from reference import mixing_probability

# %% [markdown] when="demos.mixture" fold="Open this after the two puzzles"
# **Predict first.** The explorer pools 15 thresholds of A with 15 of B and draws your hull. Then it tosses your coin, case by case, to mix the two classifiers marked by squares. At which target will the mixture gain most over both curves? Can a coin that knows nothing about the case really raise the TPR?

# %%
demos.mixture(roc_hull, mixing_probability)

# %% [markdown] when="demos.mixture" fold=true
# The star lands on the chord, up to sampling error. The gain is greatest where the curves cross: at an FPR of 0.33 the hull has a TPR of 0.76, against 0.67 for either model alone. The coin adds no information. It only lets us average two classifiers that are each used where they are at their best.

# %% [markdown] question="flip_roc" points=2 part="c" core="off"
# The arrays `fpr` and `tpr` give a classifier's curve, in order from $(0, 0)$ to $(1, 1)$. Its points may be unevenly spaced or repeated.

# %% [markdown] tags=["prompt"] fold="Open this after the two puzzles"
# Return `(fpr, tpr)` for the classifier that gives the opposite label to every case, at every threshold. Your result may run in either direction.

# %% [markdown] tags=["hint"]
# Suppose that a classifier predicts 1 for 30 out of 100 negatives. For how many of them does its opposite predict 1?

# %% [markdown] tags=["hint"]
# The true labels do not change. Which row of the confusion matrix goes where?

# %% tags=["answer"]
from reference import flip_roc

# %% [markdown] when="demos.opposite_labels" fold="Open this after the two puzzles"
# **Predict first.** The explorer runs C on simulated cases, then reverses each prediction and counts again. If your `flip_roc` is right, the star will stay on your curve. As C's dot moves to the right, which way will the star move?

# %%
demos.opposite_labels(flip_roc, roc_auc)

# %% [markdown] when="demos.opposite_labels" fold=true
# The star and the dot travel in opposite directions, since one classifier predicts 1 less often exactly as the other does so more often.

# %% [markdown]
# ## What to remember
#
# A score is a whole family of classifiers. Curves with equal areas can suit very different users. Before you discard a model, ask which points it lets you reach.
