"""Bring another copy of a gradebook into this one: its decisions, and any newer uploads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.marks.lateness import note_timed_work
from autograder.gradebook.merging.marks_file import Marks, marks_of
from autograder.gradebook.merging.rubric_identity import with_ids_from
from autograder.gradebook.merging.same_homework import changed_settings, why_another_course
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.renaming import twin_of
from course_utils.errors import UserError


@dataclass
class Merged:
    new_decisions: int = 0
    uploads_taken: list[str] = field(default_factory=list)
    # Uploads that a TA dropped from this copy, and that have not changed since.
    uploads_left: list[str] = field(default_factory=list)
    # The settings in which the other copy differs. This copy's settings stay in force.
    differences: list[str] = field(default_factory=list)
    # Uploads of which the copies hold different versions, with nothing to say which is newer.
    undecided: list[str] = field(default_factory=list)
    # Uploads that the other copy has, or has in a newer version, but that its file cannot bring.
    lacking: list[str] = field(default_factory=list)


def merge_all(gradebook: Gradebook, others: Mapping[Path, Gradebook | Marks]) -> dict[Path, Merged]:
    """Merge all of the other copies, or none."""
    with gradebook.transaction():
        merged = {path: _merge(gradebook, other, path) for path, other in others.items()}
        note_timed_work(gradebook)
    return merged


def _merge(own: Gradebook, other: Gradebook | Marks, path: Path) -> Merged:
    marks = other if isinstance(other, Marks) else marks_of(other)
    if reason := why_another_course(own.homework(), marks.homework):
        raise UserError(
            f"Nothing was merged: {path} is from another homework, since {reason}. If it is the "
            "same homework, grade both copies with one course first."
        )
    if own.is_half_graded() or marks.is_half_graded:
        where = path if marks.is_half_graded else "this copy"
        raise UserError(
            f"Nothing was merged: a run of `statml grade` on {where} was interrupted. Run it "
            "again first."
        )
    ours, theirs = own.uploads(), marks.uploads
    only_ours = {key: origin for key, origin in ours.items() if key not in theirs}
    twins = {key: twin_of(theirs[key], only_ours) for key in theirs if key not in ours}
    if not ours.keys() & theirs.keys() and not any(twins.values()):
        raise UserError(
            f"Nothing was merged: {path} is from another class, with no upload in common. To "
            "join two sections, grade both downloads into one folder, then merge."
        )
    merged = Merged(own.decisions.take_in(marks.log))
    own.set_homework(with_ids_from(own.homework(), marks.homework, other_is_older=False))
    merged.differences = changed_settings(own.homework(), marks.homework)
    own.set_disputed_settings([*own.disputed_settings(), *merged.differences])
    own.rosters.learn_from(marks.roster)
    own.add_timed_work(marks.timed_work)
    for key, origin in theirs.items():
        if not (twin := twins.get(key)):
            _merge_upload(own, other, marks, key, key in ours, merged)
        elif isinstance(other, Gradebook) and (
            ours[twin].is_anonymous or len(origin.members) > len(ours[twin].members)
        ):
            # The other copy names a student whom this one does not.
            own.take_upload(other, key, origin)
            own.set_history(key, marks.histories[key])
            own.retire(twin, successor=key)
            merged.uploads_taken.append(key)
        else:
            own.decisions.carry_over(key, twin)
            history = own.history(twin)
            history.learn_from(marks.histories[key])
            own.set_history(twin, history)
    return merged


def _merge_upload(
    own: Gradebook, other: Gradebook | Marks, marks: Marks, key: str, is_here: bool, merged: Merged
) -> None:
    history, their_history = own.history(key), marks.histories[key]
    ours, theirs = history.in_use, their_history.in_use
    history.learn_from(their_history)
    may_be_newer = ours != theirs and theirs in history.latest
    is_wanted = not ours or (may_be_newer and not (is_here and ours in history.latest))
    if is_wanted and isinstance(other, Gradebook):
        own.take_upload(other, key, marks.uploads[key])
        history.in_use = theirs
        merged.uploads_taken.append(key)
    elif is_wanted:
        # An upload that is here is held back by its history, which now knows of a newer one.
        merged.lacking.append(key)
        if not is_here:
            own.set_awaited(own.awaited() | {key: marks.uploads[key]})
    elif not is_here:
        merged.uploads_left.append(key)
    elif ours != theirs and history.is_in_doubt:
        merged.undecided.append(key)
    if is_here and ours == theirs and isinstance(other, Gradebook):
        # The other copy may have seen an upload in between, which a TA then chose to keep.
        own.copies.keep_as_earlier(other.copies, key, key)
    own.set_history(key, history)
