"""A question that a student is working on, and a mock quiz of several."""

import random
import time
from collections.abc import Sequence
from itertools import zip_longest

from course_utils.drills.drawing import POINTS
from course_utils.practice.catalogue import Kind
from course_utils.practice.judging import Judgement, Outcome, judge

MOCK_MINUTES = 30


class Question:
    """A fresh version of a kind, with what the student has done so far."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.version = kind.drill.draw(random.SystemRandom().random())
        self.typed = [""] * len(self.version.blanks)
        # Which items of the rubric the student has given themselves, once they have.
        self.ticks: list[bool] | None = None
        self.shows_solution = False
        # Only the first result of a question goes into the student's progress.
        self.is_recorded = False

    def judgements(self) -> list[Judgement]:
        return list(map(judge, self.version.blanks, self.typed))

    def outcomes(self) -> list[Outcome]:
        return [judgement.outcome for judgement in self.judgements()]

    @property
    def has_right_blanks(self) -> bool:
        return all(outcome is Outcome.RIGHT for outcome in self.outcomes())

    @property
    def awaits_ticks(self) -> bool:
        return bool(self.version.rubric) and self.ticks is None

    @property
    def blanks_earned(self) -> int:
        """A close answer earns its points, since a quiz gives no chance to add a digit."""
        return sum(outcome in (Outcome.RIGHT, Outcome.CLOSE) for outcome in self.outcomes())

    @property
    def points(self) -> int:
        return (self.blanks_earned + sum(self.ticks or ())) * self.version.points_per_step


class MockQuiz:
    """Questions for about half an hour, spread evenly over the topics of a track."""

    def __init__(self, kinds: Sequence[Kind], track: str) -> None:
        in_track = [kind for kind in kinds if kind.topic.is_in(track)]
        chosen = _filling_the_time([kind for kind in in_track if kind.topic.counts] or in_track)
        self.questions = [Question(kind) for kind in kinds if kind in chosen]
        self.minutes = sum(kind.drill.minutes for kind in chosen)
        self.track = track
        self.minutes_taken: int | None = None
        self._began = time.time()

    @property
    def minutes_used(self) -> int:
        return round((time.time() - self._began) / 60)

    @property
    def is_finished(self) -> bool:
        return self.minutes_taken is not None

    @property
    def possible(self) -> int:
        return POINTS * len(self.questions)

    def finish(self) -> None:
        self.minutes_taken = self.minutes_used
        for question in self.questions:
            question.shows_solution = True


def _filling_the_time(kinds: Sequence[Kind]) -> list[Kind]:
    by_topic: dict[str, list[Kind]] = {}
    for kind in random.sample(kinds, len(kinds)):
        by_topic.setdefault(kind.topic.name, []).append(kind)
    one_from_each_in_turn = [
        kind for row in zip_longest(*by_topic.values()) for kind in row if kind
    ]
    chosen, minutes = [], 0
    for kind in one_from_each_in_turn:
        if not minutes or minutes + kind.drill.minutes <= MOCK_MINUTES:
            chosen.append(kind)
            minutes += kind.drill.minutes
    return chosen
