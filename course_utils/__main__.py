"""`python -m course_utils` writes what you hand in. With --update, it takes a correction."""

import argparse
import io
import sys
from functools import partial
from pathlib import Path

from course_utils.notebook_file.manifest import MANIFEST_FILE
from course_utils.student.folder import homework_folder
from course_utils.student.handing_in import report_and_zip
from course_utils.student.updating import report_and_update


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m course_utils", description=__doc__)
    parser.add_argument("track", nargs="*", help="your track, to be told of what it still lacks")
    parser.add_argument("--update", metavar="ZIP", help="take the text and checks of a newer zip")
    parser.add_argument("--folder", type=Path, help="the folder of your work, if not this one")
    parser.add_argument(
        "--instead-of", default="", metavar="CODE", help="take a zip that the update has refused"
    )
    options = parser.parse_args()
    folder = (options.folder or homework_folder()).expanduser().resolve()
    if not (folder / MANIFEST_FILE).is_file():
        parser.error(f"{folder} has no {MANIFEST_FILE}. Name your homework's folder with --folder.")
    # A log in a narrow encoding must not stop the report at a file's name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if options.update is not None:
        report, is_done = report_and_update(options.update, folder, options.instead_of)
    else:
        track = " ".join(options.track)
        report, is_done = report_and_zip(track, folder, partial(print, flush=True))
    print(report)
    return 0 if is_done else 1


sys.exit(main())
