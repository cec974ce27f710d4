"""Describe a course's drills for a results folder, so that feedback can name them."""

from autograder.course.problem.source_files import DRILLS_FILE
from autograder.course.settings.config import Course
from autograder.errors import AuthoringError, warn
from autograder.records.homework import StoredDrill


def stored_drills(course: Course) -> list[StoredDrill]:
    """No mark depends on a drill, so a broken one does not stop the grading."""
    if not any((listed.folder / DRILLS_FILE).is_file() for listed in course.entries):
        return []
    # Imported late, since SymPy is slow to load.
    from autograder.course.problem.drills import load_drills

    try:
        drills = load_drills(course)
    except AuthoringError as error:
        warn(f"Feedback will not say what to practise until you fix this and grade again. {error}")
        return []
    return [
        StoredDrill(loaded.problem.name, loaded.drill.title, loaded.drill.practises)
        for loaded in drills
    ]
