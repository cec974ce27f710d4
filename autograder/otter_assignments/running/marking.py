"""Turn the outcomes of otter's tests, and the state of written answers, into marks."""

import re
import traceback
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from autograder.otter_assignments.notebooks.index import index_of, own_cells
from autograder.otter_assignments.running.notebook_run import Failure, NotebookRun, Outcome, Run
from autograder.otter_assignments.running.suite import OtterSuite, Test
from course_utils.engine.marks import Mark, Status, ungraded, zero
from course_utils.engine.pool import launching_ahead
from course_utils.engine.sandbox.launchers import ConfinedLauncher, Launcher
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.sandbox.processes import StartsChildren
from course_utils.engine.workers import Key, side_by_side
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.pictures import addresses_outside
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

# Signs that the sandbox refused the network, a process or memory, all of which otter allows.
_REFUSAL = re.compile(
    r"\b(Permission|OS|URL|Connection|Memory)Error\b|(used|wrote|started) (more than|too many)"
    r"|can't (allocate memory|start new thread)"
)
# Signs of those, or of a package or a file that the student may have had.
_LACK = re.compile(rf"\b(ModuleNotFound|Import|FileNotFound)Error\b|{_REFUSAL.pattern}")
# The child passes over these lines. An installer's is left out: what it lacks shows as an error.
_SHELL_COMMAND = re.compile(r"^[ \t]*((\w+ *= *)?!(?!=|pip|conda)|%%(bash|sh|script)\b).*", re.M)
_MISSING_NAME = re.compile(r"NameError: name '(\w+)")
_ERROR = re.compile(r"^\s*(?!Assertion)\w*(Error|Exception)\b", re.M)
_ONLY_COMMENTS = re.compile(r"\s*(<!--[^<>]*-->\s*)*")


def grade_notebooks(
    jobs: Iterable[tuple[Key, Sequence[Cell]]],
    suite: OtterSuite,
    launcher: Launcher,
    limits: Limits,
    workers: int,
) -> Iterator[tuple[Key, list[Mark]]]:
    """Give each notebook's key and marks as it finishes."""
    start_method = "fork" if isinstance(launcher, ConfinedLauncher) else "spawn"
    grade = partial(_grade_in_worker, suite, launcher, limits)
    return side_by_side(grade, jobs, workers, start_method)


def _grade_in_worker(
    suite: OtterSuite, launcher: Launcher, limits: Limits, cells: Sequence[Cell]
) -> list[Mark]:
    return grade_notebook(cells, suite, launching_ahead(launcher), limits)


def grade_notebook(
    cells: Sequence[Cell], suite: OtterSuite, launcher: StartsChildren, limits: Limits
) -> list[Mark]:
    """Mark a notebook that has its index. A fault of the grader's own gives `ungraded`."""
    questions = suite.outline.questions
    tests = {test.question: test for test in suite.tests.values()}
    try:
        notebook = NotebookRun(cells, list(suite.tests), suite.settings, limits)
        run = notebook.run(launcher) if tests else Run()
        return [
            _tested_mark(q, tests[q.id], run, cells, suite)
            if q.id in tests
            else _written_mark(q, cells, suite)
            for q in questions
        ]
    except Exception:
        return [ungraded(question, detail=traceback.format_exc()) for question in questions]


def _tested_mark(
    question: Question, test: Test, run: Run, cells: Sequence[Cell], suite: OtterSuite
) -> Mark:
    outcome = run.outcomes.get(test.name)
    if not outcome:
        causes = [each for each in run.failures if each.cell == len(own_cells(cells))]
        reason = run.cut_short or (causes[0].problem if causes else "kept its test from running")
        status = Status.TIMEOUT if run.cut_short else Status.ERROR
        return zero(question, status, Note(NoteKind.NEVER_REACHED, reason=reason))
    score = round(min(max(outcome.score, 0), question.points), 5)
    failed = [case.number for case in outcome.failed]
    costly = [number for number in test.scored_cases if outcome.stop or number in failed]
    # A question with no points is still right or wrong.
    if not (costly if question.points else outcome.stop or failed):
        return Mark(question.id, Status.CORRECT, score, question.points)
    answer = written_answer(cells, question.id)
    if answer == []:
        status = Status.PARTIAL if score else Status.BLANK
        return Mark(question.id, status, score, question.points, (Note(NoteKind.NOT_ATTEMPTED),))

    report = "\n".join([outcome.stop, *(case.text for case in outcome.failed)])
    last_cell = min(run.checked_in[test.name], len(own_cells(cells)) - 1)
    above = [failure for failure in run.failures if failure.cell <= last_cell]
    cause = _cause(report, above, answer or [], cells)
    notes = [Note(NoteKind.CASES_FAILED, cases=costly or failed), *_public_notes(outcome)]
    if cause and not cause.is_timeout:
        kind = NoteKind.LACKS_FILE_OR_PACKAGE if _LACK.search(cause.problem) else NoteKind.CAUSED_BY
        notes.append(Note(kind, failure=str(cause)))
    lack = _LACK.search(report)
    if lack:
        # Only the kind of error is named, since its text may come from a hidden test.
        notes.append(
            Note(NoteKind.LACKS_FILE_OR_PACKAGE, failure=f"a test ended with `{lack[0]}`.")
        )
    notes += _doubts_on_time(outcome, [cause, *above] if cause else above)
    # What a released cell is refused, it is refused for everyone, and the class's doubt shows that.
    own_failures = [f for f in above if f is not cause and not suite.released(cells[f.cell])]
    notes += _doubts_on_sandbox(own_failures, answer or [])
    hidden = [
        f"Hidden test {case.number}: {case.text}" for case in outcome.failed if case.is_hidden
    ]
    detail = "\n".join([*hidden, outcome.stop]).strip()
    status = _status_of_loss(score, outcome, cause, report)
    return Mark(question.id, status, score, question.points, tuple(notes), detail)


def _doubts_on_time(outcome: Outcome, failures: Sequence[Failure]) -> list[Note]:
    """Any statement that was left out may be the cause, as when it fits a model in place."""
    slow = [f"its test {outcome.stop}"] if outcome.is_timeout else []
    slow += [str(failure) for failure in failures if failure.is_timeout]
    return [Note(NoteKind.MAY_ONLY_BE_SLOW, failure=text) for text in slow[:1]]


def _doubts_on_sandbox(failures: Sequence[Failure], answer: Sequence[Cell]) -> list[Note]:
    """Name code that otter would have run, though no error leads back to it."""
    refused = [str(failure) for failure in failures if _REFUSAL.search(failure.problem)]
    commands = [line[0].strip() for cell in answer for line in _SHELL_COMMAND.finditer(cell.source)]
    refused += [f"`{command[:100]}` starts a program." for command in commands]
    return [Note(NoteKind.MAY_WORK_UNDER_OTTER, failure=text) for text in refused[:1]]


def _public_notes(outcome: Outcome) -> list[Note]:
    """Say what a student may read. An error that ends a test may quote a hidden one."""
    if outcome.stop:
        reason = outcome.stop.partition(":")[0]
        return [Note(NoteKind.TEST_FAILED, verdict=f"The test {reason}.")]
    public = [case for case in outcome.failed if not case.is_hidden]
    return [Note(NoteKind.TEST_FAILED, verdict=f"Test {c.number}: {c.text}") for c in public[:1]]


def _status_of_loss(score: float, outcome: Outcome, cause: Failure | None, report: str) -> Status:
    if outcome.is_timeout or (cause and cause.is_timeout):
        return Status.TIMEOUT
    if score:
        return Status.PARTIAL
    return Status.ERROR if cause or outcome.stop or _ERROR.search(report) else Status.WRONG


def _cause(
    report: str, failures: Sequence[Failure], answer: Sequence[Cell], cells: Sequence[Cell]
) -> Failure | None:
    """Find the failed statement that a test's failure goes back to, if there is one."""
    cause = _failure_to_define(report, failures, cells)
    if not cause:
        sources = {cell.source for cell in answer}
        cause = next((each for each in failures if cells[each.cell].source in sources), None)
    while cause:
        earlier = _failure_to_define(cause.problem, failures[: failures.index(cause)], cells)
        if not earlier:
            break
        cause = earlier
    return cause


def _failure_to_define(
    error: str, failures: Sequence[Failure], cells: Sequence[Cell]
) -> Failure | None:
    """If an error is about a missing name, find the last failed cell that would have set it."""
    missing = _MISSING_NAME.search(error)
    if not missing:
        return None
    name = missing[1]
    sets_it = re.compile(
        rf"\b{name}\b[\w, ]*=(?!=)|\b(def|class|import|as)\b.*\b{name}\b|import \*"
    )
    return next((f for f in reversed(failures) if sets_it.search(cells[f.cell].source)), None)


def _written_mark(question: Question, cells: Sequence[Cell], suite: OtterSuite) -> Mark:
    """Leave a written answer for a TA, or mark it blank. Flag one that may lie elsewhere."""
    answer = written_answer(cells, question.id)
    if answer is None:
        return zero(question, Status.BLANK, Note(NoteKind.QUESTION_NOT_IN_NOTEBOOK))
    if answer:
        linked = [address for cell in answer for address in addresses_outside(cell)]
        doubts = tuple(Note(NoteKind.PICTURE_LEFT_OUT, name=name[:200]) for name in linked[:3])
        return Mark(question.id, Status.UNMARKED, None, question.points, doubts)
    end = index_of(cells).ends[question.id]
    for place, cell in list(enumerate(own_cells(cells)))[end : end + 2]:
        if "BEGIN QUESTION" in cell.source:
            break
        is_text = cell.kind != "code" and not _ONLY_COMMENTS.fullmatch(cell.source)
        if is_text and not suite.released(cell):
            return zero(question, Status.BLANK, Note(NoteKind.CELL_BESIDE_QUESTION, cell=place + 1))
    return zero(question, Status.BLANK, Note(NoteKind.NOT_ATTEMPTED))
