"""File each upload under its student's key, even if it comes by another route, as by email."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.errors import suggestion
from autograder.gradebook.marks.doubts.doubt import Topic
from autograder.gradebook.marks.people import people_with_doubts
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.history import stamp_of
from autograder.gradebook.store.renaming import twin_of
from autograder.gradebook.store.settlements import version_of
from autograder.grading.digests import upload_digests
from autograder.intake.grouping import plain_upload
from autograder.intake.layout import Layout
from autograder.records.people import Enrolled
from autograder.records.uploads import NO_LMS, Origin, Upload
from autograder.roster.matching import people_of
from course_utils.errors import UserError


@dataclass(frozen=True)
class FiledUploads:
    """A download's uploads, under the keys that the gradebook knows them by."""

    uploads: list[Upload]
    # The key of the upload that `--student` names, if it is given.
    asked_for: str
    # Set for one student's files, and for folders that stand in for an LMS's uploads.
    are_added_by_hand: bool


def file_uploads(
    download: Sequence[Upload],
    layout: Layout,
    student: str | None,
    gradebook: Gradebook,
    roster: Sequence[Enrolled],
) -> FiledUploads:
    """Give each upload its key. `student` is the id that `--student` gives."""
    stored = gradebook.uploads()
    if student and layout.single_student:
        upload = _as_work_of(student, download[0], gradebook, roster)
        return FiledUploads([upload], upload.student, are_added_by_hand=True)
    uploads = _joined_to_known_uploads(_with_known_names(download, stored), stored, roster)
    asked_for = ""
    if student:
        origins = {upload.student: upload.origin for upload in uploads}
        keys = {name: key for name, key in _keys_by_id(origins, roster).items() if key in origins}
        asked_for = _key_of(student, keys | _keys_given_by_tas(gradebook), "No upload here is from")
    stand_in = not layout.system and any(upload.origin.system != NO_LMS for upload in uploads)
    return FiledUploads(uploads, asked_for, are_added_by_hand=stand_in)


def _as_work_of(
    student: str, upload: Upload, gradebook: Gradebook, roster: Sequence[Enrolled]
) -> Upload:
    """File one student's loose files under the student whom `--student` names."""
    stored, given_by_tas = gradebook.uploads(), _keys_given_by_tas(gradebook)
    if student == upload.student and student not in given_by_tas:
        return _joined_to_known_uploads(_with_known_names([upload], stored), stored, roster)[0]
    keys = {row.id: row.id for row in roster} | _keys_by_id(stored, roster) | given_by_tas
    key = _key_of(student, keys, "Nobody in this class has the id")
    if keys.get(upload.student, key) != key:
        raise UserError(f"This work is named after {upload.student}, and not {student}. Rename it.")
    return Upload(key, upload.files, stored.get(key) or plain_upload(student, upload.files).origin)


def _key_of(student: str, keys: Mapping[str, str], complaint: str) -> str:
    if student not in keys:
        raise UserError(f"{complaint} {student!r}. {suggestion(student, keys)}")
    return keys[student]


def _keys_by_id(origins: Mapping[str, Origin], roster: Sequence[Enrolled]) -> dict[str, str]:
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


def _keys_given_by_tas(gradebook: Gradebook) -> dict[str, str]:
    """Give the key of each upload whose authors a TA has named, under those authors' ids."""
    everyone = people_with_doubts(gradebook, "") if gradebook.facts.homework.get() else []
    return {
        person.enrolled.id: person.upload
        for person, doubts in everyone
        if any(doubt.topic is Topic.OWNER and doubt.choice for doubt in doubts)
    }


def _with_known_names(uploads: Sequence[Upload], stored: Mapping[str, Origin]) -> list[Upload]:
    """Let an anonymous upload keep the name that an earlier download gave it."""
    named = {key: origin for key, origin in stored.items() if not origin.is_anonymous}
    renamed = []
    for upload in uploads:
        key = twin_of(upload.origin, named) if upload.origin.is_anonymous else None
        renamed.append(Upload(key, upload.files, named[key]) if key else upload)
    return renamed


def _joined_to_known_uploads(
    uploads: Sequence[Upload], stored: Mapping[str, Origin], roster: Sequence[Enrolled]
) -> list[Upload]:
    """Give a folder its student's key, and keep what an LMS said of them, such as lateness."""
    joined = {upload.student: upload for upload in uploads if upload.origin.system != NO_LMS}
    origins = {**stored, **{key: upload.origin for key, upload in joined.items()}}
    folders = [upload for upload in uploads if upload.origin.system == NO_LMS]
    keys = _keys_by_id(origins, roster) if folders else {}
    for folder in folders:
        key = keys.get(folder.student, folder.student)
        files = joined[key].files if key in joined else []
        joined[key] = Upload(key, [*files, *folder.files], origins.get(key, folder.origin))
    return sorted(joined.values(), key=lambda upload: upload.student)


def still_counting(gradebook: Gradebook, filed: FiledUploads) -> list[Upload]:
    """Leave out each upload that a TA has replaced by hand, when its download is graded again."""
    if filed.are_added_by_hand:
        _remember_what_is_replaced(gradebook, filed.uploads)
        return filed.uploads
    stored, counting = gradebook.uploads(), []
    for upload in filed.uploads:
        history = gradebook.upload_log.recorded_history(upload.student)
        if history.replaced_by_hand and upload.student in stored:
            digests = upload_digests(upload)
            version = version_of([digests.of_content], stamp_of(upload.origin))
            if not {version, digests.with_names}.isdisjoint(history.replaced_by_hand):
                continue
            gradebook.upload_log.set_history(upload.student, replace(history, replaced_by_hand=[]))
        counting.append(upload)
    return counting


def _remember_what_is_replaced(gradebook: Gradebook, uploads: Sequence[Upload]) -> None:
    stored = gradebook.uploads()
    for key in stored.keys() & {upload.student for upload in uploads}:
        history = gradebook.upload_log.history(key)
        history.replaced_by_hand.append(gradebook.upload_log.work_version(key, stored[key]))
        # An earlier release knew files only by this digest.
        notebooks = gradebook.copies.graders_choices(key).values()
        history.replaced_by_hand += {notebook.upload_digest for notebook in notebooks}
        gradebook.upload_log.set_history(key, history)
