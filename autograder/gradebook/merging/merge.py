"""Bring another copy of a gradebook into this one: its decisions, and any newer uploads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.marks.lateness import note_timed_work
from autograder.gradebook.merging.marks_file import Marks, is_marks_file, marks_of, read_marks
from autograder.gradebook.merging.rubric_identity import with_ids_from
from autograder.gradebook.merging.same_homework import changed_settings, why_another_course
from autograder.gradebook.store.database import open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.renaming import twin_of
from autograder.records.uploads import Origin
from course_utils.errors import UserError


@dataclass(frozen=True)
class OtherCopy:
    """What another TA sent."""

    path: Path
    marks: Marks
    # None for a file of marks, which holds none of the students' work.
    gradebook: Gradebook | None


@dataclass
class Merged:
    """What merging one copy did."""

    new_decisions: int
    # The settings in which the other copy differs. This copy's settings stay in force.
    differences: list[str]
    uploads_taken: list[str] = field(default_factory=list)
    # Uploads that a TA dropped from this copy, and that have not changed since.
    uploads_left: list[str] = field(default_factory=list)
    # Uploads of which the copies hold different versions, with nothing to say which is newer.
    undecided: list[str] = field(default_factory=list)
    # Uploads that the other copy has, or has in a newer version, but that its file cannot bring.
    lacking: list[str] = field(default_factory=list)


@contextmanager
def open_other_copy(path: Path) -> Iterator[OtherCopy]:
    """Open a file of marks, a gradebook or a results folder, and refuse it if it is damaged."""
    if is_marks_file(path):
        yield OtherCopy(path, read_marks(path), None)
        return
    with open_gradebook(path, as_copy=True) as gradebook:
        gradebook.require_sound()
        marks = marks_of(gradebook)
        marks.require_readable()
        yield OtherCopy(path, marks, gradebook)


def merge_all(gradebook: Gradebook, others: list[OtherCopy]) -> dict[Path, Merged]:
    """Merge all of the other copies, or none."""
    with gradebook.transaction():
        merged = {other.path: _merge(gradebook, other) for other in others}
        note_timed_work(gradebook)
    return merged


def _merge(gradebook: Gradebook, other: OtherCopy) -> Merged:
    _require_mergeable(gradebook, other)
    marks, homework = other.marks, gradebook.homework()
    ours, theirs = gradebook.uploads(), marks.uploads
    only_ours = {key: origin for key, origin in ours.items() if key not in theirs}
    twins = {key: twin_of(theirs[key], only_ours) for key in theirs if key not in ours}
    if ours.keys().isdisjoint(theirs) and not any(twins.values()):
        raise UserError(
            f"Nothing was merged: {other.path} is from another class, with no upload in common. "
            "To join two sections, grade both downloads into one folder, then merge."
        )
    merged = Merged(
        gradebook.decisions.take_in(marks.log), changed_settings(homework, marks.homework)
    )
    facts = gradebook.facts
    facts.homework.set(with_ids_from(homework, marks.homework, other_is_older=False))
    facts.disputed_settings.set(sorted({*facts.disputed_settings.get(), *merged.differences}))
    gradebook.rosters.learn_from(marks.roster)
    gradebook.upload_log.add_timed_work(marks.timed_work)
    for key, origin in theirs.items():
        twin = twins.get(key)
        if not twin:
            _merge_upload(gradebook, other, key, key in ours, merged)
        elif other.gradebook and (
            ours[twin].is_anonymous or len(origin.members) > len(ours[twin].members)
        ):
            # The other copy names a student whom this one does not, so its key is the better one.
            _take_upload(gradebook, other.gradebook, key, origin)
            gradebook.upload_log.set_history(key, marks.histories[key])
            gradebook.upload_log.retire(twin, successor=key)
            merged.uploads_taken.append(key)
        else:
            gradebook.decisions.carry_over(key, twin)
            history = gradebook.upload_log.history(twin)
            history.learn_from(marks.histories[key])
            gradebook.upload_log.set_history(twin, history)
    return merged


def _require_mergeable(gradebook: Gradebook, other: OtherCopy) -> None:
    reason = why_another_course(gradebook.homework(), other.marks.homework)
    if reason:
        raise UserError(
            f"Nothing was merged: {other.path} is from another homework, since {reason}. If it is "
            "the same homework, grade both copies with one course first."
        )
    if gradebook.upload_log.pending() or other.marks.is_half_graded:
        where = other.path if other.marks.is_half_graded else "this copy"
        raise UserError(
            f"Nothing was merged: a run of `statml grade` on {where} was interrupted. Run it "
            "again first."
        )


def _merge_upload(
    gradebook: Gradebook, other: OtherCopy, key: str, is_here: bool, merged: Merged
) -> None:
    """Take the other copy's version of an upload if it is the newer one."""
    origin, their_history = other.marks.uploads[key], other.marks.histories[key]
    history = gradebook.upload_log.history(key)
    ours, theirs = history.in_use, their_history.in_use
    history.learn_from(their_history)
    theirs_may_be_newer = ours != theirs and theirs in history.latest
    ours_may_be_newer = is_here and ours in history.latest
    is_wanted = not ours or (theirs_may_be_newer and not ours_may_be_newer)
    if is_wanted and other.gradebook:
        _take_upload(gradebook, other.gradebook, key, origin)
        history.in_use = theirs
        merged.uploads_taken.append(key)
    elif is_wanted:
        # An upload that is here is held back by its history, which now knows of a newer one.
        merged.lacking.append(key)
        if not is_here:
            gradebook.upload_log.add_awaited(key, origin)
    elif not is_here:
        merged.uploads_left.append(key)
    elif ours != theirs and history.is_in_doubt:
        merged.undecided.append(key)
    if is_here and ours == theirs and other.gradebook:
        # The other copy may have seen an upload in between, which a TA then chose to keep.
        gradebook.copies.keep_as_earlier(other.gradebook.copies, key, key)
    gradebook.upload_log.set_history(key, history)


def _take_upload(gradebook: Gradebook, source: Gradebook, key: str, origin: Origin) -> None:
    """Replace a student's upload, answers and autograded marks with another gradebook's."""
    gradebook.copies.take_from(source.copies, key)
    gradebook.texts.set_other_files(key, source.texts.other_files(key))
    gradebook.upload_log.add(key, origin)
