"""Make the tests of a formula."""

from typing import Any

import numpy as np

from autograder.authoring import Formula
from autograder.release.stored_results import Stored
from autograder.release.stored_tests.common import Maker, StoredTest, shipped, split_points
from course_utils.checking import formulas
from course_utils.checking.answers import LocalAnswers, Sample

# A formula is compared at this many samples of its domain.
PUBLIC_SAMPLES, HIDDEN_SAMPLES = 4, 12


class FormulaMaker(Maker):
    def tests(self, check: Formula, rng: np.random.Generator) -> list[StoredTest]:
        for symbol, domain in check.domain.items():
            if not np.ndim(domain):
                message = f"give `{symbol}` an interval (low, high), or a list of values."
                raise self.error("checks.py", message)
        public_points, hidden_points = split_points(self.question.points, [1])
        public_samples = _samples(check, np.random.default_rng(0), PUBLIC_SAMPLES)
        hidden_samples = _samples(check, rng, HIDDEN_SAMPLES)
        return [
            self._formula_test(check, public_samples, public_points, is_hidden=False),
            self._formula_test(check, hidden_samples, hidden_points, is_hidden=True),
        ]

    def _formula_test(
        self, check: Formula, samples: list[Sample], points: float, is_hidden: bool
    ) -> StoredTest:
        symbols = [list(allowed) for allowed in check.answers.values()] or [list(check.domain)]
        names = list(self.question.names)
        stored: Stored = {"kind": "formula", "names": names, "symbols": symbols, "samples": samples}

        def values(answers: LocalAnswers) -> list[float]:
            return formulas.formula_values(answers, stored, check.combine).tolist()

        def as_stored(numbers: list[float]) -> list[Any]:
            return numbers if is_hidden else list(map(formulas.fingerprint, numbers, samples))

        expected = values(self.reference)
        if not np.isfinite(expected).all():
            raise ValueError("the reference is not finite everywhere in `domain`. Narrow that.")
        stored["expected"] = as_stored(expected)
        stored["mistakes"] = self.results_of_mistakes(lambda answers: as_stored(values(answers)))
        return StoredTest(
            "other points of the domain", points, is_hidden, stored, shipped(check.combine)
        )


def _samples(check: Formula, rng: np.random.Generator, count: int) -> list[Sample]:
    """Sample one value from each slice of each symbol's domain, so that no stretch is untested."""
    columns = {}
    for symbol, domain in check.domain.items():
        if isinstance(domain, list):
            values = np.resize(rng.permutation(domain), count)
        else:
            places = (np.arange(count) + rng.uniform(0.1, 0.9, count)) / count
            values = np.round(domain[0] + places * (domain[1] - domain[0]), 4)
        columns[symbol] = rng.permutation(values).tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
