"""All of one student's work, with their total and the history of each mark."""

from autograder.gradebook.marks.final_marks import FinalMark
from autograder.gradebook.marks.results import results_of
from autograder.gradebook.store.answers import cells_of_answer
from autograder.gradebook.store.moves import Move
from autograder.marking.desk import Desk, Json
from autograder.marking.mark_history import history_of
from autograder.pages.mark_text import message_of
from autograder.records.homework import StaffQuestion
from course_utils.errors import UserError
from course_utils.pages.students_text import cells_html, markdown_html


def student_page(desk: Desk, student_id: str, upload: str) -> Json:
    """Describe the person with this id, or else this upload's author, or else the first person."""
    people = desk.people
    wanted = [p for p in people if p.enrolled.id == student_id or (upload and p.upload == upload)]
    if not wanted and (student_id or upload or not people):
        raise UserError(f"{student_id or upload} is no longer in this class.")
    person = (wanted or people)[0]
    result = next(results_of(desk.gradebook, desk.track, only=[person.enrolled.id]))
    moves = desk.gradebook.moves.read(desk.homework, student=person.upload)
    files = {graded.notebook: graded.file for graded in result.copies_in_use}
    notebooks = [
        {
            "name": name,
            "title": title,
            "file": files.get(name, ""),
            "counts": name in result.counted,
            "score": result.points(name),
            "possible": round(sum(q.possible for q in desk.homework.questions_of(name)), 5),
            "code": desk.gradebook.texts.code(person.upload, name),
            "answers": [
                _answer(desk, question, final, person.upload, moves)
                for question, final in result.marks
                if question.notebook == name and (files.get(name) or final.overridden)
            ],
        }
        for name, title in desk.homework.notebooks.items()
    ]
    return {
        "homework": desk.homework,
        "people": people,
        "result": result,
        "notebooks": sorted(notebooks, key=lambda notebook: not notebook["counts"]),
    }


def _answer(
    desk: Desk, question: StaffQuestion, final: FinalMark, upload: str, moves: list[Move]
) -> Json:
    gradebook = desk.gradebook
    cells = cells_of_answer(gradebook.answer(upload, question))
    # By the rubric, a mark's notes are its comments, which are shown apart.
    is_by_rubric = final.rubric and not final.overridden
    message = "" if is_by_rubric else message_of(final.mark, final.overridden, with_detail=True)
    return {
        "question": question,
        "final": final,
        "message": message,
        "prompt": markdown_html(question.prompt),
        "html": cells_html(cells, gradebook.texts.macros(upload, question)),
        "history": history_of(desk, question, upload, moves),
    }
