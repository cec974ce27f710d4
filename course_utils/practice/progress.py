"""Remember a student's results, and choose the kind of question that they need next."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum, auto
from pathlib import Path

import platformdirs

from course_utils.practice.catalogue import Kind

RIGHT_IN_A_ROW = 2
# It exists only on Colab, once the student has mounted their Google Drive.
COLAB_DRIVE = Path("/content/drive/MyDrive")
_RESULT = re.compile(r"^(\w+) (right|missed) *$", re.M)


class Standing(StrEnum):
    MISSED = auto()
    NEW = auto()
    STARTED = auto()
    MASTERED = auto()


# A kind is due again after this many questions.
_WAIT = {Standing.MISSED: 2, Standing.NEW: 6, Standing.STARTED: 6, Standing.MASTERED: 100}


def progress_file(course_title: str) -> Path:
    """Name a file outside the practice folder, since a new zip may be unzipped anywhere."""
    folder = COLAB_DRIVE if COLAB_DRIVE.is_dir() else platformdirs.user_data_path()
    words = re.findall(r"\w+", course_title.lower())
    return folder / "statml-practice" / f"progress-{'-'.join(words)[:60]}.txt"


class Progress:
    """The file has a line for each result, and only grows. Damage loses only the lines it hits."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.is_saving = True
        self._results: dict[str, list[bool]] = defaultdict(list)
        self._questions_asked = 0
        self._last_asked: dict[str, int] = {}
        with suppress(OSError):
            text = file.read_text(encoding="utf-8-sig", errors="replace")
            for name, result in _RESULT.findall(text):
                self._count_as_asked(name)
                self._results[name].append(result == "right")

    def record(self, kind: Kind, is_right: bool) -> None:
        self._results[kind.drill.name].append(is_right)
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with self.file.open("a", encoding="utf-8") as file:
                # The line break comes first, in case the last line was cut short.
                file.write(f"\n{kind.drill.name} {'right' if is_right else 'missed'}")
        except OSError:
            self.is_saving = False

    def standing(self, kind: Kind) -> Standing:
        latest = self._results[kind.drill.name][-RIGHT_IN_A_ROW:]
        if not latest:
            return Standing.NEW
        if not latest[-1]:
            return Standing.MISSED
        return Standing.MASTERED if sum(latest) == RIGHT_IN_A_ROW else Standing.STARTED

    def choose(self, kinds: Sequence[Kind]) -> Kind:
        """Take a missed kind that has waited its turn, or else the kind that is due first."""

        def rank(kind: Kind) -> tuple[bool, bool, int, float]:
            standing, last = self.standing(kind), self._last_asked.get(kind.drill.name)
            due = self._questions_asked if last is None else last + _WAIT[standing]
            was_just_asked = last == self._questions_asked
            is_urgent = standing is Standing.MISSED and due <= self._questions_asked
            return was_just_asked, not is_urgent, due, random.random()

        chosen = min(kinds, key=rank)
        self._count_as_asked(chosen.drill.name)
        return chosen

    def _count_as_asked(self, name: str) -> None:
        self._questions_asked += 1
        self._last_asked[name] = self._questions_asked
