"""Estimate how long a student takes over a problem. These are rules of thumb, not timings."""

from autograder.course.problem.model import Problem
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


def minutes_of(problem: Problem) -> float:
    """Add up the reading, the figures and the graded questions. The others are optional."""
    questions = [question for question in problem.questions if question.use == "graded"]
    texts = [*problem.sources("text"), *(t for q in questions for t in (q.prompt, *q.hints))]
    return (
        sum(len(text.split()) for text in texts) / WORDS_A_MINUTE
        + MINUTES_FOR_A_FIGURE * len(problem.sources("demo"))
        + sum(MINUTES_TO_ANSWER[question.kind] for question in questions)
    )


def in_words(minutes: float) -> str:
    """Give a time to the nearest quarter of an hour, such as "about 1 hour 45 minutes"."""
    hours, quarters = divmod(max(1, round(minutes / 15)), 4)
    parts = [f"{hours} hour{'s' * (hours > 1)}"] if hours else []
    parts += [f"{15 * quarters} minutes"] if quarters else []
    return f"about {' '.join(parts)}"
