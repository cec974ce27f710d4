"""What TAs have said of one answer: its one verdict, and their comments.

The two are apart. A comment never makes, changes or conflicts with a verdict.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.store.decisions import COMMENTED, VERDICT, Decision, Standing, Subject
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
    """All that decides an answer's score, in the author's points.

    An override lies over the ticks, and the ticks over the credit. Taking one off bares the next.
    """

    # The version of the answer that was judged.
    version: str = ""
    # The ids of the ticked items. It is empty only if a TA said that none is earned.
    items: Sequence[str] | None = None
    adjustment: float = 0
    # Whether a TA gave the completion credit, or withdrew it.
    credit: bool | None = None
    override: Override | None = None
    # The items that the TA had in sight. One that comes later can send the answer back.
    seen: Sequence[str] = ()
    # What the ticks came to when they were saved, for the answer's history.
    score_then: float | None = None

    @property
    def is_by_rubric(self) -> bool:
        """Tell whether the rubric gives a score. Points taken off nothing are no verdict yet."""
        return self.items is not None or (self.credit is None and self.adjustment > 0)

    @property
    def is_empty(self) -> bool:
        has_no_layer = self.items is None and self.credit is None and self.override is None
        return has_no_layer and not self.adjustment

    def stored(self) -> dict[str, Any] | None:
        return None if self.is_empty else asdict(self)


def verdict_of(decision: Decision) -> Verdict:
    """Read a decision of the kind VERDICT. One that took a verdict back gives an empty one."""
    if decision.value is None:
        return Verdict()
    override = decision.value["override"]
    return Verdict(**decision.value | {"override": override and Override(**override)})


def verdicts_on(
    question: StaffQuestion, student: str, version: str, standing: Standing
) -> list[Decision]:
    """Give the verdicts that count. Once a TA has judged this version, no other's do."""
    decisions = standing.get(Subject(question.notebook, question.id, VERDICT, student), [])
    if not any(verdict_of(decision).version == version for decision in decisions):
        return decisions
    return [d for d in decisions if d.value is None or verdict_of(d).version == version]


def are_outdated(verdicts: Sequence[Verdict], version: str) -> bool:
    """Tell whether TAs have judged the answer, but not as it is now."""
    judged = {verdict.version for verdict in verdicts if not verdict.is_empty}
    return bool(judged) and version not in judged


def disagree(verdicts: Sequence[Verdict], rubric: Rubric) -> bool:
    """Tell whether verdicts differ in anything that the student would see."""

    def substance(verdict: Verdict) -> object:
        if not verdict.is_by_rubric:
            return verdict.override, verdict.adjustment, verdict.credit
        items = frozenset(rubric.item(key) or key for key in verdict.items or ())
        return verdict.override, verdict.adjustment, items

    return len(verdicts) > 1 and len(set(map(substance, verdicts))) > 1


def adjusted(question: StaffQuestion, points: float, verdict: Verdict) -> float:
    return round(float(min(max(points + verdict.adjustment, 0), question.points)), 5)


def score_by_rubric(question: StaffQuestion, rubric: Rubric, verdict: Verdict) -> float:
    ticked = rubric.ticked(verdict.items or ())
    return adjusted(question, sum(item.points for item in ticked), verdict)


def comments_on(question: StaffQuestion, student: str, standing: Standing) -> list[str]:
    """List an answer's comments, each by its first wording."""
    decisions = standing.get(Subject(question.notebook, question.id, COMMENTED, student), [])
    return list(dict.fromkeys(d.value["text"] for d in decisions if d.value["given"]))
