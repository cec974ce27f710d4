"""Make a quiz from a course's private seed and the instructor's request."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from autograder.course.settings.config import COURSE_FILE, SHIPPED_COURSE, Course, read_course
from autograder.errors import warn
from autograder.quiz import LETTERS, MAKE_UP, planning
from autograder.quiz.forms import Question, draw_question
from autograder.quiz.planning import Swap
from autograder.quiz.pools import Pool, load_pools, tracks_of
from course_utils.drills.drawing import POINTS
from course_utils.errors import UserError

_SMALLEST_SAFE_SEED = 10**6


@dataclass(frozen=True)
class Request:
    """The options of `statml quiz`."""

    forms: int
    minutes: int
    only: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    swaps: tuple[Swap, ...] = ()

    @property
    def options(self) -> str:
        """The options, as they are typed."""
        words = [f"--forms {self.forms}", f"--minutes {self.minutes}"]
        words += [f"--only {name}" for name in self.only]
        words += [f"--kind {name}" for name in self.kinds]
        words += [f"--swap {swap}" for swap in self.swaps]
        return " ".join(words)


@dataclass(frozen=True)
class Workload:
    """What one track has to do."""

    numbers: list[int]
    points: int
    minutes: int

    def __str__(self) -> str:
        first, last = self.numbers[0], self.numbers[-1]
        if len(self.numbers) == 1:
            which = f"question {first}"
        elif len(self.numbers) == last - first + 1:
            which = f"questions {first} to {last}"
        else:
            which = f"questions {', '.join(map(str, self.numbers))}"
        return f"{which}, for {self.points} points, in about {self.minutes} minutes"


@dataclass(frozen=True)
class Quiz:
    title: str
    request: Request
    tracks: tuple[str, ...]
    questions: list[Question]

    @property
    def letters(self) -> list[str]:
        return [*LETTERS[: self.request.forms], MAKE_UP]

    @property
    def workloads(self) -> dict[str, Workload]:
        """By track, for each track that has a question."""
        workloads = {}
        for track in self.tracks:
            asked = [question for question in self.questions if track in question.pool.tracks]
            if asked:
                numbers = [question.number for question in asked]
                minutes = sum(question.pool.minutes for question in asked)
                workloads[track] = Workload(numbers, POINTS * len(asked), minutes)
        return workloads


def make_quiz(course: Course, request: Request) -> Quiz:
    _require_private_seed(course)
    named = course.only(request.only).entries if request.only else ()
    # --only may name a draft, which course.toml does not list.
    course = replace(course, entries=tuple(dict.fromkeys([*course.entries, *named])))
    pools = load_pools(course)
    for listed in named:
        if not any(pool.problem == listed for pool in pools):
            raise UserError(f"{listed.name} has no drills. `statml quiz --list` shows them all.")
    problems = named or [listed for listed in course.entries if listed.counts]
    offered = [pool for pool in pools if pool.problem in problems and pool.is_in_homework]

    secret = _secret(course.seed, request, [listed.name for listed in named])
    plan = _plan(request, pools, offered, Random(secret))
    plan.sort(key=lambda pool: (-len(pool.tracks), pool.tracks, course.entries.index(pool.problem)))
    plan = planning.swapped(plan, request.swaps, pools, offered, request.minutes)
    needed = planning.minutes_needed(plan)
    if needed > request.minutes:
        warn(f"these questions need about {needed} minutes, and the forms allow {request.minutes}.")

    questions = []
    for number, pool in enumerate(plan, start=1):
        times_swapped = sum(swap.number == number for swap in request.swaps)
        seed = f"{secret} {number} {times_swapped}"
        questions.append(draw_question(number, pool, LETTERS[: request.forms], seed))
    return Quiz(course.title, request, tracks_of(course), questions)


def _plan(
    request: Request, pools: Sequence[Pool], offered: Sequence[Pool], rng: Random
) -> list[Pool]:
    chosen = [planning.pool_of_one(name, pools) for name in request.kinds]
    if chosen and not request.only:
        return chosen
    plan = planning.filled(chosen, offered, request.minutes, rng)
    if plan:
        return plan
    if offered:
        shortest = min(pool.minutes for pool in offered)
        raise UserError(f"No question is that short. Give --minutes {shortest} or more.")
    raise UserError(
        "No drill of these problems practises a question that counts. Choose kinds with --kind. "
        "`statml quiz --list` shows them."
    )


def _require_private_seed(course: Course) -> None:
    if course.seed == read_course(SHIPPED_COURSE).seed:
        original = "" if course.label.is_shipped else f' --course "{course.folder}"'
        raise UserError(
            "This course has the shipped course's seed, which is public, so anyone could print "
            f"your quiz and its keys. Run `statml init DIR{original}` for a copy with a private "
            "seed, and then `statml quiz --course DIR`."
        )
    if course.seed < _SMALLEST_SAFE_SEED:
        warn(
            f"the seed in {COURSE_FILE} is short enough to guess, and it decides the quiz. "
            "`statml init` gives a copy of a course a long one."
        )


def _secret(seed: int, request: Request, problems: Sequence[str]) -> str:
    """Derive what decides the quiz. Another length or choice of questions gives other numbers.

    The hash is slow, so that nobody can try every seed against a form that they have seen.
    """
    salt = repr((request.minutes, sorted(problems), sorted(request.kinds)))
    return hashlib.pbkdf2_hmac("sha256", str(seed).encode(), salt.encode(), 100_000).hex()
