"""Write notebooks/ from the course's source or, with --check, fail if it is out of date."""

import sys
from pathlib import Path

import click

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.dist import audited_student_files
from autograder.release.packing import write_files

FOLDER = Path(__file__).parents[1] / "notebooks"


@click.command(help=__doc__)
@click.option("--check", is_flag=True)
def main(check: bool) -> None:
    files, _ = audited_student_files(read_course(SHIPPED_COURSE))
    wanted = {name: data for name, data in files.items() if name.endswith(".ipynb")}
    present = {path.name: path.read_bytes() for path in FOLDER.glob("*.ipynb")}
    stale = sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
    if check and stale:
        sys.exit(f"Out of date in notebooks/: {', '.join(stale)}. Run `make notebooks`.")
    for name in stale:
        (FOLDER / name).unlink(missing_ok=True)
    write_files(FOLDER, {name: wanted[name] for name in stale if name in wanted})


if __name__ == "__main__":
    main()
