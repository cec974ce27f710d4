"""List an assignment's questions, from its master or else from a sample of students' notebooks."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from autograder.otter_assignments.notebooks import NOTEBOOK_NAME
from autograder.otter_assignments.notebooks.parts import OtterNotebook, Part, as_markdown
from autograder.otter_assignments.notebooks.prompts import pair_prompts, with_pictures
from autograder.otter_assignments.reading.masters import Master
from autograder.records.homework import Homework, StaffQuestion
from course_utils.errors import UserError
from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.notebook_file.pictures import drawable_url
from course_utils.notebook_file.reading import Image

_SOLUTION_MARKER = re.compile(r"[ \t]*# ?((BEGIN|END) )?SOLUTION( NO PROMPT)?[ \t]*$", re.M)
_STUB = re.compile(r"^[^\n]*# BEGIN PROMPT$.*?# END PROMPT$", re.M | re.S)
# What a written question is called where only a zip names the questions.
_NUMBERED_ID = "written_{}"


@dataclass(frozen=True)
class WrittenQuestion:
    id: str
    prompt: str
    # None if TAs must give them.
    points: float | None = None
    model_answer: str = ""
    model_plots: tuple[str, ...] = ()

    def for_staff(self) -> StaffQuestion:
        return StaffQuestion(self.id, "written", self.points or 0, names=(), notebook=NOTEBOOK_NAME, prompt=self.prompt, model_answer=self.model_answer, rubric=(), model_plots=self.model_plots)


@dataclass(frozen=True)
class Examples:
    """The notebooks from which to learn what students were asked."""

    # A few of the class's.
    sample: Sequence[OtterNotebook]
    # The folder of the assignment's files, which may hold a prompt's pictures.
    given: Path
    # What otter made of the master, if there is one.
    unsolved: OtterNotebook | None = None
    solved: OtterNotebook | None = None

    @property
    def released(self) -> Sequence[OtterNotebook]:
        return [self.unsolved] if self.unsolved else self.sample

    def tested_question(self, test_name: str, question_id: str, points: float) -> StaffQuestion:
        parts = (notebook.checked_parts.get(test_name) for notebook in self.released)
        prompt = self._usual_prompt([part for part in parts if part])
        solution = self.solved and self.solved.checked_parts.get(test_name)
        model = self._model_answer(solution) if solution else ""
        return StaffQuestion(question_id, "code", points, (), NOTEBOOK_NAME, prompt, model, ())

    def written_in_master(self, master: Master, taken: Collection[str]) -> list[WrittenQuestion]:
        """`taken` are the ids of the questions that have tests."""
        assert self.unsolved and self.solved
        asked_parts, solved_parts = self.unsolved.written_parts, self.solved.written_parts
        if not len(master.exported) == len(asked_parts) == len(solved_parts):
            raise UserError(
                "Nothing was graded: the master's manual questions do not match the BEGIN QUESTION "
                "comments that otter made for them. Start each with a Markdown cell that asks it, "
                "or give the autograder zip as --course."
            )
        written: list[WrittenQuestion] = []
        for question, asked, solution in zip(
            master.exported, asked_parts, solved_parts, strict=True
        ):
            if not question.is_manual:
                continue
            has_tests = question.name in taken
            name = f"{question.name}_written" if has_tests else question.name
            written.append(
                WrittenQuestion(
                    _unused_id(name, [*taken, *(each.id for each in written)]),
                    self._usual_prompt([asked]),
                    # Otter gives the points to the tests, and they must not count twice.
                    None if has_tests else question.points,
                    self._model_answer(solution),
                    _plots_of(solution),
                )
            )
        return written

    def written_in_sample(self) -> list[WrittenQuestion]:
        """Go by the usual number of questions, since a student may have deleted or copied one."""
        all_parts = [each.written_parts for each in self.released if each.written_parts]
        sizes = Counter(map(len, all_parts))
        usual_size = max(sizes, key=lambda size: (sizes[size], size), default=0)
        usual = [parts for parts in all_parts if len(parts) == usual_size]
        versions_of_each = zip(*usual, strict=True)
        return [WrittenQuestion("", self._usual_prompt(versions)) for versions in versions_of_each]

    def _usual_prompt(self, versions: Sequence[Part]) -> str:
        """Choose the commonest, and then the shortest: a student may have typed into theirs."""
        counts = Counter(part.prompt_text for part in versions)
        if not counts:
            return ""
        usual = min(versions, key=lambda part: (-counts[part.prompt_text], len(part.prompt_text)))
        return with_pictures(usual.prompt_text, usual, self.given)

    def _model_answer(self, solution: Part) -> str:
        cells = [cell for cell in solution.answer if cell.source.strip() != PLACEHOLDER]
        text = _SOLUTION_MARKER.sub("", _STUB.sub("", as_markdown(cells)))
        return with_pictures(text, solution, self.given)


def _unused_id(name: str, taken: Collection[str]) -> str:
    """Number a name that is taken: otter lets manual questions share one."""
    numbered = (f"{name}_{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _plots_of(solution: Part) -> tuple[str, ...]:
    """Give the pictures that a solution's cells drew when the master was saved."""
    outputs = [output for cell in solution.answer for output in cell.outputs]
    pictures = [Image("", *output) for output in outputs if output.media_type.startswith("image/")]
    return tuple(filter(None, map(drawable_url, pictures)))


def earlier_written(earlier: Homework | None) -> list[WrittenQuestion]:
    """List the written questions that a results folder has."""
    if not earlier or not earlier.otter:
        return []
    written = []
    for q in earlier.questions:
        if q.kind == "written":
            points = None if q.id in earlier.otter.without_points else q.points
            written.append(WrittenQuestion(q.id, q.prompt, points, q.model_answer, q.model_plots))
    return written


def with_earlier_ids(
    found: Sequence[WrittenQuestion], earlier: Sequence[WrittenQuestion]
) -> list[WrittenQuestion]:
    """Let a master's questions keep the ids that a zip gave them, and so the TAs' marks."""
    numbered = [q for q in earlier if q.id.startswith(_NUMBERED_ID.format(""))]
    pairs = pair_prompts(_prompts(found), _prompts(numbered))
    return [
        replace(question, id=numbered[pairs[place]].id) if place in pairs else question
        for place, question in enumerate(found)
    ]


def added_to_earlier(
    found: Sequence[WrittenQuestion], earlier: Sequence[WrittenQuestion]
) -> list[WrittenQuestion]:
    """Keep every earlier question, and number those of a sample that are new."""
    pairs = pair_prompts(_prompts(found), _prompts(earlier))
    new = [question for place, question in enumerate(found) if place not in pairs]
    taken = {question.id for question in earlier}
    free_ids = (name for name in map(_NUMBERED_ID.format, count(1)) if name not in taken)
    return [*earlier, *(replace(question, id=next(free_ids)) for question in new)]


def _prompts(questions: Iterable[WrittenQuestion]) -> list[str]:
    return [question.prompt for question in questions]
