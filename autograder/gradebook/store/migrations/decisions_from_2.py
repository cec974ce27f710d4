"""Decisions as a results folder in format 2, and a file of marks in format 1, hold them.

An answer had three subjects then: its ticks with their comments, its credit, and its override.
They become one verdict, and comments of their own. A new row's id is made from the ids of the old
rows that it comes from, so copies that are upgraded apart agree on it.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from autograder.gradebook.store.decisions import Log, LogRow
from autograder.records.homework import RubricItem

_LAYERS = ("mark", "credit", "override")


class _Row(NamedTuple):
    """A row of the log, with its value read from JSON."""

    id: str
    notebook: str
    question: str
    kind: str
    about: str
    value: Any
    author: str
    time: str


def upgraded(log: Log) -> Log:
    """Give the same decisions in today's form. Every copy of a gradebook must get the same ids."""
    was_replaced = set(log.replaced)
    replaced = set(log.replaced)
    rows, by_answer = [], defaultdict(list)
    for row in sorted((_Row(*stored) for stored in log.rows), key=_order):
        row = row._replace(value=json.loads(row.value))
        if row.kind in _LAYERS:
            by_answer[row.notebook, row.question, row.about].append(row)
        else:
            rows.append(_with_note_apart(row))
    for old_rows in by_answer.values():
        for convert in (_verdicts, _comments):
            new_rows, newly_replaced = convert(old_rows, was_replaced)
            rows += new_rows
            replaced |= newly_replaced
    stored = [LogRow(*row._replace(value=json.dumps(row.value))) for row in rows]
    return Log(stored, sorted(replaced))


def _order(row: _Row) -> tuple[str, str]:
    return row.time, row.id


def _with_note_apart(row: _Row) -> _Row:
    if row.value is None or row.kind not in ("wording", "added"):
        return row
    fields = row.value if row.kind == "added" else {"text": row.value}
    item = RubricItem(0, fields["text"])
    return row._replace(value=fields | {"text": item.for_students, "note": item.for_markers})


def _verdicts(rows: Sequence[_Row], was_replaced: set[str]) -> tuple[list[_Row], set[str]]:
    """Give one answer's verdicts, past and standing, and the ids of those that do not stand."""
    rows = [row for row in rows if not (row.value and row.value.get("only_comments"))]
    layers = [[row for row in rows if row.kind == kind] for kind in _LAYERS]
    past: dict[str, _Row] = {}
    latest: dict[str, _Row] = {}
    for row in rows:
        latest[row.kind] = row
        past |= {new.id: new for new in _joined(list(latest.values()))}
    standing_layers = [_standing(layer, was_replaced) for layer in layers]
    standing = {new.id: new for new in _every_join(standing_layers)}
    # An older copy lacks some of these rows, so any mix of them may stand there.
    possible = {new.id for new in _every_join([[*layer, None] for layer in layers])}
    return list((past | standing).values()), possible - standing.keys()


def _standing(layer: Sequence[_Row], was_replaced: set[str]) -> Sequence[_Row | None]:
    standing = [row for row in layer if row.id not in was_replaced]
    if standing:
        return standing
    # A comment took the place of "unmarked", which now stands beside it.
    return layer[-1:] if layer and layer[-1].value is None else [None]


def _every_join(choices: Sequence[Sequence[_Row | None]]) -> Iterator[_Row]:
    for chosen in product(*choices):
        yield from _joined([row for row in chosen if row])


def _joined(rows: Sequence[_Row]) -> Iterator[_Row]:
    """Join rows of different layers into a verdict on each version of the answer that they name."""
    versions = sorted({row.value["digest"] for row in rows if row.value})
    for version in versions or [""]:
        parts = [row for row in rows if not row.value or row.value["digest"] == version]
        parts.sort(key=_order, reverse=True)
        if parts:
            value = _verdict(version, {row.kind: row.value for row in parts}) if version else None
            yield parts[0]._replace(id=_joined_id(parts), kind="verdict", value=value)


def _verdict(version: str, layers: dict[str, Any]) -> dict[str, Any]:
    mark, credit, override = (layers.get(kind) for kind in _LAYERS)
    return {
        "version": version,
        "items": mark["items"] if mark else None,
        "adjustment": mark["adjustment"] if mark else 0,
        "credit": credit["given"] if credit else None,
        "override": override and {"score": override["score"], "reason": override["reason"]},
        "seen": mark.get("seen", []) if mark else [],
        "score_then": None,
    }


def _joined_id(rows: Sequence[_Row]) -> str:
    """An id that was carried over to a new key ends in ">key". That ending stays at the end."""
    starts, arrows, keys = zip(*(row.id.partition(">") for row in rows), strict=True)
    if len(set(keys)) == 1:
        return "+".join(starts) + arrows[0] + keys[0]
    return "+".join(row.id for row in rows)


def _comments(rows: Sequence[_Row], was_replaced: set[str]) -> tuple[list[_Row], set[str]]:
    """Give each comment of each old mark a row, which stands as long as that mark did."""
    comments, replaced = [], set()
    earlier: list[str] = []
    marks = [row for row in rows if row.kind == "mark"]
    for row in marks:
        texts = row.value["comments"] if row.value else []
        taken_off = [text for text in earlier if text not in texts]
        start, arrow, key = row.id.partition(">")
        for number, text in enumerate([*texts, *taken_off]):
            value = {"text": text, "given": text in texts}
            new_id = f"{start}#{number:03}{arrow}{key}"
            comments.append(row._replace(id=new_id, kind="commented", value=value))
            if row.id in was_replaced:
                replaced.add(new_id)
        earlier = texts if row.id in was_replaced else []
    return comments, replaced
