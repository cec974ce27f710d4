"""An otter assignment, as `--course` names it."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.otter_assignments.reading.masters import Master, built_master
from autograder.otter_assignments.reading.zips import (
    AutograderZip,
    digest_of,
    read_zip,
    unsupported,
)
from course_utils.errors import UserError

# What otter, and then people, put after an assignment's name in the name of its zip.
_ENDING = re.compile(r"[-_ ]autograder.*", re.I)


@dataclass(frozen=True)
class Assignment:
    # The file that was named: the zip, or the master.
    path: Path
    zip: AutograderZip
    master: Master | None

    @property
    def title(self) -> str:
        return self.zip.settings.assignment_name or _ENDING.sub("", self.path.stem)

    @property
    def test_digests(self) -> dict[str, str]:
        return {name: digest_of(text) for name, text in self.zip.tests.items()}

    @property
    def policies(self) -> dict[str, str]:
        """Digest each part that can change a total, under words that follow "another"."""
        parts = {
            "set of tests": self.zip.tests,
            "set of data files": self.zip.files_digest,
            "list of requirements": self.zip.requirements,
            "configuration": self.zip.settings.model_dump(),
            "list of written questions": self.master and self.master.exported,
        }
        return {name: digest_of(part) for name, part in parts.items()}


def read_assignment(path: Path, cache: Path) -> Assignment:
    path = path.resolve()
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the path that --course gives.")
    if path.suffix.lower() in (".rmd", ".qmd"):
        raise unsupported(path, "the language R")
    if path.suffix.lower() != ".ipynb":
        return Assignment(path, read_zip(path), None)
    master = built_master(path, cache)
    return Assignment(path, read_zip(Path(master.zip_file)), master)
