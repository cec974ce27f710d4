"""Drills for decisions with unequal costs."""

from fractions import Fraction
from random import Random

from course_utils.drills import Blank, Version, drill, require, substitute, table, tex


@drill("The threshold from a table of losses", minutes=4, practises=["bayes_threshold"])
def threshold_from_losses(rng: Random) -> Version:
    c01, c10 = rng.sample(range(1, 10), 2)
    c00, c11 = rng.sample(range(1, 5), 2)
    total = c00 + c01 + c10 + c11
    threshold = Fraction(c00 + c10, total)
    require(threshold.denominator <= 12)
    losses = table(
        ["loss", "$y = 0$", "$y = 1$"], ["predict 0", -c00, c01], ["predict 1", c10, -c11]
    )
    return Version(
        prompt=f"""
            A classifier has these losses. A negative loss is a reward. {losses}
            Let $p = P(y = 1 \\mid x)$. Predicting 1 has the lower expected loss exactly when
            $p > t$. Find $t$.
        """,
        blanks=[
            Blank(
                "$t$",
                threshold,
                mistakes={
                    "Left out the rewards.": Fraction(c10, c01 + c10),
                    "Swapped the two kinds of error.": Fraction(c00 + c01, total),
                    "Gave the threshold for the odds, not for p.": Fraction(c00 + c10, c01 + c11),
                },
            )
        ],
        solution=f"""
            Predicting 0 loses ${c01}p - {c00}(1 - p)$ on average, and predicting 1 loses
            ${c10}(1 - p) - {c11}p$. The second is smaller when ${c00 + c10}(1 - p) < {c01 + c11}p$,
            that is, when $p > {tex(threshold)}$.
        """,
        recompute=lambda reference: [
            substitute(reference.bayes_threshold, c00=c00, c01=c01, c10=c10, c11=c11)
        ],
    )
