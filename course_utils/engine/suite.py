"""A test suite: all that grading needs to know of one notebook."""

from dataclasses import dataclass, field, replace

from course_utils.notebook_file.as_released import fingerprint, is_as_built
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.reading import Cell

# Every variable that a demo cell sets starts with this.
DEMO_PREFIX = "demo_"


@dataclass(frozen=True)
class Suite:
    outline: Outline
    setup: str
    demos: list[str]
    # By question: the otter test file from the grading zip.
    test_files: dict[str, str]
    # By question: what each test case tries. With no titles, only the public case is run.
    test_titles: dict[str, list[str]]
    # By question: the text of the cell that asks it, as students received it.
    prompt_cells: dict[str, str]
    # One for each cell that students received, to tell those from a student's own.
    fingerprints: list[int]
    # The source of each module that the notebook imports from `course_utils.demos`, by name.
    figures: dict[str, str]
    # Covers all that the tests and cells are made from, whichever questions the course asks.
    source_digest: str = ""
    # The version of each module in the course's own `packages`.
    modules: dict[str, str] = field(default_factory=dict)
    # The files that students were given, in base 64, by their path beside the notebook.
    files: dict[str, str] = field(default_factory=dict)
    # By question: a right function or formula, as a cell that needs only the set-up. It stands in
    # for a wrong one that a later answer uses. No suite that leaves the staff's machine has any.
    references: dict[str, str] = field(default_factory=dict)

    @property
    def has_hidden_tests(self) -> bool:
        return any(self.test_titles.values())

    def without_hidden_tests(self) -> "Suite":
        return replace(self, test_titles={question: [] for question in self.test_titles})

    def released(self, cell: Cell) -> bool:
        """Tell whether a cell is just as students received it, in this build or another."""
        return fingerprint(cell.source) in self.fingerprints or is_as_built(cell)
