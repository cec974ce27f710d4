"""Read how course.toml uses the questions: its [questions], [marking] and [workload] tables."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from autograder.course.settings.toml_file import (
    MARKING_SETTINGS,
    QUESTION_SETTINGS,
    WORKLOAD_SETTINGS,
    Key,
    Settings,
)
from autograder.errors import suggestion
from course_utils.notebook_file.manifest import Use

# The first is the default.
EDITIONS = ("full", "core")
USES: tuple[Use, ...] = get_args(Use)
_CORE_MARKER = re.compile(rb"#\s*%%.*\bcore\b")
_QUESTION_MARKER = re.compile(rb"""^[ \t]*#[ \t]*%%.*\bquestion[ \t]*=[ \t]*["'](\w+)""", re.M)


@dataclass(frozen=True)
class QuestionSetting:
    """What course.toml or an edition says of one question. None changes nothing."""

    use: Use | None = None
    points: float | None = None


@dataclass(frozen=True)
class MarkingPolicy:
    """Which written answers TAs mark: a number to draw for each track, their ids, or all (None)."""

    by_hand: int | tuple[str, ...] | None = None

    @property
    def for_students(self) -> str:
        """Tell students the policy, but not which answers it chooses."""
        if self.by_hand is None:
            return ""
        credit = "its full points for an honest attempt, right or not, and none if it is blank."
        if not (most := self.by_hand if isinstance(self.by_hand, int) else len(self.by_hand)):
            return f"Each written answer earns {credit}"
        return (
            f"TAs mark at most {most} of your written answers by hand. The choice is the same for "
            f"everyone on your track, and is not announced. Each of the others earns {credit}"
        )


@dataclass(frozen=True)
class Budget:
    """The workload past which the build warns."""

    student_hours: float = math.inf
    answers_per_100_students: float = math.inf


def question_ids(folder: Path) -> list[str]:
    """List a problem's questions from its markers alone, which is far quicker than loading it."""
    text = (folder / "notebook.py").read_bytes()
    return [name.decode() for name in _QUESTION_MARKER.findall(text)]


def marks_core_edition(folder: Path) -> bool:
    """Tell whether any of a problem's markers says what the core edition does with its cell."""
    return bool(_CORE_MARKER.search((folder / "notebook.py").read_bytes()))


def read_edition(settings: Settings) -> str:
    edition = settings.table.get("edition", EDITIONS[0])
    _require_one_of(settings, ("edition",), "edition", edition, EDITIONS)
    return edition


def read_question_settings(settings: Settings, ids: Collection[str]) -> dict[str, QuestionSetting]:
    found = {}
    for name, table in settings.table.get("questions", {}).items():
        key = ("questions", name)
        _require_one_of(settings, key, "question", name, ids)
        if not isinstance(table, dict):
            raise settings.error(key, f'write it as {name} = {{ use = "extra", points = 2 }}.')
        settings.check(key, table, QUESTION_SETTINGS)
        _require_one_of(settings, key, "use", table.get("use", "graded"), USES)
        if not 0 < table.get("points", 1) < math.inf:
            problem = '`points` must be more than 0. For no points, write use = "practice".'
            raise settings.error(key, problem)
        found[name] = QuestionSetting(**table)
    return found


def read_marking_policy(settings: Settings, ids: Collection[str]) -> MarkingPolicy:
    table: dict[str, Any] = settings.table.get("marking", {})
    settings.check(("marking",), table, MARKING_SETTINGS)
    key, by_hand = ("marking", "by_hand"), table.get("by_hand")
    if isinstance(by_hand, list):
        for name in by_hand:
            _require_one_of(settings, key, "question", str(name), ids)
        by_hand = tuple(dict.fromkeys(by_hand))
    elif by_hand is not None and by_hand < 0:
        raise settings.error(key, "`by_hand` must be at least 0.")
    return MarkingPolicy(**table | {"by_hand": by_hand})


def read_budget(settings: Settings) -> Budget:
    table = settings.table.get("workload", {})
    settings.check(("workload",), table, WORKLOAD_SETTINGS)
    for name, value in table.items():
        if not value > 0:
            raise settings.error(("workload", name), f"`{name}` must be more than 0.")
    return Budget(**table)


def _require_one_of(
    settings: Settings, key: Key, noun: str, word: str, known: Iterable[str]
) -> None:
    if word not in known:
        raise settings.error(key, f"there is no {noun} {word!r}. {suggestion(word, known)}")
