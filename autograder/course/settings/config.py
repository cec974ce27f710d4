"""Read course.toml into a Course, and check that its settings fit the course's problems."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.course.migration import add_missing_figures
from autograder.course.settings.schema import (
    EDITIONS,
    CourseSettings,
    MarkingPolicy,
    QuestionSetting,
    WorkloadLimits,
)
from autograder.course.settings.toml_file import COURSE_FILE as COURSE_FILE
from autograder.course.settings.toml_file import CourseFile
from autograder.errors import closest, suggestion
from autograder.records.deadline import Deadline
from course_utils.errors import UserError
from course_utils.notebook_file.label import CourseLabel

SHIPPED_COURSE = Path(__file__).resolve().parents[3] / "solutions"
# A track with one problem may be a typo only if another track has at least this many.
_USUAL_TRACK_SIZE = 3
_CORE_MARKER = re.compile(rb"#\s*%%.*\bcore\b")
_QUESTION_MARKER = re.compile(rb"""^[ \t]*#[ \t]*%%.*\bquestion[ \t]*=[ \t]*["'](\w+)""", re.M)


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
    # The course's `completion`, which each notebook announces.
    for_completion: bool = False

    @property
    def name(self) -> str:
        """The notebook's name. A folder's leading "p" only makes it a valid Python name."""
        return re.sub(r"^p(?=\d)", "", self.folder.name)


@dataclass(frozen=True)
class Course:
    """A course's settings. `load_problem` reads each of the problems in `entries`."""

    folder: Path
    title: str
    seed: int
    entries: tuple[ListedProblem, ...]
    deadline: Deadline | None = None
    edition: str = EDITIONS[0]
    packages: tuple[str, ...] = ()
    marking: MarkingPolicy = field(default_factory=MarkingPolicy)
    workload: WorkloadLimits = field(default_factory=WorkloadLimits)
    # Whether `only` has narrowed it to some of its problems.
    is_partial: bool = False

    @property
    def label(self) -> CourseLabel:
        return CourseLabel(self.title, self.edition, is_shipped(self.folder))

    @property
    def tracks(self) -> dict[str, list[str]]:
        """The names of the notebooks in each track."""
        tracks = sorted({track for listed in self.entries for track in listed.tracks})
        return {
            track: [listed.name for listed in self.entries if track in listed.tracks]
            for track in tracks
        }

    @property
    def uncounted(self) -> list[str]:
        """The names of the notebooks that are in no total."""
        return [listed.name for listed in self.entries if not listed.counts]

    @property
    def with_drafts(self) -> list[ListedProblem]:
        """Every problem in the course's folder, whether course.toml lists it or not."""
        in_folder = [
            ListedProblem(file.parent, edition=self.edition, packages=self.packages)
            for file in sorted(self.folder.glob("*/notebook.py"))
        ]
        by_name = {listed.name: listed for listed in [*in_folder, *self.entries]}
        return list(by_name.values())

    def only(self, words: Sequence[str]) -> "Course":
        """Narrow the course to the problems that these words name, which may be drafts."""
        if not words:
            return self
        chosen = dict.fromkeys(map(self._problem_called, words))
        return replace(self, entries=tuple(chosen), is_partial=True)

    def _problem_called(self, word: str) -> ListedProblem:
        """Find a problem by its notebook's name, its folder or its two-digit number."""
        problems = self.with_drafts
        name = Path(word).name  # A shell completes a folder's name with a slash.
        matches = [listed for listed in problems if name in (listed.name, listed.folder.name)]
        matches = matches or [listed for listed in problems if word == listed.name[:2]]
        if len(matches) != 1:
            advice = suggestion(word, [listed.name for listed in matches or problems])
            raise UserError(f"There is no problem {word!r}. {advice}")
        return matches[0]


def is_shipped(folder: Path) -> bool:
    """Tell whether a course is the project's own, in any installation or checkout."""
    return folder.name == SHIPPED_COURSE.name and (folder.parent / "autograder" / "cli").is_dir()


def question_ids(folder: Path) -> list[str]:
    """List a problem's questions from its markers alone, which is far quicker than loading it."""
    text = (folder / "notebook.py").read_bytes()
    return [name.decode() for name in _QUESTION_MARKER.findall(text)]


def marks_core_edition(folder: Path) -> bool:
    """Tell whether any of a problem's markers says what the core edition does with its cell."""
    return bool(_CORE_MARKER.search((folder / "notebook.py").read_bytes()))


def read_course(folder: Path, may_be_empty: bool = False) -> Course:
    """Read and check the course.toml in a folder. An earlier release's course is migrated."""
    folder = folder.resolve()
    file = CourseFile(folder)
    settings = file.settings()
    if not settings.problems and not may_be_empty:
        message = "[problems] is empty. List a problem's folder, or add one with `statml new`."
        raise file.error(("problems",), message)
    course = Course(
        folder,
        settings.title,
        settings.seed,
        tuple(_listed_problem(file, settings, name) for name in settings.problems),
        _deadline(settings),
        settings.edition,
        settings.packages,
        settings.marking,
        settings.workload,
    )
    _refuse_misspelt_tracks(file, settings)
    _refuse_unknown_questions(file, settings, course)
    _warn_if_core_changes_nothing(file, course)
    for listed in course.with_drafts:
        add_missing_figures(listed.folder)
    return course


def _deadline(settings: CourseSettings) -> Deadline | None:
    table = settings.deadline
    if not table:
        return None
    due = table.due.isoformat()
    return Deadline(due, table.time_zone, table.percent_per_day, table.grace_minutes)


def _listed_problem(file: CourseFile, settings: CourseSettings, name: str) -> ListedProblem:
    course_folder = file.path.parent
    folder = course_folder / name
    if not (folder / "notebook.py").is_file():
        others = [notebook.parent.name for notebook in course_folder.glob("*/notebook.py")]
        is_misnamed = folder.is_dir()
        advice = (
            "Give the problem's text that file name." if is_misnamed else suggestion(name, others)
        )
        raise file.error(("problems", name), f"there is no {name}/notebook.py. {advice}")
    return ListedProblem(
        folder,
        settings.problems[name].tracks,
        settings.problems[name].counts,
        settings.edition,
        {id_: settings.questions[id_] for id_ in question_ids(folder) if id_ in settings.questions},
        settings.packages,
        neighbours=tuple(course_folder / other for other in settings.problems),
        for_completion=settings.marking.completion,
    )


def _refuse_unknown_questions(file: CourseFile, settings: CourseSettings, course: Course) -> None:
    """Raise if [questions] or [marking] has an id that does not name exactly one question."""
    # A problem that is taken off the list may keep its lines under [questions].
    ids = {id_ for listed in course.with_drafts for id_ in question_ids(listed.folder)}
    keys = {id_: ("questions", id_) for id_ in settings.questions}
    if isinstance(settings.marking.by_hand, tuple):
        keys = dict.fromkeys(settings.marking.by_hand, ("marking", "by_hand")) | keys
    for id_, key in keys.items():
        if id_ not in ids:
            raise file.error(key, f"there is no question {id_!r}. {suggestion(id_, ids)}")
        owners = [listed.name for listed in course.entries if id_ in listed.question_settings]
        if len(owners) > 1:
            raise file.error(key, f"{' and '.join(owners)} both have the id {id_}. Rename one.")


def _warn_if_core_changes_nothing(file: CourseFile, course: Course) -> None:
    folders = [listed.folder for listed in course.entries]
    if course.edition == "core" and folders and not any(map(marks_core_edition, folders)):
        file.warn(
            ("edition",),
            "no question of this course is marked for the core edition, so all are asked. "
            "For the shipped core edition, run `statml init DIR`.",
        )


def _refuse_misspelt_tracks(file: CourseFile, settings: CourseSettings) -> None:
    """Raise at a likely typo in a track's name, which would drop a problem from a total."""
    sizes = Counter(track for problem in settings.problems.values() for track in problem.tracks)
    declared = settings.track_names
    # The later of two spellings is the likelier typo.
    for name, problem in reversed(settings.problems.items()):
        key = ("problems", name, "tracks")
        if sizes and problem.counts and not problem.tracks:
            raise file.error(
                key,
                f"{name} is in no track, so it is in no total. Add `counts = false`, or choose "
                f"from: {', '.join(sorted(sizes))}.",
            )
        other_tracks = [track for track in sizes if track not in problem.tracks]
        for track in problem.tracks:
            if declared and track not in declared:
                message = f"`track_names` has no track {track!r}. {suggestion(track, declared)}"
                raise file.error(key, message)
            meant = [other for other in other_tracks if _may_be_typo(track, other, sizes)]
            if meant and not declared:
                names = ", ".join(f'"{other}"' for other in sorted(sizes))
                raise file.error(
                    key,
                    f"the track {track!r} may be misspelt. {suggestion(track, meant)} If it is "
                    f"right, write `track_names = [{names}]` above every [table].",
                )


def _may_be_typo(track: str, meant: str, sizes: Counter[str]) -> bool:
    """Tell whether `track` may be a typo for `meant`, given how many problems each track has."""
    if sizes[meant] < sizes[track]:
        return False
    has_same_letters = sorted(meant.casefold().strip()) == sorted(track.casefold().strip())
    is_likelier = sizes[meant] >= _USUAL_TRACK_SIZE or bool(closest(track, [meant]))
    return has_same_letters or (sizes[track] == 1 and is_likelier)
