"""Make one student's feedback page, which is complete in itself."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from autograder.gradebook.marks.final_marks import FinalMark
from autograder.gradebook.marks.results import Result
from autograder.gradebook.store.answers import cells_of_answer
from autograder.gradebook.store.gradebook import Gradebook
from autograder.pages import render_page
from autograder.pages.mark_text import item_html, message_of, typed_html
from autograder.records.homework import Homework, StaffQuestion
from autograder.reports.what_to_practise import topics_to_practise
from course_utils.engine.marks import Mark, Status, note_on_use
from course_utils.pages.students_text import cells_html, markdown_html

# Prompts and model answers are the same on every page.
_shared_html = cache(markdown_html)


@dataclass(frozen=True)
class FeedbackPages:
    gradebook: Gradebook
    homework: Homework
    # The words given to --release.
    released: Collection[str]
    # An item that was not earned says what the answer should have been.
    shows_missed_items: bool

    def page(self, result: Result, for_group: bool = False) -> str:
        """A group's page has the marks of its work, and nothing that is one member's own."""
        counted = self.homework.counted if for_group else result.counted
        excused = () if for_group else result.person.enrolled.excused_notebooks
        notebooks = []
        for name, title in self.homework.notebooks.items():
            marks = [
                (question, final) for question, final in result.marks if question.notebook == name
            ]
            statuses = {final.mark.status for _, final in marks}
            if statuses == {Status.MISSING} and name not in counted and name not in excused:
                continue
            is_absent = statuses in ({Status.MISSING}, {Status.UNREADABLE})
            questions = [self._question(result, *pair) for pair in marks if not is_absent]
            notebooks.append(
                {
                    "name": name,
                    "title": title,
                    "counts": name in counted,
                    "is_excused": name in excused,
                    "score": result.points(name),
                    "possible": round(sum(question.possible for question, _ in marks), 5),
                    "absence": marks[0][1].mark.message if is_absent else "",
                    "questions": questions,
                }
            )
        marks_to_review = [pair for pair in result.marks if pair[0].notebook not in excused]
        return render_page(
            "feedback.html",
            title=self.homework.title,
            homework=self.homework,
            result=result,
            for_group=for_group,
            notebooks=sorted(notebooks, key=lambda notebook: not notebook["counts"]),
            to_practise=topics_to_practise(self.homework, marks_to_review, set(counted)),
            # A drill's title can hint at a method, as a missed item can.
            names_drills=self._shows_missed,
        )

    @property
    def _shows_missed(self) -> bool:
        return self.shows_missed_items or "answers" in self.released

    def _question(
        self, result: Result, question: StaffQuestion, final: FinalMark
    ) -> dict[str, Any]:
        mark, upload = final.mark, result.person.upload
        # The message of a mark by the rubric only repeats its comments, which are shown apart.
        is_by_rubric = final.rubric and not final.overridden
        with_detail = "hidden" in self.released and mark.status != Status.UNGRADED
        shows_model = "answers" in self.released or (
            "completed" in self.released and question in result.by_completion
        )
        items = [
            {"points": item.points, "html": item_html(item), "given": item in final.earned}
            for item in final.rubric
            if item in final.earned or (self._shows_missed and item.points > 0)
        ]
        answer = ""
        if mark.status not in (Status.BLANK, Status.CORRECT, Status.MISSING):
            cells = cells_of_answer(self.gradebook.answer(upload, question))
            answer = cells_html(cells, self.gradebook.texts.macros(upload, question))
        return {
            "mark": mark,
            "use": note_on_use(question),
            "box": _box_style(question, final.on_merit),
            "prompt": _shared_html(question.prompt),
            "message": "" if is_by_rubric else message_of(mark, final.overridden, with_detail),
            "rubric": items,
            "adjustment": final.adjustment,
            "comments": list(map(typed_html, final.comments)),
            "answer": answer,
            "model": _shared_html(question.model_answer) if shows_model else "",
        }


def _box_style(question: StaffQuestion, mark: Mark) -> str:
    """Give the CSS class of a question's box: "full", "lost", or "open" if nobody judged it."""
    if mark.score is None or mark.status == Status.UNMARKED:
        return "open"
    if mark.status == Status.COMPLETED and mark.score >= mark.max_score:
        return "open"
    if not question.counts:
        return {Status.CORRECT: "full", Status.MARKED: "open"}.get(mark.status, "lost")
    return "full" if mark.score == question.scaled(question.points) else "lost"
