"""Apply the edition and [questions] to a problem: choose its questions and their cells."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from pathlib import Path

from autograder.course.copying.scopes import attributes_in, bound_by, global_names
from autograder.course.problem.conditions import fill_in, only_when
from autograder.course.problem.model import AuthoredQuestion, Block, Problem
from autograder.course.problem.workload import in_words, minutes_of
from autograder.course.settings.config import ListedProblem
from autograder.course.settings.policies import EDITIONS, QuestionSetting
from autograder.errors import AuthoringError, warn_author
from autograder.records.homework import RubricItem
from course_utils.notebook_file.manifest import Use

_BLANK_SETTING = QuestionSetting()


def select(authored: Problem, entry: ListedProblem) -> Problem:
    """Return the problem as this course sets it. Raise if a question needs one that is off."""
    file = authored.folder / "notebook.py"
    questions = {q.id: _as_used(q, entry, file) for q in authored.questions}
    # The names that the answers to the questions that are off would have bound, and their ids.
    gone = {name: q.id for q in questions.values() if q.use == "off" for name in (q.id, *q.names)}
    if questions and all(question.use == "off" for question in questions.values()):
        message = "every question is off. Take the problem out of [problems] instead."
        raise AuthoringError(file, message)
    names: dict[str, object] = {name: name == entry.edition for name in EDITIONS}
    names |= {name: name not in gone for name in questions}
    demos = list(_remaining_demos(authored, gone.keys(), names, file))
    drawn = attributes_in(demo.source for demo in demos)
    names["demos"] = {name: name in drawn for name in attributes_in(authored.sources("demo"))}

    def with_time(time: str) -> Problem:
        cells = _Cells(file, names | {"time": time}, gone)
        body: list[Block | AuthoredQuestion | None] = []
        for item in authored.body:
            if isinstance(item, AuthoredQuestion):
                body.append(cells.question(questions[item.id]))
            elif item.role == "text":
                body.append(cells.text(item, is_first=not body))
            elif item.role == "setup" or item in demos:
                body.append(item)
        return replace(authored, body=[item for item in body if item], whole_body=authored.body)

    # The text that states the time is part of the reading that the time covers.
    return with_time(in_words(minutes_of(with_time("about an hour"))))


def use_in(edition: str, question: AuthoredQuestion, entry: ListedProblem) -> Use:
    """Give a question's use. What course.toml says comes before what the edition does."""
    chosen = entry.question_settings.get(question.id, _BLANK_SETTING)
    return chosen.use or question.editions.get(edition, _BLANK_SETTING).use or "graded"


def _as_used(question: AuthoredQuestion, entry: ListedProblem, file: Path) -> AuthoredQuestion:
    """Set a question's use and weight."""
    edition = question.editions.get(entry.edition, _BLANK_SETTING)
    chosen = entry.question_settings.get(question.id, _BLANK_SETTING)
    use = use_in(entry.edition, question, entry)
    if use == "off" and chosen.points and not chosen.use:
        message = f"the {entry.edition} edition leaves it out, so its points in [questions] do "
        message += 'nothing. To ask it, add use = "graded". Otherwise delete that line.'
        raise AuthoringError(file, message, question.id)
    points = chosen.points or edition.points
    if points and not question.points:
        raise AuthoringError(file, "its rubric has no points to scale. Give it some.", question.id)
    weight = points / question.points if points else 1
    return replace(question, use=use, weight=weight, rubric=_rubric(question, entry.edition, file))


def _rubric(question: AuthoredQuestion, edition: str, file: Path) -> list[RubricItem]:
    """Share out the points as the edition does, but on the author's scale, where marks are kept."""
    if not (values := question.item_points.get(edition)):
        return question.rubric
    if len(values) != len(question.rubric):
        message = (
            f"`{edition}` must list a value for each of its {len(question.rubric)} rubric items."
        )
        raise AuthoringError(file, message, question.id)
    scale = question.points / sum(value for value in values if value > 0)
    pairs = zip(question.rubric, values, strict=True)
    return [replace(item, points=value * scale) for item, value in pairs]


def _remaining_demos(
    authored: Problem, gone: Set[str], names: Mapping[str, object], file: Path
) -> Iterator[Block]:
    """Leave out each demo whose condition fails, or that uses a name that nothing binds now."""
    unbound = set(gone)
    for demo in (item for item in authored.body if isinstance(item, Block) and item.role == "demo"):
        is_wanted = fill_in(only_when(demo.when, "yes"), names, file, demo.line)
        if is_wanted and not unbound & _names_read_by(demo.source):
            unbound -= bound_by(ast.parse(demo.source))
            yield demo
        else:
            unbound |= bound_by(ast.parse(demo.source))


def _names_read_by(code: str) -> set[str]:
    tree = ast.parse(code)
    return {name.id for name in global_names(tree)} - bound_by(tree)


class _Cells:
    """Fills in the conditions of cells, and keeps from students any mention of what is off."""

    def __init__(self, file: Path, names: Mapping[str, object], gone: Mapping[str, str]) -> None:
        self._file, self._names, self._gone = file, names, gone

    def text(self, block: Block, is_first: bool) -> Block | None:
        text = self._filled(only_when(block.when, block.source), block.line)
        if name := self._first_named([text]):
            message = f"this text names {name}, which is off. Put what it says of that between "
            message += f"`<% if {name} %>` and `<% endif %>`."
            if is_first:
                raise AuthoringError(self._file, message, line=block.line)
            warn_author(self._file, f"{message} For now, the cell is left out.", line=block.line)
        return None if name or not text else replace(block, source=text)

    def question(self, question: AuthoredQuestion) -> AuthoredQuestion | None:
        if question.use == "off":
            return None
        prompt = self._filled(question.prompt, question.line)
        hints = [self._filled(hint, question.line) for hint in question.hints]
        answer = [
            replace(b, source=self._filled(b.source, b.line)) if b.role == "text" else b
            for b in question.answer
        ]
        needs = [name for name in question.needs if name in self._gone]
        if name := next(iter(needs), self._first_named([prompt, *(b.source for b in answer)])):
            message = f"it needs {name}, which is off. Under [questions], give {name} "
            message += f'use = "practice" or "graded", or give {question.id} use = "off".'
            raise AuthoringError(self._file, message, question.id)
        hints = [hint for hint in hints if hint and not self._first_named([hint])]
        return replace(question, prompt=prompt, hints=hints, answer=answer)

    def _filled(self, text: str, line: int) -> str:
        return fill_in(text, self._names, self._file, line)

    def _first_named(self, texts: Iterable[str]) -> str:
        """Give the id of a question that is off and that these texts name, if there is one."""
        whole = "\n".join(texts)
        for name, question in self._gone.items():
            # A name such as `risk` is also an ordinary word, so it counts only as code.
            pattern = rf"\b{name}\b" if "_" in name else rf"`{name}\b|(?<![\w.\\]){name}\("
            if re.search(pattern, whole):
                return question
        return ""
