"""File work that comes without its usual name, such as an emailed notebook, under its student."""

from collections.abc import Mapping, Sequence

from autograder.errors import UserError, suggestion
from autograder.gradebook.renaming import twin_of
from autograder.intake.grouping import PLAIN, plain_upload
from autograder.records.people import Enrolled
from autograder.records.uploads import Origin, Upload
from autograder.roster.matching import people_of


def keys_by_id(origins: Mapping[str, Origin], roster: Sequence[Enrolled]) -> dict[str, str]:
    """Give the key of each upload under that key itself, and under its authors' ids."""
    keys = {key: key for key in origins}
    for person in people_of(origins, roster):
        if person.upload:
            keys[person.enrolled.id] = person.upload
    return keys


def as_work_of(
    student: str, upload: Upload, stored: Mapping[str, Origin], roster: Sequence[Enrolled]
) -> Upload:
    """Name one student's loose files after the student whom `--student` gives."""
    known = {row.id: row.id for row in roster} | keys_by_id(stored, roster)
    if student == upload.student:
        return upload
    if student not in known:
        raise UserError(
            f"Nobody in this class has the id {student!r}. {suggestion(student, known)}"
        )
    if known.get(upload.student, known[student]) != known[student]:
        raise UserError(f"This work is named after {upload.student}, and not {student}. Rename it.")
    return plain_upload(known[student], upload.files)


def joined_to_lms_uploads(
    uploads: Sequence[Upload], stored: Mapping[str, Origin], roster: Sequence[Enrolled]
) -> list[Upload]:
    """Keep what an LMS said of a student, such as that they were late, when a folder comes."""
    joined = {upload.student: upload for upload in uploads if upload.origin.system != PLAIN}
    from_lms = {key: origin for key, origin in stored.items() if origin.system != PLAIN}
    from_lms |= {key: upload.origin for key, upload in joined.items()}
    added = [upload for upload in uploads if upload.origin.system == PLAIN]
    keys = keys_by_id(from_lms, roster) if added and from_lms else {}
    for upload in added:
        key = keys.get(upload.student, upload.student)
        files = joined[key].files if key in joined else []
        joined[key] = Upload(key, [*files, *upload.files], from_lms.get(key, upload.origin))
    return sorted(joined.values(), key=lambda upload: upload.student)


def with_known_names(uploads: Sequence[Upload], stored: Mapping[str, Origin]) -> list[Upload]:
    """Let an anonymous upload keep the name that an earlier download gave it."""
    named = {key: origin for key, origin in stored.items() if not origin.is_anonymous}
    found = []
    for upload in uploads:
        key = twin_of(upload.origin, named) if upload.origin.is_anonymous else None
        found.append(Upload(key, upload.files, named[key]) if key else upload)
    return found
