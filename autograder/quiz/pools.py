"""Group a course's drills into pools, whose kinds can stand in for each other on a quiz."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.problem.drills import LoadedDrill, load_drills
from autograder.course.problem.loading import load_problem
from autograder.course.problem.source_files import DRILLS_FILE
from autograder.course.settings.config import Course, ListedProblem
from course_utils.errors import UserError

_ONLY_TRACK = "everyone"


@dataclass(frozen=True)
class Pool:
    """Kinds of one problem that test the same parts in the same time."""

    kinds: tuple[LoadedDrill, ...]
    # The tracks that answer it.
    tracks: tuple[str, ...]
    is_argument: bool
    # False if none of the questions that it practises is graded, as in a shorter edition.
    is_in_homework: bool

    @property
    def problem(self) -> ListedProblem:
        return self.kinds[0].problem

    @property
    def parts(self) -> tuple[str, ...]:
        return self.kinds[0].drill.parts

    @property
    def minutes(self) -> int:
        return self.kinds[0].drill.minutes

    @property
    def names(self) -> list[str]:
        return [kind.drill.name for kind in self.kinds]


def tracks_of(course: Course) -> tuple[str, ...]:
    return tuple(course.tracks) or (_ONLY_TRACK,)


def load_pools(course: Course) -> list[Pool]:
    """List the pools in the course's order. Raise if it has no drills."""
    drills = load_drills(course)
    if not drills:
        raise UserError(
            f"No problem in {course.folder} has a {DRILLS_FILE}, so there is nothing to ask. If it "
            "is a copy of the shipped course from an earlier release, run `statml init DIR`, and "
            "make the quiz from that new copy. For problems of your own, `statml new` writes an "
            f"example of a {DRILLS_FILE}."
        )
    pools = []
    for listed in course.entries:
        kinds = [kind for kind in drills if kind.problem == listed]
        if kinds:
            pools += _pools_of(kinds, tuple(sorted(listed.tracks)) or tracks_of(course))
    return pools


def _pools_of(kinds: Sequence[LoadedDrill], tracks: tuple[str, ...]) -> list[Pool]:
    """Group the kinds of one problem."""
    problem = load_problem(kinds[0].problem)
    graded = {question.id for question in problem.questions if question.use == "graded"}
    groups = defaultdict(list)
    for kind in kinds:
        drill = kind.drill
        is_argument = bool(kind.draw(0).rubric)
        is_in_homework = not drill.practises or not graded.isdisjoint(drill.practises)
        groups[frozenset(drill.parts), drill.minutes, is_argument, is_in_homework].append(kind)
    return [
        Pool(tuple(group), tracks, is_argument, is_in_homework)
        for (_, _, is_argument, is_in_homework), group in groups.items()
    ]
