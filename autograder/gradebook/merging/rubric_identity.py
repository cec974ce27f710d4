"""Recognise a rubric item after its author has edited it, so that its ticks stay with it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches
from itertools import product

from autograder.records.homework import Homework, RubricItem, StaffQuestion, id_of_text

# A reworded item keeps this share of the words of the shorter wording. Any other is a new item:
# a needless second look costs less than ticks for something that no TA has looked for.
_SHARE_KEPT = 0.8
# The longer wording may have this many more words, or half as many again.
_WORDS_ADDED = 2
# How alike two spellings of one word are.
_SAME_WORD = 0.85
_FILLERS = re.compile(r"an?|the|that|this|its?|their|is|are|of|to|in|into|for|with|by|as|and|at|on")


def with_ids_from(homework: Homework, other: Homework, other_is_older: bool) -> Homework:
    """Give each rubric item the ids that it has in another version of the homework too."""
    questions = []
    for question in homework.questions:
        twin = other.question(question.notebook, question.id)
        if twin:
            question = _with_ids_from(question, twin.rubric, other_is_older)
        questions.append(question)
    return replace(homework, questions=questions)


def _with_ids_from(
    question: StaffQuestion, others: Sequence[RubricItem], other_is_older: bool
) -> StaffQuestion:
    pairs = _pair(question.rubric, others)
    items = []
    taken = {name for other in pairs.values() for name in other.all_ids}
    for item in question.rubric:
        ours = [name for name in item.all_ids if name not in taken]
        theirs = pairs[item].all_ids if item in pairs else ()
        # A new item may have the words that a reworded one once had.
        ids = [*theirs, *ours] or [id_of_text(f"{item.text} (again)")]
        if not other_is_older:
            ids.insert(0, item.id)
        items.append(replace(item, ids=tuple(dict.fromkeys(ids))))
    return replace(question, rubric=tuple(items))


def _words(item: RubricItem) -> set[str]:
    words = re.findall(r"\w+", item.for_students.casefold())
    return {word for word in words if not _FILLERS.fullmatch(word)}


def _is_reworded(item: RubricItem, other: RubricItem) -> bool:
    if item.text == other.text or item.is_among(other.all_ids):
        return True
    fewer, more = sorted((_words(item), _words(other)), key=len)
    if len(more) - len(fewer) > max(_WORDS_ADDED, len(fewer) / 2):
        return False
    kept = [word for word in fewer if get_close_matches(word, more, cutoff=_SAME_WORD)]
    return bool(kept) and len(kept) / len(fewer) >= _SHARE_KEPT


def _pair(ours: Sequence[RubricItem], theirs: Sequence[RubricItem]) -> dict[RubricItem, RubricItem]:
    """Pair the most alike first. An item's place and points say nothing of what it asks for."""

    def likeness(pair: tuple[RubricItem, RubricItem]) -> float:
        item, other = pair
        if item.text == other.text:
            return math.inf
        matcher = SequenceMatcher(a=item.text.casefold(), b=other.text.casefold(), autojunk=False)
        # A shared id outweighs any likeness of wording.
        return matcher.ratio() + (1 if item.is_among(other.all_ids) else 0)

    if [item.text for item in ours] == [item.text for item in theirs]:
        return dict(zip(ours, theirs, strict=True))
    candidates = [pair for pair in product(ours, theirs) if _is_reworded(*pair)]
    candidates.sort(key=likeness, reverse=True)
    pairs: dict[RubricItem, RubricItem] = {}
    for item, other in candidates:
        if item not in pairs and other not in pairs.values():
            pairs[item] = other
    return pairs


def rubric_edits(old: Homework, new: Homework) -> Iterator[str]:
    """Say what an author changed. `new` must have come from `with_ids_from`."""
    for question in new.questions:
        earlier = old.question(question.notebook, question.id)
        if not earlier:
            continue
        before = {item.id: item for item in earlier.rubric}
        for item in question.rubric:
            was = before.pop(item.id, None)
            if not was:
                yield f"{question.id}: {item.text!r} is new, and sends marks back for a look."
                continue
            if was.text != item.text:
                yield f"{question.id}: {was.text!r} is now {item.text!r}, and keeps its ticks."
            if was.points != item.points:
                yield f"{question.id}: {item.text!r} is worth {item.points:g}, not {was.points:g}."
        for item in before.values():
            yield f"{question.id}: {item.text!r} is gone, so answers that had it come back."
