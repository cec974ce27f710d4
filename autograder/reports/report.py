"""Make the class report: how the class did, and what to teach again."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean, median

from matplotlib.figure import Figure

from autograder.gradebook.marks.final_marks import FinalMark
from autograder.gradebook.marks.results import Result
from autograder.gradebook.marks.tables import Tally
from autograder.pages import number_text, render_page
from autograder.pages.mark_text import item_html
from autograder.records.homework import Homework, StaffQuestion
from course_utils.engine.marks import Mark, Status
from course_utils.pages.students_text import markdown_html
from course_utils.plots import BLUE, Picture, panels

_MOST_QUESTIONS = 15
_MOST_CAUSES = 3


@dataclass(frozen=True)
class Difficulty:
    question: StaffQuestion
    mean_share: float
    # The commonest reasons for lost marks, as HTML, each with its number of students.
    causes: list[tuple[str, int]]

    @property
    def prompt_html(self) -> str:
        return markdown_html(self.question.prompt)


def class_report(homework: Homework, results: Sequence[Result], tally: Tally) -> str:
    present = [result for result in results if result.person.upload and result.needs_a_grade]
    distributions = []
    for track in homework.tracks:
        totals = [result.total(track) for result in present if track in result.tracks]
        if totals:
            distributions.append(_distribution(homework, track, totals))
    hardest = _hardest(present)
    return render_page(
        "report.html",
        title=f"Class report: {homework.title}",
        students=len(present),
        unfinished=sum(bool(result.open_issues()) for result in present),
        distributions=distributions,
        hardest=_chart(hardest),
        to_reteach=hardest,
        problems=homework.notebooks,
        for_completion=homework.for_completion,
        attention=tally.attention,
    )


def _distribution(homework: Homework, track: str, totals: list[float]) -> Picture:
    possible = homework.possible(track)
    figure, (axes,) = panels((f"total in track {track}", "students"), height=2.8)
    axes.hist(
        totals, bins=20, range=(0, max(possible, *totals) or 1), color=BLUE, edgecolor="white"
    )
    axes.locator_params(axis="y", integer=True)
    return Picture(
        figure,
        f"Track {track}, {len(totals)} students: the median total is "
        f"{number_text(median(totals))} of {number_text(possible)}, and the range is "
        f"{number_text(min(totals))} to {number_text(max(totals))}.",
    )


def _mean_share(marks: list[Mark]) -> float | None:
    """Estimate the mean share of the points. Marked answers stand for all that were written."""
    written = [mark for mark in marks if mark.status != Status.BLANK]
    shares = [mark.score / mark.max_score for mark in written if mark.score is not None]
    if written and not shares:
        return None
    return mean(shares or [0]) * len(written) / len(marks)


def _hardest(results: Sequence[Result]) -> list[Difficulty]:
    """List the questions with the lowest means, of those that count and that someone judged."""
    finals, questions = defaultdict(list), {}
    for result in results:
        counted = result.counted
        for question, final in result.marks:
            is_absent = final.mark.status in (Status.MISSING, Status.UNREADABLE)
            counts = question.possible and question.notebook in counted
            is_unjudged = question.kind == "written" and question in result.by_completion
            if counts and not is_absent and not is_unjudged:
                finals[question.id].append(final)
                questions[question.id] = question
    difficulties = []
    for question_id, answers in finals.items():
        share = _mean_share([final.on_merit for final in answers])
        if share is not None and share < 1:
            causes = Counter(cause for final in answers for cause in _causes(final))
            commonest = causes.most_common(_MOST_CAUSES)
            difficulties.append(Difficulty(questions[question_id], share, commonest))
    return sorted(difficulties, key=lambda difficulty: difficulty.mean_share)[:_MOST_QUESTIONS]


def _causes(final: FinalMark) -> Iterator[str]:
    """Say why an answer lost marks, in words that other answers can share."""
    if final.mark.diagnosis:
        yield html.escape(final.mark.diagnosis)
    if final.on_merit.status == Status.BLANK:
        yield "Not attempted"
    for item in final.rubric:
        if item.points > 0 and item not in final.earned:
            yield f"Missing: {item_html(item)}"
        elif item.points < 0 and item in final.earned:
            yield f"Deducted: {item_html(item)}"


def _chart(difficulties: Sequence[Difficulty]) -> Picture:
    means = {difficulty.question.id: difficulty.mean_share for difficulty in difficulties}
    hardest = list(means)
    figure = Figure(figsize=(8, 1 + 0.28 * len(hardest)), layout="constrained")
    axes = figure.add_subplot(xlabel="mean share of the points (%)", xlim=(0, 108))
    percentages = [100 * share for share in means.values()]
    axes.bar_label(axes.barh(hardest, percentages, color=BLUE), fmt=" %.0f")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    listed = ", ".join(f"{question} ({means[question]:.0%})" for question in hardest[:3])
    return Picture(
        figure,
        f"The lowest means among those who handed in, a blank counting as 0: {listed or 'none'}.",
    )
