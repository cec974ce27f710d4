"""Estimate each track's work for students and TAs, and compare it with [workload]."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.problem.model import Problem
from autograder.course.problem.workload import minutes_of
from autograder.course.settings.config import Course
from autograder.course.settings.hand_marking import counted_notebooks, marked_by_hand
from autograder.course.settings.toml_file import Settings


@dataclass(frozen=True)
class TrackEstimate:
    name: str
    points: float
    student_hours: float
    answers_per_100_students: int


def estimate_tracks(course: Course, problems: Sequence[Problem]) -> list[TrackEstimate]:
    by_hand = marked_by_hand(course, [problem.outline for problem in problems])
    estimates = []
    for track, names in counted_notebooks(course).items():
        own = [problem for problem in problems if problem.name in names]
        points = sum(q.possible for problem in own for q in problem.outline.questions)
        hours = round(sum(map(minutes_of, own)) / 60, 1)
        estimates.append(TrackEstimate(track, points, hours, 100 * len(by_hand[track])))
    return estimates


def warn_past_budget(course: Course, tracks: Sequence[TrackEstimate]) -> None:
    settings, budget = Settings(course.folder), course.budget
    for track in tracks:
        if track.student_hours > budget.student_hours:
            settings.warn(
                ("workload", "student_hours"),
                f"track {track.name} takes an estimated {track.student_hours:g} hours, over the "
                f"budget of {budget.student_hours:g}. Under [questions], turn some questions off "
                "or make them practice.",
            )
        if track.answers_per_100_students > budget.answers_per_100_students:
            settings.warn(
                ("workload", "answers_per_100_students"),
                f"track {track.name} has {track.answers_per_100_students:,} answers to mark for "
                f"100 students, over the budget of {budget.answers_per_100_students:,g}. Under "
                "[marking], set a lower `by_hand`.",
            )
