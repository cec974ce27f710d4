"""Write a quiz's pages, and replace only those of the same course's earlier quiz.

Each page ends in a seal: a digest of its course's title, its path and its text.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from autograder.quiz.printing import FORMS_FOLDER, KEYS_FOLDER
from course_utils.errors import UserError
from course_utils.files import write_all_whole

_SEAL_START = b"\n<!-- statml quiz "


def save_pages(out: Path, title: str, pages: Mapping[str, str]) -> bool:
    """Write the pages, given by their paths. Return whether a different quiz was replaced."""
    new = {out / name: _sealed(title, name, page.encode()) for name, page in pages.items()}
    old = _earlier_pages(out, title)
    for path in new:
        if path.exists() and path not in old:
            raise UserError(
                f"{path} has been edited, or is not from a quiz on {title!r}. Nothing was changed. "
                "Move it away, or choose another --out."
            )
    for path in new:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_all_whole(new)
    for path in old.keys() - new.keys():
        path.unlink()
    return bool(old) and old != new


def _sealed(title: str, name: str, page: bytes) -> bytes:
    digest = hashlib.sha256(repr((title, name)).encode() + page).hexdigest()
    return page + _SEAL_START + f"{digest} -->\n".encode()


def _earlier_pages(out: Path, title: str) -> dict[Path, bytes]:
    pages = {}
    for folder in (FORMS_FOLDER, KEYS_FOLDER):
        for path in (out / folder).glob("*.html"):
            content = path.read_bytes()
            page, _, _ = content.rpartition(_SEAL_START)
            if content == _sealed(title, f"{folder}/{path.name}", page):
                pages[path] = content
    return pages
