"""Make the tests of a derivation. They hold its first line and its samples, and no later line."""

import re
from dataclasses import asdict
from typing import Any

import numpy as np
import sympy

from autograder.authoring import Derivation
from autograder.errors import AuthoringError, suggestion
from autograder.release.stored_results import Stored, stored_mistakes
from autograder.release.stored_tests.common import Maker, StoredTest, split_points
from autograder.release.stored_tests.derivation_samples import draw_sample, lengths
from course_utils import algebra
from course_utils.checking import codec
from course_utils.checking.derivations import forms
from course_utils.checking.derivations.evaluating import NoValue, OperationCount, Point
from course_utils.checking.derivations.reviewing import review
from course_utils.checking.derivations.trees import (
    Tokens,
    operation_of,
    subtrees,
    tokens_of,
    tree_of,
)
from course_utils.checking.formulas import fingerprint
from course_utils.checking.plain import Opaque

PUBLIC_SAMPLES, HIDDEN_SAMPLES = 4, 5
# Against 1 for each form.
_WEIGHT_OF_A_FIRST_STEP = 0.3
_SYMBOLS = (sympy.Symbol, sympy.IndexedBase, sympy.Idx, algebra.Matrix)
_OPERATIONS = 10**7


class DerivationMaker(Maker):
    def tests(self, check: Derivation, rng: np.random.Generator) -> list[StoredTest]:
        *on_the_way, goal = check.forms
        if not on_the_way:
            raise ValueError("give it a Form before the goal's, or a jump would earn full marks.")
        asked: dict[str | int, str] = {"whole": goal.words, "step": "a first step"}
        asked |= {place: form.words for place, form in enumerate(on_the_way)}
        weights = [1, _WEIGHT_OF_A_FIRST_STEP, *[1] * len(on_the_way)]
        public_points, *points = split_points(self.question.points, weights)
        public = self._stored(check, np.random.default_rng(0), PUBLIC_SAMPLES)
        hidden = self._stored(check, rng, HIDDEN_SAMPLES)
        common = {"kind": "derivation", "names": [self.name]}
        return [
            StoredTest("", public_points, False, common | {"asks": "whole", "derivation": public}),
            *(
                StoredTest(title, share, True, common | {"asks": asks, "derivation": hidden})
                for (asks, title), share in zip(asked.items(), points, strict=True)
            ),
        ]

    def _stored(self, check: Derivation, rng: np.random.Generator, count: int) -> str:
        names, lines = self.reference.namespace, self.reference.lines(self.name)
        symbols = {name: value for name, value in names.items() if isinstance(value, _SYMBOLS)}
        facts = [self._fact(head, source) for head, source in check.facts.items()]
        _refuse_unknown_names(check, [name for name, _, _ in facts], symbols)
        # A fact is stored as its values, which give nothing away, unless a derivative needs more.
        start = _valid(lines[0])
        has_derivative = any(
            operation_of(node) == "derivative" for node in subtrees(tree_of(start))
        )
        fixed = [] if has_derivative else [name for name, _, _ in facts]
        samples = [draw_sample(check.domain, symbols, number, rng) for number in range(count)]
        stored: Stored = {
            "start": start,
            "samples": [s | _values_of(fixed, facts, symbols, s) for s in samples],
            "definitions": facts if has_derivative else [],
            "fixed": fixed,
            "forms": list(map(asdict, check.forms)),
            "mistakes": [],
        }
        self._require_a_right_reference(lines, stored)
        false_values = [
            (a, review(m.lines(self.name), stored).false_values) for a, m in self.mistakes
        ]
        stored["mistakes"] = stored_mistakes(
            [(a, [fingerprint(v, {}) for v in values] or None) for a, values in false_values]
        )
        return codec.dumps(stored)

    def _fact(self, head: str, source: str) -> tuple[str, list[str], Tokens]:
        """Turn `"total[k]": "Sum(X[n, k], n)"` into its name, its indices and its tokens."""
        name, *indices = re.findall(r"\w+", head)
        functions = {name: getattr(algebra, name) for name in algebra.__all__}
        return name, indices, _valid(tokens_of(eval(source, functions | self.reference.namespace)))

    def _require_a_right_reference(self, lines: list[Any], stored: Stored) -> None:
        try:
            result = review(lines, stored)
        except NoValue as reason:
            raise ValueError(
                f"the first line {reason} Give each symbol a domain or a fact."
            ) from None
        if result.fault:
            raise AuthoringError(self.folder / "reference.py", result.fault.text(), self.name)
        for form, number in zip(stored["forms"], result.lines_of_forms, strict=True):
            if number < 2:
                found = "the first line already has" if number else "no line of the reference has"
                raise ValueError(f"{found} the form {form['words']!r}. Change its features.")


def _valid(tokens: Tokens | Opaque) -> Tokens:
    if isinstance(tokens, Opaque):
        raise ValueError(f"its first line, or a fact, is {tokens.description}.")
    return tokens


def _refuse_unknown_names(check: Derivation, facts: list[str], symbols: dict[str, Any]) -> None:
    for name in (*check.domain, *facts):
        if name not in symbols:
            raise ValueError(f"reference.py has no symbol `{name}`. {suggestion(name, symbols)}")
    for form in check.forms:
        for feature in (*form.has, *form.lacks, *form.at_most, *filter(None, [form.outermost])):
            if name := min(set(forms.symbols_in(feature)) - symbols.keys(), default=""):
                known = [*symbols, *forms.WORDS]
                raise ValueError(
                    f"a Form names {name!r}, which is no feature. {suggestion(name, known)}"
                )


def _values_of(
    names: list[str],
    facts: list[tuple[str, list[str], Tokens]],
    symbols: dict[str, Any],
    sample: dict[str, Any],
) -> dict[str, Any]:
    definitions = {name: (indices, tree_of(tokens)) for name, indices, tokens in facts}
    point, values = Point(sample, definitions, frozenset(), OperationCount(_OPERATIONS)), {}
    for name in names:
        try:
            if definitions[name][0]:
                shape = lengths(symbols[name], sample)
                entries = [
                    point.value(("entry", name, *map(float, at))) for at in np.ndindex(shape)
                ]
                value = np.reshape(entries, shape)
            else:
                value = point.value(name)
        except NoValue as reason:
            raise ValueError(f"the fact about `{name}` {reason}") from None
        values[name] = _to_twelve_digits(value)
    return values


def _to_twelve_digits(value: Any) -> Any:
    """The last digits differ between machines, and two builds must not."""
    rounded = np.reshape([float(f"{x:.11e}") for x in np.ravel(value)], np.shape(value))
    return rounded if rounded.ndim else float(rounded)
