"""The label in a notebook's metadata, which says what course it was built from."""

from dataclasses import dataclass

from course_utils.notebook_file.reading import metadata_of, read_document

LABEL_KEY = "statml_course"


@dataclass(frozen=True)
class CourseLabel:
    """Names a course. It holds no seed, which must change nothing that students receive."""

    title: str
    edition: str
    is_shipped: bool

    def __str__(self) -> str:
        whose = "the shipped course" if self.is_shipped else "the instructor's course"
        return f"{whose} {self.title!r}, {self.edition} edition"


def read_label(notebook: bytes) -> CourseLabel | None:
    """Return a readable notebook's label. Earlier releases wrote none, and editors may drop it."""
    match metadata_of(read_document(notebook)).get(LABEL_KEY):
        case {"title": str(title), "edition": str(edition), "is_shipped": bool(is_shipped)}:
            return CourseLabel(title, edition, is_shipped)
    return None
