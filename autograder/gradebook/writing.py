"""Write into a results folder whole or not at all, however full the disk and whatever is open."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from course_utils.errors import UserError


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write these files. All are drafted before any is replaced, so a full disk changes none."""
    # A file that is already right is left alone, so it may stay open in Excel.
    changed = [file for file, data in contents.items() if not _holds(file, data)]
    try:
        for file in changed:
            with _explaining(file):
                _draft(file).write_bytes(contents[file])
        for file in changed:
            with _explaining(file):
                _draft(file).replace(file)
    finally:
        for file in changed:
            with suppress(OSError):
                _draft(file).unlink()


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Give an empty folder to fill, which then takes the place of `folder`."""
    folder = folder.resolve()
    draft, backup = _draft(folder), folder.with_name(f".{folder.name}.old")

    def tidy() -> None:
        if backup.exists() and not folder.exists():
            backup.rename(folder)
        for leftover in (draft, backup):
            shutil.rmtree(leftover, ignore_errors=True)

    with _explaining(folder):
        tidy()  # An earlier command may have been killed half way.
        try:
            draft.mkdir()
            yield draft
            if folder.exists():
                folder.rename(backup)
            draft.rename(folder)
        finally:
            tidy()


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _holds(file: Path, data: bytes) -> bool:
    try:
        return file.read_bytes() == data
    except OSError:
        return False


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Check the free space on its disk"
        if isinstance(error, PermissionError):
            remedy = "Close it in Excel or any other program, or check its permissions"
        raise UserError(
            f"{path} cannot be written: {error.strerror or error}. What is there is unchanged, "
            f"and may be out of date. No mark is lost. {remedy}, then run the command again."
        ) from error
