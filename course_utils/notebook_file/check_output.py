"""Write and read the plain text that a check leaves in a saved notebook.

The hand-in, the grader and the release all read it. It is part of the notebook format, so the
words here must stay as they are: students hold notebooks that were saved with them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum


class CheckOutcome(Enum):
    """How a student's check ended. Each value is the text that is saved."""

    PASSED = "public tests passed"
    WELL_FORMED = "well formed"
    BLANK = "waiting"
    FAILED = "not yet"


@dataclass(frozen=True)
class CheckOutput:
    """The facts that a check saves. Notebooks from the first release have no `versions`."""

    question: str
    outcome: CheckOutcome
    versions: str = ""


_ANY_OUTCOME = "|".join(outcome.value for outcome in CheckOutcome)
_HEADLINE = re.compile(rf"(\w+): ({_ANY_OUTCOME})$", re.M)
_VERSIONS_LABEL = "Checked with "
_VERSIONS = re.compile(rf"^{_VERSIONS_LABEL}(Python [\w., ]{{1,100}})$", re.M)


def write_check_output(output: CheckOutput, explanation: Sequence[str]) -> str:
    """Return the text to save. The explanation is for people, and no mark depends on it."""
    headline = f"{output.question}: {output.outcome.value}"
    return "\n".join([headline, *explanation, _VERSIONS_LABEL + output.versions])


def read_check_output(text: str) -> CheckOutput | None:
    """Read a cell's saved result. Return None if it does not come from a check."""
    headline = _HEADLINE.match(text)
    if not headline:
        return None
    versions = _VERSIONS.search(text)
    return CheckOutput(headline[1], CheckOutcome(headline[2]), versions[1] if versions else "")


def warnings_in(text: str) -> list[str]:
    """Return the warnings in a check's saved result, for the hand-in to repeat."""
    return re.findall(r"^Warning: (.+)$", text, re.M)
