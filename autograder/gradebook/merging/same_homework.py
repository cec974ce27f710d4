"""Tell whether two descriptions are of the same homework, perhaps edited, and how they differ."""

from autograder.records.homework import Homework


def why_another_course(graded: Homework, other: Homework) -> str:
    """Say why `other` is another course. An edit, or a copy with the same seed, gives no reason."""
    lost = graded.notebooks.keys() - other.notebooks.keys()
    gained = other.notebooks.keys() - graded.notebooks.keys()
    if lost and gained:
        return f"it has {', '.join(sorted(gained))} in place of {', '.join(sorted(lost))}"
    if graded.source and other.source and graded.source.folder == other.source.folder:
        return ""
    if graded.otter and other.otter:
        return _why_another_assignment(graded, other)
    if graded.title != other.title:
        return f"its title is {other.title!r}, not {graded.title!r}"
    if graded.source and other.source and graded.source.seed != other.source.seed:
        return f"its seed is not that of {graded.source.folder or 'the shipped course'}"
    # Without a seed to go by, only a small change passes for an edit.
    if not graded.source and (lost or gained):
        return "it has another list of problems"
    if not graded.source and graded.deadline and not other.deadline:
        return "it has no deadline"
    return ""


def _why_another_assignment(graded: Homework, other: Homework) -> str:
    """A corrected zip may have any name, and two homeworks' zips may share otter's default."""
    assert graded.otter and other.otter
    ours, theirs = (set(each.test_digests.values()) for each in (graded.otter, other.otter))
    has_same_name = graded.title == other.title != "autograder"
    if has_same_name or 2 * len(ours & theirs) >= len(ours):
        return ""
    return "most of its tests are different"


def changed_settings(graded: Homework, other: Homework) -> list[str]:
    """Name the settings that differ, of those that can move a total."""
    pairs: dict[str, tuple[object, object]] = {
        "list of problems": (graded.notebooks.keys(), other.notebooks.keys()),
        "set of tracks": (graded.tracks, other.tracks),
        "deadline": (graded.deadline, other.deadline),
    }
    for name in graded.policies | other.policies:
        pairs[name] = (graded.policies.get(name), other.policies.get(name))
    if graded.source and other.source:
        pairs["seed"] = (graded.source.seed, other.source.seed)
    if graded.packages is not None and other.packages is not None:
        pairs["list of packages"] = (graded.packages, other.packages)
    for name in sorted(graded.source_digests.keys() & other.source_digests.keys()):
        digests = (graded.source_digests[name], other.source_digests[name])
        pairs[f"version of the problem {name}"] = digests
    return [name for name, (old, new) in pairs.items() if old != new]
