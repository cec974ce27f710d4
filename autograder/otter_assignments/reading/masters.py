"""Have otter build a master notebook, once for each version of it and of its files."""

import io
import shutil
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from filelock import FileLock

from autograder.otter_assignments.reading.zips import (
    Settings,
    digest_of,
    refuse_unsupported,
    unsupported,
)
from autograder.records.storing import from_json, to_json
from course_utils.errors import UserError
from course_utils.files import write_whole


@dataclass(frozen=True)
class ExportedQuestion:
    """A question that otter puts between its BEGIN QUESTION and END QUESTION comments."""

    name: str
    is_manual: bool
    points: float | None


@dataclass(frozen=True)
class Master:
    """What otter made of a master notebook. The paths are absolute."""

    zip_file: str
    students_notebook: str
    solved_notebook: str
    exported: list[ExportedQuestion]
    # The files that students write themselves. The author's own lie beside the solved notebook.
    student_files: list[str]
    # The master and the files that it names, and a stamp of them as they were when it was built.
    inputs: list[str]
    stamp: str


def built_master(path: Path, cache: Path) -> Master:
    folder = cache.resolve() / "masters" / digest_of(path, metadata.version("otter-grader"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    record = folder / "master.json"
    with FileLock(folder.with_suffix(".lock")):
        with suppress(OSError, ValueError):
            master = from_json(Master, record.read_text(encoding="utf-8"))
            if master.stamp == _stamp_of(master.inputs):
                return master
        shutil.rmtree(folder, ignore_errors=True)
        text = to_json(_build_quietly(path, folder))
        write_whole(record, text.encode())
    # Read back, so that it has the same digest now as when it comes from the cache.
    return from_json(Master, text)


def _stamp_of(inputs: list[str]) -> str:
    files = [file for path in map(Path, inputs) for file in (path, *sorted(path.rglob("*")))]
    existing = [file for file in files if file.is_file()]
    return digest_of([(file, file.stat().st_size, file.stat().st_mtime_ns) for file in existing])


def _build_quietly(path: Path, folder: Path) -> Master:
    try:
        with (
            chdir(path.parent),
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):
            return _build(path, folder)
    except UserError:
        raise
    except Exception as error:  # Otter reports a master's mistakes with errors of every kind.
        raise UserError(
            f"`otter assign` cannot build {path}: {type(error).__name__}: {error}\n"
            "Correct the master, or give its autograder zip as --course."
        ) from None


def _build(path: Path, folder: Path) -> Master:
    """Take the steps of `otter assign` that run no code, make no PDF and need no Gradescope."""
    # Imported late: they are slow to load, and a master that is in the cache needs none of them.
    from otter.assign import Assignment
    from otter.assign.output import write_output_directories
    from otter.assign.utils import run_generate_autograder
    from otter.run import AutograderConfig

    questions = _questions_in(path)
    assignment = Assignment(require_valid_keys=True)
    assignment.master, assignment.result = path, folder
    write_output_directories(assignment)

    config = assignment.generate.get_user_config() if assignment.generate else {}
    plugins = [*config.get("plugins", []), *assignment.plugins]
    refuse_unsupported(path, config | {"plugins": plugins})
    if assignment.seed and assignment.seed.variable:
        config.update(seed=assignment.seed.autograder_value, seed_variable=assignment.seed.variable)
    assignment.generate = AutograderConfig(Settings(**config).model_dump(exclude_none=True))
    run_generate_autograder(assignment, None, None)

    named = [assignment.config_file, assignment.requirements, assignment.environment]
    named += [*assignment.files, *assignment.autograder_files, *assignment.student_files]
    inputs = [str(path.parent / name) for name in (path.name, *named) if name]
    return Master(
        str(assignment.ag_zip_path),
        str(assignment.get_stu_path(path.name)),
        str(assignment.ag_notebook_path),
        [_exported(question) for question in questions if question.manual or question.export],
        assignment.student_files,
        inputs,
        _stamp_of(inputs),
    )


def _exported(question: Any) -> ExportedQuestion:
    # Points that are not one number are for the cases of a test.
    points = question.points if isinstance(question.points, int | float) else None
    return ExportedQuestion(str(question.name), question.manual, points)


def _questions_in(path: Path) -> list[Any]:
    """Read the settings of each question, and refuse a notebook that is no master in Python."""
    import nbformat
    from otter.assign import blocks
    from otter.assign.question_config import QuestionConfig

    notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise unsupported(path, f"the language {language}")
    questions = [
        QuestionConfig(blocks.get_cell_config(cell))
        for cell in blocks.extract_all_fenced_otter_cells(notebook.cells)
        if cell.source and blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION)
    ]
    if not questions:
        raise UserError(
            f"{path} is not an otter master notebook: no raw cell says `# BEGIN QUESTION`. Give "
            "the notebook that `otter assign` reads. If that has the format of otter 3 or "
            "earlier, give its autograder zip."
        )
    return questions
