"""Estimate the work of students and TAs. These are rules of thumb, not timings."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.problem.model import Problem
from autograder.course.settings.config import Course
from autograder.course.settings.hand_marking import counted_notebooks, marked_by_hand
from autograder.course.settings.toml_file import CourseFile
from course_utils.notebook_file.manifest import Kind

MINUTES_TO_ANSWER: dict[Kind, float] = {
    "written": 20,
    "code": 15,
    "derivation": 15,
    "formula": 4,
    "choice": 4,
    "value": 4,
}
MINUTES_FOR_A_FIGURE = 4
WORDS_A_MINUTE = 100


@dataclass(frozen=True)
class TrackEstimate:
    name: str
    points: float
    student_hours: float
    answers_per_100_students: int


def minutes_of(problem: Problem) -> float:
    """Add up the reading, the figures and the graded questions. The others are optional."""
    questions = [question for question in problem.questions if question.use == "graded"]
    texts = problem.sources("text")
    texts += [text for question in questions for text in (question.prompt, *question.hints)]
    return (
        sum(len(text.split()) for text in texts) / WORDS_A_MINUTE
        + MINUTES_FOR_A_FIGURE * len(problem.sources("demo"))
        + sum(MINUTES_TO_ANSWER[question.kind] for question in questions)
    )


def in_words(minutes: float) -> str:
    """Give a time to the nearest quarter of an hour, such as "about 1 hour 45 minutes"."""
    hours, quarters = divmod(max(1, round(minutes / 15)), 4)
    words = ["about"]
    if hours:
        words.append("1 hour" if hours == 1 else f"{hours} hours")
    if quarters:
        words.append(f"{15 * quarters} minutes")
    return " ".join(words)


def estimate_tracks(course: Course, problems: Sequence[Problem]) -> list[TrackEstimate]:
    by_hand = marked_by_hand(course, [problem.outline for problem in problems])
    estimates = []
    for track, notebooks in counted_notebooks(course).items():
        in_track = [problem for problem in problems if problem.name in notebooks]
        points = sum(q.possible for problem in in_track for q in problem.outline.questions)
        hours = round(sum(map(minutes_of, in_track)) / 60, 1)
        estimates.append(TrackEstimate(track, points, hours, 100 * len(by_hand[track])))
    return estimates


def warn_past_budget(course: Course, tracks: Sequence[TrackEstimate]) -> None:
    """Warn of each estimate that is above its limit under [workload]."""
    file, limits = CourseFile(course.folder), course.workload
    for track in tracks:
        if track.student_hours > limits.student_hours:
            file.warn(
                ("workload", "student_hours"),
                f"track {track.name} takes an estimated {track.student_hours:g} hours, over the "
                f"budget of {limits.student_hours:g}. Under [questions], turn some questions off "
                "or make them practice.",
            )
        if track.answers_per_100_students > limits.answers_per_100_students:
            file.warn(
                ("workload", "answers_per_100_students"),
                f"track {track.name} has {track.answers_per_100_students:,} answers to mark for "
                f"100 students, over the budget of {limits.answers_per_100_students:,g}. Under "
                "[marking], set a lower `by_hand`.",
            )
