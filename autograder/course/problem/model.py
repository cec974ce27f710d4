"""The data that `load_problem` returns: a problem, its questions and their known attempts."""

import ast
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.authoring import Check
from autograder.course.settings.packages import Package
from autograder.course.settings.schema import QuestionSetting
from autograder.records.homework import RubricItem
from course_utils.notebook_file.manifest import Kind, Outline, Question, Use


@dataclass(frozen=True)
class Block:
    """A cell outside the questions, or one cell of a model answer.

    Its role is "text", "setup" or "demo" in the first case, and "text" or "code" in the second.
    """

    role: str
    source: str
    # The line of notebook.py on which the source starts.
    line: int = 0
    # The condition under which students get the cell, if they do not always.
    when: str = ""

    def parse(self, file: Path) -> ast.Module:
        """Parse its code, with the line numbers that it has in the file."""
        return ast.parse("\n" * (self.line - 1) + self.source, str(file))


@dataclass(frozen=True)
class Attempt:
    """A known answer from attempts.py. It is wrong if it has a diagnosis, and otherwise right.

    `source` is an answer cell that needs nothing but the notebook's set-up.
    """

    label: str
    source: str
    diagnosis: str = ""
    advice: str = ""
    hidden_only: bool = False
    # The line of attempts.py that declares it.
    line: int = 0


@dataclass
class AuthoredQuestion:
    """A question with all that its author wrote for it, including its answer."""

    id: str
    prompt: str
    part: str = ""
    points: float = 0
    # The line of its cell's marker in notebook.py.
    line: int = 0
    kind: Kind = "written"
    hints: list[str] = field(default_factory=list)
    # "code" and "text" cells, with otter's solution markers in the code.
    answer: list[Block] = field(default_factory=list)
    rubric: list[RubricItem] = field(default_factory=list)
    # A written question has no check.
    check: Check | None = None
    # The names that a student's answer must define.
    names: tuple[str, ...] = ()
    # The reference as an answer cell that needs no other answer.
    reference: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    # What each edition changes, by its name.
    editions: dict[str, QuestionSetting] = field(default_factory=dict)
    # What each rubric item is worth, in the editions that list that.
    item_points: dict[str, list[float]] = field(default_factory=dict)
    # The ids of the questions without which it makes no sense.
    needs: tuple[str, ...] = ()
    # How the course uses it, and the factor by which it multiplies `points`.
    use: Use = "graded"
    weight: float = 1

    @property
    def public(self) -> Question:
        """What students may know of the question."""
        return Question(
            self.id, self.kind, self.points, self.names, use=self.use, weight=self.weight
        )


@dataclass(frozen=True)
class Problem:
    """One problem's folder, which becomes one notebook."""

    name: str
    folder: Path
    title: str
    body: list[Block | AuthoredQuestion]
    # The source of its figures, by the name under which it imports them from `course_utils.demos`.
    figures: dict[str, str]
    # The course's `packages`.
    packages: tuple[Package, ...] = ()
    # What answers may read when they are graded, by its path beside the notebook.
    files: dict[str, bytes] = field(default_factory=dict)
    # The body as its author wrote it, before the edition and [questions] were applied.
    whole_body: list[Block | AuthoredQuestion] = field(default_factory=list)
    # The course's `completion`.
    for_completion: bool = False

    @property
    def questions(self) -> list[AuthoredQuestion]:
        return [item for item in self.body if isinstance(item, AuthoredQuestion)]

    @property
    def notebook_file(self) -> Path:
        return self.folder / "notebook.py"

    @property
    def setup(self) -> Block:
        return self.blocks("setup")[0]

    def blocks(self, role: str) -> list[Block]:
        """Return the cells outside the questions that have this role."""
        return [item for item in self.body if isinstance(item, Block) and item.role == role]

    def sources(self, role: str) -> list[str]:
        return [block.source for block in self.blocks(role)]

    @property
    def unused_demos(self) -> list[str]:
        """The source of each demo cell that this course leaves out."""
        as_written = replace(self, body=self.whole_body)
        return [demo for demo in as_written.sources("demo") if demo not in self.sources("demo")]

    @property
    def outline(self) -> Outline:
        """The list of questions that students receive, without their answers."""
        return Outline(self.name, self.title, tuple(q.public for q in self.questions))
