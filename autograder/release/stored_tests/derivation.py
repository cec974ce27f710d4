"""Make the tests of a derivation. They hold its first line and its samples, and no later line."""

import re
from dataclasses import asdict
from typing import Any

import numpy as np
import sympy

from autograder.authoring import Derivation
from autograder.errors import suggestion
from autograder.release.stored_results import Stored
from autograder.release.stored_tests.common import Maker, StoredTest, split_points
from autograder.release.stored_tests.derivation_samples import draw_sample, lengths
from course_utils import algebra
from course_utils.checking import codec
from course_utils.checking.derivations import forms
from course_utils.checking.derivations.reviewing import Reviewer, fingerprints_of_false_line
from course_utils.checking.expressions.evaluating import Allowance, Evaluator, NoValue
from course_utils.checking.expressions.trees import (
    Tokens,
    operation_of,
    subtrees,
    tokens_of,
    tree_of,
)
from course_utils.checking.plain import Opaque

PUBLIC_SAMPLES, HIDDEN_SAMPLES = 4, 5
# Each form has a weight of 1.
_WEIGHT_OF_A_FIRST_STEP = 0.3
_SYMBOLS = (sympy.Symbol, sympy.IndexedBase, sympy.Idx, algebra.Matrix)
_OPERATIONS_FOR_THE_FACTS = 10**7
# A defined symbol: its name, the names of its indices, and its tokens.
Fact = tuple[str, list[str], Tokens]


class DerivationMaker(Maker):
    def tests(self, check: Derivation, rng: np.random.Generator) -> list[StoredTest]:
        *on_the_way, goal = check.forms
        if not on_the_way:
            raise ValueError("give it a Form before the goal's, or a jump would earn full marks.")
        titles: dict[str | int, str] = {"whole": goal.words, "step": "a first step"}
        titles |= {place: form.words for place, form in enumerate(on_the_way)}
        weights = [1, _WEIGHT_OF_A_FIRST_STEP, *[1] * len(on_the_way)]
        public_points, *points = split_points(self.question.points, weights)
        public = self._stored(check, np.random.default_rng(0), PUBLIC_SAMPLES)
        hidden = self._stored(check, rng, HIDDEN_SAMPLES)
        common = {"kind": "derivation", "names": [self.name]}
        public_test = common | {"asks": "whole", "derivation": public}
        tests = [StoredTest("", public_points, False, public_test)]
        for (asks, title), share in zip(titles.items(), points, strict=True):
            hidden_test = common | {"asks": asks, "derivation": hidden}
            tests.append(StoredTest(title, share, True, hidden_test))
        return tests

    def _stored(self, check: Derivation, rng: np.random.Generator, sample_count: int) -> str:
        """Give the text from which a `Reviewer` is made."""
        names, lines = self.reference.namespace, self.reference.lines(self.name)
        symbols = {name: value for name, value in names.items() if isinstance(value, _SYMBOLS)}
        facts = [self._fact(head, source) for head, source in check.facts.items()]
        fact_names = [name for name, _, _ in facts]
        _refuse_unknown_names(check, fact_names, symbols)
        start = _valid(lines[0])
        samples = [draw_sample(check.domain, symbols, n, rng) for n in range(sample_count)]
        stored: Stored = {
            "start": start,
            "samples": samples,
            "definitions": [],
            "fixed": [],
            "forms": list(map(asdict, check.forms)),
            "mistakes": [],
        }
        # A fact is stored as its values, which give nothing away, unless a derivative needs more.
        if "derivative" in map(operation_of, subtrees(tree_of(start))):
            stored["definitions"] = facts
        else:
            stored["fixed"] = fact_names
            for sample in samples:
                sample.update(_values_of_facts(facts, symbols, sample))
        reviewer = self._reviewer_that_passes(lines, stored)
        stored["mistakes"] = self.results_of_mistakes(
            lambda answers: fingerprints_of_false_line(reviewer.review(answers.lines(self.name)))
        )
        return codec.dumps(stored)

    def _fact(self, head: str, source: str) -> Fact:
        """Turn `"total[k]": "Sum(X[n, k], n)"` into its name, its indices and its tokens."""
        name, *indices = re.findall(r"\w+", head)
        functions = {name: getattr(algebra, name) for name in algebra.__all__}
        expression = eval(source, functions | self.reference.namespace)
        return name, indices, _valid(tokens_of(expression))

    def _reviewer_that_passes(self, reference_lines: list[Any], stored: Stored) -> Reviewer:
        """Make the reviewer. Refuse the question unless its own reference gets full marks."""
        try:
            reviewer = Reviewer(stored)
        except NoValue as reason:
            message = f"the first line {reason} Give each symbol a domain or a fact."
            raise ValueError(message) from None
        review = reviewer.review(reference_lines)
        if review.fault:
            raise self.error("reference.py", review.fault.text())
        for form, number in zip(stored["forms"], review.lines_of_forms, strict=True):
            if number < 2:
                fault = "the first line already has" if number else "no line of the reference has"
                raise ValueError(f"{fault} the form {form['words']!r}. Change its features.")
        return reviewer


def _valid(tokens: Tokens | Opaque) -> Tokens:
    if isinstance(tokens, Opaque):
        raise ValueError(f"its first line, or a fact, is {tokens.description}.")
    return tokens


def _refuse_unknown_names(check: Derivation, facts: list[str], symbols: dict[str, Any]) -> None:
    for name in (*check.domain, *facts):
        if name not in symbols:
            raise ValueError(f"reference.py has no symbol `{name}`. {suggestion(name, symbols)}")
    for form in check.forms:
        features = [*form.has, *form.lacks, *form.at_most]
        if form.outermost:
            features.append(form.outermost)
        for name in (name for feature in features for name in forms.symbols_in(feature)):
            if name not in symbols:
                advice = suggestion(name, [*symbols, *forms.WORDS])
                raise ValueError(f"a Form names {name!r}, which is no feature. {advice}")


def _values_of_facts(
    facts: list[Fact], symbols: dict[str, Any], sample: dict[str, Any]
) -> dict[str, Any]:
    definitions = {name: (indices, tree_of(tokens)) for name, indices, tokens in facts}
    evaluator = Evaluator(sample, Allowance(_OPERATIONS_FOR_THE_FACTS), definitions)
    values = {}
    for name, indices, _ in facts:
        try:
            if indices:
                shape = lengths(symbols[name], sample)
                entries = [("entry", name, *map(float, place)) for place in np.ndindex(shape)]
                value = np.reshape([evaluator.value(entry) for entry in entries], shape)
            else:
                value = evaluator.value(name)
        except NoValue as reason:
            raise ValueError(f"the fact about `{name}` {reason}") from None
        values[name] = _to_twelve_digits(value)
    return values


def _to_twelve_digits(value: Any) -> Any:
    """Round a value, since its last digits differ between machines and two builds must not."""
    rounded = np.reshape([float(f"{x:.11e}") for x in np.ravel(value)], np.shape(value))
    return rounded if rounded.ndim else float(rounded)
