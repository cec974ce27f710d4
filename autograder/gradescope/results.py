"""Gradescope's results.json: public results at once, and scores after publication."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder.gradescope.assignment import Assignment
from autograder.intake.choosing import ChosenNotebook
from course_utils.engine.marks import Mark, Status, note_on_use, ungraded
from course_utils.files import write_whole
from course_utils.notebook_file.manifest import HAND_IN_FILE, Question
from course_utils.notes import Note, NoteKind, text_of

JsonObject = dict[str, Any]
MarksByNotebook = dict[str, dict[str, Mark]]
_FINE = (Status.CORRECT, Status.UNMARKED)
_NOT_THE_GRADE = (
    "THE SCORE HERE IS NOT YOUR GRADE. It shows what is right. This homework is marked for "
    "completion, so the staff give each question its full points for an honest attempt."
)


class Results:
    """The marks so far. Each starts as ungraded, so the file is true whenever the run ends."""

    def __init__(
        self, assignment: Assignment, choices: Mapping[str, ChosenNotebook], file: Path
    ) -> None:
        self._assignment, self._choices, self._file = assignment, choices, file
        self.public, self.whole = self._starting_marks(), self._starting_marks()

    def _questions(self, notebook: str) -> Sequence[Question]:
        return self._assignment.whole[notebook].outline.questions

    def _starting_marks(self) -> MarksByNotebook:
        def mark(chosen: ChosenNotebook, question: Question) -> Mark:
            if chosen.status:
                return chosen.mark_without_running(question)
            return ungraded(question, detail="the grader stopped before it")

        return {
            name: {q.id: mark(self._choices[name], q) for q in self._questions(name)}
            for name in self._assignment.whole
        }

    def write(self) -> None:
        write_whole(self._file, json.dumps(self._document(), indent=1).encode())

    def _document(self) -> JsonObject:
        """Lay out the file. Nothing visible may use `self.whole`, which saw hidden inputs."""
        autograded = [(name, q) for name in self.whole for q in self._questions(name) if q.names]
        scored = [self._scored_entry(name, question) for name, question in autograded]
        unfinished = [
            f"{name}: {question.id}"
            for name, question in autograded
            if question.counts and self.whole[name][question.id].score is None
        ]
        possible = sum(entry.get("max_score", 0) for entry in scored)
        return {
            "score": round(sum(entry.get("score", 0) for entry in scored), 5),
            "output": self._overview(possible),
            # Gradescope would otherwise read students' text as HTML.
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "stdout_visibility": "hidden",
            "tests": [
                *map(self._public_entry, self.public),
                *_warning_if_incomplete(unfinished),
                *scored,
            ],
        }

    def _overview(self, possible: float) -> str:
        choices, graded_here = self._choices, self._assignment.whole
        lines = [self._assignment.title, ""]
        if self._assignment.for_completion:
            lines += [_NOT_THE_GRADE, ""]
        lacking = [name for name in graded_here if choices[name].status]
        if lacking:
            lines.append(f"MISSING OR UNREADABLE: {', '.join(lacking)}.")
            others = [name for name in choices if name not in graded_here and choices[name].file]
            if others:
                lines.append(f"This assignment does not grade {', '.join(others)}.")
            lines += [
                f"Save your notebooks, run the hand-in step, and upload {HAND_IN_FILE} or the "
                ".ipynb files. A new upload replaces the whole of this one. You may leave out "
                "notebooks that are not in your track.",
                "",
            ]
        lines.append(
            f"Public tests are below. Your score out of {possible:g}, which includes hidden "
            "tests, shows once grades are published. Staff mark written answers separately."
        )
        return "\n".join(lines)

    def _public_entry(self, notebook: str) -> JsonObject:
        chosen, marks = self._choices[notebook], self.public[notebook]
        # The advice on an upload of several students is for TAs.
        notes = (note for note in chosen.notes if note.kind is not NoteKind.SEVERAL_STUDENTS)
        lines = [f"Graded file: {chosen.file}" if chosen.file else "", text_of(notes)]
        if not chosen.status:
            lines += [_public_lines(q, marks[q.id].scaled(q)) for q in self._questions(notebook)]
        return {
            "name": f"Public tests of {notebook}{self._uncounted_label(notebook)}",
            "status": "passed" if all(m.status in _FINE for m in marks.values()) else "failed",
            "output": "\n".join(filter(None, lines)),
            "visibility": "visible",
        }

    def _uncounted_label(self, notebook: str) -> str:
        return " (not counted)" if notebook in self._assignment.uncounted else ""

    def _scored_entry(self, notebook: str, question: Question) -> JsonObject:
        mark = self.whole[notebook][question.id].as_counted(question)
        points = {"score": mark.score, "max_score": mark.max_score}
        counted = {} if notebook in self._assignment.uncounted else points
        facts = {"notebook": notebook, "question": mark.question, "status": mark.status}
        return {
            "name": f"{notebook}: {mark.question}{self._uncounted_label(notebook)}",
            "status": "passed" if mark.status == Status.CORRECT else "failed",
            **{key: value for key, value in counted.items() if value is not None},
            "output": f"{note_on_use(question)}\n{_message(mark)}".lstrip(),
            "visibility": "after_published",
            "extra_data": facts | points,
        }


def _message(mark: Mark) -> str:
    if mark.has_note(NoteKind.GRADERS_FAULT):
        return str(Note(NoteKind.GRADERS_FAULT_ON_GRADESCOPE))
    return mark.message or str(Note(NoteKind.ALL_PASSED))


def _public_lines(question: Question, mark: Mark) -> str:
    if mark.status not in _FINE:
        return f"✗ {question.id}: " + _message(mark).replace("\n", "\n    ")
    if question.kind == "written":
        return f"✓ {question.id}: answered" + "".join(f"\n    {note}" for note in mark.notes)
    return f"✓ {question.id}: {'well formed' if question.is_guessable else 'passed'}"


def _warning_if_incomplete(unfinished: list[str]) -> list[JsonObject]:
    text = (
        "These were not graded, so the score leaves them out. Each says why below. Staff get "
        "their marks from `statml grade`."
    )
    entry = {
        "name": "THE SCORE IS INCOMPLETE",
        "status": "failed",
        "output": "\n".join([text, *unfinished]),
        "visibility": "after_published",
    }
    return [entry] if unfinished else []
