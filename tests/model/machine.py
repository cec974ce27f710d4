"""Two TAs, four students and an instructor do the real steps in any order, beside a ledger."""

import html
import itertools
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from course_utils.notebook_file.markers import PLACEHOLDER, WRITTEN_END
from tests import settling
from tests.classroom import Laptop
from tests.model.ledger import (
    BLANK_CELLS,
    ESSAY,
    PROOF,
    SIGNS,
    SPREAD,
    Course,
    HandIn,
    Ledger,
    Undecided,
    Work,
)
from tests.support import RIGHT, solved

NAMES = {"11": "Li, Ada", "12": "Ek, Bo", "13": "Oh, Cy", "14": "Wu, Di"}
FIRST_TRACKS = {"11": "long", "12": "short", "13": "short", "14": "long"}
KINDS = ("whole", "wrong", "cut off", "pdf", "two copies", "one notebook", "too low", "same again")
CELLS = {
    "track": ("short", "long"),
    "excused": ("", "yes"),
    "late days": ("", "1", "3"),
    "extension": ("", "2"),
}
SETTINGS = """format = 1
title = "A small course for the tests"
seed = {0.seed}
[deadline]
due = 2020-02-05T23:59:00
time_zone = "UTC"
percent_per_day = {0.percent_per_day}
[marking]
by_hand = ["zero_sum_proof"]
[questions]
centre = {{ points = {0.centre_points} }}
spread = {{ use = "{1}" }}
[problems]
p1_spread = {{ tracks = ["short", "long"] }}
p2_signs = {{ tracks = ["long"] }}
"""
students, tas = st.sampled_from(list(NAMES)), st.sampled_from(["Tess", "Omar"])
picks = st.integers(0, 11)


def add_essay(course):
    """Gives the toy course a second written question, which earns completion credit."""
    script = course / "p1_spread" / "notebook.py"
    source = script.read_text()
    question = source[source.index(f'# %% [markdown] question="{PROOF}"') :]
    script.write_text(f"{source}\n{question.replace(PROOF, ESSAY)}")


class Semester(RuleBasedStateMachine):
    # The test sets these: the course to copy, its built problems and a warm sandbox.
    source = built = launcher = None
    # What was reached, so that a search which exports nothing cannot pass.
    reached: ClassVar[Counter] = Counter()

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course_folder = shutil.copytree(self.source, self.folder / "course")
        self.set_course(Course())
        self.numbers = itertools.count(501)
        self.hand_ins = {student: [] for student in NAMES}
        self.works, self.laptops, self.ledgers = {}, {}, {}
        self.changed = set()

    @initialize(
        kinds=st.tuples(*[st.sampled_from(KINDS[:-1])] * 3),
        is_anonymous=st.booleans(),
        choice=picks,
    )
    def first_download(self, kinds, is_anonymous, choice):
        for student, kind in zip(NAMES, kinds, strict=False):
            self.hand_in(student, kind, is_late=False)
        self.laptops["Tess"] = Laptop(self.folder / "Tess", "Tess", self.launcher)
        self.laptops["Tess"].folder.mkdir()
        self.ledgers["Tess"] = Ledger()
        roster = {student: {"track": track} for student, track in FIRST_TRACKS.items()}
        self.grade("Tess", self.latest(), is_anonymous, roster)
        if choice % 2:
            self.settle_and_mark_everything("Tess", choice // 2)
        self.laptops["Omar"] = self.laptops["Tess"].copy("Omar")
        self.ledgers["Omar"] = self.ledgers["Tess"].copy()

    # What students and the instructor do.

    @rule(student=students, kind=st.sampled_from(KINDS), is_late=st.booleans(), ta=tas)
    def newer_download(self, student, kind, is_late, ta):
        self.hand_in(student, kind, is_late)
        self.grade(ta, self.latest())

    def hand_in(self, student, kind, is_late):
        def work(notebook, **changes):
            new = Work(next(self.numbers), notebook, **changes)
            self.works[new.number] = new
            return new

        before = self.hand_ins[student]
        signs = [work(SIGNS)] if FIRST_TRACKS[student] == "long" else []
        files = {
            "whole": lambda: [work(SPREAD), *signs],
            "wrong": lambda: [work(SPREAD, is_right=False), *signs],
            "cut off": lambda: [work(SPREAD, is_cut_off=True), *signs],
            "pdf": list,
            "two copies": lambda: [work(SPREAD), work(SPREAD, is_right=False), *signs],
            "one notebook": lambda: signs or [work(SIGNS)],
            "too low": lambda: [work(SPREAD, proof_is_too_low=True), *signs],
            "same again": lambda: before[-1].files if before else [work(SPREAD)],
        }[kind]()
        is_late = is_late or any(earlier.is_late for earlier in before)
        before.append(HandIn(next(self.numbers), is_late, tuple(files)))

    @rule(
        change=st.sampled_from(
            [
                *({"centre_points": points} for points in (2, 4)),
                *({"spread_is_void": is_void} for is_void in (True, False)),
                *({"percent_per_day": percent} for percent in (0, 10, 20)),
                *({"seed": seed} for seed in (7, 8)),
            ]
        ),
        regrades=st.sets(tas),
    )
    def edit_course(self, change, regrades):
        self.set_course(replace(self.course, **change))
        self.changed = set(self.laptops)
        for ta in sorted(regrades):
            self.grade(ta, self.latest())

    def set_course(self, course):
        self.course = course
        use = "void" if course.spread_is_void else "graded"
        (self.course_folder / "course.toml").write_text(SETTINGS.format(course, use))

    # Downloads and rosters.

    def latest(self, before=float("inf")):
        known = {s: [h for h in every if h.number < before] for s, every in self.hand_ins.items()}
        return {student: every[-1] for student, every in known.items() if every}

    @rule(ta=tas, steps_back=st.integers(1, 3))
    def older_download(self, ta, steps_back):
        numbers = sorted(hand_in.number for every in self.hand_ins.values() for hand_in in every)
        self.grade(ta, self.latest(before=numbers[max(1, len(numbers) - steps_back)]))

    @rule(ta=tas, chosen=st.sets(students, min_size=1))
    def partial_download(self, ta, chosen):
        self.grade(ta, {s: h for s, h in self.latest().items() if s in chosen} or self.latest())

    @rule(ta=tas, newcomer=st.none() | students)
    def anonymous_download(self, ta, newcomer):
        if newcomer:
            self.hand_in(newcomer, "wrong", is_late=False)
        self.grade(ta, self.latest(), is_anonymous=True)

    @rule(ta=tas, student=st.sampled_from(["11", "12", "13"]), newcomer=st.none() | students)
    def one_student(self, ta, student, newcomer):
        if newcomer:
            self.hand_in(newcomer, "whole", is_late=False)
        self.grade(ta, self.latest(), options=("--student", student))

    @rule(
        ta=tas,
        student=students,
        column=st.sampled_from(list(CELLS)),
        pick=picks,
        keeps_columns=st.booleans(),
    )
    def new_roster(self, ta, student, column, pick, keeps_columns):
        last = self.ledgers[ta].last_roster
        roster = {s: dict(last[s]) if keeps_columns else {} for s in NAMES}
        for other, cells in roster.items():
            cells.setdefault(column, FIRST_TRACKS[other] if column == "track" else "")
        roster[student][column] = CELLS[column][pick % len(CELLS[column])]
        self.grade(ta, self.latest(), roster=roster)

    def grade(self, ta, download, is_anonymous=False, roster=None, options=()):
        files, ledger = {}, self.ledgers[ta]
        for student, hand_in in download.items():
            files |= self.files_of(student, hand_in, is_anonymous)
        text = None
        if roster:
            rows = [f'"{NAMES[s]}",{s},A,{",".join(cells.values())}' for s, cells in roster.items()]
            text = "\n".join([f"Student,ID,Section,{','.join(roster['11'])}", *rows])
        run = self.laptops[ta].try_grading(files, *options, roster=text, course=self.course_folder)
        if "Nothing was graded" in run.output:
            return False  # Mostly PDFs pass for another homework's download.
        assert run.exit_code == 0, run.output
        for student, hand_in in download.items():
            ledger.hear_of(student, hand_in)
            if not is_anonymous:
                ledger.graded.setdefault(student, set()).add(hand_in)
        if roster:
            ledger.read_roster(roster)
        self.changed.add(ta)
        return True

    def files_of(self, student, hand_in, is_anonymous):
        late, name = "LATE_" * hand_in.is_late, re.sub(r"\W", "", NAMES[student].lower())
        who = f"{late}anon_{name[:3]}{student}" if is_anonymous else f"{name}_{late}{student}"
        files = {
            f"{who}_{hand_in.number}{place}_{work.notebook}.{work.number}.ipynb": self.bytes_of(
                work
            )
            for place, work in enumerate(hand_in.files)
        }
        return files or {f"{who}_{hand_in.number}0_answers.pdf": b"%PDF " + bytes(hand_in.number)}

    def bytes_of(self, work):
        text = f"In generated file {work.number} the sum splits into two equal parts, which cancel"
        centre = RIGHT["centre"] if work.is_right else "def centre(x):\n    return x + 100"
        notebook = solved(
            self.built[work.notebook],
            centre=f"{centre}  # {work.number}",
            square_root=f"{RIGHT['square_root']}  # {work.number}",
            zero_sum_proof=PLACEHOLDER if work.proof_is_too_low else f"{text}.",
            essay=f"{text}, as the essay says.",
        )
        if work.proof_is_too_low:
            cells = notebook["cells"]
            end = next(n for n, cell in enumerate(cells) if WRITTEN_END in cell["source"])
            cells.insert(end + 1, {"cell_type": "markdown", "source": text})
        data = json.dumps(notebook).encode()
        return data[:-20] if work.is_cut_off else data

    # Marking.

    def on_show(self, ta, question, pick):
        """Picks an answer from the page. Gives its upload, its student and its file, if any."""
        laptop = self.laptops[ta]
        uploads = sorted(row["student"] for row in laptop.ask("question", question)["rows"])
        return self.read_answer(ta, question, uploads[pick % len(uploads)])

    def read_answer(self, ta, question, upload):
        source = self.laptops[ta].ask("answer", question, student=upload)["source"]
        found = re.search(r"\b[5-9]\d\d\b", source)
        self.changed.add(ta)
        return upload, upload[-2:], self.works[int(found[0])] if found else None

    @rule(ta=tas, pick=picks, ticks=st.frozensets(st.sampled_from([1, 2])))
    def mark(self, ta, pick, ticks):
        self.tick(ta, *self.on_show(ta, PROOF, pick), ticks)

    def tick(self, ta, upload, student, work, ticks):
        if work:
            assert "error" not in self.laptops[ta].mark(upload, *sorted(ticks))
            self.ledgers[ta].decide(("verdict", student, PROOF, work.number), ticks)

    @rule(ta=tas, pick=picks, question=st.sampled_from([PROOF, ESSAY]))
    def comment(self, ta, pick, question):
        upload, _, _ = self.on_show(ta, question, pick)
        self.laptops[ta].decide("comment", upload, question, text=f"Seen by {ta}.")

    @rule(ta=tas, pick=picks, is_given=st.booleans())
    def withdraw_or_give_credit(self, ta, pick, is_given):
        self.credit(ta, *self.on_show(ta, ESSAY, pick), is_given)

    def credit(self, ta, upload, student, work, is_given):
        if work:
            assert "error" not in self.laptops[ta].decide("credit", upload, ESSAY, given=is_given)
            self.ledgers[ta].decide(("verdict", student, ESSAY, work.number), is_given)

    @rule(ta=tas, pick=picks, share=st.sampled_from([0, 0.5, 1]))
    def override(self, ta, pick, share):
        self.set_centre(ta, *self.on_show(ta, "centre", pick), share)

    def set_centre(self, ta, upload, student, work, share):
        if work:
            laptop = self.laptops[ta]
            score = share * laptop.ask("question", "centre")["points"]
            assert "error" not in laptop.decide(
                "override", upload, "centre", score=score, reason="!"
            )
            self.ledgers[ta].decide(("verdict", student, "centre", work.number), share)

    @rule(ta=tas, points=st.sampled_from([1, 1.5, 2]))
    def edit_rubric(self, ta, points):
        self.laptops[ta].set_points(1, points)
        self.ledgers[ta].decide(("first item",), points)
        self.changed.add(ta)

    @rule(ta=tas, whole=st.booleans())
    def merge(self, ta, whole):
        (other,) = self.laptops.keys() - {ta}
        path = self.laptops[other].results
        if not whole:
            assert self.laptops[other].run("export", "--to", "marks").exit_code == 0
            path /= "marks.json.gz"
        if "Nothing was merged" not in self.laptops[ta].run("merge", path).output:
            self.ledgers[ta].merge(self.ledgers[other])
            self.reached["merges"] += 1
        self.changed.add(ta)

    # Doubts.

    @rule(ta=tas, pick=picks, choice=picks)
    def settle(self, ta, pick, choice):
        if cards := settling.cards(self.laptops[ta]):
            self.settle_card(ta, cards[pick % len(cards)], choice)

    @rule(ta=tas, choice=picks)
    def settle_and_mark_everything(self, ta, choice):
        """After this, no grade may be withheld."""
        laptop = self.laptops[ta]
        if not self.grade(ta, self.latest()):
            return
        if len(self.ledgers[ta].values("first item")) > 1:
            self.edit_rubric(ta, 2)
        for _ in range(50):
            self.mark_what_waits(ta)
            if not (cards := [card for card in settling.cards(laptop) if card["isOpen"]]):
                break
            assert self.settle_card(ta, cards[0], choice), cards[0]
        run = laptop.run("export", "--to", "canvas")
        assert run.exit_code == 0, run.output
        assert self.exported(ta).keys() == NAMES.keys()
        self.reached["everything settled"] += 1

    def mark_what_waits(self, ta):
        laptop = self.laptops[ta]
        for question, decide, verdict in (
            (PROOF, self.tick, frozenset([1])),
            (ESSAY, self.credit, True),
            ("centre", self.set_centre, 1),
        ):
            for row in (row for row in laptop.ask("question", question)["rows"] if row["issue"]):
                upload, student, work = self.read_answer(ta, question, row["student"])
                if not work:
                    laptop.decide("override", upload, question, score=0, reason="It is gone.")
                    laptop.decide("withdraw", upload, question)
                    continue
                decide(ta, upload, student, work, verdict)

    def settle_card(self, ta, card, choice):
        """Does what a TA might, and tells the ledger. Returns whether there was anything to do."""
        laptop, ledger, student = self.laptops[ta], self.ledgers[ta], card["student"]
        self.changed.add(ta)

        def do(action, value=None):
            reply = settling.try_settling(laptop, [card], action, value)
            assert "error" not in reply, reply
            self.reached[f"{card['topic']}: {action}"] += 1
            return True

        if card["topic"] == "owner":
            known = ledger.newest[student.split()[0][-2:]]
            return known in ledger.graded.get(student.split()[0][-2:], ()) and do("leave out")
        if card["topic"] == "absence":
            return student not in ledger.newest and card["canAccept"] and do("accept")
        evidence = settling.ask(laptop, "evidence", student=student, id=card["id"]).json["html"]
        if card["topic"] == "roster":
            return self.settle_roster(ledger, card, choice, evidence, do)
        # A careful TA settles nothing on work that is known to have been replaced.
        if student not in NAMES or not self.has_newest(ta, student):
            return False
        try:
            return self.settle_work(ledger, card, choice, evidence, do)
        except Undecided:
            return False

    def has_newest(self, ta, student):
        newest = self.ledgers[ta].newest[student]
        is_stale = any(c["topic"] == "grading" for c in settling.cards(self.laptops[ta], student))
        return newest in self.ledgers[ta].graded.get(student, ()) and not is_stale

    def settle_roster(self, ledger, card, choice, evidence, do):
        student, option = card["student"], choice % len(card["options"])
        cell = {"no": "", "none": "", "0": ""}.get(word := card["options"][option][4:], word)
        (column,) = (c for c in BLANK_CELLS if f"student's {c}" in html.unescape(evidence))
        values = ledger.roster_values(student, column)
        ledger.decide(("roster settled", student, column, values), cell)
        return do("option", option)

    def settle_work(self, ledger, card, choice, evidence, do):
        student, topic = card["student"], card["topic"]
        number, takes_remedy = ledger.newest[student].number, choice % 3 > 0
        if topic == "lateness":
            subject = ("late", student, number, ledger.setting(student, "late days"))
            ledger.decide(subject, choice % 4 if takes_remedy else "as it stands")
            return do("days", choice % 4) if takes_remedy else do("accept")
        if topic == "track":
            track, done = ledger.track_question(student)
            chosen = card["options"][0].split()[-1] if takes_remedy else track
            ledger.decide(("track", student, track, done), chosen)
            return do("option", 0) if takes_remedy else do("accept")
        if topic == "answer":
            work = ledger.work_in_use(student, SPREAD)
            score = choice % 4 if work and work.proof_is_too_low else 0
            ledger.decide(("misplaced", student, work and work.number), score)
            return do("scores", {SPREAD: {card["question"]: str(score)}})
        option = choice % len(card["options"]) if card["options"] and takes_remedy else None
        for notebook in card["notebooks"]:
            chosen = "as it stands"
            if option is not None:
                offered = re.findall(
                    rf"(?:copy|upload)\s*<div[^>]*>[^<]*{notebook}\.(\d+)", evidence
                )
                chosen = self.works[int(offered[option])]
            ledger.decide(("copy", student, notebook, number), chosen)
        return do("accept") if option is None else do("option", option)

    # The promise.

    def exported(self, ta):
        laptop = self.laptops[ta]
        run = laptop.run("export", "--to", "canvas", "--allow-unfinished")
        if run.exit_code:
            return {}
        rows = laptop.table("canvas.csv")[2:]
        return {row[1]: row[5] if row[5] == "EX" else float(row[5]) for row in rows if row[5]}

    @invariant()
    def each_grade_is_the_ledgers_or_is_withheld(self):
        self.reached["steps"] += 1
        for ta in sorted(self.changed):
            for student, grade in self.exported(ta).items():
                self.reached["grades compared"] += 1
                due = self.ledgers[ta].grade(student, self.course)
                assert due is not None, f"{ta} exported {grade} for {student}, which is in doubt"
                assert grade == (due if due == "EX" else pytest.approx(due, abs=0.06)), (
                    ta,
                    student,
                )
        self.changed.clear()

    def teardown(self):
        try:
            if self.laptops and not sys.exception():
                self.merge("Tess", whole=True)
                self.settle_and_mark_everything("Tess", next(self.numbers) % 12)
                self.each_grade_is_the_ledgers_or_is_withheld()
        finally:
            shutil.rmtree(self.folder)
