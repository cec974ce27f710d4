"""Write what a student hands in, and tell them what the grader will make of it.

To change what the hand-in prints, open `messages.py`, which has every sentence.

`report_and_zip` is the list of steps. `gathering` chooses the files, and `zipping` packs them.
`corrections` finds what is out of date, and `public_grading` grades the zip with the public tests.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from course_utils.files import write_whole
from course_utils.notebook_file.manifest import HAND_IN_FILE, WRITTEN_ANSWERS_FILE
from course_utils.student.folder import homework_folder
from course_utils.student.handing_in import messages
from course_utils.student.handing_in.corrections import missing_corrections
from course_utils.student.handing_in.gathering import Work, gather
from course_utils.student.handing_in.public_grading import grade_with_public_tests
from course_utils.student.handing_in.zipping import answers_only_in, write_zip


def hand_in(track: str | int = "") -> None:
    """Write hand_in.zip with all of your work, and name each question that will lose marks.

    With your track, such as "154", it also tells you of notebooks that you have not started.
    It also writes written_answers.html, for a browser to print as a PDF.
    """
    report, _ = report_and_zip(str(track), homework_folder(), partial(print, flush=True))
    print(report)


def report_and_zip(
    track: str, homework: Path, show_progress: Callable[[str], None] = lambda line: None
) -> tuple[str, bool]:
    """Write what is handed in. Return a report, and whether a zip was written."""
    work = gather(homework, track)
    if not work.chosen:
        return messages.no_notebook_found(work), False
    archive = work.folder / HAND_IN_FILE
    try:
        earlier_zip = write_zip(archive, work)
    except OSError as error:
        return messages.zip_not_written(archive, error), False
    missing = missing_corrections(work)

    def show_graded(notebook: str, count: int) -> None:
        show_progress(messages.notebook_graded(notebook, count, work))

    show_progress(messages.grading_begins(work))
    grading = grade_with_public_tests(homework, archive, show_graded)

    lines = [*messages.on_the_work(work, grading), *messages.on_corrections(missing)]
    if earlier_zip:
        lines += messages.on_earlier_zip(earlier_zip, answers_only_in(earlier_zip, work))
    lines += messages.zip_written(archive)
    lines += _write_page(work)
    return "\n".join(lines), True


def _write_page(work: Work) -> list[str]:
    """Write the page of written answers. A failure is only reported, as the zip is complete."""
    kinds = {question.kind for outline in work.outlines for question in outline.questions}
    if work.manifest.is_on_colab or "written" not in kinds:
        return []
    file = work.folder / WRITTEN_ANSWERS_FILE
    track = replace(work.manifest, notebooks=work.outlines)
    cells = {name: chosen.saved.cells for name, chosen in work.chosen.items()}
    try:
        # Imported here, since the zip must be written even where the page's libraries are absent.
        from course_utils.pages.written_answers import written_answers_page

        write_whole(file, written_answers_page(track, cells).encode())
    except Exception as error:
        return messages.page_not_written(file, error)
    return messages.page_written(file)
