"""Choose a pool for each question of a quiz. A plan is a list of pools, in the quiz's order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from autograder.errors import suggestion
from autograder.quiz.pools import Pool
from course_utils.errors import UserError


@dataclass(frozen=True)
class Swap:
    """Replace the question of this number with this kind, or with any that suits."""

    number: int
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.number}={self.kind}" if self.kind else str(self.number)


def minutes_needed(plan: Sequence[Pool]) -> int:
    """Give the time that the track with the most to do needs."""
    minutes_by_track = Counter[str]()
    for pool in plan:
        minutes_by_track.update(dict.fromkeys(pool.tracks, pool.minutes))
    return max(minutes_by_track.values(), default=0)


def pool_of_one(name: str, pools: Sequence[Pool]) -> Pool:
    """Make a pool that holds only the kind of this name."""
    for pool in pools:
        if name in pool.names:
            return replace(pool, kinds=(pool.kinds[pool.names.index(name)],))
    advice = suggestion(name, [known for pool in pools for known in pool.names])
    raise UserError(f"There is no kind {name!r}. {advice} `statml quiz --list` shows them all.")


def filled(start: Sequence[Pool], offered: Sequence[Pool], minutes: int, rng: Random) -> list[Pool]:
    """Add questions to a plan for as long as one fits the time."""
    plan = list(start)
    shuffled = rng.sample(offered, len(offered))
    while True:
        fitting = [
            pool for pool in _unused(shuffled, plan) if minutes_needed([*plan, pool]) <= minutes
        ]
        if not fitting:
            return plan
        plan.append(min(fitting, key=lambda pool: _rank_as_next(pool, plan)))


def _unused(offered: Sequence[Pool], used: Sequence[Pool]) -> list[Pool]:
    names = {name for pool in used for name in pool.names}
    return [pool for pool in offered if names.isdisjoint(pool.names)]


def _rank_as_next(pool: Pool, plan: Sequence[Pool]) -> tuple[int, ...]:
    """Rank a pool, lowest first. An argument for all comes first, and then what is least tested."""
    if not any(chosen.is_argument for chosen in plan) and pool.is_argument:
        return (0, -len(pool.tracks))
    same_problem = [chosen for chosen in plan if chosen.problem == pool.problem]
    section_has_begun = any(chosen.tracks == pool.tracks for chosen in plan)
    repeats_a_part = any(set(chosen.parts) & set(pool.parts) for chosen in same_problem)
    # Arguments are slow to mark, so more of them come last.
    return (1, section_has_begun, len(same_problem), pool.is_argument, repeats_a_part)


def swapped(
    plan: Sequence[Pool],
    swaps: Sequence[Swap],
    pools: Sequence[Pool],
    offered: Sequence[Pool],
    minutes: int,
) -> list[Pool]:
    """Make the swaps in order. A swap that names no kind takes one of the `offered` pools."""
    plan, seen = list(plan), list(plan)
    for swap in swaps:
        if not 1 <= swap.number <= len(plan):
            raise UserError(f"--swap {swap}: the questions are numbered from 1 to {len(plan)}.")
        old = plan[swap.number - 1]
        others = plan[: swap.number - 1] + plan[swap.number :]
        if swap.kind:
            new = pool_of_one(swap.kind, pools)
        else:
            new = _stand_in(swap, old, others, _unused(offered, seen), minutes)
        if new.tracks != old.tracks:
            raise UserError(
                f"--swap {swap}: the question is for {' and '.join(old.tracks)}, but that kind is "
                f"for {' and '.join(new.tracks)}. Choose a kind for the same tracks."
            )
        plan[swap.number - 1] = new
        seen.append(new)
    return plan


def _stand_in(
    swap: Swap, old: Pool, others: Sequence[Pool], unused: Sequence[Pool], minutes: int
) -> Pool:
    """Find the pool that changes the quiz's length and balance least."""

    def rank(pool: Pool) -> tuple[int, ...]:
        return (
            minutes_needed([*others, pool]) > minutes,
            pool.is_argument != old.is_argument,
            pool.problem != old.problem,
            sum(other.problem == pool.problem for other in others),
        )

    candidates = [pool for pool in unused if pool.tracks == old.tracks]
    if not candidates:
        raise UserError(
            f"--swap {swap}: no other kind is left to take its place. Name one, as in "
            f"`--swap {swap}={old.names[0]}`, which keeps the kind and gives it new numbers."
        )
    return min(candidates, key=rank)
