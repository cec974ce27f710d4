"""Choose the written answers that TAs mark by hand. The rest earn completion credit."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from autograder.course.settings.config import Course, question_ids
from autograder.course.settings.toml_file import CourseFile
from course_utils.notebook_file.manifest import Outline


class _Place(NamedTuple):
    notebook: str
    question: str


def counted_notebooks(course: Course) -> dict[str, list[str]]:
    """Give the notebooks that count in each track. A course without tracks has one, "all"."""
    tracks = course.tracks or {"all": [listed.name for listed in course.entries]}
    return {
        track: [name for name in notebooks if name not in course.uncounted]
        for track, notebooks in tracks.items()
    }


def marked_by_hand(course: Course, outlines: Sequence[Outline]) -> dict[str, list[tuple[str, str]]]:
    """Give each track's answers to mark, as (notebook, question), in the order of the work."""
    tracks = counted_notebooks(course)
    by_hand = 0 if course.marking.completion else course.marking.by_hand
    written = {
        _Place(outline.name, question.id): question
        for outline in outlines
        for question in outline.questions
        if question.kind == "written"
    }
    if isinstance(by_hand, int):
        # A void question keeps its place in the draw, so voiding it draws no other.
        pool = [place for place, question in written.items() if question.use != "practice"]
        chosen = _draw(_in_order_of_drawing(pool, course.seed), tracks, by_hand)
    else:
        if by_hand:
            _require_markable(course, outlines, by_hand)
        wanted = [place for place in written if by_hand is None or place.question in by_hand]
        chosen = {
            track: [place for place in wanted if place.notebook in notebooks]
            for track, notebooks in tracks.items()
        }
    counted = [(place.notebook, place.question) for place in written if written[place].counts]
    return {track: [place for place in counted if place in chosen[track]] for track in tracks}


def _in_order_of_drawing(pool: Sequence[_Place], seed: int) -> list[_Place]:
    """Take one question of each problem, then a second of each, and so on.

    Each problem and each question has a lottery ticket that depends only on its name and the seed.
    So a question that leaves gives its turn to the next of its problem, and the others keep theirs.
    """

    def ticket(*names: str) -> bytes:
        return hashlib.sha256(repr((seed, *names)).encode()).digest()

    def turn(place: _Place) -> tuple[int, bytes]:
        rivals = [other for other in pool if other.notebook == place.notebook]
        rivals_ahead = sum(ticket(*rival) < ticket(*place) for rival in rivals)
        return rivals_ahead, ticket(place.notebook)

    return sorted(pool, key=turn)


def _draw(
    order: Sequence[_Place], tracks: dict[str, list[str]], most: int
) -> dict[str, list[_Place]]:
    """Draw for the shortest track first. What it passes over, a longer one does too."""
    drawn = {}
    passed_over: set[_Place] = set()
    for track in sorted(tracks, key=lambda track: len(tracks[track])):
        candidates = [
            place for place in order if place.notebook in tracks[track] and place not in passed_over
        ]
        drawn[track] = candidates[:most]
        passed_over.update(candidates[most:])
    return drawn


def _require_markable(course: Course, outlines: Sequence[Outline], ids: Sequence[str]) -> None:
    listed_by_name = {listed.name: listed for listed in course.entries}
    for outline in outlines:
        listed = listed_by_name[outline.name]
        kinds = {question.id: question.kind for question in outline.questions}
        for id_ in sorted(set(ids).intersection(question_ids(listed.folder))):
            if id_ not in kinds:
                fault = "is off, or left out of this edition"
            elif kinds[id_] != "written":
                fault = "is not a written question"
            elif not listed.counts:
                fault = f"is in {listed.folder.name}, which counts in no total"
            else:
                continue
            message = f"{id_} {fault}. Take it out of `by_hand`."
            raise CourseFile(course.folder).error(("marking", "by_hand"), message)
