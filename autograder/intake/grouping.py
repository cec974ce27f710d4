"""Step 3 of intake: group a download's files into one upload for each student."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from autograder.intake.layout import UPLOAD_SUFFIX, Layout, recognise_layout, without_suffix
from autograder.intake.listing import Listing
from autograder.records.uploads import NO_LMS, Entries, Member, Origin, Upload
from course_utils.engine.upload import file_types, limits
from course_utils.engine.upload.files import File
from course_utils.errors import UserError
from course_utils.notebook_file.manifest import HAND_IN_FILE
from course_utils.text import printable

# What students add to a name to get a file past an upload form.
_ADDED_SUFFIX = re.compile(r"(?<=.)(\.json|\.txt|(\.tar)?\.(xz|bz2|gz|zst)|\.zip\b.*)$", re.I)


@dataclass(frozen=True)
class Download:
    uploads: list[Upload]
    # Loose files that belong to no student.
    ignored: list[str]


def group_by_student(layout: Layout) -> Download:
    listing, system = layout.listing, layout.system
    if layout.single_student:
        files = [file for entry in listing.entries.values() for file in entry] or listing.files
        return Download([plain_upload(layout.single_student, files)], [])
    other_names = [name for name in listing.entries if name not in layout.system_entries]
    by_student, ignored = _by_name(listing, other_names)
    downloads = [student for student, files in by_student.items() if _is_zipped_download(files)]
    if system:
        # The download itself is often left where it was unzipped.
        for student in downloads:
            ignored.append(f"{by_student.pop(student)[0].name} (a download of several students)")
    elif downloads and len(downloads) == len(by_student):
        names = ", ".join(files[0].name for files in by_student.values())
        raise UserError(
            f"{printable(listing.name)} holds a download of several students: {names}. "
            "Grade that zip itself, after taking it out of any zip around it."
        )
    from_lms = system.read_uploads(layout.system_entries) if system else []
    # A folder that a TA adds under a student's id joins that student's upload.
    uploads = [
        replace(upload, files=upload.files + by_student.pop(upload.student, []))
        for upload in _of_this_homework(from_lms, layout)
    ]
    uploads += [plain_upload(student, files) for student, files in by_student.items()]
    return Download(sorted(uploads, key=lambda upload: upload.student), ignored)


def _of_this_homework(uploads: list[Upload], layout: Layout) -> list[Upload]:
    """Of several assignments, take the one whose files bear the names of the course's notebooks."""
    assignments = {upload.assignment for upload in uploads}
    if len(assignments) < 2:
        return uploads
    ours = _assignments_with(layout.notebook_names, uploads)
    ours = ours or _assignments_with([without_suffix(HAND_IN_FILE)], uploads)
    if len(ours) != 1:
        raise UserError(
            f"{printable(layout.listing.name)} holds several assignments: "
            f"{printable(', '.join(sorted(assignments)))}. Copy this homework's uploads into a "
            "folder of their own, and grade that."
        )
    return [upload for upload in uploads if upload.assignment in ours]


def _assignments_with(stems: Sequence[str], uploads: Sequence[Upload]) -> set[str]:
    """Find the assignments that have a file with one of these names, whatever its suffix."""
    return {
        upload.assignment
        for upload in uploads
        if any(without_suffix(file.parts[-1]) in stems for file in upload.files)
    }


def plain_upload(student: str, files: list[File]) -> Upload:
    return Upload(student, files, Origin(NO_LMS, (Member(student),)))


def _by_name(listing: Listing, names: Sequence[str]) -> tuple[Entries, list[str]]:
    """Take each folder, archive or notebook as a student's. Also name the other files."""
    by_student: Entries = defaultdict(list)
    ignored = []
    for name in names:
        files = listing.entries[name]
        if listing.is_folder(name):
            by_student[printable(name)] += files
        elif UPLOAD_SUFFIX.search(name):
            by_student[without_suffix(name)] += files
        elif file_types.is_upload(files[0]):
            by_student[printable(_ADDED_SUFFIX.sub("", name))] += files
        else:
            ignored.append(printable(name))
    return by_student, ignored


def _is_zipped_download(files: Sequence[File]) -> bool:
    """Tell whether what would pass for one student's zip is an LMS's zip of several students."""
    if len(files) != 1:
        return False
    with file_types.files_inside(files[0]) as inside, suppress(UserError):
        # The zip may be a student's, so an LMS's module may read only the start of each file.
        starts = [replace(file, size=min(file.size, limits.MEGABYTE)) for file in inside]
        layout = recognise_layout(Listing(files[0].name, starts), notebook_names=[])
        if layout.system:
            uploads = layout.system.read_uploads(layout.system_entries)
            return len({upload.origin.members[0].name or upload.student for upload in uploads}) > 1
    return False
