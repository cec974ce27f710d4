"""The course as a results folder remembers it, so that marking and export need no source."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from autograder.records.deadline import Deadline
from autograder.records.otter_facts import OtterFacts
from course_utils.notebook_file.label import CourseLabel
from course_utils.notebook_file.manifest import Question

# A formula has no space just inside its dollar signs, and no digit after it.
# So "$5 or $10" holds none.
MATHS_OR_CODE = re.compile(r"(`[^`]+`|\$\$[^$]+\$\$|(?<!\\)\$(?!\s)[^$]+(?<![\s\\])\$(?!\d))")
_SENTENCE_END = re.compile(r"""(\.\$*|[.!?])["'”’)\]*]*(?=\s)""")
# These never end a sentence. Others, such as "etc.", are taken to end one, so that students are
# never shown a note to markers.
_ABBREVIATION = re.compile(r"\b(e\.g|i\.e|w\.r\.t|s\.t|cf|vs|eq|fig)\.", re.I)


def id_of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


@dataclass(frozen=True)
class RubricItem:
    """One thing for which a written answer earns points, or loses them if they are negative."""

    points: float
    text: str
    # Every id that a tick may name it by, the first one first. Empty if its text never changed.
    ids: tuple[str, ...] = ()
    # A TA's note to markers. It is None in an author's item, whose text holds the note too.
    note: str | None = None

    @cached_property
    def all_ids(self) -> tuple[str, ...]:
        return self.ids or (id_of_text(self.text),)

    @property
    def id(self) -> str:
        return self.all_ids[0]

    def is_among(self, ids: Collection[str]) -> bool:
        return any(item_id in ids for item_id in self.all_ids)

    @property
    def for_students(self) -> str:
        """All of a TA's text, or the first sentence of an author's."""
        if self.note is not None:
            return self.text
        # Formulas and abbreviations are blanked out, so that their stops end no sentence. A
        # formula keeps its last two characters, since the sentence's own stop may be inside it.
        masked = MATHS_OR_CODE.sub(lambda match: match[0][-2:].rjust(len(match[0]), "_"), self.text)
        masked = _ABBREVIATION.sub(lambda match: "_" * len(match[0]), masked)
        end = _SENTENCE_END.search(masked)
        return self.text[: end.end()] if end else self.text

    @property
    def for_markers(self) -> str:
        return self.note or self.text.removeprefix(self.for_students).strip()


@dataclass(frozen=True)
class StaffQuestion(Question):
    """A question with what staff need to mark it. Students never receive one."""

    notebook: str
    prompt: str
    model_answer: str
    rubric: tuple[RubricItem, ...]
    # The notebook's cells from the last question to this one. Earlier releases stored none.
    notebook_text: str = ""
    # What the model answer's code draws, as `data:` URLs.
    model_plots: tuple[str, ...] = ()


@dataclass(frozen=True)
class StoredDrill:
    """What feedback needs to know of a drill. `practises` holds the ids of questions."""

    notebook: str
    title: str
    practises: tuple[str, ...]


@dataclass(frozen=True)
class CourseSource:
    """What tells one course from another. `statml init` gives each copy a seed of its own."""

    seed: int
    # Empty for the shipped course, which lies elsewhere in each installation.
    folder: str
    # The same folder as seen from the results folder, in case the two are moved together.
    relative_folder: str = ""


@dataclass(frozen=True)
class Homework:
    title: str
    # Each notebook's title, by its name.
    notebooks: dict[str, str]
    questions: list[StaffQuestion]
    # The notebooks that count in each track's total.
    tracks: dict[str, list[str]]
    deadline: Deadline | None
    # Release 0.1.0 did not record it.
    source: CourseSource | None = None
    # For each track, the notebook and id of each written answer that TAs mark. None means all.
    by_hand: dict[str, list[tuple[str, str]]] | None = None
    # What course.toml said of the questions, by the name of the setting, to notice a change.
    policies: dict[str, str] = field(default_factory=dict)
    # A digest of each problem's source, by its notebook's name. Earlier releases stored none.
    source_digests: dict[str, str] = field(default_factory=dict)
    # The packages that answers may import. Earlier releases did not store them.
    packages: list[str] | None = None
    # The labels of the work that belongs here: the course's own first, then its earlier titles,
    # and whatever --change-course let in.
    accepted_labels: list[CourseLabel] = field(default_factory=list)
    # Set if it is an otter assignment.
    otter: OtterFacts | None = None
    # Whether every question, autograded or not, earns its points for an honest attempt.
    for_completion: bool = False
    # Earlier releases stored none.
    drills: list[StoredDrill] = field(default_factory=list)

    def question(self, notebook: str, question_id: str) -> StaffQuestion | None:
        return next((q for q in self.questions_of(notebook) if q.id == question_id), None)

    def questions_of(self, notebook: str) -> list[StaffQuestion]:
        return [question for question in self.questions if question.notebook == notebook]

    def possible(self, track: str) -> float:
        full_marks = [(q, q.possible) for q in self.questions if q.notebook in self.tracks[track]]
        return round(sum(points for _, points in full_marks) + self.rescaling(full_marks), 5)

    def rescaling(self, scores: Iterable[tuple[StaffQuestion, float]]) -> float:
        """Give what otter's settings add to the sum of these scores. They scale only the tests."""
        if not self.otter:
            return 0
        tested = [(question, score) for question, score in scores if question.kind != "written"]
        earned = sum(score for _, score in tested)
        possible = sum(question.possible for question, _ in tested)
        return round(self.otter.scaled(earned, possible) - earned, 5)

    @property
    def counted(self) -> set[str]:
        """The notebooks that count in at least one track."""
        return {name for names in self.tracks.values() for name in names}
