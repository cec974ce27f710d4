"""Drills for decisions with unequal costs."""

from fractions import Fraction
from random import Random
from types import ModuleType
from typing import NamedTuple

import numpy as np

from course_utils.drills import (
    Answer,
    Blank,
    Version,
    added,
    dot,
    drill,
    probabilities,
    products,
    require,
    substitute,
    table,
    terms,
    tex,
)

PREDICTIONS = ("predict 0", "predict 1")
NO_REWARDS = "Left out the rewards."
REWARDS_AS_COSTS = "Charged the rewards as costs."
SWAPPED = "Swapped the two kinds of error."


class Costs(NamedTuple):
    """The first index is the prediction and the second the truth. c00 and c11 are rewards."""

    c00: int
    c01: int
    c10: int
    c11: int

    @property
    def losses(self) -> tuple[tuple[int, int], tuple[int, int]]:
        return (-self.c00, self.c01), (self.c10, -self.c11)

    @property
    def threshold(self) -> Fraction:
        return Fraction(self.c00 + self.c10, sum(self))

    def misread(self) -> dict[str, "Costs"]:
        """Give the costs with which a student works after each known mistake."""
        return {
            NO_REWARDS: self._replace(c00=0, c11=0),
            REWARDS_AS_COSTS: self._replace(c00=-self.c00, c11=-self.c11),
            SWAPPED: self._replace(c01=self.c10, c10=self.c01),
        }


def _draw_costs(rng: Random) -> Costs:
    c01, c10 = rng.sample(range(1, 10), 2)
    c00, c11 = rng.sample(range(1, 5), 2)
    return Costs(c00, c01, c10, c11)


def _state_losses(of_0: tuple[Answer, Answer], of_1: tuple[Answer, Answer]) -> str:
    losses = table(["loss", "$y = 0$", "$y = 1$"], ["predict 0", *of_0], ["predict 1", *of_1])
    return f"A classifier has these losses. A negative loss is a reward. {losses}"


@drill(
    "The better prediction at one probability",
    minutes=3,
    practises=["conditional_risk", "bayes_classifier"],
)
def better_prediction(rng: Random) -> Version:
    costs = _draw_costs(rng)
    p = rng.choice(probabilities(3, 4, 5))
    chances = (1 - p, p)
    risks = [dot(row, chances) for row in costs.losses]
    require(risks[0] != risks[1])
    best = risks.index(min(risks))

    def risk_blank(y_hat: int) -> Blank:
        mistakes = {how: dot(read.losses[y_hat], chances) for how, read in costs.misread().items()}
        mistakes["Used p as the probability of y = 0."] = dot(costs.losses[y_hat], (p, 1 - p))
        return Blank(f"The expected loss of predicting {y_hat}", risks[y_hat], mistakes)

    def recompute(reference: ModuleType) -> list[Answer]:
        of_0, of_1 = reference.conditional_risk(np.array([0, 1]), float(p), *costs)
        assert abs(of_0 - of_1) > 1e-6
        return [of_0, of_1, PREDICTIONS[reference.bayes_classifier(np.array([p]), *costs)[0]]]

    return Version(
        prompt=rf"""
            {_state_losses(*costs.losses)}
            At one $x$, we know that $p = P(y = 1 \mid x) = {tex(p)}$. Find the expected loss of
            each prediction there, and say which prediction is better.
        """,
        blanks=[
            risk_blank(0),
            risk_blank(1),
            Blank(
                "The better prediction",
                PREDICTIONS[best],
                mistakes={"Chose the prediction of larger expected loss.": PREDICTIONS[1 - best]},
                options=PREDICTIONS,
            ),
        ],
        solution=f"""
            Average each row, with weight ${tex(1 - p)}$ on $y = 0$ and ${tex(p)}$ on $y = 1$.
            Predicting 0 loses ${products(chances, costs.losses[0])} = {tex(risks[0])}$, and
            predicting 1 loses ${products(chances, costs.losses[1])} = {tex(risks[1])}$. The smaller
            loss is better, so {PREDICTIONS[best]}.
        """,
        recompute=recompute,
    )


@drill(
    "The error rate and the cost of a cut-off",
    minutes=3,
    practises=["empirical_risk", "accuracy_versus_cost"],
)
def cost_of_a_cut_off(rng: Random) -> Version:
    costs = _draw_costs(rng)
    cut_off, *forecasts = (tenths / 10 for tenths in rng.sample(range(1, 10), 8))
    y = rng.choices([0, 1], k=7)
    y_hat = [int(p > cut_off) for p in forecasts]
    outcomes = list(zip(y_hat, y, strict=True))
    require(len(set(outcomes)) == 4)
    errors = outcomes.count((0, 1)) + outcomes.count((1, 0))
    cases = table(["forecast", *(f"${p}$" for p in forecasts)], ["$y$", *y])

    def losses_under(read: Costs) -> list[int]:
        return [read.losses[prediction][truth] for prediction, truth in outcomes]

    total = sum(losses_under(costs))
    mistakes = {how: Fraction(sum(losses_under(read)), 7) for how, read in costs.misread().items()}

    def recompute(reference: ModuleType) -> list[Answer]:
        assert cut_off not in forecasts
        predictions = (np.array(forecasts) > cut_off).astype(int)
        return [reference.empirical_risk(predictions, y, *c) for c in ((0, 1, 1, 0), costs)]

    return Version(
        prompt=f"""
            {_state_losses(*costs.losses)}
            It predicts 1 when a case's forecast exceeds ${cut_off}$, and 0 otherwise. Find the
            share of these seven cases that it gets wrong, and its mean loss on them. {cases}
        """,
        blanks=[
            Blank(
                "The share that is wrong",
                Fraction(errors, 7),
                mistakes={"Gave the number of errors, not their share.": errors},
            ),
            Blank(
                "The mean loss",
                Fraction(total, 7),
                mistakes={**mistakes, "Summed the losses instead of averaging.": total},
            ),
        ],
        solution=f"""
            In order, the predictions are ${tex(tuple(y_hat))}$. Of the seven, {errors} are wrong,
            a share of ${tex(Fraction(errors, 7))}$. The losses add up to
            ${added(losses_under(costs))} = {total}$, so their mean is ${tex(Fraction(total, 7))}$.
        """,
        recompute=recompute,
    )


@drill(
    "The threshold from a table of losses",
    minutes=4,
    practises=["bayes_threshold", "bayes_rule_proof", "bayes_classifier"],
)
def threshold_from_losses(rng: Random) -> Version:
    costs = _draw_costs(rng)
    c00, c01, c10, c11 = costs
    require(costs.threshold.denominator <= 12)
    return Version(
        prompt=rf"""
            {_state_losses(*costs.losses)}
            Let $p = P(y = 1 \mid x)$. Predicting 1 has the lower expected loss exactly when
            $p > t$. Find $t$.
        """,
        blanks=[
            Blank(
                "$t$",
                costs.threshold,
                mistakes={
                    NO_REWARDS: Fraction(c10, c01 + c10),
                    SWAPPED: Fraction(c00 + c01, sum(costs)),
                    "Picked the likelier label, whatever the losses.": Fraction(1, 2),
                    "Gave the threshold for the odds, not for p.": Fraction(c00 + c10, c01 + c11),
                },
            )
        ],
        solution=f"""
            Predicting 0 loses ${terms((c01, "p"), (-c00, "(1 - p)"))}$ on average, and predicting 1
            loses ${terms((c10, "(1 - p)"), (-c11, "p"))}$. The second is smaller when
            ${c00 + c10}(1 - p) < {c01 + c11}p$, that is, when $p > {tex(costs.threshold)}$.
        """,
        recompute=lambda reference: [substitute(reference.bayes_threshold, **costs._asdict())],
    )


@drill(
    "The cost that explains a threshold",
    minutes=4,
    practises=["bayes_threshold", "conditional_risk", "bayes_rule_proof"],
)
def cost_behind_a_threshold(rng: Random) -> Version:
    costs = _draw_costs(rng)
    c00, c01, c10, c11 = costs
    t = costs.threshold
    require(t.denominator <= 12)
    odds = t / (1 - t)
    risk_of_1 = c10 * (1 - t) - c11 * t

    def recompute(reference: ModuleType) -> list[Answer]:
        tried = np.arange(1, 100)
        of_0, of_1 = (reference.conditional_risk(k, float(t), c00, tried, c10, c11) for k in (0, 1))
        (cost,) = tried[np.isclose(of_0, of_1)]
        return [cost]

    return Version(
        prompt=rf"""
            {_state_losses((-c00, "$c$"), costs.losses[1])}
            Let $p = P(y = 1 \mid x)$. Predicting 1 has the lower expected loss exactly when
            $p > {tex(t)}$. Find the cost $c$.
        """,
        blanks=[
            Blank(
                "$c$",
                c01,
                mistakes={
                    NO_REWARDS: c10 / odds,
                    REWARDS_AS_COSTS: (c10 - c00) / odds + c11,
                    "Used p as the probability of y = 0.": (c00 + c10) * odds - c11,
                    "Took the threshold to be one for the odds.": (c00 + c10) / t - c11,
                },
            )
        ],
        solution=f"""
            At $p = {tex(t)}$ the two predictions tie. There, predicting 1 loses
            ${products((1 - t, t), costs.losses[1])} = {tex(risk_of_1)}$ on average, and predicting
            0 loses ${terms((t, "c"), (-c00 * (1 - t), ""))}$. These are equal when $c = {c01}$.
        """,
        recompute=recompute,
    )


@drill("A third action: to abstain", minutes=4, practises=["bayes_classifier", "conditional_risk"])
def when_to_abstain(rng: Random) -> Version:
    miss, false_alarm = rng.sample(range(3, 16), 2)
    fee = rng.randint(1, 5)
    low, high = Fraction(fee, miss), 1 - Fraction(fee, false_alarm)
    require(low < high)
    losses = table(
        ["loss", "$y = 0$", "$y = 1$"],
        ["predict 0", 0, miss],
        ["predict 1", false_alarm, 0],
        ["abstain", fee, fee],
    )
    without_abstaining = Fraction(false_alarm, miss + false_alarm)
    two_labels = "Compared the two predictions with each other, not with abstaining."

    def recompute(reference: ModuleType) -> list[Answer]:
        # Both ends lie on this grid, just outside the run of points at which abstaining wins.
        steps = 2 * miss * false_alarm
        p = np.arange(steps + 1) / steps
        risks = [reference.conditional_risk(k, p, 0, miss, false_alarm, 0) for k in (0, 1)]
        (wins,) = np.nonzero(np.minimum(*risks) > fee + 1e-9)
        assert np.all(np.diff(wins) == 1)
        return [p[wins[0] - 1], p[wins[-1] + 1]]

    return Version(
        prompt=rf"""
            A classifier may predict 0, predict 1 or abstain, with these losses. {losses}
            Let $p = P(y = 1 \mid x)$. Abstaining has a lower expected loss than both predictions
            exactly when $a < p < b$. Find $a$ and $b$.
        """,
        blanks=[
            Blank(
                "$a$",
                low,
                mistakes={SWAPPED: Fraction(fee, false_alarm), two_labels: without_abstaining},
            ),
            Blank(
                "$b$",
                high,
                mistakes={
                    SWAPPED: 1 - low,
                    two_labels: without_abstaining,
                    "Gave the bound on 1 − p, not on p.": 1 - high,
                },
            ),
        ],
        solution=f"""
            Abstaining loses ${fee}$ whatever $p$ is. Predicting 0 loses ${miss}p$ on average, which
            is more when $p > {tex(low)}$. Predicting 1 loses ${false_alarm}(1 - p)$, which is more
            when $p < {tex(high)}$. So $a = {tex(low)}$ and $b = {tex(high)}$.
        """,
        recompute=recompute,
    )


@drill(
    "Which changes of loss change the rule",
    minutes=5,
    practises=["bayes_rule_proof", "threshold_invariance"],
)
def changes_of_loss(rng: Random) -> Version:
    costs = _draw_costs(rng)
    column, row = rng.choices([0, 1], k=2)
    extra = rng.randint(2, 5)
    old = costs.threshold
    new = old + Fraction(extra if row == 1 else -extra, sum(costs))
    require(0 < new < 1 and sum(costs) <= 15)
    between = (old + new) / 2
    chance = "p" if column == 1 else "(1 - p)"

    def recompute(reference: ModuleType) -> list[Answer]:
        def best_prediction(losses: Answer, p: Fraction) -> int:
            risks = losses @ [1 - p, p]
            assert risks[0] != risks[1]
            return int(risks.argmin())

        before = np.array(costs.losses)
        in_column, in_row = before.copy(), before.copy()
        in_column[:, column] += extra
        in_row[row] += extra
        for p in (old - Fraction(1, 100), old + Fraction(1, 100)):
            assert best_prediction(in_column, p) == reference.bayes_classifier(np.array(p), *costs)
        assert best_prediction(before, between) == row
        assert best_prediction(in_row, between) == 1 - row
        assert len(set(in_row @ [1 - new, new])) == 1
        return []

    return Version(
        prompt=rf"""
            {_state_losses(*costs.losses)}
            Let $p = P(y = 1 \mid x)$. The best classifier is the one of least expected loss over
            both $x$ and $y$. Parts 2 and 3 each start from the table above.

            1. Explain why it is best to take, at each $x$, the prediction whose expected loss given
            $x$ is smaller.
            2. Show that adding ${extra}$ to both losses in the column $y = {column}$ never
            changes which prediction is better.
            3. Show that adding ${extra}$ to both losses in the row "predict {row}" does change
            it, for some $p$.
        """,
        rubric=[
            "Writes the expected loss as an average over $x$ of the expected loss given $x$, each "
            "term of which can be minimised by itself.",
            f"Shows that both expected losses rise by ${extra}{chance}$, or that the threshold "
            f"stays at ${tex(old)}$.",
            f"Shows that the threshold moves from ${tex(old)}$ to ${tex(new)}$, or checks one $p$ "
            "between these.",
        ],
        solution=f"""
            1. The expected loss is the average over $x$ of the expected loss given $x$. The
            prediction at one $x$ does not restrict that at another, so making each term least
            makes the average least.
            2. Both predictions' expected losses rise by ${extra}{chance}$, so their order is kept.
            3. Only the expected loss of predicting {row} rises, by ${extra}$. The two used to tie
            at $p = {tex(old)}$, and now tie at $p = {tex(new)}$. Between these, as at
            $p = {tex(between)}$, the better prediction was {row} and is now {1 - row}.
        """,
        recompute=recompute,
    )
