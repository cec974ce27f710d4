"""Read course.toml into a Course: its title, seed, deadline and list of problems."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from autograder.course.settings import policies
from autograder.course.settings.packages import read_packages
from autograder.course.settings.policies import EDITIONS, Budget, MarkingPolicy, QuestionSetting
from autograder.course.settings.toml_file import COURSE_FILE as COURSE_FILE
from autograder.course.settings.toml_file import (
    COURSE_SETTINGS,
    DEADLINE_SETTINGS,
    PROBLEM_SETTINGS,
    WHERE_IT_BELONGS,
    Settings,
)
from autograder.errors import closest, suggestion
from autograder.records.deadline import Deadline
from course_utils.errors import UserError
from course_utils.notebook_file.label import CourseLabel

COURSE_FORMAT = 1
SHIPPED_COURSE = Path(__file__).resolve().parents[3] / "solutions"
# A track with one problem may be a typo only if another track has at least this many.
_USUAL_TRACK_SIZE = 3


@dataclass(frozen=True)
class ListedProblem:
    """A problem as course.toml lists it. One that does not count is left out of totals."""

    folder: Path
    tracks: tuple[str, ...] = ()
    counts: bool = True
    edition: str = EDITIONS[0]
    # The lines of [questions] that are about this problem, by id.
    question_settings: Mapping[str, QuestionSetting] = field(default_factory=dict, hash=False)
    # The course's `packages`, which answers may import.
    packages: tuple[str, ...] = ()
    # The folders of the course's problems. Students have the files that any of them hands out.
    neighbours: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        """The notebook's name. A folder's leading "p" only makes it a valid Python name."""
        return re.sub(r"^p(?=\d)", "", self.folder.name)


@dataclass(frozen=True)
class Course:
    """A course's settings. `load_problem` reads the problem that an entry names."""

    folder: Path
    title: str
    seed: int
    entries: tuple[ListedProblem, ...]
    deadline: Deadline | None = None
    edition: str = EDITIONS[0]
    packages: tuple[str, ...] = ()
    marking: MarkingPolicy = field(default_factory=MarkingPolicy)
    budget: Budget = field(default_factory=Budget)
    # Whether `only` has chosen its entries.
    is_partial: bool = False

    @property
    def label(self) -> CourseLabel:
        return CourseLabel(self.title, self.edition, is_shipped(self.folder))

    @property
    def tracks(self) -> dict[str, list[str]]:
        """The names of the notebooks in each track."""
        names = sorted({track for entry in self.entries for track in entry.tracks})
        return {name: [e.name for e in self.entries if name in e.tracks] for name in names}

    @property
    def with_drafts(self) -> list[ListedProblem]:
        """Every problem in the course's folder, whether course.toml lists it or not."""
        drafts = [
            ListedProblem(file.parent, edition=self.edition, packages=self.packages)
            for file in sorted(self.folder.glob("*/notebook.py"))
        ]
        return list({entry.name: entry for entry in (*drafts, *self.entries)}.values())

    def only(self, wanted: Sequence[str]) -> "Course":
        """Narrow the course to problems given by notebook name, folder or number, even drafts."""
        known = self.with_drafts
        chosen: dict[str, ListedProblem] = {}
        for word in wanted:
            # A shell completes a folder's name with a slash.
            named = {e.name: e for e in known if Path(word).name in (e.name, e.folder.name)}
            found = named or {e.name: e for e in known if word == e.name[:2]}
            if len(found) != 1:
                advice = suggestion(word, found or [entry.name for entry in known])
                raise UserError(f"There is no problem {word!r}. {advice}")
            chosen |= found
        return replace(self, entries=tuple(chosen.values()), is_partial=True) if wanted else self


def is_shipped(folder: Path) -> bool:
    """Tell whether a course is the project's own, in any installation or checkout."""
    return folder.name == SHIPPED_COURSE.name and (folder.parent / "autograder" / "cli").is_dir()


def read_course(folder: Path, may_be_empty: bool = False) -> Course:
    """Read and check the course.toml in a folder."""
    settings = Settings(folder.resolve())
    table = settings.table
    if isinstance(table.get("format"), int) and table["format"] > COURSE_FORMAT:
        problem = f"format {table['format']} needs a newer statml-course. Upgrade it, or write "
        raise settings.error(("format",), f"{problem}`format = {COURSE_FORMAT}`.")
    settings.check((), table, COURSE_SETTINGS)
    if table["seed"] < 0:
        raise settings.error(("seed",), "`seed` must not be negative.")
    if not table["problems"] and not may_be_empty:
        problem = "[problems] is empty. List a problem's folder, or add one with `statml new`."
        raise settings.error(("problems",), problem)
    entries = {name: _entry(settings, name, value) for name, value in table["problems"].items()}
    _refuse_misspelt_tracks(settings, entries)
    deadline = _deadline(settings, table["deadline"]) if "deadline" in table else None
    listed = tuple(entries.values())
    course = Course(settings.file.parent, table["title"], table["seed"], listed, deadline)
    return _with_policies(settings, course)


def _with_policies(settings: Settings, course: Course) -> Course:
    """Add the settings that concern questions, and give each problem those that it needs."""
    edition, packages = policies.read_edition(settings), read_packages(settings)
    marks_core = (policies.marks_core_edition(entry.folder) for entry in course.entries)
    if edition == "core" and course.entries and not any(marks_core):
        problem = "no question of this course is marked for the core edition, so all are asked. "
        remedy = "For the shipped core edition, run `statml init DIR`."
        settings.warn(("edition",), problem + remedy)
    # A problem that is taken off the list may keep its lines under [questions].
    ids = {entry.name: policies.question_ids(entry.folder) for entry in course.with_drafts}
    every_id = [name for names in ids.values() for name in names]
    chosen = policies.read_question_settings(settings, every_id)
    for name in chosen:
        owners = [entry.name for entry in course.entries if name in ids[entry.name]]
        if len(owners) > 1:
            problem = f"{' and '.join(owners)} both have the id {name}. Rename one."
            raise settings.error(("questions", name), problem)
    entries = tuple(
        replace(
            entry,
            edition=edition,
            question_settings={name: chosen[name] for name in ids[entry.name] if name in chosen},
            packages=packages,
            neighbours=tuple(other.folder for other in course.entries),
        )
        for entry in course.entries
    )
    marking = policies.read_marking_policy(settings, every_id)
    budget = policies.read_budget(settings)
    return replace(
        course, entries=entries, edition=edition, packages=packages, marking=marking, budget=budget
    )


def _deadline(settings: Settings, table: dict[str, Any]) -> Deadline:
    settings.check(("deadline",), table, DEADLINE_SETTINGS)
    due, zone = table["due"], table["time_zone"]
    percent, grace = (float(table.get(name, 0)) for name in ("percent_per_day", "grace_minutes"))
    try:
        ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        example = closest(zone, available_timezones()) or "Europe/Paris"
        problem = f"`deadline.time_zone` must be a name such as {example!r}."
        raise settings.error(("deadline", "time_zone"), problem) from None
    if due.tzinfo:
        problem = "leave the offset off `deadline.due`: `time_zone` gives it."
        raise settings.error(("deadline", "due"), problem)
    if not 0 <= percent <= 100:
        problem = "`percent_per_day` must be 0 to 100."
        raise settings.error(("deadline", "percent_per_day"), problem)
    if not grace >= 0:
        raise settings.error(("deadline", "grace_minutes"), "`grace_minutes` must be at least 0.")
    return Deadline(due.isoformat(), zone, percent, grace)


def _entry(settings: Settings, name: str, table: object) -> ListedProblem:
    course, key = settings.file.parent, ("problems", name)
    if not (course / name / "notebook.py").is_file():
        folders = [found.parent.name for found in course.glob("*/notebook.py")]
        if (course / name).is_dir():
            advice = "Give the problem's text that file name."
        else:
            advice = WHERE_IT_BELONGS.get(name) or suggestion(name, folders)
        raise settings.error(key, f"there is no {name}/notebook.py. {advice}")
    if not isinstance(table, dict):
        raise settings.error(key, f'write the problem as {name} = {{ tracks = ["a", "b"] }}.')
    settings.check(key, table, PROBLEM_SETTINGS)
    return ListedProblem(course / name, tuple(map(str, table["tracks"])), table.get("counts", True))


def _refuse_misspelt_tracks(settings: Settings, entries: dict[str, ListedProblem]) -> None:
    """Raise at a likely typo in a track's name, which would drop a problem from a total."""
    sizes = Counter(track for entry in entries.values() for track in entry.tracks)
    declared = [str(track) for track in settings.table.get("track_names", [])]
    # The later of two spellings is the likelier typo.
    for name, entry in reversed(entries.items()):
        key = ("problems", name, "tracks")
        if sizes and entry.counts and not entry.tracks:
            problem = f"{name} is in no track, so it is in no total. Add `counts = false`, or "
            raise settings.error(key, f"{problem}choose from: {', '.join(sorted(sizes))}.")
        for track in entry.tracks:
            if declared and track not in declared:
                problem = f"`track_names` has no track {track!r}. {suggestion(track, declared)}"
                raise settings.error(key, problem)
            if not declared and (meant := _tracks_perhaps_meant(track, entry, sizes)):
                names = ", ".join(f'"{known}"' for known in sorted(sizes))
                problem = f"the track {track!r} may be misspelt. {suggestion(track, meant)} If it "
                problem += f"is right, write `track_names = [{names}]` above every [table]."
                raise settings.error(key, problem)


def _tracks_perhaps_meant(track: str, entry: ListedProblem, sizes: Counter[str]) -> list[str]:
    """List the tracks that a problem is not in, and for which this name may be a typo."""

    def may_be_meant(other: str) -> bool:
        if sizes[other] < sizes[track]:
            return False
        has_same_letters = sorted(other.casefold().strip()) == sorted(track.casefold().strip())
        is_likelier = sizes[other] >= _USUAL_TRACK_SIZE or bool(closest(track, [other]))
        return has_same_letters or (sizes[track] == 1 and is_likelier)

    return [other for other in sizes if other not in entry.tracks and may_be_meant(other)]
