"""The commands for trying a course out: `statml demo` and `statml lab`."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from autograder import scaffolding
from autograder.cli.building import build_with_progress
from autograder.cli.common import (
    FOLDER,
    console,
    course_option,
    in_shell,
    progress,
    require_editable,
)
from autograder.cli.exporting import export
from autograder.cli.grading import grade
from autograder.cli.interrupts import hard_stop, stop_postponed
from autograder.course.settings.config import Course
from autograder.course.settings.finding import require_outside_problems
from course_utils.errors import UserError
from course_utils.notebook_file.manifest import MANIFEST_FILE
from course_utils.notebook_file.markers import START_PAGE


@click.command()
@course_option
@click.option("--out", type=FOLDER, default="statml-demo", show_default=True, metavar="DIR")
@click.option("--students", type=click.IntRange(min=2), default=12, show_default=True, metavar="N")
@click.pass_context
def demo(context: click.Context, course: Course, out: Path, students: int) -> None:
    """Build the course, generate a class as an LMS would send it, grade it and report on it."""
    from autograder.grading.suite_cache import keep_suite
    from autograder.release.suites import suite_of
    from autograder.sample_class import write_sample_download

    problems, results = build_with_progress(course, out / "dist"), out / "results"
    for listed, built in zip(course.entries, problems, strict=True):
        keep_suite(course, listed, suite_of(built))
    download, roster = write_sample_download(problems, course.tracks, out, students)
    console.print(f"A generated class, with a few broken submissions: {download} and {roster}")
    # Absent uploads are dropped, so that only the generated ones can run unconfined.
    context.invoke(
        grade,
        submissions=download,
        roster=roster,
        out=results,
        course=course,
        forget_absent=True,
        is_demo=True,
    )
    context.invoke(export, folder=results, target="report")
    console.print(f"To mark the written answers, run: statml mark {in_shell(results)}")


@click.command()
@course_option
@click.option("--out", type=FOLDER, default="statml-work", show_default=True, metavar="DIR")
@click.option("--source", is_flag=True, help="Open the course's own folder, to edit its problems.")
@click.argument("jupyter_options", nargs=-1)
def lab(course: Course, out: Path, source: bool, jupyter_options: tuple[str, ...]) -> None:
    """Open a working copy of the student notebooks. Options after -- go to JupyterLab."""
    if source:
        require_editable(course)
        console.print("Right-click a notebook.py, and choose Open With, then Notebook.")
        os.environ["PYTHONSTARTUP"] = str(Path(scaffolding.__file__).with_name("kernel_startup.py"))
        _run_jupyterlab(course.folder, jupyter_options)
    else:
        _refresh_working_copy(course, out)
        _run_jupyterlab(out, [f"{START_PAGE}.ipynb", *jupyter_options])


@hard_stop()
def _refresh_working_copy(course: Course, out: Path) -> None:
    """Write the student folder to `out`, or update the one there as a student would."""
    from autograder.release.dist import audited_student_files
    from autograder.release.output_folder import origin_file, refuse_another_homework
    from autograder.release.packing import write_files, zip_bytes

    require_outside_problems(course, out)
    refuse_another_homework(course, out)
    with progress("Building") as advance:
        files, _ = audited_student_files(course, partial(advance, len(course.entries) + 1))
    in_the_way = [name for name in files if (out / name).exists()]
    with stop_postponed():
        if (out / MANIFEST_FILE).is_file():
            _take_update(out, zip_bytes(files))
        elif in_the_way:
            raise UserError(f"{out / in_the_way[0]} would be replaced. Choose another --out.")
        else:
            write_files(out, files)
        write_files(out, origin_file(course, out))
    console.print(
        f"Your work is kept in {out}. To get a fresh notebook, move its file out of there."
    )


def _take_update(folder: Path, student_zip: bytes) -> None:
    from course_utils.student.releases import releases_taken
    from course_utils.student.updating import report_and_update

    # An author may undo an edit. A student's update refuses that, unless told what it replaces.
    taken = releases_taken(folder)
    instead_of = taken[-1].id if taken else ""
    with tempfile.TemporaryDirectory() as temporary:
        zip_file = Path(temporary, "student.zip")
        zip_file.write_bytes(student_zip)
        report, is_updated = report_and_update(zip_file, folder, instead_of)
    if not is_updated:
        raise UserError(report)
    console.print(report)


def _run_jupyterlab(folder: Path, arguments: Sequence[str]) -> None:
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [sys.executable, "-m", "jupyterlab", *as_root, *arguments]
    if os.name == "posix":  # Taking this process's place lets JupyterLab handle Ctrl-C itself.
        os.chdir(folder)
        sys.stdout.flush()
        os.execv(sys.executable, command)
    # Windows sends Ctrl-C to both processes. JupyterLab needs time to shut its kernels down.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.call(command, cwd=folder))
