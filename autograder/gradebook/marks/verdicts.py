"""What TAs have said of one answer: its one verdict, and their comments.

The two are apart. A comment never makes, changes or conflicts with a verdict.
"""

from collections.abc import Sequence

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.store.decision_kinds import COMMENTED, VERDICT, Verdict
from autograder.gradebook.store.decisions import Decision, Standing, subject_in, values_of
from autograder.records.homework import StaffQuestion
from course_utils.engine.marks import Mark


def answer_version(digest: str, mark: Mark) -> str:
    """Name what a TA judges: the answer's text and, since helpers lie elsewhere, its score."""
    return f"{digest}:{mark.score}"


def digest_in(version: str) -> str:
    """Take the digest of the answer's text back out of an `answer_version`."""
    return version.partition(":")[0]


def verdict_of(decision: Decision[Verdict]) -> Verdict:
    """A decision that took a verdict back gives an empty one."""
    return decision.value or Verdict()


def verdicts_on(
    question: StaffQuestion, student: str, version: str, standing: Standing
) -> list[Decision[Verdict]]:
    """Give the verdicts that count. Once this version is judged, those on others do not."""
    decisions = standing.on(subject_in(question, VERDICT, student))
    if not any(verdict.version == version for verdict in values_of(decisions)):
        return decisions
    return [each for each in decisions if each.value is None or each.value.version == version]


def are_outdated(verdicts: Sequence[Verdict], version: str) -> bool:
    """Tell whether TAs have judged the answer, but not as it is now."""
    judged = {verdict.version for verdict in verdicts if not verdict.is_empty}
    return bool(judged) and version not in judged


def disagree(verdicts: Sequence[Verdict], rubric: Rubric) -> bool:
    """Tell whether verdicts differ in anything that the student would see."""

    def substance(verdict: Verdict) -> object:
        if not verdict.is_by_rubric:
            return verdict.override, verdict.adjustment, verdict.credit
        items = frozenset(rubric.item(item_id) or item_id for item_id in verdict.ticks)
        return verdict.override, verdict.adjustment, items

    return len(verdicts) > 1 and len(set(map(substance, verdicts))) > 1


def adjusted(question: StaffQuestion, points: float, verdict: Verdict) -> float:
    """Add a verdict's adjustment, and keep the score between nothing and full marks."""
    score = min(max(points + verdict.adjustment, 0), question.points)
    return round(float(score), 5)


def score_by_rubric(question: StaffQuestion, rubric: Rubric, verdict: Verdict) -> float:
    return adjusted(question, sum(item.points for item in rubric.ticked(verdict.ticks)), verdict)


def comments_on(question: StaffQuestion, student: str, standing: Standing) -> list[str]:
    """List an answer's comments, each by its first wording."""
    comments = values_of(standing.on(subject_in(question, COMMENTED, student)))
    return list(dict.fromkeys(comment.text for comment in comments if comment.given))
