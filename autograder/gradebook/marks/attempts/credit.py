"""What is found of an answer that can earn completion credit."""

from dataclasses import dataclass

from course_utils.notes import Note


@dataclass(frozen=True)
class Credit:
    """The completion credit that an answer earns, once a TA has settled the doubt, if any."""

    doubt: Note | None = None
    # It is higher for a likelier attempt. It only orders the answers to one question.
    likelihood: float = 0
