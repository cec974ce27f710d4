"""Recognise hidden tests' results in a text, and tell a leak from a coincidence.

A file of many numbers shares a few with any other list of numbers. So a match is reported only
when chance would give it less often than `FALSE_ALARM_RATE`, over all the texts of one search.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from autograder.release.stored_tests import StoredTest
from course_utils.checking import codec
from course_utils.checking.plain import Labelled

# A build searches twice: the student zip, and the handouts.
FALSE_ALARM_RATE = 1e-6 / 2
# Numbers are compared at each of these counts of significant digits.
PRECISIONS = range(5, 10)
# Unrelated numbers often start alike. Only the digits after these are taken to be random.
LEADING_DIGITS = 2
FEWEST_MATCHES = 3
SHORTEST_ENCODING = 80
LARGEST_COMMON_DENOMINATOR = 100
_DECIMAL = re.compile(r"(\d*)\.(\d+)(?:[eE][-+]?\d+)?")


class Decimals:
    """A set of numbers rounded to one precision, each kept as its digits and its power of ten."""

    def __init__(self, numbers: Iterable[float], precision: int) -> None:
        self.precision = precision
        self.rounded = set()
        for number in numbers:
            digits, power = f"{number:.{precision - 1}e}".replace(".", "").split("e")
            # Results crowd near round numbers, as probabilities do near 1.
            if "000" not in digits and "999" not in digits:
                self.rounded.add((digits, power))
        self.starts = Counter((digits[:LEADING_DIGITS], power) for digits, power in self.rounded)


def log_chance_of_matches(written: Decimals, hidden: Decimals, public: Decimals) -> float:
    """Bound the chance that unrelated numbers would match this often, and return its log.

    If `expected` matches come by chance, then `k` or more have a chance below expected**k / k!.
    """
    matches = len((written.rounded & hidden.rounded) - public.rounded)
    if matches < FEWEST_MATCHES:
        return 0.0
    pairs = sum(count * hidden.starts[start] for start, count in written.starts.items())
    expected = pairs / 10 ** (written.precision - LEADING_DIGITS)
    return min(0.0, matches * math.log(expected) - math.lgamma(matches + 1))


class HiddenResults:
    """Searches texts for the results that hidden tests expect and no public test shows."""

    def __init__(self, tests: Mapping[str, Sequence[StoredTest]]) -> None:
        public = [public_test.stored for public_test, *_ in tests.values()]
        public_encoding = codec.dumps(public)
        self._public = _at_each_precision(public)
        self._encodings, self._decimals = {}, {}
        for question, (_, *hidden_tests) in tests.items():
            results = list(map(_expected_results, hidden_tests))
            self._decimals[question] = _at_each_precision(results)
            self._encodings[question] = [
                encoding
                for encoding in map(codec.dumps, results)
                if len(encoding) > SHORTEST_ENCODING and encoding not in public_encoding
            ]

    def leaks(self, texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Yield (file, question) for each leak, whether in the tests' encoding or in decimals."""
        chances = self.chances(texts)
        for file, text in texts.items():
            for question, encodings in self._encodings.items():
                is_encoded = any(encoding in text for encoding in encodings)
                if is_encoded or chances.get((file, question), 1) < FALSE_ALARM_RATE:
                    yield file, question

    def chances(self, texts: Mapping[str, str]) -> dict[tuple[str, str], float]:
        """For each (file, question), bound how often a search would find such a match by chance."""
        by_file = {}
        for file, text in texts.items():
            decimals = _decimals_in(text)
            if len(decimals[0].rounded) >= FEWEST_MATCHES:
                by_file[file] = decimals
        comparisons = len(by_file) * len(self._decimals) * len(PRECISIONS)
        chances = {}
        for (file, written), (question, hidden) in product(by_file.items(), self._decimals.items()):
            log_chance = min(map(log_chance_of_matches, written, hidden, self._public))
            chances[file, question] = comparisons * math.exp(log_chance)
        return chances


def _expected_results(test: StoredTest) -> Any:
    return test.stored.get("accepted", test.stored.get("expected", []))


def _decimals_in(text: str) -> list[Decimals]:
    """For each precision, collect the text's numbers that have at least that many digits."""
    written = set()
    for match in _DECIMAL.finditer(text):
        number, significant_digits = float(match[0]), (match[1] + match[2]).lstrip("0")
        if 0 < number < math.inf:
            written.add((number, len(significant_digits)))
    return [
        Decimals((number for number, digits in written if digits >= precision), precision)
        for precision in PRECISIONS
    ]


def _at_each_precision(stored: Any) -> list[Decimals]:
    """For each precision, collect the numbers in a test's data whose digits look random."""
    numbers = np.unique(np.abs(np.fromiter(_floats(stored), float)))
    numbers = numbers[np.isfinite(numbers)]
    # Unrelated counts give the same simple fractions, such as 3/11.
    for denominator in range(1, LARGEST_COMMON_DENOMINATOR + 1):
        fraction = np.round(numbers * denominator) / denominator
        numbers = numbers[~np.isclose(numbers, fraction, rtol=1e-9, atol=0)]
    return [Decimals(numbers.tolist(), precision) for precision in PRECISIONS]


def _floats(value: Any) -> Iterator[float]:
    if isinstance(value, dict):
        yield from _floats(list(value.values()))
    elif isinstance(value, Labelled):
        yield from _floats(value.values)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _floats(item)
    elif isinstance(value, np.ndarray | float):
        yield from np.ravel(value).tolist()
