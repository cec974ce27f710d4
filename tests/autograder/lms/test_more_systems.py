"""Brightspace, nbgrader and Blackboard's import, and what a roster says of time and excusals."""

import pytest

from autograder.roster.cells import read_notebooks
from tests.classroom import stops
from tests.support import add_settings, solved_bytes

DEADLINE = '[deadline]\ndue = 2026-12-03T21:00:00\ntime_zone = "Europe/Paris"\npercent_per_day = 10'
EXPORT = (
    "OrgDefinedId,Username,Last Name,First Name,Email,"
    "A small course Points Grade <Numeric MaxPoints:28>,End-of-Line Indicator\n"
    "#0031,#aquill,Quill,Ada,ada@example.edu,,#\n#12345,#breed,Reed,Bo,bo@example.edu,,#\n"
)


def totals(ta):
    """Each student's late days and total on the short track."""
    return {row[0]: (row[5], row[7]) for row in ta.table("totals.csv")[1:]}


@pytest.mark.parametrize("joint", ["/", " - "], ids=["folders", "loose files"])
def test_brightspace_from_the_later_attempt_to_its_import(ta, work, joint):
    files = {
        f"12345-6789 - Ada Quill - Sept 30, 2026 905 PM{joint}a.ipynb": work(),
        f"12345-6789 - Ada Quill - October 1, 2026 1205 AM{joint}a.ipynb": work(
            spread="def spread(x): return 0, 0"
        ),
        "index.html": b"<html>",
    }
    ta.take_in(files)
    assert stops(ta.export("brightspace"), "grade again with that file as --roster")
    ta.take_in(roster=EXPORT)
    assert ta.export("brightspace").exit_code == 0
    assert ta.table("brightspace.csv") == [
        ["OrgDefinedId", "A small course Points Grade", "End-of-Line Indicator"],
        ["#0031", "14.00", "#"],
        ["#12345", "0.00", "#"],
    ]


@pytest.mark.parametrize("root", ["", "inbound/", "exchange/stat/inbound/"])
def test_nbgraders_exchange_gives_the_latest_attempt_with_its_time(ta, work, toy_copy, root):
    add_settings(toy_copy, DEADLINE)
    files = {
        f"{root}aquill+hw2+2026-12-03 19:05:00.000000 UTC+Ab3/1_spread.ipynb": work(spread=""),
        f"{root}aquill+hw2+2026-12-03 20:05:00.000000 UTC+x_9/1_spread.ipynb": work(),
        f"{root}aquill+hw3+2026-12-20 20:05:00.000000 UTC/trees.ipynb": b"{}",
    }
    if root:
        files[root.replace("inbound", "outbound") + "hw2/1_spread.ipynb"] = work()
    ta.take_in(files, course=toy_copy)
    assert totals(ta) == {"aquill": ("1", "9.9")}


@pytest.mark.parametrize("root", ["", "submitted/"])
def test_nbgraders_collected_folders(ta, work, toy_copy, root):
    add_settings(toy_copy, DEADLINE)
    files = {
        f"{root}ada/hw2/1_spread.ipynb": work(),
        f"{root}ada/hw2/timestamp.txt": b"2026-12-05 10:00:00.123456 UTC\n",
        f"{root}bo/hw2/1_spread.ipynb": work(),
    }
    ta.take_in(files, course=toy_copy)
    assert totals(ta) == {"ada": ("2", "8.8"), "bo": ("", "11")}


@pytest.mark.parametrize(("encoding", "separator"), [("utf-16", "\t"), ("utf-8-sig", ",")])
def test_blackboards_sheet_gets_one_column_back(ta, work, encoding, separator):
    column = "HW 2 [Total Pts: 28 Score] |664617"
    rows = [
        [
            "Last Name",
            "Username",
            "Total [Total Pts: up to 38 Score] |1",
            "Quiz [Total Pts: 10] |2",
        ],
        ["Li", "ALi", "7", "7"],
        ["Wu", "dwu", "", ""],
    ]
    rows = [[*row, "" if place else column] for place, row in enumerate(rows)]
    sheet = ta.folder / "gc.xls"
    ta.take_in({"ali/a.ipynb": work(), "bek/a.ipynb": work()})
    sheet.write_text(
        "\n".join(separator.join(f'"{c}"' for c in r) for r in rows), encoding=encoding
    )
    assert stops(ta.export("blackboard", "--worksheet", sheet), "--assignment: Quiz, HW 2")
    options = ("--worksheet", sheet, "--assignment", "hw 2")
    assert stops(ta.export("blackboard", *options), "bek has no row")
    assert "dwu matches no one" in ta.export("blackboard", *options, "--allow-unfinished").output
    assert ta.table("blackboard.csv") == [["Username", column], ["ALi", "22.00"]]


def test_the_roster_gives_the_times_that_canvas_does_not(ta, work, toy_copy):
    add_settings(toy_copy, DEADLINE)
    roster = (
        "id,Submitted at,Late days,extension\n11,2026-12-03 21:30,,\n12,2026-12-03 19:59 UTC,,\n"
        "13,,3,1\n14,,0,\n15,,,\n"
    )
    files = {f"s_LATE_{n}_{n}_a.ipynb": work() for n in range(11, 16)}
    ta.take_in(files, roster=roster, course=toy_copy)
    assert [days for days, _ in totals(ta).values()] == ["1", "0", "2", "0", ""]
    assert [row[0] for row in ta.table("attention.csv")[1:]] == ["15"]


def test_one_excused_problem_scales_the_rest_up(ta, work, toy):
    files = {"ada/a.ipynb": work(zero_sum_proof="Unmarked."), "ada/b.ipynb": solved_bytes(toy[1])}
    roster = "id,track,excused problems\nada,long,1\nbo,long,2_signs\ncy,short,1\n"
    ta.take_in(files | {"bo/a.ipynb": work()}, roster=roster)
    rows = {row[0]: (row[6], row[8]) for row in ta.table("totals.csv")[1:]}
    assert rows == {"ada": ("18", "final"), "bo": ("14.14", "final"), "cy": ("", "excused")}
    assert "You are excused from it." in ta.feedback("bo")


@pytest.mark.parametrize("text", ["2, 10", "02 and 10", "Problem 2; p10_trees", "02_roc.ipynb 10"])
def test_problems_are_named_or_numbered(text):
    assert read_notebooks(text, ["01_loss", "02_roc", "10_trees"]) == ("02_roc", "10_trees")


@pytest.mark.parametrize(
    "name",
    [
        "410001-52000 - N0700001 - Ada Quill- 5 October 2026 2310 - hw.ipynb",
        "410001-52000_N0700001_Ada Quill_Oct 5, 2026 1110 PM_hw.ipynb",
        "410001-52000_N0700001_Ada_Quill_5_October_2026_2310/hw.ipynb",
    ],
)
def test_brightspace_is_matched_by_the_students_number(ta, work, name):
    roster = EXPORT.replace("#0031", "#N0700001").replace("Reed,Bo", "Quill,Ada")
    ta.take_in({name: work()}, roster=roster)
    assert ta.export("brightspace").exit_code == 0
    assert ta.table("brightspace.csv")[1:] == [["#12345", "0.00", "#"], ["#N0700001", "22.00", "#"]]


def test_a_namesake_with_another_number_is_not_matched(ta, work):
    name = "410001-52000 - N0700009 - Ada Quill- 5 October 2026 2310 - hw.ipynb"
    ta.take_in({name: work()}, roster=EXPORT)
    assert stops(ta.export("brightspace"), "matches no one")


def test_a_notebook_that_only_an_earlier_attempt_holds_is_named(ta, work, toy):
    files = {
        "1-2 - Ada Quill - Oct 1, 2026 905 PM/signs.ipynb": solved_bytes(toy[1]),
        "1-2 - Ada Quill - Oct 1, 2026 906 PM/spread.ipynb": work(),
    }
    ta.take_in(files, roster="id,name,track\na,Ada Quill,long\n")
    assert "905 PM/signs.ipynb" in str(ta.table("attention.csv"))
