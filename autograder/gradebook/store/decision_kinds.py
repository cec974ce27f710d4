"""Every kind of decision, with the type of its value. All points are on the author's scale.

The names of the kinds and of the fields are stored, so changing one needs a migration.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

from autograder.records.homework import StaffQuestion


@dataclass(frozen=True)
class Override:
    score: float
    reason: str
    # What the question was worth then. Earlier releases did not record it.
    out_of: float = 0

    def score_on(self, question: StaffQuestion) -> float:
        """Keep the same share of the points, if the author has changed them since."""
        if not self.out_of or self.out_of == question.points:
            return min(self.score, question.points)
        return round(self.score * question.points / self.out_of, 5)


@dataclass(frozen=True)
class Verdict:
    """All that decides an answer's score.

    An override comes before the ticks, and the ticks before the completion credit. When one is
    taken back, the next counts again.
    """

    # The version of the answer that was judged.
    version: str = ""
    # The ids of the ticked items. It is empty only if a TA said that none is earned.
    items: tuple[str, ...] | None = None
    adjustment: float = 0
    # Whether a TA gave the completion credit, or withdrew it.
    credit: bool | None = None
    override: Override | None = None
    # The items that the TA had in sight. One that comes later can send the answer back.
    seen: tuple[str, ...] = ()
    # What the ticks came to when they were saved, for the answer's history.
    score_then: float | None = None
    # What the question was worth, if it has no rubric from its author that would follow a change.
    points_then: float | None = None

    @property
    def ticks(self) -> tuple[str, ...]:
        return self.items or ()

    @property
    def is_by_rubric(self) -> bool:
        """Tell whether the rubric gives a score. A deduction with no ticks does not, yet."""
        return self.items is not None or (self.credit is None and self.adjustment > 0)

    @property
    def is_empty(self) -> bool:
        has_no_score = self.items is None and self.credit is None and self.override is None
        return has_no_score and not self.adjustment


@dataclass(frozen=True)
class Comment:
    """That a comment is put on an answer, or taken off it. `text` is its first wording."""

    text: str
    given: bool


@dataclass(frozen=True)
class Wording:
    """A rubric item's text for students, and its note to markers."""

    text: str
    note: str


@dataclass(frozen=True)
class NewItem:
    text: str
    note: str
    points: float
    # Whether the marks that were given without it come back for another look.
    review: bool


@dataclass(frozen=True)
class Setting:
    """What a roster gave as one of a student's settings, such as their extension."""

    value: bool | float | str | tuple[str, ...] | None


# What a TA chooses in settling a doubt. `Topic` says which of these each doubt takes.
Choice = str | float | tuple[str, ...] | Setting


@dataclass(frozen=True)
class Settlement:
    """How a TA settled a doubt."""

    # The version of the work, and the kinds of doubt, that the TA had before them.
    version: str
    kinds: tuple[str, ...]
    # What they chose in place of what stood. With None, they accepted it.
    choice: Choice | None
    # By question, the overrides that go with it.
    scores: dict[str, float]
    # For a doubt on a notebook, the ids of the questions that counted.
    questions: tuple[str, ...]


Value = Verdict | Comment | Wording | NewItem | Settlement | Choice | bool
ValueT = TypeVar("ValueT", bound=Value, covariant=True)


@dataclass(frozen=True, eq=False)
class Kind(Generic[ValueT]):
    name: str
    value_type: type[ValueT]


# About an upload's key: its answer's verdict. Each of its comments is a decision of its own.
VERDICT = Kind("verdict", Verdict)
COMMENTED = Kind("commented", Comment)
# About a rubric item's id. An item that is WAIVED sends no mark back for another look.
ADDED = Kind("added", NewItem)
POINTS = Kind("points", float)
WORDING = Kind("wording", Wording)
REMOVED = Kind("removed", bool)
WAIVED = Kind("waived", bool)
# About "": the ids of a rubric's items, in their new order.
ORDER = Kind("order", tuple[str, ...])
# About a comment's first wording: its new one.
COMMENT_WORDING = Kind("comment", str)
# About the id of a change to a rubric: the id of the decision that took it back.
UNDONE = Kind("undone", str)
# About a TA's name: whether they have taken the question to mark.
CLAIM = Kind("claim", bool)
# About an upload's key or a student's id.
SETTLEMENT = Kind("settlement", Settlement)
# About a student's id. The subject's `question` names the setting.
ROSTER = Kind("roster", Setting)

Kinds = tuple[Kind[Value], ...]
KINDS_ON_AN_ANSWER: Kinds = (VERDICT, COMMENTED)
KINDS_ON_AN_ITEM: Kinds = (ADDED, POINTS, WORDING, REMOVED, WAIVED)
KINDS_ON_A_RUBRIC: Kinds = (*KINDS_ON_AN_ITEM, ORDER, COMMENT_WORDING)
ALL_KINDS: Kinds = (*KINDS_ON_AN_ANSWER, *KINDS_ON_A_RUBRIC, UNDONE, CLAIM, SETTLEMENT, ROSTER)
KINDS_BY_NAME = {kind.name: kind for kind in ALL_KINDS}
