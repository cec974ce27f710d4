"""The commands with which TAs mark and share the work: `statml mark` and `statml merge`."""

import contextlib
import getpass
import os
import secrets
import shutil
import subprocess
import webbrowser
from pathlib import Path

import click

from autograder.cli.common import console, show_list
from autograder.cli.course_of_results import check_course
from autograder.cli.results_folder import (
    moved_course_option,
    require_track,
    results_argument,
    track_option,
)
from autograder.gradebook.marks.tables import write_tables
from autograder.gradebook.merging.conflicts import conflicts
from autograder.gradebook.merging.merge import Merged, merge_all, open_other_copy
from autograder.gradebook.store.database import only_run_in, open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from course_utils.errors import UserError


@click.command()
@results_argument
@click.option(
    "--name", help="Your name, which other TAs see beside your marks. Default: your login."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="Default: the last one, or any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@track_option
@moved_course_option
def mark(
    folder: Path, name: str | None, port: int, no_browser: bool, track: str, course: Path | None
) -> None:
    """Serve the page for marking written answers and overriding scores."""
    from autograder.marking.server import HOST, make_marking_server

    with open_gradebook(folder) as gradebook:
        gradebook.require_sound()
        check_course(gradebook, folder, course)
        require_track(gradebook.homework(), track)
    token = secrets.token_urlsafe(24)
    server = make_marking_server(folder, token, name or getpass.getuser(), port, track)
    address = f"http://{HOST}:{server.server_port}/{token}/"
    console.print(
        f"Mark at {address}\nEach mark is saved at once. Press Ctrl-C here when you stop."
    )
    if not no_browser:
        _open_in_browser(address)
    with contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()
    with open_gradebook(folder) as gradebook:
        write_tables(gradebook, folder)


def _open_in_browser(address: str) -> None:
    explorer = shutil.which("explorer.exe")
    if explorer and "WSL_DISTRO_NAME" in os.environ:
        # In WSL, Python looks only for a Linux browser. Explorer starts the one of Windows.
        with contextlib.suppress(OSError):  # The address has been printed.
            subprocess.Popen([explorer, address])
    else:
        webbrowser.open(address)


@click.command()
@results_argument
@click.argument("others", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@moved_course_option
def merge(folder: Path, others: tuple[Path, ...], course: Path | None) -> None:
    """Bring other TAs' marks into DIR, from their files of marks, gradebooks or results folders."""
    with only_run_in(folder), contextlib.ExitStack() as stack:
        copies = [stack.enter_context(open_other_copy(path)) for path in others]
        gradebook = stack.enter_context(open_gradebook(folder))
        gradebook.require_sound()
        check_course(gradebook, folder, course)
        outcomes = merge_all(gradebook, copies)
        for path, merged in outcomes.items():
            _show_merged(path, merged)
        tally = write_tables(gradebook, folder)
        lines = list(conflicts(gradebook))
        undecided = _still_in_doubt(gradebook, [merged.undecided for merged in outcomes.values()])
        lacking = _still_in_doubt(gradebook, [merged.lacking for merged in outcomes.values()])
    show_list("Conflicts, which `statml mark` shows side by side", lines)
    show_list("Doubts to settle", tally.doubts)
    if lacking:
        raise UserError(
            f"The other copy has newer uploads from {', '.join(lacking)}, and a file of marks "
            "holds no work. All marks were merged. Before you export, grade the latest download "
            f"into {folder}, or merge the other copy's gradebook.sqlite."
        )
    if undecided:
        raise UserError(
            "The copies took in different downloads, and it is not clear which has the newer work "
            f"of {', '.join(undecided)}. All else was merged. Grade the latest download into both "
            f"copies, and merge again. If {folder} has the right work, it is enough to grade its "
            "download again with --allow-older."
        )


def _show_merged(path: Path, merged: Merged) -> None:
    console.print(f"{path}: {merged.new_decisions} new decisions.")
    show_list("Newer uploads brought along", merged.uploads_taken)
    show_list("Uploads left out, as you dropped them earlier", merged.uploads_left)
    if merged.differences:
        console.print(
            f"{path} was graded with another {' and '.join(merged.differences)}. An export "
            "checks them against the course."
        )


def _still_in_doubt(gradebook: Gradebook, uploads_of_each_copy: list[list[str]]) -> list[str]:
    """A later copy may have settled what an earlier one left open."""
    keys = {key for uploads in uploads_of_each_copy for key in uploads}
    return sorted(key for key in keys if gradebook.upload_log.history(key).is_in_doubt)
