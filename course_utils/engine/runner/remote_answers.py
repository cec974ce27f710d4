"""Let the otter tests reach a student's answers, which live in the child process."""

from collections.abc import Iterator, Sequence
from typing import Any, cast, get_args

from course_utils.checking.answers import Arguments, Sample, State
from course_utils.checking.describe import show
from course_utils.checking.plain import Opaque, Raised, to_plain
from course_utils.checking.verdict import CheckFailed, Verdict
from course_utils.engine.runner.session import Session, texts_in
from course_utils.engine.sandbox.channel import ChildStopped


class RemoteAnswers:
    """The `Answers` for one run of a question's tests. It keeps each test case's verdict."""

    def __init__(self, session: Session, restore_functions: bool = True) -> None:
        # With `restore_functions`, an answer is still a function after `f = f(z)`.
        self._session, self._restore_functions = session, restore_functions
        self._timed_out: Verdict | None = None
        self._states: dict[str, Any] = {}
        self._values: dict[str, Any] = {}
        self.verdicts: list[Verdict] = []
        # Whether the tests met a function or a formula, and not a value of some other type.
        self.saw_an_answer = False
        # Why the errors that the answer raised may not happen with the student's packages.
        self.version_note = ""
        # An error of the answer's for lack of a file or package.
        self.lack: Raised | None = None

    def state(self, name: str) -> State:
        if name not in self._states:
            (self._states[name],) = self._ask("state", name, self._restore_functions)
        state = self._states[name]
        is_valid = isinstance(state, str) and state in get_args(State)  # A reply can be forged.
        return cast(State, state) if is_valid else "value"

    def value(self, name: str) -> Any:
        """Fetch a value only once, since reading a generator uses it up."""
        if name not in self._values:
            (self._values[name],) = self._ask("value", name)
        return self._values[name]

    def helpers(self, name: str) -> tuple[str, ...]:
        """List the notebook's names that a function uses."""
        try:
            (names,) = self._ask("helpers", name)
        except CheckFailed:
            return ()
        return texts_in(names)

    def call(self, name: str, calls: Sequence[Arguments], use: str = "") -> Iterator[Any]:
        self.saw_an_answer = True
        self._note_inputs()
        return iter(self._ask("call", name, calls, use, self._restore_functions, calls=calls))

    def evaluate(self, name: str, samples: Sequence[Sample]) -> Any:
        self._note_inputs()
        (values,) = self._ask("evaluate", name, samples)
        self.saw_an_answer |= not isinstance(values, Opaque)
        return values

    def lines(self, name: str) -> Any:
        if name not in self._values:
            (self._values[name],) = self._ask("lines", name)
        self.saw_an_answer |= isinstance(self._values[name], list)
        return self._values[name]

    def record(self, verdict: Verdict) -> None:
        self.verdicts.append(verdict)

    def _note_inputs(self) -> None:
        """Note that inputs are about to be sent. Every test but the first is hidden."""
        if self.verdicts:
            self._session.has_seen_hidden_inputs = True

    def _ask(
        self, method: str, name: str, *arguments: Any, calls: Sequence[Arguments] | None = None
    ) -> list[Any]:
        """Send a request. A crash or a hang fails the test, and a hang fails later ones too."""
        if self._timed_out:
            raise CheckFailed(self._timed_out)
        replies: list[Any] = []
        reply_count = 1 if calls is None else len(calls)
        try:
            for reply in self._session.ask(method, name, *arguments, replies=reply_count):
                # Student code can forge a reply, so its size is limited again here.
                replies.append(reply if isinstance(reply, Opaque | Raised) else to_plain(reply))
        except ChildStopped as stop:
            detail = ""
            if calls and self._session.clock.limits.traces_calls:
                detail = f"input:    {show(calls[len(replies)])}"
            verdict = Verdict(stop.status, f"`{name}` {stop.reason}.", detail, quotes_nothing=True)
            if stop.status == "timeout":
                self._timed_out = verdict
            raise CheckFailed(verdict) from None
        self._note_errors([reply for reply in replies if isinstance(reply, Raised)])
        return replies

    def _note_errors(self, errors: Sequence[Raised]) -> None:
        """Keep any sign that these errors would not happen on the student's machine."""
        self.lack = self.lack or next((error for error in errors if error.lacks), None)
        notes = [error.version_note for error in errors]
        # One ordinary error would fail this test with any version.
        if notes and all(notes):
            self.version_note = notes[0]
