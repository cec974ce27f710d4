"""Recognise an upload that comes back under another key, so that its marks can follow it."""

import unicodedata
from collections.abc import Mapping, Sequence

from autograder.gradebook.store.gradebook import Gradebook
from autograder.lms import canvas, gradescope
from autograder.records.uploads import Origin, Upload


def twin_of(origin: Origin, candidates: Mapping[str, Origin]) -> str | None:
    """Find the key of the one candidate that is the same hand-in, as another download names it."""
    twins = [key for key, candidate in candidates.items() if _are_twins(origin, candidate)]
    return twins[0] if len(twins) == 1 else None


def _are_twins(one: Origin, other: Origin) -> bool:
    if _share_a_gradescope_member(one, other):
        return one.time == other.time
    if set(one.file_numbers).isdisjoint(other.file_numbers):
        return False
    # A group's upload bears the group's name, and the id of any one member.
    name = one.members[0].name
    return one.is_anonymous != other.is_anonymous or (bool(name) and name == other.members[0].name)


def _share_a_gradescope_member(one: Origin, other: Origin) -> bool:
    if not one.system == other.system == gradescope.NAME:
        return False
    ones, others = ({m.email or m.id for m in origin.members} for origin in (one, other))
    return bool(ones & others)


def retire_absent(gradebook: Gradebook, present: Sequence[Upload], every: bool) -> list[str]:
    """Drop stored uploads that are present under a new key, or `every` one that is not present.

    Returns the keys of those that are not present under any key.
    """
    origins = {upload.student: upload.origin for upload in present}
    misread = {key: upload.student for upload in present for key in _misreadings(upload)}
    gone = []
    for key, absent in gradebook.uploads().items():
        if key in origins:
            continue
        regrouped = (new for new in origins if _share_a_gradescope_member(origins[new], absent))
        successor = twin_of(absent, origins) or next(regrouped, None) or misread.get(key)
        if successor or every:
            gradebook.retire(key, successor)
        if not successor:
            gone.append(key)
    if every:
        gradebook.set_awaited({})
    return gone


def still_awaited(gradebook: Gradebook) -> dict[str, Origin]:
    """Give the uploads that another TA has marked, and that no download has brought here yet."""
    awaited = gradebook.awaited()
    here = gradebook.uploads() if awaited else {}
    return {key: own for key, own in awaited.items() if key not in here and not twin_of(own, here)}


def _misreadings(upload: Upload) -> set[str]:
    """List the keys that another system, or an earlier release, may have given this upload."""
    key = upload.student
    keys = {unicodedata.normalize(form, key) for form in ("NFC", "NFD")}
    # A name in a macOS zip, read as if it were not UTF-8.
    keys.add(key.encode("utf-8").decode("cp437"))
    if upload.origin.system == canvas.NAME:
        # A file's name that was not recognised as Canvas's.
        keys |= {file.name.rpartition(".")[0] for file in upload.files}
    return keys
