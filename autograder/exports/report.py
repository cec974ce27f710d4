"""How the class did, and what to teach again."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

from matplotlib.figure import Figure

from autograder.gradebook.homework import Homework
from autograder.gradebook.results import Result
from autograder.gradebook.tables import Tally
from autograder.pages import render_page
from course_utils.plots import BLUE, Picture, panels

_HARDEST, _COMMONEST = 15, 25


def write_report(homework: Homework, results: Sequence[Result], tally: Tally, file: Path) -> None:
    present = [r for r in results if r.person.upload and not r.person.enrolled.excused]
    totals = {
        track: [r.total(track) for r in present if track in r.tracks] for track in homework.tracks
    }
    page = render_page(
        "report.html",
        title=f"Class report: {homework.title}",
        students=len(present),
        unfinished=sum(bool(result.open_issues()) for result in present),
        distributions=[_distribution(homework, *item) for item in totals.items() if item[1]],
        hardest=_hardest(present),
        diagnoses=tally.diagnoses.most_common(_COMMONEST),
        attention=tally.attention,
    )
    file.write_text(page, encoding="utf-8")


def _distribution(homework: Homework, track: str, totals: list[float]) -> Picture:
    possible = homework.possible(track)
    figure, (axes,) = panels((f"total in track {track}", "students"), height=2.8)
    axes.hist(totals, bins=20, range=(0, possible or 1), color=BLUE, edgecolor="white")
    axes.locator_params(axis="y", integer=True)
    return Picture(
        figure,
        f"Track {track}, {len(totals)} students: the median total is {median(totals):g} of "
        f"{possible:g}, and the range is {min(totals):g} to {max(totals):g}.",
    )


def _hardest(results: Sequence[Result]) -> Picture:
    shares = defaultdict(list)
    for result in results:
        for task, final in result.finals:
            if final.mark.score is not None and final.mark.status not in ("missing", "unreadable"):
                shares[task.id].append((final.mark.score / task.points, final.mark.status))
    # A written question that nobody has marked yet would show only its blanks.
    means = {
        question: mean(share for share, _ in found)
        for question, found in shares.items()
        if any(status != "blank" for _, status in found)
    }
    hardest = sorted(means, key=lambda question: means[question])[:_HARDEST]
    figure = Figure(figsize=(8, 1 + 0.28 * len(hardest)), layout="constrained")
    axes = figure.add_subplot(xlabel="mean share of the points (%)", xlim=(0, 108))
    axes.bar_label(axes.barh(hardest, [100 * means[q] for q in hardest], color=BLUE), fmt=" %.0f")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    listed = ", ".join(f"{question} ({means[question]:.0%})" for question in hardest[:3])
    return Picture(
        figure, f"The lowest means among those who handed in, a blank counting as 0: {listed}."
    )
