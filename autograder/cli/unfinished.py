"""Stop an export while any grade is not final."""

from autograder.cli.common import show_list
from autograder.gradebook.marks.results import Result
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.renaming import still_awaited
from course_utils.errors import UserError


def stop_if_unfinished(
    gradebook: Gradebook, results: list[Result], allowed: bool, track: str
) -> None:
    """A student who may still hand in stops nothing. They only get no grade yet."""
    doubts = [f"{r.person.enrolled.id}: {text}" for r in results for text in r.doubts_in_words()]
    # With no roster, nobody here stands for these uploads.
    if awaited := still_awaited(gradebook):
        doubts.append(f"another TA's copy has uploads from {', '.join(awaited)}: grade them here")
    to_mark = [
        f"{result.person.enrolled.id}: {question.id} {final.open_issue}"
        for result in results
        for question, final in result.waiting_marks
    ]
    show_list("Doubts to settle", doubts)
    show_list("Answers to mark", to_mark)
    if (doubts or to_mark) and not allowed:
        option = f" --track {track}" if track else ""
        raise UserError(
            f"Nothing was exported. `statml mark{option}` opens on what is left. To export the "
            "grades that are final, and give the other students none, add --allow-unfinished."
        )
