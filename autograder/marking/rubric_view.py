"""What the marking page is told of a rubric: its items, its changes, and what one would do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from autograder.gradebook.marks.rubrics import KINDS_THAT_MUST_AGREE, Rubric
from autograder.gradebook.marks.verdicts import score_by_rubric
from autograder.gradebook.store.decision_kinds import COMMENTED, VERDICT, Value
from autograder.gradebook.store.decisions import Decision, Standing, values_of
from autograder.marking import describing
from autograder.marking.desk import Desk, Json
from autograder.marking.inputs import shown_points
from autograder.marking.rubric_changes import changes_in_force, requested_change
from autograder.pages.mark_text import item_html, note_html, typed_html
from autograder.records.homework import RubricItem, StaffQuestion

_MOST_CHANGES_LISTED = 20


def rubric_view(desk: Desk, question: StaffQuestion, standing: Standing) -> Json:
    rubric = Rubric(question, standing)
    verdicts = values_of(chain.from_iterable(standing.of_kind(question, VERDICT).values()))
    comments = values_of(chain.from_iterable(standing.of_kind(question, COMMENTED).values()))
    sending_back = {
        item for verdict in verdicts if verdict.is_by_rubric for item in rubric.unseen(verdict.seen)
    }
    uses = Counter(comment.text for comment in comments if comment.given)
    return {
        "rubric": [
            _item(question, rubric, item) | {"sendsBack": item in sending_back}
            for item in rubric.items
        ],
        "removed": [_item(question, rubric, item) for item in rubric.removed],
        "itemsSum": shown_points(question, sum(max(0, item.points) for item in rubric.items)),
        "comments": [comment_view(rubric, name) for name, _ in uses.most_common()],
        "disputes": list(_disputes(question, rubric)),
        "changes": _changes(desk, question, rubric),
    }


def comment_view(rubric: Rubric, name: str) -> Json:
    return {"name": name, "text": rubric.comment(name), "html": typed_html(rubric.comment(name))}


def _item(question: StaffQuestion, rubric: Rubric, item: RubricItem) -> Json:
    return {
        "id": item.id,
        "points": shown_points(question, item.points),
        "text": item.for_students,
        "html": item_html(item),
        "note": item.for_markers,
        "noteHtml": note_html(item),
        # The page sends these ids back with a change, to say which decisions its TA saw.
        "decided": {
            kind.name: [decision.id for decision in rubric.decisions_on(kind, item)]
            for kind in KINDS_THAT_MUST_AGREE
        },
    }


def _described(question: StaffQuestion, rubric: Rubric, decision: Decision[Value]) -> Json:
    summary = describing.change_of_rubric(question, rubric, decision)
    return {"by": describing.who_and_when(decision), "summary": summary}


def _disputes(question: StaffQuestion, rubric: Rubric) -> Iterator[Json]:
    """List where TAs disagree on the rubric. Each side has the request that keeps it."""

    def sides(decisions: Sequence[Decision[Value]]) -> list[Json]:
        return [
            _described(question, rubric, side) | {"keep": {"kind": "keep", "about": side.id}}
            for side in decisions
        ]

    for rewordings in rubric.disputed_comments.values():
        yield {"what": "a comment", "sides": sides(rewordings)}
    for item in (*rubric.items, *rubric.removed):
        for decisions in rubric.disputes(item):
            yield {"what": "a rubric item", "sides": sides(decisions)}


def _changes(desk: Desk, question: StaffQuestion, rubric: Rubric) -> list[Json]:
    """List the changes that are in force, newest first, each with the request that undoes it."""
    latest = [decisions[-1] for decisions in changes_in_force(desk, question)]
    latest.sort(key=lambda decision: (decision.time, decision.id), reverse=True)
    return [
        {
            **_described(question, rubric, decision),
            "name": f"{decision.subject.kind.name} {decision.subject.about}",
            "undo": {"kind": "undo", "about": decision.id},
        }
        for decision in latest[:_MOST_CHANGES_LISTED]
    ]


def preview(desk: Desk, question: StaffQuestion, request: Json) -> Json:
    """Count what a change to the rubric would do to the marks, and save nothing."""
    standing = desk.standing(question)
    change = requested_change(desk, question, request)
    kept = [decision for decision in standing.decisions if decision not in change.replaces]
    changed = Standing([*kept, Decision("", change.subject, change.value, author="", time="")])
    before, after = desk.answers(question, standing), desk.answers(question, changed)
    counts = {"up": 0, "down": 0, "sentBack": 0, "finished": 0}
    for old, new in zip(before, after, strict=False):
        if bool(old.final.open_issue) != bool(new.final.open_issue):
            counts["sentBack" if new.final.open_issue else "finished"] += 1
        # The ticks of an answer that waits for a second look count too.
        differences = [
            score_by_rubric(question, new.rubric, verdict)
            - score_by_rubric(question, old.rubric, verdict)
            for verdict in old.verdicts
            if verdict.is_by_rubric and not verdict.override
        ]
        if any(differences):
            counts["down" if min(differences) < 0 else "up"] += 1
    return counts
