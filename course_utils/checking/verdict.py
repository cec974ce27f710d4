"""The conclusion of one test, as data, and the exceptions that carry it out of the test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from course_utils.checking.plain import Raised

VerdictStatus = Literal["correct", "wrong", "blank", "error", "timeout"]


class Line(NamedTuple):
    """A piece of feedback. Its kind decides how a notebook draws it."""

    kind: Literal["prose", "code", "diagnosis", "warning", "footnote"]
    text: str


class Diagnosis(NamedTuple):
    """The name of a likely mistake, and advice on how to fix it."""

    name: str
    advice: str = ""

    def line(self) -> Line:
        return Line("diagnosis", f"Likely cause: {self.name}. {self.advice}".strip())


@dataclass(frozen=True)
class Verdict:
    """The conclusion of one test.

    For a hidden test, students see `diagnosis` and `advice`, so those must quote no input or
    result. They see `summary` only if `quotes_nothing` is true.
    """

    status: VerdictStatus
    summary: str = ""
    detail: str = ""
    diagnosis: str = ""
    advice: str = ""
    undefined_name: str = ""
    # The student's line that raised an exception.
    where: str = ""
    raised: Raised | None = None
    # Whether the summary is a fixed sentence, with no part from an input or a result.
    quotes_nothing: bool = False

    def lines(self) -> list[Line]:
        lines = [Line("prose", self.summary)] if self.summary else []
        if self.where:
            lines.append(Line("code", f"at {self.where}"))
        if self.detail:
            lines.append(Line("code", self.detail))
        if self.diagnosis:
            lines.append(Diagnosis(self.diagnosis, self.advice).line())
        return lines

    def text(self) -> str:
        return "\n".join(line.text for line in self.lines())


class CheckFailed(Exception):
    """Fails an otter test case, and carries the verdict that says why."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.text())
        self.verdict = verdict


def wrong(summary: str, detail: str, known_mistakes: Sequence[Mapping[str, Any]]) -> CheckFailed:
    """Return the failure for a wrong answer, diagnosed by the first known mistake that it matches.

    The summary must quote no input or result.
    """
    mistake = known_mistakes[0] if known_mistakes else {}
    diagnosis, advice = mistake.get("diagnosis", ""), mistake.get("advice", "")
    return CheckFailed(Verdict("wrong", summary, detail, diagnosis, advice, quotes_nothing=True))


class Mismatch(CheckFailed):
    """Raised by a property to reject an answer. Put the counterexample in `detail`."""

    def __init__(self, summary: str, detail: str = "", diagnosis: str = "", advice: str = ""):
        super().__init__(Verdict("wrong", summary, detail, diagnosis, advice))


def not_attempted(name: str) -> CheckFailed:
    """Return the failure for an answer that is still a placeholder."""
    remedy = f"replace the `...` in `{name}` with your answer, and run its cell"
    return CheckFailed(Verdict("blank", f"Not attempted yet: {remedy}.", quotes_nothing=True))


def not_defined(name: str) -> CheckFailed:
    """Return the failure for an answer whose name does not exist."""
    summary = f"Not attempted yet: `{name}` is not defined. Run the cell that holds your answer."
    return CheckFailed(Verdict("blank", summary, undefined_name=name, quotes_nothing=True))
