"""The ROC references against independent sources, the curve comparison, and the text's numbers."""

import itertools

import numpy as np
import pytest
import sympy as sp
from scipy import optimize, stats
from scipy.spatial import ConvexHull
from sklearn import metrics

from course_utils.data import load
from course_utils.explorers import Menu
from solutions.p02_roc_curves import attempts, checks, reference
from solutions.p02_roc_curves import figures as demos

SEEDS = range(15)


def sample(seed):
    rng = np.random.default_rng(seed)
    return (checks.tied_scores if seed % 2 else checks.distinct_scores)(rng, 40)


def area(scores, y):
    return reference.roc_auc(*reference.roc_points(scores, y))


@pytest.mark.parametrize("seed", SEEDS)
def test_curve_and_area_match_scikit_learn_and_the_ranking_of_pairs(seed):
    scores, y = sample(seed)
    fpr, tpr, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    np.testing.assert_allclose(reference.roc_points(scores, y), [fpr, tpr])
    gaps = scores[y == 1][:, None] - scores[y == 0]
    assert area(scores, y) == pytest.approx(metrics.roc_auc_score(y, scores))
    assert area(scores, y) == pytest.approx(np.mean(gaps > 0) + np.mean(gaps == 0) / 2)


def test_fawcetts_figure_3():
    scores = [900, 800, 700, 600, 550, 540, 530, 520, 510, 505]
    scores += [400, 390, 380, 370, 360, 350, 340, 330, 300, 100]
    y = np.array([1, 1, 0, 1, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0])
    fpr, tpr = reference.roc_points(np.array(scores) / 1000, y)
    assert len(fpr) == 21
    assert reference.roc_auc(fpr, tpr) == pytest.approx(0.68)


@pytest.mark.parametrize("seed", SEEDS)
def test_hull_matches_qhull_on_exact_inputs(seed):
    check = checks.CHECKS["roc_hull"]
    for group in [check.public, *check.hidden(np.random.default_rng(seed))]:
        for fpr, tpr in group.calls:
            points = np.column_stack([fpr, tpr])
            assert (points * checks.GRID**2 % 1 == 0).all()
            assert 0 <= points.min() <= points.max() <= 1
            corners = sorted(
                p for p in points[ConvexHull(points).vertices].tolist() if p[1] >= p[0]
            )
            assert np.transpose(reference.roc_hull(fpr, tpr)).tolist() == corners


@pytest.mark.parametrize("seed", SEEDS)
def test_flip_is_the_curve_of_the_negated_score(seed):
    scores, y = sample(seed)
    fpr, tpr = np.array(reference.flip_roc(*reference.roc_points(scores, y)))[:, ::-1]
    expected = metrics.roc_curve(y, -scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose([fpr, tpr], expected, atol=1e-12)
    assert reference.roc_auc(fpr, tpr) == pytest.approx(1 - metrics.roc_auc_score(y, scores))


@pytest.mark.parametrize(("fpr_a", "fpr_b", "target"), [(0.1, 0.5, 0.2), (0.9, 0.2, 0.35)])
def test_a_mixture_of_dependent_classifiers_lands_on_the_chord(fpr_a, fpr_b, target):
    rng = np.random.default_rng(0)
    y = rng.binomial(1, 0.4, 200_000)
    scores, cuts = rng.normal(y), stats.norm.isf([fpr_a, fpr_b])
    q = reference.mixing_probability(fpr_a, fpr_b, target)
    called = scores > np.where(rng.random(y.size) < q, *cuts)
    assert called[y == 0].mean() == pytest.approx(target, abs=0.006)
    assert called[y == 1].mean() == pytest.approx(stats.norm.sf(cuts - 1) @ [q, 1 - q], abs=0.006)


def test_invariance_options():
    def copied(scores, y):
        return np.repeat(scores, 10 - 9 * y), np.repeat(y, 10 - 9 * y)

    changes = {
        "a": lambda scores, y: (np.exp(scores), y),
        "b": lambda scores, y: (scores**2, y),
        "c": copied,
        "d": lambda scores, y: (np.round(scores, 1), y),
    }

    def keeps(change, data):
        return not checks.same_curve(*(reference.roc_points(*d) for d in (data, change(*data))))

    kept = [key for key, change in changes.items() if all(keeps(change, sample(s)) for s in SEEDS)]
    assert kept == reference.roc_invariance


def test_noise_wobbles_about_the_diagonal_as_a_binomial_share():
    rng = np.random.default_rng(0)
    fpr, tpr, _ = metrics.roc_curve(rng.binomial(1, 0.2, 100_000), rng.normal(size=100_000))
    assert np.abs(tpr - fpr).max() < 0.02
    shares, r = (rng.normal(size=(4000, 50)) > 1).mean(axis=1), stats.norm.sf(1)
    assert shares.std() == pytest.approx(np.sqrt(r * (1 - r) / 50), rel=0.05)


CURVE = np.array([[0, 0, 0.25, 0.5, 1], [0, 0.5, 0.75, 1, 1]])


@pytest.mark.parametrize(
    "curve",
    [
        CURVE[:, ::-1],
        CURVE[:, [0, 1, 3, 4]],
        np.insert(CURVE, 4, [0.7, 1], axis=1),
        np.repeat(CURVE, 20, axis=1) + np.random.default_rng(0).normal(0, 1e-9, (2, 100)),
        CURVE + 5e-7,
    ],
)
def test_comparison_accepts_the_same_curve(curve):
    assert checks.same_curve(curve, CURVE) is None


@pytest.mark.parametrize(
    ("curve", "complaint"),
    [
        (CURVE[:, [0, 2, 1, 3, 4]], "not in order"),
        (CURVE[:, [0, 1, 2, 3, 4, 0]], "not in order"),
        (CURVE[:, 1:], "reach (0, 0)"),
        (CURVE[:, :-1], "reach (1, 1)"),
        (CURVE[:, :1], "reach (1, 1)"),
        (CURVE[:, [0, 2, 3, 4]], "expected curve"),
        (CURVE[::-1], "expected curve"),
        (np.insert(CURVE, 4, [0.7, 0.9999], axis=1), "expected curve"),
        ((CURVE[0], CURVE[1, 1:]), "pair up"),
        (np.array([[0, 1e308, -1e308, 1], [0, -1e308, 1e308, 1]]), "between 0 and 1"),
    ],
)
def test_comparison_rejects_other_curves(curve, complaint):
    assert complaint in checks.same_curve(curve, CURVE)


def test_numbers_quoted_about_the_tumours():
    tumours = load("breast_cancer")
    y = tumours.pop("malignant")
    areas = {name: area(tumours[name].to_numpy(), y.to_numpy()) for name in tumours}
    assert (len(y), y.sum(), len(areas)) == (569, 212, 30)
    assert max(areas, key=areas.get) == "worst_perimeter"
    assert [round(areas[name], 3) for name in ("mean_texture", "worst_perimeter")] == [0.776, 0.975]
    sizes = [a for name, a in areas.items() if {"radius", "perimeter", "area"} & {*name.split("_")}]
    assert min(sizes) > max(a for name, a in areas.items() if "texture" in name)


def test_numbers_quoted_about_the_crossing_curves():
    stops = np.linspace(0, 1, 5001)
    a, b = demos._curve_a(stops), demos._curve_b(stops)[:, ::-1]
    hull = np.array(reference.roc_hull(*np.hstack([a, b])))
    crossing = optimize.brentq(lambda f: np.interp(f, *a) - np.interp(f, *b), 0.1, 0.9)
    assert round(crossing, 2) == 0.33
    assert np.interp([0.1, crossing, 0.5], *a).round(2).tolist() == [0.53, 0.67, 0.75]
    assert np.interp([0.1, crossing, 0.5], *b).round(2).tolist() == [0.2, 0.67, 0.92]
    assert [round(metrics.auc(*curve), 2) for curve in (a, b)] == [0.73, 0.73]
    start = np.argmax(np.diff(hull[0]) * (hull[0, :-1] < crossing))
    assert hull[:, start : start + 2].T.round(2).tolist() == [[0.11, 0.54], [0.46, 0.89]]
    gain = np.interp(stops, *hull) - np.maximum(a[1], np.interp(stops, *b))
    assert stops[np.argmax(gain)] == pytest.approx(crossing, abs=1e-3)
    shown = demos.mixture.build(reference.roc_hull, reference.mixing_probability).first_picture()
    assert "hull has TPR 0.76 and the higher of A and B has 0.67" in shown.description
    assert "FPR 0.33 and TPR 0.76" in shown.description


def test_the_coin_toss_keeps_the_hull_back_until_it_is_asked_for():
    explorer = demos.coin_toss.build()
    assert len(explorer.first_picture().figure.axes[0].get_legend().texts) == 2
    picture = explorer.draw(q=0.4, show="the hull too")
    lines = {line.get_label(): line.get_xydata().T for line in picture.figure.axes[0].lines}
    hull = reference.roc_hull(*np.hstack([lines["A"], lines["B"]]))
    np.testing.assert_allclose(np.interp(hull[0], *lines["hull"]), hull[1], atol=1e-3)
    assert "FPR 0.32 and TPR 0.75" in picture.description


def test_numbers_quoted_about_the_low_curve():
    f = sp.Symbol("f")
    height = demos._curve_c(f)[1]
    assert round(float(height.subs(f, 0.6)), 2) == 0.1
    assert round(float(sp.integrate(height, (f, 0, 1))), 2) == 0.18
    assert round(float(sp.integrate(1 - height.subs(f, 1 - f), (f, 0, 1))), 2) == 0.82


@pytest.mark.parametrize(
    ("demo", "answers"),
    [
        (demos.threshold, {"roc_points": attempts.points_looped}),
        (
            demos.tumour_features,
            {"roc_points": attempts.points_looped, "roc_auc": attempts.area_from_the_side},
        ),
        (
            demos.mixture,
            {"roc_hull": attempts.hull_library, "mixing_probability": attempts.weight_solved},
        ),
        (
            demos.opposite_labels,
            {"flip_roc": attempts.flip_from_the_origin, "roc_auc": attempts.area_library},
        ),
    ],
)
def test_explorers_say_the_same_for_other_conventions_at_every_extreme(demo, answers):
    model = demo.build(*(getattr(reference, name) for name in answers))
    other = demo.build(*answers.values())
    extremes = [
        (c.options[0], c.options[-1]) if isinstance(c, Menu) else (c.low, c.high)
        for c in model.controls.values()
    ]
    for values in itertools.product(*extremes):
        assert other.draw(*values).description == model.draw(*values).description
