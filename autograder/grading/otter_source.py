"""An otter assignment as a source of tests. Its parts are in `autograder/otter_assignments`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.grading.course_of_results import homework_of
from autograder.grading.digests import tests_digest, tools_digest
from autograder.grading.sources import Copies, Marked, Options, Runtime, Sandbox
from autograder.grading.suite_cache import cache_folder
from autograder.grading.wrong_download import sample_of
from autograder.lms import system_of
from autograder.otter_assignments.child import PROGRAM
from autograder.otter_assignments.environment import existing_environment, made_environment
from autograder.otter_assignments.notebooks import NOTEBOOK_NAME, questions
from autograder.otter_assignments.notebooks.index import is_foreign, read_notebook
from autograder.otter_assignments.notebooks.parts import OtterNotebook
from autograder.otter_assignments.notebooks.prompts import pair_prompts
from autograder.otter_assignments.notebooks.questions import Examples, WrittenQuestion
from autograder.otter_assignments.reading.assignment import Assignment
from autograder.otter_assignments.reading.zips import digest_of
from autograder.otter_assignments.running.marking import grade_notebooks
from autograder.otter_assignments.running.preparing import (
    described_tests,
    python_for,
    run_right_code,
)
from autograder.otter_assignments.running.suite import Test
from autograder.otter_assignments.suites import (
    failing_solutions,
    indexer_for,
    suite_of,
    with_earlier_prompts,
)
from autograder.records.homework import Homework
from autograder.records.staff_suite import StaffSuite
from autograder.records.storing import from_json, to_json
from autograder.records.uploads import Upload
from course_utils.engine.upload.unpacking import Contents, unpack
from course_utils.errors import UserError
from course_utils.files import write_whole


class OtterSource:
    """See `sources.Source`. These tests run in the child, in the assignment's own environment."""

    def __init__(
        self,
        assignment: Assignment,
        results: Path,
        path: Path,
        uploads: Sequence[Upload],
        options: Options,
        say: Callable[[str], None],
    ) -> None:
        self._assignment, self._results, self._options = assignment, results, options
        self._sample = _sample_of_work(assignment, path, uploads)
        archive, master = assignment.zip, assignment.master
        if options.python:
            self._environment = existing_environment(options.python, archive.requirements)
        else:
            self._environment = made_environment(archive.requirements, cache_folder(), say)
        given = archive.unpacked(cache_folder())
        self._examples = Examples(self._sample, given)
        if master:
            unsolved = OtterNotebook.read(Path(master.students_notebook).read_bytes())
            solved = OtterNotebook.read(Path(master.solved_notebook).read_bytes())
            self._examples = Examples(self._sample, given, unsolved, solved)
        python = python_for(self._environment, given, self._sample)
        self.runtime = Runtime(PROGRAM, run_right_code, python)
        self.notebook_names = [NOTEBOOK_NAME]
        self.tracks: list[str] = []

    def build(
        self, earlier: Homework | None, sandbox: Sandbox
    ) -> tuple[Sequence[StaffSuite], Homework]:
        assignment, environment = self._assignment, self._environment
        self._require_same_questions(earlier)
        tests = self._tests(sandbox)
        written = self._written(earlier, {test.question for test in tests.values()})
        if not tests and not written:
            raise UserError(
                f"Nothing was graded: {assignment.path} holds no tests, and the notebooks hold no "
                "written question. Give the master notebook as --course."
            )
        self._suite = suite_of(assignment, environment, self._examples, tests, written)
        if earlier and not assignment.master and len(self._sample) == 1:
            self._suite = with_earlier_prompts(self._suite, earlier)
        self._indexer = indexer_for(assignment, self._suite)
        homework = homework_of(assignment, self._results, [self._suite])
        assert homework.otter
        facts = replace(
            homework.otter,
            python=str(environment.python) if self._options.python else "",
            without_points=[question.id for question in written if question.points is None],
            not_installed=list(environment.not_installed),
            failing_solutions=self._failing_solutions(sandbox) if assignment.master else None,
            test_digests={t.question: assignment.test_digests[name] for name, t in tests.items()},
        )
        return [self._suite], replace(homework, otter=facts)

    def read(self, upload: Upload) -> Contents:
        return self._indexer.indexed(unpack(upload.files), system_of(upload.origin))

    def grade(self, copies: Copies, sandbox: Sandbox) -> Marked:
        limits, jobs = self._options.limits, self._options.jobs
        return grade_notebooks(copies, self._suite, sandbox.launcher(), limits, jobs)

    def _tests(self, sandbox: Sandbox) -> dict[str, Test]:
        key = digest_of(self._examples.given.name, self._environment.versions, tools_digest())
        file = cache_folder() / "tests" / f"otter-{key}.json"
        with suppress(OSError, ValueError):
            return from_json(dict[str, Test], file.read_text(encoding="utf-8"))
        text = to_json(described_tests(self._assignment, sandbox.launcher()))
        _keep(file, text)
        return from_json(dict[str, Test], text)

    def _failing_solutions(self, sandbox: Sandbox) -> dict[str, str]:
        """Only a pass is remembered, since a failure may be this machine's on this day."""
        assert self._assignment.master
        tests = tests_digest(self._suite, self._options.timeout)
        file = (
            cache_folder() / "tests" / f"solved-{digest_of(tests, self._assignment.master.stamp)}"
        )
        if file.exists():
            return {}
        failures = failing_solutions(
            self._assignment, self._examples, self._suite, sandbox.launcher(), self._options.limits
        )
        if not failures:
            _keep(file, "")
        return failures

    def _written(self, earlier: Homework | None, taken: set[str]) -> list[WrittenQuestion]:
        before, master = questions.earlier_written(earlier), self._assignment.master
        if master:
            return questions.with_earlier_ids(
                self._examples.written_in_master(master, taken), before
            )
        if self._options.change_course and not self._asks_the_same(earlier):
            before = []
        # One late notebook does not add a question for the whole class.
        found = self._examples.written_in_sample() if len(self._sample) > 1 or not before else []
        return questions.added_to_earlier(found, before)

    def _asks_the_same(self, earlier: Homework | None) -> bool:
        """Compare the sample's prompts with those of the last run, if both have some."""
        known = (
            [question.prompt for question in earlier.questions if question.prompt]
            if earlier
            else []
        )
        found_in_each = [
            [part.prompt_text for part in (*each.checked_parts.values(), *each.written_parts)]
            for each in self._sample
        ]
        fullest = max(found_in_each, key=len, default=[])
        found = [prompt for prompt in fullest if prompt]
        return 2 * len(pair_prompts(known, found)) >= min(len(known), len(found))

    def _require_same_questions(self, earlier: Homework | None) -> None:
        """Tests are called q1 in every homework, so only the prompts tell two apart."""
        if earlier and not self._options.change_course and not self._asks_the_same(earlier):
            raise UserError(
                f"Nothing was graded: these notebooks ask other questions than {earlier.title!r}, "
                f"whose results are in {self._results}. Give another homework its own --out. If it "
                "is the same one, add --change-course."
            )


def _sample_of_work(
    assignment: Assignment, path: Path, uploads: Sequence[Upload]
) -> list[OtterNotebook]:
    """Read a notebook of each of a few students. Stop if most are another assignment's."""
    ours, foreign = [], []
    for upload in sample_of(uploads):
        contents = unpack(upload.files)
        notebooks = [read_notebook(saved, contents) for saved in contents.notebooks]
        matching = [each for each in notebooks if not is_foreign(each, assignment.zip)]
        if matching:
            ours.append(max(matching, key=lambda notebook: len(notebook.cells)))
        else:
            foreign += notebooks[:1]
    if len(foreign) > len(ours):
        named = foreign[0].assignment_name
        tests = ", ".join(list(foreign[0].checked_parts)[:5])
        reason = f"check the tests {tests}, and {assignment.path} holds none of them"
        if named and assignment.zip.settings.assignment_name:
            reason = f"belong to {named!r}, and {assignment.path} is {assignment.title!r}"
        raise UserError(
            f"Nothing was graded: the notebooks in {path} {reason}. As --course, give their own "
            "autograder zip, or their master notebook."
        )
    return ours


def _keep(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, text.encode())
