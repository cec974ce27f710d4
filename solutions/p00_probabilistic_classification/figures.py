"""Figures for the warm-up on probabilistic classification."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.patches import Ellipse

from course_utils.arrays import Array
from course_utils.data import load
from course_utils.explorers import Explorer, Slider, demo
from course_utils.plots import BLACK, BLUE, GREY, ORANGE, SKY, Picture, panels

Answer = Callable[..., Any]
STEPS = 25


def _legend_above(axes: Any) -> None:
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3, frameon=False, fontsize=9)


@demo
def tumour_fit(
    sigmoid: Answer, cross_entropy: Answer, logistic_gradient: Answer, gradient_descent: Answer
) -> Explorer:
    tumours = load("breast_cancer")
    radius, y = tumours["mean_radius"].to_numpy(), tumours["malignant"].to_numpy()
    size = (radius - radius.mean()) / radius.std()
    X = np.column_stack([np.ones_like(size), size])
    grid = np.linspace(size.min(), size.max(), 100)

    def draw(step_size: float) -> Picture:
        path = [np.zeros(2)]
        for _ in range(STEPS):
            path.append(
                gradient_descent(lambda w: logistic_gradient(w, X, y), path[-1], step_size, 1)
            )
        risks = np.array([cross_entropy(y, sigmoid(X @ w)) for w in path])
        w0, w1 = path[-1]
        figure, (left, right) = panels(
            ("step", "mean cross-entropy"), ("standardised radius", "P(malignant)")
        )
        left.plot(risks, "o-", color=BLUE, ms=3)
        left.set_ylim(bottom=0)
        right.plot(size[y == 0], y[y == 0], "|", color=BLUE, label="benign")
        right.plot(size[y == 1], y[y == 1], "x", color=ORANGE, ms=4, label="malignant")
        right.plot(grid, sigmoid(w0 + w1 * grid), color=BLACK, label="forecast")
        _legend_above(right)
        return Picture(
            figure,
            f"Left: in {STEPS} steps the risk goes from {risks[0]:.3f} to {risks[-1]:.3f}, and it "
            f"rises on {np.sum(np.diff(risks) > 1e-9)} of them. Right: the tumours and the final "
            f"forecast, with intercept {w0:.2f} and slope {w1:.2f}.",
        )

    return Explorer(draw, {"step_size": Slider("step size", 0.5, 40, 0.5, 0.5)})


@demo
def base_rates(positive_predictive_value: Answer) -> Explorer:
    powers = np.linspace(-4, -0.01, 60)

    def draw(sensitivity: float, specificity: float) -> Picture:
        def value(prevalence: float) -> float:
            return positive_predictive_value(float(prevalence), sensitivity, specificity).item()

        screening, clinic = value(0.01), value(0.3)
        figure, (axes,) = panels(("prevalence (log scale)", "P(ill | positive test)"))
        axes.plot(powers, [value(10**power) for power in powers], color=GREY)
        axes.plot(np.log10(0.01), screening, "o", color=BLUE, ms=8, label="screening, 1% ill")
        axes.plot(np.log10(0.3), clinic, "s", color=ORANGE, ms=8, label="clinic, 30% ill")
        axes.set_xticks(range(-4, 1), ["0.01%", "0.1%", "1%", "10%", "100%"])
        axes.set_ylim(0, 1.04)
        _legend_above(axes)
        return Picture(
            figure,
            f"The positive predictive value against the prevalence. It is {screening:.1%} in "
            f"screening (circle) and {clinic:.1%} at the clinic (square).",
        )

    return Explorer(
        draw,
        {
            "sensitivity": Slider("sensitivity", 0.5, 0.99, 0.9, 0.01),
            "specificity": Slider("specificity", 0.5, 0.99, 0.9, 0.01),
        },
    )


def _tidy(log_odds: Array) -> Array:
    """Without infinities far from the boundary, or rounding errors that would hide a tie."""
    return np.round(np.clip(log_odds, -500, 500), 9)


def _sign_changes(x: Array, values: Array) -> Array:
    x, values = x[values != 0], values[values != 0]
    at = np.flatnonzero(np.diff(np.sign(values)))
    return x[at] - values[at] * np.diff(x)[at] / np.diff(values)[at]


@demo
def crossings(qda_log_odds: Answer) -> Explorer:
    x = np.linspace(-7, 7, 281)

    def density(mean: float, spread: float) -> Array:
        return np.exp(-(((x - mean) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))

    def draw(mean: float, spread: float, prior1: float) -> Picture:
        gaussians = np.zeros(1), np.eye(1), np.array([mean], float), np.array([[spread**2]], float)
        log_odds = _tidy(qda_log_odds(x[:, None], prior1, *gaussians))
        roots = _sign_changes(x, log_odds)
        figure, (left, right) = panels(("x", "prior × density"), ("x", "your log odds of class 1"))
        left.plot(x, (1 - prior1) * density(0, 1), color=BLUE, label="class 0")
        left.plot(x, prior1 * density(mean, spread), color=ORANGE, ls="--", label="class 1")
        right.plot(x, log_odds, color=BLACK)
        right.axhline(0, color=GREY, lw=1)
        right.set(xlim=left.get_xlim(), ylim=(-10, 10))
        for root in roots:
            for axes in (left, right):
                axes.axvline(root, color=BLACK, ls=":", lw=1)
        _legend_above(left)
        if roots.size:
            places = " and ".join(f"{root:.2f}" for root in roots)
            found = f"the curves cross at x = {places} (dotted)"
        elif log_odds.any():
            found = f"the curves never cross, and class {int(log_odds.sum() > 0)} is on top"
        else:
            found = "the curves coincide"
        return Picture(
            figure,
            f"Two Gaussians weighted by their priors (left), and your log odds (right). In the "
            f"range shown, {found}.",
        )

    return Explorer(
        draw,
        {
            "mean": Slider("mean of class 1", 0, 3, 1.5, 0.25),
            "spread": Slider("standard deviation of class 1", 0.5, 3, 2, 0.25),
            "prior1": Slider("prior of class 1", 0.05, 0.95, 0.5, 0.05),
        },
    )


def _outline(axes: Any, mean: Array, covariance: Array, **look: Any) -> None:
    """The ellipse at two standard deviations."""
    variances, directions = np.linalg.eigh(covariance)
    width, height = 4 * np.sqrt(variances)
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    axes.add_patch(Ellipse(tuple(mean), width, height, angle=angle, fill=False, lw=1.5, **look))


def _regions(axes: Any, log_odds: Callable[[Array], Array], box: tuple[float, ...]) -> Array:
    """Shade where class 1 is likelier, and return the log odds on the grid used."""
    across, up = np.meshgrid(np.linspace(box[0], box[1], 41), np.linspace(box[2], box[3], 41))
    values = _tidy(log_odds(np.column_stack([across.ravel(), up.ravel()]))).reshape(up.shape)
    axes.contourf(across, up, values, levels=[0, 501], colors=[ORANGE], alpha=0.15)
    if values.min() < 0 < values.max():
        axes.contour(across, up, values, levels=[0], colors=BLACK, linewidths=2)
    axes.set(xlim=box[:2], ylim=box[2:])
    return values


@demo
def boundary_shapes(qda_log_odds: Answer) -> Explorer:
    mu0, Sigma0, mu1 = np.array([-1.0, 0.5]), np.array([[1, 0.4], [0.4, 1]]), np.array([1.0, -0.5])

    def draw(spread: float, correlation: float, prior1: float) -> Picture:
        Sigma1 = spread**2 * np.array([[1.0, correlation], [correlation, 1.0]])
        figure, (axes,) = panels(("feature 1", "feature 2"), height=4.4)
        values = _regions(
            axes, lambda X: qda_log_odds(X, prior1, mu0, Sigma0, mu1, Sigma1), (-6, 6, -4.2, 4.2)
        )
        _outline(axes, mu0, Sigma0, color=BLUE, label="class 0")
        _outline(axes, mu1, Sigma1, color=ORANGE, ls="--", label="class 1")
        _legend_above(axes)
        middle = values[19:22, 19:22]
        bends = [np.diff(middle, 2, axis=0), np.diff(middle, 2), np.diff(np.diff(middle), axis=0)]
        shape = "curved" if max(np.abs(bend).max() for bend in bends) > 1e-6 else "straight"
        seen = f"is {shape}" if values.min() < 0 < values.max() else "is not in view"
        return Picture(
            figure,
            f"Each ellipse lies two standard deviations from its class's mean. The boundary "
            f"(black) {seen}. Class 1 is likelier in the shaded region, "
            f"{np.mean(values > 0):.0%} of the picture.",
        )

    return Explorer(
        draw,
        {
            "spread": Slider("standard deviations of class 1", 0.5, 2, 1.5, 0.1),
            "correlation": Slider("correlation in class 1", -0.8, 0.8, -0.4, 0.1),
            "prior1": Slider("prior of class 1", 0.1, 0.9, 0.5, 0.1),
        },
    )


@demo
def penguin_bills(fit_gaussian_classes: Answer, qda_log_odds: Answer) -> Picture:
    birds = load("penguins").query("species != 'Gentoo'")
    X = birds[["bill_length_mm", "bill_depth_mm"]].to_numpy()
    y = (birds["species"] == "Chinstrap").to_numpy(int)
    priors, means, covariances = fit_gaussian_classes(X, y)

    def log_odds(rows: Array) -> Array:
        return qda_log_odds(rows, priors[1], means[0], covariances[0], means[1], covariances[1])

    figure, (axes,) = panels(("bill length (mm)", "bill depth (mm)"))
    _regions(axes, log_odds, (31, 59, 15, 22))
    looks = [("Adelie", BLUE, "o", "-"), ("Chinstrap", ORANGE, "^", "--")]
    for k, (name, colour, marker, line) in enumerate(looks):
        axes.plot(*X[y == k].T, marker, color=colour, ms=3.5, label=name)
        _outline(axes, means[k], covariances[k], color=colour, ls=line)
    _legend_above(axes)
    return Picture(
        figure,
        f"Your fitted Gaussians, with priors {priors[0]:.2f} and {priors[1]:.2f}. Chinstrap is "
        f"likelier in the shaded region, and {np.sum((log_odds(X) > 0) != y)} of these {len(y)} "
        f"birds are on the wrong side of the boundary (black).",
    )


@demo
def hidden_pixels(
    fit_naive_bayes: Answer, naive_bayes_log_joint: Answer, softmax: Answer
) -> Explorer:
    digits = load("digits")
    y = digits.pop("digit").to_numpy()
    ink = (digits.to_numpy() > 7).astype(float)
    held_out = np.arange(len(y)) % 11 == 0
    model = fit_naive_bayes(ink[~held_out], y[~held_out], 1.0)
    images, truth = ink[held_out], y[held_out]

    def covered(rows: int, value: float) -> Array:
        return np.where(np.arange(64) < 8 * rows, value, images)

    @functools.cache
    def forecasts(rows: int) -> list[Array]:
        return [softmax(naive_bayes_log_joint(covered(rows, v), *model)) for v in (np.nan, 0)]

    def draw(rows: int, image: int) -> Picture:
        summed, blank = forecasts(rows)
        figure, (left, right) = panels(("pixel column", "pixel row"), ("digit", "posterior"))
        shades = colormaps["gray_r"].with_extremes(bad=SKY)
        left.imshow(covered(rows, np.nan)[image].reshape(8, 8), cmap=shades, vmin=0, vmax=1)
        if rows:
            left.text(3.5, rows / 2 - 0.5, "hidden", ha="center", va="center")
        places = np.arange(10)
        right.bar(places - 0.2, summed[image], 0.4, color=BLUE, label="summed out")
        right.bar(places + 0.2, blank[image], 0.4, color=ORANGE, hatch="//", label="read as blank")
        right.set(xticks=places, ylim=(0, 1.02))
        _legend_above(right)
        accuracy = [np.mean(p.argmax(axis=1) == truth) for p in (summed, blank)]
        label = truth[image]
        return Picture(
            figure,
            f"The true digit is {label}. It gets probability {summed[image, label]:.2f} when the "
            f"hidden pixels are summed out, and {blank[image, label]:.2f} when they are read as "
            f"blank. On all {len(truth)} held-out images, the accuracies are {accuracy[0]:.0%} "
            f"and {accuracy[1]:.0%}.",
        )

    return Explorer(
        draw,
        {
            "rows": Slider("rows hidden", 0, 8, 3, 1),
            "image": Slider("held-out image", 0, len(truth) - 1, 3, 1),
        },
    )
