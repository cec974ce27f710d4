"""What each student handed in and what each TA decided, and so what every grade must be.

It imports nothing from the product. A grade is a percentage, "EX", or None where there may be none.
"""

from dataclasses import dataclass, field, replace

SPREAD, SIGNS = "1_spread", "2_signs"
PROOF, ESSAY = "zero_sum_proof", "essay"
TRACKS = {"short": {SPREAD}, "long": {SPREAD, SIGNS}}
BLANK_CELLS = {"track": "", "excused": "", "late days": "", "extension": ""}


class Undecided(Exception):
    """A person must decide something before there is a grade."""


@dataclass(frozen=True)
class Work:
    """One notebook file. Its number is Canvas's, and makes each written answer unique."""

    number: int
    notebook: str
    is_right: bool = True
    proof_is_too_low: bool = False
    is_cut_off: bool = False


@dataclass(frozen=True)
class HandIn:
    number: int
    is_late: bool
    # With none, the student sent a PDF.
    files: tuple[Work, ...]

    def copies(self, notebook):
        return [work for work in self.files if work.notebook == notebook]


@dataclass(frozen=True)
class Course:
    centre_points: int = 4
    spread_is_void: bool = False
    percent_per_day: int = 10
    seed: int = 7


@dataclass(frozen=True, eq=False)
class Decision:
    subject: tuple
    value: object
    replaces: frozenset


@dataclass
class Ledger:
    """What has reached one TA's laptop."""

    # By student, the newest hand-in that it has heard of, and those that it has graded by name.
    newest: dict = field(default_factory=dict)
    graded: dict = field(default_factory=dict)
    decisions: set = field(default_factory=set)
    last_roster: dict = field(default_factory=dict)

    def hear_of(self, student, hand_in):
        if student not in self.newest or hand_in.number > self.newest[student].number:
            self.newest[student] = hand_in

    def merge(self, other):
        self.decisions |= other.decisions
        for student, hand_in in other.newest.items():
            self.hear_of(student, hand_in)

    def standing(self, *subject):
        about = {decision for decision in self.decisions if decision.subject == subject}
        return about - {old for decision in about for old in decision.replaces}

    def decide(self, subject, value):
        self.decisions.add(Decision(subject, value, frozenset(self.standing(*subject))))

    def values(self, *subject):
        return {decision.value for decision in self.standing(*subject)} - {None}

    def agreed(self, *subject, default=Undecided):
        values = self.values(*subject)
        if len(values) > 1 or (not values and default is Undecided):
            raise Undecided(subject)
        return values.pop() if values else default

    def read_roster(self, rows):
        """A cell that is new or has changed is a decision. One that is repeated is no news."""
        for student, cells in rows.items():
            for column, cell in cells.items():
                subject, values = ("roster", student, column), self.roster_values(student, column)
                is_repeated = self.last_roster.get(student, {}).get(column) == cell
                if is_repeated and cell not in values:
                    self.decisions.add(Decision(subject, cell, frozenset()))
                elif not is_repeated and values != {cell}:
                    self.decide(subject, cell)
        self.last_roster = rows

    def roster_values(self, student, column):
        return frozenset(self.values("roster", student, column) or [""])

    def setting(self, student, column):
        if len(values := self.roster_values(student, column)) > 1:
            return self.agreed("roster settled", student, column, values)
        return min(values)

    def grade(self, student, course):
        try:
            return self._grade(student, course)
        except Undecided:
            return None

    def _grade(self, student, course):
        if self.setting(student, "excused"):
            return "EX"
        if not (hand_in := self.newest.get(student)):
            return 0
        track = self.track(student)
        points = sum(self._points(student, notebook, course) for notebook in TRACKS[track])
        possible = (
            course.centre_points + 9 + 4 * (not course.spread_is_void) + 4 * (track == "long")
        )
        days = self._days_late(student, hand_in) if course.percent_per_day and points else 0
        return 100 * points / possible * max(0, 1 - days * course.percent_per_day / 100)

    def _days_late(self, student, hand_in):
        said = self.setting(student, "late days")
        must_be_asked = hand_in.is_late and not said
        subject = ("late", student, hand_in.number, said)
        days = self.agreed(*subject, default=Undecided if must_be_asked else "as it stands")
        days = int(said or 0) if days == "as it stands" else days
        return max(0, days - int(self.setting(student, "extension") or 0))

    def track_question(self, student):
        """Give the roster's track, and the notebooks that hold work."""
        hand_in, done = self.newest[student], set()
        for notebook in (SPREAD, SIGNS):
            chosen = self.values("copy", student, notebook, hand_in.number) - {"as it stands"}
            if len(chosen) == len(self.values("copy", student, notebook, hand_in.number)) == 1:
                done.add(notebook)
            if hand_in.copies(notebook):
                done.add(notebook)
        return self.setting(student, "track"), frozenset(done)

    def track(self, student):
        track, done = self.track_question(student)
        if (track, done) in (("long", TRACKS["short"]), ("short", {SIGNS})):
            return self.agreed("track", student, track, done)
        return track

    def work_in_use(self, student, notebook):
        """Give the file that counts, or None if no file does."""
        hand_in = self.newest[student]
        copies = hand_in.copies(notebook)
        had_points = any(
            work.is_right and not work.is_cut_off
            for earlier in self.graded.get(student, ())
            for work in earlier.copies(notebook)
        )
        needs_a_ta = not hand_in.files or len(copies) > 1 or (had_points and not copies)
        needs_a_ta = needs_a_ta or any(work.is_cut_off for work in copies)
        default = Undecided if needs_a_ta else "as it stands"
        chosen = self.agreed("copy", student, notebook, hand_in.number, default=default)
        if chosen != "as it stands":
            return chosen
        # Of two copies that are as full and as old, the grader takes the later name.
        return copies[-1] if copies and not copies[-1].is_cut_off else None

    def _points(self, student, notebook, course):
        work = self.work_in_use(student, notebook)
        if not work:
            return 0
        if notebook == SIGNS:
            return 4 * work.is_right
        centre = self._verdict(student, "centre", work, default=float(work.is_right))
        essay = self._verdict(student, ESSAY, work, default=True)
        others = 3 + 4 * (not course.spread_is_void)
        return centre * course.centre_points + others + self._proof(student, work) + 3 * essay

    def _proof(self, student, work):
        if work.proof_is_too_low:
            return self.agreed("misplaced", student, work.number)
        ticks = self._verdict(student, PROOF, work)
        return min(3, (1 in ticks and self.agreed("first item", default=2)) + (2 in ticks))

    def _verdict(self, student, question, work, default=Undecided):
        return self.agreed("verdict", student, question, work.number, default=default)

    def copy(self):
        graded = {student: set(hand_ins) for student, hand_ins in self.graded.items()}
        return replace(self, newest=dict(self.newest), graded=graded, decisions=set(self.decisions))
