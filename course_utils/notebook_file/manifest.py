"""Describe the course to the student folder: its notebooks, questions and tracks."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

Kind = Literal["code", "formula", "derivation", "choice", "value", "written"]
# Trying answers in turn could pass these. So their public test sees only an answer's form, and the
# grader never takes the better of two versions.
GUESSABLE_KINDS: tuple[Kind, ...] = ("choice", "value")
DERIVATION_SUFFIX = "_steps"
# How a course uses a question. docs/instructors.md says what each word means.
Use = Literal["graded", "off", "practice", "extra", "void"]
CHECKS_FOLDER = "checks"
# An update keeps what it replaces here.
BACKUP_FOLDER = "before_update"
HAND_IN_FILE = "hand_in.zip"
WRITTEN_ANSWERS_FILE = "written_answers.html"
MANIFEST_FILE = f"{CHECKS_FOLDER}/course.json"


def points_text(points: float, unit: str = "point") -> str:
    return f"{points:g} {unit}" if points == 1 else f"{points:g} {unit}s"


@dataclass(frozen=True)
class Question:
    """One question. `names` are the variables that hold its answer; a written one has none."""

    id: str
    kind: Kind
    # As its author wrote them. Tests, rubrics and stored marks are all on this scale, and `weight`
    # is applied last, so a course can change it after grading.
    points: float
    names: tuple[str, ...]
    use: Use = field(default="graded", kw_only=True)
    weight: float = field(default=1, kw_only=True)

    @property
    def counts(self) -> bool:
        """Tell whether an answer adds to a student's score."""
        return self.use in ("graded", "extra")

    def scaled(self, points: float) -> float:
        """Turn points on the author's scale into points on the course's."""
        return round(points * self.weight, 5)

    def weighted(self, points: float) -> float:
        """Turn points on the author's scale into what they add to a student's score."""
        return self.scaled(points) if self.counts else 0

    @property
    def possible(self) -> float:
        """What the question adds to the maximum of a total."""
        return self.weighted(self.points) if self.use == "graded" else 0

    @property
    def worth(self) -> str:
        """What a right answer earns, in words for students."""
        if not self.counts:
            return f"{self.use}, no points"
        points = round(self.weighted(self.points), 2)
        return points_text(points, "extra point" if self.use == "extra" else "point")

    @property
    def is_guessable(self) -> bool:
        return self.kind in GUESSABLE_KINDS


@dataclass(frozen=True)
class Outline:
    """One course notebook's name, title and questions."""

    name: str
    title: str
    questions: tuple[Question, ...]

    @property
    def worth(self) -> str:
        """What the notebook's questions earn together, in words for students."""
        possible = round(sum(question.possible for question in self.questions), 2)
        extra = round(sum(q.weighted(q.points) for q in self.questions if q.use == "extra"), 2)
        return f"{points_text(possible)} and {extra:g} extra" if extra else points_text(possible)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Outline":
        questions = (Question(**q | {"names": tuple(q["names"])}) for q in data["questions"])
        return cls(data["name"], data["title"], tuple(questions))


@dataclass(frozen=True)
class Manifest:
    """The course, as `MANIFEST_FILE` describes it to a student's folder."""

    title: str
    notebooks: tuple[Outline, ...]
    # The names of each track's notebooks, and of the notebooks that earn no points.
    tracks: dict[str, list[str]]
    uncounted: list[str]
    # A Colab notebook carries a manifest of itself alone.
    is_on_colab: bool = False

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        data = json.loads((folder / MANIFEST_FILE).read_text(encoding="utf-8"))
        data["notebooks"] = tuple(map(Outline.from_dict, data["notebooks"]))
        return cls(**data)
