"""Recognise an upload that comes back under another key, so that its marks can follow it."""

import unicodedata
from collections.abc import Mapping, Sequence

from autograder import lms
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.uploads import Origin, Upload


def twin_of(origin: Origin, candidates: Mapping[str, Origin]) -> str | None:
    """Find the key of the one candidate that is the same hand-in, as another download names it."""
    twins = [key for key, candidate in candidates.items() if _are_twins(origin, candidate)]
    return twins[0] if len(twins) == 1 else None


def _are_twins(first: Origin, second: Origin) -> bool:
    if _share_a_member(first, second):
        return first.time == second.time
    if set(first.file_numbers).isdisjoint(second.file_numbers):
        return False
    if first.is_anonymous != second.is_anonymous:
        return True
    # A group's upload bears the group's name, and the id of any one member.
    name = first.members[0].name
    return bool(name) and name == second.members[0].name


def _share_a_member(first: Origin, second: Origin) -> bool:
    """Compare two uploads' authors, where the system lists every member of a group."""
    if first.system != second.system or not lms.system_of(first).lists_group_members:
        return False
    authors = {member.email or member.id for member in first.members}
    return any((member.email or member.id) in authors for member in second.members)


def retire_absent(
    gradebook: Gradebook, present: Sequence[Upload], forget_absent: bool
) -> list[str]:
    """Deal with the stored uploads whose keys a download lacks.

    One that the download has under a new key passes its marks to that key. The others stay in the
    class, unless `forget_absent` is set. Returns the keys of those others.
    """
    origins = {upload.student: upload.origin for upload in present}
    new_keys = {key: upload.student for upload in present for key in _former_keys(upload)}
    absent = []
    for key, origin in gradebook.uploads().items():
        if key in origins:
            continue
        regrouped = (new for new in origins if _share_a_member(origins[new], origin))
        successor = twin_of(origin, origins) or next(regrouped, None) or new_keys.get(key)
        if successor or forget_absent:
            gradebook.upload_log.retire(key, successor)
        if not successor:
            absent.append(key)
    if forget_absent:
        gradebook.upload_log.forget_awaited()
    return absent


def still_awaited(gradebook: Gradebook) -> dict[str, Origin]:
    """Give the uploads that another TA has marked, and that no download has brought here yet."""
    here = gradebook.uploads()
    return {
        key: origin
        for key, origin in gradebook.upload_log.awaited().items()
        if key not in here and not twin_of(origin, here)
    }


def _former_keys(upload: Upload) -> set[str]:
    """List the keys that another computer, or an earlier release, may have given this upload."""
    keys = {unicodedata.normalize(form, upload.student) for form in ("NFC", "NFD")}
    # A name in a macOS zip, read as if it were not UTF-8.
    keys.add(upload.student.encode("utf-8").decode("cp437"))
    return keys | lms.system_of(upload.origin).former_keys(upload)
