"""Score each pair of answers by the runs of tokens that they share with few others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, combinations

from autograder.reports.similarity.tokens import Tokens, code_tokens, word_tokens

Pair = tuple[str, str]
# A run that more students than this share, or a twentieth of a large class, counts for nothing.
_MOST_SHARERS = 6


@dataclass(frozen=True)
class Measure:
    tokens: Callable[[str], Tokens]
    run_length: int
    # What any two answers may share for free, since short right answers are naturally the same.
    allowance: int

    def runs(self, tokens: Tokens) -> list[int]:
        """Give a hash of the run that starts at each token."""
        shifted = (tokens.texts[start:] for start in range(self.run_length))
        return list(map(hash, zip(*shifted, strict=False)))


CODE = Measure(code_tokens, run_length=12, allowance=25)
WORDS = Measure(word_tokens, run_length=6, allowance=12)


class Comparison:
    """Compares a class's answers to one question. `given` is text that everyone was handed."""

    def __init__(self, answers: Mapping[str, str], given: str, measure: Measure) -> None:
        self._answers, self._measure = answers, measure
        runs = {name: set(measure.runs(measure.tokens(text))) for name, text in answers.items()}
        counts = Counter(chain.from_iterable(runs.values()))
        most = max(_MOST_SHARERS, len(answers) // 20)
        telling = {run for run, count in counts.items() if 2 <= count <= most}
        telling.difference_update(measure.runs(measure.tokens(given)))
        self._sharers: dict[int, list[str]] = defaultdict(list)
        for student in sorted(runs):
            for run in runs[student] & telling:
                self._sharers[run].append(student)

    def scores(self) -> dict[Pair, float]:
        """Count the shared runs. One that more students share counts for less."""
        by_group: dict[tuple[str, ...], float] = defaultdict(float)
        for students in self._sharers.values():
            by_group[tuple(students)] += 1 / (len(students) - 1)
        student_totals: dict[str, float] = defaultdict(float)
        for group, weight in by_group.items():
            for student in group:
                student_totals[student] += weight
        totals: dict[Pair, float] = defaultdict(float)
        allowance = self._measure.allowance
        for group, weight in by_group.items():
            # No pair can score more than either of its students does with everyone together.
            suspects = [student for student in group if student_totals[student] > allowance]
            for pair in combinations(suspects, 2):
                totals[pair] += weight
        return {pair: total - allowance for pair, total in totals.items() if total > allowance}

    def passages(self, student: str, other: str) -> Iterator[tuple[str, bool]]:
        """Cut a student's answer into pieces, and say of each whether the other shares it."""
        text, length = self._answers[student], self._measure.run_length
        tokens = self._measure.tokens(text)
        spans: list[list[int]] = []
        for place, run in enumerate(self._measure.runs(tokens)):
            if other in self._sharers.get(run, ()):
                start, end = tokens.places[place].start(), tokens.places[place + length - 1].end()
                if spans and start <= spans[-1][1]:
                    spans[-1][1] = end
                else:
                    spans.append([start, end])
        done = 0
        for start, end in spans:
            yield text[done:start], False
            yield text[start:end], True
            done = end
        yield text[done:], False
