"""Write into a results folder whole or not at all, and say what to do if that fails."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from course_utils.errors import UserError
from course_utils.files import write_all_whole


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write these files. One that is right already is left alone, so it may stay open in Excel."""
    try:
        write_all_whole({file: data for file, data in contents.items() if not _holds(file, data)})
    except OSError as error:
        raise _cannot_write(error.filename, error) from error


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Give an empty folder to fill, which then takes the place of `folder`."""
    folder = folder.resolve()
    draft = folder.with_name(f".{folder.name}.part")
    backup = folder.with_name(f".{folder.name}.old")

    def tidy() -> None:
        if backup.exists() and not folder.exists():
            backup.rename(folder)
        for leftover in (draft, backup):
            shutil.rmtree(leftover, ignore_errors=True)

    try:
        tidy()  # An earlier command may have been killed half way.
        try:
            draft.mkdir()
            yield draft
            if folder.exists():
                folder.rename(backup)
            draft.rename(folder)
        finally:
            tidy()
    except OSError as error:
        raise _cannot_write(folder, error) from error


def _holds(file: Path, data: bytes) -> bool:
    try:
        return file.read_bytes() == data
    except OSError:
        return False


def _cannot_write(path: Path, error: OSError) -> UserError:
    remedy = "Check the free space on its disk"
    if isinstance(error, PermissionError):
        remedy = "Close it in Excel or any other program, or check its permissions"
    return UserError(
        f"{path} cannot be written: {error.strerror or error}. What is there is unchanged, "
        f"and may be out of date. No mark is lost. {remedy}, then run the command again."
    )
