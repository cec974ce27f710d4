"""Compare the name on an upload with the name on a roster."""

import re
from collections.abc import Sequence

from autograder.records.people import Enrolled
from autograder.records.uploads import Member
from autograder.text import normalized

_GROUP = "(group|groupe|gruppe|gruppo|grupo|groep|team|equipe|equipo)"
# An LMS may drop a name's spaces, and "White, Amy" must not become a team.
_GROUP_NAME = re.compile(rf"^{_GROUP}|{_GROUP}(\d+|$)|group")


def _words(name: str) -> list[str]:
    return [normalized(word) for word in name.replace(",", " ").split()]


def name_forms(name: str) -> set[str]:
    """Spell a name in each order of its words, run together as in a file's name."""
    words = _words(name)
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))} - {""}


def same_name(uploaded: str, listed: str) -> bool:
    """Tell whether two names can be one person's. An upload may put a group's name first."""
    return not (uploaded and listed) or normalized(uploaded).endswith(tuple(name_forms(listed)))


def is_named(member: Member, student: Enrolled) -> bool:
    """Tell whether an upload bears this student's name, or their alias, as "Participant 31" is."""
    is_alias = normalized(member.name + member.id) in map(normalized, student.all_ids)
    return is_alias or same_name(member.name, student.name)


def group_key(name: str) -> tuple[str, ...]:
    """Make a group's name comparable. "Group 1-1" and "Group 11" are two groups."""
    return (normalized(name), *re.findall(r"\d+", name))


def sounds_like_a_group(name: str) -> bool:
    has_the_word = any(re.fullmatch(_GROUP, word) for word in _words(name))
    return has_the_word or bool(_GROUP_NAME.search(normalized(name)))


def may_name_a_group(uploaded: str, listed: str, absent_names: Sequence[str]) -> bool:
    """Tell whether an upload may bear a group's name, and not that of the student listed."""
    uploaded = normalized(uploaded)
    if not uploaded or not listed:
        return sounds_like_a_group(uploaded)
    if uploaded in name_forms(listed):
        return False
    # A nickname, a middle name or a new family name leaves the other end of the name as it is.
    listed_parts = sorted(_parts(listed), key=len, reverse=True)
    any_part = "|".join(listed_parts)
    rest = re.sub(f"^({any_part})+|({any_part})+$", "", uploaded)
    if sounds_like_a_group(rest) or re.search(r"\d", rest):
        return True
    if rest == uploaded:
        # The same name in another script shares no letters with it.
        return _is_latin(uploaded) == _is_latin(listed)
    # A pair may be named after both, as in "Quill and Reed".
    partner = re.sub("^and|and$", "", rest)
    has_one_part = uploaded.replace(rest, "") in listed_parts
    return has_one_part and any({rest, partner} & _parts(name) for name in absent_names)


def _is_latin(name: str) -> bool:
    return bool(re.search("[a-z]", normalized(name)))


def _parts(name: str) -> set[str]:
    """Split a name into words and halves of double names. Initials would match too much."""
    return {word for word in _words(name.replace("-", " ")) if len(word) > 1}
