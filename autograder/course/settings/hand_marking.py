"""Choose the written answers that TAs mark by hand. The rest earn completion credit."""

import hashlib
from collections.abc import Sequence

from autograder.course.settings.config import Course
from autograder.course.settings.policies import question_ids
from autograder.course.settings.toml_file import Settings
from course_utils.notebook_file.manifest import Outline

# A notebook's name and a question's id.
Place = tuple[str, str]


def counted_notebooks(course: Course) -> dict[str, list[str]]:
    """Give the notebooks that count in each track. A course without tracks has one, "all"."""
    counted = [entry.name for entry in course.entries if entry.counts]
    tracks = course.tracks or {"all": counted}
    return {track: [name for name in own if name in counted] for track, own in tracks.items()}


def marked_by_hand(course: Course, outlines: Sequence[Outline]) -> dict[str, list[Place]]:
    """Give each track's answers to mark, in the order of the work."""
    tracks, by_hand = counted_notebooks(course), course.marking.by_hand
    written = {(o.name, q.id): q for o in outlines for q in o.questions if q.kind == "written"}
    if isinstance(by_hand, int):
        # A void question keeps its place in the draw, so voiding it draws no other.
        pool = [place for place, question in written.items() if question.use != "practice"]
        chosen = _draw(_in_order_of_drawing(pool, course.seed), tracks, by_hand)
    else:
        _require_markable(course, outlines, by_hand or ())
        listed = [(name, id_) for name, id_ in written if by_hand is None or id_ in by_hand]
        chosen = {track: [p for p in listed if p[0] in own] for track, own in tracks.items()}
    return {
        track: [place for place, question in written.items() if place in own and question.counts]
        for track, own in chosen.items()
    }


def _in_order_of_drawing(pool: Sequence[Place], seed: int) -> list[Place]:
    """Take one question of each problem, then a second of each, and so on.

    Each name's luck depends on the seed alone, so a question that leaves gives its turn to the
    next one of its problem, and the others keep theirs.
    """

    def luck(*names: str) -> bytes:
        return hashlib.sha256(repr((seed, *names)).encode()).digest()

    def turn(place: Place) -> tuple[int, bytes]:
        luckier = [other for other in pool if other[0] == place[0] and luck(*other) < luck(*place)]
        return len(luckier), luck(place[0])

    return sorted(pool, key=turn)


def _draw(
    order: Sequence[Place], tracks: dict[str, list[str]], most: int
) -> dict[str, list[Place]]:
    """Draw for the shortest track first. What it passes over, a longer one does too."""
    drawn = {}
    passed_over: set[Place] = set()
    for track in sorted(tracks, key=lambda track: len(tracks[track])):
        own = [place for place in order if place[0] in tracks[track] and place not in passed_over]
        drawn[track] = own[:most]
        passed_over.update(own[most:])
    return {track: drawn[track] for track in tracks}


def _require_markable(course: Course, outlines: Sequence[Outline], ids: Sequence[str]) -> None:
    kinds = {outline.name: {q.id: q.kind for q in outline.questions} for outline in outlines}
    for entry in (entry for entry in course.entries if ids and entry.name in kinds):
        for name in (name for name in question_ids(entry.folder) if name in ids):
            if name not in kinds[entry.name]:
                fault = "is off, or left out of this edition"
            elif kinds[entry.name][name] != "written":
                fault = "is not a written question"
            elif not entry.counts:
                fault = f"is in {entry.folder.name}, which counts in no total"
            else:
                continue
            problem = f"{name} {fault}. Take it out of `by_hand`."
            raise Settings(course.folder).error(("marking", "by_hand"), problem)
