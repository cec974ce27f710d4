"""File work that comes without its usual name, such as an emailed notebook, under its student."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.errors import suggestion
from autograder.gradebook.marks.people import people_with_doubts
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.history import stamp_of
from autograder.gradebook.store.renaming import twin_of
from autograder.gradebook.store.settlements import Topic, version_of
from autograder.grading.changes import content_digest_of
from autograder.grading.digests import upload_digest
from autograder.intake.grouping import PLAIN, plain_upload
from autograder.records.people import Enrolled
from autograder.records.uploads import Origin, Upload
from autograder.roster.matching import people_of
from course_utils.errors import UserError


def keys_by_id(origins: Mapping[str, Origin], roster: Sequence[Enrolled]) -> dict[str, str]:
    """Give the key of each upload under its authors' ids, and under that key if nobody has it."""
    keys = {key: key for key in origins}
    for person in people_of(origins, roster):
        student = person.enrolled.id
        if person.upload:
            keys[student] = person.upload
        elif student in origins:
            # An LMS's number for one student may be the roster's id for another.
            keys[student] = f"{student} (added)"
    return keys


def as_work_of(
    student: str, upload: Upload, stored: Mapping[str, Origin], roster: Sequence[Enrolled]
) -> Upload:
    """Name one student's loose files after the student whom `--student` gives."""
    known = {row.id: row.id for row in roster} | keys_by_id(stored, roster)
    if student == upload.student:
        return upload
    if student not in known:
        advice = suggestion(student, known)
        raise UserError(f"Nobody in this class has the id {student!r}. {advice}")
    if known.get(upload.student, known[student]) != known[student]:
        raise UserError(f"This work is named after {upload.student}, and not {student}. Rename it.")
    return plain_upload(student, upload.files)


def joined_to_known_uploads(
    uploads: Sequence[Upload], stored: Mapping[str, Origin], roster: Sequence[Enrolled]
) -> list[Upload]:
    """Give a folder its student's key, and keep what an LMS said of them, such as lateness."""
    joined = {upload.student: upload for upload in uploads if upload.origin.system != PLAIN}
    known = {**stored, **{key: upload.origin for key, upload in joined.items()}}
    added = [upload for upload in uploads if upload.origin.system == PLAIN]
    keys = keys_by_id(known, roster) if added else {}
    for upload in added:
        key = keys.get(upload.student, upload.student)
        files = joined[key].files if key in joined else []
        joined[key] = Upload(key, [*files, *upload.files], known.get(key, upload.origin))
    return sorted(joined.values(), key=lambda upload: upload.student)


def still_counting(
    gradebook: Gradebook, uploads: Sequence[Upload], are_by_hand: bool
) -> list[Upload]:
    """Leave out each upload that a TA has replaced by hand, when its download is graded again.

    If these `are_by_hand` themselves, note what they replace. The caller commits.
    """
    stored, counting = gradebook.uploads(), []
    for upload in uploads:
        key = upload.student
        history = gradebook.history(key)
        if are_by_hand and key in stored:
            history.replaced_by_hand.append(gradebook.work_version(key, stored[key]))
            # An earlier release knew files only by this digest.
            history.replaced_by_hand += {g.upload_digest for g in gradebook.graded(key).values()}
            gradebook.set_history(key, history)
        elif history.replaced_by_hand and key in stored:
            version = version_of([content_digest_of(upload)], stamp_of(upload.origin))
            if (
                version in history.replaced_by_hand
                or upload_digest(upload) in history.replaced_by_hand
            ):
                continue
            gradebook.set_history(key, replace(history, replaced_by_hand=[]))
        counting.append(upload)
    return counting


def upload_assigned_to(student: str, gradebook: Gradebook) -> str:
    """Give the key of the upload that a TA has named this student as an author of, if any."""
    everyone = people_with_doubts(gradebook, "") if gradebook.homework_if_any() else []
    for person, doubts in everyone:
        if person.enrolled.id == student and any(
            d.topic is Topic.OWNER and d.choice for d in doubts
        ):
            return person.upload
    return ""


def with_known_names(uploads: Sequence[Upload], stored: Mapping[str, Origin]) -> list[Upload]:
    """Let an anonymous upload keep the name that an earlier download gave it."""
    named = {key: origin for key, origin in stored.items() if not origin.is_anonymous}
    found = []
    for upload in uploads:
        key = twin_of(upload.origin, named) if upload.origin.is_anonymous else None
        found.append(Upload(key, upload.files, named[key]) if key else upload)
    return found
