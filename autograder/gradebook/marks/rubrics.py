"""A question's rubric as it stands: the author's, with the TAs' changes laid over it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from autograder.gradebook.store.decision_kinds import (
    ADDED,
    COMMENT_WORDING,
    ORDER,
    POINTS,
    REMOVED,
    WAIVED,
    WORDING,
    Kind,
    Kinds,
    Value,
    ValueT,
)
from autograder.gradebook.store.decisions import (
    Decision,
    Standing,
    agreed,
    in_conflict,
    subject_in,
    values_of,
)
from autograder.records.homework import RubricItem, StaffQuestion

# Where TAs disagree on one of these, no mark that has the item is final.
KINDS_THAT_MUST_AGREE: Kinds = (POINTS, WORDING, REMOVED)


class Rubric:
    def __init__(self, question: StaffQuestion, standing: Standing) -> None:
        self._question = question
        self._standing = standing
        every_item = self._in_order([*question.rubric, *self._added_items()])
        every_item = [self._edited(item) for item in every_item]
        self.removed = [item for item in every_item if agreed(self.decisions_on(REMOVED, item))]
        self.items = [item for item in every_item if item not in self.removed]
        self._known_ids = {item_id for item in every_item for item_id in item.all_ids}
        self._known_ids.update(standing.of_kind(question, ADDED))
        self._disputed = [item for item in every_item if self.disputes(item)]
        self._for_review = [item for item in self.items if self._sends_marks_back(item)]

        rewordings = standing.of_kind(question, COMMENT_WORDING)
        self._wordings = {name: agreed(decisions) for name, decisions in rewordings.items()}
        self.disputed_comments = {
            name: decisions for name, decisions in rewordings.items() if in_conflict(decisions)
        }

    def _added_items(self) -> list[RubricItem]:
        items = []
        for item_id, decisions in self._standing.of_kind(self._question, ADDED).items():
            additions = values_of(decisions)
            if additions:
                first = additions[0]  # Several TAs may have added the same item.
                items.append(RubricItem(first.points, first.text, (item_id,), first.note))
        return items

    def _in_order(self, items: list[RubricItem]) -> list[RubricItem]:
        # Two orders are no conflict, since neither changes a mark. The later one counts.
        orders = self._standing.on(subject_in(self._question, ORDER, ""))
        order = agreed(orders[-1:]) or ()
        places = {item_id: place for place, item_id in enumerate(order)}
        return sorted(items, key=lambda item: min(places.get(i, len(order)) for i in item.all_ids))

    def _edited(self, item: RubricItem) -> RubricItem:
        item = replace(item, ids=item.all_ids)
        points = agreed(self.decisions_on(POINTS, item))
        if points is not None:
            item = replace(item, points=points)
        wording = agreed(self.decisions_on(WORDING, item))
        if wording:
            item = replace(item, text=wording.text, note=wording.note)
        return item

    def _sends_marks_back(self, item: RubricItem) -> bool:
        """Tell whether a mark that was given without this item needs another look."""
        if agreed(self.decisions_on(WAIVED, item)):
            return False
        # A TA who adds an item says whether it does. The author's items always do.
        additions = values_of(self.decisions_on(ADDED, item))
        return not additions or any(addition.review for addition in additions)

    def decisions_on(self, kind: Kind[ValueT], item: RubricItem) -> list[Decision[ValueT]]:
        by_item = self._standing.of_kind(self._question, kind)
        return [decision for item_id in item.all_ids for decision in by_item.get(item_id, [])]

    def disputes(self, item: RubricItem) -> list[Sequence[Decision[Value]]]:
        """Give each group of decisions on an item that disagree."""
        of_each_kind = [self.decisions_on(kind, item) for kind in KINDS_THAT_MUST_AGREE]
        disputes: list[Sequence[Decision[Value]]] = list(filter(in_conflict, of_each_kind))
        additions = self.decisions_on(ADDED, item)
        if len({addition.value and addition.value.points for addition in additions}) > 1:
            disputes.append(additions)
        return disputes

    def item(self, item_id: str) -> RubricItem | None:
        every_item = (*self.items, *self.removed)
        return next((item for item in every_item if item_id in item.all_ids), None)

    def ticked(self, ids: Collection[str]) -> list[RubricItem]:
        return [item for item in self.items if item.is_among(ids)]

    def knows_all(self, ids: Collection[str]) -> bool:
        return self._known_ids.issuperset(ids)

    def is_disputed(self, ids: Collection[str]) -> bool:
        return any(item.is_among(ids) for item in self._disputed)

    def unseen(self, seen: Collection[str]) -> list[RubricItem]:
        """List the items that send back a mark that was given with only these ones in sight."""
        return [item for item in self._for_review if not item.is_among(seen)]

    def comment(self, name: str) -> str:
        """Give a comment as it reads now. Its name is its first wording."""
        return self._wordings.get(name) or name.rstrip()

    def name_of_comment(self, wording: str) -> str:
        """Give the name of the comment that reads like this now, or a free name for a new one."""
        for name, current in self._wordings.items():
            if current == wording:
                return name
        name = wording
        while self._wordings.get(name):  # Another comment was first worded so.
            name += " "
        return name
