"""Make the tests of a derivation. They hold its first line and its samples, and no later line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations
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
from course_utils.checking.derivations.padding import contains
from course_utils.checking.derivations.reviewing import Reviewer, fingerprints_of_false_line
from course_utils.checking.expressions.evaluating import Allowance, Evaluator, NoValue
from course_utils.checking.expressions.trees import (
    Tokens,
    Tree,
    operands_of,
    operation_of,
    replaced,
    subtrees,
    tokens_of,
    tree_of,
)
from course_utils.checking.plain import Opaque

PUBLIC_SAMPLES, HIDDEN_SAMPLES = 4, 5
_SYMBOLS = (sympy.Symbol, sympy.IndexedBase, sympy.Idx, algebra.Matrix)
_OPERATIONS_FOR_THE_FACTS = 10**7
# A defined symbol: its name, the names of its indices, and its tokens.
Fact = tuple[str, list[str], Tokens]


class DerivationMaker(Maker):
    def tests(self, check: Derivation, rng: np.random.Generator) -> list[StoredTest]:
        if not check.forms:
            raise ValueError("give it a Form that describes its goal.")
        public = self._stored(check, np.random.default_rng(0), PUBLIC_SAMPLES)
        hidden = self._stored(check, rng, HIDDEN_SAMPLES)
        public["forms"] = hidden["forms"] = self._forms_that_earn(check, public)
        *on_the_way, goal = [form["words"] for form in public["forms"]]
        titles: dict[str | int, str] = {"whole": goal}
        titles.update(enumerate(on_the_way))
        public_points, *points = split_points(self.question.points, [1] * len(titles))
        # Only then is a jump to the goal more than a copy, and so worth part of the points.
        must_be_found = check.printed is not None and "goal" not in check.printed
        common = {"kind": "derivation", "names": [self.name], "goal_must_be_found": must_be_found}
        public_test = common | {"asks": "whole", "derivation": codec.dumps(public)}
        tests = [StoredTest("", public_points, False, public_test)]
        for (asks, title), share in zip(titles.items(), points, strict=True):
            hidden_test = common | {"asks": asks, "derivation": codec.dumps(hidden)}
            tests.append(StoredTest(title, share, True, hidden_test))
        return tests

    def _stored(self, check: Derivation, rng: np.random.Generator, sample_count: int) -> Stored:
        """Give the data from which a `Reviewer` is made."""
        names, lines = self.reference.namespace, self.reference.lines(self.name)
        symbols = {name: value for name, value in names.items() if isinstance(value, _SYMBOLS)}
        facts = self._facts(check)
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
            "ends_by_cancelling": _ends_by_cancelling(lines),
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
        return stored

    def _facts(self, check: Derivation) -> list[Fact]:
        """Turn each `"total[k]": "Sum(X[n, k], n)"` into its name, its indices and its tokens."""
        functions = {name: getattr(algebra, name) for name in algebra.__all__}
        facts = []
        for head, fact in check.facts.items():
            name, *indices = re.findall(r"\w+", head)
            is_text = isinstance(fact, str)
            expression = eval(fact, functions | self.reference.namespace) if is_text else fact
            facts.append((name, indices, _valid(tokens_of(expression))))
        return facts

    def _forms_that_earn(self, check: Derivation, stored: Stored) -> list[Stored]:
        """Leave out each form that takes no more than to copy what the notebook prints."""
        printed = [fact for fact in self._facts(check) if fact[0] in (check.printed or ())]
        reviewer, copied = Reviewer(stored), set[int]()
        for line in _with_facts_put_in(tree_of(stored["start"]), printed):
            copied |= reviewer.forms_of(line)
        if len(check.forms) - 1 in copied:
            raise ValueError(
                "the first line already has the goal's form, or gets it from the printed facts. "
                "Change the goal's features."
            )
        return [form for place, form in enumerate(stored["forms"]) if place not in copied]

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
        reached = set[int]().union(*map(reviewer.forms_of, map(tree_of, reference_lines)))
        for place, form in enumerate(stored["forms"]):
            if place not in reached:
                words = form["words"]
                raise ValueError(f"no line of the reference is {words!r}. Change its features.")
        if not review.has_a_step:
            raise self.error("reference.py", "add a step between the first line and the goal.")
        return reviewer


def _ends_by_cancelling(lines: Sequence[Tokens | Opaque]) -> bool:
    """Tell whether the reference's last line is there, whole, in an earlier one."""
    *earlier, last = [tree_of(line) for line in lines if not isinstance(line, Opaque)]
    return any(line != last and contains(line, last) for line in earlier)


def _with_facts_put_in(line: Tree, facts: Sequence[Fact]) -> Iterator[Tree]:
    """Yield the line with each choice of the facts put in, from none to all."""
    for count in range(len(facts) + 1):
        for chosen in combinations(facts, count):
            yield _put_in(line, _definitions(chosen))


def _put_in(tree: Tree, definitions: Mapping[str, tuple[list[str], Tree]]) -> Tree:
    name, *subscripts = operands_of(tree) if operation_of(tree) == "entry" else [tree]
    if name in definitions:
        indices, definition = definitions[name]
        renamed = replaced(definition, dict(zip(indices, subscripts, strict=True)))
        return _put_in(renamed, definitions)
    operands = [_put_in(operand, definitions) for operand in operands_of(tree)]
    return (operation_of(tree), *operands) if operands else tree


def _definitions(facts: Sequence[Fact]) -> dict[str, tuple[list[str], Tree]]:
    return {name: (indices, tree_of(tokens)) for name, indices, tokens in facts}


def _valid(tokens: Tokens | Opaque) -> Tokens:
    if isinstance(tokens, Opaque):
        raise ValueError(f"its first line, or a fact, is {tokens.description}.")
    return tokens


def _refuse_unknown_names(check: Derivation, facts: list[str], symbols: dict[str, Any]) -> None:
    for name in (*check.domain, *facts):
        if name not in symbols:
            raise ValueError(f"reference.py has no symbol `{name}`. {suggestion(name, symbols)}")
    for name in check.printed or ():
        if name not in (*facts, "goal"):
            advice = suggestion(name, [*facts, "goal"])
            raise ValueError(f"`printed` names {name!r}, which is no fact. {advice}")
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
    evaluator = Evaluator(sample, Allowance(_OPERATIONS_FOR_THE_FACTS), _definitions(facts))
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
