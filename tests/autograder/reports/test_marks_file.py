"""`export --to marks`, and a merge of what it writes."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.classroom import stops


def marks_of(ta):
    assert ta.run("export", "--to", "marks").exit_code == 0
    return ta.results / "marks.json.gz"


@pytest.mark.parametrize("unpacked", [False, True])
def test_it_carries_decisions_and_no_work(laptop, unpacked):
    omar = laptop.copy()
    omar.mark("11", 1)
    omar.set_points(1, 1.5)
    laptop.mark("12", 1)
    text = gzip.decompress((file := marks_of(omar)).read_bytes())
    assert not [words for words in (b"Continued", b"def centre", b"iVBOR") if words in text]
    if unpacked:
        file.write_bytes(text)
    assert "2 new decisions" in laptop.run("merge", file).output
    assert laptop.proofs() == {"11": 1.5, "12": 1.5, "13": 0}


def test_a_file_that_is_cut_short_is_refused(laptop):
    file = marks_of(laptop.copy())
    file.write_bytes(file.read_bytes()[:-30])
    assert stops(laptop.run("merge", file), "is damaged")


def test_a_file_that_is_nested_too_deep_or_unpacks_too_far_is_refused(laptop):
    omar, nested = laptop.copy(), "[" * 100_000 + "]" * 100_000
    omar.mark("11", 1)
    file = marks_of(omar)
    marks = json.loads(gzip.decompress(file.read_bytes()))
    marks["log"]["rows"][0][5] = nested
    for text in (f'{{"format": {nested}}}', json.dumps(marks)):
        file.write_text(text)
        assert stops(laptop.run("merge", file), "is damaged")
    file.write_bytes(gzip.compress(b" " * 10_000_000) * 300)
    assert stops(laptop.run("merge", file), "holds over 100 MB")
    assert laptop.proofs()["11"] == "is unmarked"


@pytest.mark.parametrize(
    ("kind", "value"),
    [("points", '"many"'), ("wording", '{"text": 1}'), ("order", "3"), ("praise", "true")],
)
def test_a_decision_of_the_wrong_type_is_refused_in_a_file_and_in_a_gradebook(laptop, kind, value):
    omar = laptop.copy()
    omar.mark("11", 1)
    omar.set_points(1, 1.5)
    file = marks_of(omar)
    marks = json.loads(gzip.decompress(file.read_bytes()))
    (row,) = (row for row in marks["log"]["rows"] if row[3] == "points")
    row[3], row[5] = kind, value
    file.write_text(json.dumps(marks))
    with closing(sqlite3.connect(omar.results / "gradebook.sqlite")) as database, database:
        damage = "UPDATE decisions SET kind = ?, value = ? WHERE id = ?"
        database.execute(damage, [kind, value, row[0]])
    for other in (file, omar.results):
        run = laptop.run("merge", other)
        assert stops(run, "is damaged") and str(omar.results) in run.output
    assert laptop.proofs()["11"] == "is unmarked"


@pytest.mark.parametrize("late", ["s_12_9_a.ipynb", "s_11_9_a.ipynb"], ids=["new", "newer"])
def test_work_that_only_the_other_copy_has_stops_the_export_until_it_is_graded(ta, work, late):
    first = {"s_11_1_a.ipynb": work(), "s_13_2_a.ipynb": work()}
    ta.take_in(first, roster="id\n11\n12\n13\n")
    omar, student = ta.copy(), late.split("_")[1]
    latest = {n: data for n, data in first.items() if f"_{student}_" not in n}
    latest[late] = work(zero_sum_proof="Late, but right.")
    omar.take_in(latest)
    omar.mark(student, 1, 2)
    assert stops(ta.run("merge", marks_of(omar)), f"newer uploads from {student}")
    assert stops(ta.export("canvas"), "Grade the latest download")
    assert student not in ta.canvas_grades("--allow-unfinished")
    ta.take_in(latest)
    assert ta.canvas_grades()[student] == 14
