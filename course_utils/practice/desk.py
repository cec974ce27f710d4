"""Run a session of practice: set questions, check them, and hold a mock quiz."""

from collections.abc import Callable, Sequence

from course_utils.drills import Figure
from course_utils.drills.figures import figure_svg
from course_utils.practice import texts
from course_utils.practice.catalogue import Catalogue, Kind
from course_utils.practice.judging import Outcome
from course_utils.practice.progress import Progress, progress_file
from course_utils.practice.questions import MockQuiz, Question
from course_utils.practice.screen import Screen, focus, on_change, on_click, show_only

_ALL_TOPICS, _ANY_KIND = "All topics of my track", "Whatever I need most"


def start() -> None:
    """Show the practice notebook's controls, and a first question."""
    catalogue = Catalogue.read()
    open_desk(catalogue, Progress(progress_file(catalogue.title)))


def open_desk(catalogue: Catalogue, progress: Progress) -> "Desk":
    # Matplotlib's first drawing is slow. Done now, it holds up no question.
    figure_svg(Figure(lambda axes: axes.set_xlabel("$x$"), ""))
    return Desk(catalogue.load_kinds(), catalogue.tracks, progress)


class Desk:
    """Shows one question at a time: for practice, of a mock quiz, or of a finished mock quiz."""

    def __init__(self, kinds: Sequence[Kind], tracks: Sequence[str], progress: Progress) -> None:
        self._kinds = kinds
        self._progress = progress
        self.mock: MockQuiz | None = None
        self.screen = screen = Screen()
        screen.track.options = tracks or [""]
        screen.track.index = 0
        show_only([screen.track] if len(tracks) > 1 else [], among=[screen.track])
        screen.topic.options = [_ALL_TOPICS, *dict.fromkeys(kind.topic.title for kind in kinds)]
        screen.topic.index = 0
        self._list_kinds()
        screen.display()
        self._ask_afresh()

        on_change(screen.track, self._list_kinds)
        on_change(screen.topic, self._list_kinds)
        on_change(screen.kind, self._ask_afresh)
        on_click(screen.main_button, lambda: self._main_action()[1]())
        on_click(screen.solution_button, self._give_up)
        on_click(screen.skip_button, self._go_on)
        on_click(screen.back_button, lambda: self._turn_page(-1))
        on_click(screen.mock_button, self._start_or_finish_mock)

    @property
    def _is_sitting_mock(self) -> bool:
        return self.mock is not None and not self.mock.is_finished

    def _main_action(self) -> tuple[str, Callable[[], None]]:
        """Give the main button's label, and what it does. Enter does the same."""
        if self._is_sitting_mock:
            return "Save and go on", self._save_and_go_on
        if self.question.shows_solution and self.question.awaits_ticks:
            return "Save my marks", self._save_ticks
        if self.question.shows_solution or self._is_solved():
            return "Next question", self._go_on
        return "Check" if self.question.version.blanks else "Mark my argument", self._check

    def _is_solved(self) -> bool:
        return self.question.has_right_blanks and not self.question.awaits_ticks

    def _list_kinds(self) -> None:
        """Fill the menu of kinds for the chosen topic. The change in that menu asks a question."""
        track, topic = self.screen.track.value, self.screen.topic.value
        if topic == _ALL_TOPICS:
            kinds = [kind for kind in self._kinds if kind.topic.is_in(track)]
        else:
            kinds = [kind for kind in self._kinds if kind.topic.title == topic]
        singly = [(kind.drill.title, [kind]) for kind in kinds]
        self.screen.kind.options = [(_ANY_KIND, kinds), *singly]
        self.screen.kind.index = 0

    def _ask_afresh(self) -> None:
        self.mock = None
        kind = self._progress.choose(self.screen.kind.value or self._kinds)
        self._put_up(Question(kind))

    def _put_up(self, question: Question) -> None:
        self.question = question
        if self.mock:
            heading = texts.mock_heading(self.mock, question)
        else:
            heading = texts.practice_heading(question.kind, self._progress.standing(question.kind))
        self.screen.put_up(question, heading)
        self._refresh(texts.feedback(question.judgements()) if question.shows_solution else "")

    def _refresh(self, feedback: str) -> None:
        """Bring all but the question itself up to date."""
        screen, question, mock = self.screen, self.question, self.mock
        is_sitting = self._is_sitting_mock
        solution = texts.solution(question) if question.shows_solution else ""
        screen.feedback.show(texts.paragraphs(feedback, solution))
        score = texts.score(mock) if mock and mock.is_finished else ""
        report = texts.progress_report(self._progress, self._kinds)
        screen.progress.show("" if is_sitting else texts.paragraphs(score, report))

        screen.main_button.description, _ = self._main_action()
        screen.mock_button.description = "Finish the quiz" if is_sitting else "Start a mock quiz"
        for menu in (screen.track, screen.topic, screen.kind):
            menu.disabled = is_sitting
        if mock:
            buttons = [] if question is mock.questions[0] else [screen.back_button]
        else:
            buttons = [] if solution else [screen.solution_button, screen.skip_button]
        show_only(buttons, among=[screen.back_button, screen.solution_button, screen.skip_button])
        screen.lock_answers(question.shows_solution)
        if solution:
            focus(screen.main_button)
        screen.offer_ticks(
            len(question.version.rubric) if solution and question.awaits_ticks else 0
        )

    def _record(self, question: Question, is_right: bool) -> None:
        if not question.is_recorded:
            question.is_recorded = True
            self._progress.record(question.kind, is_right)

    def _check(self) -> None:
        question = self.question
        question.typed = self.screen.entered()
        outcomes = question.outcomes()
        if Outcome.WRONG in outcomes:
            self._record(question, is_right=False)
        elif self._is_solved():
            self._record(question, is_right=True)
        elif question.has_right_blanks:
            question.shows_solution = True
        invitation = "Press Enter for the next question." if self._is_solved() else ""
        self._refresh(texts.paragraphs(texts.feedback(question.judgements()), invitation))
        to_mend = [place for place, outcome in enumerate(outcomes) if outcome is not Outcome.RIGHT]
        if to_mend:
            self.screen.focus_answer(to_mend[0])

    def _give_up(self) -> None:
        question = self.question
        question.typed = self.screen.entered()
        question.shows_solution = True
        self._record_unless_unmarked(question)
        self._refresh(texts.feedback(question.judgements()) if any(question.typed) else "")

    def _record_unless_unmarked(self, question: Question) -> None:
        """An argument's result waits for its ticks, unless a blank has settled it already."""
        if question.blanks_earned < len(question.version.blanks):
            self._record(question, is_right=False)
        elif not question.awaits_ticks:
            self._record(question, is_right=all(question.ticks or ()))

    def _save_ticks(self) -> None:
        question = self.question
        question.ticks = self.screen.ticked(len(question.version.rubric))
        self._record_unless_unmarked(question)
        self._refresh(f"**Steps that you ticked: {sum(question.ticks)} of {len(question.ticks)}.**")

    def _go_on(self) -> None:
        if self.mock and self.question is not self.mock.questions[-1]:
            self._turn_page(1)
        else:
            self._ask_afresh()
            self.screen.focus_answer()

    def _start_or_finish_mock(self) -> None:
        if self.mock and self._is_sitting_mock:
            self.question.typed = self.screen.entered()
            self.mock.finish()
            for question in self.mock.questions:
                self._record_unless_unmarked(question)
            self._put_up(self.mock.questions[0])
        else:
            self.mock = MockQuiz(self._kinds, self.screen.track.value)
            self._put_up(self.mock.questions[0])
            self.screen.focus_answer()

    def _save_and_go_on(self) -> None:
        """Say only what cannot be read, which tells nothing of the answer."""
        assert self.mock
        question = self.question
        has_changed = question.typed != self.screen.entered()
        question.typed = self.screen.entered()
        outcomes = question.outcomes()
        if Outcome.MALFORMED in outcomes:
            self._refresh(texts.feedback(question.judgements(), only=Outcome.MALFORMED))
            self.screen.focus_answer(outcomes.index(Outcome.MALFORMED))
        elif has_changed and Outcome.EMPTY in outcomes:
            self._refresh("Saved. Fill in the rest, or press Enter again to go on without it.")
            self.screen.focus_answer(outcomes.index(Outcome.EMPTY))
        elif question is self.mock.questions[-1]:
            self._refresh("That was the last question. Go back, or choose **Finish the quiz**.")
            focus(self.screen.mock_button)
        else:
            self._turn_page(1)

    def _turn_page(self, step: int) -> None:
        assert self.mock
        self.question.typed = self.screen.entered()
        place = self.mock.questions.index(self.question) + step
        self._put_up(self.mock.questions[max(place, 0)])
        if self._is_sitting_mock:
            self.screen.focus_answer()
