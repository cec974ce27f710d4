"""Write files whole or not at all, so that neither a kill nor a full disk leaves half of one."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path


def write_whole(file: Path, data: bytes) -> None:
    """Write a file. An earlier one stays as it is until the new one is complete."""
    write_all_whole({file: data})


def write_all_whole(contents: Mapping[Path, bytes]) -> None:
    """Write several files. All are drafted before any is replaced, so a full disk changes none.

    The `filename` of an `OSError` is the file that could not be written.
    """
    # The random part keeps apart two programs that write the same file at once.
    ending = f"{secrets.token_hex(4)}.part"
    drafts = {file: file.with_name(f".{file.name}.{ending}") for file in contents}
    try:
        for file, draft in drafts.items():
            with _naming_in_errors(file):
                draft.write_bytes(contents[file])
        for file, draft in drafts.items():
            with _naming_in_errors(file):
                draft.replace(file)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _naming_in_errors(file: Path) -> Iterator[None]:
    """Make an error name the file, as its draft means nothing to the user."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(file)) from error
