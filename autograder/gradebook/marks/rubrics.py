"""A question's rubric as it stands: the author's, with the TAs' changes laid over it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from autograder.gradebook.store.decisions import (
    KINDS_ON_A_RUBRIC,
    Decision,
    Standing,
    agreed,
    in_conflict,
)
from autograder.records.homework import Homework, RubricItem, StaffQuestion

# Where TAs disagree on one of these, no mark that has the item is final.
_KINDS_THAT_MUST_AGREE = ("points", "wording", "removed")


class Rubric:
    def __init__(self, question: StaffQuestion, standing: Standing) -> None:
        """`standing` may hold decisions on this question alone."""
        self._decisions = {
            (subject.kind, subject.about): decisions
            for subject, decisions in standing.items()
            if subject.kind in KINDS_ON_A_RUBRIC
        }
        added = self._of_kind("added")
        originals, unannounced = list(question.rubric), set()
        for key, decisions in added.items():
            # Several TAs may have added the same item.
            if values := [decision.value for decision in decisions if decision.value]:
                first = values[0]
                originals.append(RubricItem(first["points"], first["text"], (key,), first["note"]))
                if not any(value["review"] for value in values):
                    unannounced.add(key)
        every = [self._edited(item) for item in originals]
        # Two orders are no conflict, since neither changes a mark.
        orders = self._decisions.get(("order", ""))
        places = {key: place for place, key in enumerate((orders and orders[-1].value) or [])}
        every.sort(key=lambda item: min(places.get(key, len(places)) for key in item.all_ids))
        self.removed = [item for item in every if self._agreed("removed", item)]
        self.items = [item for item in every if item not in self.removed]
        self._known_ids = {*added, *(key for item in every for key in item.all_ids)}
        self._disputed = [item for item in every if self.disputes(item)]
        # An item from the author always sends back the marks that were given without it.
        self._for_review = [
            item
            for item in self.items
            if item.id not in unannounced and not self._agreed("waived", item)
        ]
        rewordings = self._of_kind("comment")
        self._wordings = {name: agreed(decisions) for name, decisions in rewordings.items()}
        self.disputed_comments = {
            name: decisions for name, decisions in rewordings.items() if in_conflict(decisions)
        }

    def _of_kind(self, kind: str) -> dict[str, list[Decision]]:
        return {about: found for (k, about), found in self._decisions.items() if k == kind}

    def _agreed(self, kind: str, item: RubricItem) -> Any:
        return agreed(self.decisions_on(kind, item))

    def _edited(self, item: RubricItem) -> RubricItem:
        points, wording = self._agreed("points", item), self._agreed("wording", item)
        item = replace(item, ids=item.all_ids)
        if points is not None:
            item = replace(item, points=points)
        if wording:
            item = replace(item, text=wording["text"], note=wording["note"])
        return item

    def decisions_on(self, kind: str, item: RubricItem) -> list[Decision]:
        return [found for key in item.all_ids for found in self._decisions.get((kind, key), [])]

    def disputes(self, item: RubricItem) -> dict[str, list[Decision]]:
        """Give the decisions on an item that disagree, by their kind."""
        found = {kind: self.decisions_on(kind, item) for kind in _KINDS_THAT_MUST_AGREE}
        disputes = {kind: decisions for kind, decisions in found.items() if in_conflict(decisions)}
        additions = self.decisions_on("added", item)
        if len({decision.value and decision.value["points"] for decision in additions}) > 1:
            disputes["added"] = additions
        return disputes

    def item(self, key: str) -> RubricItem | None:
        return next((item for item in (*self.items, *self.removed) if key in item.all_ids), None)

    def ticked(self, ids: Collection[str]) -> list[RubricItem]:
        return [item for item in self.items if item.is_among(ids)]

    def knows_all(self, ids: Collection[str]) -> bool:
        return self._known_ids.issuperset(ids)

    def is_disputed(self, ids: Collection[str]) -> bool:
        return any(item.is_among(ids) for item in self._disputed)

    def unseen(self, seen: Collection[str]) -> list[RubricItem]:
        """List the items that send back a mark that was given with only these ones in sight."""
        return [item for item in self._for_review if not item.is_among(seen)]

    def comment(self, first_wording: str) -> str:
        """Give a comment as it reads now. Answers name it by its first wording."""
        return self._wordings.get(first_wording) or first_wording.rstrip()

    def name_of_comment(self, wording: str) -> str:
        """Give the name by which an answer gets a comment that reads just so."""
        for name, current in self._wordings.items():
            if current == wording:
                return name
        name = wording
        while self._wordings.get(name):  # Another comment was first worded so.
            name += " "
        return name


def rubrics_of(homework: Homework, standing: Standing) -> dict[tuple[str, str], Rubric]:
    """Give each question's rubric, by its notebook and id."""
    own: dict[tuple[str, str], Standing] = defaultdict(dict)
    for subject, decisions in standing.items():
        if subject.kind in KINDS_ON_A_RUBRIC:
            own[subject.notebook, subject.question][subject] = decisions
    return {(q.notebook, q.id): Rubric(q, own[q.notebook, q.id]) for q in homework.questions}
