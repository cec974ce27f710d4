"""What the marking page is told of a rubric: its items, its changes, and what one would do."""

from collections import Counter
from collections.abc import Iterator

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import score_by_rubric, verdict_of
from autograder.gradebook.store.decisions import COMMENTED, VERDICT, Decision, Standing, Subject
from autograder.marking import describing
from autograder.marking.desk import Desk, Json
from autograder.marking.rubric_changes import Change, changes_in_force, checked
from autograder.marking.typed import shown_points
from autograder.pages.typed_text import item_html, note_html, typed_html
from autograder.records.homework import RubricItem, StaffQuestion

_MOST_CHANGES_LISTED = 20


def rubric_view(desk: Desk, question: StaffQuestion, standing: Standing) -> Json:
    rubric = Rubric(question, standing)
    verdicts = map(verdict_of, _of_kind(VERDICT, standing))
    awaiting = {item for v in verdicts if v.is_by_rubric for item in rubric.unseen(v.seen)}
    comments = Counter(d.value["text"] for d in _of_kind(COMMENTED, standing) if d.value["given"])
    return {
        "rubric": [_item(question, rubric, i) | {"sendsBack": i in awaiting} for i in rubric.items],
        "removed": [_item(question, rubric, item) for item in rubric.removed],
        "itemsSum": shown_points(question, sum(max(0, item.points) for item in rubric.items)),
        "comments": [comment_view(rubric, name) for name, _ in comments.most_common()],
        "disputes": list(_disputes(question, rubric)),
        "changes": _changes(desk, question, rubric),
    }


def _of_kind(kind: str, standing: Standing) -> Iterator[Decision]:
    for subject, decisions in standing.items():
        if subject.kind == kind:
            yield from decisions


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
        # The ids of the decisions that a change of each kind takes the place of.
        "decided": {
            kind: [decision.id for decision in rubric.decisions_on(kind, item)]
            for kind in ("points", "wording", "removed")
        },
    }


def _described(
    question: StaffQuestion, rubric: Rubric, subject: Subject, decision: Decision
) -> Json:
    summary = describing.on_a_rubric(question, rubric, subject, decision.value)
    return {"by": describing.who_and_when(decision), "summary": summary}


def _disputes(question: StaffQuestion, rubric: Rubric) -> Iterator[Json]:
    """List where TAs disagree on the rubric. Each side has the request that keeps it."""
    found = [("comment", name, sides) for name, sides in rubric.disputed_comments.items()]
    for item in (*rubric.items, *rubric.removed):
        found += [(kind, item.id, sides) for kind, sides in rubric.disputes(item).items()]
    for kind, about, decisions in found:
        subject = Subject(question.notebook, question.id, kind, about)
        yield {
            "what": "a comment" if kind == "comment" else "a rubric item",
            "sides": [
                _described(question, rubric, subject, decision)
                | {"keep": {"kind": "keep", "about": decision.id}}
                for decision in decisions
            ],
        }


def _changes(desk: Desk, question: StaffQuestion, rubric: Rubric) -> list[Json]:
    """List the changes that are in force, newest first, each with the request that undoes it."""
    latest = [(subject, made[-1]) for subject, made in changes_in_force(desk, question).items()]
    latest.sort(key=lambda pair: (pair[1].time, pair[1].id), reverse=True)
    return [
        _described(question, rubric, subject, decision)
        | {
            "name": f"{subject.kind} {subject.about}",
            "undo": {"kind": "undo", "about": decision.id},
        }
        for subject, decision in latest[:_MOST_CHANGES_LISTED]
    ]


def preview(desk: Desk, question: StaffQuestion, request: Json) -> Json:
    """Count what a change to the rubric would do to the marks, and save nothing."""
    standing = desk.gradebook.decisions.standing(question.notebook, question.id)
    changed = _with_change(standing, checked(desk, question, request))
    old_rubric, new_rubric = Rubric(question, standing), Rubric(question, changed)
    before, after = desk.entries(question, standing), desk.entries(question, changed)
    counts = Counter({"up": 0, "down": 0, "sentBack": 0, "finished": 0})
    for old, new in zip(before, after, strict=False):
        if bool(old.final.open_issue) != bool(new.final.open_issue):
            counts["sentBack" if new.final.open_issue else "finished"] += 1
        # The ticks of an answer that waits for a second look count too.
        moves = [
            score_by_rubric(question, new_rubric, v) - score_by_rubric(question, old_rubric, v)
            for v in old.verdicts
            if v.is_by_rubric and not v.override
        ]
        if any(moves):
            counts["down" if min(moves) < 0 else "up"] += 1
    return dict(counts)


def _with_change(standing: Standing, change: Change) -> Standing:
    kept = {
        subject: [decision for decision in decisions if decision.id not in change.replaces]
        for subject, decisions in standing.items()
    }
    kept[change.subject] = [*kept.get(change.subject, []), Decision("", change.value, "", "")]
    return {subject: decisions for subject, decisions in kept.items() if decisions}
