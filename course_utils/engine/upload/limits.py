"""How much one student may hand in. Real work, photos included, is far below each limit."""

from course_utils.engine.sandbox.limits import MEGABYTE as MEGABYTE
from course_utils.notes import Note, NoteKind

UPLOAD_SIZE = 500 * MEGABYTE
UNPACKED_SIZE = 1000 * MEGABYTE
NOTEBOOK_SIZE = 100 * MEGABYTE
# Opening a zip reads its whole index into memory.
ZIP_INDEX_SIZE = 16 * MEGABYTE
FILES = 5_000
ZIP_NESTING = 4
CELLS = 2_000
CODE_SIZE = 2 * MEGABYTE
# Tiny JSON values cost far more memory than their size suggests.
JSON_VALUES = 5_000_000


class Refused(Exception):
    """A file cannot be taken in. Whoever catches this knows the file's name."""

    def __init__(self, kind: NoteKind, **facts: object) -> None:
        self.kind, self.facts = kind, facts

    def note(self, file: str) -> Note:
        return Note(self.kind, file=file, **self.facts)


def too_large(kind: NoteKind, limit: int) -> Refused:
    return Refused(kind, megabytes=limit // MEGABYTE)
