"""Apply the edition and [questions] to a problem: choose its questions and their cells."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.copying.scopes import attributes_in, bound_by, global_names
from autograder.course.problem.conditions import fill_in, only_when
from autograder.course.problem.model import AuthoredQuestion, Block, Problem
from autograder.course.problem.workload import in_words, minutes_of
from autograder.course.settings.config import ListedProblem
from autograder.course.settings.schema import EDITIONS, QuestionSetting
from autograder.errors import AuthoringError, warn_author
from autograder.records.homework import RubricItem
from course_utils.notebook_file.manifest import Use

_NO_CHANGE = QuestionSetting()


def select(authored: Problem, listed: ListedProblem) -> Problem:
    """Return the problem as this course sets it. Raise if a question needs one that is off."""
    file = authored.notebook_file
    body = [
        _as_used(item, listed, file) if isinstance(item, AuthoredQuestion) else item
        for item in authored.body
    ]
    problem = replace(authored, body=body, whole_body=authored.body)
    off = [question for question in problem.questions if question.use == "off"]
    if off and len(off) == len(problem.questions):
        message = "every question is off. Take the problem out of [problems] instead."
        raise AuthoringError(file, message)
    facts: dict[str, object] = {edition: edition == listed.edition for edition in EDITIONS}
    facts |= {question.id: question.use != "off" for question in problem.questions}
    off_names = {name: question.id for question in off for name in (question.id, *question.names)}
    # It also sees the facts that are added below, each of which depends on those before it.
    selection = _Selection(file, facts, off_names)

    demos = list(selection.remaining_demos(problem))
    drawn = attributes_in(demo.source for demo in demos)
    facts["demos"] = {name: name in drawn for name in attributes_in(problem.sources("demo"))}

    # The text that states the time is part of the reading that the time covers.
    facts["time"] = "about an hour"
    facts["time"] = in_words(minutes_of(selection.applied_to(problem, demos)))
    return selection.applied_to(problem, demos)


def use_in(edition: str, question: AuthoredQuestion, listed: ListedProblem) -> Use:
    """Give a question's use. What course.toml says comes before what the edition does."""
    by_course = listed.question_settings.get(question.id, _NO_CHANGE)
    return by_course.use or question.editions.get(edition, _NO_CHANGE).use or "graded"


def _as_used(question: AuthoredQuestion, listed: ListedProblem, file: Path) -> AuthoredQuestion:
    """Set a question's use and weight, and the value of each of its rubric items."""
    by_edition = question.editions.get(listed.edition, _NO_CHANGE)
    by_course = listed.question_settings.get(question.id, _NO_CHANGE)
    use = use_in(listed.edition, question, listed)
    if use == "off" and by_course.points and not by_course.use:
        message = (
            f"the {listed.edition} edition leaves it out, so its points in [questions] do nothing. "
            'To ask it, add use = "graded". Otherwise delete that line.'
        )
        raise AuthoringError(file, message, question.id)
    points = by_course.points or by_edition.points
    if points and not question.points:
        raise AuthoringError(file, "its rubric has no points to scale. Give it some.", question.id)
    weight = points / question.points if points else 1
    return replace(question, use=use, weight=weight, rubric=_rubric(question, listed.edition, file))


def _rubric(question: AuthoredQuestion, edition: str, file: Path) -> list[RubricItem]:
    """Give the rubric with the edition's share of the points for each item.

    The items still add up to the author's points, since marks are stored on that scale.
    """
    rubric, values = question.rubric, question.item_points.get(edition)
    if not values:
        return rubric
    if len(values) != len(rubric):
        message = f"`{edition}` must list a value for each of its {len(rubric)} rubric items."
        raise AuthoringError(file, message, question.id)
    scale = question.points / sum(value for value in values if value > 0)
    return [replace(item, points=value * scale) for item, value in zip(rubric, values, strict=True)]


@dataclass(frozen=True)
class _Selection:
    """Fills in the conditions of cells, and keeps from students any mention of what is off."""

    file: Path
    # The value of each name that a condition can use.
    facts: Mapping[str, object]
    # The id of each question that is off, under that id and under each name that it would bind.
    off_names: Mapping[str, str]

    def remaining_demos(self, problem: Problem) -> Iterator[Block]:
        """Leave out each demo whose condition fails, or that uses a name that nothing binds now."""
        unbound = set(self.off_names)
        for demo in problem.blocks("demo"):
            tree = ast.parse(demo.source)
            binds = bound_by(tree)
            reads = {name.id for name in global_names(tree)} - binds
            is_wanted = self._filled(only_when(demo.when, "yes"), demo.line)
            if is_wanted and not reads & unbound:
                unbound -= binds
                yield demo
            else:
                unbound |= binds

    def applied_to(self, problem: Problem, demos: list[Block]) -> Problem:
        body: list[Block | AuthoredQuestion | None] = []
        for item in problem.body:
            if isinstance(item, AuthoredQuestion):
                body.append(self._question(item))
            elif item.role == "text":
                body.append(self._text(item, is_title=not body))
            elif item.role == "setup" or item in demos:
                body.append(item)
        return replace(problem, body=[item for item in body if item])

    def _text(self, block: Block, is_title: bool) -> Block | None:
        text = self._filled(only_when(block.when, block.source), block.line)
        off = self._off_question_in(text)
        if not off:
            return replace(block, source=text) if text else None
        message = (
            f"this text names {off}, which is off. Give what it says of that a cell of its own, "
            f'with `when="{off}"` in the marker.'
        )
        if is_title:
            raise AuthoringError(self.file, message, line=block.line)
        warn_author(self.file, f"{message} For now, the cell is left out.", line=block.line)
        return None

    def _question(self, question: AuthoredQuestion) -> AuthoredQuestion | None:
        if question.use == "off":
            return None
        prompt = self._filled(question.prompt, question.line)
        hints = [self._filled(hint, question.line) for hint in question.hints]
        answer = [
            replace(block, source=self._filled(block.source, block.line))
            if block.role == "text"
            else block
            for block in question.answer
        ]
        declared = next((id_ for id_ in question.needs if id_ in self.off_names), "")
        whole_text = "\n".join([prompt, *(block.source for block in answer)])
        needed = declared or self._off_question_in(whole_text)
        if needed:
            message = (
                f"it needs {needed}, which is off. Under [questions], give {needed} "
                f'use = "practice" or "graded", or give {question.id} use = "off".'
            )
            raise AuthoringError(self.file, message, question.id)
        hints = [hint for hint in hints if hint and not self._off_question_in(hint)]
        return replace(question, prompt=prompt, hints=hints, answer=answer)

    def _filled(self, text: str, line: int) -> str:
        return fill_in(text, self.facts, self.file, line)

    def _off_question_in(self, text: str) -> str:
        """Give the id of a question that is off and that the text names, if there is one."""
        for name, id_ in self.off_names.items():
            # A name such as `risk` is also an ordinary word, so it counts only as code.
            pattern = rf"\b{name}\b" if "_" in name else rf"`{name}\b|(?<![\w.\\]){name}\("
            if name in text and re.search(pattern, text):
                return id_
        return ""
