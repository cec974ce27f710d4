"""What a results folder remembers of an otter assignment, beside its questions."""

from dataclasses import dataclass, field

# Scores are stored to five decimals, so three thirds must still reach a threshold of one point.
_ROUNDING = 1e-4


@dataclass(frozen=True)
class OtterFacts:
    # A digest of each test file, by its question.
    test_digests: dict[str, str]
    # Otter's settings that scale the total of the tests.
    points_possible: float | None
    score_threshold: float | None
    # The environment that `--python` named, if it did.
    python: str = ""
    # The written questions whose points TAs give.
    without_points: list[str] = field(default_factory=list)
    # The requirements that could not be installed.
    not_installed: list[str] = field(default_factory=list)
    # Why the master's own solutions fail, by question. None if there is no master.
    failing_solutions: dict[str, str] | None = None

    def scaled(self, earned: float, possible: float) -> float:
        """Turn the sum of the tests' scores into otter's total."""
        if not possible:
            return earned
        if self.score_threshold is not None:
            has_passed = earned + _ROUNDING >= self.score_threshold * possible
            return (self.points_possible or possible) if has_passed else 0
        if self.points_possible is not None:
            return earned / possible * self.points_possible
        return earned
